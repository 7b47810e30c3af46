//! The conformance runner and the generator of the rule reference.

fn main() {}

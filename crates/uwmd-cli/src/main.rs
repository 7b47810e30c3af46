//! The uwmd command: verify a UW Markdown deal and see the line at fault.

fn main() {}

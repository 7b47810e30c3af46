//! Block hashing.

fn main() {}

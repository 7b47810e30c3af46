//! Benchmarks of uwmd against other libraries.

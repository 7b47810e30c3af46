//! Canonical JSON, hashes, chains and signatures for UW Markdown deals.

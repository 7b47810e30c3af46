//! Verifies UW Markdown deals: well formed, consistent, reproducible and untampered.

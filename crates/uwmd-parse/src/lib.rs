//! Reads UW Markdown deals, keeping member order, number spellings and spans.

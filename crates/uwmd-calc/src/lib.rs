//! Bit-exact expressions, metrics and financial procedures of UW Markdown.

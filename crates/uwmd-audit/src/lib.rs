//! Checks that the figures of a UW Markdown deal foot.

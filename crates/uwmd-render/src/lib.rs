//! What people read of a UW Markdown deal: display formats, summaries and the HTML report.

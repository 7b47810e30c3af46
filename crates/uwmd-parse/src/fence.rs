//! The lines that open and close a block (Format 2.4).

use std::ops::Range;

use memchr::memmem::Finder;

use crate::line::BLANK;
use crate::location::line_at;
use crate::{Span, limits};

const TICKS: &str = "```";

/// A block's place in the text, before its body is read.
pub(crate) struct Fence {
    /// The opening line, without its line end.
    pub(crate) head: Span,
    /// The section id on that line.
    pub(crate) id: Span,
    pub(crate) body: Span,
    /// The closing line, without its line end; `None` when the file ends first.
    pub(crate) close: Option<Span>,
}

impl Fence {
    /// The offset after the block.
    pub(crate) fn end(&self) -> usize {
        self.close.unwrap_or(self.body).end as usize
    }
}

/// The bytes of the section id in `line`, if that line opens a block.
pub(crate) fn section_id(line: &str) -> Option<Range<usize>> {
    let info = line.strip_prefix("```json").filter(|info| info.starts_with(BLANK))?;
    let rest = info.trim_start_matches(BLANK).strip_prefix("uw:section=")?;
    let start = line.len() - rest.len();
    Some(start..start + rest.find(char::is_whitespace).unwrap_or(rest.len()))
        .filter(|id| !id.is_empty())
}

/// The `key=value` pairs of an opening line's text after the section id.
pub(crate) fn attributes(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split_ascii_whitespace()
        .filter_map(|pair| pair.split_once('='))
        .filter(|p| !p.0.is_empty())
}

/// Every block of `text` after the offset `from`, which starts a line. The rule is line-based:
/// other Markdown fences and comments hide nothing. It stops at the first that is past the limit.
pub(crate) fn scan(text: &str, from: usize) -> Vec<Fence> {
    let finder = Finder::new(TICKS);
    let starts_line = |&at: &usize| at == from || text.as_bytes()[at - 1] == b'\n';
    let mut lines = finder
        .find_iter(&text.as_bytes()[from..])
        .map(|at| from + at)
        .filter(starts_line)
        .map(|at| (at, line_at(text, at)));
    let mut fences = Vec::new();
    while let Some((at, (line, body_start))) =
        lines.next().filter(|_| fences.len() <= limits::BLOCKS)
    {
        let Some(id) = section_id(line) else { continue };
        let close = lines
            .find(|(_, (line, _))| line.trim_end_matches(BLANK) == TICKS)
            .map(|(at, (line, _))| Span::new(at..at + line.len()));
        fences.push(Fence {
            head: Span::new(at..at + line.len()),
            id: Span::new(at + id.start..at + id.end),
            body: Span::new(body_start..close.map_or(text.len(), |close| close.start as usize)),
            close,
        });
    }
    fences
}

//! Keeping a deal's text from acting on a terminal, a spreadsheet or a Markdown viewer.

use std::fmt::{self, Write};

/// Whether `c` can move a cursor, hide text or turn it round.
pub fn is_active(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}')
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Shows text with every control or direction-changing character as an escape, so that a deal can
/// neither move the cursor nor forge a line of a report.
#[doc(hidden)]
#[derive(Debug, Clone, Copy)]
pub struct Plain<'a>(pub &'a str);

impl fmt::Display for Plain<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Not `all`, which would stop early and so go a byte at a time.
        if self.0.bytes().fold(true, |tame, byte| tame & matches!(byte, b' '..=b'~')) {
            return f.write_str(self.0);
        }
        let mut done = 0;
        for (at, active) in self.0.match_indices(|c| !matches!(c, ' '..='~') && is_active(c)) {
            f.write_str(&self.0[done..at])?;
            match active {
                "\t" => f.write_char(' ')?,
                _ => write!(f, "{}", active.escape_default())?,
            }
            done = at + active.len();
        }
        f.write_str(&self.0[done..])
    }
}

/// Text for a cell of a CSV file: [`Plain`], and with an apostrophe before anything that a
/// spreadsheet would run as a formula. Quoting is left to the CSV writer.
///
/// ```
/// assert_eq!(uwmd_render::csv_cell("=1+1"), "'=1+1");
/// ```
#[doc(hidden)]
pub fn csv_cell(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    format!("{}{}", if is_formula { "'" } else { "" }, Plain(text))
}

/// Text for one line of Markdown, in which it can open no tag, link or table cell.
pub(crate) fn markdown(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        let next = chars.peek().copied().unwrap_or(' ');
        let acts = match c {
            '<' => next.is_ascii_alphabetic() || matches!(next, '/' | '!' | '?'),
            '(' | ':' => safe.ends_with(']'),
            _ => matches!(c, '|' | '\\'),
        };
        safe.extend(acts.then_some('\\').into_iter().chain([c]));
    }
    Plain(&safe).to_string()
}

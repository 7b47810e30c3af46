//! The canonical rendering (Lite 7).

use super::field::Field;
use crate::line::{BLANK, lines};
use crate::location::Source;

/// `body` is the offset after the frontmatter, and `fields` are in the file's order.
pub(super) fn render(source: &Source, body: usize, fields: &[Field]) -> String {
    let mut fields = fields.iter().peekable();
    let mut out = String::with_capacity(source.text.len());
    for (start, line, next) in lines(&source.text, source.start()) {
        // A carriage return that was left at the end would join the line end.
        let line = line.trim_end_matches([' ', '\t', '\r']);
        if let Some(field) = fields.next_if(|field| field.line.span().range().start < next) {
            write_field(&mut out, field);
        } else if let Some((marks, title)) = heading(line).filter(|_| start >= body) {
            out.extend([marks, " ", title]);
        } else {
            out += line;
        }
        out.push('\n');
    }
    out
}

fn heading(line: &str) -> Option<(&str, &str)> {
    let (marks, rest) = line.split_at(line.len() - line.trim_start_matches('#').len());
    ((1..=6).contains(&marks.len()) && rest.starts_with(BLANK))
        .then(|| (marks, rest.trim_start_matches(BLANK)))
}

fn write_field(out: &mut String, field: &Field) {
    out.extend(["- ", &field.label, ": ", field.display.text(), " <!-- uw:", &field.path]);
    for (name, value) in &field.written {
        let is_word =
            !(value.is_empty() || value.contains(BLANK) || value.starts_with(['"', '\'']));
        // The value was read as one word or from inside quotes, so one of the three fits it.
        let quote = match value.contains('"') {
            _ if is_word => "",
            true => "'",
            false => "\"",
        };
        out.extend([" ", name, "=", quote, value, quote]);
    }
    *out += " -->";
}

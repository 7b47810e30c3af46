//! What was meant as an anchor but is none. Read as prose, its figure would escape every check.

use super::field::{PATH_MARKS, split_name};
use super::{bridge, catalogue};

/// The mistyped anchor of a line, up to the end of its path. An underwriter's
/// `<!-- UW: ask the broker -->` and a sentence that names a field are none.
pub(super) fn find(line: &str) -> Option<&str> {
    by_opening(line).or_else(|| by_closing(line))
}

/// A word processor makes one dash of two hyphens.
fn is_dash(c: char) -> bool {
    matches!(c, '-' | '\u{2010}'..='\u{2015}' | '\u{2212}')
}

fn is_filler(c: char) -> bool {
    c.is_whitespace() || is_dash(c) || matches!(c, '!' | '\\' | '\u{200b}' | '\u{feff}')
}

/// Something like a comment's opening, `uw` in any case, and a dotted path.
fn by_opening(line: &str) -> Option<&str> {
    let is_separator = |c: char| is_filler(c) || ":;.=_/\u{ff1a}".contains(c);
    line.match_indices('<').chain(line.match_indices("&lt;")).find_map(|(start, opener)| {
        let after = &line[start + opener.len()..];
        let (name, rest) = after.trim_start_matches(is_filler).split_at_checked(2)?;
        let is_comment = after.starts_with(|c: char| is_filler(c) && !c.is_whitespace());
        let rest = Some(rest).filter(|_| is_comment && name.eq_ignore_ascii_case("uw"))?;
        let path =
            Some(rest.trim_start_matches(is_separator)).filter(|it| it.len() < rest.len())?;
        let (steps, tail) = split_name(path, &PATH_MARKS)?;
        let (section, field) = steps.split_once('.')?;
        let is_path = section.len() > 2 && field.starts_with(|c: char| c.is_ascii_alphabetic());
        is_path.then(|| &line[start..line.len() - tail.len()])
    })
}

/// A comment's closing after a path, where the opening is mistyped or on the line above.
fn by_closing(line: &str) -> Option<&str> {
    let inside = line.trim_end().strip_suffix('>').filter(|rest| rest.ends_with(is_dash))?;
    let mut inside = inside.trim_end_matches(is_filler);
    while let Some((rest, _)) = inside.rsplit_once(' ').filter(|(_, word)| word.contains('=')) {
        inside = rest.trim_end();
    }
    let lead =
        inside.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || PATH_MARKS.contains(&c));
    let path = inside[lead.len()..].trim_start_matches('-');
    let lead = inside[..inside.len() - path.len()].trim_end();

    let tagged = lead.strip_suffix(':');
    let opening = tagged.map_or(lead, |it| it.trim_end_matches(char::is_alphabetic));
    let tag = lead[opening.len()..].trim_end_matches(':').to_ascii_lowercase();
    let is_known = catalogue::find(path).is_some() || bridge::is_direct(path);
    let is_figure = line.trim_start().starts_with(['-', '*', '+']) && opening.contains(':');
    let is_meant = match tag.as_str() {
        "uw" => {
            is_known || (is_figure && !path.is_empty() && lead.len() + path.len() == inside.len())
        }
        "" => is_known && is_figure && opening.trim_end_matches(is_filler).ends_with('<'),
        _ => is_known && (tag.starts_with("uw") || (is_figure && tag.chars().count() <= 2)),
    };
    let start = opening.trim_end_matches(is_filler).strip_suffix('<').unwrap_or(opening).len();
    is_meant.then(|| &inside[start..])
}

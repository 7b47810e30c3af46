//! The text around a slip in JSON, as it should have been written.

use std::ops::Range;

use super::Defect;
use crate::respell::{self, CURLY};

/// How many characters are shown on each side of the mend.
const AROUND: usize = 40;

/// `None` where the mend would be a guess.
pub(super) fn mended(defect: &Defect, text: &str, span: Range<usize>) -> Option<String> {
    let before = text[..span.start].rsplit('\n').next()?;
    let before = &before[before.char_indices().rev().nth(AROUND).map_or(0, |it| it.0)..];
    let rest = text[span.start..].lines().next()?;
    let rest = &rest[..rest.char_indices().nth(2 * AROUND).map_or(rest.len(), |it| it.0)];
    let line = match defect {
        Defect::TrailingComma => format!("{before}{}", rest.get(1..)?),
        Defect::Comment => {
            let block = rest.strip_prefix("/*").map(|it| it.split_once("*/").map(|it| it.1));
            format!("{before}{}", block.unwrap_or(Some(""))?.trim_start())
        }
        Defect::WrongQuotes if rest.starts_with('\'') => {
            before.to_owned() + &rest.replace('\'', "\"")
        }
        Defect::WrongQuotes => {
            // Between curly double quotes, a curly single one is an apostrophe.
            let is_single = rest.starts_with(['‘', '’']);
            let is_quote = |c| CURLY.contains(&c) && matches!(c, '‘' | '’') == is_single;
            before.to_owned() + &rest.replace(is_quote, "\"")
        }
        Defect::LeadingZero => {
            let digits = rest.get(..span.len()).filter(|_| !rest[span.len()..].starts_with('.'))?;
            format!("{before}\"{digits}\"{}", &rest[digits.len()..])
        }
        Defect::FormattedNumber => {
            let is_part = |c: char| c.is_ascii_digit() || "$€£¥,.-%x".contains(c);
            let (head, tail) = (before.trim_end_matches(is_part), rest.trim_start_matches(is_part));
            let typed = format!("{}{}", &before[head.len()..], &rest[..rest.len() - tail.len()]);
            let figure = typed.trim_end_matches(',');
            format!("{head}{}{}{tail}", respell::number(figure)?, &typed[figure.len()..])
        }
        _ => return None,
    };
    Some(line.trim().to_owned()).filter(|line| !line.is_empty())
}

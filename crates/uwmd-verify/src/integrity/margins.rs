//! The text of a deal that is outside its digest (Protocol V.13.2), and so under no document
//! signature and no receipt.

use std::collections::HashSet;
use std::ops::Range;

use uwmd_parse::{Block, Document, Value};

use crate::count;

/// A line for each kind of such text that the deal has.
pub(crate) fn uncovered(deal: &Document) -> Vec<String> {
    let comments = Some(comments(deal)).filter(|&comments| comments > 0);
    let comments = comments.map(|it| format!("{} in the frontmatter", count(it, "comment")));
    let trailing = trailing_text(deal);
    let trailing =
        trailing.map(|line| format!("the text after the last block, from line {line} on"));
    let mut fences = deal.blocks().filter(|&block| has_stray_words(deal, block));
    let fences = fences.next().map(|first| {
        let (blocks, line) = (count(1 + fences.count(), "block"), first.location().line());
        format!("stray words on the fence of {blocks}, from line {line} on")
    });
    [trailing, comments, fences]
        .into_iter()
        .flatten()
        .map(|it| format!("not covered: {it}"))
        .collect()
}

/// Whether a block's opening line has words that are no attribute, or one that a later one hides.
fn has_stray_words(deal: &Document, block: Block<'_>) -> bool {
    let opening = deal.text()[block.span().range()].lines().next().unwrap_or_default();
    let words = opening.split_ascii_whitespace().skip_while(|word| !word.contains("uw:section="));
    let mut keys: HashSet<_> = block.attributes().map(|attribute| attribute.0).collect();
    keys.insert("section");
    words.count() > keys.len()
}

/// The lines between the frontmatter's two marks, each with its offset.
fn frontmatter_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.split_inclusive('\n');
    let lines =
        lines.scan(0, |next, line| Some((std::mem::replace(next, *next + line.len()), line)));
    lines.skip_while(|line| !is_mark(line.1)).skip(1).take_while(|line| !is_mark(line.1))
}

fn is_mark(line: &str) -> bool {
    line.trim_start_matches('\u{feff}').trim_end() == "---"
}

/// The line where Markdown after the last block starts.
fn trailing_text(deal: &Document) -> Option<usize> {
    let text = deal.text();
    let rest = match deal.blocks().last() {
        Some(last) => &text[last.span().range().end..],
        None => {
            let (at, line) = frontmatter_lines(text).last()?;
            text[at + line.len()..].trim_start_matches('-')
        }
    };
    let start = text.len() - rest.trim_start().len();
    Some(deal.locate(start..text.len()).filter(|_| start < text.len())?.line())
}

/// The comments of the frontmatter, on lines of their own or after a value.
fn comments(deal: &Document) -> usize {
    let mut scalars = Vec::new();
    gather(deal.frontmatter(), &mut scalars);
    let is_in_scalar = |at: usize| {
        let next = scalars.partition_point(|scalar| scalar.end <= at);
        scalars.get(next).is_some_and(|scalar| scalar.contains(&at))
    };
    let has_comment = |&(start, line): &(usize, &str)| {
        line.match_indices('#').any(|(at, _)| {
            (at == 0 || line[..at].ends_with([' ', '\t'])) && !is_in_scalar(start + at)
        })
    };
    frontmatter_lines(deal.text()).filter(has_comment).count()
}

fn gather(value: Value<'_>, scalars: &mut Vec<Range<usize>>) {
    scalars.extend(value.as_str().map(|_| value.span().range()));
    value.children().for_each(|child| gather(child, scalars));
}

//! The text between the blocks, as a Markdown viewer takes it.

use std::ops::Range;

use uwmd_parse::{Block, Document, Finding};

use super::{HIDDEN, UNREAD};

/// Raw HTML whose content a viewer shows as no Markdown: how it opens and closes, and its name.
const RAW_HTML: [(&str, &str, &str); 6] = [
    ("<!--", "-->", "a comment"),
    ("<script", "</script", "a script element"),
    ("<style", "</style", "a style element"),
    ("<template", "</template", "a template element"),
    ("<textarea", "</textarea", "a text area"),
    ("<pre", "</pre", "preformatted text"),
];

/// What the text at some point stands inside.
enum Inside {
    Fence { mark: char, length: usize },
    Html { closer: &'static str, name: &'static str },
}

/// Walks the body, keeping what a viewer has open and the line that opened it.
struct Viewer<'a> {
    deal: &'a Document,
    open: Option<(Inside, Range<usize>)>,
    findings: &'a mut Vec<Finding>,
}

pub(super) fn check(deal: &Document, findings: &mut Vec<Finding>) {
    let mut viewer = Viewer { deal, open: None, findings };
    let mut start = deal.frontmatter().span().range().end;
    for block in deal.blocks() {
        viewer.prose(start..block.span().range().start);
        viewer.block(block);
        start = block.span().range().end;
    }
    viewer.prose(start..deal.text().len());
}

impl Viewer<'_> {
    fn prose(&mut self, range: Range<usize>) {
        let text = &self.deal.text()[..range.end];
        let mut start = range.start;
        for line in text[start..].split_inclusive('\n') {
            let end = start + line.len();
            self.line(line.trim_end(), start, &text[end..]);
            start = end;
        }
    }

    fn line(&mut self, line: &str, start: usize, below: &str) {
        let margin =
            |c: char| c.is_whitespace() || matches!(c, '>' | '-' | '*' | '\u{feff}' | '\u{200b}');
        let content = match line.find('`').map(|at| &line[at..]) {
            // A fence after a list's number, or run on from a heading, with its object below.
            Some(fence) if fence.starts_with("```json") && opens_object(below) => fence,
            _ => line.trim_start_matches(margin),
        };
        let place = start + line.len() - content.len()..start + line.len();
        let mark = content.chars().next().filter(|c| matches!(c, '`' | '~' | '\'' | '´'));
        let info = mark.map_or(content, |mark| content.trim_start_matches(mark));
        let length = content[..content.len() - info.len()].chars().count();
        match (&self.open, mark) {
            (Some((Inside::Fence { mark: open, length: least }, _)), _) => {
                if mark == Some(*open) && length >= *least && info.is_empty() {
                    self.open = None;
                }
            }
            (Some((Inside::Html { closer, .. }, _)), _) => {
                if line.to_ascii_lowercase().contains(closer) {
                    self.open = None;
                }
            }
            // A second backtick on the line makes it inline code.
            (None, Some(mark)) if !info.contains('`') => {
                if let Some(cause) = unread_cause(place.start > start, mark, length, info, below) {
                    let finding = UNREAD.finding(format!("this block is not read: {cause}"));
                    let at = self.deal.locate(place.clone());
                    self.findings.extend(at.map(|at| finding.with_location(at)));
                }
                if length >= 3 && matches!(mark, '`' | '~') {
                    self.open = Some((Inside::Fence { mark, length }, place));
                }
            }
            (None, _) if content.starts_with('<') => {
                let lower = content.to_ascii_lowercase();
                self.open = RAW_HTML.iter().find_map(|&(opener, closer, name)| {
                    let stays_open = !lower[lower.rfind(opener)?..].contains(closer);
                    stays_open.then(|| (Inside::Html { closer, name }, place.clone()))
                });
            }
            (None, _) => {}
        }
    }

    fn block(&mut self, block: Block<'_>) {
        let Some((inside, opened)) = &self.open else { return };
        let (name, closes) = match inside {
            Inside::Fence { mark, length } => ("another code fence", (*mark, *length) == ('`', 3)),
            Inside::Html { closer, name } => (*name, block.content().raw().contains(closer)),
        };
        let message =
            format!("this `{}` block stands inside {name}, but is read as data", block.section());
        let finding = HIDDEN.finding(message).at_block(block);
        let opener = self.deal.locate(opened.clone());
        self.findings
            .push(opener.into_iter().fold(finding, |f, at| f.with_related(at, "opens here")));
        if closes {
            self.open = None;
        }
    }
}

fn opens_object(below: &str) -> bool {
    below.trim_start_matches([' ', '\t', '>']).starts_with('{')
}

/// Why a line that a person would take for the start of a data block is none; `None` if nobody
/// would. The line is `length` of `mark`, then `info`.
fn unread_cause(
    indented: bool,
    mark: char,
    length: usize,
    info: &str,
    below: &str,
) -> Option<&'static str> {
    let lower = info.to_ascii_lowercase();
    let annotated = lower.trim_start().starts_with("json") || length >= 3;
    let annotated =
        annotated && ["uw:", "section=", "uw-section"].iter().any(|s| lower.contains(s));
    let has_meta = length >= 3 && below.lines().take(3).any(|line| line.contains("\"_meta\""));
    (annotated || has_meta).then_some(match () {
        () if !annotated => "its fence has no `uw:section=` annotation",
        () if indented => "its fence does not start in the first column",
        () if mark != '`' => "its fence is not made of backticks",
        () if length != 3 => "its fence is not exactly three backticks",
        () => "its fence does not go on exactly as `json uw:section=<id>`",
    })
}

//! Telling a full deal from a Lite summary (Format, Naming; Lite 10).

use std::ops::Range;

use memchr::memmem::Finder;

use crate::fence::Fence;
use crate::line::lines;
use crate::tape::Tape;
use crate::{Location, ParseError, ParseErrorKind, Value};

/// Refuses a file that is not a full deal by both its name and its content. `body` is the offset
/// after the frontmatter.
pub(crate) fn require_full(tape: &Tape, body: usize, fences: &[Fence]) -> Result<(), ParseError> {
    let name = tape.source.name.as_deref().unwrap_or_default();
    let named_lite = name.to_ascii_lowercase().ends_with(".uw.md");
    match (fences.first(), lite_marker(tape, body, fences)) {
        (Some(fence), Some(marker)) => Err(ParseErrorKind::AmbiguousRepresentation
            .at(marker, "the file has both data blocks and the markers of a Lite summary")
            .map(|finding| finding.with_related(tape.locate(fence.head), "a data block"))),
        (Some(fence), None) if named_lite => Err(ParseErrorKind::ContentMismatch
            .at(
                tape.locate(fence.head),
                "a `.uw.md` file is a Lite summary, but this has data blocks",
            )
            .map(|finding| finding.with_remedy("Rename the file to end in `.uwx.md`."))),
        (None, Some(marker)) => Err(ParseErrorKind::ContentMismatch
            .at(marker, "this is a Lite summary, where a full deal is expected")
            .map(|finding| finding.with_remedy("A Lite summary's name ends in `.uw.md`."))),
        _ => Ok(()),
    }
}

/// `uw_lite_version`, or the first anchor of a Lite field outside the blocks.
fn lite_marker(tape: &Tape, body: usize, fences: &[Fence]) -> Option<Location> {
    if let Some(version) = (Value { tape, index: 0 }).get("uw_lite_version") {
        return version.key_location();
    }
    let text = &tape.source.text;
    let starts = [body].into_iter().chain(fences.iter().map(Fence::end));
    let ends = fences.iter().map(|fence| fence.head.start as usize).chain([text.len()]);
    let comment = Finder::new("<!--");
    starts
        .zip(ends)
        .filter(|&(start, end)| comment.find(&text.as_bytes()[start..end]).is_some())
        .find_map(|(start, end)| field_anchor(&text[..end], start))
        .map(|anchor| tape.source.locate(anchor))
}

/// The anchor on the first bullet line from `at` on that has one.
fn field_anchor(text: &str, at: usize) -> Option<Range<usize>> {
    lines(text, at).find_map(|(at, line, _)| {
        let start = line.rfind("<!--")?;
        let is_anchor = line.trim_start().starts_with(['-', '*', '+'])
            && line.trim_end().ends_with("-->")
            && line[start + 4..].trim_start().starts_with("uw:");
        is_anchor.then(|| at + start..at + line.len())
    })
}

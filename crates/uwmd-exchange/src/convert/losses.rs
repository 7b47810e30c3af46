//! What a copy lacks that its source has.

use std::collections::HashSet;
use std::ops::Range;

use uwmd_integrity::canonical_value;
use uwmd_parse::lite::Summary;
use uwmd_parse::{
    Block, Document, Figure, Finding, JsonFile, Kind, ReadOptions, Rule, Severity, Value,
};
use uwmd_verify::{Options, Report, verify};

use super::spelling::place;
use super::{Envelope, Form, Refusal, Representation, Source};

pub(super) const PRECISION: Rule = Rule::warning("CONVERT-08", "XML Mapping 2; CSV Bundle 3")
    .checks("Each number of the copy is written with as many decimal places as in the source.")
    .why("A stated figure is checked to the places it shows: 0.055 allows more than 0.0550 does.")
    .mend("Verify the source and not the copy, or send Markdown or JSON, which keep the places.");
pub(super) const VERDICT: Rule = Rule::warning("CONVERT-09", "XML Mapping 2; CSV Bundle 3; Lite 8")
    .checks("`uwmd verify` finds the same errors in the copy as in the source.")
    .why("A receiver who has only the copy would reach another verdict.")
    .mend("Mend the error in the source, then convert it again.");
pub(super) const LEFT_OUT: Rule = Rule::warning("CONVERT-10", "Envelope; Lite 8")
    .checks("The copy holds everything that the source says.")
    .why("A reader of the copy cannot tell that anything is missing.")
    .mend("Keep the source, and send it too if the receiver needs what was left out.");

/// XML and CSV write each number in its shortest form.
pub(super) fn precision<'a>(
    roots: impl IntoIterator<Item = Value<'a>>,
    to: Representation,
) -> Option<Finding> {
    fn collect<'a>(value: Value<'a>, found: &mut Vec<(Value<'a>, String)>) {
        value.children().for_each(|child| collect(child, found));
        let shortest = (value.kind() == Kind::Number).then(|| canonical_value(value));
        let decimals = |token: &str| JsonFile::parse(token).ok()?.root().decimals();
        let shortest = shortest.filter(|it| it != value.raw() && decimals(it) != value.decimals());
        found.extend(shortest.map(|shortest| (value, shortest)));
    }
    let mut found = Vec::new();
    if to != Representation::Json {
        roots.into_iter().for_each(|root| collect(root, &mut found));
    }
    let (first, shortest) = found.first()?;
    let message = format!("{} is {first}, which the copy writes as {shortest}", place(*first));
    let message = match found.len() - 1 {
        0 => message,
        1 => format!("{message}; one more number loses decimal places"),
        more => format!("{message}; {} more numbers lose decimal places", Figure(more as f64)),
    };
    let related = |finding: Finding, (value, shortest): &(Value<'_>, String)| {
        finding.with_related(value.location(), format!("becomes {shortest}"))
    };
    Some(found.iter().skip(1).take(100).fold(PRECISION.finding(message).at(*first), related))
}

/// An envelope holds the frontmatter's values, and so none of its comments.
pub(super) fn comment(deal: &Document) -> Option<Finding> {
    fn words(value: Value<'_>, found: &mut Vec<Range<usize>>) {
        for child in value.children() {
            found.extend(child.key_location().map(|key| key.span().range()));
            found.extend(child.as_str().map(|_| child.span().range()));
            words(child, found);
        }
    }
    // A compiled summary keeps its whole text.
    let text = Summary::behind(deal).is_none().then(|| deal.text())?;
    let end = deal.frontmatter().span().range().end;
    let mut taken = Vec::new();
    words(deal.frontmatter(), &mut taken);
    taken.push(end..end);
    let mut at = 0;
    let start = taken.into_iter().find_map(|word| {
        let gap = std::mem::replace(&mut at, word.end)..word.start;
        Some(gap.start + text.get(gap)?.find('#')?)
    })?;
    let line = deal.locate(start..start + text[start..].lines().next()?.len())?;
    let finding = LEFT_OUT.finding("the frontmatter's comments are left out").with_location(line);
    Some(finding.with_remedy("Write the remark as prose above a block, to keep it."))
}

/// The directive of a block whose content is in other files.
pub(super) fn directive(block: Block<'_>) -> Option<Value<'_>> {
    block.content().get("external").filter(|it| block.is_external() && it.get("parts").is_some())
}

/// A copy holds a directive, and not the parts that it names.
pub(super) fn parts(deal: &Document) -> impl Iterator<Item = Finding> {
    let current = deal.sections().flat_map(|section| section.blocks());
    current.filter_map(|block| {
        let message =
            format!("the parts of `{}` are in other files, and left out", block.section());
        let finding = LEFT_OUT.finding(message).at(directive(block)?);
        Some(finding.with_remedy("Put the deal together with `uwmd compose`, and convert that."))
    })
}

/// An envelope holds only the prose that comes before a block.
pub(super) fn closing_prose(deal: &Document) -> Option<Finding> {
    let text = deal.text();
    let end = deal.blocks().last().map(|block| block.span().range().end).or_else(|| {
        let closing = deal.frontmatter().span().range().end;
        Some(closing + text.get(closing..)?.find('\n')?)
    })?;
    let prose = text.get(end..)?.trim_start();
    let start = text.len() - prose.len();
    let line = deal.locate(start..start + prose.lines().next()?.len())?;
    let finding = LEFT_OUT.finding("the text after the last block is left out");
    Some(finding.with_location(line).with_remedy("Move it above a block, to keep it."))
}

/// Markdown has no place for the members that say how an envelope was made.
pub(super) fn origin(envelope: &Envelope) -> impl Iterator<Item = Finding> {
    let stated = ["generated_at", "generator"].into_iter().filter_map(|it| envelope.root().get(it));
    stated.map(|value| LEFT_OUT.finding(format!("{}, {value}, is left out", place(value))))
}

/// Reads the copy back, and names each error that only one of the two has.
pub(super) fn verdicts(
    deal: &Document,
    copy: &[u8],
    form: Representation,
) -> Result<Vec<Finding>, Refusal> {
    let options = ReadOptions::new().max_bytes(usize::MAX);
    let copy = Source::read(copy, form, &options).map_err(Refusal::unplaced)?;
    let Form::Model(envelope) = copy.0 else { return Ok(Vec::new()) };
    let Ok(copy) = envelope.to_deal() else { return Ok(Vec::new()) };
    let [before, after] = [deal, &copy].map(|deal| verify(deal, &Options::new()));
    let hidden = only_in(&before, &after).map(|error| {
        let (code, cause) = (error.code(), error.message());
        let finding = VERDICT.finding(format!("the copy hides this {code} error: {cause}"));
        error.location().cloned().into_iter().fold(finding, Finding::with_location)
    });
    let added = only_in(&after, &before).map(|error| {
        let (code, cause) = (error.code(), error.message());
        let finding = VERDICT.finding(format!("only the copy has this {code} error: {cause}"));
        finding.with_remedy("Send the source, and not the copy.")
    });
    Ok(hidden.chain(added).collect())
}

fn only_in<'a>(report: &'a Report, other: &'a Report) -> impl Iterator<Item = &'a Finding> {
    let errors = |report: &'a Report| report.findings().filter(|f| f.severity() == Severity::Error);
    let key = |error: &'a Finding| (error.code().as_str(), error.section(), error.field());
    let known: HashSet<_> = errors(other).map(key).collect();
    errors(report).filter(move |error| !known.contains(&key(error)))
}

//! Who supplied each block, and who signed it.

use std::collections::HashMap;

use askama::Template;
use uwmd_integrity::{Authentication, BlockSignature};
use uwmd_parse::{Block, BlockStatus, Document, Verdict};
use uwmd_verify::Report;
use uwmd_verify::integrity::Attribution;

use super::MOST_ROWS;
use super::text::{Badge, Tone, name};
use crate::facts;
use crate::locale::Style;

#[derive(Template)]
#[template(path = "provenance.html")]
pub(super) struct Provenance {
    /// The blocks that are current, then those that are not, each under its heading.
    groups: Vec<(Option<&'static str>, Vec<Supply>)>,
    left_out: Option<String>,
    /// The signature over the whole file.
    whole: Option<(Badge, String)>,
}

/// The blocks of which the same is true.
struct Supply {
    origin: Origin,
    signature: Badge,
    sections: Vec<String>,
}

#[derive(PartialEq)]
struct Origin {
    actor: String,
    /// The kind of source, the day, the confidence and the like.
    details: Vec<String>,
}

impl Provenance {
    /// `record` is the file as it was signed, not its assembly.
    pub(super) fn of(record: &Document, report: &Report, style: Style<'_>) -> Self {
        let integrity = report.integrity();
        let signed: HashMap<_, _> = integrity.blocks().iter().map(|it| (it.line(), it)).collect();
        let document = integrity.document_signature();
        let is_covered = document.and_then(Authentication::verdict) == Some(Verdict::Verified);
        let (current, earlier): (Vec<_>, Vec<_>) =
            record.blocks().partition(|block| block.status() == BlockStatus::Current);
        let rest = [&current, &earlier].map(|blocks| blocks.len().saturating_sub(MOST_ROWS));

        let gather = |blocks: Vec<Block<'_>>| {
            let mut supplies = Vec::<Supply>::new();
            for block in blocks.into_iter().take(MOST_ROWS) {
                let attribution = signed.get(&block.location().line()).copied();
                let (origin, signature) =
                    (origin(block, style), seal(block, attribution, is_covered));
                let section = section(block);
                match supplies
                    .iter_mut()
                    .find(|it| it.origin == origin && it.signature == signature)
                {
                    Some(same) => same.sections.push(section),
                    None => supplies.push(Supply { origin, signature, sections: vec![section] }),
                }
            }
            supplies
        };
        let history = Some("Earlier versions, which no figure above is taken from");
        let mut groups = vec![(None, gather(current)), (history, gather(earlier))];
        groups.retain(|group| !group.1.is_empty());
        let rest = rest[0] + rest[1];
        Self {
            groups,
            left_out: (rest > 0).then(|| facts::count(rest, "more block")),
            whole: document.and_then(|outcome| whole(outcome, style)),
        }
    }
}

fn section(block: Block<'_>) -> String {
    let title = name(&facts::title(block));
    match block.status() {
        BlockStatus::Current if block.attribute("external") == Some("true") => {
            format!("{title} (the list of its parts only)")
        }
        BlockStatus::Current => title,
        _ => format!("{title} (line {})", block.location().line()),
    }
}

fn origin(block: Block<'_>, style: Style<'_>) -> Origin {
    let stated = |path| block.meta()?.str_at(path).filter(|text| !text.trim().is_empty());
    let is_set = |path| block.meta().and_then(|meta| meta.at(path)?.as_bool()) == Some(true);
    let marks = [
        ("quality.human_review_required", "needs review by a person"),
        ("quality.provisional", "provisional"),
        ("quality.partial", "partial"),
    ];
    let details = [
        stated("provenance.source").map(source),
        stated("provenance.timestamp").map(|instant| style.date(instant)),
        stated("quality.confidence").map(|confidence| format!("{confidence} confidence")),
    ];
    let marks = marks.into_iter().filter(|mark| is_set(mark.0)).map(|mark| mark.1.to_owned());
    Origin {
        actor: name(stated("provenance.actor").unwrap_or("No author named")),
        details: details.iter().flatten().map(|detail| name(detail)).chain(marks).collect(),
    }
}

/// The labels of the display guide, III.4.
fn source(source: &str) -> String {
    match source.split_once('/') {
        Some(("agent", layer)) => format!("AI ({layer})"),
        Some((kind, which)) => format!("{} ({which})", facts::words(kind)),
        None => facts::words(source),
    }
}

fn seal(block: Block<'_>, attribution: Option<&Attribution>, is_covered: bool) -> Badge {
    match (
        attribution.and_then(Attribution::signed_by),
        attribution.and_then(Attribution::signature),
    ) {
        (Some(key), _) => Badge::new(Tone::Good, format!("Signed with key {}", name(key))),
        (_, Some(Verdict::Failed)) => Badge::new(Tone::Bad, "Signature fails"),
        _ if BlockSignature::of(block).is_some() => Badge::new(Tone::Doubt, "Signature unchecked"),
        _ if is_covered => Badge::new(Tone::Good, "Signed with the file"),
        _ => Badge::new(Tone::Quiet, "Not signed"),
    }
}

fn whole(outcome: &Authentication, style: Style<'_>) -> Option<(Badge, String)> {
    Some(match (outcome.verdict()?, outcome.signature()) {
        (Verdict::Verified, Some(signature)) => (
            Badge::new(Tone::Good, format!("Signed with key {}", name(signature.kid()))),
            format!(
                "On {}, by the signer’s clock.",
                style.date(&signature.signed_at().to_string())
            ),
        ),
        (Verdict::Failed, _) => {
            (Badge::new(Tone::Bad, "Signature fails"), "See the findings.".into())
        }
        _ => (Badge::new(Tone::Doubt, "Signature unchecked"), "See the findings.".into()),
    })
}

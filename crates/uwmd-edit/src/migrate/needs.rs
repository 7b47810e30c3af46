//! What Format 3.0 asks for and the old file does not say.

use uwmd_meta::{Criteria, assess};
use uwmd_parse::{Block, Document, Finding, Severity};

use super::{Need, Note};

const LTV_BASES: &[&str] = &["purchase-price", "underwritten-value", "total-project-cost"];

/// The starts of the codes that the old formats lacked, or did not treat as errors. Any other
/// finding is about the deal and not about its format, and is left to verification.
const NEWER_RULES: [&str; 8] =
    ["META-", "SRC-", "INVALID-", "BED-03", "BED-04", "CLS-04", "CS-04", "HDG-03"];

pub(super) fn of(deal: &Document) -> Vec<Need> {
    let blocks: Vec<_> = deal.blocks().collect();
    let is_newer = |finding: &&Finding| {
        let code = finding.code().as_str();
        code == "META_FIELD_MISSING_SOURCE"
            || (finding.severity() == Severity::Error
                && NEWER_RULES.iter().any(|start| code.starts_with(start)))
    };
    let findings = assess(deal, &Criteria::new()).findings;
    let from_rules = findings.iter().filter(is_newer).map(|finding| unmet(finding, &blocks));
    from_rules
        .chain(deal.current("debt_structure").filter_map(|loan| ltv_basis(deal, loan)))
        .collect()
}

fn unmet(finding: &Finding, blocks: &[Block<'_>]) -> Need {
    let at = finding.location().map_or(0, |place| place.span().range().start);
    let before = blocks.partition_point(|block| block.span().range().start <= at);
    let block = before.checked_sub(1).and_then(|index| blocks.get(index));
    // A block's own record is written by its author, never by an edit of its figures.
    let field = finding.field().filter(|field| !field.starts_with('_') && *field != "section_id");
    let path = field.map(|field| match block {
        Some(block) => format!("{}.{field}", block.section()),
        None => field.to_owned(),
    });
    let note = Note {
        line: finding.location().map_or(1, |place| place.line()),
        place: block
            .map_or_else(|| "frontmatter".to_owned(), |&block| uwmd_integrity::label(block)),
        message: format!("{} ({})", finding.message(), finding.code()),
    };
    Need::new(note, path, block.copied())
}

impl Need {
    pub(super) fn new(note: Note, path: Option<String>, block: Option<Block<'_>>) -> Self {
        let variant = block.and_then(Block::variant).map(str::to_owned);
        let writer = block.and_then(|block| block.content().str_at("_meta.provenance.source"));
        Self { note, path, variant, writer: writer.map(str::to_owned) }
    }
}

/// The old formats never said what a loan-to-value divides by, and 3.0 assumes nothing.
fn ltv_basis(deal: &Document, loan: Block<'_>) -> Option<Need> {
    let terms = loan.content();
    let stated = ["ltv", "sizing_metrics.ltv"].iter().find_map(|path| terms.stated(path));
    stated.or_else(|| deal.frontmatter().stated("quick_metrics.ltv"))?;
    let message =
        format!("the LTV cannot be checked until its basis is named: {}", LTV_BASES.join(", "));
    let path = Some("debt_structure.ltv_basis".to_owned());
    terms
        .stated("ltv_basis")
        .is_none()
        .then(|| Need::new(Note::on(loan, message), path, Some(loan)))
}

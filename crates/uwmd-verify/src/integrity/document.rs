//! The document signature (Protocol V.13.3).

use uwmd_integrity::{Authentication, DocumentSignature, Unauthenticated};
use uwmd_parse::{Document, ParseError, Verdict};

use super::{Integrity, Settings, graded, uncovered};
use crate::{Area, Check};

/// The outcome, if a signature is given or required.
pub(super) fn authenticate(
    deal: Result<&Document, &ParseError>,
    settings: &Settings,
) -> Option<Authentication> {
    let signature = settings.signature.as_deref().map(Result::as_ref);
    (signature.is_some() || settings.requires_document)
        .then(|| uwmd_integrity::authenticate(deal, signature, settings.keys.as_ref()))
}

/// Records the outcome in `result`; `None` if there is no signature and none is required.
pub(super) fn check(
    deal: &Document,
    outcome: Authentication,
    settings: &Settings,
    result: &mut Integrity,
) -> Option<Check> {
    let outcome = result.document_signature.insert(outcome);
    let verdict = outcome.verdict().or(settings.requires_document.then_some(Verdict::Failed))?;
    let finding = outcome.finding().cloned();
    // Only a required signature makes what could not be checked an error of the standard.
    let grade = if settings.requires_document { Verdict::Failed } else { verdict };
    result.issues.extend(finding.clone().map(|finding| graded(finding, grade)));

    let detail = match outcome.reason() {
        None => "covers the frontmatter, every block and the text before each",
        Some(Unauthenticated::MissingSignature) => "required, and there is none",
        Some(Unauthenticated::SubjectMismatch) => "it is for another deal, or another version",
        Some(Unauthenticated::MalformedSource) => "the deal can be read in more than one way",
        Some(_) if verdict == Verdict::Unverifiable => "present and unchecked",
        Some(_) => "it is not a true signature",
    };
    let facts = outcome.signature().map(|signature| facts(deal, signature));
    let check = Check::new(Area::Integrity, "document signature", verdict, detail);
    let check = check.with_findings(finding.map(|finding| graded(finding, verdict)));
    Some(check.with_facts(facts.into_iter().flatten()))
}

fn facts(deal: &Document, signature: &DocumentSignature) -> Vec<String> {
    let (kid, at) = (signature.kid(), signature.signed_at());
    let mut facts =
        vec![format!("key `{kid}` vouches for this assembly, at {at} by its own clock")];
    facts.extend(uncovered(deal));
    facts
}

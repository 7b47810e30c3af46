//! The closed payload (RFC 0129, 2 and 3).

use std::collections::HashSet;

use uwmd_meta::admit::{Admit, Expect};
use uwmd_parse::{Finding, Value};

use super::rules::{ALLOWLIST, CLOSED, GOVERNING, IDENTITY, NOTES, PRIOR, TERM, TYPE};
use super::{Purpose, Sources};
use crate::term::{Codes, Term};

const MEMBERS: [&str; 9] = [
    "document_id",
    "artifact_kind",
    "as_of",
    "currency_code",
    "governing_documents",
    "facts",
    "unmapped_facts",
    "findings",
    "supersedes",
];

const CODES: Codes = Codes {
    shape: TERM,
    unexplained: TERM,
    explained: TERM,
    reference: TERM,
    source: TERM,
    locator: TERM,
};

/// `metadata` names the members that belong to the payload's block and not to the payload.
pub(super) fn faults(
    payload: Value<'_>,
    metadata: &[&str],
    purpose: Purpose,
    sources: &Sources,
) -> Vec<Finding> {
    if !payload.is_object() {
        return vec![CLOSED.finding(format!("the facts are {payload}, not an object")).at(payload)];
    }
    let mut faults = Vec::new();
    let admit = &mut Admit::new(CLOSED, &mut faults);
    admit.closed(payload, &[&MEMBERS, metadata].concat());
    identity(payload, purpose, &mut admit.under(IDENTITY));
    let governing = governing(payload, sources, &mut admit.under(GOVERNING));
    facts(payload, purpose, &governing, &mut admit.under(ALLOWLIST));
    notes(payload, &governing, &mut admit.under(NOTES));
    let prior = admit.under(PRIOR).optional(payload, "supersedes", Expect::NonBlankText);
    if let Some(prior) = prior.filter(|prior| prior.as_str() == payload.str_at("document_id")) {
        admit.report(PRIOR.finding("the document supersedes itself").at(prior));
    }
    faults
}

fn identity(payload: Value<'_>, purpose: Purpose, admit: &mut Admit<'_>) {
    admit.required(payload, "document_id", Expect::NonBlankText);
    admit.required(payload, "artifact_kind", Expect::OneOf(purpose.artifact_kinds()));
    admit.required(payload, "as_of", Expect::Date);
    admit.required(payload, "currency_code", Expect::CURRENCY);
}

fn governing<'a>(payload: Value<'a>, sources: &Sources, admit: &mut Admit<'_>) -> HashSet<&'a str> {
    let mut ids = HashSet::new();
    let list = admit.required(payload, "governing_documents", Expect::NonEmptyList);
    for entry in list.into_iter().flat_map(Value::items) {
        let Some(id) = admit.value(entry, Expect::NonBlankText).and_then(Value::as_str) else {
            continue;
        };
        if !ids.insert(id) {
            admit.report(GOVERNING.finding(format!("{entry} is listed twice")).at(entry));
        } else if !sources.ids.contains(id) {
            admit.report(GOVERNING.finding(format!("the source {entry} is not at hand")).at(entry));
        }
    }
    ids
}

fn facts(payload: Value<'_>, purpose: Purpose, governing: &HashSet<&str>, admit: &mut Admit<'_>) {
    let filled = Expect::That("an object with a fact in it", |it| it.members().next().is_some());
    for (path, fact) in
        admit.required(payload, "facts", filled).into_iter().flat_map(Value::members)
    {
        let Some(&(_, expect)) = purpose.allowlist().iter().find(|it| it.0 == path) else {
            admit.report(ALLOWLIST.finding(format!("the profile has no fact `{path}`")).at(fact));
            continue;
        };
        if let Some(value) = term(fact, governing, admit).and_then(Term::value) {
            admit.under(TYPE).value(value, expect);
        }
    }
}

fn notes(payload: Value<'_>, governing: &HashSet<&str>, admit: &mut Admit<'_>) {
    let mut labels = HashSet::new();
    let mut list = |name| admit.optional(payload, name, Expect::List).into_iter();
    let (unmapped, findings) = (list("unmapped_facts"), list("findings"));
    for entry in unmapped.flat_map(Value::items) {
        let Some(entry) = admit.value(entry, Expect::Object) else { continue };
        admit.closed(entry, &["label", "term"]);
        let label = admit.required(entry, "label", Expect::NonBlankText);
        if let Some(label) = label.filter(|label| !labels.insert(label.as_str())) {
            admit.report(NOTES.finding(format!("two facts have the label {label}")).at(label));
        }
        admit.required(entry, "term", Expect::Object).and_then(|it| term(it, governing, admit));
    }
    for finding in findings.flat_map(Value::items) {
        admit.value(finding, Expect::Text);
    }
}

fn term<'a>(term: Value<'a>, governing: &HashSet<&str>, admit: &mut Admit<'_>) -> Option<Term<'a>> {
    let admit = &mut admit.under(TERM);
    let admitted = Term::admit(term, &CODES, admit)?;
    admit.closed(term, &["value", "status", "source_ref"]);
    term.get("source_ref").into_iter().for_each(|it| admit.closed(it, &["source", "locator"]));
    let is_foreign = |id: &&str| !id.trim().is_empty() && !governing.contains(id);
    if let Some(id) = admitted.source().filter(is_foreign) {
        let finding = TERM.finding(format!("`{id}` is not one of the `governing_documents`"));
        admit.report(finding.at_member(term, "source_ref.source"));
    }
    Some(admitted)
}

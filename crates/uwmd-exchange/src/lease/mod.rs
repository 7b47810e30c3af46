//! Lease abstracts (RFC 0018, 2): the terms of one lease, each with the clause that it is from.
//!
//! ```
//! use uwmd_exchange::lease::LeaseAbstract;
//! use uwmd_parse::JsonFile;
//!
//! let file = JsonFile::parse(
//!     r#"{
//!       "document_id": "abstract:210", "lease_id": "210", "artifact_kind": "executed_lease",
//!       "tenant": "Suite 210 LLC", "premises": "Suite 210", "governing_documents": ["lease"],
//!       "lease_term": { "expiration": { "value": null, "status": "ambiguous" } }
//!     }"#,
//! )?;
//! let row = LeaseAbstract::read(&file).map_err(|faults| faults[0].to_string())?.rent_roll_row();
//! assert_eq!(row.conflicts[0].term, "lease_term.expiration");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod row;
pub(crate) mod rules;

use std::collections::HashSet;

pub use row::{LeftOut, Row};
use rules::{FOREIGN, GOVERNING, IDENTITY, KIND, LAYOUT};
use uwmd_meta::admit::{Admit, Expect};
use uwmd_parse::{Finding, Value};

use crate::carrier::{agree, sole_block, unless_faulty};
use crate::term::Codes;
use crate::{Carrier, Profile, Term};

const GROUPS: [&str; 5] =
    ["lease_context", "lease_term", "lease_economics", "lease_obligations", "lease_credit"];
const EXECUTED: &str = "executed_lease";
const KINDS: &[&str] = &[EXECUTED, "proposal", "amendment", "guaranty", "estoppel", "other"];

const CODES: Codes = Codes {
    shape: rules::SHAPE,
    unexplained: rules::UNEXPLAINED,
    explained: rules::EXPLAINED,
    reference: rules::REFERENCE,
    source: rules::SOURCE,
    locator: rules::LOCATOR,
};

/// An admitted abstract.
#[derive(Debug, Clone)]
pub struct LeaseAbstract<'a> {
    tenant: Value<'a>,
    kind: &'a str,
    governing: HashSet<&'a str>,
    terms: Vec<(String, Term<'a>)>,
}

impl<'a> LeaseAbstract<'a> {
    /// Admits an abstract. In Markdown its members are in the `deal_context` block; its identity
    /// may be in the frontmatter instead, and each group of terms in a block of that name.
    ///
    /// # Errors
    /// Gives every fault of identity and of attribution.
    pub fn read(carrier: impl Into<Carrier<'a>>) -> Result<Self, Vec<Finding>> {
        let (head, body, document) = match carrier.into() {
            Carrier::Json(root) => (root, root, None),
            Carrier::Markdown(document) => {
                Profile::LeaseAbstract.require(document)?;
                let head = document.frontmatter();
                (
                    head,
                    sole_block(document, "deal_context", LAYOUT)?.unwrap_or(head),
                    Some(document),
                )
            }
        };
        let mut faults = Vec::new();
        let admit = &mut Admit::new(LAYOUT, &mut faults);
        let mut identity = |name, rule, expect| {
            if let Some((a, b)) = body.get(name).zip(head.get(name)).filter(|it| !agree(it.0, it.1))
            {
                let finding = LAYOUT.finding(format!("`{name}` is not that of the frontmatter"));
                admit.report(finding.at(a).with_related(b.location(), "the frontmatter's"));
            }
            let parent = if body.get(name).is_some() { body } else { head };
            admit.under(rule).required(parent, name, expect)
        };
        let [_, _, tenant, _] = ["document_id", "lease_id", "tenant", "premises"]
            .map(|name| identity(name, IDENTITY, Expect::NonBlankText));
        let kind = identity("artifact_kind", KIND, Expect::OneOf(KINDS)).and_then(Value::as_str);
        let governing = identity("governing_documents", GOVERNING, Expect::NonEmptyList);
        let governing = (governing.into_iter().flat_map(Value::items))
            .filter_map(|id| admit.under(GOVERNING).value(id, Expect::NonBlankText)?.as_str())
            .collect();

        let mut terms = Vec::new();
        for group in GROUPS {
            let block = document.map(|it| sole_block(it, group, LAYOUT)).transpose()?.flatten();
            let member = admit.optional(body, group, Expect::Object);
            if let Some((block, member)) = block.zip(member) {
                let finding = LAYOUT.finding(format!("`{group}` is stated twice")).at(block);
                admit.report(finding.with_related(member.location(), "the other"));
            }
            let own =
                block.into_iter().flat_map(Value::members).filter(|it| !it.0.starts_with('_'));
            for (name, term) in own.chain(member.into_iter().flat_map(Value::members)) {
                terms.extend(
                    Term::admit(term, &CODES, admit).map(|it| (format!("{group}.{name}"), it)),
                );
            }
        }
        let read = tenant.zip(kind).map(|(tenant, kind)| Self { tenant, kind, governing, terms });
        unless_faulty(read, faults)
    }

    /// Every term under its group and name, such as `lease_term.expiration`.
    pub fn terms(&self) -> impl ExactSizeIterator<Item = (&str, Term<'a>)> {
        self.terms.iter().map(|(name, term)| (name.as_str(), *term))
    }

    /// A warning for each term that is not from a governing document.
    pub fn warnings(&self) -> Vec<Finding> {
        let foreign = |(name, term): (&str, Term<'_>)| {
            let source = term.source().filter(|id| !self.governing.contains(id))?;
            let message = format!("`{name}` is from `{source}`, which is no governing document");
            Some(FOREIGN.finding(message).at_member(term.0, "source_ref.source"))
        };
        self.terms().filter_map(foreign).collect()
    }
}

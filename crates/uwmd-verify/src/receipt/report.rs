//! Receipts and roll-ups as checks of [`verify`](crate::verify).

use std::sync::Arc;

use uwmd_integrity::{Digest, envelope_digest};
use uwmd_parse::{Document, ReadOptions, Severity, Verdict};

use super::{ASSURANCE, Receipt, Sibling, Verifier, rollup, rules, scope};
use crate::claims;
use crate::composition::{Resolution, UNCOVERED};
use crate::protocol::ProtocolError;
use crate::{Area, Check, Options, count};

#[derive(Debug, Clone, Default)]
pub(crate) struct Settings {
    receipt: Option<Result<Receipt, ProtocolError>>,
    members: Vec<(Receipt, Arc<Document>)>,
    verifier: Verifier,
}

impl Options {
    /// Also verifies this receipt for the deal, with the built-in packs and these options' keys.
    pub fn with_receipt(mut self, receipt: Receipt) -> Self {
        self.receipt.receipt = Some(Ok(receipt));
        self
    }

    /// As [`with_receipt`](Self::with_receipt), for a file that came with the deal. If it is no
    /// receipt, the other checks still run and the deal is unverifiable at best. It never takes
    /// the place of a receipt that was given before.
    pub fn with_receipt_bytes(mut self, bytes: impl Into<Vec<u8>>, read: &ReadOptions) -> Self {
        self.receipt.receipt.get_or_insert_with(|| Receipt::read(bytes, read));
        self
    }

    /// Holds an outside document that a receipt may rest on (Receipt 10).
    pub fn with_receipt_input(mut self, document_id: impl Into<String>, digest: Digest) -> Self {
        self.receipt.verifier = self.receipt.verifier.with_input(document_id, digest);
        self
    }

    /// Holds a deal, with its receipt, that a roll-up may name as a member (Receipt 11). It is
    /// known by its `document_id`, or else its `deal_id`.
    pub fn with_member(mut self, receipt: Receipt, deal: Document) -> Self {
        self.receipt.members.push((receipt, Arc::new(deal)));
        self
    }
}

pub(crate) fn check(
    resolution: &Resolution<'_>,
    siblings: &[Sibling<'_>],
    options: &Options,
    checks: &mut Vec<Check>,
) {
    let Settings { receipt, members, verifier } = &options.receipt;
    let verifier = || {
        let keys = options.integrity.keys.clone();
        keys.into_iter().fold(verifier.clone().with_builtin_packs(), Verifier::with_keys)
    };
    checks.extend(receipt.as_ref().map(|receipt| match receipt {
        Ok(receipt) => check_composed(receipt, resolution, &verifier()),
        Err(refusal) => {
            let finding = rules::MALFORMED.finding(refusal.message());
            Check::new(Area::Standard, "receipt", Verdict::Unverifiable, "it cannot be read")
                .with_findings([finding.with_severity(Severity::Warning)])
        }
    }));
    for block in rollup::blocks(resolution.as_far_as_resolved()) {
        let members = members.iter().map(|(receipt, deal)| (receipt, &**deal));
        let findings = rollup::check(block, members, siblings, &verifier());
        let verdict = claims::verdict(&findings);
        let detail = match verdict {
            Verdict::Verified => "the aggregates follow from the members named, which hold",
            Verdict::Unverifiable => "not every member could be checked",
            Verdict::Failed => "an aggregate or a member is wrong",
        };
        let name = claims::check_name("roll-up", block);
        checks.push(Check::new(Area::Standard, name, verdict, detail).with_findings(findings));
    }
}

/// A receipt for a deal in parts is over its whole (Composition 1), or else vouches for little.
fn check_composed(receipt: &Receipt, resolution: &Resolution<'_>, verifier: &Verifier) -> Check {
    let Some(&directive) = resolution.directives.first() else {
        return check_receipt(receipt, resolution.record, verifier);
    };
    let open = |detail| Check::new(Area::Standard, "receipt", Verdict::Unverifiable, detail);
    if Digest::parse(receipt.text("subject.digest")) == Some(envelope_digest(resolution.record)) {
        let check = check_receipt(receipt, resolution.record, verifier);
        let finding = UNCOVERED.finding("the receipt was issued for the record without its parts");
        let remedy = "Issue the receipt for the one file that `uwmd compose` makes.";
        let findings = [finding.at_block(directive).with_remedy(remedy)];
        return open("it does not cover the parts")
            .with_findings(check.findings().to_vec())
            .with_findings(findings);
    }
    match resolution.deal() {
        Some(deal) => check_receipt(receipt, deal, verifier),
        None => open("the deal could not be put together"),
    }
}

fn check_receipt(receipt: &Receipt, deal: &Document, verifier: &Verifier) -> Check {
    let verification = verifier.verify(receipt, deal);
    let (verdict, mut facts, mut miscounts) = (verification.verdict(), Vec::new(), Vec::new());
    let detail = match verdict {
        Verdict::Verified => {
            let outputs = verification.recomputed.as_deref().unwrap_or_default();
            let computed = outputs.iter().filter(|output| output.computed).count();
            facts.push(match verification.signer() {
                Some(kid) => format!("signed by key `{kid}`"),
                None => "not signed: anyone could have issued it".to_owned(),
            });
            facts.extend(scope::limits(receipt, deal));
            miscounts = scope::miscounts(receipt, deal);
            facts.push(ASSURANCE.to_owned());
            let results = count(outputs.len(), "result");
            match outputs.len() - computed {
                0 => format!("{results} recomputed"),
                empty => format!("{results} recomputed, {empty} of them null for lack of inputs"),
            }
        }
        Verdict::Unverifiable => "the receipt could not be checked in full".to_owned(),
        Verdict::Failed => "the receipt does not hold for this deal".to_owned(),
    };
    Check::new(Area::Standard, "receipt", verdict, detail)
        .with_findings(verification.findings().chain(miscounts))
        .with_facts(facts)
}

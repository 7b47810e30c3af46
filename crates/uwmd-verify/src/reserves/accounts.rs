//! The verification of every reserve account of a deal (Protocol VIII.11).

use serde::{Serialize, Serializer};
use uwmd_integrity::{Digest, envelope_digest};
use uwmd_meta::cash::reserve_findings;
use uwmd_parse::{Block, Document, Finding, Severity, Verdict};

use super::balances::{Balances, Context, Evidence, OVERFLOW};
use super::{Issue, Reason, SECTION, State};
use crate::claims::check_name;
use crate::{Area, Check, Options};

/// Rolls every period of every current `reserve_accounts` block forward. A structural fault in
/// any of them stops all arithmetic.
pub fn verify_accounts(deal: &Document) -> AccountsVerification<'_> {
    let mut result = AccountsVerification::of(deal, deal.current(SECTION));
    if !matches!(result.state, State::NotChecked(_)) && result.malformed.is_empty() {
        result.digest = Some(envelope_digest(deal));
    }
    result
}

/// One check for each variant. Validation reports the structural faults.
pub(crate) fn check(deal: &Document, _options: &Options, checks: &mut Vec<Check>) {
    for block in deal.current(SECTION) {
        let result = AccountsVerification::of(deal, [block]);
        let periods = result.balances.evidence.len();
        let (verdict, detail) = match result.state {
            State::Verified if periods == 1 => (Verdict::Verified, "1 period rolls forward".into()),
            State::Verified => (Verdict::Verified, format!("{periods} periods roll forward")),
            State::Failed => (Verdict::Failed, "the balances do not roll forward".into()),
            _ if result.malformed.is_empty() => {
                (Verdict::Unverifiable, "a balance overflows".into())
            }
            _ => (Verdict::Unverifiable, "the accounts cannot be read, so no sum was done".into()),
        };
        // An overflow leaves a claim open; a disagreement beside it still fails the check.
        let findings = result.balances.faults.into_iter().map(|(finding, _)| {
            let is_open = finding.code() == OVERFLOW.code();
            if is_open { finding.with_severity(Severity::Warning) } else { finding }
        });
        let check = Check::new(Area::Standard, check_name("reserves", block), verdict, detail);
        checks.push(check.with_findings(findings));
    }
}

/// The result of [`verify_accounts`]. It serializes as the protocol's
/// `ReserveAccountsVerification`.
#[derive(Debug, Clone)]
pub struct AccountsVerification<'a> {
    state: State,
    digest: Option<Digest>,
    /// Each structural fault, with its block's variant.
    malformed: Vec<(Finding, Option<&'a str>)>,
    balances: Balances<'a>,
}

impl<'a> AccountsVerification<'a> {
    /// The verification of these blocks, without the deal's digest.
    pub(super) fn of(deal: &'a Document, blocks: impl IntoIterator<Item = Block<'a>>) -> Self {
        let blocks: Vec<_> = blocks.into_iter().collect();
        let faults = |&block: &Block<'a>| {
            reserve_findings(deal, block).into_iter().map(move |fault| (fault, block.variant()))
        };
        let malformed: Vec<_> = blocks.iter().flat_map(faults).collect();
        let mut balances = Balances::default();
        let state = if blocks.is_empty() {
            State::NotChecked(Reason::NotApplicable)
        } else if malformed.is_empty() {
            blocks.into_iter().for_each(|block| balances.add(block));
            State::after_arithmetic(balances.faults.iter().map(|fault| &fault.0), OVERFLOW)
        } else {
            State::Unverifiable(Reason::InvalidStructure)
        };
        Self { state, digest: None, malformed, balances }
    }

    /// The verdict; `None` when the deal has no reserve accounts.
    pub fn verdict(&self) -> Option<Verdict> {
        self.state.verdict()
    }

    /// The structural faults, or else the balances that disagree or overflow, in source order.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        let malformed = self.malformed.iter().map(|fault| &fault.0);
        malformed.chain(self.balances.faults.iter().map(|fault| &fault.0))
    }
}

impl Serialize for AccountsVerification<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        #[serde(rename_all = "snake_case")]
        enum About<'a> {
            Value { variant: Option<&'a str> },
            Context(Context<'a>),
        }
        #[derive(Serialize)]
        struct Wire<'a> {
            #[serde(flatten)]
            state: State,
            source_digest: Option<Digest>,
            evidence: &'a [Evidence<'a>],
            issues: Vec<Issue<'a, About<'a>>>,
        }
        let malformed =
            self.malformed.iter().map(|&(ref f, variant)| (f, About::Value { variant }));
        let wrong = self.balances.faults.iter().map(|(f, context)| (f, About::Context(*context)));
        let issues = malformed.chain(wrong).map(|(f, about)| Issue::new(f, about)).collect();
        let evidence = &self.balances.evidence;
        Wire { state: self.state, source_digest: self.digest, evidence, issues }
            .serialize(serializer)
    }
}

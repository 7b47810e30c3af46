//! The result of checking a binding, and its JSON (Protocol V.12.3).

use serde::{Serialize, Serializer};
use uwmd_integrity::Digest;
use uwmd_parse::{Code, Finding, Severity, Verdict};

use crate::protocol::Issue;

/// What [`verify`](super::verify) found. It serializes as the protocol's
/// `replacement_funding_verification`.
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct FundingVerification(pub(super) State);

#[derive(Debug, Clone, PartialEq)]
pub(super) enum State {
    NotNeeded,
    Escrow,
    Unverifiable { is_unresolved: bool, context: Option<Context>, findings: Vec<Finding> },
    Compared(Box<Comparison>),
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Comparison {
    pub(super) context: Context,
    pub(super) stated: String,
    pub(super) computed: Digest,
    /// HDG-09, if the two differ.
    pub(super) stale: Option<Finding>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub(super) struct Context {
    pub(super) debt_variant: Option<String>,
    pub(super) cash_flow_variant: String,
    pub(super) row_index: u64,
    pub(super) currency_code: Option<String>,
}

impl FundingVerification {
    /// The verdict on the binding; `None` when the funding is lawful and binds no payment.
    pub fn verdict(&self) -> Option<Verdict> {
        match &self.0 {
            State::NotNeeded | State::Escrow => None,
            State::Unverifiable { .. } => Some(Verdict::Unverifiable),
            State::Compared(digests) if digests.stale.is_some() => Some(Verdict::Failed),
            State::Compared(_) => Some(Verdict::Verified),
        }
    }

    /// Whether complete validation must refuse the deal, however clean its structure.
    pub(crate) fn fails_validation(&self) -> bool {
        matches!(self.verdict(), Some(Verdict::Failed | Verdict::Unverifiable))
    }

    /// What recomputing the digest found: HDG-09 for a failed binding, else nothing.
    pub fn findings(&self) -> &[Finding] {
        match &self.0 {
            State::Compared(digests) => digests.stale.as_slice(),
            _ => &[],
        }
    }

    /// The findings of validation that make the funding unverifiable, if it is.
    pub fn structural_findings(&self) -> &[Finding] {
        match &self.0 {
            State::Unverifiable { findings, .. } => findings,
            _ => &[],
        }
    }

    /// The digest that the deal gives now, if it was recomputed.
    pub fn computed_digest(&self) -> Option<Digest> {
        match &self.0 {
            State::Compared(digests) => Some(digests.computed),
            _ => None,
        }
    }
}

#[derive(Serialize)]
#[serde(tag = "state", rename_all = "snake_case")]
enum Json<'a> {
    NotChecked {
        reason: &'static str,
        issues: [(); 0],
    },
    Unverifiable {
        reason: &'static str,
        context: Option<&'a Context>,
        structural_issues: Vec<Issue<'a>>,
        issues: [(); 0],
    },
    Failed {
        reason: &'static str,
        #[serde(flatten)]
        digests: Digests<'a>,
        issues: [StaleIssue<'a>; 1],
    },
    Verified {
        #[serde(flatten)]
        digests: Digests<'a>,
        issues: [(); 0],
    },
}

#[derive(Clone, Copy, Serialize)]
struct Digests<'a> {
    context: &'a Context,
    stated_digest: &'a str,
    computed_digest: Digest,
}

#[derive(Serialize)]
struct StaleIssue<'a> {
    code: &'a Code,
    severity: Severity,
    section: Option<&'a str>,
    field: Option<&'a str>,
    message: &'a str,
    #[serde(flatten)]
    digests: Digests<'a>,
}

impl Comparison {
    fn json(&self) -> Json<'_> {
        let digests = Digests {
            context: &self.context,
            stated_digest: &self.stated,
            computed_digest: self.computed,
        };
        let Some(stale) = &self.stale else { return Json::Verified { digests, issues: [] } };
        let issue = StaleIssue {
            code: stale.code(),
            severity: stale.severity(),
            section: stale.section(),
            field: stale.field(),
            message: stale.message(),
            digests,
        };
        Json::Failed { reason: "stale_binding", digests, issues: [issue] }
    }
}

impl Serialize for FundingVerification {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let json = match &self.0 {
            State::NotNeeded | State::Escrow => {
                Json::NotChecked { reason: "not_applicable", issues: [] }
            }
            State::Unverifiable { is_unresolved, context, findings } => Json::Unverifiable {
                reason: if *is_unresolved { "unresolvable_source" } else { "invalid_structure" },
                context: context.as_ref(),
                structural_issues: findings.iter().map(Issue::from).collect(),
                issues: [],
            },
            State::Compared(digests) => digests.json(),
        };
        json.serialize(serializer)
    }
}

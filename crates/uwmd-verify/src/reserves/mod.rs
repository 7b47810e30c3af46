//! Reserve accounts, and the expenditure that their draws pay (Protocol VIII.11 and VIII.12).
//!
//! ````
//! use uwmd_parse::{Document, Verdict};
//!
//! let deal = Document::parse(
//!     r#"---
//! uw_version: "3.0"
//! ---
//! ```json uw:section=reserve_accounts
//! { "accounts": [{
//!   "account_id": "capex", "class": "property_reserve", "purpose": "Roofs", "owner": "Elm LLC",
//!   "currency_code": "USD", "source": { "document": "bank.pdf", "locator": "page 1" },
//!   "periods": [{
//!     "period_id": "may", "start_date": "2026-05-01", "end_date": "2026-05-31",
//!     "opening_balance": 9000, "ending_balance": 9500, "movements": [],
//!     "source": { "document": "bank.pdf", "locator": "page 2" }
//!   }]
//! }] }
//! ```
//! "#,
//! )?;
//! let result = uwmd_verify::reserves::verify_accounts(&deal);
//! assert_eq!(result.verdict(), Some(Verdict::Failed));
//! assert_eq!(result.findings().next().map(|finding| finding.code().as_str()), Some("RSV-06"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ````

mod accounts;
mod allocations;
mod balances;
mod draws;
mod sources;

use serde::Serialize;
use uwmd_parse::{Code, Finding, Rule, Severity, Value, Verdict};

pub(crate) use self::accounts::check;
pub use self::accounts::{AccountsVerification, verify_accounts};
pub(crate) use self::draws::check as check_draws;
pub use self::draws::{DrawsVerification, verify_draws};

const SECTION: &str = "reserve_accounts";

pub(crate) const RULES: &[Rule] = &[
    balances::ENDING,
    balances::CONTINUITY,
    balances::OVERFLOW,
    draws::STALE,
    sources::UNRESOLVED,
    sources::UNSOUND,
    sources::UNFIT,
    allocations::DRAW_TOTAL,
    allocations::EXPENDITURE_TOTAL,
    allocations::OVERFLOW,
];

/// How a verification of reserves ended. It serializes as `state` and, where there is one, `reason`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(tag = "state", content = "reason", rename_all = "snake_case")]
enum State {
    NotChecked(Reason),
    Unverifiable(Reason),
    #[serde(rename = "failed")]
    Stale(Reason),
    Failed,
    Verified,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Reason {
    NotApplicable,
    InvalidStructure,
    StaleBinding,
    InvalidSource,
    NonfiniteArithmetic,
}

impl State {
    /// The state after the sums. Here an overflow outranks a disagreement.
    fn after_arithmetic<'f>(findings: impl Iterator<Item = &'f Finding>, overflow: Rule) -> Self {
        let is_overflow = findings.map(|finding| finding.code() == overflow.code());
        match is_overflow.max() {
            Some(true) => Self::Unverifiable(Reason::NonfiniteArithmetic),
            Some(false) => Self::Failed,
            None => Self::Verified,
        }
    }

    fn verdict(self) -> Option<Verdict> {
        match self {
            Self::NotChecked(_) => None,
            Self::Unverifiable(_) => Some(Verdict::Unverifiable),
            Self::Stale(_) | Self::Failed => Some(Verdict::Failed),
            Self::Verified => Some(Verdict::Verified),
        }
    }
}

/// A finding as the two results write it, with whatever `more` adds.
#[derive(Serialize)]
struct Issue<'f, T> {
    code: &'f Code,
    severity: Severity,
    section: &'f str,
    field: &'f str,
    message: &'f str,
    #[serde(flatten)]
    more: T,
}

impl<'f, T> Issue<'f, T> {
    fn new(finding: &'f Finding, more: T) -> Self {
        Self {
            code: finding.code(),
            severity: finding.severity(),
            section: finding.section().unwrap_or_default(),
            field: finding.field().unwrap_or_default(),
            message: finding.message(),
            more,
        }
    }
}

/// A number, and where it is written.
#[derive(Debug, Clone, Copy)]
struct Amount<'a> {
    number: f64,
    place: Value<'a>,
}

impl<'a> Amount<'a> {
    fn of(parent: Value<'a>, name: &str) -> Option<Self> {
        let place = parent.get(name)?;
        Some(Self { number: place.as_f64()?, place })
    }
}

//! Capability tokens: a coordinator's signed leave to write to one deal (Starter guide XIV).
//!
//! A token only narrows. The edit policy of Protocol V.3 applies whatever a token allows.
//!
//! ```
//! use std::time::Duration;
//!
//! use uwmd_integrity::capability::{Grant, Operation, Reason, Write, authorize};
//! use uwmd_integrity::{Algorithm, KeyStore, SigningKey, Timestamp};
//!
//! # let random = [7; 48];
//! let key = SigningKey::generate(Algorithm::Ed25519, &random)?;
//! let now = Timestamp::parse("2027-03-01T09:30:00Z").ok_or("not an instant")?;
//! let grant = Grant::new("job-17", "agent/rent-roll", "D-204", &now, Duration::from_secs(3600))?;
//! let token = grant.sections(["rent_roll"]).issue(&key);
//!
//! let deal = uwmd_parse::Document::parse("---\nuw_version: \"3.0\"\ndeal_id: D-204\n---\n")?;
//! let keys = KeyStore::from(key.public_key());
//! let write = |section| Write::new("agent/rent-roll", Operation::SectionSupersede, section);
//! let granted = authorize(Some(&token), &deal, write("rent_roll"), &keys, &now)?;
//! assert_eq!(granted.note(None), "capability:job-17");
//! let refused = authorize(Some(&token), &deal, write("valuation"), &keys, &now);
//! assert_eq!(refused.map_err(|refusal| refusal.reason()), Err(Reason::WrongSection));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod grant;
mod refusal;

use uwmd_parse::{Document, Rule};

pub use grant::Grant;
pub use refusal::{Reason, Refusal};

use crate::{KeyStore, Timestamp};

pub(crate) const RULES: &[Rule] = &[refusal::REFUSED];

/// A kind of edit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Operation {
    /// Setting a value of the frontmatter.
    FrontmatterSet,
    /// Replacing a block, and keeping no history.
    SectionReplace,
    /// Adding a revision of a block.
    SectionSupersede,
    /// Adding an entry to the pipeline log.
    PipelineLogAppend,
}

impl Operation {
    /// Every operation.
    pub const ALL: &[Self] = &[
        Self::FrontmatterSet,
        Self::SectionReplace,
        Self::SectionSupersede,
        Self::PipelineLogAppend,
    ];

    /// The operation that a token spells so.
    pub fn from_id(id: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|operation| operation.id() == id)
    }

    /// The spelling in a token, such as `section_supersede`.
    pub fn id(self) -> &'static str {
        match self {
            Self::FrontmatterSet => "frontmatter_set",
            Self::SectionReplace => "section_replace",
            Self::SectionSupersede => "section_supersede",
            Self::PipelineLogAppend => "pipeline_log_append",
        }
    }

    /// The name under which a token allows this operation, if it has no section of its own choice.
    #[doc(hidden)]
    pub fn fixed_section(self) -> Option<&'static str> {
        match self {
            Self::FrontmatterSet => Some("_frontmatter"),
            Self::PipelineLogAppend => Some("pipeline_log"),
            Self::SectionReplace | Self::SectionSupersede => None,
        }
    }
}

/// A write that somebody means to make.
#[derive(Debug, Clone, Copy)]
pub struct Write<'a> {
    source: &'a str,
    operation: Operation,
    section: &'a str,
}

impl<'a> Write<'a> {
    /// `source` will be the new block's `_meta.provenance.source`. `section` is ignored for the
    /// frontmatter and the pipeline log, which a token names `_frontmatter` and `pipeline_log`.
    pub fn new(source: &'a str, operation: Operation, section: &'a str) -> Self {
        Self { source, operation, section: operation.fixed_section().unwrap_or(section) }
    }
}

/// Checks that `token` allows `write` to `deal` at `now` (XIV.3).
///
/// # Errors
/// Gives the first rule that fails. No token is a refusal too.
pub fn authorize(
    token: Option<&str>,
    deal: &Document,
    write: Write<'_>,
    keys: &KeyStore,
    now: &Timestamp,
) -> Result<Grant, Refusal> {
    let token =
        token.ok_or_else(|| Reason::Missing.because("a token is required, and none was given"))?;
    let grant = Grant::open(token, keys)?;
    let front = deal.frontmatter();
    let (deal_id, stage) = (front.str_at("deal_id"), front.str_at("deal_stage"));
    let instant = |unix: f64| {
        Timestamp::from_unix(unix as i64).map_or_else(|| unix.to_string(), |at| at.to_string())
    };
    let require = |holds: bool, reason: Reason, cause: String| {
        if holds { Ok(()) } else { Err(reason.because(cause)) }
    };
    let within = |allowed: &Option<Vec<String>>, wanted: Option<&str>, reason: Reason| {
        let Some(allowed) = allowed else { return Ok(()) };
        let holds = allowed.iter().any(|name| Some(name.as_str()) == wanted);
        let wanted = wanted.map_or("a deal that declares no stage".into(), |w| format!("`{w}`"));
        require(holds, reason, format!("the token allows [{}], not {wanted}", allowed.join(", ")))
    };

    let (now, from, until) = (now.unix() as f64, grant.iat.0, grant.exp.0);
    require(from <= now, Reason::NotYetValid, format!("the token starts at {}", instant(from)))?;
    require(now < until, Reason::Expired, format!("the token ended at {}", instant(until)))?;
    let cause = format!("the token's `aud` is not `{}`", grant::AUDIENCE);
    require(grant.aud == grant::AUDIENCE, Reason::WrongAudience, cause)?;
    let cause = format!("the token is for deal `{}`, which this is not", grant.deal);
    require(deal_id == Some(&grant.deal), Reason::WrongDeal, cause)?;
    within(&grant.sections, Some(write.section), Reason::WrongSection)?;
    within(&grant.stages, stage, Reason::WrongStage)?;
    within(&grant.ops, Some(write.operation.id()), Reason::WrongOp)?;
    let cause = format!("the token is for `{}`, not `{}`", grant.sub, write.source);
    require(grant.sub == write.source, Reason::SubMismatch, cause)?;
    Ok(grant)
}

//! What a document is for (RFC 0018, 1), and the check that goes with each purpose.

use uwmd_meta::admit::{Admit, Expect};
use uwmd_parse::{Document, Finding, Rule, STANDARD_SECTIONS, Value};

use crate::facts::{Facts, Purpose, Sources};
use crate::lease::LeaseAbstract;
use crate::market::MarketData;

const OURS: &str = "uwmd; RFC 0018, 1";
pub(crate) const IDENTITY: Rule = Rule::error("PROFILE-01", OURS)
    .checks("A document is of the profile that it is taken for, and states that profile's id.")
    .why("A note or a quote could otherwise be read as something that it is not.")
    .mend("State `document_profile`, and `document_id` or a deal's `deal_id`, in the frontmatter.");
const UNKNOWN: Rule = Rule::warning("PROFILE-02", OURS)
    .checks("A document's profile is one that uwmd knows.")
    .why("Any other is kept as it is, and nothing in it is checked.")
    .mend("Correct the profile's spelling, or check the file with its sender's tools.");

pub(crate) const RULES: &[Rule] = &[IDENTITY, UNKNOWN];

/// A registered `document_profile`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Profile {
    /// An underwriting record, which a document without a profile is too.
    Deal,
    /// The terms of one lease.
    LeaseAbstract,
    /// A transcription, summary or diligence note.
    SourceNote,
    /// Dated market observations.
    MarketData,
    /// What a quote, an offering memorandum or an appraisal says.
    Facts(Purpose),
}

impl Profile {
    /// The profile with exactly this id.
    pub fn from_id(id: &str) -> Option<Self> {
        let plain = [Self::Deal, Self::LeaseAbstract, Self::SourceNote, Self::MarketData];
        plain
            .into_iter()
            .chain(Purpose::ALL.iter().map(|&it| Self::Facts(it)))
            .find(|it| it.id() == id)
    }

    /// A document's profile; `None` if it names one that is not registered.
    pub fn of(document: &Document) -> Option<Self> {
        let stated = document.frontmatter().stated("document_profile");
        stated.map_or(Some(Self::Deal), |id| Self::from_id(id.as_str()?))
    }

    /// The id, such as `lease-abstract-v1`.
    pub fn id(self) -> &'static str {
        match self {
            Self::Deal => "deal-underwriting-v1",
            Self::LeaseAbstract => "lease-abstract-v1",
            Self::SourceNote => "source-note-v1",
            Self::MarketData => "market-data-v1",
            Self::Facts(Purpose::LoanQuote) => "loan-quote-v1",
            Self::Facts(Purpose::OfferingMemorandum) => "offering-memorandum-v1",
            Self::Facts(Purpose::Appraisal) => "appraisal-abstract-v1",
        }
    }

    /// The kind of source, if this is a profile of facts.
    pub fn purpose(self) -> Option<Purpose> {
        if let Self::Facts(purpose) = self { Some(purpose) } else { None }
    }

    /// What is wrong with a document under its own profile. Of a deal this checks only the
    /// identity: its figures are for [`uwmd_verify::verify`].
    pub fn check(document: &Document, sources: &Sources) -> Vec<Finding> {
        let (head, mut findings) = (document.frontmatter(), Vec::new());
        let identity = match Self::of(document) {
            Some(Self::Deal) => "deal_id",
            Some(Self::SourceNote) => "document_id",
            Some(Self::MarketData) => return MarketData::read(document).err().unwrap_or_default(),
            Some(Self::Facts(_)) => {
                return Facts::read(document, None, sources).err().unwrap_or_default();
            }
            Some(Self::LeaseAbstract) => {
                return LeaseAbstract::read(document).map_or_else(|it| it, |it| it.warnings());
            }
            None => {
                let finding = UNKNOWN.finding("the profile is unknown, so nothing was checked");
                return vec![finding.at_member(head, "document_profile")];
            }
        };
        Admit::new(IDENTITY, &mut findings).required(head, identity, Expect::NonBlankText);
        findings
    }

    /// Refuses a document of any other profile.
    pub(crate) fn require(self, document: &Document) -> Result<(), Vec<Finding>> {
        if Self::of(document) == Some(self) {
            return Ok(());
        }
        let finding = IDENTITY.finding(format!("the file's profile is not `{}`", self.id()));
        Err(vec![finding.at_member(document.frontmatter(), "document_profile")])
    }
}

/// Whether this is market data or the like. Naming another profile is not enough: whatever has a
/// deal's metrics or figures is taken for a deal.
pub fn is_other_kind(document: &Document) -> bool {
    let frontmatter = document.frontmatter();
    frontmatter.str_at("document_profile").is_some_and(|it| it != Profile::Deal.id())
        && !has_figures(frontmatter, document.sections().map(|section| section.id()))
}

/// Other documents keep their payload in `deal_context`, or in a section of their own.
pub(crate) fn has_figures<'a>(
    frontmatter: Value<'_>,
    mut sections: impl Iterator<Item = &'a str>,
) -> bool {
    frontmatter.get("quick_metrics").is_some()
        || sections.any(|id| id != "deal_context" && STANDARD_SECTIONS.contains(&id))
}

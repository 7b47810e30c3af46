//! The part of a deal that a model is shown (Starter guide IX.7).

use serde::{Serialize, Serializer};
use uwmd_parse::{Block, BlockStatus, Document, Section, SectionKind, Value};

use crate::splice::{self, New, copies, quoted};

const IDENTITY: [&str; 11] = [
    "deal_id",
    "deal_name",
    "asset_class",
    "property_address",
    "city",
    "state",
    "currency_code",
    "deal_stage",
    "status",
    "recommendation",
    "blocking_flags",
];
/// How many gaps a summary lists.
const FIRST_GAPS: usize = 5;
/// What changes least comes first, so that a prompt cache outlives more edits.
const STABLE_FIRST: [&str; 16] = [
    "property",
    "ownership",
    "borrower_sponsor",
    "debt_structure",
    "sources_uses",
    "valuation",
    "rent_roll",
    "operating_statement",
    "noi_model",
    "market_analysis",
    "compliance",
    "risk_assessment",
    "dcf",
    "stress_tests",
    "custom_calculations",
    "gaps",
];
const CHARACTERS_A_TOKEN: usize = 4;

/// How much of a deal a reader is given. Only `Full` has history or `_notes`, which are for people
/// (Format Part IV).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Profile {
    /// JSON: the deal's identity, pipeline state, headline metrics and first gaps.
    Summary,
    /// The frontmatter, the prose and every current block.
    Live,
    /// JSON without white space: the frontmatter and every current block, less `_meta`.
    Compact,
    /// Every byte.
    Full,
    /// As `Live`, for some sections only.
    Relevant,
}

/// A deal under a [`Profile`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Excerpt {
    /// The text.
    pub content: String,
    /// Its characters divided by four, rounded up: only an estimate for any real tokenizer.
    pub tokens: usize,
    /// Whether its end was left off to fit.
    pub truncated: bool,
}

impl Profile {
    /// Every profile.
    pub const ALL: &[Self] =
        &[Self::Summary, Self::Live, Self::Compact, Self::Full, Self::Relevant];

    /// The profile with exactly this spelling.
    pub fn from_id(id: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|profile| profile.id() == id)
    }

    /// The spelling, such as `relevant`.
    pub fn id(self) -> &'static str {
        match self {
            Self::Summary => "summary",
            Self::Live => "live",
            Self::Compact => "compact",
            Self::Full => "full",
            Self::Relevant => "relevant",
        }
    }

    /// What this profile shows of `deal`; `sections` are those of `Relevant`. To fit `max_tokens`
    /// it leaves off whole blocks from the end, never part of one.
    pub fn excerpt(self, deal: &Document, sections: &[&str], max_tokens: Option<usize>) -> Excerpt {
        let (parts, [open, comma, close]) = match self {
            Self::Summary => (summary(deal), ["{", ",", "}"]),
            Self::Compact => (compact(deal), ["{", ",", "}"]),
            _ => (self.markdown(deal, sections), [""; 3]),
        };
        let room = max_tokens.map_or(usize::MAX, |most| most.saturating_mul(CHARACTERS_A_TOKEN));
        let mut used = open.len();
        let fits = |part: &&String| {
            used += part.chars().count() + comma.len();
            used <= room
        };
        let count = parts.iter().take_while(fits).count();
        let content = [open, &parts[..count].join(comma), close].concat();
        let tokens = content.chars().count().div_ceil(CHARACTERS_A_TOKEN);
        Excerpt { content, tokens, truncated: count < parts.len() }
    }

    /// The frontmatter, then each block with the prose before it, then the prose after the last.
    fn markdown(self, deal: &Document, sections: &[&str]) -> Vec<String> {
        let text = deal.text();
        let yaml = deal.frontmatter().span().range().end;
        let mut done = text[yaml..].find('\n').map_or(text.len(), |end| yaml + end + 1);
        let mut parts = vec![text[..done].to_owned()];
        for block in deal.blocks() {
            done = block.span().range().end;
            parts.push(match self {
                Self::Full => [block.prose(), &text[block.span().range()]].concat(),
                Self::Relevant if !sections.contains(&block.section()) => continue,
                // A section's prose stands before its first revision.
                _ if block.status() != BlockStatus::Current => block.prose().trim_end().to_owned(),
                _ => block.prose().to_owned() + &without_notes(text, block),
            });
        }
        parts.extend((self != Self::Relevant).then(|| text[done..].to_owned()));
        parts
    }
}

impl Serialize for Profile {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.id())
    }
}

fn without_notes(text: &str, block: Block<'_>) -> String {
    let whole = block.span().range();
    let (inner, members) = splice::edit(text, block.content(), vec![("_notes", None)]);
    [&text[whole.start..inner.start], &members, &text[inner.end..whole.end]].concat()
}

/// A member of a JSON object. The value may be the frontmatter's, whose own text is YAML.
fn member(name: &str, value: &impl Serialize) -> String {
    // What has been read as a value can be written as one.
    format!("{}:{}", quoted(name), serde_json::to_string(value).unwrap_or_default())
}

fn summary(deal: &Document) -> Vec<String> {
    let names = IDENTITY.into_iter().chain(["pipeline_state", "quick_metrics"]);
    let mut parts: Vec<_> =
        names.filter_map(|name| Some(member(name, &deal.frontmatter().stated(name)?))).collect();
    let gaps = deal.lookup("gaps.items").into_iter().flat_map(Value::items);
    let gaps: Vec<_> = gaps.take(FIRST_GAPS).collect();
    parts.extend((!gaps.is_empty()).then(|| member("gaps", &gaps)));
    parts
}

fn compact(deal: &Document) -> Vec<String> {
    let mut sections: Vec<_> = deal.sections().filter(|s| s.blocks().len() > 0).collect();
    sections.sort_by_key(|section| {
        let rank = STABLE_FIRST.iter().take_while(|&&id| id != section.id()).count();
        let first = section.all_blocks().next().map(Block::ordinal);
        (rank, section.kind() != SectionKind::Extension, first)
    });
    let sections =
        sections.into_iter().map(|s| format!("{}:{}", quoted(s.id()), json(s).minified()));
    [member("frontmatter", &deal.frontmatter())].into_iter().chain(sections).collect()
}

/// A section's payload: a list if it is append-only, and by variant if it has them.
fn json(section: Section<'_>) -> New<'_> {
    let mut payloads = section.blocks().map(|block| {
        let mut members = copies(block.content());
        members.retain(|(name, _)| !matches!(*name, "_meta" | "_notes"));
        (block.variant_key(), New::Object(members))
    });
    match section.kind() {
        SectionKind::AppendOnly => New::List(payloads.map(|(_, payload)| payload).collect()),
        _ if section.has_variants() => New::Object(payloads.collect()),
        _ => payloads.next().map_or(New::Null, |(_, payload)| payload),
    }
}

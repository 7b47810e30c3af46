//! Writing a market observation into a deal (RFC 0022, 4).

use uwmd_integrity::Digest;
use uwmd_parse::{Block, Date, Document, Value};

use super::error::{INVALID, invalid};
use super::field::override_index;
use super::provenance::Body;
use super::{Confidence, EditError, Edited, Editor, Slot};
use crate::splice::New;

const ACCEPTED: &str = "market_data_accepted";
const REFERENCE: &str = "_meta.provenance.market_data_ref";

/// The market data that a figure is accepted from.
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct Acceptance<'a> {
    document_id: &'a str,
    as_of: Date,
    digest: Digest,
    confidence: Option<Confidence>,
    rationale: Option<&'a str>,
}

impl<'a> Acceptance<'a> {
    /// `digest` is the document's semantic digest.
    pub fn new(document_id: &'a str, as_of: Date, digest: Digest) -> Self {
        Self { document_id, as_of, digest, confidence: None, rationale: None }
    }

    /// The observation's confidence. Without one the figure is of medium confidence at most.
    pub fn confidence(self, confidence: Confidence) -> Self {
        Self { confidence: Some(confidence), ..self }
    }

    /// Why there is no better evidence.
    pub fn rationale(self, rationale: &'a str) -> Self {
        Self { rationale: Some(rationale), ..self }
    }

    fn reference(&self) -> New<'a> {
        let mut members = vec![
            ("document_id", New::text(self.document_id)),
            ("as_of", New::Text(self.as_of.to_string())),
            ("digest", New::Text(self.digest.to_string())),
        ];
        members.extend(self.rationale.map(|text| ("rationale", New::text(text))));
        New::Object(members)
    }

    /// A block has one reference, so a second document would take the credit for the first's.
    fn require_sole(&self, head: Block<'_>, field: &str) -> Result<(), EditError> {
        let content = head.content();
        let is_accepted = |it: &Value<'_>| it.str_at("resolution") == Some(ACCEPTED);
        let entries = content.get("_overrides").into_iter().flat_map(Value::items);
        let others = entries.filter(|entry| entry.str_at("path") != Some(field));
        let earlier = others.chain(content.at("_meta.provenance")).find(is_accepted);
        let digest = content.str_at(&format!("{REFERENCE}.digest")).and_then(Digest::parse);
        let Some(earlier) = earlier.filter(|_| digest != Some(self.digest)) else { return Ok(()) };
        let message =
            "the block has figures from other market data, and can cite only one document";
        let remedy = "State the earlier figures again with `uwmd set`, or use the same document.";
        Err(INVALID.finding(message).at_member(earlier, "resolution").with_remedy(remedy).into())
    }
}

impl Editor<'_> {
    /// As [`set`](Self::set) for a field of a section, which is marked `market_data_accepted` and
    /// never `user_input`. The block's other fields keep their provenance.
    ///
    /// # Errors
    /// As [`set`](Self::set). Refuses a writer that is not a person, and a block with figures that
    /// were accepted from another document.
    #[doc(hidden)]
    pub fn accept(
        &self,
        deal: &Document,
        path: &str,
        variant: Option<&str>,
        value: Value<'_>,
        from: &Acceptance<'_>,
    ) -> Result<Edited, EditError> {
        let split = path.split_once('.').filter(|(_, field)| !field.starts_with('_'));
        let (section, field) = split.ok_or_else(|| invalid(format!("`{path}` is no figure")))?;
        if !self.is_person() {
            return Err(invalid("only a person may accept market data"));
        }
        let slot = Slot::sole(deal, section, variant)?;
        slot.head.map(|head| from.require_sole(head, field)).transpose()?;
        let attribute = |body: Body| {
            let is_low = body.root().str_at("_meta.quality.confidence") == Some("low");
            let own = if is_low { Confidence::Low } else { Confidence::Medium };
            let level = from.confidence.unwrap_or(own);
            let mut entry = vec![
                ("path", New::text(field)),
                ("source", New::text(self.source)),
                ("resolution", New::text(ACCEPTED)),
                ("confidence", New::text(level.id())),
            ];
            entry.extend(from.rationale.map(|text| ("note", New::text(text))));
            let index = override_index(body.root(), field).unwrap_or_else(|end| end);
            let body = body.put(&format!("_overrides[{index}]"), New::Object(entry))?;
            let body = body.put(REFERENCE, from.reference())?;
            match level {
                Confidence::Low => body.put("_meta.quality.human_review_required", New::Bool(true)),
                _ => Ok(body),
            }
        };
        self.finish(self.set_field(deal, &slot, field, value, attribute)?)
    }
}

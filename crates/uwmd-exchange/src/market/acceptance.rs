//! Making an observation a deal's own figure, and holding the deal to it later (RFC 0022, 4).

use std::collections::{BTreeMap, HashMap};

use uwmd_edit::{Acceptance, EditError, Edited, Editor};
use uwmd_integrity::Digest;
use uwmd_meta::admit::Expect;
use uwmd_parse::{Block, Document, Finding, Value};

use super::rules::{MISQUOTED, OTHER_VERSION, UNFIT};
use super::{MarketData, Observation};
use crate::carrier::agree;

impl Observation<'_> {
    /// Writes the figure into `deal` as `market_data_accepted`, with its document's id, date and
    /// digest. It keeps the provider's confidence.
    ///
    /// # Errors
    /// Refuses a `null`, a percentage, and data for another asset class or currency; a writer that
    /// is not a person; a block with figures from another document; and as [`Editor::set`].
    pub fn promote(
        &self,
        editor: &Editor<'_>,
        deal: &Document,
        variant: Option<&str>,
        rationale: Option<&str>,
    ) -> Result<Edited, EditError> {
        if let Some(cause) = self.misfit(deal.frontmatter()) {
            return Err(UNFIT.finding(cause).at(self.value).into());
        }
        let origin = self.origin;
        let accepted = Acceptance::new(origin.document_id, origin.as_of, origin.digest);
        let accepted = self.confidence.into_iter().fold(accepted, Acceptance::confidence);
        let accepted = rationale.into_iter().fold(accepted, Acceptance::rationale);
        editor.accept(deal, self.field_path, variant, self.value, &accepted)
    }

    fn misfit(&self, deal: Value<'_>) -> Option<String> {
        let unit = self.value.parent()?.get("unit")?;
        let class = self.origin.asset_class.filter(|&it| deal.str_at("asset_class") != Some(it));
        let currency = deal.str_at("currency_code").filter(|&it| it != self.unit);
        if self.value.is_null() {
            Some("the observation has no value".to_owned())
        } else if ["%", "percent", "pct"].contains(&self.unit.to_lowercase().as_str()) {
            Some("the observation is a percentage, and a deal's rates are fractions".to_owned())
        } else if let Some(currency) = currency.filter(|_| Expect::CURRENCY.holds(unit)) {
            Some(format!("the observation is in {}, and the deal in {currency}", self.unit))
        } else {
            class.map(|class| format!("the data is for `{class}`, which is not the deal's class"))
        }
    }
}

const REFERENCE: &str = "_meta.provenance.market_data_ref";

/// Market data, perhaps in several versions of one document.
#[derive(Default)]
pub(crate) struct Library<'a> {
    by_digest: HashMap<Digest, MarketData<'a>>,
    latest: HashMap<&'a str, Digest>,
}

impl<'a> Library<'a> {
    pub(crate) fn new(mut data: Vec<MarketData<'a>>) -> Self {
        data.sort_by_cached_key(|it| (it.origin.as_of, it.origin.digest.to_hex()));
        let latest = data.iter().map(|it| (it.origin.document_id, it.origin.digest)).collect();
        Self { latest, by_digest: data.into_iter().map(|it| (it.origin.digest, it)).collect() }
    }

    /// As [`MarketData::confirm`]. Each block is held to the version that it cites, if that is here.
    pub(crate) fn confirm(&self, deal: &Document) -> Vec<Finding> {
        let blocks = deal.sections().flat_map(|section| section.blocks());
        let mut cited: Vec<_> = blocks.filter_map(|it| Some((self.cited(it)?, it))).collect();
        cited.sort_by_key(|(data, _)| data.origin.document_id);
        cited.into_iter().flat_map(|(data, block)| data.confirm_block(block)).collect()
    }

    fn cited(&self, block: Block<'_>) -> Option<&MarketData<'a>> {
        let cited = block.content().at(REFERENCE)?;
        let (id, digest) = (cited.str_at("document_id")?, cited.str_at("digest"));
        let exact = digest.and_then(|digest| self.by_digest.get(&Digest::parse(digest)?));
        let exact = exact.filter(|data| data.origin.document_id == id);
        exact.or_else(|| self.by_digest.get(self.latest.get(id)?))
    }
}

impl MarketData<'_> {
    /// What is wrong with the figures that `deal` says it accepted from this document.
    pub fn confirm(&self, deal: &Document) -> Vec<Finding> {
        let blocks = deal.sections().flat_map(|section| section.blocks());
        blocks.flat_map(|block| self.confirm_block(block)).collect()
    }

    fn confirm_block(&self, block: Block<'_>) -> Vec<Finding> {
        let (content, id) = (block.content(), self.origin.document_id);
        let cited = content.at(REFERENCE);
        let Some(cited) = cited.filter(|it| it.str_at("document_id") == Some(id)) else {
            return Vec::new();
        };
        if cited.str_at("digest").and_then(Digest::parse) != Some(self.origin.digest) {
            let message = format!("the `{id}` at hand has the digest {}", self.origin.digest);
            return vec![OTHER_VERSION.finding(message).at_member(cited, "digest")];
        }
        let mut findings = Vec::new();
        if cited.str_at("as_of") != Some(&self.origin.as_of.to_string()) {
            let message = format!("`{id}` is as of {}", self.origin.as_of);
            findings.push(MISQUOTED.finding(message).at_member(cited, "as_of"));
        }
        for field in self.accepted_fields(block) {
            let observed = self.observation(&format!("{}.{field}", block.section()));
            findings.extend(match (content.stated(field), observed.map(|it| it.value)) {
                (None, _) => None,
                (Some(stated), Some(value)) => (!agree(stated, value)).then(|| {
                    let message = format!("`{field}` is {stated}, but `{id}` observes {value}");
                    MISQUOTED.finding(message).at(stated).with_related(value.location(), "observed")
                }),
                (Some(stated), None) => {
                    Some(MISQUOTED.finding(format!("`{id}` does not observe `{field}`")).at(stated))
                }
            });
        }
        findings
    }

    /// The fields that an override marks, and under a mark on the whole block each observed field
    /// that no override speaks for.
    fn accepted_fields<'b>(&'b self, block: Block<'b>) -> Vec<&'b str> {
        let is_accepted = |it: Value<'_>| it.str_at("resolution") == Some("market_data_accepted");
        let overrides = block.content().get("_overrides").into_iter().flat_map(Value::items);
        let marks: BTreeMap<_, _> = overrides
            .filter(|entry| entry.get("resolution").is_some())
            .filter_map(|entry| Some((entry.str_at("path")?, is_accepted(entry))))
            .collect();
        let mut fields: Vec<_> = marks.iter().filter(|it| *it.1).map(|it| *it.0).collect();
        if block.content().at("_meta.provenance").is_some_and(is_accepted) {
            let own = |path: &&'b str| path.strip_prefix(block.section())?.strip_prefix('.');
            fields.extend(
                self.observations.keys().filter_map(own).filter(|it| !marks.contains_key(it)),
            );
        }
        fields
    }
}

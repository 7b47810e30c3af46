//! Issuing a receipt (Receipt 4): a whole one, or none.

use serde::Serialize;
use serde_json::json;
use uwmd_integrity::{Digest, Timestamp};
use uwmd_parse::{Document, FORMAT_VERSION, ReadOptions, Rule, lite};

use super::document::malformed;
use super::pack::{self, Pack};
use super::results::Output;
use super::subject::Subject;
use super::{ENGINE, RECEIPT_VERSION, Receipt, rules, scope};
use crate::protocol::{self, Category, ProtocolError};

/// An outside document that a deal's figures were taken from (Receipt 10.2).
#[derive(Debug, Clone, Serialize)]
#[must_use]
pub struct Input {
    source: String,
    document_id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    as_of: Option<String>,
    digest: Digest,
}

impl Input {
    /// `source` is its kind; the standard registers `market_data` and `child_record`.
    pub fn new(source: impl Into<String>, document_id: impl Into<String>, digest: Digest) -> Self {
        Self { source: source.into(), document_id: document_id.into(), as_of: None, digest }
    }

    /// Adds the date that its data is from.
    pub fn as_of(self, date: impl Into<String>) -> Self {
        Self { as_of: Some(date.into()), ..self }
    }
}

/// Issues receipts. The same deal and settings always give the same bytes.
#[derive(Debug, Clone)]
#[must_use]
pub struct Issuer {
    issued_at: Timestamp,
    name: String,
    pack: Option<String>,
    inputs: Vec<Input>,
}

impl Issuer {
    /// Issues at this time, in uwmd's name, from the pack of each deal's asset class.
    pub fn new(issued_at: Timestamp) -> Self {
        Self {
            issued_at,
            name: format!("{}@{}", ENGINE.0, ENGINE.1),
            pack: None,
            inputs: Vec::new(),
        }
    }

    /// Names the issuer. Only a signature proves who that was.
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Uses the pack with this id, such as `org.uwmd.pack.office`, whatever the deal's class.
    pub fn with_pack(self, id: impl Into<String>) -> Self {
        Self { pack: Some(id.into()), ..self }
    }

    /// States an outside document that the deal rests on.
    pub fn with_input(mut self, input: Input) -> Self {
        self.inputs.push(input);
        self
    }

    /// The receipt for `deal`. Validation errors are counted in it and do not prevent it.
    ///
    /// # Errors
    /// `RCP_PACK_UNRESOLVED` without a pack; `RCP_COMPUTATION_FAILED` if a calculation is refused;
    /// `RCP_MALFORMED` for an empty name or an input that is listed twice.
    pub fn issue(&self, deal: &Document) -> Result<Receipt, ProtocolError> {
        let pack = self.pack_for(deal)?;
        let results = compute(deal, pack)?;
        let [errors, warnings] = scope::counts(deal);
        let mut inputs: Vec<_> = self.inputs.iter().collect();
        inputs.sort_by_key(|input| &input.document_id);
        let receipt = Issued {
            receipt_version: RECEIPT_VERSION,
            subject: Subject::of(deal).map_err(malformed)?,
            computation: Computation {
                pack: pack.id(),
                pack_version: pack.version,
                engine: ENGINE.0,
                engine_version: ENGINE.1,
                protocol_version: protocol::VERSION,
                rule_set: FORMAT_VERSION,
                results_digest: Digest::of_json(&results).map_err(malformed)?,
                results,
            },
            policy: json!({
                "policy_set": scope::POLICY[0],
                "policy_set_version": scope::POLICY[1],
                "validation": { "errors": errors, "warnings": warnings },
            }),
            inputs_provenance: inputs,
            issued_at: &self.issued_at,
            issuer: &self.name,
            signature: (),
        };
        Receipt::parse(serde_json::to_string_pretty(&receipt).map_err(malformed)?)
    }

    /// The receipt for a file of either form.
    ///
    /// # Errors
    /// As [`issue`](Self::issue); `RCP_PARSE_ERRORS` for a file that cannot be read, and
    /// `RCP_COMPILE_FAILED` for a Lite summary that does not compile.
    pub fn issue_bytes(
        &self,
        bytes: impl Into<Vec<u8>>,
        options: &ReadOptions,
    ) -> Result<Receipt, ProtocolError> {
        self.issue(&lite::read(bytes, options).map_err(|refusal| {
            let rule = refusal.summary().map_or(rules::PARSE_ERRORS, |_| rules::COMPILE_FAILED);
            refuse(Category::Parse, rule, refusal.to_string())
        })?)
    }

    fn pack_for(&self, deal: &Document) -> Result<Pack, ProtocolError> {
        let pack = match (&self.pack, deal.frontmatter().stated("asset_class")) {
            (Some(id), _) => Pack::named(id).ok_or_else(|| {
                format!("there is no pack `{id}`; each built-in class has `org.uwmd.pack.<class>`")
            }),
            (None, Some(class)) => deal.asset_class().and_then(Pack::of).ok_or_else(|| {
                format!("{}: the asset class {class} has no built-in pack", class.location())
            }),
            (None, None) => Err("the deal states no `asset_class` to choose a pack by".to_owned()),
        };
        pack.map_err(|cause| refuse(Category::Validate, rules::PACK_UNRESOLVED, cause))
    }
}

fn compute(deal: &Document, pack: Pack) -> Result<Vec<Output>, ProtocolError> {
    let metrics =
        pack.outputs().into_iter().filter_map(|id| pack::definition(deal, Some(pack), id));
    metrics
        .map(|metric| {
            Output::of(metric, deal).map_err(|error| {
                let place = error.location().map_or(String::new(), |place| format!("{place}: "));
                let cause =
                    format!("{place}{} cannot be computed: {}", metric.id(), error.message());
                refuse(Category::Calc, rules::COMPUTATION_FAILED, cause)
            })
        })
        .collect()
}

fn refuse(category: Category, rule: Rule, cause: String) -> ProtocolError {
    ProtocolError::new(category, rule.code(), cause)
}

#[derive(Serialize)]
struct Issued<'a> {
    receipt_version: &'static str,
    subject: Subject,
    computation: Computation,
    policy: serde_json::Value,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    inputs_provenance: Vec<&'a Input>,
    issued_at: &'a Timestamp,
    issuer: &'a str,
    signature: (),
}

#[derive(Serialize)]
struct Computation {
    pack: String,
    pack_version: &'static str,
    engine: &'static str,
    engine_version: &'static str,
    protocol_version: &'static str,
    rule_set: &'static str,
    results: Vec<Output>,
    results_digest: Digest,
}

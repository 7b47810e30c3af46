//! What a receipt is about: a deal's form and its digest (Receipt 3.1).

use serde::Serialize;
use uwmd_integrity::{Digest, NotCanonical, envelope_digest};
use uwmd_parse::Document;
use uwmd_parse::lite::{self, Summary};

/// A representation, and the canonical form that its digest covers.
#[derive(Serialize)]
pub(super) struct Form {
    pub(super) representation: &'static str,
    representation_version: &'static str,
    pub(super) canonicalization: &'static str,
    pub(super) canonicalization_version: &'static str,
}

pub(super) const FULL: Form = Form {
    representation: "uwx-markdown",
    representation_version: "1.0",
    canonicalization: "uw-envelope-semantic",
    canonicalization_version: "2.0",
};

pub(super) const LITE: Form = Form {
    representation: lite::REPRESENTATION,
    representation_version: lite::REPRESENTATION_VERSION,
    canonicalization: lite::CANONICALIZATION,
    canonicalization_version: lite::CANONICALIZATION_VERSION,
};

#[derive(Serialize)]
pub(super) struct Subject {
    #[serde(flatten)]
    pub(super) form: Form,
    pub(super) digest: Digest,
    #[serde(skip)]
    summary: Option<Summary>,
}

impl Subject {
    /// A deal that was compiled from a summary is that summary.
    pub(super) fn of(deal: &Document) -> Result<Self, NotCanonical> {
        match Summary::behind(deal) {
            Some(summary) => Self::of_summary(summary),
            None => Ok(Self { form: FULL, digest: envelope_digest(deal), summary: None }),
        }
    }

    pub(super) fn of_summary(summary: Summary) -> Result<Self, NotCanonical> {
        let digest = Digest::of_json(&summary.canonical_form())?;
        Ok(Self { form: LITE, digest, summary: Some(summary) })
    }

    pub(super) fn has_digest(&self, stated: &str) -> bool {
        Digest::parse(stated).is_some_and(|stated| {
            stated == self.digest || self.summary.as_ref().and_then(collated_digest) == Some(stated)
        })
    }
}

/// The digest with the fields in dictionary order. Lite 6 does not say how paths compare, and the
/// standard's own tools have sorted them so. Either order binds exactly the same fields.
fn collated_digest(summary: &Summary) -> Option<Digest> {
    let mut form = serde_json::to_value(summary.canonical_form()).ok()?;
    let fields = form.get_mut("fields")?.as_array_mut()?;
    fields.sort_by_cached_key(|field| collation_key(field["path"].as_str().unwrap_or_default()));
    Digest::of_json(&form).ok()
}

/// `_`, `-`, `.`, the end of the path, digits, then letters; lower case first among equals.
fn collation_key(path: &str) -> (Vec<u8>, Vec<bool>) {
    const END: u8 = 3;
    let rank = |byte: u8| match byte {
        b'_' => 0,
        b'-' => 1,
        b'.' => 2,
        _ => byte.to_ascii_lowercase(),
    };
    (
        path.bytes().map(rank).chain([END]).collect(),
        path.bytes().map(|b| b.is_ascii_uppercase()).collect(),
    )
}

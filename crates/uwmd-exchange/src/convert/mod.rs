//! One deal in five forms: Markdown, a Lite summary, JSON, XML and a bundle of CSV tables.
//!
//! [`Source::convert`] goes from any to any, and says what the copy lacks. [`Envelope`] is the
//! model that JSON, XML and CSV share.
//!
//! ````
//! use uwmd_exchange::convert::{Representation, Source};
//! use uwmd_parse::ReadOptions;
//!
//! let summary = r#"---
//! uw_lite_version: 1.0
//! uw_version: "3.0"
//! deal_id: elm-street
//! deal_name: Elm Street
//! created: 2026-11-02T09:00:00Z
//! ---
//! - Going-in cap rate: 5.50% <!-- uw:valuation.going_in_cap_rate -->
//! "#;
//! let source = Source::read(summary, Representation::Lite, &ReadOptions::new())?;
//! let json = source.convert(Representation::Json)?;
//! assert!(json.text().is_some_and(|text| text.contains(r#""going_in_cap_rate": 0.0550"#)));
//!
//! // XML has the same digest, but cannot keep the trailing zero.
//! let xml = source.convert(Representation::Xml)?;
//! assert_eq!(xml.digest(), json.digest());
//! assert_eq!(xml.findings()[0].code(), "CONVERT-08");
//! # Ok::<(), uwmd_exchange::convert::Refusal>(())
//! ````

mod admit;
mod bundle;
mod envelope;
mod losses;
mod markdown;
mod model;
mod projection;
mod refusal;
mod representation;
mod spelling;
mod xml;

use uwmd_integrity::{Digest, envelope_digest};
use uwmd_parse::lite::{Compilation, Summary};
use uwmd_parse::{Document, Finding, ReadOptions, Rule};

pub use bundle::Bundle;
pub use envelope::Envelope;
pub use projection::Projection;
pub use refusal::Refusal;
#[doc(hidden)]
pub use representation::Descriptor;
pub use representation::{Fidelity, Representation};

pub(crate) const RULES: &[Rule] = &[
    admit::MODEL,
    envelope::STAMP,
    markdown::INEXPRESSIBLE,
    xml::MALFORMED,
    bundle::ARCHIVE,
    bundle::INVENTORY,
    bundle::TABLES,
    losses::PRECISION,
    losses::VERDICT,
    losses::LEFT_OUT,
    representation::NOT_ACCEPTABLE,
    representation::UNSUPPORTED,
];

/// A deal that was read from any of its forms.
#[derive(Debug)]
pub struct Source(Form);

#[derive(Debug)]
enum Form {
    Deal(Document),
    Lite(Summary),
    Model(Envelope),
}

impl From<Document> for Source {
    fn from(deal: Document) -> Self {
        Self(Summary::behind(&deal).map_or(Form::Deal(deal), Form::Lite))
    }
}

impl From<Envelope> for Source {
    fn from(envelope: Envelope) -> Self {
        Self(Form::Model(envelope))
    }
}

impl Source {
    /// Reads a file of the form `from`.
    ///
    /// # Errors
    /// Refuses a file that is not well formed, and a model that does not match its digest.
    pub fn read(
        bytes: impl Into<Vec<u8>>,
        from: Representation,
        options: &ReadOptions,
    ) -> Result<Self, Refusal> {
        Ok(Self(match from {
            Representation::Deal => Form::Deal(Document::read(bytes, options)?),
            Representation::Lite => Form::Lite(Summary::read(bytes, options)?),
            Representation::Json => Form::Model(Envelope::from_json(bytes, options)?),
            Representation::Xml => Form::Model(Envelope::from_xml(bytes, options)?),
            Representation::CsvBundle => {
                Form::Model(Envelope::from_bundle(&Bundle::unpack(&bytes.into())?)?)
            }
        }))
    }

    /// Writes the deal in the form `to`. From Lite to Lite, that is its canonical rendering.
    ///
    /// # Errors
    /// Refuses a summary that does not compile, a deal that is not a complete [`Envelope`] where
    /// `to` needs one, a model that Markdown cannot express, and a copy past its form's limits.
    pub fn convert(&self, to: Representation) -> Result<Conversion, Refusal> {
        match (&self.0, to) {
            (Form::Lite(summary), Representation::Lite) => Conversion::of_summary(summary),
            (Form::Lite(summary), _) => {
                let conversion = from_deal(&summary.compile()?, to)?;
                Ok(Conversion { compilation: Some(summary.compilation()?), ..conversion })
            }
            (Form::Deal(deal), _) => from_deal(deal, to),
            (Form::Model(envelope), _) => from_model(envelope, to),
        }
    }
}

fn from_deal(deal: &Document, to: Representation) -> Result<Conversion, Refusal> {
    let mut conversion = match to {
        Representation::Deal => return Ok(Conversion::new(deal.text(), envelope_digest(deal))),
        Representation::Lite => return projection::project(deal),
        _ => carry(&Envelope::of(deal)?, to)?,
    };
    let roots = [deal.frontmatter()].into_iter().chain(deal.blocks().map(|block| block.content()));
    conversion.findings.extend(losses::precision(roots, to));
    conversion.findings.extend(losses::comment(deal));
    conversion.findings.extend(losses::parts(deal));
    conversion.findings.extend(losses::closing_prose(deal));
    conversion.findings.extend(losses::verdicts(deal, &conversion.bytes, to)?);
    Ok(conversion)
}

fn from_model(envelope: &Envelope, to: Representation) -> Result<Conversion, Refusal> {
    // Places in the Markdown that is made on the way would be in no file of the user's.
    let unplaced = |findings: &[Finding]| findings.iter().map(refusal::unplaced).collect();
    if matches!(to, Representation::Deal | Representation::Lite) {
        let conversion = from_deal(&envelope.to_deal()?, to).map_err(Refusal::unplaced)?;
        let mut findings: Vec<_> = unplaced(&conversion.findings);
        findings.extend(losses::origin(envelope));
        return Ok(Conversion { findings, ..conversion });
    }
    let mut conversion = carry(envelope, to)?;
    conversion.findings.extend(losses::precision([envelope.root()], to));
    if let Ok(deal) = envelope.to_deal() {
        conversion.findings.extend(unplaced(&losses::verdicts(&deal, &conversion.bytes, to)?));
    }
    Ok(conversion)
}

/// `to` is one of the three forms that carry an envelope.
fn carry(envelope: &Envelope, to: Representation) -> Result<Conversion, Refusal> {
    let bytes = match to {
        Representation::Xml => envelope.to_xml()?.into_bytes(),
        Representation::CsvBundle => envelope.to_bundle()?.pack()?,
        _ => envelope.to_json().into_bytes(),
    };
    let is_text = to != Representation::CsvBundle;
    Ok(Conversion { is_text, ..Conversion::new(bytes, envelope.digest()) })
}

/// A deal in another form, and what that form lacks.
#[derive(Debug)]
pub struct Conversion {
    bytes: Vec<u8>,
    is_text: bool,
    digest: Digest,
    findings: Vec<Finding>,
    compilation: Option<Compilation>,
    projection: Option<Projection>,
}

impl Conversion {
    fn new(text: impl Into<Vec<u8>>, digest: Digest) -> Self {
        let (bytes, findings) = (text.into(), Vec::new());
        Self { bytes, is_text: true, digest, findings, compilation: None, projection: None }
    }

    fn of_summary(summary: &Summary) -> Result<Self, Refusal> {
        let digest = Digest::of_json(&summary.canonical_form())
            .map_err(|error| admit::MODEL.finding(error.to_string()))?;
        Ok(Self::new(summary.render(), digest))
    }

    /// The new file.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The new file, unless it is an archive.
    pub fn text(&self) -> Option<&str> {
        str::from_utf8(&self.bytes).ok().filter(|_| self.is_text)
    }

    /// The new file's envelope digest; for a summary, the digest of its figures (Lite 6).
    pub fn digest(&self) -> Digest {
        self.digest
    }

    /// Warnings of what was left out or spelt otherwise, and of errors that this hides.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// Where each field went, if the source is a summary and the copy is not.
    pub fn compilation(&self) -> Option<&Compilation> {
        self.compilation.as_ref()
    }

    /// What was kept and left out, if the copy is a summary and the source is not.
    pub fn projection(&self) -> Option<&Projection> {
        self.projection.as_ref()
    }
}

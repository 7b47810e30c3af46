//! The forms of a deal, their descriptors, and negotiation (Protocol I.5).

use serde::{Serialize, Serializer};
use uwmd_parse::{Rule, lite};

use super::Refusal;
use crate::archive::Limits;

pub(super) const NOT_ACCEPTABLE: Rule =
    Rule::error("REPRESENTATION_NOT_ACCEPTABLE", "Protocol I.5")
        .checks("One of the media types that are asked for keeps enough of the deal.")
        .why("Any other form might be unreadable to the receiver, or lack figures it relies on.")
        .mend("Accept a media type that `uwmd formats` lists, or ask for a lower fidelity.");
pub(super) const UNSUPPORTED: Rule =
    Rule::error("REPRESENTATION_UNSUPPORTED_MEDIA_TYPE", "Protocol I.5")
        .checks("The media type of the input is one of the standard's forms of a deal, in UTF-8.")
        .why("A reader that guessed the form could take other figures than the sender meant.")
        .mend("Give a media type that `uwmd formats` lists.");

/// A form that a deal is read from and written to. It serializes as its id.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Representation {
    /// Markdown with data blocks: `.uwx.md`.
    Deal,
    /// The envelope as JSON: `.uw.json`.
    Json,
    /// The envelope as XML: `.uw.xml`.
    Xml,
    /// The envelope as zipped CSV tables: `.uw.csv.zip`.
    CsvBundle,
    /// A Lite summary: `.uw.md`.
    Lite,
}

/// How much of a deal a form keeps, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fidelity {
    /// A part of it.
    View,
    /// Its whole envelope, and so its digest.
    Model,
    /// The text that its author wrote.
    Source,
}

/// An entry of a manifest's `representations`, which it serializes as.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Descriptor {
    /// A stable name.
    pub id: &'static str,
    /// The first is the one to send.
    pub media_types: &'static [&'static str],
    /// Each with its leading dot.
    pub file_extensions: &'static [&'static str],
    /// `read`, `write` or both.
    pub directions: &'static [&'static str],
    /// The most that it keeps.
    pub fidelity: Fidelity,
    /// The version of the form, which is not that of the Format.
    pub representation_version: &'static str,
    /// The name of a view.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub view: Option<&'static str>,
    /// The largest file, where the standard gives a limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_bytes: Option<u64>,
}

const DEAL: Descriptor = Descriptor {
    id: "uwx-markdown",
    media_types: &["text/vnd.uwmd.extended+markdown"],
    file_extensions: &[".uwx.md"],
    directions: &["read", "write"],
    fidelity: Fidelity::Source,
    representation_version: "1.0.0",
    view: None,
    max_bytes: None,
};
const JSON: Descriptor = Descriptor {
    id: "uw-json",
    media_types: &["application/vnd.uwmd.document+json"],
    file_extensions: &[".uw.json"],
    fidelity: Fidelity::Model,
    representation_version: "2.0.0",
    ..DEAL
};
const XML: Descriptor = Descriptor {
    id: "uw-xml",
    media_types: &["application/vnd.uwmd.document+xml"],
    file_extensions: &[".uw.xml"],
    max_bytes: Some(super::xml::MOST_BYTES as u64),
    ..JSON
};
const CSV_BUNDLE: Descriptor = Descriptor {
    id: "uw-csv-bundle",
    media_types: &["application/vnd.uwmd.csv-bundle+zip"],
    file_extensions: &[".uw.csv.zip"],
    max_bytes: Some(Limits::BUNDLE.compressed),
    ..JSON
};
const LITE: Descriptor = Descriptor {
    id: lite::REPRESENTATION,
    media_types: &["text/vnd.uwmd.lite+markdown"],
    file_extensions: &[".uw.md"],
    ..DEAL
};
/// A summary that is made from a full deal is a view, and may not claim to be more.
const LITE_VIEW: Descriptor = Descriptor {
    id: "uw-lite-deal-summary",
    directions: &["write"],
    fidelity: Fidelity::View,
    view: Some(lite::PROFILE),
    ..LITE
};

impl Descriptor {
    /// Everything that this crate reads and writes.
    pub const ALL: &[Self] = &[DEAL, JSON, XML, CSV_BUNDLE, LITE, LITE_VIEW];
}

impl Representation {
    /// Every form, in the order of preference.
    pub const ALL: &[Self] = &[Self::Deal, Self::Json, Self::Xml, Self::CsvBundle, Self::Lite];

    /// What a manifest says of the form.
    #[doc(hidden)]
    pub const fn descriptor(self) -> &'static Descriptor {
        match self {
            Self::Deal => &DEAL,
            Self::Json => &JSON,
            Self::Xml => &XML,
            Self::CsvBundle => &CSV_BUNDLE,
            Self::Lite => &LITE,
        }
    }

    /// The end of a file's name, such as `.uw.json`.
    pub const fn extension(self) -> &'static str {
        self.descriptor().file_extensions[0]
    }

    /// The media type, without parameters.
    pub const fn media_type(self) -> &'static str {
        self.descriptor().media_types[0]
    }

    /// The form whose extension the name has, in any case.
    pub fn from_file_name(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        Self::ALL.iter().copied().find(|form| name.ends_with(form.extension()))
    }

    /// The form that a `Content-Type` names.
    ///
    /// # Errors
    /// Gives `REPRESENTATION_UNSUPPORTED_MEDIA_TYPE` for any other type or character set.
    pub fn from_content_type(content_type: &str) -> Result<Self, Refusal> {
        let (name, charset) = media_range(content_type, "charset");
        let is_utf8 = charset.is_none_or(|set| set.trim_matches('"').eq_ignore_ascii_case("utf-8"));
        let form = Self::ALL.iter().copied().find(|form| is_utf8 && form.media_type() == name);
        form.ok_or_else(|| UNSUPPORTED.finding(format!("`{content_type}` cannot be read")).into())
    }

    /// How much of a file of this form a copy of the form `to` keeps.
    pub fn fidelity_to(self, to: Self) -> Fidelity {
        match to {
            _ if self == to => to.descriptor().fidelity,
            Self::Lite => Fidelity::View,
            _ => Fidelity::Model,
        }
    }

    /// The form that an HTTP `Accept` value prefers, of those that keep at least `minimum` of a
    /// file of this form. An empty value accepts any.
    ///
    /// ```
    /// use uwmd_exchange::convert::{Fidelity, Representation};
    ///
    /// let accept = "application/*;q=0.5, application/vnd.uwmd.document+xml";
    /// assert_eq!(Representation::Deal.negotiate(accept, Fidelity::Model), Ok(Representation::Xml));
    /// ```
    ///
    /// # Errors
    /// Gives `REPRESENTATION_NOT_ACCEPTABLE` if there is none.
    pub fn negotiate(self, accept: &str, minimum: Fidelity) -> Result<Self, Refusal> {
        let accept = if accept.trim().is_empty() { "*/*" } else { accept };
        let ranges: Vec<_> = (split(accept, ',').map(|range| media_range(range, "q")))
            .filter_map(|(name, weight)| Some((name, weight.map_or(Some(1000), thousandths)?)))
            .collect();
        let rank = |form: Self| {
            let kind = form.media_type().split('/').next()?;
            let matches = ["*/*", &format!("{kind}/*"), form.media_type()];
            let specificity = |name: &String| matches.iter().position(|range| range == name);
            let ranked = ranges.iter().filter_map(|(name, q)| Some((specificity(name)?, *q)));
            ranked.max().filter(|&(_, q)| q > 0).map(|(specificity, q)| (q, specificity))
        };
        // Of equals, the last is the greatest.
        let forms = Self::ALL.iter().rev().filter(|&&to| self.fidelity_to(to) >= minimum);
        let best = forms.filter_map(|&to| Some((rank(to)?, to))).max_by_key(|&(rank, _)| rank);
        best.map(|(_, form)| form).ok_or_else(|| {
            let message = format!("no form that `{accept}` accepts keeps enough of the deal");
            NOT_ACCEPTABLE.finding(message).into()
        })
    }
}

impl Serialize for Representation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.descriptor().id)
    }
}

/// The parts between each `separator` that is outside a quoted string (RFC 9110, 5.6.4).
fn split(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let parts = text.split(move |c| {
        is_quoted ^= c == '"' && !is_escaped;
        is_escaped = is_quoted && c == '\\' && !is_escaped;
        c == separator && !is_quoted
    });
    parts.map(str::trim)
}

/// The type in lower case, and the value of one parameter.
fn media_range<'a>(text: &'a str, parameter: &str) -> (String, Option<&'a str>) {
    let mut parts = split(text, ';');
    let name = parts.next().unwrap_or_default().to_ascii_lowercase();
    let mut pairs = parts.filter_map(|part| part.split_once('='));
    let pair = pairs.find(|(name, _)| name.trim().eq_ignore_ascii_case(parameter));
    (name, pair.map(|(_, value)| value.trim()))
}

/// A quality value from 0 to 1, with at most three decimals (RFC 9110, 12.4.2).
fn thousandths(weight: &str) -> Option<u16> {
    let (whole, fraction) = weight.split_once('.').unwrap_or((weight, ""));
    let is_short = matches!(whole, "0" | "1") && fraction.len() <= 3;
    format!("{whole}{fraction:0<3}").parse().ok().filter(|&weight| is_short && weight <= 1000)
}

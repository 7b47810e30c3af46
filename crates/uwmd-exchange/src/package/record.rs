//! Reading the members that are UW documents, and checking their semantic digests.

use std::sync::Arc;

use uwmd_integrity::{Digest, envelope_digest};
use uwmd_parse::lite::{self, Summary};
use uwmd_parse::{Document, Finding, ReadOptions, Value};
use uwmd_verify::composition::Part;

use super::container::within;
use super::member::PART;
use super::rules::{CHANGED, UNCHECKED};
use super::{Member, Package, Role};
use crate::Profile;
use crate::convert::{Bundle, Envelope, Refusal, Representation};
use crate::profile::has_figures;

/// A member that could be read as a UW document.
pub(super) enum Record {
    /// A full document or a Lite summary.
    Markdown(Arc<Document>),
    /// JSON, XML or a CSV bundle.
    Model(Box<Envelope>),
}

impl Record {
    /// The digests of what it says.
    pub(super) fn digests(&self) -> Vec<Digest> {
        match self {
            Self::Markdown(record) => semantic_digests(record),
            Self::Model(envelope) => vec![envelope.digest()],
        }
    }

    fn entry(&self, name: &str) -> Option<Value<'_>> {
        match self {
            Self::Markdown(record) => record.frontmatter().stated(name),
            Self::Model(envelope) => envelope.root().get("frontmatter")?.stated(name),
        }
    }

    /// The profile of something other than a deal, if the file or the manifest gives it one.
    pub(super) fn other_profile<'a>(&'a self, member: &'a Member) -> Option<&'a str> {
        let own = self.entry("document_profile").and_then(Value::as_str);
        [own, member.document_profile()].into_iter().flatten().find(|&it| it != Profile::Deal.id())
    }

    /// Whether a person who opened the file would take it for a deal.
    pub(super) fn looks_like_a_deal(&self, member: &Member) -> bool {
        match self.entry("document_profile") {
            Some(profile) => profile.as_str() == Some(Profile::Deal.id()) || self.has_figures(),
            None => self.entry("deal_id").is_some() || self.other_profile(member).is_none(),
        }
    }

    fn has_figures(&self) -> bool {
        match self {
            Self::Markdown(record) => {
                has_figures(record.frontmatter(), record.sections().map(|it| it.id()))
            }
            Self::Model(envelope) => {
                let root = envelope.root();
                let sections = root.get("sections").into_iter().flat_map(Value::members);
                root.get("frontmatter").is_some_and(|it| has_figures(it, sections.map(|it| it.0)))
            }
        }
    }
}

impl Member {
    pub(super) fn is_fragment(&self) -> bool {
        self.media_type == PART || self.path.ends_with(".uwpart.md")
    }

    pub(super) fn form(&self) -> Option<Representation> {
        form(&self.media_type, &self.path, Some(self.role))
    }

    pub(super) fn unchecked(&self, cause: &str) -> Finding {
        let message = format!("what `{}` says was not checked: {cause}", self.path);
        UNCHECKED.finding(message).with_location(self.location.clone())
    }

    /// A finding if the manifest states a semantic digest that is none of these.
    pub(super) fn misdescribed(&self, digests: &[Digest]) -> Option<Finding> {
        self.semantic_digest.filter(|stated| !digests.contains(stated))?;
        let message = format!("`{}` does not have the `semantic_digest` listed", self.path);
        Some(CHANGED.finding(message).with_location(self.location.clone()))
    }
}

impl Package {
    /// A member as a UW document. `None` comes with a finding, unless the member is plain evidence,
    /// a fragment, or at fault in the [`inventory`](Self::inventory). `room` is what the package's
    /// CSV bundles may still expand to.
    pub(super) fn record(
        &self,
        member: &Member,
        room: &mut u64,
        findings: &mut Vec<Finding>,
    ) -> Option<Record> {
        let is_deal = member.role == Role::Underwriting;
        let Some(form) = member.form() else {
            let is_claimed = is_deal || (member.semantic_digest.is_some() && !member.is_fragment());
            let cause = format!("its media type is {}", member.media_type);
            findings.extend(is_claimed.then(|| member.unchecked(&cause)));
            return None;
        };
        match read(self.bytes(member)?, form, &within(&self.name, &member.path), room) {
            Ok(record) => return Some(record),
            Err(faults) if is_deal => findings.extend(faults),
            Err(faults) => {
                let cause = faults.first().map_or("it cannot be read", Finding::message);
                findings.push(member.unchecked(cause));
            }
        }
        None
    }

    /// What is wrong with a fragment apart from its deal. `is_used` tells by its id whether a deal
    /// has taken it in.
    pub(super) fn fragment_faults(
        &self,
        member: &Member,
        is_used: impl Fn(&str) -> bool,
    ) -> Vec<Finding> {
        let Some(bytes) = self.bytes(member) else { return Vec::new() };
        let named = within(&self.name, &member.path);
        // The standard defines no digest for a fragment, so another one shows no change.
        let is_other = |stated| {
            !Document::read_part(bytes, &named).is_ok_and(|part| envelope_digest(&part) == stated)
        };
        match Part::read(bytes, &named) {
            Err(faults) => faults,
            Ok(part) if !is_used(part.id()) => {
                let finding = member.unchecked("no deal of the package uses this fragment");
                vec![finding.with_remedy("Name it in its deal's `parts`, or leave it out.")]
            }
            Ok(_) if member.semantic_digest.is_some_and(is_other) => {
                let finding = member.unchecked("its `semantic_digest` is of an unknown form");
                vec![finding.with_remedy("Leave a fragment's `semantic_digest` out.")]
            }
            Ok(_) => Vec::new(),
        }
    }
}

/// In a role other than a deal's the name counts too, so that a wrong media type hides none.
pub(super) fn form(media_type: &str, path: &str, role: Option<Role>) -> Option<Representation> {
    let named = Representation::from_file_name(path).filter(|_| role != Some(Role::Underwriting));
    Representation::from_content_type(media_type).ok().or(named)
}

pub(super) fn read(
    bytes: &[u8],
    form: Representation,
    named: &ReadOptions,
    room: &mut u64,
) -> Result<Record, Vec<Finding>> {
    let model = match form {
        Representation::Deal | Representation::Lite => {
            return lite::read(bytes, named)
                .map(|record| Record::Markdown(record.into()))
                .map_err(|it| it.findings().into());
        }
        Representation::Json => Envelope::from_json(bytes, named),
        Representation::Xml => Envelope::from_xml(bytes, named),
        Representation::CsvBundle => {
            Bundle::unpack_within(bytes, room).and_then(|it| Envelope::from_bundle(&it))
        }
    };
    model.map(|it| Record::Model(it.into())).map_err(|refusal: Refusal| refusal.findings().into())
}

/// The digests of what a record says, the one to write first. A summary has its own canonical
/// form, and that of the deal that it compiles to.
fn semantic_digests(record: &Document) -> Vec<Digest> {
    let own = Summary::behind(record).and_then(|it| Digest::of_json(&it.canonical_form()).ok());
    own.into_iter().chain([envelope_digest(record)]).collect()
}

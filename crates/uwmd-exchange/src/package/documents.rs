//! The members that are neither deals nor plain evidence, each under its own profile.

use std::collections::HashMap;
use std::sync::Arc;

use uwmd_parse::{Document, Finding, JsonFile};

use super::container::within;
use super::record::Record;
use super::{Member, Package, Role, history};
use crate::facts::{Facts, Sources};
use crate::lease::LeaseAbstract;
use crate::market::{Library, MarketData};
use crate::profile::IDENTITY;
use crate::{Carrier, Profile};

/// A member whose bytes and digests hold, read under a profile.
#[derive(Debug)]
pub struct Companion {
    profile: Profile,
    body: Body,
}

#[derive(Debug)]
enum Body {
    Markdown(Arc<Document>),
    Json(JsonFile),
}

impl Companion {
    /// What it is for.
    pub fn profile(&self) -> Profile {
        self.profile
    }

    /// Its content, for the reader of that profile.
    pub fn carrier(&self) -> Carrier<'_> {
        match &self.body {
            Body::Markdown(document) => Carrier::Markdown(document),
            Body::Json(file) => file.into(),
        }
    }

    fn faults(&self, member: &Member, sources: &Sources) -> Vec<Finding> {
        match (&self.body, self.profile) {
            (Body::Markdown(document), _) => Profile::check(document, sources),
            (Body::Json(file), Profile::Facts(_)) => {
                Facts::read(file, self.profile.purpose(), sources).err().unwrap_or_default()
            }
            (Body::Json(file), Profile::LeaseAbstract) => {
                LeaseAbstract::read(file).map_or_else(|it| it, |it| it.warnings())
            }
            (Body::Json(_), _) => vec![member.unchecked("its profile has no JSON form")],
        }
    }
}

impl Package {
    /// The members whose bytes are here unchanged, as the sources that facts may cite.
    pub fn sources(&self) -> Sources {
        let intact = self.manifest.members().iter().filter(|it| self.bytes(it).is_some());
        intact.map(Member::id).fold(Sources::new(), Sources::with)
    }

    /// The member `id` as a lease abstract, a note, market data or facts.
    ///
    /// # Errors
    /// Refuses a member of any other kind, and gives all that is wrong with the package's files or
    /// with any such document in it, its history included.
    pub fn companion(&self, id: &str) -> Result<Companion, Vec<Finding>> {
        let (members, mut faults) = (self.manifest.members(), self.inventory());
        let mut room = super::MAX_BYTES;
        let (records, unread): (Vec<_>, Vec<_>) = (members.iter())
            .map(|member| {
                let mut unread = Vec::new();
                let is_deal = member.role == Role::Underwriting;
                (if is_deal { None } else { self.record(member, &mut room, &mut unread) }, unread)
            })
            .unzip();
        let mut companions = self.companions(&records, &mut faults);
        for ((member, record), unread) in members.iter().zip(records).zip(unread) {
            if companions.contains_key(member.id()) {
                faults.extend(unread);
                faults.extend(record.and_then(|record| member.misdescribed(&record.digests())));
            }
        }
        let found = companions.remove(id);
        if found.is_none() && faults.is_empty() {
            let finding =
                IDENTITY.finding(format!("no member `{id}` has a profile to check it by"));
            faults.push(finding.at_member(self.manifest.root(), "members"));
        }
        crate::carrier::unless_faulty(found, faults)
    }

    /// Every such member by its id, once its faults are reported. `records` has an entry for each
    /// member of the manifest.
    pub(super) fn companions(
        &self,
        records: &[Option<Record>],
        findings: &mut Vec<Finding>,
    ) -> HashMap<&str, Companion> {
        let read: Vec<_> = (self.manifest.members().iter().zip(records))
            .filter(|(it, _)| it.role != Role::Underwriting)
            .filter_map(|(it, record)| {
                Some((it, self.read_companion(it, record.as_ref(), findings)?))
            })
            .collect();
        if read.is_empty() {
            return HashMap::new();
        }
        let sources = self.sources();
        findings.extend(read.iter().flat_map(|(member, it)| it.faults(member, &sources)));
        let facts = read.iter().filter_map(|(member, it)| {
            Some((
                member.id(),
                Facts::read(it.carrier(), Some(it.profile.purpose()?), &sources).ok()?,
            ))
        });
        findings.extend(history::faults(&self.manifest, &facts.collect::<Vec<_>>()));
        read.into_iter().map(|(member, companion)| (member.id(), companion)).collect()
    }

    fn read_companion(
        &self,
        member: &Member,
        record: Option<&Record>,
        findings: &mut Vec<Finding>,
    ) -> Option<Companion> {
        let by_role = (member.role == Role::LeaseAbstract).then_some(Profile::LeaseAbstract);
        let listed = member.document_profile().map_or(by_role, Profile::from_id);
        let body = match record {
            Some(Record::Markdown(document)) => Body::Markdown(Arc::clone(document)),
            Some(model @ Record::Model(envelope)) => match envelope.to_deal() {
                Ok(document) => Body::Markdown(document.into()),
                // A deal is reported as no copy of one that was verified.
                Err(_) if model.looks_like_a_deal(member) => return None,
                Err(_) => {
                    findings.push(member.unchecked("it holds more than Markdown can"));
                    return None;
                }
            },
            // A record that cannot be read is reported with the others.
            None if member.form().is_some() || listed.is_none_or(|it| it == Profile::Deal) => {
                return None;
            }
            None if member.media_type == "application/json" => {
                let read = JsonFile::read(self.bytes(member)?, &within(&self.name, &member.path));
                Body::Json(read.map_err(|error| findings.push(error.finding().clone())).ok()?)
            }
            // A note may be any file; a profile with a contract may not.
            None if listed == Some(Profile::SourceNote) => return None,
            None => {
                findings.push(member.unchecked("it is neither UW Markdown nor JSON"));
                return None;
            }
        };
        let profile = match &body {
            Body::Json(_) => listed.filter(|&it| it != Profile::SourceNote)?,
            Body::Markdown(document) => {
                let own = Profile::of(document).filter(|&it| it != Profile::Deal);
                // A note need not say what it is. If it looks like a deal, it is reported as one.
                let is_plain_note = own.is_none() && listed == Some(Profile::SourceNote);
                let claimed = listed.filter(|&it| it != Profile::Deal && !is_plain_note);
                claimed
                    .map(|it| it.require(document))
                    .transpose()
                    .map_err(|it| findings.extend(it))
                    .ok()?;
                own?
            }
        };
        Some(Companion { profile, body })
    }
}

/// The market data among `companions` that is admitted, for the deals that cite it.
pub(super) fn market_data<'a>(companions: &'a HashMap<&str, Companion>) -> Library<'a> {
    let read = |companion: &'a Companion| match &companion.body {
        Body::Markdown(document) => MarketData::read(document).ok(),
        Body::Json(_) => None,
    };
    Library::new(companions.values().filter_map(read).collect())
}

//! Verifying a package: its files, its links, and each deal with its parts.

use std::collections::HashSet;

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::json;
use uwmd_integrity::{Digest, envelope_digest};
use uwmd_parse::{Finding, Severity, Verdict};
use uwmd_verify::composition::{self, Bounds, Composite, Contribution, Parts, Status, resolve};
use uwmd_verify::{Options, Report};

use super::container::within;
use super::documents::market_data;
use super::record::Record;
use super::rules::{ARCHIVE, UNCHECKED};
use super::{MAX_BYTES, Member, Package, Role};
use crate::market::Library;

impl Package {
    /// Checks each member against its digests, orders the members by their `contributes_to` links,
    /// verifies each deal, and holds each other document to its profile. A deal's parts, document
    /// signature, receipt, market data and the members of its roll-ups are taken from the package;
    /// a member that has changed is never used.
    pub fn verify(&self, options: &Options, bounds: Bounds) -> Verification {
        self.verify_within(options, bounds, MAX_BYTES)
    }

    /// `room` is for the deals once their parts are in: many may name the same large part.
    /// The CSV bundles, which are archives within the archive, have as much again.
    fn verify_within(&self, options: &Options, bounds: Bounds, room: u64) -> Verification {
        let (members, mut findings) = (self.manifest.members(), self.inventory());
        let mut left = room;
        let records: Vec<_> =
            members.iter().map(|it| self.record(it, &mut left, &mut findings)).collect();
        let companions = self.companions(&records, &mut findings);
        let mut survey = Survey { market: market_data(&companions), ..Survey::default() };
        let (parts, mut nodes) = (self.parts(), Vec::new());
        for (member, record) in members.iter().zip(&records) {
            nodes.push(survey.node(member, record.as_ref(), &parts, &mut findings));
            if survey.bytes > room {
                let message = format!("with their parts, the deals have more than {room} bytes");
                findings.push(ARCHIVE.finding(message).with_location(member.location.clone()));
                return Verification::refused(findings);
            }
        }
        findings.extend(survey.passed_over(self));
        let composite = Composite::new(nodes, &self.contributions(&mut findings), bounds);
        findings.extend_from_slice(composite.findings());
        let deals = composite.verify(|id| self.options_for(id, options.clone()));
        let inherited = deals.iter().filter_map(|&(id, _)| {
            Some((id, json!(composite.inherited(id).ok().filter(|values| !values.is_empty())?)))
        });
        Verification {
            findings,
            status: composite.status(),
            depth: composite.depth(),
            order: composite.order().map(str::to_owned).collect(),
            stale: json!(composite.stale()),
            inherited: inherited.collect(),
            deals: (deals.into_iter())
                .filter_map(|(id, report)| Some((self.manifest.member(id)?.clone(), report)))
                .collect(),
        }
    }

    /// The package's fragments, for [`resolve`].
    pub fn parts(&self) -> Parts {
        let mut parts = Parts::new();
        for member in self.manifest.members().iter().filter(|it| it.is_fragment()) {
            match self.bytes(member) {
                Some(bytes) => parts.add(bytes, &within(&self.name, &member.path)),
                None => parts.pass_over(format!("{} is missing or has changed", member.path)),
            }
        }
        parts
    }

    fn contributions(&self, findings: &mut Vec<Finding>) -> Vec<Contribution<'_>> {
        let links = self.manifest.links().iter().filter(|link| link.kind() == "contributes_to");
        findings.extend(links.clone().filter(|link| link.has_bad_digest).map(|link| {
            let message = "this link's `digest` cannot be read, so it may be out of date";
            let remedy = "Write `sha256:` and 64 lower-case hexadecimal digits.";
            UNCHECKED.finding(message).with_location(link.location().clone()).with_remedy(remedy)
        }));
        let edges = links.map(|link| {
            let edge = Contribution::new(link.from(), link.to()).at(link.location().clone());
            link.digest().into_iter().fold(edge, Contribution::recording)
        });
        edges.collect()
    }

    /// A deal's document signature and receipt are the members beside it (Protocol V.13.1 and
    /// Receipt 2).
    fn options_for(&self, id: &str, mut options: Options) -> Options {
        let beside = |ending: &str| {
            let path = format!("{}{ending}", self.manifest.member(id)?.path);
            Some((self.files.get(&path)?.as_slice(), within(&self.name, &path)))
        };
        if let Some((bytes, named)) = beside(".signature.json") {
            options = options.document_signature(bytes, &named);
        }
        if let Some((bytes, named)) = beside(".receipt.json") {
            options = options.with_receipt_bytes(bytes, &named);
        }
        options
    }
}

/// What the deals of a package account for, and what they leave.
#[derive(Default)]
struct Survey<'a> {
    /// The digests of the deals that will be verified.
    deals: HashSet<Digest>,
    /// Their size, with their parts.
    bytes: u64,
    used_parts: HashSet<String>,
    is_any_unresolved: bool,
    /// Deals in another role or form, each with its digests.
    copies: Vec<(&'a Member, Vec<Digest>)>,
    /// What a deal's accepted figures are held to.
    market: Library<'a>,
}

impl<'a> Survey<'a> {
    /// A member as the composite sees it, once its semantic digest and its profile are checked.
    fn node(
        &mut self,
        member: &'a Member,
        record: Option<&'a Record>,
        parts: &Parts,
        findings: &mut Vec<Finding>,
    ) -> composition::Member<'a> {
        let node = composition::Member::new(member.id()).with_digest(member.sha256);
        let Some(record) = record else { return node };
        let mut digests = record.digests();
        let node = digests.iter().copied().fold(node, composition::Member::with_digest);
        let other_profile = record.other_profile(member);
        match (record, member.role, other_profile) {
            (Record::Markdown(deal), Role::Underwriting, None) => {
                let resolution = resolve(deal, parts);
                digests.extend(resolution.deal().map(envelope_digest));
                // The digest that is listed may be that of the whole, which is not at hand.
                findings.extend(resolution.deal().and_then(|_| member.misdescribed(&digests)));
                self.deals.extend(digests);
                let whole = resolution.deal().unwrap_or(deal);
                findings.extend(self.market.confirm(whole));
                self.bytes += resolution.size() as u64;
                self.used_parts.extend(resolution.parts().iter().map(|it| it.id().to_owned()));
                self.is_any_unresolved |= resolution.deal().is_none();
                return node.with_deal(resolution);
            }
            (_, Role::Underwriting, Some(profile)) => {
                findings
                    .push(member.unchecked(&format!("its profile, {profile}, is not a deal's")));
            }
            (_, role, _) if role == Role::Underwriting || record.looks_like_a_deal(member) => {
                self.copies.push((member, digests.clone()))
            }
            _ => {}
        }
        findings.extend(member.misdescribed(&digests));
        node
    }

    /// Findings on figures that the package holds and no deal's report covers.
    fn passed_over(&self, package: &Package) -> Vec<Finding> {
        let members = package.manifest.members();
        let others = self.copies.iter().filter(|it| !it.1.iter().any(|it| self.deals.contains(it)));
        let mut findings: Vec<_> = others
            .map(|(member, _)| {
                let finding =
                    member.unchecked("it is a deal, and no copy of one that was verified");
                finding.with_remedy("Send each deal as Markdown, with the role `underwriting`.")
            })
            .collect();
        // An unresolved deal has reported the fragments that it could not use.
        for member in members.iter().filter(|it| it.is_fragment() && !self.is_any_unresolved) {
            findings.extend(package.fragment_faults(member, |id| self.used_parts.contains(id)));
        }
        if members.iter().all(|member| member.role != Role::Underwriting) {
            let finding = UNCHECKED.finding("the package holds no deal, so no figure was checked");
            let finding = finding.at_member(package.manifest.root(), "members");
            findings.push(finding.with_remedy("Give each deal the role `underwriting`."));
        }
        findings
    }
}

/// What [`Package::verify`] found.
///
/// It serializes as `verdict`, all `findings`, the composite's `status`, `depth`, `order` and
/// `stale`, the values `inherited` by each deal's id, and `deals`, each with its `id`, `path` and
/// `report`.
#[derive(Debug, Clone)]
#[must_use]
pub struct Verification {
    findings: Vec<Finding>,
    status: Status,
    depth: usize,
    order: Vec<String>,
    stale: serde_json::Value,
    inherited: serde_json::Value,
    deals: Vec<(Member, Report)>,
}

impl Verification {
    /// The outcome for a package that was refused with these faults.
    #[doc(hidden)]
    pub fn refused(findings: Vec<Finding>) -> Self {
        let (order, deals) = (Vec::new(), Vec::new());
        let (stale, inherited) = (json!([]), json!({}));
        Self { findings, status: Status::Unresolved, depth: 0, order, stale, inherited, deals }
    }

    /// The verdict on the package and every deal in it.
    pub fn verdict(&self) -> Verdict {
        let own = self.findings.iter().map(|finding| match finding.severity() {
            Severity::Error => Verdict::Failed,
            _ => Verdict::Unverifiable,
        });
        let open = (self.status != Status::Resolved).then_some(Verdict::Unverifiable);
        own.chain(open).chain(self.deals.iter().map(|(_, report)| report.verdict())).collect()
    }

    /// What is wrong with the package itself: its files, digests and links.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// Whether the `contributes_to` links hold.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Each deal with its report, children first.
    pub fn deals(&self) -> impl ExactSizeIterator<Item = (&Member, &Report)> {
        self.deals.iter().map(|(member, report)| (member, report))
    }
}

impl Serialize for Verification {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(serde::Serialize)]
        struct Deal<'a> {
            id: &'a str,
            path: &'a str,
            report: &'a Report,
        }
        let of_deals = self.deals().flat_map(|(_, report)| report.findings());
        let deals = self.deals().map(|(it, report)| Deal { id: it.id(), path: it.path(), report });
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("verdict", &self.verdict())?;
        map.serialize_entry("findings", &self.findings.iter().chain(of_deals).collect::<Vec<_>>())?;
        map.serialize_entry("status", &self.status)?;
        map.serialize_entry("depth", &self.depth)?;
        map.serialize_entry("order", &self.order)?;
        map.serialize_entry("stale", &self.stale)?;
        map.serialize_entry("inherited", &self.inherited)?;
        map.serialize_entry("deals", &deals.collect::<Vec<_>>())?;
        map.end()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::convert::Envelope;
    use crate::package::{Contents, MANIFEST_PATH, draft_manifest};

    #[test]
    fn a_part_counts_against_the_limit_for_each_deal_that_names_it() {
        let block =
            |fence: &str, body: String| format!("```json uw:section={fence}\n{body}\n```\n");
        let directive = json!({ "external": { "parts": ["a"], "part_count": 1 } });
        let deal = "---\nuw_version: \"3.0\"\n---\n".to_owned()
            + &block("x_note external=true", directive.to_string());
        let part = "---\nuwpart_version: \"1.0\"\npart_id: a\nsection: x_note\n---\n".to_owned()
            + &block("x_note", json!({ "text": "a".repeat(1000) }).to_string());
        let files = [("a.uwpart.md", &part), ("b.uwx.md", &deal), ("c.uwx.md", &deal)];
        let mut files =
            Contents::from(files.map(|(path, text)| (path.into(), text.clone().into())));
        files.insert(MANIFEST_PATH.into(), draft_manifest(&files, Some("p")).unwrap().into());
        let package = Package::new(files, "p").unwrap();
        let within = |room| package.verify_within(&Options::new(), Bounds::new(), room);
        assert_eq!(within(2000).findings()[0].code(), "PKG-ARCHIVE");
        assert_eq!(within(2500).deals().len(), 2);
    }

    #[test]
    fn the_bundles_of_a_package_share_one_limit() {
        let deal = "---\nuw_version: \"3.0\"\ndeal_id: d\ndeal_name: Elm\nasset_class: land\n---\n";
        let envelope = Envelope::of(&uwmd_parse::Document::parse(deal).unwrap()).unwrap();
        let bundle = envelope.to_bundle().unwrap();
        let size: usize = bundle.files().map(|file| file.1.len()).sum();
        let copies = ["b.uw.csv.zip", "c.uw.csv.zip"].map(|it| (it.into(), bundle.pack().unwrap()));
        let mut files = Contents::from(copies);
        files.insert("a.uwx.md".into(), deal.into());
        files.insert(MANIFEST_PATH.into(), draft_manifest(&files, Some("p")).unwrap().into());
        let package = Package::new(files, "p").unwrap();
        let refusals = |room: usize| {
            let found = package.verify_within(&Options::new(), Bounds::new(), room as u64);
            found.findings().iter().filter(|it| it.message().contains("expands to more")).count()
        };
        assert_eq!([refusals(2 * size), refusals(2 * size - 1)], [0, 1]);
    }
}

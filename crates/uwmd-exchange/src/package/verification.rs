//! Verifying a package: its files, its links, and each deal with its parts.

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::json;
use uwmd_integrity::{Digest, envelope_digest};
use uwmd_parse::lite::{self, Summary};
use uwmd_parse::{Document, Finding, Severity, Verdict};
use uwmd_verify::composition::{self, Bounds, Composite, Contribution, Parts, Status, resolve};
use uwmd_verify::{Options, Report};

use super::container::within;
use super::member::{FULL, LITE, PART};
use super::rules::{CHANGED, UNCHECKED};
use super::{Member, Package, Role};

const DEAL_PROFILE: &str = "deal-underwriting-v1";

impl Package {
    /// Checks each member against its digests, orders the members by their `contributes_to` links,
    /// and verifies each deal. A deal's parts, its document signature and the members of its
    /// roll-ups are taken from the package; a file that has changed is never used.
    pub fn verify(&self, options: &Options, bounds: Bounds) -> Verification {
        let (members, mut findings) = (self.manifest.members(), self.inventory());
        let parts = self.parts();
        let records: Vec<_> = members.iter().map(|it| self.record(it, &mut findings)).collect();
        let nodes = members
            .iter()
            .zip(&records)
            .map(|(member, record)| node(member, record.as_ref(), &parts, &mut findings));
        let links = self.manifest.links().iter().filter(|link| link.kind() == "contributes_to");
        let links: Vec<_> = links
            .map(|link| {
                let edge = Contribution::new(link.from(), link.to()).at(link.location().clone());
                link.digest().into_iter().fold(edge, Contribution::recording)
            })
            .collect();
        let composite = Composite::new(nodes, &links, bounds);
        findings.extend_from_slice(composite.findings());
        if members.iter().all(|member| member.role != Role::Underwriting) {
            let finding = UNCHECKED.finding("the package holds no deal, so no figure was checked");
            let finding = finding.at_member(self.manifest.root(), "members");
            findings.push(finding.with_remedy("Give each deal the role `underwriting`."));
        }
        let deals = composite.verify(|id| self.options_for(id, options.clone()));
        Verification {
            findings,
            status: composite.status(),
            depth: composite.depth(),
            order: composite.order().map(str::to_owned).collect(),
            stale: json!(composite.stale()),
            deals: (deals.into_iter())
                .filter_map(|(id, report)| Some((self.manifest.member(id)?.clone(), report)))
                .collect(),
        }
    }

    /// The package's fragments, for [`resolve`].
    pub fn parts(&self) -> Parts {
        let mut parts = Parts::new();
        for member in self.manifest.members().iter().filter(|it| it.media_type == PART) {
            match self.bytes(member) {
                Some(bytes) => parts.add(bytes, &within(&self.name, &member.path)),
                None => parts.pass_over(format!("{} is missing or has changed", member.path)),
            }
        }
        parts
    }

    /// A member as a UW document, if it is a deal or states a semantic digest.
    fn record(&self, member: &Member, findings: &mut Vec<Finding>) -> Option<Document> {
        let is_deal = member.role == Role::Underwriting;
        let is_wanted = is_deal || member.semantic_digest.is_some();
        let bytes = is_wanted.then(|| self.bytes(member))??;
        let cause = if [FULL, LITE].contains(&member.media_type()) {
            match lite::read(bytes, &within(&self.name, &member.path)) {
                Ok(record) => return Some(record),
                Err(refusal) if is_deal => {
                    findings.extend_from_slice(refusal.findings());
                    return None;
                }
                Err(refusal) => refusal.to_string(),
            }
        } else {
            format!("its media type is {}", member.media_type)
        };
        findings.push(unchecked(member, &cause));
        None
    }

    /// A deal's document signature is the member beside it (Protocol V.13.1).
    fn options_for(&self, id: &str, options: Options) -> Options {
        let path = self.manifest.member(id).map(|deal| format!("{}.signature.json", deal.path));
        match path.and_then(|path| self.files.get_key_value(&path)) {
            Some((path, bytes)) => options.document_signature(&**bytes, &within(&self.name, path)),
            None => options,
        }
    }
}

/// A member as the composite sees it, once its semantic digest and its profile are checked.
fn node<'a>(
    member: &'a Member,
    record: Option<&'a Document>,
    parts: &Parts,
    findings: &mut Vec<Finding>,
) -> composition::Member<'a> {
    let node = composition::Member::new(member.id()).with_digest(member.sha256);
    let Some(record) = record else { return node };
    let (digests, resolution) = (semantic_digests(record), resolve(record, parts));
    let is_true = |stated: &Digest| {
        digests.contains(stated) || resolution.deal().map(envelope_digest) == Some(*stated)
    };
    if member.semantic_digest.is_some_and(|stated| !is_true(&stated)) {
        let message = format!("`{}` does not have the `semantic_digest` listed", member.path);
        findings.push(CHANGED.finding(message).with_location(member.location.clone()));
    }
    let node = digests.into_iter().fold(node, composition::Member::with_digest);
    let profiles = [member.document_profile(), record.frontmatter().str_at("document_profile")];
    match profiles.into_iter().flatten().find(|&profile| profile != DEAL_PROFILE) {
        _ if member.role != Role::Underwriting => node,
        None => node.with_deal(resolution),
        Some(profile) => {
            findings.push(unchecked(member, &format!("its profile, {profile}, is not a deal's")));
            node
        }
    }
}

/// The digests of what a record says, the one to write first. A summary has its own canonical
/// form, and that of the deal that it compiles to.
pub(super) fn semantic_digests(record: &Document) -> Vec<Digest> {
    let own = Summary::behind(record).and_then(|it| Digest::of_json(&it.canonical_form()).ok());
    own.into_iter().chain([envelope_digest(record)]).collect()
}

fn unchecked(member: &Member, cause: &str) -> Finding {
    let message = format!("what `{}` says was not checked: {cause}", member.path);
    UNCHECKED.finding(message).with_location(member.location.clone())
}

/// What [`Package::verify`] found.
///
/// It serializes as `verdict`, all `findings`, the composite's `status`, `depth`, `order` and
/// `stale`, and `deals`, each with its `id`, `path` and `report`.
#[derive(Debug, Clone)]
#[must_use]
pub struct Verification {
    findings: Vec<Finding>,
    status: Status,
    depth: usize,
    order: Vec<String>,
    stale: serde_json::Value,
    deals: Vec<(Member, Report)>,
}

impl Verification {
    /// The outcome for a package that was refused with these faults.
    pub fn refused(findings: Vec<Finding>) -> Self {
        let (order, deals) = (Vec::new(), Vec::new());
        Self { findings, status: Status::Unresolved, depth: 0, order, stale: json!([]), deals }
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
        map.serialize_entry("deals", &deals.collect::<Vec<_>>())?;
        map.end()
    }
}

//! Roll-ups (Receipt 11): a composite's stated aggregates against its member deals.

use std::collections::{HashMap, HashSet};

use uwmd_parse::{Block, Document, Figure, Finding, Severity, Value, Verdict};

use super::rules::{INPUT_MISSING, ROLLUP};
use super::{Receipt, Verifier};
use crate::claims;
use crate::composition::FAILED_MEMBER;
use crate::values::entries;

/// A deal of the same composite, which has been verified in its own right.
pub(crate) struct Sibling<'a> {
    pub(crate) id: &'a str,
    pub(crate) deal: &'a Document,
    pub(crate) verdict: Verdict,
}

/// What shows that a member holds.
#[derive(Clone, Copy)]
enum Proof<'a> {
    Receipt(&'a Receipt),
    Checked(Verdict),
}

/// Member deals by id; `None` for an id that two deals claim.
type Members<'a> = HashMap<&'a str, Option<(Proof<'a>, &'a Document)>>;

type Judged<T> = Result<T, Finding>;

/// The deal's roll-ups, but for any whose list of aggregates is empty and so claims nothing.
pub(super) fn blocks(deal: &Document) -> impl Iterator<Item = Block<'_>> {
    let is_empty = |list: Value<'_>| list.is_array() && list.items().next().is_none();
    deal.current("portfolio_rollup")
        .filter(move |block| !block.content().get("aggregates").is_some_and(is_empty))
}

pub(crate) fn has_rollups(deal: &Document) -> bool {
    blocks(deal).next().is_some()
}

/// The id by which other records know a deal.
pub(crate) fn own_id(deal: &Document) -> Option<&str> {
    ["document_id", "deal_id"].iter().find_map(|key| deal.frontmatter().str_at(key))
}

/// The findings on one block: errors for what is false, warnings for what cannot be checked.
pub(super) fn check<'a>(
    block: Block<'_>,
    held: impl Iterator<Item = (&'a Receipt, &'a Document)>,
    siblings: &[Sibling<'a>],
    verifier: &Verifier,
) -> Vec<Finding> {
    let mut members = Members::new();
    let checked = siblings.iter().map(|it| (Proof::Checked(it.verdict), it.deal));
    let held = held.map(|(receipt, deal)| (Proof::Receipt(receipt), deal));
    for (proof, deal) in held.chain(checked.clone()) {
        if let Some(id) = own_id(deal) {
            members.entry(id).and_modify(|slot| *slot = None).or_insert(Some((proof, deal)));
        }
    }
    // An id in the composite is unique, and so outranks the id that a deal gives itself.
    members.extend(siblings.iter().map(|it| it.id).zip(checked.map(Some)));
    let Some(aggregates) = block.content().get("aggregates").filter(|list| list.is_array()) else {
        return vec![malformed(block.content(), "aggregates", "a list")];
    };
    // A total over a member that is in doubt must not be said to agree, so no arithmetic follows.
    let mut seen = HashSet::new();
    let doubts: Vec<_> = aggregates
        .items()
        .flat_map(|aggregate| entries(aggregate, "members"))
        .filter(|name| name.as_str().is_some_and(|id| seen.insert(id)))
        .flat_map(|name| check_member(name, &members, verifier))
        .collect();
    if !doubts.is_empty() {
        return doubts;
    }
    let faults = aggregates.items().filter_map(|aggregate| recompute(aggregate, &members).err());
    let mut faults: Vec<_> = faults.collect();
    // Receipt 11.2 ranks a value that is unavailable above a disagreement.
    if faults.iter().any(|fault| fault.severity() != Severity::Error) {
        faults = faults.into_iter().map(|fault| fault.with_severity(Severity::Warning)).collect();
    }
    faults
}

fn check_member(name: Value<'_>, members: &Members<'_>, verifier: &Verifier) -> Vec<Finding> {
    let open = |why: &str| vec![INPUT_MISSING.finding(format!("the member {name} {why}")).at(name)];
    match name.as_str().and_then(|id| members.get(id)) {
        None => open("is not at hand, so the roll-up cannot be checked"),
        Some(None) => open("is the id of more than one of the deals given"),
        Some(Some((Proof::Checked(Verdict::Verified), _))) => Vec::new(),
        Some(Some((Proof::Checked(Verdict::Unverifiable), _))) => {
            open("could not be checked in full")
        }
        Some(Some((Proof::Checked(Verdict::Failed), _))) => {
            vec![FAILED_MEMBER.finding(format!("the member {name} fails its own checks")).at(name)]
        }
        Some(Some((Proof::Receipt(receipt), deal))) => {
            let verification = verifier.verify(receipt, deal);
            let label = match verification.verdict() {
                Verdict::Failed => "the member whose receipt fails",
                _ => "the member whose receipt cannot be checked",
            };
            verification
                .findings()
                .map(|fault| fault.with_related(name.location(), label))
                .collect()
        }
    }
}

fn malformed(parent: Value<'_>, name: &str, expected: &str) -> Finding {
    let message = format!("the roll-up's `{name}` must be {expected}");
    ROLLUP.finding(message).at_member(parent, name)
}

fn recompute(aggregate: Value<'_>, members: &Members<'_>) -> Judged<()> {
    let wrong = |name, expected| malformed(aggregate, name, expected);
    let claim = aggregate.get("value").ok_or_else(|| wrong("value", "a number"))?;
    let stated = claim.as_f64().ok_or_else(|| wrong("value", "a number"))?;
    let name = aggregate.str_at("id").filter(|id| !id.is_empty());
    let name = name.ok_or_else(|| wrong("id", "text that is not empty"))?;
    let function = aggregate.str_at("fn").unwrap_or_default();
    if function != "weighted_average" && aggregate.get("weight_by").is_some() {
        return Err(wrong("weight_by", "left out, unless `fn` is `weighted_average`"));
    }
    let values = column(aggregate, "over", members)?;
    let figure = match function {
        "sum" => values.iter().sum(),
        "count" => values.len() as f64,
        "min" => values.iter().copied().fold(f64::INFINITY, f64::min),
        "max" => values.iter().copied().fold(f64::NEG_INFINITY, f64::max),
        "weighted_average" => {
            let weights = column(aggregate, "weight_by", members)?;
            let total: f64 = weights.iter().sum();
            if total == 0.0 {
                return Err(wrong("weight_by", "a field whose values do not add up to zero"));
            }
            values.iter().zip(&weights).map(|(value, weight)| value * weight).sum::<f64>() / total
        }
        _ => return Err(wrong("fn", "`sum`, `count`, `min`, `max` or `weighted_average`")),
    };
    // As stated, but to the cent at least, and a fraction to the basis point.
    let least = if figure.abs() < 1.0 { 4 } else { 2 };
    let places = claim.decimals().unwrap_or(0).clamp(least, 6) as i32;
    let Some(mismatch) = claims::mismatch(stated, figure, places) else { return Ok(()) };
    let figure = Figure(mismatch.recomputed());
    let message = format!("{name} is stated as {}, but its members give {figure}", Figure(stated));
    let working =
        format!("{} over {}", function.replace('_', " "), crate::count(values.len(), "member"));
    Err(ROLLUP.finding(message).at(claim).with_mismatch(mismatch.with_working(working)))
}

/// Each member's number at the path that the aggregate's `name` gives. None counts as zero.
fn column(aggregate: Value<'_>, name: &str, members: &Members<'_>) -> Judged<Vec<f64>> {
    let path = aggregate.str_at(name).ok_or_else(|| malformed(aggregate, name, "a field path"))?;
    let bad_list = || malformed(aggregate, "members", "a list of ids, with none twice");
    let names = aggregate.get("members").filter(|list| list.items().next().is_some());
    let mut seen = HashSet::new();
    let read = |member: Value<'_>| {
        let id = member.as_str().ok_or_else(bad_list)?;
        let deal = members.get(id).copied().flatten().map(|(_, deal)| deal);
        // One deal may go by two ids.
        if !seen.insert(deal.map(std::ptr::from_ref)) {
            return Err(bad_list());
        }
        deal.and_then(|deal| deal.lookup(path)?.as_f64()).ok_or_else(|| {
            let finding =
                INPUT_MISSING.finding(format!("the member {member} states no number at `{path}`"));
            finding.at(member).with_remedy("State the figure in that deal, or leave the deal out.")
        })
    };
    names.ok_or_else(bad_list)?.items().map(read).collect()
}

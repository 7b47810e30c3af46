//! The verification of a plan that binds reserve draws to gross expenditure (Protocol VIII.12).

use std::collections::HashMap;

use serde::{Serialize, Serializer};
use uwmd_integrity::{Digest, envelope_digest};
use uwmd_meta::cash::draw_plan_findings;
use uwmd_parse::{Block, Document, Finding, Rule, Severity, Value, Verdict};

use super::allocations::{Endpoint, OVERFLOW, draw_total, expenditure_total};
use super::sources::{Address, Fault, Source, Sources, UNRESOLVED};
use super::{Issue, Reason, SECTION, State};
use crate::values::entries;
use crate::{Area, Check, count};

pub(super) const STALE: Rule = Rule::error("RDB-02", "Protocol VIII.12")
    .checks("A draw plan's `source_digest` is the digest of the deal as it now stands.")
    .why("Once the deal has changed, the plan's rows and ids may point at other payments.")
    .mend("Review the plan against the current deal, and only then enter the new digest.");

/// Checks that `plan` accounts for each draw that it selects with expenditure that `deal` states.
/// Without a plan nothing is checked.
pub fn verify_draws<'a>(deal: &'a Document, plan: Option<Value<'a>>) -> DrawsVerification<'a> {
    let mut result = DrawsVerification {
        state: State::NotChecked(Reason::NotApplicable),
        digest: None,
        stated_digest: None,
        edges: Vec::new(),
        faults: Vec::new(),
    };
    if let Some(plan) = plan {
        result.state = result.run(deal, plan);
    }
    for fault in &mut result.faults {
        let field = fault.finding.field().map_or("plan".into(), |field| format!("plan.{field}"));
        fault.finding =
            fault.finding.clone().with_section("reserve_draw_bindings").with_field(field);
    }
    result
}

/// The check of one plan. Without a plan, a note of the draws that nothing accounts for.
pub(crate) fn check(deal: &Document, plan: Option<Value<'_>>) -> Option<Check> {
    const NAME: &str = "reserve draws";
    let accounts = deal.current(SECTION).flat_map(|block| entries(block.content(), "accounts"));
    let movements =
        accounts.flat_map(|a| entries(a, "periods")).flat_map(|p| entries(p, "movements"));
    let stated = movements.filter(|m| m.str_at("kind") == Some("internal_draw")).count();
    let Some(plan) = plan else {
        let fact = format!("nothing ties {} to expenditure", count(stated, "draw"));
        let check = Check::skipped(Area::Standard, NAME, "no plan was given").with_facts([fact]);
        return (stated > 0).then_some(check);
    };
    let result = verify_draws(deal, Some(plan));
    let selected = entries(plan, "selected_draws").count();
    let detail = match result.state {
        State::Verified => format!("{selected} of {} tied to expenditure", count(stated, "draw")),
        State::Stale(_) => "the plan is not for the deal as it stands".to_owned(),
        State::Failed => "the plan's amounts do not add up".to_owned(),
        _ => "the plan cannot be applied to the deal".to_owned(),
    };
    // A plan that cannot be applied leaves the draws open. It does not show that they are wrong.
    let findings = result.findings().cloned().map(|finding| {
        let is_open = [Reason::InvalidStructure, Reason::InvalidSource]
            .map(State::Unverifiable)
            .contains(&result.state)
            || finding.code() == OVERFLOW.code();
        if is_open { finding.with_severity(Severity::Warning) } else { finding }
    });
    Some(Check::new(Area::Standard, NAME, result.verdict()?, detail).with_findings(findings))
}

/// The result of [`verify_draws`]. It serializes as the protocol's
/// `ReserveDrawBindingVerification`.
#[derive(Debug, Clone)]
pub struct DrawsVerification<'a> {
    state: State,
    digest: Option<Digest>,
    stated_digest: Option<Digest>,
    edges: Vec<Edge<'a>>,
    faults: Vec<Fault>,
}

impl<'a> DrawsVerification<'a> {
    /// The verdict; `None` when no plan was given.
    pub fn verdict(&self) -> Option<Verdict> {
        self.state.verdict()
    }

    /// The faults of the first step that had any. Each is placed in the plan.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.faults.iter().map(|fault| &fault.finding)
    }

    fn run(&mut self, deal: &'a Document, plan: Value<'a>) -> State {
        self.faults.extend(draw_plan_findings(plan).into_iter().map(Fault::from));
        if !self.faults.is_empty() {
            return State::Unverifiable(Reason::InvalidStructure);
        }
        let digest = envelope_digest(deal);
        self.digest = Some(digest);
        self.stated_digest = plan.str_at("source_digest").and_then(Digest::parse);
        if self.stated_digest != self.digest {
            let message = format!("the plan was made for other content: the deal is now {digest}");
            self.faults.push(STALE.finding(message).at_member(plan, "source_digest").into());
            return State::Stale(Reason::StaleBinding);
        }

        let mut sources = Sources::new(deal, plan);
        let end = |entry, source| Endpoint { entry, source, bound: 0.0 };
        let mut draws: Vec<_> =
            entries(plan, "selected_draws").map(|draw| end(draw, sources.draw(draw))).collect();
        let mut expenditures: Vec<_> =
            entries(plan, "expenditures").map(|e| end(e, sources.expenditure(e))).collect();
        self.faults = sources.faults;
        self.bind(plan, &mut draws, &mut expenditures);
        let is_resolved = draws.iter().chain(&expenditures).all(|end| end.source.is_some());
        if !is_resolved || !self.faults.is_empty() {
            return State::Unverifiable(Reason::InvalidSource);
        }
        let totals = draws.iter().map(draw_total).chain(expenditures.iter().map(expenditure_total));
        self.faults.extend(totals.flatten().map(Fault::from));
        State::after_arithmetic(self.findings(), OVERFLOW)
    }

    /// Adds each binding to its two ends, in the plan's order, and keeps it as evidence.
    fn bind(&mut self, plan: Value<'a>, draws: &mut [Endpoint<'a>], spent: &mut [Endpoint<'a>]) {
        let draw_key = |draw: Value<'a>| (draw.str_at("variant"), Address::of_draw(draw));
        let id = |entry: Value<'a>| entry.str_at("expenditure_id");
        let mut draws: HashMap<_, _> = draws.iter_mut().map(|d| (draw_key(d.entry), d)).collect();
        let mut spent: HashMap<_, _> = spent.iter_mut().map(|e| (id(e.entry), e)).collect();
        for (binding_index, binding) in entries(plan, "bindings").enumerate() {
            let draw = binding.get("draw").and_then(|draw| draws.get_mut(&draw_key(draw)));
            let (draw, expenditure) = match (draw, spent.get_mut(&id(binding))) {
                (Some(draw), Some(expenditure)) => (draw, expenditure),
                (draw, _) => {
                    self.faults.push(undeclared(binding, draw.is_some()).into());
                    continue;
                }
            };
            let amount = binding.number_at("funded_amount").unwrap_or(f64::NAN);
            draw.bound += amount;
            expenditure.bound += amount;
            self.edges.extend(draw.source.zip(expenditure.source).map(|(drawn, paid)| Edge {
                binding_index,
                currency_code: expenditure.entry.get("currency_code"),
                funded_amount: binding.get("funded_amount"),
                draw: DrawEvidence::new(draw.entry, drawn),
                expenditure: ExpenditureEvidence::new(expenditure.entry, paid),
            }));
        }
    }
}

/// Step 3: a binding with an end that the plan does not list.
fn undeclared(binding: Value<'_>, has_draw: bool) -> Finding {
    let (member, list) =
        if has_draw { ("expenditure_id", "expenditures") } else { ("draw", "selected_draws") };
    let message = format!("the binding's `{member}` is not among the plan's `{list}`");
    UNRESOLVED.finding(message).at_member(binding, member)
}

/// A binding whose two ends were found in the deal.
#[derive(Debug, Clone, Serialize)]
struct Edge<'a> {
    binding_index: usize,
    currency_code: Option<Value<'a>>,
    funded_amount: Option<Value<'a>>,
    draw: DrawEvidence<'a>,
    expenditure: ExpenditureEvidence<'a>,
}

#[derive(Debug, Clone, Serialize)]
struct DrawEvidence<'a> {
    r#ref: Value<'a>,
    source_path: String,
    amount: Value<'a>,
    date: Option<Value<'a>>,
    source: Option<Value<'a>>,
    #[serde(serialize_with = "meta")]
    meta: Block<'a>,
}

impl<'a> DrawEvidence<'a> {
    fn new(entry: Value<'a>, Source { block, row, amount }: Source<'a>) -> Self {
        Self {
            r#ref: entry,
            source_path: format!("{}.{}", block.section(), amount.place.path()),
            amount: amount.place,
            date: row.get("date"),
            source: row.get("source"),
            meta: block,
        }
    }
}

#[derive(Debug, Clone, Serialize)]
struct ExpenditureEvidence<'a> {
    expenditure_id: Option<Value<'a>>,
    r#ref: Option<Value<'a>>,
    category: Option<Value<'a>>,
    source_path: String,
    gross_amount: Value<'a>,
    stated_funded_amount: Option<Value<'a>>,
    date: Option<Value<'a>>,
    period: Option<&'a str>,
    source: Option<Value<'a>>,
    #[serde(serialize_with = "meta")]
    meta: Block<'a>,
}

impl<'a> ExpenditureEvidence<'a> {
    fn new(entry: Value<'a>, Source { block, row, amount }: Source<'a>) -> Self {
        let period = entry.str_at("ref.period");
        let path = match period {
            Some(period) => format!("schedule@{period}.ti_lc_capex"),
            None => amount.place.path(),
        };
        Self {
            expenditure_id: entry.get("expenditure_id"),
            r#ref: entry.get("ref"),
            category: entry.get("category"),
            source_path: format!("{}.{path}", block.section()),
            gross_amount: amount.place,
            stated_funded_amount: entry.get("funded_amount"),
            date: row.get("date").filter(|_| period.is_none()),
            period,
            source: entry.get("source"),
            meta: block,
        }
    }
}

/// A block's `_meta`. The schema wants an object even from a block that has none.
fn meta<S: Serializer>(block: &Block<'_>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(block.meta().into_iter().flat_map(Value::members))
}

impl Serialize for DrawsVerification<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Causes<'a> {
            #[serde(skip_serializing_if = "Vec::is_empty")]
            value: Vec<Issue<'a, ()>>,
        }
        #[derive(Serialize)]
        struct Wire<'a> {
            #[serde(flatten)]
            state: State,
            source_digest: Option<Digest>,
            #[serde(skip_serializing_if = "Option::is_none")]
            stated_digest: Option<Digest>,
            evidence: &'a [Edge<'a>],
            issues: Vec<Issue<'a, Causes<'a>>>,
        }
        let issues = self.faults.iter().map(|Fault { finding, causes }| {
            Issue::new(
                finding,
                Causes { value: causes.iter().map(|f| Issue::new(f, ())).collect() },
            )
        });
        let Self { state, digest: source_digest, stated_digest, .. } = *self;
        let (evidence, issues) = (&self.edges[..], issues.collect());
        Wire { state, source_digest, stated_digest, evidence, issues }.serialize(serializer)
    }
}

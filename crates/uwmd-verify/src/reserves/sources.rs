//! Finding, in the deal, what a draw plan points at (Protocol VIII.12, steps 3 and 4).

use std::collections::HashMap;

use uwmd_meta::cash::closed_series_findings;
use uwmd_meta::stack::{model_findings, schedule_findings};
use uwmd_parse::{Block, Document, Finding, Rule, Value, quantize};

use super::{AccountsVerification, Amount, SECTION};
use crate::claims::{CENTS, caused_by};
use crate::values::entries;

pub(super) const UNRESOLVED: Rule = Rule::error("RDB-03", "Protocol VIII.12")
    .checks(
        "Each draw and expenditure of a plan is in a current block of exactly the variant that it \
         names, and each binding joins two that the plan lists.",
    )
    .why("A draw that is tied to something the deal does not hold is not accounted for.")
    .mend("Correct the variant, id, period or row. A block without a variant is named by `null`.");

pub(super) const UNSOUND: Rule = Rule::error("RDB-04", "Protocol VIII.12")
    .checks("The reserve accounts, series and lease-up schedules that a plan uses are sound.")
    .why("A draw from an account that does not balance is no evidence of a payment.")
    .mend("Run `uwmd verify` on the deal, mend that block, and make the plan again.");

pub(super) const UNFIT: Rule = Rule::error("RDB-06", "Protocol VIII.12")
    .checks(
        "A bound movement is an `internal_draw` of a cent or more; a bound expenditure is a \
         payment of the right category; and all are in one currency.",
    )
    .why("A release to the owner or a receipt could otherwise pass as spending on the property.")
    .mend("Bind only draws, and only to negative gross amounts in the deal's currency.");

const CASH: &str = "cash_flow_series";
const LEASE_UP: &str = "lease_up_schedule";

/// A finding, and for RDB-04 the faults of the block that it is about.
#[derive(Debug, Clone)]
pub(super) struct Fault {
    pub(super) finding: Finding,
    pub(super) causes: Vec<Finding>,
}

impl From<Finding> for Fault {
    fn from(finding: Finding) -> Self {
        Self { finding, causes: Vec::new() }
    }
}

/// What an entry of the plan points at.
#[derive(Debug, Clone, Copy)]
pub(super) struct Source<'a> {
    pub(super) block: Block<'a>,
    /// The movement, cash row or lease-up period.
    pub(super) row: Value<'a>,
    pub(super) amount: Amount<'a>,
}

/// What tells a row from the others of its block.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Address<'a> {
    Movement([Option<&'a str>; 3]),
    Row(usize),
    Period(Option<&'a str>),
}

impl<'a> Address<'a> {
    pub(super) fn of_draw(draw: Value<'a>) -> Self {
        Self::Movement(["account_id", "period_id", "movement_id"].map(|id| draw.str_at(id)))
    }
}

type Rows<'a> = HashMap<Address<'a>, Value<'a>>;

/// Resolves the entries of one plan, checking and indexing each block that they use once.
pub(super) struct Sources<'a> {
    deal: &'a Document,
    /// The deal's currency if it states one, else the plan's.
    currency: Option<Value<'a>>,
    blocks: HashMap<(&'a str, Option<&'a str>), Block<'a>>,
    /// By block ordinal; `None` for a block that is unsound.
    rows: HashMap<usize, Option<Rows<'a>>>,
    pub(super) faults: Vec<Fault>,
}

impl<'a> Sources<'a> {
    pub(super) fn new(deal: &'a Document, plan: Value<'a>) -> Self {
        let current = [SECTION, CASH, LEASE_UP].into_iter().flat_map(|id| deal.current(id));
        let mut sources = Self {
            deal,
            currency: deal.frontmatter().stated("currency_code").or(plan.get("currency_code")),
            blocks: current.map(|block| ((block.section(), block.variant()), block)).collect(),
            rows: HashMap::new(),
            faults: Vec::new(),
        };
        sources.same_currency(plan, plan, "the plan");
        sources
    }

    /// The movement that an entry of `selected_draws` names, if it can be bound.
    pub(super) fn draw(&mut self, draw: Value<'a>) -> Option<Source<'a>> {
        let (block, row) = self.resolve(SECTION, draw, Address::of_draw(draw))?;
        let amount = Amount::of(row, "amount")?;
        let kind = row.get("kind")?;
        if kind.as_str() != Some("internal_draw") {
            return self.unfit(draw, kind, format!("the movement is a {kind}, not a draw"));
        }
        if quantize(amount.number, CENTS) <= 0.0 {
            return self.unfit(draw, amount.place, "the draw is for less than a cent".into());
        }
        let mut holders = std::iter::successors(Some(row), |value| value.parent());
        let account = holders.find(|holder| holder.get("account_id").is_some())?;
        self.same_currency(draw, account, "the account")?;
        Some(Source { block, row, amount })
    }

    /// The gross payment that an entry of `expenditures` names, if it can be bound.
    pub(super) fn expenditure(&mut self, entry: Value<'a>) -> Option<Source<'a>> {
        let (place, category) = (entry.get("ref")?, entry.get("category")?);
        let (section, address, member) = match place.number_at("row_index") {
            Some(index) => (CASH, Address::Row(index as usize), "amount"),
            None => (LEASE_UP, Address::Period(place.str_at("period")), "ti_lc_capex"),
        };
        let (block, row) = self.resolve(section, place, address)?;
        let gross = Amount::of(row, member).filter(|gross| quantize(gross.number, CENTS) < 0.0);
        let Some(amount) = gross else {
            let found = row.get(member).map_or("missing".into(), |value| value.to_string());
            let message =
                format!("`{member}` is {found} there; a payment is a cent or more below 0");
            return self.unfit(place, row.get(member).unwrap_or(row), message);
        };
        if (category.as_str() == Some("ti_lc")) != (section == LEASE_UP) {
            let message = format!("an amount in `{section}` cannot have the category {category}");
            return self.unfit(category, amount.place, message);
        }
        self.same_currency(entry, entry, "the expenditure")?;
        Some(Source { block, row, amount })
    }

    /// Step 3: the row at `address` in the block of `section` that `reference` names.
    fn resolve(
        &mut self,
        section: &'a str,
        reference: Value<'a>,
        address: Address<'a>,
    ) -> Option<(Block<'a>, Value<'a>)> {
        let variant = reference.str_at("variant");
        let Some(&block) = self.blocks.get(&(section, variant)) else {
            let which =
                variant.map_or("without a variant".into(), |name| format!("called {name:?}"));
            let finding =
                UNRESOLVED.finding(format!("the deal has no current `{section}` {which}"));
            self.faults.push(finding.at_member(reference, "variant").into());
            return None;
        };
        let rows = self.rows.entry(block.ordinal()).or_insert_with(|| {
            let fault = unsound(self.deal, block, reference);
            let rows = fault.is_none().then(|| index(block));
            self.faults.extend(fault);
            rows
        });
        let row = rows.as_ref()?.get(&address).copied();
        if row.is_none() {
            let noun = match address {
                Address::Movement(_) => "account, period and movement",
                Address::Row(_) => "row",
                Address::Period(_) => "period",
            };
            let finding = UNRESOLVED.finding(format!("that `{section}` has no such {noun}"));
            self.faults
                .push(finding.at(reference).with_related(block.location(), "the block").into());
        }
        Some((block, row?))
    }

    /// Step 4: `holder`, for which `entry` of the plan stands, is in the one currency.
    fn same_currency(&mut self, entry: Value<'a>, holder: Value<'a>, name: &str) -> Option<()> {
        let (own, expected) = holder.get("currency_code").zip(self.currency)?;
        if own.as_str() == expected.as_str() {
            return Some(());
        }
        let place = entry.get("currency_code").unwrap_or(entry);
        self.unfit(place, expected, format!("{name} is in {own}, not {expected}"))
    }

    fn unfit<T>(&mut self, place: Value<'_>, other: Value<'_>, message: String) -> Option<T> {
        let finding =
            UNFIT.finding(message).at(place).with_related(other.location(), "stated here");
        self.faults.push(finding.into());
        None
    }
}

/// RDB-04, if `block` does not pass its own section's checks.
fn unsound(deal: &Document, block: Block<'_>, reference: Value<'_>) -> Option<Fault> {
    let causes: Vec<_> = match block.section() {
        SECTION => AccountsVerification::of(deal, [block]).findings().cloned().collect(),
        CASH => closed_series_findings(block),
        _ => [schedule_findings(block), model_findings(block)].concat(),
    };
    let first = causes.first()?;
    let message = format!("that `{}` is unsound: {}", block.section(), first.message());
    Some(Fault { finding: caused_by(UNSOUND.finding(message).at(reference), first), causes })
}

/// The rows of a sound block, in which no two share an address.
fn index(block: Block<'_>) -> Rows<'_> {
    let content = block.content();
    match block.section() {
        CASH => {
            entries(content, "series").enumerate().map(|(i, row)| (Address::Row(i), row)).collect()
        }
        LEASE_UP => entries(content, "schedule")
            .map(|row| (Address::Period(row.str_at("period")), row))
            .collect(),
        _ => {
            let mut rows = Rows::new();
            for account in entries(content, "accounts") {
                for period in entries(account, "periods") {
                    let (account, id) = (account.str_at("account_id"), period.str_at("period_id"));
                    rows.extend(entries(period, "movements").map(|movement| {
                        (Address::Movement([account, id, movement.str_at("movement_id")]), movement)
                    }));
                }
            }
            rows
        }
    }
}

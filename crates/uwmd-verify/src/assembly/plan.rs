//! The caller's account of a property's cash (Protocol VIII.9.6.8).

use std::collections::HashSet;

use serde::{Serialize, Serializer};
use uwmd_calc::cash_flow::DayCount;
use uwmd_parse::period::Period;
use uwmd_parse::{Date, Figure, JsonFile, Value};

use super::cell::{Category, Cell, Slot};
use super::sale::Deduction;
use super::{Reason, Refusal};
use crate::lease_up::plan::cash_dates;
use crate::plans::shape::{self, Misshapen, Shaped};

const BASIS: &str = "unlevered";
const TAX_BASIS: &str = "pre_tax";

/// What the author must vouch for, because no check of the figures can show it.
const ASSERTIONS: [&str; 7] = [
    "cash_amounts_only",
    "no_financing_or_investor_tax",
    "no_overlapping_economic_amounts",
    "reserve_spending_excluded",
    "gross_sale_excludes_reserve_release",
    "no_terminal_restricted_reserve",
    "hold_only_and_exit_settled",
];

/// Which sources to assemble, the dates of the hold, and what each supplemental row is. It
/// serializes as the `PropertyCashFlowPlan` that it was read from.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Plan {
    basis: &'static str,
    tax_basis: &'static str,
    currency_code: String,
    pub(super) day_count: DayCount,
    pub(super) acquisition_date: Date,
    pub(super) disposition_date: Date,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) disposition_period_rule: Option<DispositionRule>,
    pub(super) lease_up: LeaseUp,
    pub(super) supplemental: Source,
    assertions: AllAsserted,
    pub(super) coverage: Vec<Coverage>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) sale_deductions: Option<Vec<Deduction>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) net_sale_proceeds: Option<Figure>,
}

/// How late the sale may be (RFC 0063).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum DispositionRule {
    WithinFinalPeriod,
    AllowExclusiveEnd,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub(super) struct Source {
    pub(super) source_variant: String,
    currency_code: String,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub(super) struct LeaseUp {
    #[serde(flatten)]
    pub(super) source: Source,
    #[serde(serialize_with = "date_map")]
    pub(super) cash_dates: Vec<(Period, Date)>,
}

fn date_map<S: Serializer>(map: &[(Period, Date)], serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Entry {
        period: Slot,
        date: Date,
    }
    serializer.collect_seq(map.iter().map(|&(p, date)| Entry { period: Slot::Period(p), date }))
}

/// A plan that makes fewer than all the assertions is refused, so there is nothing to hold.
#[derive(Debug, Clone, Copy, PartialEq)]
struct AllAsserted;

impl Serialize for AllAsserted {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(ASSERTIONS.map(|name| (name, true)))
    }
}

/// What the plan says of one cell.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub(super) struct Coverage {
    #[serde(flatten)]
    pub(super) cell: Cell,
    #[serde(flatten)]
    pub(super) by: Cover,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Cover {
    /// Indexes of supplemental rows.
    Rows(Vec<usize>),
    /// Why there is no such cash.
    Zero(String),
}

impl Plan {
    /// Reads a plan in the standard's JSON form.
    ///
    /// # Errors
    /// For a member that is missing, unknown or of the wrong form; then for a basis other than
    /// unlevered and pre-tax, or more than one currency; then for an assertion that is not `true`.
    pub fn read(file: &JsonFile) -> Result<Self, Refusal> {
        let required = [
            "basis",
            "tax_basis",
            "currency_code",
            "day_count",
            "acquisition_date",
            "disposition_date",
            "lease_up",
            "supplemental",
            "assertions",
            "coverage",
        ];
        let optional = ["disposition_period_rule", "sale_deductions", "net_sale_proceeds"];
        let (required, [rule, deductions, proceeds]) =
            shape::members(file.root(), required, optional)?;
        let [basis, tax, currency, day_count, bought, sold, lease_up, other, asserted, coverage] =
            required;
        let day_count = shape::day_count(day_count)?;
        let (acquisition_date, disposition_date) = (shape::date(bought)?, shape::date(sold)?);
        let disposition_period_rule = rule.map(disposition_rule).transpose()?;
        let ([schedule, schedule_currency, dates], []) =
            shape::members(lease_up, ["source_variant", "currency_code", "cash_dates"], [])?;
        let (schedule, cash_dates) = (shape::variant(schedule)?, cash_dates(dates)?);
        let ([series, series_currency], []) =
            shape::members(other, ["source_variant", "currency_code"], [])?;
        let series = shape::variant(series)?;
        let (asserted, []) = shape::members(asserted, ASSERTIONS, [])?;
        let coverage = shape::list(coverage, Coverage::read)?;
        let sale_deductions =
            deductions.map(|all| shape::list(all, Deduction::read)).transpose()?;
        let proceeds =
            proceeds.map(|net| shape::read(net, "a number", Value::as_f64)).transpose()?;

        let currency_code = (exactly(basis, BASIS).and_then(|()| exactly(tax, TAX_BASIS)))
            .and_then(|()| one_currency(currency, [schedule_currency, series_currency]))
            .map_err(|fault| Reason::BasisCurrency.of(fault))?;
        for assertion in asserted {
            shape::read(assertion, "`true`", |claim| claim.as_bool().filter(|&made| made))
                .map_err(|fault| Reason::Coverage.of(fault))?;
        }
        let source =
            |source_variant| Source { source_variant, currency_code: currency_code.into() };
        Ok(Self {
            basis: BASIS,
            tax_basis: TAX_BASIS,
            currency_code: currency_code.into(),
            day_count,
            acquisition_date,
            disposition_date,
            disposition_period_rule,
            lease_up: LeaseUp { source: source(schedule), cash_dates },
            supplemental: source(series),
            assertions: AllAsserted,
            coverage,
            sale_deductions,
            net_sale_proceeds: proceeds.map(Figure),
        })
    }
}

fn disposition_rule(value: Value<'_>) -> Shaped<DispositionRule> {
    shape::read(value, "`within_final_period` or `allow_exclusive_end`", |rule| {
        match rule.as_str()? {
            "within_final_period" => Some(DispositionRule::WithinFinalPeriod),
            "allow_exclusive_end" => Some(DispositionRule::AllowExclusiveEnd),
            _ => None,
        }
    })
}

fn exactly(value: Value<'_>, word: &str) -> Shaped<()> {
    shape::read(value, &format!("`{word}`"), |text| (text.as_str()? == word).then_some(()))
}

/// The plan's currency, which each source must be declared in as well.
fn one_currency<'a>(own: Value<'a>, sources: [Value<'_>; 2]) -> Shaped<&'a str> {
    let is_code = |code: &&str| code.len() == 3 && code.bytes().all(|c| c.is_ascii_uppercase());
    let code = shape::read(own, "three capital letters", |code| code.as_str().filter(is_code))?;
    sources.into_iter().try_for_each(|source| exactly(source, code))?;
    Ok(code)
}

impl Coverage {
    fn read(entry: Value<'_>) -> Shaped<Self> {
        let ([slot, category], cover) =
            shape::members(entry, ["slot", "category"], ["rows", "zero"])?;
        let slots = "`acquisition`, `disposition`, a month or a quarter";
        let slot = shape::read(slot, slots, Slot::read)?;
        let category = shape::read(category, "one of the standard's categories", Category::read)?;
        let by = match cover {
            [Some(rows), None] => Cover::Rows(distinct_rows(rows)?),
            [None, Some(zero)] => Cover::Zero(explanation(zero)?.to_owned()),
            _ => {
                return Err(Misshapen::at(
                    entry,
                    "it needs exactly one of `rows` and `zero`".into(),
                ));
            }
        };
        Ok(Self { cell: Cell { slot, category }, by })
    }
}

fn distinct_rows(rows: Value<'_>) -> Shaped<Vec<usize>> {
    let mut listed = HashSet::new();
    shape::list(rows, |row| {
        let index = row_index(row)?;
        shape::read(row, "a row that is not listed yet", |_| listed.insert(index).then_some(index))
    })
}

pub(super) fn row_index(value: Value<'_>) -> Shaped<usize> {
    const MAX_SAFE_INTEGER: f64 = ((1u64 << 53) - 1) as f64;
    let is_index = |n: &f64| (0.0..=MAX_SAFE_INTEGER).contains(n) && n.fract() == 0.0;
    shape::read(value, "a row's index, from 0", |row| row.as_f64().filter(is_index))
        .map(|index| index as usize)
}

fn explanation(value: Value<'_>) -> Shaped<&str> {
    shape::read(value, "a reason in words", |text| text.as_str().filter(|t| !t.trim().is_empty()))
}

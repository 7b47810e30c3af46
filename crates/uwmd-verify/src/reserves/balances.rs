//! The arithmetic of one `reserve_accounts` block (Protocol VIII.11, steps 4 to 6).

use serde::Serialize;
use uwmd_calc::reserves::{Movement, roll_forward};
use uwmd_parse::{Block, Figure, Finding, Rule, Value};

use super::Amount;
use crate::claims::{CENTS, mismatch};
use crate::values::entries;

/// Which period something is about.
#[derive(Debug, Clone, Copy, Serialize)]
pub(super) struct Context<'a> {
    variant: Option<&'a str>,
    account_id: Option<Value<'a>>,
    period_id: Option<Value<'a>>,
    source: Option<Value<'a>>,
}

/// One period that has been rolled forward.
#[derive(Debug, Clone, Serialize)]
pub(super) struct Evidence<'a> {
    #[serde(flatten)]
    context: Context<'a>,
    field: String,
    currency_code: Option<Value<'a>>,
    opening_balance: Figure,
    stated_ending_balance: Figure,
    computed_ending_balance: Figure,
    movements: Option<Value<'a>>,
}

/// What the arithmetic gave, in source order.
#[derive(Debug, Clone, Default)]
pub(super) struct Balances<'a> {
    pub(super) evidence: Vec<Evidence<'a>>,
    pub(super) faults: Vec<(Finding, Context<'a>)>,
}

impl<'a> Balances<'a> {
    /// Adds every period of a block that has passed RSV-01 to RSV-05, and so has every member.
    pub(super) fn add(&mut self, block: Block<'a>) {
        for account in entries(block.content(), "accounts") {
            let mut previous = None;
            for period in entries(account, "periods") {
                let context = Context {
                    variant: block.variant(),
                    account_id: account.get("account_id"),
                    period_id: period.get("period_id"),
                    source: period.get("source"),
                };
                let findings = [
                    self.ending(account, period, context),
                    previous.replace(period).and_then(|before| continuity(before, period)),
                ];
                self.faults.extend(findings.into_iter().flatten().map(|f| (f, context)));
            }
        }
    }

    /// Protocol VIII.11, steps 4 and 6.
    fn ending(
        &mut self,
        account: Value<'a>,
        period: Value<'a>,
        at: Context<'a>,
    ) -> Option<Finding> {
        let opening = Amount::of(period, "opening_balance")?;
        let stated = Amount::of(period, "ending_balance")?;
        let movements = entries(period, "movements").filter_map(|movement| {
            Movement::of_kind(movement.str_at("kind")?, movement.number_at("amount")?)
        });
        let Some(computed) = roll_forward(opening.number, movements.clone()) else {
            return Some(OVERFLOW.finding("the balance is too large to hold").at(stated.place));
        };
        self.evidence.push(Evidence {
            context: at,
            field: period.path(),
            currency_code: account.get("currency_code"),
            opening_balance: Figure(opening.number),
            stated_ending_balance: Figure(stated.number),
            computed_ending_balance: Figure(computed),
            movements: period.get("movements"),
        });
        let figures = mismatch(stated.number, computed, CENTS)?;
        let total = |sign: f64| movements.clone().map(|m| (m.change() * sign).max(0.0)).sum();
        let [start, paid_in, paid_out] = [opening.number, total(1.0), total(-1.0)].map(Figure);
        let finding = ENDING.finding(format!(
            "the period is stated to end with {}, but its movements leave {}",
            Figure(stated.number),
            Figure(figures.recomputed())
        ));
        let figures = figures.with_working(format!("{start} + {paid_in} in − {paid_out} out"));
        let finding = finding.at(stated.place).with_mismatch(figures);
        Some(finding.with_related(opening.place.location(), "the opening balance"))
    }
}

pub(super) const ENDING: Rule = Rule::error("RSV-06", "Protocol VIII.11")
    .checks("A period's opening balance, plus cash in and less cash out, is its ending balance.")
    .why("Cash that appears or vanishes between two statements is a missing or false entry.")
    .mend("Check both balances and every movement against the bank statement.");

pub(super) const OVERFLOW: Rule = Rule::error("RSV-08", "Protocol VIII.11")
    .checks("A reserve balance stays within the range of a number.")
    .why("A sum that overflows proves nothing about the account.")
    .mend("Correct the amount that is impossibly large.");

pub(super) const CONTINUITY: Rule = Rule::error("RSV-07", "Protocol VIII.11")
    .checks("A period that names its predecessor opens with the balance that the other ended with.")
    .why("A jump between consecutive statements is cash that moved without a record.")
    .mend("Correct a balance, or remove `previous_period_id` if a statement between is missing.");

/// Protocol VIII.11, step 5.
fn continuity(before: Value<'_>, period: Value<'_>) -> Option<Finding> {
    let id = period.get("previous_period_id")?;
    let opening = Amount::of(period, "opening_balance")?;
    let ending = Amount::of(before, "ending_balance")?;
    let figures = mismatch(opening.number, ending.number, CENTS)?;
    let (opens, ended) = (Figure(opening.number), Figure(ending.number));
    let finding =
        CONTINUITY.finding(format!("the period opens with {opens}, but {id} ended with {ended}"));
    let finding = finding.at(opening.place).with_mismatch(figures);
    Some(finding.with_related(ending.place.location(), "that ending balance"))
}

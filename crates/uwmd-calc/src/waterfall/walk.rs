//! The walk over a series, row by row and tier by tier (Protocol VIII.10, steps 1 to 5).

use super::terms::Tier;
use super::{Account, Accrual, Allocation, Floor, Hurdle, Parties, Payment, Waterfall};
use crate::cash_flow::{Series, TimedFlow};
use crate::numerics::pow;
use crate::{CalcError, CalcErrorKind};

/// Divides a series between the LP and the GP. Its negative amounts are capital calls, and its
/// positive ones are distributed.
///
/// # Errors
/// `CALC-TYPE-001` if a share, rate or hurdle is outside the range that Format 4.27 gives it, or
/// if a balance overflows.
pub fn allocate(waterfall: &Waterfall, series: &Series) -> Result<Allocation, CalcError> {
    waterfall.admit()?;
    let mut ladder: Vec<_> = waterfall.tiers().map(|tier| (tier, Discounted::default())).collect();
    let mut result =
        Allocation { payments: Vec::new(), parties: Parties::default(), clawback: None };
    let parties = &mut result.parties;
    let (mut anchor, mut previous, mut years) = (None, None, 0.0);
    for (row, flow) in series.flows().iter().enumerate() {
        let date = flow.date();
        let since = |start| series.day_count().year_fraction(start, date);
        years = since(*anchor.get_or_insert(date));
        if let Some((preferred, start)) = waterfall.preferred.zip(previous.replace(date)) {
            accrue(parties, preferred, since(start));
        }
        if flow.amount() < 0.0 {
            contribute(parties, waterfall.equity.of(-flow.amount()), years);
        }
        let mut cash = flow.amount();
        for (index, (tier, discounted)) in ladder.iter_mut().enumerate() {
            if cash <= 0.0 {
                break;
            }
            let paid = cash.min(capacity(*tier, parties, discounted, years)?);
            if paid > 0.0 {
                let amounts = divide(*tier, paid, parties);
                receive(parties, *tier, amounts, years);
                result.payments.push(Payment { row, date, tier: index, amounts });
                cash -= paid;
            }
        }
    }
    finite(result.profit())?;
    let clawback = waterfall.clawback.map(|provision| clawback(provision, &result, years));
    Ok(Allocation { clawback: clawback.transpose()?, ..result })
}

/// `min` and `max` would drop a NaN in silence, so an overflow is refused before it meets them.
fn finite(amount: f64) -> Result<f64, CalcError> {
    let overflow = || CalcErrorKind::Type.error("a balance of the waterfall is too large to hold");
    Some(amount).filter(|amount| amount.is_finite()).ok_or_else(overflow)
}

fn each(parties: &mut Parties<Account>, amounts: Parties<f64>) -> [(&mut Account, f64); 2] {
    [(&mut parties.lp, amounts.lp), (&mut parties.gp, amounts.gp)]
}

/// Step 1: the preferred return for the time since the row before.
fn accrue(parties: &mut Parties<Account>, (rate, accrual): (f64, Accrual), elapsed: f64) {
    for party in [&mut parties.lp, &mut parties.gp] {
        party.accrued_preferred += match accrual {
            Accrual::Simple => party.unreturned * rate * elapsed,
            Accrual::CompoundAnnual => {
                (party.accrued_preferred + party.unreturned) * (pow(1.0 + rate, elapsed) - 1.0)
            }
        };
    }
}

/// Step 2: a capital call.
fn contribute(parties: &mut Parties<Account>, amounts: Parties<f64>, years: f64) {
    for (party, amount) in each(parties, amounts) {
        party.unreturned += amount;
        party.contributions += amount;
        party.flows.push(TimedFlow { years, amount: -amount });
    }
}

/// What each party is owed in a tier that pays off a balance.
fn owed(tier: Tier, Parties { lp, gp }: &Parties<Account>) -> Parties<f64> {
    match tier {
        Tier::ReturnOfCapital => Parties::new(lp.unreturned, gp.unreturned),
        _ => Parties::new(lp.accrued_preferred, gp.accrued_preferred),
    }
}

/// Step 3: the most that a tier can take now. It may be negative.
fn capacity(
    tier: Tier,
    parties: &Parties<Account>,
    discounted: &mut Discounted,
    years: f64,
) -> Result<f64, CalcError> {
    let Parties { lp, gp } = parties;
    match tier {
        Tier::ReturnOfCapital | Tier::PreferredReturn => {
            let owed = owed(tier, parties);
            finite(owed.lp + owed.gp)
        }
        Tier::CatchUp { gp_share, target } => {
            let profit = lp.profit_received() + gp.profit_received();
            finite((target * profit - gp.profit_received()) / (gp_share - target))
        }
        Tier::Split { until: None, .. } => Ok(f64::INFINITY),
        Tier::Split { shares, until: Some(hurdle) } => {
            let to_multiple = |multiple| finite(lp.short_of_multiple(multiple));
            let mut to_irr = |irr| discounted.hurdle_balance(lp, irr, years);
            let shortfall = match hurdle {
                Hurdle::Multiple(multiple) => to_multiple(multiple)?,
                Hurdle::Irr(irr) => to_irr(irr)?,
                Hurdle::Both { multiple, irr } => to_multiple(multiple)?.max(to_irr(irr)?),
                Hurdle::Either { multiple, irr } => to_multiple(multiple)?.min(to_irr(irr)?),
            };
            Ok(shortfall / shares.lp)
        }
    }
}

/// Step 3: each party's part of what a tier pays.
fn divide(tier: Tier, paid: f64, parties: &Parties<Account>) -> Parties<f64> {
    match tier {
        Tier::ReturnOfCapital | Tier::PreferredReturn => {
            // Rounding must leave no last bit owing after a full payment, and never overpay.
            let owed = owed(tier, parties);
            let total = owed.lp + owed.gp;
            let part =
                |owed: f64| if paid < total { owed.min(paid * (owed / total)) } else { owed };
            Parties::new(part(owed.lp), part(owed.gp))
        }
        Tier::CatchUp { gp_share, .. } => Parties::new(paid - paid * gp_share, paid * gp_share),
        Tier::Split { shares, .. } => shares.of(paid),
    }
}

fn receive(parties: &mut Parties<Account>, tier: Tier, amounts: Parties<f64>, years: f64) {
    for (party, amount) in each(parties, amounts).into_iter().filter(|part| part.1 > 0.0) {
        party.distributions += amount;
        party.flows.push(TimedFlow { years, amount });
        if tier == Tier::ReturnOfCapital {
            party.unreturned -= amount;
            party.capital_received += amount;
        } else if tier == Tier::PreferredReturn {
            party.accrued_preferred -= amount;
            party.preferred_received += amount;
        }
    }
}

/// Step 5: the true-up at the last row, which is `years` from the first.
fn clawback((floor, tax): (Floor, f64), result: &Allocation, years: f64) -> Result<f64, CalcError> {
    let lp = &result.parties.lp;
    let shortfall = match floor {
        Floor::PreferredReturn => finite(lp.unreturned + lp.accrued_preferred),
        Floor::Multiple(multiple) => finite(lp.short_of_multiple(multiple)),
        Floor::Irr(rate) => Discounted::default().hurdle_balance(lp, rate, years),
    }?;
    Ok(shortfall.max(0.0).min(result.promote().max(0.0)) * (1.0 - tax))
}

/// The present value, at one rate, of the LP's first `count` flows. The sum runs from left to
/// right, so carrying it on gives the same bits as starting again at each row, in linear time.
#[derive(Default)]
struct Discounted {
    sum: f64,
    count: usize,
}

impl Discounted {
    /// The payment at `years` that would leave the LP with a return of exactly `rate`.
    fn hurdle_balance(&mut self, lp: &Account, rate: f64, years: f64) -> Result<f64, CalcError> {
        self.sum = TimedFlow::add_present_values(self.sum, rate, &lp.flows[self.count..]);
        self.count = lp.flows.len();
        finite(-self.sum * pow(1.0 + rate, years))
    }
}

//! Every rate of return of a series of flows.
//!
//! With `x = ln(1 + rate)` the present value is a sum of exponentials, which has no more roots
//! than its amounts have changes of sign. One derivative, taken about the time of such a change,
//! has one change fewer, and its roots fence in those of the sum (Rolle's theorem).

use uwmd_calc::numerics::exp;

/// Beyond this, a rate is −100% in binary64, or too large to mean anything.
const REACH: f64 = 36.0;

/// With more changes of sign than this, the roots are fenced in by a grid instead.
const MOST_CHANGES: usize = 24;

/// A time and an amount.
type Flow = (f64, f64);

/// Every rate above −100% at which `flows` are worth nothing, from the lowest up.
///
/// A flow is its time, in the periods that the rate is for, and its amount. This is not the
/// standard's pinned `irr`, which refuses flows with two rates and overflows on long series; it
/// says what the rates are when that happens. If the flows change sign more than 24 times, two
/// rates that are very close together may be missed.
///
/// ```
/// let flows = [(0.0, -100.0), (1.0, 230.0), (2.0, -132.0)];
/// let rates = uwmd_audit::rates_of_return(flows);
/// assert!((rates[0] - 0.1).abs() < 1e-9 && (rates[1] - 0.2).abs() < 1e-9);
/// ```
pub fn rates_of_return(flows: impl IntoIterator<Item = (f64, f64)>) -> Vec<f64> {
    let mut flows: Vec<Flow> = flows.into_iter().collect();
    if flows.iter().any(|(time, amount)| !time.is_finite() || !amount.is_finite()) {
        return Vec::new();
    }
    flows.sort_by(|a, b| a.0.total_cmp(&b.0));
    flows.dedup_by(|later, earlier| {
        let together = later.0 == earlier.0;
        earlier.1 += if together { later.1 } else { 0.0 };
        together
    });
    roots(flows).into_iter().map(|x| exp(x) - 1.0).collect()
}

/// Of the rates of one flow a period, the nearest to `near`.
pub(crate) fn nearest_rate(flows: &[f64], near: f64) -> Option<f64> {
    sole_rate(flows, near).or_else(|| {
        let rates = rates_of_return((0_u32..).map(f64::from).zip(flows.iter().copied()));
        rates.into_iter().min_by(|a, b| (a - near).abs().total_cmp(&(b - near).abs()))
    })
}

/// Flows that change sign once have one rate, which Newton's method on the discount factor nearly
/// always reaches from `near` in a few steps.
fn sole_rate(flows: &[f64], near: f64) -> Option<f64> {
    let signs = flows.iter().filter(|&&flow| flow != 0.0).map(|&flow| flow < 0.0);
    if signs.clone().zip(signs.skip(1)).filter(|(a, b)| a != b).count() != 1 {
        return None;
    }
    let mut factor = 1.0 / (1.0 + near);
    for _ in 0..24 {
        let horner = |(sum, slope), flow| (sum * factor + flow, slope * factor + sum);
        let (sum, slope): (f64, f64) = flows.iter().rev().fold((0.0, 0.0), horner);
        let step = sum / slope;
        factor -= step;
        if step.abs() < 1e-14 && slope.is_finite() {
            return (0.01..100.0).contains(&factor).then(|| 1.0 / factor - 1.0);
        }
    }
    None
}

fn roots(mut flows: Vec<Flow>) -> Vec<f64> {
    flows.retain(|flow| flow.1 != 0.0);
    let mut changes = flows.windows(2).filter(|pair| (pair[0].1 < 0.0) != (pair[1].1 < 0.0));
    let Some(pivot) = changes.next().map(|pair| pair[0].0.midpoint(pair[1].0)) else {
        return Vec::new();
    };
    let fences = match changes.count() {
        // The rates of nearly all deals lie between these, which saves steps.
        0 => vec![-0.25, 0.5],
        1..MOST_CHANGES => {
            let largest = flows.iter().fold(0.0, |most, flow| flow.1.abs().max(most));
            roots(
                flows
                    .iter()
                    .map(|&(time, amount)| (time, amount / largest * (pivot - time)))
                    .collect(),
            )
        }
        _ => (-499..500).map(|step| f64::from(step) / 500.0).map(|u| REACH * u * u * u).collect(),
    };
    let posts = [-REACH].into_iter().chain(fences).chain([REACH]);
    let posts: Vec<_> = posts.map(|x| (x, worth(&flows, x).0 < 0.0)).collect();
    let brackets = posts.windows(2).filter(|pair| pair[0].1 != pair[1].1);
    brackets.map(|pair| refine(&flows, pair[0].0, pair[1].0, pair[0].1)).collect()
}

/// The worth of the flows and its slope, taken at the date from which no factor can overflow.
fn worth(flows: &[Flow], x: f64) -> (f64, f64) {
    let date = if x < 0.0 { flows.last() } else { flows.first() }.map_or(0.0, |flow| flow.0);
    flows.iter().fold((0.0, 0.0), |(sum, slope), &(time, amount)| {
        let term = amount * exp(x * (date - time));
        (sum + term, slope + term * (date - time))
    })
}

/// The root between `low` and `high`: Newton's steps while they converge, else halving.
fn refine(flows: &[Flow], mut low: f64, mut high: f64, starts_negative: bool) -> f64 {
    let mut x = low.midpoint(high);
    let mut last_step = high - low;
    for _ in 0..200 {
        let (value, slope) = worth(flows, x);
        let step = value / slope;
        if step.abs() < 1e-14 || high - low < 1e-14 {
            break;
        }
        *(if (value < 0.0) == starts_negative { &mut low } else { &mut high }) = x;
        let converges = low < x - step && x - step < high && step.abs() < last_step / 2.0;
        let next = if converges { x - step } else { low.midpoint(high) };
        (last_step, x) = ((next - x).abs(), next);
    }
    x
}

//! The grammar of a waterfall's equity split and tiers (Format 4.27).

use uwmd_parse::{Block, Figure, Finding, Rule, Value, quantize};

use super::findings_of;
use crate::admit::{Admit, Expect};

pub(super) const RULES: &[Rule] = &[LADDER];

const LADDER: Rule = Rule::error("WF-01", "Format 4.27")
    .checks(
        "The tiers run return of capital, preferred return, catch-up, then splits; shares add up \
         to 1; hurdles rise; and the last tier is a split with no hurdle.",
    )
    .why("A ladder that breaks these terms leaves cash unassigned or has a tier that never pays.")
    .mend(
        "Restate the tier as the operating agreement has it, with rates and shares as fractions.",
    );

/// In the order of the ladder. Only the last may repeat.
const TYPES: &[&str] = &["return_of_capital", "preferred_return", "catch_up", "split"];

const RATIO_PLACES: i32 = 4;

/// Each hurdle's name, its range, and the decimal places at which two of them are compared.
const HURDLES: [(&str, Expect, i32); 2] =
    [("until_lp_em", Expect::Positive, RATIO_PLACES), ("until_lp_irr", Expect::OPEN_FRACTION, 6)];

/// The WF-01 findings of one `distribution_waterfall` block.
pub fn ladder_findings(waterfall: Block<'_>) -> Vec<Finding> {
    let content = waterfall.content();
    findings_of(LADDER, |admit| {
        if let Some(split) = admit.required(content, "equity_split", Expect::Object) {
            shares(split, ["lp", "gp"], admit);
        }
        if let Some(tiers) = admit.required(content, "tiers", Expect::NonEmptyList) {
            ladder(tiers, admit);
        }
    })
}

fn ladder(tiers: Value<'_>, admit: &mut Admit<'_>) {
    let mut furthest = None;
    let mut hurdles = [None; HURDLES.len()];
    let mut tiers = tiers.items().peekable();
    while let Some(tier) = tiers.next() {
        let object = admit.value(tier, Expect::Object);
        let Some(kind) = object.and_then(|_| admit.required(tier, "type", Expect::OneOf(TYPES)))
        else {
            continue;
        };
        position(kind, &mut furthest, admit);
        match kind.as_str() {
            Some("preferred_return") => preferred_return(tier, admit),
            Some("catch_up") => catch_up(tier, admit),
            Some("split") => split(tier, &mut hurdles, admit),
            _ => {}
        }
        hurdle_mode(tier, admit);
        if tiers.peek().is_none() {
            residual(tier, kind, admit);
        }
    }
}

/// Two shares, each from 0 to 1, that add up to 1.
fn shares(parent: Value<'_>, names: [&str; 2], admit: &mut Admit<'_>) {
    let [lp, gp] = names.map(|name| admit.required(parent, name, Expect::Fraction)?.as_f64());
    let Some((lp, gp)) = lp.zip(gp) else { return };
    if quantize(lp + gp, RATIO_PLACES) != 1.0 {
        let [lp, gp, sum] = [lp, gp, lp + gp].map(Figure);
        let message = format!("the LP's {lp} and the GP's {gp} add up to {sum}, not 1");
        admit.report(LADDER.finding(message).at(parent));
    }
}

/// The order of the tiers. `furthest` is the type furthest down the ladder so far.
fn position<'a>(kind: Value<'a>, furthest: &mut Option<Value<'a>>, admit: &mut Admit<'_>) {
    let rank = |kind: Value<'_>| TYPES.iter().position(|&name| kind.as_str() == Some(name));
    let (message, before) = match *furthest {
        Some(before) if rank(kind) < rank(before) => {
            (format!("the {kind} tier must come before the {before} tier"), before)
        }
        Some(before) if rank(kind) == rank(before) && kind.as_str() != Some("split") => {
            (format!("the ladder has a second {kind} tier"), before)
        }
        _ => return *furthest = Some(kind),
    };
    admit.report(LADDER.finding(message).at(kind).with_related(before.location(), "the other"));
}

fn preferred_return(tier: Value<'_>, admit: &mut Admit<'_>) {
    admit.required(tier, "rate", Expect::OPEN_FRACTION);
    admit.required(tier, "accrual", Expect::OneOf(&["simple", "compound_annual"]));
}

fn catch_up(tier: Value<'_>, admit: &mut Admit<'_>) {
    let share = admit.required(tier, "gp_share", Expect::Fraction);
    let target = admit.required(tier, "target_promote", Expect::OPEN_FRACTION);
    if let Some((share, target)) = share.zip(target).filter(|(s, t)| s.as_f64() <= t.as_f64()) {
        let message = format!(
            "with {share} of the catch-up the GP never reaches {target} of the profit; \
             `gp_share` must be above `target_promote`"
        );
        admit.report(LADDER.finding(message).at(share).with_related(target.location(), "target"));
    }
}

/// A split's shares and hurdles. `latest` holds the last hurdle of each kind so far.
fn split<'a>(tier: Value<'a>, latest: &mut [Option<Value<'a>>], admit: &mut Admit<'_>) {
    shares(tier, ["lp_share", "gp_share"], admit);
    for ((name, range, places), latest) in HURDLES.into_iter().zip(latest) {
        let Some(hurdle) = admit.nullable(tier, name, range) else { continue };
        let level = |hurdle: Value<'_>| hurdle.as_f64().map(|level| quantize(level, places));
        if let Some(before) = latest.replace(hurdle).filter(|&b| level(hurdle) <= level(b)) {
            let message = format!(
                "`{name}` of {hurdle} is not above the {before} before it, so this tier never pays"
            );
            let finding = LADDER.finding(message).at(hurdle);
            admit.report(finding.with_related(before.location(), "the earlier hurdle"));
        }
    }
    let unpaid = tier.get("lp_share").filter(|share| share.as_f64() == Some(0.0));
    if let Some((share, hurdle)) = unpaid.zip(stated_hurdles(tier).next()) {
        let finding = LADDER.finding("this tier pays the LP nothing, so its hurdle is never met");
        admit.report(finding.at(share).with_related(hurdle.location(), "the hurdle"));
    }
}

fn stated_hurdles(tier: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    HURDLES.into_iter().filter_map(move |(name, ..)| tier.stated(name))
}

fn hurdle_mode(tier: Value<'_>, admit: &mut Admit<'_>) {
    let mode = admit.nullable(tier, "hurdle_mode", Expect::OneOf(&["both", "any"]));
    if let Some(mode) = mode.filter(|_| stated_hurdles(tier).count() < HURDLES.len()) {
        let message = "`hurdle_mode` needs both `until_lp_em` and `until_lp_irr` on its tier";
        admit.report(LADDER.finding(message).at(mode));
    }
}

/// The last tier takes all that is left.
fn residual(tier: Value<'_>, kind: Value<'_>, admit: &mut Admit<'_>) {
    if kind.as_str() != Some("split") {
        let message = format!("the last tier is {kind}; it must be a split that takes the rest");
        admit.report(LADDER.finding(message).at(kind));
    } else if let Some(hurdle) = stated_hurdles(tier).next() {
        let message = format!("the last tier stops at {hurdle}, so cash beyond it goes to nobody");
        admit.report(LADDER.finding(message).at(hurdle));
    }
}

//! A `distribution_waterfall` block as typed terms (Format 4.27).

use uwmd_calc::waterfall::{Accrual, Floor, Hurdle, Parties, Waterfall};
use uwmd_meta::cash::clawback_findings;
use uwmd_parse::{Block, Finding, Value};

use crate::unread::{self, UNREAD};
use crate::values::entries;

const MEMBERS: &[&str] =
    &["cash_flow_ref", "equity_split", "tiers", "clawback", "stated_outcomes", "stated_schedule"];
const OBJECTS: [(&str, &[&str]); 2] =
    [("cash_flow_ref", &["variant"]), ("equity_split", &["lp", "gp"])];
const TIERS: [(&str, &[&str]); 4] = [
    ("return_of_capital", &["type"]),
    ("preferred_return", &["type", "rate", "accrual"]),
    ("catch_up", &["type", "gp_share", "target_promote"]),
    ("split", &["type", "lp_share", "gp_share", "until_lp_em", "until_lp_irr", "hurdle_mode"]),
];

/// What a waterfall states that [`read`] leaves out and WF-16 does not cover.
pub(super) fn unread(waterfall: Value<'_>) -> Vec<Finding> {
    let objects = OBJECTS.iter().filter_map(|&(name, known)| Some((waterfall.get(name)?, known)));
    let tiers = entries(waterfall, "tiers").filter_map(|tier| {
        TIERS.iter().find(|kind| tier.str_at("type") == Some(kind.0)).map(|kind| (tier, kind.1))
    });
    let closed = [(waterfall, MEMBERS)].into_iter().chain(objects).chain(tiers);
    let unknown = closed.flat_map(|(object, known)| unread::members(object, known));
    unknown.chain(out_of_reach(waterfall)).collect()
}

/// WF-01 lets a split without a hurdle stand above the last, though no cash gets past it.
fn out_of_reach(waterfall: Value<'_>) -> Option<Finding> {
    let mut tiers = entries(waterfall, "tiers").skip_while(is_capped);
    let (residual, next) = tiers.next().zip(tiers.next())?;
    let finding = UNREAD.finding("no cash reaches this tier, as the split before it has no hurdle");
    let finding = finding.with_remedy("State that split's `until_lp_irr` or `until_lp_em`.");
    Some(finding.at(next).with_related(residual.location(), "takes all that is left"))
}

fn is_capped(tier: &Value<'_>) -> bool {
    tier.str_at("type") != Some("split") || hurdle(*tier).is_some()
}

/// The terms of a block that has passed WF-01, so that its tiers are in the ladder's order. An
/// unsound clawback is left out: it changes no payment.
pub(super) fn read(waterfall: Block<'_>) -> Option<Waterfall> {
    let content = waterfall.content();
    let split = |tier| shares(tier, "lp_share", "gp_share");
    let tiers = content.get("tiers")?.items();
    let residual = split(tiers.clone().find(|tier| !is_capped(tier))?)?;
    let mut terms = Waterfall::new(shares(content.get("equity_split")?, "lp", "gp")?, residual);
    for tier in tiers.take_while(is_capped) {
        terms = match tier.str_at("type")? {
            "return_of_capital" => terms.return_of_capital(),
            "preferred_return" => terms.preferred_return(tier.number_at("rate")?, accrual(tier)?),
            "catch_up" => {
                terms.catch_up(tier.number_at("gp_share")?, tier.number_at("target_promote")?)
            }
            _ => terms.split_until(split(tier)?, hurdle(tier)?),
        };
    }
    match content.stated("clawback").filter(|_| clawback_findings(waterfall).is_empty()) {
        Some(clawback) => {
            let tax = clawback.number_at("net_of_tax_rate").unwrap_or(0.0);
            Some(terms.clawback(floor(clawback)?, tax))
        }
        None => Some(terms),
    }
}

fn shares(parent: Value<'_>, lp: &str, gp: &str) -> Option<Parties<f64>> {
    Some(Parties::new(parent.number_at(lp)?, parent.number_at(gp)?))
}

fn accrual(tier: Value<'_>) -> Option<Accrual> {
    let is_simple = tier.str_at("accrual")? == "simple";
    Some(if is_simple { Accrual::Simple } else { Accrual::CompoundAnnual })
}

fn hurdle(tier: Value<'_>) -> Option<Hurdle> {
    Some(match (tier.number_at("until_lp_em"), tier.number_at("until_lp_irr")) {
        (Some(multiple), Some(irr)) if tier.str_at("hurdle_mode") == Some("any") => {
            Hurdle::Either { multiple, irr }
        }
        (Some(multiple), Some(irr)) => Hurdle::Both { multiple, irr },
        (Some(multiple), None) => Hurdle::Multiple(multiple),
        (None, Some(irr)) => Hurdle::Irr(irr),
        (None, None) => return None,
    })
}

fn floor(clawback: Value<'_>) -> Option<Floor> {
    match clawback.str_at("basis")? {
        "lp_irr_floor" => clawback.number_at("floor_rate").map(Floor::Irr),
        "lp_em_floor" => clawback.number_at("floor_multiple").map(Floor::Multiple),
        _ => Some(Floor::PreferredReturn),
    }
}

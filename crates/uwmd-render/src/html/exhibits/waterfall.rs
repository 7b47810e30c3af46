//! What each tier of a waterfall pays (Format 4.27, Protocol VIII.10).

use uwmd_calc::waterfall::{Account, Allocation};
use uwmd_parse::Value;

use super::{Exhibit, Part, Source};
use crate::facts::words;
use crate::html::bars::{Bar, Bars};
use crate::html::table::{Row, Table};
use crate::html::text::{Ink, Legend};
use crate::locale::{Style, Unit};

pub(super) fn by_tier(source: Source<'_>) -> Vec<Exhibit> {
    let style = source.style;
    // A waterfall that cannot be run is among the findings.
    let Ok(report) = uwmd_verify::waterfall::verify(source.deal, Some(source.block.variant_key()))
    else {
        return Vec::new();
    };
    let Some(allocation) = report.verification().and_then(|it| it.allocation()) else {
        return Vec::new();
    };
    let origin = format!("Recomputed from the terms in the block at line {}.", source.line());
    let mut exhibit = Exhibit::new("Waterfall by tier", origin).in_money(style);

    let mut tiers: Vec<_> = source.rows("tiers").map(|tier| (tier, 0.0, 0.0)).collect();
    for payment in allocation.payments() {
        if let Some((_, lp, gp)) = tiers.get_mut(payment.tier) {
            *lp += payment.amounts.lp;
            *gp += payment.amounts.gp;
        }
    }
    let bar = |(tier, lp, gp): (Value<'_>, f64, f64)| Bar {
        detail: format!("LP {} · GP {}", style.amount(lp), style.amount(gp)),
        ..Bar::new(
            &label(tier, style),
            style.amount(lp + gp),
            vec![(Ink::Teal, lp), (Ink::Gold, gp)],
        )
    };
    let parties = allocation.parties();
    let paid = parties.lp.distributions() + parties.gp.distributions();
    let mut totals = vec![
        ("Distributed", style.amount(paid)),
        ("Of which promote", style.amount(allocation.promote())),
    ];
    totals
        .extend(allocation.clawback().map(|owed| ("Clawback owed by the GP", style.amount(owed))));
    let bars = Bars::new(exhibit.first(tiers).into_iter().map(bar).collect());
    let legend =
        Legend { keys: vec![(Ink::Teal, "Limited partner"), (Ink::Gold, "General partner")] };
    exhibit.parts.push(Part::Bars(Bars { legend, totals, ..bars }));
    exhibit.table(&partners(allocation, style));
    if allocation.clawback().is_some() {
        exhibit.notes.push("The partners’ figures are before the clawback.".into());
    }
    vec![exhibit]
}

fn label(tier: Value<'_>, style: Style<'_>) -> String {
    let shown = |unit, field| tier.number_at(field).map(|figure| style.finest(unit, figure));
    let percent = |field| shown(Unit::Percent, field).unwrap_or_default();
    match tier.str_at("type").unwrap_or_default() {
        "preferred_return" => format!("Preferred return of {}", percent("rate")),
        "catch_up" => {
            format!(
                "Catch-up, {} to the GP until it has {}",
                percent("gp_share"),
                percent("target_promote")
            )
        }
        "split" => {
            let hurdles = [
                shown(Unit::Percent, "until_lp_irr").map(|rate| format!("an LP IRR of {rate}")),
                shown(Unit::Ratio, "until_lp_em").map(|it| format!("an LP multiple of {it}")),
            ];
            let joint = if tier.str_at("hurdle_mode") == Some("any") { " or " } else { " and " };
            let hurdles = hurdles.into_iter().flatten().collect::<Vec<_>>().join(joint);
            let until = if hurdles.is_empty() { "" } else { " until " };
            format!("Split {} / {}{until}{hurdles}", percent("lp_share"), percent("gp_share"))
        }
        other => words(other),
    }
}

fn partners(allocation: &Allocation, style: Style<'_>) -> Table {
    let row = |label, party: &Account| {
        let cells = [
            style.amount(party.contributions()),
            style.amount(party.distributions()),
            style.show(Unit::Ratio, party.moic()),
            style.show(Unit::Percent, party.xirr().ok()),
        ];
        Row::new(label, cells)
    };
    let parties = allocation.parties();
    let rows = [row("LP", &parties.lp), row("GP", &parties.gp)];
    Table::new("Partner", ["Paid in", "Received", "Multiple", "IRR"], rows)
}

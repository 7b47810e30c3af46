//! Sources and uses (Format 4.8) and the capital stack (Format 4.24).

use uwmd_calc::capital_stack::TrancheClass;
use uwmd_parse::Value;

use super::{Exhibit, Part, Source, caption};
use crate::facts::words;
use crate::html::bars::{Bar, Bars, Stack};
use crate::html::table::{Row, Table};
use crate::html::text::Ink;
use crate::locale::{Style, Unit};

/// The names of one senior loan.
const SENIOR: [&str; 4] = ["loan_amount", "debt_proceeds", "senior_loan", "senior_debt"];

pub(super) fn sources_and_uses(source: Source<'_>) -> Vec<Exhibit> {
    let (content, style) = (source.block.content(), source.style);
    let mut exhibit = source.stated("Sources and uses").in_money(style);
    let mut sides = Vec::new();
    for (title, field, total) in
        [("Sources", "sources", "total_sources"), ("Uses", "uses", "total_uses")]
    {
        let Some(side) = content.get(field) else { continue };
        let total = side.number_at("total").or(content.number_at(total));
        let mut lines = lines(side);
        if field == "uses" {
            lines.extend(premium(source, &lines, total));
        }
        let sum: f64 = lines.iter().map(|line| line.amount).sum();
        let whole = total.unwrap_or(sum);
        let bar = |line: Line| {
            let ink = if field == "uses" { Ink::Slate } else { line.ink };
            let detail = style.show(Unit::Percent, (whole > 0.0).then(|| line.amount / whole));
            Bar {
                detail,
                ..Bar::new(&line.label, style.amount(line.amount), vec![(ink, line.amount)])
            }
        };
        let bars = Bars::new(exhibit.first(lines).into_iter().map(bar).collect());
        let mut totals = Vec::from_iter(total.map(|total| ("Total", style.amount(total))));
        if total.is_none_or(|total| (total - sum).abs() >= 1.0) {
            totals.insert(0, ("Sum of these lines", style.amount(sum)));
        }
        if !bars.rows.is_empty() {
            sides.push(Bars { title: Some(title), scale: bars.scale.max(whole), totals, ..bars });
        }
    }
    let scale = sides.iter().map(|side| side.scale).fold(0.0, f64::max);
    sides.iter_mut().for_each(|side| side.scale = scale);
    exhibit.parts.extend((!sides.is_empty()).then_some(Part::SideBySide(sides)));
    vec![exhibit]
}

struct Line {
    label: String,
    amount: f64,
    ink: Ink,
}

/// The lines of one side, largest first, counted as Format 4.8 counts them.
fn lines(side: Value<'_>) -> Vec<Line> {
    let mut lines = Vec::new();
    let senior = SENIOR.into_iter().find_map(|name| Some((name, side.number_at(name)?)));
    for (name, value) in side.members().filter(|member| is_line(member.0)) {
        let mut add = |label: String, amount| lines.push(Line { label, amount, ink: ink(name) });
        match name {
            "escrows" if value.is_array() => {
                for escrow in value.items() {
                    if let Some(kind @ ("interest" | "operating")) = escrow.str_at("name") {
                        add(
                            format!("{} escrow", words(kind)),
                            escrow.number_at("upfront").unwrap_or(0.0),
                        );
                    }
                }
            }
            "renovation" if value.is_object() => {
                add("Renovation".into(), value.number_at("budget").unwrap_or(0.0));
                add("Renovation contingency".into(), value.number_at("contingency").unwrap_or(0.0));
            }
            _ if SENIOR.contains(&name)
                && senior.is_some_and(|it| it.0 != name && Some(it.1) == value.as_f64()) => {}
            "loan_amount" => add("Loan".into(), amount(value)),
            "equity_sponsor" => add("Sponsor equity".into(), amount(value)),
            "equity_lp" => add("LP equity".into(), amount(value)),
            _ => add(words(name), amount(value)),
        }
    }
    lines.retain(|line| line.amount != 0.0);
    lines.sort_by(|a, b| b.amount.total_cmp(&a.amount));
    lines
}

fn is_line(name: &str) -> bool {
    let is_no_amount = |word| matches!(word, "total" | "subtotal" | "pct" | "per");
    !name.starts_with('_') && !name.split('_').any(is_no_amount)
}

/// A figure, or a group's total, or else the sum of the group.
fn amount(value: Value<'_>) -> f64 {
    let stated = value.as_f64().or(value.number_at("total")).or(value.number_at("amount"));
    stated.unwrap_or_else(|| {
        value.children().filter(|child| child.key().is_none_or(is_line)).map(amount).sum()
    })
}

/// A hedge's premium is a use that the loan's own block states, unless the lines foot without it.
fn premium(source: Source<'_>, lines: &[Line], total: Option<f64>) -> Option<Line> {
    let loans = source.deal.current("debt_structure");
    let amount: f64 = loans.filter_map(|loan| loan.content().number_at("rate_hedge.premium")).sum();
    let listed: f64 = lines.iter().map(|line| line.amount).sum();
    (amount != 0.0 && total.is_none_or(|total| (total - listed).abs() >= 1.0)).then(|| Line {
        label: "Rate hedge premium".into(),
        amount,
        ink: Ink::Slate,
    })
}

/// One colour for each kind of money, here and in the stack.
fn ink(name: &str) -> Ink {
    let has = |words: &[&str]| name.split('_').any(|word| words.contains(&word));
    match () {
        () if has(&["preferred", "pref"]) => Ink::Gold,
        () if has(&["equity"]) => Ink::Teal,
        () if has(&["mezzanine", "mezz"]) => Ink::Blue,
        () if has(&["seller", "bridge", "other"]) => Ink::Sky,
        () if has(&["loan", "debt"]) => Ink::Navy,
        () => Ink::Slate,
    }
}

pub(super) fn stack(source: Source<'_>) -> Vec<Exhibit> {
    let style = source.style;
    let mut exhibit = source.stated("Capital stack").in_money(style);
    if let Some(when) = source.block.content().str_at("point_in_time") {
        exhibit.title = crate::html::text::name(&format!("Capital stack at {when}"));
    }
    let tranches = source.rows("tranches");
    let mut tranches: Vec<_> =
        tranches.filter_map(|it| Some((it, it.number_at("amount")?))).collect();
    let position = |tranche: Value<'_>| tranche.number_at("position").unwrap_or(f64::MAX);
    tranches.sort_by(|a, b| position(a.0).total_cmp(&position(b.0)));
    let whole: f64 = tranches.iter().map(|tranche| tranche.1).sum();
    let share = |amount: f64| style.show(Unit::Percent, (whole > 0.0).then(|| amount / whole));

    let (mut layers, mut rows, mut through) = (Vec::new(), Vec::new(), 0.0);
    for (tranche, amount) in exhibit.first(tranches) {
        let class = tranche.str_at("class").unwrap_or("tranche");
        through += amount;
        layers.insert(0, (ink(class), amount));
        let row = Row::new(&words(class), [style.amount(amount), share(amount), share(through)]);
        rows.insert(0, row.keyed(ink(class), &terms(tranche, style)));
    }
    if !rows.is_empty() {
        rows.push(Row::new("Total", [style.amount(whole), String::new(), String::new()]).total());
        let table = Table::new("Tranche", ["Amount", "Share", "Through"], rows);
        exhibit
            .notes
            .push("The lowest tranche is paid first; “through” adds those beneath.".into());
        exhibit.parts.push(Part::Stack(Stack::new(&layers, table)));
    }
    vec![exhibit]
}

fn terms(tranche: Value<'_>, style: Style<'_>) -> String {
    let is_debt =
        tranche.str_at("class").and_then(TrancheClass::from_id).is_some_and(TrancheClass::is_debt);
    let percent = |field| tranche.number_at(field).map(|rate| style.show(Unit::Percent, rate));
    let accrual = match tranche.str_at("accrual") {
        Some("split") => percent("cash_rate").map(|rate| format!("{rate} in cash")),
        Some("cash") if is_debt => None,
        other => other.map(str::to_owned),
    };
    let terms = [caption(tranche, &["label", "id"]).map(str::to_owned), percent("rate"), accrual];
    terms.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

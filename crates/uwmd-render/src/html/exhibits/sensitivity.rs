//! How the results move: stress tests, stated grids and sweeps, and grids that the reader brings.

use uwmd_calc::expr::{Context, Scalar};
use uwmd_calc::sensitivity::Table as Declared;
use uwmd_parse::{Document, Value};

use super::{Exhibit, Part, Source, caption};
use crate::facts::words;
use crate::html::bars::{Bar, Bars};
use crate::html::table::{Cell, Row, Table};
use crate::html::text::{Ink, cut, name};
use crate::locale::{ABSENT, Style, Unit};

/// Format 4.10.
pub(super) fn stress(source: Source<'_>) -> Vec<Exhibit> {
    let style = source.style;
    let mut scenarios = source.stated("DSCR under stress");
    let bars = source.rows("scenarios").filter_map(|row| {
        let (dscr, least) =
            (row.number_at("resulting_dscr")?, row.number_at("minimum_dscr_threshold"));
        let is_short = least.is_some_and(|least| dscr < least);
        let label =
            caption(row, &["label"]).map(str::to_owned).or(caption(row, &["name"]).map(words));
        let details = [
            row.number_at("resulting_noi").map(|noi| format!("NOI {}", style.money(noi))),
            least.filter(|_| is_short).map(|it| format!("below {}", style.show(Unit::Ratio, it))),
        ];
        let pieces = vec![(if is_short { Ink::Red } else { Ink::Navy }, dscr)];
        let bar =
            Bar::new(label.as_deref().unwrap_or("Scenario"), style.show(Unit::Ratio, dscr), pieces);
        let detail = details.into_iter().flatten().collect::<Vec<_>>().join(" · ");
        Some(Bar { detail, mark: least, ..bar })
    });
    let bars = scenarios.first(bars);
    if bars.iter().any(|bar| bar.mark.is_some()) {
        scenarios.notes.push("The upright line is the deal’s own minimum.".into());
    }
    scenarios.parts.extend((!bars.is_empty()).then(|| Part::Bars(Bars::new(bars))));

    let mut rates = source.stated("Sensitivity to the interest rate").in_money(style);
    let rows = rates.first(source.rows("rate_sensitivity")).into_iter().map(|row| {
        let cells = [
            style.show(Unit::Percent, row.number_at("resulting_rate_pct")),
            style.amount(row.number_at("resulting_annual_debt_service")),
            style.show(Unit::Ratio, row.number_at("resulting_dscr")),
        ];
        Row::new(&style.show(Unit::Count, row.number_at("rate_change_bps")), cells)
    });
    rates.table(
        &Table::new("Basis points", ["Rate", "Debt service", "DSCR"], rows).without_blanks(),
    );
    vec![scenarios, rates]
}

/// Format 4.9.
pub(super) fn matrix(source: Source<'_>) -> Vec<Exhibit> {
    let style = source.style;
    let mut exhibit = source.stated("IRR by exit cap rate and rent growth");
    exhibit.notes.push("No check recomputes these figures. Darker cells are higher.".into());
    let mut axis = |path| -> Vec<_> {
        let steps = exhibit.first(source.rows(path)).into_iter();
        steps.map(|step| style.show(Unit::Percent, step.as_f64())).collect()
    };
    let down = axis("sensitivity_matrix.exit_cap_rate_axis");
    let across = axis("sensitivity_matrix.rent_growth_axis");
    let rows = source.rows("sensitivity_matrix.irr_grid").take(down.len()).map(|row| {
        let cells = row.items().map(Value::as_f64).chain(std::iter::repeat(None));
        cells.take(across.len()).map(|cell| (style.show(Unit::Percent, cell), cell)).collect()
    });
    let rows: Vec<Vec<_>> = rows.collect();
    if rows.iter().flatten().any(|cell| cell.1.is_some()) {
        exhibit.table(&shaded(("Exit cap rate", &down), ("Rent growth", &across), &rows));
    }
    vec![exhibit]
}

/// The sweeps among a deal's own scenarios, which state no units.
pub(super) fn sweeps(source: Source<'_>) -> Vec<Exhibit> {
    let sweep = |sweep: Value<'_>| {
        let mut exhibit = source.stated(caption(sweep, &["label", "sweep_id"]).unwrap_or("Sweep"));
        let list = |field| sweep.get(field).into_iter().flat_map(Value::items);
        let shown = |value: Value<'_>| source.style.show(Unit::Count, value.as_f64());
        let pairs = exhibit.first(list("variable_values").zip(list("results")));
        let rows =
            pairs.into_iter().map(|(input, result)| Row::new(&shown(input), [shown(result)]));
        let input = caption(sweep, &["variable_label", "variable_key"]).unwrap_or("Input");
        let result = caption(sweep, &["output_label", "output_metric"]).unwrap_or("Result");
        exhibit.table(&Table::new(input, [result], rows).without_blanks());
        exhibit
    };
    let mut all = source.rows("sensitivity_sweeps");
    let mut drawn: Vec<_> = all.by_ref().take(super::MOST_VARIANTS).map(sweep).collect();
    if let (Some(last), rest @ 1..) = (drawn.last_mut(), all.count()) {
        last.notes.push(format!("Not shown: {}.", crate::facts::count(rest, "more sweep")));
    }
    drawn
}

/// Protocol VIII.7.
pub(super) fn grid(
    deal: &Document,
    declaration: Value<'_>,
    table: &Declared,
    style: Style<'_>,
) -> Exhibit {
    let formula = cut(declaration.str_at("base_formula").unwrap_or_default(), 400);
    let origin = format!("Computed for this report as {formula}. Darker cells are higher.");
    let mut exhibit =
        Exhibit::new(caption(declaration, &["label", "id"]).unwrap_or("Sensitivity"), origin);
    let unit = Unit::from_symbol(declaration.str_at("unit").unwrap_or_default());
    if unit == Unit::Money {
        exhibit = exhibit.in_money(style);
    }
    let grid = table.evaluate(&Context::new(deal));
    if let Some((_, _, error)) = grid.failures().next() {
        let count = crate::facts::count(grid.failures().count(), "cell");
        exhibit
            .notes
            .push(cut(&format!("No result in {count}, the first for this reason: {error}."), 400));
    }
    let cell = |cell: &Result<Scalar, _>| match cell {
        Ok(Scalar::Number(it)) if unit == Unit::Money => (style.amount(*it), Some(*it)),
        Ok(Scalar::Number(it)) => (style.show(unit, *it), Some(*it)),
        Ok(Scalar::Null) | Err(_) => (ABSENT.to_owned(), None),
        Ok(other) => (cut(&other.to_string(), 12), None),
    };
    let rows: Vec<Vec<_>> = grid.rows().iter().map(|row| row.iter().map(cell).collect()).collect();
    let [down, across] = [(0, "row_axis"), (1, "col_axis")].map(|(at, field)| {
        let axis = table.axes()[at];
        let label = declaration.get(field).and_then(|axis| caption(axis, &["label"]));
        let steps: Vec<_> =
            axis.values().iter().map(|&step| style.show(Unit::Count, step)).collect();
        (label.map_or_else(|| axis.variable().to_string(), str::to_owned), steps)
    });
    exhibit.table(&shaded((&down.0, &down.1), (&across.0, &across.1), &rows));
    exhibit
}

/// An axis's label and its steps.
type Axis<'a> = (&'a str, &'a [String]);

fn shaded(down: Axis<'_>, across: Axis<'_>, rows: &[Vec<(String, Option<f64>)>]) -> Table {
    let figures = rows.iter().flatten().filter_map(|cell| cell.1);
    let (low, high) =
        figures.fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it), high.max(it)));
    let cell = |(text, figure): &(String, Option<f64>)| Cell {
        text: text.clone(),
        shade: figure.map(|figure| (((figure - low) / (high - low) * 5.0) as u8).min(4)),
    };
    let rows = down.1.iter().zip(rows).map(|(step, row)| Row::new(step, row.iter().map(cell)));
    let mut table = Table::new(down.0, across.1, rows);
    table.across = Some(name(across.0));
    table
}

//! Cash over time: by year (Format 4.9), by date (4.26) and through a lease-up (4.25).

use std::collections::BTreeMap;

use uwmd_calc::cash_flow::Series as Flows;
use uwmd_parse::Value;

use super::{Exhibit, Part, Source, caption};
use crate::html::plot::{Plot, Series};
use crate::html::table::{Row, Table};
use crate::html::text::{Ink, name};
use crate::locale::{ABSENT, Unit};

/// The most dates that are drawn one by one. More are summed by year.
const MOST_DATES: usize = 24;

fn figures(rows: &[Value<'_>], field: &str) -> Vec<Option<f64>> {
    rows.iter().map(|row| row.number_at(field)).collect()
}

fn columns(label: &'static str, ink: Ink, figures: Vec<Option<f64>>) -> Series {
    Series { label, ink, is_line: false, figures }
}

fn line(label: &'static str, ink: Ink, figures: Vec<Option<f64>>) -> Series {
    Series { label, ink, is_line: true, figures }
}

pub(super) fn annual(source: Source<'_>) -> Vec<Exhibit> {
    const DRAWN: [(&str, &str, Ink); 3] = [
        ("NOI", "net_operating_income", Ink::Navy),
        ("Debt service", "annual_debt_service", Ink::Sky),
        ("Cash flow after debt", "net_cash_flow_levered", Ink::Teal),
    ];
    let style = source.style;
    let mut exhibit = source.stated("Cash flow by year").in_money(style);
    let rows = exhibit.first(source.rows("annual_cash_flows"));
    let years = rows.iter().map(|&row| caption(row, &["year"]).unwrap_or(ABSENT));
    let periods: Vec<_> = years.clone().map(|year| format!("Year {year}")).collect();
    let series = DRAWN.map(|(label, field, ink)| columns(label, ink, figures(&rows, field)));
    exhibit.parts.extend(Plot::new(&periods, series.into(), Unit::Money, style).map(Part::Plot));

    let row = |(year, row): (&str, &Value<'_>)| {
        let amounts = DRAWN.map(|drawn| style.amount(row.number_at(drawn.1)));
        let yielded = style.show(Unit::Percent, row.number_at("cash_on_cash_return"));
        Row::new(year, amounts.into_iter().chain([yielded]))
    };
    let headings = DRAWN.map(|drawn| drawn.0).into_iter().chain(["Cash on cash"]);
    exhibit.table(&Table::new("Year", headings, years.zip(&rows).map(row)).without_blanks());
    vec![exhibit]
}

pub(super) fn dated(source: Source<'_>) -> Vec<Exhibit> {
    let (content, style) = (source.block.content(), source.style);
    // A series that cannot be read is among the findings.
    let Ok(series) = Flows::read(content) else { return Vec::new() };
    let mut exhibit = source.stated("Cash flow by date").in_money(style);
    exhibit
        .notes
        .extend(content.str_at("label").map(|label| format!("Its label: “{}”.", name(label))));
    let mut dates: Vec<_> = series.flows().iter().map(|flow| flow.date()).collect();
    dates.dedup();
    let is_by_year = dates.len() > MOST_DATES;
    if is_by_year {
        exhibit.notes.push(format!("Its {} dates are summed by year.", dates.len()));
    }
    let mut sums = BTreeMap::<String, [f64; 2]>::new();
    for flow in series.flows() {
        let date = flow.date();
        let key = if is_by_year { format!("{:04}", date.year()) } else { date.to_string() };
        sums.entry(key).or_default()[usize::from(flow.amount() < 0.0)] += flow.amount();
    }
    let mut total = 0.0;
    let rows = exhibit.first(sums.into_iter().map(|(key, [received, paid])| {
        total += received + paid;
        let stated = |amount: f64| (amount != 0.0).then_some(amount);
        (style.date(&key), [stated(paid), stated(received), Some(total)])
    }));
    let periods: Vec<_> = rows.iter().map(|row| row.0.clone()).collect();
    let nth = |at: usize| rows.iter().map(|row| row.1[at]).collect();
    let drawn = vec![
        columns("Paid out", Ink::Slate, nth(0)),
        columns("Received", Ink::Teal, nth(1)),
        line("Running total", Ink::Navy, nth(2)),
    ];
    exhibit.parts.extend(Plot::new(&periods, drawn, Unit::Money, style).map(Part::Plot));
    let cell = |amount: Option<f64>| amount.map(|it| style.amount(it)).unwrap_or_default();
    let rows = rows.iter().map(|(period, amounts)| Row::new(period, amounts.map(cell)));
    let corner = if is_by_year { "Year" } else { "Date" };
    exhibit.table(&Table::new(corner, ["Paid out", "Received", "Running total"], rows));
    vec![exhibit]
}

pub(super) fn lease_up(source: Source<'_>) -> Vec<Exhibit> {
    let style = source.style;
    let mut exhibit = source.stated("Lease-up").in_money(style);
    let rows = exhibit.first(source.rows("schedule"));
    let period = |&row: &Value<'_>| caption(row, &["period"]).unwrap_or(ABSENT).to_owned();
    let periods: Vec<_> = rows.iter().map(period).collect();
    let vacancy = figures(&rows, "vacancy_rate").into_iter();
    let occupancy: Vec<_> = vacancy.map(|rate| Some(1.0 - rate?)).collect();
    let area = figures(&rows, "occupied_sf");
    let filling = match occupancy.iter().any(Option::is_some) {
        true => (line("Occupancy", Ink::Navy, occupancy.clone()), Unit::Percent),
        false => (line("Occupied square feet", Ink::Navy, area.clone()), Unit::Count),
    };
    let cash = vec![
        columns("Rent", Ink::Sky, figures(&rows, "rent_revenue")),
        columns("Net cash flow", Ink::Teal, figures(&rows, "net_cash_flow")),
    ];
    let plots = [(vec![filling.0], filling.1), (cash, Unit::Money)].into_iter();
    let plots = plots.filter_map(|(series, unit)| Plot::new(&periods, series, unit, style));
    exhibit.parts.extend(plots.map(Part::Plot));

    let row = |(at, row): (usize, &Value<'_>)| {
        let amounts = ["rent_revenue", "concessions", "ti_lc_capex", "net_cash_flow"];
        let amounts = amounts.map(|field| style.amount(row.number_at(field)));
        let filled = match filling.1 {
            Unit::Percent => style.show(Unit::Percent, occupancy[at]),
            _ => style.show(Unit::Count, area[at]),
        };
        Row::new(&periods[at], [filled].into_iter().chain(amounts))
    };
    let headings = ["Occupied", "Rent", "Concessions", "TI and LC", "Net cash flow"];
    exhibit
        .table(&Table::new("Period", headings, rows.iter().enumerate().map(row)).without_blanks());
    vec![exhibit]
}

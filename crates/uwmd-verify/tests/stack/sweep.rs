//! Every figure that the standard recomputes in the example deals, and every input to one, is
//! changed in turn. The standard's checks alone must fail the deal and point at the change.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use uwmd_parse::{Document, Finding, Location, Severity, Value, Verdict};
use uwmd_verify::{Options, verify};

/// Figures that the standard recomputes and what it makes them from, as its text gives the paths.
/// `[]` is any row, and a final `*` is every number below.
struct Recomputation {
    /// A path and the text that a deal has there, if the row does not apply to every deal.
    when: Option<(&'static str, &'static str)>,
    figures: &'static [&'static str],
    inputs: &'static [&'static str],
}

const fn always(figures: &'static [&str], inputs: &'static [&str]) -> Recomputation {
    Recomputation { when: None, figures, inputs }
}

impl Recomputation {
    const fn when(self, path: &'static str, text: &'static str) -> Self {
        Self { when: Some((path, text)), ..self }
    }

    const fn for_class(self, class: &'static str) -> Self {
        self.when("frontmatter.asset_class", class)
    }
}

const NOI: &str = "noi_model.net_operating_income";
const PRICE: &str = "valuation.purchase_price";
const LOAN: &str = "debt_structure.loan_amount";
const AREA: &str = "property.rentable_square_feet";
const COST: &str = "sources_uses.uses.total";
const VALUE: &str = "valuation.underwritten_value";
const BASIS: &str = "debt_structure.ltv_basis";
const LTV: &[&str] =
    &["frontmatter.quick_metrics.ltv", "debt_structure.ltv", "debt_structure.sizing_metrics.ltv"];

const RECOMPUTATIONS: &[Recomputation] = &[
    // Protocol II.2 and the metric dictionary.
    always(&["frontmatter.quick_metrics.cap_rate", "valuation.going_in_cap_rate"], &[NOI, PRICE]),
    always(LTV, &[LOAN, PRICE]).when(BASIS, "purchase-price"),
    always(LTV, &[LOAN, VALUE]).when(BASIS, "underwritten-value"),
    always(
        &["frontmatter.quick_metrics.dscr", "debt_structure.sizing_metrics.dscr_underwritten"],
        &[NOI, "debt_structure.annual_debt_service"],
    ),
    always(
        &["frontmatter.quick_metrics.debt_yield", "debt_structure.sizing_metrics.debt_yield"],
        &[NOI, LOAN],
    ),
    always(&["valuation.purchase_price_per_unit"], &[PRICE, "property.total_units"])
        .for_class("multifamily"),
    always(&["frontmatter.quick_metrics.ltc"], &[LOAN, COST]).for_class("office"),
    always(&["valuation.purchase_price_per_sqft"], &[PRICE, AREA]).for_class("office"),
    always(&["debt_structure.loan_per_sqft"], &[LOAN, AREA]).for_class("office"),
    always(&["noi_model.noi_per_sqft"], &[NOI, AREA]).for_class("office"),
    always(
        &["noi_model.expense_ratio"],
        &["noi_model.expenses.total_operating_expenses", "noi_model.income.effective_gross_income"],
    )
    .for_class("office"),
    always(&["rent_roll.occupancy_pct"], &["rent_roll.occupied_sf", "rent_roll.total_rentable_sf"])
        .for_class("office"),
    // Format 4.24.
    always(
        &["capital_stack.sizing[].value"],
        &[
            NOI,
            COST,
            VALUE,
            "capital_stack.tranches[].amount",
            "capital_stack.tranches[].rate",
            "capital_stack.tranches[].cash_rate",
            "capital_stack.tranches[].accrued_rate",
            "capital_stack.tranches[].amortization_months",
        ],
    ),
    // Format 4.25.
    always(
        &["lease_up_schedule.schedule[].net_cash_flow"],
        &[
            "lease_up_schedule.schedule[].rent_revenue",
            "lease_up_schedule.schedule[].concessions",
            "lease_up_schedule.schedule[].ti_lc_capex",
        ],
    ),
    always(
        &[
            "lease_up_schedule.stabilized_summary.occupied_sf",
            "lease_up_schedule.stabilized_summary.occupancy_rate",
        ],
        &["lease_up_schedule.schedule[].occupied_sf", AREA],
    ),
    // Format 4.26.
    always(
        &[
            "cash_flow_series.stated_metrics.total_net",
            "cash_flow_series.stated_metrics.moic",
            "cash_flow_series.stated_metrics.xnpv.value",
            "cash_flow_series.stated_metrics.xirr",
        ],
        &["cash_flow_series.series[].amount", "cash_flow_series.stated_metrics.xnpv.rate"],
    ),
    // Format 4.27.
    always(
        &[
            "distribution_waterfall.stated_outcomes.*",
            "distribution_waterfall.stated_schedule[].by_tier[].lp",
            "distribution_waterfall.stated_schedule[].by_tier[].gp",
        ],
        &[
            "distribution_waterfall.equity_split.*",
            "distribution_waterfall.tiers[].*",
            "distribution_waterfall.clawback.*",
        ],
    ),
];

/// The two places where an input's path matches but the standard does not read it.
fn is_unread(input: Value<'_>) -> bool {
    let row = input.parent().unwrap();
    let is_last_row = || row.parent().unwrap().items().last().unwrap().span() == row.span();
    row.str_at("class") == Some("common_equity")
        || (row.get("period").is_some() && input.key() == Some("occupied_sf") && !is_last_row())
}

/// Every value below `parent`, with its path.
fn below<'a>(parent: Value<'a>, path: &str, all: &mut Vec<(String, Value<'a>)>) {
    for child in parent.children() {
        let path = child.key().map_or_else(|| format!("{path}[]"), |key| format!("{path}.{key}"));
        below(child, &path, all);
        all.push((path, child));
    }
}

fn values(deal: &Document) -> Vec<(String, Value<'_>)> {
    let mut all = Vec::new();
    below(deal.frontmatter(), "frontmatter", &mut all);
    for block in deal.sections().flat_map(|section| section.blocks()) {
        below(block.content(), block.section(), &mut all);
    }
    all
}

fn fits(pattern: &str, path: &str) -> bool {
    pattern.strip_suffix('*').map_or(pattern == path, |start| path.starts_with(start))
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Figure,
    Input,
}

/// The numbers to change, each once, with the pattern that chose it. Zero has no multiple but zero.
fn targets(deal: &Document) -> Vec<(&'static str, Part, Value<'_>)> {
    let all = values(deal);
    let numbers = |part, patterns: &'static [&'static str]| {
        let mut found = Vec::new();
        for &pattern in patterns {
            let fitting = all.iter().filter(|(path, _)| fits(pattern, path));
            let fitting = fitting.filter(|(_, value)| value.as_f64().is_some_and(|n| n != 0.0));
            found.extend(fitting.map(|&(_, value)| (pattern, part, value)));
        }
        found
    };
    let mut targets = Vec::new();
    for row in RECOMPUTATIONS {
        let has = |(path, text)| all.iter().any(|v| v.0 == path && v.1.as_str() == Some(text));
        let figures = numbers(Part::Figure, row.figures);
        if row.when.is_none_or(has) && !figures.is_empty() {
            targets.extend(figures);
            targets
                .extend(numbers(Part::Input, row.inputs).into_iter().filter(|t| !is_unread(t.2)));
        }
    }
    targets.sort_by_key(|target| target.2.span());
    targets.dedup_by_key(|target| target.2.span());
    targets
}

/// The deal with one number scaled, and written to as many places as before if that changes it.
fn scaled(deal: &Document, number: Value<'_>, factor: f64) -> Document {
    let (places, figure) = (number.decimals().unwrap() as usize, number.as_f64().unwrap() * factor);
    let mut written = format!("{figure:.places$}");
    if written == number.raw() {
        written = format!("{figure:.0$}", places + 2);
    }
    let mut text = deal.text().to_owned();
    text.replace_range(number.span().range(), &written);
    Document::parse(text).unwrap()
}

/// A wrong figure is the finding's own place. A wrong input may be a related place instead, by
/// itself or as one of a row or list.
fn points_at(finding: &Finding, part: Part, number: Value<'_>) -> bool {
    let is_on = |place: &Location, value: Value<'_>| place.line() == value.location().line();
    if part == Part::Figure {
        return finding.location().is_some_and(|place| is_on(place, number));
    }
    let mut places =
        finding.location().into_iter().chain(finding.related().iter().map(|r| r.location()));
    let holders = std::iter::successors(Some(number), |value| value.parent());
    let within_block = holders.filter(|holder| holder.parent().is_some());
    places.any(|place| within_block.clone().any(|holder| is_on(place, holder)))
}

fn verified_examples(options: &Options) -> Vec<(String, Document)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/examples");
    let paths: BTreeSet<_> =
        fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect();
    let deals = paths.iter().filter_map(|path| {
        let name = path.file_name()?.to_str()?.strip_suffix(".uwx.md")?;
        Some((name.to_owned(), Document::parse(fs::read_to_string(path).unwrap()).unwrap()))
    });
    deals.filter(|(_, deal)| verify(deal, options).verdict() == Verdict::Verified).collect()
}

#[test]
fn every_changed_figure_is_caught_at_its_line() {
    let options = Options::new().standard_only();
    let (mut missed, mut used) = (Vec::new(), BTreeSet::new());
    for (name, deal) in verified_examples(&options) {
        let targets = targets(&deal);
        println!("{name}: {} numbers", targets.len());
        for (pattern, part, number) in targets {
            used.insert(pattern);
            for factor in [1.05, 10.0] {
                let report = verify(&scaled(&deal, number, factor), &options);
                let mut errors = report.findings().filter(|f| f.severity() == Severity::Error);
                if !errors.any(|finding| points_at(finding, part, number)) {
                    let (line, verdict) = (number.location().line(), report.verdict());
                    missed.push(format!("{name}:{line}: {} × {factor}: {verdict}", number.path()));
                }
            }
        }
    }
    assert!(missed.is_empty(), "no error points at these:\n{}", missed.join("\n"));
    // An example that stops verifying, or drops a figure, must not shrink the sweep unnoticed.
    let patterns = RECOMPUTATIONS.iter().flat_map(|row| row.figures.iter().chain(row.inputs));
    let unused: Vec<_> = patterns.filter(|pattern| !used.contains(*pattern)).collect();
    assert!(unused.is_empty(), "no verified example has {unused:?}");
}

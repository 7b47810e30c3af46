//! The example deals, and a sweep that changes each of their numbers in turn.

use uwmd_parse::{Document, Finding, Severity, Value, Verdict};
use uwmd_verify::{Area, Options, Report, verify};

/// Numbers that follow from nothing in the example deals and feed nothing in them, by the end of
/// their path. Every other number is swept.
const STANDALONE: &[&str] = &[
    "property.year_built",
    "property.year_renovated",
    "property.stories",
    "borrowing_entity.year_formed",
    // A comparable's NOI is not stated.
    "comparable_sales[].cap_rate",
    "principals[].ownership_pct",
    "real_estate_portfolio.total_properties",
    // Leasing costs would follow from these with a lease term, which the Format has no field for.
    "assumptions.tenant_improvement_psf",
    "assumptions.leasing_commission_rate",
];

#[cfg(test)]
fn example(name: &str) -> String {
    let path = format!("{}/../../docs/examples/{name}.uwx.md", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(path).unwrap()
}

#[cfg(test)]
fn report(text: &str) -> Report {
    verify(&Document::parse(text).unwrap(), &Options::new())
}

fn alarms(report: &Report) -> Vec<&Finding> {
    report.findings().filter(|finding| finding.severity() > Severity::Info).collect()
}

#[test]
fn the_example_deals_foot() {
    for name in ["multifamily", "value-add"] {
        let report = report(&example(name));
        assert_eq!(alarms(&report), [] as [&Finding; 0]);
        assert_eq!(report.verdict_on(Area::Audit), Some(Verdict::Verified));
    }
}

#[test]
fn the_faulty_twin_has_three_findings_and_only_the_audit_sees_its_irr() {
    let report = report(&example("multifamily-faulty"));
    let found = alarms(&report);
    let fields: Vec<_> = found.iter().filter_map(|finding| finding.field()).collect();
    assert_eq!(fields, ["uses.purchase_price", "quick_metrics.dscr", "returns.levered_irr"]);
    let audited: Vec<_> = found.iter().filter(|it| it.code().as_str().starts_with("AUD")).collect();
    let sides = audited[0].mismatch().unwrap();
    assert_eq!((audited.len(), sides.stated(), sides.recomputed()), (1, 0.1137, 0.105));
    assert!(sides.working().unwrap().starts_with("IRR of -2,440,200; 145,127;"));
}

fn numbers<'a>(value: Value<'a>, all: &mut Vec<Value<'a>>) {
    all.extend(value.as_f64().map(|_| value));
    value.children().filter(|child| child.key() != Some("_meta")).for_each(|it| numbers(it, all));
}

fn path_of(value: Value<'_>) -> String {
    let mut is_index = false;
    let path = format!("{}.{}", value.section().unwrap_or(""), value.path());
    let keeps = |c: &char| {
        is_index = *c == '[' || (is_index && *c != ']');
        !is_index || *c == '['
    };
    path.chars().filter(keeps).collect()
}

/// The number moved by 5%, or by two units of its last place if that is more, since one
/// unit can be rounding. Zero becomes a small figure of its kind.
fn moved(value: Value<'_>, direction: f64) -> String {
    let (number, places) = (value.as_f64().unwrap_or(0.0), value.decimals().unwrap_or(0));
    if number == 0.0 {
        return if path_of(value).ends_with("_pct") { "0.05" } else { "50" }.to_owned();
    }
    let least = 2.0 / f64::from(10_u32.pow(places));
    format!("{:.*}", places as usize, number + direction * (number.abs() * 0.05).max(least))
}

#[test]
fn a_changed_number_is_caught() {
    for name in ["multifamily", "value-add"] {
        let text = example(name);
        let deal = Document::parse(text.as_str()).unwrap();
        let mut all = Vec::new();
        numbers(deal.frontmatter(), &mut all);
        deal.blocks().for_each(|block| numbers(block.content(), &mut all));
        all.retain(|&value| !STANDALONE.iter().any(|end| path_of(value).ends_with(end)));

        let (mut caught, mut failed, mut placed, mut repeated) = (0, 0, 0, 0);
        for (&value, direction) in all.iter().zip([1.0, -1.0].into_iter().cycle()) {
            let (mut changed, to) = (text.clone(), moved(value, direction));
            changed.replace_range(value.span().range(), &to);
            let report = report(&changed);
            let (found, line) = (alarms(&report), value.location().line());
            let audited = found.iter().filter(|it| it.code().as_str().starts_with("AUD"));
            let is_repeated = audited.filter(|it| it.code() != "AUD-23").count() > 1;
            if found.is_empty() || is_repeated {
                let fault = if is_repeated { "repeated" } else { "missed" };
                println!("{fault}: line {line}, {} {value} as {to}", path_of(value));
            }
            caught += usize::from(!found.is_empty());
            failed += usize::from(report.verdict() == Verdict::Failed);
            placed += usize::from(
                found.iter().any(|it| it.location().is_some_and(|at| at.line() == line)),
            );
            repeated += usize::from(is_repeated);
        }
        let swept = all.len();
        println!("{name}: {swept} swept, {caught} caught, {failed} failed, {placed} at their line");
        assert!(caught * 100 >= swept * 95);
        assert!(repeated * 100 <= swept * 2);
    }
}

#[test]
fn a_partners_refused_rate_is_explained() {
    // −100, 230 and −132 a year apart are worth nothing at 10% and at 20%.
    let text = r#"---
uw_version: "3.0"
---
```json uw:section=cash_flow_series variant=equity
{ "series": [{ "date": "2026-01-01", "amount": -100 }, { "date": "2027-01-01", "amount": 230 },
    { "date": "2028-01-01", "amount": -132 }] }
```
```json uw:section=distribution_waterfall
{ "cash_flow_ref": { "variant": "equity" }, "equity_split": { "lp": 1, "gp": 0 },
  "tiers": [{ "type": "return_of_capital" }, { "type": "split", "lp_share": 1, "gp_share": 0 }],
  "stated_outcomes": { "lp": { "xirr": 0.1 } } }
```
"#;
    let deal = uwmd_parse::Document::parse(text).unwrap();
    let report = uwmd_verify::verify(&deal, &uwmd_verify::Options::new());
    let of = |code| report.findings().find(|finding| finding.code() == code).unwrap();
    assert_eq!(of("AUD-24").location(), of("WF-PROCEDURE-REFUSES").location());
    let words = "2 rates of return, 10.0000% and 20.0000%, of which one is stated";
    assert!(of("AUD-24").message().contains(words), "{}", of("AUD-24"));
}

#[test]
fn the_check_counts_what_fails_and_what_is_in_doubt() {
    let text = r#"---
uw_version: "3.0"
---
```json uw:section=noi_model
{ "effective_gross_income": 1053001, "operating_expenses": 381001, "net_operating_income": 682000 }
```
```json uw:section=debt_structure
{ "loan_term_years": 10, "balloon_year": 7, "annual_debt_service": 1212, "monthly_debt_service": 101 }
```
"#;
    let deal = uwmd_parse::Document::parse(text).unwrap();
    let report = uwmd_verify::verify(&deal, &uwmd_verify::Options::new());
    let check = report.checks().iter().find(|check| check.name() == "arithmetic").unwrap();
    assert_eq!(check.detail(), "1 identity holds, 1 does not, 1 is in doubt");
}

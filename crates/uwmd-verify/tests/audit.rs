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

//! Where a person would see something other than what is read, and files as people save them.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use uwmd_parse::{ReadOptions, Severity, Verdict};
use uwmd_verify::{Area, Options, Report, verify_bytes};

const FRONTMATTER: &str = "---\nuw_version: '3.0'\ndeal_id: a\ncreated: b\nlast_modified: c\n\
                           property_address: d\nasset_class: land\n---\n";
const EXAMPLES: [&str; 2] = [
    include_str!("../../../docs/examples/multifamily.uwx.md"),
    include_str!("../../../docs/examples/multifamily-faulty.uwx.md"),
];

fn report(text: &str) -> Report {
    verify_bytes(text, &ReadOptions::new(), &Options::new())
}

/// The verdict on reading `body` with one sound block after it, and each warning as its code and
/// its line within `body`.
fn reading(body: &str) -> (Option<Verdict>, String) {
    let report =
        report(&format!("{FRONTMATTER}{body}\n```json uw:section=property\n{{\"a\": 60}}\n```\n"));
    let warnings = report
        .findings()
        .filter(|f| f.code().as_str().starts_with("READ-") && f.severity() == Severity::Warning)
        .map(|f| format!("{}@{}", f.code(), f.location().map_or(0, |at| at.line() - 8)));
    (report.verdict_on(Area::Reading), warnings.collect::<Vec<_>>().join(" "))
}

#[test]
fn figures_on_the_page_that_are_not_the_ones_read_leave_the_deal_unverifiable() {
    let cases = [
        ("  ```json uw:section=dcf\n  {}\n  ```", "READ-01@1"),
        ("> ```json uw:section=dcf\n> {}\n> ```", "READ-01@1"),
        ("1. ```json uw:section=dcf\n   {}\n   ```", "READ-01@1"),
        ("## DCF```json uw:section=dcf\n{}\n```", "READ-01@1"),
        ("~~~json uw:section=dcf\n{}\n~~~", "READ-01@1"),
        ("````json uw:section=dcf\n{}\n````", "READ-01@1"),
        ("``json uw:section=dcf\n{}\n``", "READ-01@1"),
        ("```JSON uw:section=dcf\n{}\n```", "READ-01@1"),
        ("```json uw:secton=dcf\n{}\n```", "READ-01@1"),
        ("```json\n{\n\"_meta\": {}\n}\n```", "READ-01@1"),
        ("<!--\n```json uw:section=dcf\n{}\n```\n-->", "READ-02@2"),
        ("<script>\n```json uw:section=dcf\n{}\n```\n</script>", "READ-02@2"),
        ("```\n```json uw:section=dcf\n{}\n```", "READ-02@2"),
        ("````md\n```json uw:section=property\n{\"a\": 999}\n```\n````", "READ-02@2 READ-04@2"),
        ("```json uw:section=property\n{\"a\": 999}\n```", "READ-04@1"),
        ("```json uw:section=stress_tests variant=a variant=b\n{}\n```", "READ-05@1"),
        (
            "```json uw:section=property superseded=true\n{\"_meta\": {\"lifecycle\": {\"superseded\": false}}}\n```",
            "READ-05@1",
        ),
        ("```json uw:section=dcf\u{a0}superseded=true\n{}\n```", "READ-05@1"),
        ("```json uw:section=stress_tests variant=a\u{2003}v=1\n{}\n```", "READ-05@1"),
        ("```json uw:section=rent-roll\n{}\n```", "READ-07@1"),
        ("```json uw:section=sources_and_uses\n{}\n```", "READ-07@1"),
        ("```json uw:section=valuaton\n{}\n```", "READ-07@1"),
        ("```json uw:section=mhc_sites\n{}\n```", "READ-07@1"),
        (
            "```json uw:section=dcf\n{\"_meta\": {\"lifecycle\": {\"revision\": 1}}}\n```\n\
             ```json uw:section=dcf superseded=true\n{\"_meta\": {\"lifecycle\": {\"revision\": 2}}}\n```",
            "READ-09@5",
        ),
        ("```json uw:section=rent_roll\n{\"tenants\": {\"a\": {}}}\n```", "READ-10@2"),
        ("```json uw:section=sources_uses\n{\"uses\": [{\"amount\": 1}]}\n```", "READ-10@2"),
    ];
    for (body, warnings) in cases {
        assert_eq!(reading(body), (Some(Verdict::Unverifiable), warnings.to_owned()), "{body}");
    }
}

#[test]
fn ordinary_markdown_raises_nothing() {
    let cases = [
        "A block opens with ```` ```json uw:section=dcf ````.",
        "`uw:section=dcf` names a section.",
        "```json\n{\"sample\": 1}\n```",
        "````md\n  ```json uw:section=dcf\n  {}\n  ```\n````",
        "<!-- a note -->\n<!--\n  ```json uw:section=dcf\n-->",
        "Open a block with ```json uw:section=dcf\nand write its object below.",
        "```json uw:section=rent_roll\n{\"tenants\": {}, \"units\": 60}\n```",
        "```json uw:section=dcf\n{\"_meta\": {\"lifecycle\": {\"revision\": 2}}}\n```\n\
         ```json uw:section=dcf superseded=true\n{\"_meta\": {\"lifecycle\": {\"revision\": 1}}}\n```",
        "```json uw:section=stress_tests superseded=true\n{}\n```\n\
         ```json uw:section=stress_tests variant=a\n{}\n```",
        "Write `<!--` to open a comment.",
        "```json uw:section=property\n{\"a\": 60}\n```",
        "```json uw:section=property superseded=true\n{\"a\": 999}\n```",
        "```json uw:section=lease_schedule\n{}\n```",
        "```json uw:section=x_valuation\n{}\n```",
    ];
    for body in cases {
        assert_eq!(reading(body), (Some(Verdict::Verified), String::new()), "{body}");
    }
}

#[test]
fn what_leaves_no_figure_in_doubt_is_only_pointed_out() {
    let history = "```json uw:section=dcf superseded=true\n{}\n```";
    assert_eq!(reading(history), (Some(Verdict::Verified), "READ-06@1".to_owned()));
    let variant = "```json uw:section=stress_tests variant=a superseded=true\n{}\n```\n\
                   ```json uw:section=stress_tests variant=b\n{}\n```";
    assert_eq!(reading(variant), (Some(Verdict::Verified), "READ-06@1".to_owned()));
    for (text, code) in [
        (format!("{FRONTMATTER}```json uw:section=dcf\n{{}}\n"), "READ-03"),
        ("---\nuw_version: '3.0'\n---\n```json uw:section=dcf\n{}\n```".to_owned(), "READ-08"),
    ] {
        let report = report(&text);
        assert!(report.findings().any(|finding| finding.code() == code), "{code}");
        assert_eq!(report.verdict_on(Area::Reading), Some(Verdict::Verified));
    }
}

#[test]
fn a_file_without_data_is_not_verified() {
    assert_eq!(report(FRONTMATTER).verdict(), Verdict::Unverifiable);
    assert_eq!(report("").verdict(), Verdict::Failed);
}

#[test]
fn every_rule_is_explained_once() {
    let mut codes = std::collections::HashSet::new();
    for rule in uwmd_verify::rules() {
        assert!(codes.insert(rule.code()), "{} is listed twice", rule.code());
        let texts = [rule.summary(), rule.rationale(), rule.remedy(), rule.reference()];
        assert!(texts.iter().all(|text| !text.is_empty()), "{} is not explained", rule.code());
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(3), failure_persistence: None, cases: 96, ..Default::default()
    })]

    #[test]
    fn crlf_and_a_byte_order_mark_change_no_verdict_and_no_place(
        example in prop::sample::select(&EXAMPLES[..]),
        line: prop::sample::Index,
        damage in 0..4,
    ) {
        let mut lines: Vec<_> = example.lines().map(str::to_owned).collect();
        let at = line.index(lines.len());
        lines[at] = match damage {
            0 => String::new(),
            1 => format!(" {}", lines[at]),
            2 => lines[at].replace(['1', '2', '3'], "7"),
            _ => lines[at].replace(": ", ": -"),
        };
        let outcome = |text: String| {
            let report = report(&text);
            let findings = report.findings().map(|finding| {
                (finding.code().clone(), finding.location().map(|at| (at.line(), at.column())))
            });
            (report.verdict(), findings.collect::<Vec<_>>())
        };
        prop_assert_eq!(outcome(format!("\u{feff}{}", lines.join("\r\n"))), outcome(lines.join("\n")));
    }
}

#[test]
fn a_deal_in_which_nothing_was_checked_is_not_verified() {
    let text = format!("{FRONTMATTER}```json uw:section=property\n{{\"a\": 60}}\n```\n");
    let report = verify_bytes(text, &ReadOptions::new(), &Options::new().integrity_only());
    assert_eq!((report.verdict(), report.integrity().is_ok()), (Verdict::Unverifiable, true));
}

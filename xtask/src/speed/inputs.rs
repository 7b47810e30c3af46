//! Deals that are large in one way each.

type Maker = fn(usize) -> String;

/// What there is much of, how much, and the deal.
pub(super) const ALL: [(&str, usize, Maker); 6] = [
    ("units", 100_000, units),
    ("keys", 100_000, keys),
    ("superseded blocks", 10_000, history),
    ("cash flows", 10_000, flows),
    ("findings of the standard", 10_000, findings),
    ("findings of the audit", 10_000, slips),
];

fn deal(blocks: impl IntoIterator<Item = String>) -> String {
    let head = "---\nuw_version: \"3.0\"\ndeal_id: large\nasset_class: multifamily\n\
                created: 2026-11-02T09:00:00Z\nlast_modified: 2026-11-02T09:00:00Z\n\
                property_address: 1 Example Street\n---\n";
    [head.to_owned()].into_iter().chain(blocks).collect()
}

fn block(section: &str, revision: usize, superseded: bool, members: &str) -> String {
    format!(
        r#"
```json uw:section={section}
{{
  "_meta": {{
    "section": "{section}",
    "provenance": {{ "source": "manual", "actor": "analyst", "timestamp": "2026-11-02T09:00:00Z" }},
    "quality": {{ "confidence": "high", "human_review_required": false }},
    "lifecycle": {{ "revision": {revision}, "superseded": {superseded} }}
  }},
  {members}
}}
```
"#
    )
}

fn rows(count: usize, row: impl Fn(usize) -> String) -> String {
    (0..count).map(row).collect::<Vec<_>>().join(",\n    ")
}

fn roll(count: usize, totals: &str, row: impl Fn(usize) -> String) -> String {
    let units = format!("\"total_units\": {count}");
    let members = format!("{units},{totals}\n  \"units\": [\n    {}\n  ]", rows(count, row));
    deal([block("property", 1, false, &units), block("rent_roll", 1, false, &members)])
}

fn units(count: usize) -> String {
    let totals = format!(
        r#" "occupied_units": {count}, "vacant_units": 0, "in_place_rent_monthly": {},"#,
        count * 1450
    );
    roll(count, &totals, |id| {
        format!(
            r#"{{ "unit_id": "{id}", "status": "occupied", "sqft": 820, "monthly_rent": 1450, "market_rent": 1500, "lease_end": "2027-03-31" }}"#
        )
    })
}

fn keys(count: usize) -> String {
    let lines = rows(count, |id| format!("\"line_{id}\": 10"));
    let members = format!(
        "\"expenses\": {{\n    {lines},\n    \"total_operating_expenses\": {}\n  }}",
        count * 10
    );
    deal([block("noi_model", 1, false, &members)])
}

fn history(count: usize) -> String {
    let revision =
        |n| block("valuation", n + 1, n < count, &format!("\"purchase_price\": {}", 7_000_000 + n));
    deal((0..=count).map(revision))
}

/// One outlay, and then 100 every few days.
fn flows(count: usize) -> String {
    let series = rows(count, |n| {
        let (year, month, day) = (2027 + n / 336, n / 28 % 12 + 1, n % 28 + 1);
        let amount = if n == 0 { -50 * count as i64 } else { 100 };
        format!(r#"{{ "date": "{year}-{month:02}-{day:02}", "amount": {amount} }}"#)
    });
    let stated =
        format!(r#""stated_metrics": {{ "total_net": {}, "xirr": 0.1 }}"#, 50 * count - 100);
    deal([block(
        "cash_flow_series",
        1,
        false,
        &format!("{stated},\n  \"series\": [\n    {series}\n  ]"),
    )])
}

fn findings(count: usize) -> String {
    roll(count, "", |id| format!(r#"{{ "unit_id": "{id}", "sqft": 820 }}"#)).replacen(
        "  \"total_units\"",
        &format!(
            "  \"_overrides\": [\n    {}\n  ],\n  \"total_units\"",
            rows(count, |id| format!(r#"{{ "path": "a{id}", "confidence": "sure" }}"#))
        ),
        1,
    )
}

fn slips(count: usize) -> String {
    roll(count, "", |id| format!(r#"{{ "unit_id": "{id}", "monthly_rent": "$1,450" }}"#))
}

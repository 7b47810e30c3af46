use uwmd_calc::cash_flow::Declaration;
use uwmd_parse::{Document, JsonFile};

const DEAL: &str = r#"---
uw_version: "3.0"
---
```json uw:section=cash_flow_series variant=flat
{ "day_count": "30/360us",
  "series": [{ "date": "2026-01-01", "amount": 10 }, { "date": "2026-07-01", "amount": 11 }] }
```
```json uw:section=cash_flow_series variant=base
{ "series": [{ "date": "2026-01-01", "amount": -300 }, { "date": "2027-01-01", "amount": 400 }] }
```
```json uw:section=cash_flow_series variant=broken
{ "series": [{ "date": "2026-01-01", "amount": "-300" }] }
```
"#;

fn evaluate(members: &str, overrides: &[(usize, f64)]) -> Result<f64, &'static str> {
    let request = format!(r#"{{ "series_path": "cash_flow_series", {members} }}"#);
    let (request, deal) = (JsonFile::parse(request).unwrap(), Document::parse(DEAL).unwrap());
    let declaration = Declaration::read(request.root());
    declaration.and_then(|it| it.evaluate(&deal, overrides)).map_err(|error| error.code())
}

#[test]
fn a_metric_is_rounded_by_its_unit_unless_places_are_declared() {
    for (members, expected) in [
        (r#""metric": "total_net""#, 100.0),
        (r#""metric": "moic""#, 1.3333),
        (r#""metric": "xirr""#, 0.333333),
        (r#""metric": "xirr", "rate": 0.1"#, 0.333333),
        (r#""metric": "xnpv", "rate": 0.1"#, 63.64),
        (r#""metric": "moic", "unit": "$""#, 1.33),
        (r#""metric": "moic", "unit": "times""#, 1.333333),
        (r#""metric": "moic", "unit": "$", "round_to": 1"#, 1.3),
        (r#""metric": "xnpv", "rate": 0.21, "variant": "flat""#, 20.0),
    ] {
        assert_eq!(evaluate(members, &[]), Ok(expected), "{members}");
    }
}

#[test]
fn an_override_shadows_a_row_that_exists() {
    assert_eq!(evaluate(r#""metric": "xirr""#, &[(1, 330.0)]), Ok(0.1));
    assert_eq!(evaluate(r#""metric": "xirr""#, &[(2, 330.0)]), Err("CALC-CF-SERIES"));
}

#[test]
fn each_refusal_has_its_code() {
    for (members, code) in [
        (r#""metric": "xirr", "variant": "upside""#, "CALC-CF-SERIES"),
        (r#""metric": "total_net", "variant": "broken""#, "CALC-CF-SERIES"),
        (r#""metric": "xirr", "variant": "flat""#, "CALC-XIRR-DIVERGE"),
        (r#""metric": "moic", "variant": "flat""#, "CALC-DIV-ZERO"),
        (r#""metric": "irr""#, "CALC-TYPE-001"),
        (r#""metric": "xnpv""#, "CALC-TYPE-001"),
        (r#""metric": "xnpv", "rate": -1"#, "CALC-TYPE-001"),
        (r#""metric": "moic", "round_to": 13"#, "CALC-TYPE-001"),
    ] {
        assert_eq!(evaluate(members, &[]), Err(code), "{members}");
    }
}

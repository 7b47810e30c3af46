//! The comparisons. Each gives the differences that it found: none means that the case holds.

use serde_json::Value;

use super::mask;
use super::project::rows;

/// Protocol II.6a.3: objects may hold more than the baseline, arrays may not.
pub(crate) fn json_subset(expected: &Value, actual: &Value) -> Vec<String> {
    let mut differences = Vec::new();
    subset_at("$", expected, actual, &mut differences);
    differences
}

fn subset_at(path: &str, expected: &Value, actual: &Value, out: &mut Vec<String>) {
    match (expected, actual) {
        (Value::Object(expected), Value::Object(actual)) => {
            for (name, expected) in expected {
                let path = format!("{path}.{name}");
                match actual.get(name) {
                    Some(actual) => subset_at(&path, expected, actual, out),
                    None => out.push(format!("{path}: expected {}, got nothing", brief(expected))),
                }
            }
        }
        (Value::Array(wanted), Value::Array(got)) if wanted.len() == got.len() => {
            for (index, (expected, actual)) in wanted.iter().zip(got).enumerate() {
                subset_at(&format!("{path}[{index}]"), expected, actual, out);
            }
        }
        (Value::Array(wanted), Value::Array(got)) => out.push(format!(
            "{path}: expected {} items, got {}\n  expected {}\n  got      {}",
            wanted.len(),
            got.len(),
            brief(expected),
            brief(actual),
        )),
        (Value::Number(wanted), Value::Number(got)) if wanted.as_f64() == got.as_f64() => {}
        _ if expected == actual => {}
        _ => out.push(format!("{path}: expected {}, got {}", brief(expected), brief(actual))),
    }
}

/// Equal but for volatile values, line endings and trailing blank lines.
pub(crate) fn text(expected: &str, actual: &str) -> Vec<String> {
    let (expected, actual) = (mask::text(expected.trim_end()), mask::text(actual.trim_end()));
    let (mut wanted, mut got) = (expected.lines(), actual.lines());
    let show = |line: Option<&str>| line.map_or("the end".to_owned(), |line| format!("{line:?}"));
    (1..)
        .map(|number| (number, wanted.next(), got.next()))
        .take_while(|(_, wanted, got)| wanted.is_some() || got.is_some())
        .find(|(_, wanted, got)| wanted != got)
        .map(|(number, wanted, got)| {
            format!("line {number}: expected {}, got {}", show(wanted), show(got))
        })
        .into_iter()
        .collect()
}

/// `actual` is a projection that has `codes`.
pub(crate) fn verdict_codes(expected: &Value, actual: &Value) -> Vec<String> {
    const EQUAL: [&str; 3] = ["verdict", "refused_code", "recomputed_ids"];
    const CODES: [&str; 3] = ["expected_code", "expected_codes", "absent_codes"];
    if EQUAL.iter().chain(&CODES).all(|name| expected.get(name).is_none()) {
        return vec!["the baseline names no verdict and no code".to_owned()];
    }
    let mut out = Vec::new();
    for name in EQUAL {
        match expected.get(name) {
            Some(expected) => subset_at(name, expected, &actual[name], &mut out),
            None if name == "refused_code" && !actual[name].is_null() => {
                out.push(format!("refused with {}", actual[name]));
            }
            None => {}
        }
    }
    let codes = &actual["codes"];
    let single = expected.get("expected_code").filter(|code| !code.is_null());
    for code in rows(&expected["expected_codes"]).iter().chain(single) {
        if !rows(codes).contains(code) {
            out.push(format!("{code} is not among {}", brief(codes)));
        }
    }
    let present = rows(&expected["absent_codes"]).iter().filter(|code| rows(codes).contains(code));
    out.extend(present.map(|code| format!("{code} must be absent")));
    out
}

/// `actual` is a stated-metrics report.
pub(crate) fn statement_states(expected: &Value, actual: &Value) -> Vec<String> {
    let Some(evidence) = actual["evidence"].as_array() else {
        return vec![format!("expected `evidence`, got {}", brief(actual))];
    };
    if ["expect", "absent", "failed"].iter().all(|name| expected.get(name).is_none()) {
        return vec!["the baseline names no statement".to_owned()];
    }
    let states_at = |path: &Value| -> Vec<Value> {
        evidence.iter().filter(|row| row["path"] == *path).map(|row| row["state"].clone()).collect()
    };
    let present = rows(&expected["expect"]).iter().map(|row| (&row["path"], row.get("state")));
    let absent = rows(&expected["absent"]).iter().map(|path| (path, None));
    let mut out = Vec::new();
    for (path, state) in present.chain(absent) {
        let (wanted, got) = (Vec::from_iter(state.cloned()), states_at(path));
        if wanted != got {
            out.push(format!("{path}: expected {}, got {}", Value::from(wanted), Value::from(got)));
        }
    }
    if let Some(failed) = expected.get("failed") {
        subset_at("counts.failed", failed, &actual["counts"]["failed"], &mut out);
    }
    out
}

/// A value on one line, cut short.
pub(crate) fn brief(value: &impl ToString) -> String {
    const LONGEST: usize = 600;
    let text = value.to_string();
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_subset_allows_more_members_and_other_spellings_of_a_number() {
        let actual = json!({ "a": [{ "b": 1.0, "c": 2 }], "d": null });
        assert!(json_subset(&json!({ "a": [{ "b": 1 }] }), &actual).is_empty());
    }

    #[test]
    fn a_subset_fails_on_each_kind_of_difference() {
        let actual = json!({ "a": [1, 2], "b": 0.1, "c": null });
        for (expected, difference) in [
            (json!({ "a": [1] }), "$.a: expected 1 items, got 2"),
            (json!({ "a": [1, 3] }), "$.a[1]: expected 3, got 2"),
            (json!({ "b": 0.100_000_000_000_000_02 }), "$.b: expected 0.10000000000000002"),
            (json!({ "b": "0.1" }), "$.b: expected \"0.1\", got 0.1"),
            (json!({ "c": {} }), "$.c: expected {}, got null"),
            (json!({ "d": null }), "$.d: expected null, got nothing"),
        ] {
            let found = json_subset(&expected, &actual);
            assert!(matches!(&found[..], [one] if one.starts_with(difference)), "{found:?}");
        }
    }

    #[test]
    fn text_masks_the_clock_and_the_hash_but_not_the_parent() {
        let deal = |time: &str, parent: &str| {
            format!(
                "last_modified: {time}\n```json uw:section=a ts={time} v=1\n\
                 \"timestamp\": \"{time}\", \"content_hash\": \"{time}\",\n\"parent_hash\": \"{parent}\"\n"
            )
        };
        assert!(text(&deal("1", "p"), &deal("2", "p")).is_empty());
        assert!(text(&deal("1", "p"), &deal("1", "q"))[0].starts_with("line 4:"));
        assert_eq!(text("a", "a\nb"), ["line 2: expected the end, got \"b\""]);
    }

    #[test]
    fn verdicts_and_codes_can_each_fail() {
        let actual = json!({ "verdict": "failed", "codes": ["A", "B"], "recomputed_ids": ["x"] });
        let holds = json!({ "verdict": "failed", "expected_code": "A", "absent_codes": ["C"] });
        assert!(verdict_codes(&holds, &actual).is_empty());
        for expected in [
            json!({ "verdict": "verified" }),
            json!({ "expected_code": "C" }),
            json!({ "expected_codes": ["A", "C"] }),
            json!({ "absent_codes": ["B"] }),
            json!({ "recomputed_ids": [] }),
            json!({ "refused_code": "R" }),
            json!({ "why": "says nothing" }),
        ] {
            assert_eq!(verdict_codes(&expected, &actual).len(), 1, "{expected}");
        }
        let refusal = json!({ "codes": [], "refused_code": "R" });
        assert_eq!(verdict_codes(&json!({ "absent_codes": ["A"] }), &refusal).len(), 1);
    }

    #[test]
    fn statements_must_be_there_once_in_their_state() {
        let row = |path, state| json!({ "path": path, "state": state });
        let evidence = [row("a", "failed"), row("b", "verified"), row("b", "verified")];
        let actual = json!({ "evidence": evidence, "counts": { "failed": 1 } });
        let holds = json!({ "expect": [row("a", "failed")], "absent": ["c"], "failed": 1 });
        assert!(statement_states(&holds, &actual).is_empty());
        for expected in [
            json!({ "expect": [row("a", "verified")] }),
            json!({ "expect": [row("b", "verified")] }),
            json!({ "expect": [row("c", "verified")] }),
            json!({ "absent": ["a"] }),
            json!({ "failed": 0 }),
            json!({}),
        ] {
            assert_eq!(statement_states(&expected, &actual).len(), 1, "{expected}");
        }
    }
}

//! Comparing renders. Their wording is each implementation's own; their figures are not.

use serde_json::Value;

use super::project::rows;

/// Every figure of `expected` is in `actual`, with the same unit. Lines that quote a validator's
/// message are left out, since other cases compare those by their codes.
pub(crate) fn figures(expected: &str, actual: &str) -> Vec<String> {
    let is_message =
        |line: &&str| ["[INFO]", "[WARNING]", "[ERROR]"].iter().any(|m| line.contains(m));
    let shown: Vec<_> = words(actual).filter_map(figure).collect();
    let wanted = expected.lines().filter(|line| !is_message(line)).flat_map(words);
    let wanted: Vec<_> = wanted.filter_map(|word| Some((word, figure(word)?))).collect();
    if wanted.is_empty() {
        return vec!["the baseline has no figure to compare".to_owned()];
    }
    let missing = wanted.into_iter().filter(|(_, figure)| !shown.contains(figure));
    missing.map(|(word, _)| format!("the figure {word} is not shown")).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_ascii_whitespace() || "|()=;*/\"".contains(c));
    words.map(|word| word.trim_end_matches(['.', ',', ':']))
}

/// The unit's mark and the value of a word such as `$7,200,000`, `5.51%`, `1.4x` or `48`.
fn figure(word: &str) -> Option<(String, f64)> {
    let (mark, digits): (String, String) = word.chars().partition(|&c| "$%x".contains(c));
    let digits = digits.replace(',', "");
    digits.ends_with(|c: char| c.is_ascii_digit()).then_some((mark, digits.parse().ok()?))
}

/// Each of `contains` is in `actual`, and none of `lacks`.
pub(crate) fn phrases(expected: &Value, actual: &str) -> Vec<String> {
    let list = |name| rows(&expected[name]).iter().filter_map(Value::as_str);
    if list("contains").next().is_none() {
        return vec!["the baseline has nothing under `contains`".to_owned()];
    }
    let missing = list("contains").filter(|it| !actual.contains(it));
    let unwanted = list("lacks").filter(|it| actual.contains(it));
    let missing = missing.map(|it| format!("{it:?} is not shown"));
    missing.chain(unwanted.map(|it| format!("{it:?} must not be shown"))).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_figure_must_have_its_value_and_its_unit() {
        let baseline = "| Price | $7,200,000 |\nEM=1.4x, cap 5.51%.\n[INFO] older than 14 days";
        assert!(figures(baseline, "5.51% of $7,200,000 (1.400x)").is_empty());
        for wrong in ["5.51% $7,200,001 1.4x", "5.51% 7,200,000 1.4x", "5.5% $7,200,000 1.4x"] {
            assert_eq!(figures(baseline, wrong).len(), 1, "{wrong}");
        }
        assert_eq!(figures("n/a", "n/a").len(), 1);
    }

    #[test]
    fn phrases_can_be_missing_or_unwanted() {
        let baseline = json!({ "contains": ["£1"], "lacks": ["$"] });
        assert!(phrases(&baseline, "£1").is_empty());
        assert_eq!(phrases(&baseline, "$1").len(), 2);
        assert_eq!(phrases(&json!({}), "").len(), 1);
    }
}

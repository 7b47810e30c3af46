//! Version ranges, in the notation of npm: `^4.0.0`, `>=0.1.0 <1.0.0`, `1.x || 2.0.0 - 2.4`.

use semver::{Version, VersionReq};

/// Whether `version` is in `range`; `None` if `range` is no range.
pub(super) fn admits(range: &str, version: &Version) -> Option<bool> {
    range.split("||").try_fold(false, |admitted, alternative| {
        Some(requirement(alternative)?.matches(version) || admitted)
    })
}

/// Says why `version` is not admitted, to follow "`requires_protocol` is `^3`, ".
pub(super) fn objection(range: &str, subject: &str, version: &Version) -> Option<String> {
    match admits(range, version) {
        Some(true) => None,
        Some(false) => Some(format!("which does not admit {subject} {version}")),
        None => Some("which is not a version range".to_owned()),
    }
}

/// Cargo's notation differs in its commas, in having no `a - b`, and in taking `1.2.0` for `^1.2.0`.
fn requirement(alternative: &str) -> Option<VersionReq> {
    let is_operator = |c: char| "<>=^~".contains(c);
    let mut comparators = Vec::new();
    let mut words = alternative.split_whitespace().peekable();
    words.peek()?;
    while let Some(word) = words.next() {
        let (operator, bound) = word.split_at(word.find(|c| !is_operator(c)).unwrap_or(word.len()));
        let bound = if bound.is_empty() { words.next()? } else { bound };
        let bound = bound.strip_prefix('v').unwrap_or(bound);
        match operator {
            "" | "=" | ">=" if matches!(bound, "*" | "x" | "X") => {}
            "" if words.next_if_eq(&"-").is_some() => {
                comparators.extend([format!(">={bound}"), format!("<={}", words.next()?)]);
            }
            "" => comparators.push(format!("={bound}")),
            _ => comparators.push(format!("{operator}{bound}")),
        }
    }
    let comparators = comparators.iter().map(|text| text.parse().ok()).collect::<Option<_>>()?;
    Some(VersionReq { comparators })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_mean_what_they_mean_to_npm() {
        let verdict = |range| admits(range, &Version::new(4, 1, 0));
        let admitting = ["^4", "^4.0.0", "~4.1", "4.1.0", "4", "4.x", "*", ">= 4.0 <5", "3 || 4"];
        for range in admitting.into_iter().chain(["4.0.0 - 4.1", "v4.1.0", ">4.0", "<=4.1"]) {
            assert_eq!(verdict(range), Some(true), "{range}");
        }
        for range in ["4.0.0", "4.0", "~4.0.0", "^3", ">4.1", "<4.1.0", "3.0.0 - 4.0", ">=4 <4.1"] {
            assert_eq!(verdict(range), Some(false), "{range}");
        }
        for range in ["", "latest", ">=", "^4 ||", "4 -", "^4 || new", "=>4"] {
            assert_eq!(verdict(range), None, "{range}");
        }
    }
}

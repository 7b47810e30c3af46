//! Each code of the standard has a case where it fires, and one where it does not.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use serde::Serialize;
use serde_json::Value;

use super::{EXEMPTIONS, Rule};
use crate::implementation::Response;

#[derive(Debug, Default, Serialize)]
pub(crate) struct Coverage {
    covered: usize,
    exempt: usize,
    /// What is wrong, by code.
    pub(crate) gaps: BTreeMap<String, String>,
}

impl Coverage {
    /// `exemptions` gives, by code, the reason why no command can reach it.
    pub(super) fn of(
        rules: &[Rule],
        exemptions: &BTreeMap<String, String>,
        scenarios: &[(&str, Response)],
    ) -> Self {
        let scenarios: Vec<_> = scenarios.iter().map(|(name, out)| (slug(name), out)).collect();
        let standard = || rules.iter().filter(|rule| rule.is_of_the_standard());
        let mut coverage = Self::default();
        for Rule { code, .. } in standard() {
            let faults = [true, false].map(|fires| fault(code, fires, &scenarios));
            let gap = match (exemptions.contains_key(code), faults) {
                (true, [None, _]) => format!("a case reaches it; remove it from {EXEMPTIONS}"),
                (true, _) => {
                    coverage.exempt += 1;
                    continue;
                }
                (false, [None, None]) => {
                    coverage.covered += 1;
                    continue;
                }
                (false, faults) => faults.into_iter().flatten().collect::<Vec<_>>().join("; "),
            };
            coverage.gaps.insert(code.clone(), gap);
        }
        for code in exemptions.keys().filter(|code| standard().all(|rule| rule.code != **code)) {
            coverage.gaps.insert(code.clone(), format!("{EXEMPTIONS} lists a code that is gone"));
        }
        coverage
    }
}

/// What is wrong with the cases in which `code` should fire, or with those in which it should not.
fn fault(code: &str, fires: bool, scenarios: &[(String, &Response)]) -> Option<String> {
    let prefix = format!("{}-{}", slug(code), if fires { "fires" } else { "holds" });
    let mut named = scenarios.iter().filter(|(name, _)| name.starts_with(&prefix)).peekable();
    if named.peek().is_none() {
        return Some(format!("no case {prefix} ran"));
    }
    let (name, _) = named.find(|(_, response)| reports(response, code) != fires)?;
    Some(format!("{name} {} it", if fires { "does not report" } else { "reports" }))
}

fn slug(name: &str) -> String {
    name.to_ascii_lowercase().replace('_', "-")
}

/// A JSON answer reports a code in a `code` member; an answer for people, as a word of its own.
fn reports(response: &Response, code: &str) -> bool {
    if let Ok(json) = serde_json::from_slice(&response.stdout) {
        return has_code(&json, code);
    }
    let is_in_code = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
    [&*String::from_utf8_lossy(&response.stdout), &response.stderr]
        .iter()
        .any(|text| text.split(|c| !is_in_code(c)).any(|word| word == code))
}

fn has_code(value: &Value, code: &str) -> bool {
    match value {
        Value::Array(items) => items.iter().any(|item| has_code(item, code)),
        Value::Object(members) => members.iter().any(|(name, member)| match name.as_str() {
            "code" => member == code,
            // It lists the checks that ran, whatever they found.
            "coverage" => false,
            _ => has_code(member, code),
        }),
        _ => false,
    }
}

impl Display for Coverage {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.gaps.iter().try_for_each(|(code, gap)| writeln!(f, "FAILED rule {code}: {gap}"))?;
        writeln!(
            f,
            "Codes of the standard: {} fire and hold, {} no command reaches, {} lack a case",
            self.covered,
            self.exempt,
            self.gaps.len(),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FOUND: &str = r#"{"issues":[{"code":"A_B"}]}"#;
    const CLEAN: &str = r#"{"issues":[{"message":"A_B"}],"coverage":[{"code":"A_B"}]}"#;

    fn gaps(exempt: &[&str], outputs: &[(&'static str, &str)]) -> Vec<String> {
        let rule = |code: &str, reference: &str| Rule {
            code: code.to_owned(),
            reference: reference.to_owned(),
            ..Rule::default()
        };
        let respond = |text: &str| Response { stdout: text.into(), ..Response::default() };
        let scenarios: Vec<_> = outputs.iter().map(|&(name, text)| (name, respond(text))).collect();
        let exemptions = exempt.iter().map(|&code| (code.to_owned(), String::new())).collect();
        let rules = [rule("A_B", "Format 1"), rule("OURS-01", "uwmd")];
        Coverage::of(&rules, &exemptions, &scenarios).gaps.into_values().collect()
    }

    #[test]
    fn a_code_needs_both_cases_and_each_must_do_as_it_is_named() {
        assert!(gaps(&[], &[("a-b-fires-twice", FOUND), ("a_b-holds", CLEAN)]).is_empty());
        assert!(gaps(&[], &[("a-b-fires", "error[A_B]"), ("a-b-holds", "A_BC")]).is_empty());
        assert_eq!(gaps(&[], &[("a-b-fires", FOUND)]), ["no case a-b-holds ran"]);
        assert_eq!(
            gaps(&[], &[("a-b-fires", CLEAN), ("a-b-holds", FOUND)]),
            ["a-b-fires does not report it; a-b-holds reports it"],
        );
    }

    #[test]
    fn an_exemption_must_be_needed() {
        assert!(gaps(&["A_B"], &[]).is_empty());
        assert_eq!(gaps(&["A_B"], &[("a-b-fires", FOUND)]).len(), 1);
        assert_eq!(gaps(&["A_B", "GONE"], &[]).len(), 1);
    }
}

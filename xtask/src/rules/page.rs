//! The text of `docs/rules.md`.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use super::Rule;

const INTRODUCTION: &str = "\
# Rules

Every code that uwmd reports. `uwmd explain CODE` prints the same entry.
`cargo xtask rules` writes this page from the catalogue in the code: change the rule, not the page.
";

pub(super) struct Page<'a>(pub(super) &'a [Rule]);

impl Display for Page<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut families = BTreeMap::<&str, Vec<&Rule>>::new();
        for rule in self.0 {
            let family = rule.code.split(['-', '_']).next().unwrap_or_default();
            families.entry(family).or_default().push(rule);
        }
        writeln!(f, "{INTRODUCTION}\n| Family | Codes | Defined by |\n|---|---|---|")?;
        for (family, rules) in &families {
            let standard = rules.iter().filter(|rule| rule.is_of_the_standard()).count();
            let source = match standard {
                0 => "uwmd",
                _ if standard == rules.len() => "the standard",
                _ => "the standard and uwmd",
            };
            writeln!(f, "| [{family}](#{}) | {} | {source} |", family.to_lowercase(), rules.len())?;
        }
        for (family, rules) in &families {
            writeln!(f, "\n## {family}")?;
            for Rule { code, severity, checks, why, mend, reference } in rules {
                writeln!(f, "\n### {code}\n\n{}\n", prose(checks))?;
                writeln!(f, "- **Why:** {}\n- **Mend:** {}", prose(why), prose(mend))?;
                writeln!(f, "- **Severity:** {severity}. **Source:** {reference}.")?;
            }
        }
        Ok(())
    }
}

/// Escapes what Markdown would take for a tag or for emphasis, outside code spans.
fn prose(text: &str) -> String {
    let escape = |(index, piece): (usize, &str)| match index % 2 {
        0 => piece.replace('<', "\\<").replace('*', "\\*"),
        _ => piece.to_owned(),
    };
    text.split('`').enumerate().map(escape).collect::<Vec<_>>().join("`")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_are_grouped_by_family_and_keep_their_text() {
        let rule = |code: &str| Rule {
            code: code.to_owned(),
            checks: "a <name> or `<name>`".to_owned(),
            reference: "Format 2".to_owned(),
            ..Rule::default()
        };
        let page = Page(&[rule("META-01"), rule("CC-01"), rule("META_MISSING")]).to_string();
        let headings: Vec<_> = page.lines().filter(|line| line.starts_with("##")).collect();
        assert_eq!(headings, ["## CC", "### CC-01", "## META", "### META-01", "### META_MISSING"]);
        assert!(page.contains("| [META](#meta) | 2 | the standard |"));
        assert!(page.contains("a \\<name> or `<name>`"));
    }
}

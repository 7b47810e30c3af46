//! Groups of figures in a shape that the standard's rules pass over.

use uwmd_parse::{Document, Finding, Value};

use super::MISSHAPEN;

/// The members that rules look inside but no code holds to a shape: a section, its lists and its
/// objects.
const GROUPS: [(&str, &[&str], &[&str]); 5] = [
    ("rent_roll", &["tenants", "units"], &[]),
    ("noi_model", &[], &["income", "expenses"]),
    ("debt_structure", &[], &["sizing_metrics"]),
    ("sources_uses", &[], &["sources", "uses", "equity_metrics"]),
    ("dcf", &[], &["exit_analysis", "returns"]),
];

pub(super) fn check(deal: &Document, findings: &mut Vec<Finding>) {
    findings.extend(misshapen(deal.frontmatter(), "quick_metrics", false));
    for (section, lists, objects) in GROUPS {
        for content in deal.current(section).map(|block| block.content()) {
            findings.extend(lists.iter().filter_map(|name| misshapen(content, name, true)));
            findings.extend(objects.iter().filter_map(|name| misshapen(content, name, false)));
        }
    }
}

/// Only a collection with something in it hides anything.
fn misshapen(parent: Value<'_>, name: &str, is_list: bool) -> Option<Finding> {
    let group = parent.get(name).filter(|group| group.children().next().is_some())?;
    let (is, wanted) = if is_list { ("an object", "a list") } else { ("a list", "an object") };
    (group.is_array() != is_list).then(|| {
        let message = format!("`{name}` is {is}, not {wanted}, so the standard's rules skip it");
        MISSHAPEN.finding(message).at(group)
    })
}

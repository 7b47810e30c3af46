//! Names that a module reads but that nothing will ever supply. They are `null`, so a rule that
//! rests on one would pass every deal.

use std::collections::BTreeSet;

use uwmd_calc::metrics;
use uwmd_parse::{AssetClass, Finding, STANDARD_SECTIONS};

use super::Module;
use super::manifest::{WITHOUT_EFFECT, text};

impl Module {
    /// The ids of its sections and calculations.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.list("sections").chain(self.list("calculations")).map(|entry| text(entry, "id"))
    }

    /// A finding for each name that a formula or rule reads, that is neither `declared` nor
    /// stated, and that is a metric's id or a slip away from a known name. Any other may be a key
    /// that some deals have.
    pub(super) fn stray_reads(
        &self,
        declared: &BTreeSet<&str>,
        is_stated: impl Fn(&str) -> bool,
    ) -> Vec<Finding> {
        let formulas = self.calculations().map(|(entry, it)| (entry, "formula", it.expression()));
        let rules = self.rules().map(|(entry, rule)| (entry, "rule", rule));
        let mut findings = Vec::new();
        for (entry, member, expression) in formulas.chain(rules) {
            let mut names: BTreeSet<_> =
                expression.references().iter().map(|it| it.head()).collect();
            names.retain(|it| {
                !(declared.contains(it) || STANDARD_SECTIONS.contains(it) || is_stated(it))
            });
            for name in names {
                findings.extend(remedy(name, declared).map(|remedy| {
                    let message = format!("nothing supplies `{name}`, so this {member} reads null");
                    WITHOUT_EFFECT.finding(message).at_member(entry, member).with_remedy(remedy)
                }));
            }
        }
        findings
    }
}

fn remedy(name: &str, declared: &BTreeSet<&str>) -> Option<String> {
    if AssetClass::ALL.iter().any(|&class| metrics::find(class, name).is_some()) {
        return Some(format!(
            "A module cannot read the standard's metrics. Declare a calculation `{name}`; \
             `uwmd why` shows the formula."
        ));
    }
    // Comparing two names costs the product of their lengths, so long ones must match exactly.
    let slips = if name.len() > 64 { 0 } else { (name.len() / 6).min(2) };
    let is_near = |known: &&&str| {
        slips > 0
            && known.len().abs_diff(name.len()) <= slips
            && strsim::osa_distance(name, known) <= slips
    };
    let meant = STANDARD_SECTIONS.iter().chain(declared).find(is_near)?;
    Some(format!("If you mean `{meant}`, write that."))
}

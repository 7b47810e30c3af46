//! Facts that two sections both state: CC-01 to CC-17 (Format 5.3).

mod coverage;
mod figures;
mod loan;
mod property;
mod run;

use std::collections::BTreeMap;

pub use coverage::{Coverage, Skip, SkipReason};
pub(crate) use property::lacks_property;
use run::{Outcome, Run};
use uwmd_parse::{Block, Document, Finding, Rule, Section, Unresolved};

const UNRESOLVED: Rule = Rule::info("CC-16", "Format 5.3")
    .checks("One block can be chosen from each section that a cross-check reads.")
    .why("Otherwise the checks on that section compare nothing, however wrong its figures are.")
    .mend(CHOOSE);
const NOT_A_NUMBER: Rule = Rule::warning("UNCHECKED-01", "uwmd; Format 5.3")
    .checks("A figure that a cross-check reads is a number.")
    .why("The standard skips a figure written as text, although a person would read and trust it.")
    .mend("Write a plain number, without quotes, separators or a currency sign.");
const UNCHOSEN: Rule = Rule::warning("UNCHECKED-02", "uwmd; Format 5.3")
    .checks("A figure that a cross-check reads is not in a section whose variants do not resolve.")
    .why(
        "The standard only notes this, so the figure could contradict the rest of the deal unseen.",
    )
    .mend(CHOOSE);
const CHOOSE: &str = "Give exactly one block `\"_role\": \"primary\"` (`senior` for a \
         loan), or name one variant `default`.";

pub(crate) const RULES: &[&[Rule]] =
    &[&[UNRESOLVED, NOT_A_NUMBER, UNCHOSEN], figures::RULES, loan::RULES, property::RULES];

type CrossCheck = (Rule, &'static str, fn(&mut Run<'_>) -> Outcome);

const CHECKS: [CrossCheck; 16] = [
    (figures::RENT, "gross potential rent", figures::potential_rent),
    (loan::LTV, "loan to value", loan::loan_to_value),
    (loan::SENIOR, "senior loan", loan::senior),
    (figures::BALANCE, "sources and uses", figures::balance),
    (figures::SIZING_NOI, "NOI for the loan", figures::sizing_noi),
    (figures::FIRST_YEAR, "first-year NOI", figures::first_year),
    (figures::EXIT_CAP, "exit cap rate", figures::exit_cap),
    (figures::APPRAISAL, "appraised value", figures::appraisal),
    (figures::DEBT_SERVICE, "debt service", figures::debt_service),
    (figures::PRICE, "price in the uses", figures::price),
    (property::MIXED_USE, "components", property::mixed_use),
    (property::FOOTING, "NOI of the components", property::footing),
    (property::SIZE, "property size", property::size),
    (property::PRESENCE, "property section", property::presence),
    (figures::STABILIZED, "stabilized NOI", figures::stabilized),
    (figures::SUMMARY_PRICE, "price in the summary", figures::summary_price),
];

/// Runs every cross-check. Gives the coverage, and the CC-16 notes, which come after all other
/// issues.
pub(crate) fn check(deal: &Document, findings: &mut Vec<Finding>) -> (Vec<Coverage>, Vec<Finding>) {
    let mut coverage = Vec::with_capacity(CHECKS.len());
    let mut unresolved = BTreeMap::new();
    for (rule, subject, check) in CHECKS {
        let mut run = Run::new(deal, rule);
        let skip = check(&mut run).err();
        findings.append(&mut run.findings);
        for (section, cause) in run.unresolved {
            let (_, _, codes) =
                unresolved.entry(section.id()).or_insert((section, cause, Vec::new()));
            codes.push(rule.code());
            codes.dedup();
        }
        // An obstacle does not matter to a check that had no work to do.
        let is_moot = |skip: &Skip| {
            matches!(skip.reason(), SkipReason::SectionAbsent | SkipReason::NotApplicable)
        };
        let obstacle = run.obstacle.filter(|_| !skip.as_ref().is_some_and(is_moot));
        coverage.push(Coverage {
            code: rule.code(),
            subject,
            skip,
            resolutions: run.resolutions,
            obstacle,
        });
    }
    let notes =
        unresolved.into_values().map(|(section, cause, codes)| note(section, cause, &codes));
    (coverage, notes.collect())
}

/// CC-16.
fn note(section: Section<'_>, cause: Unresolved, codes: &[&str]) -> Finding {
    const SHOWN: usize = 8;
    let mut variants: Vec<_> = section.blocks().take(SHOWN).map(Block::variant_key).collect();
    variants.extend((section.blocks().len() > SHOWN).then_some("…"));
    let (id, variants, codes) = (section.id(), variants.join(", "), codes.join(", "));
    let message = format!("{codes} cannot choose a block of `{id}` ({variants}): {cause}");
    section.blocks().take(1).fold(UNRESOLVED.finding(message), Finding::at_block)
}

//! The identities, one file a subject.

mod context;
mod dcf;
mod debt;
mod exit;
mod headline;
mod interest_only;
mod lease_up;
mod lines;
mod loan;
mod operations;
mod rates;
mod rent_roll;
mod rereading;
mod returns;
mod roll_rows;
mod sizes;
mod sizing;
mod sources_uses;
mod stored;
mod stress;
mod tenants;
mod valuation;

use uwmd_parse::Rule;

use crate::engine::{Part, Precision};
use crate::scope::{Book, Scope};
use crate::{Prior, engine, slips};

pub(crate) use lines::is_line;
pub use rates::explain_refusal;

pub(crate) const RULES: &[Rule] = &[
    headline::HEADLINE,
    REPEATED,
    operations::INCOME,
    operations::EXPENSES,
    operations::NET_INCOME,
    RATIO,
    debt::DEBT_SERVICE,
    MONTHLY,
    loan::BALANCE,
    sizing::SIZING,
    rent_roll::ROLL,
    roll_rows::REPEATED_ID,
    sources_uses::CLOSING_LINES,
    sources_uses::BALANCED,
    dcf::PROJECTION,
    exit::EXIT,
    returns::RETURNS,
    stress::STRESS,
    valuation::VALUE,
    slips::TEXT,
    engine::UNIT,
    slips::MISSPELT,
    stored::STORED,
    rates::RATES,
    context::TALLY,
];

const REPEATED: Rule = Rule::error("AUD-02", "Audit")
    .checks("A figure that the deal states in two places is the same in both.")
    .why("A stale copy means that part of the deal was worked on terms that have since changed.")
    .mend("Decide which figure is current, and carry it through.");

const RATIO: Rule = Rule::error("AUD-06", "Audit")
    .checks("A ratio, a rate or a figure per unit follows from the amounts beside it.")
    .why("Readers compare deals by their ratios and seldom divide again.")
    .mend("Recompute it from the current amounts.");

const MONTHLY: Rule = Rule::error("AUD-08", "Audit")
    .checks("An annual amount is twelve times the monthly one.")
    .why("The two are read by different people, who should be reading the same loan or rent.")
    .mend("Correct whichever of the two is stale.");

/// A figure that `part` states under several of its `spellings` is the same under each. Other
/// programs may read another one than the audit does.
fn alike(part: Part<'_>, spellings: &str, precision: Precision) {
    let mut stated = spellings.split('|').map(|path| part.get(path)).filter(|it| it.is_present());
    let Some(first) = stated.next() else { return };
    for other in stated {
        let label = "the same figure under its other name";
        other.figure(precision).equals(&REPEATED, label, first.figure(precision));
    }
}

type Check = fn(Scope<'_, '_>);

/// The sections whose current blocks are audited, each by itself and against its peers.
const SECTIONS: &[(&str, Check)] = &[
    ("property", context::property),
    ("rent_roll", rent_roll::check),
    ("operating_statement", operations::statement),
    ("noi_model", operations::model),
    ("components", operations::components),
    ("valuation", valuation::check),
    ("debt_structure", debt::check),
    ("preliminary_sizing", sizing::preliminary),
    ("sources_uses", sources_uses::check),
    ("dcf", dcf::check),
    ("stress_tests", stress::check),
    ("market_analysis", context::market),
    ("borrower_sponsor", context::sponsor),
    ("due_diligence", context::appraisal),
    ("risk_assessment", context::risk),
    ("assumptions", context::assumptions),
    ("lease_up_schedule", lease_up::check),
    ("cash_flow_series", rates::dated),
];

pub(crate) fn check(book: &Book<'_>, prior: &Prior) {
    for &(id, check) in SECTIONS {
        book.blocks(id).for_each(check);
    }
    headline::check(book.frontmatter());
    book.blocks("validation").for_each(|scope| stored::check(scope, prior));
}

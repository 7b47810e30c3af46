//! The codes of market data. The numbered ones are those that the standard's tools report.

use uwmd_parse::Rule;

const PROFILE: &str = "RFC 0022, 1";
const UNDATED: &str = "Nobody could tell whether the figures are this quarter's or last year's.";
const MEND_LIST: &str =
    "List the observations under `observations` in a `market_observations` block.";
const MEND_PATH: &str = "Write a section and a field, such as `valuation.going_in_cap_rate`.";
const MEND_RANGE: &str = "Write `low`, `central` and `high` as numbers in that order, or no range.";

pub(super) const IDENTITY: Rule = Rule::error("MD-002", PROFILE)
    .checks("Market data names itself, its provider and its geography.")
    .why("A figure that nobody stands behind cannot be traced.")
    .mend("State `document_id`, `provider` and `geo` in the frontmatter.");
pub(super) const NO_DATE: Rule = Rule::error("MD-003", PROFILE)
    .checks("Market data states its date.")
    .why(UNDATED)
    .mend("State `as_of` in the frontmatter.");
pub(super) const BAD_DATE: Rule = Rule::error("MD-004", PROFILE)
    .checks("The date of market data is a real one.")
    .why(UNDATED)
    .mend("Write `as_of` as YYYY-MM-DD.");
pub(super) const DEAL_ID: Rule = Rule::error("MD-005", PROFILE)
    .checks("Market data has no `deal_id`.")
    .why("It would be taken for a deal.")
    .mend("Remove `deal_id`.");
pub(super) const NO_LIST: Rule = Rule::error("MD-006", PROFILE)
    .checks("Market data has one list of observations.")
    .why("Figures anywhere else are not read.")
    .mend(MEND_LIST);
pub(super) const EMPTY: Rule = Rule::error("MD-007", PROFILE)
    .checks("Market data has at least one observation.")
    .why("An empty list is more likely a failed export than a quiet market.")
    .mend(MEND_LIST);
pub(super) const SHAPE: Rule = Rule::error("MD-008", PROFILE)
    .checks("An observation is an object, and its confidence is one of the three levels.")
    .why("A bare figure says neither what it measures nor what it rests on.")
    .mend("Write an object with `field_path`, `value`, `unit` and `basis`.");
pub(super) const NO_PATH: Rule = Rule::error("MD-009", PROFILE)
    .checks("An observation names the field that it is for.")
    .why("It could not be set beside a deal's figure.")
    .mend(MEND_PATH);
pub(super) const UNKNOWN_PATH: Rule = Rule::error("MD-010", PROFILE)
    .checks("An observation's field is in a standard or `x_` section.")
    .why("A misspelt path would never be found.")
    .mend(MEND_PATH);
pub(super) const REPEATED: Rule = Rule::error("MD-011", PROFILE)
    .checks("No field is observed twice.")
    .why("The order of the list would decide which figure is used.")
    .mend("Keep one of the two.");
pub(super) const NO_VALUE: Rule = Rule::error("MD-012", PROFILE)
    .checks("An observation has a value.")
    .why("There would be nothing to use.")
    .mend("State `value`; a rate is a fraction.");
pub(super) const NO_UNIT: Rule = Rule::error("MD-013", PROFILE)
    .checks("An observation has a unit.")
    .why("A bare number may be a rate, a multiple or an amount.")
    .mend("State `unit`, such as `fraction` or `USD`.");
pub(super) const NO_BASIS: Rule = Rule::error("MD-014", PROFILE)
    .checks("An observation says what it rests on.")
    .why("Two sales are weaker evidence than forty.")
    .mend("State `basis`: the sample, method and period.");
pub(super) const RANGE: Rule = Rule::error("MD-015", PROFILE)
    .checks("A range is three numbers and nothing else.")
    .why("Part of a range hides how wide it is.")
    .mend(MEND_RANGE);
pub(super) const ORDER: Rule = Rule::error("MD-016", PROFILE)
    .checks("A range's central figure is between its low and its high.")
    .why("One of the three is wrong.")
    .mend(MEND_RANGE);
pub(super) const AMBIGUOUS: Rule = Rule::error("MD-020", "RFC 0022, 2")
    .checks("One observation of a field is the latest for one market and asset class.")
    .why("A silent pick would depend on the order of the files.")
    .mend("Leave one of the documents out, or say which geography and class you mean.");
pub(super) const UNOBSERVED: Rule = Rule::error("MD-UNOBSERVED", "uwmd; RFC 0022, 2")
    .checks("Some document observes the field, for the market, class and day in question.")
    .why("No figure is filled in from anywhere else.")
    .mend("Check the field's path, or get data that covers it.");
pub(super) const STALE: Rule = Rule::warning("MD-STALE", "uwmd; RFC 0022, 2")
    .checks("The latest observation is no older than the limit, 90 days unless you set one.")
    .why("The market may have moved since.")
    .mend("Get newer data, or raise `--max-age` if this will do.");
pub(super) const UNFIT: Rule = Rule::error("MD-UNFIT", "uwmd; RFC 0022, 4")
    .checks("An observation that is promoted has a value, and fits the deal's class and units.")
    .why("Nothing is converted on the way into a deal.")
    .mend("Use data for the deal's asset class and currency, with rates as fractions.");
pub(super) const MISQUOTED: Rule = Rule::error("MD-MISQUOTED", "uwmd; RFC 0022, 4")
    .checks("A figure that a deal accepted from market data is the one that the data states.")
    .why("The deal would lend a provider's name to the sponsor's own figure.")
    .mend("Promote the observation again, or state the figure as the author's.");
pub(super) const OTHER_VERSION: Rule = Rule::warning("MD-VERSION", "uwmd; RFC 0022, 4")
    .checks("The market data at hand is the version that a deal accepted its figure from.")
    .why("Another version can neither confirm the figure nor refute it.")
    .mend("Ask for the document with the digest that the deal names.");

pub(crate) const RULES: &[Rule] = &[
    IDENTITY,
    NO_DATE,
    BAD_DATE,
    DEAL_ID,
    NO_LIST,
    EMPTY,
    SHAPE,
    NO_PATH,
    UNKNOWN_PATH,
    REPEATED,
    NO_VALUE,
    NO_UNIT,
    NO_BASIS,
    RANGE,
    ORDER,
    AMBIGUOUS,
    UNOBSERVED,
    STALE,
    UNFIT,
    MISQUOTED,
    OTHER_VERSION,
];

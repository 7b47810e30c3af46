//! The refusals of a calculation (Protocol VIII.6 and VIII.2a), for the catalogue.

use uwmd_calc::CalcErrorKind;
use uwmd_parse::Rule;

pub(super) const PARSE: Rule = Rule::error(CalcErrorKind::Parse.code(), "Protocol VIII.1")
    .checks("A formula is written in the standard's expression language.")
    .why(
        "The language has no loops or assignments, so anyone's formula is safe to run and easy \
         to audit.",
    )
    .mend(
        "Correct the formula at the place named. Put text in single quotes, and write 1000, not \
         1e3.",
    );

pub(super) const UNKNOWN: Rule = Rule::error(CalcErrorKind::Unknown.code(), "Protocol VIII.6")
    .checks("A formula calls only the built-in functions.")
    .why("Another tool's function would give a figure that nobody else can reproduce.")
    .mend("Use one of the functions that the message lists.");

pub(super) const SELECTION: Rule = Rule::error(CalcErrorKind::Selection.code(), "Protocol VIII.2")
    .checks("Where a section has variants, exactly one of them is the one to read.")
    .why("With two loans or two valuations and no rule to choose, any figure would be a guess.")
    .mend("Give one block the `_role` of `primary`, or name the variant to read.");

pub(super) const TYPE: Rule = Rule::error(CalcErrorKind::Type.code(), "Protocol VIII.6")
    .checks(
        "Each operator and function gets values that it can work with, and the result is a \
         single finite value.",
    )
    .why("Nothing is converted, so a number written as text never passes for a number.")
    .mend("Correct the field or argument that the message names.");

pub(super) const DIVISION_BY_ZERO: Rule =
    Rule::error(CalcErrorKind::DivisionByZero.code(), "Protocol VIII.6")
        .checks("No divisor is zero.")
        .why(
            "A zero price, size or debt service is usually a placeholder that was never filled in.",
        )
        .mend("State the real figure, or leave the field out if it is not known.");

pub(super) const IRR_DIVERGES: Rule =
    Rule::error(CalcErrorKind::IrrDiverges.code(), "Protocol VIII.3")
        .checks("The cash flows have one rate of return between -99.9% and 1,000%.")
        .why(
            "Flows that change sign more than once can have several rates, and none of them is the \
         IRR.",
        )
        .mend(
            "Check the signs of the flows. Judge such a deal by its present value; for more than \
         about 100 flows, use a dated cash flow.",
        );

pub(super) const LIMIT: Rule = Rule::error(CalcErrorKind::Limit.code(), "Protocol VIII.6")
    .checks(
        "A formula has at most 16,384 bytes, 1,024 operands and operations, and 128 levels of \
         nesting, and a simulation takes at most 500 million steps.",
    )
    .why("A file from someone else must not be able to tie up the verifier.")
    .mend("Split the formula into several calculations, and read the earlier ones by id; or ask for fewer samples.");

pub(super) const MALFORMED_PERIOD: Rule =
    Rule::error(CalcErrorKind::MalformedPeriod.code(), "Protocol VIII.2a")
        .checks(
            "A path with `@` names a registered series and a real period, and every row of that \
         series has a period.",
        )
        .why("A row without a period might be the one that was meant.")
        .mend("Correct the path, or the row that the message names.");

pub(super) const REPEATED_PERIOD: Rule =
    Rule::error(CalcErrorKind::RepeatedPeriod.code(), "Protocol VIII.2a")
        .checks(
            "A series that is read by period has one row for each period. A dated cash flow needs \
         that only for the day asked for.",
        )
        .why("Rows are never added together or chosen by position.")
        .mend("Correct the repeated period.");

pub(super) const PERIOD_SELECTION: Rule =
    Rule::error(CalcErrorKind::PeriodSelection.code(), "Protocol VIII.2a")
        .checks(
            "Where the section of a series has variants, exactly one of them is the one to read.",
        )
        .why("A base case and a downside give different answers for the same period.")
        .mend("Give one block the `_role` of `primary`, or name the variant to read.");

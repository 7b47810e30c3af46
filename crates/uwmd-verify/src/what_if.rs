//! The refusals of a grid or a simulation (Protocol VIII.7.4 and VIII.8.5), for the catalogue.

use uwmd_calc::CalcErrorKind;
use uwmd_parse::Rule;

pub(crate) const RULES: &[Rule] = &[
    Rule::error(CalcErrorKind::NoAxis.code(), "Protocol VIII.7.4")
        .checks(
            "A sensitivity grid has a `row_axis` and a `col_axis`, each with a path as its \
             `variable`.",
        )
        .why("Without both there is nothing to set across the page and down it.")
        .mend("Give each axis the full path that the formula reads, such as `dcf.exit_cap_rate`."),
    Rule::error(CalcErrorKind::AxisValues.code(), "Protocol VIII.7.4")
        .checks("Each axis of a grid lists two or more numbers.")
        .why("One value shows nothing about how the result moves.")
        .mend("List at least two numbers under `values`, without quotes."),
    Rule::error(CalcErrorKind::GridSize.code(), "Protocol VIII.7.4")
        .checks("A grid has at most 256 cells, and at most 64 values on an axis.")
        .why("The limit keeps a grid that someone else declared quick to work out.")
        .mend("Use fewer values, or split the grid in two."),
    Rule::error(CalcErrorKind::SameAxes.code(), "Protocol VIII.7.4")
        .checks("The two axes of a grid vary different paths.")
        .why("One axis would hide the other, and every row would come out the same.")
        .mend("Give one of the axes another `variable`."),
    Rule::error(CalcErrorKind::GridPlaces.code(), "Protocol VIII.7.4")
        .checks("A grid's `round_to` is a whole number from 0 to 12.")
        .why("Every tool must round the cells alike.")
        .mend("Correct `round_to`, or leave it out for the unit's usual places."),
    Rule::error(CalcErrorKind::Seed.code(), "Protocol VIII.8.5")
        .checks("A simulation states a whole number as its `seed`.")
        .why("The seed is what lets someone else get the same figures.")
        .mend("Add a `seed`, such as 42."),
    Rule::error(CalcErrorKind::SampleCount.code(), "Protocol VIII.8.5")
        .checks("A simulation asks for 2 to 100,000 samples.")
        .why("One sample has no spread, and the upper limit keeps a run quick.")
        .mend("Set `samples` to a whole number in that range."),
    Rule::error(CalcErrorKind::RandomInput.code(), "Protocol VIII.8.5")
        .checks(
            "Each random input names a path of its own, and a uniform, triangular or normal \
             distribution whose figures are in order.",
        )
        .why(
            "A path drawn twice, or a range that runs backwards, gives a spread that looks \
             sound and is not.",
        )
        .mend(
            "List each path once, with `min` no more than `mode` or `max`, and no negative \
             `stddev`.",
        ),
    Rule::error(CalcErrorKind::Statistics.code(), "Protocol VIII.8.5")
        .checks("`summarize` lists one or more statistics, all of them known.")
        .why("A misspelt statistic would otherwise be missing from the answer without a word.")
        .mend("Choose among mean, median, p10, p25, p75, p90, min, max and stddev."),
    Rule::error(CalcErrorKind::NoRandomInput.code(), "Protocol VIII.8.5")
        .checks("A simulation has at least one random input.")
        .why("With none, every sample is the same figure and the deal looks free of risk.")
        .mend("Add an entry to `inputs`, or work the formula out once with `uwmd calc`."),
    Rule::error(CalcErrorKind::SamplePlaces.code(), "Protocol VIII.8.5")
        .checks("A simulation's `round_to` is a whole number from 0 to 12.")
        .why("Every tool must round the samples alike.")
        .mend("Correct `round_to`, or leave it out for the unit's usual places."),
];

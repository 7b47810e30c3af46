//! Grids, simulations and the dependency graph, against the public cases and the slow way.
#![cfg(test)]

use std::fs;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use uwmd_calc::expr::{Calculation, Context, Expression, Reference, Scalar};
use uwmd_calc::graph::Graph;
use uwmd_calc::sensitivity::Table;
use uwmd_calc::stochastic::{Distribution, Samples, Simulation, Statistic};
use uwmd_parse::{Document, JsonFile, Value, quantize};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// The scenarios of a public suite; none if the data is not here.
fn public(suite: &str) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(Path::new(ROOT).join("../shared").join(suite)) else {
        println!("skipped: the public suite {suite} is not here");
        return Vec::new();
    };
    entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()).collect()
}

fn json(folder: &Path, name: &str) -> JsonFile {
    JsonFile::parse(fs::read_to_string(folder.join(name)).unwrap()).unwrap()
}

fn deal(folder: &Path) -> Document {
    Document::parse(fs::read_to_string(folder.join("deal.uwx.md")).unwrap()).unwrap()
}

#[test]
fn public_grids_are_exact() {
    for folder in public("corpus-3.0/conformance/sensitivity") {
        let (deal, expected) = (deal(&folder), json(&folder, "expected.json"));
        let expected = expected.root();
        let table = Table::read(json(&folder, "sensitivity.json").root()).unwrap();
        let grid = table.evaluate(&Context::new(&deal));
        let numbers = |row: &Vec<Result<Scalar, _>>| -> Vec<_> {
            row.iter().map(|cell| cell.as_ref().ok()?.as_f64()).collect()
        };
        let rows = expected.get("grid").unwrap().items();
        let rows: Vec<Vec<_>> = rows.map(|row| row.items().map(Value::as_f64).collect()).collect();
        assert_eq!(grid.rows().iter().map(numbers).collect::<Vec<_>>(), rows, "{folder:?}");
        assert_eq!(Some(table.calculation().round_to().into()), expected.number_at("round_to"));
        assert_eq!(Some(grid.failures().count() as f64), expected.number_at("failed_cells"));
        for error in expected.get("expected_cell_errors").into_iter().flat_map(Value::items) {
            let [row, column] = ["row", "col"].map(|it| error.number_at(it).unwrap() as usize);
            let code = grid.rows()[row][column].as_ref().unwrap_err().code();
            assert_eq!(Some(code), error.str_at("code"));
        }
    }
}

/// The normal case allows a tolerance, and is held to the bit all the same.
#[test]
fn public_simulations_are_exact() {
    for folder in public("corpus-3.0/conformance/stochastic") {
        let (deal, expected) = (deal(&folder), json(&folder, "expected.json"));
        let simulation = Simulation::read(json(&folder, "stochastic.json").root()).unwrap();
        let samples = simulation.run(&Context::new(&deal));
        assert_eq!(samples, simulation.run(&Context::new(&deal)));
        let summary = expected.root().get("summary").unwrap();
        assert_eq!(simulation.statistics().len(), summary.members().count());
        for &statistic in simulation.statistics() {
            let wanted = summary.number_at(statistic.id());
            assert_eq!(samples.statistic(statistic), wanted, "{statistic:?} of {folder:?}");
        }
    }
}

/// The public baseline names the three maps and nothing in them.
#[test]
fn the_public_graph_has_its_maps() {
    for folder in public("corpus-1.1/conformance/tier-3-calc-host/refinement") {
        let text = fs::read_to_string(folder.join("deal.uw.md")).unwrap();
        let deal = Document::parse(text.replace("uw_version: \"1.1\"", "uw_version: \"3.0\""));
        let graph = serde_json::to_value(Graph::of(&deal.unwrap())).unwrap();
        for (name, _) in json(&folder, "expected-graph.json").root().members() {
            assert!(!graph[name].as_object().unwrap().is_empty(), "{name}");
        }
    }
}

#[test]
fn a_grid_leaves_the_deal_and_the_context_as_they_were() {
    let folder = Path::new(ROOT).join("conformance/sensitivity/grid");
    let deal = deal(&folder);
    let (context, text) = (Context::new(&deal), deal.text().to_owned());
    let table = Table::read(json(&folder, "sensitivity.json").root()).unwrap();
    assert_eq!(table.evaluate(&context).rows()[2][0], Ok(Scalar::Number(2.0)));
    assert_eq!(table.calculation().evaluate(&context), Ok(Scalar::Number(1.25)));
    assert_eq!(deal.text(), text);
}

fn run(formula: &str, places: u8, distribution: Distribution, count: usize) -> Samples {
    let calculation = Calculation::new(Expression::parse(formula).unwrap(), None, Some(places));
    let inputs = vec![(Reference::parse("x").unwrap(), distribution)];
    Simulation::new(calculation.unwrap(), inputs, count, 42).unwrap().run(&Context::default())
}

#[test]
fn a_single_sample_has_no_spread() {
    // Seed 42 draws 0.158…, then 0.733….
    let samples = run("x < 0.5 ? x : null", 3, Distribution::uniform(0.0, 1.0).unwrap(), 2);
    assert_eq!((samples.drawn(), samples.failed()), (&[0.158][..], 1));
    assert_eq!(samples.statistic(Statistic::P90), Some(0.158));
    assert_eq!(samples.statistic(Statistic::StdDev), None);
}

#[test]
fn a_range_of_no_width_gives_its_one_value() {
    let ranges = [Distribution::triangular(3.0, 3.0, 3.0), Distribution::normal(3.0, 0.0)];
    for distribution in ranges {
        assert_eq!(run("x", 2, distribution.unwrap(), 2).drawn(), [3.0, 3.0]);
    }
}

#[test]
fn a_long_chain_of_calculations_is_traced() {
    let link = |n: usize| format!(r#", {{"id": "c{}", "formula": "c{n} + c{n} * 0 + 1"}}"#, n + 1);
    let links: String = (0..10_000).map(link).collect();
    let deal = Document::parse(format!(
        "---\nuw_version: \"3.0\"\n---\n```json uw:section=custom_calculations\n\
         {{\"calculations\": [{{\"id\": \"c0\", \"formula\": \"0\"}}{links}]}}\n```\n"
    ));
    let deal = deal.unwrap();
    let graph = Graph::of(&deal);
    let trace = graph.trace("c10000");
    assert_eq!((trace.len(), trace[0].result()), (10_001, Ok(&Scalar::Number(10_000.0))));
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(5), failure_persistence: None, cases: 256, ..Config::default()
    })]

    /// Halves, such as 1.005 at two places, are where a short cut would differ.
    #[test]
    fn a_sample_is_rounded_as_any_result_is(
        digits in any::<i64>(), shift in 0..60_u32, last in 4..=6_u8, places in 0..=12_u8,
    ) {
        let spelling = format!("{}{last}e-{}", digits >> shift, places + 1);
        let value: f64 = spelling.parse().unwrap();
        let samples = run("x", places, Distribution::uniform(value, value).unwrap(), 2);
        prop_assert_eq!(samples.drawn()[0].to_bits(), quantize(value, places.into()).to_bits());
    }
}

#[test]
fn a_simulation_may_take_half_a_billion_steps() {
    use uwmd_calc::expr::{Calculation, Expression, Reference};
    use uwmd_calc::stochastic::{Distribution, Simulation};

    // One step for the input, one for the call, and 47 for each of 200 flows.
    let formula = format!("irr({})", ["x"; 200].join(", "));
    let draws = |count| {
        let calculation =
            Calculation::new(Expression::parse(&formula).unwrap(), None, None).unwrap();
        let input = (Reference::parse("x").unwrap(), Distribution::uniform(0.0, 1.0).unwrap());
        Simulation::new(calculation, vec![input], count, 1).map_err(|error| error.kind()).err()
    };
    let most = 500_000_000 / (2 + 47 * 200);
    assert_eq!((draws(most), draws(most + 1)), (None, Some(uwmd_calc::CalcErrorKind::Limit)));
}

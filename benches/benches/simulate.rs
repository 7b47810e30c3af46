//! 100,000 samples of debt coverage from a declaration, against the same work written in Rust.

use std::error::Error;
use std::hint::black_box;

use criterion::{Criterion, Throughput};
use rand_pcg::Pcg64;
use rand_pcg::rand_core::Rng;
use uwmd_calc::expr::Context;
use uwmd_calc::numerics::pow;
use uwmd_calc::stochastic::{Simulation, Statistic};
use uwmd_parse::{Document, JsonFile};

const SAMPLES: usize = 100_000;
const NOI: &str = "noi_model.net_operating_income";
const STATISTICS: [Statistic; 5] =
    [Statistic::Mean, Statistic::StdDev, Statistic::P10, Statistic::Median, Statistic::P90];

/// From the declaration's text to its summary.
fn declared(deal: &Document, declaration: &str) -> Result<[Option<f64>; 5], Box<dyn Error>> {
    let samples = Simulation::read(JsonFile::parse(declaration)?.root())?.run(&Context::new(deal));
    Ok(STATISTICS.map(|statistic| samples.statistic(statistic)))
}

/// `dscr` of a uniform NOI and a second uniform input.
fn direct([least, most]: [f64; 2], dscr: impl Fn(f64, f64) -> f64) -> [Option<f64>; 5] {
    let mut generator = Pcg64::new(black_box(42), 0x5851_f42d_4c95_7f2d_1405_7b7e_f767_814f >> 1);
    let mut uniform = |min: f64, max: f64| {
        min + (generator.next_u64() >> 11) as f64 / (1_u64 << 53) as f64 * (max - min)
    };
    let draw = |_| (dscr(uniform(360e3, 440e3), uniform(least, most)) * 1e4).round() / 1e4;
    let mut samples: Vec<_> = (0..SAMPLES).map(draw).collect();
    let mean = samples.iter().sum::<f64>() / SAMPLES as f64;
    let squares: f64 = samples.iter().map(|sample| (sample - mean) * (sample - mean)).sum();
    samples.sort_unstable_by(f64::total_cmp);
    let [p10, median, p90] = [10, 50, 90].map(|percent| samples[SAMPLES * percent / 100 - 1]);
    [mean, (squares / (SAMPLES - 1) as f64).sqrt(), p10, median, p90].map(Some)
}

fn compare(
    criterion: &mut Criterion,
    deal: &Document,
    [name, debt_service, variable]: [&str; 3],
    range: [f64; 2],
    dscr: impl Fn(f64, f64) -> f64 + Copy,
) -> Result<(), Box<dyn Error>> {
    let uniform = |variable, [min, max]: [f64; 2]| {
        let distribution = serde_json::json!({ "kind": "uniform", "min": min, "max": max });
        serde_json::json!({ "variable": variable, "distribution": distribution })
    };
    let declaration = serde_json::json!({
        "base_formula": format!("{NOI} / {debt_service}"),
        "inputs": [uniform(NOI, [360e3, 440e3]), uniform(variable, range)],
        "samples": SAMPLES, "seed": 42, "unit": "x", "summarize": STATISTICS.map(Statistic::id),
    });
    let declaration = declaration.to_string();
    // Both sides must agree to the bit before they are timed.
    assert_eq!(declared(deal, &declaration)?, direct(range, dscr));

    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements(SAMPLES as u64));
    group.bench_function("uwmd", |b| b.iter(|| declared(deal, black_box(&declaration))));
    group.bench_function("direct", |b| b.iter(|| direct(range, dscr)));
    group.finish();
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let deal = Document::parse(uwmd_benches::example_deal()?)?;
    let loan = deal.lookup("debt_structure.loan_amount").and_then(|loan| loan.as_f64());
    let loan = loan.ok_or("the deal has no loan")?;
    let mut criterion = Criterion::default().configure_from_args();

    let service = "debt_structure.annual_debt_service";
    let ratio = |noi, service| noi / service;
    compare(&mut criterion, &deal, ["simulate_ratio", service, service], [280e3, 340e3], ratio)?;

    let payments = "(12 * pmt(debt_structure.interest_rate / 12, 360, debt_structure.loan_amount))";
    let amortized = |noi: f64, rate: f64| {
        let monthly = rate / 12.0;
        noi / (12.0 * (loan * monthly / (1.0 - pow(1.0 + monthly, -360.0))))
    };
    let case = ["simulate_amortized", payments, "debt_structure.interest_rate"];
    compare(&mut criterion, &deal, case, [0.05, 0.08], amortized)?;
    criterion.final_summary();
    Ok(())
}

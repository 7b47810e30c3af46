//! Simulations: one formula over random draws of some paths (Protocol VIII.8).
//!
//! The generator, the sampling and the order of every sum are fixed, so one seed gives the same
//! bits on every platform.
//!
//! ```
//! use uwmd_calc::expr::{Calculation, Context, Expression, Reference};
//! use uwmd_calc::stochastic::{Distribution, Simulation, Statistic};
//!
//! let dscr = Calculation::new(Expression::parse("noi / 400000")?, Some("x"), Some(2))?;
//! let noi = (Reference::parse("noi")?, Distribution::uniform(480_000.0, 640_000.0)?);
//! let samples = Simulation::new(dscr, vec![noi], 10_000, 42)?.run(&Context::default());
//! assert_eq!(samples.statistic(Statistic::Median), Some(1.4));
//! # Ok::<(), uwmd_calc::CalcError>(())
//! ```

mod distribution;
mod samples;

use std::collections::HashSet;
use std::ops::RangeInclusive;

use rand_pcg::Pcg64;
use rand_pcg::rand_core::Rng;
use uwmd_parse::{Value, quantize};

pub use distribution::Distribution;
pub use samples::{Samples, Statistic};

use crate::CalcError;
use crate::CalcErrorKind::{
    self, NoRandomInput, RandomInput, SampleCount, SamplePlaces, Seed, Statistics,
};
use crate::expr::{Calculation, Context, Reference, Scalar};

const COUNTS: RangeInclusive<usize> = 2..=100_000;
const COUNTS_IN_WORDS: &str = "a whole number from 2 to 100,000";

/// The most work for one run: its draws times the cost of each.
const MOST_STEPS: u64 = 500_000_000;
/// The default increment of PCG's reference code; `Pcg64` puts the last bit back.
const STREAM: u128 = 0x5851_f42d_4c95_7f2d_1405_7b7e_f767_814f >> 1;

/// Binary64 holds every whole number below this.
const EXACT: f64 = (1_u64 << 53) as f64;

/// A calculation, its random inputs, and how to draw them.
#[derive(Debug, Clone)]
pub struct Simulation {
    calculation: Calculation,
    variables: Vec<Reference>,
    distributions: Vec<Distribution>,
    count: usize,
    seed: i64,
    statistics: Vec<Statistic>,
    returns_samples: bool,
}

impl Simulation {
    /// The standard's name for the generator.
    pub const ALGORITHM: &str = "pcg-xsl-rr-128-64";

    /// A run of `count` draws that asks for every statistic. One stream feeds the inputs in turn,
    /// so their order matters.
    ///
    /// # Errors
    /// `CALC-STOCH-002` unless `count` is from 2 to 100,000; `CALC-STOCH-005` without an input;
    /// `CALC-STOCH-003` if a path is drawn twice; `CALC-LIMIT-001` if the draws together would take
    /// over 500 million steps, as 100,000 draws of two long calls of `irr` would.
    pub fn new(
        calculation: Calculation,
        inputs: Vec<(Reference, Distribution)>,
        count: usize,
        seed: i64,
    ) -> Result<Self, CalcError> {
        if !COUNTS.contains(&count) {
            let message = format!("`samples` is {count}; it must be {COUNTS_IN_WORDS}");
            return Err(SampleCount.error(message));
        }
        if inputs.is_empty() {
            return Err(NoRandomInput.error("no input is random"));
        }
        let (variables, distributions): (Vec<_>, _) = inputs.into_iter().unzip();
        let mut seen = HashSet::new();
        if let Some(repeat) = variables.iter().find(|path| !seen.insert(*path)) {
            return Err(RandomInput.error(format!("`{repeat}` is drawn twice")));
        }
        let steps = calculation.expression().cost() + variables.len() as u64;
        if steps.saturating_mul(count as u64) > MOST_STEPS {
            let most = MOST_STEPS / steps;
            let message = format!("each draw takes so long that there may be {most}, not {count}");
            return Err(CalcErrorKind::Limit.error(message));
        }
        let (statistics, returns_samples) = (Statistic::ALL.to_vec(), false);
        Ok(Self { calculation, variables, distributions, count, seed, statistics, returns_samples })
    }

    /// Reads a declaration (Protocol VIII.8.1).
    ///
    /// # Errors
    /// The refusals of Protocol VIII.8.5, those of [`Calculation::read`] for the formula, and
    /// `CALC-TYPE-001` unless `return_samples` is true or false.
    pub fn read(declaration: Value<'_>) -> Result<Self, CalcError> {
        let whole = |it: Value<'_>| it.as_f64().filter(|n| n.fract() == 0.0 && n.abs() < EXACT);
        let seed = Seed.require(declaration, "seed", "a whole number smaller than 2^53", whole)?;
        let count = SampleCount.require(declaration, "samples", COUNTS_IN_WORDS, |it| {
            whole(it).map(|count| count as usize).filter(|count| COUNTS.contains(count))
        })?;
        let input = |it| Ok((Reference::variable(it, RandomInput)?, Distribution::read(it)?));
        let inputs = list(declaration, "inputs", NoRandomInput, input)?;
        let mut statistics = list(declaration, "summarize", Statistics, statistic)?;
        statistics.sort_unstable();
        statistics.dedup();
        let returns_samples = CalcErrorKind::Type
            .allow(declaration, "return_samples", "true or false", Value::as_bool)?
            .unwrap_or(false);
        let calculation = Calculation::read_as(declaration, "base_formula", SamplePlaces)?;
        Ok(Self {
            statistics,
            returns_samples,
            ..Self::new(calculation, inputs, count, seed as i64)?
        })
    }

    /// The formula, and the places that a sample is rounded to.
    pub fn calculation(&self) -> &Calculation {
        &self.calculation
    }

    /// The paths that are drawn, in order.
    pub fn variables(&self) -> &[Reference] {
        &self.variables
    }

    /// The number of draws.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The seed.
    pub fn seed(&self) -> i64 {
        self.seed
    }

    /// The statistics that are asked for, each once.
    pub fn statistics(&self) -> &[Statistic] {
        &self.statistics
    }

    /// Whether the samples themselves are asked for.
    #[doc(hidden)]
    pub fn returns_samples(&self) -> bool {
        self.returns_samples
    }

    /// Makes every draw. An input that the formula does not read still takes its turn.
    pub fn run(&self, context: &Context<'_>) -> Samples {
        let mut sweep = self.calculation.expression().bind(context).vary(&self.variables);
        let mut generator = Pcg64::new(i128::from(self.seed).cast_unsigned(), STREAM);
        let round = rounder(self.calculation.round_to());
        let mut values = vec![0.0; self.variables.len()];
        let (mut drawn, mut first_failure) = (Vec::with_capacity(self.count), None);
        for _ in 0..self.count {
            for (value, distribution) in values.iter_mut().zip(&self.distributions) {
                *value = distribution.quantile((generator.next_u64() >> 11) as f64 / EXACT);
            }
            match sweep.evaluate(&values) {
                Ok(Scalar::Number(number)) => drawn.push(round(number)),
                failure => drop(first_failure.get_or_insert(failure)),
            }
        }
        let cause = first_failure.map(|failure| match failure {
            Ok(other) => CalcErrorKind::Type.error(format!("the result is {other}, not a number")),
            Err(error) => error,
        });
        let failed = self.count - drawn.len();
        Samples::new(drawn, failed, cause)
    }
}

/// The items of a list that is refused as `fault` if it has none.
fn list<'a, T>(
    declaration: Value<'a>,
    name: &str,
    fault: CalcErrorKind,
    read: impl Fn(Value<'a>) -> Result<T, CalcError>,
) -> Result<Vec<T>, CalcError> {
    let filled = |it: Value<'a>| it.items().next().map(|_| it.items());
    fault.require(declaration, name, "a list with at least one entry", filled)?.map(read).collect()
}

fn statistic(name: Value<'_>) -> Result<Statistic, CalcError> {
    let known = Statistic::ALL.iter().copied();
    known.clone().find(|it| name.as_str() == Some(it.id())).ok_or_else(|| {
        let ids: Vec<_> = known.map(Statistic::id).collect();
        Statistics.mistyped(name, &format!("one of {}", ids.join(", ")))
    })
}

/// [`quantize`], without its trip through decimal text wherever that cannot matter.
///
/// Below 2^40 the product is within 2^-11 of the decimal shift, so away from a half both round to
/// one whole number; and dividing that by an exact power of ten rounds once, as reading it would.
fn rounder(places: u8) -> impl Fn(f64) -> f64 {
    let scale = 10_u64.pow(places.into()) as f64;
    move |value| {
        let scaled = value * scale;
        let whole = scaled.round();
        if scaled.abs() < (1_u64 << 40) as f64 && (scaled - whole).abs() < 0.499 {
            whole / scale + 0.0
        } else {
            quantize(value, places.into())
        }
    }
}

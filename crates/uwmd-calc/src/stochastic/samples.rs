//! The results of a run, and their statistics (Protocol VIII.8.4).

use crate::CalcError;

/// A figure that sums up the samples.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Statistic {
    /// The average.
    Mean,
    /// The standard deviation of a sample, which divides by one less than the count.
    StdDev,
    /// The least sample.
    Min,
    /// The 10th percentile. Like each percentile, it is a sample: the one of nearest rank.
    P10,
    /// The 25th percentile.
    P25,
    /// The 50th percentile.
    Median,
    /// The 75th percentile.
    P75,
    /// The 90th percentile.
    P90,
    /// The greatest sample.
    Max,
}

impl Statistic {
    /// Every statistic.
    pub const ALL: &[Self] = &[
        Self::Mean,
        Self::StdDev,
        Self::Min,
        Self::P10,
        Self::P25,
        Self::Median,
        Self::P75,
        Self::P90,
        Self::Max,
    ];

    /// Its name in a declaration.
    pub fn id(self) -> &'static str {
        match self {
            Self::Mean => "mean",
            Self::StdDev => "stddev",
            Self::Min => "min",
            Self::P10 => "p10",
            Self::P25 => "p25",
            Self::Median => "median",
            Self::P75 => "p75",
            Self::P90 => "p90",
            Self::Max => "max",
        }
    }
}

/// The rounded result of each draw that gave a number.
#[derive(Debug, Clone, PartialEq)]
pub struct Samples {
    drawn: Vec<f64>,
    sorted: Vec<f64>,
    failed: usize,
    first_failure: Option<CalcError>,
}

impl Samples {
    pub(super) fn new(drawn: Vec<f64>, failed: usize, first_failure: Option<CalcError>) -> Self {
        let mut sorted = drawn.clone();
        sorted.sort_unstable_by(f64::total_cmp);
        Self { drawn, sorted, failed, first_failure }
    }

    /// The samples in the order of their draws.
    pub fn drawn(&self) -> &[f64] {
        &self.drawn
    }

    /// The samples from the least to the greatest.
    pub fn sorted(&self) -> &[f64] {
        &self.sorted
    }

    /// How many draws gave no number. They are in no statistic.
    pub fn failed(&self) -> usize {
        self.failed
    }

    /// Why the first of those gave none.
    pub fn first_failure(&self) -> Option<&CalcError> {
        self.first_failure.as_ref()
    }

    /// A statistic, not rounded again. `None` without a sample, for the spread of a single one,
    /// and when a sum overflows.
    pub fn statistic(&self, statistic: Statistic) -> Option<f64> {
        let count = self.drawn.len() as f64;
        // Sums run in the order of the draws, which decides their last bits.
        let mean = || self.drawn.iter().fold(0.0, |sum, sample| sum + sample) / count;
        let percentile = |percent: f64| {
            let rank = (percent / 100.0 * count).ceil() as usize;
            self.sorted.get(rank.saturating_sub(1)).copied()
        };
        let figure = match statistic {
            Statistic::Mean => Some(mean()),
            Statistic::StdDev => (count > 1.0).then(|| {
                let mean = mean();
                let squares = self.drawn.iter().map(|sample| (sample - mean) * (sample - mean));
                (squares.sum::<f64>() / (count - 1.0)).sqrt()
            }),
            Statistic::Min => percentile(0.0),
            Statistic::P10 => percentile(10.0),
            Statistic::P25 => percentile(25.0),
            Statistic::Median => percentile(50.0),
            Statistic::P75 => percentile(75.0),
            Statistic::P90 => percentile(90.0),
            Statistic::Max => percentile(100.0),
        };
        figure.filter(|figure| figure.is_finite())
    }
}

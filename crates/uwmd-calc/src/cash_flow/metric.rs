//! The four figures that sum up a series (Format 4.26, Protocol VIII.9.4).

use serde::{Serialize, Serializer};

use super::DatedFlow;

/// A figure that a series can state or a declaration can ask for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Metric {
    /// [`total_net`]
    TotalNet,
    /// [`moic`]
    Moic,
    /// [`xnpv`](super::xnpv)
    Xnpv,
    /// [`xirr`](super::xirr)
    Xirr,
}

impl Metric {
    /// Every metric, in the standard's order.
    pub const ALL: &[Self] = &[Self::TotalNet, Self::Moic, Self::Xnpv, Self::Xirr];

    const fn facts(self) -> (&'static str, &'static str, i32) {
        match self {
            Self::TotalNet => ("total_net", "$", 2),
            Self::Moic => ("moic", "x", 4),
            Self::Xnpv => ("xnpv", "$", 2),
            Self::Xirr => ("xirr", "%", 6),
        }
    }

    /// The metric with exactly this spelling.
    pub fn from_id(id: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|metric| metric.id() == id)
    }

    /// The spelling in `stated_metrics`.
    pub const fn id(self) -> &'static str {
        self.facts().0
    }

    /// `$`, `x` or `%`. A `%` figure is still a fraction.
    pub const fn unit(self) -> &'static str {
        self.facts().1
    }

    /// The decimal places at which the metric is reported and compared.
    pub const fn places(self) -> i32 {
        self.facts().2
    }
}

impl Serialize for Metric {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.id())
    }
}

/// The sum of the amounts, in their order.
pub fn total_net(flows: &[DatedFlow]) -> f64 {
    sum(flows, |_| true)
}

/// All that comes in over all that goes out; `None` if nothing goes out. Flows on one day are not
/// netted first.
pub fn moic(flows: &[DatedFlow]) -> Option<f64> {
    let outflows = -sum(flows, |amount| amount < 0.0);
    (outflows > 0.0).then(|| sum(flows, |amount| amount > 0.0) / outflows)
}

fn sum(flows: &[DatedFlow], counts: fn(f64) -> bool) -> f64 {
    flows.iter().filter(|flow| counts(flow.amount)).fold(0.0, |sum, flow| sum + flow.amount)
}

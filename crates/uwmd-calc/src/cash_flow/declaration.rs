//! A request for one metric of one series (Protocol VIII.9.4).

use uwmd_parse::{Document, Value, quantize};

use super::{Metric, Series, moic, total_net, xirr, xnpv};
use crate::CalcErrorKind::Type;
use crate::expr::Calculation;
use crate::{CalcError, CalcErrorKind};

const SECTION: &str = "cash_flow_series";

/// The standard's `CashFlowMetricDecl`.
///
/// ````
/// use uwmd_calc::cash_flow::Declaration;
/// use uwmd_parse::{Document, JsonFile};
///
/// let deal = Document::parse(
///     r#"---
/// uw_version: "3.0"
/// ---
/// ```json uw:section=cash_flow_series variant=base
/// { "series": [{ "date": "2026-01-01", "amount": -100 }, { "date": "2027-01-01", "amount": 112 }] }
/// ```
/// "#,
/// )?;
/// let request = JsonFile::parse(r#"{ "series_path": "cash_flow_series", "metric": "xirr" }"#)?;
/// let declaration = Declaration::read(request.root())?;
/// assert_eq!(declaration.evaluate(&deal, &[])?, 0.12);
/// assert_eq!(declaration.evaluate(&deal, &[(1, 105.0)])?, 0.05);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ````
#[derive(Debug, Clone, PartialEq)]
pub struct Declaration {
    metric: Metric,
    variant: Option<String>,
    rate: Option<f64>,
    unit: String,
    round_to: u8,
}

impl Declaration {
    /// Reads `series_path`, `variant`, `metric`, `rate`, `unit` and `round_to`.
    ///
    /// # Errors
    /// `CALC-CF-SERIES` unless `series_path` is `cash_flow_series`; `CALC-TYPE-001` for another
    /// member that is not what it must be.
    pub fn read(declaration: Value<'_>) -> Result<Self, CalcError> {
        if declaration.str_at("series_path") != Some(SECTION) {
            let error = CalcErrorKind::Series.error(format!("`series_path` must be `{SECTION}`"));
            return Err(error.at(declaration.location()));
        }
        let wanted = "`total_net`, `moic`, `xnpv` or `xirr`";
        let metric =
            Type.require(declaration, "metric", wanted, |id| Metric::from_id(id.as_str()?))?;
        let rate = (metric == Metric::Xnpv)
            .then(|| Type.require(declaration, "rate", "a number", Value::as_f64));
        let unit = Type.allow(declaration, "unit", "text", Value::as_str)?.unwrap_or(metric.unit());
        let round_to = Calculation::read_places(declaration, Type)?;
        let variant = Type.allow(declaration, "variant", "text", Value::as_str)?;
        Ok(Self {
            metric,
            variant: variant.map(str::to_owned),
            rate: rate.transpose()?,
            unit: unit.to_owned(),
            round_to: round_to.unwrap_or(Calculation::usual_places(Some(unit))),
        })
    }

    /// The declared unit, or else the metric's own.
    pub fn unit(&self) -> &str {
        &self.unit
    }

    /// The decimal places that the result is reported to.
    pub fn round_to(&self) -> u8 {
        self.round_to
    }

    /// The metric, rounded once. Each of `overrides` is a row's index and the amount to read in
    /// its place; the deal is not changed.
    ///
    /// # Errors
    /// `CALC-CF-SERIES` if the series, its variant or an overridden row is missing, or the series
    /// is malformed. `CALC-DIV-ZERO` for a multiple without an outflow, `CALC-TYPE-001` for a
    /// result that overflows, and as [`xnpv`] and [`xirr`].
    pub fn evaluate(&self, deal: &Document, overrides: &[(usize, f64)]) -> Result<f64, CalcError> {
        let series = self.series(deal, overrides)?;
        let (flows, day_count) = (series.flows(), series.day_count());
        let no_outflow = || CalcErrorKind::DivisionByZero.error("the series has no outflow");
        let figure = match (self.metric, self.rate) {
            (_, Some(rate)) => xnpv(rate, flows, day_count)?,
            (Metric::TotalNet, _) => total_net(flows),
            (Metric::Moic, _) => moic(flows).ok_or_else(no_outflow)?,
            _ => xirr(flows, day_count)?,
        };
        let overflow = || Type.error("the result is too large to hold");
        figure.is_finite().then(|| quantize(figure, self.round_to.into())).ok_or_else(overflow)
    }

    fn series(&self, deal: &Document, overrides: &[(usize, f64)]) -> Result<Series, CalcError> {
        let refuse = |cause: String| CalcErrorKind::Series.error(format!("`{SECTION}` {cause}"));
        let section = deal.section(SECTION).ok_or_else(|| refuse("is not in the deal".into()))?;
        let block = (section.select_input(self.variant.as_deref(), None))
            .map_err(|cause| refuse(format!("does not resolve: {cause}")))?;
        let stated = Series::read(block.content())?;
        let mut flows = stated.flows().to_vec();
        for &(row, amount) in overrides {
            flows.get_mut(row).ok_or_else(|| refuse(format!("has no row {row}")))?.amount = amount;
        }
        Series::new(flows, stated.day_count())
    }
}

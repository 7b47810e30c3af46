//! A request for one metric of one series (Protocol VIII.9.4).

use uwmd_parse::{Document, Value, quantize};

use super::{Metric, Series, moic, total_net, xirr, xnpv};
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
        let member = |name, wanted| Member { declaration, name, wanted };
        let metric = member("metric", "`total_net`, `moic`, `xnpv` or `xirr`");
        let metric = metric.required(|id| id.as_str().and_then(Metric::from_id))?;
        let rate =
            (metric == Metric::Xnpv).then(|| member("rate", "a number").required(Value::as_f64));
        let unit = member("unit", "text").optional(Value::as_str)?.unwrap_or(metric.unit());
        let places = member("round_to", "a whole number from 0 to 12").optional(|places| {
            (0..=Calculation::MOST_PLACES).find(|&whole| places.as_f64() == Some(whole.into()))
        })?;
        let of_unit =
            Metric::ALL.iter().find(|metric| metric.unit() == unit).unwrap_or(&Metric::Xirr);
        Ok(Self {
            metric,
            variant: member("variant", "text").optional(Value::as_str)?.map(str::to_owned),
            rate: rate.transpose()?,
            unit: unit.to_owned(),
            round_to: places.unwrap_or(of_unit.places() as u8),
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
        let overflow = || CalcErrorKind::Type.error("the result is too large to hold");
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

/// A member of a declaration, and what it must be.
#[derive(Clone, Copy)]
struct Member<'a> {
    declaration: Value<'a>,
    name: &'static str,
    wanted: &'static str,
}

impl<'a> Member<'a> {
    fn required<T>(self, read: impl FnOnce(Value<'a>) -> Option<T>) -> Result<T, CalcError> {
        let value = self.declaration.get(self.name);
        value.and_then(read).ok_or_else(|| {
            let error =
                CalcErrorKind::Type.error(format!("`{}` must be {}", self.name, self.wanted));
            error.at(value.unwrap_or(self.declaration).location())
        })
    }

    fn optional<T>(
        self,
        read: impl FnOnce(Value<'a>) -> Option<T>,
    ) -> Result<Option<T>, CalcError> {
        self.declaration.stated(self.name).map(|_| self.required(read)).transpose()
    }
}

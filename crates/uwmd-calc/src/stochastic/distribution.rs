//! Turning a uniform draw into a sample, by inverting the distribution (Protocol VIII.8.3).

use uwmd_parse::Value;

use crate::CalcError;
use crate::CalcErrorKind::RandomInput;
use crate::numerics::log;

/// What a random input is drawn from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Distribution(Shape);

#[derive(Debug, Clone, Copy, PartialEq)]
enum Shape {
    Uniform { min: f64, max: f64 },
    Triangular { min: f64, mode: f64, max: f64 },
    Normal { mean: f64, stddev: f64 },
}

impl Distribution {
    /// Every value from `min` to `max` is as likely as any other.
    ///
    /// # Errors
    /// `CALC-STOCH-003` unless both are finite and in order.
    pub fn uniform(min: f64, max: f64) -> Result<Self, CalcError> {
        let is_sound = min <= max && (max - min).is_finite();
        Self::of(Shape::Uniform { min, max }, is_sound, "a finite range with `min` up to `max`")
    }

    /// From `min` to `max`, and most likely near `mode`.
    ///
    /// # Errors
    /// `CALC-STOCH-003` unless the three are finite and in order.
    pub fn triangular(min: f64, mode: f64, max: f64) -> Result<Self, CalcError> {
        let is_sound = min <= mode && mode <= max && (max - min).is_finite();
        let needs = "a finite range with `min`, `mode` and `max` in that order";
        Self::of(Shape::Triangular { min, mode, max }, is_sound, needs)
    }

    /// The bell curve.
    ///
    /// # Errors
    /// `CALC-STOCH-003` unless both are finite and `stddev` is not negative.
    pub fn normal(mean: f64, stddev: f64) -> Result<Self, CalcError> {
        let is_sound = mean.is_finite() && stddev.is_finite() && stddev >= 0.0;
        let needs = "a finite `mean` and a `stddev` of zero or more";
        Self::of(Shape::Normal { mean, stddev }, is_sound, needs)
    }

    fn of(shape: Shape, is_sound: bool, needs: &str) -> Result<Self, CalcError> {
        let refusal = || RandomInput.error(format!("the distribution needs {needs}"));
        is_sound.then_some(Self(shape)).ok_or_else(refusal)
    }

    /// The `distribution` of an entry of `inputs`.
    pub(super) fn read(input: Value<'_>) -> Result<Self, CalcError> {
        const KINDS: &str = "uniform, triangular or normal";
        let object = |it| Value::is_object(it).then_some(it);
        let stated = RandomInput.require(input, "distribution", "an object", object)?;
        let number = |name| RandomInput.require(stated, name, "a number", Value::as_f64);
        let kind = RandomInput.require(stated, "kind", KINDS, Some)?;
        let distribution = match kind.as_str() {
            Some("uniform") => Self::uniform(number("min")?, number("max")?),
            Some("triangular") => Self::triangular(number("min")?, number("mode")?, number("max")?),
            Some("normal") => Self::normal(number("mean")?, number("stddev")?),
            _ => return Err(RandomInput.mistyped(kind, KINDS)),
        };
        distribution.map_err(|error| error.at(stated.location()))
    }

    /// The value that has the fraction `share` of the distribution below it.
    pub(super) fn quantile(self, share: f64) -> f64 {
        match self.0 {
            Shape::Uniform { min, max } => min + share * (max - min),
            Shape::Triangular { min, mode, max } if share < (mode - min) / (max - min) => {
                min + (share * (max - min) * (mode - min)).sqrt()
            }
            Shape::Triangular { min, mode, max } => {
                max - ((1.0 - share) * (max - min) * (max - mode)).sqrt()
            }
            Shape::Normal { mean, stddev } => mean + stddev * standard_normal(share),
        }
    }
}

/// Acklam's approximation: one rational function for the centre and one for the tails.
fn standard_normal(share: f64) -> f64 {
    const TAIL: f64 = 0.02425;
    const CENTRE_ABOVE: [f64; 6] = [
        -39.69683028665376,
        220.9460984245205,
        -275.9285104469687,
        138.357751867269,
        -30.66479806614716,
        2.506628277459239,
    ];
    const CENTRE_BELOW: [f64; 6] = [
        -54.47609879822406,
        161.5858368580409,
        -155.6989798598866,
        66.80131188771972,
        -13.28068155288572,
        1.0,
    ];
    const TAIL_ABOVE: [f64; 6] = [
        -0.007784894002430293,
        -0.3223964580411365,
        -2.400758277161838,
        -2.549732539343734,
        4.374664141464968,
        2.938163982698783,
    ];
    const TAIL_BELOW: [f64; 5] =
        [0.007784695709041462, 0.3224671290700398, 2.445134137142996, 3.754408661907416, 1.0];

    let lower_tail = |share: f64| {
        let depth = (-2.0 * log(share)).sqrt();
        polynomial(&TAIL_ABOVE, depth) / polynomial(&TAIL_BELOW, depth)
    };
    if share < TAIL {
        lower_tail(share)
    } else if share > 1.0 - TAIL {
        -lower_tail(1.0 - share)
    } else {
        let offset = share - 0.5;
        let square = offset * offset;
        polynomial(&CENTRE_ABOVE, square) * offset / polynomial(&CENTRE_BELOW, square)
    }
}

/// Horner's rule, from the highest power.
fn polynomial(coefficients: &[f64], x: f64) -> f64 {
    coefficients.iter().copied().reduce(|sum, next| sum * x + next).unwrap_or(0.0)
}

//! How closely a stated figure is known.

/// What a figure is, which decides how its digits are read. Tools drop trailing zeros from
/// fractions and people pad whole numbers with them, so the spelling alone cannot say.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Precision {
    /// Units, years, basis points of a shock: no rounding.
    Count,
    /// A price, a loan, a rent, an area: good to its last digit, zeros included.
    Exact,
    /// A computed amount: trailing zeros may be rounding, to the thousand at most.
    Amount,
    /// A value or a balance that people round freely: any trailing zeros may be rounding.
    Estimate,
    /// An assumed rate: `0.07` is 7.00%.
    Rate,
    /// A computed yield: `0.07` is 7.0%.
    Yield,
    /// A computed ratio: `0.6` is 60%.
    Ratio,
    /// A computed multiple or score: `2` is 2.0.
    Multiple,
}

/// The digits of a lone figure that are not taken for padding: 20,000 is not what 24,000 rounds to.
const SIGNIFICANT_DIGITS: f64 = 100.0;

/// What an amount may be rounded to.
const UNITS: [f64; 10] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9];

impl Precision {
    /// The decimal places of a figure that is written with `written`.
    pub(super) fn places(self, written: u32) -> u32 {
        written.max(match self {
            Self::Count | Self::Exact | Self::Amount | Self::Estimate => 0,
            Self::Multiple => 1,
            Self::Ratio => 2,
            Self::Yield => 3,
            Self::Rate => 4,
        })
    }

    /// Whether this is a quotient, which an analyst wants recomputed to more places than stated.
    pub(super) fn is_fraction(self) -> bool {
        self.places(0) > 0
    }

    /// Half a unit of the last place.
    pub(super) fn radius(self, written: u32) -> f64 {
        // No binary64 figure of a deal's size has more places than this.
        const MOST_PLACES: u32 = 18;
        match self {
            Self::Count if written == 0 => 0.0,
            Self::Exact | Self::Amount | Self::Estimate if written == 0 => 0.5,
            _ => 0.5 / 10_u64.pow(self.places(written).min(MOST_PLACES)) as f64,
        }
    }

    /// As [`radius`](Self::radius), or half the unit that the trailing zeros suggest. `habit` is
    /// the unit that the whole deal is rounded to.
    pub(super) fn loose_radius(self, number: f64, written: u32, habit: Option<f64>) -> f64 {
        let units: &[f64] = match self {
            Self::Amount if written <= 1 => &UNITS[..4],
            Self::Estimate if written <= 1 => &UNITS,
            _ => &[],
        };
        let suggests = |&&unit: &&f64| {
            let is_likely = Some(unit) <= habit || number.abs() >= unit * SIGNIFICANT_DIGITS;
            is_likely && is_multiple(number, unit)
        };
        let unit = units.iter().take_while(suggests).last();
        unit.map_or_else(|| self.radius(written), |unit| unit / 2.0)
    }
}

/// `number % unit == 0.0` for a whole `unit`, without the long division of a float's remainder.
pub(super) fn is_multiple(number: f64, unit: f64) -> bool {
    if number.abs() < 1e15 {
        let whole = number as i64;
        return whole as f64 == number && whole % unit as i64 == 0;
    }
    number % unit == 0.0
}

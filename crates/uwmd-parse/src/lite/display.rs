//! What a displayed value such as `$12,500,000` or `5.50%` stands for (Lite 4).

use serde::{Serialize, Serializer};

use crate::Figure;

#[derive(Debug, PartialEq)]
pub(super) enum Scalar {
    Null,
    Bool(bool),
    /// `token` is the number as JSON, with the decimal places that the display states.
    Number {
        value: f64,
        token: String,
    },
    Text(String),
}

impl Serialize for Scalar {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Bool(value) => serializer.serialize_bool(*value),
            Self::Number { value, .. } => Figure(*value).serialize(serializer),
            Self::Text(text) => serializer.serialize_str(text),
        }
    }
}

/// The value and its default unit.
///
/// # Errors
/// Says why the display is no value.
pub(super) fn read(display: &str) -> Result<(Scalar, Option<&'static str>), &'static str> {
    if let Some((token, unit)) = number(display) {
        let value = token.parse().ok().filter(|value: &f64| value.is_finite());
        return Ok((
            Scalar::Number { value: value.ok_or("has a number too large to hold")?, token },
            unit,
        ));
    }
    let value = match display {
        "" => return Err("has no value"),
        "null" | "~" => Scalar::Null,
        "true" | "false" => Scalar::Bool(display == "true"),
        text => {
            let unquote = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
            Scalar::Text(unquote('"').or_else(|| unquote('\'')).unwrap_or(text).to_owned())
        }
    };
    Ok((value, None))
}

fn number(display: &str) -> Option<(String, Option<&'static str>)> {
    if let Some(amount) = display.strip_prefix('$') {
        Some((Decimal::grouped(amount.trim_start())?.token(0), Some("USD")))
    } else if let Some(percent) = display.strip_suffix('%') {
        Some((Decimal::plain(percent)?.token(2), Some("fraction")))
    } else if let Some(multiple) = display.strip_suffix(['x', 'X']) {
        Some((Decimal::plain(multiple)?.token(0), Some("ratio")))
    } else {
        Some((Decimal::grouped(display)?.token(0), None))
    }
}

struct Decimal<'a> {
    sign: &'a str,
    whole: &'a str,
    fraction: &'a str,
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

impl<'a> Decimal<'a> {
    fn split(text: &'a str) -> Option<Self> {
        let (sign, digits) = text.split_at(usize::from(text.starts_with('-')));
        match digits.split_once('.') {
            Some((whole, fraction)) => {
                is_digits(fraction).then_some(Self { sign, whole, fraction })
            }
            None => (!digits.is_empty()).then_some(Self { sign, whole: digits, fraction: "" }),
        }
    }

    /// `5.50` or `.5`.
    fn plain(text: &'a str) -> Option<Self> {
        Self::split(text).filter(|number| number.whole.is_empty() || is_digits(number.whole))
    }

    /// `1250.5` or `1,250.5`. A comma anywhere but before three digits makes the display text:
    /// `1,25` may be a decimal comma.
    fn grouped(text: &'a str) -> Option<Self> {
        Self::split(text).filter(|number| match number.whole.split_once(',') {
            None => is_digits(number.whole),
            Some((first, rest)) => {
                is_digits(first)
                    && first.len() <= 3
                    && rest.split(',').all(|group| group.len() == 3 && is_digits(group))
            }
        })
    }

    /// The JSON spelling, with the point moved `places` to the left. Moving it is exact, where a
    /// division by 100 would not be (Lite 4.1).
    fn token(&self, places: usize) -> String {
        let whole = format!("{:0>places$}", self.whole.replace(',', ""));
        let (kept, moved) = whole.split_at(whole.len() - places);
        let kept = Some(kept.trim_start_matches('0')).filter(|digits| !digits.is_empty());
        let point = if moved.is_empty() && self.fraction.is_empty() { "" } else { "." };
        format!("{}{}{point}{moved}{}", self.sign, kept.unwrap_or("0"), self.fraction)
    }
}

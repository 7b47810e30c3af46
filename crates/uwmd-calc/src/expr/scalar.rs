//! What an expression gives, and what it works with on the way.

use std::borrow::Cow;
use std::fmt;

use serde::{Serialize, Serializer};
use uwmd_parse::{Figure, Kind, Value, quantize};

/// The result of an expression.
#[derive(Debug, Clone, PartialEq)]
pub enum Scalar {
    /// No value: an input is absent or `null`.
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A number. A result is always finite.
    Number(f64),
    /// Text.
    Text(String),
}

impl Scalar {
    /// The scalar that `value` holds; `None` for a list or an object.
    pub fn from_value(value: Value<'_>) -> Option<Self> {
        Operand::from(value).into_scalar()
    }

    /// The number, if this is one.
    pub fn as_f64(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }

    /// The value as it is reported: a number rounded to `places` (Protocol VIII.5).
    #[must_use]
    pub fn quantized(self, places: u8) -> Self {
        self.as_f64().map_or(self, |number| Self::Number(quantize(number, places.into())))
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Operand::from(self).fmt(f)
    }
}

impl Serialize for Scalar {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Bool(truth) => serializer.serialize_bool(*truth),
            Self::Number(number) => Figure(*number).serialize(serializer),
            Self::Text(text) => serializer.serialize_str(text),
        }
    }
}

/// An intermediate value: it may be a number that is not finite, or a list or object of the deal.
#[derive(Debug, Clone)]
pub(super) enum Operand<'a> {
    Null,
    Bool(bool),
    Number(f64),
    Text(Cow<'a, str>),
    Collection(Value<'a>),
}

impl Operand<'_> {
    pub(super) fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub(super) fn as_f64(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }

    pub(super) fn into_scalar(self) -> Option<Scalar> {
        Some(match self {
            Self::Null => Scalar::Null,
            Self::Bool(truth) => Scalar::Bool(truth),
            Self::Number(number) => Scalar::Number(number),
            Self::Text(text) => Scalar::Text(text.into_owned()),
            Self::Collection(_) => return None,
        })
    }
}

/// Nothing is converted to be compared, and a collection equals only itself.
impl PartialEq for Operand<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Number(a), Self::Number(b)) => a == b,
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::Collection(a), Self::Collection(b)) => a.span() == b.span(),
            _ => false,
        }
    }
}

impl<'a> From<Value<'a>> for Operand<'a> {
    fn from(value: Value<'a>) -> Self {
        let operand = match value.kind() {
            Kind::Null => None,
            Kind::Bool => value.as_bool().map(Self::Bool),
            Kind::Number => value.as_f64().map(Self::Number),
            Kind::String => value.as_str().map(|text| Self::Text(text.into())),
            Kind::Array | Kind::Object => Some(Self::Collection(value)),
        };
        operand.unwrap_or(Self::Null)
    }
}

impl<'a> From<&'a Scalar> for Operand<'a> {
    fn from(scalar: &'a Scalar) -> Self {
        match scalar {
            Scalar::Null => Self::Null,
            Scalar::Bool(truth) => Self::Bool(*truth),
            Scalar::Number(number) => Self::Number(*number),
            Scalar::Text(text) => Self::Text(text.into()),
        }
    }
}

impl From<Option<f64>> for Operand<'_> {
    fn from(number: Option<f64>) -> Self {
        number.map_or(Self::Null, Self::Number)
    }
}

impl fmt::Display for Operand<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("null"),
            Self::Bool(truth) => truth.fmt(f),
            Self::Number(number) => Figure(*number).fmt(f),
            Self::Text(text) => write!(f, "'{text}'"),
            Self::Collection(value) => value.kind().fmt(f),
        }
    }
}

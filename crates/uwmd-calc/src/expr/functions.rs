//! The built-in functions (Protocol VIII.3).

use std::ops::RangeInclusive;

use uwmd_parse::{Date, quantize};

use super::scalar::Operand;
use crate::{CalcError, CalcErrorKind, numerics};

type Applied<'a> = Result<Operand<'a>, Refusal>;
type Body = for<'a> fn(Arguments<'_, 'a>) -> Applied<'a>;

const ANY: usize = usize::MAX;

/// Each function's name, how many arguments it takes, and what it does.
const FUNCTIONS: &[(&str, RangeInclusive<usize>, Body)] = &[
    ("sum", 0..=ANY, |args| Ok(Operand::Number(args.total()?.0))),
    ("avg", 0..=ANY, average),
    ("min", 0..=ANY, |args| args.extreme(f64::lt)),
    ("max", 0..=ANY, |args| args.extreme(f64::gt)),
    ("coalesce", 0..=ANY, coalesce),
    ("if", 3..=3, choose),
    ("round", 2..=2, round),
    ("abs", 1..=1, |args| Ok(args.nullable(0)?.map(f64::abs).into())),
    ("floor", 1..=1, |args| Ok(args.nullable(0)?.map(f64::floor).into())),
    ("ceil", 1..=1, |args| Ok(args.nullable(0)?.map(f64::ceil).into())),
    ("sqrt", 1..=1, |args| args.unless(|x| x < 0.0, "a number of zero or more", f64::sqrt)),
    ("pow", 2..=2, power),
    ("log", 1..=1, |args| args.unless(|x| x <= 0.0, "a number above zero", numerics::log)),
    ("exp", 1..=1, |args| finite("exp", args.nullable(0)?.map(numerics::exp))),
    ("pmt", 3..=3, |args| args.annuity(|[rate, n, pv, _]| numerics::pmt(rate, n, pv))),
    ("fv", 3..=4, |args| args.annuity(|[rate, n, pmt, pv]| Ok(numerics::fv(rate, n, pmt, pv)))),
    ("pv", 3..=4, |args| args.annuity(|[rate, n, pmt, fv]| Ok(numerics::pv(rate, n, pmt, fv)))),
    ("nper", 3..=4, |args| args.annuity(|[rate, pmt, pv, fv]| numerics::nper(rate, pmt, pv, fv))),
    ("npv", 2..=ANY, |args| Ok(Operand::Number(numerics::npv(args.number(0)?, &args.flows(1)?)))),
    ("irr", 2..=ANY, |args| Ok(Operand::Number(numerics::irr(&args.flows(0)?)?))),
    ("is_calendar_date", 1..=1, is_calendar_date),
];

/// An index into [`FUNCTIONS`].
#[derive(Debug, Clone, Copy)]
pub(super) struct Function(usize);

/// Why a function has no result.
pub(super) enum Refusal {
    /// The argument at this index is not what the words describe.
    Argument(usize, &'static str),
    Whole(CalcError),
}

impl From<CalcError> for Refusal {
    fn from(error: CalcError) -> Self {
        Self::Whole(error)
    }
}

impl Function {
    pub(super) fn named(name: &str) -> Option<Self> {
        FUNCTIONS.iter().position(|entry| entry.0 == name).map(Self)
    }

    pub(super) fn name(self) -> &'static str {
        FUNCTIONS[self.0].0
    }

    /// How often it goes through its arguments. Bisection halves its range about 44 times.
    pub(super) fn passes(self) -> usize {
        if self.name() == "irr" { 46 } else { 1 }
    }

    pub(super) fn unknown(name: &str) -> CalcError {
        let known: Vec<_> = FUNCTIONS.iter().map(|entry| entry.0).collect();
        let message = format!("`{name}` is no function; there are {}", known.join(", "));
        CalcErrorKind::Unknown.error(message)
    }

    pub(super) fn apply<'a>(self, arguments: &[Operand<'a>]) -> Applied<'a> {
        let (name, arity, body) = &FUNCTIONS[self.0];
        if arity.contains(&arguments.len()) {
            return body(Arguments(arguments));
        }
        let wanted = match (*arity.start(), *arity.end()) {
            (1, 1) => "1 argument".to_owned(),
            (least, ANY) => format!("at least {least} arguments"),
            (least, most) if least == most => format!("{least} arguments"),
            (least, most) => format!("{least} or {most} arguments"),
        };
        let message = format!("`{name}` takes {wanted}, not {}", arguments.len());
        Err(CalcErrorKind::Type.error(message).into())
    }
}

/// As many values as the function's entry allows.
#[derive(Clone, Copy)]
struct Arguments<'s, 'a>(&'s [Operand<'a>]);

impl<'a> Arguments<'_, 'a> {
    fn nullable(self, index: usize) -> Result<Option<f64>, Refusal> {
        match self.0[index] {
            Operand::Number(number) => Ok(Some(number)),
            Operand::Null => Ok(None),
            _ => Err(Refusal::Argument(index, "a number")),
        }
    }

    fn number(self, index: usize) -> Result<f64, Refusal> {
        self.nullable(index)?.ok_or(Refusal::Argument(index, "a number"))
    }

    fn flows(self, first: usize) -> Result<Vec<f64>, Refusal> {
        (first..self.0.len()).map(|index| self.number(index)).collect()
    }

    /// Folds the arguments that are not `null`, from left to right.
    fn fold<T>(self, start: T, step: impl Fn(T, f64) -> T) -> Result<T, Refusal> {
        (0..self.0.len())
            .try_fold(start, |sum, index| Ok(self.nullable(index)?.into_iter().fold(sum, &step)))
    }

    /// The sum of the numbers, and how many there are.
    fn total(self) -> Result<(f64, f64), Refusal> {
        self.fold((0.0, 0.0), |(sum, count), number| (sum + number, count + 1.0))
    }

    fn extreme(self, beats: fn(&f64, &f64) -> bool) -> Applied<'a> {
        let better =
            |best: Option<f64>, next| best.filter(|best| !beats(&next, best)).or(Some(next));
        Ok(self.fold(None, better)?.into())
    }

    /// `function` of the one argument, unless that is `null` or outside its domain.
    fn unless(
        self,
        is_outside: fn(f64) -> bool,
        domain: &'static str,
        function: fn(f64) -> f64,
    ) -> Applied<'a> {
        match self.nullable(0)? {
            Some(number) if is_outside(number) => Err(Refusal::Argument(0, domain)),
            number => Ok(number.map(function).into()),
        }
    }

    /// `function` of up to four numbers; one that is left out is zero.
    fn annuity(self, function: fn([f64; 4]) -> Result<f64, CalcError>) -> Applied<'a> {
        let mut numbers = [0.0; 4];
        for (index, number) in numbers.iter_mut().enumerate().take(self.0.len()) {
            *number = self.number(index)?;
        }
        Ok(Operand::Number(function(numbers)?))
    }
}

fn average<'a>(args: Arguments<'_, 'a>) -> Applied<'a> {
    let (sum, count) = args.total()?;
    Ok((count > 0.0).then(|| sum / count).into())
}

fn coalesce<'a>(args: Arguments<'_, 'a>) -> Applied<'a> {
    Ok(args.0.iter().find(|argument| !argument.is_null()).cloned().unwrap_or(Operand::Null))
}

fn choose<'a>(args: Arguments<'_, 'a>) -> Applied<'a> {
    match args.0[0] {
        Operand::Bool(holds) => Ok(args.0[if holds { 1 } else { 2 }].clone()),
        _ => Err(Refusal::Argument(0, "true or false")),
    }
}

fn round<'a>(args: Arguments<'_, 'a>) -> Applied<'a> {
    let Some(number) = args.nullable(0)? else { return Ok(Operand::Null) };
    let places = args.number(1)?;
    if places.fract() != 0.0 || places.abs() > 12.0 {
        return Err(Refusal::Argument(1, "a whole number from -12 to 12"));
    }
    finite("round", Some(quantize(number, places as i32)))
}

fn power<'a>(args: Arguments<'_, 'a>) -> Applied<'a> {
    let operands = args.nullable(0)?.zip(args.nullable(1)?);
    finite("pow", operands.map(|(base, exponent)| numerics::pow(base, exponent)))
}

fn is_calendar_date<'a>(args: Arguments<'_, 'a>) -> Applied<'a> {
    Ok(Operand::Bool(matches!(&args.0[0], Operand::Text(text) if Date::parse(text).is_some())))
}

fn finite<'a>(name: &str, result: Option<f64>) -> Applied<'a> {
    if result.is_some_and(|number| !number.is_finite()) {
        return Err(CalcErrorKind::Type.error(format!("`{name}` gives no finite number")).into());
    }
    Ok(result.into())
}

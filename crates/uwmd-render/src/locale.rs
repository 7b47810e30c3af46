//! Display locales (starter guide III.1a) and currency identity (Protocol III.1b).

use uwmd_parse::{Date, Document, Figure};
use uwmd_verify::Report;
use uwmd_verify::protocol::{Category, ProtocolError};

/// The tags that a deal may give as its `locale`.
pub const LOCALES: &[&str] = &["en-US", "en-GB", "de-DE", "fr-FR", "ja-JP", "zh-CN"];

/// What stands for a figure that the deal does not give.
pub(crate) const ABSENT: &str = "n/a";

/// One row of the registry. In `money` and `percent`, `#` is the number.
struct Rules {
    decimal: char,
    grouping: char,
    money: &'static str,
    percent: &'static str,
    date: &'static str,
}

const fn point(money: &'static str, date: &'static str) -> Rules {
    Rules { decimal: '.', grouping: ',', money, percent: "#%", date }
}

const fn comma(grouping: char, date: &'static str) -> Rules {
    Rules { decimal: ',', grouping, money: "#\u{a0}€", percent: "#\u{a0}%", date }
}

/// In the order of [`LOCALES`].
static RULES: [Rules; LOCALES.len()] = [
    point("$#", "Y-M-D"),
    point("£#", "D/M/Y"),
    comma('.', "D.M.Y"),
    comma('\u{a0}', "D/M/Y"),
    point("¥#", "Y/M/D"),
    point("¥#", "Y-M-D"),
];

/// What a number measures.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unit {
    Money,
    Percent,
    Ratio,
    Count,
    /// A year, which has no separator.
    Year,
}

impl Unit {
    /// From the metric dictionary's spelling.
    pub(crate) fn from_symbol(symbol: &str) -> Self {
        match symbol {
            "$" => Self::Money,
            "%" => Self::Percent,
            "x" => Self::Ratio,
            _ => Self::Count,
        }
    }
}

/// How one deal's figures are written for people.
#[derive(Clone, Copy)]
pub(crate) struct Style<'a> {
    rules: &'static Rules,
    currency: Option<&'a str>,
}

impl Default for Style<'_> {
    fn default() -> Self {
        Self { rules: &RULES[0], currency: None }
    }
}

impl<'a> Style<'a> {
    /// There is no falling back to another locale, in which `1.234` would be another number.
    pub(crate) fn of(deal: &'a Document) -> Result<Self, ProtocolError> {
        let refuse = |code, field: &str, message: String| {
            ProtocolError::new(Category::Render, code, message).with_pointer(field)
        };
        let rules = match deal.frontmatter().stated("locale") {
            None => &RULES[0],
            Some(tag) => {
                let row = LOCALES.iter().zip(&RULES).find(|row| Some(*row.0) == tag.as_str());
                row.map(|row| row.1).ok_or_else(|| {
                    let (place, known) = (tag.location(), LOCALES.join(", "));
                    let message = format!("{place}: cannot show figures in {tag}; use {known}");
                    refuse("LOC-01", "locale", message)
                })?
            }
        };
        let is_code = |code: &&str| code.len() == 3 && code.bytes().all(|b| b.is_ascii_uppercase());
        let currency = deal.frontmatter().stated("currency_code").map(|code| {
            code.as_str().filter(is_code).ok_or_else(|| {
                let place = code.location();
                let message = format!("{place}: {code} is not three capital letters, such as USD");
                refuse("CUR-01", "currency_code", message)
            })
        });
        Ok(Self { rules, currency: currency.transpose()? })
    }

    /// A warning where the locale's figures would be misread beside those of the findings.
    pub(crate) fn caveat(self, report: &Report) -> Option<&'static str> {
        let has_flags = report.validation().is_some_and(|it| !it.deal_flags().is_empty());
        (self.rules.decimal != '.' && (has_flags || report.findings().next().is_some()))
            .then_some("Findings and flags write figures as the file does, with a decimal point.")
    }

    pub(crate) fn show(self, unit: Unit, value: impl Into<Option<f64>>) -> String {
        value.into().map_or_else(|| ABSENT.to_owned(), |value| self.finer(unit, value, 0))
    }

    pub(crate) fn money(self, value: impl Into<Option<f64>>) -> String {
        self.show(Unit::Money, value)
    }

    /// Money without its mark, for a table that names the [`denomination`](Self::denomination).
    pub(crate) fn amount(self, value: impl Into<Option<f64>>) -> String {
        let digits = |value| self.dress(Unit::Count, &digits(Unit::Money, value, 0));
        value.into().map_or_else(|| ABSENT.to_owned(), digits)
    }

    /// The deal's currency code, or else the locale's symbol.
    pub(crate) fn denomination(self) -> &'a str {
        self.currency.unwrap_or(self.rules.money.trim_matches(['#', '\u{a0}']))
    }

    /// A term of a contract, with no more decimals than it has: `8%`.
    pub(crate) fn finest(self, unit: Unit, value: f64) -> String {
        let scaled = if unit == Unit::Percent { value * 100.0 } else { value };
        self.dress(unit, &Figure(scaled).to_string())
    }

    /// Two figures that disagree, with as many decimals as it takes to see that.
    pub(crate) fn contrast(self, unit: Unit, pair: [f64; 2]) -> [String; 2] {
        let shown = |more| pair.map(|value| self.finer(unit, value, more));
        (0..8).map(shown).find(|[a, b]| a != b).unwrap_or_else(|| shown(0))
    }

    /// A round figure on the axis of a chart, such as `1.5M`.
    pub(crate) fn brief(self, unit: Unit, value: f64) -> String {
        let (scale, suffix) = [(1e9, "B"), (1e6, "M"), (1e3, "k")]
            .into_iter()
            .find(|step| value.abs() >= step.0)
            .unwrap_or((1.0, ""));
        match unit {
            Unit::Percent => self.finest(unit, value),
            _ => self.dress(Unit::Count, &format!("{}{suffix}", Figure(value / scale))),
        }
    }

    /// The day of an ISO date or instant, as written: there is no arithmetic on time zones.
    pub(crate) fn date(self, text: &str) -> String {
        let Some(day) = text.get(..10).and_then(Date::parse) else { return text.to_owned() };
        let dated = self.rules.date.replace('Y', &format!("{:04}", day.year()));
        dated
            .replace('M', &format!("{:02}", day.month()))
            .replace('D', &format!("{:02}", day.day()))
    }

    /// With `more` decimals than usual.
    fn finer(self, unit: Unit, value: f64, more: usize) -> String {
        self.dress(unit, &digits(unit, value, more))
    }

    /// Gives `en-US` digits the locale's separators and the unit's mark.
    fn dress(self, unit: Unit, digits: &str) -> String {
        // A sum of absurd figures can overflow.
        if !digits.contains(|c: char| c.is_ascii_digit()) {
            return ABSENT.to_owned();
        }
        let (sign, digits) = digits.split_at(usize::from(digits.starts_with('-')));
        let separate = |c| match c {
            '.' => self.rules.decimal,
            ',' => self.rules.grouping,
            _ => c,
        };
        let number: String = digits.chars().map(separate).collect();
        let pattern = match (unit, self.currency) {
            (Unit::Money, Some(code)) => return format!("{code} {sign}{number}"),
            (Unit::Money, None) => self.rules.money,
            (Unit::Percent, _) => self.rules.percent,
            (Unit::Ratio, _) => "#x",
            (Unit::Count | Unit::Year, _) => "#",
        };
        format!("{sign}{}", pattern.replace('#', &number))
    }
}

/// As `en-US` writes them, with `more` decimals than usual.
fn digits(unit: Unit, value: f64, more: usize) -> String {
    let (scaled, places) = match unit {
        Unit::Year => return Figure(value).to_string().replace(',', ""),
        Unit::Count => return Figure(value).to_string(),
        // A rent or price per foot means little without its cents.
        Unit::Money if value.abs() < 1e3 && value.fract() != 0.0 => (value, 2),
        Unit::Money => (value, 0),
        Unit::Percent => (value * 100.0, 2),
        Unit::Ratio => (value, 3),
    };
    format!("{:.*}", places + more, Figure(scaled))
}

//! Columns and lines over periods.

use askama::Template;

use super::text::{Ink, Legend, Share, cut};
use crate::locale::{Style, Unit};

/// The least width of the drawing in pixels: on a phone, and on a wider screen or paper.
const NARROW: f64 = 220.0;
const WIDE: f64 = 520.0;
/// The most that a letter of an axis takes, and the gap between two labels.
const LETTER: f64 = 7.0;
const GAP: f64 = 10.0;

/// One figure for each period.
pub(super) struct Series {
    pub(super) label: &'static str,
    pub(super) ink: Ink,
    pub(super) is_line: bool,
    pub(super) figures: Vec<Option<f64>>,
}

#[derive(Template)]
#[template(path = "plot.html")]
pub(super) struct Plot {
    summary: String,
    legend: Legend,
    /// The room for the scale's labels, in pixels.
    gutter: f64,
    ticks: Vec<Tick>,
    labels: Vec<Label>,
    columns: Vec<Column>,
    lines: Vec<Line>,
}

struct Tick {
    y: Share,
    text: String,
    is_zero: bool,
}

struct Label {
    x: Share,
    text: String,
    /// `wide` or `narrow` if it is for one of them alone.
    class: &'static str,
}

struct Column {
    ink: Ink,
    x: Share,
    y: Share,
    width: Share,
    height: Share,
}

/// A point, joined to the one before it.
struct Line {
    ink: Ink,
    from: (Share, Share),
    to: (Share, Share),
}

impl Plot {
    /// `None` if there is nothing to draw.
    pub(super) fn new(
        periods: &[String],
        mut series: Vec<Series>,
        unit: Unit,
        style: Style<'_>,
    ) -> Option<Self> {
        series.retain(|series| series.figures.iter().any(Option::is_some));
        let figures = series.iter().flat_map(|series| series.figures.iter().flatten().copied());
        let steps = scale(figures)?;
        let (low, high) = (*steps.first()?, *steps.last()?);
        let y = |figure: f64| (high - figure) / (high - low);
        let slot = 1.0 / periods.len() as f64;
        let middle = |at: usize| (at as f64 + 0.5) * slot;

        let (joined, upright): (Vec<_>, Vec<_>) = series.iter().partition(|series| series.is_line);
        let width = (slot * 0.72 / upright.len() as f64).min(0.09);
        let mut columns = Vec::new();
        for (nth, series) in upright.iter().enumerate() {
            let offset = (nth as f64 - upright.len() as f64 / 2.0) * width;
            columns.extend(series.points().map(|(at, figure)| Column {
                ink: series.ink,
                x: Share(middle(at) + offset),
                y: Share(y(figure.max(0.0))),
                width: Share(width * 0.94),
                height: Share(figure.abs() / (high - low)),
            }));
        }
        let mut lines = Vec::new();
        for series in joined {
            let point = |at, figure| (Share(middle(at)), Share(y(figure)));
            lines.extend(series.points().map(|(at, figure)| {
                let before = at.checked_sub(1).and_then(|at| Some(point(at, series.figures[at]?)));
                let to = point(at, figure);
                Line { ink: series.ink, from: before.unwrap_or(to), to }
            }));
        }

        let tick = |&step: &f64| Tick {
            y: Share(y(step)),
            text: style.brief(unit, step),
            is_zero: step == 0.0,
        };
        let ticks: Vec<_> = steps.iter().map(tick).collect();
        let names: Vec<_> = series.iter().map(|series| series.label).collect();
        Some(Self {
            summary: format!("Chart of: {}. The table below has the figures.", names.join(", ")),
            legend: Legend { keys: series.iter().map(|it| (it.ink, it.label)).collect() },
            gutter: ticks.iter().map(|tick| room(&tick.text)).fold(44.0, f64::max),
            ticks,
            labels: labels(periods),
            columns,
            lines,
        })
    }
}

impl Series {
    fn points(&self) -> impl Iterator<Item = (usize, f64)> {
        self.figures.iter().enumerate().filter_map(|(at, figure)| Some((at, (*figure)?)))
    }
}

/// Round figures at even steps that take in zero and all of `figures`.
fn scale(figures: impl Iterator<Item = f64>) -> Option<Vec<f64>> {
    let (low, high) =
        figures.fold((0.0_f64, 0.0_f64), |(low, high), it| (low.min(it), high.max(it)));
    let least = (high - low) / 5.0;
    if !(1e-6..1e15).contains(&least) {
        return None;
    }
    let decades = std::iter::successors(Some(1.0_f64), |decade| Some(decade * 10.0));
    let mut steps = decades.flat_map(|decade| [1.0, 2.0, 5.0].map(|digit| digit * decade / 1e6));
    let step = steps.find(|&step| step >= least)?;
    let multiples = (low / step).floor() as i32..=(high / step).ceil() as i32;
    Some(multiples.map(|multiple| f64::from(multiple) * step).collect())
}

fn room(text: &str) -> f64 {
    let letter = |c: char| if c.is_ascii() && !"MWmw@".contains(c) { LETTER } else { 2.0 * LETTER };
    text.chars().map(letter).sum::<f64>() + GAP
}

/// As many of the periods' names as have room, at even steps.
fn labels(periods: &[String]) -> Vec<Label> {
    let texts = periods.iter().map(|period| cut(&crate::Plain(period).to_string(), 12));
    let texts: Vec<_> = texts.collect();
    let widest = texts.iter().map(|text| room(text)).fold(0.0, f64::max);
    let count = texts.len() as f64;
    let label = |(at, text): (usize, String)| {
        let x = (at as f64 + 0.5) / count;
        let fits = |width: f64| {
            let step = (widest * count / width).ceil().max(1.0) as usize;
            // The first may reach into the gutter, but the last has only a small margin.
            at.is_multiple_of(step) && (1.0 - x) * width + GAP >= widest / 2.0
        };
        let class = match (fits(NARROW), fits(WIDE)) {
            (true, true) => "",
            (true, false) => "narrow",
            (false, true) => "wide",
            (false, false) => return None,
        };
        Some(Label { x: Share(x), text, class })
    };
    texts.into_iter().enumerate().filter_map(label).collect()
}

#[cfg(test)]
mod tests {
    use super::scale;

    #[test]
    fn a_scale_has_round_steps_and_takes_in_zero() {
        let of = |figures: &[f64]| scale(figures.iter().copied());
        assert_eq!(of(&[145e3, 461e3]), Some(vec![0.0, 1e5, 2e5, 3e5, 4e5, 5e5]));
        assert_eq!(of(&[-3.6e6, 5.1e6]), Some(vec![-4e6, -2e6, 0.0, 2e6, 4e6, 6e6]));
        assert_eq!(of(&[-3.0]), Some(vec![-3.0, -2.0, -1.0, 0.0]));
        for nothing_to_draw in [&[][..], &[0.0], &[1e-300], &[f64::MAX, f64::MIN]] {
            assert_eq!(of(nothing_to_draw), None);
        }
    }
}

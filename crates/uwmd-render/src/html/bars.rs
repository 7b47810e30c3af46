//! Bars that lie beside their labels, and the column of a capital stack.

use askama::Template;

use super::table::Table;
use super::text::{Ink, Legend, Share, name};

/// Bars to one scale. The labels are ordinary text, so they wrap and never collide.
#[derive(Template, Default)]
#[template(path = "bars.html")]
pub(super) struct Bars {
    pub(super) title: Option<&'static str>,
    pub(super) legend: Legend,
    /// The figure that a bar of the full width stands for.
    pub(super) scale: f64,
    pub(super) rows: Vec<Bar>,
    pub(super) totals: Vec<(&'static str, String)>,
}

pub(super) struct Bar {
    pub(super) label: String,
    pub(super) detail: String,
    pub(super) figure: String,
    /// Laid end to end. One that is below zero has no length.
    pub(super) pieces: Vec<(Ink, f64)>,
    /// A threshold to mark.
    pub(super) mark: Option<f64>,
}

impl Bar {
    pub(super) fn new(label: &str, figure: String, pieces: Vec<(Ink, f64)>) -> Self {
        Self { label: name(label), detail: String::new(), figure, pieces, mark: None }
    }

    pub(super) fn length(&self) -> f64 {
        self.pieces.iter().map(|piece| piece.1.max(0.0)).sum()
    }
}

/// A stretch along a bar or down a column.
pub(super) struct Stretch {
    ink: Ink,
    start: Share,
    length: Share,
}

fn stretches(pieces: &[(Ink, f64)], scale: f64) -> Vec<Stretch> {
    let mut start = 0.0;
    let stretch = |&(ink, figure): &(Ink, f64)| {
        let length = figure / scale;
        start += length;
        Stretch { ink, start: Share(start - length), length: Share(length) }
    };
    pieces.iter().filter(|piece| piece.1 > 0.0).map(stretch).collect()
}

impl Bars {
    /// To the scale of the longest bar or furthest mark.
    pub(super) fn new(rows: Vec<Bar>) -> Self {
        let reach = rows.iter().map(|bar| bar.length().max(bar.mark.unwrap_or(0.0)));
        Self { scale: reach.fold(0.0, f64::max), rows, ..Self::default() }
    }

    fn stretches(&self, bar: &Bar) -> Vec<Stretch> {
        stretches(&bar.pieces, self.scale)
    }

    fn mark(&self, bar: &Bar) -> Option<Share> {
        bar.mark.map(|mark| Share(mark / self.scale))
    }
}

/// Layers in proportion, beside the table that names them.
#[derive(Template)]
#[template(path = "stack.html")]
pub(super) struct Stack {
    layers: Vec<Stretch>,
    table: Table,
}

impl Stack {
    /// `layers` run from the top down.
    pub(super) fn new(layers: &[(Ink, f64)], table: Table) -> Self {
        let whole = layers.iter().map(|layer| layer.1.max(0.0)).sum();
        Self { layers: stretches(layers, whole), table }
    }
}

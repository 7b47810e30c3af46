//! Tables of figures.

use askama::Template;

use super::text::{Ink, name};

/// The most columns of figures that fit across a printed page.
const ACROSS: usize = 7;

/// A label down the left, and figures beside it.
#[derive(Template, Clone, Default)]
#[template(path = "table.html")]
pub(super) struct Table {
    /// What the columns vary, in a grid.
    pub(super) across: Option<String>,
    corner: String,
    columns: Vec<String>,
    rows: Vec<Row>,
}

#[derive(Clone, Default)]
pub(super) struct Row {
    label: String,
    detail: Option<String>,
    ink: Option<Ink>,
    is_total: bool,
    cells: Vec<Cell>,
}

#[derive(Clone)]
pub(super) struct Cell {
    pub(super) text: String,
    /// In a grid, from 0 for the lowest figures to 4 for the highest.
    pub(super) shade: Option<u8>,
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self { text, shade: None }
    }
}

impl Row {
    pub(super) fn new(label: &str, cells: impl IntoIterator<Item = impl Into<Cell>>) -> Self {
        let cells = cells.into_iter().map(Into::into).collect();
        Self { label: name(label), cells, ..Self::default() }
    }

    /// With a swatch, and a second line under the label.
    pub(super) fn keyed(self, ink: Ink, detail: &str) -> Self {
        Self { ink: Some(ink), detail: Some(name(detail)), ..self }
    }

    pub(super) fn total(self) -> Self {
        Self { is_total: true, ..self }
    }
}

impl Table {
    pub(super) fn new(
        corner: &str,
        columns: impl IntoIterator<Item = impl AsRef<str>>,
        rows: impl IntoIterator<Item = Row>,
    ) -> Self {
        let columns = columns.into_iter().map(|column| name(column.as_ref())).collect();
        Self { across: None, corner: name(corner), columns, rows: rows.into_iter().collect() }
    }

    /// Without the columns in which no row has a figure.
    pub(super) fn without_blanks(mut self) -> Self {
        for at in (0..self.columns.len()).rev() {
            let is_blank = |cell: &Cell| cell.text == crate::locale::ABSENT;
            if self.rows.iter().all(|row| row.cells.get(at).is_some_and(is_blank)) {
                self.columns.remove(at);
                self.rows.iter_mut().for_each(|row| _ = row.cells.remove(at));
            }
        }
        self
    }

    /// The table in as many panels as it takes to fit on paper, where nothing scrolls.
    pub(super) fn panels(&self) -> impl Iterator<Item = Self> {
        let count = self.columns.len().div_ceil(ACROSS).max(1);
        let width = self.columns.len().div_ceil(count).max(1);
        self.columns.chunks(width).enumerate().map(move |(nth, columns)| {
            let row = |row: &Row| {
                let cells = row.cells.iter().skip(nth * width).take(width).cloned().collect();
                Row { cells, ..row.clone() }
            };
            Self {
                across: self.across.clone(),
                corner: self.corner.clone(),
                columns: columns.to_vec(),
                rows: self.rows.iter().map(row).collect(),
            }
        })
    }
}

//! What saving in a spreadsheet did to a file that no longer matches the manifest.

use uwmd_integrity::canonical_json;
use uwmd_parse::{FORMAT_VERSION, Finding};

use super::manifest::Entry;
use super::{INVENTORY, decode, table};
use crate::convert::envelope::VERSION;

const SEPARATORS: [(char, &str); 2] = [(';', "semicolons for commas"), ('\t', "tabs for commas")];

type Row = Vec<String>;

/// The text without a byte-order mark, and without the `sep=;` line that Excel reads.
fn body(text: &str) -> &str {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let hint = text.strip_prefix("sep=").and_then(|rest| rest.split_once('\n'));
    hint.map_or(text, |(_, rest)| rest)
}

/// The separator that is not a comma, if the header has one and no comma.
fn separator(text: &str) -> Option<(char, &'static str)> {
    let header = body(text).split(['\r', '\n']).next().filter(|header| !header.contains(','))?;
    SEPARATORS.into_iter().find(|&(mark, _)| header.contains(mark))
}

fn rows(text: &str) -> Result<Vec<Row>, (usize, &'static str)> {
    let mark = separator(text).map_or(',', |(mark, _)| mark);
    if text.contains('\n') {
        table::rows(body(text), mark)
    } else {
        table::rows(&body(text).replace('\r', "\n"), mark)
    }
}

fn is_blank(cells: &[String]) -> bool {
    cells.iter().all(|cell| cell.trim().is_empty())
}

/// Without the empty rows and last columns that a spreadsheet writes for cells once used.
fn unpadded(mut rows: Vec<Row>) -> Vec<Row> {
    rows.retain(|row| !is_blank(row));
    let filled = |row: &Row| row.iter().rposition(|cell| !cell.is_empty());
    let width = rows.iter().filter_map(filled).max().map_or(0, |last| last + 1);
    rows.iter_mut().for_each(|row| row.truncate(width));
    rows
}

fn number(cell: &str) -> Option<String> {
    let number = cell.replace(',', ".").parse::<f64>().ok().filter(|it| it.is_finite());
    canonical_json(&number?).ok()
}

/// The rows as a bundle writes them. Only a guess says which cells of a view are numbers.
fn respelt(entry: &Entry, rows: Vec<Row>, guesses_numbers: bool) -> String {
    let mut text = String::new();
    for (index, mut row) in rows.into_iter().enumerate() {
        match &mut row[..] {
            cells if !entry.is_table() => cells.iter_mut().for_each(|cell| {
                if matches!(cell.as_str(), "TRUE" | "FALSE") {
                    cell.make_ascii_lowercase();
                } else if let Some(number) = number(cell).filter(|_| guesses_numbers) {
                    *cell = number;
                }
            }),
            [envelope, format, ..] if index == 1 && entry.path == table::DOCUMENT.path => {
                for (cell, version) in [(envelope, VERSION), (format, FORMAT_VERSION)] {
                    if number(cell) == number(version) {
                        version.clone_into(cell);
                    }
                }
            }
            [.., kind, cell] if kind == "boolean" => cell.make_ascii_lowercase(),
            [.., kind, cell] if kind == "number" => *cell = number(cell).unwrap_or_default(),
            _ => {}
        }
        table::write_row(&mut text, row);
    }
    text
}

/// The file as it was listed, if only its form has changed. The hash is the proof, so a wrong
/// guess at a cell can only fail.
pub(super) fn restored(entry: &Entry, bytes: &[u8]) -> Option<String> {
    let rows = rows(str::from_utf8(bytes).ok()?).ok()?;
    let guesses = [(false, false), (true, false), (true, true)].into_iter();
    let mut texts = guesses.map(|(is_padded, guesses_numbers)| {
        let rows = if is_padded { unpadded(rows.clone()) } else { rows.clone() };
        respelt(entry, rows, guesses_numbers)
    });
    texts.find(|text| entry.lists(text.as_bytes()))
}

/// The marks that a spreadsheet leaves on a file.
fn marks(entry: &Entry, bytes: &[u8]) -> Vec<String> {
    let Ok(text) = str::from_utf8(bytes) else {
        return vec!["an encoding that is not UTF-8".to_owned()];
    };
    if body(text).trim().is_empty() {
        return vec!["no rows at all".to_owned()];
    }
    let form = [
        text.starts_with('\u{feff}').then_some("a byte-order mark"),
        text.trim_start_matches('\u{feff}').starts_with("sep=").then_some("a `sep=` line"),
        separator(text).map(|(_, words)| words),
        (!body(text).starts_with('"')).then_some("other quoting"),
        (!text.ends_with("\r\n")).then_some("other line ends"),
    ];
    let mut marks: Vec<_> = form.into_iter().flatten().map(str::to_owned).collect();
    match rows(text) {
        Ok(rows) => marks.extend(row_marks(entry, &rows)),
        Err((row, cause)) => marks.push(format!("a fault in row {row}, where {cause}")),
    }
    marks
}

fn row_marks(entry: &Entry, rows: &[Row]) -> Vec<String> {
    let numbered = || rows.iter().zip(1..);
    let header = rows.first().map(Vec::as_slice).unwrap_or_default();
    let blank = numbered().find(|(row, _)| is_blank(row));
    let mut marks = Vec::from_iter(blank.map(|(_, row)| format!("nothing in row {row}")));
    let table = table::ALL.into_iter().find(|table| table.path == entry.path);
    if header.last().is_some_and(String::is_empty) {
        marks.push("a last column without a name".to_owned());
    } else if let Some(table) = table.filter(|table| header != table.columns) {
        marks.push(format!("a first row that is not `{}`", table.columns.join(",")));
    } else if table.is_some_and(|table| table.columns.contains(&"value_json")) {
        let mut filled = numbered().skip(1).filter(|(row, _)| !is_blank(row));
        marks.extend(filled.find_map(|(row, number)| {
            let [.., kind, cell] = &row[..] else { return None };
            let shown: String = cell.chars().take(40).collect();
            let fault = decode::admit_value(kind, cell).err();
            fault.map(|_| format!("values spelt otherwise, such as `{shown}` in row {number}"))
        }));
    }
    marks
}

pub(super) fn explain(entry: &Entry, bytes: &[u8]) -> Finding {
    let (path, marks) = (&entry.path, marks(entry, bytes));
    let how = match marks.join(", ") {
        marks if marks.is_empty() => "is not the file that the manifest lists".to_owned(),
        marks => format!("was saved again, as by a spreadsheet, with {marks}"),
    };
    if restored(entry, bytes).is_some() {
        let finding = INVENTORY.finding(format!("`{path}` {how}; no value has changed"));
        return finding
            .with_remedy("`uwmd convert --repair` restores such files as it reads them.");
    }
    let view =
        if entry.is_table() { "" } else { ", and a change to a view never reaches the deal" };
    let cause = "a cell, row or column may have been edited, reformatted or moved";
    INVENTORY.finding(format!("`{path}` {how}; {cause}{view}"))
}

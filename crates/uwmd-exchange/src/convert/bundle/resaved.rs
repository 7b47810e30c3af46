//! What saving in a spreadsheet did to a file that no longer matches the manifest.

use uwmd_integrity::canonical_json;
use uwmd_parse::{FORMAT_VERSION, Finding};

use super::manifest::Entry;
use super::{INVENTORY, decode, table};
use crate::convert::envelope::VERSION;

const SEPARATORS: [(char, &str); 2] = [(';', "semicolons for commas"), ('\t', "tabs for commas")];

/// The separator that is not a comma, if the header has one and no comma.
fn separator(text: &str) -> Option<(char, &'static str)> {
    let header = text.lines().next().filter(|header| !header.contains(','))?;
    SEPARATORS.into_iter().find(|&(mark, _)| header.contains(mark))
}

fn rows(bytes: &[u8]) -> Option<Vec<Vec<String>>> {
    let text = str::from_utf8(bytes).ok()?;
    table::rows(text, separator(text).map_or(',', |(mark, _)| mark)).ok()
}

/// The file as it was listed, if only its form has changed. The hash is the proof, so a wrong
/// guess at a cell can only fail.
pub(super) fn restored(entry: &Entry, bytes: &[u8]) -> Option<String> {
    let number = |cell: &str| canonical_json(&cell.replace(',', ".").parse::<f64>().ok()?).ok();
    let mut text = String::new();
    for (index, mut row) in rows(bytes)?.into_iter().enumerate() {
        match &mut row[..] {
            [envelope, format, ..] if index == 1 && entry.path == table::DOCUMENT.path => {
                (*envelope, *format) = (VERSION.to_owned(), FORMAT_VERSION.to_owned());
            }
            [.., kind, cell] if kind == "boolean" => cell.make_ascii_lowercase(),
            [.., kind, cell] if kind == "number" => *cell = number(cell)?,
            cells if !entry.is_table() => (cells.iter_mut())
                .filter(|cell| matches!(cell.as_str(), "TRUE" | "FALSE"))
                .for_each(|cell| cell.make_ascii_lowercase()),
            _ => {}
        }
        table::write_row(&mut text, row);
    }
    entry.lists(text.as_bytes()).then_some(text)
}

/// The marks that a spreadsheet leaves on a file.
fn marks(bytes: &[u8]) -> Vec<String> {
    let Ok(text) = str::from_utf8(bytes) else {
        return vec!["an encoding that is not UTF-8".to_owned()];
    };
    let body = text.trim_start_matches('\u{feff}');
    let form = [
        (body != text).then_some("a byte-order mark"),
        separator(text).map(|(_, words)| words),
        (!body.starts_with('"')).then_some("other quoting"),
        (!body.ends_with("\r\n")).then_some("other line ends"),
    ];
    let rows = rows(bytes).filter(|rows| {
        rows.first().is_some_and(|it| it.ends_with(&["json_type", "value_json"].map(String::from)))
    });
    let mut rows = rows.iter().flatten().zip(1..).skip(1);
    let respelt = rows.find_map(|(row, number)| match &row[..] {
        [.., kind, cell] => decode::admit_value(kind, cell).err().map(|_| {
            let shown: String = cell.chars().take(40).collect();
            format!("values spelt otherwise, such as `{shown}` in row {number}")
        }),
        _ => None,
    });
    form.into_iter().flatten().map(str::to_owned).chain(respelt).collect()
}

pub(super) fn explain(entry: &Entry, bytes: &[u8]) -> Finding {
    let (path, marks) = (&entry.path, marks(bytes));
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
    INVENTORY.finding(format!("`{path}` {how}; its values may have changed{view}"))
}

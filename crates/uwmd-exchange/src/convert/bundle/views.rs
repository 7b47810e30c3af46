//! The wide tables that people open in a spreadsheet (CSV Bundle 5).

use std::collections::{BTreeMap, BTreeSet};

use uwmd_integrity::canonical_value;
use uwmd_parse::Value;

use super::ARCHIVE;
use super::table::write_row;
use crate::archive::Limits;
use crate::convert::Refusal;
use crate::convert::model::{self, Position};
use crate::convert::spelling::sorted;

/// Each profile and its source.
const PROFILES: [(&str, &str); 6] = [
    ("deal_summary", "frontmatter"),
    ("rent_roll", "rent_roll"),
    ("operating_statement", "noi_model"),
    ("debt", "debt_structure"),
    ("valuation", "valuation"),
    ("sources_uses", "sources_uses"),
];

pub(super) struct View {
    pub(super) profile: &'static str,
    pub(super) source: &'static str,
    pub(super) text: String,
}

impl View {
    pub(super) fn path(&self) -> String {
        format!("views/{}.csv", self.profile)
    }
}

/// Cells by their column.
type Row = BTreeMap<String, String>;

pub(super) fn all(root: Value<'_>) -> Result<Vec<View>, Refusal> {
    let mut blocks: Vec<_> = (model::slots(root).into_iter())
        .filter_map(|slot| match slot.position {
            Position::Section => Some((slot.section, None, slot.block.get("content")?)),
            Position::Variant(key) => Some((slot.section, Some(key), slot.block.get("content")?)),
            _ => None,
        })
        .filter(|&(section, ..)| section != "frontmatter")
        .chain(root.get("frontmatter").map(|frontmatter| ("frontmatter", None, frontmatter)))
        .collect();
    blocks.sort_by_key(|&(_, variant, _)| variant);
    let mut views = Vec::new();
    for (profile, source) in PROFILES {
        let mut rows = Vec::new();
        for &(_, variant, content) in blocks.iter().filter(|block| block.0 == source) {
            let units = content.get("units").filter(|_| profile == "rent_roll");
            let units: Vec<_> = units.into_iter().flat_map(Value::items).collect();
            for record in if units.is_empty() { vec![content] } else { units } {
                let mut row = Row::from_iter(variant.map(|it| ("_variant".into(), it.into())));
                flatten(record, None, &mut row);
                rows.push(row);
            }
        }
        if !rows.is_empty() {
            views.push(View { profile, source, text: table(&rows)? });
        }
    }
    Ok(views)
}

fn flatten(value: Value<'_>, column: Option<&str>, row: &mut Row) {
    if value.members().next().is_none() {
        let json = || if value.is_null() { String::new() } else { canonical_value(value) };
        let cell = value.as_str().map_or_else(json, str::to_owned);
        row.insert(column.unwrap_or("value").to_owned(), cell);
    }
    for (name, member) in sorted(value.members().filter(|&(name, _)| name != "_meta")) {
        let inner = column.map_or(name.to_owned(), |column| format!("{column}.{name}"));
        flatten(member, Some(&inner), row);
    }
}

fn table(rows: &[Row]) -> Result<String, Refusal> {
    let columns: BTreeSet<_> = rows.iter().flat_map(Row::keys).collect();
    // Even an empty cell takes three bytes.
    if (rows.len() as u64 * 3).saturating_mul(columns.len() as u64) > Limits::BUNDLE.expanded {
        let (rows, columns) = (rows.len(), columns.len());
        let message = format!("a view of {rows} rows and {columns} columns is too large");
        return Err(ARCHIVE.finding(message).with_remedy("Use JSON for this deal.").into());
    }
    let mut text = String::new();
    write_row(&mut text, columns.iter().map(|column| inert(column)));
    for row in rows {
        write_row(
            &mut text,
            columns.iter().map(|&it| row.get(it).map_or(String::new(), |it| inert(it))),
        );
    }
    Ok(text)
}

/// A cell that no spreadsheet takes for a formula.
fn inert(cell: &str) -> String {
    let start = cell.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    if start.starts_with(['=', '+', '-', '@']) { format!("'{cell}") } else { cell.to_owned() }
}

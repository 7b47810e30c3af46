//! The renders for programs, on which neither locale nor currency bears (Protocol III.1b).

use serde::Serialize;
use uwmd_parse::{Document, Value};

use crate::safe::is_active;
use crate::size::Size;
use crate::{KeyMetrics, csv_cell, facts};

/// A deal's data as JSON: its frontmatter, size, key metrics and current blocks, with no prose.
pub fn json(deal: &Document) -> String {
    #[derive(Serialize)]
    struct Data<'a> {
        frontmatter: Value<'a>,
        size: Option<Size>,
        key_metrics: KeyMetrics,
        blocks: Vec<Current<'a>>,
    }
    #[derive(Serialize)]
    struct Current<'a> {
        section: &'a str,
        variant: Option<&'a str>,
        content: Value<'a>,
    }
    let blocks = deal.sections().flat_map(|section| section.blocks()).map(|block| Current {
        section: block.section(),
        variant: block.variant(),
        content: block.content(),
    });
    let data = Data {
        frontmatter: deal.frontmatter(),
        size: Size::of(deal),
        key_metrics: KeyMetrics::of(deal),
        blocks: blocks.collect(),
    };
    // Every key is text and the writer is a string, so this cannot fail.
    let text = serde_json::to_string_pretty(&data).unwrap_or_default();
    let mut safe = String::with_capacity(text.len() + 1);
    for c in text.chars() {
        // JSON lets a string hold these as they are; only a string can.
        match c != '\n' && is_active(c) {
            true => safe += &format!("\\u{:04x}", u32::from(c)),
            false => safe.push(c),
        }
    }
    safe + "\n"
}

const FRONTMATTER: [&str; 10] = [
    "deal_id",
    "deal_name",
    "property_address",
    "city",
    "state",
    "zip",
    "asset_class",
    "deal_stage",
    "status",
    "recommendation",
];

/// A heading and one row: what the deal is, its size, and its key metrics as stated and as
/// recomputed. Every deal has the same columns, and an absent figure is an empty cell.
pub fn csv(deal: &Document) -> String {
    let number = |value: Option<f64>| value.map(|value| value.to_string()).unwrap_or_default();
    let text = |field| deal.frontmatter().get(field).and_then(facts::text).unwrap_or_default();
    let mut cells = Vec::from(FRONTMATTER.map(|field| (field.to_owned(), csv_cell(text(field)))));
    let size = Size::of(deal);
    cells.extend([
        ("total_units".into(), number(deal.lookup("property.total_units").and_then(Value::as_f64))),
        ("size_basis".into(), size.map(Size::basis).unwrap_or_default().to_owned()),
        ("size_quantity".into(), number(size.map(Size::quantity))),
    ]);
    let metrics = KeyMetrics::of(deal);
    cells.extend(metrics.iter().map(|(metric, it)| (metric.id().to_owned(), number(it.stated()))));
    let computed = metrics.iter().filter(|(metric, _)| metric.has_formula());
    cells.extend(
        computed.map(|(m, it)| (format!("{}_recomputed", m.id()), number(it.recomputed()))),
    );

    let (heading, row): (Vec<_>, Vec<_>) = cells.into_iter().unzip();
    let mut writer = csv::Writer::from_writer(Vec::new());
    // Two rows of one length, written to memory, cannot fail.
    let _ = writer.write_record(heading).and_then(|()| writer.write_record(row));
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

//! The five tables, and RFC 4180 (CSV Bundle 2).

pub(super) struct Table {
    pub(super) path: &'static str,
    pub(super) columns: &'static [&'static str],
}

pub(super) const DOCUMENT: Table = Table {
    path: "document.csv",
    columns: &[
        "envelope_version",
        "format_version",
        "generated_at_json",
        "generator_json",
        "semantic_digest",
        "deal_id_json",
        "deal_name_json",
        "extra_json",
        "empty_collections_json",
    ],
};
pub(super) const FRONTMATTER: Table =
    Table { path: "frontmatter.csv", columns: &["pointer", "json_type", "value_json"] };
pub(super) const BLOCKS: Table = Table {
    path: "blocks.csv",
    columns: &[
        "block_ref",
        "collection",
        "section_json",
        "variant_json",
        "ordinal",
        "state",
        "extension_mode",
    ],
};
pub(super) const VALUES: Table = Table {
    path: "block_values.csv",
    columns: &["block_ref", "scope", "pointer", "json_type", "value_json"],
};
pub(super) const PROSE: Table =
    Table { path: "prose.csv", columns: &["prose_ref", "scope", "block_ref", "prose_json"] };
pub(super) const ALL: [&Table; 5] = [&DOCUMENT, &FRONTMATTER, &BLOCKS, &VALUES, &PROSE];

impl Table {
    /// The header row.
    pub(super) fn start(&self) -> String {
        let mut text = String::new();
        write_row(&mut text, self.columns);
        text
    }
}

/// Every cell is quoted.
pub(super) fn write_row(out: &mut String, cells: impl IntoIterator<Item = impl AsRef<str>>) {
    let mut separator = "";
    for cell in cells {
        *out += std::mem::replace(&mut separator, ",");
        out.extend(["\"", &cell.as_ref().replace('"', "\"\""), "\""]);
    }
    *out += "\r\n";
}

/// The rows, or the number and fault of the first that is not CSV. It passes over a byte-order
/// mark, and takes LF for CRLF.
pub(super) fn rows(text: &str, separator: char) -> Result<Vec<Vec<String>>, (usize, &'static str)> {
    let mut rest = text.strip_prefix('\u{feff}').unwrap_or(text);
    let (mut rows, mut row) = (Vec::new(), Vec::new());
    while !rest.is_empty() || !row.is_empty() {
        let number = rows.len() + 1;
        let mut cell = String::new();
        if rest.starts_with('"') {
            while let Some(inside) = rest.strip_prefix('"') {
                let part;
                (part, rest) = inside.split_once('"').ok_or((number, "a quote is never closed"))?;
                cell.extend([part, if rest.starts_with('"') { "\"" } else { "" }]);
            }
        } else {
            let end = rest.find([separator, '"', '\r', '\n']).unwrap_or(rest.len());
            cell += &rest[..end];
            rest = &rest[end..];
        }
        row.push(cell);
        if let Some(next) = rest.strip_prefix(separator) {
            rest = next;
            continue;
        }
        let next = rest.strip_prefix("\r\n").or(rest.strip_prefix('\n'));
        rest = (next.or(rest.is_empty().then_some("")))
            .ok_or((number, "a cell is not followed by a comma or the row's end"))?;
        rows.push(std::mem::take(&mut row));
    }
    Ok(rows)
}

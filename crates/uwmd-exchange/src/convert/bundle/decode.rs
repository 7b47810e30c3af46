//! From the five tables to an envelope (CSV Bundle 3 and 3a).

use std::collections::{HashMap, HashSet};

use uwmd_integrity::canonical_value;
use uwmd_parse::{Finding, JsonFile, Value};

use super::TABLES;
use super::encode::{self, SCOPES};
use super::table::{self, BLOCKS, DOCUMENT, FRONTMATTER, PROSE, Table, VALUES};
use super::tree::{Tree, admit_pointer};
use crate::archive::Files;
use crate::convert::envelope::parse_own;
use crate::convert::model::{self, LOGS, MEMBERS, step};
use crate::convert::spelling::quoted;
use crate::convert::xml::type_name;
use crate::convert::{Envelope, Refusal};

/// Rows are numbered as a spreadsheet shows them: the header is row 1.
fn fault(table: &Table, row: usize, cause: &str) -> Finding {
    TABLES.finding(format!("{}, row {row}: {cause}", table.path))
}

/// Gives each data row of a table, which has `N` columns, to `read`.
fn each_row<const N: usize>(
    files: &Files,
    table: &Table,
    mut read: impl FnMut([String; N]) -> Result<(), String>,
) -> Result<(), Refusal> {
    let text = files.get(table.path).and_then(|bytes| str::from_utf8(bytes).ok());
    let rows = table::rows(text.unwrap_or_default(), ',');
    let mut rows = rows.map_err(|(row, cause)| fault(table, row, cause))?.into_iter();
    if rows.next().is_none_or(|header| header != table.columns) {
        let cause = format!("the columns must be {}", table.columns.join(","));
        return Err(fault(table, 1, &cause).into());
    }
    rows.zip(2..).try_for_each(|(row, number)| {
        let count = |row: Vec<_>| format!("it has {} cells, not {N}", row.len());
        let read = row.try_into().map_err(count).and_then(&mut read);
        read.map_err(|cause| fault(table, number, &cause).into())
    })
}

fn json(cell: &str) -> Result<JsonFile, String> {
    JsonFile::parse(cell).map_err(|it| format!("a cell is not JSON ({})", it.finding().message()))
}

fn canonical(cell: &str) -> Result<String, String> {
    json(cell).map(|file| canonical_value(file.root()))
}

/// Refuses a `value_json` that is not the one spelling of a value of its `json_type`.
pub(super) fn admit_value(kind: &str, cell: &str) -> Result<(), String> {
    let is_typed =
        |value: Value<'_>| type_name(value.kind()) == kind && encode::cell(value) == cell;
    if json(cell).is_ok_and(|file| is_typed(file.root())) {
        return Ok(());
    }
    let shown: String = cell.chars().take(40).collect();
    Err(format!("`{shown}` is not how a bundle writes a value of the type `{kind}`"))
}

/// The model, admitted and held to its descriptors. Its digest is still to be compared.
pub(super) fn envelope(files: &Files) -> Result<Envelope, Refusal> {
    let mut tree = Tree::default();
    let mut descriptors = Vec::new();
    each_row(files, &BLOCKS, |mut row: [String; 7]| {
        (row[2], row[3]) = (canonical(&row[2])?, canonical(&row[3])?);
        imply_holders(&mut tree, &row[0], &row[3])?;
        descriptors.push(row);
        Ok(())
    })?;
    let mut document = None;
    each_row(files, &DOCUMENT, |row| match document {
        Some(_) => Err("the table must have one row".to_owned()),
        None => read_document(&mut tree, row).map(|row| document = Some(row)),
    })?;
    let document = document.ok_or_else(|| fault(&DOCUMENT, 2, "the row is missing"))?;
    each_row(files, &FRONTMATTER, |[pointer, kind, value]| {
        admit_pointer(&pointer).and(admit_value(&kind, &value))?;
        tree.insert(format!("/frontmatter{pointer}"), &value)
    })?;
    read_blocks(files, &mut tree, &descriptors)?;

    let model = parse_own(tree.json().map_err(|cause| TABLES.finding(cause))?)?;
    let envelope = Envelope::admit(model, false)?;
    let slots = model::slots(envelope.root()).into_iter().map(encode::descriptor);
    let mut expected: HashMap<_, _> = slots.map(|row| (row[0].clone(), row)).collect();
    for (row, number) in descriptors.iter().zip(2..) {
        let unknown = || fault(&BLOCKS, number, "it repeats a block, or names what is no block");
        agree(&BLOCKS, number, row, &expected.remove(&row[0]).ok_or_else(unknown)?)?;
    }
    agree(&DOCUMENT, 2, &document, &encode::document_row(envelope.root(), &document[4]))?;
    Ok(envelope)
}

fn agree(table: &Table, row: usize, stated: &[String], expected: &[String]) -> Result<(), Refusal> {
    let cells = table.columns.iter().zip(stated.iter().zip(expected));
    Refusal::unless_none(cells.filter(|(_, (a, b))| a != b).map(|(column, (stated, expected))| {
        fault(table, row, &format!("`{column}` is `{stated}`, but the deal gives `{expected}`"))
    }))
}

/// Adds the objects and lists that a block's pointer passes through.
fn imply_holders(tree: &mut Tree, block: &str, variant: &str) -> Result<(), String> {
    admit_pointer(block)?;
    let steps: Vec<_> = block.split('/').skip(1).collect();
    let under = |count: usize, tail: &str| format!("/{}{tail}", steps[..count].join("/"));
    match steps[..] {
        ["sections", _] => Ok(()),
        [log, _] if LOGS.contains(&log) => Ok(()),
        ["sections", _, _] => tree.imply(under(2, ""), "{}"),
        ["superseded", _, _] => tree.imply(under(2, ""), "[]"),
        ["extensions", _, "block"] => {
            tree.insert(under(2, ""), "{}")?;
            tree.insert(under(2, "/mode"), "\"single\"")
        }
        ["extensions", _, "blocks", _, "block"] => {
            tree.imply(under(2, ""), "{}")?;
            tree.imply(under(2, "/mode"), "\"variants\"")?;
            tree.imply(under(3, ""), "[]")?;
            tree.insert(under(4, ""), "{}")?;
            tree.insert(under(4, "/variant"), variant)
        }
        _ => Err(format!("an envelope has no block at `{block}`")),
    }
}

/// Adds the envelope's own members, and gives the row with its JSON cells canonical.
fn read_document(tree: &mut Tree, mut row: [String; 9]) -> Result<[String; 9], String> {
    for (column, cell) in DOCUMENT.columns.iter().zip(&mut row) {
        if column.ends_with("_json") {
            *cell = canonical(cell)?;
        }
    }
    let [envelope, format, generated_at, generator, digest, _, _, extra, empty] = &row;
    let members = [
        ("envelope_version", quoted(envelope)),
        ("format_version", quoted(format)),
        ("generated_at", generated_at.clone()),
        ("generator", generator.clone()),
        ("semantic_digest", quoted(digest)),
    ];
    for (name, json) in members.iter().filter(|(_, json)| json != "null") {
        tree.insert(format!("/{name}"), json)?;
    }
    for pointer in ["", "/sections", "/extensions", "/superseded"] {
        tree.insert(pointer.to_owned(), "{}")?;
    }
    LOGS.iter().try_for_each(|log| tree.insert(format!("/{log}"), "[]"))?;
    for (name, value) in json(extra)?.root().members() {
        if MEMBERS.contains(&name) {
            return Err(format!("`extra_json` may not hold `{name}`"));
        }
        tree.insert(format!("/{}", step(name)), value.raw())?;
    }
    for record in json(empty)?.root().items() {
        let path = record.str_at("path").unwrap_or_default();
        admit_pointer(path)?;
        match (&path.split('/').collect::<Vec<_>>()[..], record.str_at("kind")) {
            (["", "superseded", _], Some("array")) => tree.insert(path.to_owned(), "[]")?,
            (["", "sections", _], Some("object")) => tree.insert(path.to_owned(), "{}")?,
            _ => return Err(format!("{} is no empty history or section", record.raw())),
        }
    }
    Ok(row)
}

fn read_blocks(files: &Files, tree: &mut Tree, blocks: &[[String; 7]]) -> Result<(), Refusal> {
    let known: HashSet<_> = blocks.iter().map(|row| &row[0]).collect();
    let admit_block = |block: &String| match known.contains(block) {
        true => Ok(()),
        false => Err(format!("{} does not list `{block}`", BLOCKS.path)),
    };
    let mut roots = HashSet::new();
    each_row(files, &VALUES, |[block, scope, pointer, kind, value]| {
        admit_block(&block).and(admit_pointer(&pointer)).and(admit_value(&kind, &value))?;
        let found = SCOPES.into_iter().find(|(name, ..)| *name == scope);
        let (scope, root, foreign) = found.ok_or_else(|| format!("`{scope}` is not a scope"))?;
        if pointer.split('/').nth(1).is_some_and(|first| foreign.contains(&first)) {
            return Err(format!("`{pointer}` does not belong in the scope `{scope}`"));
        }
        if pointer.is_empty() && value == "{}" {
            roots.insert((block.clone(), scope));
        }
        tree.insert(format!("{block}{root}{pointer}"), &value)
    })?;
    for ((row, number), (scope, ..)) in
        blocks.iter().zip(2..).flat_map(|it| SCOPES.map(|s| (it, s)))
    {
        if !roots.contains(&(row[0].clone(), scope)) {
            let cause = format!("{} has no object for the block's scope `{scope}`", VALUES.path);
            return Err(fault(&BLOCKS, number, &cause).into());
        }
    }
    each_row(files, &PROSE, |[pointer, scope, block, prose]| {
        admit_block(&block).and(admit_value("string", &prose))?;
        if scope != "block" || pointer != format!("{block}/prose") {
            return Err(format!("it must start with `{block}/prose` and `block`"));
        }
        tree.insert(pointer, &prose)
    })
}

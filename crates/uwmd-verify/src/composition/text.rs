//! Writing the inline twin of a record (Composition 3.4, 3.5 and 3.7).

use std::ops::Range;

use uwmd_parse::{Block, Collage, Document, ParseError, Value};

use super::directive::Collection;
use super::section::Filling;

/// The record with each directive filled in. All other bytes stay, so its prose digests the same.
pub(super) fn assemble(
    record: &Document,
    fillings: &[Filling<'_>],
) -> Result<Document, ParseError> {
    let (mut out, mut done) = (Collage::over(record), 0);
    for filling in fillings {
        let block = filling.directive.block;
        let (start, content) = (block.span().range().start, block.content().span().range());
        let head = record.text()[start..].find(['\r', '\n']).unwrap_or(0);
        out.copy(record, done..start);
        // A whole section is the fragment's block, so a finding on the block belongs there.
        let whole = filling.pieces.first().filter(|_| filling.directive.collection.is_none());
        out.write(
            &fence(&record.text()[start..start + head]),
            &whole.map_or(block, |piece| piece.1).location(),
        );
        out.copy(record, start + head..content.start);
        if let Some((part, block)) = whole {
            out.copy(part.document(), block.content().span().range());
        }
        if let Some(collection) = filling.directive.collection {
            merged(&mut out, record, filling, collection);
        }
        done = content.end;
    }
    out.copy(record, done..record.text().len());
    out.finish()
}

/// The opening line without `external`, which is part of the digest.
fn fence(line: &str) -> String {
    let kept = line.split_ascii_whitespace().filter(|word| !word.starts_with("external="));
    kept.collect::<Vec<_>>().join(" ")
}

/// The directive's siblings, with the rows where the directive stood.
fn merged(out: &mut Collage, record: &Document, filling: &Filling<'_>, of: Collection<'_>) {
    let (block, place) = (filling.directive.block, filling.directive.entry.location());
    let kept = members(record, block.content()).filter(|m| m.0 == "external" || m.0 != of.path);
    for (index, (name, bytes)) in kept.enumerate() {
        out.write(if index == 0 { "{\n  " } else { ",\n  " }, &place);
        if name != "external" {
            out.copy(record, bytes);
            continue;
        }
        out.write(&format!("{}: [", serde_json::Value::from(of.path)), &place);
        for (index, &(part, row)) in filling.pieces.iter().enumerate() {
            out.write(if index == 0 { "\n    " } else { ",\n    " }, &place);
            self::row(out, part.document(), row);
        }
        out.write("\n  ]", &place);
    }
    out.write("\n}", &place);
}

/// A block without its `_meta`. It has at least its key.
fn row(out: &mut Collage, part: &Document, block: Block<'_>) {
    let place = block.location();
    for (index, (_, bytes)) in members(part, block.content()).filter(|m| m.0 != "_meta").enumerate()
    {
        out.write(if index == 0 { "{\n      " } else { ",\n      " }, &place);
        out.copy(part, bytes);
    }
    out.write("\n    }", &place);
}

/// Each member's name, and its bytes from the name to the end of the value.
fn members<'a>(
    file: &'a Document,
    object: Value<'a>,
) -> impl Iterator<Item = (&'a str, Range<usize>)> {
    object.members().scan(object.span().range().start, |after, (name, value)| {
        let start = *after + file.text()[*after..].find('"')?;
        *after = value.span().range().end;
        Some((name, start..*after))
    })
}

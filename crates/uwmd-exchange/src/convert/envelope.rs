//! The model that JSON, XML and CSV carry, and its JSON form (Envelope 2.0).

use std::collections::{BTreeMap, HashMap};

use uwmd_integrity::{Digest, canonical_envelope};
use uwmd_parse::{Document, JsonFile, ReadOptions, Rule, SectionKind, Value};

use super::model::{self, MEMBERS, Position, VOLATILE};
use super::{Bundle, Refusal, admit, bundle, markdown, spelling, xml};

pub(super) const VERSION: &str = "2.0";

pub(super) const STAMP: Rule = Rule::error("CONVERT-02", "Envelope")
    .checks("A deal in JSON, XML or CSV matches its `semantic_digest`, which only JSON may omit.")
    .why("A difference means that the file was changed after it was written.")
    .mend("Ask the sender for the file again. To change a deal, change its Markdown and convert.");

/// A whole deal as one JSON value: its frontmatter and every block, current or not, with the
/// block's fence attributes and the prose before it. Members that the standard does not name are
/// kept, and so is each number's spelling.
#[derive(Debug)]
pub struct Envelope {
    file: JsonFile,
    digest: Digest,
    /// The digest as a JSON string, whether or not `file` states it.
    stamp: JsonFile,
    /// Whether the places of `file` are in a file that the user has.
    is_placed: bool,
}

/// Reads JSON that was made here from an input within its own limit.
pub(super) fn parse_own(text: String) -> Result<JsonFile, Refusal> {
    let options = ReadOptions::new().max_bytes(usize::MAX);
    JsonFile::read(text, &options).map_err(|error| Refusal::from(error).unplaced())
}

impl Envelope {
    /// The envelope of a deal.
    ///
    /// # Errors
    /// Refuses a deal with no id or name, or with a block whose metadata is not complete.
    pub fn of(deal: &Document) -> Result<Self, Refusal> {
        admit::deal(deal)?;
        Self::admit(parse_own(as_written(deal)?)?, false)
    }

    /// Reads a `.uw.json` file.
    ///
    /// # Errors
    /// Refuses what is not I-JSON, not an envelope, or not what its `semantic_digest` says.
    pub fn from_json(bytes: impl Into<Vec<u8>>, options: &ReadOptions) -> Result<Self, Refusal> {
        Self::admit(JsonFile::read(bytes, options)?, true)?.stamped(false)
    }

    /// Reads a `.uw.xml` file. It never reads a DTD, expands an entity or opens another resource.
    ///
    /// # Errors
    /// Refuses XML outside Mapping 2.0, and as [`from_json`](Self::from_json).
    pub fn from_xml(bytes: impl Into<Vec<u8>>, options: &ReadOptions) -> Result<Self, Refusal> {
        Self::admit(xml::read(bytes.into(), options)?, true)?.stamped(true)
    }

    /// Rebuilds the envelope from a bundle's tables. Its views are checked but never read.
    ///
    /// # Errors
    /// Refuses files that differ from the manifest, naming the likely cause, tables outside CSV
    /// Bundle 2.0, and as [`from_json`](Self::from_json).
    pub fn from_bundle(bundle: &Bundle) -> Result<Self, Refusal> {
        bundle::read(bundle)
    }

    /// The digest is not yet compared with a stated one.
    pub(super) fn admit(file: JsonFile, is_placed: bool) -> Result<Self, Refusal> {
        admit::envelope(file.root()).map_err(|it| if is_placed { it } else { it.unplaced() })?;
        let subject: BTreeMap<_, _> = subject(file.root()).collect();
        let digest =
            Digest::of_json(&subject).map_err(|error| admit::MODEL.finding(error.to_string()))?;
        Ok(Self { stamp: parse_own(format!("\"{digest}\""))?, file, digest, is_placed })
    }

    pub(super) fn stamped(self, is_required: bool) -> Result<Self, Refusal> {
        let (root, digest) = (self.root(), self.digest);
        let message = match root.str_at("semantic_digest") {
            Some(stated) if Digest::parse(stated) == Some(digest) => return Ok(self),
            None if !is_required => return Ok(self),
            Some(stated) => format!("the file states the digest {stated}, but has {digest}"),
            None => "the file states no `semantic_digest`".to_owned(),
        };
        Err(self.placed(STAMP.finding(message).at_member(root, "semantic_digest").into()))
    }

    fn placed(&self, refusal: Refusal) -> Refusal {
        if self.is_placed { refusal } else { refusal.unplaced() }
    }

    /// The semantic digest, which is the same in every form and that of the deal's receipts.
    pub fn digest(&self) -> Digest {
        self.digest
    }

    /// The whole model.
    pub fn root(&self) -> Value<'_> {
        self.file.root()
    }

    /// The members to write: those of the model, and its digest.
    pub(super) fn members(&self) -> impl Iterator<Item = (&str, Value<'_>)> {
        let others = self.root().members().filter(|&(name, _)| name != "semantic_digest");
        others.chain([("semantic_digest", self.stamp.root())])
    }

    /// A `.uw.json` file, with each number as it was written.
    pub fn to_json(&self) -> String {
        let mut members: Vec<_> = self.members().collect();
        members.sort_by_key(|m| MEMBERS.iter().position(|&it| it == m.0).unwrap_or(usize::MAX));
        spelling::object(members) + "\n"
    }

    /// A `.uw.xml` file. Its numbers have no trailing zeros.
    ///
    /// # Errors
    /// Refuses a model that is too large or too deep for the mapping's readers.
    pub fn to_xml(&self) -> Result<String, Refusal> {
        xml::write(self)
    }

    /// The CSV tables and views. Their numbers have no trailing zeros.
    ///
    /// # Errors
    /// Refuses a model whose tables would be too large for a bundle's readers.
    pub fn to_bundle(&self) -> Result<Bundle, Refusal> {
        bundle::write(self)
    }

    /// The deal as Markdown, whose [`text`](Document::text) is a `.uwx.md` file with this digest.
    ///
    /// # Errors
    /// Refuses a model that no Markdown reads back as, and names the first member at fault.
    pub fn to_deal(&self) -> Result<Document, Refusal> {
        markdown::write(self).map_err(|refusal| self.placed(refusal))
    }
}

/// The members that the digest covers.
pub(super) fn subject(root: Value<'_>) -> impl Iterator<Item = (&str, Value<'_>)> {
    root.members().filter(|(name, _)| !VOLATILE.contains(name))
}

/// The canonical envelope, with the frontmatter and each block's content as the deal has them.
fn as_written(deal: &Document) -> Result<String, Refusal> {
    // A block of a list is known by its index, and a current one by its variant.
    let mut blocks = HashMap::new();
    for section in deal.sections() {
        let id = section.id();
        if section.kind() == SectionKind::AppendOnly {
            blocks.extend(section.all_blocks().enumerate().map(|(at, it)| ((id, Ok(at)), it)));
        } else {
            blocks.extend(section.history().enumerate().map(|(at, it)| ((id, Ok(at)), it)));
            blocks.extend(section.blocks().map(|it| ((id, Err(it.variant())), it)));
        }
    }
    let canonical = parse_own(canonical_envelope(deal))?;
    let (root, frontmatter) = (canonical.root(), spelling::object(deal.frontmatter().members()));
    let contents = model::slots(root).into_iter().filter_map(|slot| {
        let key = match slot.position {
            Position::Log(at) | Position::History(at) => Ok(at),
            _ => Err(slot.variant()),
        };
        Some((slot.block.get("content")?, blocks.get(&(slot.section, key))?.content().raw()))
    });
    let mut swaps: Vec<_> =
        contents.chain(root.get("frontmatter").map(|it| (it, frontmatter.as_str()))).collect();
    swaps.sort_by_key(|(old, _)| old.span().range().start);
    let (mut text, mut at) = (String::new(), 0);
    for (old, new) in swaps {
        text.extend([&root.raw()[at..old.span().range().start], new]);
        at = old.span().range().end;
    }
    Ok(text + &root.raw()[at..])
}

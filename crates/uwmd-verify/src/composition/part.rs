//! One fragment (Composition 2).

use std::sync::Arc;

use uwmd_parse::{Block, BlockStatus, Document, Finding, ReadOptions, STANDARD_SECTIONS, Value};

use super::rules::{PART_MALFORMED, SECTION, refuse};

/// A fragment: a `.uwpart.md` file with a whole section, or with rows of one. It is not a deal.
#[derive(Debug, Clone)]
pub struct Part(Arc<Document>);

impl Part {
    /// Reads a fragment on its own.
    ///
    /// # Errors
    /// Gives every `COMP-PART-MALFORMED` and `COMP-SECTION-MISMATCH` fault, each at its line.
    pub fn read(bytes: impl Into<Vec<u8>>, options: &ReadOptions) -> Result<Self, Vec<Finding>> {
        let part = Self::unchecked(bytes.into(), options).map_err(|fault| vec![fault])?;
        Some(part.faults()).filter(|faults| !faults.is_empty()).map_or(Ok(part), Err)
    }

    pub(super) fn unchecked(bytes: Vec<u8>, options: &ReadOptions) -> Result<Self, Finding> {
        let document = Document::read_part(bytes, options).map_err(|error| {
            let cause = error.finding();
            let message = format!("the fragment cannot be read: {}", cause.message());
            let finding = PART_MALFORMED.finding(message);
            let finding =
                cause.location().cloned().into_iter().fold(finding, Finding::with_location);
            cause.remedy().map(str::to_owned).into_iter().fold(finding, Finding::with_remedy)
        })?;
        Ok(Self(Arc::new(document)))
    }

    /// The id that a deal names it by.
    pub fn id(&self) -> &str {
        self.head().str_at("part_id").unwrap_or_default()
    }

    /// The section that it belongs to.
    pub fn section(&self) -> &str {
        self.head().str_at("section").unwrap_or_default()
    }

    /// Whether each of its blocks is one row of a list, rather than the whole section.
    pub fn is_collection_member(&self) -> bool {
        self.head().get("collection_member").and_then(Value::as_bool) == Some(true)
    }

    /// Its blocks, but for those marked as superseded.
    pub fn blocks(&self) -> impl Iterator<Item = Block<'_>> + Clone {
        self.0.blocks().filter(|block| block.status() != BlockStatus::Superseded)
    }

    pub(crate) fn document(&self) -> &Document {
        &self.0
    }

    pub(super) fn head(&self) -> Value<'_> {
        self.0.frontmatter()
    }

    pub(super) fn faults(&self) -> Vec<Finding> {
        let (head, section) = (self.head(), self.section());
        let is_flag = |value: Value<'_>| value.as_bool().is_some();
        let entries = [
            ("uwpart_version", head.str_at("uwpart_version") == Some("1.0"), "\"1.0\", in quotes"),
            ("part_id", !self.id().is_empty(), "text that is not empty"),
            ("section", is_section(section), "a standard section, or one that starts with `x_`"),
            (
                "collection_member",
                head.get("collection_member").is_none_or(is_flag),
                "true or false",
            ),
            ("deal_id", head.get("deal_id").is_none(), "left out, as a fragment is not a deal"),
        ];
        let wrong = entries.into_iter().filter(|&(_, holds, _)| !holds);
        let mut faults: Vec<_> =
            wrong.map(|(name, _, expected)| refuse(PART_MALFORMED, head, name, expected)).collect();
        let Some(declared) = head.get("section").filter(|_| is_section(section)) else {
            return faults;
        };
        for block in self.0.blocks() {
            if block.section() != section {
                let message =
                    format!("a fragment of `{section}` holds a `{}` block", block.section());
                let finding = SECTION.finding(message).at_block(block);
                faults.push(finding.with_related(declared.location(), "its section"));
            } else if block.is_external() {
                let finding = PART_MALFORMED.finding("a fragment cannot have parts of its own");
                faults.push(finding.at_block(block).with_remedy("List those parts in the deal."));
            }
        }
        if self.blocks().all(|block| block.section() != section) {
            let message = format!("the fragment holds no current `{section}` block");
            faults.push(PART_MALFORMED.finding(message).at(declared));
        }
        faults
    }
}

fn is_section(id: &str) -> bool {
    let is_plain = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_');
    STANDARD_SECTIONS.contains(&id)
        || (id.starts_with("x_") && id.len() <= 128 && id.bytes().all(is_plain))
}

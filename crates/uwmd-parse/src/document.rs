//! A whole deal.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use crate::block::BlockData;
use crate::fence::{self, Fence};
use crate::json::{self, Defect, Fault};
use crate::location::Source;
use crate::section::SectionData;
use crate::tape::{Owner, Root, Tape};
use crate::{
    AssetClass, Block, BlockStatus, Kind, Location, ParseError, ParseErrorKind, Preference,
    ReadOptions, Section, Span, Value, frontmatter, limits, representation, route,
};

/// The one Format version that is read, and the name of its rule set (Protocol XII.5).
pub const FORMAT_VERSION: &str = "3.0";

/// A deal: its text, its frontmatter and every block.
pub struct Document {
    pub(crate) tape: Tape,
    /// The offset of the line after the frontmatter.
    pub(crate) body: usize,
    pub(crate) blocks: Vec<BlockData>,
    /// Sorted by id.
    pub(crate) sections: Vec<SectionData>,
}

impl Document {
    /// Reads a deal's text. Lines end in LF or CRLF, and a byte-order mark may come first.
    ///
    /// # Errors
    /// Refuses frontmatter outside the YAML subset, any version but 3.0, a block that is not one
    /// I-JSON object, a Lite summary, and text past a limit.
    pub fn parse(text: impl Into<String>) -> Result<Self, ParseError> {
        Self::from_source(ReadOptions::new().admit_text(text.into())?)
    }

    /// Reads a file's bytes.
    ///
    /// # Errors
    /// As [`parse`](Self::parse), and refuses bytes that are not UTF-8 and content that does not
    /// fit the file's name.
    pub fn read(bytes: impl Into<Vec<u8>>, options: &ReadOptions) -> Result<Self, ParseError> {
        Self::from_source(options.admit_bytes(bytes.into())?)
    }

    /// Reads a fragment of a deal (Composition 2), which need not state a `uw_version`.
    ///
    /// # Errors
    /// As [`read`](Self::read).
    pub fn read_part(bytes: impl Into<Vec<u8>>, options: &ReadOptions) -> Result<Self, ParseError> {
        let stated = |head: Value<'_>| head.get("uw_version").is_some();
        Self::build(options.admit_bytes(bytes.into())?, stated)
    }

    pub(crate) fn from_source(source: Arc<Source>) -> Result<Self, ParseError> {
        Self::build(source, |_| true)
    }

    fn build(source: Arc<Source>, is_versioned: fn(Value<'_>) -> bool) -> Result<Self, ParseError> {
        let mut tape = Tape::new(Arc::clone(&source));
        let body = frontmatter::read(&mut tape)?;
        let head = Value { tape: &tape, index: 0 };
        if is_versioned(head) {
            frontmatter::require_version(head)?;
        }
        let fences = fence::scan(&source.text, body);
        if let Some(extra) = fences.get(limits::BLOCKS) {
            let message = limits::exceeded("the file", limits::BLOCKS, "blocks");
            return Err(ParseErrorKind::Limit.at(tape.locate(extra.head), message));
        }
        representation::require_full(&tape, body, &fences)?;
        let mut blocks = Vec::with_capacity(fences.len());
        for fence in fences {
            let root = read_body(&mut tape, &source.text, &fence)
                .map_err(|fault| malformed(&source, &fence, &fault))?;
            blocks.push(BlockData { fence, root, status: BlockStatus::Current });
        }
        let mut document = Self { tape, body, blocks, sections: Vec::new() };
        route::route(&mut document);
        Ok(document)
    }

    /// The text, exactly as it was given.
    pub fn text(&self) -> &str {
        &self.tape.source.text
    }

    /// The place of these bytes of the text, unless they are outside it or split a character.
    #[doc(hidden)]
    pub fn locate(&self, bytes: Range<usize>) -> Option<Location> {
        self.text().get(bytes.clone()).map(|_| self.tape.locate(Span::new(bytes)))
    }

    /// The name that the file was read under.
    pub fn file_name(&self) -> Option<&str> {
        self.tape.source.name.as_deref()
    }

    /// The frontmatter: an object, with unknown keys kept.
    pub fn frontmatter(&self) -> Value<'_> {
        Value { tape: &self.tape, index: 0 }
    }

    /// The built-in class that the frontmatter names, if it names one.
    pub fn asset_class(&self) -> Option<AssetClass> {
        AssetClass::from_id(self.frontmatter().str_at("asset_class")?)
    }

    /// Every block, current or not, in the file's order.
    pub fn blocks(&self) -> impl ExactSizeIterator<Item = Block<'_>> + Clone {
        (0..self.blocks.len()).map(|ordinal| Block { document: self, ordinal })
    }

    /// Every section that has a block, even if only in its history, sorted by id.
    pub fn sections(&self) -> impl ExactSizeIterator<Item = Section<'_>> + Clone {
        self.sections.iter().map(|data| Section { document: self, data })
    }

    /// The section with this id, if it has a current block.
    pub fn section(&self, id: &str) -> Option<Section<'_>> {
        let section = |data| Section { document: self, data };
        let index =
            self.sections.binary_search_by(|data| self.id_of(data).cmp(id.as_bytes())).ok()?;
        Some(&self.sections[index]).filter(|data| !data.current.is_empty()).map(section)
    }

    fn id_of(&self, section: &SectionData) -> &[u8] {
        &self.text().as_bytes()[self.blocks[section.all[0]].fence.id.range()]
    }

    /// The current blocks of the section with this id, one for each variant; none if it is absent.
    pub fn current<'a>(&'a self, id: &str) -> impl Iterator<Item = Block<'a>> + Clone + use<'a> {
        self.section(id).into_iter().flat_map(Section::blocks)
    }

    /// The value at a section id and field path, such as `dcf.annual_cash_flows[0].noi`, in the
    /// block that the generic order selects. `None` covers an absent section, variants that do not
    /// resolve and an absent field; [`Section::select`] tells them apart.
    pub fn lookup(&self, path: &str) -> Option<Value<'_>> {
        let (id, field) = path.split_once('.').map_or((path, None), |(id, f)| (id, Some(f)));
        let content = self.section(id)?.select(Preference::NONE).ok()?.block.content();
        field.map_or(Some(content), |field| content.at(field))
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.blocks()).finish()
    }
}

/// Puts a block's object on the tape and gives its index.
fn read_body(tape: &mut Tape, text: &str, fence: &Fence) -> Result<u32, Box<Fault>> {
    let node = tape.nodes.len() as u32;
    json::parse(tape, text, fence.body.range())?;
    let root = tape.nodes[node as usize];
    if root.kind != Kind::Object {
        return Err(Defect::NotAnObject(root.kind).at(root.span.range()));
    }
    tape.roots.push(Root { node, owner: Owner::Section(fence.id), head: fence.head });
    Ok(node)
}

/// The refusal of a block, which names its opening line and the defect (Protocol XI.2).
fn malformed(source: &Arc<Source>, fence: &Fence, fault: &Fault) -> ParseError {
    const CLOSE: &str = "Close the block with a line of exactly three backticks, not indented.";
    let head = source.locate(fence.head.range());
    let id = &source.text[fence.id.range()];
    let subject = format!("the `{id}` block that opens on line {}", head.line());
    let mut error = fault.refusal(source, ParseErrorKind::MalformedBlock, &subject);
    // Not the finding's location: in a deal that is pieced together, that is in another file.
    let rest = &source.text[fault.span.start..fence.body.range().end];
    let meets_fence = rest.starts_with("``") || rest.starts_with("~~~");
    let runs_on = fault.is_trailing_content()
        && (fence.close.is_none() || rest.lines().any(|line| fence::section_id(line).is_some()));
    if meets_fence || runs_on {
        error = ParseErrorKind::MalformedBlock
            .at(source.locate(fault.span.clone()), format!("{subject} is not closed"))
            .map(|finding| finding.with_remedy(CLOSE));
    }
    error.map(|finding| finding.with_section(id).with_related(head, "the block opens here"))
}

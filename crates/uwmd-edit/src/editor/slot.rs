//! The place of one section's variant in a deal, and putting a block there (Format 2.7, 2.8).

use std::collections::HashSet;

use uwmd_integrity::{BlockSignature, Chain, chains, content_hash, label, stated_hash};
use uwmd_meta::{Criteria, assess};
use uwmd_parse::{
    Block, BlockStatus, Document, Finding, STANDARD_SECTIONS, SectionKind, Severity, Value,
};

use super::error::{INVALID, invalid};
use super::provenance::Body;
use super::{EditError, Edited, LOG, Notice, fence, line_end, reread};
use crate::splice::{self, New, Splice};
use crate::stamping;

pub(super) struct Slot<'a> {
    pub(super) section: &'a str,
    variant: Option<&'a str>,
    /// The block that is current.
    pub(super) head: Option<Block<'a>>,
    /// The revisions before it, oldest first.
    history: Vec<Block<'a>>,
    /// The revision of the block to come.
    pub(super) revision: u64,
    is_hashed: bool,
}

impl<'a> Slot<'a> {
    /// The slot of an operation, which must name the variant if the section has any (Starter
    /// guide V.5).
    pub(super) fn named(
        deal: &'a Document,
        section: &'a str,
        variant: Option<&'a str>,
    ) -> Result<Self, EditError> {
        let slot = Self::sole(deal, section, variant)?;
        let has_variants = deal.section(section).is_some_and(|section| section.has_variants());
        match slot.head {
            Some(head) if has_variants && variant.is_none() && head.variant_key() != "default" => {
                Err(ambiguous(deal, head))
            }
            _ => Ok(slot),
        }
    }

    /// As [`named`](Self::named), but a section's only block needs no name.
    pub(super) fn sole(
        deal: &'a Document,
        section: &'a str,
        variant: Option<&'a str>,
    ) -> Result<Self, EditError> {
        let is_id = section.starts_with(|c: char| c.is_ascii_lowercase())
            && section.bytes().all(|b| matches!(b, b'a'..=b'z' | b'0'..=b'9' | b'_'));
        if !is_id {
            return Err(invalid(format!("`{section}` is not a section id, such as `rent_roll`")));
        }
        if section == LOG {
            return Err(invalid("the pipeline log cannot be changed, only appended to"));
        }
        let mut named = deal.current(section);
        let is_named = |block: &Block<'_>| variant.is_none_or(|key| block.variant_key() == key);
        let head = named.find(is_named);
        if let Some(second) = named.find(is_named) {
            return Err(ambiguous(deal, second));
        }
        let ends_here = |last: &Block<'a>| match head {
            Some(head) => *last == head,
            None => last.status() != BlockStatus::Current && last.variant() == variant,
        };
        let chain = chains_of(deal, section).find(|c| c.blocks().last().is_some_and(ends_here));
        let mut history = chain.as_ref().map(|chain| chain.blocks().to_vec()).unwrap_or_default();
        let revision = next_revision(history.last().copied());
        history.retain(|&block| Some(block) != head);
        let is_hashed = chain.is_some_and(|chain| chain.is_hashed());
        let variant = head.map_or(variant, Block::variant);
        Ok(Self { section, variant, head, history, revision, is_hashed })
    }

    /// The place after the last block of the pipeline log.
    pub(super) fn log(deal: &'a Document) -> Self {
        let last = deal.current(LOG).last();
        let is_hashed = last.and_then(stated_hash).is_some();
        let (revision, history) = (next_revision(last), Vec::new());
        Self { section: LOG, variant: None, head: None, history, revision, is_hashed }
    }

    pub(super) fn new_fence(&self, body: &Body) -> Result<String, EditError> {
        fence::new(self.section, self.variant, body)
    }

    /// The deal with a block of `fence` and `body` in this slot. The block that was current is
    /// kept as history, or is not.
    pub(super) fn fill(
        &self,
        deal: &Document,
        fence: &str,
        body: &Body,
        keep: bool,
        hash: bool,
    ) -> Result<Edited, EditError> {
        if let Some(open) = deal.blocks().last().filter(|last| !last.is_closed()) {
            let message = "the last block has no closing fence; add a line of three backticks";
            return Err(INVALID.finding(message).at_block(open).into());
        }
        let block = [fence, body.root().raw(), "```"].join(line_end(deal));
        let replaced = self.head.filter(|_| !keep);
        let mut splices = vec![match replaced {
            Some(head) => (head.span().range(), block),
            None => insertion(deal, self.section, &block),
        }];
        let start = splices[0].0.start;
        let ordinal = deal.blocks().filter(|block| block.span().range().start < start).count();
        let earlier = self.history.iter().copied().chain(self.head.filter(|_| keep));
        // An overwritten block is marked too, or it would come after the head in the chain.
        let unmarked = |block: &Block<'_>| keep && block.status() != BlockStatus::Superseded;
        splices
            .extend(earlier.clone().filter(unmarked).flat_map(|block| fence::retire(deal, block)));

        let mut after = reread(splice::apply(deal.text(), splices))?;
        if hash || self.is_hashed {
            after = link(&after, ordinal, earlier.last().and_then(stated_hash))?;
        }
        let written = nth(&after, ordinal)?;
        self.require_peers(deal, &after, written)?;
        let source = self.require_metadata(deal, &after, written)?;
        let notices = self.head.into_iter().flat_map(|head| consequences(head, keep));
        Ok(Edited { notices: notices.chain(source).collect(), deal: after })
    }

    /// Refuses a write that changes which other blocks are current, or that breaks a chain, as a
    /// new variant or a changed role can.
    fn require_peers(
        &self,
        before: &Document,
        after: &Document,
        written: Block<'_>,
    ) -> Result<(), EditError> {
        let id = self.section;
        let expected = before.current(id).count() + usize::from(self.head.is_none());
        if after.current(id).count() != expected || written.status() != BlockStatus::Current {
            return Err(invalid(format!(
                "the edit would change which other blocks of `{id}` are current: its variants \
                 stand side by side only while one of them has a role"
            )));
        }
        let faults = |deal| chains_of(deal, id).map(|chain| chain.findings().len()).sum::<usize>();
        if faults(after) > faults(before) {
            return Err(invalid(format!("the edit would break the hashed history of `{id}`")));
        }
        Ok(())
    }

    /// Refuses metadata errors in the new block, other than those of the block before it. A source
    /// outside the grammar may write (Protocol V.3), and gets a notice.
    fn require_metadata(
        &self,
        before: &Document,
        after: &Document,
        written: Block<'_>,
    ) -> Result<Option<Notice>, EditError> {
        const SOURCE: &str = "_meta.provenance.source";
        let (source, mut faults): (Vec<_>, Vec<_>) = metadata_errors(after, written)
            .into_iter()
            .partition(|finding| finding.field() == Some(SOURCE));
        if let Some(head) = self.head.filter(|_| !faults.is_empty()) {
            let old = metadata_errors(before, head);
            let old: HashSet<_> = old.iter().map(|old| (old.message(), old.field())).collect();
            faults.retain(|new| !old.contains(&(new.message(), new.field())));
        }
        if let Some(fault) = faults.first() {
            return Err(invalid(format!("{} ({})", fault.message(), fault.code())));
        }
        let unknown = written.content().str_at(SOURCE).filter(|_| !source.is_empty());
        Ok(unknown.map(|source| Notice::UnknownSource(source.to_owned())))
    }
}

/// Where a new block goes: after its section's last, else in the order of Format 2.1, under a
/// heading if the deal's sections have them.
fn insertion(deal: &Document, section: &str, block: &str) -> Splice {
    let (text, eol) = (deal.text(), line_end(deal));
    let after = |end: usize, new: &str| (end..end, [eol, eol, eol, new].concat());
    if let Some(last) = deal.blocks().filter(|block| block.section() == section).last() {
        return after(last.span().range().end, block);
    }
    let has_headings = deal.blocks().any(|b| b.prose().contains(&format!("{{#{}}}", b.section())));
    let heading = if has_headings { [&heading(section), eol, eol].concat() } else { String::new() };
    let rank = |id: &str| (id == LOG, STANDARD_SECTIONS.iter().take_while(|&&s| s != id).count());
    let earlier = deal.blocks().filter(|block| rank(block.section()) <= rank(section)).last();
    let Some(next) = deal.blocks().nth(earlier.map_or(0, |block| block.ordinal() + 1)) else {
        let unended = if text.ends_with('\n') { "" } else { eol };
        return (text.len()..text.len(), [unended, eol, eol, &heading, block, eol].concat());
    };
    let prose = next.span().range().start - next.prose().len();
    let at = match (next.prose().rfind("\n## "), earlier) {
        (Some(title), _) => prose + title + 1,
        (None, Some(_)) => return after(prose, &(heading + block)),
        (None, None) => next.span().range().start,
    };
    (at..at, [&heading, block, eol, eol].concat())
}

/// `## Rent Roll {#rent_roll}`.
pub(crate) fn heading(section: &str) -> String {
    let capitalized = |word: &str| match word {
        "noi" | "dcf" | "dc" | "mhc" => word.to_uppercase(),
        _ => word.split_at_checked(1).map(|(a, b)| a.to_uppercase() + b).unwrap_or_default(),
    };
    let words: Vec<_> = section.trim_start_matches("x_").split('_').map(capitalized).collect();
    format!("## {} {{#{section}}}", words.join(" "))
}

/// Gives a new block its hash, and that of the revision before it that the file keeps.
fn link(deal: &Document, ordinal: usize, parent: Option<Value<'_>>) -> Result<Document, EditError> {
    let block = nth(deal, ordinal)?;
    let members = vec![
        ("content_hash", Some(New::Text(content_hash(block).to_hex()))),
        ("parent_hash", Some(parent.map_or(New::Null, New::Copy))),
        ("signature", None),
    ];
    let stamp = stamping::write(deal.text(), block, members);
    reread(splice::apply(deal.text(), vec![stamp.map_err(|error| invalid(error.to_string()))?]))
}

fn consequences(head: Block<'_>, kept: bool) -> impl Iterator<Item = Notice> {
    let unsigned = BlockSignature::of(head).map(|signature| {
        let kid = signature.kid().unwrap_or_default().to_owned();
        Notice::Unsigned { block: label(head), kid, kept }
    });
    kept.then(|| Notice::Superseded(label(head))).into_iter().chain(unsigned)
}

fn metadata_errors(deal: &Document, block: Block<'_>) -> Vec<Finding> {
    let mut findings = assess(deal, &Criteria::new()).findings;
    findings.retain(|finding| {
        let start = finding.location().map(|place| place.span().range().start);
        finding.severity() == Severity::Error
            && matches!(finding.code().as_str().split('-').next(), Some("META" | "SRC" | "ROLE"))
            && start.is_some_and(|start| block.span().range().contains(&start))
    });
    findings
}

fn chains_of<'a>(deal: &'a Document, section: &str) -> impl Iterator<Item = Chain<'a>> {
    let is_of = move |chain: &Chain<'_>| chain.blocks().iter().all(|b| b.section() == section);
    chains(deal).into_iter().filter(is_of)
}

fn nth(deal: &Document, ordinal: usize) -> Result<Block<'_>, EditError> {
    deal.blocks().nth(ordinal).ok_or_else(|| invalid("the new block could not be read back"))
}

/// A block that states no revision counts as the first.
fn next_revision(last: Option<Block<'_>>) -> u64 {
    let stated = |block: Block<'_>| block.content().number_at("_meta.lifecycle.revision");
    last.map_or(1, |last| (stated(last).unwrap_or(1.0).max(1.0) as u64).saturating_add(1))
}

fn ambiguous(deal: &Document, block: Block<'_>) -> EditError {
    let id = block.section();
    let keys: Vec<_> = deal.current(id).map(Block::variant_key).collect();
    let message = match deal.section(id).map(|section| section.kind()) {
        Some(SectionKind::AppendOnly) => format!("`{id}` has several blocks, and none is named"),
        _ => format!("name the variant of `{id}` to write; it has `{}`", keys.join("`, `")),
    };
    INVALID.finding(message).at_block(block).into()
}

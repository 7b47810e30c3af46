//! Who signed what, and what nobody did.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use uwmd_integrity::{BlockSignature, label};
use uwmd_parse::{Block, Verdict};

use crate::count;
use crate::values::is_current;

/// One block, and what its signature shows.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Attribution {
    section: String,
    variant: Option<String>,
    line: usize,
    current: bool,
    signature: Option<Verdict>,
    signed_by: Option<String>,
}

impl Attribution {
    pub(super) fn new(block: Block<'_>, signature: Option<Verdict>) -> Self {
        Self {
            section: block.section().to_owned(),
            variant: block.variant().map(str::to_owned),
            line: block.location().line(),
            current: is_current(&block),
            signature,
            signed_by: kid(block).filter(|_| signature == Some(Verdict::Verified)).map(Into::into),
        }
    }

    /// The line that opens the block.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The verdict on the block's signature; `None` if it has none.
    pub fn signature(&self) -> Option<Verdict> {
        self.signature
    }

    /// The id of the key that signed the block, only if that is verified.
    pub fn signed_by(&self) -> Option<&str> {
        self.signed_by.as_deref()
    }
}

fn kid(block: Block<'_>) -> Option<&str> {
    BlockSignature::of(block)?.kid()
}

/// Who signed the `verified` ones of a deal's `total` blocks.
pub(super) fn signers(verified: &[Block<'_>], total: usize) -> Vec<String> {
    let mut by_key = BTreeMap::<_, Vec<_>>::new();
    for &block in verified {
        by_key.entry(kid(block).unwrap_or_default()).or_default().push(block);
    }
    let mut facts = Vec::new();
    for (kid, blocks) in by_key {
        let actors: BTreeSet<_> =
            blocks.iter().filter_map(|b| b.content().str_at("_meta.provenance.actor")).collect();
        let signer = match actors.first().filter(|_| actors.len() == 1) {
            Some(actor) => format!("key `{kid}`, for {actor}, signed"),
            None => format!("key `{kid}` signed"),
        };
        if blocks.len() == total {
            facts.push(format!("{signer} every block"));
        } else {
            facts.extend(listing(signer, blocks.iter().map(|&block| name(block))));
        }
        if actors.len() > 1 {
            let several = count(actors.len(), "actor");
            let lead = format!("key `{kid}` signs for {several}, so it tells none of them apart");
            facts.extend(listing(lead, actors.into_iter().map(str::to_owned)));
        }
    }
    facts
}

/// What no signature covers when there is none over the document (Protocol V.11.2).
pub(super) fn uncovered(unsigned: &[Block<'_>]) -> Vec<String> {
    let mut facts = listing("not signed".to_owned(), unsigned.iter().map(|&block| name(block)));
    facts.push(
        "not covered: frontmatter, prose, variants, which blocks are present or current".into(),
    );
    facts.push(
        "not covered: a block's `_meta` but for its actor and time, or whose deal it is".into(),
    );
    facts
}

fn name(block: Block<'_>) -> String {
    let history = if is_current(&block) { "" } else { "superseded " };
    format!("{history}{}", label(block))
}

/// `lead` and the names, on lines that fit beside a check's name; nothing if there are no names.
fn listing(lead: String, names: impl ExactSizeIterator<Item = String>) -> Vec<String> {
    const WIDTH: usize = 76;
    const LISTED: usize = 40;
    let rest = names.len().checked_sub(LISTED + 1).map(|more| format!("and {} more", more + 1));
    let (mut lines, mut line, mut separator) = (Vec::new(), lead, ':');
    for name in names.take(LISTED).chain(rest) {
        line.push(std::mem::replace(&mut separator, ','));
        if line.len() + name.len() >= WIDTH {
            lines.push(std::mem::replace(&mut line, " ".to_owned()));
        }
        line.extend([" ", &name]);
    }
    lines.extend(Some(line).filter(|_| separator == ','));
    lines
}

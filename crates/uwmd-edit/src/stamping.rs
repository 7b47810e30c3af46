//! Writing content hashes, their links and block signatures (Protocol V.9 to V.11).

use uwmd_integrity::{
    BlockSignature, Chain, Digest, KeyStore, SigningKey, Timestamp, chains, content_hash, label,
    require_head, sign_block, stated_hash, stated_parent,
};
use uwmd_parse::{Block, Document, Finding, Value, Verdict};

use crate::splice::{self, Members, New, Splice};
use crate::{Action, Change, StampError, Stamped};

/// Which blocks to hash and sign, and what may be overwritten.
///
/// The chosen blocks and their history get the hashes and links that they lack. Only current
/// blocks are signed: history is other people's evidence.
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Stamping<'a> {
    sections: Vec<(&'a str, Option<&'a str>)>,
    actor: Option<&'a str>,
    expected: Option<Digest>,
    signer: Option<(&'a SigningKey, &'a Timestamp)>,
    rehash: bool,
    replace: bool,
}

impl<'a> Stamping<'a> {
    /// Hashes every block, signs none, and overwrites nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses a section, or one variant of it. Call it again to choose more.
    pub fn section(mut self, id: &'a str, variant: Option<&'a str>) -> Self {
        self.sections.push((id, variant));
        self
    }

    /// Chooses only blocks whose `_meta.provenance.actor` is this.
    pub fn actor(self, actor: &'a str) -> Self {
        Self { actor: Some(actor), ..self }
    }

    /// Refuses a chosen block whose hash is not this one, which the caller read (`INT-02`). It
    /// overrules [`rehash`](Self::rehash), which would accept content that the caller never saw.
    pub fn expecting(self, hash: Digest) -> Self {
        Self { expected: Some(hash), ..self }
    }

    /// Also signs the chosen blocks that have no signature.
    pub fn sign(self, key: &'a SigningKey, signed_at: &'a Timestamp) -> Self {
        Self { signer: Some((key, signed_at)), ..self }
    }

    /// Accepts blocks as they are now: replaces hashes and links that do not hold, and takes off
    /// signatures that are seen to be false.
    pub fn rehash(self) -> Self {
        Self { rehash: true, ..self }
    }

    /// Signs over the signatures of other keys. A block has room for only one.
    pub fn replace_signatures(self) -> Self {
        Self { replace: true, ..self }
    }

    /// The deal's text with the stamps in it.
    ///
    /// # Errors
    /// Refuses a choice that matches nothing, a block without a `_meta` object, and, unless told
    /// to [`rehash`](Self::rehash), chosen blocks whose hashes, links or signatures do not hold.
    pub fn apply(&self, deal: &Document) -> Result<Stamped, StampError> {
        let mut work = Work {
            stamping: self,
            text: deal.text(),
            own_key: self.signer.map(|(key, _)| KeyStore::from(key.public_key())),
            splices: Vec::new(),
            changes: Vec::new(),
            faults: Vec::new(),
        };
        self.choose(deal)?.iter().try_for_each(|chain| work.chain(chain))?;
        let Work { splices, mut changes, faults, .. } = work;
        let rehash = self.rehash && self.expected.is_none();
        if !faults.is_empty() && !rehash {
            return Err(StampError::Broken(faults));
        }
        // A chain with no hash yet has no findings, whatever links it states.
        if let Some(link) = changes.iter().find(|c| c.action == Action::Relinked && !rehash) {
            return Err(StampError::Dangling(link.block.clone()));
        }
        changes.sort_by_key(|change| change.ordinal);
        Ok(Stamped { text: splice::apply(deal.text(), splices), changes })
    }

    fn choose<'d>(&self, deal: &'d Document) -> Result<Vec<Chain<'d>>, StampError> {
        let is = |head: Block<'_>, &(id, variant): &(&str, Option<&str>)| {
            head.section() == id && variant.is_none_or(|variant| head.variant_key() == variant)
        };
        let wanted = |head: Block<'_>| {
            let actor = head.content().str_at("_meta.provenance.actor");
            (self.actor.is_none() || self.actor == actor)
                && (self.sections.is_empty() || self.sections.iter().any(|choice| is(head, choice)))
        };
        let everything = self.sections.is_empty() && self.actor.is_none();
        let mut chosen = chains(deal);
        chosen.retain(|chain| chain.head().map_or(everything, wanted));

        let heads = || chosen.iter().filter_map(Chain::head);
        let missed = self.sections.iter().find(|choice| !heads().any(|head| is(head, choice)));
        if missed.is_some() || heads().next().is_none() {
            let section = missed.map(|&(id, variant)| match variant {
                Some(variant) => format!(" of `{id}` with the variant `{variant}`"),
                None => format!(" of `{id}`"),
            });
            let actor = self.actor.map(|actor| format!(" by `{actor}`"));
            let choice: String = section.into_iter().chain(actor).collect();
            return Err(StampError::NoBlock(format!("the deal has no current block{choice}")));
        }
        if self.expected.is_some() {
            heads()
                .try_for_each(|h| require_head(h, self.expected))
                .map_err(StampError::Refused)?;
        }
        Ok(chosen)
    }
}

struct Work<'a> {
    stamping: &'a Stamping<'a>,
    text: &'a str,
    /// A signer can check its own earlier signatures, and of others' only the form and the hash.
    own_key: Option<KeyStore>,
    splices: Vec<Splice>,
    changes: Vec<Change>,
    faults: Vec<Finding>,
}

impl Work<'_> {
    fn chain(&mut self, chain: &Chain<'_>) -> Result<(), StampError> {
        // A later revision without a hash is what stamping is for; other findings are damage.
        let findings = chain.findings().into_iter();
        self.faults.extend(findings.filter(|finding| finding.code() != "INT-03"));
        // History from before the first hash stays bare, or that block's link would have to change.
        let is_hashed = |&block: &Block<'_>| stated_hash(block).is_some();
        let first = chain.blocks().iter().position(is_hashed).unwrap_or(0);
        let mut parent = None;
        for (index, &block) in chain.blocks().iter().enumerate() {
            let mut members = Members::new();
            let hash = (index >= first).then(|| content_hash(block));
            self.hashes(block, hash, parent, &mut members);
            self.signature(block, chain.head() == Some(block), &mut members)?;
            if !members.is_empty() {
                self.splices.push(write(self.text, block, members)?);
            }
            parent = hash;
        }
        Ok(())
    }

    fn hashes(
        &mut self,
        block: Block<'_>,
        hash: Option<Digest>,
        parent: Option<Digest>,
        members: &mut Members<'static>,
    ) {
        let differs = |stated: Option<Value<'_>>, right: Option<Digest>| {
            stated.map(|value| value.as_str().and_then(Digest::from_hex)) != right.map(Some)
        };
        let spelt = |hash: Option<Digest>| hash.map_or(New::Null, |hash| New::Text(hash.to_hex()));
        let (old_hash, old_parent) = (stated_hash(block), stated_parent(block));
        if differs(old_hash, hash) {
            members.push(("content_hash", Some(spelt(hash))));
            self.note(block, old_hash.map_or(Action::Hashed, |_| Action::Rehashed));
        }
        if differs(old_parent, parent) {
            members.push(("parent_hash", Some(spelt(parent))));
            if old_hash.or(old_parent).is_some() {
                self.note(block, Action::Relinked);
            }
        }
    }

    fn signature(
        &mut self,
        block: Block<'_>,
        is_head: bool,
        members: &mut Members<'static>,
    ) -> Result<(), StampError> {
        let signer = self.stamping.signer.filter(|_| is_head);
        let existing = BlockSignature::of(block);
        if let Some(existing) = existing {
            let kid = existing.kid().unwrap_or_default().to_owned();
            match existing.verify(self.own_key.as_ref()) {
                (Verdict::Failed, fault) => self.faults.extend(fault),
                (Verdict::Unverifiable, _) if signer.is_some() && self.stamping.replace => {}
                _ => {
                    if signer.is_some() {
                        self.note(block, Action::SignatureKept(kid));
                    }
                    return Ok(());
                }
            }
            self.note(block, Action::SignatureRemoved(kid));
        }
        let Some((key, signed_at)) = signer else {
            members.extend(existing.map(|_| ("signature", None)));
            return Ok(());
        };
        let sig = sign_block(block, key, signed_at).map_err(StampError::Refused)?;
        let fields = [
            ("alg", key.algorithm().id()),
            ("kid", key.kid()),
            ("sig", &sig),
            ("signed_at", signed_at.as_str()),
        ];
        let fields = fields.map(|(name, text)| (name, New::Text(text.to_owned())));
        members.push(("signature", Some(New::Object(fields.into()))));
        self.note(block, Action::Signed);
        Ok(())
    }

    fn note(&mut self, block: Block<'_>, action: Action) {
        self.changes.push(Change { ordinal: block.ordinal(), block: label(block), action });
    }
}

/// The splice that changes these members of a block's `_meta.integrity`.
pub(crate) fn write(
    text: &str,
    block: Block<'_>,
    members: Members<'_>,
) -> Result<Splice, StampError> {
    let no_place =
        |member, at: Value<'_>| StampError::NoPlace { line: at.location().line(), member };
    let meta = block.meta().filter(|meta| meta.is_object());
    let meta = meta.ok_or_else(|| no_place("_meta", block.content()))?;
    match meta.stated("integrity") {
        Some(other) if !other.is_object() => Err(no_place("_meta.integrity", other)),
        Some(integrity) if integrity.members().next().is_some() => {
            Ok(splice::edit(text, integrity, members))
        }
        _ => {
            let members = members.into_iter().filter_map(|(name, new)| Some((name, new?)));
            Ok(splice::edit(text, meta, vec![("integrity", Some(New::Object(members.collect())))]))
        }
    }
}

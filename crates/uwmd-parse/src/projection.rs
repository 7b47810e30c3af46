//! The portable form of a parsed deal (Protocol II.6a.6).

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::section::APPEND_ONLY;
use crate::{Block, Document, Section, SectionKind};

/// A deal as every conforming reader surfaces it. Serialize it to get the output of `uwmd parse`.
#[derive(Debug, Clone, Copy)]
pub struct Projection<'a>(&'a Document);

impl Document {
    /// The parse projection of Protocol II.6a.6.
    pub fn projection(&self) -> Projection<'_> {
        Projection(self)
    }
}

impl Serialize for Projection<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut sections: Vec<_> = self.0.sections().collect();
        sections.sort_by_key(|section| section.data.all[0]);
        let sections = sections.iter().copied();
        let current =
            |kind| sections.clone().filter(move |s| s.kind() == kind && s.blocks().len() > 0);
        let history = sections.clone().filter(|section| section.history().len() > 0);

        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("frontmatter", &self.0.frontmatter())?;
        let ordinary = current(SectionKind::Ordinary).map(|s| (s.id(), Ordinary(s)));
        map.serialize_entry("sections", &Entries(ordinary))?;
        let history = history.map(|s| (s.id(), s.history().map(Portable).collect::<Vec<_>>()));
        map.serialize_entry("superseded", &Entries(history))?;
        for id in APPEND_ONLY {
            let blocks = self.0.blocks().filter(|block| block.section() == id);
            map.serialize_entry(id, &blocks.map(Portable).collect::<Vec<_>>())?;
        }
        let extensions = current(SectionKind::Extension).map(|s| (s.id(), Extension::of(s)));
        map.serialize_entry("extensions", &Entries(extensions))?;
        map.serialize_entry("prose", &Entries(std::iter::empty::<(&str, &str)>()))?;
        map.end()
    }
}

/// Pairs that serialize as an object.
struct Entries<I>(I);

impl<K: Serialize, V: Serialize, I: Iterator<Item = (K, V)> + Clone> Serialize for Entries<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.clone())
    }
}

/// `meta` if it was written, and the content without `_meta` and `_notes`.
struct Portable<'a>(Block<'a>);

impl Serialize for Portable<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        if let Some(meta) = self.0.meta() {
            map.serialize_entry("meta", &meta)?;
        }
        let payload = self.0.content().members().filter(|m| !matches!(m.0, "_meta" | "_notes"));
        map.serialize_entry("content", &Entries(payload))?;
        map.end()
    }
}

/// One block, or an object of blocks by variant key.
struct Ordinary<'a>(Section<'a>);

impl Serialize for Ordinary<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut blocks = self.0.blocks();
        if self.0.has_variants() {
            serializer.collect_map(blocks.map(|block| (block.variant_key(), Portable(block))))
        } else {
            blocks.next().map(Portable).serialize(serializer)
        }
    }
}

#[derive(serde::Serialize)]
#[serde(tag = "mode", rename_all = "snake_case")]
enum Extension<'a> {
    Single { block: Option<Portable<'a>> },
    Variants { blocks: Vec<Variant<'a>> },
}

#[derive(serde::Serialize)]
struct Variant<'a> {
    variant: Option<&'a str>,
    block: Portable<'a>,
}

impl<'a> Extension<'a> {
    fn of(section: Section<'a>) -> Self {
        if !section.has_variants() {
            return Self::Single { block: section.blocks().next().map(Portable) };
        }
        let mut blocks: Vec<_> = section
            .blocks()
            .map(|b| Variant { variant: b.variant(), block: Portable(b) })
            .collect();
        // No variant comes first, then UTF-16 order.
        blocks.sort_by_cached_key(|b| b.variant.map(|v| v.encode_utf16().collect::<Vec<_>>()));
        Self::Variants { blocks }
    }
}

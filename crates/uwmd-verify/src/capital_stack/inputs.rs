//! What sizing reads from outside the stack.

use std::collections::HashMap;

use uwmd_parse::{Block, Document, Section, Value};

use crate::values::{Stated, number};

/// Where the income, the cost and the value are stated: a section, and paths to try in turn.
const SOURCES: [(&str, &[&str]); 3] = [
    ("noi_model", &["net_operating_income"]),
    ("sources_uses", &["uses.total", "total_uses"]),
    ("valuation", &["underwritten_value"]),
];

/// A number and the value that states it, or why there is none.
pub(super) type Input<'a> = Result<Stated<'a>, String>;

pub(super) struct Inputs<'a> {
    pub(super) noi: Input<'a>,
    pub(super) cost: Input<'a>,
    pub(super) value: Input<'a>,
}

impl<'a> Inputs<'a> {
    /// For the protocol's command, which reads no section that has variants.
    pub(super) fn of_deal(deal: &'a Document) -> Self {
        Self::read(|id| match deal.section(id) {
            Some(section) if section.has_variants() => {
                Err(format!("`{id}` has variants, and this command selects none"))
            }
            section => Ok(section.and_then(|section| section.select_input(None, None).ok())),
        })
    }

    fn read(find: impl Fn(&'static str) -> Result<Option<Block<'a>>, String>) -> Self {
        let [noi, cost, value] =
            SOURCES.map(|(id, paths)| input(find(id)?.map(Block::content), id, paths));
        Self { noi, cost, value }
    }

    /// A component's stack finances that use alone, so the property's figures would flatter it.
    pub(super) fn of_component(part: Value<'a>) -> Self {
        let unstated = |what| Err(format!("a component has no {what} of its own"));
        Self {
            noi: input(Some(part), &part.path(), &["net_operating_income"]),
            cost: unstated("total cost"),
            value: unstated("value"),
        }
    }
}

/// The blocks that could size a stack, for a report that checks every variant of it.
pub(super) struct Scenarios<'a> {
    /// By section and variant.
    named: HashMap<(&'a str, &'a str), Block<'a>>,
    /// By section: how many variants it has, and the one that the standard's order selects.
    selected: HashMap<&'a str, (usize, Option<Block<'a>>)>,
}

impl<'a> Scenarios<'a> {
    pub(super) fn of(deal: &'a Document) -> Self {
        let sections = || SOURCES.iter().filter_map(|source| deal.section(source.0));
        let key = |block: Block<'a>| Some(((block.section(), block.variant()?), block));
        let selected =
            |s: Section<'a>| (s.id(), (s.blocks().len(), s.select_input(None, None).ok()));
        Self {
            named: sections().flat_map(Section::blocks).filter_map(key).collect(),
            selected: sections().map(selected).collect(),
        }
    }

    /// A stack with a variant is sized on the variant of that name, or on the only one there is:
    /// any other would be a guess, and could fail a sound deal. A stack without one is sized on the
    /// block that the standard's order selects (Protocol VIII.2).
    pub(super) fn inputs(&self, stack: Block<'a>) -> Inputs<'a> {
        Inputs::read(|id| {
            let namesake = stack.variant().and_then(|name| self.named.get(&(id, name)));
            match (namesake, self.selected.get(id)) {
                (Some(&block), _) => Ok(Some(block)),
                (_, None) => Ok(None),
                (_, Some(&(count, Some(block)))) if count == 1 || stack.variant().is_none() => {
                    Ok(Some(block))
                }
                _ => Err(format!("nothing says which variant of `{id}` sizes this stack")),
            }
        })
    }
}

/// The first of `paths` that holds a number.
fn input<'a>(parent: Option<Value<'a>>, name: &str, paths: &[&str]) -> Input<'a> {
    paths.iter().find_map(|path| number(parent?, path)).ok_or_else(|| {
        format!("there is no number at `{name}.{}`", paths.join(&format!("` or `{name}.")))
    })
}

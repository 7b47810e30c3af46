//! What sizing reads from outside the stack.

use std::collections::HashMap;

use uwmd_parse::{Block, Document, Value};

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
        let [noi, cost, value] = SOURCES.map(|(id, paths)| match deal.section(id) {
            Some(section) if section.has_variants() => {
                Err(format!("`{id}` has variants, and this command selects none"))
            }
            section => {
                let block = section.and_then(|section| section.select_input(None, None).ok());
                input(block.map(Block::content), id, paths)
            }
        });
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

/// The figures that could size a stack, for a report that checks every variant of it.
pub(super) struct Scenarios<'a>([Candidates<'a>; 3]);

/// What the blocks of one section state.
struct Candidates<'a> {
    id: &'static str,
    variants: usize,
    named: HashMap<&'a str, Input<'a>>,
    /// `None` if the standard's order selects none of the section's blocks.
    selected: Option<Input<'a>>,
}

impl<'a> Scenarios<'a> {
    pub(super) fn of(deal: &'a Document) -> Self {
        Self(SOURCES.map(|(id, paths)| {
            let read = |block: Option<Block<'a>>| input(block.map(Block::content), id, paths);
            let named = deal.current(id).filter_map(|it| Some((it.variant()?, read(Some(it)))));
            let selected = deal.section(id).map(|section| section.select_input(None, None));
            Candidates {
                id,
                variants: deal.current(id).count(),
                named: named.collect(),
                selected: selected.transpose().ok().map(read),
            }
        }))
    }

    /// A stack with a variant is sized on the variant of that name, or on the only one there is:
    /// any other would be a guess, and could fail a sound deal. A stack without one is sized on the
    /// block that the standard's order selects (Protocol VIII.2).
    pub(super) fn inputs(&self, stack: Block<'a>) -> Inputs<'a> {
        let variant = stack.variant();
        let [noi, cost, value] = self.0.each_ref().map(|section| {
            let namesake = variant.and_then(|name| section.named.get(name));
            let is_certain = section.variants <= 1 || variant.is_none();
            namesake.or(section.selected.as_ref().filter(|_| is_certain)).cloned().unwrap_or_else(
                || Err(format!("nothing says which variant of `{}` sizes this stack", section.id)),
            )
        });
        Inputs { noi, cost, value }
    }
}

/// The first of `paths` that holds a number.
fn input<'a>(parent: Option<Value<'a>>, name: &str, paths: &[&str]) -> Input<'a> {
    paths.iter().find_map(|path| number(parent?, path)).ok_or_else(|| {
        format!("there is no number at `{name}.{}`", paths.join(&format!("` or `{name}.")))
    })
}

//! What sizing reads from outside the stack.

use uwmd_parse::{Document, Value};

/// A number and the value that states it, or why there is none.
pub(super) type Input<'a> = Result<(f64, Value<'a>), String>;

pub(super) struct Inputs<'a> {
    pub(super) noi: Input<'a>,
    pub(super) cost: Input<'a>,
    pub(super) value: Input<'a>,
}

impl<'a> Inputs<'a> {
    pub(super) fn of_deal(deal: &'a Document) -> Self {
        Self {
            noi: from_section(deal, "noi_model", &["net_operating_income"]),
            cost: from_section(deal, "sources_uses", &["uses.total", "total_uses"]),
            value: from_section(deal, "valuation", &["underwritten_value"]),
        }
    }

    /// A component's stack finances that use alone, so the property's figures would flatter it.
    pub(super) fn of_component(part: Value<'a>) -> Self {
        let unstated = |what| Err(format!("a component has no {what} of its own"));
        Self {
            noi: number(Some(part), &part.path(), &["net_operating_income"]),
            cost: unstated("total cost"),
            value: unstated("value"),
        }
    }
}

/// Nothing ties a stack to one of several variants, and a wrong guess would fail a sound deal.
fn from_section<'a>(deal: &'a Document, id: &str, paths: &[&str]) -> Input<'a> {
    let section = deal.section(id);
    if section.is_some_and(|section| section.blocks().len() > 1) {
        return Err(format!(
            "`{id}` has several variants, and nothing says which one sizes the stack"
        ));
    }
    let block = section.and_then(|section| section.select_input(None, None).ok());
    number(block.map(|block| block.content()), id, paths)
}

/// The first of `paths` that holds a number.
fn number<'a>(parent: Option<Value<'a>>, name: &str, paths: &[&str]) -> Input<'a> {
    let stated = |path: &&str| parent?.at(path).and_then(|value| Some((value.as_f64()?, value)));
    paths.iter().find_map(stated).ok_or_else(|| {
        format!("there is no number at `{name}.{}`", paths.join(&format!("` or `{name}.")))
    })
}

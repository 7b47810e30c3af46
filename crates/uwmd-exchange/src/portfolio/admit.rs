//! The shape of a portfolio, and its edges against the registry (Protocol XV.1 and XV.2).

use std::collections::HashMap;

use uwmd_meta::admit::{Admit, Expect};
use uwmd_parse::{Finding, Value};

use super::rules::{DANGLING, EDGE, ENDS, ID, LAYER, PROVENANCE, SHAPE};
use super::{Edge, Entity, Portfolio};
use crate::carrier::unless_faulty;
use crate::edges::EdgeType;

pub(super) const VERSION: &str = "1.0";

pub(super) fn portfolio(root: Value<'_>) -> Result<Portfolio<'_>, Vec<Finding>> {
    let mut faults = Vec::new();
    let admit = &mut Admit::new(SHAPE, &mut faults);
    admit.required(root, "portfolio_version", Expect::OneOf(&[VERSION]));
    admit.optional(root, "portfolio_id", Expect::NonEmptyText);
    let [entities, edges] = ["entities", "edges"].map(|name| {
        let list = admit.required(root, name, Expect::List).into_iter().flat_map(Value::items);
        list.filter_map(|entry| admit.value(entry, Expect::Object)).collect::<Vec<_>>()
    });
    let mut ids = HashMap::new();
    for id in entities.iter().chain(&edges).filter_map(|entry| entry.get("id")) {
        if let Some(first) = id.as_str().and_then(|text| ids.insert(text, id)) {
            let finding = ID.finding(format!("the id {id} is used twice")).at(id);
            admit.report(finding.with_related(first.location(), "the other"));
        }
    }
    // An entity with a fault of its own is still there for its edges.
    let kinds = entities.iter().filter_map(|it| Some((it.str_at("id")?, it.str_at("type"))));
    let kinds: HashMap<_, _> = kinds.collect();
    let entities = entities.iter().filter_map(|&entry| entity(entry, admit)).collect();
    let edges = edges.iter().filter_map(|&entry| edge(entry, &kinds, admit)).collect();
    unless_faulty(Some(Portfolio { root, entities, edges }), faults)
}

fn entity<'a>(entry: Value<'a>, admit: &mut Admit<'_>) -> Option<Entity<'a>> {
    let id = admit.under(ID).required(entry, "id", Expect::NonEmptyText);
    let kind = admit.required(entry, "type", Expect::NonEmptyText);
    admit.optional(entry, "display_name", Expect::Text);
    admit.optional(entry, "deal_id", Expect::NonEmptyText);
    Some(Entity { id: id?.as_str()?, kind: kind?.as_str()?, entry })
}

fn edge<'a>(
    entry: Value<'a>,
    kinds: &HashMap<&str, Option<&str>>,
    admit: &mut Admit<'_>,
) -> Option<Edge<'a>> {
    let [id, kind, from, to] = ["id", "type", "from", "to"]
        .map(|name| admit.under(EDGE).required(entry, name, Expect::NonEmptyText)?.as_str());
    let (name, registered) = (kind.unwrap_or_default(), kind.and_then(EdgeType::from_id));
    if registered.is_some_and(|it| it.ends.is_none()) {
        let message = format!("`{name}` links a package's files, not entities");
        admit.report(LAYER.finding(message).at_member(entry, "type"));
    }
    for (index, (end, id)) in [("from", from), ("to", to)].into_iter().enumerate() {
        let Some(id) = id else { continue };
        let Some(found) = kinds.get(id) else {
            admit.report(
                DANGLING.finding(format!("there is no entity `{id}`")).at_member(entry, end),
            );
            continue;
        };
        if let Some((it, found)) = registered.zip(*found)
            && let Some(wanted) = it.wants(index, found)
        {
            let message = format!("`{name}` runs {end} a {wanted}, but `{id}` is a {found}");
            admit.report(ENDS.finding(message).at_member(entry, end));
        }
    }
    provenance(entry, &mut admit.under(PROVENANCE));
    Some(Edge { id: id?, kind: kind?, from: from?, to: to?, entry })
}

fn provenance(edge: Value<'_>, admit: &mut Admit<'_>) {
    let list = admit.required(edge, "provenance", Expect::NonEmptyList);
    for entry in list.into_iter().flat_map(Value::items) {
        let Some(entry) = admit.value(entry, Expect::Object) else { continue };
        admit.required(entry, "source", Expect::NonEmptyText);
        for name in ["locator", "note", "retrieved_at"] {
            admit.optional(entry, name, Expect::Text);
        }
    }
}

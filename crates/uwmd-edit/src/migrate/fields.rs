//! Figures that have a new home (RFC 0081, parts 5 and 7), and renamed words in payloads.

use std::collections::HashMap;

use super::draft::Draft;
use super::front::class;
use super::shape::rename;
use super::tree::{Branch, Entry, Node};

/// A figure that moves inside its block.
struct Move {
    section: &'static str,
    /// The object that holds it; `name[]` for each row of a list.
    parent: &'static str,
    old: &'static str,
    new: Home,
}

enum Home {
    /// A path from the parent.
    Path(&'static str),
    /// The `upfront` of the escrow with this name.
    Escrow(&'static str),
}

const fn moved(section: &'static str, parent: &'static str, old: &'static str, new: Home) -> Move {
    Move { section, parent, old, new }
}

const SALE: &str = "sale_triggers_reassessment";
const STRIKE: &str = "rate_cap_pct";

const MOVES: [Move; 7] = [
    moved("sources_uses", "uses", "interest_reserve", Home::Escrow("interest")),
    moved("sources_uses", "uses", "operating_reserves", Home::Escrow("operating")),
    moved("sources_uses", "uses", "renovation_budget", Home::Path("renovation.budget")),
    moved("sources_uses", "uses", "renovation_contingency", Home::Path("renovation.contingency")),
    moved("debt_structure", "", STRIKE, Home::Path("rate_hedge.strike_rate")),
    moved("rent_roll", "tenants[]", "cam_cap_pct", Home::Path("recovery_terms.cap.pct")),
    moved("noi_model", "expenses.real_estate_taxes", SALE, Home::Path("reassessment.trigger")),
];

/// Figures that move to another section: from where, and to where.
const CROSSINGS: [(&str, &str); 7] = [
    ("sources_uses.uses.rate_cap_cost", "debt_structure.rate_hedge.premium"),
    ("hotel_metrics.adr", "rent_roll.adr"),
    ("hotel_metrics.occupancy", "rent_roll.occupancy"),
    ("hotel_metrics.available_room_nights", "rent_roll.available_room_nights"),
    ("hotel_metrics.key_count", "property.keys"),
    ("property.key_count", "property.keys"),
    ("rent_roll.keys", "property.keys"),
];

/// What became of the current blocks' figures, by full path.
#[derive(Default)]
struct Moved {
    /// The old path and the new.
    paths: HashMap<String, String>,
    left: Vec<(usize, String)>,
}

/// Moves what can be moved, and gives the rest: each block's ordinal, and what is left there.
pub(super) fn rehome(drafts: &mut [Draft<'_>]) -> Vec<(usize, String)> {
    let mut moved = Moved::default();
    for draft in drafts.iter_mut() {
        within(draft, &mut moved);
        words(draft);
    }
    for (from, to) in CROSSINGS {
        across(drafts, from, to, &mut moved);
    }
    for draft in drafts.iter_mut().filter(|draft| !draft.is_superseded()) {
        if matches!(draft.old.section(), "custom_calculations" | "custom_scenarios") {
            moved.follow(&mut draft.body, draft.old.ordinal(), &mut draft.changes);
        }
    }
    moved.left
}

fn within(draft: &mut Draft<'_>, moved: &mut Moved) {
    let (section, is_current) = (draft.old.section(), !draft.is_superseded());
    let mut results = Vec::new();
    for step in MOVES.iter().filter(|step| step.section == section) {
        let parents: Vec<_> = match step.parent.strip_suffix("[]") {
            Some(list) => {
                draft.body.rows(list).map(|(at, row)| (format!("{list}[{at}]."), row)).collect()
            }
            None if step.parent.is_empty() => vec![(String::new(), &mut draft.body)],
            None => Vec::from_iter(
                draft.body.object(step.parent).map(|parent| (format!("{}.", step.parent), parent)),
            ),
        };
        for (at, parent) in parents {
            let Some(figure) = figure(parent, step.old) else { continue };
            let new = step.apply(parent, figure).map(|new| format!("{at}{new}"));
            results.push((format!("{at}{}", step.old), new));
        }
    }
    if section == "noi_model" && wrap_potential_rent(&mut draft.body).is_some() {
        let old = "income.gross_potential_rent";
        results.push((old.to_owned(), Some(format!("{old}.value"))));
    }
    for (old, new) in results {
        match &new {
            Some(new) => draft.changed(format!("`{old}` is now `{new}`")),
            None if is_current => moved.left.push((
                draft.old.ordinal(),
                format!("`{old}` is no longer read, and its new home states something else"),
            )),
            None => {}
        }
        if let Some(new) = new.filter(|_| is_current) {
            moved.paths.insert(format!("{section}.{old}"), format!("{section}.{new}"));
        }
    }
}

/// What an old member states for its new home. A `null`, or no sale trigger, states nothing.
fn figure(parent: &Branch, name: &str) -> Option<Node> {
    let value = parent.stated(name)?;
    match name {
        SALE => value.is("true").then(|| Node::text("sale")),
        _ => value.is_number().then(|| value.clone()),
    }
}

impl Move {
    /// The new path, unless the home is taken.
    fn apply(&self, parent: &mut Branch, figure: Node) -> Option<String> {
        let (before, place) = (parent.entries.len(), parent.position(self.old)?);
        let path = match self.new {
            Home::Path(path) => {
                if self.old == STRIKE && parent.stated("rate_hedge").is_none() {
                    parent.make("rate_hedge", true)?.set("instrument", Node::text("rate_cap"));
                }
                put(parent, path, figure)?;
                path.to_owned()
            }
            Home::Escrow(name) => format!("escrows[{}].upfront", escrow(parent, name, figure)?),
        };
        // A home that was made for the figure takes its place.
        let made = parent.entries.split_off(before);
        parent.take(self.old);
        parent.insert(place, made);
        Some(path)
    }
}

/// States a figure at a path, unless that says something else. `true` if it was not there before.
fn put(parent: &mut Branch, path: &str, figure: Node) -> Option<bool> {
    match (path.split_once('.'), parent.stated(path)) {
        (Some((name, rest)), _) => put(parent.make(name, true)?, rest, figure),
        (None, Some(stated)) => stated.agrees(&figure).then_some(false),
        (None, None) => {
            parent.set(path, figure);
            Some(true)
        }
    }
}

/// Funds the escrow of this name, and gives its index.
fn escrow(uses: &mut Branch, name: &str, upfront: Node) -> Option<usize> {
    let is_named = |row: &Branch| row.text("name").is_some_and(|stated| stated == name);
    if let Some((index, row)) = uses.rows("escrows").find(|(_, row)| is_named(row)) {
        return put(row, "upfront", upfront).map(|_| index);
    }
    let escrows = uses.make("escrows", false)?;
    escrows.push(Entry::item(Node::object([("name", Node::text(name)), ("upfront", upfront)])));
    Some(escrows.entries.len() - 1)
}

/// The metrics read potential rent only as the line's `value` (Format 4.5).
fn wrap_potential_rent(model: &mut Branch) -> Option<()> {
    const RENT: &str = "gross_potential_rent";
    let income = model.object("income")?;
    income.set(RENT, Node::object([("value", figure(income, RENT)?)]));
    Some(())
}

fn words(draft: &mut Draft<'_>) {
    let section = draft.old.section();
    let old = draft.body.text("asset_class").filter(|_| section == "property");
    if let Some((old, new)) = old.as_deref().and_then(|old| Some((old, class(old)?))) {
        draft.body.set("asset_class", Node::text(new));
        draft.changed(format!("the class `{old}` is now `{new}`"));
    }
    if section == "assumptions" {
        // RFC 0031, part 5.
        let counts = draft.body.object("summary.by_source");
        let mut found = counts.is_some_and(|counts| rename(counts, "wizard_input", "user_input"));
        for (_, row) in draft.body.rows("assumptions") {
            if row.text("source").is_some_and(|source| source == "wizard_input") {
                row.set("source", Node::text("user_input"));
                found = true;
            }
        }
        if found {
            draft.changed("the assumption source `wizard_input` is now `user_input`");
        }
    }
}

/// A full path's section, the path of its parent, and its last name.
fn split(path: &str) -> (&str, &str, &str) {
    let (section, field) = path.split_once('.').unwrap_or((path, ""));
    let (parent, name) = field.rsplit_once('.').unwrap_or(("", field));
    (section, parent, name)
}

/// Moves a figure only between sections that have one current block each: otherwise nothing says
/// which variant it belongs to.
fn across(drafts: &mut [Draft<'_>], from: &str, to: &str, moved: &mut Moved) {
    let current = |section: &str| -> Vec<usize> {
        let blocks = drafts.iter().filter(|d| d.old.section() == section && !d.is_superseded());
        blocks.map(|draft| draft.old.ordinal()).collect()
    };
    let ((old_section, old_parent, old_name), (section, parent, name)) = (split(from), split(to));
    let (sources, targets) = (current(old_section), current(section));
    for &source in &sources {
        let stated = drafts[source].body.object(old_parent).and_then(|at| figure(at, old_name));
        let Some(figure) = stated else { continue };
        let target = targets.first().copied().filter(|_| sources.len() == 1 && targets.len() == 1);
        let placed = target.and_then(|target| {
            Some((target, put(drafts[target].body.object(parent)?, name, figure)?))
        });
        match placed {
            Some((target, is_new)) => {
                if is_new {
                    // The block's author did not state this figure.
                    drafts[target].record(&format!("{to} was stated as {from}"));
                }
                drafts[source].body.object(old_parent).and_then(|at| at.take(old_name));
                let verb = if is_new { "is now" } else { "is left out, as it only repeats" };
                drafts[source].changed(format!("`{from}` {verb} `{to}`"));
                moved.paths.insert(from.to_owned(), to.to_owned());
            }
            None => moved.left.push((
                source,
                format!("`{from}` belongs at `{to}`, which is taken or has no single place"),
            )),
        }
    }
}

impl Moved {
    /// Points a custom calculation's references at the new homes.
    fn follow(&mut self, branch: &mut Branch, ordinal: usize, changes: &mut Vec<String>) {
        for entry in branch.entries.iter_mut().filter(|entry| entry.name() != "_meta") {
            if let Node::Branch(inner) = &mut entry.value {
                self.follow(inner, ordinal, changes);
            }
            let Some(text) = entry.value.as_text() else { continue };
            if let Some(new) = self.paths.get(&text) {
                entry.value = Node::text(new);
                changes.push(format!("the reference to `{text}` now reads `{new}`"));
                continue;
            }
            let in_path = |c: char| c.is_alphanumeric() || matches!(c, '_' | '.' | '[' | ']');
            for (old, new) in
                text.split(|c| !in_path(c)).filter_map(|w| self.paths.get_key_value(w))
            {
                let name = entry.name();
                self.left
                    .push((ordinal, format!("`{name}` mentions `{old}`, which is now `{new}`")));
            }
        }
    }
}

//! What the user may have meant.

use uwmd_parse::{Document, Value};

/// "; did you mean …?" if one of `known` is a slip away from `typed`, or ends in it.
pub(crate) fn nearest(typed: &str, known: impl Iterator<Item = String>) -> String {
    hint(closest(typed, known, String::as_str))
}

/// "; did you mean …?" if the deal lacks the field `typed`, but has one a few slips away or one of
/// that name elsewhere.
pub(crate) fn field(deal: &Document, typed: &str) -> String {
    let contents = deal.sections().filter_map(|it| Some((it.id(), it.blocks().next()?.content())));
    let roots: Vec<_> = contents.chain(deal.frontmatter().members()).collect();
    let (prefix, path) =
        typed.strip_prefix("frontmatter.").map_or(("", typed), |path| ("frontmatter.", path));
    let meant = corrected(&roots, path).map(|path| format!("{prefix}{path}"));
    let meant = meant.or_else(|| elsewhere(&roots, path.rsplit('.').next()?));
    hint(meant.filter(|meant| meant != typed))
}

fn hint(meant: Option<String>) -> String {
    meant.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default()
}

fn closest<T>(typed: &str, known: impl Iterator<Item = T>, name: fn(&T) -> &str) -> Option<T> {
    let (lower, allowed) = (typed.to_lowercase(), if typed.len() < 4 { 2 } else { 4 });
    // In halves, so that a difference of case alone counts for less than any other.
    let slips = |known: &T| match name(known).to_lowercase() {
        _ if name(known) == typed => 0,
        name if name == lower => 1,
        name if name.ends_with(&format!(".{lower}")) => 2,
        name if name.len().abs_diff(lower.len()) > 2 => usize::MAX,
        name => 2 * strsim::osa_distance(&lower, &name),
    };
    known.min_by_key(slips).filter(|known| slips(known) <= allowed)
}

/// `path` with each name replaced by the nearest that the deal has at that place.
fn corrected(roots: &[(&str, Value<'_>)], path: &str) -> Option<String> {
    let (mut members, mut steps) = (roots.to_vec(), Vec::new());
    for step in path.split('.') {
        let (typed, selector) = step.split_at(step.find(['[', '@']).unwrap_or(step.len()));
        let (name, value) = closest(typed, members.into_iter(), |member| member.0)?;
        steps.push(format!("{name}{selector}"));
        members = match selector {
            "" => value.members().collect(),
            _ => value.children().flat_map(Value::members).collect(),
        };
    }
    Some(steps.join("."))
}

/// The shortest path that ends in `name`, outside lists and metadata.
fn elsewhere<'a>(roots: &[(&'a str, Value<'a>)], name: &str) -> Option<String> {
    // A path leaves out its section, but has the name of its entry of the frontmatter.
    let section = |&(id, root): &(&'a str, Value<'a>)| (root.key().is_none().then_some(id), root);
    let mut level: Vec<_> = roots.iter().map(section).collect();
    while !level.is_empty() {
        if let Some((section, value)) = level.iter().find_map(|it| Some((it.0, it.1.get(name)?))) {
            return Some(section.map(|id| format!("{id}.")).unwrap_or_default() + &value.path());
        }
        let below = level.iter().flat_map(|&(section, value)| {
            let objects =
                value.members().filter(|(key, it)| it.is_object() && !key.starts_with('_'));
            objects.map(move |(_, value)| (section, value))
        });
        level = below.collect();
    }
    None
}

//! `uwmd diff`, and the same account of any edit.

use std::path::PathBuf;

use clap::Args;
use uwmd_edit::{Diff, Edited, FieldChange, MetricChange};
use uwmd_parse::{Document, Figure, Value, quantize};

use crate::commands::record::deal_for;
use crate::commands::tell::say;
use crate::exit::{Exit, Outcome};
use crate::output;

#[derive(Args)]
pub(crate) struct Compare {
    /// The deal as it was
    before: PathBuf,
    /// The deal as it is
    after: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Compare {
    pub(super) fn run(self) -> Outcome {
        let (before, after) =
            (deal_for(&self.before, self.json)?, deal_for(&self.after, self.json)?);
        let diff = Diff::between(&before, &after);
        if self.json {
            return output::json(&diff).map(|()| Exit::Success);
        }
        let mut lines = lines(&diff);
        let closing = if before.text() == after.text() {
            Some("The files are the same.")
        } else if diff.fields.is_empty() {
            Some("No field differs: only prose, layout, provenance or history does.")
        } else {
            diff.metrics.is_empty().then_some("No metric changes.")
        };
        lines.extend(closing.map(str::to_owned));
        say(lines)
    }
}

/// What an edit changed, and what its writer should know.
pub(super) fn account(deal: &Document, edited: &Edited) -> Vec<String> {
    let notices = edited.notices().iter().map(ToString::to_string);
    lines(&Diff::between(deal, edited.deal())).into_iter().chain(notices).collect()
}

fn lines(diff: &Diff<'_>) -> Vec<String> {
    let fields = table("Fields", diff.fields.iter().map(field).collect());
    [fields, table("Metrics", diff.metrics.iter().map(metric).collect())].concat()
}

fn table(title: &str, rows: Vec<(String, String)>) -> Vec<String> {
    const WIDEST: usize = 60;
    let widths = rows.iter().map(|(name, _)| name.chars().count().min(WIDEST));
    let Some(width) = widths.max() else { return Vec::new() };
    let rows = rows.iter().map(|(name, change)| format!("  {name:width$}  {change}"));
    [title.to_owned()].into_iter().chain(rows).collect()
}

fn field(change: &FieldChange<'_>) -> (String, String) {
    let FieldChange { section, variant, path, before, after, .. } = change;
    let name = match (*section, path.as_str()) {
        ("frontmatter", name) | (name, "") => name.to_owned(),
        _ => format!("{section}.{path}"),
    };
    let shown = |value: &Value<'_>| match value.children().count() {
        _ if path.is_empty() => "the whole block".to_owned(),
        count @ 1.. if value.is_array() => format!("a list of {count}"),
        _ => value.to_string(),
    };
    let change = match (before.as_ref().map(shown), after.as_ref().map(shown)) {
        (Some(before), Some(after)) => format!("{before} → {after}"),
        (Some(before), None) => format!("removed: {before}"),
        (None, after) => format!("added: {}", after.unwrap_or_default()),
    };
    (variant.map_or_else(|| name.clone(), |variant| format!("{name} ({variant})")), change)
}

fn metric(change: &MetricChange) -> (String, String) {
    let shown = |value: Option<f64>| match (value, change.unit) {
        (None, _) => "none".to_owned(),
        (Some(fraction), "%") => format!("{}%", Figure(quantize(fraction * 100.0, 4))),
        (Some(multiple), "x") => format!("{}x", Figure(multiple)),
        // The dictionary's `$` is the deal's own currency, whichever that is.
        (Some(money), "$") => Figure(money).to_string(),
        (Some(figure), unit) => format!("{} {unit}", Figure(figure)),
    };
    (change.label.to_owned(), format!("{} → {}", shown(change.before), shown(change.after)))
}

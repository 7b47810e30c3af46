//! `uwmd set`: the editor for a person.

use std::path::PathBuf;

use clap::Args;
use uwmd_edit::{Diff, FieldChange};
use uwmd_parse::{JsonFile, Kind};

use super::flags::Writer;
use super::{finish, refused};
use crate::commands::record::deal;
use crate::commands::tell::say;
use crate::exit::{Failure, Outcome};
use crate::{output, suggest};

#[derive(Args)]
pub(crate) struct Set {
    /// The deal
    file: PathBuf,
    /// A section and field, such as valuation.purchase_price, or an entry of the frontmatter
    path: String,
    /// JSON, such as 0.0550, true or '["a", "b"]'; anything else is text
    #[arg(allow_negative_numbers = true)]
    value: String,
    /// The variant to change, where the section has several
    #[arg(long, value_name = "NAME")]
    variant: Option<String>,
    /// Keep the earlier revision as history, even where it could be overwritten
    #[arg(long)]
    supersede: bool,
    /// Show what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    writer: Writer,
}

impl Set {
    pub(super) fn run(self) -> Outcome {
        let deal = deal(&self.file)?;
        let (value, is_bare_text) = self.value()?;
        // A misspelt field would otherwise be added beside the one that was meant, unremarked.
        let meant = suggest::field(&deal, &self.path);
        if !meant.is_empty() {
            output::complain(&format!("warning: the deal has no `{}`{meant}", self.path));
        }
        self.writer.with(|editor| {
            let editor = if self.supersede { editor.keep_history() } else { editor };
            let edited = editor.set(&deal, &self.path, self.variant.as_deref(), value.root());
            let edited = edited.map_err(refused)?;
            let changes = Diff::between(&deal, edited.deal()).fields;
            if is_bare_text && changes.iter().any(turns_a_number_to_text) {
                return Err(self.not_a_number());
            }
            // `_meta` is not compared, so a change to it has none to show.
            if changes.is_empty() && !self.path.contains("._meta.") {
                return say([format!("`{}` has that value already.", self.path)]);
            }
            finish(&self.file, &deal, &edited, self.dry_run)
        })
    }

    /// The value, and whether it is text only because it is not JSON.
    fn value(&self) -> Result<(JsonFile, bool), Failure> {
        let text = self.value.as_str();
        let is_formatted = text.chars().all(|c| c.is_ascii_digit() || "+-.,$%".contains(c))
            && text.contains(|c: char| c.is_ascii_digit())
            && (text.contains([',', '$', '%']) || text.starts_with('.'));
        match JsonFile::parse(text) {
            Ok(json) => Ok((json, false)),
            Err(_) if is_formatted => Err(self.not_a_number()),
            Err(error) if text.starts_with(['[', '{', '"']) => Err(Failure::Trouble(format!(
                "the value is not JSON: {}",
                error.finding().message()
            ))),
            Err(_) => Ok((JsonFile::parse(serde_json::Value::from(text).to_string())?, true)),
        }
    }

    fn not_a_number(&self) -> Failure {
        Failure::Trouble(format!(
            "`{0}` is not a number. Write digits only, and a rate as a fraction such as 0.065; \
             if you mean text, write '\"{0}\"'",
            self.value
        ))
    }
}

fn turns_a_number_to_text(change: &FieldChange<'_>) -> bool {
    let kinds = change.before.zip(change.after).map(|(old, new)| (old.kind(), new.kind()));
    kinds == Some((Kind::Number, Kind::String))
}

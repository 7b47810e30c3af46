//! `uwmd layers` and `uwmd context`: what a model would be shown.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::Args;
use clap::builder::TypedValueParser;
use serde_json::json;
use uwmd_edit::agent::{Layer, Profile};

use crate::commands::args::one_of;
use crate::commands::record::deal_for;
use crate::commands::tell::say;
use crate::exit::{Exit, Failure, Outcome};
use crate::output;

#[derive(Args)]
pub(crate) struct Layers {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Layers {
    pub(super) fn run(self) -> Outcome {
        let layers = Layer::all();
        if self.json {
            let profiles: BTreeMap<_, _> =
                layers.iter().map(|layer| (layer.id, layer.consumed_profile)).collect();
            let listing = json!({ "layers": layers, "profiles": profiles });
            return output::json(&listing).map(|()| Exit::Success);
        }
        say(layers.iter().flat_map(|layer| {
            let lists = [("reads", layer.reads), ("needs", layer.needs), ("writes", layer.writes)];
            let lists = lists.into_iter().filter(|(_, ids)| !ids.is_empty());
            let title = format!("{:4}{} ({})", layer.id, layer.name, layer.consumed_profile.id());
            let lists = lists.map(|(verb, ids)| format!("    {verb:7}{}", ids.join(", ")));
            [title].into_iter().chain(lists)
        }))
    }
}

#[derive(Args)]
pub(crate) struct Context {
    /// The deal
    file: PathBuf,
    /// How much of the deal to print
    #[arg(long, value_parser = profile())]
    profile: Profile,
    /// The sections of the profile `relevant`
    #[arg(long, value_name = "ID,…", value_delimiter = ',', required_if_eq("profile", "relevant"))]
    sections: Vec<String>,
    /// Leave off blocks to fit this, at four characters a token
    #[arg(long, value_name = "N")]
    max_tokens: Option<usize>,
    /// Print JSON: the text, its size, and whether it was cut
    #[arg(long)]
    json: bool,
}

impl Context {
    pub(super) fn run(self) -> Outcome {
        if self.profile != Profile::Relevant && !self.sections.is_empty() {
            return Err(Failure::Trouble("--sections goes with --profile relevant".to_owned()));
        }
        let deal = deal_for(&self.file, self.json)?;
        let sections: Vec<_> = self.sections.iter().map(String::as_str).collect();
        let excerpt = self.profile.excerpt(&deal, &sections, self.max_tokens);
        if self.json {
            return output::json(&excerpt).map(|()| Exit::Success);
        }
        if excerpt.truncated {
            output::complain("the end of the deal was left off to fit --max-tokens");
        }
        let is_ended = self.profile == Profile::Full || excerpt.content.ends_with('\n');
        output::exact(&(excerpt.content + if is_ended { "" } else { "\n" })).map(|()| Exit::Success)
    }
}

fn profile() -> impl TypedValueParser<Value = Profile> {
    one_of(Profile::ALL.iter().map(|profile| profile.id()), Profile::from_id)
}

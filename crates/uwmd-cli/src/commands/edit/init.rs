//! `uwmd init`: a new deal.

use std::path::PathBuf;

use clap::Args;
use clap::builder::TypedValueParser;
use uwmd_edit::{Editor, Starter};
use uwmd_parse::AssetClass;

use super::flags::actor;
use super::refused;
use crate::commands::args::{When, one_of};
use crate::commands::signing::randomize;
use crate::commands::tell::say;
use crate::disk::{self, Readers};
use crate::exit::{Failure, Outcome};

#[derive(Args)]
pub(crate) struct Init {
    /// The file to make, such as deal.uwx.md; it must not exist
    file: PathBuf,
    /// The asset class
    #[arg(long, value_parser = class())]
    class: AssetClass,
    /// The deal's name
    #[arg(long)]
    name: Option<String>,
    /// The property's street address
    #[arg(long)]
    address: Option<String>,
    /// Who starts the deal [default: your login name]
    #[arg(long, value_name = "NAME")]
    actor: Option<String>,
    #[command(flatten)]
    when: When,
}

impl Init {
    pub(super) fn run(self) -> Outcome {
        let file = self.file.to_string_lossy();
        if self.file.symlink_metadata().is_ok() {
            return Err(Failure::Declined(format!("{file} exists already, and is left as it is")));
        }
        if !file.ends_with(".uwx.md") {
            return Err(Failure::Trouble(format!(
                "a deal's name ends in .uwx.md; {file} does not"
            )));
        }
        let (now, actor, mut random) = (self.when.resolve()?, actor(self.actor.as_deref()), [0; 4]);
        randomize(&mut random)?;
        // The form that Format 2.2 shows.
        let year = now.as_str().split('-').next().unwrap_or_default();
        let id = format!("uw_{year}_{:08x}", u32::from_be_bytes(random));
        let starter = self.name.iter().fold(Starter::new(&id, self.class), |s, name| s.name(name));
        let starter = self.address.iter().fold(starter, |s, address| s.address(address));
        let deal = starter.write(&Editor::new("manual", &actor, &now)).map_err(refused)?;
        disk::create(&self.file, deal.text(), Readers::Usual)?;
        say([
            format!("Wrote {file}, with its figures still null. Fill them in, as in:"),
            format!("  uwmd set {file} valuation.purchase_price 7200000"),
        ])
    }
}

fn class() -> impl TypedValueParser<Value = AssetClass> {
    one_of(AssetClass::ALL.iter().map(|class| class.id()), AssetClass::from_id)
}

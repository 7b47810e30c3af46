//! The pro-forma profile.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use serde::Serialize;
use uwmd_parse::Document;
use uwmd_verify::Options;
use uwmd_verify::pro_forma::{self, ProFormaReport};
use uwmd_verify::protocol::ProtocolError;

use crate::exit::{Exit, Outcome};
use crate::{files, output};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Recompute the figures that a deal's pro-forma claim asserts
    VerifyProForma(Request),
}

/// The profile answers even wrong usage with its own refusal, so the words are sorted out here.
#[derive(Args)]
pub(crate) struct Request {
    /// The deal
    #[arg(value_name = "FILE", allow_hyphen_values = true)]
    words: Vec<PathBuf>,
    /// Print JSON, as this command always does
    #[arg(long)]
    json: bool,
}

impl Command {
    pub(crate) fn run(self) -> Outcome {
        #[derive(Serialize)]
        struct Refused {
            status: &'static str,
            error: ProtocolError,
        }
        let Self::VerifyProForma(request) = self;
        match request.assess() {
            Ok(report) => output::json(&report).map(|()| Exit::failed_if(report.exit_code() != 0)),
            Err(error) => {
                output::complain(&error.to_string());
                output::json(&Refused { status: "refused", error }).map(|()| Exit::Failed)
            }
        }
    }
}

impl Request {
    fn assess(&self) -> Result<ProFormaReport, ProtocolError> {
        let words: Vec<_> = self.words.iter().filter(|word| word.as_os_str() != "--json").collect();
        let path = match words[..] {
            [path] if !path.to_string_lossy().starts_with("--") => path,
            _ => return Err(pro_forma::refusal("usage: uwmd verify-pro-forma FILE --json")),
        };
        let bytes = files::try_bytes(path).map_err(|error| {
            pro_forma::refusal(format!("cannot read {}: {error}", path.display()))
        })?;
        pro_forma::verify(&Document::read(bytes, &files::named(path))?, &Options::new())
    }
}

//! The `uwmd` command: arguments, files and exit codes.

mod commands;
mod disk;
mod exit;
mod files;
mod help;
mod output;
mod suggest;
mod text;

use std::path::Path;
use std::process::ExitCode;

use clap::Parser;
use clap::error::{ContextKind, ContextValue};

use crate::exit::{Exit, Failure, Outcome};
use crate::text::Plain;

/// Verify UW Markdown deals, and see the line at fault.
#[derive(Parser)]
#[command(name = "uwmd", version, after_help = help::EXAMPLES)]
#[command(styles = help::STYLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    let outcome = match commands::Common::try_parse() {
        Ok(command) => command.run(),
        Err(_) => Cli::try_parse().map_or_else(explain_usage, |cli| cli.command.run()),
    };
    outcome.unwrap_or_else(Failure::report).into()
}

/// Prints the help that was asked for, or what is wrong with the arguments.
fn explain_usage(error: clap::Error) -> Outcome {
    // The grouped help is put together only here, so that no other run pays for it.
    let mut error = help::command().try_get_matches().err().unwrap_or(error);
    if !error.use_stderr() {
        return output::text(&error.render().ansi().to_string()).map(|()| Exit::Success);
    }
    // The message repeats the argument, which may be a file's name from a wildcard.
    let plain = |text: &str| Plain(text).to_string();
    let typed = error.context().filter_map(|(kind, value)| match value {
        ContextValue::String(text) => Some((kind, ContextValue::String(plain(text)))),
        ContextValue::StyledStrs(tips) => {
            let tips = tips.iter().map(|tip| plain(&tip.to_string()).into());
            Some((kind, ContextValue::StyledStrs(tips.collect())))
        }
        _ => None,
    });
    for (kind, value) in typed.collect::<Vec<_>>() {
        error.insert(kind, value);
    }
    if let Some(ContextValue::String(typed)) = error.get(ContextKind::InvalidSubcommand)
        && typed.contains(['.', '/'])
        && Path::new(typed).exists()
    {
        let reason = format!("`{typed}` is not a command; did you mean `uwmd verify {typed}`?");
        return Err(Failure::Trouble(reason));
    }
    output::aside(&error.render().ansi().to_string());
    Ok(Exit::Trouble)
}

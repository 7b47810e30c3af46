//! Completions and manual pages, made from the command line's own definition.

use std::fs;
use std::path::{Path, PathBuf};

use clap::{CommandFactory, Subcommand};
use clap_complete::Shell;
use clap_mangen::Man;

use crate::exit::{Exit, Failure, Outcome};
use crate::{Cli, disk, output, suggest};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Print a script that completes commands and options
    #[command(after_help = "\
Examples:
  uwmd completions bash > ~/.local/share/bash-completion/completions/uwmd
  uwmd completions fish > ~/.config/fish/completions/uwmd.fish")]
    Completions {
        /// The shell
        shell: Shell,
    },
    /// Print a manual page, or write them all to a folder
    #[command(after_help = "\
Examples:
  uwmd man verify | man -l -
  uwmd man --output ~/.local/share/man/man1")]
    Man {
        /// The command [default: uwmd itself]
        command: Vec<String>,
        /// Write its page and those of its subcommands to this folder
        #[arg(short, long, value_name = "FOLDER")]
        output: Option<PathBuf>,
    },
}

impl Command {
    pub(crate) fn run(self) -> Outcome {
        let mut root = Cli::command();
        match self {
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut root, "uwmd", &mut script);
                output::exact(&String::from_utf8_lossy(&script))?;
            }
            Self::Man { command, output } => {
                root = root.disable_help_subcommand(true);
                root.build();
                let command = command.iter().try_fold(&root, |parent, name| child(parent, name))?;
                match output {
                    Some(folder) => {
                        fs::create_dir_all(&folder)
                            .map_err(|error| Failure::io("make", &folder, &error))?;
                        write_all(command, &folder)?;
                    }
                    None => output::exact(&page(command)?.1)?,
                }
            }
        }
        Ok(Exit::Success)
    }
}

fn child<'a>(parent: &'a clap::Command, name: &str) -> Result<&'a clap::Command, Failure> {
    parent.find_subcommand(name).ok_or_else(|| {
        let known = parent.get_subcommands().map(|it| it.get_name().to_owned());
        Failure::Trouble(format!("there is no command `{name}`{}", suggest::nearest(name, known)))
    })
}

/// The page's file name and text.
fn page(command: &clap::Command) -> Result<(String, String), Failure> {
    let man = Man::new(command.clone()).source(concat!("uwmd ", env!("CARGO_PKG_VERSION")));
    let mut text = Vec::new();
    man.render(&mut text).map_err(|error| Failure::Trouble(error.to_string()))?;
    Ok((man.get_filename(), String::from_utf8_lossy(&text).into_owned()))
}

fn write_all(command: &clap::Command, folder: &Path) -> Result<(), Failure> {
    let (name, text) = page(command)?;
    disk::write(&folder.join(name), text)?;
    command.get_subcommands().try_for_each(|command| write_all(command, folder))
}

//! `uwmd --help`: the commands by task.

use std::fmt::Write;

use clap::builder::Styles;
use clap::{Command, CommandFactory};

use crate::Cli;
use crate::text::{BAD, DOUBT, GOOD, STRONG};

pub(crate) const STYLES: Styles = Styles::plain()
    .header(STRONG)
    .usage(STRONG)
    .literal(STRONG)
    .error(BAD)
    .valid(GOOD)
    .invalid(DOUBT);

/// A command that is in none of these is listed under [`UNGROUPED`], which a test refuses.
const GROUPS: &[(&str, &[&str])] = &[
    ("Check deals", &["verify", "validate", "explain"]),
    ("Read a deal", &["report", "render", "why", "diff"]),
    ("Ask what if", &["calc", "sensitivity", "simulate"]),
    ("Write a deal", &["init", "set", "edit", "migrate"]),
    ("Sign and attest", &["keygen", "trust", "hash", "sign", "receipt", "token"]),
    ("Exchange and extend", &["convert", "formats", "compose", "part", "package", "module"]),
    (
        "Check the documents behind a deal",
        &["profile", "facts", "lease", "market-data", "portfolio"],
    ),
    ("Work with a model", &["agent", "layers", "context"]),
    (
        "Run one step of the protocol, as JSON",
        &[
            "parse",
            "manifest",
            "verify-metrics",
            "verify-cash-flows",
            "verify-property-cash-flows",
            "verify-waterfall",
            "verify-capital-stack",
            "verify-lease-up",
            "project-lease-up",
            "verify-reserve-accounts",
            "verify-reserve-draws",
            "verify-pro-forma",
            "verify-receipt",
        ],
    ),
    ("Set up the shell", &["completions", "man"]),
];
const UNGROUPED: &str = "Other commands";

pub(crate) const EXAMPLES: &str = "\
Examples:
  uwmd verify deal.uwx.md                  Is this deal right?
  uwmd verify pipeline/ --format csv       A folder of deals, for a spreadsheet
  uwmd report deal.uwx.md -o deal.html     A page to attach to a credit memo
  uwmd why deal.uwx.md dscr                Where does this figure come from?
  uwmd diff old.uwx.md new.uwx.md          What did the sponsor change?
  uwmd explain CC-04                       What does this code mean?
  uwmd help verify                         One command's options

Exit codes:
  0 success   1 failed or refused   2 wrong usage or I/O   3 unverifiable";

/// The command line, with its own list of commands in place of the parser's.
pub(crate) fn command() -> Command {
    let command = Cli::command();
    let is_grouped = |name: &&str| GROUPS.iter().any(|(_, names)| names.contains(name));
    let visible = command.get_subcommands().filter(|it| !it.is_hide_set());
    let rest: Vec<_> = visible.map(Command::get_name).filter(|name| !is_grouped(name)).collect();
    let mut list = String::new();
    for (heading, names) in GROUPS.iter().copied().chain([(UNGROUPED, &rest[..])]) {
        let members: Vec<_> =
            names.iter().filter_map(|name| command.find_subcommand(name)).collect();
        let Some(width) = members.iter().map(|it| it.get_name().len().max(11)).max() else {
            continue;
        };
        // Writing to a string cannot fail.
        let _ = writeln!(list, "{STRONG}{heading}:{STRONG:#}");
        for member in members {
            let about = member.get_about().map(ToString::to_string).unwrap_or_default();
            let about = wrapped(&about, width + 4);
            let _ = writeln!(list, "  {STRONG}{:width$}{STRONG:#}  {about}", member.get_name());
        }
        list.push('\n');
    }
    command.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{list}\
         {STRONG}Options:{STRONG:#}\n{{options}}{{after-help}}"
    ))
}

/// `text`, which starts in the column `indent`, broken to fit the terminal if there is one.
fn wrapped(text: &str, indent: usize) -> String {
    let columns = terminal_size::terminal_size_of(std::io::stdout()).map(|(width, _)| width.0);
    let room = columns.map_or(usize::MAX, |it| usize::from(it).saturating_sub(indent).max(20));
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut().filter(|line| line.len() + word.len() < room) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.to_owned()),
        }
    }
    lines.join(&format!("\n{:indent$}", ""))
}

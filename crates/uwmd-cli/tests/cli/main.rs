//! The command, as a user meets it at a shell.
#![cfg(test)]
#![cfg(unix)]

mod calculations;
mod composition;
mod converting;
mod desk;
mod documents;
mod editing;
mod institution;
mod manual;
mod messy;
mod migrating;
mod modules;
mod pipeline;
mod plans;
mod report;
mod signing_files;
mod signing_report;
mod terminal;
mod verify;

use desk::Desk;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

//! Keys, signing and the report on them, as a user meets them.
#![cfg(test)]
#![cfg(unix)]

mod calculations;
mod files;
mod manual;
mod modules;
mod plans;
mod report;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// A folder to work in, with `deal.uwx.md` in it.
struct Desk(TempDir);

impl Desk {
    /// `deal` is relative to the repository.
    fn with(deal: &str) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.write("deal.uwx.md", &fs::read_to_string(Path::new(ROOT).join(deal)).unwrap());
        desk
    }

    /// A small unsigned deal with history, the key `acme.key`, and `keys.json` that trusts it.
    fn small() -> Self {
        let desk = Self::with("conformance/integrity/unhashed/deal.uwx.md");
        desk.run(
            "uwmd keygen acme.key --kid acme && uwmd trust acme.key.pub --keystore keys.json",
            0,
        );
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    /// Runs a shell line that must exit with `code`, and gives all that it printed.
    #[track_caller]
    fn run(&self, line: &str, code: i32) -> String {
        let programs = Path::new(env!("CARGO_BIN_EXE_uwmd")).parent().unwrap();
        let output = Command::new("sh")
            .args(["-c", line])
            .env("PATH", format!("{}:{}", programs.display(), env::var("PATH").unwrap()))
            .env("NO_COLOR", "1")
            .current_dir(self.0.path())
            .output()
            .unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(code), "{line}\n{printed}");
        printed
    }

    /// As [`run`](Self::run), and the output must have `expected`, however it is spaced.
    #[track_caller]
    fn shows(&self, line: &str, code: i32, expected: &[&str]) {
        let spaced = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let printed = self.run(line, code);
        for text in expected {
            assert!(spaced(&printed).contains(&spaced(text)), "{line}\nlacks: {text}\n{printed}");
        }
    }
}

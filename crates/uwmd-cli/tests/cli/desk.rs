//! A folder to run shell lines in.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

use crate::ROOT;

/// What a shell line did.
pub(crate) struct Run {
    pub(crate) code: Option<i32>,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Run {
    /// Standard output as one JSON value.
    #[track_caller]
    pub(crate) fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{}{}", self.out, self.err))
    }
}

/// A folder to work in.
pub(crate) struct Desk(TempDir);

impl Desk {
    pub(crate) fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With the examples where the repository has them, under `docs/examples`.
    pub(crate) fn examples() -> Self {
        let desk = Self::empty();
        desk.run(&format!("mkdir docs && cp -R '{ROOT}/docs/examples' docs"), 0);
        desk
    }

    /// With `deal`, which is relative to the repository, as `deal.uwx.md`.
    pub(crate) fn with(deal: &str) -> Self {
        let desk = Self::empty();
        desk.write("deal.uwx.md", &fs::read_to_string(Path::new(ROOT).join(deal)).unwrap());
        desk
    }

    /// A small unsigned deal with history, the key `acme.key`, and `keys.json` that trusts it.
    pub(crate) fn small() -> Self {
        let desk = Self::with("conformance/integrity/unhashed/deal.uwx.md");
        desk.run(
            "uwmd keygen acme.key --kid acme && uwmd trust acme.key.pub --keystore keys.json",
            0,
        );
        desk
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn write(&self, name: &str, text: &str) {
        self.write_bytes(name, text.as_bytes());
    }

    /// Makes any folders on the way.
    pub(crate) fn write_bytes(&self, name: &str, bytes: &[u8]) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub(crate) fn shell(&self, line: &str) -> Run {
        let programs = Path::new(env!("CARGO_BIN_EXE_uwmd")).parent().unwrap();
        let output = Command::new("sh")
            .args(["-c", line])
            .env("PATH", format!("{}:{}", programs.display(), env::var("PATH").unwrap()))
            .env("NO_COLOR", "1")
            .current_dir(self.0.path())
            .output()
            .unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Run { code: output.status.code(), out, err }
    }

    /// Runs a shell line that must exit with `code`, and gives all that it printed.
    #[track_caller]
    pub(crate) fn run(&self, line: &str, code: i32) -> String {
        let run = self.shell(line);
        let printed = run.out + &run.err;
        assert_eq!(run.code, Some(code), "{line}\n{printed}");
        printed
    }

    /// As [`run`](Self::run), and the output must have `expected`, however it is spaced.
    #[track_caller]
    pub(crate) fn shows(&self, line: &str, code: i32, expected: &[&str]) {
        let spaced = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let printed = self.run(line, code);
        for text in expected {
            assert!(spaced(&printed).contains(&spaced(text)), "{line}\nlacks: {text}\n{printed}");
        }
    }
}

//! The program under test, seen only through its command line (Protocol II.6a).

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::error::{Error, Result};

pub(crate) struct Implementation {
    program: OsString,
    args: Vec<OsString>,
    timeout: Duration,
}

/// What one run printed, and how it ended.
#[derive(Debug, Default)]
pub(crate) struct Response {
    /// `None` when a signal ended the program.
    pub(crate) exit_code: Option<i32>,
    pub(crate) stdout: Vec<u8>,
    pub(crate) stderr: String,
}

impl Implementation {
    pub(crate) const DEFAULT_TIMEOUT_SECONDS: u64 = 60;

    /// Builds this workspace's `uwmd`.
    pub(crate) fn build() -> Result<Self> {
        let cargo = std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into());
        let built = Command::new(&cargo)
            .args(["build", "--quiet", "--package", "uwmd-cli"])
            .arg("--message-format=json-render-diagnostics")
            .current_dir(crate::workspace())
            .stderr(Stdio::inherit())
            .output()
            .map_err(|cause| Error::io("run", Path::new(&cargo), cause))?;
        let program = String::from_utf8_lossy(&built.stdout)
            .lines()
            .filter_map(|line| serde_json::from_str::<Value>(line).ok())
            .filter(|message| message["target"]["name"] == "uwmd")
            .find_map(|message| message["executable"].as_str().map(OsString::from))
            .filter(|_| built.status.success())
            .ok_or_else(|| Error::Other("uwmd does not build".to_owned()))?;
        Ok(Self::new(program, Vec::new()))
    }

    /// Any implementation, from a command line with shell quoting.
    pub(crate) fn from_command(command: &str) -> Result<Self> {
        let mut words = shlex::split(command).unwrap_or_default().into_iter().map(anchor);
        let program = words
            .next()
            .ok_or_else(|| Error::Other(format!("`{command}` is empty or has an open quote")))?;
        Ok(Self::new(program, words.collect()))
    }

    fn new(program: OsString, args: Vec<OsString>) -> Self {
        Self { program, args, timeout: Duration::from_secs(Self::DEFAULT_TIMEOUT_SECONDS) }
    }

    pub(crate) fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Runs a subcommand in `folder`; `None` when it ran out of time and was stopped.
    pub(crate) fn run(
        &self,
        folder: &Path,
        command: &str,
        args: &[String],
    ) -> Result<Option<Response>> {
        let trouble = |cause| Error::io("run", Path::new(&self.program), cause);
        let mut child = Command::new(&self.program)
            .args(&self.args)
            .arg(command)
            .args(args)
            .current_dir(folder)
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(trouble)?;
        let started = Instant::now();
        let left = || self.timeout.saturating_sub(started.elapsed());
        let (stdout, stderr) = (drain(child.stdout.take()), drain(child.stderr.take()));
        if let (Ok(stdout), Ok(stderr)) = (stdout.recv_timeout(left()), stderr.recv_timeout(left()))
        {
            while !left().is_zero() {
                if let Some(status) = child.try_wait().map_err(trouble)? {
                    let stderr = String::from_utf8_lossy(&stderr).into_owned();
                    return Ok(Some(Response { exit_code: status.code(), stdout, stderr }));
                }
                thread::sleep(Duration::from_micros(200));
            }
        }
        child.kill().and_then(|()| child.wait()).map_err(trouble)?;
        Ok(None)
    }

    /// The JSON that a subcommand prints about the implementation itself.
    pub(crate) fn ask<T: DeserializeOwned>(&self, command: &str, args: &[String]) -> Result<T> {
        let failed = |why: &str| Error::Other(format!("`{command}` {why}"));
        let response =
            self.run(Path::new("."), command, args)?.ok_or_else(|| failed("timed out"))?;
        if response.exit_code != Some(0) {
            return Err(failed(&format!(
                "failed: {}",
                response.stderr.lines().next().unwrap_or("")
            )));
        }
        serde_json::from_slice(&response.stdout)
            .map_err(|cause| failed(&format!("printed something unexpected: {cause}")))
    }
}

/// Cases run in their own folders, so a word that names a file from here must become absolute.
fn anchor(word: String) -> OsString {
    let path = Path::new(&word);
    let names_a_file = path.is_file() && (word.contains('/') || path.extension().is_some());
    match std::path::absolute(path) {
        Ok(absolute) if names_a_file => PathBuf::into_os_string(absolute),
        _ => word.into(),
    }
}

/// Reads a pipe to its end on a thread of its own, so that a full pipe never stalls the program.
fn drain(pipe: Option<impl Read + Send + 'static>) -> Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        // A pipe that breaks leaves cut-off output, which then fails its comparison.
        let _ = pipe.map(|mut pipe| pipe.read_to_end(&mut bytes));
        // After a time-out nobody is listening.
        let _ = sender.send(bytes);
    });
    receiver
}

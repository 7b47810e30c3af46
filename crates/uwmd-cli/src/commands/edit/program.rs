//! A model that is a program: a request on its standard input, a reply on its standard output.

use std::error::Error;
use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use clap::Args;
use uwmd_edit::agent::{Model, Request};

use crate::exit::Failure;

#[derive(Args, Clone, Copy)]
pub(super) struct Limits {
    /// Stop the program if a reply takes longer
    #[arg(long, value_name = "SECONDS", default_value_t = 300)]
    timeout: u32,
    /// Stop the program if a reply is longer
    #[arg(long, value_name = "BYTES", default_value_t = 8 << 20)]
    max_reply_bytes: u32,
}

pub(super) struct Program {
    command: Command,
    limits: Limits,
}

impl Program {
    /// `line` is split into words as a shell would split it, but no shell runs.
    pub(super) fn new(line: &str, limits: Limits) -> Result<Self, Failure> {
        let words = shlex::split(line).unwrap_or_default();
        let (name, arguments) = words.split_first().ok_or_else(|| {
            Failure::Trouble("--command is empty, or has a quote that is not closed".to_owned())
        })?;
        let mut command = Command::new(name);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
        Ok(Self { command, limits })
    }

    fn converse(&self, child: &mut Child, request: String) -> Result<String, Box<dyn Error>> {
        let Limits { timeout, max_reply_bytes: most } = self.limits;
        let (started, allowed) = (Instant::now(), Duration::from_secs(timeout.into()));
        let late = || format!("the program did not finish within {timeout} s");
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (mut input, output) = pipes.ok_or("the program has no pipes")?;
        // Either pipe can block for good, so each has a thread that nothing waits for. A program
        // may answer without reading, so a failed write is no fault.
        thread::spawn(move || writeln!(input, "{request}"));
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || {
            let mut reply = Vec::new();
            sender.send(output.take(u64::from(most) + 1).read_to_end(&mut reply).map(|_| reply))
        });
        let reply = receiver.recv_timeout(allowed).map_err(|_| late())??;
        if reply.len() > most as usize {
            return Err(format!("the program wrote more than {most} bytes").into());
        }
        loop {
            match child.try_wait()? {
                Some(status) if status.success() => break,
                Some(status) => return Err(format!("the program ended with {status}").into()),
                None if started.elapsed() > allowed => return Err(late().into()),
                None => thread::sleep(Duration::from_millis(5)),
            }
        }
        Ok(String::from_utf8(reply).map_err(|_| "the program's output is not UTF-8")?)
    }
}

impl Model for Program {
    fn complete(&mut self, request: &Request) -> Result<String, Box<dyn Error>> {
        let mut child = self.command.spawn().map_err(|error| {
            format!("`{}` cannot be run: {error}", self.command.get_program().to_string_lossy())
        })?;
        let reply = self.converse(&mut child, request.to_json());
        // This fails only for a program that has ended already.
        let _ = child.kill().and_then(|()| child.wait());
        reply
    }
}

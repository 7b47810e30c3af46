//! Runs each program of `docs/embedding.md` in a fresh project, against its packaged crate alone.

use std::path::Path;
use std::process::Command;

use crate::error::{self, Error, Result};

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub(crate) fn run() -> Result<bool> {
    let (root, mut held) = (crate::workspace(), true);
    let page = error::read(&root.join("docs/embedding.md"))?;
    let scratch = error::scratch()?;
    let (scratch, target) = (scratch.path(), root.join("target"));
    let cargo = |folder: &Path, line: &str| {
        let mut command = Command::new(env!("CARGO"));
        command.args(line.split(' ')).current_dir(folder).env("CARGO_TARGET_DIR", &target);
        succeeds(&mut command)
    };
    let unpublished = "--exclude xtask --exclude uwmd-benches --exclude uwmd-fuzz";
    if !cargo(
        &root,
        &format!("package --quiet --workspace {unpublished} --no-verify --allow-dirty"),
    )? {
        return Ok(false);
    }
    let folders = error::list(&root.join("crates"))?;
    let names = folders.iter().filter_map(|folder| folder.file_name()?.to_str());
    let libraries: Vec<_> = names.filter(|&name| name != "uwmd-cli").collect();
    let patch = |name| format!("{name} = {{ path = \"../{name}-{VERSION}\" }}\n");
    let patches: String = libraries.iter().map(patch).collect();
    for name in &libraries {
        let archive = target.join(format!("package/{name}-{VERSION}.crate"));
        // With today's time on its files, or Cargo would take an earlier build for this one.
        held &= succeeds(Command::new("tar").arg("-xzmf").arg(archive).current_dir(scratch))?;
    }
    for name in &libraries {
        let section = page.split_once(&format!("\n## {name}\n")).map(|it| it.1);
        let program = section.and_then(|it| it.split_once("```rust\n")?.1.split_once("\n```\n"));
        let (program, _) = program.ok_or_else(|| Error::Other(format!("{name} has no example")))?;
        let project = scratch.join(format!("uses-{name}"));
        error::make_folder(&project.join("src"))?;
        let manifest = format!(
            "[package]\nname = \"uses-{name}\"\nedition = \"2024\"\n[profile.dev]\ndebug = false\n\
             [dependencies]\n{name} = \"{VERSION}\"\n[patch.crates-io]\n{patches}"
        );
        error::write(&project.join("Cargo.toml"), &manifest)?;
        error::write(&project.join("src/main.rs"), program)?;
        for (from, to) in
            [("Cargo.lock", "Cargo.lock"), ("docs/examples/multifamily.uwx.md", "deal.uwx.md")]
        {
            error::write(&project.join(to), &error::read(&root.join(from))?)?;
        }
        let ran = cargo(&project, "run --quiet --offline")?;
        crate::print(&format!("{} {name}\n", if ran { "ok    " } else { "FAILED" }))?;
        held &= ran;
    }
    Ok(held)
}

/// Shows what a command said only if it failed.
fn succeeds(command: &mut Command) -> Result<bool> {
    let output = command.output();
    let output = output.map_err(|cause| Error::io("run", command.get_program().as_ref(), cause))?;
    if !output.status.success() {
        eprint!("{}", String::from_utf8_lossy(&output.stderr));
    }
    Ok(output.status.success())
}

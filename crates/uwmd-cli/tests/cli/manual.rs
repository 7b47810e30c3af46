//! The commands of the manual do what it says.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::{Desk, ROOT};

impl Desk {
    /// Runs each command of a page under `docs/`, and looks for the lines that it shows after it.
    pub(crate) fn follow(&self, page: &str) {
        let page = fs::read_to_string(format!("{ROOT}/docs/{page}")).unwrap();
        let sessions = page.split("```console").skip(1).map(|it| it.split("```").next().unwrap());
        let steps: Vec<_> = sessions.flat_map(|session| session.split("\n$ ").skip(1)).collect();
        assert_eq!(steps.len(), page.matches("\n$ ").count());
        for step in steps {
            let lines: Vec<_> = step.lines().collect();
            let code = lines[0].split_once("# exits ").map_or(0, |(_, code)| code.parse().unwrap());
            self.shows(lines[0], code, &lines[1..]);
        }
    }
}

#[test]
fn every_command_of_the_manual_runs() {
    Desk::with("docs/examples/multifamily.uwx.md").follow("signing.md");
}

#[test]
fn every_command_of_the_pro_forma_page_runs() {
    Desk::with("docs/examples/pro-forma.uwx.md").follow("pro-forma.md");
}

#[test]
fn every_command_of_the_references_runs() {
    Desk::examples().follow("../README.md");
    Desk::examples().follow("commands.md");
    Desk::examples().follow("automation.md");
}

fn texts(folder: &Path, extension: &str) -> Vec<(PathBuf, String)> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let read = |path: PathBuf| match path.extension() {
        _ if path.is_dir() => texts(&path, extension),
        Some(own) if own == extension => vec![(path.clone(), fs::read_to_string(path).unwrap())],
        _ => Vec::new(),
    };
    paths.flat_map(read).collect()
}

#[test]
fn no_page_has_a_command_that_no_test_runs() {
    let tests = texts(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests"), "rs");
    let docs = Path::new(ROOT).join("docs");
    let readme = docs.join("../README.md");
    let mut pages = texts(&docs, "md");
    pages.push((readme.clone(), fs::read_to_string(readme).unwrap()));
    for (path, page) in pages {
        let name = path.strip_prefix(&docs).unwrap().display();
        let call = format!("follow(\"{name}\")");
        let is_followed = tests.iter().any(|(_, test)| test.contains(&call));
        assert!(is_followed || !page.contains("\n$ "), "no test calls {call}");
        for block in page.split("\n```").skip(1).step_by(2).filter(|it| !it.starts_with("console"))
        {
            let command = block.lines().find(|it| it.starts_with("uwmd ") || it.starts_with("$ "));
            assert_eq!(command, None, "{name}: only commands in `console` blocks are run");
        }
    }
}

#[test]
fn the_reference_has_every_command_in_its_group_and_every_option_of_verify() {
    let page = fs::read_to_string(format!("{ROOT}/docs/commands.md")).unwrap();
    let group = |section: &str| {
        let names = section.lines().filter_map(|row| row.strip_prefix("| `uwmd "));
        let mut names: Vec<_> =
            names.map(|row| row.split([' ', '`']).next().unwrap().to_owned()).collect();
        names.dedup();
        (section.lines().next().unwrap().to_owned(), names)
    };
    let listed: Vec<_> = page.split("\n### ").skip(1).map(group).collect();
    assert_eq!(listed, crate::terminal::groups());

    let options = |text: &str| -> BTreeSet<_> {
        let words = text.split(|c: char| !c.is_ascii_lowercase() && c != '-');
        let options = words.filter(|word| word.starts_with("--") && !word.starts_with("---"));
        options.map(str::to_owned).collect()
    };
    let section = page.split("\n## ").find(|it| it.starts_with("Options of `verify`")).unwrap();
    assert_eq!(options(section), options(&Desk::empty().run("uwmd verify -h", 0)));
}

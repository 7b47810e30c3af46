//! The commands of the manual do what it says.

use crate::{Desk, ROOT};

impl Desk {
    /// Runs each command of a page under `docs/`, and looks for the lines that it shows after it.
    pub(crate) fn follow(&self, page: &str) {
        let page = std::fs::read_to_string(format!("{ROOT}/docs/{page}")).unwrap();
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

//! The commands of `docs/signing.md` do what it says.

use crate::{Desk, ROOT};

#[test]
fn every_command_of_the_manual_runs() {
    let page = std::fs::read_to_string(format!("{ROOT}/docs/signing.md")).unwrap();
    let desk = Desk::with("docs/examples/multifamily.uwx.md");
    let sessions = page.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap());
    let steps: Vec<_> = sessions.flat_map(|session| session.split("\n$ ").skip(1)).collect();
    assert_eq!(steps.len(), page.matches("\n$ ").count());
    for step in steps {
        let lines: Vec<_> = step.lines().collect();
        let code = lines[0].split_once("# exits ").map_or(0, |(_, code)| code.parse().unwrap());
        desk.shows(lines[0], code, &lines[1..]);
    }
}

//! Editing as a user meets it, and what becomes of a file when a write goes wrong.

use std::fs::{self, File};
use std::thread;
use std::time::Duration;

use rustix::fs::{FlockOperation, flock};

use crate::Desk;

const EXAMPLE: &str = "docs/examples/multifamily.uwx.md";

/// Every command that changes a file in place, with that file.
const WRITERS: [(&str, &str); 6] = [
    ("deal.uwx.md", "uwmd set deal.uwx.md status draft"),
    ("deal.uwx.md", "uwmd edit deal.uwx.md op.json --write"),
    ("deal.uwx.md", "uwmd hash deal.uwx.md --write"),
    ("deal.uwx.md", "uwmd sign blocks deal.uwx.md --key acme.key"),
    ("keys.json", "uwmd trust acme.key.pub --kid second --keystore keys.json"),
    ("old.uwx.md", "uwmd migrate old.uwx.md --write"),
];

impl Desk {
    fn for_writers() -> Self {
        let desk = Self::small();
        desk.write("op.json", r#"{ "kind": "frontmatter_set", "path": "city", "value": "Mesa" }"#);
        desk.write("old.uwx.md", &desk.read("deal.uwx.md").replace("\"3.0\"", "\"2.0\""));
        // Each file is longer than the limit on size that the tests set.
        for name in ["deal.uwx.md", "keys.json", "old.uwx.md"] {
            desk.write(name, &(desk.read(name) + &" ".repeat(2048)));
        }
        desk
    }

    fn is_staging(&self) -> bool {
        let mut names = fs::read_dir(self.path(".")).unwrap().map(|it| it.unwrap().file_name());
        names.any(|name| name.to_string_lossy().starts_with(".uwmd-"))
    }
}

#[test]
fn the_manual_on_editing_runs() {
    Desk::with(EXAMPLE).follow("editing.md");
}

#[test]
fn the_manual_on_agents_runs() {
    Desk::with(EXAMPLE).follow("agents.md");
}

#[test]
fn a_full_disk_or_a_kill_in_mid_write_leaves_the_old_file() {
    for (name, command) in WRITERS {
        let desk = Desk::for_writers();
        let before = desk.read(name);
        desk.shows(&format!("trap '' XFSZ; ulimit -f 1; {command}"), 2, &["cannot write", name]);
        assert!(!desk.is_staging());
        // With its signal left alone, the limit kills the process inside the write.
        desk.shows(&format!("(ulimit -c 0; ulimit -f 1; {command}); kill -l $?"), 0, &["XFSZ"]);
        assert_eq!(desk.read(name), before, "{command}");
        desk.run(command, 0);
        assert_ne!(desk.read(name), before, "{command}");
    }
}

#[test]
fn a_writer_waits_for_the_lock_and_then_sees_the_other_edit() {
    for (name, command) in WRITERS {
        let desk = Desk::for_writers();
        let lock = File::open(desk.path(name)).unwrap();
        flock(&lock, FlockOperation::LockExclusive).unwrap();
        let theirs = desk.read(name) + "\n";
        thread::scope(|scope| {
            let writer = scope.spawn(|| desk.shows(command, 2, &["something else changed it"]));
            while !desk.is_staging() && !writer.is_finished() {
                thread::sleep(Duration::from_millis(2));
            }
            desk.write("theirs", &theirs);
            fs::rename(desk.path("theirs"), desk.path(name)).unwrap();
            flock(&lock, FlockOperation::Unlock).unwrap();
        });
        assert_eq!(desk.read(name), theirs, "{command}");
    }
}

#[test]
fn of_many_writers_at_once_exactly_those_that_succeed_are_in_the_file() {
    let desk = Desk::small();
    let writer = "uwmd set deal.uwx.md key_$n 1 >/dev/null 2>&1 && echo key_$n:";
    let won = desk.run(&format!("for n in $(seq 24); do ({writer}) & done; wait"), 0);
    let (mut won, deal): (Vec<_>, _) = (won.lines().collect(), desk.read("deal.uwx.md"));
    let mut kept: Vec<_> = deal.split_whitespace().filter(|w| w.starts_with("key_")).collect();
    won.sort_unstable();
    kept.sort_unstable();
    assert!(!won.is_empty());
    assert_eq!(won, kept);
}

#[test]
fn nothing_is_written_unless_asked_or_by_a_slip() {
    let desk = Desk::with(EXAMPLE);
    let before = desk.read("deal.uwx.md");
    desk.write("op.json", r#"{ "kind": "frontmatter_set", "path": "city", "value": "Mesa" }"#);
    for (command, code, shown) in [
        ("edit deal.uwx.md op.json --json", 0, "\"ok\": true"),
        ("set deal.uwx.md city Mesa --dry-run", 0, "\"Columbus\" → \"Mesa\""),
        ("set deal.uwx.md valuation.purchase_price 6450000", 0, "already"),
        ("set deal.uwx.md valuation.purchase_price 6.5m", 2, "not a number"),
        ("set deal.uwx.md valuation.new_rate 6.5%", 2, "not a number"),
        ("set deal.uwx.md flags '[a]'", 2, "not JSON"),
        ("init deal.uwx.md --class land", 1, "exists already"),
    ] {
        desk.shows(&format!("uwmd {command}"), code, &[shown]);
        assert_eq!(desk.read("deal.uwx.md"), before, "{command}");
    }
}

#[test]
fn a_program_that_fails_hangs_or_floods_fails_the_run() {
    let desk = Desk::with(EXAMPLE);
    for (program, shown) in [
        ("false", "ended with exit status: 1"),
        ("./absent", "cannot be run"),
        ("'sleep 60' --timeout 1", "did not finish within 1 s"),
        ("yes --max-reply-bytes 1000", "more than 1000 bytes"),
        ("cat --attempts 1", "`tool_calls` is missing"),
    ] {
        let command = format!("uwmd agent deal.uwx.md --layer L6 --command {program}");
        desk.shows(&command, 1, &[shown]);
    }
}

//! A terminal's habits: help, colours, pipes, suggestions, and text that cannot act.

use std::process::{Command, Stdio};

use crate::Desk;
use crate::verify::{FAULTY, GOOD};

/// The headings of `uwmd --help`, each with its commands.
pub(crate) fn groups() -> Vec<(String, Vec<String>)> {
    let help = Desk::empty().run("uwmd --help", 0);
    let groups = help.split("\n\n").skip(2).take_while(|it| !it.starts_with("Options:"));
    let group = |group: &str| {
        let (heading, lines) = group.split_once(":\n").unwrap();
        let names = lines.lines().map(|line| line.split_whitespace().next().unwrap().to_owned());
        (heading.to_owned(), names.collect())
    };
    groups.map(group).collect()
}

#[test]
fn every_command_is_in_a_group_and_has_completions_and_a_manual_page() {
    let (desk, groups) = (Desk::empty(), groups());
    let other = groups.iter().find(|(heading, _)| heading == "Other commands");
    assert_eq!(other, None, "add these to GROUPS in help.rs");
    desk.run("uwmd man -o man && uwmd completions bash > bash && bash -n bash", 0);
    let fish = desk.run("uwmd completions fish", 0);
    let commands: Vec<_> = groups.into_iter().flat_map(|(_, names)| names).collect();
    assert!(commands.len() > 30);
    for command in commands {
        assert!(desk.read(&format!("man/uwmd-{command}.1")).contains(".SH SYNOPSIS"));
        assert!(fish.contains(&format!("-a \"{command}\"")), "{command}");
    }
    assert_eq!(desk.run("uwmd man sign blocks", 0), desk.read("man/uwmd-sign-blocks.1"));
}

#[test]
fn colour_is_for_a_terminal_and_can_be_refused() {
    let desk = Desk::examples();
    for command in ["--help", "verfy", &format!("verify {FAULTY} {GOOD}")] {
        let has_colour = |settings: &str| {
            let run = desk.shell(&format!("unset NO_COLOR; {settings} uwmd {command}"));
            (run.out + &run.err).contains('\x1b')
        };
        let settings = ["", "CLICOLOR_FORCE=1", "CLICOLOR_FORCE=1 NO_COLOR=1"];
        assert_eq!(settings.map(has_colour), [false, true, false], "{command}");
    }
}

/// A command of each kind that prints, for the deal `DEAL`.
const PRINTERS: &[&str] = &[
    "verify DEAL -v",
    "verify . --format short",
    "verify . DEAL",
    "verify . --format json",
    "verify . --format sarif",
    "verify . --format csv",
    "validate DEAL",
    "parse DEAL",
    "why DEAL dscr",
    "calc DEAL --expr deal_name",
    "hash DEAL",
    "diff DEAL other.uwx.md",
    "set DEAL deal_name x --dry-run",
    "receipt DEAL",
    "verify-metrics DEAL",
    "render DEAL",
    "render DEAL --format json",
    "module run DEAL",
    "explain",
    "completions zsh",
    "man",
    "--help",
];

#[test]
fn a_closed_pipe_changes_nothing_else() {
    let desk = Desk::with(FAULTY);
    desk.write("other.uwx.md", &desk.read("deal.uwx.md").replace("402812", "402813"));
    let raw = ["compose DEAL", "convert DEAL --to json --stdout", "context DEAL --profile full"];
    for line in PRINTERS.iter().chain(&raw).map(|line| line.replace("DEAL", "deal.uwx.md")) {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = |out: Stdio| {
            let mut command = Command::new(env!("CARGO_BIN_EXE_uwmd"));
            command.args(line.split(' ')).current_dir(desk.path("")).stdout(out).output().unwrap()
        };
        let (open, closed) = (run(Stdio::piped()), run(writer.into()));
        assert!(!open.stdout.is_empty(), "{line}");
        assert_eq!((closed.status, closed.stderr), (open.status, open.stderr), "{line}");
    }
}

#[test]
fn neither_a_deal_nor_its_name_acts_on_the_terminal() {
    const ACTIVE: [char; 6] = ['\x1b', '\x07', '\x7f', '\r', '\u{9b}', '\u{202e}'];
    let desk = Desk::with(FAULTY);
    let hostile = "\\u001b[2J\\u0007\\r\\nFORGED\u{9b}\u{202e}";
    let deal =
        desk.read("deal.uwx.md").replace("\"actor\": \"", &format!("\"actor\": \"{hostile}"));
    let deal = deal.replace("deal_name: \"", "deal_name: \"\u{202e}");
    assert!(deal.contains("FORGED") && deal.contains("deal_name: \"\u{202e}"));
    desk.run("mv deal.uwx.md other.uwx.md", 0);
    let name = "x\x1b[8m\x07\x7f\r\nFORGED\u{202e}";
    desk.write(&format!("{name}.uwx.md"), &deal);
    desk.write(&format!("{name}.pdf"), "");
    let slips = ["parse gone/DEAL", "parse DEAL DEAL", "DEAL", "verify --DEAL", "man DEAL"];
    for line in PRINTERS.iter().chain(&slips) {
        let line = line.replace("DEAL", &format!("'{name}.uwx.md'"));
        let run = desk.shell(&format!("uwmd {line}"));
        let printed = run.out + &run.err;
        assert!(!printed.contains(ACTIVE), "{line:?}\n{printed:?}");
        assert!(!printed.contains("\nFORGED"), "{line:?}\n{printed:?}");
    }
    // The escapes are JSON's own, so a program loses nothing.
    assert_eq!(desk.shell("uwmd verify --json x*.md").json()["file"], format!("{name}.uwx.md"));
}

#[test]
fn a_slip_gets_a_suggestion() {
    let desk = Desk::with(GOOD);
    let noi = "did you mean `noi_model.net_operating_income`?";
    let grid = "--rows valuation.purchase_price=1,2 --columns debt_structure.loan_amount=1,2";
    let slips = [
        ("verfy", "'verify'"),
        ("deal.uwx.md", "did you mean `uwmd verify deal.uwx.md`?"),
        ("verify deal.uwx.md --format serif", "'sarif'"),
        ("why deal.uwx.md dcsr", "did you mean `dscr`?"),
        ("why deal.uwx.md net_operating_income", noi),
        ("calc deal.uwx.md --expr noi_modle.net_operating_incom", noi),
        ("calc deal.uwx.md --expr 'valuation.net_operating_income * 2' --json", noi),
        (
            "calc deal.uwx.md --expr dcf.annual_cash_flows@Y3.yaer",
            "`dcf.annual_cash_flows@Y3.year`",
        ),
        ("set deal.uwx.md noi_model.net_operating_incme 1 --dry-run", noi),
        ("set deal.uwx.md noi_modle.net_operating_income 1", noi),
        (&format!("sensitivity deal.uwx.md --expr noi_model.net_operating_incme {grid}"), noi),
    ];
    for (line, hint) in slips {
        let run = desk.shell(&format!("uwmd {line}"));
        assert!(run.err.contains(hint), "{line}\n{}", run.err);
    }
    for line in ["calc deal.uwx.md --expr noi_model.unheard_of", "set deal.uwx.md deal_name X"] {
        assert_eq!(desk.shell(&format!("uwmd {line}")).err, "", "{line}");
    }
}

#[test]
fn a_limit_that_a_module_moves_is_called_the_modules() {
    let desk = Desk::with("docs/examples/modules/harbor.uwx.md");
    let module = format!("{}/docs/examples/modules/marinas.uw.yaml", crate::ROOT);
    let limits = "thresholds:\n  dscr: { warning_below: 1.5 }\n  ltv: { warning_above: 0.6 }\n";
    desk.write("m.uw.yaml", &(std::fs::read_to_string(module).unwrap() + limits));
    desk.write("bank.json", r#"{ "validation_overrides": { "dscr_warning_below": 1.3 } }"#);
    for command in ["validate", "verify"] {
        let run =
            |more| desk.shell(&format!("uwmd {command} deal.uwx.md --module m.uw.yaml {more}"));
        let (alone, both) = (run("").out, run("--institution bank.json").out);
        assert!(
            alone.contains("the module ") && alone.contains(": dscr_warning_below 1.5"),
            "{alone}"
        );
        assert!(both.contains("bank.json: dscr_warning_below 1.3; the module "), "{both}");
        assert!(both.contains("ltv_warning_above 0.6") && !both.contains("below 1.5"), "{both}");
    }
}

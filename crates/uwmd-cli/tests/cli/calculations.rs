//! The commands of `docs/calculations.md` do what it says.

use std::fs;

use uwmd_calc::metrics;
use uwmd_parse::AssetClass;

use crate::{Desk, ROOT};

const GRID: &str = "uwmd sensitivity deal.uwx.md --expr 'a / b' --columns b=1,2";

#[test]
fn every_command_of_the_page_runs_and_changes_nothing() {
    let desk = Desk::with("docs/examples/multifamily.uwx.md");
    for name in ["multifamily.uwx.md", "exit-value-grid.json", "dscr-simulation.json"] {
        desk.write(name, &fs::read_to_string(format!("{ROOT}/docs/examples/{name}")).unwrap());
    }
    desk.follow("calculations.md");
    assert_eq!(desk.read("multifamily.uwx.md"), desk.read("deal.uwx.md"));
}

#[test]
fn the_page_lists_the_metrics_of_every_class() {
    let page = fs::read_to_string(format!("{ROOT}/docs/calculations.md")).unwrap();
    for &class in AssetClass::ALL {
        let ids: Vec<_> = metrics::of(class).map(|metric| metric.id()).collect();
        let row = format!("| `{}` | `{}` |", class.id(), ids.join("`, `"));
        assert!(page.contains(&row), "{row}");
    }
}

#[test]
fn slips_are_named() {
    let desk = Desk::with("docs/examples/multifamily.uwx.md");
    desk.shows(&format!("{GRID} --rows a=5%,6%"), 2, &["write 5.5% as 0.055"]);
    desk.shows(&format!("{GRID} --rows a=400,000"), 2, &["without thousands separators"]);
    desk.shows(&format!("{GRID} --rows a=1,inf"), 1, &["CALC-SENS-002"]);
    desk.shows(&format!("{GRID} --rows aa=1,2"), 1, &["did you mean `a`?", "does not state `a`"]);
    desk.shows("uwmd why deal.uwx.md property.total_units", 2, &["read by loan_per_unit"]);
    desk.shows("uwmd calc deal.uwx.md --expr 'dscr * 2'", 0, &["cannot read the metric `dscr`"]);
    desk.shows("uwmd calc deal.uwx.md --expr 'rent_roll.units[0]'", 1, &["as in `['0']`"]);
    desk.shows(r#"uwmd calc deal.uwx.md --expr "a['0'] * 2" --set 'a[0]=21'"#, 0, &["42"]);
    desk.write("run.json", "{\n  \"seed\": \"42\"\n}");
    desk.shows("uwmd simulate deal.uwx.md run.json", 1, &["run.json:2:11: CALC-STOCH-001"]);
}

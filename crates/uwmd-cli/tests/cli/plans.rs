//! `uwmd verify` with a draw plan and a cash-flow plan, as `docs/plans.md` describes it.

use crate::{Desk, ROOT};

fn desk() -> Desk {
    let desk = Desk::with("docs/examples/plans/deal.uwx.md");
    for name in ["draws.json", "cash-flows.json"] {
        let plan = std::fs::read_to_string(format!("{ROOT}/docs/examples/plans/{name}")).unwrap();
        desk.write(name, &plan);
    }
    desk
}

#[test]
fn every_command_of_the_page_runs() {
    desk().follow("plans.md");
}

#[test]
fn a_false_plan_fails_and_one_that_cannot_be_applied_is_unverifiable() {
    const DRAWS: (&str, &str) = ("draws.json", "--draw-plan");
    const CASH: (&str, &str) = ("cash-flows.json", "--cash-flow-plan");
    for ((file, flag), from, to, exit, shown) in [
        (DRAWS, "42000", "41000", 1, ["RDB-07", "plan.json:"]),
        (DRAWS, r#""row_index": 0"#, r#""row_index": 1"#, 3, ["RDB-03", "plan.json:"]),
        (DRAWS, r#""gross": true"#, r#""gross": false"#, 3, ["RDB-01", "plan.json:"]),
        (DRAWS, "{", "[", 2, ["plan.json:2", "where `,` or `]` belongs"]),
        (CASH, "3332000", "3340000", 1, ["CALC-CF-ASSEMBLY", "plan.json:"]),
        (CASH, "2027-01-04", "2027-01-05", 1, ["outside the hold", "deal.uwx.md:"]),
        (CASH, r#""owner""#, r#""gone""#, 3, ["no usable variant `gone`", "plan.json:"]),
        (CASH, "unlevered", "levered", 3, ["it must be `unlevered`", "plan.json:2"]),
    ] {
        let desk = desk();
        desk.write("plan.json", &desk.read(file).replace(from, to));
        desk.shows(&format!("uwmd verify deal.uwx.md {flag} plan.json"), exit, &shown);
    }
}

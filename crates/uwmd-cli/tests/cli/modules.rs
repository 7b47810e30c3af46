//! `docs/modules.md`, and signing a module.

use crate::{Desk, ROOT};

const CHECK: &str = "uwmd module check --module-signatures require --keystore keys.json";

fn read(path: &str) -> String {
    std::fs::read_to_string(format!("{ROOT}/{path}")).unwrap()
}

#[test]
fn the_page_shows_the_example_and_its_commands_run() {
    let (desk, module) = (Desk::small(), read("docs/examples/modules/marinas.uw.yaml"));
    assert!(read("docs/modules.md").contains(&format!("```yaml\n{module}```")));
    desk.write("marinas.uw.yaml", &module);
    desk.write("harbor.uwx.md", &read("docs/examples/modules/harbor.uwx.md"));
    desk.follow("modules.md");
}

#[test]
fn another_keys_signature_is_replaced_only_on_request() {
    let desk = Desk::small();
    desk.write("m.json", &read("conformance/modules/marinas.json"));
    desk.run("uwmd keygen other.key --kid other && uwmd sign module m.json --key other.key", 0);
    desk.shows(&format!("{CHECK} m.json"), 1, &["PROTO-MOD-071"]);
    let before = desk.read("m.json");
    desk.shows("uwmd sign module m.json --key acme.key", 1, &["signed by `other`"]);
    assert_eq!(desk.read("m.json"), before);
    desk.run("uwmd sign module m.json --key acme.key --replace", 0);
    desk.shows(&format!("{CHECK} m.json"), 0, &["signed with the key `acme`"]);
}

#[test]
fn a_manifest_that_would_be_refused_is_not_signed() {
    let desk = Desk::small();
    let broken = read("conformance/modules/marinas.json").replace("<= 1", "<=");
    desk.write("m.json", &broken);
    desk.shows("uwmd sign module m.json --key acme.key", 1, &["PROTO-MOD-026", "not signed"]);
    assert_eq!(desk.read("m.json"), broken);
}

#[test]
fn a_refused_module_never_leaves_a_deal_verified() {
    let desk = Desk::small();
    desk.write("m.json", &read("conformance/modules/marinas.json"));
    let verify = "uwmd verify deal.uwx.md --module m.json --module-signatures require";
    assert!(!desk.run(verify, 1).contains("VERIFIED"));
    desk.shows(&format!("{verify} --json"), 1, &[r#""category":"module","code":"PROTO-MOD-068""#]);
    desk.shows("uwmd verify deal.uwx.md --module absent.json", 2, &["cannot read absent.json"]);
}

//! What `uwmd verify` says of who signed what.

use crate::Desk;

const VERIFY: &str = "uwmd verify deal.uwx.md --keystore keys.json";

#[test]
fn the_report_names_signers_and_what_they_leave_out() {
    let desk = Desk::with("docs/examples/multifamily.uwx.md");
    desk.run("uwmd keygen acme.key --kid acme && uwmd trust acme.key.pub --keystore keys.json", 0);
    desk.shows(
        &format!("{VERIFY} -v"),
        0,
        &["the deal has none, so a change would leave no trace"],
    );
    desk.shows(&format!("{VERIFY} --signing"), 1, &["SIG-01", "no block has one"]);

    let text = desk.read("deal.uwx.md").replacen("\"credit-analyst\"", "\"broker\"", 1);
    desk.write("deal.uwx.md", &format!("{text}\nThe sponsor guarantees all.\n"));
    desk.run("uwmd sign blocks deal.uwx.md --key acme.key --section deal_context --section dcf", 0);
    let facts = [
        "2 of 20 blocks hashed, and all match: consistency, not authorship",
        "key `acme` signed: deal_context, dcf",
        "key `acme` signs for 2 actors, so it tells none of them apart: broker, credit-analyst",
        "not signed: property, ownership, rent_roll, operating_statement (t12), noi_model,",
        "assumptions, validation, pipeline_log not covered: frontmatter, prose, variants",
    ];
    desk.shows(VERIFY, 0, &facts);
    let json = desk.run(&format!("{VERIFY} --json"), 0);
    let blocks = &serde_json::from_str::<serde_json::Value>(&json).unwrap()["integrity"]["blocks"];
    assert_eq!([&blocks[0]["signature"], &blocks[0]["signed_by"]], ["verified", "acme"]);
    assert!(blocks[1]["signature"].is_null() && blocks[1]["section"] == "property");
    desk.shows(&format!("{VERIFY} --signing"), 1, &["required, and `property` has none"]);

    desk.run("uwmd sign document deal.uwx.md --key acme.key --at 2027-03-01T09:30:00Z", 0);
    let last_line = desk.read("deal.uwx.md").lines().count();
    let facts = [
        "key `acme` vouches for this assembly, at 2027-03-01T09:30:00Z",
        &format!("not covered: the text after the last block, from line {last_line} on"),
    ];
    desk.shows(&format!("{VERIFY} --signing"), 0, &facts);
}

#[test]
fn a_signature_that_cannot_be_checked_is_neither_a_pass_nor_a_failure() {
    let desk = Desk::with("docs/examples/multifamily.uwx.md");
    desk.run("uwmd keygen a.key; uwmd keygen b.key; uwmd trust b.key.pub --keystore keys.json", 0);
    desk.run("uwmd sign document deal.uwx.md --key a.key", 0);
    desk.shows(&format!("{VERIFY} --signing"), 3, &["warning[INT-13]"]);
    desk.run(&format!("{VERIFY} --integrity"), 0);
    desk.run(&format!("{VERIFY} --integrity --document-signature deal.uwx.md.signature.json"), 1);

    desk.run("rm *.signature.json; uwmd sign blocks deal.uwx.md --key a.key --section dcf", 0);
    desk.shows(VERIFY, 3, &["warning[INT-06]", "0 of 1 signature verified"]);
    desk.shows(&format!("{VERIFY} --json"), 3, &[r#""signature":"unverifiable","signed_by":null"#]);
    desk.shows(&format!("{VERIFY} --document-signature gone.json"), 1, &["error[INT-12]"]);
}

#[test]
fn comments_and_trailing_text_are_named_as_not_covered() {
    let desk = Desk::with("docs/examples/multifamily.uwx.md");
    let named = desk.read("deal.uwx.md").replacen("---\n", "---\nnote: \"suite #4\"\n", 1);
    desk.write("deal.uwx.md", &named);
    desk.run("uwmd keygen a.key && uwmd trust a.key.pub --keystore keys.json", 0);
    desk.run("uwmd sign document deal.uwx.md --key a.key && uwmd receipt deal.uwx.md -o r.json", 0);
    assert!(!desk.run(VERIFY, 0).contains("not covered"));

    let marked = named.replacen("---\n", "---\n# Approved\n", 1).replacen("#4\"", "#4\" # let", 1);
    let marked = marked.replacen("uw:section=property ", "uw:section=property approved ", 1);
    desk.write("deal.uwx.md", &format!("{marked}\nNOI is 900,000.\n"));
    let printed = desk.run(&format!("{VERIFY} --receipt r.json"), 0);
    for fact in
        ["2 comments in the frontmatter", "the text after the last block", "fence of 1 block"]
    {
        assert_eq!(printed.matches(fact).count(), 2, "{printed}");
    }
}

#[test]
fn a_receipt_beside_the_deal_is_checked_with_its_counts_and_its_pack() {
    const FILE: &str = "deal.uwx.md.receipt.json";
    let (desk, verify) =
        (Desk::with("docs/examples/multifamily.uwx.md"), "uwmd verify deal.uwx.md");
    desk.run(&format!("uwmd receipt deal.uwx.md --pack org.uwmd.pack.land -o {FILE}"), 0);
    desk.shows(verify, 0, &["✓ receipt", "lists the results of `org.uwmd.pack.land`, though"]);
    assert!(!desk.run(verify, 0).contains("SIG-06"));

    desk.write(FILE, &desk.read(FILE).replace("\"errors\": 0", "\"errors\": 2"));
    desk.shows(verify, 0, &["warning[SIG-06]", "validation errors as 2, not 0"]);
    desk.write(FILE, &desk.read(FILE).replace("\"builtin\"", "\"bank\""));
    desk.shows(verify, 0, &["not compared: they are under policy `bank` 1.0"]);

    desk.shows("uwmd hash deal.uwx.md --write", 0, &["issue the receipt again"]);
    desk.shows(verify, 1, &["error[RCP-01]"]);

    desk.write(FILE, "{}");
    desk.shows(verify, 3, &["warning[RCP_MALFORMED]", FILE, "Foots: yes"]);
    desk.run(&format!("{verify} --integrity"), 0);
}

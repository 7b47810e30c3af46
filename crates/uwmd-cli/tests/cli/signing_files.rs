//! What the commands do to files, and what they never do.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::Desk;

const SIGN: &str = "uwmd sign blocks deal.uwx.md --key acme.key";

fn mode(desk: &Desk, name: &str) -> u32 {
    fs::metadata(desk.path(name)).unwrap().permissions().mode() & 0o777
}

#[test]
fn a_private_key_is_its_owners_and_is_never_overwritten_or_printed() {
    let desk = Desk::small();
    let printed = desk.run("umask 0; uwmd keygen new.key", 0);
    assert_eq!((mode(&desk, "new.key"), mode(&desk, "new.key.pub")), (0o600, 0o666));
    let key = desk.read("new.key");
    let secret = serde_json::from_str::<serde_json::Value>(&key).unwrap()["d"].to_string();
    let slips = [
        ("uwmd keygen new.key", 1),
        ("uwmd trust new.key --keystore keys.json", 2),
        ("uwmd trust acme.key.pub --keystore new.key", 2),
        ("uwmd verify deal.uwx.md --keystore new.key", 2),
        ("uwmd verify deal.uwx.md --document-signature new.key", 1),
        ("uwmd sign blocks new.key --key acme.key", 1),
        ("uwmd sign receipt new.key --key acme.key", 1),
        ("uwmd sign document deal.uwx.md --key new.key --replace -o new.key", 1),
    ];
    for output in slips.map(|(line, code)| desk.run(line, code)).iter().chain([&printed]) {
        assert!(!output.contains(&secret[1..9]), "{output}");
    }
    assert_eq!(desk.read("new.key"), key);
    assert!(!desk.run("uwmd keygen other.key", 0).contains(printed.lines().last().unwrap()));
}

#[test]
fn signing_keeps_line_ends_the_mark_the_mode_and_a_link() {
    let desk = Desk::small();
    let before = format!("\u{feff}{}", desk.read("deal.uwx.md").replace('\n', "\r\n"));
    desk.write("deal.uwx.md", &before);
    desk.run("mv deal.uwx.md real.uwx.md; chmod 640 real.uwx.md; ln -s real.uwx.md deal.uwx.md", 0);
    desk.run(SIGN, 0);

    let after = desk.read("real.uwx.md");
    let mut rest = after.chars();
    assert!(before.chars().all(|old| rest.any(|new| new == old)), "bytes were lost");
    assert!(after.contains("\"signature\"") && !after.replace("\r\n", "").contains('\n'));
    assert_eq!(mode(&desk, "real.uwx.md"), 0o640);
    assert!(desk.path("deal.uwx.md").is_symlink());
    assert!(!desk.run("ls -a", 0).contains(".uwmd-"));
    desk.shows(SIGN, 0, &["needs no change"]);
}

#[test]
fn a_refusal_writes_nothing() {
    let desk = Desk::small();
    let unsigned = desk.read("deal.uwx.md");
    desk.shows(&format!("chmod 444 deal.uwx.md; {SIGN}"), 2, &["it is read-only"]);
    desk.shows(&format!("chmod 644 deal.uwx.md; {SIGN} --section dcf"), 1, &["no current block"]);
    desk.shows("uwmd sign blocks deal.uwx.md --key acme.key.pub", 2, &["this is a public key"]);
    assert_eq!(desk.read("deal.uwx.md"), unsigned);

    desk.run(SIGN, 0);
    let changed = desk.read("deal.uwx.md").replace("\"total_units\": 38", "\"total_units\": 39");
    desk.write("deal.uwx.md", &changed);
    desk.shows(SIGN, 1, &["INT-04", "nothing was written", "--rehash"]);
    desk.shows("uwmd sign document deal.uwx.md --key acme.key", 1, &["INT-04", "not signed"]);
    desk.shows("uwmd hash deal.uwx.md", 0, &["differs", "matches"]);
    assert_eq!(desk.read("deal.uwx.md"), changed);
    assert!(!desk.path("deal.uwx.md.signature.json").exists());
}

#[test]
fn another_keys_signature_is_replaced_only_when_asked() {
    let desk = Desk::with("docs/examples/multifamily.uwx.md");
    desk.run("uwmd keygen a.key --kid a; uwmd keygen b.key; uwmd receipt deal.uwx.md -o r.json", 0);
    desk.write("r.json", &format!("\u{feff}{}", desk.read("r.json").replace('\n', "\r\n")));
    for what in ["document deal.uwx.md", "receipt r.json"] {
        desk.run(&format!("uwmd sign {what} --key a.key && uwmd sign {what} --key a.key"), 0);
        desk.shows(&format!("uwmd sign {what} --key b.key"), 1, &["signature of `a`", "--replace"]);
        desk.run(&format!("uwmd sign {what} --key b.key --replace"), 0);
    }
    let receipt = desk.read("r.json");
    assert!(receipt.starts_with('\u{feff}') && !receipt.replace("\r\n", "").contains('\n'));
    desk.run("uwmd trust b.key.pub --keystore keys.json", 0);
    desk.run("uwmd verify deal.uwx.md --keystore keys.json --signing --receipt r.json", 0);
    desk.shows("uwmd hash deal.uwx.md --write", 0, &["sign the document again"]);
}

#[test]
fn a_key_id_names_one_key() {
    let desk = Desk::small();
    let store = desk.read("keys.json");
    desk.shows("uwmd trust acme.key.pub --keystore keys.json", 0, &["already"]);
    desk.run("uwmd keygen other.key --kid acme", 0);
    desk.shows("uwmd trust other.key.pub --keystore keys.json", 1, &["already names another key"]);
    assert_eq!(desk.read("keys.json"), store);

    desk.run("uwmd trust other.key.pub --keystore keys.json --kid other", 0);
    desk.write("keys.json", &desk.read("keys.json").replace("\"other\"", "\"acme\""));
    let cause = "keys.json: line 13: the key id `acme` is repeated";
    desk.shows("uwmd verify deal.uwx.md --keystore keys.json", 2, &[cause]);
}

//! Manifests in YAML.

use serde_json::json;
use uwmd_integrity::{Algorithm, SigningKey, Timestamp};
use uwmd_parse::ReadOptions;
use uwmd_verify::modules::{Module, Refusal};

use crate::{ROOT, case, codes};

fn example() -> String {
    std::fs::read_to_string(format!("{ROOT}/docs/examples/modules/marinas.uw.yaml")).unwrap()
}

fn read(text: &str) -> Result<Module, Refusal> {
    Module::from_yaml(text, &ReadOptions::new())
}

#[test]
fn scalars_follow_the_core_schema() {
    let ui = "ui:\n  plain: [~, null, True, no, 012, +1.5e3, .5, 0x1F, 0o17, 1_000, 1.2.3, ., inf]\n  \
              text: ['1', \"true\", !!str 2]\n  7: seven\n  empty:\n  folded: >-\n    a\n    b\n";
    let module = read(&(example() + ui)).unwrap();
    let expected = json!({
        "plain": [null, null, true, "no", 12, 1500, 0.5, 31, 15, "1_000", "1.2.3", ".", "inf"],
        "text": ["1", "true", "2"], "7": "seven", "empty": null, "folded": "a b",
    });
    assert_eq!(serde_json::to_value(module.manifest().get("ui")).unwrap(), expected);
}

#[test]
fn a_fault_is_shown_in_the_yaml_whatever_comes_before_it() {
    let text = format!("\u{feff}# Ünïcödé ⚓\n{}", example()).replace('\n', "\r\n");
    let text = text.replace("name: Marinas", "name: |\r\n  Häfen ⚓").replace("warning", "grave");
    let refusal = read(&text).unwrap_err();
    assert_eq!(codes(&refusal), ["PROTO-MOD-023"]);
    assert_eq!(refusal.findings()[0].location().unwrap().text(), "grave");
}

#[test]
fn a_repeated_key_is_shown_where_it_repeats() {
    let refusal = read(&(example() + "license: BSD\n")).unwrap_err();
    let place = refusal.findings()[0].location().unwrap();
    assert_eq!((place.line(), place.text()), (example().lines().count() + 1, "license"));
}

#[test]
fn no_part_of_a_manifest_and_no_depth_brings_a_panic() {
    let text = example();
    let loaded = (0..text.len()).filter(|&end| read(&text[..end]).is_ok()).count();
    assert!(loaded < text.len() / 2);
    for deep in ["[".repeat(50_000), "- ".repeat(50_000)] {
        assert!(read(&deep).is_err());
    }
}

#[test]
fn signing_changes_only_the_signature() {
    let key = SigningKey::generate(Algorithm::Ed25519, &[7; 48]).unwrap();
    let at = Timestamp::parse("2027-03-01T09:30:00Z").unwrap();
    let sign = |module: Module| module.signed(&key, &at, None).unwrap();
    let unsigned = |text: &str| {
        text.lines().filter(|line| !line.contains("signature")).collect::<Vec<_>>().join("\n")
    };
    for text in [example(), example().trim_end().to_owned(), example().replace('\n', "\r\n")] {
        let signed = sign(read(&text).unwrap());
        assert!(signed.starts_with(&text));
        assert_eq!(signed.lines().count(), text.lines().count() + 1);
        assert_eq!(sign(read(&signed).unwrap()), signed);
    }
    let first = case("proto-mod-072-holds-as-yaml/module.yaml");
    let signed = sign(read(&first).unwrap());
    assert_eq!(unsigned(&signed), unsigned(&first));
    read(&signed).unwrap().verify_signature(&key.public_key().into()).unwrap();

    let ended = read(&(example() + "...\n")).unwrap();
    assert_eq!(codes(&ended.signed(&key, &at, None).unwrap_err()), ["PROTO-MOD-070"]);
}

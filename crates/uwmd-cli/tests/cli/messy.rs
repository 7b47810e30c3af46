//! Files as people save them: each gives the clean file's result, or names the cause and the mend.

use crate::{Desk, ROOT};

fn utf16(text: &str) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}

/// A JSON text inside a file, and a command that reads the file.
struct Sample {
    file: &'static str,
    command: &'static str,
    /// The exit code of a file that cannot be read.
    refused: i32,
    /// The first member of an object, alone on its line, with text for its value.
    member: (&'static str, &'static str),
}

const SAMPLES: [Sample; 5] = [
    Sample {
        file: "deal.uwx.md",
        command: "uwmd verify deal.uwx.md",
        refused: 1,
        member: ("section", "property"),
    },
    Sample {
        file: "operation.json",
        command: "uwmd edit deal.uwx.md operation.json --at 2027-01-01T00:00:00Z",
        refused: 1,
        member: ("kind", "frontmatter_set"),
    },
    Sample {
        file: "cash-flows.json",
        command: "uwmd verify plans.uwx.md --cash-flow-plan cash-flows.json",
        refused: 2,
        member: ("basis", "unlevered"),
    },
    Sample {
        file: "keys.json",
        command: "uwmd verify deal.uwx.md --keystore keys.json",
        refused: 2,
        member: ("keystore_version", "1"),
    },
    Sample {
        file: "bank.json",
        command: "uwmd verify deal.uwx.md --institution bank.json",
        refused: 1,
        member: ("name", "Bank"),
    },
];

fn desk() -> Desk {
    let desk = Desk::with("docs/examples/multifamily.uwx.md");
    let plans = format!("'{ROOT}/docs/examples/plans'");
    desk.run(&format!("cp {plans}/cash-flows.json . && cp {plans}/deal.uwx.md plans.uwx.md"), 0);
    desk.run("uwmd keygen a.key --kid a && uwmd trust a.key.pub --keystore keys.json", 0);
    let operation = r#""kind": "frontmatter_set",|"path": "deal_name",|"value": "Alder""#;
    let bank = r#""name": "Bank",|"validation_overrides": { "ltv_warning_above": 0.7 }"#;
    for (name, members) in [("operation.json", operation), ("bank.json", bank)] {
        desk.write(name, &format!("{{\n  {}\n}}\n", members.replace('|', "\n  ")));
    }
    desk
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    for Sample { file, command, .. } in SAMPLES {
        let desk = desk();
        let (clean, expected) = (desk.read(file), desk.run(command, 0));
        desk.write(file, &clean.replace('\n', "\r\n"));
        assert_eq!(desk.run(command, 0), expected, "{file}");
        desk.write(file, &format!("\u{feff}{clean}"));
        match file {
            // Protocol VI.3.3 forbids the mark.
            "bank.json" => desk.shows(command, 1, &["starts with a byte-order mark"]),
            _ => assert_eq!(desk.run(command, 0), expected, "{file}"),
        }
    }
}

#[test]
fn another_encoding_is_named() {
    for Sample { file, command, refused, member: (name, value) } in SAMPLES {
        let desk = desk();
        let clean = desk.read(file);
        for bytes in [&utf16(&clean)[..], &utf16(&clean)[2..]] {
            desk.write_bytes(file, bytes);
            desk.shows(command, refused, &["UTF-16", "UTF-8"]);
        }
        let (before, after) = clean.split_once(&format!("\"{name}\": \"{value}")).unwrap();
        let line = format!("\"{name}\": \"Caf");
        desk.write_bytes(
            file,
            &[before.as_bytes(), line.as_bytes(), b"\xe9", after.as_bytes()].concat(),
        );
        desk.shows(command, refused, &["Windows-1252", "UTF-8"]);
        if file == "deal.uwx.md" {
            desk.shows(command, 1, &["\"section\": \"Café\"", "iconv -f WINDOWS-1252"]);
        }
    }
}

#[test]
fn a_slip_in_json_is_shown_mended() {
    for Sample { file, command, refused, member: (name, value) } in SAMPLES {
        let (desk, own) = (desk(), format!("\"{name}\": \"{value}\""));
        let clean = desk.read(file);
        for (typed, cause, mended) in [
            (format!("“{name}”: “{value}”"), "curly", own.as_str()),
            (format!("'{name}': '{value}'"), "single quotes", &own),
            (format!("{own} /* sure? */"), "comment", &own),
            (format!("{own}, // sure?\n\"a\": 1"), "comment", &own),
            ("\"a\": [1, 2,]".to_owned(), "comma before", "\"a\": [1, 2]"),
            ("\"price\": $1,200,000".to_owned(), "symbol", "\"price\": 1200000"),
            ("\"price\": 1,200,000".to_owned(), "separator", "\"price\": 1200000"),
            ("\"rate\": 6.5%".to_owned(), "symbol", "\"rate\": 0.065"),
            ("\"zip\": 07302".to_owned(), "leading zero", "\"zip\": \"07302\""),
        ] {
            desk.write(file, &clean.replacen(&own, &typed, 1));
            desk.shows(command, refused, &[cause, &format!("write `{mended}")]);
        }
    }
}

#[test]
fn a_value_in_a_persons_spelling_is_shown_mended() {
    let [deal, operation, plan, _, bank] = SAMPLES;
    let entry = r#""pipeline_log_append", "entry": { "timestamp": "2027-01-31 09:00" }"#;
    let set = "\"frontmatter_set\",\n  \"path\": \"deal_name\",\n  \"value\": \"Alder\"";
    for (sample, clean, typed, code, shown) in [
        (
            &deal,
            "\"loan_amount\": 4190000",
            "\"loan_amount\": \"$4,190,000\"",
            1,
            "number: 4190000.",
        ),
        (&deal, "\"interest_rate\": 0.0615", "\"interest_rate\": \"6.15%\"", 1, "number: 0.0615."),
        (&deal, "  purchase_price: 6450000", "  purchase_price: 6,450,000", 1, "number: 6450000."),
        (&deal, "\"2027-03-31\"", "\"3/31/2027\"", 0, "Write \"2027-03-31\"."),
        (&deal, "\"2026-10-01\"", "\"10/01/2026\"", 0, "\"2026-10-01\" or \"2026-01-10\""),
        (&deal, "\"Alder Row Apartments\"", "“Alder Row”", 0, "Write \"Alder Row\"."),
        (&deal, "uw_version: \"3.0\"", "uw_version: “3.0”", 1, "write `uw_version: \"3.0\"`"),
        (&deal, "---\n", "# Alder Row\n\n---\n", 1, "Start the file with the `---` of line 3"),
        (&operation, set, entry, 1, "perhaps \"2027-01-31T09:00:00Z\""),
        (&plan, "\"2027-06-30\"", "\"June 30, 2027\"", 3, "perhaps \"2027-06-30\""),
        (&bank, "ltv_warning_above", "max_ltv", 0, "the standard has no limit `max_ltv`"),
        (&bank, "0.7", "\"70%\"", 1, "perhaps 0.70"),
    ] {
        let desk = desk();
        let text = desk.read(sample.file);
        assert!(text.contains(clean), "{clean}");
        desk.write(sample.file, &text.replacen(clean, typed, 1));
        desk.shows(sample.command, code, &[shown]);
    }
}

#[test]
fn a_postal_code_keeps_its_zero() {
    let desk = desk();
    desk.write("deal.uwx.md", &desk.read("deal.uwx.md").replace("zip: \"43214\"", "zip: 07302"));
    assert_eq!(desk.shell("uwmd parse deal.uwx.md").json()["frontmatter"]["zip"], "07302");
    desk.run("uwmd verify deal.uwx.md", 0);
}

#[test]
fn a_private_key_that_is_given_as_a_key_store_is_not_quoted() {
    let desk = desk();
    desk.write("keys.json", r#"{ "kty": "OKP", "d": "SECRET", }"#);
    assert!(!desk.run("uwmd verify deal.uwx.md --keystore keys.json", 2).contains("SECRET"));
}

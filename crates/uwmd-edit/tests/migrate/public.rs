//! The twelve public deals of Format 1.1, read in place.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};

use uwmd_meta::{Criteria, assess};
use uwmd_parse::{Block, Document, Severity, Value};

use crate::migrate;

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/corpus-1.1/examples");

/// A path and spelling in an old payload, and what stands for it in the new. `*` is any spelling.
const MOVED: [(&str, &str); 7] = [
    ("uses.operating_reserves=*", "uses.escrows[0].upfront=*"),
    ("uses.interest_reserve=*", "uses.escrows[0].upfront=*"),
    ("income.gross_potential_rent=*", "income.gross_potential_rent.value=*"),
    ("summary.by_source.wizard_input=*", "summary.by_source.user_input=*"),
    ("assumptions[6].source=\"wizard_input\"", "assumptions[6].source=\"user_input\""),
    (
        "expenses.real_estate_taxes.sale_triggers_reassessment=true",
        "expenses.real_estate_taxes.reassessment.trigger=\"sale\"",
    ),
    (
        "inputs[3].source_ref=\"sources_uses.uses.operating_reserves\"",
        "inputs[3].source_ref=\"sources_uses.uses.escrows[0].upfront\"",
    ),
];

/// Each scalar or empty collection outside `_meta`: its path, and its spelling.
fn leaves(value: Value<'_>, found: &mut BTreeMap<String, String>) {
    if value.children().next().is_none() {
        found.insert(value.path(), value.raw().to_owned());
    }
    value.children().filter(|c| c.key() != Some("_meta")).for_each(|child| leaves(child, found));
}

fn payload(block: Block<'_>) -> Vec<String> {
    let mut found = BTreeMap::new();
    leaves(block.content(), &mut found);
    found.iter().map(|(path, raw)| format!("{path}={raw}")).collect()
}

fn assert_keeps(old: Block<'_>, new: Block<'_>, deal: &Document) {
    assert_eq!(old.prose(), new.prose());
    let kept = payload(new);
    for leaf in payload(old).into_iter().filter(|leaf| !kept.contains(leaf)) {
        let raw = leaf.split_once('=').unwrap().1;
        let is_moved = MOVED.iter().any(|(from, to)| {
            let parent = leaf.strip_suffix(&from.replace('*', raw));
            parent.is_some_and(|parent| kept.contains(&[parent, &to.replace('*', raw)].concat()))
        });
        let is_repeat =
            leaf.starts_with("keys=") && deal.lookup("property.keys").unwrap().raw() == raw;
        assert!(is_moved || is_repeat, "{new:?} lost {leaf}");
    }
}

#[test]
fn all_twelve_keep_their_values_and_migrate_again_to_themselves() {
    let Ok(folder) = fs::read_dir(EXAMPLES) else {
        // Past the harness's capture, so that a passing run says so.
        return io::stderr().write_all(b"The public deals of Format 1.1 were skipped.\n").unwrap();
    };
    let files = folder.map(|entry| entry.unwrap().path());
    let deals: Vec<_> = files.filter(|path| path.to_string_lossy().ends_with(".uwx.md")).collect();
    assert_eq!(deals.len(), 12);
    for path in deals {
        let text = fs::read_to_string(&path).unwrap();
        let migrated = migrate(&text);
        let new = Document::parse(migrated.text()).unwrap();
        for finding in assess(&new, &Criteria::new()).findings {
            let is_meta = ["META", "SRC"].iter().any(|f| finding.code().as_str().starts_with(f));
            assert!(!is_meta || finding.severity() == Severity::Info, "{path:?}: {finding}");
        }
        let old = Document::parse(text.replacen("\"1.1\"", "\"3.0\"", 1)).unwrap();
        assert_eq!(old.frontmatter().raw(), new.frontmatter().raw());
        assert_eq!(old.blocks().len(), new.blocks().len());
        old.blocks()
            .zip(new.blocks())
            .for_each(|(before, after)| assert_keeps(before, after, &new));
        let again = migrate(migrated.text());
        assert_eq!((again.text(), again.changes()), (migrated.text(), &[][..]));
    }

    let summary =
        fs::read_to_string(format!("{EXAMPLES}/Parkview-Apts-Glendale-AZ.uw.md")).unwrap();
    let migrated = migrate(&summary);
    assert_eq!(migrated.text().replacen("uw_version: \"3.0\"\n", "", 1), summary);
    uwmd_parse::lite::Summary::parse(migrated.text()).unwrap().compile().unwrap();
    assert_eq!(migrate(migrated.text()).text(), migrated.text());
}

//! CSV Bundle 2.0: its tables, spreadsheets, and rows that could be read in two ways.

use serde_json::Value as Json;
use uwmd_exchange::convert::{Bundle, Envelope};
use uwmd_integrity::Digest;

use crate::{assert_refused, envelope};

const MEMBERS: &str = r#""price": 8.5, "firm": true, "years": [1, 2]"#;
const VALUES: &str = "block_values.csv";

fn text<'a>(bundle: &'a Bundle, path: &str) -> &'a str {
    str::from_utf8(bundle.files().find(|file| file.0 == path).unwrap().1).unwrap()
}

fn with(bundle: &Bundle, path: &str, bytes: impl Into<Vec<u8>>) -> Bundle {
    let others = bundle.files().filter(|file| file.0 != path);
    let others = others.map(|(path, bytes)| (path.to_owned(), bytes.to_vec()));
    Bundle::from_files(others.chain([(path.to_owned(), bytes.into())])).unwrap()
}

/// With an edit to one table, and a manifest that lists the result.
#[track_caller]
fn relisted(path: &str, old: &str, new: &str) -> Bundle {
    let bundle = envelope(MEMBERS).to_bundle().unwrap();
    assert!(text(&bundle, path).contains(old), "{old}");
    let table = text(&bundle, path).replacen(old, new, 1);
    let mut manifest: Json = serde_json::from_str(text(&bundle, "manifest.json")).unwrap();
    let mut entries = manifest["files"].as_array_mut().unwrap().iter_mut();
    let entry = entries.find(|entry| entry["path"] == path).unwrap();
    entry["bytes"] = table.len().into();
    entry["sha256"] = Digest::of_bytes(&table).to_string().into();
    with(&with(&bundle, path, table), "manifest.json", manifest.to_string())
}

#[test]
fn a_formula_stays_text_in_every_file() {
    let members =
        r#""=name": 1, "a": "=1+1", "b": " \t+1", "c": "-1", "d": "@SUM(A1)", "e": "x=1""#;
    let bundle = envelope(members).to_bundle().unwrap();
    assert_eq!(
        text(&bundle, "views/valuation.csv"),
        "\"'=name\",\"a\",\"b\",\"c\",\"d\",\"e\"\r\n\
         \"1\",\"'=1+1\",\"' \t+1\",\"'-1\",\"'@SUM(A1)\",\"x=1\"\r\n",
    );
    // In a table, a name is behind a `/`, and text is inside JSON's own quotes.
    assert!(text(&bundle, VALUES).contains(r#","/=name","number","1""#));
    assert!(text(&bundle, VALUES).contains(r#","/a","string","""=1+1""""#));
    let deal = Envelope::from_bundle(&bundle).unwrap().to_deal().unwrap();
    assert_eq!(deal.lookup("valuation.a").unwrap().as_str(), Some("=1+1"));
}

#[test]
fn a_table_that_was_only_saved_again_is_named_and_repaired() {
    type Save = fn(&str) -> String;
    let saves: [(&str, Save, &str); 11] = [
        (VALUES, |it| format!("\u{feff}{it}"), "a byte-order mark"),
        (VALUES, |it| it.replace("\r\n", "\n"), "other line ends"),
        (VALUES, |it| it.replace("\r\n", "\r"), "other line ends"),
        (VALUES, |it| it.replace("\",\"", "\";\"").replace("8.5", "8,5"), "semicolons for commas"),
        (VALUES, |it| format!("sep=,\r\n{it}"), "a `sep=` line"),
        (VALUES, |it| it.replace("\"true\"", "TRUE"), "`TRUE` in row"),
        (VALUES, |it| it.replace("\"8.5\"", "8.50E+00"), "`8.50E+00` in row"),
        (VALUES, |it| it.replacen("\r\n", "\r\n,,,,\r\n", 1), "nothing in row 2"),
        (VALUES, |it| it.replace("\r\n", ",\r\n"), "a last column without a name"),
        ("document.csv", |it| it.replace("\"2.0\",\"3.0\"", "2,3"), "no value has changed"),
        ("views/valuation.csv", |it| it.replace("\"8.5\",", "\"8,50\","), "no value has changed"),
    ];
    let bundle = envelope(MEMBERS).to_bundle().unwrap();
    for (path, save, cause) in saves {
        let mut saved = with(&bundle, path, save(text(&bundle, path)));
        assert_refused(Envelope::from_bundle(&saved), "CONVERT-06", cause);
        assert_eq!(saved.repair(), [path], "{cause}");
        assert_eq!(saved, bundle);
    }
}

#[test]
fn a_table_that_was_changed_is_never_repaired() {
    let bundle = envelope(MEMBERS).to_bundle().unwrap();
    let edit = |path, old, new| (path, text(&bundle, path).replacen(old, new, 1).into_bytes());
    for ((path, bytes), cause) in [
        (edit(VALUES, "8.5", "9.5"), "may have been edited"),
        (edit(VALUES, "8.5", "$8.50"), "`$8.50` in row"),
        (edit(VALUES, "block_ref", "Block"), "a first row that is not `block_ref,"),
        (edit(VALUES, "\"8.5\"", "\"8.5\",\"checked\""), "`checked` in row"),
        (edit(VALUES, "\"8.5\"", "8\"5"), "a fault in row"),
        (edit("document.csv", "\"3.0\"", "4"), "may have been edited"),
        (edit("views/valuation.csv", "8.5", "9.5"), "a change to a view never reaches the deal"),
        ((VALUES, b"\xff\xfeb\0".to_vec()), "not UTF-8"),
        ((VALUES, Vec::new()), "no rows at all"),
        (("~$blocks.csv", Vec::new()), "not in its manifest"),
    ] {
        let mut saved = with(&bundle, path, bytes);
        assert!(saved.repair().is_empty(), "{cause}");
        assert_refused(Envelope::from_bundle(&saved), "CONVERT-06", cause);
    }
}

#[test]
fn rows_that_could_be_read_in_two_ways_are_refused() {
    for (path, old, new, cause) in [
        (VALUES, "\"/firm\"", "\"/price\"", "described twice"),
        (VALUES, "\"/firm\"", "\"/fi~rm\"", "not a JSON Pointer"),
        (VALUES, "\"/firm\"", "\"/none/firm\"", "has none"),
        (VALUES, "\"/firm\"", "\"/price/firm\"", "inside a single value"),
        (VALUES, "\"/firm\"", "\"/_meta/firm\"", "does not belong in the scope"),
        (VALUES, "\"/years/1\"", "\"/years/01\"", "/years/1` belongs"),
        (VALUES, "\"/years/1\"", "\"/years/2\"", "/years/1` belongs"),
        (VALUES, "\"[]\"", "\"[3]\"", "`[3]` is not how"),
        (VALUES, "\"8.5\"", "\"8.50\"", "`8.50` is not how"),
        (VALUES, "\"boolean\",\"true\"", "\"string\",\"true\"", "`true` is not how"),
        (VALUES, "\"block-extra\"", "\"extra\"", "not a scope"),
        ("blocks.csv", "\"current\"", "\"superseded\"", "`state`"),
        ("blocks.csv", "\"ordinal\"", "\"index\"", "the columns must be"),
        ("document.csv", "\"{}\"", r#""{""sections"":1}""#, "may not hold `sections`"),
        ("document.csv", "\"{}\"", r#""{""a"":1,""a"":1}""#, "not JSON"),
        ("document.csv", "Elm", "Oak", "`deal_name_json`"),
        (
            "document.csv",
            "[]",
            r#"[{""kind"":""object"",""path"":""/sections/valuation""}]"#,
            "twice",
        ),
    ] {
        assert_refused(Envelope::from_bundle(&relisted(path, old, new)), "CONVERT-07", cause);
    }
    let too_deep = relisted(VALUES, "/firm", &"/a".repeat(128));
    assert_refused(Envelope::from_bundle(&too_deep), "CONVERT-07", "128 levels");
    assert_refused(Envelope::from_bundle(&relisted(VALUES, "8.5", "9.5")), "CONVERT-02", "digest");
}

#[test]
fn the_order_of_rows_means_nothing() {
    let original = envelope(MEMBERS);
    let bundle = original.to_bundle().unwrap();
    let rows = text(&bundle, VALUES).split_once('\n').unwrap().1;
    let reversed = relisted(VALUES, rows, &String::from_iter(rows.split_inclusive('\n').rev()));
    assert_eq!(Envelope::from_bundle(&reversed).unwrap().digest(), original.digest());
}

#[test]
fn the_number_of_files_is_limited_and_no_path_leaves_the_folder() {
    let files = |count| Bundle::from_files((0..count).map(|n: u8| (n.to_string(), Vec::new())));
    assert!(files(100).is_ok());
    assert_refused(files(101), "CONVERT-05", "more than 100 files");
    assert_refused(Bundle::from_files([("../a".to_owned(), Vec::new())]), "CONVERT-05", "`../a`");
}

#[test]
fn a_file_that_is_listed_twice_is_tried_once_for_repair() {
    let bundle = envelope(MEMBERS).to_bundle().unwrap();
    let mut manifest: Json = serde_json::from_str(text(&bundle, "manifest.json")).unwrap();
    let entries = manifest["files"].as_array_mut().unwrap();
    let mut wrong = entries.iter().find(|entry| entry["path"] == VALUES).unwrap().clone();
    wrong["bytes"] = 1.into();
    entries.insert(0, wrong);
    let mut resaved = with(&bundle, VALUES, text(&bundle, VALUES).replace("\r\n", "\n"));
    assert!(with(&resaved, "manifest.json", manifest.to_string()).repair().is_empty());
    assert_eq!(resaved.repair(), [VALUES]);
}

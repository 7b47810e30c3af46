//! Files that are not read: the code, the cause and the place.

use uwmd_parse::{Collage, Document, ParseErrorKind, ReadOptions};

use crate::{FRONTMATTER, text_of};

#[test]
fn a_block_that_is_not_one_i_json_object_is_refused_at_its_defect() {
    let cases = [
        ("", "is empty", ""),
        ("null", "holds null", "null"),
        ("[1]", "holds a list", "[1]"),
        ("{} {}", "goes on after", "{"),
        (r#"{"a": 1"#, "ends before", ""),
        (r#"{"a": 1,}"#, "comma before", ","),
        (r#"{"a": [1, ]}"#, "comma before", ","),
        (r#"{"a": 1 "b": 2}"#, "where `,` or `}` belongs", "\""),
        (r#"{"a" 1}"#, "where `:` belongs", "1"),
        (r#"{a: 1}"#, "member name", "a"),
        (r#"{"a": NaN}"#, "where a value belongs", "NaN"),
        ("{ // note\n}", "comment", "/"),
        ("{“a”: 1}", "curly", "“"),
        (r#"{"a": $1200}"#, "symbol", "$1200"),
        (r#"{"a": 1,200}"#, "thousands", "200"),
        (r#"{"a": 6.5%}"#, "symbol", "%"),
        (r#"{"a": 1.}"#, "unfinished", "1."),
        (r#"{"a": 07302}"#, "leading zero", "07302"),
        (r#"{"a": 1e309}"#, "too large", "1e309"),
        ("{\"a\": \"b\n}", "does not close", "\"b"),
        ("{\"a\": \"\t\"}", "control character", "\t"),
        (r#"{"a": "\é"}"#, "escape", r"\é"),
        (r#"{"a": "\ud83c!"}"#, "surrogate", r"\ud83c"),
        (r#"{"\udfe2": 1}"#, "surrogate", r"\udfe2"),
        (r#"{"a": {"b": 1, "b": 2}}"#, "twice", "\"b\""),
        (r#"{"a": 1, "\u0061": 2}"#, "twice", r#""\u0061""#),
        ("{}\n  ```", "is not closed", "`"),
        ("{}\n\nProse.\n\n```json uw:section=dcf\n{}", "is not closed", "Prose."),
    ];
    for (body, cause, place) in cases {
        let error = Document::parse(text_of(&[("property superseded=true", body)])).unwrap_err();
        let finding = error.finding();
        assert_eq!(error.code(), "SOURCE_BLOCK_MALFORMED");
        assert!(finding.message().contains("opens on line 4"), "{error}");
        assert!(finding.message().contains(cause), "{body}: {error}");
        assert_eq!(finding.location().unwrap().text(), place, "{body}");
    }
}

#[test]
fn a_block_that_closes_at_once_is_empty_not_unclosed() {
    let error = Document::parse(FRONTMATTER.to_owned() + "```json uw:section=dcf\n```\n");
    assert!(error.unwrap_err().to_string().ends_with("opens on line 4 is empty"));
}

#[test]
fn a_pieced_deal_is_refused_at_the_place_in_its_part() {
    let record = Document::parse(FRONTMATTER).unwrap();
    let body = format!("{{\"a\":{}{}}}", "[".repeat(127), "]".repeat(127));
    // The prose puts the part's block past the end of the pieced text.
    let part =
        text_of(&[("dcf", &body)]).replace("```json", &("Prose.\n".repeat(1000) + "```json"));
    let part = Document::read(part, &ReadOptions::new().file_name("part.md")).unwrap();
    let block = part.blocks().next().unwrap();

    let mut collage = Collage::over(&record);
    collage.copy(&record, 0..FRONTMATTER.len());
    collage.write("```json uw:section=dcf\n{\"row\":", &block.location());
    collage.copy(&part, block.content().span().range());
    collage.write("}\n```\n", &block.location());
    let error = collage.finish().unwrap_err();
    assert_eq!(error.kind(), ParseErrorKind::Limit);
    // The 129th level is the 127th bracket, after the five characters of `{"a":`.
    assert_eq!(error.finding().location().unwrap().to_string(), "part.md:1005:132");
}

#[test]
fn a_long_integer_is_admitted_until_it_overflows() {
    let read = |digits| {
        Document::parse(text_of(&[("dcf", &format!("{{\"a\": {}}}", "9".repeat(digits)))]))
    };
    assert_eq!(read(308).unwrap().lookup("dcf.a").unwrap().as_f64(), Some(1e308));
    assert_eq!(read(309).unwrap_err().kind(), ParseErrorKind::MalformedBlock);
}

#[test]
fn a_repeat_is_found_at_any_distance_in_an_object_of_any_size() {
    for size in [2, 90, 97, 98, 5000] {
        let members: String = (0..size).map(|n| format!("\"name_{n}_of_a_member\":0,")).collect();
        let read = |last: &str| {
            Document::parse(text_of(&[("dcf", &format!("{{{members}\"{last}\":0}}"))]))
        };
        assert!(read("another").is_ok());
        assert!(read("name_0_of_a_member").is_err(), "{size}");
        assert!(read(&format!("name_{}_of_a_member", size - 1)).is_err(), "{size}");
    }
}

#[test]
fn only_the_text_three_point_zero_is_a_kept_version() {
    let cases = [
        ("---\nuw_version: \"1.1\"\n---\n", "is \"1.1\""),
        ("---\nuw_version: \"3.1\"\n---\n", "is \"3.1\""),
        ("---\nuw_version: 3.0\n---\n", "the number 3.0"),
        ("---\nuw_version:\n---\n", "declares no"),
        ("---\n---\n", "declares no"),
        ("---\nuw_version: \"3.0\"\n", "never closes"),
        ("# Title\n---\nuw_version: \"3.0\"\n---\n", "first line"),
        ("", "no frontmatter"),
    ];
    for (text, cause) in cases {
        let error = Document::parse(text).unwrap_err();
        assert_eq!(error.code(), "UNSUPPORTED_FORMAT_VERSION");
        assert!(error.to_string().contains(cause), "{error}");
        assert!(error.to_string().contains("supported version is \"3.0\""), "{error}");
    }
}

#[test]
fn the_name_and_the_content_must_be_one_form() {
    let read = |name, text: &str| {
        Document::read(text, &ReadOptions::new().file_name(name)).err().map(|error| error.kind())
    };
    let full = text_of(&[("dcf", r#"{"note": "- A: 1 <!-- uw:a -->"}"#)]);
    let field = "- Price: $1 <!-- uw:acquisition.purchase_price -->\n";
    assert_eq!(read("a.uwx.md", &full), None);
    assert_eq!(read("a.uw.md", &full), Some(ParseErrorKind::ContentMismatch));
    assert_eq!(
        read("a.uwx.md", &(FRONTMATTER.to_owned() + field)),
        Some(ParseErrorKind::ContentMismatch)
    );
    assert_eq!(read("a.uwx.md", &(full + field)), Some(ParseErrorKind::AmbiguousRepresentation));
}

#[test]
fn other_encodings_are_named() {
    let read = |bytes: Vec<u8>| Document::read(bytes, &ReadOptions::new()).unwrap_err();
    let wide = "\u{feff}---\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(read(wide).to_string().contains("UTF-16"));
    let error = read(b"---\ncity: Montr\xe9al\n".to_vec());
    assert_eq!(error.kind(), ParseErrorKind::Encoding);
    assert!(error.to_string().starts_with("line 2, column 12: byte 0xE9"), "{error}");
}

#[test]
fn limits_hold_to_the_unit() {
    let nested = |depth: usize| {
        let body = format!("{{\"a\":{}{}}}", "[".repeat(depth - 1), "]".repeat(depth - 1));
        Document::parse(text_of(&[("dcf", &body)])).err().map(|error| error.kind())
    };
    assert_eq!((nested(128), nested(129)), (None, Some(ParseErrorKind::Limit)));
    let sized = |most| Document::read(FRONTMATTER, &ReadOptions::new().max_bytes(most));
    assert!(sized(FRONTMATTER.len()).is_ok());
    assert_eq!(sized(FRONTMATTER.len() - 1).unwrap_err().kind(), ParseErrorKind::Limit);
}

#[test]
fn counts_hold_to_the_unit() {
    let kind = |text: String| Document::parse(text).err().map(|error| error.kind());
    let at_and_past = |make: &dyn Fn(usize) -> String, limit| {
        assert_eq!((kind(make(limit)), kind(make(limit + 1))), (None, Some(ParseErrorKind::Limit)));
    };
    const HEAD: &str = "---\nuw_version: \"3.0\"\n---\n";
    let block = |body: &str| format!("```json uw:section=pipeline_log\n{body}\n```\n");
    at_and_past(&|blocks| HEAD.to_owned() + &block("{}").repeat(blocks), 100_000);
    at_and_past(&|lines| HEAD.to_owned() + &"\n".repeat(lines - 3), 10_000_000);
    // The frontmatter, its entry, the block and the list are values too.
    let list = |values: usize| format!("{{\"a\":[{}0]}}", "0,".repeat(values - 5));
    at_and_past(&|values| HEAD.to_owned() + &block(&list(values)), 4_000_000);
    let padded =
        |bytes: usize| HEAD.replace("\n---", &format!("\n{}\n---", "#".repeat(bytes - 19)));
    at_and_past(&padded, 1 << 20);

    let head = HEAD.replace("uw_", "uw_lite_version: 1.0\nuw_");
    let lite = |bytes: usize| {
        uwmd_parse::lite::Summary::parse(head.clone() + &"a".repeat(bytes - head.len()))
    };
    assert!(lite(4 << 20).is_ok());
    assert_eq!(lite((4 << 20) + 1).unwrap_err().findings()[0].code(), "PROTO-INPUT-LIMIT");
}

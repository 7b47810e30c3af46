//! XML Mapping 2.0: what is written, what else is read, and what is refused.

use uwmd_exchange::convert::{Envelope, Refusal};
use uwmd_parse::ReadOptions;

use crate::{assert_refused, envelope};

const ELM: &str = r#"<uw:value type="string">"Elm"</uw:value>"#;

fn read(xml: String) -> Result<Envelope, Refusal> {
    Envelope::from_xml(xml, &ReadOptions::new())
}

#[track_caller]
fn edited(old: &str, new: &str) -> Result<Envelope, Refusal> {
    let xml = envelope(r#""price": 8.5"#).to_xml().unwrap();
    assert!(xml.contains(old), "{old}");
    read(xml.replacen(old, new, 1))
}

#[test]
fn text_is_written_as_one_ascii_token() {
    let xml = envelope(r#""a\"<": "</x>&amp;]]>\n\u007fé🏠\\", "zero": -0.0"#).to_xml().unwrap();
    let text = r#">"&lt;/x&gt;&amp;amp;]]&gt;\u000a\u007f\u00e9\ud83c\udfe0\\"<"#;
    assert!(xml.contains(text) && xml.contains(r#"name-json="&quot;a\&quot;&lt;&quot;""#), "{xml}");
    assert!(xml.contains(r#"<uw:value type="number">0</uw:value>"#));
}

#[test]
fn other_spellings_of_the_same_xml_are_read() {
    let original = envelope(r#""price": 8.5"#);
    let xml = original.to_xml().unwrap();
    for other in [
        format!("\u{feff}{xml}"),
        xml.replace('\n', "\r\n\t"),
        xml.replace("xmlns:uw", "xmlns").replace("uw:", ""),
        xml.replace("xmlns:uw", "xmlns:\u{10000}").replace("uw:", "\u{10000}:"),
        xml.replace("encoding=\"UTF-8\"", "encoding = 'utf-8' standalone='no' "),
        xml.split_once('\n').unwrap().1.to_owned(),
        xml.replace("\"Elm\"", "&quot;&#69;&#x6c;<![CDATA[m]]>\""),
    ] {
        assert_eq!(read(other).unwrap().digest(), original.digest());
    }
}

#[test]
fn no_entity_is_declared_or_expanded() {
    let declared = "<!DOCTYPE d [<!ENTITY a \"aa\"><!ENTITY b \"&a;&a;\">]>\n<uw:document";
    assert_refused(edited("<uw:document", declared), "CONVERT-04", "a DTD");
    for reference in ["&b;", "&#0;", "&#xd800;", "&#x110000;", "&#X41;", "&"] {
        assert_refused(edited("Elm", reference), "CONVERT-04", "`&` must start");
    }
    // A reference is decoded once, so this is another name, and the digest differs.
    assert_refused(edited("Elm", "&amp;#69;lm"), "CONVERT-02", "digest");
}

#[test]
fn what_the_mapping_forbids_is_refused() {
    for (old, new, cause) in [
        ("<?xml", " <?xml", "a processing instruction"),
        ("UTF-8", "UTF-16", "the declaration"),
        ("version=\"1.0\"", "version=\"1.1\"", "the declaration"),
        ("document/2", "document/1", "namespace"),
        ("envelope-version=\"2.0\"", "envelope-version=\"1.0\"", "only envelope 2.0"),
        ("xmlns:uw", "xmlns:other", "not declared"),
        ("xmlns:uw", "xmlns:xml=\"x\" xmlns:uw", "may not be bound"),
        ("type=\"object\"", "type=\"object\" type=\"object\"", "twice"),
        ("type=\"object\"", "uw:type=\"object\"", "may not have"),
        (ELM, "<!-- note -->", "a comment"),
        (ELM, "words", "only white space"),
        (ELM, "", "holds no `value`"),
        (ELM, "<uw:value type=\"null\"> </uw:value>", "no content"),
        (ELM, "<uw:value type=\"date\"/>", "not a type"),
        ("\"Elm\"", " \"Elm\"", "double quotes"),
        ("Elm", "\\u0045lm", "double quotes"),
        ("Elm", "\\n", "double quotes"),
        ("Elm", "\\ud800", "double quotes"),
        ("Elm", "\u{1}", "U+0001"),
        (">8.5<", ">8.50<", "`8.5`"),
        (">8.5<", ">1e999<", "must be written"),
        (">8.5<", ">NaN<", "must be written"),
        (">false<", ">0<", "`true` or `false`"),
        ("</uw:document>", "</uw:document><x/>", "the end of the file"),
        ("</uw:document>", "", "the file ends"),
    ] {
        assert_refused(edited(old, new), "CONVERT-04", cause);
    }
    let twice = edited("&quot;created&quot;", "&quot;deal_id&quot;").unwrap_err();
    assert!(twice.to_string().contains("deal_id"), "{twice}");
}

#[test]
fn depth_is_limited() {
    // The price is inside four objects.
    let nested = |levels: usize| {
        let [open, close] =
            ["<uw:value type=\"array\">", "</uw:value>"].map(|it| it.repeat(levels));
        edited("<uw:value type=\"number\">8.5</uw:value>", &(open + &close))
    };
    assert_refused(nested(124), "CONVERT-02", "digest");
    assert_refused(nested(125), "CONVERT-04", "127 levels");
    assert_refused(nested(100_000), "CONVERT-04", "127 levels");
}

#[test]
fn size_is_limited() {
    assert_refused(read(" ".repeat((50 << 20) + 1)), "CONVERT-04", "50 MiB");
}

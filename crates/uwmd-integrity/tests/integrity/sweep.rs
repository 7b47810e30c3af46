//! Changing a signed deal in every place, one at a time.

use std::ops::Range;

use uwmd_integrity::{Algorithm, DocumentSignature, KeyStore, Timestamp, authenticate};
use uwmd_parse::{Document, JsonFile, Kind, Value, Verdict};

fn block(section: &str, attributes: &str, revision: u8, superseded: bool, payload: &str) -> String {
    format!(
        r#"
Text before revision {revision}.

```json uw:section={section} v={revision}{attributes}
{{
  "_meta": {{
    "section": "{section}",
    "provenance": {{ "actor": "ana", "notes": null }},
    "lifecycle": {{ "revision": {revision}, "superseded": {superseded} }}
  }},
  {payload}
}}
```
"#
    )
}

struct Signed {
    deal: Document,
    signature: JsonFile,
    keys: KeyStore,
}

impl Signed {
    fn new() -> Self {
        let text = [
            "---\nuw_version: \"3.0\"\ndeal_id: d1\nflags: []\nquick_metrics:\n  dscr: 1.25\n---\n",
            &block("valuation", "", 1, true, r#""price": 7000000"#),
            &block("valuation", "", 2, true, r#""price": 7100000"#),
            &block("valuation", "", 3, false, r#""price": 7200000, "rate": 0.0550, "comps": []"#),
            &block("operating_statement", " variant=t12", 1, false, r#""rents": [900, 950]"#),
            &block("operating_statement", " variant=budget", 1, false, r#""rents": [990]"#),
            &block("debt_structure", " variant=bank", 1, false, r#""_role": "senior""#),
            &block("site_notes", "", 1, false, r#""_notes": "n", "content": { "a": {} }"#),
            &block("x_review", "", 1, false, r#""seen": true, "by": "é", "city": "A""#),
            &block("pipeline_log", "", 1, true, r#""status": "partial""#),
            &block("pipeline_log", "", 2, false, r#""status": "success""#),
            &block("custom_calculations", "", 1, false, r#""formula": "1 + 1""#),
            &block("custom_scenarios", "", 1, false, r#""shock": -0.1"#),
        ];
        let (deal, key) = (Document::parse(text.concat()).unwrap(), crate::key(Algorithm::Ed25519));
        let signature = DocumentSignature::sign(&deal, &key, &Timestamp::from_unix(0).unwrap());
        let signature = JsonFile::parse(signature.unwrap().to_file()).unwrap();
        Self { deal, signature, keys: key.public_key().into() }
    }

    fn verdict(&self, text: &str) -> Option<Verdict> {
        let deal = Document::parse(text);
        authenticate(deal.as_ref(), Some(Ok(&self.signature)), Some(&self.keys)).verdict()
    }

    fn with(&self, range: Range<usize>, new: &str) -> String {
        [&self.deal.text()[..range.start], new, &self.deal.text()[range.end..]].concat()
    }

    /// The change leaves a deal that can be read, so it is the signature that catches it.
    fn fails(&self, text: &str) {
        Document::parse(text).unwrap();
        assert_eq!(self.verdict(text), Some(Verdict::Failed), "{text}");
    }

    /// Each block with the text before it.
    fn parts(&self) -> Vec<Range<usize>> {
        let part = |block: uwmd_parse::Block<'_>| {
            block.span().range().start - block.prose().len()..block.span().range().end
        };
        self.deal.blocks().map(part).collect()
    }

    fn swapped(&self, first: usize, second: usize) -> String {
        let (text, parts) = (self.deal.text(), self.parts());
        let (a, b) = (parts[first].clone(), parts[second].clone());
        let middle = [&text[b.clone()], "\n", &text[a.end..b.start], &text[a.clone()]].concat();
        self.with(a.start..b.end, &middle)
    }
}

fn leaves<'a>(value: Value<'a>, all: &mut Vec<Value<'a>>) {
    all.extend(Some(value).filter(|value| value.children().next().is_none()));
    value.children().for_each(|child| leaves(child, all));
}

#[test]
fn no_value_or_name_can_change() {
    let (signed, mut all) = (Signed::new(), Vec::new());
    leaves(signed.deal.frontmatter(), &mut all);
    signed.deal.blocks().for_each(|block| leaves(block.content(), &mut all));
    all.retain(|value| value.key() != Some("uw_version"));
    assert!(all.len() > 80);
    for value in all {
        let new = match value.kind() {
            Kind::Number => value.as_f64().unwrap().next_up().to_string(),
            Kind::Bool => (value.as_bool() == Some(false)).to_string(),
            Kind::String => format!("\"{} \"", value.as_str().unwrap()),
            Kind::Null => "0".to_owned(),
            Kind::Array | Kind::Object => "null".to_owned(),
        };
        signed.fails(&signed.with(value.span().range(), &new));
        if let Some(name) = value.key_location().map(|name| name.span().range().start + 1) {
            signed.fails(&signed.with(name..name, "x"));
        }
    }
}

#[test]
fn no_block_can_be_removed_repeated_relabelled_or_introduced_otherwise() {
    let signed = Signed::new();
    for (block, part) in signed.deal.blocks().zip(signed.parts()) {
        let (whole, fence) = (block.span().range(), block.location().span().range());
        let text = &signed.deal.text()[whole.clone()];
        signed.fails(&signed.with(whole.clone(), ""));
        signed.fails(&signed.with(part, ""));
        signed.fails(&signed.with(whole.clone(), &format!("{text}\n{text}")));
        signed.fails(&signed.with(fence.end..fence.end, "1"));
        signed.fails(&signed.with(fence.end..fence.end, " confidence=high"));
        signed.fails(&signed.with(whole.start..whole.start, "Guaranteed.\n"));
    }
}

#[test]
fn only_the_order_of_history_and_of_logs_matters() {
    let signed = Signed::new();
    let blocks = signed.deal.blocks().len();
    for first in 0..blocks - 1 {
        let is_ordered = matches!(first, 0 | 8);
        let expected = if is_ordered { Verdict::Failed } else { Verdict::Verified };
        assert_eq!(signed.verdict(&signed.swapped(first, first + 1)), Some(expected), "{first}");
    }
}

#[test]
fn what_is_outside_the_digest_can_change() {
    let signed = Signed::new();
    let text = signed.deal.text();
    for changed in [
        text.replace('\n', "\r\n"),
        format!("\u{feff}{text}"),
        format!("{text}\nText after the last block.\n"),
        text.replace("\n  ", "\n    "),
        text.replace("\n\n```json", "\n\n\n\n```json"),
        text.replace("0.0550", "5.5e-2"),
        text.replace(r#""by": "é", "city": "A""#, r#""city": "\u0041", "by": "\u00e9""#),
        text.replace("v=1 variant=t12", "variant=t12   v=1"),
        text.replace("deal_id: d1\nflags: []", "# A comment\nflags: []\ndeal_id: 'd1'"),
    ] {
        assert_ne!(changed, text);
        assert_eq!(signed.verdict(&changed), Some(Verdict::Verified), "{changed}");
    }
}

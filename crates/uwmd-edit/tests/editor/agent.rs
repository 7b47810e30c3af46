//! What a model is shown, and what becomes of its replies.

use std::error::Error;

use serde_json::json;
use uwmd_edit::agent::{Host, Layer, Model, Profile, Recording, Request};
use uwmd_parse::{Document, JsonFile};

use crate::{deal, editor, manual};

/// Gives these replies, and keeps the requests.
struct Script(Vec<String>, Vec<String>);

impl Model for Script {
    fn complete(&mut self, request: &Request) -> Result<String, Box<dyn Error>> {
        self.1.push(request.to_json());
        Ok(self.0.remove(0))
    }
}

fn reply(sections: &[&str]) -> String {
    let call = |id| {
        let input = json!({ "section_id": id, "confidence": "low", "human_review_required": false,
                            "flags": [], "section_data": { "rate": "RATE" } });
        json!({ "name": "write_uw_section", "input": input })
    };
    let calls: Vec<_> = sections.iter().map(call).collect();
    json!({ "tool_calls": calls }).to_string().replace("\"RATE\"", "0.0500")
}

fn host() -> Host<'static> {
    Host::new(Layer::of("L2").unwrap(), editor("agent/L2"))
}

fn sample() -> Document {
    let body = [
        "Rents rose.\n".to_owned(),
        manual("rent_roll superseded=true", r#""old": 1"#),
        manual("rent_roll", r#""_notes": "private", "units": 40"#),
        manual("x_memo", r#""memo": 1"#),
        manual("property", r#""rate": 0.0550"#),
    ];
    deal("deal_id: D\npipeline_state:\n  L2_underwriting: pending\n", &body.concat())
}

#[test]
fn each_profile_shows_no_more_than_it_should() {
    let deal = sample();
    let words = ["Rents rose", "\"old\"", "private", "units", "memo", "_meta"];
    for (profile, shown) in [
        (Profile::Summary, [false; 6]),
        (Profile::Compact, [false, false, false, true, true, false]),
        (Profile::Relevant, [true, false, false, true, false, true]),
        (Profile::Live, [true, false, false, true, true, true]),
    ] {
        let text = profile.excerpt(&deal, &["rent_roll"], None).content;
        assert_eq!(words.map(|word| text.contains(word)), shown, "{text}");
    }
    assert_eq!(Profile::Full.excerpt(&deal, &[], None).content, deal.text());
    let compact = Profile::Compact.excerpt(&deal, &[], None).content;
    let stable_first =
        r#""property":{"rate":0.0550},"rent_roll":{"units":40},"x_memo":{"memo":1}}"#;
    assert!(compact.ends_with(stable_first), "{compact}");
}

#[test]
fn an_excerpt_that_is_cut_fits_says_so_and_stays_json() {
    let deal = sample();
    for &profile in Profile::ALL {
        let whole = profile.excerpt(&deal, &["property"], None);
        for most in 1..=whole.tokens {
            let cut = profile.excerpt(&deal, &["property"], Some(most));
            assert!(cut.tokens <= most);
            assert_eq!(cut.truncated, cut.content != whole.content);
            assert_eq!(JsonFile::parse(cut.content).is_ok(), whole.content.starts_with('{'));
        }
    }
}

#[test]
fn a_rejected_reply_goes_back_with_its_fault_and_the_run_replays() {
    let deal = sample();
    let mut model = Script(vec![reply(&["valuation", "dcf"]), reply(&["noi_model"])], Vec::new());
    let run = host().run(&deal, &mut model).unwrap();
    assert!(model.1[1].contains("it must be one of `noi_model`"));
    assert_eq!(run.sections().unwrap(), ["noi_model"]);
    let after = run.edited().deal();
    assert!(after.section("valuation").is_none());
    assert_eq!(after.lookup("noi_model.rate").unwrap().raw(), "0.0500");
    let review = after.lookup("noi_model._meta.quality.human_review_required");
    assert_eq!(review.unwrap().as_bool(), Some(true));

    let file = JsonFile::parse(run.recording().to_string()).unwrap();
    let replay = |deal| host().run(deal, &mut Recording::read(file.root()).unwrap()).unwrap();
    assert_eq!(replay(&deal).edited().text(), run.edited().text());
    let changed = Document::parse(deal.text().replace(": 40", ": 41")).unwrap();
    assert!(replay(&changed).sections().unwrap_err().to_string().contains("another request"));
}

#[test]
fn a_failed_run_is_logged_and_writes_no_section() {
    let deal = sample();
    let mut model = Script(vec![reply(&["valuation", "valuation"]); 2], Vec::new());
    let run = host().attempts(2).run(&deal, &mut model).unwrap();
    assert_eq!(run.sections().unwrap_err().code(), "AGENT-03");
    let after = run.edited().deal();
    assert_eq!(after.blocks().len(), deal.blocks().len() + 1);
    let entry = after.lookup("pipeline_log.entries[0]").unwrap();
    assert_eq!(entry.str_at("status"), Some("failed"));
    assert_eq!(entry.str_at("error_message"), Some("the reply writes `valuation` twice"));
    assert_eq!(after.frontmatter().str_at("pipeline_state.L2_underwriting"), Some("failed"));
}

#[test]
fn a_model_never_writes_as_a_person() {
    let host = Host::new(Layer::of("L2").unwrap(), editor("manual"));
    assert_eq!(host.request(&sample()).unwrap_err().code(), "AGENT-01");
}

#[test]
fn a_reply_may_write_sixty_four_blocks() {
    let is_refused_for_size = |blocks: usize| {
        let mut answer: serde_json::Value =
            serde_json::from_str(&reply(&vec!["noi_model"; blocks])).unwrap();
        for (call, number) in answer["tool_calls"].as_array_mut().unwrap().iter_mut().zip(0..) {
            call["input"]["variant"] = format!("v{number}").into();
        }
        let mut model = Script(vec![answer.to_string()], Vec::new());
        let run = host().attempts(1).run(&sample(), &mut model).unwrap();
        run.sections().is_err_and(|error| error.to_string().contains("more than 64 blocks"))
    };
    assert_eq!([64, 65].map(is_refused_for_size), [false, true]);
}

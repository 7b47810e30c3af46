//! Which lines are blocks, which blocks are current, and which one a check reads.

use serde_json::json;
use uwmd_parse::{Block, BlockStatus, Document, Preference, Role, Unresolved, Via};

use crate::{FRONTMATTER, text_of};

const OLD: &str = r#"{"_meta": {"lifecycle": {"superseded": true}}}"#;

fn ordinals<'a>(blocks: impl Iterator<Item = Block<'a>>) -> Vec<usize> {
    blocks.map(Block::ordinal).collect()
}

#[test]
fn only_three_backticks_in_the_first_column_open_a_block() {
    let cases = [
        ("```json uw:section=dcf\n{}\n``` \t\n", 1),
        ("```json\tuw:section=dcf v=1\r\n{}\r\n```", 1),
        ("```json uw:section=dcf\n{}\n", 1),
        ("````md\n```json uw:section=dcf\n{}\n```\n````\n", 1),
        ("<!--\n```json uw:section=dcf\n{}\n```\n-->\n", 1),
        (" ```json uw:section=dcf\n{}\n```\n", 0),
        ("~~~json uw:section=dcf\n{}\n~~~\n", 0),
        ("````json uw:section=dcf\n{}\n````\n", 0),
        ("``` json uw:section=dcf\n{}\n```\n", 0),
        ("```json v=1 uw:section=dcf\n{}\n```\n", 0),
        ("```json uw:section=\n{}\n```\n", 0),
    ];
    for (body, blocks) in cases {
        let deal = Document::parse(FRONTMATTER.to_owned() + body).unwrap();
        assert_eq!(deal.current("dcf").count(), blocks, "{body:?}");
    }
}

#[test]
fn the_last_active_block_is_current_and_the_rest_are_history() {
    let blocks = [
        ("dcf v=9", "{}"),
        ("dcf", OLD),
        ("dcf v=1", "{}"),
        ("dcf superseded=true", "{}"),
        ("gaps", OLD),
    ];
    let deal = Document::parse(text_of(&blocks)).unwrap();
    let dcf = deal.section("dcf").unwrap();
    assert_eq!((ordinals(dcf.blocks()), ordinals(dcf.history())), (vec![2], vec![1, 0, 3]));
    assert_eq!(deal.blocks().next().unwrap().status(), BlockStatus::Overwritten);
    assert!(deal.section("gaps").is_none());
}

#[test]
fn variants_are_parallel_by_section_or_by_an_active_role() {
    let current = |id: &str, first: &str| {
        let blocks =
            [(&*format!("{id} variant=a"), first), (&format!("{id} variant=b"), "{}"), (id, "{}")];
        ordinals(Document::parse(text_of(&blocks)).unwrap().current(id))
    };
    assert_eq!(current("operating_statement", "{}"), [0, 1, 2]);
    assert_eq!(current("pipeline_log", "{}"), [0, 1, 2]);
    assert_eq!(current("debt_structure", "{}"), [2]);
    assert_eq!(current("debt_structure", r#"{"_role": "senior"}"#), [0, 1, 2]);
    assert_eq!(current("debt_structure", &OLD.replacen('{', r#"{"_role": "senior", "#, 1)), [2]);
}

#[test]
fn selection_follows_the_order_of_format_5_3() {
    let select = |variants: &[(&str, &str)]| {
        let blocks = variants.iter().map(|(key, role)| {
            let body = if role.is_empty() {
                "{}".to_owned()
            } else {
                format!("{{\"_role\": \"{role}\"}}")
            };
            (format!("stress_tests variant={key}"), body)
        });
        let blocks: Vec<_> = blocks.collect();
        let blocks: Vec<_> = blocks.iter().map(|(head, body)| (&**head, &**body)).collect();
        let deal = Document::parse(text_of(&blocks)).unwrap();
        let chosen = deal
            .section("stress_tests")
            .unwrap()
            .select(Preference::NONE.variant("t12").role(Role::Senior));
        chosen.map(|chosen| (chosen.block.ordinal(), chosen.via))
    };
    assert_eq!(select(&[("a", "senior"), ("b", "senior"), ("t12", "")]), Ok((2, Via::Preference)));
    assert_eq!(select(&[("a", "primary"), ("b", "senior")]), Ok((1, Via::Role)));
    assert_eq!(select(&[("default", ""), ("b", "primary")]), Ok((1, Via::Primary)));
    assert_eq!(select(&[("base", ""), ("default", "")]), Ok((1, Via::Default)));
    assert_eq!(select(&[("a", ""), ("base", "")]), Ok((1, Via::Base)));
    assert_eq!(select(&[("t12", "component"), ("base", "boss"), ("c", "")]), Ok((2, Via::Sole)));
    assert_eq!(
        select(&[("a", "senior"), ("b", "senior"), ("default", "")]),
        Err(Unresolved::RoleCollision(Role::Senior))
    );
    assert_eq!(select(&[("a", ""), ("b", "")]), Err(Unresolved::Ambiguous));
    assert_eq!(select(&[("a", "component")]), Err(Unresolved::NoneEligible));
}

#[test]
fn a_calculation_reads_a_standalone_or_named_component_and_a_cross_check_does_not() {
    let deal = Document::parse(text_of(&[("dcf", r#"{"_role": "component"}"#)])).unwrap();
    let dcf = deal.section("dcf").unwrap();
    assert_eq!(dcf.select(Preference::NONE), Err(Unresolved::NoneEligible));
    assert!(dcf.select_input(None, None).is_ok());
    assert!(dcf.select_input(Some("default"), None).is_ok());
    assert_eq!(dcf.select_input(Some("base"), None), Err(Unresolved::NoSuchVariant));
}

#[test]
fn the_projection_holds_every_block_once() {
    let blocks = [
        ("property", r#"{"n": 0}"#),
        ("property", r#"{"_meta": null, "_notes": "x", "_role": "primary", "content": {"n": 1}}"#),
        ("stress_tests", r#"{"n": 2}"#),
        ("pipeline_log", r#"{"n": 3}"#),
        ("x_one", r#"{"n": 4}"#),
        ("x_many variant=default", r#"{"_role": "primary"}"#),
        ("x_many", r#"{"n": 6}"#),
    ];
    let deal = Document::parse(text_of(&blocks)).unwrap();
    let block = |n| json!({"content": {"n": n}});
    assert_eq!(
        serde_json::to_value(deal.projection()).unwrap(),
        json!({
            "frontmatter": {"uw_version": "3.0"},
            "sections": {
                "property": {"meta": null, "content": {"_role": "primary", "content": {"n": 1}}},
                "stress_tests": {"default": block(2)},
            },
            "superseded": {"property": [block(0)]},
            "pipeline_log": [block(3)], "custom_calculations": [], "custom_scenarios": [],
            "extensions": {
                "x_one": {"mode": "single", "block": block(4)},
                "x_many": {"mode": "variants", "blocks": [
                    {"variant": null, "block": block(6)},
                    {"variant": "default", "block": {"content": {"_role": "primary"}}},
                ]},
            },
            "prose": {},
        })
    );
}

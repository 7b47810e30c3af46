//! Which blocks follow one another.

use uwmd_integrity::chains;
use uwmd_parse::Document;

#[test]
fn no_variant_and_default_are_one_chain_except_in_an_extension() {
    let count = |id: &str| {
        let block =
            |more| format!("```json uw:section={id}{more}\n{{ \"_role\": \"primary\" }}\n```\n");
        let text =
            format!("---\nuw_version: \"3.0\"\n---\n{}{}", block(""), block(" variant=default"));
        chains(&Document::parse(text).unwrap()).len()
    };
    assert_eq!((count("valuation"), count("x_comps")), (1, 2));
}

#[test]
fn a_label_on_a_superseded_block_does_not_take_it_out_of_its_sections_chain() {
    let block = |more, is_old| {
        let meta = format!(r#"{{ "_meta": {{ "lifecycle": {{ "superseded": {is_old} }} }} }}"#);
        format!("```json uw:section=valuation{more}\n{meta}\n```\n")
    };
    let (old, new) = (block(" variant=draft superseded=true", true), block("", false));
    let deal = Document::parse(format!("---\nuw_version: \"3.0\"\n---\n{old}{new}")).unwrap();
    let lengths: Vec<_> = chains(&deal).iter().map(|chain| chain.blocks().len()).collect();
    assert_eq!(lengths, [2]);
}

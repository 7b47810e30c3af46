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

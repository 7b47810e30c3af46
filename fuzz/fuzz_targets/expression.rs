//! A formula gives a finite number, another value or a refusal.
#![no_main]

use std::sync::LazyLock;

use uwmd_calc::expr::{Context, Expression, Scalar};
use uwmd_parse::Document;

/// From the repository's root, where `fuzz/run` starts the targets.
const PATH: &str = "docs/examples/value-add.uwx.md";
static DEAL: LazyLock<Document> =
    LazyLock::new(|| Document::parse(std::fs::read_to_string(PATH).unwrap()).unwrap());

libfuzzer_sys::fuzz_target!(|text: &str| {
    let context = Context::new(&DEAL);
    if let Ok(Scalar::Number(number)) =
        Expression::parse(text).and_then(|it| it.bind(&context).evaluate())
    {
        assert!(number.is_finite());
    }
});

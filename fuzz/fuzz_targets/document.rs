//! A deal is read with every block at its place, or refused at a real one.
#![no_main]

use uwmd_parse::{Document, ReadOptions};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match Document::read(bytes, &ReadOptions::new()) {
        Ok(deal) => {
            assert!(serde_json::to_string(&deal.projection()).is_ok());
            assert!(deal.blocks().all(|it| deal.text()[it.span().range()].starts_with("```json")));
        }
        Err(error) => assert!(error.finding().location().is_some_and(|it| it.column() > 0)),
    }
});

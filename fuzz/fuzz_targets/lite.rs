//! The canonical rendering of a summary says what the summary says.
#![no_main]

use uwmd_parse::lite::Summary;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let form = |summary: &Summary| serde_json::to_string(&summary.canonical_form()).ok();
    match Summary::parse(text) {
        Ok(summary) => {
            assert_eq!(
                Summary::parse(summary.render()).ok().map(|it| form(&it)),
                Some(form(&summary))
            );
            let _ = summary.compile().map_err(|refusal| refusal.to_string());
        }
        Err(refusal) => assert!(!refusal.to_string().is_empty()),
    }
});

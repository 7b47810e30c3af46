//! Every span and every refusal is a real place in the text.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let spans = match uwmd_yaml::parse(text) {
        Ok(entries) => entries.iter().flat_map(|it| [it.key_span(), it.value().span()]).collect(),
        Err(refusal) => vec![refusal.span()],
    };
    assert!(spans.into_iter().all(|span| text.get(span).is_some()));
});

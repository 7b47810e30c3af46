//! Every deal gets a report, and one with an error is never verified.
#![no_main]

use uwmd_parse::{ReadOptions, Severity, Verdict, lite};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(deal) = lite::read(bytes, &ReadOptions::new()) else { return };
    let report = uwmd_verify::verify(&deal, &uwmd_verify::Options::new());
    let has_error = report.findings().any(|it| it.severity() == Severity::Error);
    assert!(!has_error || report.verdict() != Verdict::Verified);
    assert!(serde_json::to_string(&report).is_ok());
    let _ = uwmd_render::Html::new(&deal, &report).render();
});

//! XML that is admitted keeps its digest when it is written again.
#![no_main]

use uwmd_exchange::convert::Envelope;
use uwmd_parse::ReadOptions;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let read = |bytes: &[u8]| Envelope::from_xml(bytes, &ReadOptions::new());
    if let Ok(envelope) = read(bytes) {
        let again = read(envelope.to_xml().unwrap().as_bytes()).unwrap();
        assert_eq!(again.digest(), envelope.digest());
    }
});

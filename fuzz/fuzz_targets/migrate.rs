//! What migration writes migrates to itself.
#![no_main]

use uwmd_edit::migrate::Migration;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let migration = Migration::new().strip_signatures();
    if let Ok(once) = migration.apply(bytes) {
        assert_eq!(migration.apply(once.text()).unwrap().text(), once.text());
    }
});

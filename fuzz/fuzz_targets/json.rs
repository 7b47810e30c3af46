//! What is read, `serde_json` reads as the same values; what is refused has a place.
#![no_main]

use serde_json::Value as Json;
use uwmd_parse::{JsonFile, ReadOptions, Value};

fn agree(ours: Value<'_>, theirs: &Json) -> bool {
    let _ = (ours.respelt(), ours.decimals(), ours.location().column());
    match theirs {
        Json::Null => ours.is_null(),
        Json::Bool(truth) => ours.as_bool() == Some(*truth),
        Json::Number(number) => ours.as_f64() == number.as_f64(),
        Json::String(text) => ours.as_str() == Some(text),
        Json::Array(items) => {
            ours.items().count() == items.len() && ours.items().zip(items).all(|(a, b)| agree(a, b))
        }
        Json::Object(members) => {
            ours.members().count() == members.len()
                && members.iter().all(|(name, b)| ours.get(name).is_some_and(|a| agree(a, b)))
        }
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match JsonFile::read(bytes, &ReadOptions::new()) {
        Ok(file) => match serde_json::from_str(file.root().raw()) {
            Ok(theirs) => assert!(agree(file.root(), &theirs)),
            // It stops one level short of ours.
            Err(error) => assert!(error.to_string().contains("recursion limit"), "{error}"),
        },
        Err(error) => assert!(error.finding().location().is_some_and(|it| it.column() > 0)),
    }
});

//! The envelope as XML (XML Mapping 2.0).

mod markup;
mod namespaces;
mod reader;

use uwmd_integrity::canonical_value;
use uwmd_parse::{FORMAT_VERSION, Finding, JsonFile, Kind, ReadOptions, Rule, Value};

use super::envelope::VERSION;
use super::spelling::sorted;
use super::{Envelope, Refusal};

pub(super) const MALFORMED: Rule = Rule::error("CONVERT-04", "XML Mapping 1 to 3")
    .checks("A `.uw.xml` file keeps to the mapping: no DTD, entity, comment or unknown element.")
    .why("XML readers differ on the rest, and a DTD can make one open other files.")
    .mend("Ask the sender for the file as their converter wrote it, or correct the place shown.");

const NAMESPACE: &str = "https://uwmd.org/ns/document/2";
pub(super) const MOST_BYTES: usize = 50 << 20;
/// The most objects and arrays that a value may be inside.
const MOST_DEPTH: usize = 127;

pub(super) fn read(bytes: Vec<u8>, options: &ReadOptions) -> Result<JsonFile, Refusal> {
    admit_size(bytes.len())?;
    JsonFile::translated(bytes, options, reader::translate).map_err(|error| {
        if error.kind() != uwmd_parse::ParseErrorKind::MalformedJson {
            return error.into();
        }
        let (fault, place) =
            (MALFORMED.finding(error.finding().message()), error.finding().location());
        place.cloned().into_iter().fold(fault, Finding::with_location).into()
    })
}

fn beyond(limit: String) -> Refusal {
    let fault = MALFORMED.finding(format!("the XML is past the mapping's limit of {limit}"));
    fault.with_remedy("Use JSON or Markdown for a deal this large.").into()
}

fn admit_size(bytes: usize) -> Result<(), Refusal> {
    if bytes > MOST_BYTES { Err(beyond(format!("{} MiB", MOST_BYTES >> 20))) } else { Ok(()) }
}

/// One member a line, without indentation, which would take much of the limit on size.
pub(super) fn write(envelope: &Envelope) -> Result<String, Refusal> {
    let mut out = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<uw:document xmlns:uw=\"{NAMESPACE}\" \
         envelope-version=\"{VERSION}\" format-version=\"{FORMAT_VERSION}\">\n\
         <uw:value type=\"object\">"
    );
    members(&mut out, sorted(envelope.members()), 1)?;
    out += "</uw:value>\n</uw:document>\n";
    admit_size(out.len())?;
    Ok(out)
}

fn members(out: &mut String, all: Vec<(&str, Value<'_>)>, depth: usize) -> Result<(), Refusal> {
    for (name, member) in all {
        let name = escaped(&token(name)).replace('"', "&quot;");
        out.extend(["\n<uw:member name-json=\"", &name, "\">"]);
        value(out, member, depth)?;
        *out += "</uw:member>";
    }
    Ok(())
}

fn value(out: &mut String, it: Value<'_>, depth: usize) -> Result<(), Refusal> {
    if depth > MOST_DEPTH {
        return Err(beyond(format!("{MOST_DEPTH} levels")));
    }
    out.extend(["<uw:value type=\"", type_name(it.kind()), "\">"]);
    match it.kind() {
        Kind::Object => members(out, sorted(it.members()), depth + 1)?,
        Kind::Array => it.items().try_for_each(|item| {
            out.push('\n');
            value(out, item, depth + 1)
        })?,
        Kind::String => *out += &escaped(&token(it.as_str().unwrap_or_default())),
        Kind::Number | Kind::Bool => *out += &canonical_value(it),
        Kind::Null => {}
    }
    *out += "</uw:value>";
    Ok(())
}

/// JSON's name for a kind of value.
pub(super) fn type_name(kind: Kind) -> &'static str {
    match kind {
        Kind::Object => "object",
        Kind::Array => "array",
        Kind::String => "string",
        Kind::Number => "number",
        Kind::Bool => "boolean",
        Kind::Null => "null",
    }
}

/// The one spelling of a string: JSON in printable ASCII, without short escapes (Mapping 2).
fn token(text: &str) -> String {
    let mut token = String::from('"');
    for unit in text.encode_utf16() {
        match u8::try_from(unit).map(char::from) {
            Ok(c @ ('"' | '\\')) => token.extend(['\\', c]),
            Ok(c @ ' '..='~') => token.push(c),
            _ => token += &format!("\\u{unit:04x}"),
        }
    }
    token + "\""
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

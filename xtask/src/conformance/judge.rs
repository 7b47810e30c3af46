//! One response against one case.

use serde::Serialize;
use serde_json::Value;

use super::case::{Case, Kind};
use super::project::{Projection, rows};
use super::{compare, figures, mask};
use crate::error::{self, Error, Result};
use crate::implementation::Response;

/// How a case failed. Protocol II.6a.2 keeps an unreadable answer apart from a wrong one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Fault {
    WrongAnswer,
    UnparseableOutput,
    TimedOut,
    /// The case, its baseline or its folder cannot be used.
    BrokenCase,
    /// It is listed as a known difference, yet it passes.
    StaleDifference,
}

#[derive(Debug, Serialize)]
pub(crate) struct Failure {
    pub(crate) fault: Fault,
    pub(crate) details: Vec<String>,
}

impl Failure {
    pub(crate) fn new(fault: Fault, detail: impl Into<String>) -> Self {
        Self { fault, details: vec![detail.into()] }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::new(Fault::BrokenCase, error.to_string())
    }
}

/// The name and version that the implementation's engine has in receipts (Protocol II.6a.3).
pub(crate) type Engine<'a> = Option<(&'a str, &'a str)>;

pub(crate) fn judge(
    case: &Case,
    response: &Response,
    engine: Engine<'_>,
) -> std::result::Result<(), Failure> {
    let other_engine = case.expect.receipt_engine_sensitive && !issued_the_receipt(case, engine)?;
    let mut details = match case.expect.kind {
        Kind::ExitOnly => Vec::new(),
        Kind::Phrases => figures::phrases(&json_baseline(case)?, &text_output(case, response)?),
        Kind::Text if case.command == "render" && !case.is_ours() => {
            figures::figures(&text_baseline(case)?, &text_output(case, response)?)
        }
        Kind::Text | Kind::JsonFieldText => {
            compare::text(&text_baseline(case)?, &text_output(case, response)?)
        }
        kind => {
            let (mut expected, mut actual) = (json_baseline(case)?, json_output(case, response)?);
            // A case of ours leaves out what is volatile, so whatever it names is meant.
            if !case.is_ours() {
                mask::json(&mut expected);
                mask::json(&mut actual);
            }
            if case.expect.receipt_engine_sensitive {
                adapt_to_engine(&mut expected, other_engine);
            }
            match kind {
                Kind::VerdictCodes => compare::verdict_codes(&expected, &actual),
                Kind::StatementStates => compare::statement_states(&expected, &actual),
                _ => compare::json_subset(&expected, &actual),
            }
        }
    };
    let exit_code = if other_engine { Some(0) } else { case.exit_code() };
    match (exit_code, response.exit_code) {
        (_, None) => details.push("a signal ended the program".to_owned()),
        (Some(expected), Some(actual)) if expected != actual => {
            details.push(format!("exit code: expected {expected}, got {actual}"));
        }
        _ => {}
    }
    if details.is_empty() { Ok(()) } else { Err(Failure { fault: Fault::WrongAnswer, details }) }
}

fn issued_the_receipt(case: &Case, engine: Engine<'_>) -> Result<bool> {
    let (Some((name, version)), Some(file)) = (engine, case.args.first()) else { return Ok(false) };
    let receipt: Value = error::read_json(&case.folder().join(file))?;
    let computation = &receipt["computation"];
    Ok(computation["engine"] == name && computation["engine_version"] == version)
}

/// Receipt 5.3: a disagreement with another engine's figures is not decisive.
fn adapt_to_engine(expected: &mut Value, other_engine: bool) {
    let Value::Object(members) = expected else { return };
    let list = if other_engine { "expected_codes" } else { "absent_codes" };
    let mut codes = members.get(list).map_or(&[][..], rows).to_vec();
    codes.push("RCP-07".into());
    members.insert(list.to_owned(), codes.into());
    if other_engine {
        members.insert("verdict".to_owned(), "unverifiable".into());
    }
}

fn json_baseline(case: &Case) -> Result<Value> {
    let (path, expect) = (case.baseline_path()?, &case.expect);
    let pointer = expect.baseline_pointer.as_deref().unwrap_or("");
    let mut baseline = error::read_json::<Value>(&path)?
        .pointer_mut(pointer)
        .map(Value::take)
        .ok_or_else(|| Error::Other(format!("{} has nothing at {pointer}", path.display())))?;
    if let Value::Object(members) = &mut baseline {
        members.retain(|name, _| {
            !expect.ignore.contains(name)
                && expect.fields.as_ref().is_none_or(|fields| fields.contains(name))
        });
        if members.is_empty() {
            return Err(Error::Other(format!("{} leaves nothing to compare", path.display())));
        }
    }
    Ok(baseline)
}

fn text_baseline(case: &Case) -> Result<String> {
    let path = case.baseline_path()?;
    let Some(field) = &case.expect.baseline_field else { return error::read(&path) };
    let text = error::read_json::<Value>(&path)?[field].as_str().map(str::to_owned);
    text.ok_or_else(|| Error::Other(format!("{} has no text in `{field}`", path.display())))
}

/// The response as JSON, after the case's projection.
pub(crate) fn json_output(case: &Case, response: &Response) -> std::result::Result<Value, Failure> {
    let output = serde_json::from_slice(&response.stdout)
        .map_err(|cause| unparseable(response, &format!("is not one JSON document ({cause})")))?;
    let implied =
        (case.expect.kind == Kind::VerdictCodes).then_some(Projection::ReceiptVerification);
    Ok(match case.expect.project.or(implied) {
        Some(projection) => projection.apply(&output),
        None => output,
    })
}

pub(crate) fn text_output(
    case: &Case,
    response: &Response,
) -> std::result::Result<String, Failure> {
    let Some(field) = &case.expect.field else {
        return String::from_utf8(response.stdout.clone())
            .map_err(|_| unparseable(response, "is not UTF-8"));
    };
    let output = json_output(case, response)?;
    output[field].as_str().map(str::to_owned).ok_or_else(|| {
        Failure::new(
            Fault::WrongAnswer,
            format!("no text `{field}` in {}", compare::brief(&output)),
        )
    })
}

fn unparseable(response: &Response, why: &str) -> Failure {
    let stdout = compare::brief(&String::from_utf8_lossy(&response.stdout));
    Failure::new(Fault::UnparseableOutput, format!("standard output {why}: {stdout:?}"))
}

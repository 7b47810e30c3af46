//! `--update`: taking a response as the new baseline of a case of ours.

use serde_json::Value;

use super::case::{Case, Kind};
use super::judge::{self, Failure};
use crate::error;
use crate::implementation::Response;

/// Rewrites the baseline, where it is a whole file of output. Verdicts, codes, statement states
/// and exit codes say what a case is for, so only a person changes those.
pub(crate) fn baseline(case: &Case, response: &Response) -> Result<(), Failure> {
    let expect = &case.expect;
    let is_whole_file = expect.baseline_pointer.is_none()
        && expect.baseline_field.is_none()
        && expect.fields.is_none()
        && expect.ignore.is_empty();
    if !case.is_ours() || !is_whole_file || case.exit_code() != response.exit_code {
        return Ok(());
    }
    let text = match expect.kind {
        Kind::Text | Kind::JsonFieldText => judge::text_output(case, response)?,
        Kind::JsonSubset => {
            let (mut output, path) = (judge::json_output(case, response)?, case.baseline_path()?);
            if path.exists() {
                narrow(&mut output, &error::read_json(&path)?);
            }
            format!("{output:#}\n")
        }
        Kind::ExitOnly | Kind::Phrases | Kind::VerdictCodes | Kind::StatementStates => {
            return Ok(());
        }
    };
    Ok(error::write(&case.baseline_path()?, &text)?)
}

/// Keeps only the members that the old baseline named, so that it stays a projection.
fn narrow(output: &mut Value, old: &Value) {
    match (output, old) {
        (Value::Object(members), Value::Object(named)) => {
            members.retain(|name, member| named.get(name).map(|old| narrow(member, old)).is_some());
        }
        (Value::Array(items), Value::Array(old)) => {
            for (index, item) in items.iter_mut().enumerate() {
                if let Some(old) = old.get(index).or(old.last()) {
                    narrow(item, old);
                }
            }
        }
        _ => {}
    }
}

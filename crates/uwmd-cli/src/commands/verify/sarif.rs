//! `--format sarif`: a SARIF 2.1.0 log. The results come before the rules that they name, so that
//! the log can be written as the files are checked.

use std::collections::BTreeSet;
use std::path::{MAIN_SEPARATOR, Path};

use serde_json::{Value, json};
use uwmd_parse::{Code, Finding, Location, Rule, Severity, Verdict};

use super::format::unexplained;
use super::subject::{Body, Subject};
use super::tally::Tally;
use crate::commands::explain;
use crate::exit::{Exit, Failure};
use crate::{output, text};

pub(super) const START: &str = concat!(
    r#"{"$schema":"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"#,
    r#"sarif-schema-2.1.0.json","version":"2.1.0","runs":[{"results":["#
);

/// Stands in for a code where a check has none, since readers of SARIF want a rule for each result.
const NOT_VERIFIED: Rule = Rule::warning("not-verified", "uwmd")
    .checks("Every claim of the deal could be checked, and holds.")
    .why("A claim that was not checked is not known to be true.")
    .mend("Supply what the message says is missing.");

/// A file's results with commas between them. Each one's code is added to `codes`.
pub(super) fn results(subject: &Subject, codes: &mut Vec<Code>) -> Result<String, Failure> {
    let mut results = Vec::new();
    let mut add = |code: &Code, mut result: Value| {
        result["ruleId"] = json!(code);
        codes.push(code.clone());
        results.push(result);
    };
    for (file, report) in subject.deals() {
        report.findings().for_each(|finding| add(finding.code(), of_finding(&file, finding)));
        for check in unexplained(report) {
            let is_failed = check.verdict() == Some(Verdict::Failed);
            let severity = if is_failed { Severity::Error } else { Severity::Warning };
            let text = format!("{}: {}", check.name(), check.detail());
            add(&Code::new(NOT_VERIFIED.code()), result(severity, &text, place(&file, None)));
        }
        for flag in report.validation().into_iter().flat_map(|it| it.deal_flags()) {
            let place = place(&file, Some(flag.location()));
            let mut result = result(Severity::Info, flag.message(), place);
            result["properties"] = json!({ "dealFlag": flag.band().to_string() });
            add(flag.code(), result);
        }
    }
    for finding in subject.own_findings() {
        add(finding.code(), of_finding(&subject.file, finding));
    }
    if let Body::Unchecked { error, .. } = &subject.body {
        add(error.code(), result(Severity::Error, error.message(), place(&subject.file, None)));
    }
    Ok(results.iter().map(output::to_json).collect::<Result<Vec<_>, _>>()?.join(",\n"))
}

fn result(severity: Severity, text: &str, place: Value) -> Value {
    json!({ "level": level(severity), "message": message(text), "locations": [place] })
}

fn of_finding(file: &str, finding: &Finding) -> Value {
    let text = text::with_figures(finding);
    let mut result = result(finding.severity(), &text, place(file, finding.location()));
    let related = finding.related().iter().enumerate().map(|(id, other)| {
        let mut place = place(file, Some(other.location()));
        (place["id"], place["message"]) = (json!(id), message(other.label()));
        place
    });
    if !finding.related().is_empty() {
        result["relatedLocations"] = related.collect();
    }
    let properties =
        [("section", finding.section()), ("field", finding.field()), ("remedy", finding.remedy())];
    for (name, value) in properties.into_iter().filter(|(_, value)| value.is_some()) {
        result["properties"][name] = json!(value);
    }
    result
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "note",
    }
}

/// A viewer would show `[text](target)` from a deal as a link.
fn message(text: &str) -> Value {
    json!({ "text": text.replace("](", "] (") })
}

fn place(file: &str, at: Option<&Location>) -> Value {
    let file = at.and_then(Location::file).unwrap_or(file);
    let mut physical = json!({ "artifactLocation": { "uri": uri(file) } });
    if let Some(at) = at {
        let ((line, span), column) = (at.source_line(), at.column());
        let end = column + line[span].chars().count();
        physical["region"] =
            json!({ "startLine": at.line(), "startColumn": column, "endColumn": end });
    }
    json!({ "physicalLocation": physical })
}

/// A relative path stays relative, which is how code scanning finds a repository's files.
fn uri(file: &str) -> String {
    let (is_absolute, path) = (Path::new(file).is_absolute(), file.replace(MAIN_SEPARATOR, "/"));
    let escape = |byte: u8| match byte {
        b':' if is_absolute => ":".to_owned(),
        _ if byte.is_ascii_alphanumeric() || b"-._~/".contains(&byte) => char::from(byte).into(),
        _ => format!("%{byte:02X}"),
    };
    let path: String = path.trim_start_matches("./").bytes().map(escape).collect();
    if is_absolute { format!("file:///{}", path.trim_start_matches('/')) } else { path }
}

/// The codes of the results so far.
#[derive(Default)]
pub(super) struct Log(BTreeSet<Code>);

impl Log {
    /// Notes the codes of a file's results, and gives what must be written before them.
    pub(super) fn admit(&mut self, codes: Vec<Code>) -> &'static str {
        let lead = if self.0.is_empty() { "\n" } else { ",\n" };
        self.0.extend(codes);
        lead
    }

    /// The rest of the log.
    pub(super) fn end(self, tally: &Tally) -> Result<String, Failure> {
        let known = explain::rules();
        let rules = self.0.iter().map(|code| {
            let mut known = known.iter().copied().chain([&NOT_VERIFIED]);
            // A module's codes are in no catalogue.
            known.find(|rule| code == rule.code()).map_or_else(|| json!({ "id": code }), describe)
        });
        let rules: Vec<_> = rules.collect();
        let version = env!("CARGO_PKG_VERSION");
        let tool = json!({ "driver": { "name": "uwmd", "version": version, "rules": rules } });
        let skips = tally.skips().map(|text| json!({ "level": "note", "message": message(&text) }));
        let invocation = json!({
            "executionSuccessful": tally.exit().is_some_and(|exit| exit != Exit::Trouble),
            "toolExecutionNotifications": skips.collect::<Vec<_>>(),
        });
        let (tool, invocation) = (output::to_json(&tool)?, output::to_json(&invocation)?);
        let columns = r#""columnKind":"unicodeCodePoints""#;
        Ok(format!("\n],{columns},\"invocations\":[{invocation}],\"tool\":{tool}}}]}}\n"))
    }
}

fn describe(rule: &Rule) -> Value {
    json!({
        "id": rule.code(),
        "shortDescription": message(rule.summary()),
        "fullDescription": message(rule.rationale()),
        "help": message(rule.remedy()),
        "defaultConfiguration": { "level": level(rule.severity()) },
        "properties": { "reference": rule.reference() },
    })
}

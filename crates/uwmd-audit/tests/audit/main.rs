//! The audit, through its public interface.

mod codes;
mod consistent;
mod conventions;
mod culprits;
mod public;
mod rates;
mod readings;
mod shapes;

use uwmd_audit::{Prior, audit};
use uwmd_parse::{Document, Finding};

/// A deal from `section [variant=…] {json}` blocks between semicolons. The section `quick` is the frontmatter's
/// metrics, as `name: value` pairs between commas.
fn deal(sketch: &str) -> String {
    let (mut front, mut blocks) = (String::new(), String::new());
    for line in sketch.split(';').map(str::trim).filter(|line| !line.is_empty()) {
        match (line.strip_prefix("quick "), line.find('{')) {
            (Some(metrics), _) => {
                front = format!("quick_metrics:\n  {}\n", metrics.replace(", ", "\n  "))
            }
            (None, brace) => {
                let (head, body) = line.split_at(brace.unwrap_or(0));
                blocks += &format!("```json uw:section={}\n{body}\n```\n", head.trim());
            }
        }
    }
    format!("---\nuw_version: \"3.0\"\n{front}---\n{blocks}")
}

#[cfg(test)]
fn findings_in(text: &str) -> Vec<Finding> {
    let deal = Document::parse(text).unwrap();
    audit(&deal, &Prior::new().with_validation([])).findings().to_vec()
}

fn findings(sketch: &str) -> Vec<Finding> {
    findings_in(&deal(sketch))
}

/// Each finding as `code severity field`.
fn summary(findings: &[Finding]) -> Vec<String> {
    let line =
        |it: &Finding| format!("{} {} {}", it.code(), it.severity(), it.field().unwrap_or(""));
    findings.iter().map(line).collect()
}

//! Projections: the part of a response that a baseline speaks of.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::{Value, json};

use super::old::outline;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Projection {
    IssueCodeSeveritySet,
    IssueCodes,
    SectionVerification,
    ReceiptVerification,
    PropertyCashFlowAssembly,
    ReceiptResults,
    DealOutline,
}

impl Projection {
    pub(crate) fn apply(self, output: &Value) -> Value {
        let refused_code = &output["error"]["code"];
        match self {
            Self::IssueCodeSeveritySet if refused_code.is_null() => json!({
                "overall_status": output["overall_status"],
                "stage_readiness": output["stage_readiness"],
                "issues": code_set(&output["issues"], "severity"),
                "deal_flags": code_set(&output["deal_flags"], "band"),
            }),
            Self::IssueCodeSeveritySet => json!({ "refused_code": refused_code }),
            Self::IssueCodes => {
                let lists = ["/issues", "/findings", "/modules/0/errors"];
                let issues = lists.iter().find_map(|list| output.pointer(list));
                json!({
                    "verdict": output["verdict"],
                    "codes": column(issues.unwrap_or(&Value::Null), "code"),
                    "refused_code": refused_code,
                })
            }
            Self::SectionVerification => {
                let verification = &output["verification"];
                json!({
                    "verdict": verification.get("verdict").unwrap_or(&output["status"]),
                    "codes": column(&verification["issues"], "code"),
                    "refused_code": refused_code,
                })
            }
            Self::ReceiptVerification => {
                let mut ids = column(&output["recomputed"], "calc_id");
                ids.sort_by(|a, b| a.as_str().cmp(&b.as_str()));
                json!({
                    "verdict": output["verdict"],
                    "codes": column(&output["issues"], "code"),
                    "refused_code": refused_code,
                    "recomputed_ids": ids,
                })
            }
            Self::PropertyCashFlowAssembly => assembly(output),
            Self::ReceiptResults => rows(&output["computation"]["results"])
                .iter()
                .filter_map(|row| Some((row["calc_id"].as_str()?, row["value"].clone())))
                .collect(),
            Self::DealOutline => output["content"].as_str().map_or(output.clone(), outline::of),
        }
    }
}

fn assembly(output: &Value) -> Value {
    if let Some(error) = output.get("error") {
        return json!({
            "error_code": error["code"],
            "reason": error["reason"],
            "pointer": error["pointer"],
            "lease_up_verdict": error["evidence"]["lease_up"]["evidence"]["verification"]["verdict"],
        });
    }
    let paths = column(&output["bindings"], "source_path");
    // A lease-up row is addressed as `lease_up_schedule.schedule@<period>.<member>`.
    let periods: Vec<_> = paths
        .iter()
        .filter_map(|path| path.as_str()?.split_once('@')?.1.split('.').next())
        .collect();
    json!({
        "amounts": column(&output["series"]["series"], "amount"),
        "dates": column(&output["series"]["series"], "date"),
        "cell_count": output["cells"].as_array().map(Vec::len),
        "source_paths": paths,
        "source_periods": periods,
        "sale_deductions": output["sale_deductions"],
        "net_sale_proceeds": output["net_sale_proceeds"],
    })
}

pub(crate) fn rows(array: &Value) -> &[Value] {
    array.as_array().map_or(&[], Vec::as_slice)
}

fn column<'a>(array: &'a Value, name: &str) -> Vec<&'a Value> {
    rows(array).iter().map(|row| &row[name]).collect()
}

/// The distinct pairs of a code and its `grade`, sorted.
fn code_set(array: &Value, grade: &str) -> Vec<Value> {
    let pairs: BTreeSet<_> =
        rows(array).iter().map(|row| (row["code"].as_str(), row[grade].as_str())).collect();
    pairs.into_iter().map(|(code, value)| json!({ "code": code, grade: value })).collect()
}

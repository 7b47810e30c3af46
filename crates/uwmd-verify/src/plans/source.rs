//! The blocks that a plan names, and the dated series that is made from them.

use serde::{Serialize, Serializer};
use uwmd_calc::CalcErrorKind;
use uwmd_calc::cash_flow::{DatedFlow, DayCount};
use uwmd_parse::{Block, Date, Document, Figure, Unresolved};

use crate::protocol::{Category, ProtocolError};

/// The block with exactly this variant key: a plan never falls back on `base` or a role.
pub(crate) fn exact_variant<'a>(
    deal: &'a Document,
    section: &str,
    variant: &str,
) -> Result<Block<'a>, ProtocolError> {
    let blocks = deal.section(section).ok_or(Unresolved::NoSuchVariant);
    blocks.and_then(|blocks| blocks.select_input(Some(variant), None)).map_err(|cause| {
        let message = format!("`{section}` has no usable variant `{variant}`: {cause}");
        ProtocolError::new(Category::Calc, CalcErrorKind::PeriodSelection.code(), message)
            .with_pointer(source_pointer(section, variant))
    })
}

/// How a refusal names a block: `sections.lease_up_schedule["base"]`.
pub(crate) fn source_pointer(section: &str, variant: &str) -> String {
    format!("sections.{section}[{}]", serde_json::Value::from(variant))
}

/// The payload of a `cash_flow_series` block, made of amounts that a deal states elsewhere.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct Candidate {
    pub(crate) label: &'static str,
    pub(crate) day_count: DayCount,
    #[serde(serialize_with = "series_rows")]
    pub(crate) series: Vec<Sourced>,
}

impl Candidate {
    pub(crate) fn flows(&self) -> Vec<DatedFlow> {
        self.series.iter().map(|row| DatedFlow::new(row.date, row.amount.0)).collect()
    }
}

/// An amount, copied exactly, with its cash date and the path that it was copied from.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct Sourced {
    pub(crate) source_path: String,
    pub(crate) date: Date,
    pub(crate) amount: Figure,
}

fn series_rows<S: Serializer>(rows: &[Sourced], serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Row<'a> {
        date: Date,
        amount: Figure,
        kind: &'static str,
        label: &'a str,
    }
    serializer.collect_seq(rows.iter().map(|row| Row {
        date: row.date,
        amount: row.amount,
        kind: "other",
        label: &row.source_path,
    }))
}

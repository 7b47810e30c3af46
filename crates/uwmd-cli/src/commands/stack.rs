//! The capital stack, lease-up and property cash flows.

use std::fmt::Display;
use std::path::PathBuf;

use clap::{Args, Subcommand};
use serde::Serialize;
use uwmd_parse::{Document, JsonFile};
use uwmd_verify::lease_up::ProjectionPlan;
use uwmd_verify::protocol::{ProtocolError, SectionReport};
use uwmd_verify::{assembly, capital_stack, lease_up};

use super::args::{DealArgs, SectionArgs};
use crate::exit::{Exit, Outcome};
use crate::{files, output};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Recompute the capital stack's coverage, leverage and cost
    VerifyCapitalStack(SectionArgs),
    /// Recompute a lease-up schedule's cash flows and occupancy
    VerifyLeaseUp(SectionArgs),
    /// Put a verified lease-up's amounts on the cash dates of a plan
    ProjectLeaseUp(PlanArgs),
    /// Assemble and check a property's unlevered cash flow by a plan
    VerifyPropertyCashFlows(PlanArgs),
}

#[derive(Args)]
pub(crate) struct PlanArgs {
    #[command(flatten)]
    deal: DealArgs,
    /// The plan, a JSON file
    plan: PathBuf,
}

impl Command {
    pub(crate) fn run(self) -> Outcome {
        match self {
            Self::VerifyCapitalStack(args) => section(&args, capital_stack::verify),
            Self::VerifyLeaseUp(args) => section(&args, lease_up::verify),
            Self::ProjectLeaseUp(args) => {
                args.run(|deal, plan| lease_up::project(deal, &ProjectionPlan::read(plan)?))
            }
            Self::VerifyPropertyCashFlows(args) => {
                args.run(|deal, plan| assembly::assemble(deal, &assembly::Plan::read(plan)?))
            }
        }
    }
}

fn section<V: Serialize>(
    args: &SectionArgs,
    verify: fn(&Document, Option<&str>) -> Result<SectionReport<V>, ProtocolError>,
) -> Outcome {
    let report = verify(&files::deal(&args.deal.file)?, args.variant.as_deref())?;
    output::json(&report)?;
    Ok(Exit::of_protocol(report.verdict()))
}

impl PlanArgs {
    /// Prints the result, or `{ "error": … }` with a refusal that carries its own evidence.
    fn run<T: Serialize, E: Serialize + Display>(
        &self,
        apply: fn(&Document, &JsonFile) -> Result<T, E>,
    ) -> Outcome {
        #[derive(Serialize)]
        struct Refused<E> {
            error: E,
        }
        match apply(&files::deal(&self.deal.file)?, &files::json(&self.plan)?) {
            Ok(result) => output::json(&result).map(|()| Exit::Success),
            Err(error) => {
                output::complain(&error.to_string());
                output::json(&Refused { error }).map(|()| Exit::Failed)
            }
        }
    }
}

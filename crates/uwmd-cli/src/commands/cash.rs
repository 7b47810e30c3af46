//! Dated cash: series, waterfalls and reserves.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use uwmd_parse::{JsonFile, Verdict};
use uwmd_verify::{Options, cash_flows, reserves, waterfall};

use super::args::{DealArgs, SectionArgs};
use crate::exit::{Exit, Failure, Outcome};
use crate::{files, output};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Recompute the total, multiple, XNPV and XIRR that a cash-flow series states
    #[command(name = "verify-cash-flows")]
    CashFlows(SectionArgs),
    /// Run a waterfall tier by tier and compare what it states
    #[command(name = "verify-waterfall")]
    Waterfall(SectionArgs),
    /// Roll every reserve account forward and compare its balances
    #[command(name = "verify-reserve-accounts")]
    ReserveAccounts(DealArgs),
    /// Check a plan that binds reserve draws to the expenditure that they paid
    #[command(name = "verify-reserve-draws")]
    ReserveDraws {
        #[command(flatten)]
        deal: DealArgs,
        /// The binding plan, as JSON; without one nothing is checked
        plan: Option<PathBuf>,
    },
}

impl Command {
    pub(crate) fn run(self) -> Outcome {
        match self {
            Self::CashFlows(SectionArgs { deal, variant }) => {
                let report = cash_flows::verify(&files::deal(&deal.file)?, variant.as_deref())?;
                output::json(&report)?;
                Ok(Exit::of_protocol(report.section().verdict()))
            }
            Self::Waterfall(SectionArgs { deal, variant }) => {
                let report = waterfall::verify(&files::deal(&deal.file)?, variant.as_deref())?;
                output::json(&report)?;
                Ok(Exit::of_protocol(report.verdict()))
            }
            Self::ReserveAccounts(deal) => {
                let deal = files::deal(&deal.file)?;
                let result = reserves::verify_accounts(&deal);
                output::json(&result)?;
                Ok(reserve_exit(result.verdict()))
            }
            Self::ReserveDraws { deal, plan } => {
                let deal = files::deal(&deal.file)?;
                let plan = plan.as_deref().map(files::json).transpose()?;
                let result = reserves::verify_draws(&deal, plan.as_ref().map(JsonFile::root));
                output::json(&result)?;
                Ok(reserve_exit(result.verdict()))
            }
        }
    }
}

/// Unlike the protocol's other commands, these two fail when they cannot verify (Protocol II.6a.2).
fn reserve_exit(verdict: Option<Verdict>) -> Exit {
    Exit::failed_if(verdict.is_some_and(|verdict| verdict != Verdict::Verified))
}

/// The flags that `uwmd verify` takes for plans.
#[derive(Args)]
#[command(next_help_heading = "Plans")]
pub(crate) struct PlanFlags {
    /// Also check this plan, which ties reserve draws to the expenditure that they paid
    #[arg(long, value_name = "FILE", conflicts_with = "integrity")]
    draw_plan: Vec<PathBuf>,
    /// Also check this plan, which accounts for the property's cash from purchase to sale
    #[arg(long, value_name = "FILE", conflicts_with = "integrity")]
    cash_flow_plan: Vec<PathBuf>,
}

impl PlanFlags {
    /// Adds the plans that the flags name.
    pub(crate) fn apply(&self, mut options: Options) -> Result<Options, Failure> {
        for path in &self.draw_plan {
            options = options.with_draw_plan(files::side_json(path)?);
        }
        for path in &self.cash_flow_plan {
            options = options.with_cash_flow_plan(files::side_json(path)?);
        }
        Ok(options)
    }
}

//! The Reader tier: `manifest` and `parse`.

use clap::Subcommand;
use serde::Serialize;
use uwmd_exchange::convert::Descriptor;
use uwmd_parse::{AssetClass, FORMAT_VERSION};

use super::args::DealArgs;
use crate::exit::{Exit, Outcome};
use crate::{files, output};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Print a deal's frontmatter and sections as JSON
    Parse(DealArgs),
    /// Print the tier, profiles and capabilities that this program claims, as JSON
    Manifest {
        /// Print JSON, as this command always does
        #[arg(long)]
        json: bool,
    },
}

impl Command {
    pub(crate) fn run(self) -> Outcome {
        match self {
            Self::Parse(deal) => output::json(&files::deal(&deal.file)?.projection())?,
            Self::Manifest { .. } => output::json(&MANIFEST)?,
        }
        Ok(Exit::Success)
    }
}

/// The self-declaration of Protocol I.4.
#[derive(Serialize)]
struct Manifest {
    id: &'static str,
    name: &'static str,
    version: &'static str,
    protocol_version: &'static str,
    format_version: &'static str,
    tier: &'static str,
    profiles: &'static [&'static str],
    capabilities: &'static [&'static str],
    representations: &'static [Descriptor],
    supported_locales: &'static [&'static str],
    asset_classes: &'static [AssetClass],
    role: &'static str,
}

/// The profiles of Protocol II.3 that this program claims, and that a module may require.
pub(super) const PROFILES: &[&str] = &[
    "module",
    "integrity",
    "representations",
    "portfolio",
    "sensitivity",
    "stochastic",
    "pro-forma",
    "document-facts",
];

const MANIFEST: Manifest = Manifest {
    id: "uwmd-rs",
    name: "uwmd",
    version: env!("CARGO_PKG_VERSION"),
    protocol_version: uwmd_verify::protocol::VERSION,
    format_version: FORMAT_VERSION,
    tier: "verifier",
    profiles: PROFILES,
    capabilities: &[
        "parse",
        "validate",
        "render-json",
        "render-csv",
        "render-summary",
        "render-chat",
        "edit-frontmatter",
        "edit-replace",
        "edit-supersede",
        "capability-verify",
        "calc-evaluate",
        "calc-deterministic",
        "calc-cash-flow",
        "calc-sensitivity",
        "calc-stochastic",
        "module-load",
        "module-signature-verification",
        "integrity",
        "signing",
        "document-signature-verification",
        "verify-metrics",
        "verify-cash-flows",
        "verify-property-cash-flows",
        "verify-waterfall",
        "verify-capital-stack",
        "verify-lease-up",
        "verify-receipts",
        "verify-reserve-accounts",
        "verify-reserve-draws",
        "pro-forma-verify",
        "portfolio-relationships",
    ],
    representations: Descriptor::ALL,
    supported_locales: uwmd_render::LOCALES,
    asset_classes: AssetClass::ALL,
    role: "cli",
};

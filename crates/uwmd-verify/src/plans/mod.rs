//! Plans that come in files of their own, beside the deal (Protocol VIII.9.6 and VIII.12).

pub(crate) mod shape;
pub(crate) mod source;

use std::sync::Arc;

use uwmd_parse::{Document, JsonFile};

use crate::{Check, Options, assembly, reserves};

#[derive(Debug, Clone, Default)]
pub(crate) struct Settings {
    draws: Vec<Arc<JsonFile>>,
    cash_flows: Vec<Arc<JsonFile>>,
}

impl Options {
    /// Also checks a plan that ties reserve draws to the expenditure that they paid, as
    /// [`reserves::verify_draws`] does. Each plan that is added is checked by itself.
    pub fn with_draw_plan(mut self, plan: JsonFile) -> Self {
        self.plans.draws.push(Arc::new(plan));
        self
    }

    /// Also checks a plan of the property's unlevered cash flow, as [`assembly::assemble`] does.
    /// Each plan that is added is checked by itself.
    pub fn with_cash_flow_plan(mut self, plan: JsonFile) -> Self {
        self.plans.cash_flows.push(Arc::new(plan));
        self
    }
}

/// One check for each plan.
pub(crate) fn check(deal: &Document, options: &Options, checks: &mut Vec<Check>) {
    let Settings { draws, cash_flows } = &options.plans;
    if draws.is_empty() {
        checks.extend(reserves::check_draws(deal, None));
    }
    checks.extend(draws.iter().filter_map(|plan| reserves::check_draws(deal, Some(plan.root()))));
    checks.extend(cash_flows.iter().map(|plan| assembly::check(deal, plan)));
}

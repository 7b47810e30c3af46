//! What every rule is built from: stated figures as intervals, formulas over them, a ledger of
//! identities, and the search for the one figure that breaks several.

mod blame;
mod evaluate;
mod explain;
mod expr;
mod interval;
mod ledger;
mod memo;
mod part;
mod precision;
mod quantity;
mod rounding;
mod search;
mod working;

pub(crate) use blame::conclude;
pub(crate) use explain::UNIT;
pub(crate) use expr::Expr;
pub(crate) use ledger::{Force, Ledger, Way};
pub(crate) use part::{Part, pieces};
pub(crate) use precision::Precision;

//! The expression language (Protocol VIII.1 to VIII.6).
//!
//! An [`Expression`] is parsed once. Binding it to a [`Context`] looks each path up once, and the
//! [`Bound`] expression can then be evaluated, explained, or swept over many values of some paths.
//!
//! ````
//! use uwmd_calc::expr::{Context, Expression, Reference, Scalar};
//! use uwmd_parse::Document;
//!
//! let deal = Document::parse(
//!     r#"---
//! uw_version: "3.0"
//! ---
//! ```json uw:section=noi_model
//! { "net_operating_income": 600000 }
//! ```
//! ```json uw:section=dcf
//! { "exit_cap_rate": 0.06 }
//! ```
//! "#,
//! )?;
//! let exit_value = Expression::parse("noi_model.net_operating_income / dcf.exit_cap_rate")?;
//! let context = Context::new(&deal);
//! let bound = exit_value.bind(&context);
//! assert_eq!(bound.evaluate()?, Scalar::Number(10_000_000.0));
//! assert_eq!(bound.explain().working(), "600,000 ÷ 0.06");
//!
//! let mut sweep = bound.vary(&[Reference::parse("dcf.exit_cap_rate")?]);
//! assert_eq!(sweep.evaluate(&[0.05])?, Scalar::Number(12_000_000.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ````

mod bound;
mod calculation;
mod context;
mod eval;
mod explain;
mod functions;
mod parser;
mod reference;
mod scalar;
mod syntax;

use std::fmt;

use uwmd_parse::Role;

pub use bound::{Bound, Input, Sweep};
pub use calculation::Calculation;
pub use context::Context;
pub use explain::Explanation;
pub use reference::Reference;
pub use scalar::Scalar;

use crate::CalcError;

/// A parsed expression. It displays as its text.
#[derive(Debug, Clone)]
pub struct Expression {
    text: String,
    /// Operands come before their operation, so the last node is the whole.
    nodes: Vec<syntax::Node>,
    references: Vec<Reference>,
    roles: Vec<(String, Role)>,
}

impl Expression {
    /// Reads `text` by the grammar of Protocol VIII.1.
    ///
    /// # Errors
    /// `CALC-PARSE-001` for anything outside the grammar. `CALC-LIMIT-001` for more than 16,384
    /// bytes, 1,024 operands and operations, or 128 levels of nesting.
    pub fn parse(text: &str) -> Result<Self, CalcError> {
        parser::parse(text)
    }

    /// Prefers the block with `role` among the variants of `section`, as a declaration's
    /// `section_roles` does (Protocol VIII.2).
    #[must_use]
    pub fn with_role(mut self, section: &str, role: Role) -> Self {
        self.roles.push((section.to_owned(), role));
        self
    }

    /// Every path that the expression can read, in either branch of a condition: each once, in the
    /// order written.
    pub fn references(&self) -> &[Reference] {
        &self.references
    }

    /// Looks up every path. One that is refused matters only if an evaluation comes to read it.
    pub fn bind<'a>(&'a self, context: &'a Context<'a>) -> Bound<'a> {
        Bound::new(self, context)
    }

    pub(crate) fn role(&self, section: &str) -> Option<Role> {
        self.roles.iter().rfind(|(id, _)| id == section).map(|&(_, role)| role)
    }

    /// About how many steps one evaluation takes.
    pub(crate) fn cost(&self) -> u64 {
        let cost = |node: &syntax::Node| match &node.form {
            syntax::Form::Call(Ok(function), arguments) => 1 + function.passes() * arguments.len(),
            _ => 1,
        };
        self.nodes.iter().map(cost).sum::<usize>() as u64
    }

    fn root(&self) -> usize {
        self.nodes.len() - 1
    }
}

impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

//! What the paths of an expression stand for (Protocol VIII.2 and VIII.2a).

use std::collections::{BTreeMap, HashMap};

use uwmd_parse::period::{Period, Row, Series};
use uwmd_parse::{Block, Document, Role, SectionKind, Value};

use super::scalar::Operand;
use super::{Reference, Scalar};
use crate::cash_flow::Declaration;
use crate::{CalcError, CalcErrorKind};

/// A refusal names no more variants than this, so that many refusals stay small.
const MOST_NAMED: usize = 50;

/// Names that no path passes through, whatever the deal holds there.
const BLOCKED: [&str; 3] = ["constructor", "prototype", "__proto__"];

/// A deal, and what the caller adds to it. The default has no deal.
///
/// A path is looked for among the overrides, then the frontmatter, the sections and the earlier
/// results. One that is found nowhere is `null`.
#[derive(Debug, Clone, Default)]
pub struct Context<'a> {
    deal: Option<&'a Document>,
    variants: BTreeMap<String, String>,
    overrides: BTreeMap<Reference, Scalar>,
    results: BTreeMap<String, Scalar>,
}

impl<'a> Context<'a> {
    /// The deal as it stands.
    pub fn new(deal: &'a Document) -> Self {
        Self { deal: Some(deal), ..Self::default() }
    }

    /// Reads exactly this variant of `section`, even a component, and refuses if there is none.
    pub fn set_variant(&mut self, section: &str, variant: &str) {
        self.variants.insert(section.to_owned(), variant.to_owned());
    }

    /// Shadows one whole path; [`Scalar::Null`] makes it absent. The deal is not changed.
    pub fn set_override(&mut self, path: Reference, value: Scalar) {
        self.overrides.insert(path, value);
    }

    /// Makes the result of an earlier calculation readable by its id.
    pub fn set_result(&mut self, id: &str, value: Scalar) {
        self.results.insert(id.to_owned(), value);
    }

    /// What the deal itself has at `path`, whatever shadows it.
    pub(crate) fn field(
        &self,
        path: &Reference,
        role: Option<Role>,
    ) -> Result<Option<Value<'a>>, CalcError> {
        Ok(Found::under(Resolver::new(self, None).start(path, role)?, path.leaf()).value)
    }

    /// A metric of the deal's dated cash flow, under the overrides of its rows' amounts, such as
    /// `cash_flow_series.series['7'].amount` (Protocol VIII.9.4).
    ///
    /// # Errors
    /// As [`Declaration::evaluate`]; `CALC-CF-SERIES` too without a deal, or for an amount that is
    /// overridden with no number.
    pub fn cash_flow_metric(&self, declaration: &Declaration) -> Result<f64, CalcError> {
        let refuse = |message: String| CalcErrorKind::Series.error(message);
        let flows = Series::DatedFlows;
        let amount = |(path, value): (&Reference, &Scalar)| {
            let [field, row, leaf] = path.members.as_slice() else { return None };
            let is_amount =
                path.head == flows.section() && field == flows.field() && leaf == "amount";
            let row = row.parse().ok().filter(|_| is_amount)?;
            let no_number = || refuse(format!("`{path}` is overridden with {value}"));
            Some(value.as_f64().map(|amount| (row, amount)).ok_or_else(no_number))
        };
        let amounts: Vec<_> = self.overrides.iter().filter_map(amount).collect::<Result<_, _>>()?;
        declaration.evaluate(self.deal.ok_or_else(|| refuse("there is no deal".into()))?, &amounts)
    }
}

/// What a path stands for, and where the deal states it.
#[derive(Debug, Clone)]
pub(super) struct Found<'a> {
    pub(super) operand: Operand<'a>,
    pub(super) value: Option<Value<'a>>,
}

impl<'a> Found<'a> {
    fn supplied(scalar: &'a Scalar) -> Self {
        Self { operand: scalar.into(), value: None }
    }

    fn under(start: Option<Value<'a>>, members: &[String]) -> Self {
        let value = members.iter().fold(start, |value, name| member(value?, name));
        Self { operand: value.map_or(Operand::Null, Operand::from), value }
    }
}

fn member<'a>(parent: Value<'a>, name: &str) -> Option<Value<'a>> {
    if parent.is_array() {
        let index: usize = name.parse().ok()?;
        return parent.items().nth(index).filter(|_| index.to_string() == name);
    }
    parent.get(name).filter(|_| !BLOCKED.contains(&name))
}

/// The rows of a series by period; `Err` holds the last of several that state one period.
type Index<'a> = HashMap<Period, Result<Value<'a>, Row<'a>>>;

/// Looks up the paths of one expression, reading each series once.
pub(super) struct Resolver<'c, 'a> {
    context: &'c Context<'a>,
    /// The block to read for its section, ahead of any selection.
    locked: Option<Block<'a>>,
    series: HashMap<Series, Result<Index<'a>, CalcError>>,
}

impl<'c, 'a> Resolver<'c, 'a> {
    pub(super) fn new(context: &'c Context<'a>, locked: Option<Block<'a>>) -> Self {
        Self { context, locked, series: HashMap::new() }
    }

    pub(super) fn resolve(
        &mut self,
        path: &Reference,
        role: Option<Role>,
    ) -> Result<Found<'c>, CalcError> {
        let context = self.context;
        // An override does not make a bad period reference good, so this comes first.
        path.period()?;
        if let Some(value) = context.overrides.get(path) {
            return Ok(Found::supplied(value));
        }
        let start = self.start(path, role)?;
        let is_free_name = start.is_none() && path.members.is_empty();
        let result = context.results.get(path.head()).filter(|_| is_free_name);
        Ok(result.map_or_else(|| Found::under(start, path.leaf()), Found::supplied))
    }

    /// The row, frontmatter value or block that a path starts from.
    fn start(
        &mut self,
        path: &Reference,
        role: Option<Role>,
    ) -> Result<Option<Value<'a>>, CalcError> {
        Ok(match path.period()? {
            Some((series, period)) => self.row(series, period)?,
            None if BLOCKED.contains(&path.head()) => None,
            None => match self.context.deal.and_then(|deal| deal.frontmatter().get(path.head())) {
                Some(value) => Some(value),
                None => {
                    self.block(path.head(), role, CalcErrorKind::Selection)?.map(Block::content)
                }
            },
        })
    }

    /// The block to read, or `None` for an absent section. A failure is refused as `refusal`.
    fn block(
        &self,
        id: &str,
        role: Option<Role>,
        refusal: CalcErrorKind,
    ) -> Result<Option<Block<'a>>, CalcError> {
        if let Some(block) = self.locked.filter(|block| block.section() == id) {
            return block.role().map(|_| Some(block)).map_err(|role| {
                refusal.error(format!("the role of `{id}` is invalid")).at(role.location())
            });
        }
        let section = self.context.deal.and_then(|deal| deal.section(id));
        let Some(section) = section.filter(|section| section.kind() == SectionKind::Ordinary)
        else {
            return Ok(None);
        };
        let variant = self.context.variants.get(id).map(String::as_str);
        section.select_input(variant, role).map(Some).map_err(|cause| {
            let found: Vec<_> = section.blocks().take(MOST_NAMED).map(Block::variant_key).collect();
            let more = if section.blocks().len() > MOST_NAMED { ", …" } else { "" };
            let message =
                format!("`{id}` does not resolve: {cause} (found: {}{more})", found.join(", "));
            let places = section.blocks().take(1).map(Block::location);
            places.fold(refusal.error(message), CalcError::at)
        })
    }

    fn row(&mut self, series: Series, period: Period) -> Result<Option<Value<'a>>, CalcError> {
        if !self.series.contains_key(&series) {
            let block = self.block(series.section(), None, CalcErrorKind::PeriodSelection);
            self.series.insert(series, block.and_then(|block| index(block, series)));
        }
        let row = self.series[&series].as_ref().map_err(CalcError::clone)?.get(&period).copied();
        row.transpose().map_err(|repeat| repeated(series, repeat))
    }
}

/// Reads every row, so that a malformed one refuses whichever period is asked for.
fn index(block: Option<Block<'_>>, series: Series) -> Result<Index<'_>, CalcError> {
    let (mut index, mut first_repeat) = (Index::new(), None);
    for row in block.into_iter().flat_map(|block| series.rows(block)) {
        let row = row.map_err(|fault| {
            let message = format!("in `{}`, {fault}", series.section());
            CalcErrorKind::MalformedPeriod.error(message).at(fault.value.location())
        })?;
        if index.insert(row.period, Ok(row.value)).is_some() {
            index.insert(row.period, Err(row));
            first_repeat.get_or_insert(row);
        }
    }
    let refused = first_repeat.filter(|_| !series.allows_repeats());
    refused.map_or(Ok(index), |repeat| Err(repeated(series, repeat)))
}

fn repeated(series: Series, row: Row<'_>) -> CalcError {
    let (section, field) = (series.section(), series.field());
    let message = format!("more than one row of `{section}.{field}` is for {}", row.period);
    CalcErrorKind::RepeatedPeriod.error(message).at(row.label.location())
}

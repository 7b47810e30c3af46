//! One calculation of the graph, with what it reads.

use std::collections::HashMap;

use uwmd_parse::{Document, Role, Value};

use crate::expr::{Calculation, Context, Reference, Scalar};
use crate::metrics::Metric;
use crate::{CalcError, CalcErrorKind};

/// A metric of the dictionary or a calculation of the deal's own, worked out.
#[derive(Debug, Clone)]
pub struct Output<'a> {
    id: &'a str,
    label: Option<&'a str>,
    entry: Option<Value<'a>>,
    formula: Option<String>,
    inputs: Vec<Input<'a>>,
    working: Option<String>,
    result: Result<Scalar, CalcError>,
}

/// A name that a formula reads, and what it stands for.
#[derive(Debug, Clone)]
pub struct Input<'a> {
    name: Reference,
    origin: Origin,
    field: Option<Value<'a>>,
    value: Option<Scalar>,
    is_used: bool,
}

/// Where an [`Input`] comes from.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// A path into the deal, which may lead nowhere.
    Field(Reference),
    /// The `value` that the calculation itself gives for the name.
    Constant,
    /// The result of the earlier calculation at this index of [`Graph::outputs`](super::Graph::outputs).
    Output(usize),
}

impl<'a> Input<'a> {
    /// The name as the formula has it.
    pub fn name(&self) -> &Reference {
        &self.name
    }

    /// Where it comes from.
    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    /// The place in the deal that states it, if one does.
    pub fn field(&self) -> Option<Value<'a>> {
        self.field
    }

    /// What the formula reads; `None` for a list, an object or a path that is refused.
    pub fn value(&self) -> Option<&Scalar> {
        self.value.as_ref()
    }

    /// False if only a branch that is not taken for this deal would read it.
    pub fn is_used(&self) -> bool {
        self.is_used
    }

    fn new(name: &Reference, origin: Origin, field: Option<Value<'a>>) -> Self {
        let value = field.map_or(Some(Scalar::Null), Scalar::from_value);
        Self { name: name.clone(), origin, field, value, is_used: true }
    }

    fn at(context: &Context<'a>, name: &Reference, path: Reference, role: Option<Role>) -> Self {
        match context.field(&path, role) {
            Ok(field) => Self::new(name, Origin::Field(path), field),
            Err(_) => Self { value: None, ..Self::new(name, Origin::Field(path), None) },
        }
    }

    /// What an entry of a custom calculation's `inputs` gives for `name` (Format 4.19): a live
    /// reference is read from the deal, and any other input has its own `value`.
    ///
    /// # Errors
    /// `CALC-PARSE-001` if its `source_ref` is no path.
    #[doc(hidden)]
    pub fn declared(
        deal: &'a Document,
        name: &Reference,
        entry: Value<'a>,
    ) -> Result<Self, CalcError> {
        let own = entry.stated("value");
        let is_frozen =
            own.is_some() && entry.get("is_live_ref").and_then(Value::as_bool) == Some(false);
        let Some(source) = entry.str_at("source_ref").filter(|_| !is_frozen) else {
            return Ok(Self::new(name, Origin::Constant, own));
        };
        let path = Reference::parse_field(source).map_err(|_| {
            CalcErrorKind::Parse.error(format!("`{source}` is not a path")).at(entry.location())
        })?;
        Ok(Self::at(&Context::new(deal), name, path, None))
    }
}

/// The index and result of each calculation so far that a later one can read, by id.
pub(super) type Earlier<'a> = HashMap<&'a str, (usize, Scalar)>;

impl<'a> Output<'a> {
    pub(super) fn of_metric(deal: &'a Document, metric: &'static Metric) -> Self {
        let calculation = (metric.expression())
            .and_then(|formula| Calculation::new(formula, None, Some(metric.round_to())));
        Self::new(deal, metric.id(), Some(metric.label()), None, calculation, &Earlier::new())
    }

    /// `None` for an entry with no id or no formula.
    pub(super) fn of_entry(
        deal: &'a Document,
        entry: Value<'a>,
        earlier: &Earlier<'a>,
    ) -> Option<Self> {
        let id = entry.str_at("calc_id").or_else(|| entry.str_at("id"))?;
        let calculation = Calculation::read_custom(entry)?;
        Some(Self::new(deal, id, entry.str_at("label"), Some(entry), calculation, earlier))
    }

    fn new(
        deal: &'a Document,
        id: &'a str,
        label: Option<&'a str>,
        entry: Option<Value<'a>>,
        calculation: Result<Calculation, CalcError>,
        earlier: &Earlier<'a>,
    ) -> Self {
        let formula = calculation.as_ref().ok().map(|it| it.expression().to_string());
        let result = Ok(Scalar::Null);
        let mut output =
            Self { id, label, entry, formula, inputs: Vec::new(), working: None, result };
        output.result = calculation.and_then(|it| output.work_out(deal, &it, earlier));
        output
    }

    fn work_out(
        &mut self,
        deal: &'a Document,
        calculation: &Calculation,
        earlier: &Earlier<'a>,
    ) -> Result<Scalar, CalcError> {
        let (expression, mut context) = (calculation.expression(), Context::new(deal));
        let entries = self.entry.and_then(|entry| entry.get("inputs")).into_iter();
        let entries = entries.flat_map(Value::items);
        let declared: HashMap<_, _> =
            entries.filter_map(|entry| Some((entry.str_at("variable")?, entry))).collect();
        let mut lacks_input = false;
        for name in expression.references() {
            let text = name.to_string();
            let input = if let Some(&entry) = declared.get(text.as_str()) {
                let input = Input::declared(deal, name, entry)?;
                let value = input.value.clone().unwrap_or(Scalar::Null);
                lacks_input |= value == Scalar::Null;
                context.set_override(name.clone(), value);
                input
            } else {
                let input = Input::at(&context, name, name.clone(), expression.role(name.head()));
                match earlier.get(text.as_str()).filter(|_| input.field.is_none()) {
                    Some((index, result)) => {
                        context.set_result(&text, result.clone());
                        Input {
                            origin: Origin::Output(*index),
                            value: Some(result.clone()),
                            ..input
                        }
                    }
                    None => input,
                }
            };
            self.inputs.push(input);
        }
        // A function may pass over an absent input, but Format 4.19 then leaves the result open.
        if lacks_input {
            return Ok(Scalar::Null);
        }
        let bound = expression.bind(&context);
        let used = bound.reachable(&[]);
        self.inputs.iter_mut().for_each(|input| input.is_used = used.contains(&&input.name));
        self.working = Some(bound.explain().working().to_owned());
        Ok(bound.evaluate()?.quantized(calculation.round_to()))
    }

    /// The id.
    pub fn id(&self) -> &'a str {
        self.id
    }

    /// The name for people, if it has one.
    pub fn label(&self) -> Option<&'a str> {
        self.label
    }

    /// The object of the deal that declares it; `None` for a metric of the dictionary.
    pub fn entry(&self) -> Option<Value<'a>> {
        self.entry
    }

    /// The formula; `None` if it cannot be read.
    pub fn formula(&self) -> Option<&str> {
        self.formula.as_deref()
    }

    /// Every name that the formula can read, in the order written.
    pub fn inputs(&self) -> &[Input<'a>] {
        &self.inputs
    }

    /// The formula with figures for its names, as [`Explanation::working`](crate::expr::Explanation::working).
    pub fn working(&self) -> Option<&str> {
        self.working.as_deref()
    }

    /// The rounded result.
    ///
    /// # Errors
    /// Gives the refusal, if the formula was refused.
    pub fn result(&self) -> Result<&Scalar, &CalcError> {
        self.result.as_ref()
    }
}

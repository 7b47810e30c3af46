//! Reading figures out of a deal.

use uwmd_parse::Value;

use super::expr::{Node, Stated};
use super::{Expr, Ledger, Precision};

/// A value of the deal, or the lack of one.
///
/// Its methods take *spellings*: field paths joined by `|`, of which the first that is stated and
/// not `null` is read.
#[derive(Clone, Copy)]
pub(crate) struct Part<'a> {
    pub(crate) ledger: &'a Ledger<'a>,
    pub(crate) value: Option<Value<'a>>,
}

impl<'a> Part<'a> {
    pub(crate) fn is_present(self) -> bool {
        self.value.is_some()
    }

    pub(crate) fn only_if(self, condition: bool) -> Self {
        Self { value: self.value.filter(|_| condition), ..self }
    }

    pub(crate) fn get(self, spellings: &str) -> Self {
        let find = |root: Value<'a>| {
            pieces(spellings, b'|').find_map(|path| {
                pieces(path, b'.').try_fold(root, Value::get).filter(|value| !value.is_null())
            })
        };
        Self { value: self.value.and_then(find), ..self }
    }

    pub(crate) fn text(self, spellings: &str) -> Option<&'a str> {
        self.get(spellings).value?.as_str()
    }

    pub(crate) fn items(self) -> impl Iterator<Item = Self> {
        let items = self.value.into_iter().flat_map(Value::items);
        items.map(move |item| Self { value: Some(item), ..self })
    }

    /// The objects of a list.
    pub(crate) fn rows(self, spellings: &str) -> Vec<Self> {
        self.get(spellings).items().filter(|row| row.value.is_some_and(Value::is_object)).collect()
    }

    /// The members of an object, less those that are `null` or annotations such as `_meta`.
    pub(crate) fn members(self) -> impl Iterator<Item = (&'a str, Self)> {
        let members = self.value.into_iter().flat_map(Value::members);
        members
            .filter(|(name, value)| !value.is_null() && !name.starts_with('_'))
            .map(move |(name, value)| (name, Self { value: Some(value), ..self }))
    }

    /// This value as a figure: a number, or an object's `value`, `total` or `amount`.
    pub(crate) fn figure(self, precision: Precision) -> Expr<'a> {
        let is_object = self.value.is_some_and(Value::is_object);
        let value = if is_object { self.get("value|total|amount").value } else { self.value };
        let stated = value.and_then(|value| {
            Some(Stated { value, number: value.as_f64()?, written: value.decimals()?, precision })
        });
        let id = stated.map(|stated| self.ledger.tree.borrow_mut().push(Node::Stated(stated)));
        Expr { ledger: self.ledger, id }
    }
}

/// As `str::split`, without the set-up that costs more than these short strings' search.
pub(crate) fn pieces(text: &str, separator: u8) -> impl Iterator<Item = &str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest?;
        let end = text.bytes().position(|byte| byte == separator).unwrap_or(text.len());
        rest = text.get(end + 1..);
        text.get(..end)
    })
}

macro_rules! readers {
    ($($method:ident: $precision:ident),*) => {
        impl<'a> Part<'a> {$(
            pub(crate) fn $method(self, spellings: &str) -> Expr<'a> {
                self.get(spellings).figure(Precision::$precision)
            }
        )*}
    };
}

readers!(
    count: Count, exact: Exact, amount: Amount, estimate: Estimate,
    rate: Rate, yield_: Yield, ratio: Ratio, multiple: Multiple
);

//! The tree of an expression, held flat: operands are indices of earlier nodes.

use std::ops::Range;

use super::Scalar;
use super::functions::Function;

#[derive(Debug, Clone)]
pub(super) struct Node {
    pub(super) form: Form,
    /// The bytes of the expression that spell this node.
    pub(super) span: Range<usize>,
}

#[derive(Debug, Clone)]
pub(super) enum Form {
    Literal(Scalar),
    /// An index among the expression's references.
    Read(usize),
    Negate(usize),
    Not(usize),
    Binary(Operator, [usize; 2]),
    /// The test, then the two branches.
    Conditional([usize; 3]),
    /// An unknown name is refused only if the call is reached.
    Call(Result<Function, Box<str>>, Box<[usize]>),
}

impl Form {
    pub(super) fn operands(&self) -> &[usize] {
        match self {
            Self::Literal(_) | Self::Read(_) => &[],
            Self::Negate(operand) | Self::Not(operand) => std::slice::from_ref(operand),
            Self::Binary(_, operands) => operands,
            Self::Conditional(operands) => operands,
            Self::Call(_, operands) => operands,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Operator {
    /// `&&` or `||`: the value of the left operand that settles the result.
    Logical {
        settled_by: bool,
    },
    /// `==` or `!=`: the result for equal operands.
    Equality {
        if_equal: bool,
    },
    Order(Order),
    Arithmetic(Arithmetic),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    Less,
    AtMost,
    Greater,
    AtLeast,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

/// How tightly an operator binds, from loosest to tightest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Precedence {
    Conditional,
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Unary,
}

/// Each operator's spelling, before any that it starts with.
pub(super) const OPERATORS: &[(&str, Operator)] = &[
    ("||", Operator::Logical { settled_by: true }),
    ("&&", Operator::Logical { settled_by: false }),
    ("==", Operator::Equality { if_equal: true }),
    ("!=", Operator::Equality { if_equal: false }),
    ("<=", Operator::Order(Order::AtMost)),
    (">=", Operator::Order(Order::AtLeast)),
    ("<", Operator::Order(Order::Less)),
    (">", Operator::Order(Order::Greater)),
    ("+", Operator::Arithmetic(Arithmetic::Add)),
    ("-", Operator::Arithmetic(Arithmetic::Subtract)),
    ("*", Operator::Arithmetic(Arithmetic::Multiply)),
    ("/", Operator::Arithmetic(Arithmetic::Divide)),
    ("%", Operator::Arithmetic(Arithmetic::Remainder)),
];

impl Operator {
    pub(super) fn precedence(self) -> Precedence {
        match self {
            Self::Logical { settled_by: true } => Precedence::Or,
            Self::Logical { settled_by: false } => Precedence::And,
            Self::Equality { .. } | Self::Order(_) => Precedence::Comparison,
            Self::Arithmetic(Arithmetic::Add | Arithmetic::Subtract) => Precedence::Sum,
            Self::Arithmetic(_) => Precedence::Product,
        }
    }

    pub(super) fn spelling(self) -> &'static str {
        OPERATORS.iter().find(|entry| entry.1 == self).map_or("", |entry| entry.0)
    }
}

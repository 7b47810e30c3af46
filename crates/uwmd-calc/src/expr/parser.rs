//! The grammar of Protocol VIII.1.

use super::functions::Function;
use super::reference::{Selector, identifier_len};
use super::syntax::{Form, Node, OPERATORS, Operator, Precedence};
use super::{Expression, Reference, Scalar};
use crate::{CalcError, CalcErrorKind};

const MOST_BYTES: usize = 16_384;
/// With no loops and no variables, this bounds the work of an evaluation and its depth.
const MOST_NODES: usize = 1_024;
const MOST_NESTING: usize = 128;

type Parsed<T = usize> = Result<T, CalcError>;

pub(super) fn parse(text: &str) -> Parsed<Expression> {
    if text.len() > MOST_BYTES {
        return Err(past_limit(MOST_BYTES, "bytes"));
    }
    let mut parser =
        Parser { text, at: 0, end: 0, nesting: 0, nodes: Vec::new(), references: Vec::new() };
    parser.take(0);
    parser.expression()?;
    if !parser.rest().is_empty() {
        return Err(parser.expected("an operator or the end"));
    }
    let Parser { nodes, references, .. } = parser;
    Ok(Expression { text: text.to_owned(), nodes, references, roles: Vec::new() })
}

fn past_limit(limit: usize, what: &str) -> CalcError {
    CalcErrorKind::Limit.error(format!("the expression has more than {limit} {what}"))
}

struct Parser<'t> {
    text: &'t str,
    /// The start of the next token.
    at: usize,
    /// The end of the last token.
    end: usize,
    nesting: usize,
    nodes: Vec<Node>,
    references: Vec<Reference>,
}

impl<'t> Parser<'t> {
    fn rest(&self) -> &'t str {
        &self.text[self.at..]
    }

    /// Takes a token of `len` bytes, and the white space after it.
    fn take(&mut self, len: usize) -> &'t str {
        let (token, rest) = self.rest().split_at(len);
        self.end = self.at + len;
        self.at = self.text.len() - rest.trim_start_matches([' ', '\t', '\r', '\n']).len();
        token
    }

    fn eat(&mut self, token: char) -> bool {
        let is_next = self.rest().starts_with(token);
        if is_next {
            self.take(token.len_utf8());
        }
        is_next
    }

    fn require(&mut self, token: char) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    fn expected(&self, wanted: &str) -> CalcError {
        let place = self.text[..self.at].chars().count() + 1;
        let Some(found) = self.rest().chars().next() else {
            return CalcErrorKind::Parse.error(format!("expected {wanted}, but the formula ends"));
        };
        let hint = match found {
            '"' => "; put text in single quotes",
            '=' => "; compare with `==`",
            '^' => "; for a power, use `pow(base, exponent)`",
            '<' | '>' => "; join comparisons with `&&`",
            _ => "",
        };
        let message = format!("expected {wanted} at character {place}, found `{found}`{hint}");
        CalcErrorKind::Parse.error(message)
    }

    fn push(&mut self, start: usize, form: Form) -> Parsed {
        if self.nodes.len() == MOST_NODES {
            return Err(past_limit(MOST_NODES, "operands and operations"));
        }
        self.nodes.push(Node { form, span: start..self.end });
        Ok(self.nodes.len() - 1)
    }

    fn expression(&mut self) -> Parsed {
        if self.nesting > MOST_NESTING {
            return Err(past_limit(MOST_NESTING, "levels of nesting"));
        }
        self.nesting += 1;
        let start = self.at;
        let mut node = self.binary(Precedence::Conditional)?;
        if self.eat('?') {
            let then = self.expression()?;
            self.require(':')?;
            let otherwise = self.expression()?;
            node = self.push(start, Form::Conditional([node, then, otherwise]))?;
        }
        self.nesting -= 1;
        Ok(node)
    }

    /// Operands joined by operators that bind more tightly than `floor`.
    fn binary(&mut self, floor: Precedence) -> Parsed {
        let start = self.at;
        let mut left = self.unary()?;
        while let Some(operator) = self.operator().filter(|next| next.precedence() > floor) {
            self.take(operator.spelling().len());
            let right = self.binary(operator.precedence())?;
            left = self.push(start, Form::Binary(operator, [left, right]))?;
            let compares = |operator: Operator| operator.precedence() == Precedence::Comparison;
            if compares(operator) && self.operator().is_some_and(compares) {
                return Err(self.expected("no second comparison"));
            }
        }
        Ok(left)
    }

    fn operator(&self) -> Option<Operator> {
        OPERATORS.iter().find(|entry| self.rest().starts_with(entry.0)).map(|entry| entry.1)
    }

    fn unary(&mut self) -> Parsed {
        let start = self.at;
        let form = if self.eat('-') {
            Form::Negate(self.primary()?)
        } else if self.eat('!') {
            Form::Not(self.primary()?)
        } else {
            return self.primary();
        };
        self.push(start, form)
    }

    fn primary(&mut self) -> Parsed {
        let start = self.at;
        if self.eat('(') {
            let inner = self.expression()?;
            return self.require(')').map(|()| inner);
        }
        let form = match self.rest().bytes().next() {
            Some(b'\'') => Form::Literal(Scalar::Text(self.string()?.to_owned())),
            Some(b'0'..=b'9') => Form::Literal(Scalar::Number(self.number()?)),
            _ => match self.identifier("a number, a name or `(`")? {
                "true" => Form::Literal(Scalar::Bool(true)),
                "false" => Form::Literal(Scalar::Bool(false)),
                "null" => Form::Literal(Scalar::Null),
                name if self.eat('(') => self.call(name)?,
                head => self.reference(head)?,
            },
        };
        self.push(start, form)
    }

    fn identifier(&mut self, wanted: &str) -> Parsed<&'t str> {
        match identifier_len(self.rest()) {
            0 => Err(self.expected(wanted)),
            len => Ok(self.take(len)),
        }
    }

    fn number(&mut self) -> Parsed<f64> {
        let whole = digit_count(self.rest());
        let fraction = self.rest()[whole..].strip_prefix('.').map_or(0, digit_count);
        let len = if fraction == 0 { whole } else { whole + 1 + fraction };
        self.take(len).parse().map_err(|_| self.expected("a number"))
    }

    fn string(&mut self) -> Parsed<&'t str> {
        let inside = self.rest().strip_prefix('\'').and_then(|rest| rest.split_once('\''));
        let (text, _) = inside.ok_or_else(|| self.expected("text between two single quotes"))?;
        self.take(text.len() + 2);
        Ok(text)
    }

    fn call(&mut self, name: &str) -> Parsed<Form> {
        let mut arguments = Vec::new();
        while !self.eat(')') {
            if !arguments.is_empty() && !self.eat(',') {
                return Err(self.expected("`,` or `)`"));
            }
            arguments.push(self.expression()?);
        }
        Ok(Form::Call(Function::named(name).ok_or_else(|| name.into()), arguments.into()))
    }

    fn reference(&mut self, head: &str) -> Parsed<Form> {
        let (mut members, mut selector) = (Vec::new(), None);
        loop {
            if self.eat('.') {
                members.push(self.identifier("a name")?.to_owned());
            } else if self.eat('[') {
                if let len @ 1.. = digit_count(self.rest()) {
                    let index = &self.rest()[..len];
                    return Err(self.expected(&format!("an index in quotes, as in `['{index}']`,")));
                }
                members.push(self.string()?.to_owned());
                self.require(']')?;
            } else if selector.is_none() && !members.is_empty() && self.eat('@') {
                selector = Some(Selector { after: members.len(), period: self.period()?.into() });
            } else {
                break;
            }
        }
        let reference = Reference { head: head.to_owned(), members, selector };
        let known = self.references.iter().position(|known| *known == reference);
        Ok(Form::Read(known.unwrap_or_else(|| {
            self.references.push(reference);
            self.references.len() - 1
        })))
    }

    /// A selector by its shape alone: whether the calendar has it is a question for evaluation.
    fn period(&mut self) -> Parsed<&'t str> {
        let rest = self.rest();
        let has_shape = |shape: &&str| {
            let fits = |(want, byte): (u8, u8)| match want {
                b'9' => byte.is_ascii_digit(),
                b'4' => (b'1'..=b'4').contains(&byte),
                _ => byte == want,
            };
            rest.len() >= shape.len() && shape.bytes().zip(rest.bytes()).all(fits)
        };
        let len = match rest.strip_prefix('Y').filter(|index| !index.starts_with('0')) {
            Some(index) => Some(digit_count(index) + 1).filter(|len| *len > 1),
            None => ["9999-99-99", "9999-99", "9999-Q4"].into_iter().find(has_shape).map(str::len),
        };
        let wanted = "a period such as `Y3`, `2027-Q1`, `2027-01` or `2027-01-31`";
        len.map(|len| self.take(len)).ok_or_else(|| self.expected(wanted))
    }
}

fn digit_count(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

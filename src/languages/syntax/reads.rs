//! What a call or a statement reads from standard input. Generated cases type that.

use super::Node;

/// One value that is read.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Value {
    Whole,
    Decimal,
    Letter,
    /// Text up to the next blank.
    Word,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Read {
    /// Values of known types, as `scanf("%d/%d", ...)` and `int(input())` read them.
    Values { values: Vec<Value>, separator: String },
    /// A whole line, of which the program may make anything.
    Line,
    /// Text, a character at a time.
    Characters,
    /// All the input at once, before anything is made of it.
    Everything,
}

impl Read {
    pub fn one(value: Value) -> Self {
        Self::Values { values: vec![value], separator: " ".into() }
    }

    /// What `call` reads, which gives a line: a number if it is the argument of one of the `conversions`, as in
    /// `int(input())`.
    pub fn of_line(call: Node, conversions: &[(&str, Value)]) -> Self {
        let outer = call.parent().and_then(Node::parent).and_then(super::called).map(Node::text);
        let conversion = conversions.iter().find(|(name, _)| Some(*name) == outer);
        conversion.map_or(Self::Line, |(_, value)| Self::one(*value))
    }
}

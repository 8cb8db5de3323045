//! What a prompt takes: the form of a line, its fields, and the values that are odd for each.

use std::ops::RangeInclusive;

use super::facts::Facts;
use super::stated::{self, Stated};
use super::wording;
use crate::languages::syntax::reads::{Read, Value};

/// How far beyond the last of a field's boundaries a number is still taken to be allowed.
pub const BEYOND_A_BOUNDARY: i64 = 5;

/// One value of a line.
#[derive(Debug, Clone, PartialEq)]
pub enum Field {
    Number(Number),
    Letter,
    /// Text without blanks.
    Word,
    /// Text that is read as a whole line.
    Text,
    /// Text that is read a character at a time, and so is never one of a few options.
    Characters,
    Choice(Vec<String>),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Number {
    pub takes_decimals: bool,
    /// The spec is likely to allow decimals, and not only the solution.
    pub asks_for_decimals: bool,
    pub stated: Stated,
    /// The range of what the prompt asks for, such as a month.
    pub usual: Option<RangeInclusive<i64>>,
    /// It is padded with zeros to this many digits.
    pub width: usize,
    /// The solution's constants at which its path changes for this field, and their neighbours.
    pub boundaries: Vec<f64>,
}

/// A kind of line, such as three numbers with blanks between them.
#[derive(Debug, Clone, PartialEq)]
pub struct Form {
    /// The index of the prompt that takes it.
    pub prompt: usize,
    pub fields: Vec<Field>,
    pub separator: String,
    /// Its only field may stand any number of times.
    pub is_list: bool,
    /// Its choices are not known yet, so the solution's literals are tried as its text.
    pub tries_literals: bool,
}

impl Form {
    pub fn has_only_numbers(&self) -> bool {
        self.fields.iter().all(|field| matches!(field, Field::Number(_)))
    }

    /// The values of a line, if it has this form.
    pub fn split(&self, line: &str) -> Option<Vec<String>> {
        let values: Vec<String> = match (&self.fields[..], self.separator.trim()) {
            ([only], _) if !self.is_list && !matches!(only, Field::Number(_)) => vec![line.into()],
            (_, "") => line.split_whitespace().map(Into::into).collect(),
            (_, separator) => line.split(separator).map(|value| value.trim().into()).collect(),
        };
        // Where one value is read at a time, a case may still type several on a line.
        (values.len() == self.fields.len() || self.fields.len() == 1 && !values.is_empty()).then_some(values)
    }
}

/// A field of a form, by the indexes of both.
pub type Slot = (usize, usize);

/// A line to type.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Line {
    /// The index of its form.
    pub form: usize,
    pub values: Vec<String>,
}

/// A way in which input may lie outside what a spec allows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Oddity {
    Zero,
    Negative,
    Decimals,
    OutOfRange,
    Empty,
    NotANumber,
    NotOffered,
    /// Positive input gives a negative result, as a discount above the price does.
    NegativeResult,
    /// Two values are equal, and the result depends on which of them counts as the larger.
    OpenTie,
    /// Two texts or lists that the solution goes through side by side differ in length.
    UnequalLengths,
    /// A figure has the size 1, and so no shape.
    SmallestFigure,
    /// Two numbers come in the order for which the solution computes nothing, such as a range from 8 to 6.
    Reversed,
    /// Two numbers are equal, though a prompt asks for different ones.
    Repeated,
    /// The input ends in the middle of a line.
    NoLastLineBreak,
    /// A text holds a number that may not fit an `int`.
    LongNumber,
}

impl Oddity {
    /// For the name of a case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Zero => "zero",
            Self::Negative => "negative",
            Self::Decimals => "decimals",
            Self::OutOfRange => "out-of-range",
            Self::Empty => "empty",
            Self::NotANumber => "not-a-number",
            Self::NotOffered => "unknown-choice",
            Self::NegativeResult => "negative-result",
            Self::OpenTie => "tie",
            Self::UnequalLengths => "unequal-lengths",
            Self::SmallestFigure => "size-one",
            Self::Reversed => "reversed",
            Self::Repeated => "repeated",
            Self::NoLastLineBreak => "no-last-line-break",
            Self::LongNumber => "long-number",
        }
    }
}

impl Field {
    /// Whether it is text of which no options are known.
    pub fn is_free_text(&self) -> bool {
        matches!(self, Self::Letter | Self::Word | Self::Text)
    }

    pub fn is_text(&self) -> bool {
        self.is_free_text() || *self == Self::Characters
    }

    /// A number as it is typed into this field.
    pub fn write(&self, value: f64) -> String {
        if let Self::Number(number) = self { number.write(value) } else { value.to_string() }
    }

    pub fn oddity(&self, value: &str) -> Option<Oddity> {
        match self {
            _ if value.is_empty() && *self != Self::Choice(vec![String::new()]) => Some(Oddity::Empty),
            Self::Choice(options) => options.iter().all(|option| option != value).then_some(Oddity::NotOffered),
            Self::Number(number) => value.parse().map_or(Some(Oddity::NotANumber), |value| number.oddity(value)),
            _ => None,
        }
    }
}

impl Number {
    fn oddity(&self, value: f64) -> Option<Oddity> {
        if !self.stated.allows(value) {
            Some(Oddity::OutOfRange)
        } else if value < 0.0 && self.stated.least.is_none() {
            Some(Oddity::Negative)
        } else if value == 0.0 && self.stated.least.is_none() {
            Some(Oddity::Zero)
        } else if self.boundaries.contains(&value) || self.stated.edges().any(|[edge, _]| edge as f64 == value) {
            None
        } else if !self.is_in_range(value) {
            Some(Oddity::OutOfRange)
        } else {
            (value.fract() != 0.0).then_some(Oddity::Decimals)
        }
    }

    pub fn range(&self) -> Option<RangeInclusive<i64>> {
        let holds_usual = |usual: &RangeInclusive<i64>| usual.clone().any(|it| self.stated.allows(it as f64));
        self.stated.range().or_else(|| self.usual.clone().filter(holds_usual))
    }

    pub fn is_in_range(&self, value: f64) -> bool {
        self.range().is_none_or(|range| (*range.start() as f64..=*range.end() as f64).contains(&value))
    }

    /// Whether a value is no boundary, and is either within the field's range or not far above its boundaries.
    pub fn is_clear_of_boundaries(&self, value: f64) -> bool {
        let last =
            self.boundaries.iter().copied().reduce(f64::max).filter(|last| *last > 1.0 && self.range().is_none());
        !self.boundaries.contains(&value) && last.is_none_or(|last| value <= last + BEYOND_A_BOUNDARY as f64)
    }

    pub fn write(&self, value: f64) -> String {
        format!("{value:0width$}", width = self.width)
    }
}

/// What is known of a prompt before anything is typed at it.
pub struct Question<'a> {
    pub prompt: usize,
    pub text: &'a str,
    /// The keys of the menu that stands before it.
    pub keys: &'a [String],
    pub read: Option<&'a Read>,
    pub is_command_line: bool,
    /// The numbers that the solution draws its secret from, in a game of guessing.
    pub secrets: Option<RangeInclusive<i64>>,
    /// The usual range of each value in turn, if one prompt names several quantities.
    pub quantities: &'a [RangeInclusive<i64>],
}

impl Question<'_> {
    /// The forms that it may take. If there are several, runs must decide, and a tie goes to the earlier one.
    pub fn forms(&self, facts: &Facts) -> Vec<Form> {
        let whole = || self.number(false);
        if wording::is_pause(self.text) {
            return vec![self.form(vec![Field::Choice(vec![String::new()])], " ")];
        }
        if let Some((separator, parts)) = wording::format(self.text) {
            let field = |(range, width): (RangeInclusive<i64>, usize)| {
                // A format that starts at 0, as the hours of a clock do, makes 0 an ordinary value.
                let stated = Stated { least: Some(*range.start()).filter(|it| *it == 0), ..Stated::default() };
                Field::Number(Number { stated, usual: Some(range), width, ..Number::default() })
            };
            return vec![Form { fields: parts.into_iter().map(field).collect(), ..self.form(Vec::new(), &separator) }];
        }
        let reads_several = matches!(self.read, Some(Read::Values { values, .. }) if values.len() > 1);
        if let Some(answers) = stated::answers(self.text).filter(|_| !reads_several) {
            return vec![self.form(vec![Field::Choice(answers)], " ")];
        }
        let mut forms = match self.read {
            Some(Read::Values { values, separator }) => {
                return vec![self.form(values.iter().map(|value| self.field(*value)).collect(), separator)];
            }
            Some(Read::Characters) => return vec![self.form(vec![Field::Characters], " ")],
            _ if wording::mentions(self.text, "letter letra character") => {
                return vec![self.form(vec![Field::Letter], " ")];
            }
            _ if self.is_command_line => vec![self.form(vec![Field::Word], " ")],
            _ if !facts.parses_lines && self.read.is_some() => return vec![self.form(vec![Field::Text], " ")],
            _ => vec![self.form(vec![Field::Text], " ")],
        };
        let marks = facts.words.iter().map(|word| word.text.as_str()).filter(|text| ",;:/-".contains(text.trim()));
        let splits = self.is_command_line
            || self.read.is_none()
            || facts.text.contains("split")
            || facts.text.contains("sscanf");
        forms.push(self.form(vec![self.field(Value::Whole)], " "));
        // Try the number first. No prompt says what is expected, and JavaScript converts any text to a number without
        // failing, so runs might not decide.
        if facts.reads_everything() && facts.converts_to_numbers {
            forms.reverse();
        }
        for separator in [" "].into_iter().chain(marks).filter(|_| splits) {
            forms.extend((2..=4).map(|count| self.form(vec![whole(); count], separator)));
            let mixed = [
                vec![Field::Word, Field::Word],
                vec![Field::Word, whole()],
                vec![whole(), Field::Word],
                vec![whole(), Field::Word, whole()],
                vec![Field::Word, whole(), whole()],
                vec![Field::Word, Field::Word, whole()],
            ];
            forms.extend(mixed.into_iter().map(|fields| self.form(fields, separator)));
        }
        forms
    }

    fn form(&self, mut fields: Vec<Field>, separator: &str) -> Form {
        for (field, usual) in fields.iter_mut().zip(self.quantities) {
            if let Field::Number(number) = field {
                number.usual = Some(usual.clone());
            }
        }
        Form { prompt: self.prompt, fields, separator: separator.into(), is_list: false, tries_literals: true }
    }

    fn field(&self, value: Value) -> Field {
        match value {
            Value::Whole if self.keys.len() > 1 && self.keys.iter().all(|key| key.parse::<u8>().is_ok()) => {
                Field::Choice(self.keys.to_vec())
            }
            Value::Whole => self.number(false),
            Value::Decimal => self.number(true),
            Value::Letter => Field::Letter,
            Value::Word => Field::Word,
        }
    }

    fn number(&self, takes_decimals: bool) -> Field {
        // Authors often read a `float` for a quantity that the spec gives in whole numbers, so the type alone is not
        // enough. With no prompt at all, the spec must have stated the type.
        let asks_for_decimals = takes_decimals && (self.text.is_empty() || wording::suggests_decimals(self.text));
        let (stated, usual) = (Stated::of(self.text), self.secrets.clone().or(wording::usual_range(self.text)));
        Field::Number(Number { takes_decimals, asks_for_decimals, stated, usual, ..Number::default() })
    }
}

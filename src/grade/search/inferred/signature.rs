//! What a function takes, and calls of it with arguments that look like a person's.

use std::collections::BTreeSet;

use super::choose::{Goal, Purpose};
use super::describe::{number_varieties, ranks, text_varieties};
use super::form::Number;
use super::values::Values;
use super::wording::{mentions, usual_range};
use crate::languages::syntax::{Function, Node, says};
use crate::model::assignment::callee;

/// The most combinations of types that are tried for one function.
const MOST_GUESSES: usize = 64;

/// The type of an argument.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Kind {
    Whole,
    Decimal,
    Truth,
    Letter,
    Text,
    Numbers,
    Words,
    /// The length of the array before it, as C needs it.
    Length,
}

#[derive(Debug, Clone)]
struct Parameter {
    name: String,
    kind: Kind,
    /// What stands before and after the items of a list.
    brackets: (String, &'static str),
}

/// A function, with a type for each parameter.
#[derive(Debug, Clone)]
pub struct Signature {
    /// As a call writes it, such as `Lab.half`.
    pub name: String,
    parameters: Vec<Parameter>,
    truth_values: [&'static str; 2],
    body: String,
    /// The numbers and the words that it tests for.
    constants: Vec<f64>,
    /// It may count on its lists being in order, as a search does.
    needs_order: bool,
}

/// A line of a `.calls` case.
#[derive(Debug, Clone)]
pub struct Call {
    pub line: String,
    pub goals: BTreeSet<Goal>,
    pub purpose: Purpose,
}

impl Call {
    /// A call that a case of the assignment makes.
    pub fn known(line: &str) -> Self {
        Self { line: line.into(), goals: BTreeSet::new(), purpose: Purpose::Ordinary }
    }
}

impl Signature {
    /// The signatures that a function may have, the likeliest first. There is none for a method of an object, or if a
    /// parameter has a type for which no literal can be written. `examples` are the lines of the assignment's cases.
    pub fn guesses(function: &Function, examples: &[&String]) -> Vec<Self> {
        if function.is_main()
            || function.class.is_some() && (!says(function.node, &["static"]) || says(function.node, &["private"]))
        {
            return Vec::new();
        }
        let style = function.node.syntax().style();
        let name = function
            .class
            .map_or(function.name.into(), |it| format!("{it}{}{}", style.member_separator, function.name));
        let examples: Vec<Vec<&str>> =
            examples.iter().filter(|line| callee(line) == name).map(|it| arguments(it)).collect();
        let mut combinations: Vec<Vec<Parameter>> = vec![Vec::new()];
        for (index, node) in function.parameters().filter(|it| !it.is(it.kinds().optional_parameters)).enumerate() {
            let choices = parameters(function, node, examples.iter().find_map(|it| it.get(index).copied()));
            let extended = |before: &Vec<Parameter>| {
                let is_after_array = before.last().is_some_and(|it| it.brackets.0.starts_with('('));
                let next = |it: &Parameter| {
                    let kind = if is_after_array && it.kind == Kind::Whole { Kind::Length } else { it.kind };
                    [&before[..], &[Parameter { kind, ..it.clone() }]].concat()
                };
                choices.iter().map(next).collect::<Vec<_>>()
            };
            combinations = combinations.iter().flat_map(extended).take(MOST_GUESSES).collect();
        }
        let is_tested = |node: &Node| {
            node.ancestors().any(|it| it.role() == "condition" && !it.parent().is_some_and(Node::is_loop))
        };
        let numbers = function.code().filter(|node| node.is(node.kinds().numbers) && is_tested(node));
        let constants: Vec<f64> = numbers.filter_map(|node| node.text().parse().ok()).collect();
        let orders = function.code().any(super::facts::orders_two_values);
        let signature = |parameters: Vec<Parameter>| {
            let names: Vec<&str> = parameters.iter().map(|it| it.name.as_str()).chain([function.name]).collect();
            let is_search = orders && parameters.len() > 1 && parameters[0].kind != Kind::Numbers;
            let needs_order = is_search || mentions(&names.join(" "), "sorted search merge insert bisect");
            let (body, constants) = (function.node.text().to_owned(), constants.clone());
            Self { name: name.clone(), parameters, truth_values: style.truth_values, body, constants, needs_order }
        };
        combinations.into_iter().map(signature).collect()
    }

    /// Whether the function itself raises exceptions of this kind.
    pub fn raises(&self, kind: &str) -> bool {
        let kind = kind.rsplit(['.', ':']).next().unwrap_or(kind);
        self.body.lines().any(|line| (line.contains("raise ") || line.contains("throw ")) && line.contains(kind))
    }

    /// A call with random arguments. If it `is_plain`, none is zero, negative or empty.
    pub fn draw(&self, values: &mut Values, is_plain: bool) -> Call {
        let (mut arguments, mut kinds, mut numbers) = (Vec::new(), Vec::new(), Vec::new());
        let (mut purpose, mut length) = (Purpose::Ordinary, 0);
        for (index, Parameter { name, kind, brackets }) in self.parameters.iter().enumerate() {
            let mut own = Vec::new();
            arguments.push(match kind {
                Kind::Whole | Kind::Decimal => {
                    let (number, why) = self.number(values, name, &numbers, is_plain);
                    purpose = purpose.max(why);
                    numbers.push(number);
                    own = number_varieties(&number.to_string(), values.facts.divides, values.facts.splits_digits());
                    own.retain(|_| why != Purpose::Unusual);
                    let has_half = why == Purpose::Ordinary && values.rng.bool();
                    if *kind == Kind::Decimal {
                        format!("{:?}", number + if has_half { 0.5 } else { 0.0 })
                    } else {
                        number.to_string()
                    }
                }
                Kind::Truth => self.truth_values[values.rng.usize(..2)].into(),
                Kind::Letter => format!("'{}'", values.letter()),
                Kind::Text => {
                    let tested = values
                        .rng
                        .choice(&values.facts.words)
                        .filter(|it| it.text.len() > 1 && self.body.contains(&it.text));
                    let prompt = if mentions(name, "s") { "text" } else { name };
                    let text =
                        tested.filter(|_| values.rng.bool()).map_or_else(|| values.text(prompt), |it| it.text.clone());
                    own = text_varieties(&text);
                    format!("{text:?}")
                }
                Kind::Numbers | Kind::Words => {
                    // C has no literal for an empty array.
                    length = values.rng.usize(usize::from(is_plain || brackets.0.starts_with('('))..=5);
                    purpose = purpose.max(if length < 2 { Purpose::Boundary } else { Purpose::Ordinary });
                    let items = self.list(values, *kind, length, &mut numbers);
                    let distinct = items.iter().collect::<BTreeSet<_>>().len();
                    own = vec![format!("length {}", length.min(4)), format!("repeats {}", (length - distinct).min(2))];
                    format!("{}{}{}", brackets.0, items.join(", "), brackets.1)
                }
                Kind::Length => length.to_string(),
            });
            kinds.extend(own.into_iter().map(|kind| format!("{index} {kind}")));
        }
        if values.facts.compares_values && numbers.len() > 1 {
            // Where the first and the last number stand among all: lowest, highest or between, and whether in a tie.
            let ranks = ranks(&numbers);
            let place = |rank: &usize| {
                (*rank == 0, ranks.iter().max() == Some(rank), ranks.iter().filter(|it| *it == rank).count() > 1)
            };
            kinds.extend([
                format!("first {:?}", ranks.first().map(place)),
                format!("last {:?}", ranks.last().map(place)),
            ]);
        }
        let goals = kinds.into_iter().map(|kind| Goal::Variety(format!("{} {kind}", self.name))).collect();
        Call { line: format!("{}({})", self.name, arguments.join(", ")), goals, purpose }
    }

    fn number(&self, values: &mut Values, name: &str, earlier: &[f64], is_plain: bool) -> (f64, Purpose) {
        if let Some(constant) = values.rng.choice(&self.constants).filter(|_| !is_plain && values.rng.bool()) {
            let number = constant.trunc() + f64::from(values.rng.i8(-1..=1));
            return (number, if number < 0.0 { Purpose::Unusual } else { Purpose::Boundary });
        }
        if let Some(tie) =
            values.rng.choice(earlier).filter(|_| values.facts.compares_values && values.rng.u8(..4) == 0)
        {
            return (*tie, Purpose::Boundary);
        }
        let field = Number { usual: usual_range(name), ..Number::default() };
        (values.number(&field, &self.constants), Purpose::Ordinary)
    }

    fn list(&self, values: &mut Values, kind: Kind, length: usize, numbers: &mut Vec<f64>) -> Vec<String> {
        if kind == Kind::Words {
            return (0..length).map(|_| format!("{:?}", values.word(""))).collect();
        }
        let mut items: Vec<f64> = (0..length).map(|_| values.number(&Number::default(), &self.constants)).collect();
        if self.needs_order {
            items.sort_by(f64::total_cmp);
        }
        numbers.extend(&items);
        items.iter().map(f64::to_string).collect()
    }
}

/// The arguments of a call, as they are written.
fn arguments(line: &str) -> Vec<&str> {
    let (inner, mut depth) = (line.split_once('(').map_or("", |(_, rest)| rest), 0);
    let is_between = |c: char| {
        depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
        c == ',' && depth == 0
    };
    inner.strip_suffix(')').unwrap_or(inner).split(is_between).map(str::trim).collect()
}

/// What a parameter may be: by its declared type, or else by an `example` of it, or else by its use and its name.
fn parameters(function: &Function, node: Node, example: Option<&str>) -> Vec<Parameter> {
    let declared = node.field("type").map(Node::text);
    let names = node.field("declarator").or(node.field("name")).unwrap_or(node);
    let name = names.walk().find(|it| it.is_name()).map_or("", Node::text);
    let of = |kind, open: &str, close| Parameter { name: name.into(), kind, brackets: (open.into(), close) };
    let plain = |kind| if matches!(kind, Kind::Numbers | Kind::Words) { of(kind, "[", "]") } else { of(kind, "", "") };
    if let Some(declared) = declared {
        let (is_array, has_pointers) = (node.text().contains(['[', '*']), node.syntax().style().has_pointers);
        let is_text = mentions(declared, "str string");
        let item = match declared {
            _ if is_text => Kind::Text,
            _ if mentions(declared, "int long short unsigned size integer") => Kind::Whole,
            _ if mentions(declared, "float double") => Kind::Decimal,
            _ if mentions(declared, "bool boolean") => Kind::Truth,
            "char" => Kind::Letter,
            "list" => return vec![plain(Kind::Numbers), plain(Kind::Words)],
            _ => return Vec::new(),
        };
        let list = if is_text { Kind::Words } else { Kind::Numbers };
        return vec![match item {
            _ if declared.contains("vector") => of(list, "{", "}"),
            _ if declared.contains("List<") => of(list, "new java.util.ArrayList<>(java.util.List.of(", "))"),
            _ if !is_array => plain(item),
            _ if !node.syntax().style().has_braces => plain(list),
            Kind::Letter if has_pointers => plain(Kind::Text),
            _ if has_pointers => of(list, &format!("({declared}[]){{"), "}"),
            _ => of(list, &format!("new {}[] {{", declared.trim_end_matches("[]")), "}"),
        }];
    }
    let is_flat_list = |text: &str| text.starts_with(['[', '(']) && !text[1..].contains(['[', '(', '{']);
    let kinds: &[Kind] = match example {
        Some(text) if text.parse::<i64>().is_ok() => &[Kind::Whole],
        Some(text) if text.parse::<f64>().is_ok() => &[Kind::Decimal],
        Some(text) if text.starts_with(['"', '\'']) => &[Kind::Text],
        Some(text) if is_flat_list(text) && text.contains(['"', '\'']) => &[Kind::Words],
        Some(text) if is_flat_list(text) => &[Kind::Numbers],
        Some(_) => &[],
        None if mentions(name, "s text word string str name sentence phrase line") => {
            &[Kind::Text, Kind::Words, Kind::Whole]
        }
        None if mentions(name, "words names strings") => &[Kind::Words, Kind::Text],
        None if is_used_as_sequence(function, name) => &[Kind::Numbers, Kind::Text, Kind::Words],
        None => &[Kind::Whole, Kind::Numbers, Kind::Text, Kind::Words],
    };
    kinds.iter().copied().map(plain).collect()
}

/// Whether the function has something like `name[i]`, `name.length` or `for x in name`.
fn is_used_as_sequence(function: &Function, name: &str) -> bool {
    let is_use = |node: Node| {
        let is_whole =
            |parent: Node| (parent.is_subscript() || parent.is(parent.kinds().members)) && node.previous().is_none();
        node.parent().is_some_and(is_whole) || node.previous().is_some_and(|before| before.is(&["in", "of"]))
    };
    function.code().any(|node| node.is_name() && node.text() == name && is_use(node))
}

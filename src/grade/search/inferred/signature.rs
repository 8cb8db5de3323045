//! Works out a function's parameter types, and generates calls with arguments such as a person would write.

use std::collections::BTreeSet;
use std::rc::Rc;

use fastrand::Rng;

use super::choose::{Goal, Purpose};
use super::describe::ranks;
use super::facts::Facts;
use super::form::Number;
use super::partitions::{number_varieties, text_varieties};
use super::values::Values;
use super::wording::{mentions, usual_range};
use crate::languages::syntax::{Function, Node, Unit, says};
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

impl Parameter {
    /// Whether it is an array of C, which is written `(int[]){1, 2}`.
    fn is_array(&self) -> bool {
        self.brackets.0.starts_with('(') && self.brackets.1 == "}"
    }

    fn write_list(&self, items: &[String]) -> String {
        let is_tuple_of_one = self.brackets.0 == "(" && items.len() == 1;
        format!("{}{}{}{}", self.brackets.0, items.join(", "), if is_tuple_of_one { "," } else { "" }, self.brackets.1)
    }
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
    /// It orders the items of its only argument, so it may have no right result for an empty list.
    may_pick_an_item: bool,
    /// The facts of this function alone.
    facts: Rc<Facts>,
}

/// A line of a `.calls` case.
#[derive(Debug, Clone)]
pub struct Call {
    pub line: String,
    pub goals: BTreeSet<Goal>,
    pub purpose: Purpose,
    /// If it has a list with two equal numbers that the function orders: the same call with each of them raised by one.
    pub without_tie: Vec<String>,
}

impl Call {
    /// A call that a case of the assignment makes.
    pub fn known(line: &str) -> Self {
        Self { line: line.into(), goals: BTreeSet::new(), purpose: Purpose::Ordinary, without_tie: Vec::new() }
    }
}

impl Signature {
    /// The signatures that a function may have, the likeliest first. There is none for a method of an object, or if a
    /// parameter has a type for which no literal can be written. `examples` are the lines of the assignment's cases.
    pub fn guesses(units: &[Unit], function: &Function, examples: &[&String]) -> Vec<Self> {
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
                let is_after_array = before.last().is_some_and(Parameter::is_array);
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
        let facts = Rc::new(Facts::of_nodes(units, &function.code().collect::<Vec<_>>()));
        let has_empty_example = examples.iter().flatten().any(|argument| ["[]", "()"].contains(argument));
        let signature = |parameters: Vec<Parameter>| {
            let names: Vec<&str> = parameters.iter().map(|it| it.name.as_str()).chain([function.name]).collect();
            let is_search = orders && parameters.len() > 1 && parameters[0].kind != Kind::Numbers;
            let needs_order = is_search || mentions(&names.join(" "), "sorted search merge insert bisect");
            let (body, constants) = (function.node.text().to_owned(), constants.clone());
            let has_one_argument = parameters.iter().filter(|it| it.kind != Kind::Length).count() == 1;
            let may_pick_an_item = facts.compares_values && has_one_argument && !has_empty_example;
            let (name, truth_values, facts) = (name.clone(), style.truth_values, Rc::clone(&facts));
            Self { name, parameters, truth_values, body, constants, needs_order, may_pick_an_item, facts }
        };
        combinations.into_iter().map(signature).collect()
    }

    /// Whether the function itself raises exceptions of this kind.
    pub fn raises(&self, kind: &str) -> bool {
        let kind = kind.rsplit(['.', ':']).next().unwrap_or(kind);
        self.body.lines().any(|line| (line.contains("raise ") || line.contains("throw ")) && line.contains(kind))
    }

    /// A call with random arguments. If it `is_plain`, none is zero, negative or empty.
    pub fn draw(&self, rng: &mut Rng, is_plain: bool) -> Call {
        let (values, mut tie) = (&mut Values { facts: &self.facts, rng }, None);
        let (mut arguments, mut kinds, mut numbers) = (Vec::new(), Vec::new(), Vec::new());
        let (mut purpose, mut length) = (Purpose::Ordinary, 0);
        // Texts or lists that the function goes through side by side are equally long.
        let (mut paired, mut has_list) = (None::<String>, false);
        for (index, parameter) in self.parameters.iter().enumerate() {
            let Parameter { name, kind, .. } = parameter;
            let mut own = Vec::new();
            arguments.push(match kind {
                Kind::Whole | Kind::Decimal => {
                    let (number, why) = self.number(values, name, &numbers, is_plain);
                    purpose = purpose.max(why);
                    numbers.push(number);
                    own = number_varieties(&number.to_string(), values.facts);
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
                    let text = match (&paired, tested) {
                        (Some(other), _) => values.word_as_long_as(other),
                        (None, Some(tested)) if values.rng.bool() => tested.text.clone(),
                        (None, _) => values.text(prompt),
                    };
                    paired = self.facts.pairs_items.then(|| text.clone());
                    own = text_varieties(&text);
                    format!("{text:?}")
                }
                Kind::Numbers | Kind::Words => {
                    // C has no literal for an empty array.
                    if !(self.facts.pairs_items && has_list) {
                        length = values.rng.usize(usize::from(is_plain || parameter.is_array())..=5);
                    }
                    has_list = true;
                    purpose = purpose.max(match length {
                        0 if self.may_pick_an_item => Purpose::Unusual,
                        0 | 1 => Purpose::Boundary,
                        _ => Purpose::Ordinary,
                    });
                    let items = self.list(values, *kind, length, &mut numbers);
                    let distinct = items.iter().collect::<BTreeSet<_>>().len();
                    own = vec![format!("length {}", length.min(4)), format!("repeats {}", (length - distinct).min(2))];
                    if self.facts.compares_values && !self.needs_order {
                        let lists = broken_tie(&items).map(|lists| lists.map(|items| parameter.write_list(&items)));
                        tie = tie.or(lists.map(|lists| (index, lists)));
                    }
                    parameter.write_list(&items)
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
        let call = |arguments: &[String]| format!("{}({})", self.name, arguments.join(", "));
        let with = |index: usize, list: String| call(&[&arguments[..index], &[list], &arguments[index + 1..]].concat());
        let without_tie = tie.into_iter().flat_map(|(index, lists)| lists.map(|list| with(index, list))).collect();
        Call { line: call(&arguments), goals, purpose, without_tie }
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

/// If two of the numbers are equal, the list with the one and with the other raised: `8 7 2` and `7 8 2` for `7 7 2`.
fn broken_tie(items: &[String]) -> Option<[Vec<String>; 2]> {
    let pair = |second: usize| Some([items[..second].iter().position(|item| *item == items[second])?, second]);
    let places = (0..items.len()).find_map(pair)?;
    let raised = (items[places[0]].parse::<f64>().ok()? + 1.0).to_string();
    Some(places.map(|at| [&items[..at], std::slice::from_ref(&raised), &items[at + 1..]].concat()))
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
    let is_tuple = example.is_some_and(|text| text.starts_with('('));
    kinds.iter().map(|kind| if is_tuple { of(*kind, "(", ")") } else { plain(*kind) }).collect()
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

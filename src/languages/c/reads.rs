//! What `scanf`, `cin >>` and their kin read.

use crate::languages::syntax::reads::{Read, Value};
use crate::languages::syntax::{Node, base, called};

pub fn at(node: Node) -> Option<Read> {
    if let Some(targets) = extracted(node).filter(|_| node.parent().and_then(extracted).is_none()) {
        let values: Vec<Value> = targets.into_iter().map(value_of).collect();
        return (!values.is_empty()).then(|| Read::Values { values, separator: " ".into() });
    }
    let argument = |index| node.field("arguments")?.parts().nth(index);
    let is_of_input = node.text().contains("stdin") || node.text().contains("cin");
    match called(node)?.text() {
        "scanf" | "scanf_s" => Some(of_format(node, argument(0)?.text())),
        "fscanf" if is_of_input => Some(of_format(node, argument(1)?.text())),
        "getchar" => Some(character(node)),
        "getc" | "fgetc" | "get" if is_of_input => Some(character(node)),
        "gets" => Some(Read::Line),
        "fgets" | "getline" if is_of_input => Some(Read::Line),
        _ => None,
    }
}

/// A character that is read in a loop, by a program that looks for the end of a line or of the input, is part of a text.
fn character(call: Node) -> Read {
    let looks_for_end = ["'\\n'", "EOF"].iter().any(|end| call.unit.text.contains(end));
    let is_repeated = call.inside(call.kinds().loops).is_some();
    if looks_for_end && is_repeated { Read::Characters } else { Read::one(Value::Letter) }
}

fn of_format(call: Node, format: &str) -> Read {
    let (mut values, mut separator) = (Vec::new(), None);
    for conversion in format.trim_matches('"').split('%').skip(1).filter(|it| !it.starts_with('*')) {
        let mut rest = conversion.trim_start_matches(|c: char| c.is_ascii_digit() || "lhLz".contains(c)).chars();
        values.push(match rest.next() {
            Some('d' | 'i' | 'u') => Value::Whole,
            Some('f' | 'g' | 'e') => Value::Decimal,
            Some('c') if format == "\"%c\"" => return character(call),
            Some('c') => Value::Letter,
            Some('s') => Value::Word,
            _ => return Read::Line,
        });
        separator.get_or_insert(rest.as_str());
    }
    let separator = separator.filter(|it| !it.is_empty() && !it.contains('\\')).unwrap_or(" ");
    if values.is_empty() { Read::Line } else { Read::Values { values, separator: separator.into() } }
}

/// The variables of `cin >> a >> b`.
fn extracted(node: Node<'_>) -> Option<Vec<Node<'_>>> {
    node.field("operator").filter(|operator| operator.kind() == ">>")?;
    let (left, right) = (node.field("left")?, node.field("right")?);
    let mut targets = if matches!(left.text(), "cin" | "std::cin") { Vec::new() } else { extracted(left)? };
    // A call such as `setw(20)` reads nothing.
    targets.extend((called(right).is_none() && !matches!(right.text(), "ws" | "std::ws")).then_some(right));
    Some(targets)
}

/// The kind of value that the declaration of `target` gives it. The nearest one before it counts.
fn value_of(target: Node) -> Value {
    let member = target.field("field").unwrap_or(base(target));
    let is_declared = |name: &Node| name.is_name() && name.text() == member.text() && name.role() == "declarator";
    let names = || target.unit.nodes().filter(is_declared);
    let name = names().rfind(|name| name.bytes().start < target.bytes().start).or_else(|| names().next());
    let Some((name, kind)) = name.and_then(|name| Some((name, name.ancestors().find_map(|it| it.field("type"))?)))
    else {
        return Value::Whole;
    };
    let has = |word: &str| kind.text().contains(word);
    if has("double") || has("float") {
        Value::Decimal
    } else if has("string") || has("char") && !target.is_subscript() && name.parent_is(&["array_declarator"]) {
        Value::Word
    } else if has("char") {
        Value::Letter
    } else {
        Value::Whole
    }
}

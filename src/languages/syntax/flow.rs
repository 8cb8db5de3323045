//! Where a variable gets its values. Variables are told apart by their name and their function, within one file.

use std::collections::HashSet;

use super::{Function, Node, base, called, written};

/// The most definitions that are followed back from one expression.
const MOST_FOLLOWED: usize = 200;
/// Calls of the libraries that read a value from the keyboard.
const READERS: [&str; 11] = [
    "input",
    "next",
    "nextInt",
    "nextLong",
    "nextDouble",
    "nextFloat",
    "nextLine",
    "readLine",
    "getchar",
    "question",
    "prompt",
];

/// A place at which a variable gets a value.
#[derive(Clone, Copy)]
pub struct Definition<'a> {
    /// The assignment, the declarator, or the argument that a parameter is given.
    pub node: Node<'a>,
    /// The expression that becomes its whole value. `None` for `sum += n`, `a[i] = n` or the variable of a loop.
    pub value: Option<Node<'a>>,
}

impl Definition<'_> {
    /// Whether the value comes from the keyboard, as in `n = int(input())`.
    pub fn is_input(&self) -> bool {
        self.value.is_some_and(|value| !has_arithmetic(value) && value.walk().any(is_read))
    }
}

/// Whether `node` is a call that reads from the keyboard.
pub fn is_read(node: Node) -> bool {
    called(node).is_some_and(|name| READERS.contains(&name.text()))
}

/// Whether `node` is a number, a text, a character or a truth value.
pub fn is_literal(node: Node) -> bool {
    node.is(node.kinds().numbers)
        || node.is_string()
        || node.is(&["char_literal", "character_literal", "true", "false"])
}

/// The operands and the operator of an expression such as `a + b` or `a == b`.
pub fn binary(node: Node<'_>) -> Option<(Node<'_>, &str, Node<'_>)> {
    const KINDS: [&str; 4] = ["binary_expression", "binary_operator", "comparison_operator", "boolean_operator"];
    let left = node.parts().next().filter(|_| node.is(&KINDS))?;
    Some((left, node.children().find(|child| !child.is_named())?.text(), node.parts().last()?))
}

/// Whether `node` works out a number anywhere. Joining text with `+` does not count.
pub fn has_arithmetic(node: Node) -> bool {
    let mut operations = node.walk().filter_map(binary);
    operations
        .any(|(a, sign, b)| ["+", "-", "*", "/", "//", "%", "**"].contains(&sign) && !a.is_string() && !b.is_string())
}

/// `node` without the brackets around it.
pub fn unbracketed(node: Node<'_>) -> Node<'_> {
    let inner = |node: &Node<'_>| node.is(&["parenthesized_expression", "condition_clause"]);
    std::iter::successors(Some(node), |node| node.parts().last().filter(|_| inner(node))).last().unwrap_or(node)
}

/// The function of this file that `call` calls.
pub fn callee(call: Node<'_>) -> Option<Function<'_>> {
    let name = called(call)?.text();
    call.unit.nodes().filter_map(Function::at).find(|function| function.name == name && function.body.is_some())
}

/// The variables that `node` reads.
pub fn variables_in(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.walk()
        .filter(|it| it.kind() == "identifier" && !matches!(it.role(), "function" | "name" | "attribute" | "field"))
}

/// Every place at which the variable `name` gets a value, in the order of the text.
pub fn definitions(name: Node<'_>) -> Vec<Definition<'_>> {
    let function = |node: Node<'_>| node.inside(node.kinds().functions).map(|function| function.bytes());
    let holders = name.unit.nodes().filter(|node| !node.is_leaf());
    let all: Vec<Definition> = holders.filter_map(|node| definition_at(node, name.text())).collect();
    let own = all.iter().copied().filter(|it| function(it.node) == function(name));
    let own: Vec<Definition> = arguments_for(name).into_iter().chain(own).collect();
    // A variable that its function never sets is a global one or a member.
    if own.is_empty() { all } else { own }
}

fn definition_at<'a>(node: Node<'a>, name: &str) -> Option<Definition<'a>> {
    let names = |target: Node| {
        base(target).text() == name || target.kind().contains("pattern") && target.parts().any(|it| it.text() == name)
    };
    if let Some(target) = written(node) {
        names(target).then_some(())?;
        let is_whole = target.text() == name && node.children().any(|sign| sign.kind() == "=");
        // In `a, b = input().split()`, each variable is input.
        let is_shared_input = |value: Node| target.kind().contains("pattern") && value.walk().any(is_read);
        let value = node.field("right").filter(|value| is_whole || is_shared_input(*value));
        return Some(Definition { node, value });
    }
    if node.is(&["init_declarator", "variable_declarator"]) {
        let declared = node.parts().next()?.walk().find(|it| it.is_name())?;
        return Some(Definition { node, value: Some(node.field("value")?) }).filter(|_| declared.text() == name);
    }
    if node.is_loop() {
        let variable = node.field("left").or(node.field("name")).or(node.field("declarator"))?;
        return Some(Definition { node: node.field("right").or(node.field("value"))?, value: None })
            .filter(|_| names(variable));
    }
    (node.is(node.kinds().calls) && node.parent_is(&["expression_statement"])).then_some(())?;
    // A statement such as `names.append(name)` changes its object, and `sort(names)` what it takes by reference.
    let object =
        node.field("object").or_else(|| node.field("function").filter(|it| it.is(it.kinds().members))?.parts().next());
    let passed = node.field("arguments")?.parts().position(|argument| argument.text().trim_start_matches('&') == name);
    let parameter = passed.and_then(|index| callee(node)?.parameters().nth(index));
    let is_changed = parameter.is_some_and(|it| it.text().contains(['&', '*', '[']) && !it.text().contains("const"));
    (is_changed || object?.text() == name).then_some(Definition { node, value: None })
}

/// What the calls of its function pass for `name`, if that is a parameter.
fn arguments_for(name: Node<'_>) -> Vec<Definition<'_>> {
    let Some(function) = name.inside(name.kinds().functions).and_then(Function::at) else { return Vec::new() };
    let Some(index) = function.parameters().position(|it| it.walk().any(|part| part.text() == name.text())) else {
        return Vec::new();
    };
    let calls = name.unit.nodes().filter(|call| called(*call).is_some_and(|it| it.text() == function.name));
    let arguments = calls.filter_map(|call| call.field("arguments")?.parts().nth(index));
    arguments.map(|node| Definition { node, value: Some(node) }).collect()
}

/// All the definitions and returned values that `expression` depends on, directly or not: its backward slice.
/// `counts` says which of them to follow.
pub fn slice<'a>(expression: Node<'a>, counts: &dyn Fn(Node) -> bool) -> Vec<Definition<'a>> {
    let (mut found, mut next) = (Vec::<Definition>::new(), vec![expression]);
    let mut followed = HashSet::new();
    while let Some(node) = next.pop().filter(|_| found.len() < MOST_FOLLOWED) {
        let returned = node.walk().filter_map(callee).flat_map(|function| function.returns());
        let returned = returned.map(|value| Definition { node: value, value: Some(value) });
        let is_new =
            |name: &Node<'a>| followed.insert((name.text(), name.inside(name.kinds().functions).map(Node::bytes)));
        for definition in variables_in(node).filter(is_new).flat_map(definitions).chain(returned) {
            if counts(definition.node) && found.iter().all(|known| known.node != definition.node) {
                next.push(definition.value.unwrap_or(definition.node));
                found.push(definition);
            }
        }
    }
    found
}

//! What a program declares: its variables, constants and parameters, and the shape of each.

use std::collections::{HashMap, HashSet};

use super::tree::{Node, Unit};
use crate::model::assignment::Grammar;

/// What a type is made of.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Shape {
    pub dimensions: usize,
    pub pointers: usize,
    /// The variable itself cannot change.
    pub constant: bool,
    /// It is a pointer to what cannot change, as in `const char* NAME`.
    pub points_to_constant: bool,
}

/// A variable, constant, data member or parameter.
#[derive(Clone, Copy)]
pub(super) struct Variable<'a> {
    pub name: Node<'a>,
    pub declaration: Node<'a>,
    pub shape: Shape,
}

const PARAMETERS: [&str; 4] =
    ["parameter_declaration", "optional_parameter_declaration", "formal_parameter", "spread_parameter"];

impl Variable<'_> {
    pub fn is_parameter(&self) -> bool {
        self.declaration.is(&PARAMETERS) || self.declaration.is(&["parameters"])
    }
}

/// A C or C++ declarator from the outside in, down to its name.
pub(super) fn layers(declarator: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(Some(declarator), |node| {
        let wraps = node.kind().ends_with("reference_declarator")
            || node.is(&["parenthesized_declarator", "attributed_declarator"]);
        if wraps { node.parts().next() } else { node.field("declarator") }
    })
}

/// The part of a declarator that holds the parameters, if it declares a function and not a pointer to one.
pub(super) fn signature(declarator: Node<'_>) -> Option<Node<'_>> {
    let shaping = ["function_declarator", "pointer_declarator", "array_declarator"];
    layers(declarator).filter(|layer| layer.is(&shaping)).last().filter(|layer| layer.kind() == "function_declarator")
}

/// Whether a declaration carries one of these words, such as `const` or `static`.
pub(super) fn says(declaration: Node, words: &[&str]) -> bool {
    let holders = ["type_qualifier", "storage_class_specifier", "modifiers"];
    declaration
        .children()
        .filter(|child| child.is(&holders))
        .flat_map(Node::walk)
        .any(|word| words.contains(&word.text()))
}

/// The variable that an expression such as `this->cells[r][c]` is a part of.
pub(super) fn base(expression: Node<'_>) -> Node<'_> {
    let inner = |node: &Node<'_>| {
        node.field("argument")
            .or(node.field("object"))
            .is_some_and(|of| matches!(of.text(), "this" | "self" | "(*this)"))
    };
    let mut node = expression;
    loop {
        let next = match node.kind() {
            "field_expression" | "field_access" | "attribute" if inner(&node) => node.parts().last(),
            "subscript_expression"
            | "array_access"
            | "subscript"
            | "field_expression"
            | "field_access"
            | "attribute"
            | "pointer_expression"
            | "parenthesized_expression"
            | "call_expression"
            | "binary_expression" => node.parts().next(),
            _ => None,
        };
        match next {
            Some(next) => node = next,
            None => return node,
        }
    }
}

/// What `node` writes to, if it is an assignment or an increment.
pub(super) fn written(node: Node<'_>) -> Option<Node<'_>> {
    match node.kind() {
        "assignment_expression" | "assignment" | "augmented_assignment" => node.field("left"),
        "update_expression" => node.parts().next(),
        _ => None,
    }
}

pub(super) fn is_subscript(node: Node) -> bool {
    node.is(&["subscript_expression", "array_access", "subscript"])
}

/// Every variable of a program.
pub(super) fn variables(units: &[Unit]) -> Vec<Variable<'_>> {
    let nodes = || units.iter().flat_map(Unit::nodes);
    let mut reader = Reader::default();
    // Twice, since a header's aliases may come after the file that builds on them.
    nodes().chain(nodes()).for_each(|node| reader.note_alias(node));
    let mut found = Vec::new();
    for node in nodes() {
        let before = found.len();
        match node.unit.grammar {
            Grammar::C | Grammar::Cpp => reader.c_family(node, &mut found),
            Grammar::Java => java(node, &mut found),
            Grammar::Python => python(node, &mut found),
        }
        reader.values.extend(found[before..].iter().filter(|new| !new.is_parameter()).map(|new| new.name.text()));
    }
    found
}

#[derive(Default)]
struct Reader<'a> {
    aliases: HashMap<&'a str, Shape>,
    /// The names of the variables so far.
    values: HashSet<&'a str>,
}

impl<'a> Reader<'a> {
    fn note_alias(&mut self, node: Node<'a>) {
        if node.kind() == "type_definition" {
            for declarator in node.fields("declarator") {
                let name = layers(declarator).last().unwrap_or(declarator);
                self.aliases.insert(name.text(), self.shape(node, Some(declarator)));
            }
        } else if node.kind() == "alias_declaration"
            && let (Some(name), Some(meaning)) = (node.field("name"), node.field("type"))
        {
            self.aliases.insert(name.text(), self.shape(meaning, meaning.field("declarator")));
        }
    }

    fn shape(&self, declaration: Node, declarator: Option<Node>) -> Shape {
        let mut shape = Shape::default();
        let named = declaration.field("type").filter(|kind| kind.field("body").is_none());
        for name in named.into_iter().flat_map(Node::walk).filter(|node| node.kind() == "type_identifier") {
            match self.aliases.get(name.text()) {
                Some(alias) => shape = Shape { dimensions: shape.dimensions + alias.dimensions, ..*alias },
                None if name.parent_is(&["template_type"]) && matches!(name.text(), "array" | "vector") => {
                    shape.dimensions += 1
                }
                None => {}
            }
        }
        shape.constant |= says(declaration, &["const"]);
        for layer in declarator.into_iter().flat_map(layers) {
            if layer.kind().ends_with("array_declarator") {
                shape.dimensions += 1;
            } else if layer.kind().ends_with("pointer_declarator") {
                shape.pointers += 1;
                shape.points_to_constant |= shape.constant;
                shape.constant = says(layer, &["const"]);
            }
        }
        shape.constant |= says(declaration, &["constexpr"]);
        shape
    }

    fn c_family(&self, node: Node<'a>, found: &mut Vec<Variable<'a>>) {
        if node.is(&["declaration", "field_declaration", "for_range_loop"]) || node.is(&PARAMETERS) {
            for declarator in node.fields("declarator").filter(|declarator| !self.is_prototype(*declarator)) {
                let name = layers(declarator).last().unwrap_or(declarator);
                found.push(Variable { name, declaration: node, shape: self.shape(node, Some(declarator)) });
            }
        } else if node.kind() == "enumerator"
            || node.kind() == "preproc_def" && node.field("value").is_some_and(is_value)
        {
            found.extend(node.field("name").map(|name| constant(name, node)));
        }
    }

    /// `ifstream file(NAME);` reads like a prototype until `NAME` is known to be a value.
    fn is_prototype(&self, declarator: Node) -> bool {
        let first = |signature: Node<'_>| {
            signature
                .field("parameters")?
                .parts()
                .next()
                .map(|first| self.values.contains(first.text()) && !self.aliases.contains_key(first.text()))
        };
        signature(declarator).is_some_and(|signature| first(signature) != Some(true))
    }
}

/// Whether a macro's body is a value, and not a type or a piece of syntax.
fn is_value(body: Node) -> bool {
    body.walk().any(|node| node.kind().ends_with("_literal") || node.is(&["true", "false", "identifier"]))
        && !body
            .walk()
            .any(|node| node.is(&["for", "while", "if", "primitive_type"]) && !node.parent_is(&["type_descriptor"]))
}

fn constant<'a>(name: Node<'a>, declaration: Node<'a>) -> Variable<'a> {
    Variable { name, declaration, shape: Shape { constant: true, ..Shape::default() } }
}

fn java<'a>(node: Node<'a>, found: &mut Vec<Variable<'a>>) {
    let Some(name) =
        node.field("name").filter(|_| node.is(&["variable_declarator", "formal_parameter", "enum_constant"]))
    else {
        return;
    };
    let declaration = node.parent().filter(|_| node.kind() == "variable_declarator").unwrap_or(node);
    let brackets = |of: Option<Node>| of.map_or(0, |of| of.walk().filter(|token| token.kind() == "[").count());
    let dimensions = brackets(declaration.field("type"))
        + brackets(node.field("dimensions"))
        + usize::from(declaration.kind() == "spread_parameter");
    let constant = says(declaration, &["final"]) || declaration.is(&["enum_constant", "constant_declaration"]);
    found.push(Variable { name, declaration, shape: Shape { dimensions, constant, ..Shape::default() } });
}

fn python<'a>(node: Node<'a>, found: &mut Vec<Variable<'a>>) {
    if node.kind() == "parameters" {
        let names = node.parts().filter_map(|parameter| parameter.walk().find(|name| name.is_name()));
        // Any parameter may hold a list, as any pointer may point at an array.
        let shape = Shape { pointers: 1, ..Shape::default() };
        found.extend(names.filter(|name| !matches!(name.text(), "self" | "cls")).map(|name| Variable {
            name,
            declaration: node,
            shape,
        }));
    } else if node.kind() == "assignment"
        && let Some(name) = node.field("left").filter(|name| name.is_name())
    {
        let constant = name.text().contains(char::is_uppercase) && !name.text().contains(char::is_lowercase);
        found.push(Variable { name, declaration: node, shape: Shape { pointers: 2, constant, ..Shape::default() } });
    }
}

//! The variables, constants and parameters that a C or C++ program declares, and the shape of each.

use std::collections::{HashMap, HashSet};

use crate::languages::syntax::{Node, Shape, Unit, Variable, says};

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

/// Every variable of a program.
pub(super) fn variables<'a>(units: &[&'a Unit]) -> Vec<Variable<'a>> {
    let nodes = || units.iter().flat_map(|unit| unit.nodes());
    let mut reader = Reader::default();
    // Twice, since a header's aliases may come after the file that builds on them.
    nodes().chain(nodes()).for_each(|node| reader.note_alias(node));
    let mut found = Vec::new();
    for node in nodes() {
        let before = found.len();
        reader.read(node, &mut found);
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

    fn read(&self, node: Node<'a>, found: &mut Vec<Variable<'a>>) {
        if node.is(&["declaration", "field_declaration", "for_range_loop"]) || node.is(node.kinds().parameters) {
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

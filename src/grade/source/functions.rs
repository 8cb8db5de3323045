//! A program's functions, and the rule that counts them.

use std::collections::HashSet;

use super::declarations::{Variable, base, is_subscript, layers, signature};
use super::tree::{Node, Unit};
use super::{Outline, whole};
use crate::model::assignment::FunctionFeature;
use crate::model::results::Finding;
use crate::support::escape::count;

pub(crate) const DEFINITIONS: [&str; 3] = ["function_definition", "method_declaration", "constructor_declaration"];
pub(crate) const CLASSES: [&str; 5] =
    ["class_specifier", "struct_specifier", "class_definition", "class_declaration", "record_declaration"];

/// A function's definition or prototype.
#[derive(Clone, Copy)]
pub(crate) struct Function<'a> {
    pub node: Node<'a>,
    pub name: &'a str,
    /// The class that it is a member of, whether it is defined inside it or not.
    pub class: Option<&'a str>,
    pub parameters: Option<Node<'a>>,
    pub body: Option<Node<'a>>,
}

impl<'a> Function<'a> {
    /// The function that `node` defines or declares.
    pub fn at(node: Node<'a>) -> Option<Self> {
        if !node.is(&DEFINITIONS) && !node.is(&["declaration", "field_declaration"]) {
            return None;
        }
        let around = node.ancestors().find(|outer| outer.is(&CLASSES) || outer.is(&DEFINITIONS));
        let mut class = around.filter(|outer| outer.is(&CLASSES)).and_then(|class| class.field("name")).map(Node::text);
        let body = node.field("body");
        if !node.unit.grammar.is_c_family() {
            return Some(Self {
                node,
                name: node.field("name")?.text(),
                class,
                parameters: node.field("parameters"),
                body,
            });
        }
        // A definition inside a function is a loop written as a macro.
        if body.is_some() && around.is_some_and(|outer| outer.is(&DEFINITIONS) && node.field("type").is_none()) {
            return None;
        }
        let signature = node.fields("declarator").find_map(signature)?;
        let mut name = layers(signature).last()?;
        while name.kind() == "qualified_identifier" {
            class = name.field("scope").map(|scope| scope.field("name").unwrap_or(scope).text());
            name = name.field("name")?;
        }
        Some(Self { node, name: name.text(), class, parameters: signature.field("parameters"), body })
    }

    pub fn is_main(&self) -> bool {
        self.name == "main"
    }

    pub fn is_constructor(&self) -> bool {
        self.class == Some(self.name) || self.name == "__init__"
    }

    /// Its parameters, without `void` and `self`.
    pub fn parameters(&self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        self.parameters.into_iter().flat_map(Node::parts).filter(|one| !matches!(one.text(), "void" | "self" | "cls"))
    }

    /// Every node of its body.
    pub fn code(&self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        self.body.into_iter().flat_map(Node::walk)
    }

    /// The values that it returns.
    pub fn returns(&self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        let (node, is_void) = (self.node, self.node.field("type").is_some_and(|kind| kind.text() == "void"));
        let is_void =
            is_void && node.field("declarator").is_none_or(|declarator| declarator.kind() != "pointer_declarator");
        self.code()
            .filter(move |statement| !is_void && statement.kind() == "return_statement")
            .filter(move |statement| {
                statement.inside(&["lambda_expression"]).is_none_or(|lambda| !node.contains(lambda))
            })
            .filter_map(|statement| statement.parts().next())
    }
}

/// Every definition and prototype of a program.
pub(super) fn functions(units: &[Unit]) -> Vec<Function<'_>> {
    units.iter().flat_map(Unit::nodes).filter_map(Function::at).collect()
}

/// The name that `node` calls, if it is a call.
pub(crate) fn called(node: Node<'_>) -> Option<Node<'_>> {
    let callee = match node.kind() {
        "call_expression" | "call" => node.field("function")?,
        "method_invocation" => node.field("name")?,
        _ => return None,
    };
    callee.walk().rfind(|name| name.is_name())
}

/// Checks that enough functions are defined.
pub(super) fn check(outline: &Outline, at_least: usize, with: Option<FunctionFeature>) -> Vec<Finding> {
    let given_arrays = functions_given_arrays(outline);
    let has = |function: &&Function| match with {
        None => true,
        Some(_) if function.is_main() => false,
        Some(FunctionFeature::Parameters) => function.parameters().next().is_some(),
        Some(FunctionFeature::ReturnValue) => function.returns().next().is_some(),
        Some(FunctionFeature::ArrayParameter) => outline.variables.iter().any(|parameter| {
            function.parameters.is_some_and(|list| list.contains(parameter.name))
                && (parameter.shape.dimensions > 0
                    || parameter.shape.pointers > 0
                        && (given_arrays.contains(function.name) || is_indexed(parameter, function)))
        }),
    };
    let found = outline.definitions().filter(has).take(at_least).count();
    let which = match with {
        None => "",
        Some(FunctionFeature::Parameters) => " with parameters, apart from `main`",
        Some(FunctionFeature::ReturnValue) => " with a return value, apart from `main`",
        Some(FunctionFeature::ArrayParameter) => " with an array as a parameter",
    };
    if found >= at_least {
        return Vec::new();
    }
    let has = if found == 0 { "none".into() } else { found.to_string() };
    vec![whole(
        outline,
        format!("Your program needs at least {}{which}, and it has {has}.", count(at_least, "function")),
    )]
}

/// The functions that some call hands an array by name.
fn functions_given_arrays<'a>(outline: &Outline<'a>) -> HashSet<&'a str> {
    let arrays: HashSet<&str> =
        outline.variables.iter().filter(|one| one.shape.dimensions > 0).map(|one| one.name.text()).collect();
    let passes_array = |call: &Node| {
        call.field("arguments").into_iter().flat_map(Node::parts).any(|argument| arrays.contains(argument.text()))
    };
    outline.nodes().filter(passes_array).filter_map(called).map(Node::text).collect()
}

/// Whether a function steps through what a parameter points at.
fn is_indexed(parameter: &Variable, function: &Function) -> bool {
    let is_it = |node: Node| node.text() == parameter.name.text();
    let is_pointer = parameter.name.unit.grammar.is_c_family();
    function.code().any(|node| match node.kind() {
        _ if is_subscript(node) => node.parts().next().is_some_and(is_it),
        "pointer_expression" => node.walk().any(|inner| inner.is(&["+", "++"])) && is_it(base(node)),
        "update_expression" => is_pointer && node.parts().any(is_it),
        "for_statement" | "for_in_clause" => node.field("right").is_some_and(is_it),
        _ => false,
    })
}

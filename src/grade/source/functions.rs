//! The rule that counts a program's functions.

use std::collections::HashSet;

use super::{Outline, whole};
use crate::languages::syntax::{Function, Node, Unit, Variable, base, called};
use crate::model::assignment::FunctionFeature;
use crate::model::results::Finding;
use crate::support::escape::count;

/// Every definition and prototype of a program.
pub(super) fn functions(units: &[Unit]) -> Vec<Function<'_>> {
    units.iter().flat_map(Unit::nodes).filter_map(Function::at).collect()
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
    let is_pointer = parameter.name.syntax().style().has_pointers;
    function.code().any(|node| match node.kind() {
        _ if node.is_subscript() => node.parts().next().is_some_and(is_it),
        "pointer_expression" => node.walk().any(|inner| inner.is(&["+", "++"])) && is_it(base(node)),
        "update_expression" => is_pointer && node.parts().any(is_it),
        "for_statement" | "for_in_clause" | "for_in_statement" => node.field("right").is_some_and(is_it),
        _ => false,
    })
}

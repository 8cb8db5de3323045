//! Rules about what a program takes from outside itself: headers, namespaces, library names and literal text.

use std::collections::HashSet;

use regex::Regex;

use super::{Outline, quoted};
use crate::languages::syntax::Node;
use crate::model::results::Finding;
use crate::support::escape::shorten;

/// Each header or module that is neither allowed nor ignored.
pub(super) fn includes(outline: &Outline, only: &[String], ignore: &[String]) -> Vec<Finding> {
    let allowed = if only.is_empty() { "None is allowed".into() } else { format!("You may use only {}", quoted(only)) };
    included(outline)
        .filter(|(_, name)| !only.iter().chain(ignore).any(|listed| covers(listed, name)))
        .map(|(node, name)| node.finding(format!("The library `{name}` is not allowed in this assignment. {allowed}.")))
        .collect()
}

/// Each forbidden header or module.
pub(super) fn avoids_includes(outline: &Outline, forbidden: &[String]) -> Vec<Finding> {
    included(outline)
        .filter(|(_, name)| forbidden.iter().any(|listed| covers(listed, name)))
        .map(|(node, name)| node.finding(format!("The library `{name}` is not allowed in this assignment.")))
        .collect()
}

/// Whether the header or module `name` is the one listed, its C or C++ twin, or a part of it.
fn covers(listed: &str, name: &str) -> bool {
    let listed = listed.trim_matches(['<', '>', ' ']);
    let twins = |cpp: &str, c: &str| cpp.strip_prefix('c').is_some_and(|stem| c.strip_suffix(".h") == Some(stem));
    let is_part = name.strip_prefix(listed).is_some_and(|rest| rest.starts_with('.') && rest != ".h");
    listed.eq_ignore_ascii_case(name) || twins(listed, name) || twins(name, listed) || is_part
}

/// The headers and modules that the program names, but for its own.
fn included<'a>(outline: &Outline<'a>) -> impl Iterator<Item = (Node<'a>, String)> {
    let own_files: HashSet<String> =
        outline.names.iter().flat_map(|path| path.split('/')).map(str::to_lowercase).collect();
    let is_own = move |node: Node, name: &str| {
        node.syntax().is_own_import(name, &|file| own_files.contains(&file.to_lowercase()))
    };
    outline
        .nodes()
        .flat_map(|node| node.syntax().imports(node).into_iter().map(move |name| (node, name)))
        .filter(move |(node, name)| !is_own(*node, name))
}

/// Each namespace that is defined or opened and not allowed. One without a name only hides what is in it.
pub(super) fn namespaces(outline: &Outline, only: &[String]) -> Vec<Finding> {
    let name_in = |node: Node<'_>| match node.kind() {
        "namespace_definition" => node.field("name").map(|name| name.text().to_owned()),
        "using_declaration" if node.children().any(|word| word.kind() == "namespace") => {
            node.parts().next().map(|name| name.text().to_owned())
        }
        _ => None,
    };
    let is_allowed =
        |name: &str| only.iter().any(|one| name.split("::").map(str::trim).find(|part| !part.is_empty()) == Some(one));
    let allowed = if only.is_empty() { String::new() } else { format!(" Use only {}.", quoted(only)) };
    outline
        .nodes()
        .filter_map(|node| Some((node, name_in(node).filter(|name| !is_allowed(name))?)))
        .map(|(node, name)| node.finding(format!("The namespace `{name}` is not allowed in this assignment.{allowed}")))
        .collect()
}

/// Each use of a forbidden name of the library.
pub(super) fn avoids_names(outline: &Outline, forbidden: &[String]) -> Vec<Finding> {
    let forbidden: HashSet<&str> = forbidden.iter().filter_map(|name| name.rsplit([':', '.']).next()).collect();
    let values = outline.variables.iter().map(|variable| variable.name.text());
    let own_values: HashSet<&str> = values.chain(outline.functions.iter().map(|function| function.name)).collect();
    let declares_type = |name: &Node| match name.role() {
        "name" => name.parent().is_some_and(|of| {
            of.is_class() && of.field("body").is_some() || of.is(&["alias_declaration", "enum_specifier"])
        }),
        "declarator" => name.kind() == "type_identifier",
        _ => false,
    };
    let own_types: HashSet<&str> = outline.nodes().filter(declares_type).map(Node::text).collect();
    let is_the_librarys = |name: &Node| {
        let scope = name
            .ancestors()
            .take(2)
            .find(|outer| outer.kind() == "qualified_identifier")
            .and_then(|outer| outer.field("scope"));
        let is_type = name.is(&["type_identifier", "namespace_identifier"]);
        scope.is_some_and(|scope| scope.text() == "std")
            || !own_types.contains(name.text()) && (is_type || !own_values.contains(name.text()))
    };
    outline
        .nodes()
        .filter(|name| name.is_name() && forbidden.contains(name.text()))
        .filter(is_the_librarys)
        .map(|name| name.finding(format!("This line uses `{}`, which this assignment does not allow.", name.text())))
        .collect()
}

/// Each string literal that holds forbidden text.
pub(super) fn no_literal(outline: &Outline, pattern: &Regex, what: &str) -> Vec<Finding> {
    let content = |literal: Node| -> String {
        let is_content = |piece: &Node| piece.is(literal.kinds().string_parts) || piece.kind() == "escape_sequence";
        literal
            .walk()
            .filter(|piece| is_content(piece) && !piece.parent_is(&["string_content"]))
            .map(Node::text)
            .collect()
    };
    let is_literal = |node: &Node| {
        (node.is_string() || node.kind() == "concatenated_string")
            && !node.parent_is(&["concatenated_string", "preproc_include"])
    };
    outline
        .nodes()
        .filter(|node| is_literal(node) && !node.is_docstring())
        .map(|literal| (literal, content(literal)))
        .filter(|(_, text)| pattern.is_match(text))
        .map(|(literal, text)| {
            literal.finding(format!(
                "The text \"{}\" holds {what}, which must not appear in your code.",
                shorten(&text, 60)
            ))
        })
        .collect()
}

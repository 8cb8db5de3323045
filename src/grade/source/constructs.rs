//! Finds the constructs that a rule can require or forbid.

use std::collections::{HashMap, HashSet};

use super::{Outline, whole};
use crate::languages::syntax::{Node, Unit, Variable, base, called, written};
use crate::model::assignment::Construct;
use crate::model::results::Finding;

/// Checks that a construct is used often enough.
pub(super) fn uses(outline: &Outline, construct: Construct, at_least: usize) -> Vec<Finding> {
    let (found, phrase) = (places(outline, construct).len(), phrase(construct));
    let message = match found {
        _ if found >= at_least => return Vec::new(),
        0 if at_least == 1 => format!("Your program must use {phrase}, and it has none."),
        _ => format!("Your program must use {phrase} in at least {at_least} places, and it does so in {found}."),
    };
    vec![whole(outline, message)]
}

/// Each use of a forbidden construct.
pub(super) fn avoids(outline: &Outline, construct: Construct) -> Vec<Finding> {
    let message = |place: Node| match construct {
        Construct::GlobalVariable => format!(
            "`{}` is a global variable. Declare it in a function and pass it to the others, or make it a constant if it never changes.",
            place.text()
        ),
        _ => format!("This is {}, which this assignment does not allow.", phrase(construct)),
    };
    places(outline, construct).into_iter().map(|place| place.finding(message(place))).collect()
}

fn phrase(construct: Construct) -> &'static str {
    match construct {
        Construct::Switch => "a `switch` statement",
        Construct::DoWhile => "a `do ... while` loop",
        Construct::For => "a `for` loop",
        Construct::While => "a `while` loop",
        Construct::Goto => "a `goto`",
        Construct::Recursion => "a function that calls itself",
        Construct::MultidimensionalArray => "a multidimensional array",
        Construct::Constant => "a named constant",
        Construct::GlobalVariable => "a global variable",
    }
}

fn places<'a>(outline: &Outline<'a>, construct: Construct) -> Vec<Node<'a>> {
    // Keywords are found even where the code around them could not be parsed.
    let keywords = |words: &'static [&str]| outline.nodes().filter(move |node| !node.is_named() && node.is(words));
    match construct {
        Construct::Switch => keywords(&["switch", "match"]).collect(),
        Construct::DoWhile => keywords(&["do"]).collect(),
        Construct::For => keywords(&["for"]).collect(),
        Construct::While => keywords(&["while"]).filter(|word| !word.parent_is(&["do_statement"])).collect(),
        Construct::Goto => keywords(&["goto"]).collect(),
        Construct::Recursion => outline
            .definitions()
            .filter_map(|function| function.code().filter_map(called).find(|name| name.text() == function.name))
            .collect(),
        Construct::MultidimensionalArray => multidimensional_arrays(outline),
        Construct::Constant => constants(outline),
        Construct::GlobalVariable => globals(outline),
    }
}

fn multidimensional_arrays<'a>(outline: &Outline<'a>) -> Vec<Node<'a>> {
    let twice = |node: &Node| node.is_subscript() && node.parts().next().is_some_and(Node::is_subscript);
    let indexed_twice: HashSet<&str> = outline.nodes().filter(twice).map(|node| base(node).text()).collect();
    let is_one = |variable: &&Variable| {
        let (shape, name) = (variable.shape, variable.name.text());
        let is_text = variable.declaration.field("type").is_some_and(|kind| matches!(kind.text(), "char" | "String"));
        let is_auto = variable.declaration.field("type").is_some_and(|kind| matches!(kind.text(), "auto" | "var"));
        let may_be = is_auto
            || shape.dimensions + shape.pointers >= 2 && !(is_text && (shape.points_to_constant || name == "argv"));
        shape.dimensions >= 2 || may_be && indexed_twice.contains(name)
    };
    let mut seen = HashSet::new();
    outline
        .variables
        .iter()
        .filter(is_one)
        .map(|variable| variable.name)
        .filter(|name| seen.insert(name.text()))
        .collect()
}

/// Tells constants from variables. `const char* NAME = "..."` is a constant unless it is pointed elsewhere.
fn constant_test<'a>(outline: &Outline<'a>) -> impl Fn(&Variable) -> bool + use<'a> {
    let whole_or_element = |target: Node<'a>| if target.is_subscript() { base(target) } else { target };
    let assigned: HashSet<&str> =
        outline.nodes().filter_map(written).map(|target| whole_or_element(target).text()).collect();
    move |variable| {
        variable.shape.constant || variable.shape.points_to_constant && !assigned.contains(variable.name.text())
    }
}

fn constants<'a>(outline: &Outline<'a>) -> Vec<Node<'a>> {
    let mut mentions: HashMap<&str, usize> = HashMap::new();
    outline.nodes().filter(|node| node.is_name()).for_each(|name| *mentions.entry(name.text()).or_default() += 1);
    let is_constant = constant_test(outline);
    let named = outline
        .variables
        .iter()
        .filter(|one| is_constant(one) && !one.is_parameter() && one.declaration.kind() != "for_range_loop");
    named.map(|one| one.name).filter(|name| mentions.get(name.text()).is_some_and(|&times| times > 1)).collect()
}

fn globals<'a>(outline: &Outline<'a>) -> Vec<Node<'a>> {
    let is_constant = constant_test(outline);
    let of_unit = |unit: &'a Unit| {
        let declared = outline.variables.iter().filter(|one| std::ptr::eq(one.name.unit, unit));
        unit.syntax.globals(unit, &declared.copied().collect::<Vec<_>>())
    };
    let mut seen = HashSet::new();
    let changeable = outline.units.iter().flat_map(of_unit).filter(|one| !is_constant(one));
    changeable.map(|one| one.name).filter(|name| seen.insert(name.text())).collect()
}

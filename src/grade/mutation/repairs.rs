//! The changes that might repair a wrong program that runs.

use std::ops::Range;

use super::{Change, expression_of_operator, opposite_boolean, slots};
use crate::languages::syntax::flow::{binary, unbracketed};
use crate::languages::syntax::mutants::ScopedVariable;
use crate::languages::syntax::typed::{is_constant, is_number};
use crate::languages::syntax::{Function, Node, Unit, written};

/// The kind of a change that makes every `<` and `>` of a condition allow equal values.
pub const TIES: &str = "comparison";
/// The rarity of a change that hardly ever mends a mistake, except by luck. It is tried only where a repair counts.
pub const FAR_FETCHED: u8 = 4;
const INTEGERS: [&str; 4] = ["number_literal", "integer", "decimal_integer_literal", "number"];
const BINARY: [&str; 4] = ["binary_expression", "binary_operator", "comparison_operator", "boolean_operator"];
const INEQUALITIES: [&str; 4] = ["<", "<=", ">", ">="];
/// The most other variables that are tried in the place of one.
const MOST_VARIABLES: usize = 5;

/// Collects the changes in one file.
pub struct Changes<'a> {
    unit: &'a Unit,
    all: Vec<Change>,
}

impl Changes<'_> {
    pub fn add(&mut self, bytes: Range<usize>, with: impl Into<String>, what: &'static str, rarity: u8) {
        let change = Change { file: self.unit.name.clone(), bytes, with: with.into(), what, rarity };
        let is_new = !self.all.iter().rev().take(20).any(|old| old.bytes == change.bytes && old.with == change.with);
        if is_new && self.unit.text.get(change.bytes.clone()).is_some_and(|old| old != change.with) {
            self.all.push(change);
        }
    }
}

/// Every change that can stand behind a switch. `add_more` adds the caller's own changes at a node.
pub fn all(units: &[Unit], add_more: impl Fn(Node, &mut Changes)) -> Vec<Change> {
    let mut all = Vec::new();
    for unit in units {
        let (slots, variables) = (slots::of(unit), unit.syntax.mutants().scoped_variables(unit));
        let mut changes = Changes { unit, all: Vec::new() };
        for node in unit.nodes() {
            for make in
                [operator, comparisons, constant, bound, result_off_by_one, division, statement, direction, call]
            {
                make(node, &mut changes);
            }
            variable(node, &variables, &mut changes);
            constant_bound(node, &variables, &mut changes);
            add_more(node, &mut changes);
        }
        all.extend(changes.all.into_iter().filter(|change| slots::holding(&slots, change).is_some()));
    }
    all
}

/// Whether a change only makes a number larger or smaller. Some such change fits almost any one case.
pub fn shifts_a_number(change: &Change) -> bool {
    let is_variable = change.with.starts_with(char::is_alphabetic);
    change.rarity > 0 && !is_variable && ["constant", "initial value", "bound", "formula"].contains(&change.what)
}

fn rarity_if(is_plausible: bool, rarity: u8) -> u8 {
    if is_plausible { rarity } else { FAR_FETCHED }
}

/// The `for` statement in whose head `node` stands.
fn loop_headed_by(node: Node<'_>) -> Option<Node<'_>> {
    node.inside(&["for_statement"]).filter(|it| it.field("body").is_some_and(|body| !body.contains(node)))
}

fn operator(node: Node, changes: &mut Changes) -> Option<()> {
    let parent = expression_of_operator(node)?;
    let unusual = node.syntax().mutants().other_operators(node);
    let is_test = parent.ancestors().take(3).any(|outer| outer.role() == "condition");
    let has_text = parent.walk().any(Node::is_string);
    let with: &[&str] = match node.kind() {
        "!" | "not" | "-" if !parent.is(&BINARY) => &[""],
        _ if parent.is(&["unary_expression", "unary_operator", "pointer_expression", "field_expression"]) => &[],
        "<" => &["<=", ">", "!="],
        "<=" => &["<", ">=", "=="],
        ">" => &[">=", "<", "!="],
        ">=" => &[">", "<=", "=="],
        "==" if parent.parent_is(&["expression_statement"]) => &["="],
        _ if unusual.is_some() => unusual?,
        "==" if has_text => &["!="],
        "==" => &["!=", "<=", ">="],
        "!=" if has_text => &["=="],
        "!=" => &["==", "<", ">"],
        "=" if is_test => &["=="],
        "=" if !has_text
            && parent.inside(node.kinds().loops).is_some()
            && parent.role() != "initializer"
            && is_number(parent.field("left")?) =>
        {
            &["+="]
        }
        "in" => &["not in"],
        "not in" => &["in"],
        "is" => &["=="],
        "&&" => &["||"],
        "||" | "&" => &["&&"],
        "|" => &["||"],
        "and" => &["or"],
        "or" => &["and"],
        "+" if !has_text => &["-", "*"],
        "-" | "*" if !has_text => &["+"],
        "%" if !has_text => &["/"],
        "//" => &["/", "%"],
        "/" => &["*"],
        "++" => &["--"],
        "--" => &["++"],
        "+=" if !has_text => &["=", "-="],
        "-=" | "*=" => &["+="],
        _ => &[],
    };
    let test_of_loop = node.inside(node.kinds().loops).and_then(|it| it.field("condition"));
    for (with, rarity) in with.iter().zip(0..) {
        let is_plausible = match (node.kind(), *with) {
            ("<" | ">", "!=") | ("<=" | ">=", "==") => test_of_loop.is_none_or(|test| !test.contains(node)),
            ("++", "--") => test_of_loop.is_some_and(|test| test.text().contains('>')),
            _ => true,
        };
        changes.add(node.bytes(), *with, "operator", rarity_if(is_plausible, rarity));
    }
    Some(())
}

/// One mistake in all the comparisons of a condition. It forgets equal values, lets them in, or is the wrong way round.
/// So `a < b && a < c` becomes `a <= b && a <= c`, or `a > b && a > c`.
fn comparisons(node: Node, changes: &mut Changes) -> Option<()> {
    let test = (node.role() == "condition").then(|| unbracketed(node))?;
    let mut replace = |pairs: &[(&str, &str)], what, rarity| {
        let (mut with, mut count) = (test.text().to_owned(), 0);
        for sign in test.walk().rev().filter(|it| it.parent_is(&BINARY)) {
            let Some((old, new)) = pairs.iter().find(|(old, _)| *old == sign.kind()) else { continue };
            let start = sign.bytes().start - test.bytes().start;
            with.replace_range(start..start + old.len(), new);
            count += 1;
        }
        if count > 1 {
            changes.add(test.bytes(), with, what, rarity);
        }
    };
    replace(&[("<", "<="), (">", ">=")], TIES, 0);
    replace(&[("<=", "<"), (">=", ">")], "condition", 1);
    replace(&[("<", ">"), (">", "<"), ("<=", ">="), (">=", "<=")], "condition", 1);
    Some(())
}

/// A copy in the wrong direction: `sum = sums[i]` becomes `sums[i] = sum`.
fn direction(node: Node, changes: &mut Changes) -> Option<()> {
    let (left, right) = (written(node)?, node.field("right")?);
    let is_variable = |it: Node| it.is_subscript() || is_number(it);
    let is_copy = node.children().any(|sign| sign.kind() == "=") && is_variable(left) && is_variable(right);
    (is_copy && !is_constant(right))
        .then(|| changes.add(node.bytes(), format!("{} = {}", right.text(), left.text()), "assignment", 2))
}

/// Adds or subtracts 1 after a formula whose value is stored or returned, so `last = first + n` becomes `first + n - 1`.
fn result_off_by_one(node: Node, changes: &mut Changes) -> Option<()> {
    let (_, "+" | "-" | "*" | "/" | "//" | "%", right) = binary(node)? else { return None };
    let is_result =
        matches!(node.role(), "value" | "right") && !node.parent_is(&BINARY) || node.parent_is(&["return_statement"]);
    let end = node.bytes().end;
    (is_result && !right.is(&INTEGERS) && !node.walk().any(Node::is_string))
        .then(|| [" + 1", " - 1"].into_iter().for_each(|with| changes.add(end..end, with, "formula", 3)))
}

fn constant(node: Node, changes: &mut Changes) -> Option<()> {
    if let Some(opposite) = opposite_boolean(node) {
        changes.add(node.bytes(), opposite, "constant", 1);
    }
    if node.text() == r"'\n'" && node.parent_is(&BINARY) {
        changes.add(node.bytes(), r"'\0'", "constant", 2);
    }
    if node.kind() == "identifier" && node.role() == "declarator" && node.parent_is(&["declaration"]) {
        let (end, may_be_read) = (node.bytes().end, !is_set_before_use(node));
        changes.add(end..end, " = 1", "initial value", rarity_if(may_be_read, 1));
        changes.add(end..end, " = 2147483647", "initial value", rarity_if(may_be_read, 2));
    }
    let number: i32 = node.is(&INTEGERS).then(|| node.text().parse().ok())??;
    let is_start = matches!(node.role(), "value" | "right") && !node.parent_is(&BINARY);
    let what = if is_start { "initial value" } else { "constant" };
    let is_exit = node.parent_is(&["return_statement"]) && number == 0;
    let is_in_main = || node.inside(node.kinds().functions).and_then(Function::at).is_some_and(|it| it.is_main());
    for (other, rarity) in [(number.checked_add(1)?, 1), (number.checked_sub(1)?, 1), (0, rarity_if(is_start, 2))] {
        let rarity = match (number, other) {
            _ if is_exit => rarity_if(!is_in_main(), 2),
            (1, 0) if is_start && loop_headed_by(node).is_some() => 0,
            _ => rarity,
        };
        changes.add(node.bytes(), if other < 0 { format!("({other})") } else { other.to_string() }, what, rarity);
    }
    if is_start && number == 0 && loop_headed_by(node).is_none() {
        ["2147483647", "-2147483647"].into_iter().for_each(|far| changes.add(node.bytes(), far, what, 3));
    }
    Some(())
}

/// Whether the variable that `declared` names is read in, or set on every way, before anything uses it.
fn is_set_before_use(declared: Node) -> bool {
    let Some(block) = declared.parent().and_then(Node::parent) else { return false };
    let mut later = block.walk().filter(|it| it.bytes().start > declared.bytes().start);
    let Some(first) = later.find(|it| it.is_name() && it.text() == declared.text()) else { return true };
    let is_read_in = first.previous().is_some_and(|sign| sign.is(&["&", ">>"]));
    let is_assigned = first.next().is_some_and(|sign| sign.kind() == "=")
        && first.parent().is_some_and(|it| it.walk().filter(|it| it.text() == declared.text()).count() == 1);
    let is_sure = loop_headed_by(first).is_some() || first.inside(&["if_statement", "switch_statement"]).is_none();
    is_read_in || is_assigned && is_sure
}

/// Off-by-one errors: adds or subtracts 1 in a comparison, an index or a range, so `a[i]` becomes `a[i - 1]`.
fn bound(node: Node, changes: &mut Changes) -> Option<()> {
    let parent = node.parent().filter(|_| node.is_named() && !node.is(&INTEGERS) && !node.is_comment())?;
    let is_index = matches!(node.role(), "index" | "subscript") && !node.is(&["slice"]) && !node.is_string()
        || parent.is(&["subscript_argument_list", "slice"]);
    let is_range = parent.kind() == "argument_list" && parent.previous().is_some_and(|name| name.text() == "range");
    let is_limit = node.previous().is_some_and(|before| before.is(&INEQUALITIES)) && parent.is(&BINARY);
    let is_start = matches!(node.role(), "value" | "right")
        && parent.ancestors().chain([parent]).take(9).any(|it| matches!(it.role(), "initializer" | "init"));
    (is_index || is_range || is_limit || is_start).then_some(())?;
    let end = node.bytes().end;
    // `n + 1` and `n - 1` are left to `constant`, which changes their 1.
    if !node.is(&BINARY) || !node.parts().last()?.is(&INTEGERS) {
        [" + 1", " - 1"]
            .into_iter()
            .for_each(|with| changes.add(end..end, with, "bound", if is_range { 0 } else { 2 }));
    }
    Some(())
}

/// Integer division by mistake: `a / b` becomes `a * 1.0 / b`, or `a % b`.
fn division(node: Node, changes: &mut Changes) -> Option<()> {
    let left = node
        .previous()
        .filter(|_| node.kind() == "/" && node.role() == "operator" && node.syntax().style().divides_integers)?;
    let needs_whole = node
        .ancestors()
        .any(|outer| matches!(outer.role(), "index" | "indices") || outer.children().any(|sign| sign.kind() == "%"));
    if !needs_whole {
        changes.add(left.bytes().end..left.bytes().end, " * 1.0", "division", 0);
    }
    let has_fractions =
        ["float", "double"].iter().any(|kind| node.unit.text.contains(kind)) || node.parent()?.text().contains('.');
    (!has_fractions).then(|| changes.add(node.bytes(), "%", "operator", 2))
}

/// Removes a statement, such as a print that was left in.
fn statement(node: Node, changes: &mut Changes) -> Option<()> {
    let inner = node.parts().next();
    let is_call = inner.is_some_and(|inner| inner.is(node.kinds().calls) || inner.text().contains("<<"));
    let is_simple =
        node.is(&["break_statement", "continue_statement"]) || node.kind() == "expression_statement" && inner.is_some();
    let nothing = is_simple.then(|| node.syntax().mutants().removal(node, is_call))??;
    changes.add(node.bytes(), nothing, "extra statement", if is_call { 1 } else { 2 });
    Some(())
}

fn call(node: Node, changes: &mut Changes) -> Option<()> {
    node.is(node.kinds().calls).then_some(())?;
    // Two numbers that are read or passed in the wrong order, as in `scanf("%d%d", &columns, &rows)`.
    let is_plain = |argument: Node| argument.walk().last().is_some_and(is_number) && argument.walk().count() <= 3;
    let arguments: Vec<Node> = node.field("arguments").into_iter().flat_map(Node::parts).collect();
    for (first, second) in arguments.iter().zip(arguments.iter().skip(1)) {
        if is_plain(*first) && is_plain(*second) && first.kind() == second.kind() {
            let swapped = format!("{}, {}", second.text(), first.text());
            changes.add(first.bytes().start..second.bytes().end, swapped, "order of arguments", 2);
        }
    }
    node.syntax().mutants().repair_call(node, &mut |bytes, with, what, rarity| changes.add(bytes, with, what, rarity))
}

/// Puts a variable in the place of a number in the head of a loop, so `i <= 1` becomes `i <= n`.
fn constant_bound(node: Node, variables: &[ScopedVariable], changes: &mut Changes) -> Option<()> {
    let around = node.is(&INTEGERS).then(|| loop_headed_by(node))??;
    // A loop that counts down starts at its limit.
    let test = around.field("condition").or(around.field("right"));
    let is_limit = test.is_some_and(|it| it.contains(node) || it.text().contains('>'));
    let known = variables
        .iter()
        .rev()
        .filter(|(name, _, scope)| name.bytes().end < around.bytes().start && scope.contains(node));
    known
        .take(MOST_VARIABLES)
        .for_each(|(name, ..)| changes.add(node.bytes(), name.text(), "bound", rarity_if(is_limit, 3)));
    Some(())
}

/// Replaces a variable with another of the same type that is in scope.
fn variable(node: Node, variables: &[ScopedVariable], changes: &mut Changes) -> Option<()> {
    (node.kind() == "identifier" && !matches!(node.role(), "declarator" | "name" | "attribute" | "function" | "field"))
        .then_some(())?;
    let known = || {
        variables.iter().rev().filter(|(name, _, scope)| name.bytes().end < node.bytes().start && scope.contains(node))
    };
    let (_, kind, _) = known().find(|(name, ..)| name.text() == node.text())?;
    let is_sound = is_counter_in_its_head(node) || node.previous().is_some_and(|sign| sign.kind() == "&");
    for (other, _, scope) in
        known().filter(|(name, other, _)| other == kind && name.text() != node.text()).take(MOST_VARIABLES)
    {
        let is_plausible = !is_sound && may_have_value(*other, *scope, node);
        changes.add(node.bytes(), other.text(), "variable", rarity_if(is_plausible, 3));
    }
    Some(())
}

/// Whether `name` is an `i` of `for (i = 0; i < n; i++)`, where all three parts agree.
fn is_counter_in_its_head(name: Node) -> bool {
    loop_headed_by(name).is_some_and(|around| {
        let parts = around.parts().filter(|it| it.role() != "body");
        let first_names = parts.filter_map(|it| it.walk().find(|it| it.kind() == "identifier"));
        first_names.filter(|it| it.text() == name.text()).count() == 3
    })
}

/// Whether the variable that `declared` names can have been given a value by the time that `usage` runs.
fn may_have_value(declared: Node, scope: Node, usage: Node) -> bool {
    let outermost_loop = usage.ancestors().filter(|it| it.is_loop()).last();
    let end = outermost_loop.unwrap_or(usage).bytes().end;
    let is_earlier = |it: Node| it != declared && it.bytes().end <= end && it.is_name() && it.text() == declared.text();
    !declared.parent_is(&["declaration"]) || scope.parent().is_none() || scope.walk().any(is_earlier)
}

//! The classic mistakes of beginners that several languages share. Each language adds its own in its `classics.rs`.
//!
//! A pattern is reported only for a program that fails, and only at a line that ran. It must be almost certainly a
//! mistake, or else be marked as [`Classic::likely`].

use super::flow::{binary, callee, definitions, is_literal, unbracketed};
use super::{Node, written};

/// A mistake that has a name: where it is, and a sentence that teaches.
#[derive(Clone)]
pub struct Classic<'a> {
    pub node: Node<'a>,
    pub lesson: String,
    /// A correct program hardly ever has this pattern.
    pub is_certain: bool,
}

impl<'a> Classic<'a> {
    pub fn new(node: Node<'a>, lesson: impl Into<String>) -> Option<Self> {
        Some(Self { node, lesson: lesson.into(), is_certain: true })
    }

    /// A pattern that some right programs have too. It is told only if no repair explains the mistake.
    pub fn likely(node: Node<'a>, lesson: impl Into<String>) -> Option<Self> {
        Some(Self { node, lesson: lesson.into(), is_certain: false })
    }
}

pub const WHOLE_DIVISION: &str = "This line divides two whole numbers, and that drops the fraction: `7 / 2` is 3. \
    Make one of them a decimal number, as in `7 / 2.0`.";

/// The classic mistake that shows at `node`, if any.
pub fn at(node: Node<'_>) -> Option<Classic<'_>> {
    let shared = [
        whole_division,
        reset_in_loop,
        missing_reset,
        empty_body,
        missing_braces,
        return_in_first_round,
        assignment_as_test,
        bare_alternative,
        test_that_always_holds,
        chained_comparison,
        caret_as_power,
    ];
    shared.into_iter().find_map(|find| find(node)).or_else(|| node.syntax().classic_mistake(node))
}

fn whole_number(node: Node) -> Option<i64> {
    node.is(node.kinds().numbers).then(|| node.text().parse().ok())?
}

/// `5 / 9`
fn whole_division(node: Node<'_>) -> Option<Classic<'_>> {
    let (left, "/", right) = binary(node).filter(|_| node.syntax().style().divides_integers)? else { return None };
    (whole_number(left)?.checked_rem(whole_number(right)?)? != 0).then(|| Classic::new(node, WHOLE_DIVISION))?
}

/// `sum = 0` and then `sum += n` in the body of one loop, where the sum is used only after the loop.
fn reset_in_loop(node: Node<'_>) -> Option<Classic<'_>> {
    let name = written(node).filter(|name| name.is_name())?;
    let around = node.inside(node.kinds().loops)?;
    let is_reset = node.field("right").is_some_and(|value| matches!(value.text(), "0" | "0.0" | "1"))
        && node.children().any(|sign| sign.kind() == "=")
        && node.parent()?.parent() == around.field("body");
    let uses = || around.walk().filter(|it| it.is_name() && it.text() == name.text() && *it != name);
    let adds_here = |usage: Node| {
        let change = usage.ancestors().find(|outer| written(*outer).is_some_and(|it| it.text() == name.text()));
        change.is_some_and(|it| it.inside(node.kinds().loops) == Some(around) && it.bytes().start > node.bytes().start)
    };
    let is_a_sum = uses().any(|usage| usage.parent().is_some_and(|it| it.children().all(|sign| sign.kind() != "=")));
    let lesson = format!(
        "This line sets `{}` back to its start each time round the loop, so it forgets what was added before. \
         Set it once, above the loop.",
        name.text()
    );
    (is_reset && is_a_sum && uses().all(adds_here)).then(|| Classic::new(node, lesson))?
}

/// `sum += n` in an inner loop, where the outer loop uses the sum each time round and never starts it afresh.
fn missing_reset(change: Node<'_>) -> Option<Classic<'_>> {
    let name = written(change).filter(|name| name.is_name())?;
    let inner = change.inside(change.kinds().loops)?;
    let outer = inner.inside(change.kinds().loops)?;
    let is_use = |it: &Node| it.is_name() && it.text() == name.text();
    let builds_on_itself = |it: Node| {
        it.children().all(|sign| sign.kind() != "=")
            || it.field("right").is_some_and(|it| it.walk().any(|it| is_use(&it)))
    };
    let is_set = |it: Node| {
        let is_declared =
            it.role() == "declarator" || it.role() == "name" || it.role() == "left" && it.parent_is(it.kinds().loops);
        is_declared
            || it
                .parent()
                .is_some_and(|parent| written(parent) == Some(it) && !(inner.contains(it) && builds_on_itself(parent)))
    };
    let uses = || outer.walk().filter(is_use);
    (builds_on_itself(change) && !uses().any(is_set)).then_some(())?;
    // A position in an array often runs on from one round to the next.
    let is_index = |it: Node| it.ancestors().take(3).any(|outer| outer.is_subscript());
    let is_result = uses().any(|it| !inner.contains(it)) && !uses().any(is_index);
    let is_counter = inner.field("condition").is_some_and(|test| test.walk().any(|it| is_use(&it)));
    let goes_on = outer.field("condition").is_some_and(|test| test.walk().any(|it| is_use(&it)));
    let scope = outer.inside(outer.kinds().functions).unwrap_or(outer.unit.root());
    let is_used_later = scope.walk().filter(is_use).any(|it| it.bytes().start >= outer.bytes().end);
    let start = definitions(name).into_iter().rfind(|it| it.node.bytes().end <= outer.bytes().start)?.value?;
    let lesson = format!(
        "Each time the loop of line {} goes round, this loop goes on from the old value of `{}`. \
         If it should start afresh, set it to {} just above this line.",
        outer.line(),
        name.text(),
        start.text()
    );
    let should_restart = is_literal(start) && (is_result || is_counter && !uses().any(is_index));
    (should_restart && !goes_on && !is_used_later).then(|| Classic::likely(inner, lesson))?
}

/// `if (n > 0);` or `for (…);` above the block that was meant for it.
fn empty_body(node: Node<'_>) -> Option<Classic<'_>> {
    let body = node.field("body").filter(|_| node.is_loop()).or(node.field("consequence"))?;
    let next = std::iter::successors(node.next(), |next| next.next()).find(|next| !next.is_comment())?;
    let column = |it: Node| it.unit.text[..it.bytes().start].chars().rev().take_while(|c| *c != '\n').count();
    // A loop that searches or reads may well have no body, as `for (n = 0; text[n]; n++);` has none.
    let does_nothing = node.walk().all(|it| {
        !it.is_subscript() && !it.is(it.kinds().calls) && !it.is(&["pointer_expression", "field_expression"])
    });
    let is_meant_as_body = does_nothing && node.kind() != "do_statement"
        || next.is(next.kinds().blocks)
        || next.is_named() && column(next) > column(node);
    let word = node.children().next()?.text();
    let lesson = format!(
        "The `;` right after this `{word} (…)` ends it, so the lines below do not belong to it. Remove that `;`."
    );
    (body.text() == ";" && is_meant_as_body).then(|| Classic::new(node, lesson))?
}

/// The blanks with which the line of `node` begins, and whether only they stand before it.
fn indentation<'a>(node: Node<'a>) -> (&'a str, bool) {
    let before = node.unit.text[..node.bytes().start].rsplit('\n').next().unwrap_or("");
    (&before[..before.len() - before.trim_start().len()], before.trim().is_empty())
}

/// Two statements that are indented under one `if` or loop, without braces around them.
fn missing_braces(node: Node<'_>) -> Option<Classic<'_>> {
    let owner =
        node.previous().filter(|_| node.syntax().style().has_braces && node.is_named() && !node.is_comment())?;
    let otherwise =
        owner.field("alternative").map(|it| it.parts().next().filter(|_| it.kind() == "else_clause").unwrap_or(it));
    let body = otherwise.or(owner.field("consequence")).or(owner.field("body").filter(|_| owner.is_loop()))?;
    let ((outer, _), (inner, is_first), (own, _)) = (indentation(owner), indentation(body), indentation(node));
    let is_simple = body.kind() == "expression_statement" && body.bytes().end == owner.bytes().end;
    let is_indented = is_first && inner.starts_with(outer) && inner.len() > outer.len();
    let is_beside = node.line() == body.last_line() && is_first;
    let is_below = node.line() == body.last_line() + 1 && is_indented && own == inner;
    // If all the rest of the block is indented alike, that is only untidy.
    let comes_back = std::iter::successors(node.next(), |next| next.next()).any(|next| indentation(next).0 == outer)
        || node.next().is_some_and(|next| next.kind() == "}");
    let word = if otherwise.is_some() { "else" } else { owner.children().next()?.text() };
    let lesson = format!(
        "Without braces, only one statement belongs to the `{word}` above, and the next runs whatever happens. \
         Put `{{` and `}}` around all that belongs to it."
    );
    let ends_program = node.text() == "return 0;" && node.parent()?.parent()?.is_function();
    (is_simple && !ends_program && (is_beside || is_below && comes_back)).then(|| Classic::likely(node, lesson))?
}

/// The last `return` of a statement, if every path through the statement ends in a `return`.
fn final_return(statement: Node<'_>) -> Option<Node<'_>> {
    match statement.kind() {
        "return_statement" => Some(statement),
        "if_statement" => {
            let branches = || statement.fields("consequence").chain(statement.fields("alternative"));
            let last = statement.fields("alternative").last().filter(|it| it.kind() != "elif_clause")?;
            final_return(last).filter(|_| branches().all(|branch| final_return(branch).is_some()))
        }
        "else_clause" | "elif_clause" => final_return(statement.parts().last()?),
        _ if statement.is(statement.kinds().blocks) => final_return(statement.parts().last()?),
        _ => None,
    }
}

/// A loop whose body always ends in `return`, which was meant to follow the loop.
fn return_in_first_round(node: Node<'_>) -> Option<Classic<'_>> {
    let around = node.inside(node.kinds().loops).filter(|_| node.kind() == "return_statement")?;
    let body = around.field("body").filter(|body| final_return(*body) == Some(node))?;
    let is_endless = around.field("condition").is_some_and(|test| is_literal(unbracketed(test)));
    let may_go_on =
        body.walk().any(|it| it.kind() == "continue_statement") || node.walk().any(|it| callee(it).is_some());
    let lesson = format!(
        "This `return` is inside the loop of line {}, so the loop never gets past its first round. \
         Check whether it belongs after the loop.",
        around.line()
    );
    (!is_endless && !may_go_on).then(|| Classic::likely(node, lesson))?
}

/// `if (n = 0)`, and `if ((state = INSIDE) || n > 1)`
fn assignment_as_test(node: Node<'_>) -> Option<Classic<'_>> {
    let is_operand = || node.parent().and_then(binary).is_some_and(|(_, sign, _)| ["&&", "||"].contains(&sign));
    let test = unbracketed(Some(node).filter(|node| node.role() == "condition" || is_operand())?);
    let is_constant =
        |it: Node| is_literal(it) || it.is_name() && it.text().len() > 1 && !it.text().contains(char::is_lowercase);
    let assigns = written(test).is_some() && test.children().any(|sign| sign.kind() == "=");
    let lesson = "This condition has one `=`, which stores a value. To compare two values, write `==`.";
    (assigns && is_constant(test.field("right")?)).then(|| Classic::new(test, lesson))?
}

/// `answer == "y" or "yes"`
fn bare_alternative(node: Node<'_>) -> Option<Classic<'_>> {
    let (left, or @ ("or" | "||"), right) = binary(node)? else { return None };
    let (name, equals @ ("==" | "==="), _) = binary(unbracketed(left))? else { return None };
    let (name, value) = (name.text(), right.text());
    let lesson = format!(
        "`{or} {value}` compares nothing, so this condition is always true. Write the comparison again: `{or} {name} {equals} {value}`."
    );
    (is_literal(right) && !["0", "''", "\"\""].contains(&value)).then(|| Classic::new(node, lesson))?
}

/// `n >= 1 or n <= 10`, and `key != "q" or key != "Q"`
fn test_that_always_holds(node: Node<'_>) -> Option<Classic<'_>> {
    let (left, or @ ("or" | "||"), right) = binary(node)? else { return None };
    let ((a, first, low), (b, second, high)) = (binary(unbracketed(left))?, binary(unbracketed(right))?);
    let always_holds = match (first, second) {
        (">" | ">=", "<" | "<=") => whole_number(low)? < whole_number(high)?,
        ("!=" | "!==", "!=" | "!==") => is_literal(low) && is_literal(high) && low.text() != high.text(),
        _ => false,
    };
    let and = if or == "or" { "and" } else { "&&" };
    let lesson = format!(
        "Every value meets at least one side of this `{or}`, so it is always true. To demand both sides, write `{and}`."
    );
    (always_holds && a.text() == b.text()).then(|| Classic::new(node, lesson))?
}

/// `1 < n < 10`, outside Python.
fn chained_comparison(node: Node<'_>) -> Option<Classic<'_>> {
    let is_order = |sign: &str| ["<", "<=", ">", ">="].contains(&sign);
    let (left, second, high) = binary(node).filter(|_| node.syntax().style().has_braces)?;
    let (_, first, middle) = binary(left)?;
    let lesson = format!(
        "Comparisons cannot be chained in this language: the first gives true or false, and that is what the second compares. \
         Write `{} && {} {second} {}`.",
        left.text(),
        middle.text(),
        high.text()
    );
    (is_order(first) && is_order(second)).then(|| Classic::new(node, lesson))?
}

/// `r ^ 2`
fn caret_as_power(node: Node<'_>) -> Option<Classic<'_>> {
    let (_, "^", right) = binary(node)? else { return None };
    let lesson = "`^` does not raise to a power: it works on the bits of a number. To square `x`, write `x * x`.";
    matches!(right.walk().find(|it| it.is_leaf()).and_then(whole_number), Some(2 | 3))
        .then(|| Classic::new(node, lesson))?
}

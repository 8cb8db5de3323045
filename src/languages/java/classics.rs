//! The classic mistakes that are particular to Java.

use crate::languages::syntax::classics::Classic;
use crate::languages::syntax::flow::{self, binary};
use crate::languages::syntax::{Node, called};

pub fn at(node: Node<'_>) -> Option<Classic<'_>> {
    strings_compared_by_identity(node).or_else(|| line_after_number(node))
}

/// `answer == "yes"`, where `answer` is not only ever set to literals, which Java shares.
fn strings_compared_by_identity(node: Node<'_>) -> Option<Classic<'_>> {
    let (left, sign @ ("==" | "!="), right) = binary(node)? else { return None };
    let is_string = |it: Node| {
        let declarations =
            it.unit.nodes().filter(|other| other.field("type").is_some_and(|kind| kind.text() == "String"));
        let mut names = declarations
            .flat_map(|it| it.parts())
            .filter_map(|part| part.walk().find(|name| name.kind() == "identifier"));
        it.is_string() || it.is_name() && names.any(|name| name.text() == it.text())
    };
    let is_made_at_run_time = |it: Node| match it.is_name() {
        true => flow::slice(it, &|_| true).iter().any(|it| it.value.is_none_or(|value| value.is(value.kinds().calls))),
        false => !it.is_string(),
    };
    let compares_strings = left.is_string() || right.is_string() || is_string(left) && is_string(right);
    let not = if sign == "!=" { "!" } else { "" };
    let lesson = format!(
        "`{sign}` asks whether two strings are the same object, and not whether they hold the same text. Write `{not}{}.equals({})`.",
        left.text(),
        right.text()
    );
    (compares_strings && (is_made_at_run_time(left) || is_made_at_run_time(right)))
        .then(|| Classic::new(node, lesson))?
}

/// `in.nextInt()`, and then `name = in.nextLine()`.
fn line_after_number(call: Node<'_>) -> Option<Classic<'_>> {
    let is_used = called(call)?.text() == "nextLine" && !call.parent_is(&["expression_statement"]);
    let scanner = call.field("object").filter(|_| is_used)?.text();
    let reads = call.inside(call.kinds().functions)?.walk().filter(|it| flow::is_read(*it));
    let reads: Vec<Node> = reads.filter(|it| it.field("object").is_some_and(|it| it.text() == scanner)).collect();
    let before = *reads.iter().rfind(|it| it.bytes().end <= call.bytes().start)?;
    let method = called(before)?.text();
    let is_read_again =
        reads.iter().find(|it| it.bytes().start > call.bytes().end).is_some_and(|it| it.line() == call.line() + 1);
    let lesson = format!(
        "`{method}()` in line {} leaves the end of its line unread, so this `nextLine()` gets an empty text. \
         Call `{scanner}.nextLine()` once in between.",
        before.line()
    );
    (method != "nextLine" && !is_read_again).then(|| Classic::new(call, lesson))?
}

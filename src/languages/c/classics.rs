//! The classic mistakes that are particular to C and C++.

use crate::languages::Language;
use crate::languages::syntax::classics::Classic;
use crate::languages::syntax::flow::binary;
use crate::languages::syntax::{Node, called, typed};

pub fn at(node: Node<'_>) -> Option<Classic<'_>> {
    scanf_without_address(node).or_else(|| line_after_number(node)).or_else(|| strings_compared_by_address(node))
}

/// `scanf("%d", n)`
fn scanf_without_address(call: Node<'_>) -> Option<Classic<'_>> {
    let mut arguments =
        call.field("arguments").filter(|_| called(call).is_some_and(|it| it.text() == "scanf"))?.parts();
    let name = arguments.find(|argument| typed::is_number(*argument))?.text();
    Classic::new(call, format!("`scanf` needs the address of a variable to store into it. Write `&{name}`."))
}

/// `cin >> age`, and then `getline(cin, name)`.
fn line_after_number(call: Node<'_>) -> Option<Classic<'_>> {
    (called(call)?.text() == "getline" && call.text().contains("cin") && !call.text().contains("ws")).then_some(())?;
    let earlier = call.inside(call.kinds().functions)?.walk().filter(|it| it.bytes().end <= call.bytes().start);
    let last_read = earlier.filter(|it| it.is_name() && it.text() == "cin").last()?;
    let statement = last_read.inside(&["expression_statement"])?;
    let lesson = format!(
        "`cin >>` in line {} leaves the end of its line unread, so this `getline` gets an empty text. Call `cin.ignore()` in between.",
        statement.line()
    );
    (statement.text().contains(">>") && !statement.text().contains("ws")).then(|| Classic::new(call, lesson))?
}

/// `answer == "yes"`, in C.
fn strings_compared_by_address(node: Node<'_>) -> Option<Classic<'_>> {
    let (left, sign @ ("==" | "!="), right) = binary(node).filter(|_| node.unit.language == Language::C)? else {
        return None;
    };
    let lesson = format!(
        "`{sign}` compares where two strings are stored, and not their text. Use `strcmp` for strings, and single quotes for one character."
    );
    (left.is_string() || right.is_string()).then(|| Classic::new(node, lesson))?
}

//! The classic mistakes that are particular to Python.

use crate::languages::syntax::classics::Classic;
use crate::languages::syntax::flow::{self, binary};
use crate::languages::syntax::{Function, Node, called};

pub const MISSING_CONVERSION: &str = "`input()` always gives text, even if a number is typed. \
    To calculate with it, write `int(input(…))` or `float(input(…))`.";

pub fn at(node: Node<'_>) -> Option<Classic<'_>> {
    let all = [
        text_as_number,
        printing_for_returning,
        method_not_called,
        result_of_change_in_place,
        removal_in_loop,
        missing_f,
    ];
    all.into_iter().find_map(|find| find(node))
}

/// The line `name = input(…)`, if that is all that `name` is ever set to.
fn typed_text(name: Node<'_>) -> Option<Node<'_>> {
    let definitions = if name.is_name() { flow::definitions(name) } else { Vec::new() };
    let is_text = |value: Node| called(value).is_some_and(|function| function.text() == "input");
    definitions.first().filter(|_| definitions.iter().all(|it| it.value.is_some_and(is_text))).map(|it| it.node)
}

/// `age = input()`, and then `age == 18` or `age - 1`.
fn text_as_number(node: Node<'_>) -> Option<Classic<'_>> {
    let (left, sign, right) = binary(node)?;
    let is_number = |it: Node| it.is(it.kinds().numbers);
    let (name, other) = if typed_text(left).is_some() { (left, right) } else { (right, left) };
    let (read, name) = (typed_text(name)?, name.text());
    match sign {
        "==" | "!=" | "<" | "<=" | ">" | ">=" if is_number(other) => Classic::new(
            node,
            format!(
                "This line compares text with a number: `{name}` comes from `input()`, and the text `\"5\"` is not the number 5. \
                 Turn it into a number first, with `int(…)`."
            ),
        ),
        "+" | "*" | "%" if !is_number(other) => None,
        "+" | "*" | "%" | "-" | "/" | "//" | "**" => Classic::new(read, MISSING_CONVERSION),
        _ => None,
    }
}

/// `total = add(1, 2)`, where `add` prints and returns nothing.
fn printing_for_returning(call: Node<'_>) -> Option<Classic<'_>> {
    let is_used = !call.parent_is(&["expression_statement", "return_statement", "await", "lambda"]);
    let function: Function = flow::callee(call)
        .filter(|it| is_used && call.field("function").is_some_and(Node::is_name) && it.class.is_none())?;
    let print = function.code().filter(|it| called(*it).is_some_and(|name| name.text() == "print")).last()?;
    let gives_value = function.returns().next().is_some() || function.code().any(|it| it.kind() == "yield");
    // `x = show()` does no harm if `x` is never used.
    let is_read = call.parent()?.field("left").filter(|_| call.parent_is(&["assignment"])).is_none_or(|name| {
        call.unit.nodes().any(|it| it.is_name() && it.text() == name.text() && it.bytes().start > call.bytes().end)
    });
    let lesson = format!(
        "`{}` prints its answer but does not return it, so the call in line {} gives `None`. Use `return`, so that the caller gets it.",
        function.name,
        call.line()
    );
    (!gives_value && is_read).then(|| Classic::new(print, lesson))?
}

/// `answer.lower == "y"`
fn method_not_called(node: Node<'_>) -> Option<Classic<'_>> {
    const METHODS: [&str; 10] =
        ["lower", "upper", "strip", "title", "isdigit", "isalpha", "isupper", "islower", "sort", "reverse"];
    let method = node.field("attribute").map(Node::text).filter(|name| METHODS.contains(name))?;
    // An object of the program's own may have a field of that name, as in `self.title = title`.
    let is_assigned = |it: Node| it.role() == "left" && it.field("attribute").is_some_and(|name| name.text() == method);
    let is_mistake = !node.unit.nodes().any(is_assigned)
        && node.role() != "function"
        && !node.parent_is(&["argument_list", "keyword_argument"]);
    is_mistake
        .then(|| Classic::new(node, format!("`.{method}` is not called here. It needs brackets: `.{method}()`.")))?
}

/// The object and the method of a call such as `names.sort()`.
fn method_call(call: Node<'_>) -> Option<(&str, &str)> {
    let method = call.field("function").filter(|_| flow::callee(call).is_none())?;
    Some((method.field("object")?.text(), method.field("attribute")?.text()))
}

/// `names = names.sort()`
fn result_of_change_in_place(call: Node<'_>) -> Option<Classic<'_>> {
    let is_used = call.parent_is(&["return_statement"]) || call.role() == "right" && call.parent_is(&["assignment"]);
    let (list, method) = is_used.then(|| method_call(call))??;
    // These libraries have methods of the same names that do give a result.
    let is_list = ["sort", "reverse", "append", "extend", "insert", "remove"].contains(&method)
        && !["numpy", "pandas"].iter().any(|library| call.unit.text.contains(library));
    let lesson = format!(
        "`.{method}(…)` changes the list itself, and gives `None`. Call it in a line of its own, and then use `{list}`."
    );
    is_list.then(|| Classic::likely(call, lesson))?
}

/// `names.remove(name)` within `for name in names`, or `names.pop(i)` within `for i in range(len(names))`.
fn removal_in_loop(call: Node<'_>) -> Option<Classic<'_>> {
    let statement = call.inside(&["expression_statement"]).filter(|_| call.kind() == "call")?;
    let (list, "remove" | "pop") = method_call(call)? else { return None };
    // A loop that counts down from the end may remove items safely.
    let counts_up = |range: Node| {
        range.field("arguments").is_some_and(|it| it.parts().count() < 3) && range.text().starts_with("range")
    };
    let goes_through =
        |range: Node| range.text() == list || counts_up(range) && range.text().contains(&format!("len({list})"));
    let around = call.inside(&["for_statement"]).filter(|it| it.field("right").is_some_and(goes_through))?;
    let leaves = statement.parent()?.parts().last()?.is(&["break_statement", "return_statement"]);
    let lesson = format!(
        "This line takes an item out of `{list}` while the loop of line {} goes through it. The later items move up, \
         so the loop skips one or runs past the end. Build a new list instead.",
        around.line()
    );
    (!leaves).then(|| Classic::likely(call, lesson))?
}

/// `print("Total: {total}")`
fn missing_f(text: Node<'_>) -> Option<Classic<'_>> {
    let is_printed = text.is_string() && called(text.parent()?.parent()?)?.text() == "print";
    let inner = is_printed.then(|| text.text().strip_prefix(['"', '\'']))??.split_once('{')?.1;
    let name = inner.split_once('}')?.0.split(':').next()?;
    let lesson =
        format!("This text prints `{{{name}}}` as it stands. To print the value, put an `f` before the opening quote.");
    text.unit.nodes().any(|it| it.is_name() && it.text() == name).then(|| Classic::new(text, lesson))?
}

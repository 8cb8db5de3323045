//! The classic mistakes that are particular to C and C++.

use crate::languages::Language;
use crate::languages::syntax::classics::Classic;
use crate::languages::syntax::flow::{binary, callee};
use crate::languages::syntax::{Function, Node, called, typed, written};

pub fn at(node: Node<'_>) -> Option<Classic<'_>> {
    let all = [
        scanf_without_address,
        line_after_number,
        strings_compared_by_address,
        use_before_reading,
        declaration_for_call,
        abs_of_decimal,
        change_of_copy,
    ];
    all.into_iter().find_map(|find| find(node))
}

/// `area = side * side;` above `scanf("%d", &side);`, or with no line that sets `side` at all.
fn use_before_reading(name: Node<'_>) -> Option<Classic<'_>> {
    let declaration = name.parent().filter(|_| name.role() == "declarator" && typed::declares_plain_local(name))?;
    let block = declaration.parent().filter(|it| name.is_name() && it.kind() == "compound_statement")?;
    let uses: Vec<Node> = block
        .walk()
        .filter(|it| it.kind() == "identifier" && it.text() == name.text() && it.bytes().start > name.bytes().start)
        .collect();
    let is_read_in = |it: &Node| it.previous().is_some_and(|sign| sign.is(&["&", ">>"]));
    // C++ can pass a variable by reference, and `scanf("%d", n)` is a mistake of its own.
    let is_passed = |it: &Node| {
        let function = it.parent().and_then(Node::parent).and_then(called);
        function.is_some_and(|function| function.text() != "printf")
    };
    let may_set = |it: &Node| {
        is_read_in(it) || is_passed(it) || it.role() == "declarator" || it.parent().and_then(written) == Some(*it)
    };
    let first = *uses.first().filter(|first| !may_set(first) && first.inside(&["sizeof_expression"]).is_none())?;
    let lesson = match uses.iter().find(|it| may_set(it)) {
        None => format!("This line uses `{}`, but no line gives it a value.", name.text()),
        Some(later) if is_read_in(later) && !first.ancestors().any(|it| it.is_loop() && it.contains(*later)) => {
            format!(
                "This line uses `{}` before line {} reads it in. Lines run from the top down, so read it first.",
                name.text(),
                later.line()
            )
        }
        Some(_) => return None,
    };
    Classic::likely(first, lesson)
}

/// `void greet();` within `main`, where `greet` is called nowhere.
fn declaration_for_call(node: Node<'_>) -> Option<Classic<'_>> {
    let is_local = node.kind() == "declaration" && node.parent_is(&["compound_statement"]);
    let declarator = node.field("declarator").filter(|it| is_local && it.kind() == "function_declarator")?;
    let name = declarator.field("declarator")?.text();
    let is_defined = node.unit.nodes().filter_map(Function::at).any(|it| it.name == name && it.body.is_some());
    let is_called = node.unit.nodes().filter_map(called).any(|it| it.text() == name);
    let lesson = format!("With a type before it, this line only declares `{name}`. To call it, leave the types out.");
    (is_defined && !is_called).then(|| Classic::new(node, lesson))?
}

/// `void swap(int a, int b)`, which calls nothing and sets only its own variables.
fn change_of_copy(node: Node<'_>) -> Option<Classic<'_>> {
    let function = Function::at(node).filter(|_| node.field("type").is_some_and(|kind| kind.text() == "void"))?;
    let is_own = |name: Node| {
        let mut declared = node.walk().filter(|it| it.role() == "declarator" && it.text() == name.text());
        name.is_name() && declared.any(|it| it.parent_is(&["parameter_declaration", "declaration", "init_declarator"]))
    };
    let acts =
        function.code().any(|it| it.is(it.kinds().calls) || it.is(&["<<", ">>", "static", "reference_declarator"]));
    (!acts && function.code().filter_map(written).all(is_own)).then_some(())?;
    let is_parameter = |name: &Node| {
        function.parameters().any(|it| it.field("declarator").is_some_and(|own| own.text() == name.text()))
    };
    let name = function.code().filter_map(written).find(is_parameter)?;
    let lesson = format!(
        "`{}` is only a copy of what the caller passes, so `{}` changes nothing outside itself. \
         Pass {}, or return the new value.",
        name.text(),
        function.name,
        if node.unit.language == Language::C { "a pointer" } else { "a reference" }
    );
    Classic::new(name, lesson)
}

/// `abs(0.5 * base)`, in C.
fn abs_of_decimal(call: Node<'_>) -> Option<Classic<'_>> {
    (called(call)?.text() == "abs" && call.unit.language == Language::C && callee(call).is_none()).then_some(())?;
    let variables: Vec<_> = call.syntax().mutants().scoped_variables(call.unit);
    let is_decimal = |it: Node| {
        let has_decimal_type = variables.iter().any(|(name, kind, scope)| {
            name.text() == it.text() && scope.contains(it) && ["float", "double"].iter().any(|it| kind.ends_with(it))
        });
        has_decimal_type || it.is(it.kinds().numbers) && it.text().contains('.')
    };
    let lesson =
        "`abs` is for whole numbers, and drops the fraction. For a decimal number, use `fabs` from `<math.h>`.";
    call.field("arguments")?.walk().any(is_decimal).then(|| Classic::likely(call, lesson))?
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
    (called(call)?.text() == "getline" && call.text().contains("cin") && !skips_blanks(call)).then_some(())?;
    let mut earlier = call.inside(call.kinds().functions)?.walk().filter(|it| it.bytes().end <= call.bytes().start);
    let last_read = earlier.rfind(|it| it.is_name() && it.text() == "cin")?;
    let statement = last_read.inside(&["expression_statement"])?;
    let lesson = format!(
        "`cin >>` in line {} leaves the end of its line unread, so this `getline` gets an empty text. Call `cin.ignore()` in between.",
        statement.line()
    );
    (statement.text().contains(">>") && !skips_blanks(statement)).then(|| Classic::new(call, lesson))?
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

/// Whether `node` uses `std::ws`.
fn skips_blanks(node: Node) -> bool {
    node.walk().any(|part| part.text() == "ws")
}

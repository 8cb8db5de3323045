//! Finds the places where a C or C++ program gets uninitialised memory.
//!
//! This only says where to look. Whether anything depends on that memory is found by running the program.

use super::types::{Declarator, Types, function_name};
use crate::languages::Language;
use crate::languages::syntax::{Node, Unit};

/// Functions that give a value to the array which is their first argument.
const WRITERS: [&str; 7] = ["fgets", "gets", "memset", "snprintf", "sprintf", "strcpy", "getline"];

/// One such place.
pub struct Site<'a> {
    /// The variable's name, or the expression that allocates.
    pub node: Node<'a>,
    pub kind: Kind<'a>,
    /// The first use that may be reached without an assignment. For an allocation, it is the allocation itself.
    pub first_use: Option<Node<'a>>,
    /// The variable may be large and its declaration may run many times, so zeroing it could be slow.
    pub is_slow_to_clear: bool,
}

pub enum Kind<'a> {
    /// `int counts[26];`
    Local(Declarator<'a>),
    /// `Account account;` or `Account account("Kim");`, whose constructor may leave a member without a value.
    Object { variable: Declarator<'a>, arguments: Option<Node<'a>> },
    /// `malloc(size)` or `realloc(block, size)`
    Malloc,
    /// `new int[size]`
    New,
}

/// All sites, in the order of the text. `input_is_numeric` says that a `scanf` of a number cannot fail.
pub fn find(units: &[Unit], input_is_numeric: bool) -> Vec<Site<'_>> {
    let types = Types::of(units);
    let mut sites = Vec::new();
    for node in units.iter().flat_map(Unit::nodes) {
        if !node.is(&["declaration", "call_expression", "new_expression"]) || !is_in_ordinary_function(node) {
            continue;
        }
        if node.kind() == "declaration" {
            sites.extend(node.fields("declarator").filter_map(|it| local(&types, node, it, input_is_numeric)));
        } else if let Some(kind) = allocation(&types, node) {
            sites.push(Site { node, kind, first_use: Some(node), is_slow_to_clear: false });
        }
    }
    sites
}

/// No call can be added to a function that the compiler itself evaluates, nor to a macro.
fn is_in_ordinary_function(node: Node) -> bool {
    let is_constant = |function: Node| function.parts().any(|part| matches!(part.text(), "constexpr" | "consteval"));
    node.inside(&["compound_statement"]).is_some()
        && node.inside(&["preproc_arg", "ERROR"]).is_none()
        && node.inside(&["function_definition"]).is_some_and(|function| !is_constant(function))
}

fn allocation<'a>(types: &Types<'a>, node: Node<'a>) -> Option<Kind<'a>> {
    if node.kind() == "call_expression" {
        return matches!(node.field("function")?.text(), "malloc" | "realloc").then_some(Kind::Malloc);
    }
    let (of, has_arguments) = (node.field("type")?, node.field("arguments").is_some());
    let may_be_unset = match types.record(of) {
        Some(record) => record.leaves_member_unset && (record.has_constructor || !has_arguments),
        None => types.is_scalar(of) && !has_arguments,
    };
    (may_be_unset && node.field("placement").is_none()).then_some(Kind::New)
}

fn local<'a>(types: &Types<'a>, declaration: Node<'a>, whole: Node<'a>, input_is_numeric: bool) -> Option<Site<'a>> {
    let (of, scope) = (declaration.field("type")?, declaration.parent()?);
    if declaration
        .parts()
        .any(|part| part.kind() == "storage_class_specifier" || part.text() == "const" && !is_pointer(whole))
    {
        return None;
    }
    let arguments = constructor_arguments(whole);
    let variable = Declarator::of(if arguments.is_some() { whole.field("declarator")? } else { whole })?;
    let (name, is_cpp) = (variable.name, declaration.unit.language == Language::Cpp);
    let record = types.record(of).filter(|_| is_cpp && !variable.is_pointer);
    let is_repeated = declaration.inside(declaration.kinds().loops).is_some()
        || declaration.inside(&["function_definition"]).and_then(function_name) != Some("main");
    let is_slow_to_clear = is_repeated && arguments.is_none() && types.may_be_large(of, &variable);
    let is_constructed = record.is_some_and(|record| record.has_constructor || !record.is_plain);
    let may_be_unset = match record {
        Some(record) => record.leaves_member_unset && (arguments.is_none() || record.has_constructor),
        None => arguments.is_none() && (!is_cpp || variable.is_pointer || types.is_scalar(of)),
    };
    let is_text = of.text().ends_with("char");
    let scope = if scope.kind() == "case_statement" { scope.parent()? } else { scope };
    let first_use = may_be_unset.then(|| first_unguarded_use(scope, name, is_text || input_is_numeric)).flatten();
    let kind = match is_constructed && types.elements(&variable).is_some() {
        true => Kind::Object { variable, arguments },
        false => Kind::Local(variable),
    };
    (first_use.is_some() || is_slow_to_clear).then_some(Site { node: name, kind, first_use, is_slow_to_clear })
}

fn is_pointer(declarator: Node) -> bool {
    declarator.kind() == "pointer_declarator"
}

/// The `("Kim", 20)` of `Account account("Kim", 20)`. The grammar takes `account(name)` for a function.
fn constructor_arguments(declarator: Node) -> Option<Node> {
    let is_only_a_name = |parameter: Node| parameter.parts().map(Node::kind).eq(["type_identifier"]);
    let list = match declarator.kind() {
        "init_declarator" => declarator.field("value").filter(|value| value.kind() == "argument_list"),
        "function_declarator" => declarator.field("parameters").filter(|list| list.parts().all(is_only_a_name)),
        _ => None,
    };
    list.filter(|list| list.parts().next().is_some())
}

/// The first use of the variable `name` that can be reached without passing an assignment to it.
///
/// In `if (a) x = 1; print(x);` that is the second `x`; in `x = 0; if (a) x = 1; print(x);` there is none.
fn first_unguarded_use<'a>(scope: Node<'a>, name: Node<'a>, scanf_succeeds: bool) -> Option<Node<'a>> {
    let is_use = |node: &Node| {
        node.is_name()
            && node.text() == name.text()
            && node.bytes().start > name.bytes().start
            && node.inside(&["sizeof_expression"]).is_none()
    };
    // For each assignment so far: where it ends, and the code that cannot run without it.
    let mut assignments: Vec<(usize, Node)> = Vec::new();
    for used in scope.walk().filter(is_use) {
        if assignments.iter().any(|(end, branch)| *end <= used.bytes().start && branch.contains(used)) {
            continue;
        }
        let Some(assignment) = assignment_to(used, scanf_succeeds) else { return Some(used) };
        let branch = std::iter::once(assignment).chain(assignment.ancestors()).find(|node| is_conditional(*node));
        assignments.push((assignment.bytes().end, branch.unwrap_or(scope)));
    }
    None
}

/// Whether the code around a node can run without it.
fn is_conditional(node: Node) -> bool {
    let operator = node.parent().and_then(|parent| parent.field("operator")).map_or("", Node::kind);
    match node.role() {
        "consequence" | "alternative" | "update" => true,
        "body" => !node.parent_is(&["do_statement"]),
        "right" => matches!(operator, "&&" | "||"),
        _ => node.kind() == "case_statement",
    }
}

/// The expression that gives the variable a value here: `x = 1`, `cin >> x`, `scanf("%d", &x)` or `fgets(x, …)`.
fn assignment_to(used: Node, scanf_succeeds: bool) -> Option<Node> {
    let parent = used.parent()?;
    let operator = parent.field("operator").map_or("", Node::kind);
    let assigns = match (parent.kind(), operator) {
        ("assignment_expression", "=") => used.role() == "left",
        ("binary_expression", ">>") => {
            used.role() == "right" && parent.text().trim_start_matches("std::").starts_with("cin")
        }
        _ => false,
    };
    if assigns {
        return Some(parent);
    }
    let argument = if parent.kind() == "pointer_expression" && operator == "&" { parent } else { used };
    let list = argument.parent().filter(|list| list.kind() == "argument_list")?;
    let function = list.parent()?.field("function")?.text().rsplit(['.', ':']).next()?;
    let is_first = list.parts().next() == Some(argument);
    let is_read_into = function == "scanf" && scanf_succeeds && !is_first && (argument != used || is_string_read(list));
    (is_read_into || is_first && WRITERS.contains(&function)).then_some(list)
}

/// Whether the arguments of a `scanf` begin with a format that reads a string.
fn is_string_read(arguments: Node) -> bool {
    arguments.parts().next().is_some_and(|format| format.text().contains(['s', '[']))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn suspects(body: &str, input_is_numeric: bool) -> String {
        let text = format!("#define N 50\nstruct Set {{ int n; Set() : n(0) {{}} }};\nvoid f() {{ {body} }}");
        let units = [Unit::new("a.cpp", text, Language::Cpp).unwrap()];
        let word = |site: Site| {
            let marks = [(site.first_use.is_some(), "?"), (site.is_slow_to_clear, "!")];
            marks.iter().filter(|(holds, _)| *holds).fold(site.node.text().to_owned(), |word, (_, mark)| word + mark)
        };
        find(&units, input_is_numeric).into_iter().map(word).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_variable_that_is_surely_set_first_needs_no_second_build() {
        let body = r#"int i, n, m; char s[N]; string t; Set u; scanf("%d%s", &n, s); cin >> m;
            for (i = 0; i < n; i++) { int x; x = i; g(x, m, s, t, u); }"#;
        assert_eq!(suspects(body, true), "");
        assert_eq!(suspects(body, false), "n?");
    }

    #[test]
    fn any_other_variable_is_a_suspect() {
        assert_eq!(
            suspects("int a, b, c, d; a = a + 1; if (a) b = 1; while (a) c = 1; g(b, c, &d);", true),
            "a? b? c? d?"
        );
        assert_eq!(suspects("int *p = new int[9], *q = new int[9](); g(malloc(4));", true), "new int[9]? malloc(4)?");
    }

    #[test]
    fn an_array_is_large_unless_its_size_is_known_to_be_small() {
        assert_eq!(suspects("int a[2 * N + 1], b[N][N], c[n]; static int d[N][N];", true), "b! c!");
    }
}

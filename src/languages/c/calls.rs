//! The driver for C and C++. It includes the student's sources, so it needs no header of theirs.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::sync::LazyLock;

use regex::Regex;

use super::includes::includes;
use super::syntax::CSyntax;

use crate::build::calls::lines::words;
use crate::build::calls::outline::{main_body, with_main_emptied};
use crate::build::calls::{CallStyle, Calling, Concessions, Driver, DriverWriter, Form, Line, Outline, refusal};
use crate::build::{Language, names, scan};
use crate::languages::syntax::{Function, Node, Syntax, Unit};
use crate::support::files::File;

const HEADER: &str = include_str!("support/calls.h");
const RUNTIME: &str = include_str!("support/runtime.c");
/// What a student's `main` is called beside a driver's, with a number after it.
const MAIN: &str = "framegrade_main";
/// Linker flags that allow undefined functions. A call of a missing function then crashes at run time, and the other
/// functions can still be tested.
const LOOSE_LINKING: [&str; 2] = ["-no-pie", "-Wl,--unresolved-symbols=ignore-all"];
/// The headers that a call may need though the student's code does not, each with the names that call for it.
const C_HEADERS: [(&str, &str); 5] = [
    ("stdbool.h", "bool true false"),
    ("stdlib.h", "NULL malloc calloc free size_t"),
    ("string.h", "strcmp strcpy strlen memset memcmp"),
    ("limits.h", "INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN"),
    ("stdio.h", "printf puts"),
];
const CPP_HEADERS: [&str; 7] = ["string", "vector", "map", "set", "list", "unordered_map", "unordered_set"];
const C_PRAGMAS: [&str; 3] = ["implicit-function-declaration", "int-conversion", "incompatible-pointer-types"];
const IGNORED: [&str; 7] =
    ["pedantic", "unused-variable", "unused-but-set-variable", "unused-value", "unused-parameter", "address", "shadow"];

/// Calls in C, or in C++.
pub struct Calls(pub Language);

impl Calling for Calls {
    fn defined_in(&self, text: &str) -> BTreeSet<String> {
        let Ok(unit) = Unit::new("", text.into(), self.0) else { return BTreeSet::new() };
        let unit = unit.syntax.best_reading(unit);
        let may_be_misread = self.0 == Language::C || unit.tree.root_node().has_error();
        let misread = if may_be_misread { names_before_bodies(&unit) } else { Vec::new() };
        unit.nodes().filter_map(defined_by).chain(misread).filter(|name| *name != "main").map(Into::into).collect()
    }

    fn style(&self) -> CallStyle {
        CallStyle::Compiled(if self.0 == Language::C { &Calls(Language::C) } else { &Calls(Language::Cpp) })
    }
}

/// The name of the function, type, namespace or macro that `node` defines.
fn defined_by(node: Node<'_>) -> Option<&str> {
    match node.kind() {
        "function_definition" => Function::at(node).map(|function| function.name),
        "class_specifier" | "struct_specifier" | "enum_specifier" | "namespace_definition" => {
            node.field("body").and(node.field("name")).map(Node::text)
        }
        "preproc_def" | "preproc_function_def" => node.field("name").map(Node::text),
        _ => None,
    }
}

/// Each name that stands before brackets and a brace. The grammar sees no function in `twice(n) { … }`, whose types
/// are left to be `int`, nor in some code after a syntax error.
fn names_before_bodies(unit: &Unit) -> Vec<&str> {
    let tokens: Vec<Node> = unit.nodes().filter(|node| node.is_leaf() && !node.is_comment()).collect();
    let (mut open, mut names) = (Vec::new(), Vec::new());
    for three in tokens.windows(3) {
        match three[1].kind() {
            "(" => open.push(three[0]),
            ")" => names.extend(open.pop().filter(|name| name.is_name() && three[2].kind() == "{").map(Node::text)),
            _ => {}
        }
    }
    names
}

impl DriverWriter for Calls {
    fn driver(&self, outline: &Outline<'_>, scripts: &[Vec<Line>], conceded: Concessions) -> Driver {
        driver(outline, scripts, conceded)
    }

    fn around_a_body(&self) -> (&'static dyn Syntax, &'static str, &'static str) {
        (if self.0 == Language::C { &CSyntax(Language::C) } else { &CSyntax(Language::Cpp) }, "void f() ", "")
    }

    fn file_in_errors(&self) -> &'static str {
        "framegrade-calls"
    }

    fn unknown_name<'a>(&self, error: &'a str) -> Option<&'a str> {
        // The words of gcc and of clang.
        static UNKNOWN: LazyLock<Regex> = LazyLock::new(|| {
            let before =
                "declaration of function|undeclared function|undeclared identifier|member named|unknown type name";
            let after = "was not declared|has not been declared|undeclared|is not a member";
            Regex::new(&format!(r"(?:{before}) [‘'](\w+)|[‘'](\w+)[’'] (?:{after})")).expect("a valid pattern")
        });
        Some(UNKNOWN.captures(error)?.iter().skip(1).flatten().next()?.as_str())
    }

    fn in_own_names(&self, message: &str) -> String {
        with_main_restored(message)
    }
}

fn driver(outline: &Outline<'_>, scripts: &[Vec<Line>], conceded: Concessions) -> Driver {
    let (mut driver, mut text, is_c) = (Driver::default(), String::new(), outline.language == Language::C);
    let called = outline.called(scripts);
    let included: Vec<_> = called.iter().flat_map(|file| includes(&file.text, &scan::code(&file.text))).collect();
    for (number, file) in called.iter().enumerate() {
        let whole = if conceded.empty_main { with_main_emptied(&file.text) } else { file.text.clone() };
        let edited = with_main_renamed(&whole, number);
        driver.edited.extend((edited != file.text).then(|| (file.name.into(), File::new(edited))));
        if !included.iter().any(|include| !include.angled && names::same_base(&include.name, file.name)) {
            let _ = writeln!(text, "#include \"{}\"", file.name);
        }
    }
    let lines = || scripts.iter().flatten();
    let needs = |name: &str| {
        lines().any(|line| words(&line.text).any(|word| word == name)) && !outline.defined().any(|own| own == name)
    };
    // A student's own `strlen` or `bool` would clash with the library's.
    let is_clear = |names: &str| !names.split(' ').any(|name| outline.defined().any(|own| own == name));
    let of_c = C_HEADERS.iter().filter(|(_, names)| names.split(' ').any(needs) && is_clear(names));
    let of_cpp = CPP_HEADERS.iter().filter(|name| !is_c && needs(name));
    for header in of_c.map(|(header, _)| header).chain(of_cpp) {
        let _ = writeln!(text, "#include <{header}>");
    }
    let errors = C_PRAGMAS.iter().filter(|_| is_c).map(|name| ("error", name));
    for (level, warning) in IGNORED.iter().map(|name| ("ignored", name)).chain(errors) {
        let _ = writeln!(text, "#pragma GCC diagnostic {level} \"-W{warning}\"");
    }
    let imports = lines().filter(|line| line.form == Form::Import).map(|line| format!("{}\n", line.text));
    text.extend(imports.chain(["#include \"framegrade-calls.h\"\n".into()]));
    if !is_c {
        text += "namespace framegrade { using namespace std;\n";
    }
    for (number, lines) in scripts.iter().enumerate() {
        let place = refusal::place(scripts, number, 0);
        let _ = writeln!(text, "static void fg_script{number}(void) {{\n#line {place} \"framegrade-calls\"");
        lines.iter().zip(1..).for_each(|(line, step)| text += &(statement(line, step) + "\n"));
        text += "}\n";
    }
    text += if is_c { "" } else { "}\n" };
    let call =
        |number| format!("if (fg_number == {number}) {}fg_script{number}(); ", if is_c { "" } else { "framegrade::" });
    let calls: String = (0..scripts.len()).map(call).collect();
    let _ = writeln!(text, "#line 1\nvoid fg_script(signed fg_number) {{ {calls}}}");
    let extension = if is_c { "c" } else { "cpp" };
    driver.own.extend([
        (format!("framegrade-calls.{extension}"), File::new(text)),
        (format!("framegrade-runtime.{extension}"), File::new(RUNTIME.replace("\"calls.h", "\"framegrade-calls.h"))),
        ("framegrade-calls.h".into(), File::new(HEADER)),
    ]);
    driver.flags.extend(LOOSE_LINKING.iter().filter(|_| conceded.loose_linking).map(|flag| (*flag).into()));
    driver
}

fn statement(Line { text, form, refused }: &Line, step: usize) -> String {
    match form {
        _ if refused.is_some() => String::new(),
        Form::Import => format!("fg_begin({step}); fg_end();"),
        Form::Declaration => format!("if (!fg_begin({step})) {{ return; }} {text}; fg_end();"),
        Form::Statement => format!("if (fg_begin({step})) {{ FG_TRY {{ {text}; }} FG_CATCH fg_end(); }}"),
        _ => format!("if (fg_begin({step})) {{ FG_TRY {{ FG_VALUE({text}); }} FG_CATCH fg_end(); }}"),
    }
}

/// C or C++ whose `main` is an ordinary function, with `number` in its name. Every line keeps its number.
pub fn with_main_renamed(text: &str, number: usize) -> String {
    let Some((is_void, body)) = main_body(text) else { return text.into() };
    let mut text = [&text[..body.end], if is_void { "" } else { ";return 0;" }, &text[body.end..]].concat();
    let code = scan::code(&text);
    let calls =
        scan::tokens(&code).filter(|&(at, word)| word == "main" && code[at + 4..].trim_start().starts_with('('));
    for at in calls.map(|(at, _)| at).collect::<Vec<_>>().into_iter().rev() {
        text.replace_range(at..at + 4, &format!("{MAIN}{number}"));
    }
    text
}

/// A compiler's message about the renamed source, in the student's own names.
fn with_main_restored(message: &str) -> String {
    let mut parts = message.split(MAIN);
    let first = parts.next().unwrap_or("").to_owned();
    parts
        .fold(first, |all, rest| all + "main" + rest.trim_start_matches(|c: char| c.is_ascii_digit()))
        .replace(";return 0;}", "}")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn defined(language: Language, text: &str) -> String {
        Vec::from_iter(Calls(language).defined_in(text)).join(" ")
    }

    #[test]
    fn only_definitions_are_in_the_outline() {
        let c = "#define N 3\nstruct node { int n; };\nstruct other *next(void);\n// int gone() {}\n#if 0\nint off() {}\n#endif\n\
                 int (*pick(int n))(int) { if (ready(n)) { return 0; } }\nint main() { return 0; }";
        assert_eq!(defined(Language::C, c), "N node pick");
        let cpp = "namespace lab { template <class T> T least(T a, T b = T{}) { return a; } }\n\
                   class Stack { void push(int); int size() const { return 0; } };\nvoid Stack::push(int) {}";
        assert_eq!(defined(Language::Cpp, cpp), "Stack lab least push size");
    }

    #[test]
    fn old_styles_and_a_broken_main_hide_no_function() {
        let old = "twice(n) { return 2 * n; }\nthrice(int n) { return 3 * n; }\nint half(n) int n; { return n / 2; }";
        assert_eq!(defined(Language::C, old), "half thrice twice");
        let broken =
            "int before(void) { return 1; }\nint main() { int x = ; printf(\"a\" x) }\nint after(void) { return 2; }";
        assert_eq!(defined(Language::C, broken), "after before");
    }
}

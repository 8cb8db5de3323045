//! The driver for C and C++. It includes the student's sources, so it needs no header of theirs.

use std::fmt::Write;

use crate::build::calls::lines::words;
use crate::build::calls::outline::{with_main_emptied, with_main_renamed};
use crate::build::calls::{Concessions, Driver, Form, Line, Outline, refusal};
use crate::build::{Language, names, scan};
use crate::support::files::File;

const HEADER: &str = include_str!("support/calls.h");
const RUNTIME: &str = include_str!("support/runtime.c");
/// A function that is called and not defined crashes then, and keeps no other from being called.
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

pub fn driver(outline: &Outline<'_>, scripts: &[Vec<Line>], conceded: Concessions) -> Driver {
    let (mut driver, mut text, is_c) = (Driver::default(), String::new(), outline.language == Language::C);
    let called = outline.called(scripts);
    let included: Vec<_> = called.iter().flat_map(|file| scan::includes(&file.text, &scan::code(&file.text))).collect();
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

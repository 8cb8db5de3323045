//! The driver for Java. It stands in the student's package, so it sees all but private members.

use std::collections::BTreeSet;

use crate::build::calls::outline::{Source, with_main_emptied};
use crate::build::calls::{CallStyle, Calling, Concessions, Driver, DriverWriter, Form, Line, Outline};
use crate::build::scan;
use crate::languages::Language;
use crate::languages::syntax::{Node, Syntax, Unit};
use crate::support::files::File;

const RUNTIME: &str = include_str!("support/FramegradeRuntime.java");
const CATCH: &str = "catch (java.lang.Throwable fg$error) { FramegradeRuntime.threw(fg$error); }";

pub struct Calls;

impl Calling for Calls {
    fn defined_in(&self, text: &str) -> BTreeSet<String> {
        let Ok(unit) = Unit::new("", text.into(), Language::Java) else { return BTreeSet::new() };
        let defines = |node: &Node| {
            let is_type = node.is_class() || node.is(&["enum_declaration", "interface_declaration"]);
            is_type || node.is_function() && node.field("body").is_some()
        };
        let names = unit.nodes().filter(defines).filter_map(|node| node.field("name")).map(Node::text);
        names.filter(|name| *name != "main").map(Into::into).collect()
    }

    fn style(&self) -> CallStyle {
        CallStyle::Compiled(&Calls)
    }
}

impl DriverWriter for Calls {
    fn driver(&self, outline: &Outline<'_>, scripts: &[Vec<Line>], conceded: Concessions) -> Driver {
        driver(outline, scripts, conceded)
    }

    fn around_a_body(&self) -> (&'static dyn Syntax, &'static str, &'static str) {
        (&super::syntax::JavaSyntax, "class A { void f() ", " }")
    }

    fn file_in_errors(&self) -> &'static str {
        "FramegradeCalls.java"
    }

    /// javac says `symbol:   method half(int)`.
    fn unknown_name<'a>(&self, error: &'a str) -> Option<&'a str> {
        crate::build::calls::lines::words(error.split_once("symbol: ")?.1).nth(1)
    }

    /// The form in which to retry a line after a compile error. An expression is first wrapped in a lambda, which works
    /// whether or not it is void, but cannot use a variable that changes. The fallbacks treat the line as a value, and
    /// then as a statement.
    fn other_form(&self, form: Form, error: &str) -> Option<Form> {
        match form {
            Form::Expression if error.contains("referenced from a lambda") => Some(Form::Value),
            Form::Value if error.contains("'void' type") => Some(Form::Statement),
            _ => None,
        }
    }
}

fn driver(outline: &Outline<'_>, scripts: &[Vec<Line>], conceded: Concessions) -> Driver {
    let (mut driver, called) = (Driver::default(), outline.called(scripts));
    if conceded.empty_main {
        let emptied = outline.files.iter().map(|file| (file.name.into(), File::new(with_main_emptied(&file.text))));
        driver.edited.extend(emptied);
    }
    let package = called.first().and_then(|file| package_of(file));
    let heading = package.as_ref().map_or(String::new(), |package| format!("package {package}; "));
    let others = called.iter().filter_map(|file| package_of(file)).map(|other| format!("import {other}.*; "));
    let imports = scripts.iter().flatten().filter(|line| line.form == Form::Import);
    let imports: String = others.chain(imports.map(|line| format!("{}; ", line.text))).collect();
    // Each line of a script has one line here, from the second on, so that errors can be traced back.
    let mut text = format!("{heading}import java.util.*; {imports}public final class FramegradeCalls {{");
    for (number, lines) in scripts.iter().enumerate() {
        text += &format!(" static void script{number}() throws java.lang.Throwable {{");
        lines.iter().zip(1..).for_each(|(line, step)| text += &format!("\n{}", statement(line, step, &called)));
        text += " }";
    }
    let prefix = package.map_or(String::new(), |package| package + ".");
    let classes: Vec<String> =
        called.iter().filter_map(|file| Some(format!("\"{prefix}{}\"", class_of(file)?))).collect();
    let calls: String =
        (0..scripts.len()).map(|number| format!("if (number == {number}) script{number}(); ")).collect();
    // Naming the classes has them compiled even if no line is left that calls them.
    text += &format!(
        "\npublic static void main(java.lang.String[] args) throws java.io.IOException {{\n\
         int number = FramegradeRuntime.start({});\ntry {{ {calls}}} {CATCH}\n\
         java.lang.Runtime.getRuntime().halt(0); }} }}\n",
        classes.join(", ")
    );
    let used: String = called.iter().filter_map(|file| Some(format!("{}[] fg${0}; ", class_of(file)?))).collect();
    text += &format!("final class FramegradeUses {{ {used}}}\n");
    driver.own.insert("FramegradeCalls.java".into(), File::new(text));
    driver.own.insert("FramegradeRuntime.java".into(), File::new(heading + RUNTIME));
    driver
}

fn package_of(file: &Source<'_>) -> Option<String> {
    let code = scan::code(&file.text);
    Some(code.trim_start().strip_prefix("package ")?.split(';').next()?.split_whitespace().collect())
}

/// The file's public class, or else its first.
fn class_of(file: &Source<'_>) -> Option<String> {
    let code = scan::code(&file.text);
    let (mut depth, mut classes) = (0, Vec::new());
    // The code has `_` for each byte outside ASCII, so a name is taken from the text.
    let words: Vec<&str> =
        scan::tokens(&code).map(|(at, word)| file.text.get(at..at + word.len()).unwrap_or(word)).collect();
    for (at, pair) in words.windows(2).enumerate() {
        depth += i32::from(pair[0] == "{") - i32::from(pair[0] == "}");
        if depth == 0 && ["class", "interface", "enum", "record"].contains(&pair[0]) {
            classes.push((!words[at.saturating_sub(2)..at].contains(&"public"), pair[1]));
        }
    }
    classes.into_iter().min_by_key(|(is_minor, _)| *is_minor).map(|(_, name)| name.into())
}

/// `text` with its class before each bare call of a student's method, so that the class may have any name.
fn qualified(text: &str, called: &[&Source<'_>]) -> String {
    let (code, mut text) = (scan::code(text), text.to_owned());
    let words: Vec<(usize, &str)> = scan::tokens(&code).collect();
    for (index, &(at, word)) in words.iter().enumerate().rev() {
        let is_bare = index == 0 || ![".", "new"].contains(&words[index - 1].1);
        let is_call = words.get(index + 1).is_some_and(|(_, next)| *next == "(");
        let holder = called.iter().find(|file| is_bare && is_call && file.defined.contains(word));
        if let Some(class) = holder.and_then(|file| class_of(file)) {
            text.insert_str(at, &format!("{class}."));
        }
    }
    text
}

fn statement(line: &Line, step: usize, called: &[&Source<'_>]) -> String {
    let (text, begin, end) =
        (qualified(&line.text, called), format!("FramegradeRuntime.begin({step})"), "FramegradeRuntime.end();");
    let guarded = |body: String| format!("if ({begin}) {{ try {{ {body}; }} {CATCH} {end} }}");
    match line.form {
        _ if line.refused.is_some() => String::new(),
        Form::Import => format!("{begin}; {end}"),
        Form::Declaration => format!("if (!{begin}) return; {text}; {end}"),
        Form::Statement => guarded(text),
        // Overload resolution on `call` finds out whether the expression is void.
        Form::Expression if text.ends_with(')') => guarded(format!("FramegradeRuntime.call(() -> {text})")),
        Form::Expression | Form::Value => guarded(format!("FramegradeRuntime.returned({text})")),
    }
}

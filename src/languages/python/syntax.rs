//! How Python is read for the rules about the source.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::mutants::PythonMutants;
use crate::languages::syntax::classics::Classic;
use crate::languages::syntax::mutants::Mutants;
use crate::languages::syntax::reads::{Read, Value};
use crate::languages::syntax::{BuildHints, Kinds, Node, Shape, Style, Syntax, Unit, Variable, base, called, written};

const KINDS: Kinds = Kinds {
    functions: &["function_definition"],
    lambdas: &[],
    classes: &["class_definition"],
    blocks: &["block"],
    loops: &["while_statement", "for_statement"],
    calls: &["call"],
    assignments: &["assignment", "augmented_assignment"],
    subscripts: &["subscript"],
    members: &["attribute"],
    parameters: &["parameters"],
    optional_parameters: &["default_parameter", "typed_default_parameter"],
    modifiers: &[],
    numbers: &["integer", "float"],
    strings: &["string"],
    string_parts: &["string_content"],
};

const STYLE: Style = Style {
    truth_values: ["False", "True"],
    empty_statement: "pass",
    member_separator: ".",
    constructor: Some("__init__"),
    has_pointers: false,
    has_braces: false,
    divides_integers: false,
    refuses_dead_code: false,
    formats_in_braces: true,
    print_ends_line: true,
};

pub struct PythonSyntax;

impl Syntax for PythonSyntax {
    #[cfg(feature = "languages")]
    fn grammar(&self) -> Option<&'static tree_sitter::Language> {
        static GRAMMAR: LazyLock<tree_sitter::Language> = LazyLock::new(|| tree_sitter_python::LANGUAGE.into());
        Some(&GRAMMAR)
    }

    fn kinds(&self) -> &'static Kinds {
        &KINDS
    }

    fn style(&self) -> &'static Style {
        &STYLE
    }

    fn read_at(&self, node: Node) -> Option<Read> {
        if ["sys.stdin.read()", "sys.stdin.readlines()"].contains(&node.text()) {
            return Some(Read::Everything);
        }
        let is_input = called(node)?.text() == "input" || node.text() == "sys.stdin.readline()";
        is_input.then(|| Read::of_line(node, &[("int", Value::Whole), ("float", Value::Decimal)]))
    }

    fn mutants(&self) -> &'static dyn Mutants {
        &PythonMutants
    }

    fn classic_mistake<'a>(&self, node: Node<'a>) -> Option<Classic<'a>> {
        super::classics::at(node)
    }

    fn build_hints(&self) -> BuildHints {
        BuildHints {
            meanings: super::build_errors::MEANINGS,
            in_the_line: super::build_errors::IN_THE_LINE,
            misspellings: &[("else if", "elif"), ("&&", "and"), ("||", "or")],
            ..BuildHints::default()
        }
    }

    /// A string that stands alone as a statement.
    fn is_docstring(&self, node: Node) -> bool {
        let string = if node.kind() == "expression_statement" { node.parts().next() } else { Some(node) };
        string
            .is_some_and(|string| string.is_string() && string.parent_is(&["expression_statement", "block", "module"]))
    }

    fn variables<'a>(&self, units: &[&'a Unit]) -> Vec<Variable<'a>> {
        let mut found = Vec::new();
        units.iter().flat_map(|unit| unit.nodes()).for_each(|node| read_variables(node, &mut found));
        found
    }

    /// A top-level variable counts as global only if a `global` statement names it.
    fn globals<'a>(&self, unit: &'a Unit, _: &[Variable<'a>]) -> Vec<Variable<'a>> {
        let named = |declaration: Node<'a>| {
            declaration.parts().map(move |name| Variable { name, declaration, shape: Shape::default() })
        };
        unit.nodes().filter(|node| node.kind() == "global_statement").flat_map(named).collect()
    }

    fn data_members<'a>(&self, class: Node<'a>, _: &[Variable<'a>]) -> Vec<Node<'a>> {
        let is_of_self = |target: &Node| target.kind() == "attribute" && target.text().starts_with("self.");
        let mut seen = HashSet::new();
        class.walk().filter_map(written).filter(is_of_self).map(base).filter(|name| seen.insert(name.text())).collect()
    }

    fn is_public(&self, _: Node, member: Node) -> bool {
        !member.text().starts_with('_')
    }

    fn imports(&self, node: Node) -> Vec<String> {
        let without_alias = |name: Node| {
            name.field("name").filter(|_| name.kind() == "aliased_import").unwrap_or(name).text().to_owned()
        };
        match node.kind() {
            "import_statement" => node.fields("name").map(without_alias).collect(),
            "import_from_statement" => node.fields("module_name").map(without_alias).collect(),
            "call" => loaded_by_name(node).into_iter().collect(),
            _ => Vec::new(),
        }
    }

    fn is_own_import(&self, name: &str, has: &dyn Fn(&str) -> bool) -> bool {
        let first = name.split('.').next().unwrap_or(name);
        first.is_empty() || first == "__future__" || has(&format!("{first}.py")) || has(first)
    }
}

/// The module that a call loads, as `__import__("os")` and `importlib.import_module(name="os")` do.
fn loaded_by_name(call: Node) -> Option<String> {
    let function = call.field("function")?.text().rsplit('.').next()?;
    let first = call.field("arguments")?.parts().next()?;
    let name = first.field("value").filter(|_| first.kind() == "keyword_argument").unwrap_or(first);
    let loads =
        ["__import__", "import_module", "run_module", "find_spec"].contains(&function) && name.kind() == "string";
    loads.then(|| name.parts().filter(|part| part.kind() == "string_content").map(|part| part.text()).collect())
}

fn read_variables<'a>(node: Node<'a>, found: &mut Vec<Variable<'a>>) {
    if node.kind() == "parameters" {
        let names = node.parts().filter_map(|parameter| parameter.walk().find(|name| name.is_name()));
        // Any parameter may hold a list, as any pointer may point at an array.
        let shape = Shape { pointers: 1, ..Shape::default() };
        found.extend(names.filter(|name| !matches!(name.text(), "self" | "cls")).map(|name| Variable {
            name,
            declaration: node,
            shape,
        }));
    } else if node.kind() == "assignment"
        && let Some(name) = node.field("left").filter(|name| name.is_name())
    {
        let constant = name.text().contains(char::is_uppercase) && !name.text().contains(char::is_lowercase);
        found.push(Variable { name, declaration: node, shape: Shape { pointers: 2, constant, ..Shape::default() } });
    }
}

//! How JavaScript is read for the rules about the source.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::mutants::JavaScriptMutants;
use crate::languages::syntax::mutants::Mutants;
use crate::languages::syntax::reads::Read;
use crate::languages::syntax::{
    BuildHints, Function, Kinds, Node, Shape, Style, Syntax, Unit, Variable, base, called, written,
};

const KINDS: Kinds = Kinds {
    functions: &[
        "function_declaration",
        "generator_function_declaration",
        "method_definition",
        "arrow_function",
        "function_expression",
        "generator_function",
    ],
    lambdas: &["arrow_function", "function_expression", "generator_function"],
    classes: &["class_declaration", "class"],
    blocks: &["statement_block"],
    loops: &["while_statement", "do_statement", "for_statement", "for_in_statement"],
    calls: &["call_expression"],
    assignments: &["assignment_expression", "augmented_assignment_expression"],
    subscripts: &["subscript_expression"],
    members: &["member_expression"],
    parameters: &["formal_parameters", "arrow_function"],
    optional_parameters: &["assignment_pattern", "rest_pattern"],
    modifiers: &[],
    numbers: &["number"],
    strings: &["string", "template_string"],
    string_parts: &["string_fragment"],
};

const STYLE: Style = Style {
    truth_values: ["false", "true"],
    empty_statement: ";",
    member_separator: ".",
    constructor: Some("constructor"),
    has_pointers: false,
    has_braces: true,
    divides_integers: false,
    refuses_dead_code: false,
    formats_in_braces: false,
    print_ends_line: true,
};

pub struct JavaScriptSyntax;

impl Syntax for JavaScriptSyntax {
    #[cfg(feature = "languages")]
    fn grammar(&self) -> Option<&'static tree_sitter::Language> {
        static GRAMMAR: LazyLock<tree_sitter::Language> = LazyLock::new(|| tree_sitter_javascript::LANGUAGE.into());
        Some(&GRAMMAR)
    }

    fn kinds(&self) -> &'static Kinds {
        &KINDS
    }

    fn style(&self) -> &'static Style {
        &STYLE
    }

    fn read_at(&self, node: Node) -> Option<Read> {
        let first = node.field("arguments")?.parts().next()?.text().trim_matches(['"', '\'']);
        let reads_everything = match (called(node)?.text(), first) {
            ("readFileSync", "0" | "/dev/stdin" | "process.stdin.fd") => true,
            // The handler only collects what comes.
            ("on", "data") => node.text().contains("+="),
            ("on", "line") => node.text().contains(".push(") && !node.text().contains("console"),
            _ => false,
        };
        reads_everything.then_some(Read::Everything)
    }

    fn mutants(&self) -> &'static dyn Mutants {
        &JavaScriptMutants
    }

    fn build_hints(&self) -> BuildHints {
        BuildHints {
            meanings: super::build_errors::MEANINGS,
            misspellings: &[(" and ", " && "), (" or ", " || ")],
            ..BuildHints::default()
        }
    }

    /// `const half = (n) => n / 2` defines a function as well. A callback with no name does not count.
    fn function_at<'a>(&self, node: Node<'a>) -> Option<Function<'a>> {
        node.is_function().then_some(())?;
        let variable = node.parent().filter(|parent| parent.kind() == "variable_declarator");
        let function = Function::named(node, variable.unwrap_or(node).field("name")?.text());
        // Its comment stands above the whole statement.
        let statement = variable.and_then(Node::parent).unwrap_or(node);
        let node = statement.parent().filter(|outer| outer.kind() == "export_statement").unwrap_or(statement);
        Some(Function { node, parameters: function.parameters.or(function.node.field("parameter")), ..function })
    }

    fn variables<'a>(&self, units: &[&'a Unit]) -> Vec<Variable<'a>> {
        units.iter().flat_map(|unit| unit.nodes()).flat_map(declared_by).collect()
    }

    /// A top-level variable counts as global only if a function changes it.
    fn globals<'a>(&self, unit: &'a Unit, declared: &[Variable<'a>]) -> Vec<Variable<'a>> {
        let is_shadowed = |target: &Node| {
            let is_in_scope = |one: &Variable| one.name.inside(KINDS.functions).is_some_and(|it| it.contains(*target));
            declared.iter().any(|one| one.name.text() == target.text() && is_in_scope(one))
        };
        let in_functions = unit.nodes().filter_map(written).filter(|target| target.inside(KINDS.functions).is_some());
        let changed: HashSet<&str> = in_functions.filter(|target| !is_shadowed(target)).map(Node::text).collect();
        let is_global =
            |one: &Variable| one.name.inside(KINDS.functions).is_none() && changed.contains(one.name.text());
        declared.iter().copied().filter(is_global).collect()
    }

    fn data_members<'a>(&self, class: Node<'a>, _: &[Variable<'a>]) -> Vec<Node<'a>> {
        let is_of_objects = |field: &Node| field.children().all(|word| word.kind() != "static");
        let fields = class.walk().filter(|node| node.kind() == "field_definition").filter(is_of_objects);
        let is_of_this = |target: &Node| target.field("object").is_some_and(|object| object.kind() == "this");
        let assigned = class.walk().filter_map(written).filter(is_of_this).map(base);
        let mut seen = HashSet::new();
        fields
            .filter_map(|field| field.field("property"))
            .chain(assigned)
            .filter(|name| seen.insert(name.text()))
            .collect()
    }

    fn is_public(&self, _: Node, member: Node) -> bool {
        !member.text().starts_with(['#', '_'])
    }

    /// `node:fs/promises` counts as `fs`.
    fn imports(&self, node: Node) -> Vec<String> {
        let loads = || node.field("function").is_some_and(|name| matches!(name.text(), "require" | "import"));
        let module = match node.kind() {
            "import_statement" | "export_statement" => node.field("source"),
            "call_expression" if loads() => node.field("arguments").and_then(|list| list.parts().next()),
            _ => None,
        };
        let name = module.filter(|module| module.is_string()).map(|it| it.text().trim_matches(['"', '\'', '`']));
        let package = |name: &str| match name.trim_start_matches("node:").split_once('/') {
            Some((package, _)) if !name.starts_with(['.', '@']) => package.to_owned(),
            _ => name.trim_start_matches("node:").to_owned(),
        };
        name.map(package).into_iter().collect()
    }

    fn is_own_import(&self, name: &str, _: &dyn Fn(&str) -> bool) -> bool {
        name.starts_with('.')
    }
}

/// Whether `node` is an expression that makes a function.
pub fn is_function_value(node: Node) -> bool {
    node.is(KINDS.lambdas)
}

/// The names that a name or a pattern such as `{ a, b: [c] }` gives values to.
pub fn bound_names(pattern: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let is_default_value = move |node: Node| {
        let mut within = std::iter::once(node).chain(node.ancestors()).take_while(|outer| *outer != pattern);
        within.any(|outer| outer.role() == "right")
    };
    pattern.walk().filter(move |node| {
        node.is(&["identifier", "shorthand_property_identifier_pattern"]) && !is_default_value(*node)
    })
}

fn declared_by(node: Node<'_>) -> Vec<Variable<'_>> {
    // Any variable may hold an array, as any pointer may point at one.
    let (pattern, declaration, shape) = match node.kind() {
        "variable_declarator" => {
            let is_const = node.parent().and_then(|it| it.field("kind")).is_some_and(|word| word.kind() == "const");
            let is_named_so = node.field("name").is_some_and(|name| !name.text().contains(char::is_lowercase));
            let is_literal = node.field("value").is_some_and(|value| value.is(&["number", "string"]));
            (
                node.field("name"),
                node,
                Shape { pointers: 2, constant: is_const && (is_named_so || is_literal), ..Shape::default() },
            )
        }
        "formal_parameters" => (Some(node), node, Shape { pointers: 1, ..Shape::default() }),
        "arrow_function" => (node.field("parameter"), node, Shape { pointers: 1, ..Shape::default() }),
        "for_in_statement" => (node.field("kind").and(node.field("left")), node, Shape::default()),
        _ => return Vec::new(),
    };
    pattern.into_iter().flat_map(bound_names).map(|name| Variable { name, declaration, shape }).collect()
}

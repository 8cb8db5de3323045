//! How C and C++ are read for the rules about the source.

use std::sync::LazyLock;

use super::declarations::{self, layers, signature};
use super::{macros, mutants};
use crate::languages::Language;
use crate::languages::syntax::classics::Classic;
use crate::languages::syntax::mutants::Mutants;
use crate::languages::syntax::reads::Read;
use crate::languages::syntax::{BuildHints, Function, Kinds, Node, Style, Syntax, Unit, Variable, typed};

const KINDS: Kinds = Kinds {
    functions: &["function_definition"],
    lambdas: &["lambda_expression"],
    classes: &["class_specifier", "struct_specifier"],
    blocks: &["compound_statement"],
    loops: &["while_statement", "do_statement", "for_statement", "for_range_loop"],
    calls: &["call_expression"],
    assignments: &["assignment_expression"],
    subscripts: &["subscript_expression"],
    members: &["field_expression"],
    parameters: &["parameter_declaration", "optional_parameter_declaration"],
    optional_parameters: &["optional_parameter_declaration"],
    modifiers: &["type_qualifier", "storage_class_specifier"],
    numbers: &["number_literal"],
    strings: &["string_literal", "raw_string_literal"],
    string_parts: &["string_content", "raw_string_content"],
};

const CPP_STYLE: Style = Style {
    truth_values: ["false", "true"],
    empty_statement: ";",
    member_separator: "::",
    constructor: None,
    has_pointers: true,
    has_braces: true,
    divides_integers: true,
    refuses_dead_code: false,
    formats_in_braces: false,
    print_ends_line: false,
};

const C_STYLE: Style = Style { truth_values: ["0", "1"], ..CPP_STYLE };

const INCLUDES: &[(&str, &str)] = &[
    ("#include <stdio.h>", "EOF NULL FILE stdin stdout stderr printf scanf"),
    ("#include <limits.h>", "INT_MAX INT_MIN"),
    ("#include <float.h>", "FLT_MAX FLT_MIN DBL_MAX DBL_MIN"),
    ("#include <iomanip>", "setw setprecision setfill"),
    ("#include <iostream>", "cout cin cerr endl"),
    ("#include <sstream>", "stringstream istringstream ostringstream"),
    ("using namespace std;", "cout cin cerr endl string vector getline"),
];

/// The syntax of C, or of C++.
pub struct CSyntax(pub Language);

impl Syntax for CSyntax {
    #[cfg(feature = "languages")]
    fn grammar(&self) -> Option<&'static tree_sitter::Language> {
        static C: LazyLock<tree_sitter::Language> = LazyLock::new(|| tree_sitter_c::LANGUAGE.into());
        static CPP: LazyLock<tree_sitter::Language> = LazyLock::new(|| tree_sitter_cpp::LANGUAGE.into());
        Some(if self.0 == Language::C { &C } else { &CPP })
    }

    fn kinds(&self) -> &'static Kinds {
        &KINDS
    }

    fn style(&self) -> &'static Style {
        if self.0 == Language::C { &C_STYLE } else { &CPP_STYLE }
    }

    fn read_at(&self, node: Node) -> Option<Read> {
        super::reads::at(node)
    }

    fn mutants(&self) -> &'static dyn Mutants {
        &mutants::CMutants
    }

    fn classic_mistake<'a>(&self, node: Node<'a>) -> Option<Classic<'a>> {
        super::classics::at(node)
    }

    fn build_hints(&self) -> BuildHints {
        BuildHints {
            meanings: super::build_errors::MEANINGS,
            in_the_line: super::build_errors::IN_THE_LINE,
            warnings: super::build_errors::WARNINGS,
            imports: INCLUDES,
            has_macros: true,
            ..BuildHints::default()
        }
    }

    fn best_reading(&self, unit: Unit) -> Unit {
        macros::best_reading(unit)
    }

    fn function_at<'a>(&self, node: Node<'a>) -> Option<Function<'a>> {
        if !node.is(&["function_definition", "declaration", "field_declaration"]) {
            return None;
        }
        let mut function = Function::named(node, "");
        let around = node.ancestors().find(|outer| outer.is_class() || outer.is_function());
        // A definition inside a function is a loop written as a macro.
        if function.body.is_some() && around.is_some_and(Node::is_function) && node.field("type").is_none() {
            return None;
        }
        let signature = node.fields("declarator").find_map(signature)?;
        let mut name = layers(signature).last()?;
        while name.kind() == "qualified_identifier" {
            function.class = name.field("scope").map(|scope| scope.field("name").unwrap_or(scope).text());
            name = name.field("name")?;
        }
        Some(Function { name: name.text(), parameters: signature.field("parameters"), ..function })
    }

    fn variables<'a>(&self, units: &[&'a Unit]) -> Vec<Variable<'a>> {
        declarations::variables(units)
    }

    fn globals<'a>(&self, unit: &'a Unit, declared: &[Variable<'a>]) -> Vec<Variable<'a>> {
        let trusted = first_doubt(unit);
        let is_global = |variable: &Variable| {
            variable.declaration.kind() == "declaration"
                && variable.name.kind() == "identifier"
                && variable.declaration.ancestors().all(is_file_scope)
                && variable.name.bytes().start < trusted
        };
        declared.iter().copied().filter(is_global).collect()
    }

    fn data_members<'a>(&self, class: Node<'a>, variables: &[Variable<'a>]) -> Vec<Node<'a>> {
        typed::fields(class, variables).filter(|field| !field.shape.constant).map(|field| field.name).collect()
    }

    fn is_public(&self, class: Node, member: Node) -> bool {
        std::iter::successors(member.inside(&["field_declaration"]), |node| node.previous())
            .find(|node| node.kind() == "access_specifier")
            .map_or(class.kind() == "struct_specifier", |access| access.text().starts_with("public"))
    }

    fn imports(&self, node: Node) -> Vec<String> {
        let path = (node.kind() == "preproc_include").then(|| node.field("path")).flatten();
        path.map(|path| path.text().trim_matches(['<', '>', '"', ' ']).into()).into_iter().collect()
    }

    fn is_own_import(&self, name: &str, has: &dyn Fn(&str) -> bool) -> bool {
        name.contains('.') && has(name.rsplit(['/', '\\']).next().unwrap_or(name))
    }
}

fn is_file_scope(node: Node) -> bool {
    node.is(&["translation_unit", "namespace_definition", "declaration_list", "linkage_specification"])
        || node.kind().starts_with("preproc_if")
        || node.kind().starts_with("preproc_el")
}

/// The byte offset of the first top-level construct whose braces the parser misread. From there on, a function's local
/// variables may look global.
fn first_doubt(unit: &Unit) -> usize {
    let is_stray =
        |brace: &Node| brace.is(&["{", "}"]) && brace.parent_is(&["ERROR"]) && brace.inside(&["preproc_arg"]).is_none();
    let is_headless = |node: &Node| {
        (node.kind() == "ERROR" || node.kind().ends_with("_statement") && node.text() != ";")
            && node.ancestors().all(is_file_scope)
    };
    let outermost =
        |node: Node| node.ancestors().take_while(|outer| !is_file_scope(*outer)).last().unwrap_or(node).bytes().start;
    let stray = unit.nodes().find(is_stray).map(outermost);
    let loose =
        unit.root().children().find(is_headless).map(|node| node.previous().map_or(0, |before| before.bytes().start));
    stray.into_iter().chain(loose).min().unwrap_or(usize::MAX)
}

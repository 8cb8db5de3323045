//! How Java is read for the rules about the source.

use std::sync::LazyLock;

use super::mutants::JavaMutants;
use crate::languages::syntax::classics::Classic;
use crate::languages::syntax::mutants::Mutants;
use crate::languages::syntax::reads::{Read, Value};
use crate::languages::syntax::{BuildHints, Kinds, Node, Shape, Style, Syntax, Unit, Variable, called, says, typed};

const KINDS: Kinds = Kinds {
    functions: &["method_declaration", "constructor_declaration"],
    lambdas: &["lambda_expression"],
    classes: &["class_declaration", "record_declaration"],
    blocks: &["block"],
    loops: &["while_statement", "do_statement", "for_statement", "enhanced_for_statement"],
    calls: &["method_invocation"],
    assignments: &["assignment_expression"],
    subscripts: &["array_access"],
    members: &["field_access"],
    parameters: &["formal_parameter", "spread_parameter"],
    optional_parameters: &[],
    modifiers: &["modifiers"],
    numbers: &["decimal_integer_literal", "decimal_floating_point_literal"],
    strings: &["string_literal"],
    string_parts: &["string_fragment", "multiline_string_fragment"],
};

const STYLE: Style = Style {
    truth_values: ["false", "true"],
    empty_statement: ";",
    member_separator: ".",
    constructor: None,
    has_pointers: false,
    has_braces: true,
    divides_integers: true,
    refuses_dead_code: true,
    formats_in_braces: false,
    print_ends_line: false,
};

const IMPORTS: &[(&str, &str)] = &[
    ("import java.util.*;", "Scanner List ArrayList Map HashMap Set HashSet Random Arrays Collections"),
    ("import java.io.*;", "File IOException BufferedReader InputStreamReader PrintWriter"),
];

pub struct JavaSyntax;

impl Syntax for JavaSyntax {
    #[cfg(feature = "languages")]
    fn grammar(&self) -> Option<&'static tree_sitter::Language> {
        static GRAMMAR: LazyLock<tree_sitter::Language> = LazyLock::new(|| tree_sitter_java::LANGUAGE.into());
        Some(&GRAMMAR)
    }

    fn kinds(&self) -> &'static Kinds {
        &KINDS
    }

    fn style(&self) -> &'static Style {
        &STYLE
    }

    fn read_at(&self, node: Node) -> Option<Read> {
        let conversions = [("parseInt", Value::Whole), ("parseLong", Value::Whole), ("parseDouble", Value::Decimal)];
        // `random.nextInt(6)` has an argument, and reads nothing.
        node.field("arguments").filter(|arguments| arguments.parts().next().is_none())?;
        match called(node)?.text() {
            "nextInt" | "nextLong" | "nextShort" | "nextByte" => Some(Read::one(Value::Whole)),
            "nextDouble" | "nextFloat" => Some(Read::one(Value::Decimal)),
            "next" => Some(Read::one(Value::Word)),
            "nextLine" | "readLine" | "readln" => Some(Read::of_line(node, &conversions)),
            _ => None,
        }
    }

    fn mutants(&self) -> &'static dyn Mutants {
        &JavaMutants
    }

    fn classic_mistake<'a>(&self, node: Node<'a>) -> Option<Classic<'a>> {
        super::classics::at(node)
    }

    fn build_hints(&self) -> BuildHints {
        BuildHints {
            meanings: super::build_errors::MEANINGS,
            imports: IMPORTS,
            function_depth: 1,
            ..BuildHints::default()
        }
    }

    fn variables<'a>(&self, units: &[&'a Unit]) -> Vec<Variable<'a>> {
        let mut found = Vec::new();
        units.iter().flat_map(|unit| unit.nodes()).for_each(|node| read_variable(node, &mut found));
        found
    }

    fn globals<'a>(&self, _: &'a Unit, declared: &[Variable<'a>]) -> Vec<Variable<'a>> {
        let is_static_field =
            |one: &Variable| one.declaration.kind() == "field_declaration" && says(one.declaration, &["static"]);
        declared.iter().copied().filter(is_static_field).collect()
    }

    fn data_members<'a>(&self, class: Node<'a>, variables: &[Variable<'a>]) -> Vec<Node<'a>> {
        let is_constant = |field: &Variable| field.shape.constant && says(field.declaration, &["static"]);
        typed::fields(class, variables).filter(|field| !is_constant(field)).map(|field| field.name).collect()
    }

    fn is_public(&self, _: Node, member: Node) -> bool {
        !member.inside(&["field_declaration"]).is_some_and(|declaration| says(declaration, &["private", "protected"]))
    }

    fn imports(&self, node: Node) -> Vec<String> {
        let name = (node.kind() == "import_declaration").then(|| node.parts().next()).flatten();
        name.map(|name| name.text().into()).into_iter().collect()
    }

    fn is_own_import(&self, name: &str, has: &dyn Fn(&str) -> bool) -> bool {
        let first = name.split('.').next().unwrap_or(name);
        first != "java" && (has(first) || name.split('.').any(|part| has(&format!("{part}.java"))))
    }
}

fn read_variable<'a>(node: Node<'a>, found: &mut Vec<Variable<'a>>) {
    let Some(name) =
        node.field("name").filter(|_| node.is(&["variable_declarator", "formal_parameter", "enum_constant"]))
    else {
        return;
    };
    let declaration = node.parent().filter(|_| node.kind() == "variable_declarator").unwrap_or(node);
    let brackets = |of: Option<Node>| of.map_or(0, |of| of.walk().filter(|token| token.kind() == "[").count());
    let dimensions = brackets(declaration.field("type"))
        + brackets(node.field("dimensions"))
        + usize::from(declaration.kind() == "spread_parameter");
    let constant = says(declaration, &["final"]) || declaration.is(&["enum_constant", "constant_declaration"]);
    found.push(Variable { name, declaration, shape: Shape { dimensions, constant, ..Shape::default() } });
}

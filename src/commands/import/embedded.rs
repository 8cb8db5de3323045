//! Takes the tests out of a Python file that also holds the code which students are to write.

use tree_sitter::{Node, Parser};

use crate::build::{Language, names};
use crate::support::files::File;

/// Where the tests of `name` go: `lab/calc.py` gives `lab/test_of_calc.py`.
pub fn path_of_tests(name: &str) -> String {
    format!("{}test_of_{}", names::folder(name), names::base(name))
}

/// A file with the imports and the tests of `file`, which gets every other name from the student's copy.
pub fn tests_of(name: &str, file: &File) -> Option<File> {
    let (text, mut parser) = (file.text(), Parser::new());
    parser.set_language(Language::Python.syntax()?.grammar()).ok()?;
    let tree = parser.parse(&text, None)?;
    let is_test = |node: &Node<'_>| {
        let defined = node.child_by_field_name("definition").unwrap_or(*node);
        let part = |field| defined.child_by_field_name(field).map_or("", |part| &text[part.byte_range()]);
        let is_fixture = defined != *node && text[node.start_byte()..defined.start_byte()].contains("fixture");
        part("name").to_lowercase().starts_with("test") || part("superclasses").contains("TestCase") || is_fixture
    };
    let mut cursor = tree.walk();
    let statements: Vec<Node<'_>> = tree.root_node().children(&mut cursor).collect();
    let kept = |keep: &dyn Fn(&Node<'_>) -> bool| -> String {
        statements.iter().filter(|node| keep(node)).map(|node| format!("{}\n\n", &text[node.byte_range()])).collect()
    };
    Some(File::new(format!(
        "\"\"\"The tests of {base}. They use the names that the student's {base} defines.\"\"\"\n\n\
         code = vars(__import__({module:?}, globals(), None, [\"*\"]))\n\
         globals().update({{name: value for name, value in code.items() if not name.lower().startswith((\"__\", \"test\"))}})\n\n\
         {}{}",
        kept(&|node| ["import_statement", "import_from_statement"].contains(&node.kind())),
        kept(&is_test),
        base = names::base(name),
        module = names::stem(name),
    )))
}

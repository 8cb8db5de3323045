//! Takes the tests out of a Python file that also holds the code which students are to write.

use tree_sitter::Node;

use super::Plan;
use crate::build::outside::recognise::{is_in_test_folder, is_named_as_test};
use crate::build::{Language, names};
use crate::commands::import::{Source, libraries};
use crate::model::assignment::Suite;
use crate::support::error::Result;
use crate::support::files::{File, Files};

/// Splits each Python file that holds both the student's code and its tests, and puts only the tests in `files`. Such a
/// file is recognised by its tests running without any other file of the folder. Returns the names of the files that
/// were split.
pub fn split(source: &Source, suite: &Suite, holders: &Files, files: &mut Files) -> Result<Vec<String>> {
    let may_be_program = |(name, file): &(&String, &File)| {
        let runs_another =
            ["subprocess", "os.system", "runpy", "importlib", "exec("].iter().any(|it| file.text().contains(it));
        name.ends_with(".py") && !is_named_as_test(name) && !is_in_test_folder(name) && !runs_another
    };
    let mut split = Vec::new();
    for (name, file) in holders.iter().filter(may_be_program) {
        let alone =
            Plan { suite: suite.clone(), files: Files::from([(name.clone(), file.clone())]), given: Files::new() };
        let missing = alone.run_with(source, &Files::new(), &Files::new(), None)?.missing;
        let is_library =
            |module: &String| libraries::lacking(&source.folder, &format!("No module named {module}")).is_some();
        if let Some(tests) = tests_of(name, file).filter(|_| missing.iter().all(is_library)) {
            files.remove(name);
            files.insert(path_of_tests(name), tests);
            split.push(name.clone());
        }
    }
    Ok(split)
}

/// Where the tests of `name` go: `lab/calc.py` gives `lab/test_of_calc.py`.
pub fn path_of_tests(name: &str) -> String {
    format!("{}test_of_{}", names::folder(name), names::base(name))
}

/// A file with the imports and the tests of `file`, which gets every other name from the student's copy.
fn tests_of(name: &str, file: &File) -> Option<File> {
    let text = file.text();
    let tree = Language::Python.syntax()?.parse(&text)?;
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

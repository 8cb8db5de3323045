//! Lists the faults of a model solution. Each gets an id that stays the same when other code is edited.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use crate::grade::mutation::{self, Change};
use crate::languages::Language;
use crate::languages::syntax::{Function, Node, Unit};
use crate::support::error::{Error, Result};
use crate::support::escape;
use crate::support::files::{File, Files, Key};

/// One small mistake in the model solution.
#[derive(Debug, Clone)]
pub struct Fault {
    /// The id stays the same as long as the file's name, the function's name and the faulty statement are unchanged.
    pub id: String,
    pub change: Change,
    /// The line number, counted from 1.
    pub line: usize,
    /// The function that holds it, or "".
    pub function: String,
    /// The text of the file without the fault.
    text: Arc<str>,
}

impl Fault {
    /// The model solution with this fault.
    pub fn apply(&self, model: &Files) -> Files {
        let mut files = model.clone();
        files.insert(self.change.file.clone(), File::new(self.change.apply_within(&self.text, 0..self.text.len())));
        files
    }

    /// The lines that it changes, before and after.
    pub fn lines(&self) -> (&str, String) {
        let start = self.text[..self.change.bytes.start].rfind('\n').map_or(0, |at| at + 1);
        let end =
            self.text[self.change.bytes.end..].find('\n').map_or(self.text.len(), |at| self.change.bytes.end + at);
        (&self.text[start..end], self.change.apply_within(&self.text, start..end))
    }

    /// The change on one short line.
    pub fn summary(&self) -> String {
        let short =
            |code: &str| escape::line(&escape::shorten(&code.split_whitespace().collect::<Vec<_>>().join(" "), 40));
        match (short(&self.text[self.change.bytes.clone()]), self.change.with.as_str()) {
            (old, ";" | "pass") => format!("`{old}` is removed"),
            (old, new) => format!("`{old}` becomes `{}`", short(new)),
        }
    }
}

/// Every fault of `model`, in the order of its text. Functions and declarations that `starter` provides get none.
pub fn faults(model: &Files, starter: &Files) -> Result<Vec<Fault>> {
    let starter = units(starter)?;
    let provided: HashSet<String> =
        starter.iter().flat_map(Unit::nodes).filter(|node| is_definition(*node)).map(fingerprint).collect();
    Ok(units(model)?.iter().flat_map(|unit| of_unit(unit, &provided)).collect())
}

fn units(files: &Files) -> Result<Vec<Unit>> {
    let parse = |(name, file): (&String, &File)| {
        let refuse = |cause| Error::input(format!("{name} {cause}")).help("split it into smaller files or functions");
        Some(Unit::new(name, file.text(), Language::to_parse(name)?).map_err(refuse))
    };
    files.iter().filter_map(parse).collect()
}

/// Whether `node` is a function, or a declaration outside all functions.
fn is_definition(node: Node) -> bool {
    node.is_function()
        || node.is(&["declaration", "field_declaration", "preproc_def"])
            && node.inside(node.kinds().functions).is_none()
}

/// A key of the code's tokens, which ignores spacing and comments.
fn fingerprint(node: Node) -> String {
    let tokens = node.walk().filter(|token| token.is_leaf() && !token.is_comment());
    tokens.fold(Key::default(), |key, token| key.part(token.text())).finish()
}

fn of_unit(unit: &Unit, provided: &HashSet<String>) -> Vec<Fault> {
    let text: Arc<str> = unit.text.as_str().into();
    let file = unit.name.rsplit('/').next().unwrap_or(&unit.name);
    let (mut faults, mut skipped) = (Vec::new(), None::<Node>);
    let mut contexts: HashMap<Range<usize>, String> = HashMap::new();
    let mut repeats: HashMap<String, usize> = HashMap::new();
    for node in unit.nodes() {
        if skipped.is_some_and(|skipped| skipped.contains(node)) {
            continue;
        }
        if mutation::faults::is_left_alone(node) || is_definition(node) && provided.contains(&fingerprint(node)) {
            skipped = Some(node);
            continue;
        }
        for change in mutation::faults::at(node) {
            let (function, context) = (function_name(node), context(node));
            let context = contexts.entry(context.bytes()).or_insert_with(|| fingerprint(context));
            let squeezed: String = change.with.split_whitespace().collect();
            let key = Key::default().part(file).part(&function).part(context).part(fingerprint(node)).part(squeezed);
            let repeat = repeats.entry(key.finish()).and_modify(|seen| *seen += 1).or_default();
            let id = key.value(repeat).finish()[..10].to_owned();
            faults.push(Fault { id, line: unit.line_at(change.bytes.start), change, function, text: text.clone() });
        }
    }
    faults
}

fn function_name(node: Node) -> String {
    let Some(function) = node.inside(node.kinds().functions).and_then(Function::at) else { return String::new() };
    let between = node.syntax().style().member_separator;
    function.class.map_or(function.name.into(), |class| format!("{class}{between}{}", function.name))
}

/// The expression or simple statement that `node` is part of.
fn context(node: Node<'_>) -> Node<'_> {
    let is_statement = |node: Node| {
        ["_statement", "_definition", "declaration", "_clause", "block", "_group", "_loop"]
            .iter()
            .any(|end| node.kind().ends_with(end))
    };
    node.ancestors().take_while(|outer| !is_statement(*outer) && outer.parent().is_some()).last().unwrap_or(node)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn one(name: &str, code: &str) -> Files {
        Files::from([(name.to_owned(), File::new(code))])
    }

    fn summaries(name: &str, code: &str) -> Vec<String> {
        faults(&one(name, code), &Files::new()).unwrap().iter().map(|fault| fault.summary().replace('`', "")).collect()
    }

    #[test]
    fn faults_of_c() {
        let code = "#include \"a.h\"\n#define N 4\nint f(int a) { int b[9]; // 1 + 2\n if (!a && a < -1) printf(\"%d is odd\\n\", a); return a * N; }\nint main() { return 0; }";
        let expected = [
            "4 becomes 5",
            "!a && a < -1 becomes 0",
            "!a && a < -1 becomes 1",
            "!a becomes a",
            "&& becomes ||",
            "< becomes <=",
            "-1 becomes 0",
            "printf(\"%d is odd\\n\", a); is removed",
            "odd becomes XX",
            "a * N becomes 0",
            "* becomes +",
        ];
        assert_eq!(summaries("a.c", code), expected);
    }

    #[test]
    fn faults_of_python() {
        let code =
            "def f(a: 'int'):\n  'Adds.'\n  while a not in b:\n    a += 1.5\n  return f'sum\\t{a}' if a else True\n";
        let expected = [
            "a not in b becomes False",
            "not in becomes in",
            "a += 1.5 is removed",
            "+= becomes =",
            "1.5 becomes 2.5",
            "f'sum\\t{a}' if a else True becomes None",
            "sum becomes XX",
            "a becomes False",
            "a becomes True",
            "True becomes False",
        ];
        assert_eq!(summaries("a.py", code), expected);
    }

    #[test]
    fn faults_of_java() {
        let code = "class A { boolean f(int a) { for (;; a++) { a--; s = \" \" + a + 'c'; } return a >= 2L; } }";
        let expected = [
            "a--; is removed",
            "-- becomes ++",
            "s = \" \" + a + 'c'; is removed",
            "'c' becomes 'X'",
            "a >= 2L becomes false",
            ">= becomes >",
            "2L becomes 3L",
        ];
        assert_eq!(summaries("A.java", code), expected);
    }

    #[test]
    fn ids_outlive_edits_elsewhere() {
        let ids = |code| {
            faults(&one("a.cpp", code), &Files::new())
                .unwrap()
                .into_iter()
                .map(|fault| fault.id)
                .collect::<HashSet<_>>()
        };
        let before = ids("void f() { if (a < 1) { g(1, 1); g(1, 1); } }");
        let after = ids(
            "void h() { g(1, 1); }\r\nvoid f() {\r\n  k(1);\r\n  if (a<1) { // Why.\r\n    g(1,1);\r\n k(2); g(1, 1); } }",
        );
        assert_eq!(before.len(), 10);
        assert!(before.is_subset(&after));
    }

    #[test]
    fn provided_code_gets_no_fault() {
        let starter = one("start.cpp", "const int N=4; int given() { return 1; } int todo() { return 0; }");
        let found =
            faults(&one("a.cpp", "const int N = 4;\nint given() { return 1; }\nint todo() { return 2; }"), &starter)
                .unwrap();
        assert_eq!(found.iter().map(|fault| (fault.line, fault.function.as_str())).collect::<Vec<_>>(), [(3, "todo")]);
    }
}

//! The edits that a compiler's error suggests.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::{BuildError, quoted};
use crate::build::scan;
use crate::grade::mutation::Change;
use crate::languages::syntax::Syntax;
use crate::support::error::nearest;

/// Habits from other languages, and typing mistakes that recur within a line: a pattern, what replaces it, and what that is.
const REWRITES: [(&str, &str, &str); 9] = [
    (r"\belse *(\(.*\) *\{? *)$", "else if $1", "word"),
    (r", *%([A-Za-z_])", ", &$1", "operator"),
    (r"\b(if|while) +([^({:][^{:]*?) *:?( *\{|$)", "$1 ($2)$3", "pair of brackets"),
    (r"\bfor *\(([^,;]*)[,;]([^,;]*),([^,;]*)\)", "for ($1;$2;$3)", "semicolon"),
    (r"\belse +if *\{", "else {", "word"),
    (r"\belif\b", "else if", "word"),
    (r"^ *(?:i?n?c?lude|#[a-z]{1,6}) *<", "#include <", "include"),
    (r", *\)", ")", "comma"),
    (r"^ *[0-9]+\s+([a-z])", "    $1", "stray mark"),
];
/// Names of the library that beginners misspell.
const COMMON_NAMES: &str = "printf scanf getchar putchar return while else float double stdio.h stdlib.h string.h math.h iostream include define System String println";

/// The file in which a build failed.
pub struct FailedFile<'a> {
    pub text: &'a str,
    /// The text without comments and literals.
    pub code: String,
    pub syntax: &'static dyn Syntax,
    pub error: &'a BuildError<'a>,
    /// The bytes of the error's line.
    pub line: Range<usize>,
}

impl<'a> FailedFile<'a> {
    pub fn new(text: &'a str, syntax: &'static dyn Syntax, error: &'a BuildError) -> Self {
        let start: usize = text.trim_end().split_inclusive('\n').take(error.line.saturating_sub(1)).map(str::len).sum();
        let line = start..text[start..].find('\n').map_or(text.len(), |length| start + length);
        Self { text, code: scan::code(text), syntax, error, line }
    }

    pub fn change(&self, bytes: Range<usize>, with: impl Into<String>, what: &'static str) -> Change {
        Change { file: self.error.file.into(), bytes, with: with.into(), what, rarity: 0 }
    }

    /// The words and punctuation in a stretch of the text.
    pub fn tokens(&self, bytes: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        scan::tokens(&self.text[bytes.clone()]).map(move |(at, word)| bytes.start + at..bytes.start + at + word.len())
    }

    /// The comma with which the code above the error's line ends, if it does.
    pub fn comma_above(&self) -> Option<usize> {
        self.code[..self.line.start].trim_end().strip_suffix(',').map(str::len)
    }

    /// The likeliest first.
    pub fn changes(&self) -> Vec<Change> {
        [
            self.fixes_of_common_mistakes(),
            self.fixes_of_unknown_name(),
            self.fixes_of_punctuation(),
            self.fixes_of_whole_line(),
        ]
        .concat()
    }

    /// A name that is unknown: misspelt, not declared, or from a header that is not included.
    fn fixes_of_unknown_name(&self) -> Vec<Change> {
        static ADVICE: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"include .?(<[a-z_.]+>)").expect("a valid pattern"));
        let (said, mut all) = (self.error.said, Vec::new());
        let first = said.lines().next().unwrap_or("");
        let is_about_name = ["declar", "name", "member", "No such file", "symbol", "directive", "incomplete"]
            .iter()
            .any(|it| first.contains(it));
        let name = match said.split_once("symbol:") {
            Some((_, rest)) => rest.split_whitespace().nth(1).and_then(|name| name.split('(').next()),
            None if first.contains("No such file") => first.split(':').next(),
            None if first.contains("directive #") => first.split(['#', ';']).nth(1),
            None => quoted(said)
                .next()
                .filter(|_| is_about_name && !first.starts_with("expected") || first.starts_with('`')),
        };
        let Some(name) = name.filter(|name| !name.is_empty()) else { return all };
        let includes_end = self.code[..self.line.start]
            .rfind("#include")
            .or(self.code.find("package "))
            .and_then(|at| Some(at + self.code[at..].find('\n')?));
        let advised = ADVICE.captures(said).map(|advice| format!("#include {}", &advice[1]));
        let hints = self.syntax.build_hints();
        let known = hints.imports.iter().filter(|(_, names)| names.split(' ').any(|it| it == name));
        for line in known.map(|(line, _)| line.to_string()).chain(advised).filter(|line| !self.text.contains(line)) {
            let what = if line.starts_with('#') { "include" } else { "import" };
            all.push(includes_end.map_or_else(
                || self.change(0..0, format!("{line}\n"), what),
                |end| self.change(end..end, format!("\n{line}"), what),
            ));
        }
        let words =
            || scan::tokens(&self.code).map(|(_, word)| word).filter(|word| word.starts_with(char::is_alphabetic));
        let meant = first
            .split_once("did you mean")
            .and_then(|(_, rest)| quoted(rest).next().or(rest.split(['#', '?']).nth(1)));
        let near = nearest(name, words().chain(COMMON_NAMES.split(' ')).filter(|word| ![name, "main"].contains(word)));
        let spelt = self.tokens(self.line.clone()).find(|word| self.text[word.clone()] == *name);
        let spelt = spelt.or_else(|| {
            self.text[self.line.clone()].find(name).map(|at| self.line.start + at..self.line.start + at + name.len())
        });
        if let Some(main) = self
            .tokens(self.line.clone())
            .find(|word| name == "main" && self.text[word.end..].trim_start().starts_with('('))
        {
            all.push(self.change(main, name, "name"));
        }
        all.extend(spelt.zip(meant.or(near)).map(|(bytes, other)| self.change(bytes, other, "name")));
        let mut depth = 0;
        let opens = self.code[..self.line.end].match_indices(['{', '}']).filter(|(_, brace)| {
            depth += if *brace == "{" { 1 } else { -1 };
            *brace == "{" && depth == 1 + hints.function_depth
        });
        let others = said.lines().filter(|line| line.contains("undeclared (") || line.contains("was not declared"));
        let mut names: Vec<&str> = others.filter_map(|line| quoted(line).next()).chain([name]).collect();
        names.sort_unstable();
        names.dedup();
        let is_constant = |name: &&str| name.len() > 1 && !name.contains(char::is_lowercase);
        let declaration = if hints.has_macros && names.iter().all(is_constant) {
            // Such a constant is probably a size or a state, so give each a large value that differs from the others.
            let lines = names.iter().zip(1000..).map(|(name, value)| format!("#define {name} {value}\n"));
            Some(self.change(0..0, lines.collect::<String>(), "constant"))
        } else {
            let variables = format!(" int {} = 0;", names.join(" = 0, "));
            opens.last().map(|(at, _)| self.change(at + 1..at + 1, variables, "declaration"))
        };
        // A name that is used again and again is no typing mistake.
        let at = if words().filter(|word| *word == name).count() > 1 && all.iter().all(|it| it.what == "name") {
            0
        } else {
            all.len()
        };
        all.splice(
            at..at,
            declaration.filter(|_| {
                first.contains("undeclared") || first.contains("not declared") || said.contains("variable")
            }),
        );
        all
    }

    /// A line that is no code at all, or that declares something again.
    fn fixes_of_whole_line(&self) -> Vec<Change> {
        let (text, first) = (&self.text[self.line.clone()], self.error.said.lines().next().unwrap_or(""));
        let again = quoted(first).next().filter(|_| first.contains("redeclar") || first.contains("redefin"));
        let without = again.and_then(|name| Regex::new(&format!(r"\b{0} *, *|, *{0}\b", regex::escape(name))).ok());
        let shorter = without.map(|pattern| pattern.replace(text, "")).filter(|shorter| shorter != text);
        let is_stray = again.is_some() || !text.contains([';', '{', '}', '(']) && self.syntax.style().has_braces;
        let shorter = shorter.map(|shorter| self.change(self.line.clone(), shorter, "declaration"));
        // A declaration that ends in a comma takes the next statement for part of itself.
        let comma = self.comma_above().filter(|_| again.is_some()).map(|at| self.change(at..at + 1, ";", "semicolon"));
        comma
            .into_iter()
            .chain(shorter)
            .chain(is_stray.then(|| self.change(self.line.clone(), "", "stray line")))
            .collect()
    }

    /// Mistakes that the message all but names.
    fn fixes_of_common_mistakes(&self) -> Vec<Change> {
        let (first, text) = (self.error.said.lines().next().unwrap_or(""), &self.text[self.line.clone()]);
        let Range { start, end } = self.line;
        let says = |signs: &[&str]| signs.iter().any(|sign| first.contains(sign));
        let mut all = Vec::new();
        for (pattern, with, what) in REWRITES.iter().filter(|_| self.syntax.style().has_braces) {
            let new = Regex::new(pattern).map_or(text.into(), |pattern| pattern.replace_all(text, *with));
            all.extend((new != text).then(|| self.change(start..end, new, what)));
        }
        if first.contains("‘and’") || first.contains("‘or’") {
            all.push(self.change(0..0, "#include <iso646.h>\n", "include"));
        }
        // The compiler blames the line that defines the macro, or the one that uses it.
        let macros = self.code[..end].match_indices("#define").filter_map(|(at, _)| {
            let line = self.code[at..].lines().next()?.trim_end().strip_suffix(';')?;
            text.contains(line.split_whitespace().nth(1)?).then(|| at + line.len())
        });
        all.extend(macros.map(|at| self.change(at..at + 1, "", "semicolon")));
        if says(&["lvalue", "'=='", "converted to boolean", "cannot assign", "invalid syntax"]) {
            let is_alone =
                |at: &usize| !text[..*at].ends_with(['=', '<', '>', '!']) && !text[at + 1..].starts_with('=');
            let signs = text.match_indices('=').map(|(at, _)| at).filter(is_alone).collect::<Vec<_>>();
            all.extend(signs.iter().rev().take(2).map(|at| self.change(start + at..start + at + 1, "==", "operator")));
        }
        for &(wrong, right) in [("=<", "<="), ("=>", ">=")].iter().chain(self.syntax.build_hints().misspellings) {
            all.splice(
                0..0,
                text.find(wrong).map(|at| self.change(start + at..start + at + wrong.len(), right, "operator")),
            );
        }
        if let Some(at) = text.find("print ").filter(|_| says(&["Missing parentheses"])) {
            all.push(self.change(start + at..end, format!("print({})", text[at + 6..].trim()), "pair of brackets"));
        }
        if says(&["indent", "TabError"]) {
            let blanks = |line: &'a str| &line[..line.len() - line.trim_start().len()];
            let mut depths: Vec<String> = self.text[..start]
                .lines()
                .rev()
                .filter(|line| !line.trim().is_empty())
                .map(|line| blanks(line).into())
                .collect();
            depths.splice(0..0, depths.first().filter(|_| says(&["expected an"])).map(|last| format!("{last}    ")));
            depths.dedup();
            all.extend(
                depths
                    .into_iter()
                    .take(3)
                    .map(|depth| self.change(start..start + blanks(text).len(), depth, "indentation")),
            );
        }
        if says(&["might not have been init"]) {
            let name = first.split(' ').nth(1).unwrap_or("");
            let declared = self.tokens(0..start).find(|word| self.text[word.clone()] == *name);
            all.extend(declared.map(|word| self.change(word.end..word.end, " = 0", "initial value")));
        }
        // A function that is called above its definition needs a prototype.
        if let Some(head) =
            text.split_inclusive(')').next().filter(|head| says(&["conflicting types"]) && head.ends_with(')'))
        {
            let top =
                self.code[..start].rfind("#include").and_then(|at| Some(at + self.code[at..].find('\n')?)).unwrap_or(0);
            all.push(self.change(top..top, format!("\n{};", head.trim()), "declaration"));
        }
        all
    }
}

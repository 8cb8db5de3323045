//! Tells a call from a statement and a declaration, in a compiled language.

use super::DriverWriter;
use crate::build::scan;

/// What a line is, and so how it is written in a driver.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// An expression, which has a value or is `void`.
    Expression,
    /// An expression that the driver can take only if it is known to have a value.
    Value,
    Statement,
    /// Later lines see its variable, so if it fails, the case can go no further.
    Declaration,
    /// An `#include` or an `import`, which stands at the driver's top.
    Import,
}

/// A line of a case.
pub struct Line {
    /// Without a comment or a semicolon at its end.
    pub text: String,
    pub form: Form,
    /// If the line is left out of the driver, the sentence that tells the student why.
    pub refused: Option<String>,
}

impl Line {
    pub fn read(line: &str, writer: &dyn DriverWriter) -> Self {
        let code = scan::code(line);
        let comment = line
            .match_indices("//")
            .map(|(at, _)| at)
            .find(|&at| code[at..].trim().is_empty() && scan::code(&format!("{}x", &line[..at])).ends_with('x'));
        let text = line[..comment.unwrap_or(line.len())].trim().trim_end_matches(';').to_owned();
        Self { form: form(&text, writer), text, refused: None }
    }

    /// Whether it holds this name, or chain of names such as `Lab.half`, outside its literals.
    pub fn mentions(&self, chain: &str) -> bool {
        let code = scan::code(&self.text);
        let in_name = |c: char| c.is_alphanumeric() || c == '_';
        code.match_indices(chain).any(|(at, _)| {
            let before = &code[..at];
            !before.ends_with(in_name)
                && !before.ends_with('.')
                && !before.ends_with("->")
                && !code[at + chain.len()..].starts_with(in_name)
        })
    }
}

fn form(text: &str, writer: &dyn DriverWriter) -> Form {
    if text.starts_with("#include") || text.starts_with("import ") {
        return Form::Import;
    }
    let (syntax, before, after) = writer.around_a_body();
    let whole = format!("{before}{{ {text}; }}{after}");
    let tree = syntax.parse(&whole);
    let body = tree
        .as_ref()
        .and_then(|tree| tree.root_node().descendant_for_byte_range(before.len(), before.len() + 1)?.parent());
    let Some(body) = body.filter(|body| !body.has_error()) else { return Form::Expression };
    let statements: Vec<_> = body.named_children(&mut body.walk()).collect();
    let assigns = |inner: tree_sitter::Node<'_>| ["assignment_expression", "update_expression"].contains(&inner.kind());
    match statements[..] {
        [only] if only.kind() == "expression_statement" && !only.named_child(0).is_some_and(assigns) => {
            Form::Expression
        }
        _ if statements.iter().all(|one| one.kind().ends_with("_statement")) => Form::Statement,
        _ => Form::Declaration,
    }
}

/// The names in a line.
pub fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::build::calls::CallStyle;
    use crate::languages::Language;

    fn read(line: &str, language: Language) -> Line {
        let CallStyle::Compiled(writer) = language.calling().unwrap().style() else {
            panic!("{language} has no driver")
        };
        Line::read(line, writer)
    }

    #[test]
    fn a_line_has_the_form_that_its_language_gives_it() {
        let forms = [
            (Language::C, "half(7); // rounds down", Form::Expression),
            (Language::C, "sum((int[]){1, 2}, 2)", Form::Expression),
            (Language::C, "half(x)", Form::Expression),
            (Language::C, "a", Form::Expression),
            (Language::C, "int a[] = {3, 1}", Form::Declaration),
            (Language::C, "struct node *list = NULL", Form::Declaration),
            (Language::C, "list = push(list, 1)", Form::Statement),
            (Language::C, "for (int i = 0; i < 3; i++) { add(i); }", Form::Statement),
            (Language::Cpp, "Stack<int> s(3)", Form::Declaration),
            (Language::Cpp, "ends(std::vector<int>{4, 5})", Form::Expression),
            (Language::Cpp, "largest<int>(x)", Form::Expression),
            (Language::Java, "Lab.ends(new int[] {4, 5, 6})", Form::Expression),
            (Language::Java, "var s = new Stack<Integer>();", Form::Declaration),
            (Language::Java, "a", Form::Expression),
            (Language::Java, "import java.time.*;", Form::Import),
        ];
        for (language, line, form) in forms {
            assert_eq!(read(line, language).form, form, "{line}");
        }
        assert_eq!(read("host(\"http://a\") // \"b\"", Language::C).text, "host(\"http://a\")");
    }
}

//! Says in plain words what the first error of a build means, at the line that needs the change.

use super::suggestions::FailedFile;
use super::{first_error, pasted};
use crate::grade::diagnosis::crash::look_up;
use crate::languages::Language;
use crate::model::results::{Finding, Repair};
use crate::support::files::Files;

/// The kinds of repair that are made in the line that has the mistake. A missing declaration or include has no line.
const IN_PLACE: [&str; 8] = ["semicolon", "bracket", "comma", "colon", "quote", "stray mark", "mark", "indentation"];
/// The most lines by which a compiler's message may come after the real mistake.
const MOST_LINES_LATE: usize = 4;

/// Mistakes of the languages with braces that the line itself shows, and that the compiler's message misleads about.
const IN_THE_LINE: &[(&str, &str)] = &[
    (r"\belse *\(.*\) *\{? *$", "An `else` has no condition. Write `else if (…)`, or remove the condition."),
    (
        r"^\s*for *\([^;:]*(?:;[^;]*|(?:;[^;{]*){3,})?\) *\{? *$",
        "A `for` has three parts, with exactly two `;` between them, as in `for (i = 0; i < n; i++)`.",
    ),
];
/// How compilers say that code stands outside every function.
const OUTSIDE: [&str; 5] = [
    "expected identifier or '('",
    "expected unqualified-id",
    "expected declaration ",
    "class, interface",
    "<identifier> expected",
];
const LACKS_SEMICOLON: [&str; 2] = ["expected ';'", "';' expected"];

/// `message` is the compiler's. The `repair` that lets the program build, if one was found, may show a better line.
pub fn explain(sources: &Files, message: &str, repair: Option<&Repair>) -> Option<Finding> {
    let Some(error) = first_error(message, sources) else {
        let lacks_main = message.contains("undefined reference to `main'");
        let message = "The program has no function `main`, which is where it must start.".into();
        return lacks_main.then_some(Finding { message, ..Finding::default() });
    };
    let (text, syntax) = (sources.get(error.file)?.text(), Language::to_parse(error.file)?.syntax()?);
    let file = FailedFile::new(&text, syntax, &error);
    let finding = |line, message| Some(Finding { file: Some(error.file.into()), line: Some(line), message });

    if let Some(change) = pasted::changes(error.file, &text).first().filter(|it| it.bytes.start <= file.line.end) {
        return finding(file.line_at(change.bytes.start), pasted::in_words(&text[change.bytes.clone()], change));
    }
    // The compiler blames the line that defines a macro, where its `;` does the harm in a line that uses it.
    if file.code[file.line.clone()].trim().strip_suffix(';').is_some_and(|line| line.starts_with("#define")) {
        return finding(
            error.line,
            "A `#define` does not end in `;`. Here the `;` becomes a part of the value.".into(),
        );
    }
    // The linker's message begins before the name that it quotes.
    let said =
        if error.said.starts_with('`') { format!("undefined reference to {}", error.said) } else { error.said.into() };
    let mut lines = said.lines();
    let said = lines.next().into_iter().chain(lines.take(4).find(|line| line.trim().starts_with("symbol:")));
    let said = said.collect::<String>().replace(['‘', '’', '`'], "'");
    let own_line = file.code[file.line.clone()].trim_end();
    let is_misread = syntax.style().has_braces && said.contains("expected");
    let shared = if is_misread { IN_THE_LINE } else { &[] };
    if let Some(meaning) = look_up(syntax.build_hints().in_the_line, own_line).or_else(|| look_up(shared, own_line)) {
        return finding(error.line, meaning);
    }
    // A declaration that ends in a comma takes the next statement for part of itself.
    let is_declared_again = (said.contains("redeclar") || said.contains("redefin")) && !own_line.contains(',');
    if let Some(comma) = file.comma_above().filter(|_| is_declared_again) {
        return finding(file.line_at(comma), "This declaration ends in `,`, where it needs a `;`.".into());
    }
    let is_outside = OUTSIDE.iter().any(|sign| said.starts_with(sign)) && !said.contains("end of input");
    if let Some(at) = file.closed_too_early().filter(|_| is_outside) {
        let meaning = "By the indentation, this `}` has no `{` of its own, so the function ends too early. Add the `{` above, or remove this `}`.";
        return finding(file.line_at(at), meaning.into());
    }
    // Python names the end of the file where the last block is empty.
    if said.contains("expected an indented block") && text[file.line.clone()].trim().is_empty() {
        let header = text[..file.line.start].rfind(':')?;
        return finding(
            file.line_at(header),
            "This line ends in `:`, so at least one indented line must follow it.".into(),
        );
    }
    let meaning = look_up(syntax.build_hints().meanings, &said);
    let meaning = meaning.unwrap_or_else(|| {
        "Something in this line, or at the end of the one above, is not allowed in the language.".into()
    });

    let is_near = |line: usize| (error.line.saturating_sub(MOST_LINES_LATE)..=error.line).contains(&line);
    let mut edits = repair.into_iter().flat_map(|repair| &repair.edits);
    let repaired = edits.find(|edit| edit.file == error.file && IN_PLACE.contains(&&*edit.what) && is_near(edit.line));
    let line = repaired
        .map(|edit| edit.line)
        .or_else(|| file.end_of_unclosed_block(&said))
        .or_else(|| file.unfinished_line(&said));
    if line.is_none() && own_line.ends_with(';') && LACKS_SEMICOLON.iter().any(|sign| said.starts_with(sign)) {
        let meaning = "The compiler cannot read this line to its end. Look within it for a missing operator or `;`, \
                       or for a bracket or a sign too many.";
        return finding(error.line, meaning.into());
    }
    // At the end of the file, a compiler may name a line that holds no code.
    finding(line.unwrap_or(error.line).min(file.line_at(text.trim_end().len())), meaning)
}

impl FailedFile<'_> {
    fn line_at(&self, byte: usize) -> usize {
        self.text[..byte].matches('\n').count() + 1
    }

    /// Where a `}` is missing by the indentation, if the compiler reached the end of the file.
    fn end_of_unclosed_block(&self, said: &str) -> Option<usize> {
        let is_at_end = ["end of input", "end of file"].iter().any(|sign| said.contains(sign));
        self.unclosed().filter(|_| is_at_end).map(|at| self.line_at(at))
    }

    /// The line above the error's, if the compiler stumbled at the start of a line and that one lacks its `;`.
    fn unfinished_line(&self, said: &str) -> Option<usize> {
        let line = &self.text[self.line.clone()];
        let indent = line.len() - line.trim_start().len();
        // A compiler counts a tab as up to eight columns.
        let width = line[..indent].chars().fold(0, |width, c| if c == '\t' { width / 8 * 8 + 8 } else { width + 1 });
        let is_at_start = self.error.column.is_some_and(|column| column <= width + 1);
        let above = self.code[..self.line.start].trim_end();
        let lacks_end = !above.ends_with([';', '{', '}']) && !above.lines().last()?.trim_start().starts_with('#');
        (is_at_start && lacks_end && said.starts_with("expected")).then(|| self.line_at(above.len()))
    }
}

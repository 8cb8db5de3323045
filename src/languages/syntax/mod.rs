//! What a language with a tree-sitter grammar provides for the rules about the source, for mutants and for repairs.

pub mod classics;
pub mod flow;
pub mod mutants;
mod outline;
pub mod reads;
mod tree;
pub mod typed;

use std::cell::Cell;
use std::ops::ControlFlow;

use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

use self::classics::Classic;
use self::mutants::Mutants;
pub use self::outline::{Function, Shape, Variable, base, called, says, written};
pub use self::tree::{Node, Unit};

/// What a grammar calls the nodes that every language has.
pub struct Kinds {
    /// Functions that have a name, or may get one.
    pub functions: &'static [&'static str],
    pub lambdas: &'static [&'static str],
    pub classes: &'static [&'static str],
    /// The statements that make up a body.
    pub blocks: &'static [&'static str],
    pub loops: &'static [&'static str],
    pub calls: &'static [&'static str],
    pub assignments: &'static [&'static str],
    /// As in `a[i]`.
    pub subscripts: &'static [&'static str],
    /// As in `a.b`.
    pub members: &'static [&'static str],
    /// The declarations of the variables that are parameters.
    pub parameters: &'static [&'static str],
    /// Parameters with a default value.
    pub optional_parameters: &'static [&'static str],
    /// What holds words such as `const` and `static` in a declaration.
    pub modifiers: &'static [&'static str],
    pub numbers: &'static [&'static str],
    pub strings: &'static [&'static str],
    /// The plain text within a string.
    pub string_parts: &'static [&'static str],
}

/// How a language spells things, and what it is like.
pub struct Style {
    /// False, then true.
    pub truth_values: [&'static str; 2],
    /// A statement that does nothing.
    pub empty_statement: &'static str,
    /// What stands between a class and its member in a name, as in `Stack::push`.
    pub member_separator: &'static str,
    /// The name of every constructor, if that is not the name of the class.
    pub constructor: Option<&'static str>,
    pub has_pointers: bool,
    /// Blocks stand in braces, and conditions in brackets.
    pub has_braces: bool,
    /// `7 / 2` is 3.
    pub divides_integers: bool,
    /// The compiler refuses code that cannot be reached, such as the body of `while (false)`.
    pub refuses_dead_code: bool,
    /// Strings have placeholders such as `{x:.2f}`.
    pub formats_in_braces: bool,
    /// The usual way to print ends the line by itself.
    pub print_ends_line: bool,
}

/// What helps to fix a program that does not build.
#[derive(Default)]
pub struct BuildHints {
    /// Lines for the top of a file, each with the names that it makes known.
    pub imports: &'static [(&'static str, &'static str)],
    /// Operators and keywords of other languages, each with the right one.
    pub misspellings: &'static [(&'static str, &'static str)],
    /// What the compiler's errors mean, in a beginner's words. Quotes in a pattern are plain ones, `$1` stands for its
    /// first group, and the first pattern that fits counts.
    pub meanings: &'static [(&'static str, &'static str)],
    /// Mistakes that the refused line itself shows, and that the compiler's message misleads about. These patterns are
    /// matched against that line, without its comments and literals.
    pub in_the_line: &'static [(&'static str, &'static str)],
    /// The compiler's warnings that are all but certain to be mistakes, in the form of `meanings`.
    pub warnings: &'static [(&'static str, &'static str)],
    /// How many pairs of braces stand around a function.
    pub function_depth: i32,
    /// A constant can be made with `#define`.
    pub has_macros: bool,
}

pub trait Syntax: Sync {
    /// `None` without the feature `languages`. [`crate::features::require_languages`] then stops whatever would parse.
    fn grammar(&self) -> Option<&'static tree_sitter::Language> {
        None
    }

    fn kinds(&self) -> &'static Kinds;

    fn style(&self) -> &'static Style;

    fn mutants(&self) -> &'static dyn Mutants;

    fn build_hints(&self) -> BuildHints {
        BuildHints::default()
    }

    /// The classic mistake of this language's beginners that shows at `node`, beside those that [`classics`] knows.
    fn classic_mistake<'a>(&self, _node: Node<'a>) -> Option<Classic<'a>> {
        None
    }

    /// Parses `text`. The parser gives up after an amount of work proportional to the text's length. A time limit would
    /// make scores depend on the machine.
    fn parse(&self, text: &str) -> Option<Tree> {
        let mut parser = Parser::new();
        parser.set_language(self.grammar()?).ok()?;
        let left = Cell::new(1000 + text.len() / 4);
        let mut progress = |_: &ParseState| match left.replace(left.get().saturating_sub(1)) {
            0 => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        };
        let mut read = |at: usize, _| text.as_bytes().get(at..).unwrap_or_default();
        parser.parse_with_options(&mut read, None, Some(ParseOptions::new().progress_callback(&mut progress)))
    }

    /// `unit`, or another reading of its text that has no syntax error where `unit` has one. Lines keep their numbers.
    fn best_reading(&self, unit: Unit) -> Unit {
        unit
    }

    /// Whether `node` is a string that serves as a comment.
    fn is_docstring(&self, _node: Node) -> bool {
        false
    }

    /// What `node` reads from standard input, if it is a call or an expression that does.
    fn read_at(&self, _node: Node) -> Option<reads::Read> {
        None
    }

    /// The function that `node` defines or declares.
    fn function_at<'a>(&self, node: Node<'a>) -> Option<Function<'a>> {
        Some(Function::named(node, node.is_function().then(|| node.field("name"))??.text()))
    }

    /// Every variable, constant, data member and parameter in the files of a program.
    fn variables<'a>(&self, units: &[&'a Unit]) -> Vec<Variable<'a>>;

    /// The variables of `unit` that any function may change, unless they are constants. `declared` are all that it has.
    fn globals<'a>(&self, unit: &'a Unit, declared: &[Variable<'a>]) -> Vec<Variable<'a>>;

    /// The names of a class's data members, where they are declared. Constants are left out.
    fn data_members<'a>(&self, class: Node<'a>, variables: &[Variable<'a>]) -> Vec<Node<'a>>;

    /// Whether `member`, one of the names from `data_members`, is public.
    fn is_public(&self, class: Node, member: Node) -> bool;

    /// The headers or modules that `node` names.
    fn imports(&self, node: Node) -> Vec<String>;

    /// Whether the import `name` refers to a part of the submission. `has` says whether the submission has a file or
    /// folder of a given name.
    fn is_own_import(&self, name: &str, has: &dyn Fn(&str) -> bool) -> bool;
}

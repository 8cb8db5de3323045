//! What a solution's source says about its input: what it reads, what it compares with, and what it has code for.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::solution::{Feature, Features};
use super::validation;
use crate::frames::tokens::tokens;
use crate::grade::mutation::sites;
use crate::languages::syntax::reads::Read;
use crate::languages::syntax::{Node, Unit, called};

/// The longest literal that is taken for something that a person types, and the most such literals.
const LONGEST_WORD: usize = 20;
const MOST_WORDS: usize = 40;
/// The most numbers that are aimed at.
const MOST_NUMBERS: usize = 16;
/// The longest line of text that is typed, unless a buffer is shorter.
const LONGEST_TEXT: usize = 36;

pub const INEQUALITIES: [&str; 4] = ["<", "<=", ">", ">="];
const DIVISIONS: [&str; 4] = ["%", "%=", "//", "//="];
const COMPARISONS: [&str; 10] = ["<", "<=", ">", ">=", "==", "!=", "===", "!==", "in", "not in"];
/// Kinds of syntax node. A literal inside one of these is taken to be looked up or matched, and not printed.
const TABLES: &str = "list tuple set pair array initializer_list array_initializer case_pattern switch_label";
const MATCHING_CALLS: &str = "equals equalsIgnoreCase strcmp strcasecmp strncmp startswith startsWith endswith \
    endsWith contains includes indexOf find count strchr split replace put compare";
const CONVERSIONS: &str = "int float eval Decimal parseInt parseFloat parseDouble parseLong valueOf Number atoi atof \
    atol strtol strtod sscanf stoi stod stof stringstream istringstream";
const CASE_CALLS: &str = "lower upper title capitalize casefold swapcase isupper islower tolower toupper toLowerCase \
    toUpperCase isUpperCase isLowerCase equalsIgnoreCase";
const DIGIT_CALLS: &str = "isdigit isDigit isnumeric isdecimal";
const CHECKING_CALLS: &str = "fail good isNaN isFinite isInteger hasNextInt hasNextDouble sscanf strtol strtod";
const LETTER_CALLS: &str = "isalpha isLetter isalnum isLetterOrDigit";
const SIGN_NAMES: &str = "abs fabs labs INT_MIN FLT_MAX DBL_MAX MIN_VALUE NEGATIVE_INFINITY";
const ORDER_CALLS: &str = "min max sorted sort fmin fmax qsort";
const ARGUMENT_NAMES: &str = "argv argparse";

/// A piece of a string literal, and the site of its line.
#[derive(Debug, Clone, PartialEq)]
pub struct Literal {
    pub text: String,
    pub site: usize,
}

/// What was read from the source. Every fact is a hint: runs of the solution decide what is used.
#[derive(Debug, Default)]
pub struct Facts {
    /// The numbers in the source, those in comparisons first.
    pub numbers: Vec<f64>,
    /// The constants by which it takes remainders or whole quotients, such as 100 in `year % 100`.
    pub divisors: BTreeSet<i64>,
    /// How many outcomes it makes of a random number: 6 for `rand() % 6` and for `Math.random() * 6`.
    pub outcomes_of_a_draw: Option<i64>,
    /// The literals that it compares with or looks up, such as `"yes"` in `answer == "yes"`.
    pub words: Vec<Literal>,
    /// The other literals, which it may print.
    pub messages: Vec<Literal>,
    /// The characters that it looks for within text, such as those of `c in ".?!"`.
    pub characters: BTreeSet<char>,
    /// What is read at each site, in order. Reads that are alike and follow each other count as one.
    reads: BTreeMap<usize, Vec<Read>>,
    pub longest_text: usize,
    /// The solution converts text to numbers or splits it, so a line that it reads whole may have a structure.
    pub parses_lines: bool,
    pub converts_to_numbers: bool,
    /// The solution compares values with each other, as in `a < b` or `max(a, b)`, so ties and orders matter.
    pub compares_values: bool,
    /// The solution compares values, or has an inequality outside any loop. So it may have code for either order of two
    /// numbers.
    pub tests_order: bool,
    /// The solution takes remainders or whole quotients, so large numbers behave differently from small ones.
    pub divides: bool,
    /// The solution has a test that line coverage cannot see, as in `a if test else b` or a returned comparison.
    pub has_conditional_values: bool,
    /// The solution goes through two texts or lists side by side, as in `a[i] == b[i]`, so they may have to be equally
    /// long.
    pub pairs_items: bool,
    /// It also tells which of two such items is the larger, as in `a[i] - b[i]`.
    orders_pairs: bool,
    /// See [`validation::loops`].
    pub validating_loops: Vec<RangeInclusive<usize>>,
    pub handles_case: bool,
    pub handles_digits: bool,
    pub handles_letters: bool,
    /// It treats the digit 0 apart from the others, as in `c == '0'`.
    pub looks_for_zeros: bool,
    /// It has code for negative numbers that needs no branch, such as `abs`.
    pub handles_signs: bool,
    /// It looks at whether what was typed is a number, as `try` and `if (scanf(…) != 1)` do.
    pub checks_numbers: bool,
    pub reads_arguments: bool,
    /// All the source, to tell the solution's own words from what it echoes.
    pub text: String,
}

pub fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

impl Facts {
    pub fn of(units: &[Unit]) -> Self {
        let nodes: Vec<Node> = units.iter().flat_map(Unit::nodes).collect();
        Self { validating_loops: validation::loops(units), ..Self::of_nodes(units, &nodes) }
    }

    /// The facts of a part of the source, such as one function.
    pub fn of_nodes(units: &[Unit], nodes: &[Node]) -> Self {
        let nodes = || nodes.iter().copied();
        let names = |names: &str| nodes().any(|node| node.is_name() && is_among(names, node.text()));
        let calls = |names: &str| nodes().filter_map(called).any(|name| is_among(names, name.text()));
        let mut facts = Self {
            numbers: numbers(nodes()),
            divisors: nodes().filter(|node| node.is(&DIVISIONS)).filter_map(constant_after).collect(),
            outcomes_of_a_draw: nodes().filter(scales_a_draw).find_map(constant_after),
            longest_text: nodes().filter_map(buffer_length).fold(LONGEST_TEXT, usize::min),
            parses_lines: names(CONVERSIONS) || names("split"),
            converts_to_numbers: names(CONVERSIONS),
            compares_values: calls(ORDER_CALLS) || nodes().any(orders_two_values),
            tests_order: nodes().any(|node| node.is(&INEQUALITIES) && is_test_outside_loops(node)),
            divides: calls("divmod") || nodes().any(|node| node.is(&DIVISIONS)),
            has_conditional_values: nodes().any(is_test_without_lines),
            pairs_items: calls("zip") || nodes().any(pairs_two_items),
            orders_pairs: nodes()
                .any(|node| pairs_two_items(node) && node.children().any(|it| it.is(&INEQUALITIES) || it.is(&["-"]))),
            handles_case: calls(CASE_CALLS),
            handles_digits: calls(DIGIT_CALLS),
            handles_letters: calls(LETTER_CALLS),
            looks_for_zeros: nodes().any(singles_out_zero),
            handles_signs: names(SIGN_NAMES),
            checks_numbers: calls(DIGIT_CALLS) || calls(CHECKING_CALLS) || nodes().any(checks_a_read),
            reads_arguments: nodes().any(uses_arguments),
            text: units.iter().map(|unit| unit.text.as_str()).collect(),
            ..Self::default()
        };
        for node in nodes() {
            let site = sites::at(units, node.unit, node.bytes().start);
            if let Some(read) = node.syntax().read_at(node) {
                let known = facts.reads.entry(site).or_default();
                known.push(read);
                known.dedup();
            }
            facts.add_literal(node, site);
        }
        facts.tests_order |= facts.compares_values;
        facts.words.truncate(MOST_WORDS);
        facts.messages.retain(|message| facts.words.iter().all(|word| !word.text.contains(&message.text)));
        facts.handles_case |= facts.characters.iter().any(char::is_ascii_uppercase);
        facts.handles_digits |= facts.characters.iter().any(char::is_ascii_digit);
        facts.handles_letters |= facts.handles_case || facts.characters.iter().any(char::is_ascii_alphabetic);
        facts
    }

    /// What the statement that starts at `site` reads, if the source shows that. The read may be up to two lines
    /// further down. A site of 0 means unknown, and then there is an answer only if all reads in the source are alike.
    pub fn read_at(&self, site: usize) -> Option<&Read> {
        self.nth_read_at(site, 0)
    }

    /// The same for a line with several reads, as in `fgets(…); scanf(…);`, of which `earlier` have been met.
    pub fn nth_read_at(&self, site: usize, earlier: usize) -> Option<&Read> {
        if site == 0 {
            let mut all = self.reads.values().flatten();
            return all.next().filter(|first| all.all(|read| read == *first));
        }
        let (_, reads) = self.reads.range(site..site + 3).next()?;
        reads.get(earlier).or(reads.last())
    }

    pub fn reads_characters(&self) -> bool {
        self.reads.values().flatten().any(|read| *read == Read::Characters)
    }

    pub fn reads_everything(&self) -> bool {
        self.reads.values().flatten().any(|read| *read == Read::Everything)
    }

    /// The site of the literal that prints a prompt, if a read follows it, or else 0.
    pub fn site_of_prompt(&self, prompt: &str) -> usize {
        let own = self.messages.iter().filter(|it| prompt.contains(&it.text) && self.read_at(it.site).is_some());
        // A result may stand before the prompt on the same line.
        own.max_by_key(|it| (prompt.rfind(&it.text).map(|start| start + it.text.len()), it.text.len()))
            .map_or(0, |it| it.site)
    }

    /// The messages among `features`.
    pub fn printed<'a>(&'a self, features: &'a Features) -> impl Iterator<Item = &'a Literal> {
        features
            .iter()
            .filter_map(|feature| if let Feature::Message(at) = feature { self.messages.get(*at) } else { None })
    }

    pub fn prints_word(&self, word: &str) -> bool {
        self.messages.iter().any(|message| message.text.split(|c: char| !c.is_alphabetic()).any(|own| own == word))
    }

    /// The words that it compares with: first those that a prompt names, then the nearest after its site.
    pub fn words_near(&self, site: usize, prompt: &str) -> impl Iterator<Item = &str> {
        let is_named = |word: &Literal| tokens(prompt).any(|token| token.text.eq_ignore_ascii_case(&word.text));
        let mut words: Vec<&Literal> = self.words.iter().collect();
        words.sort_by_cached_key(|word| (!is_named(word), word.site + 2 < site, word.site.abs_diff(site)));
        words.into_iter().map(|word| word.text.as_str())
    }

    /// The literals that look like the name of a data file, such as `scores.txt`.
    pub fn file_names(&self) -> impl Iterator<Item = String> {
        let is_name = |text: &&String| {
            let parts = text.rsplit_once('.').filter(|(stem, _)| !stem.is_empty() && !stem.contains(' '));
            parts.is_some_and(|(_, extension)| is_among("txt csv dat json tsv in data", extension))
        };
        let names = self.words.iter().chain(&self.messages).map(|literal| &literal.text).filter(is_name);
        names.cloned().collect::<BTreeSet<_>>().into_iter()
    }

    /// Whether it takes numbers apart digit by digit, as `n % 10` does.
    pub fn splits_digits(&self) -> bool {
        self.divides && self.numbers.contains(&10.0) && self.numbers.iter().all(|number| number.abs() <= 10.0)
    }

    /// Whether it orders two words by their characters, and shows no sign that those are letters. They may then be
    /// numbers that are too long for an `int`. Digits are valid input in either case, and letters only in one.
    pub fn may_order_numerals(&self) -> bool {
        self.orders_pairs && !self.handles_letters && self.words.is_empty()
    }

    /// Whether it works on the digits of a text and never makes a number of them, so that no number is too long for it.
    pub fn keeps_digits_apart(&self) -> bool {
        let makes_numbers = self.converts_to_numbers || self.numbers.contains(&10.0);
        (self.handles_digits && !self.handles_letters || self.may_order_numerals()) && !makes_numbers
    }

    fn add_literal(&mut self, node: Node, site: usize) {
        if node.is(&["char_literal", "character_literal"]) {
            let inner = node.text().trim_matches('\'');
            let inner = inner.strip_prefix('\\').filter(|rest| ["\\", "\""].contains(rest)).unwrap_or(inner);
            if inner.chars().count() == 1 && !is_argument_of_other_call(node) {
                self.add_word(inner, site);
            }
        } else if node.is(node.kinds().string_parts) {
            let Some(string) = node.parent().filter(|string| !string.is_docstring()) else { return };
            let text = node.text();
            if is_tested(string) && text.chars().count() <= LONGEST_WORD && text != "__main__" {
                self.add_word(text, site);
                // `c in "aeiou"` tests each character.
                if string.previous().is_some_and(|before| before.is(&["in", "not in"])) {
                    text.chars().for_each(|c| self.add_word(&c.to_string(), site));
                }
            } else if let Some(text) = longest_plain_piece(text) {
                self.messages.push(Literal { text: text.into(), site });
            }
        }
    }

    fn add_word(&mut self, text: &str, site: usize) {
        self.characters.extend(text.parse::<char>());
        if !text.trim().is_empty() && !text.contains('\\') && self.words.iter().all(|word| word.text != text) {
            self.words.push(Literal { text: text.into(), site });
        }
    }
}

/// The longest part of a literal that is printed as it stands: `is odd` of `%d is odd`.
fn longest_plain_piece(text: &str) -> Option<&str> {
    let after_format = |(index, piece)| match index {
        0 => piece,
        _ => str::split_once(piece, |c: char| c.is_alphabetic()).map_or("", |(_, rest)| rest),
    };
    let pieces = text.split('%').enumerate().map(after_format).flat_map(|piece| piece.split(['\\', '\n', '{', '}']));
    pieces.map(str::trim).max_by_key(|piece| piece.len()).filter(|piece| piece.contains(char::is_alphabetic))
}

/// Whether `node` catches exceptions, or is a read whose success is tested or kept.
fn checks_a_read(node: Node) -> bool {
    let is_scanf = called(node).is_some_and(|name| name.text().ends_with("scanf"));
    let tests_stream = node.role() == "condition" && node.walk().any(|part| part.text() == "cin");
    node.kind() == "try_statement" || tests_stream || is_scanf && !node.parent_is(&["expression_statement"])
}

/// Whether `node` is the character 0, and is neither one end of a range nor subtracted to give a digit's value.
fn singles_out_zero(node: Node) -> bool {
    let is_operand = |operator: Node| operator.is(&INEQUALITIES) || operator.is(&["-", "+"]);
    ["'0'", "\"0\""].contains(&node.text()) && !node.previous().into_iter().chain(node.next()).any(is_operand)
}

fn is_comparison(node: Node) -> bool {
    node.children().any(|child| child.is(&COMPARISONS)) && !node.is_loop() && node.kind() != "for_in_clause"
}

/// Whether `node` is a comparison whose outcome may not show in line coverage.
fn is_test_without_lines(node: Node) -> bool {
    let has_lines = |test: Node| {
        let branch = test.parent().filter(|it| it.is_loop() || it.is(&["if_statement", "elif_clause"]));
        test.role() == "condition" && branch.is_some_and(|branch| branch.last_line() > test.last_line())
    };
    is_comparison(node) && !has_lines(node) && !node.ancestors().any(has_lines)
}

fn is_test_outside_loops(operator: Node) -> bool {
    operator.role().starts_with("operator") && !operator.ancestors().any(Node::is_loop)
}

/// The function whose argument `node` is.
fn receiver(node: Node<'_>) -> Option<&str> {
    Some(called(node.parent().filter(|list| list.is(&["argument_list", "arguments"]))?.parent()?)?.text())
}

fn is_argument_of_other_call(node: Node) -> bool {
    receiver(node).is_some_and(|name| !is_among(MATCHING_CALLS, name))
}

/// Whether a literal is compared, matched or kept in a table, and not just printed.
fn is_tested(literal: Node) -> bool {
    let Some(parent) = literal.parent() else { return false };
    let is_label = literal.role() == "value" && parent.is(&["case_statement", "switch_case"]);
    // As in `SECRET = "open"`, or `"yes".equals(answer)`.
    let is_named = matches!(literal.role(), "right" | "value" | "object") && !parent.kind().starts_with("binary");
    let is_matched = receiver(literal).is_some_and(|name| is_among(MATCHING_CALLS, name) || name == "add_argument");
    is_comparison(parent) || is_among(TABLES, parent.kind()) || is_label || is_named || is_matched
}

/// The whole number above 1 that follows an operator: a literal, or a name that is defined as one.
fn constant_after(operator: Node) -> Option<i64> {
    let operand = operator.next()?;
    let defines_it = |node: &Node| {
        let name = node.parent().and_then(|definition| definition.parts().next());
        node.role() != "name" && name.is_some_and(|name| name.text() == operand.text() && name.bytes() != node.bytes())
    };
    let is_constant = operand.is_name() && !operand.text().contains(char::is_lowercase);
    let defined = operand.unit.nodes().filter(|node| is_constant && node.is_named() && defines_it(node));
    [operand]
        .into_iter()
        .chain(defined)
        .find_map(|node| node.text().trim().parse().ok())
        .filter(|it| (2..1_000_000).contains(it))
}

/// Whether `node` is the operator of `rand() % 6` or of `Math.random() * 6`.
fn scales_a_draw(node: &Node) -> bool {
    node.is(&["%", "*"]) && node.previous().and_then(called).is_some_and(|name| is_among("rand random", name.text()))
}

fn numbers<'a>(nodes: impl Iterator<Item = Node<'a>>) -> Vec<f64> {
    let value = |node: Node| {
        let number: f64 = node.text().replace('_', "").trim_end_matches(['f', 'F', 'l', 'L']).parse().ok()?;
        let signed = node.parent().filter(|parent| parent.text().strip_prefix('-') == Some(node.text()));
        let is_compared = signed.unwrap_or(node).parent().is_some_and(is_comparison);
        Some((!is_compared, if signed.is_some() { -number } else { number }))
    };
    let literals = nodes.filter(|node| node.is_named() && node.is(node.kinds().numbers));
    let mut found: Vec<(bool, f64)> = literals.filter_map(value).filter(|(_, number)| number.abs() < 1e7).collect();
    found.sort_by_key(|(is_other, _)| *is_other);
    let mut seen = BTreeSet::new();
    found
        .into_iter()
        .map(|(_, number)| number + 0.0)
        .filter(|it| seen.insert(it.to_bits()))
        .take(MOST_NUMBERS)
        .collect()
}

/// How much text fits, where `node` is the size of an array of characters or the limit of `fgets`.
fn buffer_length(node: Node) -> Option<usize> {
    let is_size = node.role() == "size" && node.inside(&["declaration"])?.text().starts_with("char");
    let size: usize = (is_size || receiver(node) == Some("fgets")).then(|| node.text().parse().ok())??;
    // The line break and the closing zero need room too.
    (size >= 10).then(|| size - 2)
}

/// Whether `node` is the `<` of a test such as `a < b`. The bound of a loop and a named constant do not count.
pub fn orders_two_values(node: Node) -> bool {
    let is_value = |side: Node| {
        side.walk().any(|part| part.is_name() && part.text().contains(char::is_lowercase) && part.text() != "len")
    };
    let Some(test) = node
        .parent()
        .filter(|parent| node.is(&INEQUALITIES) && node.role().starts_with("operator") && parent.is_named())
    else {
        return false;
    };
    let is_bound = [test]
        .into_iter()
        .chain(test.ancestors().take(3))
        .any(|outer| outer.role() == "condition" && outer.parent().is_some_and(Node::is_loop));
    !is_bound && node.previous().is_some_and(is_value) && node.next().is_some_and(is_value)
}

/// Whether `node` is an operation on the items that two sequences have at one index, such as `a[i] - b[i]`.
fn pairs_two_items(node: Node) -> bool {
    let is_operation = node.kind().starts_with("binary") || is_comparison(node);
    let items = node.parts().filter(|side| is_operation && side.is_subscript());
    let items: Vec<(&str, &str)> = items.filter_map(|item| item.text().split_once('[')).collect();
    matches!(items[..], [(first, index), (second, same)] if first != second && index == same)
}

/// Whether `node` names the command line outside a list of parameters. In Java that is the parameter of `main`.
fn uses_arguments(node: Node) -> bool {
    let is_declared = |name: Node| name.inside(name.kinds().parameters).is_some();
    let is_parameter_of_main = || {
        let main = node.inside(node.kinds().functions).and_then(crate::languages::syntax::Function::at);
        let last = main.filter(|function| function.is_main()).and_then(|main| main.parameters().last());
        last.is_some_and(|parameter| parameter.walk().any(|name| name.is_name() && name.text() == node.text()))
    };
    node.kind().ends_with("identifier")
        && node.kind() != "type_identifier"
        && !is_declared(node)
        && (is_among(ARGUMENT_NAMES, node.text()) || is_parameter_of_main())
}

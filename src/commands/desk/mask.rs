//! Blots out a student's name, address and ids, however they are spelt.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::languages::Language;
use crate::languages::syntax::{Node, Unit};
use crate::model::results::{Detail, Results, Student, Submission};
use crate::support::error::{Context, Result};

const BLOT: char = '▒';
/// The keys in a [`Detail`] whose values contain nothing that a student or their program wrote. They are not masked.
const NOT_WRITTEN: [&str; 13] = [
    "id",
    "files_key",
    "item",
    "criterion",
    "case",
    "signature",
    "kind",
    "status",
    "rule",
    "name",
    "title",
    "expected",
    "failed_cases",
];
/// Letters that Unicode does not decompose into a base and an accent, with the way that people type them in ASCII.
const PLAIN_LETTERS: [(char, &str); 8] =
    [('ß', "ss"), ('ø', "o"), ('ł', "l"), ('đ', "d"), ('æ', "ae"), ('œ', "oe"), ('ı', "i"), ('þ', "th")];

/// An author's line is looked for in this many lines at the top of a source file.
const HEADER_LINES: usize = 20;

/// A line such as `# Author: Zozo`, whatever name follows.
static CREDIT: LazyLock<Regex> = LazyLock::new(|| {
    let labels = r"(?:authors?|names?|partners?|id|student(?: name| id| number)?) *:";
    Regex::new(&format!(
        r"(?im)^[ \t#/*-]*(?:@author\b|{labels}|(?:written|created|submitted) by\b:?) *([^=\n]*\w)[^=\n]*$"
    ))
    .expect("a valid pattern")
});
static ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+").expect("a valid pattern"));

/// How much is known of a student's name.
#[derive(Clone, Copy, PartialEq, Debug, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum KnownName {
    Whole,
    /// One word, such as the `leerobert` of a Canvas download.
    RunTogether,
    Unknown,
}

impl KnownName {
    pub fn of(student: &Student) -> Self {
        match student.name.as_deref() {
            None => Self::Unknown,
            Some(name) if name.chars().all(|c| c.is_lowercase() || c.is_ascii_digit()) => Self::RunTogether,
            Some(_) => Self::Whole,
        }
    }
}

/// What to blot out. The default blots nothing.
#[derive(Default)]
pub(super) struct NameMask {
    /// In the form that [`fold`] gives.
    spellings: BTreeSet<String>,
    /// Names whose words are run together, so that it is not known where one ends.
    run_together: Vec<String>,
    /// Each two words of a classmate's name, joined: `annlee` and `leeann`.
    classmates: BTreeSet<String>,
}

/// `text` in lower case and without accents.
fn fold(text: &str) -> String {
    let plain =
        |c: char| PLAIN_LETTERS.iter().find(|(own, _)| *own == c).map_or(c.into(), |(_, plain)| plain.to_string());
    text.nfkd().filter(|c| !is_combining_mark(*c)).flat_map(char::to_lowercase).map(plain).collect()
}

/// Whether `c` is of a script without capitals, such as Chinese, in which a name need not stand between blanks.
fn is_caseless(c: char) -> bool {
    c.is_alphabetic() && !c.is_lowercase() && !c.is_uppercase()
}

impl NameMask {
    /// For one submission, with the members of its team.
    fn of(result: &Submission) -> Self {
        let mut mask = Self::default();
        mask.add_submission(result);
        mask
    }

    /// For one submission among `results`. It blots the whole names of classmates too, since a partner's name gives the
    /// student away.
    pub fn in_class(result: &Submission, results: &Results) -> Self {
        let mut mask = Self::of(result);
        let present = results.submissions.iter().flat_map(|it| it.student.members.iter().chain([&it.student]));
        for name in present.chain(results.missing.iter().map(|missing| &missing.student)).flat_map(|it| &it.name) {
            let name = fold(name).replace(['\'', '’'], "");
            let words: Vec<&str> = name.split(|c: char| !c.is_alphabetic()).filter(|word| word.len() > 1).collect();
            for first in &words {
                mask.classmates.extend(words.iter().filter(|it| *it != first).map(|it| format!("{first}{it}")));
            }
        }
        mask
    }

    /// For a message that could name anyone.
    pub fn of_class(results: &Results) -> Self {
        let mut mask = Self::default();
        results.submissions.iter().for_each(|result| mask.add_submission(result));
        results.missing.iter().for_each(|missing| mask.add_student(missing));
        mask
    }

    fn add_submission(&mut self, Submission { id, student, .. }: &Submission) {
        self.add_id(id);
        student.members.iter().chain([student]).for_each(|student| self.add_student(student));
        // A class's folders may be called `ann_lee`.
        if student.name.is_none() {
            self.add_name(id);
        }
    }

    fn add_student(&mut self, student: &Student) {
        for id in student.id.iter().chain(&student.other_ids).chain(&student.email).chain(&student.group) {
            self.add_id(id);
            if let Some((user, _)) = id.split_once('@') {
                self.add_id(user);
                self.add_name(user);
            }
        }
        let Some(name) = &student.name else { return };
        self.add_name(name);
        self.add_name(&name.to_lowercase().replace('ä', "ae").replace('ö', "oe").replace('ü', "ue"));
        if KnownName::of(student) == KnownName::RunTogether {
            let name: String = fold(name).chars().filter(|c| c.is_alphabetic()).collect();
            let halves = name.char_indices().map(|(at, _)| name.split_at(at));
            for (last, first) in halves.filter(|(last, first)| last.len() > 1 && first.len() > 1) {
                self.add_joined(first, last);
            }
            self.run_together.push(name);
        }
    }

    /// Adds an id to mask. A very short id such as `7` is skipped, since it identifies nobody and would blot out every
    /// such number.
    fn add_id(&mut self, id: &str) {
        let shortest = if id.bytes().all(|byte| byte.is_ascii_digit()) { 4 } else { 2 };
        self.spellings.extend((id.len() >= shortest).then(|| fold(id)));
    }

    fn add_name(&mut self, name: &str) {
        let folded = fold(name);
        let words: Vec<&str> = folded.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
        for (at, word) in words.iter().enumerate() {
            self.spellings.extend((word.len() > 1).then(|| word.to_string()));
            for other in &words[at + 1..] {
                self.add_joined(word, other);
                self.add_joined(other, word);
            }
        }
    }

    /// Adds the joined forms of two words: `ann` and `lee` give `annlee`, `alee` and `annl`. Forms of three letters are
    /// skipped, since they are too often ordinary words, such as `the` from `t` and `he`.
    fn add_joined(&mut self, first: &str, second: &str) {
        let initial = |word: &str| word.chars().take(1).collect::<String>();
        let joined = [format!("{first}{second}"), initial(first) + second, first.to_owned() + &initial(second)];
        self.spellings.extend(joined.into_iter().filter(|spelling| spelling.len() > 3));
    }

    /// `text` with the names blotted out. Each character is replaced by one, so marks keep their places.
    pub fn over(&self, text: &str) -> String {
        if self.spellings.is_empty() && self.classmates.is_empty() {
            return text.into();
        }
        self.blot(text, false, |_, is_name| is_name)
    }

    fn over_file_name(&self, name: &str) -> String {
        let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
        self.blot(stem, true, |_, is_name| is_name) + extension
    }

    /// Source with the names blotted out of its comments and strings. Code stays: to blot `max` out of `max(a, b)`
    /// would hide what is graded, and tell that the student is Max.
    fn over_source(&self, name: &str, text: &str) -> String {
        let unit = Language::to_parse(name).and_then(|language| Unit::new(name, text.into(), language).ok());
        let is_text = |node: Node| node.is_comment() || node.is(node.kinds().string_parts) || node.kind() == "ERROR";
        let is_code = |node: &Node| node.is_leaf() && !is_text(*node) && !node.text().contains(char::is_whitespace);
        let mut code = vec![false; text.len()];
        unit.iter().flat_map(Unit::nodes).filter(is_code).for_each(|node| code[node.bytes()].fill(true));
        let mut tells_who = vec![false; text.len()];
        Self::other_names(text).into_iter().for_each(|found| tells_who[found].fill(true));
        self.blot(text, false, |at, is_name| !code[at] && (is_name || tells_who[at]))
    }

    /// The byte ranges of `source` that identify someone whose name is not known in advance: any email address, and the
    /// author in the header.
    fn other_names(source: &str) -> Vec<Range<usize>> {
        let header = &source[..source.split_inclusive('\n').take(HEADER_LINES).map(str::len).sum()];
        let credits = CREDIT.captures_iter(header).filter_map(|found| found.get(1));
        credits.chain(ADDRESS.find_iter(source)).map(|found| found.range()).collect()
    }

    /// The bytes of `text` that spell a classmate's whole name, as two words or run together.
    fn classmates_in(&self, text: &str) -> Vec<Range<usize>> {
        static WORD: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"[\pL\pM]+(?:['’][\pL\pM]{2,})?").expect("a valid pattern"));
        let words: Vec<_> = WORD.find_iter(text).collect();
        let are_neighbours =
            |pair: &&[regex::Match]| [" ", ", ", "_", "-", "."].contains(&&text[pair[0].end()..pair[1].start()]);
        let is_classmate = |name: &&[regex::Match]| {
            let joined: String = name.iter().map(regex::Match::as_str).collect();
            self.classmates.contains(&fold(&joined).replace(['\'', '’'], ""))
        };
        let names = words.windows(2).filter(are_neighbours).chain(words.windows(1)).filter(is_classmate);
        names.flatten().map(regex::Match::range).collect()
    }

    /// Blots the characters of `text` that `hides` chooses, given their place in bytes and whether they spell a name.
    fn blot(&self, text: &str, is_file_name: bool, hides: impl Fn(usize, bool) -> bool) -> String {
        let searched = Searched::new(text);
        let mut hidden = vec![false; searched.chars.len()];
        let spelt = self.spellings.iter().flat_map(|spelling| searched.find(spelling, is_file_name));
        let in_pieces = self.run_together.iter().flat_map(|name| searched.find_pieces(name));
        spelt.chain(in_pieces).for_each(|found| hidden[found].fill(true));
        let mut is_classmate = vec![false; text.len()];
        self.classmates_in(text).into_iter().for_each(|found| is_classmate[found].fill(true));
        let shown = |((at, c), is_name): ((usize, char), bool)| {
            if c != '\n' && hides(at, is_name || is_classmate[at]) { BLOT } else { c }
        };
        text.char_indices().zip(hidden).map(shown).collect()
    }

    /// The name under which each of `files` is shown. No two get the same.
    pub fn file_names<'a>(&self, files: impl Iterator<Item = &'a String>) -> BTreeMap<&'a String, String> {
        let mut taken = BTreeSet::new();
        let show = |name: &'a String| {
            let blotted = self.over_file_name(name);
            let numbered = (2..).map(|number| format!("{blotted} ({number})"));
            let free = [blotted.clone()].into_iter().chain(numbered).find(|shown| taken.insert(shown.clone()));
            (name, free.unwrap_or_default())
        };
        files.map(show).collect()
    }

    /// Anonymises `detail`. The student's id is replaced by `called`, their other data is removed, and names are
    /// blotted out of all text.
    pub fn over_detail(&self, mut detail: Detail, called: String) -> Result<Detail> {
        let sources = std::mem::take(&mut detail.sources);
        let names = self.file_names(sources.keys());
        (detail.result.id, detail.result.student) = (called, Student::default());
        (detail.automatic, detail.unbuilt, detail.result.attempts) = Default::default();
        let mut value = serde_json::to_value(detail).doing("hide the names")?;
        self.over_all("", &mut value, &names);
        let sources = names.iter().map(|(name, shown)| (shown.clone(), self.over_source(name, &sources[*name])));
        Ok(Detail { sources: sources.collect(), ..serde_json::from_value(value).doing("hide the names")? })
    }

    fn over_all(&self, key: &str, value: &mut Value, names: &BTreeMap<&String, String>) {
        match value {
            _ if NOT_WRITTEN.contains(&key) => {}
            Value::String(file) if key == "file" => {
                *file = names.get(&*file).cloned().unwrap_or_else(|| self.over_file_name(file));
            }
            Value::String(text) => *text = self.over(text),
            Value::Array(values) => values.iter_mut().for_each(|value| self.over_all(key, value, names)),
            Value::Object(values) => values.iter_mut().for_each(|(key, value)| self.over_all(key, value, names)),
            _ => {}
        }
    }
}

/// A text in which names are looked for. All ranges are of characters.
struct Searched {
    chars: Vec<char>,
    folded: String,
    /// For each byte of `folded`, and for its end, the character that it comes from.
    origins: Vec<usize>,
}

impl Searched {
    fn new(text: &str) -> Self {
        let (chars, mut folded, mut origins) = (Vec::from_iter(text.chars()), String::new(), Vec::new());
        for (at, c) in chars.iter().enumerate() {
            match c.is_ascii() {
                true => folded.push(c.to_ascii_lowercase()),
                false => folded.push_str(&fold(&c.to_string())),
            }
            origins.resize(folded.len(), at);
        }
        origins.push(chars.len());
        Self { chars, folded, origins }
    }

    /// Whether a word starts or ends before the character `at`: also in `AnnLee`, `lab1ann` and `\nann`.
    fn is_boundary(&self, at: usize) -> bool {
        let (&[.., before], &[after, ..]) = self.chars.split_at(at) else { return true };
        let is_letter = |c: char| c.is_alphabetic() && !is_caseless(c) || is_combining_mark(c);
        let is_within = is_letter(before) && is_letter(after) || before.is_ascii_digit() && after.is_ascii_digit();
        !is_within || before.is_lowercase() && after.is_uppercase() || at > 1 && self.chars[at - 2] == '\\'
    }

    /// Whether the character `at` is in a link, a path or an address, where people run words together.
    fn is_in_address(&self, at: usize) -> bool {
        let reach = |chars: &mut dyn Iterator<Item = &char>| {
            chars.take(100).take_while(|c| !c.is_whitespace()).any(|c| "/@_".contains(*c))
        };
        reach(&mut self.chars[..at].iter().rev()) || reach(&mut self.chars[at..].iter())
    }

    /// The ranges of the words that contain `spelling` as a name. A short spelling must be a word by itself, so `al` is
    /// not found in `total`. A long one may be part of a word.
    fn find(&self, spelling: &str, is_file_name: bool) -> Vec<Range<usize>> {
        let word = |(start, _): (usize, &str)| {
            let (from, to) = (self.origins[start], self.origins[start + spelling.len()].max(self.origins[start] + 1));
            let (starts, ends) = (self.is_boundary(from), self.is_boundary(to));
            let is_name = match spelling.chars().count() {
                ..=2 => starts && ends,
                _ if spelling.bytes().all(|byte| byte.is_ascii_digit()) => starts && ends,
                _ if is_file_name || self.is_in_address(from) => true,
                3..=4 => starts && ends,
                5..=6 => starts || ends,
                _ => true,
            };
            let from = (0..=from).rfind(|at| self.is_boundary(*at))?;
            is_name.then_some(from..(to..=self.chars.len()).find(|at| self.is_boundary(*at))?)
        };
        self.folded.match_indices(spelling).filter_map(word).collect()
    }

    /// The words that are pieces of a `name` whose words are run together: `Robert` and `Lee` of `leerobert`.
    ///
    /// Neighbouring pieces count together. One of them must start or end the name, and a short one needs a capital.
    fn find_pieces(&self, name: &str) -> Vec<Range<usize>> {
        let boundaries: Vec<usize> = (0..=self.chars.len()).filter(|at| self.is_boundary(*at)).collect();
        let words = boundaries
            .windows(2)
            .map(|pair| (pair[0]..pair[1], fold(&String::from_iter(&self.chars[pair[0]..pair[1]]))));
        let pieces: Vec<(Range<usize>, String)> =
            words.filter(|(_, word)| word.len() > 1 && name.contains(word)).collect();
        let is_name = |run: &&[(Range<usize>, String)]| {
            let shortest = if self.chars[run[0].0.start].is_uppercase() { 3 } else { 4 };
            run.iter().any(|(_, word)| name.starts_with(word) || name.ends_with(word))
                && run.iter().map(|(_, word)| word.len()).sum::<usize>() >= shortest
        };
        let runs = pieces.chunk_by(|(a, _), (b, _)| b.start - a.end <= 4);
        runs.filter(is_name).flatten().map(|(range, _)| range.clone()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mask(id: &str, name: &str, email: Option<&str>) -> NameMask {
        let student = Student { name: Some(name.into()), email: email.map(Into::into), ..Student::default() };
        NameMask::of(&Submission { id: id.into(), student, ..Submission::default() })
    }

    #[test]
    fn a_name_is_blotted_however_it_is_spelt() {
        let mask = mask("40417", "Zoë Li-Müller", Some("zlm42@example.edu"));
        for name in ["Zoe", "ZOË", "Zoe\u{308}", "Li", "Muller", "mueller", "zlm42", "40417", "zoeli", "zmuller"] {
            let blots = BLOT.to_string().repeat(name.chars().count());
            assert_eq!(mask.over(&format!("by {name}.")), format!("by {blots}."));
        }
        assert_eq!(mask.over("example.org/zoecodes/lab1"), "example.org/▒▒▒▒▒▒▒▒/lab1");
        assert_eq!(mask.over_file_name("labzoe1.py"), "▒▒▒▒▒▒1.py");
        assert_eq!(mask.over("a list of 140417 lines"), "a list of 140417 lines");
        assert_eq!(self::mask("7", "王伟", None).over("作者王伟, 7"), "作者▒▒, 7");
    }

    #[test]
    fn a_name_that_the_download_runs_together_is_found_in_its_pieces() {
        let mask = mask("41", "leerobert", None);
        assert_eq!(mask.over("Robert J. Lee, or rlee, wrote to be sure"), "▒▒▒▒▒▒ J. ▒▒▒, or ▒▒▒▒, wrote to be sure");
    }

    #[test]
    fn source_loses_logins_addresses_its_author_and_classmates() {
        let named = |name: &str| Student { name: Some(name.into()), ..Student::default() };
        let own = Student { other_ids: vec!["S9000".into(), "zl42".into()], ..named("Li, Zoë") };
        let submissions = [own, named("O'Brien, Max")].map(|student| Submission { student, ..Submission::default() });
        let class = Results { submissions: submissions.into(), ..Results::default() };
        let mask = NameMask::in_class(&class.submissions[0], &class);
        assert_eq!(mask.over("By Max O'Brien: max is 3"), "By ▒▒▒ ▒▒▒▒▒▒▒: max is 3");
        assert_eq!(mask.over_file_name("lab_maxobrien.py"), "lab_▒▒▒▒▒▒▒▒▒.py");
        let source = "# Author: Zozo\n# zl42 S9000 z@mail.org, with Max O’Brien\nname: str = input('Name: ')  # max\n";
        assert_eq!(
            mask.over_source("a.py", source).replace(BLOT, "*"),
            "# Author: ****\n# **** ***** **********, with *** *******\nname: str = input('Name: ')  # max\n"
        );
    }

    #[test]
    fn code_is_never_blotted_and_no_two_files_get_one_name() {
        let mask = mask("41", "Max Lee", None);
        let python = mask.over_source("a.py", "# Max Lee\nprint(f'Max says {max(a, b)}')\n");
        assert_eq!(python, "# ▒▒▒ ▒▒▒\nprint(f'▒▒▒ says {max(a, b)}')\n");
        let c = mask.over_source("a.c", "#define MAX 3 // Lee\nint max = MAX; /* Max */\n");
        assert_eq!(c, "#define MAX 3 // ▒▒▒\nint max = MAX; /* ▒▒▒ */\n");
        let files = ["lee.py".to_owned(), "max.py".to_owned()];
        assert!(mask.file_names(files.iter()).into_values().eq(["▒▒▒.py", "▒▒▒.py (2)"]));
    }
}

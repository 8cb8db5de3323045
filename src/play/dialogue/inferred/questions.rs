//! The questions of an assignment that declares none. The reference's prompts say what each typed line is.

use std::collections::{BTreeMap, BTreeSet};

use super::asking::{self, Asking, Listener};
use super::keys::{self, Key, LetterCase};
use super::setup;
use super::words::{self, Word};
use crate::frames::dialogue::acts::Reader;
use crate::model::assignment::{Assignment, Case, Following};
use crate::model::snapshot::Snapshots;
use crate::model::transcript::{Draw, Ending, Input, Transcript};
use crate::play::dialogue::asides::Aside;

/// What may stand between the values of one line.
const SEPARATORS: [&str; 6] = [", ", ",", " ", "/", ":", "-"];
/// The weight of a generic word such as "number". Any other word has the weight 1.
const GENERIC: f64 = 0.3;
/// The most fields that are told apart. Prompts beyond them share one field.
const MOST_FIELDS: usize = 64;
/// The field of a line whose prompt is not known.
const UNKNOWN: usize = 0;

/// One thing that the reference asks for.
#[derive(Debug, Default)]
pub struct Field {
    pub signature: String,
    /// Its place among the values that the prompt names.
    place: usize,
    /// The reference's prompt.
    pub prompt: String,
    /// The words of the prompt, each with its weight. The more fields share a word, the lower its weight.
    pub words: Vec<(Word, f64)>,
    /// Its answers, if it is a choice.
    pub options: Vec<Key>,
    /// Those of its options that the prompt does not show.
    pub unlisted: Vec<Key>,
    /// The numbers in its prompt change.
    counts: bool,
    /// The cases type its answers in several spellings, to test that the program takes them all.
    pub tests_spelling: bool,
    /// The kind of extra question that this prompt looks like, such as a pause or "again?".
    pub aside: Option<Aside>,
}

/// A line of a script, or one of several values on it.
#[derive(Debug)]
pub struct Value {
    pub line: usize,
    pub field: usize,
    pub text: String,
}

#[derive(Debug)]
pub struct Line {
    pub text: String,
    /// What stands between its values, if it has several.
    pub separator: &'static str,
    /// The last line that the reference printed before it, and the signature of that prompt.
    pub asked_with: Vec<u8>,
    pub signature: String,
    /// The keys that it offered there.
    pub keys: Vec<Key>,
    /// The reference prints more than a prompt after it.
    pub is_answered: bool,
    /// The words that the reference prints after it.
    pub reply: Vec<String>,
    /// It gives the length of the list of values that follows it.
    pub is_length: bool,
    /// The reference then starts over with an earlier question, so no later line is typed before this one.
    pub ends_round: bool,
    /// The line only lets the reference go on, as Enter or the yes to "again?" does. A program need not ask for it.
    pub is_optional: bool,
    /// It ends the reference's loop.
    pub is_closing: bool,
}

/// A case's script, with what each line is.
#[derive(Debug)]
pub struct Script {
    pub lines: Vec<Line>,
    pub values: Vec<Value>,
    /// How the reference's run ended, and how many lines it left unread.
    pub ending: Ending,
    pub unread: usize,
    /// The last line that the reference printed, and what it asked there if it still waited.
    pub last_line: Vec<u8>,
    pub last_signature: String,
    pub refuses: bool,
    /// The reference's draws that bear on its output.
    pub draws: Vec<Draw>,
}

/// What the reference asks, and the scripts of the graded cases.
pub struct Questions {
    pub(super) reader: Reader,
    pub(super) fields: Vec<Field>,
    pub(super) scripts: BTreeMap<String, Script>,
    /// The cases from which dialects are learnt.
    pub learning_cases: Vec<String>,
    /// The reference draws random numbers.
    pub(super) draws: bool,
    /// The string literals of the reference's source.
    pub(super) literals: Vec<String>,
    /// The signatures of prompts that only ever follow a refusal, such as `Try again:`.
    retries: BTreeSet<String>,
    /// `going_on` holds each pair of a field and an answer after which some script continues. `endings` counts the
    /// scripts that end with each pair.
    going_on: BTreeSet<(usize, String)>,
    endings: BTreeMap<(usize, String), usize>,
    /// The fields that some run asks for twice.
    repeated: BTreeSet<usize>,
}

/// The reference's prompt before each line of a script, and then its last output.
struct Heard<'a> {
    lines: &'a [String],
    outputs: Vec<&'a [u8]>,
    askings: Vec<Asking>,
}

/// One value of a script. If its prompt names several values, `name` has this one's position and words.
struct Part<'a> {
    line: usize,
    separator: &'static str,
    text: &'a str,
    asking: &'a Asking,
    name: Option<(usize, Vec<Word>)>,
}

impl Questions {
    pub fn new(assignment: &Assignment, snapshots: &Snapshots) -> Self {
        let mut questions = Self {
            reader: Reader::new(assignment),
            fields: vec![Field::default()],
            scripts: BTreeMap::new(),
            learning_cases: Vec::new(),
            draws: snapshots.values().flatten().any(|run| !run.draws.0.is_empty()),
            literals: assignment.reference_strings.clone().unwrap_or_default(),
            retries: BTreeSet::new(),
            going_on: BTreeSet::new(),
            endings: BTreeMap::new(),
            repeated: BTreeSet::new(),
        };
        let followed =
            assignment.graded_cases().into_iter().filter(|case| assignment.following(case) != Following::Off);
        let runs: Vec<(&Case, &Transcript)> =
            followed.filter_map(|case| Some((case, snapshots.get(&case.name)?.first()?))).collect();
        let heard: Vec<Heard<'_>> = runs.iter().map(|(case, run)| questions.hear(case, run)).collect();
        questions.retries = retries(&heard);
        heard.iter().for_each(|heard| questions.add_fields(heard));
        questions.weigh_words();
        questions.mark_closed_questions();
        let script = |((case, run), heard): (&(&Case, &Transcript), &Heard<'_>)| {
            (case.name.clone(), questions.script_of(heard, run))
        };
        questions.scripts = runs.iter().zip(&heard).map(script).collect();
        questions.learning_cases = super::learning_cases(assignment, &questions);
        questions
    }

    /// Reads a script that no graded case has. `run` is the reference's.
    pub(super) fn script(&self, case: &Case, run: &Transcript) -> Script {
        self.script_of(&self.hear(case, run), run)
    }

    /// Whether a run of a graded case got its script as it stands, at the reference's very prompts.
    pub fn is_asked_alike(&self, case: &str, run: &Transcript) -> bool {
        let Some(script) = self.scripts.get(case) else { return true };
        let asked = run.turns.windows(2).filter(|pair| pair[1].input != Some(Input::End));
        let is_same = asked.enumerate().all(|(at, pair)| {
            script.lines.get(at).is_some_and(|line| asking::last_line(&pair[0].output) == line.asked_with)
        });
        is_same && run.dialect.is_empty() && run.lost.is_none()
    }

    /// Whether the reference plays a round of its game before it asks anything, as a program that rolls dice may.
    pub(super) fn plays_before_asking(&self, script: &Script) -> bool {
        script.draws.first().is_some_and(|draw| draw.step == 0)
            && script.values.first().is_none_or(|first| self.fields[first.field].asks_again())
    }

    fn hear<'a>(&self, case: &'a Case, run: &'a Transcript) -> Heard<'a> {
        let mut listener = Listener::new(&self.reader, &self.literals);
        let before = |step: usize| run.turns.iter().rfind(|turn| turn.step == step).map_or(&[][..], |it| &it.output);
        let outputs: Vec<&[u8]> = (0..=case.script.len()).map(before).collect();
        let read = |(step, output): (usize, &&[u8])| {
            // No prompt asks for the line that starts the program again.
            let restart = case.restart().filter(|restart| case.script.get(step).is_some_and(|line| line == restart));
            let asking = restart.map_or_else(|| listener.read(output), Asking::unspoken);
            case.script.get(step).inspect(|line| listener.note_typed(line));
            asking
        };
        Heard { lines: &case.script, askings: outputs.iter().enumerate().map(read).collect(), outputs }
    }

    /// The values of a script. Lines that are read without a word, or after `Try again:`, belong to the prompt before.
    fn parts<'h>(&self, heard: &'h Heard<'_>) -> Vec<Part<'h>> {
        let numbers: Vec<usize> = (0..heard.lines.len()).collect();
        let mut parts: Vec<Part<'h>> = Vec::new();
        for group in numbers.chunk_by(|_, next| heard.askings[*next].signature.is_empty()) {
            let own = &heard.askings[group[0]];
            // `Insufficient funds. Choice:` after `Amount:` goes back to an earlier question, and is no second try.
            let is_retry = |last: &&Part<'_>| {
                let is_asked = |part: &Part<'_>| part.asking.last_words() == own.last_words();
                self.retries.contains(&own.signature) && (is_asked(last) || !parts.iter().any(is_asked))
            };
            let asking = parts.last().filter(is_retry).map_or(own, |last| last.asking);
            let lists = words::lists(&asking.text);
            let names = |count: usize| lists.iter().find(|list| list.names.len() == count).map(|list| &list.names);
            let mut values = Vec::new();
            for &line in group {
                let text = heard.lines[line].as_str();
                let holds_values = |separator: &&str| {
                    let pieces: Vec<&str> = text.split(separator).collect();
                    let are_numbers = [" ", "/"].contains(separator) && pieces.iter().all(|it| is_number(it));
                    pieces.len() > 1 && !pieces.contains(&"") && (are_numbers || names(pieces.len()).is_some())
                };
                match SEPARATORS.into_iter().find(holds_values) {
                    Some(separator) => values.extend(text.split(separator).map(|piece| (line, separator, piece))),
                    None => values.extend(letter_and_number(text).into_iter().map(|piece| (line, "", piece))),
                }
            }
            let names = names(values.len());
            parts.extend(values.into_iter().enumerate().map(|(place, (line, separator, text))| Part {
                line,
                separator,
                text,
                asking,
                name: names.map(|names| (place + 1, names[place].clone())),
            }));
        }
        parts
    }

    fn field_of(&self, part: &Part<'_>) -> Option<usize> {
        let place = part.name.as_ref().map_or(0, |(place, _)| *place);
        self.fields.iter().position(|field| field.signature == part.asking.signature && field.place == place)
    }

    fn add_fields(&mut self, heard: &Heard<'_>) {
        let mut seen = BTreeSet::new();
        for part in self.parts(heard) {
            if self.field_of(&part).is_none() && self.fields.len() < MOST_FIELDS {
                self.fields.push(Field::of(&part));
            }
            let at = self.field_of(&part).unwrap_or(UNKNOWN);
            if at != UNKNOWN {
                self.fields[at].add_answer(&part, &self.literals);
            }
            self.repeated.extend((!seen.insert(at)).then_some(at));
            if part.line + 1 < heard.lines.len() {
                self.going_on.insert((at, part.text.to_owned()));
            } else {
                *self.endings.entry((at, part.text.to_owned())).or_default() += 1;
            }
        }
    }

    /// Whether an answer is a key to quit or a sentinel, and not just the last of a list of values.
    fn ends_loop(&self, at: usize, text: &str) -> bool {
        let (field, answer) = (&self.fields[at], (at, text.to_owned()));
        let is_shown = field.prompt.split(|c: char| !c.is_alphanumeric() && c != '-').any(|word| word == text);
        // Two lists may end in the same ordinary number by chance, but most of them do not.
        let count = self.endings.get(&answer).copied().unwrap_or(0);
        let all: usize = self.endings.iter().filter(|((field, _), _)| *field == at).map(|(_, count)| count).sum();
        let is_ordinary = text.parse::<f64>().is_ok_and(|number| number > 0.0);
        let is_usual_end = count > 1 && (!is_ordinary || 2 * count > all);
        let is_special = is_shown || field.option(text).is_some() || is_usual_end;
        is_special && self.repeated.contains(&at) && !self.going_on.contains(&answer)
    }

    /// A prompt that only ever gets yes or no is such a question, though it may not read like one: `You have 9, hit?`.
    fn mark_closed_questions(&mut self) {
        for (at, field) in self.fields.iter_mut().enumerate().filter(|(_, field)| field.aside.is_none()) {
            let answers = self.going_on.iter().chain(self.endings.keys()).filter(|(field, _)| *field == at);
            let answers: BTreeSet<&String> = answers.map(|(_, text)| text).collect();
            let keys: Option<Vec<Key>> = answers.into_iter().map(|text| Key::yes_or_no(text)).collect();
            if let Some(keys) = keys.filter(|keys| keys.iter().any(|key| key.affirms == Some(true))) {
                (field.aside, field.options) = (Some(Aside::Confirmation), keys);
                field.unlisted.clear();
            }
        }
    }

    fn weigh_words(&mut self) {
        let all: Vec<Vec<Word>> =
            self.fields.iter().map(|field| field.words.iter().map(|(word, _)| word.clone()).collect()).collect();
        for (word, weight) in self.fields.iter_mut().flat_map(|field| &mut field.words) {
            let sharing = all.iter().filter(|words| word.is_in(words)).count();
            *weight = if word.is_generic { GENERIC } else { 1.0 } / sharing as f64;
        }
    }

    fn script_of(&self, heard: &Heard<'_>, run: &Transcript) -> Script {
        let parts = self.parts(heard);
        let value = |part: &Part<'_>| Value {
            line: part.line,
            field: self.field_of(part).unwrap_or(UNKNOWN),
            text: part.text.to_owned(),
        };
        let values: Vec<Value> = parts.iter().map(value).collect();
        let mut asked = BTreeSet::new();
        let line = |(at, text): (usize, &String)| {
            let first = values.partition_point(|value| value.line < at);
            let (number, next) = (values[first].field, values.get(values.partition_point(|value| value.line <= at)));
            let (field, is_answered) = (&self.fields[number], heard.askings[at + 1].replies || next.is_none());
            asked.insert(number);
            let is_refused = heard.askings[at + 1].refuses;
            let starts_over =
                next.is_some_and(|next| asked.contains(&next.field) && !(next.field == number && is_refused));
            let listed = next.filter(|next| next.field != number && self.repeated.contains(&next.field));
            let length = listed.map(|next| values[first + 1..].iter().take_while(|it| it.field == next.field).count());
            let may_count = |length: &usize| *length > 1 || words::asks_for_length(&field.prompt);
            Line {
                text: text.clone(),
                separator: parts[first].separator,
                asked_with: asking::last_line(heard.outputs[at]).to_vec(),
                signature: heard.askings[at].signature.clone(),
                keys: heard.askings[at].keys.clone(),
                is_answered,
                reply: setup::words_without(heard.outputs[at + 1], text),
                is_length: field.options.is_empty()
                    && length.filter(may_count).is_some_and(|it| text.parse() == Ok(it)),
                ends_round: is_answered && starts_over,
                is_optional: field.aside == Some(Aside::Pause) || (field.asks_again() && next.is_some()),
                is_closing: next.is_none()
                    && run.ending != Ending::Waiting
                    && (self.ends_loop(number, text) || field.asks_again()),
            }
        };
        let mut lines: Vec<Line> = heard.lines.iter().enumerate().map(line).collect();
        // A list whose length was given needs no line to end it, so its last line is a value.
        let counts_rest = |value: &Value| {
            lines[value.line].is_length
                && words::asks_for_length(&self.fields[value.field].prompt)
                && value.text.parse() == Ok(lines.len() - value.line - 1)
        };
        if values.iter().any(counts_rest)
            && let Some(last) = lines.last_mut()
        {
            last.is_closing = false;
        }
        Script {
            lines,
            values,
            ending: run.ending,
            unread: run.unread,
            last_line: asking::last_line(heard.outputs[heard.lines.len()]).to_vec(),
            last_signature: heard.askings[heard.lines.len()].signature.clone(),
            refuses: heard.askings.iter().skip(1).any(|asking| asking.refuses),
            draws: run.draws.0.iter().filter(|draw| !draw.is_idle).cloned().collect(),
        }
    }
}

fn retries(heard: &[Heard<'_>]) -> BTreeSet<String> {
    let asked = |heard: &'_ Heard<'_>, refusing: bool| -> BTreeSet<String> {
        let askings = heard.askings[..heard.lines.len()].iter().filter(|asking| asking.refuses == refusing);
        askings.map(|asking| asking.signature.clone()).collect()
    };
    let usual: BTreeSet<String> = heard.iter().flat_map(|heard| asked(heard, false)).collect();
    let refusing: Vec<BTreeSet<String>> = heard.iter().map(|heard| asked(heard, true)).collect();
    let is_retry = |it: &&String| !usual.contains(*it) && refusing.iter().any(|run| !run.contains(*it));
    refusing.iter().flatten().filter(is_retry).cloned().collect()
}

/// A square such as `d5` holds two values. Any other text holds one.
fn letter_and_number(text: &str) -> Vec<&str> {
    match text.split_at_checked(1) {
        Some((letter, number)) if letter.starts_with(char::is_alphabetic) && number.parse::<u8>().is_ok() => {
            vec![letter, number]
        }
        _ => vec![text],
    }
}

pub fn is_number(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit()) && text.trim().parse::<f64>().is_ok()
}

impl Field {
    fn of(part: &Part<'_>) -> Self {
        let (place, words) = part.name.clone().unwrap_or_else(|| (0, part.asking.words.clone()));
        Self {
            signature: part.asking.signature.clone(),
            place,
            prompt: part.asking.prompt.text(),
            words: words.into_iter().map(|word| (word, 1.0)).collect(),
            aside: part.asking.aside,
            ..Self::default()
        }
    }

    /// An answer is an option if the prompt offers it, or if the reference's source has it as a string literal.
    fn add_answer(&mut self, part: &Part<'_>, literals: &[String]) {
        let (text, asking) = (part.text, part.asking);
        if asking.prompt.text() != self.prompt && !asking.prompt.is_menu() && is_number(text) {
            self.counts = true;
            self.options.retain(|option| !is_number(&option.text));
        }
        // A menu that was printed earlier does not make a choice of the number that is typed at `Amount:`.
        let has_own_words = self.words.iter().any(|(word, _)| !word.is_generic);
        let is_at_menu =
            asking.shows_keys || !has_own_words || !is_number(text) || asking.words.iter().any(is_choosing);
        // The numbers of `Row 1, column 2:` are no keys, since they change from line to line, and neither are `(1/12)`.
        let is_labelled = |key: &Key| !is_number(&key.text) || (!key.meaning.is_empty() && !self.counts);
        if is_at_menu && asking.keys.iter().any(|key| key.is(text) && is_labelled(key)) {
            let new: Vec<Key> = asking.keys.iter().filter(|key| self.option(&key.text).is_none()).cloned().collect();
            self.options.extend(new);
        }
        let is_word = !text.is_empty() && !text.contains(|c: char| c.is_whitespace() || c.is_numeric());
        let spellings: BTreeSet<&String> =
            literals.iter().filter(|it| is_word && it.eq_ignore_ascii_case(text)).collect();
        let is_yes_or_no = self.aside.is_some_and(|aside| aside != Aside::Name) && Key::bare(text).affirms.is_some();
        if self.option(text).is_none() && (is_yes_or_no || spellings.iter().any(|it| *it == text)) {
            self.options.push(Key::bare(text));
            self.unlisted.push(Key::bare(text));
        }
        // The capital of `Rock or paper?` only starts the sentence.
        let is_capitalised = |shown: &str| shown.len() > 1 && shown == LetterCase::Capitalised.of(text);
        let is_respelt =
            |shown: &str| shown != text && !(is_capitalised(shown) && spellings.iter().any(|it| *it == text));
        self.tests_spelling |= spellings.len() > 1 || self.option(text).is_some_and(|option| is_respelt(&option.text));
    }

    pub fn option(&self, text: &str) -> Option<&Key> {
        self.options.iter().find(|option| option.is(text))
    }

    /// Whether a prompt has keys for most of its options.
    pub fn is_offered(&self, offered: &[Key]) -> bool {
        let found = self.options.iter().filter(|option| keys::counterpart(option, &self.options, offered).is_some());
        2 * found.count() > self.options.len()
    }

    /// Whether it asks whether to go round again.
    pub fn asks_again(&self) -> bool {
        matches!(self.aside, Some(Aside::Again | Aside::Stop))
    }

    /// A score for how well some words match this field.
    pub fn support(&self, words: &[Word]) -> f64 {
        self.words.iter().filter(|(word, _)| word.is_in(words)).map(|(_, weight)| weight).sum()
    }

    /// Whether some words name it, by more than a word such as "number".
    pub fn is_named(&self, words: &[Word]) -> bool {
        self.words.iter().any(|(word, _)| !word.is_generic && word.is_in(words))
    }

    /// Whether the two fields' prompts differ by more than an ordinal. `Side A` and `Side B` do not, so they are
    /// assumed to be asked in the reference's order.
    pub fn differs_from(&self, other: &Self) -> bool {
        let has_more = |a: &Self, b: &Self| {
            let others: Vec<Word> = b.words.iter().map(|(word, _)| word.clone()).collect();
            a.words.iter().any(|(word, _)| !word.is_ordinal() && !word.is_in(&others))
        };
        has_more(self, other) || has_more(other, self)
    }
}

/// Whether a word asks to choose, as `Operation:` does.
fn is_choosing(word: &Word) -> bool {
    word.is_in(&words::of("operation choice option opcao opcion"))
}

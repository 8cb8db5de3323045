//! The words by which a prompt tells what it asks for. They only order guesses, and never show a result to be wrong.

use std::sync::LazyLock;

use framegrade_judge::values::lexicon::{self, Class, fold};
use regex::Regex;

/// Words that are part of a request but do not say what is requested. They are ignored, as are the judge's fillers and
/// request words.
const ASKING: &str = "many much want like you me my us i we here now between from each per format form example eg e g if \
    quantos quantas quanto cuantos cuantas cuanto cual deseja desea favor aqui voce lutfen entre coloque diga escriba \
    seleccione selecione elija seciniz";

/// Words that fit almost any question, and so count for little.
const GENERIC: &str = "number numbers num value values integer integers amount total choice option selection numero \
    numeros valor valores inteiro entero opcao opcion sayi sayiyi sayisi sayisini deger secim";

/// Groups of synonyms. A word that ends in `*` matches every word with that prefix.
const CONCEPTS: [&str; 9] = [
    "+ add adding addition plus sum soma* suma* adic* topla*",
    "- sub subtr* substr* minus differ* resta* diferen* cikar*",
    "* mul mult* times product carp*",
    "/ div divi* quotient bol bolme* bolum",
    "quit exit* end stop finish parar sair salir cikis* cik finaliz* encerr* terminar",
    "day days dd dia gun",
    "month months mm mes ay",
    "year years yy yyyy aa aaaa ano yil",
    "operat* operac* operad* islem*",
];

/// The word of [`CONCEPTS`] for ending the program.
pub const QUIT: &str = "quit";

/// Names that are joined by marks alone, as in `dd/mm/yyyy`.
static FORMAT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\p{L}+(?:([/:.-])\p{L}+)+").expect("a valid pattern"));
static AND: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)[,&]|\s(?:and|then|followed by|e|y|ve|und|et)\s").expect("a valid pattern"));

/// Something to type, followed by words such as `to stop`. The groups hold a verb, a quote mark and the thing itself.
static SENTINEL: LazyLock<Regex> = LazyLock::new(|| {
    let ends = r"(?:to|para) (?:stop|quit|exit|end|finish|terminate|parar|sair|salir)|(?:when|if) (?:you.{1,2}re )?(?:done|finished)";
    let thing = r#"(type |enter |press )?(['"])?(negative \w+|-?\w+)['"]?"#;
    Regex::new(&format!(r#"(?i){thing} (?:{ends})\b|\bor (type |enter )?(['"])(done|stop|quit|exit|end|q)['"]"#))
        .expect("a valid pattern")
});
static LENGTH: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"how many|\b(number|amount|no\.?) of\b|\b(count|size|length)\b|[qc]uant[oa]s|quantidade|cantidad")
        .expect("a valid pattern")
});
static TARGET: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"\b(convert\w*|change)( \w+){0,3} (in)?to\b|^\W*to\b|\bto (which|what)\b|target|output|desired|destination|\b(result|into)\b|\banswer in\b",
    )
    .expect("a valid pattern")
});
static WISH: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\b(want|like|need|wish|prefer|get|see|show|display|print|new|final)").expect("a valid pattern")
});
static GIVEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\b(from|to (convert|enter|input|give|type)|have|given|source|original|current)\b")
        .expect("a valid pattern")
});
static FINISHED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\b(finish(ed)?|done|that (all|it|everything)|the last)\b").expect("a valid pattern"));

#[derive(Debug, Clone)]
pub struct Word {
    /// The word itself, folded.
    pub text: String,
    /// The same for its synonyms, its plural and its other spellings.
    pub stem: String,
    pub is_generic: bool,
}

impl PartialEq for Word {
    fn eq(&self, other: &Self) -> bool {
        (&self.stem, self.is_generic) == (&other.stem, other.is_generic)
    }
}

impl Word {
    fn of(folded: &str) -> Self {
        let fits = |listed: &str| match listed.strip_suffix('*').filter(|start| !start.is_empty()) {
            Some(start) => folded.starts_with(start),
            None => folded == listed,
        };
        let concept = CONCEPTS.iter().find(|words| words.split(' ').any(fits)).and_then(|it| it.split(' ').next());
        let stem = concept.map_or_else(|| lexicon::claim(folded).0, str::to_owned);
        Self { text: folded.to_owned(), stem, is_generic: is_among(GENERIC, folded) }
    }

    /// Whether two words are one, but for an ending, a typing mistake or an abbreviation: `temp` and `temperature`.
    pub fn agrees(&self, other: &Self) -> bool {
        let abbreviates = |short: &str, long: &str| short.chars().count() >= 3 && long.starts_with(short);
        let (a, b) = (&self.stem, &other.stem);
        lexicon::alike(a, b) || abbreviates(a, b) || abbreviates(b, a)
    }

    pub fn is_in(&self, words: &[Self]) -> bool {
        words.iter().any(|word| word.agrees(self))
    }

    /// Whether it only numbers a value, as `first` and the `B` of `Side B` do.
    pub fn is_ordinal(&self) -> bool {
        self.stem.chars().count() == 1
    }
}

fn is_among(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

/// The telling words of a text, each once: `Enter the first number:` gives `first` and `number`.
pub fn of(text: &str) -> Vec<Word> {
    let folded = fold(text);
    let all: Vec<&str> = folded.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let mut words: Vec<Word> = Vec::new();
    for (at, word) in all.iter().enumerate() {
        // The last word of `Side a:` is a name, and no article.
        let is_name = word.len() == 1 && at + 1 == all.len();
        let is_empty = lexicon::is(Class::Filler, word) || lexicon::is(Class::Request, word) || is_among(ASKING, word);
        let counts = lexicon::number(word).is_some();
        let word = Word::of(word);
        if (is_name || !is_empty) && !counts && !words.contains(&word) {
            words.push(word);
        }
    }
    words
}

/// What a key says by itself: `add` and `+` say the same, and `a` says nothing.
pub fn of_key(key: &str) -> Vec<Word> {
    match key {
        "+" | "-" | "*" | "/" => vec![Word::of(key)],
        _ if key.chars().count() == 1 => Vec::new(),
        _ => of(key),
    }
}

/// Several things that one prompt may ask for.
pub struct List {
    pub names: Vec<Vec<Word>>,
    /// The mark that the prompt shows between them, as in `dd/mm`.
    pub separator: Option<String>,
}

/// The ways to read a prompt as a list: `height and weight` has two names, and `dd/mm/yyyy` has three.
pub fn lists(text: &str) -> Vec<List> {
    let formats = FORMAT.captures_iter(text).map(|found| List {
        names: found[0].split(|c: char| !c.is_alphabetic()).map(of).collect(),
        separator: Some(found[1].to_owned()),
    });
    let names: Vec<Vec<Word>> = AND.split(text).map(of).filter(|name| !name.is_empty()).collect();
    formats.chain((names.len() > 1).then_some(List { names, separator: None })).collect()
}

/// What a text says to type in order to end the input: `-1` for `Enter -1 to stop`, and an empty line for `blank to stop`.
pub fn sentinel(text: &str) -> Option<String> {
    let found = SENTINEL.captures_iter(text).last()?;
    let (thing, is_marked) = match found.get(3) {
        Some(thing) => (thing.as_str(), found.get(1).or(found.get(2)).is_some()),
        None => (&found[6], true),
    };
    match fold(thing).as_str() {
        "blank" | "empty" | "nothing" | "line" | "enter" | "return" => Some(String::new()),
        word if word.starts_with("negative") => Some("-1".into()),
        word => (is_marked || word.len() == 1 || word.parse::<i64>().is_ok()).then(|| thing.to_owned()),
    }
}

/// Whether a prompt asks how many there are of something.
pub fn asks_for_length(text: &str) -> bool {
    LENGTH.is_match(&fold(text))
}

/// Whether a prompt asks for the unit of the result, and not for that of the given value.
pub fn asks_for_target(text: &str) -> bool {
    let text = fold(text);
    TARGET.is_match(&text) && !text.contains("from")
}

/// Whether a prompt asks for a wish, as `Which unit would you like?` does, and does not say which of the two it means.
pub fn may_ask_for_target(text: &str) -> bool {
    let text = fold(text);
    WISH.is_match(&text) && !TARGET.is_match(&text) && !GIVEN.is_match(&text)
}

/// Whether a yes to this question ends the input, as it does at `Are you finished?`.
pub fn asks_if_finished(text: &str) -> bool {
    let text = fold(text);
    FINISHED.is_match(text.rsplit(['.', '!']).next().unwrap_or_default()) && !text.contains("sure")
}

/// The mark between the values of one line, if a prompt names either commas or spaces and not both.
pub fn named_separator(text: &str) -> Option<&'static str> {
    let has_spaces = ["space", "blank", "espac"].iter().any(|word| fold(text).contains(word));
    separator(text).filter(|mark| (*mark == " ") == has_spaces)
}

/// The mark that a prompt wants between the values of one line, as in `separated by commas`.
pub fn separator(text: &str) -> Option<&'static str> {
    let text = fold(text);
    let has_commas = ["comma", "virgula", "coma"].iter().any(|word| text.contains(word));
    text.contains("separa").then_some(if has_commas { "," } else { " " })
}

/// Whether a text has a word of this class of the judge's.
pub fn has(class: Class, text: &str) -> bool {
    fold(text).split(|c: char| !c.is_alphabetic()).any(|word| lexicon::is(class, word))
}

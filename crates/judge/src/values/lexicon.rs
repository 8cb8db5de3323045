//! The word lists that the judge uses. A list can show that two texts agree, or can raise a question for the
//! instructor. It is never used as proof that two texts differ. The words are in lower case and without accents, as
//! [`fold`] gives them.

use std::collections::HashMap;
use std::sync::LazyLock;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// What a word does in a sentence, whatever the exercise.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Class {
    /// It says nothing by itself: "the", "is".
    Filler,
    Negation,
    Affirmation,
    /// It turns input down: "invalid".
    Refusal,
    /// It reports that something was done: "complete".
    Success,
    /// It tells a player that things went badly: "sorry".
    Defeat,
    Farewell,
    /// It starts a request for input: "enter".
    Request,
}

const CLASSES: [(Class, &str); 8] = [
    (
        Class::Filler,
        "a an the is are was were be been it its it's this that that's these there there's has have had of to in at on \
         for and or as by with do does did so will would can could please your you're you've st nd rd th \
         o os um uma uns de da do das dos em na e foi foram sao esta este esse essa que com por para ao se seu sua \
         el la las los un una del es son su y al en le les une est du des et der die ist ein eine und bir ve bu",
    ),
    (
        Class::Negation,
        "not no never none neither nor cannot false non isnt doesnt dont cant wasnt arent without nothing \
         nao nem nenhum nenhuma sem falso ningun ninguna ninguno sin pas sans ohne aucun faux nicht kein keine nein falsch \
         degil degildir yok yoktur hayir не нет",
    ),
    (Class::Affirmation, "yes true sim verdadeiro si verdadero oui vrai ja wahr evet да"),
    (
        Class::Refusal,
        "invalid error err illegal must cannot can't impossible unknown bad oops undefined insufficient unrecognized \
         unsupported outside incorreto incorreta invalido invalida invalidos invalidas erro deve debe erroneo invalide erreur ungultig \
         ungultige fehler hata hatali yanlis gecersiz ошибка неверный неверно некорректный",
    ),
    (
        Class::Success,
        "complete completed success successful successfully done ok okay accepted approved added saved correct valid \
         granted welcome congratulations congrats well got right win won acertou parabens sucesso aprovado concluido realizado exito aceptado succes erfolgreich \
         basarili успешно",
    ),
    (
        Class::Defeat,
        "lose loses lost loser loose fail fails failed sorry unfortunately over out luck dead died hanged nope miss missed \
         perdeu perdiste perdido errou",
    ),
    (
        Class::Farewell,
        "bye goodbye thank thanks exit exiting quit quitting ended finished terminated farewell tchau obrigado fim \
         volte finalizando finalizado encerrado encerrando saindo adios gracias fin revoir merci tschuss danke свидания",
    ),
    (
        Class::Request,
        "enter please type input choose select give insert provide press pick what which how digite informe insira \
         escolha qual ingrese ingresa introduce introduzca entrez giriniz girin введите",
    ),
];

/// Groups of synonyms. "Higher" is left out on purpose, since it may mean that a guess was too high or that the next
/// should be higher.
const SYNONYMS: [&str; 20] = [
    "sum total addition + soma suma adicao",
    "difference subtraction - resta diferenca subtracao",
    "product multiplication * producto produto multiplicacion multiplicacao",
    "quotient division / cociente divisao",
    "average mean avg media promedio",
    "low small little",
    "high big large",
    "min minimum smallest lowest least shortest smaller less menor minimo",
    "max maximum largest highest greatest biggest longest greater larger bigger more maior mayor maximo",
    "same equal equals identical igual iguais iguales mesmo",
    "correct valid correto correta valido valida certo certa correcto correcta",
    "tie tied draw",
    "win wins won winner victory beat beats defeats",
    "lose loses lost loser loose",
    "root solution",
    "sufficient enough",
    "funds money",
    "1 one first primeiro primeira primero primer",
    "2 two second segundo segunda",
    "3 three third terceiro tercero",
];

/// Pairs of opposites, which may reverse the meaning of a message. Each word stands for its synonyms too.
const OPPOSITES: [(&str, &str); 13] = [
    ("win", "lose"),
    ("min", "max"),
    ("low", "high"),
    ("pass", "fail"),
    ("above", "below"),
    ("above", "under"),
    ("over", "below"),
    ("over", "under"),
    ("warmest", "coldest"),
    ("gross", "net"),
    ("before", "after"),
    ("you", "computer"),
    ("ganhou", "perdeu"),
];

/// Names for the person who plays a game, and for the program that plays against them.
const PLAYERS: &str = "player user human";
const OPPONENTS: &str = "i computer comp cpu pc bot ai machine opponent rival enemy dealer house casino";

/// Words that are negated by the prefix `in`, `un`, `im` or `il`, as in `invalid`.
const DENIABLE: &str = "valid correct equal even sorted balanced possible available sufficient eligible divisible known \
    successful legal safe perfect complete locked valida valido correta correto correcta correcto";

/// Words that deny `correct`.
const WRONG: &str = "wrong errado errada";

/// The numbers from 0 on. Other spellings of one stand after a slash.
const NUMBERS: &str =
    "zero/cero one/um/uma/uno/una two/dois/duas/dos three/tres four five six seven eight nine ten eleven twelve";

static CLASSES_OF: LazyLock<HashMap<&str, Vec<Class>>> = LazyLock::new(|| {
    let mut all: HashMap<&str, Vec<Class>> = HashMap::new();
    for (class, words) in CLASSES {
        words.split_whitespace().for_each(|word| all.entry(word).or_default().push(class));
    }
    all
});

static FIRST_SYNONYM: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    let groups = SYNONYMS.iter().map(|group| group.split(' ').map(stem).collect::<Vec<_>>());
    groups.flat_map(|group| group.clone().into_iter().map(move |word| (word, group[0]))).collect()
});

/// A word in lower case and without accents: `Ímpar` gives `impar`.
pub fn fold(word: &str) -> String {
    if word.is_ascii() {
        return word.to_ascii_lowercase();
    }
    let plain = |c: char| match c {
        'ı' => 'i',
        '’' => '\'',
        other => other,
    };
    word.to_lowercase().nfd().filter(|c| !is_combining_mark(*c)).map(plain).collect()
}

/// Whether a folded word is of this class.
pub fn is(class: Class, word: &str) -> bool {
    (class == Class::Negation && word.ends_with("n't"))
        || CLASSES_OF.get(word).is_some_and(|classes| classes.contains(&class))
}

/// Whether a folded word says yes or no.
pub fn is_polar(word: &str) -> bool {
    is(Class::Negation, word) || is(Class::Affirmation, word)
}

/// A folded word without the ending of its plural or tense: `boxes` and `box` give the same, as do `penny` and `pennies`.
pub fn stem(word: &str) -> &str {
    fn without<'w>(word: &'w str, endings: &[&str]) -> &'w str {
        let cut = endings.iter().find_map(|ending| word.strip_suffix(ending).filter(|left| left.len() >= 3));
        cut.filter(|_| !word.ends_with("ss")).unwrap_or(word)
    }
    let word = word.split('\'').next().filter(|base| base.len() >= 3).unwrap_or(word);
    without(without(word, &["ing", "ies", "ed", "s"]), &["e", "y"])
}

/// The meaning of a folded word: the stem that represents its synonyms, and whether the word is negated. `invalid`
/// gives `("correct", true)`.
pub fn claim(word: &str) -> (String, bool) {
    let is_among = |list: &str, word: &str| list.split_whitespace().any(|listed| stem(listed) == stem(word));
    if is_among(WRONG, word) {
        return ("correct".into(), true);
    }
    let is_deniable = |rest: &&str| is_among(DENIABLE, rest);
    let denied = ["in", "un", "im", "il"].iter().find_map(|prefix| word.strip_prefix(prefix).filter(is_deniable));
    let stem = stem(denied.unwrap_or(word));
    (FIRST_SYNONYM.get(stem).copied().unwrap_or(stem).to_owned(), denied.is_some())
}

/// Whether two stems are one word but for a typing mistake or an ending: `positiv` and `positivo`.
pub fn alike(a: &str, b: &str) -> bool {
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    let shared = a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count();
    let is_comparative = long.strip_suffix("er").is_some_and(|base| base.starts_with(short));
    let length = short.chars().count();
    let differs_at_the_end = shared >= 5 && shared + 2 >= length;
    let is_mistyped = || length >= 5 && shared > 0 && strsim::damerau_levenshtein(a, b) <= 1;
    a == b || (!is_comparative && !a.starts_with(char::is_numeric) && (differs_at_the_end || is_mistyped()))
}

/// Whether two stems from [`claim`] are known opposites.
pub fn are_opposites(a: &str, b: &str) -> bool {
    OPPOSITES.iter().map(|(x, y)| (stem(x), stem(y))).any(|pair| pair == (a, b) || pair == (b, a))
}

/// Whether a folded word is one for winning or losing.
pub fn is_outcome(word: &str) -> bool {
    FIRST_SYNONYM.get(stem(word)).is_some_and(|first| ["win", "lose"].map(stem).contains(first))
}

/// Whether a stem from [`claim`] names the player or the opponent.
pub fn is_party(who: &str) -> bool {
    who == "you" || outcome_for_player(who, stem("win")).is_some()
}

/// What becomes of the player if `who` wins or loses: `computer` and `win` give `lose`. All are stems from [`claim`].
pub fn outcome_for_player(who: &str, outcome: &str) -> Option<String> {
    let outcomes = ["win", "lose"].map(stem);
    let own = outcomes.iter().position(|listed| *listed == outcome)?;
    let side = [PLAYERS, OPPONENTS].iter().position(|names| names.split(' ').any(|name| stem(name) == who))?;
    Some(outcomes[own ^ side].to_owned())
}

/// The number that a folded word spells. "No" and "none" spell 0.
pub fn number(word: &str) -> Option<f64> {
    let listed =
        NUMBERS.split(' ').position(|names| names.split('/').any(|name| name == word)).map(|number| number as f64);
    listed.or(is(Class::Negation, word).then_some(0.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forms_of_one_word_agree_and_other_words_do_not() {
        let same = |a: &str, b: &str| alike(&claim(&fold(a)).0, &claim(&fold(b)).0);
        for (a, b) in [("Pennies", "penny"), ("ISÓSCELES", "isoceles"), ("largest", "Max"), ("aprovada", "aprovado")] {
            assert!(same(a, b), "{a} {b}");
        }
        for (a, b) in [("par", "ímpar"), ("higher", "high"), ("typical", "atypical"), ("aprovado", "reprovado")] {
            assert!(!same(a, b), "{a} {b}");
        }
        assert_eq!((claim("invalid"), claim("input").1), (("correct".into(), true), false));
    }
}

//! Questions that programs add to any assignment, and the replies that get past them.

use std::sync::LazyLock;

use framegrade_judge::values::lexicon::{self, Class, fold};

use super::pattern;
use crate::frames::dialogue::menu::Entry;
use crate::frames::dialogue::prompt::Prompt;
use crate::model::assignment::Pattern;

/// The name that a program gets when it asks for one.
pub const NAME: &str = "Ann";

// The patterns are matched against text without accents.
static PAUSE: LazyLock<Pattern> = LazyLock::new(|| {
    let press = "press|hit|push|tap|pressione|aperte|tecle|presion[ea]|puls[ea]";
    let key = r"enter|return|any ?key|a key|intro|(qualquer|cualquier|uma|una) tecla";
    pattern(&format!(r"(^|[^\w\s]\s*|please )({press})\W+(the\W+)?({key})\b|(enter|any key) to (cont|start|begin)"))
});
/// A prompt that mentions the Enter key and still wants a value: `Type a name, or press Enter to stop`.
static WANTS_MORE: LazyLock<Pattern> = LazyLock::new(|| {
    pattern(r"\b(or|ou|o|and|then)\W+(just )?(press|hit|type|enter|digite)|\bafter\b|when (done|fin)")
});
/// A prompt for which Enter goes on, whatever else it offers: `Press Enter to continue, or type q to quit`.
static ENTER_GOES_ON: LazyLock<Pattern> =
    LazyLock::new(|| pattern(r"^\W*(press|hit)\W+(enter|return|any key)\W+to (cont|start|begin|play|roll|keep|try)"));
/// A question that has yes and no for its answers, though it does not show them.
static CLOSED: LazyLock<Pattern> = LazyLock::new(|| {
    let opening = "do|would|are|is|shall|should|want|wanna|quer|deseja|desea|quieres?";
    pattern(&format!(r"^\W*({opening})\b.*\?|(again|continue|continuar|sure|ready|confirm)\s*\?|\bm[iu]s[iu]n"))
});
static OFFERS_OTHERS: LazyLock<Pattern> = LazyLock::new(|| pattern(r"\b(or|ou|o|veya)\b"));
static EXTRA: LazyLock<Pattern> = LazyLock::new(|| {
    let screen = "screen|console|terminal|display";
    let extras = r"colou?r|animat|pause|delay|sound|hint|debug|instruc|rules|tutorial|help\b";
    pattern(&format!(
        "(clear|erase|refresh|wipe).*({screen})|({screen}).*clear|(want|like|need|enable|use|see|show|read).*({extras})"
    ))
});
static AGAIN: LazyLock<Pattern> = LazyLock::new(|| {
    pattern(
        r"again|another|\bmore\b|\bother\b|continu|repe[at]|keep |\b(outr|otr|nov|nuev)[oa]|\bma[i]?s\b|devam|tekrar",
    )
});
static STOP: LazyLock<Pattern> = LazyLock::new(|| pattern(r"\b(quit|exit|stop|leave|sair|salir|parar|encerrar)\b"));
static THROW: LazyLock<Pattern> = LazyLock::new(|| pattern(r"\b(roll|throw|toss|flip|spin|deal|draw)\b"));
static SURE: LazyLock<Pattern> = LazyLock::new(|| pattern(r"\bsure\b|confirm|really|certeza|segur[oa]"));
static ASKS_NAME: LazyLock<Pattern> = LazyLock::new(|| {
    pattern(
        r"\b(nick|user|sur)?name\b|who are you|who is playing|\bnome\b|\bnombre\b|\bllamas?\b|\b(adiniz|isminiz|soyad)",
    )
});

/// What a question of the program's own is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Aside {
    /// `Press Enter to continue`
    Pause,
    /// `Clear the screen? (y/n)`, which is declined.
    Extra,
    /// `Again? (y/n)`
    Again,
    /// `Do you want to quit? (y/n)`
    Stop,
    /// `Are you sure? (y/n)`, or any other question of yes or no.
    Confirmation,
    /// `What is your name?`
    Name,
}

impl Aside {
    /// What a prompt is about, if it reads like such a question.
    pub fn of(prompt: &Prompt) -> Option<Self> {
        let text = fold(&prompt.text());
        let shows_yes_and_no = key_for(prompt, true).is_some() && key_for(prompt, false).is_some();
        let is_closed = CLOSED.is_match(&text) && !OFFERS_OTHERS.is_match(&text) && !prompt.is_menu();
        if shows_yes_and_no || is_closed {
            let asked = if prompt.sentences.len() > 1 { text } else { format!("{} {text}", question_before(prompt)) };
            let kinds =
                [(&SURE, Self::Confirmation), (&EXTRA, Self::Extra), (&AGAIN, Self::Again), (&STOP, Self::Stop)];
            return Some(kinds.iter().find(|(words, _)| words.is_match(&asked)).map_or(Self::Confirmation, |it| it.1));
        }
        if PAUSE.is_match(&text) && (!WANTS_MORE.is_match(&text) || ENTER_GOES_ON.is_match(&text)) && !prompt.is_menu()
        {
            return Some(Self::Pause);
        }
        if EXTRA.is_match(&text) && prompt.entries.iter().any(|entry| entry.key == "0" || entry.key == "1") {
            return Some(Self::Extra);
        }
        (ASKS_NAME.is_match(&text) && !text.contains("file") && !prompt.is_menu()).then_some(Self::Name)
    }

    /// Its name in transcripts.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pause => "pause",
            Self::Extra => "extra",
            Self::Again | Self::Stop => "again",
            Self::Confirmation => "confirmation",
            Self::Name => "name",
        }
    }

    /// What to type, and what to try if the program asks again. `goes_on` says whether the run has more to do.
    /// Where the prompt shows no key, a word among the string `literals` of the program's source comes first.
    pub fn replies(self, prompt: &Prompt, goes_on: bool, literals: &[String]) -> Vec<String> {
        let affirms = match self {
            // A program that pauses by reading a character does not take Enter alone.
            Self::Pause => return vec![String::new(), "c".into()],
            Self::Name => return vec![NAME.into()],
            Self::Extra => false,
            Self::Again => goes_on,
            Self::Stop => !goes_on,
            Self::Confirmation => true,
        };
        let usual: &[&str] = if affirms { &["y", "yes", "1", "s"] } else { &["n", "no", "0", "2"] };
        let is_numbered = prompt.entries.iter().any(|entry| entry.key == "0" || entry.key == "1");
        let shown = key_for(prompt, affirms).or(is_numbered.then_some(usual[2]));
        let is_its_word = |text: &&str| answer(text) == Some(affirms);
        let shown = shown.or_else(|| literals.iter().map(String::as_str).find(is_its_word));
        let mut replies: Vec<String> = shown.iter().chain(usual).map(|reply| (*reply).to_owned()).collect();
        replies.dedup();
        replies
    }
}

/// Whether a text asks the player to set off a draw, as `Press Enter to roll` does.
pub fn asks_for_throw(text: &str) -> bool {
    THROW.is_match(&fold(text))
}

/// Whether a text speaks of another round, or of stopping.
pub fn speaks_of_going_on(text: &str) -> bool {
    let text = fold(text);
    AGAIN.is_match(&text) || STOP.is_match(&text)
}

/// The sentence before a prompt, if that is the question: `Play again?` before `Type y or n:`.
pub fn question_before(prompt: &Prompt) -> String {
    if prompt.lead.ends_with('?') { fold(&prompt.lead) } else { String::new() }
}

/// Whether a text is a yes or a no, in any language that the judge knows.
pub fn polarity(text: &str) -> Option<bool> {
    let word = fold(text.trim_matches(|c: char| !c.is_alphabetic()));
    [(Class::Affirmation, true), (Class::Negation, false)]
        .into_iter()
        .find_map(|(class, affirms)| lexicon::is(class, &word).then_some(affirms))
}

/// Whether a word that is typed as an answer says yes or no.
pub fn answer(word: &str) -> Option<bool> {
    match fold(word).as_str() {
        "y" | "yes" | "si" | "sim" => Some(true),
        "n" | "no" | "nao" => Some(false),
        _ => None,
    }
}

/// Whether one of a prompt's `entries` says yes or no. The `S` of `S/N` says yes, though an `S` alone says nothing.
pub fn polarity_among(entry: &Entry, entries: &[Entry]) -> Option<bool> {
    let has = |key: &str| entries.iter().any(|entry| entry.key.eq_ignore_ascii_case(key));
    let by_initial = || {
        let (yes, _) = [("s", "n"), ("j", "n"), ("e", "h")].into_iter().find(|(yes, no)| has(yes) && has(no))?;
        (entry.key.len() == 1 && entries.len() <= 3).then(|| entry.key.eq_ignore_ascii_case(yes))
    };
    entry.affirms().or_else(|| polarity(&entry.label)).or_else(|| polarity(&entry.key)).or_else(by_initial)
}

/// The key that a prompt shows for yes, or for no.
pub fn key_for(prompt: &Prompt, affirms: bool) -> Option<&str> {
    let entries = &prompt.entries;
    entries.iter().find(|entry| polarity_among(entry, entries) == Some(affirms)).map(|entry| entry.key.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_of_the_programs_own_gets_a_reply_in_its_terms() {
        for (text, reply) in [
            ("Press Enter to continue...", Some("")),
            ("Are you sure? (Y/N)", Some("Y")),
            ("Do you want to clear the screen?\n1. Yes\n2. No\nYour selection:", Some("2")),
            ("Enter 1 to clear the screen between boards, or 0 to keep it:", Some("0")),
            ("Deseja continuar? [S/N]", Some("S")),
            ("Do you want to quit? (y/n)", Some("n")),
            ("What is your name?", Some(NAME)),
            ("Type a number and press Enter:", None),
            ("Enter another number:", None),
            ("Do you want to swim or wait?", None),
        ] {
            let prompt = Prompt::read(&text.lines().map(str::to_owned).collect::<Vec<_>>());
            let replies = Aside::of(&prompt).map(|aside| aside.replies(&prompt, true, &[]));
            assert_eq!(replies.as_ref().map(|replies| replies[0].as_str()), reply, "{text}");
        }
    }
}

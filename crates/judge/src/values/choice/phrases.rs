//! Finds what each of a program's phrases means: by where it is printed, and by its words.

use std::collections::{BTreeMap, BTreeSet};

use super::{Choosing, Occasion, Phrase};
use crate::values::lexicon::Class;
use crate::values::meaning::{Contrast, Sense};
use crate::values::messages::{Demand, Message};
use crate::values::play;
use crate::values::read::Line;

impl Phrase<'_> {
    /// Whether `other` is what the program says for another outcome.
    fn has_sibling(&self, other: &Self) -> bool {
        !other.is_constant && !other.line.is_prompt && other.home != self.home && other.sense != self.sense
    }
}

impl Choosing<'_> {
    /// Finds the message in whose place each phrase stands most often, and the phrases that are always printed.
    pub(super) fn find_homes(&mut self) {
        let due = |occasion: &Occasion<'_>| occasion.wanted.iter().map(|(message, _)| *message).collect::<Vec<_>>();
        let varies = self.occasions.iter().any(|occasion| due(occasion) != due(&self.occasions[0]));
        let has_lists = self.occasions.iter().any(|occasion| occasion.wanted.len() > 1);
        let mut uses: Vec<BTreeMap<Option<usize>, usize>> = vec![BTreeMap::new(); self.phrases.len()];
        let mut repeats = vec![false; self.phrases.len()];
        for occasion in &self.occasions {
            let replies: Vec<usize> =
                occasion.printed.iter().map(|it| it.1).filter(|it| !self.phrases[*it].line.is_prompt).collect();
            let mut seen = BTreeSet::new();
            replies.iter().for_each(|phrase| repeats[*phrase] |= has_lists && !seen.insert(*phrase));
            if occasion.wanted.len() > 1 && replies.len() == occasion.wanted.len() {
                replies
                    .iter()
                    .zip(due(occasion))
                    .for_each(|(phrase, message)| *uses[*phrase].entry(Some(message)).or_default() += 1);
            } else {
                let message = occasion.wanted.first().map(|(message, _)| *message);
                occasion.printed.iter().for_each(|(_, phrase)| *uses[*phrase].entry(message).or_default() += 1);
            }
        }
        // A game may show its state before every move, as in `6 lives left`, and so in all rounds but the last.
        let goes_on = |at: &usize| self.results.reference.is_game() && !self.occasions[*at].ends_the_run();
        let during_play: BTreeSet<usize> = (0..self.occasions.len()).filter(goes_on).collect();
        let varies_in_play = during_play.iter().map(|at| due(&self.occasions[*at])).collect::<BTreeSet<_>>().len() > 1;
        for ((phrase, uses), repeats) in self.phrases.iter_mut().zip(uses).zip(repeats) {
            let is_everywhere = (varies && phrase.occasions.len() == self.occasions.len())
                || (varies_in_play && phrase.occasions == during_play);
            phrase.is_constant = is_everywhere && (!repeats || phrase.line.is_prompt);
            phrase.home =
                uses.iter().max_by_key(|(message, count)| (**count, **message)).and_then(|(message, _)| *message);
        }
    }

    /// The message that a phrase matches better than every other, and whether that match is certain.
    pub(super) fn meaning(&self, index: usize) -> Option<(usize, bool)> {
        let (phrase, messages) = (&self.phrases[index], &self.choice.messages);
        if let Some(same) = messages.iter().position(|message| message.sense == phrase.sense) {
            return Some((same, true));
        }
        // A message may be one sentence of a longer line, as in `You lose. The word was grape.`
        let is_said = |message: &usize| phrase.sentences.contains(&messages[*message].sense);
        if let [said] = (0..messages.len()).filter(is_said).collect::<Vec<_>>()[..]
            && phrase.home == Some(said)
            && !phrase.is_constant
            && !phrase.line.is_prompt
        {
            return Some((said, false));
        }
        if let Some(hint) = self.hint_in_place(phrase) {
            return Some((hint, false));
        }
        let due = || phrase.occasions.iter().flat_map(|at| &self.occasions[*at].wanted).map(|(message, _)| *message);
        let turns_down = phrase.line.has(Class::Refusal) && phrase.line.is_reply() && !phrase.is_constant;
        if let Some(refusal) = due().find(|message| {
            turns_down
                && messages[*message].refuses
                && phrase.home.is_none_or(|home| messages[home].demand != Demand::Meaning)
        }) {
            return Some((refusal, true));
        }
        let is_sibling = |other: &&Phrase<'_>| phrase.has_sibling(other);
        // If each message has a word that no other has, ignore any word that the program prints for two different
        // outcomes.
        let has_own_word = |a: &Message| {
            a.sense.claims.iter().any(|claim| messages.iter().filter(|b| b.sense.claims.contains(claim)).count() == 1)
        };
        let has_common_frame = messages.iter().all(has_own_word);
        let siblings = |pair: [usize; 2]| -> Vec<&Sense> {
            let all = self
                .phrases
                .iter()
                .filter(is_sibling)
                .filter(|other| other.home.is_none_or(|home| pair.contains(&home)) || has_common_frame);
            all.map(|other| &other.sense).collect()
        };
        let outcomes = messages.iter().filter(|message| message.demand == Demand::Meaning).count();
        let prompts = Sense::of(&self.prompts(), &self.results.reference.slots);
        let speaks_for = |wanted: usize| {
            let mut is_clear = true;
            for rival in (0..messages.len()).filter(|rival| *rival != wanted) {
                let is_only_rival = messages.len() == 2
                    || (outcomes == 2 && [wanted, rival].iter().all(|it| messages[*it].demand == Demand::Meaning));
                let (others, (a, b)) = (siblings([wanted, rival]), (&messages[wanted].sense, &messages[rival].sense));
                let is_unique = |stem: &str| messages.iter().filter(|it| it.sense.mentions(stem)).count() == 1;
                let contrast = Contrast {
                    own: &phrase.sense,
                    others: &others,
                    is_only_rival,
                    is_unique: &is_unique,
                    prompts: &prompts,
                };
                let (pro, con) = (contrast.evidence(a, b), contrast.evidence(b, a));
                let needs_proof = messages[rival].demand == Demand::Meaning
                    || outcomes < 2
                    || messages[wanted].demand != Demand::Meaning;
                if con > pro || (needs_proof && pro == con) {
                    return None;
                }
                is_clear &= con == 0;
            }
            Some((wanted, is_clear))
        };
        // Fall back on tone. If only one message is negative, a negative phrase that is printed only for that outcome
        // matches it. The same holds for the only message that reports success.
        let by_tone = || {
            let home = phrase.home.filter(|_| phrase.line.is_reply() && !phrase.is_constant)?;
            let is_only =
                |has: &dyn Fn(&Message) -> bool| (0..messages.len()).all(|it| has(&messages[it]) == (it == home));
            let denies = phrase.sense.says_no && messages.len() > 2 && is_only(&|it| it.sense.says_no);
            let succeeds = phrase.line.has(Class::Success)
                && !phrase.sense.says_no
                && is_only(&|it| it.reports_success && !it.sense.says_no);
            let is_at_home = phrase
                .occasions
                .iter()
                .all(|at| self.occasions[*at].wanted.iter().any(|(message, _)| *message == home));
            ((denies || succeeds) && is_at_home).then_some((home, false))
        };
        let (wanted, is_clear) = (0..messages.len()).find_map(speaks_for).or_else(by_tone)?;
        self.confirm(phrase, wanted, is_clear)
    }

    /// The hint of a game that a phrase gives, if the program prints it only where that hint is due. `Higher` by itself
    /// could be either hint, but a program that says it after every low guess, and only then, is played rightly.
    fn hint_in_place(&self, phrase: &Phrase<'_>) -> Option<usize> {
        let home = phrase.home.filter(|_| !phrase.is_constant)?;
        let is_due = |at: &usize| self.occasions[*at].wanted.iter().any(|(message, _)| *message == home);
        let points_alike = self.choice.messages[home].says_too_low? == play::says_too_low(&phrase.line.text)?;
        (points_alike && phrase.occasions.iter().all(is_due)).then_some(home)
    }

    /// The meaning `wanted`, unless the phrase's other words, or the places where it is printed, cast doubt on it.
    fn confirm(&self, phrase: &Phrase<'_>, wanted: usize, is_clear: bool) -> Option<(usize, bool)> {
        let messages = &self.choice.messages;
        let outcomes = messages.iter().filter(|message| message.demand == Demand::Meaning).count();
        let is_sibling = |other: &&Phrase<'_>| phrase.has_sibling(other);
        let sense = &messages[wanted].sense;
        let is_new = |stem: &str| messages.iter().all(|message| !message.sense.mentions(stem));
        let is_usual = |stem: &str| self.phrases.iter().filter(is_sibling).any(|other| other.sense.mentions(stem));
        let new_words = phrase.sense.claims.iter().filter(|(stem, _)| is_new(stem));
        let is_plain = new_words.clone().all(|(stem, _)| is_usual(stem));
        let is_alone_and_shared = messages.len() > 1
            || (phrase.sense.shared(sense) > 0 && (is_plain || sense.shared(&phrase.sense) == sense.claims.len()));
        let says_both = phrase.sense.claims.iter().any(|(stem, denied)| {
            sense.mentions(stem)
                && phrase.sense.claims.contains(&(stem.clone(), !denied))
                && sense.claims.last().is_some_and(|it| it.0 == *stem)
        });
        let only_denies = phrase.sense.says_no && !phrase.sense.says_yes && phrase.sense.claims.iter().all(|it| it.1);
        let claims_success =
            phrase.sense.contradicts(sense) || (phrase.line.has(Class::Success) && !phrase.sense.says_no);
        let is_telling = |stem: &str| messages.iter().filter(|it| it.sense.mentions(stem)).count() == 1;
        let has_same_tone = (messages[wanted].reports_success && phrase.line.has(Class::Success))
            || (messages[wanted].refuses && phrase.line.has(Class::Refusal));
        let replaces_telling_word = (phrase.sense.replaced_word(sense))
            .is_some_and(|[dropped, added]| is_telling(dropped) && !is_usual(added) && !has_same_tone);
        let denies_telling_word = phrase.sense.contradicts(sense)
            && phrase.sense.claims.iter().any(|(stem, denied)| {
                is_telling(stem)
                    && sense.claims.contains(&(stem.clone(), !denied))
                    && sense.shared(&phrase.sense) == sense.claims.len()
            });
        let denies_a_win = self.results.reference.is_game() && messages[wanted].is_good_news() && phrase.sense.says_no;
        let may_be_reversed = says_both
            || denies_a_win
            || replaces_telling_word
            || denies_telling_word
            || (messages[wanted].refuses && claims_success && !phrase.line.has(Class::Refusal))
            || phrase.sense.has_opposite_of(sense)
            || (phrase.sense.contradicts(sense) && (messages.len() == 1 || (only_denies && outcomes > 2)))
            || self.drops_what_is_said_of_a_party(wanted, &phrase.sense);
        let is_always_due = || {
            phrase.occasions.iter().all(|at| self.occasions[*at].wanted.iter().any(|(message, _)| *message == wanted))
        };
        // A prompt, or a line that is always printed, must say the message plainly to be taken for it.
        let is_plain_outcome = is_clear && is_plain && messages[wanted].demand == Demand::Meaning;
        let holds_as_prompt = !phrase.line.is_prompt || is_plain_outcome || is_always_due();
        let has_last_word = sense.claims.last().is_some_and(|it| phrase.sense.mentions(&it.0));
        let holds_as_constant = !phrase.is_constant || (is_plain && !phrase.line.is_prompt && has_last_word);
        let is_credible = holds_as_prompt && holds_as_constant && is_alone_and_shared && !may_be_reversed;
        // Where a game is over, `You win` leaves no doubt, whatever else the line says.
        let announces_it = self.results.reference.is_game()
            && sense.claims.len() > 1
            && phrase.sense.claims.windows(sense.claims.len()).any(|claims| claims == sense.claims)
            && phrase.occasions.iter().all(|at| self.occasions[*at].ends_the_run());
        is_credible.then_some((wanted, is_clear && (is_plain || announces_it)))
    }

    /// The first prompts of the reference.
    fn prompts(&self) -> Vec<&Line> {
        self.occasions[0].round.expected.lines.iter().filter(|line| line.is_prompt).take(10).collect()
    }

    /// Whether the phrase `own` names a party but omits what is said of it. In `Red wins` and `Blue wins`, the words
    /// that differ only name the inputs. So `Red loses` must not match `Red wins` by the word `Red` alone.
    fn drops_what_is_said_of_a_party(&self, wanted: usize, own: &Sense) -> bool {
        let prompts: Vec<Sense> =
            self.prompts().iter().map(|line| Sense::of(&[line], &self.results.reference.slots)).collect();
        let sense = &self.choice.messages[wanted].sense;
        self.choice.messages.iter().map(|rival| &rival.sense).filter(|rival| *rival != sense).any(|rival| {
            let names = |a: &Sense, b: &Sense| {
                prompts.iter().any(|prompt| {
                    a.beyond(b).any(|it| prompt.mentions(&it.0)) && !b.beyond(a).any(|it| prompt.mentions(&it.0))
                })
            };
            let mut shared = sense
                .claims
                .iter()
                .filter(|claim| rival.claims.contains(claim) && !prompts.iter().any(|it| it.mentions(&claim.0)))
                .peekable();
            names(sense, rival)
                && names(rival, sense)
                && shared.peek().is_some()
                && shared.all(|(stem, _)| !own.mentions(stem))
        })
    }
}

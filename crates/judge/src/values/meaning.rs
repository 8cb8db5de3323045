//! What a student's message means, as far as its words tell.

use super::english::{self, Sense};

/// What a student's message means, beside the reference's.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Meaning {
    Same,
    Other,
    Unknown,
}

/// What `own` means by its words. `classes` are all the reference's messages here; `idle` claims tell nothing.
pub fn by_words(own: &Sense, wanted: &Sense, classes: &[&Sense], idle: &[(String, bool)]) -> Meaning {
    let rivals: Vec<&Sense> = classes.iter().copied().filter(|class| !class.agrees_with(wanted)).collect();
    let claims: Vec<_> = own.claims.iter().filter(|claim| !idle.contains(claim)).collect();
    let flipped = |claim: &(String, bool)| (claim.0.clone(), !claim.1);
    let is_telling = |claim: &(String, bool)| rivals.is_empty() || !classes.iter().all(|class| class.has(claim));
    let for_it = claims.iter().filter(|claim| wanted.has(claim) && is_telling(claim)).count();
    let for_rival = claims.iter().any(|claim| !wanted.has(claim) && rivals.iter().any(|rival| rival.has(claim)));
    // "Not a valid choice" and "Invalid choice" deny the same, though only the first reaches "choice".
    let is_prefixed = |sense: &Sense| !sense.words.iter().any(|word| english::is_polar(word));
    let denies_alike = for_it > 0 && own.says_no && wanted.says_no && is_prefixed(own) != is_prefixed(wanted);
    let denies_it = !denies_alike
        && claims.iter().any(|claim| wanted.has(&flipped(claim)) && !wanted.has(claim) && is_telling(&flipped(claim)));
    let denies_rival =
        rivals.len() == 1 && claims.iter().any(|claim| rivals[0].has(&flipped(claim)) && !wanted.mentions(&claim.0));
    let has_new_words = claims.iter().any(|claim| !classes.iter().any(|class| class.mentions(&claim.0)));
    let fits_rival_better = rivals
        .iter()
        .any(|rival| claims.iter().filter(|claim| rival.has(claim) && is_telling(claim)).count() >= for_it);
    let is_yes_or_no = rivals.len() == 1 && rivals[0].says_no != wanted.says_no;
    match () {
        () if own.words == wanted.words => Meaning::Same,
        () if own.words == [&wanted.words[..], &wanted.words].concat() => Meaning::Other,
        () if rivals.iter().any(|rival| rival.words == own.words) => Meaning::Other,
        () if own.says_yes && own.says_no && own.claims.is_empty() => Meaning::Other,
        () if own.claims.is_empty() && wanted.claims.is_empty() && own.says_no != wanted.says_no => Meaning::Other,
        () if for_rival && (for_it == 0 || !has_new_words) => Meaning::Other,
        () if own.refuses && wanted.refuses && !rivals.iter().any(|rival| rival.refuses) => Meaning::Same,
        () if for_rival => Meaning::Unknown,
        () if denies_it => {
            if has_new_words {
                Meaning::Unknown
            } else {
                Meaning::Other
            }
        }
        // With no rival to tell them by, "has passed the course" shares much with "has failed the course".
        () if rivals.is_empty()
            && has_new_words
            && wanted.claims.iter().any(|claim| !own.has(claim) && !idle.contains(claim)) =>
        {
            Meaning::Unknown
        }
        () if for_it > 0 && !fits_rival_better => Meaning::Same,
        () if denies_rival => Meaning::Same,
        () if is_yes_or_no && (own.says_yes != own.says_no) && (claims.is_empty() || own.says_yes) => {
            if own.says_no == wanted.says_no { Meaning::Same } else { Meaning::Other }
        }
        () => Meaning::Unknown,
    }
}

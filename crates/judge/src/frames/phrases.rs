//! Recognises the reference's phrases in a submission's text, however they are wrapped, joined or slightly reworded.
//!
//! Only words count here, in lower case, and all numbers are alike. First each phrase is sought whole; then the
//! stretch of lines most like some phrase is taken for it. So a message is always taken for the phrase that it is
//! nearest to, and a wrong message is never a near miss of the right one.

use std::collections::HashSet;
use std::ops::Range;

use super::tokens::{Kind, tokens};
use super::{Frame, PROMPT, QUESTION, TEXT};

/// How like a phrase some lines must be to be taken for it.
const RECOGNISABLE: f64 = 0.5;
/// Lines are searched in runs of about this many words, and a longer line is left as plain text.
const RUN: usize = 600;
/// The most phrases that are learnt; further ones are found by the assignment's patterns alone.
const MOST: usize = 400;
const NUMBER: &str = "#";

#[derive(Debug, Clone)]
struct Phrase {
    name: String,
    words: Vec<String>,
    lines: usize,
}

/// All that the reference is known to say.
#[derive(Debug, Clone, Default)]
pub struct Phrases {
    /// Longest first.
    named: Vec<Phrase>,
    /// Lines that have no name, and so are no near miss of a phrase.
    plain: HashSet<Vec<String>>,
}

struct Word {
    text: String,
    line: usize,
    start: usize,
}

fn loose(text: &str) -> impl Iterator<Item = (usize, String)> {
    tokens(text).filter_map(|token| match token.kind {
        Kind::Word => Some((token.start, token.text.to_lowercase())),
        Kind::Number => Some((token.start, NUMBER.to_owned())),
        _ => None,
    })
}

fn words(text: &str) -> Vec<String> {
    loose(text).map(|(_, word)| word).take(RUN).collect()
}

/// How alike two texts are in their words, from 0 to 1. Numbers do not count.
pub fn likeness(a: &str, b: &str) -> f64 {
    let only_words = |text: &str| words(text).into_iter().filter(|word| word != NUMBER).collect::<Vec<_>>();
    alike(&only_words(a), &only_words(b).iter().map(String::as_str).collect::<Vec<_>>())
}

/// The share of both lists that a common subsequence covers. A misspelt word counts nearly in full.
fn alike(a: &[String], b: &[&str]) -> f64 {
    let weight = |x: &str, y: &str| match x == y {
        true if x == NUMBER => 0.75,
        true => 1.0,
        false if x.len().min(y.len()) < 3 || x.as_bytes()[0] != y.as_bytes()[0] || x.len().abs_diff(y.len()) > 2 => 0.0,
        false if strsim::osa_distance(x, y) <= 1 + x.len() / 7 => 0.9,
        false => 0.0,
    };
    let mut row = vec![0.0_f64; b.len() + 1];
    for x in a {
        let mut diagonal = 0.0_f64;
        for (at, y) in b.iter().enumerate() {
            let best = (diagonal + weight(x, y)).max(row[at]).max(row[at + 1]);
            diagonal = std::mem::replace(&mut row[at + 1], best);
        }
    }
    2.0 * row[b.len()] / (a.len() + b.len()).max(1) as f64
}

impl Phrases {
    /// Learns a frame of the reference.
    pub fn learn(&mut self, frame: &Frame) {
        if frame.name == TEXT || frame.name == QUESTION {
            return self.plain.extend(frame.lines.iter().map(|line| words(line)));
        }
        let words = words(&frame.text());
        let is_new = self.named.iter().all(|phrase| phrase.words != words);
        if is_new && words.len() < RUN && self.named.len() < MOST && words.iter().any(|word| word != NUMBER) {
            let at = self.named.partition_point(|phrase| phrase.words.len() >= words.len());
            self.named.insert(at, Phrase { name: frame.name.clone(), words, lines: frame.lines.len() });
        }
    }

    /// Cuts `lines` into the phrases found in them, and frames of plain text.
    pub fn recognise(&self, lines: Vec<String>) -> Vec<Frame> {
        if self.named.is_empty() {
            return vec![Frame::new(TEXT, lines)];
        }
        let (mut frames, mut run, mut run_words) = (Vec::new(), Vec::new(), Vec::new());
        for line in lines {
            let found: Vec<(usize, String)> = loose(&line).take(RUN + 1).collect();
            let is_plain = found.is_empty() || found.len() > RUN || self.is_plain(&found);
            if is_plain || run_words.len() > RUN {
                self.cut_run(&std::mem::take(&mut run), &std::mem::take(&mut run_words), &mut frames);
            }
            match frames.last_mut() {
                Some(Frame { phrase: None, lines, .. }) if is_plain => lines.push(line),
                _ if is_plain => frames.push(Frame::new(TEXT, vec![line])),
                _ => {
                    run_words.extend(found.into_iter().map(|(start, text)| Word { text, line: run.len(), start }));
                    run.push(line);
                }
            }
        }
        self.cut_run(&run, &run_words, &mut frames);
        frames
    }

    fn is_plain(&self, line: &[(usize, String)]) -> bool {
        !self.plain.is_empty() && self.plain.contains(&line.iter().map(|(_, word)| word.clone()).collect::<Vec<_>>())
    }

    fn cut_run(&self, lines: &[String], words: &[Word], frames: &mut Vec<Frame>) {
        let texts: Vec<&str> = words.iter().map(|word| word.text.as_str()).collect();
        let mut claims = self.whole(&texts);
        let mut free: Vec<Range<usize>> = gaps(&claims, words.len());
        while let Some(gap) = free.pop() {
            if let Some((span, phrase)) = self.nearest(words, &texts, gap.clone()) {
                free.extend([gap.start..span.start, span.end..gap.end]);
                claims.push((span, Some(phrase)));
            }
        }
        claims.sort_by_key(|(span, _)| span.start);
        widen_to_lines(&mut claims, words);
        claims.extend(gaps(&claims, words.len()).into_iter().map(|gap| (gap, None)));
        claims.sort_by_key(|(span, _)| span.start);
        for (span, phrase) in claims {
            let name = phrase.map_or(TEXT, |phrase| &self.named[phrase].name);
            frames.push(Frame { phrase, ..Frame::new(name, excerpt(lines, words, span)) });
        }
    }

    /// Where phrases stand word for word, in order.
    fn whole(&self, texts: &[&str]) -> Vec<Claim> {
        let (mut claims, mut at) = (Vec::new(), 0);
        while at < texts.len() {
            let starts_here =
                |phrase: &Phrase| texts.get(at..at + phrase.words.len()).is_some_and(|here| phrase.words == here);
            // A prompt of one or two words, such as `Your move`, may also occur in instructions. So it counts only at
            // the end of the output.
            let stands_alone = |phrase: &Phrase| {
                let rest = &texts[at + phrase.words.len()..];
                phrase.name != PROMPT || phrase.words.len() > 2 || rest.is_empty()
            };
            let found = self.named.iter().position(|phrase| starts_here(phrase) && stands_alone(phrase));
            let length = found.map_or(1, |phrase| self.named[phrase].words.len());
            claims.extend(found.map(|phrase| (at..at + length, Some(phrase))));
            at += length;
        }
        claims
    }

    /// The stretch of whole lines within `gap` that is most like some phrase.
    fn nearest(&self, words: &[Word], texts: &[&str], gap: Range<usize>) -> Option<(Range<usize>, usize)> {
        let starts_line = |at: &usize| *at == gap.start || words[at - 1].line != words[*at].line;
        let breaks: Vec<usize> = gap.clone().filter(starts_line).chain([gap.end]).collect();
        let mut best: Option<(f64, Range<usize>, usize)> = None;
        for (index, phrase) in self.named.iter().enumerate().filter(|(_, phrase)| phrase.name != PROMPT) {
            let shared =
                texts[gap.clone()].iter().filter(|text| phrase.words.iter().any(|word| word == **text)).count();
            if shared * 5 < phrase.words.len() {
                continue;
            }
            for (first, &start) in breaks.iter().enumerate() {
                for &end in breaks[first + 1..].iter().take(2 * phrase.lines + 1) {
                    if !(phrase.words.len().div_ceil(3)..=phrase.words.len() * 3).contains(&(end - start)) {
                        continue;
                    }
                    let likeness = alike(&phrase.words, &texts[start..end]);
                    // A long phrase goes first, so that a short one is not found inside it.
                    let worth = likeness * (1.0 + (phrase.lines - 1) as f64);
                    if likeness >= RECOGNISABLE && best.as_ref().is_none_or(|(most, ..)| worth > *most) {
                        best = Some((worth, start..end, index));
                    }
                }
            }
        }
        best.map(|(_, span, phrase)| (span, phrase))
    }
}

/// A stretch of words, and the phrase that it is taken for.
type Claim = (Range<usize>, Option<usize>);

/// The stretches of `0..length` that no claim covers. The claims are in order.
fn gaps(claims: &[Claim], length: usize) -> Vec<Range<usize>> {
    let starts = std::iter::once(0).chain(claims.iter().map(|(span, _)| span.end));
    let ends = claims.iter().map(|(span, _)| span.start).chain([length]);
    starts.zip(ends).map(|(start, end)| start..end).filter(|gap| !gap.is_empty()).collect()
}

/// Extends each claim over the unclaimed words on its first and last line. Those then count as extra words of that
/// phrase.
fn widen_to_lines(claims: &mut [Claim], words: &[Word]) {
    for at in 0..claims.len() {
        let floor = at.checked_sub(1).map_or(0, |before| claims[before].0.end);
        let ceiling = claims.get(at + 1).map_or(words.len(), |(next, _)| next.start);
        let span = &mut claims[at].0;
        while span.start > floor && words[span.start - 1].line == words[span.start].line {
            span.start -= 1;
        }
        while span.end < ceiling && words[span.end].line == words[span.end - 1].line {
            span.end += 1;
        }
    }
}

/// The text of some words, with all that follows them up to the next word.
fn excerpt(lines: &[String], words: &[Word], span: Range<usize>) -> Vec<String> {
    let (first, last) = (&words[span.start], &words[span.end - 1]);
    let mut text = lines[first.line..=last.line].to_vec();
    if let Some(next) = words.get(span.end).filter(|next| next.line == last.line) {
        text[last.line - first.line].truncate(next.start);
    }
    if span.start > 0 && words[span.start - 1].line == first.line {
        text[0].drain(..first.start);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cut(text: &str) -> Vec<(String, Option<usize>, String)> {
        let mut phrases = Phrases::default();
        let known = [
            ("error", "That square is not empty. Please retry."),
            ("error", "That square is off the board. Please retry."),
            ("score", "Score: 4"),
            (PROMPT, "1. Your move: "),
        ];
        for (name, line) in known {
            phrases.learn(&Frame::new(name, vec![line.into()]));
        }
        let frames = phrases.recognise(text.lines().map(str::to_owned).collect());
        frames.into_iter().map(|frame| (frame.name.clone(), frame.phrase, frame.text())).collect()
    }

    #[test]
    fn phrases_are_found_when_joined_wrapped_or_reworded() {
        let names =
            |text: &str| cut(text).into_iter().map(|(name, _, text)| format!("{name}={text}")).collect::<Vec<_>>();
        assert_eq!(names("Score: 12  3. Your move: "), ["score=Score: 12  ", "prompt=3. Your move: "]);
        assert_eq!(
            names("That square is\nnot empty. Please retry."),
            ["error=That square is\nnot empty. Please retry."]
        );
        assert_eq!(names("debug x\nYour score is 7"), ["text=debug x", "score=Your score is 7"]);
    }

    #[test]
    fn a_message_is_taken_for_the_phrase_it_is_nearest_to() {
        let phrase = |text: &str| cut(text)[0].1;
        assert_eq!(phrase("That sqaure is not empty. Try again."), phrase("That square is not empty. Please retry."));
        assert_ne!(
            phrase("That square is off the board. Try again."),
            phrase("That square is not empty. Please retry.")
        );
    }
}

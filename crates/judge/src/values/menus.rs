//! Finds the lines that answer no input: greetings, and the menus that go with a prompt.

use std::collections::{HashMap, HashSet};

use super::lexicon::Class;
use super::read::Run;
use super::template::hash;

/// What a run prints before it reads any input, if it reads any.
fn opening(run: &Run) -> HashSet<String> {
    run.lines.iter().take_while(|line| line.step == 0 && run.last_step > 0).map(|line| line.text.clone()).collect()
}

/// Gives slots of their own to a line that opens every run before any input. So the first `Amount due: 50` is wording,
/// though the later ones are results.
pub fn part_openings(runs: &mut [Run]) {
    let common =
        runs.iter().map(opening).reduce(|all, next| &all & &next).filter(|_| runs.len() > 1).unwrap_or_default();
    for line in
        runs.iter_mut().flat_map(|run| &mut run.lines).filter(|line| line.step == 0 && common.contains(&line.text))
    {
        line.values.iter_mut().for_each(|value| value.slot = hash((value.slot, "opening")));
    }
}

/// Sets `is_menu` on fixed lines that answer no input. They are printed before any input, or together with a prompt:
/// either each time that it is asked, or only the first time in each run.
pub fn mark_menus(runs: &mut [Run]) {
    // For each prompt, the steps that ask it for the first time in their run, and those that ask it again.
    let mut asked: HashMap<u64, [usize; 2]> = HashMap::new();
    let mut beside: HashMap<(u64, &str), [usize; 2]> = HashMap::new();
    for run in runs.iter() {
        let mut seen = HashSet::new();
        for lines in run.lines.chunk_by(|a, b| a.step == b.step) {
            let Some(prompt) = run.prompt(lines[0].step) else { continue };
            // Skip a final prompt such as `Play again?`. The `You win!` before it may appear in every case, but it is a
            // reply to the move and not a menu.
            if lines[0].step == run.last_step && !run.draws.is_empty() && !seen.contains(&prompt.shape) {
                continue;
            }
            let again = usize::from(!seen.insert(prompt.shape));
            asked.entry(prompt.shape).or_default()[again] += 1;
            let texts: HashSet<&str> = lines.iter().map(|line| &*line.text).collect();
            texts.into_iter().for_each(|text| beside.entry((prompt.shape, text)).or_default()[again] += 1);
        }
    }
    let goes_with = |((prompt, _), [first, again]): &(&(u64, &str), &[usize; 2])| {
        let asked = asked[prompt];
        *first == asked[0] && asked[0] + asked[1] > 1 && (*again == asked[1] || (*again == 0 && asked[0] > 1))
    };
    let menus: HashSet<String> = beside.iter().filter(goes_with).map(|((_, text), _)| (*text).to_owned()).collect();
    for run in runs {
        let opening = opening(run);
        for line in run.lines.iter_mut().filter(|line| !line.is_prompt && !line.is_figure) {
            let is_fixed = line.values.iter().all(|value| value.is_literal);
            // A complaint may have a prompt of its own, as in `Invalid, try again: `.
            let is_complaint = line.has(Class::Refusal) && line.text.ends_with([',', '.', '!']);
            line.is_menu = is_fixed && (opening.contains(&line.text) || (menus.contains(&line.text) && !is_complaint));
        }
    }
}

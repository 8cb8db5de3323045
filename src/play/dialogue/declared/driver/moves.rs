//! How the player follows a game of marks, such as tic-tac-toe. Once the game has begun, a program that waits is
//! assumed to want a move, whatever its prompt says.

use super::Driver;
use crate::frames::board;
use crate::frames::dialogue::prompt::Prompt;
use crate::model::transcript::Rule;
use crate::play::Choice;
use crate::play::dialogue::declared::customs::REMATCH;
use crate::play::dialogue::declared::dialect::Role;
use crate::play::dialogue::declared::guess;
use crate::play::dialogue::declared::{notation, roles};
use crate::play::dialogue::search::Guess;

impl Driver<'_> {
    /// The input that asks for a move, if the last intention was one and the program is followed on its board.
    pub(super) fn game_in_play(&self) -> Option<usize> {
        let (game, _) = self.follower.game.as_ref().filter(|_| self.dialect.on_board)?;
        self.last.map(|last| last.input).filter(|input| *input == game.input)
    }

    /// The possible roles of a prompt that follows a move. The list is empty if the game is over.
    pub(super) fn roles_in_play(&self, prompt: &Prompt, moves: usize) -> Vec<Guess<Role>> {
        let Some((_, customs)) = &self.follower.game else { return Vec::new() };
        let same = || self.dialect.prompts.iter().filter(|met| met.signature == prompt.signature);
        if let Some(met) = same().find(|met| met.place.playing || met.role == Role::Asks(moves)) {
            return vec![Guess::worded(met.role.clone(), 0)];
        }
        // A move that changes nothing counts as stalled only once the board is known. Before that, the notation is
        // probably wrong, and trying ways to go on would waste trial runs.
        let stalled = self.dialect.layout.is_some() && !self.moved;
        let text = prompt.text();
        let mut ruled = roles::by_rule(&self.follower.assignment.reply_rules, prompt);
        ruled.extend(roles::by_custom([&customs.pause, &customs.mark], prompt));
        let mut guesses = Vec::new();
        if ruled.is_empty() {
            let named = |at: &usize| *at != moves && self.follower.dialogue.inputs[*at].is_named_in(&text);
            let offers = REMATCH.is_match(&text) || prompt.is_menu();
            if let Some(other) = (0..self.follower.dialogue.inputs.len()).find(named).filter(|_| offers) {
                return vec![Guess::worded(Role::Asks(other), 0)];
            }
            let reopens = !prompt.signature.is_empty() && same().next().is_some();
            if reopens || REMATCH.is_match(&text) || self.is_done() {
                return Vec::new();
            }
            if prompt.is_menu() {
                guesses.extend(prompt.entries.iter().map(|entry| Guess::blind(roles::own_menu(&entry.key), 0)));
            } else {
                ruled.push(Role::Asks(moves));
            }
        }
        ruled.extend([Role::Asks(moves), Role::Aside { name: customs.pause.name.clone(), reply: String::new() }]);
        guesses.extend((0..).zip(ruled).map(|(cost, role)| Guess::worded(role, cost)));
        guesses.truncate(if stalled { usize::MAX } else { 1 });
        guesses
    }

    /// Types the next line of a move, unless the program has made the move or refused it.
    pub(super) fn go_on_with_move(&mut self, prompt: &Prompt, moves: usize) -> Option<Choice> {
        let (mut open, intention) = (self.open.take().filter(|_| !self.moved)?, self.last?);
        let input = &self.follower.dialogue.inputs[moves];
        let later = self.dialect.later.entry((moves, open.typed)).or_default();
        if self.dialect.layout.is_none() {
            later.insert(prompt.signature.clone());
        } else if !later.iter().any(|known| ends_alike(known, &prompt.signature)) {
            let line = self.dialect.forms.get(&moves)?.lines.get(open.typed)?;
            let [field] = guess::mentions(input, prompt.sentences.last()?)[..] else { return None };
            notation::holes(line).find(|hole| input.fields[field].name == **hole)?;
        }
        let line = open.lines[open.typed].clone();
        open.typed += 1;
        self.open = (open.typed < open.lines.len()).then_some(open);
        Some(self.choice(line, Rule::Continues(intention.line.clone())))
    }

    /// The reply to a question that each player is asked in turn.
    pub(super) fn in_turn(&mut self, name: &str, reply: String) -> String {
        let Some((game, customs)) = self.follower.game.as_ref().filter(|_| self.dialect.on_board) else { return reply };
        let is_first = match self.standing.as_ref().filter(|_| self.game_in_play().is_some()) {
            Some(cells) => board::marks(game.shape, cells).count().is_multiple_of(2),
            None => self.answered.insert(name.to_owned()) || !self.answered.remove(name),
        };
        customs.second(&reply).filter(|_| !is_first).cloned().unwrap_or(reply)
    }
}

/// Whether a prompt is a `known` one, perhaps with a complaint before it.
fn ends_alike(known: &str, signature: &str) -> bool {
    known == signature || (!known.is_empty() && signature.ends_with(known))
}

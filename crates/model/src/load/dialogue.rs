//! Finds the mistakes in a `[dialogue]` table and its scripts before anything runs.

use std::collections::BTreeSet;

use super::existing;
use crate::assignment::intention::{self, Fault, INVALID, REACH};
use crate::assignment::{Assignment, Dialogue, DialogueInput, Goal, Name, cell_numbers};
use crate::support::error::{Error, Result};

/// Checks all that an assignment says about its dialogue.
pub fn check(assignment: &Assignment) -> Result<()> {
    let Some(dialogue) = &assignment.dialogue else { return Ok(()) };
    let check = Check { assignment, dialogue };
    let table = Name::found_in(&assignment.text, "[dialogue");
    check.that(!dialogue.inputs.is_empty(), &table, "the dialogue has no input", "add a [[dialogue.input]]")?;
    check.names(dialogue.inputs.iter().map(|input| &input.name))?;
    check.names(dialogue.goals.iter().map(|goal| &goal.name))?;
    dialogue.illustration.iter().try_for_each(|cells| check.grid(&table.renamed("illustration"), cells))?;
    dialogue.inputs.iter().try_for_each(|input| check.input(input))?;
    dialogue.goals.iter().enumerate().try_for_each(|(at, goal)| check.goal(at, goal))?;
    for case in assignment.cases.values() {
        for (step, line) in (1..).zip(&case.script) {
            intention::parse(dialogue, line, step, dialogue.goals.len()).map_err(|(message, help)| {
                let path = assignment.root.join("cases").join(format!("{}.in", case.name));
                Error::input(format!("{}, line {step}: {message}", path.display())).help(help)
            })?;
        }
    }
    Ok(())
}

struct Check<'a> {
    assignment: &'a Assignment,
    dialogue: &'a Dialogue,
}

impl Check<'_> {
    fn that(&self, holds: bool, at: &Name, message: &str, help: &str) -> Result<()> {
        if holds { Ok(()) } else { Err(self.assignment.error_at(at, message).help(help)) }
    }

    fn placed<T>(&self, at: &Name, result: std::result::Result<T, Fault>) -> Result<T> {
        result.map_err(|(message, help)| self.assignment.error_at(at, message).help(help))
    }

    fn names<'n>(&self, mut names: impl Iterator<Item = &'n Name>) -> Result<()> {
        let mut taken = BTreeSet::from([REACH, INVALID, "then", "aside", ""]);
        names.try_for_each(|name| {
            let fit = name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)) && taken.insert(name.as_str());
            let help = "choose one word that is not used yet, and none of `reach`, `invalid`, `then` and `aside`";
            self.that(fit, name, &format!("`{name}` cannot be a name here"), help)
        })
    }

    fn known_input(&self, name: &Name) -> Result<&DialogueInput> {
        let inputs = &self.dialogue.inputs;
        self.placed(name, intention::find("input", name, inputs.iter().map(|input| &input.name))).map(|at| &inputs[at])
    }

    fn grid(&self, at: &Name, cells: &str) -> Result<()> {
        let shape = self.assignment.frames.iter().find_map(|frame| frame.grid.as_ref());
        let fits = shape.is_some_and(|shape| shape.rows * shape.columns == cell_numbers(cells).count());
        let help = "give a number for each cell of the first [[frame]] that has a `grid`";
        self.that(fits, at, &format!("the cells of `{at}` do not fill a grid"), help)
    }

    fn input(&self, input: &DialogueInput) -> Result<()> {
        let DialogueInput { name, options, fields, .. } = input;
        let message = format!("the input `{name}` needs either options or fields");
        self.that(
            options.is_empty() != fields.is_empty(),
            name,
            &message,
            "give it `option = [...]` or `field = [...]`",
        )?;
        self.names(options.iter().map(|option| &option.name).chain(fields.iter().map(|field| &field.name)))?;
        options.iter().filter_map(|option| option.then.as_ref()).try_for_each(|then| self.known_input(then).map(drop))
    }

    fn goal(&self, at: usize, goal: &Goal) -> Result<()> {
        let name = &goal.name;
        let evidence = goal.grid.is_some() || goal.prints.is_some() || goal.asks.is_some() || goal.past.is_some();
        let message = format!("nothing shows that the goal `{name}` is reached");
        self.that(evidence || goal.ends, name, &message, "add `grid`, `prints`, `asks`, `past` or `ends`")?;
        let message = format!("the goal `{name}` has no way");
        self.that(!goal.ways.is_empty(), name, &message, "add `ways = [{ do = \"...\" }]`")?;
        goal.grid.iter().try_for_each(|cells| self.grid(name, cells))?;
        goal.asks.iter().chain(&goal.past).try_for_each(|input| self.known_input(input).map(drop))?;
        for way in &goal.ways {
            for line in way.script.split(';') {
                self.placed(&way.script, intention::parse(self.dialogue, line, 1, at))?;
            }
            for (name, path) in &way.files {
                let plain = !name.contains('/') && !["", ".", ".."].contains(&name.as_str());
                self.that(plain, path, &format!("`{name}` is not a file's name"), "give a name without a folder")?;
                existing(self.assignment, path)?;
            }
        }
        Ok(())
    }
}

//! Grades a program that does nothing, to tell the instructor if the rubric gives points away.

use std::collections::BTreeSet;

use super::Grader;
use crate::build::names;
use crate::languages::Language;
use crate::model::points::Points;
use crate::model::results::Submission;
use crate::support::error::Result;
use crate::support::escape;
use crate::support::files::{File, Files};

/// The instructor is warned if the empty program earns more than 1 / `PARTS` of the points.
const PARTS: i64 = 5;

impl Grader {
    /// A warning if a program that does nothing earns more than a fifth of the points that are graded automatically.
    pub fn check_empty_program(&self) -> Result<Option<String>> {
        let result = self.grade_empty_program()?;
        let automatic = || self.assignment.items.iter().zip(&result.items).filter(|(item, _)| !item.by_hand);
        let most: Points = automatic().map(|(item, _)| item.points).sum();
        let score = result.score.unwrap_or_default();
        if score <= most.share(1, PARTS) {
            return Ok(None);
        }
        let earning = automatic().filter(|(_, earned)| earned.score > Some(Points::ZERO));
        let items: Vec<String> = earning.map(|(item, _)| escape::quote(&item.id)).collect();
        Ok(Some(format!(
            "a program that does nothing earns {score} of {most} points, in {}; give the criteria that it passes cases \
             that show some work, or `needs` that name a criterion which it fails",
            items.join(", ")
        )))
    }

    pub fn grade_empty_program(&self) -> Result<Submission> {
        let files = self.empty_program()?;
        Ok(self.grade_build(&files, self.build(&files)?, None)?.result)
    }

    /// The files of the model solution, and all that are required, with nothing in them.
    fn empty_program(&self) -> Result<Files> {
        let build = &self.assignment.build;
        let model = self.model()?.unwrap_or_default();
        let mut names: BTreeSet<&String> = model.keys().collect();
        let is_there = |name: &&String| model.keys().any(|own| names::base(own) == names::base(name));
        names.extend(
            build
                .require
                .iter()
                .chain(self.assignment.suites.values().flat_map(|it| &it.expects))
                .filter(|name| !is_there(name)),
        );
        let emptied = |name: &String| {
            let is_makefile = names::base(name).eq_ignore_ascii_case("makefile");
            let file = match (Language::of(name), model.get(name)) {
                (Some(language), _) if build.driver.is_empty() => File::new(language.empty_program(name)),
                (None, Some(makefile)) if is_makefile => makefile.clone(),
                _ => File::new(""),
            };
            (name.clone(), file)
        };
        let files: Files = names.into_iter().map(emptied).collect();
        let is_accepted = |language| Language::set_in(build).is_none_or(|demanded| demanded == language);
        if build.run.is_some() || files.keys().filter_map(|name| Language::of(name)).any(is_accepted) {
            return Ok(files);
        }
        Ok(Files::from([match Language::set_in(build) {
            Some(language) => {
                let name = language.main_file();
                let file = File::new(language.empty_program(&name));
                (name, file)
            }
            // A shell script needs no compiler, and the assignment accepts any language.
            None => ("main".into(), File::new("#!/bin/sh\n")),
        }]))
    }
}

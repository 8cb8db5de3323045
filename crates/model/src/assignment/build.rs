//! The `build` settings of `assignment.toml`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Switch;
use crate::points::Points;

/// A language that is built with no configuration.
// Only its name is known here. The harness has the list of languages, checks the name, and adds the list to the schema.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Language")]
pub struct LanguageName(pub String);

/// How a submission becomes a program. With nothing said, its language is recognised and it is built the usual way.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BuildSettings {
    /// The one language that is accepted.
    pub language: Option<LanguageName>,
    /// Names of files that a submission must hold, in any folder and any letter case.
    pub require: Vec<String>,
    /// What it costs if a required file has another name and only one can be meant. By default 0; with `false`, it is
    /// not graded.
    pub misnamed: Option<Switch<Points>>,
    /// Files or folders of the assignment. Each file takes the place of the student's file of that name, or is added.
    pub replace: Vec<String>,
    /// Files or folders of the assignment. Each file is added if the student has none of that name.
    pub supply: Vec<String>,
    /// Files or folders of the assignment that hold the program's `main`, which calls the student's code.
    pub driver: Vec<String>,
    /// Names of the C or C++ files that are linked with the driver. By default, all that have no `main`.
    pub link: Vec<String>,
    /// More arguments for the compiler of `language`; if that is not given, for the C and C++ compilers.
    pub flags: Vec<String>,
    /// A shell command that builds the submission, in place of the usual way.
    pub command: Option<String>,
    /// The command that starts the program, such as `./game` or `node game.js`.
    pub run: Option<String>,
    /// `language` says what `flags` are for, and demands nothing.
    #[serde(skip)]
    pub any_language: bool,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub calls: Option<super::Calls>,
}

impl BuildSettings {
    /// What a misnamed file costs; `None` if it is not graded.
    pub fn misnamed_cost(&self) -> Option<Points> {
        self.misnamed.map_or(Some(Points::ZERO), |cost| cost.on().copied())
    }

    /// The names of files that students are expected to hand in.
    pub fn expected_names(&self) -> Vec<String> {
        let names = self.require.iter().chain(&self.link).map(|name| name.rsplit('/').next().unwrap_or(name).into());
        names.collect::<std::collections::BTreeSet<String>>().into_iter().collect()
    }

    /// What applies to a reference that is built like a submission: all but the demands on language and files.
    pub fn for_reference(&self) -> Self {
        Self { require: Vec::new(), any_language: true, ..self.clone() }
    }

    /// `run`, split as a shell would.
    pub fn run_words(&self) -> Vec<String> {
        self.run.as_deref().and_then(shlex::split).unwrap_or_default()
    }
}

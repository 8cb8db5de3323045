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

/// How submissions are built. By default, the language is recognised and no setting is needed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BuildSettings {
    /// The only language that is accepted.
    pub language: Option<LanguageName>,
    /// Names of files that a submission must have. They may be in any folder and any letter case.
    pub require: Vec<String>,
    /// The points that a student loses if a required file has another name, and only one file can be meant. The default
    /// is 0. With `false`, such a file is not graded.
    pub misnamed: Option<Switch<Points>>,
    /// Your files or folders. Each file replaces the student's file of that name, or is added if they have none.
    pub replace: Vec<String>,
    /// Your files or folders. Each file is added only if the student has none of that name.
    pub supply: Vec<String>,
    /// Your files or folders that hold `main` and call the student's code.
    pub driver: Vec<String>,
    /// Names of the student's C or C++ files to link with the driver. The default is all that have no `main`.
    pub link: Vec<String>,
    /// More arguments for the compiler of `language`. Without `language`, they go to the C and C++ compilers.
    pub flags: Vec<String>,
    /// A shell command that builds the submission, in place of the usual build.
    pub command: Option<String>,
    /// The command that starts the program, such as `./game` or `ruby main.rb`.
    pub run: Option<String>,
    /// With `true`, `language` only says which compiler gets `flags`, and other languages are accepted.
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

    /// The settings for building the reference. They are those of a submission, but no language or file is required.
    pub fn for_reference(&self) -> Self {
        Self { require: Vec::new(), any_language: true, ..self.clone() }
    }

    /// `run`, split as a shell would.
    pub fn run_words(&self) -> Vec<String> {
        self.run.as_deref().and_then(shlex::split).unwrap_or_default()
    }
}

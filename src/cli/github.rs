//! The flags that `test` and `check` share for GitHub Actions.

use std::path::PathBuf;

use clap::builder::FalseyValueParser;

#[derive(clap::Args)]
pub struct GithubArgs {
    /// Append a Markdown summary to this file [default: $GITHUB_STEP_SUMMARY]
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,
    /// Print annotations for GitHub Actions
    #[arg(long, env = "GITHUB_ACTIONS", hide_env_values = true, value_parser = FalseyValueParser::new())]
    pub annotations: bool,
}

impl GithubArgs {
    /// The file that takes the summary, if one is wanted.
    pub fn summary(&self) -> Option<PathBuf> {
        let of_step = || std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()).map(PathBuf::from);
        self.summary.clone().or_else(of_step)
    }
}

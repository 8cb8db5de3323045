//! The text of `framegrade --help`. clap lists commands under one heading, so the grouped list is written here.

/// Each heading of the help, with its commands.
pub const COMMANDS_BY_JOB: [(&str, &[&str]); 6] = [
    ("Start here", &["init", "check", "grade"]),
    ("Write and hand out an assignment", &["record", "handout", "publish", "bundle"]),
    ("Finish grading a class", &["desk", "play", "regrade", "export", "keep-answers", "merge"]),
    ("Keep your solution and its snapshots in step", &["test", "review"]),
    ("Find what your cases miss", &["audit", "probe"]),
    ("Look after framegrade itself", &["doctor", "cache", "completions", "corpus"]),
];

const CLOSING: &str = "Run `framegrade COMMAND --help` for a command's arguments.\n\
    Exit codes: 0 success, 1 lost points or a difference, 2 a wrong call or a bad assignment,\n\
    3 a fault of the grader.";

pub fn group_by_job(command: clap::Command) -> clap::Command {
    let (header, literal) = (*command.get_styles().get_header(), *command.get_styles().get_literal());
    let width = command.get_subcommands().map(|it| it.get_name().len()).max().unwrap_or(0);
    let mut list = String::new();
    for (job, names) in COMMANDS_BY_JOB {
        list += &format!("{header}{job}:{header:#}\n");
        for name in names {
            let about = command.find_subcommand(name).and_then(clap::Command::get_about).cloned().unwrap_or_default();
            list += &format!("  {literal}{name:width$}{literal:#}  {about}\n");
        }
        list.push('\n');
    }
    command.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{list}{header}Options:{header:#}\n{{options}}\n\n{CLOSING}\n"
    ))
}

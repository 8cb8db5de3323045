//! Detects a download from an unknown LMS, so that it is not mistaken for a plain class, in which each name is a
//! student's id.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::{inside, most};
use crate::course::intake::node::Node;
use crate::support::error::{Error, Result};

/// A file of this name says that a folder is a plain class, whatever it looks like.
pub const PLAIN_MARK: &str = ".plain";

/// Whether a file is an LMS's list of what it packed.
pub fn is_listing(name: &str) -> bool {
    static FORM: LazyLock<Regex> = LazyLock::new(|| {
        let form = r"(?i)^(index|(ims)?manifest|metadata|grades|scores|submissions)\.(html?|xml|json|ya?ml|csv|xlsx?)$";
        Regex::new(form).expect("a valid pattern")
    });
    FORM.is_match(name)
}

/// Fails if the names of `children` look like an LMS's, and so should not be used as student ids.
pub fn refuse(children: &[Node], path: &Path) -> Result<()> {
    let Some((example, sign)) = sign(children) else { return Ok(()) };
    let message = format!("{} looks like a download, but of no LMS that framegrade knows", path.display());
    Err(Error::input(format!("{message}: `{}` {sign}", example.name)).help(format!(
        "name a folder that holds one file or folder for each student, named by their id; \
         if this is one, put an empty file named {PLAIN_MARK} in it"
    )))
}

type Test<'a> = &'a dyn Fn(&Node) -> bool;

fn sign(children: &[Node]) -> Option<(&Node, &'static str)> {
    static FORMS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        [
            r"(20[0-9]{2}[-_.]?[01][0-9][-_.]?[0-3][0-9]|[0-3]?[0-9][-_.][0-3]?[0-9][-_.]20[0-9]{2})[-_ T]+[0-2][0-9][-_.:h]?[0-5][0-9]",
            r"(?i)(^|.[-_ ])(attempt|revision|version|submission|try|upload|versuch|abgabe)[-_ #]*[0-9]{1,2}($|[^0-9])",
            r"[-_ (][0-9]{4,}|[0-9]{4,}[-_ ]",
        ]
        .map(|form| Regex::new(form).expect("a valid pattern"))
    });
    let [timed, attempt, numbered] = &*FORMS;
    let lists =
        |nodes: &[Node], ending: &str| nodes.iter().any(|node| is_listing(&node.name) && node.name.ends_with(ending));
    let is_attempt = |node: &Node| node.is_folder() && (attempt.is_match(&node.name) || timed.is_match(&node.name));
    let holds_attempts = |node: &Node| {
        let held = inside(node);
        !held.is_empty() && held.iter().all(is_attempt)
    };
    // `submission_1` could be a student's id. `one_attempt_1` could not, since a name stands before the word.
    let names_attempt = |node: &Node| attempt.captures(&node.name).is_some_and(|found| !found[1].is_empty());
    let holds_people = |node: &Node| {
        let held = inside(node);
        let people = held.iter().filter(|node| node.is_folder() && node.name.contains([',', '@', '(']));
        children.len() == 1 && people.count() > 1
    };
    let listed = ["html", "xml", "json"].iter().any(|ending| lists(children, ending));
    let signs: [(Test, _); 5] = [
        (&|node| timed.is_match(&node.name), "holds the time of an attempt"),
        (&names_attempt, "holds the number of an attempt"),
        (&holds_attempts, "holds a folder for each attempt"),
        (&holds_people, "holds several people's folders"),
        (
            &|node| listed && numbered.is_match(&node.name),
            "holds an LMS's number, and a list of the files lies beside it",
        ),
    ];
    let some = &children[..children.len().min(50)];
    let (test, sign) = signs.into_iter().find(|(test, _)| most(some, test))?;
    Some((some.iter().find(|child| test(child))?, sign))
}

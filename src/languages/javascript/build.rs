//! Finds the file to run, and checks the syntax of all that it imports.

use std::collections::BTreeSet;

use super::NO_SETTINGS;
use crate::build::choose::{self, Script};
use crate::build::job::Job;
use crate::build::program::Start;
use crate::build::{Language, Made, Tried, Work, names};
use crate::languages::syntax::{Node, Unit};
use crate::support::escape::shorten;
use crate::support::files::{File, Files};

pub fn build<'a>(work: &mut Work<'a>) -> Tried<Made> {
    let sources = choose::sources(work.merged, Language::JavaScript);
    let mut files: Files = sources.iter().map(|&name| (name.into(), File::new(work.text(name)))).collect();
    let parse = |&name: &&'a str| Unit::new(name, files[name].text(), Language::JavaScript).ok();
    let units: Vec<Option<Unit>> = sources.iter().map(parse).collect();
    let read = |(&name, unit): (&&'a str, &Option<Unit>)| Script {
        name,
        size: files[name].bytes.len(),
        imports: unit.as_ref().map(|unit| imported(unit, &sources)).unwrap_or_default(),
        only_defines: unit.as_ref().is_some_and(|unit| unit.root().parts().all(only_defines)),
    };
    let scripts: Vec<Script> = sources.iter().zip(&units).map(read).collect();
    let Some(main) = choose::script(work, &scripts) else {
        return Ok(Err("There is no JavaScript file to run.".into()));
    };

    let packages = work.merged.files.iter().filter(|(name, _)| names::base(name) == "package.json");
    files.extend(packages.map(|(name, file)| (name.clone(), File::new(file.text()))));
    // Node 22 sees by itself that a `.js` file is a module. Older releases need a `package.json`, and so does `--check`.
    let is_used = |unit: &&Unit| work.outcome.sources.contains(&unit.name) && names::has_extension(&unit.name, &["js"]);
    let used: Vec<&Unit> = units.iter().flatten().filter(is_used).collect();
    if !used.is_empty() && used.into_iter().all(is_module) {
        files.entry("package.json".into()).or_insert_with(|| File::new(r#"{ "type": "module" }"#));
    }
    let (node, flags) = (work.builder.toolchain.of(Language::JavaScript)?, Language::JavaScript.flags(work.settings));
    for name in &work.outcome.sources {
        let job = Job::new(&node).env(NO_SETTINGS.0, NO_SETTINGS.1).reserving_address_space().args(flags);
        let done = job.args(["--no-warnings", "--check", &names::argument(name)]).run(work.builder, &files)?;
        if !done.ok {
            return Ok(Err(as_compiler_error(name, &done.output).unwrap_or_else(|| done.why())));
        }
    }
    Ok(Ok(Made { files, start: Start::Entry { entry: main.into(), flags: flags.to_vec() } }))
}

fn is_module(unit: &Unit) -> bool {
    unit.root().parts().any(|statement| statement.is(&["import_statement", "export_statement"]))
}

/// Which of `sources` a file imports. `require("./lib")` may mean `lib`, `lib.js` or `lib/index.js`.
fn imported(unit: &Unit, sources: &[&str]) -> BTreeSet<usize> {
    let find = |module: String| {
        let path = names::normal(&format!("{}{module}", names::folder(&unit.name)))?;
        ["", ".js", "/index.js"].iter().find_map(|end| sources.iter().position(|name| *name == format!("{path}{end}")))
    };
    let modules = unit.nodes().flat_map(|node| unit.syntax.imports(node));
    modules.filter(|module| module.starts_with('.')).filter_map(find).collect()
}

/// Whether a top-level statement calls nothing but `require`, outside the functions and classes that it defines.
fn only_defines(statement: Node) -> bool {
    let is_run = |call: &Node| !call.ancestors().any(Node::is_function);
    let mut calls = statement.walk().filter(|node| node.kind() == "call_expression").filter(is_run);
    calls.all(|call| !call.syntax().imports(call).is_empty())
}

/// Node prints `FILE:LINE`, the line, a mark under the place and then the error. This puts the error first, as
/// compilers do, and leaves out Node's own stack.
fn as_compiler_error(name: &str, output: &str) -> Option<String> {
    let mut lines = output.lines();
    let number: usize = lines.next()?.rsplit_once(':')?.1.parse().ok()?;
    let shown: String = lines.by_ref().take(2).map(|line| format!("\n    {}", shorten(line, 200))).collect();
    let error = output.lines().find(|line| line.starts_with("SyntaxError"))?;
    Some(format!("{name}:{number}: error: {}{}", shorten(error, 200), shown.trim_end()))
}

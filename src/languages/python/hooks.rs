//! What runs before a Python program: our start-up file, and a fork server.

use crate::build::{Builder, Program, shim};
use crate::sandbox::{InterpreterServer, Launch, Shortcut};
use crate::support::error::Result;

/// The first runs before every program, and imports the others when they are needed.
const START_UP: [(&str, &str); 3] = [
    ("sitecustomize.py", include_str!("support/sitecustomize.py")),
    ("framegrade_draws.py", include_str!("support/framegrade_draws.py")),
    ("framegrade_processes.py", include_str!("support/framegrade_processes.py")),
];

/// Pins the clock and the random numbers of every Python that `program` starts.
pub fn pin(builder: &Builder, program: &mut Program) -> Result<()> {
    let folder = builder.holding(&START_UP)?;
    program.set(&[("PYTHONPATH", &folder.to_string_lossy()), ("PYTHONUTF8", "1"), ("PYTHONDONTWRITEBYTECODE", "1")]);
    // Warnings belong to the build; they are not the program's output.
    program.set(&[("PYTHONNOUSERSITE", "1"), ("PYTHON_COLORS", "0"), ("PYTHONWARNINGS", "ignore")]);
    program.set(&[("OPENBLAS_NUM_THREADS", "1")]);
    program.launch.readable.push(folder);
    program.seeded.extend(["FRAMEGRADE_SEED", "PYTHONHASHSEED"]);
    Ok(())
}

/// Lets the Python command in `launch` run its script in a process forked from a fork server, if the sandbox allows
/// that.
pub fn use_fork_server(builder: &Builder, launch: &mut Launch) -> Result<()> {
    const SOURCE: &str = include_str!("support/fork_server.py");
    if builder.sandbox.takes(Shortcut::PythonForkServer)
        && let Some(library) = shim::FOR_TOOLS.library(builder)?
    {
        let script = builder.holding(&[("fork_server.py", SOURCE)])?.join("fork_server.py");
        launch.interpreter_server =
            Some(InterpreterServer { shared: launch.argv.len(), server_files: vec![script, library] });
    }
    Ok(())
}

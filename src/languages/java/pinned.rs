//! Redirects a Java program's calls for the time and for random numbers to `FramegradePinned.java`.
//!
//! The JVM cannot use the preloaded library that fixes these for compiled programs, so the program's class files are
//! rewritten. In a class file each call names its exact target, however the source spelt it: with a static import, as
//! `System::nanoTime`, or beside a student's own class called `Random`.

use super::class_file::{ClassFile, Method};
use crate::build::Builder;
use crate::support::error::Result;
use crate::support::files::{File, Files};

const CLASS: &str = "framegrade/FramegradePinned";
const SOURCE: &str = include_str!("support/FramegradePinned.java");

/// `classes` with those calls replaced, and our own classes if there are any such calls.
pub fn pin(builder: &Builder, mut classes: Files) -> Result<Files> {
    let may_be_pinned = |called: &Method| our_name(called).is_some_and(|name| SOURCE.contains(&format!(" {name}(")));
    let mut callers = Vec::new();
    for (name, file) in classes.iter().filter(|(name, _)| !name.starts_with("framegrade/Framegrade")) {
        let class = ClassFile::read(&file.bytes).filter(|class| class.called().any(|called| may_be_pinned(&called)));
        callers.extend(class.map(|class| (name, class)));
    }
    if callers.is_empty() {
        return Ok(classes);
    }
    let mut changed = super::build::compile_own(builder, "FramegradePinned.java", SOURCE)?;
    let ours = changed.get(&format!("{CLASS}.class")).and_then(|file| ClassFile::read(&file.bytes));
    let ours: Vec<Method> = ours.map(|class| class.defined).unwrap_or_default();
    let replacement = |called: &Method, has_receiver: bool| {
        let name = our_name(called)?;
        let receiver = if has_receiver { format!("L{};", called.class) } else { String::new() };
        let parameters = format!("({receiver}{})", called.descriptor.strip_prefix('(')?.split_once(')')?.0);
        ours.iter().find(|method| method.name == name && method.descriptor.starts_with(&parameters)).cloned()
    };
    for (name, class) in callers {
        changed.extend(class.redirected(replacement).map(|bytes| (name.clone(), File::new(bytes))));
    }
    classes.extend(changed);
    Ok(classes)
}

/// What our class calls a method of Java's library: `Math_random` for `Math.random`, and `Date_new` for `new Date`.
fn our_name(called: &Method) -> Option<String> {
    let class = called.class.strip_prefix("java/")?.rsplit('/').next()?;
    Some(format!("{class}_{}", if called.is_constructor() { "new" } else { &called.name }))
}

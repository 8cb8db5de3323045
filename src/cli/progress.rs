//! The progress bar of the commands that take long.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar after its message. It shows at a terminal only, until it is dropped.
pub fn bar(message: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left").expect("a valid template");
    ProgressBar::no_length().with_style(style).with_message(message).with_finish(ProgressFinish::AndClear)
}

/// A callback that moves `bar`. It gets how many are done, and how many there are.
pub fn of(bar: &ProgressBar) -> impl Fn(usize, usize) + Sync {
    |done, all| {
        bar.update(|state| {
            state.set_len(all as u64);
            state.set_pos(done as u64);
        })
    }
}

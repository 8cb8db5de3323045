//! The progress bar of the commands that take long.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar after its message. It shows at a terminal only, until it is dropped.
pub fn bar(message: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left").expect("a valid template");
    ProgressBar::no_length().with_style(style).with_message(message).with_finish(ProgressFinish::AndClear)
}

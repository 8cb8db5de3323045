//! A case's script. Each line is a trial, such as `flood 9x9 mines=6 click=4,4`; `#` starts a comment.

use super::super::board::Size;
use super::super::grid::At;
use super::RULES;
use super::table::Rule;

/// A rule and the board to try it on.
#[derive(Clone, Copy)]
pub struct Trial {
    /// The line of the script, from 1.
    pub step: usize,
    pub check: &'static str,
    pub rule: Rule,
    pub size: Size,
    /// The first click: the middle, unless the line has `click=X,Y`.
    pub click: At,
    /// The word `flags`: try the rule with flags on the board.
    pub flags: bool,
    /// The word `extra`: the trial leans on another item's feature, and passes if that is missing or crashes.
    pub extra: bool,
}

impl Default for Trial {
    fn default() -> Self {
        Self {
            step: 0,
            check: "",
            rule: |_| Ok(()),
            size: Size::default(),
            click: At(0, 0),
            flags: false,
            extra: false,
        }
    }
}

pub fn parse(lines: &[String]) -> Result<Vec<Trial>, String> {
    let meant = (1..).zip(lines).map(|(step, line)| (step, line.split('#').next().unwrap_or("").trim()));
    let trials = meant.filter(|(_, line)| !line.is_empty());
    trials.map(|(step, line)| trial(step, line).map_err(|cause| format!("line {step} of the case: {cause}"))).collect()
}

fn trial(step: usize, line: &str) -> Result<Trial, String> {
    let mut words = line.split_whitespace();
    let name = words.next().unwrap_or("");
    let Some(&(check, rule)) = RULES.iter().find(|(check, _)| *check == name) else {
        let known: Vec<&str> = RULES.iter().map(|(check, _)| *check).collect();
        return Err(format!("there is no rule `{name}`; choose from: {}", known.join(", ")));
    };
    let usage = || format!("write `{name} WxH mines=M`, and after it any of `click=X,Y`, `flags` and `extra`");
    let size = size(words.next(), words.next()).ok_or_else(usage)?;
    let middle = At((size.width / 2).into(), (size.height / 2).into());
    let mut trial = Trial { step, check, rule, size, click: middle, flags: false, extra: false };
    for word in words {
        match word {
            "flags" => trial.flags = true,
            "extra" => trial.extra = true,
            _ => trial.click = word.strip_prefix("click=").and_then(|at| pair(at, ',')).ok_or_else(usage)?,
        }
    }
    match size.check() {
        _ if check == "set-limits" => Ok(trial),
        Err(cause) => Err(format!("this board has {cause}")),
        Ok(()) if size.contains(trial.click) => Ok(trial),
        Ok(()) => Err(format!("the click {} is outside the board; count from 0", trial.click)),
    }
}

fn size(sides: Option<&str>, mines: Option<&str>) -> Option<Size> {
    let At(width, height) = pair(sides?, 'x')?;
    Size::new(width, height, mines?.strip_prefix("mines=")?.parse().ok()?)
}

fn pair(text: &str, between: char) -> Option<At> {
    let (first, second) = text.split_once(between)?;
    Some(At(first.parse().ok()?, second.parse().ok()?))
}

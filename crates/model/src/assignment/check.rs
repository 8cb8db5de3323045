//! What a criterion checks. Each variant carries only what its check needs.

use super::{Meaning, Name, OutsideCheck, Pattern, SourceRule, Take};

/// A criterion's check after loading. [`Aspect`](super::Aspect) documents what the variants mean.
#[derive(Debug, Clone)]
pub enum Check {
    Turns,
    Values,
    Errors,
    Exit,
    Extra,
    File(Name),
    Frames(FramesCheck),
    Grid(GridCheck),
    Meaning(MeaningCheck),
    Verdict(String),
    Source(SourceRule),
    Warnings,
    Memory,
    /// What each line of a `.calls` case returns, throws and prints.
    Calls,
    /// The whole output of a `batch` case, but for its prompts.
    Output,
    Suite(OutsideCheck),
    Lint(OutsideCheck),
}

/// A check of frames of text.
#[derive(Debug, Clone)]
pub struct FramesCheck {
    pub part: TextPart,
    pub frames: Vec<Name>,
    pub take: Take,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TextPart {
    Text,
    Message,
    Number,
}

/// A check of grids.
#[derive(Debug, Clone)]
pub struct GridCheck {
    pub part: GridPart,
    pub grids: Vec<Name>,
    pub take: Take,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GridPart {
    Layout,
    Cells,
    Settled,
    Steps,
}

/// A check of what a program does in a `[dialogue]`, whatever its wording.
#[derive(Debug, Clone)]
pub struct MeaningCheck {
    pub meaning: Meaning,
    pub words: Option<Pattern>,
    pub unless: Option<Pattern>,
}

impl Check {
    /// Whether this check runs the program on cases.
    pub fn has_cases(&self) -> bool {
        !matches!(self, Self::Source(_) | Self::Warnings | Self::Suite(_) | Self::Lint(_))
    }

    /// Whether this check is decided from transcripts alone.
    pub fn is_played(&self) -> bool {
        self.has_cases() && !matches!(self, Self::Memory)
    }

    /// The file that the program must write.
    pub fn file(&self) -> Option<&Name> {
        if let Self::File(name) = self { Some(name) } else { None }
    }

    /// The frames that it names.
    pub fn frames(&self) -> &[Name] {
        match self {
            Self::Frames(FramesCheck { frames, .. }) | Self::Grid(GridCheck { grids: frames, .. }) => frames,
            _ => &[],
        }
    }
}

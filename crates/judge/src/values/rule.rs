//! The rules by which a result is judged wrong or raises a question for the instructor. Each rule is described here
//! with an example, and `tests/corpus` has sample programs that it decides.

use crate::model::results::Mistake;

/// Why a result did not pass.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rule {
    /// The value is not the reference's: `Volume: 3.00` for `Volume: 3.38`.
    WrongValue,
    /// Nothing that the program prints holds the value.
    MissingValue,
    /// The program gives a second answer, or a list has too many items: `Mean: 14` above `Mean: 7`.
    ExtraValue,
    /// Extra output beside the right answer may be harmless: a table goes on to 12 where the reference's stops at 10.
    ExtraOutput,
    /// Where no label tells values apart, only their order can: `9 2` for `2 9`.
    WrongOrder,
    /// Each value stands under the other's label: `min: 9, max: 2`.
    SwappedLabels,
    /// The values are right, but nothing shows that their labels are: `top: 9, bottom: 2` for `min: 2, max: 9`.
    UnknownLabels,
    /// Another constant, way to round or letter case explains the difference, and the task may allow it: `78.50` for `78.54`.
    NearValue,
    /// Words, or nothing, stand where the reference prints 0, and may mean the same: `Free` for `Fee: 0.00`.
    ZeroInWords,
    /// The message is the one for another outcome: `odd` where `even` is due.
    WrongMessage,
    /// The program says nothing here that it does not say elsewhere.
    MissingMessage,
    /// No evidence shows what the words mean: `Up` for `Too low`.
    UnknownMessage,
    /// Input that is refused has no result: `Price: -25.00` after `Invalid count`.
    ResultAfterRefusal,
    /// The program crashed or had to be stopped.
    Crash,
    /// The program ends where it should read on, or reads on where it should end.
    WrongEnding,
    /// The program starts over where the reference is told to quit, and offers no way to quit. The task may allow that.
    CannotBeQuit,
    /// Output that never changes, or only repeats the input, is right by chance if at all: always `32.0`.
    NoWork,
}

impl Rule {
    pub const ALL: [Self; 17] = [
        Self::WrongValue,
        Self::MissingValue,
        Self::ExtraValue,
        Self::ExtraOutput,
        Self::WrongOrder,
        Self::SwappedLabels,
        Self::UnknownLabels,
        Self::NearValue,
        Self::ZeroInWords,
        Self::WrongMessage,
        Self::MissingMessage,
        Self::UnknownMessage,
        Self::ResultAfterRefusal,
        Self::Crash,
        Self::WrongEnding,
        Self::CannotBeQuit,
        Self::NoWork,
    ];

    /// Its name in results.
    pub fn name(self) -> &'static str {
        match self {
            Self::WrongValue => "wrong-value",
            Self::MissingValue => "missing-value",
            Self::ExtraValue => "extra-value",
            Self::ExtraOutput => "extra-output",
            Self::WrongOrder => "wrong-order",
            Self::SwappedLabels => "swapped-labels",
            Self::UnknownLabels => "unknown-labels",
            Self::NearValue => "near-value",
            Self::ZeroInWords => "zero-in-words",
            Self::WrongMessage => "wrong-message",
            Self::MissingMessage => "missing-message",
            Self::UnknownMessage => "unknown-message",
            Self::ResultAfterRefusal => "result-after-refusal",
            Self::Crash => "crash",
            Self::WrongEnding => "wrong-ending",
            Self::CannotBeQuit => "cannot-be-quit",
            Self::NoWork => "no-work",
        }
    }

    /// Whether it is the rule that found `mistake`.
    pub fn found(self, mistake: &Mistake) -> bool {
        mistake.rule.as_deref() == Some(self.name())
    }

    /// Whether it only raises a question, which the instructor settles.
    pub fn asks(self) -> bool {
        matches!(
            self,
            Self::ExtraOutput
                | Self::UnknownLabels
                | Self::NearValue
                | Self::ZeroInWords
                | Self::UnknownMessage
                | Self::CannotBeQuit
        )
    }
}

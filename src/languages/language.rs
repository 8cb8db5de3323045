//! [`Language`] names one of the languages in the list, and dereferences to its [`Support`].

use std::fmt;

use super::{Language, Support};
use crate::model::assignment::{BuildSettings, LanguageName};

/// Makes the enum `Language` of the list.
macro_rules! list {
    ($($name:ident => $support:expr,)*) => {
        /// A language that is built with no configuration.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
        pub enum Language {
            $($name,)*
        }

        impl Language {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            fn support(self) -> &'static dyn Support {
                match self {
                    $(Self::$name => &$support,)*
                }
            }
        }
    };
}
pub(super) use list;

impl std::ops::Deref for Language {
    type Target = dyn Support;
    fn deref(&self) -> &Self::Target {
        self.support()
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.about().title)
    }
}

impl Language {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied()
    }

    /// The language of a source file by its name. A header has none.
    pub fn of(name: &str) -> Option<Self> {
        Self::all().find(|language| language.owns(name))
    }

    /// The language in which a header is read.
    pub fn of_header(name: &str) -> Option<Self> {
        Self::all().find(|language| language.has_header(name))
    }

    /// The language in which a source or a header is parsed, if its syntax can be read.
    pub fn to_parse(name: &str) -> Option<Self> {
        Self::of(name).or_else(|| Self::of_header(name)).filter(|language| language.syntax().is_some())
    }

    /// The language that an assignment means by `name`, in any letter case.
    pub fn named(name: &LanguageName) -> Option<Self> {
        Self::all().find(|language| language.about().names.iter().any(|own| own.eq_ignore_ascii_case(&name.0)))
    }

    /// What an assignment calls it.
    pub fn name(self) -> LanguageName {
        LanguageName(self.about().names[0].into())
    }

    /// A name for a program's only file.
    pub fn main_file(self) -> String {
        format!("Main.{}", self.about().extensions[0])
    }

    /// The language that `settings` name, whether they demand it or not.
    pub fn set_in(settings: &BuildSettings) -> Option<Self> {
        settings.language.as_ref().and_then(Self::named)
    }

    /// The language that a submission must be in.
    pub fn demanded_by(settings: &BuildSettings) -> Option<Self> {
        Self::set_in(settings).filter(|_| !settings.any_language)
    }

    /// The extra arguments for its compiler.
    pub fn flags(self, settings: &BuildSettings) -> &[String] {
        let is_meant = Self::set_in(settings).map_or(self.about().takes_flags_by_default, |meant| meant == self);
        if is_meant { &settings.flags } else { &[] }
    }

    /// Whether files in the two languages can be parts of one program.
    pub fn mixes_with(self, other: Self) -> bool {
        self == other || self.also_builds() == Some(other) || other.also_builds() == Some(self)
    }

    /// The languages for which `holds` is true, as in "C, C++ or Java".
    pub fn any_of(holds: impl Fn(Self) -> bool) -> String {
        let mut titles: Vec<&str> = Self::all().filter(|&one| holds(one)).map(|one| one.about().title).collect();
        titles.sort_unstable();
        match titles.split_last() {
            Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
            _ => titles.concat(),
        }
    }

    /// The languages whose syntax can be read, in the same form.
    pub fn any_with_syntax() -> String {
        Self::any_of(|language| language.syntax().is_some())
    }
}

/// Whether a file is one that sources include, by its name.
pub fn is_header(name: &str) -> bool {
    Language::of_header(name).is_some()
}

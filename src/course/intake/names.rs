//! Classifies file names as litter, source or archive, and normalises the names of files and people.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::languages::{Language, is_header};

/// Folders that tools make. `target` and virtual environments of any name are known by what is in them, too.
const TOOL_FOLDERS: &str = "__macosx __pycache__ node_modules target venv cmakefiles nbproject ipch xcuserdata";
const TOOL_FOLDER_ENDINGS: &str = ".dsym .xcodeproj .xcworkspace .tlog .egg-info";
const LITTER_ENDINGS: &str = "~ .swp .swo .bak .orig .tmp :zone.identifier";
/// Build products and recordings: large, and of no use to a build.
const BULK_ENDINGS: &str = ".o .pyc .pdb .ilk .idb .gch .pch .ipch .sdf .suo .iml .mp4 .mov .mkv .avi .webm";
/// Source files beside those of the languages that are built with no configuration.
const OTHER_SOURCE_ENDINGS: &str = ".sh";
const ARCHIVE_ENDINGS: &str = ".tar.gz .tar.bz2 .tar.xz .tar.zst .zip .tar .tgz .tbz2 .txz .gz .bz2 .xz .zst .rar .7z";

fn ending(name: &str, endings: &'static str) -> Option<&'static str> {
    let ends = |end: &&str| {
        name.len()
            .checked_sub(end.len())
            .and_then(|at| name.get(at..))
            .is_some_and(|tail| tail.eq_ignore_ascii_case(end))
    };
    endings.split(' ').find(ends)
}

/// A stored name as text, with accents composed. Bytes that are not UTF-8 are read as Windows-1252.
pub(super) fn decode(raw: &[u8]) -> String {
    match str::from_utf8(raw) {
        Ok(name) => name.nfc().collect(),
        Err(_) => encoding_rs::WINDOWS_1252.decode_without_bom_handling(raw).0.into_owned(),
    }
}

/// Whether this is a file that a system or an editor left behind, such as `.DS_Store` or `main.c~`. No student's id
/// looks like that.
pub(super) fn is_litter(name: &str) -> bool {
    name.starts_with('.')
        || name.starts_with("~$")
        || (name.starts_with('#') && name.ends_with('#'))
        || ["__MACOSX", "Thumbs.db", "desktop.ini", "Icon\r"].iter().any(|litter| name.eq_ignore_ascii_case(litter))
        || ending(name, LITTER_ENDINGS).is_some()
}

/// Whether a file or folder within a submission is no part of the student's work.
pub(crate) fn is_by_product(name: &str, folder: bool) -> bool {
    let lower = name.to_lowercase();
    is_litter(name)
        || if folder {
            TOOL_FOLDERS.split(' ').any(|tool| tool == lower)
                || lower.starts_with("cmake-build-")
                || ending(name, TOOL_FOLDER_ENDINGS).is_some()
        } else {
            ending(name, BULK_ENDINGS).is_some()
        }
}

/// Whether the name is that of a source file.
pub(crate) fn is_source(name: &str) -> bool {
    Language::of(name).is_some() || is_header(name) || ending(name, OTHER_SOURCE_ENDINGS).is_some()
}

pub(super) fn is_archive(name: &str) -> bool {
    ending(name, ARCHIVE_ENDINGS).is_some()
}

/// A file's name without its extension; `x.tar.gz` loses both.
pub(super) fn stem(name: &str) -> &str {
    match ending(name, ARCHIVE_ENDINGS) {
        Some(end) => &name[..name.len() - end.len()],
        None => name.rsplit_once('.').map_or(name, |(stem, _)| stem),
    }
}

/// A person's name in a form that ignores accents, letter case, punctuation and the order of its words.
pub(crate) fn person_key(name: &str) -> String {
    let plain: String =
        name.nfkd().filter(|&c| !is_combining_mark(c) && !"'’`".contains(c)).flat_map(char::to_lowercase).collect();
    let mut words: Vec<&str> = plain.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.sort_unstable();
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read_as_people_mean_them() {
        assert_eq!([stem("x.tar.gz"), stem("a.b.CPP"), stem("x.ZIP"), stem("x")], ["x", "a.b", "x", "x"]);
        assert_eq!([decode("Zoe\u{308}".as_bytes()), decode(b"Zo\xeb")], ["Zoë", "Zoë"]);
        assert_eq!(person_key("One, Zoë"), person_key("zoe one"));
    }
}

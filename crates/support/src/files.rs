//! A set of files held in memory: a submission, or the files of a case.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Component, Path};
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};
use walkdir::WalkDir;

use crate::error::{Context, Result};
use crate::saved;

/// One file's content. Cloning is cheap.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct File {
    pub bytes: Arc<[u8]>,
    pub executable: bool,
}

impl File {
    /// A file that is not executable.
    pub fn new(bytes: impl AsRef<[u8]>) -> Self {
        Self { bytes: bytes.as_ref().into(), executable: false }
    }

    /// The content as text, however it was saved.
    ///
    /// A student may type a comment in a legacy encoding into a starter file that is UTF-8. A compiler passes the
    /// bytes of each string on as they are, so the parts that are UTF-8 must stay as they are here too.
    pub fn text(&self) -> String {
        let encoding = self.encoding();
        if encoding.output_encoding() == UTF_8 {
            return saved::decode(&self.bytes);
        }
        let decode =
            |part| str::from_utf8(part).map_or_else(|_| encoding.decode_without_bom_handling(part).0, Cow::from);
        saved::with_plain_line_ends(&self.parts().map(decode).collect::<String>())
    }

    /// The encoding of the file, or of those of its parts that are not UTF-8.
    pub fn encoding(&self) -> &'static Encoding {
        if Encoding::for_bom(&self.bytes).is_some() || str::from_utf8(&self.bytes).is_ok() {
            return saved::encoding(&self.bytes);
        }
        saved::encoding(&self.parts().filter(|part| str::from_utf8(part).is_err()).collect::<Vec<_>>().concat())
    }

    /// The content, cut wherever a line, a string or a comment may begin.
    fn parts(&self) -> impl Iterator<Item = &[u8]> {
        self.bytes.split_inclusive(|byte| b"\n\r\"'/#".contains(byte))
    }
}

/// Files by their relative path, with `/` between folders and no `..`.
pub type Files = BTreeMap<String, File>;

/// Whether `name` is a valid key of [`Files`]: a relative path that stays inside its folder.
pub fn is_name(name: &str) -> bool {
    !name.is_empty() && Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
}

/// `path` without `.` and `..`; `None` if it leads outside.
pub fn normal(path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            part => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// Reads a file or a folder that belongs to the assignment. A single file gets its base name as its key.
pub fn read(path: &Path) -> Result<Files> {
    let base = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
    let mut files = Files::new();
    for entry in WalkDir::new(path).follow_links(true) {
        let entry = entry.reading(path)?;
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(base).unwrap_or(entry.path());
            let mode = fs::metadata(entry.path()).reading(entry.path())?.permissions().mode();
            let file = File { bytes: saved::read_bytes(entry.path())?.into(), executable: mode & 0o100 != 0 };
            files.insert(name.to_string_lossy().into_owned(), file);
        }
    }
    Ok(files)
}

/// Writes `files` below `folder`, making the folders that they need.
pub fn write(files: &Files, folder: &Path) -> Result<()> {
    for (name, file) in files {
        let path = folder.join(name);
        let mode = if file.executable { 0o777 } else { 0o666 };
        let open = || fs::File::options().write(true).create(true).truncate(true).mode(mode).open(&path);
        let opened = open().or_else(|_| fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| open()));
        opened.and_then(|mut to| to.write_all(&file.bytes)).writing(&path)?;
    }
    Ok(())
}

/// Whether two paths cannot both be files, because they are equal or one is inside the other, as `a` and `a/b` are.
pub fn collide(a: &str, b: &str) -> bool {
    let within = |a: &str, b: &str| a.strip_prefix(b).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
    within(a, b) || within(b, a)
}

/// Whether `used` is not the file `wanted`, but may be meant for it: it is a letter or two off, or in another folder.
pub fn is_nearly(used: &str, wanted: &str) -> bool {
    let base = |path: &str| path.rsplit(['/', '\\']).next().unwrap_or(path).to_lowercase();
    let (a, b) = (base(used), base(wanted));
    let stems = a.rsplit_once('.').zip(b.rsplit_once('.'));
    let is_near = strsim::damerau_levenshtein(&a, &b) <= (b.len() / 5).min(2) && a.contains('.') == b.contains('.');
    used != wanted
        && (is_near || stems.is_some_and(|(a, b)| a.0 == b.0 && ["txt", "csv", "dat", "json"].contains(&a.1)))
}

/// Builds a content hash. Each part is prefixed with its length, so `ab`, `c` and `a`, `bc` give different keys.
#[derive(Default, Clone)]
pub struct Key(blake3::Hasher);

impl Key {
    /// Adds bytes or text.
    pub fn part(mut self, part: impl AsRef<[u8]>) -> Self {
        let part = part.as_ref();
        self.0.update(&(part.len() as u64).to_le_bytes()).update(part);
        self
    }

    /// Adds settings.
    pub fn value(self, value: &impl serde::Serialize) -> Self {
        self.part(serde_json::to_vec(value).unwrap_or_default())
    }

    /// Adds files: their names, modes and content.
    pub fn files(self, files: &Files) -> Self {
        files.iter().fold(self.value(&files.len()), |key, (name, file)| {
            key.part(name).part([u8::from(file.executable)]).part(&file.bytes)
        })
    }

    /// The key, as 32 hexadecimal digits.
    pub fn finish(&self) -> String {
        self.0.finalize().to_hex()[..32].to_owned()
    }
}

#[test]
fn a_legacy_comment_changes_no_string_that_is_utf_8() {
    let source = File::new(b"puts(\"20\xc2\xb0C\"); // caf\xe9 \x84viel Spa\xdf\x93");
    assert_eq!(source.text(), "puts(\"20°C\"); // café „viel Spaß“");
    for text in ["puts(\"é\");", "c = 'é';", "printf(\"%d°\", t);", "print('£', n)", "puts(\"Größe:\");", "s = \"à\""]
    {
        assert_eq!(File::new(encoding_rs::WINDOWS_1252.encode(text).0).text(), text);
    }
}

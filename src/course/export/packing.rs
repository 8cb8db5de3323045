//! Writes a zip that is either whole or not there, and the same for the same content.

use std::fs;
use std::io::{BufWriter, Cursor, Write};
use std::path::Path;

use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipWriter};

use crate::support::error::{Context, Error, Result};
use crate::support::saved;

/// A zip that is being written.
pub(crate) struct Zip<'a> {
    writer: ZipWriter<BufWriter<fs::File>>,
    path: &'a Path,
}

impl Zip<'_> {
    pub fn add(&mut self, name: &str, bytes: &[u8], executable: bool) -> Result<()> {
        self.writer.start_file(name, options(executable)).writing(self.path)?;
        self.writer.write_all(bytes).writing(self.path)
    }
}

fn options(executable: bool) -> SimpleFileOptions {
    SimpleFileOptions::default()
        .compression_level(Some(1))
        .last_modified_time(DateTime::default())
        .unix_permissions(if executable { 0o755 } else { 0o644 })
}

/// The content of a zip that holds one file.
pub(super) fn zip_of_one(name: &str, bytes: &[u8]) -> Result<Vec<u8>> {
    const DOING: &str = "make a zip";
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    writer.start_file(name, options(false)).doing(DOING)?;
    writer.write_all(bytes).doing(DOING)?;
    Ok(writer.finish().doing(DOING)?.into_inner())
}

/// Whether the name of `path` ends in `.zip`.
pub(super) fn is_zip(path: impl AsRef<Path>) -> bool {
    path.as_ref().extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

/// Replaces `path` with a zip of what `fill` adds.
pub(crate) fn zip(path: &Path, fill: impl FnOnce(&mut Zip) -> Result<()>) -> Result<()> {
    if path.is_dir() {
        return Err(Error::input(format!("{} is a folder", path.display())).help("give --out the name of a zip file"));
    }
    saved::write_with(path, |file| {
        let mut zip = Zip { writer: ZipWriter::new(BufWriter::new(file.try_clone().writing(path)?)), path };
        fill(&mut zip)?;
        zip.writer.finish().writing(path)?.flush().writing(path)
    })
}

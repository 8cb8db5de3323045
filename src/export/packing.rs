//! Writes a zip that is either whole or not there, and the same for the same content.

use std::fs;
use std::io::{BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipWriter};

use crate::error::{Context, Error, Result};

/// A zip that is being written.
pub(crate) struct Zip<'a> {
    writer: ZipWriter<BufWriter<fs::File>>,
    path: &'a Path,
}

impl Zip<'_> {
    pub fn add(&mut self, name: &str, bytes: &[u8], executable: bool) -> Result<()> {
        let options = SimpleFileOptions::default()
            .compression_level(Some(1))
            .last_modified_time(DateTime::default())
            .unix_permissions(if executable { 0o755 } else { 0o644 });
        self.writer.start_file(name, options).writing(self.path)?;
        self.writer.write_all(bytes).writing(self.path)
    }
}

/// Replaces `path` with a zip of what `fill` adds.
pub(crate) fn zip(path: &Path, fill: impl FnOnce(&mut Zip) -> Result<()>) -> Result<()> {
    if path.is_dir() {
        return Err(Error::input(format!("{} is a folder", path.display())).help("give --out the name of a zip file"));
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder).writing(folder)?;
    let draft = tempfile::Builder::new()
        .prefix(".draft-")
        .permissions(fs::Permissions::from_mode(0o666))
        .tempfile_in(folder)
        .writing(path)?;
    let mut zip = Zip { writer: ZipWriter::new(BufWriter::new(draft.as_file().try_clone().writing(path)?)), path };
    fill(&mut zip)?;
    zip.writer.finish().writing(path)?.flush().writing(path)?;
    draft.persist(path).writing(path)?;
    Ok(())
}

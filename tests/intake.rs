//! Taking in submissions, classes, LMS downloads and rosters.

#[path = "intake/archives.rs"]
mod archives;
#[path = "intake/downloads.rs"]
mod downloads;
#[path = "intake/names.rs"]
mod names;
#[path = "intake/rosters.rs"]
mod rosters;

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use framegrade::internal::intake::{self, Class, Opened};
use tempfile::TempDir;

fn zip<B: AsRef<[u8]>>(files: &[(&str, B)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, bytes) in files {
        zip.start_file(name, options).unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(bytes).unwrap();
    gzip.finish().unwrap()
}

/// A tar.gz. A content of the form `-> target` makes a link.
fn tar_gz(files: &[(&str, &str)]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (name, text) in files {
        let mut header = tar::Header::new_gnu();
        header.set_mode(0o644);
        if let Some(target) = text.strip_prefix("-> ") {
            header.set_size(0);
            header.set_entry_type(tar::EntryType::Symlink);
            tar.append_link(&mut header, name, target).unwrap();
        } else {
            header.set_size(text.len() as u64);
            tar.append_data(&mut header, name, text.as_bytes()).unwrap();
        }
    }
    gzip(&tar.into_inner().unwrap())
}

fn folder<B: AsRef<[u8]>>(files: &[(&str, B)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

/// The files as `name=content ...`, or the student's problem.
fn shown(opened: &Opened) -> String {
    match &opened.files {
        Ok(files) => files.iter().map(|(name, file)| format!("{name}={}", file.text())).collect::<Vec<_>>().join(" "),
        Err(reason) => format!("problem: {reason}"),
    }
}

fn open(path: &Path) -> String {
    shown(&intake::submission(path, &[]).unwrap())
}

/// Each entry's files, by id.
fn contents(class: &Class, expected: &[&str]) -> BTreeMap<String, String> {
    let expected: Vec<String> = expected.iter().map(|&name| name.into()).collect();
    class.entries.iter().map(|entry| (entry.id.clone(), shown(&entry.open(&expected).unwrap()))).collect()
}

fn map(pairs: &[(&str, &str)]) -> BTreeMap<String, String> {
    pairs.iter().map(|&(id, files)| (id.into(), files.into())).collect()
}

fn ignored(class: &Class) -> Vec<&str> {
    class.ignored.iter().map(|ignored| ignored.file.as_str()).collect()
}

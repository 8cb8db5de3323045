//! One submission: folders, archives, litter, links and limits.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;

use super::*;

fn open_file(name: &str, bytes: impl AsRef<[u8]>) -> String {
    open(&folder(&[(name, bytes)]).path().join(name))
}

#[test]
fn a_zipped_folder_is_stepped_into_with_a_note() {
    let dir = folder(&[("a.zip", zip(&[("lab/main.py", "1"), ("__MACOSX/lab/._main.py", "x")]))]);
    let opened = intake::submission(&dir.path().join("a.zip"), &[]).unwrap();
    assert_eq!(shown(&opened), "main.py=1");
    assert!(opened.notes[0].contains("inside the folder lab/"), "{:?}", opened.notes);
}

#[test]
fn a_folder_that_the_assignment_expects_is_kept() {
    let dir = folder(&[("lab/src/main.rs", "1")]);
    assert_eq!(shown(&intake::submission(dir.path(), &["src/main.rs".into()]).unwrap()), "src/main.rs=1");
}

#[test]
fn what_tools_leave_behind_is_left_out() {
    let litter = [
        ".git/HEAD",
        "target/debug/x.rs",
        "env2/pyvenv.cfg",
        "env2/lib/a.py",
        ".vscode/a.json",
        "cmake-build-debug/id.c",
        "main.c~",
        ".main.c.swp",
        "#main.c#",
        "main.o",
        "__pycache__/a.pyc",
        "Thumbs.db",
        "a.dSYM/x",
    ];
    let files: Vec<(&str, &str)> = litter.iter().map(|&name| (name, "x")).chain([("main.c", "1")]).collect();
    assert_eq!(open(folder(&files).path()), "main.c=1");
    assert_eq!(open_file("a.zip", zip(&files)), "main.c=1");
}

#[test]
fn archives_within_archives_are_opened_up_to_the_limit() {
    let nest = |levels| (1..levels).fold(tar_gz(&[("lab/main.c", "1")]), |inner, _| zip(&[("inner.zip", inner)]));
    assert_eq!(open_file("a.zip", nest(4)), "main.c=1");
    assert_eq!(open_file("a.zip", nest(5)), "problem: more than 4 archives lie within each other");
    assert_eq!(open_file("main.c.gz", gzip(b"1")), "main.c=1");
}

#[test]
fn a_loose_file_wins_over_an_old_copy_and_a_bad_archive_beside_it_costs_nothing() {
    let dir =
        folder(&[("main.c", b"new".to_vec()), ("old.zip", zip(&[("main.c", "old")])), ("x.rar", b"Rar!".to_vec())]);
    let opened = intake::submission(dir.path(), &[]).unwrap();
    assert_eq!(shown(&opened), "main.c=new");
    assert_eq!(opened.notes.len(), 2, "{:?}", opened.notes);
}

#[test]
fn a_bad_archive_gets_its_reason() {
    let good = zip(&[("main.c", "int main(){}")]);
    let mut flipped = good.clone();
    flipped[good.windows(3).position(|bytes| bytes == b"int").unwrap()] = b'x';
    let tar = tar_gz(&[("main.c", "1")]);
    let deep = "d/".repeat(40) + "main.c";
    let cases: [(&str, Vec<u8>, &str); 11] = [
        ("a.zip", good[..good.len() / 2].to_vec(), "a.zip is damaged"),
        ("a.zip", flipped, "a.zip is damaged"),
        ("a.zip", Vec::new(), "a.zip is damaged"),
        ("a.tgz", tar[..tar.len() / 2].to_vec(), "a.tgz is damaged"),
        ("a.zip", b"Rar!\x1a\x07".to_vec(), "is packed with RAR"),
        ("a.7z", b"7z\xbc\xaf\x27\x1c".to_vec(), "is packed with 7z"),
        ("a.zip", zip(&[("main.c", "1"), ("a/../../x", "")]), "leads outside"),
        ("a.zip", zip(&[("..\\x.c", "")]), "leads outside"),
        ("a.zip", zip(&[("/tmp/x.c", "")]), "leads outside"),
        ("a.zip", zip(&[(&deep, "")]), "32 folders deep"),
        ("a.zip", zip(&[(".DS_Store", "")]), "holds no files"),
    ];
    for (name, bytes, reason) in cases {
        let shown = open_file(name, bytes);
        assert!(shown.starts_with("problem: ") && shown.contains(reason), "wanted {reason}: {shown}");
    }
}

#[test]
fn size_and_count_are_limited() {
    let large = folder(&[("main.c", "")]);
    fs::File::create(large.path().join("data.txt")).unwrap().set_len(65 << 20).unwrap();
    assert_eq!(open(large.path()), "problem: the submission is larger than 64 MB when unpacked");
    let names: Vec<String> = (0..5001).map(|n| format!("{n}.c")).collect();
    let many: Vec<(&str, &str)> = names.iter().map(|name| (name.as_str(), "")).collect();
    assert!(open_file("a.zip", zip(&many)).contains("more than 5000 files"));
    let bomb = gzip(&vec![0; 1 << 20]).repeat(257);
    assert!(open_file("a.tar.gz", bomb).contains("archives may take 256 MB"));
}

#[test]
fn links_never_lead_outside_and_pipes_are_not_opened() {
    let dir = folder(&[("answers.txt", "secret"), ("s/main.c", "1")]);
    let at = |name: &str| dir.path().join("s").join(name);
    symlink("../answers.txt", at("up.txt")).unwrap();
    symlink(dir.path().join("answers.txt"), at("absolute.txt")).unwrap();
    symlink("..", at("parent")).unwrap();
    symlink("parent/answers.txt", at("through.txt")).unwrap();
    symlink("main.c", at("same.txt")).unwrap();
    rustix::fs::mkfifoat(rustix::fs::CWD, at("pipe.c"), rustix::fs::Mode::RWXU).unwrap();
    assert_eq!(open(&at("")), "main.c=1 same.txt=1");
    let out = format!("-> {}", dir.path().join("answers.txt").display());
    assert_eq!(
        open_file("a.tgz", tar_gz(&[("main.c", "1"), ("out", &out), ("in", "-> link"), ("link", "-> main.c")])),
        "in=1 link=1 main.c=1"
    );
}

#[test]
fn a_name_that_is_both_file_and_folder_can_still_be_written() {
    let dir = folder(&[("a.zip", zip(&[("a", "1"), ("a/b", "2"), ("sub\\main.c", "3"), (&"n".repeat(300), "4")]))]);
    let files = intake::submission(&dir.path().join("a.zip"), &[]).unwrap().files.unwrap();
    framegrade::internal::files::write(&files, dir.path()).unwrap();
    assert_eq!(files.keys().collect::<Vec<_>>(), ["a/b", "sub/main.c"]);
}

#[test]
fn names_are_text_however_they_were_stored() {
    let dir = folder(&[("cafe\u{301}.h", "1")]);
    fs::write(dir.path().join(OsStr::from_bytes(b"Zo\xeb.c")), "2").unwrap();
    assert_eq!(open(dir.path()), "Zoë.c=2 café.h=1");
}

#[test]
fn a_missing_path_is_an_error_and_not_a_grade() {
    let error = intake::submission(&TempDir::new().unwrap().path().join("nothing"), &[]).unwrap_err();
    assert_eq!(error.exit_code(), 2);
}

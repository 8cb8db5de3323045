//! A full disk, a missing package and a power cut are nobody's zero.

use std::process::Command;

use framegrade::internal::testing::can_run;

use crate::*;

#[test]
fn a_full_disk_is_a_fault_of_the_grader_and_is_not_kept() {
    let folder = lab(("ref.py", DOUBLE), "", &["21"]);
    let writer = format!("open('log', 'w').write('x' * 2_000_000)\n{DOUBLE}\n# {}", folder.path().display());
    folder.write("class/a.py", &writer).write("small/.keep", "");
    let script = r#"mount -t tmpfs -o size=1m none small || exit 99; TMPDIR=$PWD/small exec "$0" check lab class/a.py"#;
    let mut small = Command::new("unshare");
    small.args(if rustix::process::geteuid().is_root() { ["-m"] } else { ["-rm"] });
    small.args(["sh", "-c", script, env!("CARGO_BIN_EXE_framegrade")]).current_dir(folder.path());
    std::fs::set_permissions(folder.path(), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    let cache = folder.path().join("cache");
    let done = small.env("XDG_CACHE_HOME", &cache).output().unwrap();
    let is_mounted = done.status.code() != Some(99) && !done.stderr.starts_with(b"unshare:");
    if !can_run(is_mounted, "a mount namespace, for a small disk") {
        return;
    }
    assert_eq!(done.status.code(), Some(3), "{done:?}");
    assert!(String::from_utf8_lossy(&done.stdout).contains("too little to run a program"), "{done:?}");
    assert_full_marks(&grade(&folder, &[("XDG_CACHE_HOME", cache.to_str().unwrap())], &[]));
}

#[test]
fn a_package_that_is_installed_later_is_seen() {
    let folder = lab(("ref.py", DOUBLE), "", &["21"]);
    let venv = folder.path().join("venv");
    assert!(Command::new("python3").args(["-m", "venv", "--without-pip"]).arg(&venv).status().unwrap().success());
    let path = format!("{}/bin:{}", venv.display(), std::env::var("PATH").unwrap());
    let program = [("a.py", "from course import double\nprint(double(int(input('N: '))))")];
    assert_eq!(grade(&folder, &[("PATH", &path)], &program)[0].score.unwrap().to_f64(), 0.0);
    let python = std::fs::read_dir(venv.join("lib")).unwrap().next().unwrap().unwrap().path();
    std::fs::write(python.join("site-packages/course.py"), "def double(n): return 2 * n").unwrap();
    assert_full_marks(&grade(&folder, &[("PATH", &path)], &program));
}

#[test]
fn zeros_in_a_cached_program_or_a_page_are_noticed() {
    let folder = lab(("ref.py", DOUBLE), "", &["21"]);
    let cache = folder.path().join("cache");
    let env = [("XDG_CACHE_HOME", cache.to_str().unwrap())];
    assert_full_marks(&grade(&folder, &env, &[("a.py", &format!("{DOUBLE} # damaged"))]));
    let page = folder.read("out/feedback/a.html");
    let zero = |path: &std::path::Path| std::fs::write(path, vec![0; path.metadata().unwrap().len() as usize]).unwrap();
    zero(&folder.path().join("out/feedback/a.html"));
    folder.command("export out --to feedback --out pages.zip").assert().success();
    let mut zip = zip::ZipArchive::new(std::fs::File::open(folder.path().join("pages.zip")).unwrap()).unwrap();
    assert_eq!(std::io::read_to_string(zip.by_index(0).unwrap()).unwrap(), page);
    grade(&folder, &env, &[]);
    assert_eq!(folder.read("out/feedback/a.html"), page);

    let built = walkdir::WalkDir::new(&cache).into_iter().flatten().filter(|found| found.file_name() == "a.py");
    assert_eq!(built.map(|found| zero(found.path())).count(), 1);
    std::fs::remove_file(folder.path().join("lab/snapshots/c0.snap")).unwrap();
    folder.write("lab/cases/c0.in", "22").command("record lab").assert().success();
    assert_full_marks(&grade(&folder, &env, &[]));
}

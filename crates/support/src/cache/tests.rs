use std::sync::atomic::AtomicUsize;
use std::time::Duration;

use super::*;

fn fill(cache: &Cache, key: &str) -> PathBuf {
    cache.folder("builds", key, |to| fs::write(to.join("program"), [7; 40_000]).writing(to)).unwrap()
}

fn last_used(cache: &Cache, key: &str, hours_ago: u64) {
    let then = SystemTime::now() - Duration::from_secs(3600 * hours_ago);
    File::open(cache.0.entry("builds", key)).unwrap().set_modified(then).unwrap();
}

#[test]
fn damage_is_a_miss() {
    let home = tempfile::tempdir().unwrap();
    let cache = Cache::at(home.path(), 1 << 20).unwrap();
    cache.put("runs", "../k", b"turns").unwrap();
    assert_eq!(cache.get("runs", "../k").unwrap(), b"turns");
    let entry = cache.0.entry("runs", "../k");
    fs::write(&entry, &fs::read(&entry).unwrap()[..35]).unwrap();
    assert_eq!(cache.get("runs", "../k"), None);

    fs::write(fill(&cache, "a").join("program"), "").unwrap();
    assert_eq!(cache.find("builds", "a"), None);
    assert_eq!(fs::read(fill(&cache, "a").join("program")).unwrap().len(), 40_000);
}

#[test]
fn a_folder_is_filled_once_and_a_failure_is_not_kept() {
    let home = tempfile::tempdir().unwrap();
    let cache = Cache::at(home.path(), 1 << 20).unwrap();
    let half = |to: &Path| fs::write(to.join("half"), "x").writing(to).and(Err(Error::grader("disk full")));
    assert!(cache.folder("builds", "a", half).is_err());
    let fills = AtomicUsize::new(0);
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| {
                let run = Cache::at(home.path(), 1 << 20).unwrap();
                let found = run.folder("builds", "a", |to| {
                    fills.fetch_add(1, Ordering::Relaxed);
                    fs::write(to.join("whole"), [0; 100_000]).writing(to)
                });
                assert_eq!(lengths(&found.unwrap()).collect::<Vec<_>>(), [100_000]);
            });
        }
    });
    assert_eq!(fills.into_inner(), 1);
}

#[test]
fn trimming_takes_the_oldest_and_spares_what_is_in_use() {
    let home = tempfile::tempdir().unwrap();
    let cache = Cache::at(home.path(), 170_000).unwrap();
    for (key, hours_ago) in [("a", 4), ("b", 3), ("c", 2), ("d", 1)] {
        fill(&cache, key);
        last_used(&cache, key, hours_ago);
    }
    let other = Cache::at(home.path(), 170_000).unwrap();
    let used = other.find("builds", "a").unwrap();
    cache.trim().unwrap();
    assert_eq!(["a", "b", "c", "d"].map(|key| cache.0.entry("builds", key).exists()), [true, false, true, true]);
    cache.clear().unwrap();
    assert!(used.join("program").exists());
    assert_eq!(cache.usage().kinds["builds"].0, 1);
}

#[test]
fn a_killed_run_is_swept_up_and_the_cache_is_private() {
    let home = tempfile::tempdir().unwrap();
    fs::set_permissions(home.path(), fs::Permissions::from_mode(0o755)).unwrap();
    let cache = Cache::at(home.path(), 1 << 20).unwrap();
    assert_eq!(fs::metadata(home.path()).unwrap().mode() & 0o777, 0o700);
    let killed = cache.0.root.join("runs/run-killed");
    fs::create_dir_all(killed.join("0/content")).unwrap();
    fs::write(killed.join("alive"), "").unwrap();
    cache.trim().unwrap();
    assert!(!killed.exists() && cache.0.run.exists());
}

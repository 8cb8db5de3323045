//! Lets a program that runs as another user read what only root can reach, such as a toolchain in root's home.
//!
//! No mode of the original changes. The program gets a mirror, of hard links where possible, in a folder that only one
//! spare group may enter; it is given that group, and the mirror's path in place of the original's.

use std::collections::HashMap;
use std::fs::{self, File, Metadata, Permissions};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use walkdir::WalkDir;

use super::layers::Layers;
use super::visible::ReadablePath;
use crate::Layer;
use crate::scratch::{Scratch, ScratchRoot, anyone_reaches, make_folder};
use crate::support::error::{Context, Result};
use crate::support::files::Key;
use crate::support::sync::lock;

/// How many entries of a folder are looked at to tell whether it is open, and whether it has changed.
const SAMPLE: usize = 32;

/// A readable stand-in for the parent folder of the mirrored paths.
pub(super) struct Mirror {
    pub folder: Scratch,
    pub group: u32,
}

impl Mirror {
    /// Where a mirrored place is.
    pub fn path_of(&self, place: &ReadablePath) -> PathBuf {
        self.folder.path().join(place.at.file_name().unwrap_or_default())
    }
}

/// The mirrors made so far.
#[derive(Default)]
pub(super) struct Mirrors(Mutex<HashMap<String, Arc<Mirror>>>);

impl Mirrors {
    /// The mirror of `places`, which share a parent folder, or `None` if another user can already read them. They are
    /// mirrored together, since a toolchain's `bin` must stay beside its `lib`.
    pub fn of(&self, places: &[ReadablePath], layers: &Layers, root: &Arc<ScratchRoot>) -> Result<Option<Arc<Mirror>>> {
        let entries = places.iter().flat_map(|place| WalkDir::new(&place.source).into_iter().take(SAMPLE));
        let sample: Vec<Metadata> = entries.filter_map(|entry| entry.ok()?.path().symlink_metadata().ok()).collect();
        let reached = |place: &ReadablePath| layers.has(Layer::Namespaces) || anyone_reaches(&place.at);
        if sample.iter().all(is_open) && places.iter().all(reached) {
            return Ok(None);
        }
        let marks = sample.iter().map(|one| (one.ino(), one.mode(), one.len(), one.mtime(), one.mtime_nsec()));
        let key = Key::default().value(&Vec::from_iter(marks));
        let key = places.iter().fold(key, |key, place| key.part(place.at.as_os_str().as_bytes())).finish();
        let mut known = lock(&self.0);
        if let Some(mirror) = known.get(&key) {
            return Ok(Some(mirror.clone()));
        }
        let folder = root.scratch()?;
        let group = layers.spare_id(root.find(folder.path()).map_or(0, |(_, number)| number));
        let mirror = Mirror { folder, group };
        for place in places {
            reflect(&place.source, &mirror.path_of(place))
                .doing(&format!("make {} readable for a program", place.source.display()))?;
        }
        let path = mirror.folder.path();
        chown(path, None, Some(group)).writing(path)?;
        fs::set_permissions(path, Permissions::from_mode(0o750)).writing(path)?;
        Ok(Some(known.entry(key).or_insert(Arc::new(mirror)).clone()))
    }
}

/// Whether every user may read it, and run or enter it if its owner may.
fn is_open(about: &Metadata) -> bool {
    let needed = 0o004 | (about.mode() >> 6 & 0o001);
    about.mode() & needed == needed
}

fn reflect(source: &Path, mirror: &Path) -> io::Result<()> {
    // Skip the documentation, which is most of a toolchain's files.
    for entry in WalkDir::new(source).into_iter().filter_entry(|entry| !entry.path().ends_with("share/doc")) {
        let entry = entry?;
        let moved = |path: &Path| Some(mirror.iter().chain(path.strip_prefix(source).ok()?).collect::<PathBuf>());
        let (about, to) = (entry.path().symlink_metadata()?, moved(entry.path()).unwrap_or_default());
        if about.is_dir() {
            make_folder(&to, 0o755)?;
        } else if about.is_symlink() {
            let target = fs::read_link(entry.path())?;
            symlink(moved(&target).unwrap_or(target), &to)?;
        } else if about.is_file() && !(is_open(&about) && fs::hard_link(entry.path(), &to).is_ok()) {
            fs::copy(entry.path(), &to)?;
            let copy = File::open(&to)?;
            copy.set_modified(about.modified()?)?;
            copy.set_permissions(Permissions::from_mode(if about.mode() & 0o100 == 0 { 0o644 } else { 0o755 }))?;
        }
    }
    Ok(())
}

/// An argument or a variable, with each mention of a moved path replaced.
pub(super) fn redirect(text: &[u8], moves: &[(PathBuf, PathBuf)]) -> Vec<u8> {
    let (mut done, mut rest) = (Vec::with_capacity(text.len()), text);
    while let Some((first, after_first)) = rest.split_first() {
        let mention = moves.iter().find_map(|(from, to)| {
            let after = rest.strip_prefix(from.as_os_str().as_bytes())?;
            after.first().is_none_or(|next| b"/:=, \"';".contains(next)).then_some((to.as_os_str().as_bytes(), after))
        });
        let (piece, after) = mention.unwrap_or((std::slice::from_ref(first), after_first));
        done.extend(piece);
        rest = after;
    }
    done
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_paths_are_redirected() {
        let moves = [("/home/a".into(), "/m/a".into())];
        assert_eq!(redirect(b"-I/home/a/x:/home/ab:/home/a", &moves), b"-I/m/a/x:/home/ab:/m/a");
    }
}

//! What a confined program sees of the machine's files.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::layers::Layers;
use crate::Layer;
use crate::scratch::anyone_reaches;

pub(super) const DEVICES: [&str; 5] = ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom", "/dev/tty"];

/// Not all of `/usr`: courses keep their own files in `/usr/local` and `/usr/src`.
const FOLDERS: &[&str] = &[
    "/bin",
    "/lib",
    "/lib64",
    "/usr/bin",
    "/usr/include",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/share",
    "/usr/local/include",
    "/usr/local/lib",
    "/nix/store",
];

/// The starts of the names in `/etc` that toolchains read.
const SETTINGS: &[&str] = &["alternatives", "ld.so.cache", "ld-musl", "java", "crypto-policies"];

/// A file or folder that a program may read.
#[derive(Debug, Clone)]
pub(super) struct ReadablePath {
    /// Where the program finds it.
    pub at: PathBuf,
    /// Where it really is.
    pub source: PathBuf,
    pub is_folder: bool,
}

/// The system's own folders.
pub(super) struct System {
    pub places: Vec<ReadablePath>,
    /// Those of them that are links, such as `/bin`, each with its target.
    pub links: Vec<(PathBuf, PathBuf)>,
}

pub(super) static SYSTEM: LazyLock<System> = LazyLock::new(|| {
    let settings = fs::read_dir("/etc").into_iter().flatten().flatten().filter(|entry| {
        SETTINGS.iter().any(|start| entry.file_name().as_encoded_bytes().starts_with(start.as_bytes()))
    });
    let mut system = System { places: Vec::new(), links: Vec::new() };
    for at in FOLDERS.iter().map(PathBuf::from).chain(settings.map(|entry| entry.path())) {
        let Ok(source) = at.canonicalize() else { continue };
        if source != at && FOLDERS.iter().any(|folder| source == Path::new(folder)) {
            system.links.push((at, source));
        } else {
            system.places.push(ReadablePath { is_folder: source.is_dir(), at, source });
        }
    }
    system
});

impl System {
    fn holds(&self, path: &Path) -> bool {
        self.places.iter().any(|place| path.starts_with(&place.at))
            || self.links.iter().any(|(link, _)| path.starts_with(link))
    }
}

/// What must be added to the system's folders and `own` so that `wanted` can be read. Missing paths are left out.
pub(super) fn places<'a>(wanted: impl Iterator<Item = &'a Path>, own: &Path) -> Vec<ReadablePath> {
    let mut places = Vec::new();
    for path in wanted.filter(|path| path.is_absolute() && !path.starts_with(own)) {
        let Ok(source) = path.canonicalize() else { continue };
        let is_folder = source.is_dir();
        let direct = !path.components().any(|part| part == std::path::Component::ParentDir);
        let names = [source.as_path()].into_iter().chain(direct.then_some(path));
        // A system toolchain asks for its prefix, `/usr`. Skip that, since `FOLDERS` has the parts that it needs.
        for at in names.filter(|at| !SYSTEM.holds(at) && !Path::new("/usr").starts_with(at)) {
            places.push(ReadablePath { at: at.into(), source: source.clone(), is_folder });
        }
    }
    places.sort_by(|a, b| a.at.cmp(&b.at));
    places.dedup_by(|inner, outer| inner.at.starts_with(&outer.at));
    places
}

/// Whether a program could read `path`, or something in it, without being given it.
pub(super) fn is_exposed(path: &Path, layers: &Layers) -> bool {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    // What does not exist yet will be as open as the place where it is made.
    let real = path.ancestors().find_map(|above| Some(above.canonicalize().ok()?.join(path.strip_prefix(above).ok()?)));
    let path: PathBuf = real.as_ref().unwrap_or(&path).components().collect();
    let in_view = |place: &ReadablePath| path.starts_with(&place.source) || place.source.starts_with(&path);
    let closed = || !anyone_reaches(&path) || fs::metadata(&path).is_ok_and(|about| about.mode() & 0o005 == 0);
    (!layers.hide_files() || SYSTEM.places.iter().any(in_view)) && !(layers.has(Layer::User) && closed())
}

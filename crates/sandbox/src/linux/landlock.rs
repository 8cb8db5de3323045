//! The Landlock rules of one program.

use std::error::Error;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::path::Path;

use ::landlock::{
    ABI, Access, AccessFs, AccessNet, BitFlags, PathBeneath, PathFd, Ruleset, RulesetAttr, RulesetCreatedAttr, Scope,
};

use super::kernel::Script;
use super::layers::Layers;
use super::visible::{DEVICES, ReadablePath, SYSTEM};
use crate::Layer;

/// The newest version whose rights the rules below were written for.
const NEWEST: i32 = 6;

fn abi(layers: &Layers) -> ABI {
    ABI::from(layers.landlock_version.min(NEWEST))
}

/// Rules that let a program read the system's folders and `given`, write in `own`, and open its terminal again.
pub(super) fn build(
    layers: &Layers,
    given: &[ReadablePath],
    own: &Path,
    terminal: Option<BorrowedFd>,
    is_fork_server: bool,
) -> Result<OwnedFd, Box<dyn Error>> {
    let abi = abi(layers);
    let (all, read, on_files) = (AccessFs::from_all(abi), AccessFs::from_read(abi), AccessFs::from_file(abi));
    let mut rules = Ruleset::default().handle_access(all)?;
    if layers.landlock_version >= 4 {
        rules = rules.handle_access(AccessNet::from_all(abi))?;
    }
    if layers.landlock_version >= 6 {
        rules = rules.scope(Scope::from_all(abi))?;
    }
    let mut rules = rules.create()?;

    let places = SYSTEM.places.iter().chain(given);
    let readable = places.map(|place| (place.source.as_path(), if place.is_folder { read } else { read & on_files }));
    let devices = DEVICES.map(|device| (Path::new(device), on_files));
    // Landlock itself closes the private parts of other processes: environment, memory and descriptors.
    let others: [(&Path, BitFlags<AccessFs>); 2] = [(Path::new("/proc"), read), (own, all)];
    // A copy's terminal does not exist yet. The private root has no path to any terminal but by its own descriptors.
    // Without a private root, each copy adds rules that leave it only its own terminal.
    let terminals = is_fork_server.then_some((Path::new("/dev/pts"), on_files));
    for (path, rights) in readable.chain(devices).chain(others).chain(terminals) {
        if let Ok(place) = PathFd::new(path) {
            rules = rules.add_rule(PathBeneath::new(place, rights))?;
        }
    }
    if let Some(terminal) = terminal {
        rules = rules.add_rule(PathBeneath::new(terminal, on_files))?;
    }
    Option::from(rules).ok_or_else(|| "the kernel took no rules".into())
}

/// Adds the steps that put the rules in force.
pub(super) fn enforce(script: &mut Script, layers: &Layers) {
    script.layer = Some(Layer::Landlock);
    if layers.has(Layer::Namespaces) {
        script.allow(c"/proc", AccessFs::from_read(abi(layers)).bits());
        for private in [c"/tmp", c"/dev/shm"] {
            script.allow(private, AccessFs::from_all(abi(layers)).bits());
        }
    }
    script.enforce_rules();
}

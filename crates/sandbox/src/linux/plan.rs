//! Turns a launch into the plan that a supervisor carries out.

use std::ffi::{CString, OsString};
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustix::process::Resource;

use super::kernel::{COPY_ID, Plan, Script};
use super::layers::{Layers, NO_GROUP};
use super::visible::{self, ReadablePath};
use super::{Linux, give_to_user, landlock, mirror, private_root, procfs, seccomp};
use crate::console::Streams;
use crate::scratch::ScratchRoot;
use crate::support::error::{Context, Error, Result};
use crate::{Console, Launch, Layer};

/// What one program is given.
pub(super) struct Confinement<'a> {
    linux: &'a Linux,
    launch: &'a Launch,
    streams: &'a Streams,
    /// Where it takes requests, if it is a fork server.
    requests: Option<BorrowedFd<'a>>,
    root: &'a Arc<ScratchRoot>,
    /// The scratch folder.
    own: PathBuf,
    /// The user and group that it runs as, if not ours.
    pub user: Option<(u32, u32)>,
    groups: Vec<u32>,
    given: Vec<ReadablePath>,
    /// Each mirrored path with its mirror, which replaces it in the program's arguments and environment.
    moves: Vec<(PathBuf, PathBuf)>,
    rules: Option<OwnedFd>,
}

/// What a copy of a fork server takes on before any student's code runs: the rules and the filter of a plain start.
pub(super) struct CopyConfinement {
    layers: Layers,
    given: Vec<ReadablePath>,
    own: PathBuf,
    pub filter: Vec<u8>,
}

impl CopyConfinement {
    pub fn rules(&self, streams: &Streams) -> io::Result<OwnedFd> {
        landlock::build(&self.layers, &self.given, &self.own, streams.terminal(), false)
            .map_err(|cause| io::Error::other(cause.to_string()))
    }
}

impl<'a> Confinement<'a> {
    pub fn new(
        linux: &'a Linux,
        root: &'a Arc<ScratchRoot>,
        launch: &'a Launch,
        streams: &'a Streams,
        requests: Option<BorrowedFd<'a>>,
    ) -> Result<Self> {
        let layers = &linux.layers;
        let (own, number) = match root.find(&launch.folder) {
            Some(found) => found,
            None if !linux.confines => (launch.folder.clone(), 0),
            None => return Err(Error::grader(format!("{} is not a scratch folder", launch.folder.display()))),
        };
        let wanted = launch.readable.iter().map(PathBuf::as_path).chain(launch.argv.first().map(Path::new));
        let given = visible::places(wanted, &own);
        let user = layers.has(Layer::User).then(|| (layers.spare_id(number), NO_GROUP));
        let (groups, moves) = (Vec::new(), Vec::new());
        let mut this = Self { linux, launch, streams, requests, root, own, user, groups, given, moves, rules: None };
        if let Some(user) = user {
            give_to_user(&this.own, streams, user).doing("give a scratch folder to another user")?;
            this.mirror()?;
        }
        if layers.has(Layer::Landlock) {
            let rules = landlock::build(layers, &this.given, &this.own, streams.terminal(), requests.is_some());
            this.rules = Some(rules.doing("make Landlock rules")?);
        }
        Ok(this)
    }

    fn copies_confine_themselves(&self) -> bool {
        self.requests.is_some() && !self.linux.layers.has(Layer::Namespaces)
    }

    /// What each copy needs, if this is a fork server without namespaces.
    pub fn for_copies(&self) -> Option<CopyConfinement> {
        self.copies_confine_themselves().then(|| CopyConfinement {
            layers: self.linux.layers.clone(),
            given: self.given.clone(),
            own: self.own.clone(),
            filter: seccomp::bytes(&self.linux.filter),
        })
    }

    fn mirror(&mut self) -> Result<()> {
        let layers = &self.linux.layers;
        self.given.sort_by(|a, b| a.at.parent().cmp(&b.at.parent()));
        for places in self.given.chunk_by_mut(|a, b| a.at.parent() == b.at.parent()) {
            let Some(mirror) = self.linux.mirrors.of(places, layers, self.root)? else { continue };
            for place in places.iter_mut() {
                place.source = mirror.path_of(place);
            }
            if !layers.has(Layer::Namespaces) {
                self.groups.push(mirror.group);
                self.moves.extend(places.iter().map(|place| (place.at.components().collect(), place.source.clone())));
            }
        }
        Ok(())
    }

    pub fn plan(&self) -> Result<Plan<'_>> {
        let layers = &self.linux.layers;
        let (mut namespaces, mut for_supervisor) = (0, Script::default());
        if layers.has(Layer::Namespaces) {
            namespaces = libc::CLONE_NEWNS | libc::CLONE_NEWPID;
            if !layers.has(Layer::User) {
                namespaces |= libc::CLONE_NEWUSER;
            }
            // These two are slow to make and to take down, and the filter leaves no call that reaches them.
            if !layers.has(Layer::Seccomp) {
                namespaces |= libc::CLONE_NEWNET | libc::CLONE_NEWIPC;
            }
            let room = 2 * self.launch.limits.disk_bytes();
            private_root::build(&mut for_supervisor, layers, &self.root.mount_point(), &self.given, &self.own, room);
        }
        let pass = |text: &OsString| {
            CString::new(mirror::redirect(text.as_bytes(), &self.moves)).doing("pass an argument to a program")
        };
        Ok(Plan {
            namespaces,
            streams: self.streams.for_program(),
            lease: self.root.lease(),
            rules: self.rules.as_ref().map(AsFd::as_fd),
            requests: self.requests,
            for_supervisor,
            for_program: self.for_program(),
            argv: self.launch.argv.iter().map(pass).collect::<Result<_>>()?,
            env: self.environment().iter().map(pass).collect::<Result<_>>()?,
        })
    }

    fn environment(&self) -> Vec<OsString> {
        let mut all = self.launch.environment();
        // A toolchain may name its own libraries by the path that it was installed at.
        for libraries in self.moves.iter().map(|(_, to)| to).filter(|to| to.ends_with("lib")) {
            let list = all.entry("LD_LIBRARY_PATH").or_default();
            list.push(if list.is_empty() { "" } else { ":" });
            list.push(libraries);
        }
        all.into_iter().map(|(name, value)| [name.into(), "=".into(), value].into_iter().collect()).collect()
    }

    fn for_program(&self) -> Script {
        let layers = &self.linux.layers;
        let mut script = Script::default();
        script.new_session();
        if self.launch.console == Console::Terminal {
            script.take_terminal().if_possible();
        }
        script.change_folder(&self.launch.folder);
        script.set_umask(0o022);
        script.fix_addresses().if_possible();
        self.add_rlimits(&mut script);
        if let Some(user) = self.user {
            script.layer = Some(Layer::User);
            script.become_user(user, &self.groups);
            script.layer = None;
        }
        script.die_with_parent().if_possible();
        if self.linux.confines {
            script.drop_privileges();
        }
        if layers.has(Layer::Landlock) {
            landlock::enforce(&mut script, layers);
        }
        if layers.has(Layer::Seccomp) && !self.copies_confine_themselves() {
            script.layer = Some(Layer::Seccomp);
            script.filter(&self.linux.filter, self.requests.map(|_| COPY_ID));
        }
        script
    }

    fn add_rlimits(&self, script: &mut Script) {
        let (layers, limits) = (&self.linux.layers, &self.launch.limits);
        self.launch.rlimits().into_iter().for_each(|(resource, most)| script.limit(resource, most));
        let counted_apart = self.user.is_some() || layers.has(Layer::Namespaces) && layers.counts_by_namespace;
        let others = if counted_apart { Some(8) } else { procfs::load().map(|load| load.tasks + 1024) };
        if let Some(others) = others {
            script.limit(Resource::Nproc, limits.processes.saturating_mul(2).saturating_add(others));
        }
    }
}

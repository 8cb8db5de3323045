//! Builds the private root folder of a program in a mount namespace.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use libc::{MS_BIND, MS_NODEV, MS_NOEXEC, MS_NOSUID, MS_PRIVATE, MS_RDONLY, MS_REC, MS_REMOUNT};

use super::kernel::Script;
use super::layers::Layers;
use super::visible::{DEVICES, ReadablePath, SYSTEM};
use crate::Layer;

/// Adds the steps that leave a supervisor in a root with the system's folders, `given`, and `own` to write in.
pub(super) fn build(
    script: &mut Script,
    layers: &Layers,
    mount_point: &Path,
    given: &[ReadablePath],
    own: &Path,
    room: u64,
) {
    script.layer = Some(Layer::Namespaces);
    if !layers.has(Layer::User) {
        map_user(script);
    }
    script.set_umask(0);
    script.mount(Path::new("none"), Path::new("/"), "", MS_REC | MS_PRIVATE, "");
    let options = format!("mode=755,size={room},nr_inodes={}", room / 4096 + 1024);
    script.mount(Path::new("tmpfs"), mount_point, "tmpfs", MS_NOSUID | MS_NODEV, &options);
    script.change_folder(mount_point);

    let mut root = Root { script, made: HashSet::new(), remount: !layers.has_mount_setattr };
    root.folder(Path::new("/tmp"), 0o1777);
    root.folder(Path::new("/dev/shm"), 0o1777);
    for place in SYSTEM.places.iter().chain(given) {
        root.bind_read_only(place);
    }
    for device in DEVICES.map(Path::new).into_iter().filter(|device| device.exists()) {
        root.bind(device, device, false);
    }
    let streams = [("fd", "fd"), ("stdin", "fd/0"), ("stdout", "fd/1"), ("stderr", "fd/2")];
    let streams = streams.map(|(name, target)| (Path::new("/dev").join(name), Path::new("/proc/self").join(target)));
    for (link, target) in SYSTEM.links.iter().chain(&streams) {
        root.folder(link.parent().unwrap_or(link), 0o755);
        root.script.make_link(inside(link), target);
    }
    root.folder(Path::new("/proc"), 0o755);
    root.folder(own, 0o755);

    if layers.has_mount_setattr {
        script.set_read_only(Path::new("."), true);
        script.set_read_only(Path::new("."), false);
    }
    script.mount(own, inside(own), "", MS_BIND, "");
    let proc = Path::new("proc");
    script.mount(proc, proc, "proc", MS_RDONLY | MS_NOSUID | MS_NODEV | MS_NOEXEC, "hidepid=2");
    // With no capability and no descriptor of a folder outside, this is as final as `pivot_root`, and cheaper.
    script.change_root();
}

fn map_user(script: &mut Script) {
    let (user, group) = (rustix::process::geteuid().as_raw(), rustix::process::getegid().as_raw());
    script.write_file(c"/proc/self/setgroups", "deny".into());
    script.write_file(c"/proc/self/uid_map", format!("1000 {user} 1"));
    script.write_file(c"/proc/self/gid_map", format!("1000 {group} 1"));
}

/// A path as seen from the new root, which is the working folder while it is built.
fn inside(path: &Path) -> &Path {
    path.strip_prefix("/").unwrap_or(path)
}

struct Root<'a> {
    script: &'a mut Script,
    made: HashSet<PathBuf>,
    /// The kernel can make mounts read-only only one by one.
    remount: bool,
}

impl Root<'_> {
    fn folder(&mut self, path: &Path, mode: usize) {
        if let Some(parent) = path.parent()
            && self.made.insert(path.into())
        {
            self.folder(parent, 0o755);
            // This fails harmlessly if an earlier mount already has the folder. After any other failure, the mount on
            // the folder fails too, and reports it.
            self.script.make_folder(inside(path), mode).if_possible();
        }
    }

    fn bind(&mut self, source: &Path, at: &Path, is_folder: bool) {
        if is_folder {
            self.folder(at, 0o755);
        } else {
            self.folder(at.parent().unwrap_or(at), 0o755);
            self.script.make_file(inside(at));
        }
        self.script.mount(source, inside(at), "", MS_BIND | MS_REC, "");
    }

    fn bind_read_only(&mut self, place: &ReadablePath) {
        self.bind(&place.source, &place.at, place.is_folder);
        if self.remount {
            // Keep `noexec` if the mount has it. Inside a user namespace, the kernel refuses to clear it.
            let set = rustix::fs::statvfs(&place.source).map_or(0, |about| about.f_flag.bits()) & MS_NOEXEC;
            let flags = MS_REMOUNT | MS_BIND | MS_RDONLY | MS_NOSUID | MS_NODEV | set;
            self.script.mount(&place.source, inside(&place.at), "", flags, "");
        }
    }
}

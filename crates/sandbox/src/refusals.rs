//! The calls and paths that work outside the sandbox, but that the protections in use refuse.

use std::path::Path;

use super::{Layer, Sandbox};

/// How C, Python, Java and Rust ask for a socket.
const NETWORK: [&str; 11] = [
    "socket",
    "getaddrinfo",
    "gethostbyname",
    "urlopen",
    "Socket",
    "ServerSocket",
    "DatagramSocket",
    "newHttpClient",
    "TcpListener",
    "TcpStream",
    "UdpSocket",
];
/// These make objects that would outlive the program.
const FILTERED: [&str; 6] = ["shmget", "semget", "msgget", "mq_open", "memfd_create", "unshare"];
/// Without namespaces, a program cannot leave its process group, nor write to `/dev/shm`.
const WITHOUT_NAMESPACES: [&str; 5] = ["setsid", "setpgid", "setpgrp", "shm_open", "sem_open"];
/// A program has these, or stand-ins for them.
const GIVEN: [&str; 11] = [
    "/tmp",
    "/proc",
    "/dev/fd",
    "/dev/null",
    "/dev/random",
    "/dev/stderr",
    "/dev/stdin",
    "/dev/stdout",
    "/dev/tty",
    "/dev/urandom",
    "/dev/zero",
];
/// Any user of a machine can make files in these.
const SHARED: [&str; 2] = ["/var/tmp", "/dev/shm"];

impl Sandbox {
    /// The names of the functions and classes that cannot work here.
    pub fn refused_calls(&self) -> Vec<&'static str> {
        let has = |layer| self.why_missing(layer).is_none();
        let lists: [(bool, &[&str]); 3] = [
            (has(Layer::Seccomp) || self.hides_answers(), &NETWORK),
            (has(Layer::Seccomp), &FILTERED),
            (has(Layer::Seccomp) && !has(Layer::Namespaces), &WITHOUT_NAMESPACES),
        ];
        lists.into_iter().filter(|(applies, _)| *applies).flat_map(|(_, names)| names).copied().collect()
    }

    /// Whether a program cannot open `path`, though it could on this machine outside the sandbox.
    ///
    /// That holds for `/etc/hostname` and `/var/tmp/notes`, and not for `/home/kim/data.txt`, which is nowhere here.
    pub fn refuses_path(&self, path: &Path) -> bool {
        let has_own_shared_memory = self.why_missing(Layer::Namespaces).is_none();
        let is_given =
            GIVEN.iter().any(|given| path.starts_with(given)) || has_own_shared_memory && path.starts_with("/dev/shm");
        let is_there = path.exists() || SHARED.iter().any(|shared| path.starts_with(shared));
        self.hides_answers() && is_there && !is_given && !self.backend.exposes(path)
    }
}

//! A list of system calls, prepared by the grader and carried out in a child, where nothing may be allocated.

use std::cell::Cell;
use std::ffi::{CStr, CString, OsStr, c_long, c_ulong};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use super::{HERE, close, open, plain, syscall};
use crate::Layer;
use crate::linux::seccomp::{Instruction, OWN_ID};

/// The descriptor of the Landlock rules in a child.
pub(super) const RULES: usize = 5;

enum Arg {
    Number(usize),
    /// Passed by address. The calls in this file only read it.
    Bytes(Vec<u8>),
}
use Arg::{Bytes, Number};

fn text(text: impl AsRef<OsStr>) -> Arg {
    Bytes([text.as_ref().as_bytes(), b"\0"].concat())
}

fn words(words: &[u64]) -> Arg {
    Bytes(words.iter().flat_map(|word| word.to_ne_bytes()).collect())
}

const NOTHING: Arg = Number(0);
const CWD: Arg = Number(HERE as usize);

enum Action {
    Call(c_long, Vec<Arg>),
    Write(&'static CStr, String),
    Allow(CString, u64),
    Filter(Vec<Cell<Instruction>>, Option<u32>),
}

pub(super) struct Step {
    action: Action,
    /// Completes "cannot ...".
    pub what: &'static str,
    pub layer: Option<Layer>,
    optional: bool,
}

/// Steps that a child takes in order, stopping at the first that fails.
#[derive(Default)]
pub(in crate::linux) struct Script {
    pub(super) steps: Vec<Step>,
    /// The layer that the next steps belong to.
    pub layer: Option<Layer>,
}

impl Script {
    fn add(&mut self, what: &'static str, action: Action) -> &mut Self {
        self.steps.push(Step { action, what, layer: self.layer, optional: false });
        self
    }

    fn call<const N: usize>(&mut self, what: &'static str, number: c_long, args: [Arg; N]) -> &mut Self {
        self.add(what, Action::Call(number, args.into()))
    }

    /// Makes the step that was added last optional, so that its failure is ignored.
    pub fn if_possible(&mut self) {
        if let Some(step) = self.steps.last_mut() {
            step.optional = true;
        }
    }

    pub fn write_file(&mut self, path: &'static CStr, content: String) {
        self.add("map the user into a namespace", Action::Write(path, content));
    }

    pub fn make_folder(&mut self, path: &Path, mode: usize) -> &mut Self {
        self.call("make a folder in the private root", libc::SYS_mkdirat, [CWD, text(path), Number(mode)])
    }

    pub fn make_file(&mut self, path: &Path) {
        let mode = Number(libc::S_IFREG as usize | 0o644);
        self.call("make a file in the private root", libc::SYS_mknodat, [CWD, text(path), mode]);
    }

    pub fn make_link(&mut self, path: &Path, target: &Path) {
        self.call("make a link in the private root", libc::SYS_symlinkat, [text(target), CWD, text(path)]);
    }

    pub fn mount(&mut self, source: &Path, at: &Path, kind: &str, flags: c_ulong, options: &str) {
        let args = [text(source), text(at), text(kind), Number(flags as usize), text(options)];
        self.call("mount the private root", libc::SYS_mount, args);
    }

    /// Makes the mount at `path` and all below it read-only, or that one mount writable again.
    pub fn set_read_only(&mut self, path: &Path, read_only: bool) {
        let (flags, change) = if read_only { (libc::AT_RECURSIVE, [1, 0, 0, 0]) } else { (0, [0, 1, 0, 0]) };
        let args = [CWD, text(path), Number(flags as usize), words(&change), Number(size_of_val(&change))];
        self.call("make the private root read-only", libc::SYS_mount_setattr, args);
    }

    pub fn change_root(&mut self) {
        self.call("enter the private root", libc::SYS_chroot, [text(".")]);
    }

    pub fn change_folder(&mut self, path: &Path) {
        self.call("enter the working folder", libc::SYS_chdir, [text(path)]);
    }

    pub fn set_umask(&mut self, mask: usize) {
        self.call("set the umask", libc::SYS_umask, [Number(mask)]);
    }

    pub fn new_session(&mut self) {
        self.call("start a session", libc::SYS_setsid, []);
    }

    /// Makes standard input the terminal that `/dev/tty` names.
    pub fn take_terminal(&mut self) -> &mut Self {
        self.call("take the terminal", libc::SYS_ioctl, [Number(0), Number(libc::TIOCSCTTY as usize)])
    }

    pub fn fix_addresses(&mut self) -> &mut Self {
        self.call("turn off address randomisation", libc::SYS_personality, [Number(libc::ADDR_NO_RANDOMIZE as usize)])
    }

    pub fn limit(&mut self, resource: rustix::process::Resource, most: u64) {
        let most = most.min(rustix::process::getrlimit(resource).maximum.unwrap_or(u64::MAX));
        self.call("set a limit", libc::SYS_prlimit64, [NOTHING, Number(resource as usize), words(&[most, most])]);
    }

    pub fn become_user(&mut self, (user, group): (u32, u32), groups: &[u32]) {
        let list = Bytes(groups.iter().flat_map(|group| group.to_ne_bytes()).collect());
        self.call("change groups", libc::SYS_setgroups, [Number(groups.len()), list]);
        self.call("change group", libc::SYS_setresgid, [group; 3].map(|id| Number(id as usize)));
        self.call("change user", libc::SYS_setresuid, [user; 3].map(|id| Number(id as usize)));
    }

    /// Gives up every capability, and the means to gain one.
    pub fn drop_privileges(&mut self) {
        const VERSION_3: u64 = 0x2008_0522;
        self.call("drop capabilities", libc::SYS_capset, [words(&[VERSION_3]), words(&[0; 3])]);
        self.call("give up privileges", libc::SYS_prctl, [Number(libc::PR_SET_NO_NEW_PRIVS as usize), Number(1)]);
    }

    pub fn die_with_parent(&mut self) -> &mut Self {
        let args = [Number(libc::PR_SET_PDEATHSIG as usize), Number(libc::SIGKILL as usize)];
        self.call("tie the program to its supervisor", libc::SYS_prctl, args)
    }

    /// Adds a Landlock rule for a folder that exists only in the child.
    pub fn allow(&mut self, folder: &CStr, rights: u64) {
        self.add("add a Landlock rule", Action::Allow(folder.into(), rights));
    }

    pub fn enforce_rules(&mut self) {
        self.call("enforce the Landlock rules", libc::SYS_landlock_restrict_self, [Number(RULES)]);
    }

    /// `own_id` is the id that the program will have, if not that of the child.
    pub fn filter(&mut self, filter: &[Instruction], own_id: Option<u32>) {
        let filter = filter.iter().copied().map(Cell::new).collect();
        self.add("install the seccomp filter", Action::Filter(filter, own_id));
    }

    /// Takes the steps. An `Err` holds the index of the one that failed and its error number.
    pub(super) fn carry_out(&self) -> Result<(), (usize, isize)> {
        for (index, step) in self.steps.iter().enumerate() {
            let result = step.action.take();
            if result < 0 && !step.optional {
                return Err((index, -result));
            }
        }
        Ok(())
    }
}

impl Action {
    fn take(&self) -> isize {
        match self {
            Self::Call(number, args) => {
                let mut raw = [0; 6];
                for (raw, arg) in raw.iter_mut().zip(args) {
                    *raw = match arg {
                        Number(number) => *number,
                        Bytes(bytes) => bytes.as_ptr() as usize,
                    };
                }
                // SAFETY: each method above passes live buffers of the size that its call reads.
                unsafe { syscall(*number, &raw) }
            }
            Self::Write(path, content) => with_open(path, libc::O_WRONLY, |fd| {
                // SAFETY: the kernel reads `content.len()` bytes.
                unsafe { syscall(libc::SYS_write, &[fd, content.as_ptr() as usize, content.len()]) }
            }),
            Self::Allow(path, rights) => with_open(path, libc::O_PATH, |fd| {
                let beneath = [*rights, fd as u64];
                // SAFETY: on a little-endian machine, `beneath` starts with a `landlock_path_beneath_attr`.
                unsafe { syscall(libc::SYS_landlock_add_rule, &[RULES, 1, beneath.as_ptr() as usize]) }
            }),
            Self::Filter(filter, own_id) => {
                install(filter, own_id.unwrap_or_else(|| plain(libc::SYS_getpid, &[]) as u32))
            }
        }
    }
}

fn with_open(path: &CStr, flags: i32, act: impl FnOnce(usize) -> isize) -> isize {
    let fd = open(HERE, path, flags);
    if fd < 0 {
        return fd;
    }
    let result = act(fd as usize);
    close(fd);
    result
}

fn install(filter: &[Cell<Instruction>], own_id: u32) -> isize {
    for cell in filter.iter().filter(|cell| cell.get().k == OWN_ID) {
        cell.set(Instruction { k: own_id, ..cell.get() });
    }
    let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_ptr() as *mut Instruction };
    let with = |flags: c_ulong| {
        let args = [libc::SECCOMP_SET_MODE_FILTER as usize, flags as usize, &raw const program as usize];
        // SAFETY: `program` describes `filter`, and a `Cell` has the layout of its content.
        unsafe { syscall(libc::SYS_seccomp, &args) }
    };
    // Without the flag, some kernels slow every filtered program down; others do not know it.
    if with(libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW) == 0 { 0 } else { with(0) }
}

//! The seccomp filter: system calls that no student's program needs, and that reach past the other layers.

use std::ffi::c_long;

use libc::{BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_LD, BPF_RET, BPF_W, ENOSYS, EPERM};

use super::layers::Layers;
use crate::Layer;

pub(super) type Instruction = libc::sock_filter;

/// Stands for the program's process id until the child knows it. `fork_server.c` has this number too.
pub(super) const OWN_ID: u32 = 0x7ead_1d1d;

#[cfg(target_arch = "x86_64")]
mod arch {
    pub const ID: u32 = 0xc000_003e;
    /// The calls that open a file, and which of their arguments holds the flags.
    pub const OPENS: &[(super::c_long, u32)] = &[(libc::SYS_open, 1), (libc::SYS_openat, 2)];
    pub const OLD_METADATA: &[super::c_long] =
        &[libc::SYS_chmod, libc::SYS_chown, libc::SYS_lchown, libc::SYS_utime, libc::SYS_utimes, libc::SYS_futimesat];
}
#[cfg(target_arch = "aarch64")]
mod arch {
    pub const ID: u32 = 0xc000_00b7;
    pub const OPENS: &[(super::c_long, u32)] = &[(libc::SYS_openat, 2)];
    pub const OLD_METADATA: &[super::c_long] = &[];
}

/// `fchmodat2`. It and all newer calls are refused as unknown, which every library is ready for.
const FIRST_UNKNOWN: u32 = 452;

/// Refused as unknown, so that libraries take another way.
const ABSENT: &[c_long] = &[
    libc::SYS_io_uring_setup,
    libc::SYS_clone3,
    libc::SYS_memfd_create,
    libc::SYS_memfd_secret,
    libc::SYS_userfaultfd,
    libc::SYS_bpf,
    libc::SYS_perf_event_open,
    libc::SYS_open_by_handle_at,
    libc::SYS_pidfd_getfd,
    libc::SYS_syslog,
    libc::SYS_add_key,
    libc::SYS_request_key,
    libc::SYS_keyctl,
    libc::SYS_unshare,
    libc::SYS_setns,
    // These make or reach objects that outlive a program.
    libc::SYS_shmget,
    libc::SYS_shmat,
    libc::SYS_shmctl,
    libc::SYS_semget,
    libc::SYS_semop,
    libc::SYS_semtimedop,
    libc::SYS_semctl,
    libc::SYS_msgget,
    libc::SYS_msgsnd,
    libc::SYS_msgrcv,
    libc::SYS_msgctl,
    libc::SYS_mq_open,
    libc::SYS_mq_unlink,
];

/// Changes to a file that Landlock does not govern.
const METADATA: &[c_long] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
];

/// The filter that completes these layers.
pub(super) fn build(layers: &Layers) -> Vec<Instruction> {
    let mut filter = Filter::new();
    filter.refuse(ABSENT, ENOSYS);
    filter.refuse(&[libc::SYS_socket], libc::EACCES);
    // `fallocate` could fill a disk between two measurements.
    filter.refuse(&[libc::SYS_fallocate], libc::EOPNOTSUPP);
    // One of a pair of datagram sockets can still send to any address.
    filter.only_if(libc::SYS_socketpair, 1, 0xf, &[libc::SOCK_STREAM as u32, libc::SOCK_SEQPACKET as u32]);
    filter.only_if(libc::SYS_clone, 0, libc::CLONE_NEWUSER as u32, &[0]);
    filter.only_if(libc::SYS_prlimit64, 0, u32::MAX, &[0, OWN_ID]);
    filter.unless(libc::SYS_ioctl, 1, &[libc::TIOCSTI as u32, libc::TIOCSETD as u32]);
    if !layers.has(Layer::Namespaces) {
        // Keep every process in one process group, so that a single signal ends them all.
        filter.refuse(&[libc::SYS_setsid, libc::SYS_setpgid], EPERM);
    }
    if layers.share_user() {
        filter.refuse(&[libc::SYS_setpriority, libc::SYS_ioprio_set, libc::SYS_sched_setattr], EPERM);
        for call in [libc::SYS_sched_setaffinity, libc::SYS_sched_setscheduler] {
            filter.only_if(call, 0, u32::MAX, &[0, OWN_ID]);
        }
    }
    if layers.ignore_chmod() {
        filter.refuse(&[METADATA, arch::OLD_METADATA].concat(), 0);
        filter.refuse(&[libc::SYS_truncate], EPERM);
    }
    if layers.has(Layer::Landlock) && layers.landlock_version < 3 {
        // Before version 3, Landlock lets `O_TRUNC` empty a file that may only be read.
        let (write, both, empty) = (libc::O_WRONLY as u32, libc::O_RDWR as u32, libc::O_TRUNC as u32);
        let harmless = [0, write, both, write | empty, both | empty];
        for &(call, flags) in arch::OPENS {
            filter.only_if(call, flags, write | both | empty, &harmless);
        }
        filter.refuse(&[libc::SYS_openat2], ENOSYS);
    }
    if layers.signals_need_filter() {
        const F_SETOWN_EX: u32 = 15;
        const SOCKET_OWNER: [u32; 2] = [0x8901, 0x8902];
        filter.refuse(&[libc::SYS_pidfd_send_signal], ENOSYS);
        filter.unless(libc::SYS_fcntl, 1, &[libc::F_SETOWN as u32, F_SETOWN_EX]);
        filter.unless(libc::SYS_ioctl, 1, &SOCKET_OWNER);
        for call in
            [libc::SYS_kill, libc::SYS_tkill, libc::SYS_tgkill, libc::SYS_rt_sigqueueinfo, libc::SYS_rt_tgsigqueueinfo]
        {
            filter.only_if(call, 0, u32::MAX, &[0, OWN_ID]);
        }
    }
    filter.0.push(statement(BPF_RET, libc::SECCOMP_RET_ALLOW));
    filter.0
}

/// A filter as the kernel reads it.
pub(super) fn bytes(filter: &[Instruction]) -> Vec<u8> {
    let bytes = |it: &Instruction| [&it.code.to_ne_bytes()[..], &[it.jt, it.jf], &it.k.to_ne_bytes()].concat();
    filter.iter().flat_map(bytes).collect()
}

/// Between two rules, the accumulator holds the number of the call.
struct Filter(Vec<Instruction>);

fn statement(code: u32, k: u32) -> Instruction {
    Instruction { code: code as u16, jt: 0, jf: 0, k }
}

fn jump(test: u32, k: u32, if_so: usize, if_not: usize) -> Instruction {
    Instruction { code: (BPF_JMP | test) as u16, jt: if_so as u8, jf: if_not as u8, k }
}

fn load(offset: u32) -> Instruction {
    statement(BPF_LD | BPF_W | BPF_ABS, offset)
}

fn answer(error: i32) -> Instruction {
    statement(BPF_RET, libc::SECCOMP_RET_ERRNO | error as u32)
}

const NUMBER: u32 = 0;
const ARCHITECTURE: u32 = 4;
const ARGUMENTS: u32 = 16;

impl Filter {
    /// Refuses the calls of other architectures, whose numbers mean something else.
    fn new() -> Self {
        Self(vec![
            load(ARCHITECTURE),
            jump(BPF_JEQ, arch::ID, 0, 2),
            load(NUMBER),
            jump(BPF_JGE, FIRST_UNKNOWN, 0, 1),
            answer(ENOSYS),
        ])
    }

    /// Answers `calls` with `error`; 0 reports success and does nothing.
    fn refuse(&mut self, calls: &[c_long], error: i32) {
        for (index, call) in calls.iter().enumerate() {
            let later = calls.len() - 1 - index;
            self.0.push(jump(BPF_JEQ, *call as u32, later, usize::from(later == 0)));
        }
        self.0.push(answer(error));
    }

    /// Refuses `call` unless the masked argument is among `values`.
    fn only_if(&mut self, call: c_long, argument: u32, mask: u32, values: &[u32]) {
        self.select(call, argument, mask, values.len());
        for (index, value) in values.iter().enumerate() {
            self.0.push(jump(BPF_JEQ, *value, values.len() - index, 0));
        }
        self.0.extend([answer(EPERM), load(NUMBER)]);
    }

    /// Allows `call` unless the argument is among `values`.
    fn unless(&mut self, call: c_long, argument: u32, values: &[u32]) {
        self.select(call, argument, u32::MAX, values.len());
        for (index, value) in values.iter().enumerate() {
            let later = values.len() - 1 - index;
            self.0.push(jump(BPF_JEQ, *value, later, usize::from(later == 0)));
        }
        self.0.extend([answer(EPERM), load(NUMBER)]);
    }

    /// Loads an argument of `call`; any other call skips the rule.
    fn select(&mut self, call: c_long, argument: u32, mask: u32, tests: usize) {
        self.0.push(jump(BPF_JEQ, call as u32, 0, tests + 4));
        self.0.extend([load(ARGUMENTS + 8 * argument), statement(BPF_ALU | BPF_AND, mask)]);
    }
}

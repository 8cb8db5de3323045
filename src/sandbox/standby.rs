//! Starts a program that is played again and again as copies of one that stands by: confined and loaded, but stopped
//! before any of its own code has run. That saves most of what a short case costs.
//!
//! A copy is what a plain start would have given. Nothing is trusted for that which the program could get at: a standby
//! is as confined as a copy, is metered along with it, is given up after any copy that leaves a trace, and serves only
//! launches that may know of each other. Whatever goes wrong before a copy runs means a plain start.

use std::io::{self, IoSlice, Read};
use std::mem::MaybeUninit;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags, sendmsg};

use super::confine::Cell;
use super::console::Streams;
use super::kernel::Warden;
use super::meter::Meter;
use super::sight::Eye;
use super::{Console, Launch, Process, Sandbox, Scratch, scratch};
use crate::support::error::Result;
use crate::support::files::{self, Files};
use crate::support::sync::lock;

/// How long a copy may take to start.
const START: Duration = Duration::from_millis(500);
/// A standby makes no more copies than this, so that its own CPU time stays far from any limit.
const MOST_COPIES: usize = 200;
/// Once so many standbys of a program have been given up early, it is started plainly.
const MOST_LOSSES: usize = 3;

/// The standbys of one program: one for each case that is played at once.
#[derive(Default)]
pub struct Standbys(Mutex<State>);

#[derive(Default)]
struct State {
    /// What was started last. Only a repeat gets a standby, and a change ends the idle ones.
    last: Option<Kind>,
    idle: Vec<Standby>,
    losses: usize,
}

/// A launch without its folder, and whether its input is a secret.
type Kind = (Launch, bool);

struct Standby {
    warden: Warden,
    eye: Eye,
    folder: Scratch,
    orders: Orders,
}

/// How a standby is told to make a copy.
struct Orders {
    line: UnixStream,
    kind: Kind,
    user: Option<(u32, u32)>,
    /// The standby's own, on which nothing may be printed.
    streams: Streams,
    given: usize,
}

/// A running program in a fresh folder. Dropping it ends the one and removes the other.
pub struct Run {
    pub process: Process,
    pub folder: Scratch,
    orders: Option<Orders>,
}

impl Run {
    /// Whether the program is a copy of a standby.
    pub fn is_copy(&self) -> bool {
        self.orders.is_some()
    }
}

impl Sandbox {
    /// Starts a program plainly, in a fresh folder that holds `files`.
    pub fn start_among(&self, files: &Files, launch: Launch) -> Result<Run> {
        let folder = self.scratch()?;
        files::write(files, folder.path())?;
        let process = self.start(&Launch { folder: folder.path().into(), ..launch })?;
        Ok(Run { process, folder, orders: None })
    }
}

impl Standbys {
    /// As [`Sandbox::start_among`]. A standby never serves both `secret` and other launches.
    pub fn start(&self, sandbox: &Sandbox, files: &Files, launch: Launch, secret: bool) -> Result<Run> {
        let kind = (launch, secret);
        if kind.0.can_stand_by && sandbox.layers.allow_standbys() && self.repeats(&kind) {
            let idle = self.state().idle.pop_if(|idle| idle.orders.kind == kind);
            match idle.or_else(|| Standby::new(sandbox, &kind)).and_then(|standby| standby.copy(files)) {
                Some(run) => return Ok(run),
                None => self.state().losses += 1,
            }
        }
        sandbox.start_among(files, kind.0)
    }

    /// Ends a run, and keeps its standby if that can serve again.
    pub fn take_back(&self, Run { process, folder, orders }: Run) {
        let Some(orders) = orders.filter(|orders| orders.given < MOST_COPIES) else { return drop(process) };
        let Some((warden, eye)) = process.into_standby().filter(|_| folder.empty()) else {
            self.state().losses += 1;
            return;
        };
        let standby = Standby { warden, eye, folder, orders };
        let mut state = self.state();
        if state.last.as_ref() == Some(&standby.orders.kind) {
            state.idle.push(standby);
        }
    }

    fn repeats(&self, kind: &Kind) -> bool {
        let mut state = self.state();
        if state.last.as_ref() == Some(kind) {
            return state.losses < MOST_LOSSES;
        }
        state.last = Some(kind.clone());
        state.idle.clear();
        false
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.0)
    }
}

impl Standby {
    fn new(sandbox: &Sandbox, kind: &Kind) -> Option<Self> {
        let (folder, streams) = (sandbox.scratch().ok()?, Streams::open(Console::Pipes, false).ok()?);
        let (line, far_end) = UnixStream::pair().ok()?;
        line.set_read_timeout(Some(START)).ok()?;
        let launch = Launch { folder: folder.path().into(), ..kind.0.clone() };
        let cell = Cell::new(sandbox, &launch, &streams, Some(far_end.as_fd())).ok()?;
        let (warden, user) = (Warden::start(&cell.plan().ok()?).ok()?, cell.user);
        let mut eye = Eye::new(warden.id(), &sandbox.layers, user);
        eye.tree.expect_standby();
        Some(Self { warden, eye, folder, orders: Orders { line, kind: kind.clone(), user, streams, given: 0 } })
    }

    fn copy(mut self, files: &Files) -> Option<Run> {
        let (launch, folder) = (&self.orders.kind.0, self.folder.path());
        let streams = Streams::open(launch.console, launch.stderr_apart).ok()?;
        files::write(files, folder).ok()?;
        if let Some(user) = self.orders.user {
            scratch::hand_over(folder, user).ok()?;
            streams.hand_over(user);
        }
        let meter = Meter::new(&launch.limits, folder.into());
        self.warden.expect_copy();
        self.orders.give(&streams).ok()?;
        let process = Process::new(self.warden, streams, self.eye, meter);
        Some(Run { process, folder: self.folder, orders: Some(self.orders) })
    }
}

impl Orders {
    /// Returns once a copy runs with these streams.
    fn give(&mut self, streams: &Streams) -> io::Result<()> {
        let (fds, mut room) = (streams.for_program(), [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))]);
        let mut parcel = SendAncillaryBuffer::new(&mut room);
        parcel.push(SendAncillaryMessage::ScmRights(&fds));
        sendmsg(&self.line, &[IoSlice::new(&[0])], &mut parcel, SendFlags::NOSIGNAL | SendFlags::DONTWAIT)?;
        self.line.read_exact(&mut [0])?;
        self.given += 1;
        // Some of its own code ran with the loader's, and a copy would lack what that printed.
        if self.given == 1 && self.streams.drain([&mut Vec::new(), &mut Vec::new()], 0)? > 0 {
            return Err(io::ErrorKind::Unsupported.into());
        }
        Ok(())
    }
}

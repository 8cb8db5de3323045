//! A running program as Linux shows it, and the requests that a fork server takes.

use std::io::{self, IoSlice, Read};
use std::mem::MaybeUninit;
use std::num::NonZeroU32;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;

use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags, sendmsg};

use super::kernel::Supervisor;
use super::plan::CopyConfinement;
use super::procfs::State;
use super::wait_detector::WaitDetector;
use super::{endless, give_to_user};
use crate::backend::{Measurement, Outcome, RunningProgram, WaitState};
use crate::console::Streams;

pub(super) struct Supervised {
    pub supervisor: Supervisor,
    pub detector: WaitDetector,
    pub user: Option<(u32, u32)>,
    /// Where a fork server is told to make a copy, and its own streams, on which nothing may be printed.
    pub requests: Option<(UnixStream, Streams)>,
    /// Without namespaces, what each copy confines itself with.
    pub for_copies: Option<CopyConfinement>,
    pub has_copied: bool,
    /// The fork server holds no student's code.
    pub is_ours: bool,
}

impl RunningProgram for Supervised {
    fn end_signal(&self) -> BorrowedFd<'_> {
        self.supervisor.line()
    }

    fn look(&mut self, streams: &Streams) -> WaitState {
        self.detector.look(streams)
    }

    fn spins(&self, streams: &Streams) -> bool {
        self.detector.spins(streams)
    }

    fn tasks(&self) -> u64 {
        self.detector.tree.tasks.len() as u64
    }

    fn measure(&mut self) -> Measurement {
        let tree = &mut self.detector.tree;
        tree.discover();
        tree.refresh();
        let (cpu, memory) = tree.usage();
        Measurement { cpu, memory, runs: tree.any(State::Running), stalls: tree.any(State::Stalled) }
    }

    fn is_endless(&self) -> bool {
        matches!(&self.detector.tree.tasks[..], [task] if task.status.state == State::Running && endless::repeats(task.id).is_some())
    }

    fn finish(&mut self) -> io::Result<Outcome> {
        let outcome = self.supervisor.finish()?;
        if self.can_fork_again() {
            self.detector.forget(outcome.cpu);
        }
        Ok(outcome)
    }

    fn can_fork_again(&self) -> bool {
        self.supervisor.can_fork_again()
    }

    fn copy(&mut self, folder: &Path, streams: &Streams) -> io::Result<()> {
        let (line, own_streams) = self.requests.as_mut().ok_or(io::ErrorKind::Unsupported)?;
        self.user.map_or(Ok(()), |user| give_to_user(folder, streams, user))?;
        self.supervisor.expect_copy();
        if self.is_ours {
            self.detector.tree.skip_ahead();
        }
        let rules = self.for_copies.as_ref().map(|confinement| confinement.rules(streams)).transpose()?;
        let filter = self.for_copies.as_ref().map_or(&[0][..], |confinement| &confinement.filter);
        let fds: Vec<BorrowedFd> = streams.for_program().into_iter().chain(rules.as_ref().map(AsFd::as_fd)).collect();
        let mut room = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(4))];
        let mut parcel = SendAncillaryBuffer::new(&mut room);
        parcel.push(SendAncillaryMessage::ScmRights(&fds));
        sendmsg(&*line, &[IoSlice::new(filter)], &mut parcel, SendFlags::NOSIGNAL | SendFlags::DONTWAIT)?;
        let mut id = [0; size_of::<u32>()];
        line.read_exact(&mut id)?;
        if self.for_copies.is_some() {
            self.supervisor.watch_copy(NonZeroU32::new(u32::from_ne_bytes(id)).ok_or(io::ErrorKind::InvalidData)?)?;
        }
        let is_first = !std::mem::replace(&mut self.has_copied, true);
        // If the server has printed anything, some of the program's code ran while it was being loaded. A copy would
        // lack that output, so the program must be started normally.
        if is_first && own_streams.drain([&mut Vec::new(), &mut Vec::new()], 0)? > 0 {
            return Err(io::ErrorKind::Unsupported.into());
        }
        Ok(())
    }
}

//! Chooses the player for an assignment, and plays one program's cases with it.

use super::dialogue::{Follower, Reference, Settled};
use super::referee::Referee;
use super::{ScriptPlayer, Stage};
use crate::build::Builder;
use crate::model::assignment::{Assignment, Case, ReplyRule};
use crate::model::transcript::Transcript;
use crate::sandbox::ForkServers;
use crate::support::error::Result;
use crate::support::files::Key;

/// What the players of one assignment share between programs.
pub struct Players {
    referee: Option<Referee>,
}

/// The player of one program, with all that it has found out about it.
pub struct Session<'a> {
    reply_rules: Vec<ReplyRule>,
    follower: Option<Follower<'a>>,
    referee: Option<&'a Referee>,
    fork_servers: ForkServers,
}

impl Players {
    pub fn new(assignment: &Assignment, builder: &Builder) -> Result<Self> {
        let prepare = |settings| Referee::prepare(settings, assignment, builder);
        Ok(Self { referee: assignment.referee.as_ref().map(prepare).transpose()? })
    }

    /// A session for one program. `settled` is what the instructor wrote down about talking to this one. With a recorded
    /// `reference`, a program that asks in its own way is followed.
    pub fn session<'a>(
        &'a self,
        assignment: &'a Assignment,
        reference: Option<Reference<'a>>,
        settled: Option<&toml::Table>,
    ) -> Result<Session<'a>> {
        let settled = Settled::read(settled)?;
        Ok(Session {
            reply_rules: settled.reply_rules.iter().chain(&assignment.reply_rules).cloned().collect(),
            follower: Follower::new(assignment, reference, settled)?,
            referee: self.referee.as_ref(),
            fork_servers: ForkServers::default(),
        })
    }
}

impl Session<'_> {
    /// A cache key for everything about the player that can change a run.
    pub fn key(&self) -> String {
        let key = Key::default().value(&self.reply_rules).value(&self.follower.as_ref().map(Follower::key));
        key.value(&self.referee.map(Referee::key)).finish()
    }

    /// Whether what the player learns in one case affects the next.
    pub fn learns(&self) -> bool {
        matches!(self.follower, Some(Follower::Declared(_)))
    }

    /// Plays one case.
    pub fn play(&self, stage: &Stage<'_>, case: &Case) -> Result<Transcript> {
        self.play_with(&Stage { fork_servers: Some(&self.fork_servers), ..*stage }, case)
    }

    /// Plays a script that no graded case has. The reference's run of it, `expected`, says what each line is.
    pub fn play_beside(&self, stage: &Stage<'_>, case: &Case, expected: &Transcript) -> Result<Transcript> {
        let stage = Stage { fork_servers: Some(&self.fork_servers), ..*stage };
        self.played(&stage, case, Some(expected)).map_err(|error| error.in_case(&case.name))
    }

    /// Whether the case's output changes under either of two other random seeds.
    pub fn depends_on_chance(&self, stage: &Stage<'_>, case: &Case) -> Result<bool> {
        let (usual, mut case) = (self.play(stage, case)?, case.clone());
        for _ in 0..2 {
            case.settings.seed = Some(case.seed().wrapping_add(1));
            if self.play(stage, &case)?.turns != usual.turns {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Plays one case with the stage's own fork servers, or none.
    pub fn play_with(&self, stage: &Stage<'_>, case: &Case) -> Result<Transcript> {
        self.played(stage, case, None).map_err(|error| error.in_case(&case.name))
    }

    fn played(&self, stage: &Stage<'_>, case: &Case, expected: Option<&Transcript>) -> Result<Transcript> {
        if case.calls {
            return super::calls::play(stage, case);
        }
        if let Some(referee) = self.referee {
            return referee.play(stage, case);
        }
        if let Some(follower) = &self.follower
            && let Some(followed) = follower.play(stage, case, expected)?
        {
            return Ok(followed);
        }
        match case.restart() {
            _ if case.is_batch() => super::batch::play(stage, case),
            Some(restart) => super::restart::play(stage, case, restart, |part, _, look| {
                stage.play_and_look(part, &mut ScriptPlayer::new(part, &self.reply_rules), look)
            }),
            None => stage.play(case, &mut ScriptPlayer::new(case, &self.reply_rules)),
        }
    }
}

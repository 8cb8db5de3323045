//! Chooses the player for an assignment, and plays one program's cases with it.

use serde::Deserialize;

use super::dialogue::Follower;
use super::referee::Referee;
use super::{ScriptPlayer, Stage};
use crate::build::Builder;
use crate::model::assignment::{Answer, Assignment, Case};
use crate::model::transcript::Transcript;
use crate::sandbox::ForkServers;
use crate::support::error::{Error, Result};
use crate::support::files::Key;

/// What the players of one assignment share between programs.
pub struct Players {
    referee: Option<Referee>,
}

/// The player of one program, with all that it has found out about it.
pub struct Session<'a> {
    answers: Vec<Answer>,
    follower: Option<Follower<'a>>,
    referee: Option<&'a Referee>,
    fork_servers: ForkServers,
}

impl Players {
    pub fn new(assignment: &Assignment, builder: &Builder) -> Result<Self> {
        let prepare = |settings| Referee::prepare(settings, assignment, builder);
        Ok(Self { referee: assignment.referee.as_ref().map(prepare).transpose()? })
    }

    /// A session for one program. `settled` is what the instructor wrote down about talking to this one.
    pub fn session<'a>(&'a self, assignment: &'a Assignment, settled: Option<&toml::Table>) -> Result<Session<'a>> {
        let mut session = Session {
            answers: Vec::new(),
            follower: None,
            referee: self.referee.as_ref(),
            fork_servers: ForkServers::default(),
        };
        match (&assignment.dialogue, settled) {
            (Some(dialogue), _) => session.follower = Some(Follower::new(dialogue, assignment, settled)?),
            (None, Some(table)) => session.answers = own_answers(table)?,
            (None, None) => {}
        }
        session.answers.extend(assignment.answers.iter().cloned());
        Ok(session)
    }
}

fn own_answers(table: &toml::Table) -> Result<Vec<Answer>> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Settled {
        answer: Vec<Answer>,
    }
    let settled: Settled = table.clone().try_into().map_err(|cause: toml::de::Error| {
        Error::input(cause.message())
            .help(r#"write `answer = [{ name = "name", when = "your name", type = ["Student"] }]`"#)
    })?;
    Ok(settled.answer)
}

impl Session<'_> {
    /// Covers all about the player that can change a run.
    pub fn key(&self) -> String {
        let key = Key::default().value(&self.answers).value(&self.follower.as_ref().map(Follower::key));
        key.value(&self.referee.map(Referee::key)).finish()
    }

    /// Whether what it finds out in one case bears on the next.
    pub fn learns(&self) -> bool {
        self.follower.is_some()
    }

    /// Plays one case.
    pub fn play(&self, stage: &Stage<'_>, case: &Case) -> Result<Transcript> {
        self.play_with(&Stage { fork_servers: Some(&self.fork_servers), ..*stage }, case)
    }

    /// Whether a case goes otherwise with one of two other seeds.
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
        let played = match (self.referee, &self.follower) {
            _ if case.calls => super::calls::play(stage, case),
            (Some(referee), _) => referee.play(stage, case),
            (None, Some(follower)) => follower.play(stage, case),
            _ if case.is_batch() => super::batch::play(stage, case),
            (None, None) => match case.restart() {
                Some(restart) => super::restart::play(stage, case, &self.answers, restart),
                None => stage.play(case, &mut ScriptPlayer::new(case, &self.answers)),
            },
        };
        played.map_err(|error| error.in_case(&case.name))
    }
}

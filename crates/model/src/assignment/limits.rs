//! The `limits` settings of `assignment.toml`.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de};

/// What one case may use. Each limit covers all the processes that the program starts.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// Seconds of CPU time. Waiting for a busy machine does not count.
    #[serde(deserialize_with = "seconds")]
    pub cpu_seconds: f64,
    /// Seconds that the program may sleep without printing, reading or ending. One turn may sleep 12 times as long in
    /// all.
    #[serde(deserialize_with = "seconds")]
    pub wall_seconds: f64,
    /// Megabytes of memory in use.
    #[serde(deserialize_with = "amount")]
    pub memory_mb: u64,
    /// Processes and threads at one time.
    #[serde(deserialize_with = "amount")]
    pub processes: u64,
    /// Kilobytes printed in one case, standard error included.
    #[serde(deserialize_with = "amount")]
    pub output_kb: u64,
    /// Megabytes written to files.
    #[serde(deserialize_with = "amount")]
    pub disk_mb: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { cpu_seconds: 3.0, wall_seconds: 10.0, memory_mb: 1024, processes: 128, output_kb: 1024, disk_mb: 64 }
    }
}

impl Limits {
    /// The limits of a compiler.
    pub fn for_build() -> Self {
        Self { cpu_seconds: 60.0, wall_seconds: 60.0, memory_mb: 2048, processes: 256, output_kb: 4096, disk_mb: 512 }
    }

    pub fn cpu(&self) -> Duration {
        duration(self.cpu_seconds)
    }

    pub fn wall(&self) -> Duration {
        duration(self.wall_seconds)
    }

    pub fn memory_bytes(&self) -> u64 {
        self.memory_mb.min(MOST_AMOUNT) << 20
    }

    pub fn output_bytes(&self) -> usize {
        (self.output_kb.min(MOST_AMOUNT) << 10) as usize
    }

    pub fn disk_bytes(&self) -> u64 {
        self.disk_mb.min(MOST_AMOUNT) << 20
    }
}

const MOST_SECONDS: f64 = 86_400.0;
const MOST_AMOUNT: u64 = 1_000_000;

fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds.min(MOST_SECONDS)).unwrap_or_default()
}

fn seconds<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
    match f64::deserialize(from)? {
        seconds if seconds > 0.0 && seconds <= MOST_SECONDS => Ok(seconds),
        _ => Err(de::Error::custom(format!("a time limit must be above 0 and at most {MOST_SECONDS} seconds"))),
    }
}

fn amount<'de, D: Deserializer<'de>>(from: D) -> Result<u64, D::Error> {
    match u64::deserialize(from)? {
        amount @ 1..=MOST_AMOUNT => Ok(amount),
        _ => Err(de::Error::custom(format!("this limit must be a whole number from 1 to {MOST_AMOUNT}"))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_key_leaves_the_other_defaults() {
        let limits: Limits = toml::from_str("cpu_seconds = 7").unwrap();
        assert_eq!(limits, Limits { cpu_seconds: 7.0, ..Limits::default() });
    }

    #[test]
    fn a_limit_that_no_program_could_meet_is_refused() {
        for text in ["cpu_seconds = 0", "wall_seconds = -1", "cpu_seconds = nan", "memory_mb = 0", "cpu = 1"] {
            assert!(toml::from_str::<Limits>(text).is_err(), "{text}");
        }
    }
}

//! What every part of one `csp run` shares.

use std::sync::Arc;

use super::flags::RunFlags;
use super::stop::Stop;

/// One run of the program, which may answer many puzzles.
pub struct Session {
    /// The flags.
    pub flags: RunFlags,
    /// The time limit and the signals.
    pub stop: Arc<Stop>,
}

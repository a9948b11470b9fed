//! Discord's ways of saying no.

use super::world::World;

/// An HTTP status and Discord's code.
#[derive(Clone, Copy)]
pub struct RestError(pub u16, pub u32);

impl RestError {
    pub const NOT_FOUND: Self = Self(404, 0);
    pub const UNAUTHORIZED: Self = Self(401, 0);
    pub const RATE_LIMITED: Self = Self(429, 0);
    pub const UNKNOWN_APPLICATION: Self = Self(404, 10002);
    pub const UNKNOWN_SERVER: Self = Self(404, 10004);
    pub const UNKNOWN_MESSAGE: Self = Self(404, 10008);
    pub const UNKNOWN_WEBHOOK: Self = Self(404, 10015);
    pub const UNKNOWN_INTERACTION: Self = Self(404, 10062);
    pub const TOO_MANY_PINS: Self = Self(400, 30003);
    pub const ALREADY_ANSWERED: Self = Self(400, 40060);
    pub const NO_ACCESS: Self = Self(403, 50001);
    pub const EMPTY_MESSAGE: Self = Self(400, 50006);
    pub const NO_PERMISSION: Self = Self(403, 50013);
    pub const EXPIRED_TOKEN: Self = Self(401, 50027);
    pub const INVALID_BODY: Self = Self(400, 50035);
    pub const ARCHIVED: Self = Self(400, 50083);
}

impl World {
    /// For what is the bot's own fault, which fails a script or a test.
    pub(super) fn violation(
        &mut self,
        problem: impl Into<String>,
        refused: RestError,
    ) -> RestError {
        self.violations.push(problem.into());
        refused
    }

    pub(super) fn check(&mut self, problems: Vec<String>) -> Result<(), RestError> {
        if problems.is_empty() {
            return Ok(());
        }
        self.violations.extend(problems);
        Err(RestError::INVALID_BODY)
    }
}

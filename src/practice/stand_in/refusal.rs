//! Discord's ways of saying no.

use super::world::World;

#[derive(Clone, Copy)]
pub struct RestRefusal {
    /// HTTP's number for the error.
    pub status: u16,
    /// Discord's own number for it.
    pub code: u32,
}

impl RestRefusal {
    pub const NOT_FOUND: Self = Self { status: 404, code: 0 };
    pub const UNAUTHORIZED: Self = Self { status: 401, code: 0 };
    pub const RATE_LIMITED: Self = Self { status: 429, code: 0 };
    pub const UNKNOWN_APPLICATION: Self = Self { status: 404, code: 10002 };
    pub const UNKNOWN_SERVER: Self = Self { status: 404, code: 10004 };
    pub const UNKNOWN_MESSAGE: Self = Self { status: 404, code: 10008 };
    pub const UNKNOWN_WEBHOOK: Self = Self { status: 404, code: 10015 };
    pub const UNKNOWN_INTERACTION: Self = Self { status: 404, code: 10062 };
    pub const TOO_MANY_PINS: Self = Self { status: 400, code: 30003 };
    pub const ALREADY_ANSWERED: Self = Self { status: 400, code: 40060 };
    pub const NO_ACCESS: Self = Self { status: 403, code: 50001 };
    pub const EMPTY_MESSAGE: Self = Self { status: 400, code: 50006 };
    pub const NO_PERMISSION: Self = Self { status: 403, code: 50013 };
    pub const EXPIRED_TOKEN: Self = Self { status: 401, code: 50027 };
    pub const INVALID_BODY: Self = Self { status: 400, code: 50035 };
    pub const ARCHIVED: Self = Self { status: 400, code: 50083 };
}

impl World {
    /// Notes that a refusal is the bot's own fault, which fails a script or a test.
    pub(super) fn violation(
        &mut self,
        problem: impl Into<String>,
        refusal: RestRefusal,
    ) -> RestRefusal {
        self.violations.push(problem.into());
        refusal
    }

    /// Refuses a body in which a check has found problems, each of which is a violation.
    pub(super) fn refuse_if_any(&mut self, problems: Vec<String>) -> Result<(), RestRefusal> {
        if problems.is_empty() {
            return Ok(());
        }
        self.violations.extend(problems);
        Err(RestRefusal::INVALID_BODY)
    }
}

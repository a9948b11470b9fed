//! The error codes of Discord's that the bot tells apart.

/// The answer had no code.
pub const NONE: u32 = 0;
pub const UNKNOWN_CHANNEL: u32 = 10_003;
pub const UNKNOWN_SERVER: u32 = 10_004;
/// Also the answer to a repeated nonce whose message has been deleted.
pub const UNKNOWN_MESSAGE: u32 = 10_008;
pub const REQUEST_TOO_LARGE: u32 = 40_005;
pub const NO_MESSAGES_IN_A_FORUM: u32 = 40_058;
pub const NO_ACCESS: u32 = 50_001;
/// Discord may say so of a command's reply, once the interaction's token has run out.
pub const NOT_THE_AUTHOR: u32 = 50_005;
pub const EMPTY_MESSAGE: u32 = 50_006;
pub const NOT_A_TEXT_CHANNEL: u32 = 50_008;
pub const NO_PERMISSION: u32 = 50_013;
pub const WRONG_KIND_OF_CHANNEL: u32 = 50_024;
pub const INVALID_BODY: u32 = 50_035;
pub const FILE_TOO_LARGE: u32 = 50_045;
pub const THREAD_ARCHIVED: u32 = 50_083;
pub const INVALID_JSON: u32 = 50_109;
pub const OVERLOADED: u32 = 130_000;
pub const THREAD_LOCKED: u32 = 160_005;
pub const BLOCKED_BY_AUTOMOD: u32 = 200_000;
pub const BLOCKED_AS_A_HARMFUL_LINK: u32 = 240_000;
pub const NO_UPLOADS: u32 = 400_001;

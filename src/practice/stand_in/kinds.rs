//! The numbers by which Discord tells kinds of thing apart.

pub mod interaction {
    pub const COMMAND: u64 = 2;
    pub const COMPONENT: u64 = 3;
    pub const AUTOCOMPLETE: u64 = 4;
    pub const MODAL: u64 = 5;
}

/// The first response to an interaction.
pub mod callback {
    pub const MESSAGE: u64 = 4;
    pub const DEFERRED_MESSAGE: u64 = 5;
    pub const DEFERRED_UPDATE: u64 = 6;
    pub const UPDATE: u64 = 7;
    pub const SUGGESTIONS: u64 = 8;
    pub const MODAL: u64 = 9;
}

pub mod command {
    pub const SLASH: u64 = 1;
    pub const ON_A_USER: u64 = 2;
    pub const ON_A_MESSAGE: u64 = 3;
}

pub mod option {
    pub const SUBCOMMAND: u64 = 1;
    pub const GROUP: u64 = 2;
    pub const STRING: u64 = 3;
    pub const INTEGER: u64 = 4;
    pub const BOOLEAN: u64 = 5;
    pub const USER: u64 = 6;
    pub const ROLE: u64 = 8;
    pub const NUMBER: u64 = 10;
    pub const ATTACHMENT: u64 = 11;
}

pub mod component {
    pub const ROW: i64 = 1;
    pub const BUTTON: i64 = 2;
    pub const MENU: i64 = 3;
    pub const TEXT_BOX: i64 = 4;
}

pub mod channel {
    pub const TEXT: u64 = 0;
    pub const PUBLIC_THREAD: u64 = 11;
    pub const PRIVATE_THREAD: u64 = 12;
}

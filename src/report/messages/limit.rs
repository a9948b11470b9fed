//! The limits on what one member can make the bot hold, each as the refusal that names it.

use crate::rules::model::fact::worded;

worded! {
    "limit": pub enum Limit {
        TableFull,
        KeepsTooMuch,
        LargeFile,
        LongLog(most: u32),
        TooManyGames(most: usize),
        MembersGames { for_a_member: usize, for_a_server: usize },
        LargePortrait,
        StoredTooMuch,
        MovedOnTooMuch,
        MembersPictures,
        ServersPictures,
    }
}

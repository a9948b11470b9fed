//! The limits on what one member can make the bot hold, each as the refusal that names it.

#[derive(Debug, thiserror::Error)]
pub enum Limit {
    #[error(
        "A table stores at most 1 MB, half of it for sheets, and that would take more. Use fewer characters or shorter texts; `/gm next` frees what this turn holds."
    )]
    TableFull,
    #[error(
        "Your sheets and encounters on one server can take at most 4 MB, and that would take more. Delete some, or shorten their abilities."
    )]
    KeepsTooMuch,
    #[error("That file would be over Discord's 10 MB. Ask for less at a time.")]
    LargeFile,
    #[error(
        "A file holds at most {0} entries, and 10 MB. Ask for one `round` or one `character` at a time."
    )]
    LongLog(u32),
    #[error("A server has up to {0} games of its own. `/game remove` one first.")]
    TooManyGames(usize),
    #[error(
        "One member can add {0} of a server's {1} games. `/game remove` one of yours, or ask someone with Manage Server to add it."
    )]
    MembersGames(usize, usize),
    #[error(
        "A portrait can have at most 8 MB, and no more pixels than 100 MB decodes: about 25 million in a photograph or a PNG, and fewer in other kinds. Nothing was changed; send a smaller one."
    )]
    LargePortrait,
    #[error(
        "One member can store 2 MB in a day, and that would take you past it. You can still take your turns, and end or delete things. The count starts again at midnight UTC."
    )]
    StoredTooMuch,
    #[error(
        "One member can store 2 MB in a day, and as much again to keep play moving, and you have used both. Others can move play on, and the count starts again at midnight UTC."
    )]
    MovedOnTooMuch,
    #[error(
        "Your pictures on one server can take at most 10 MB. Give `avatar` an address instead, or ask someone with Manage Server to clear yours with `/gm reset user`."
    )]
    MembersPictures,
    #[error(
        "A server's pictures can take at most 200 MB. Give `avatar` an address instead, or ask someone with Manage Server to clear a member's with `/gm reset user`."
    )]
    ServersPictures,
}

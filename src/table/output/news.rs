//! What a table has to say of itself, beside what the rules do.

use crate::table::prelude::*;

worded! {
    "table": pub enum News {
        Gms(gms: Vec<UserId>, left_by_others: Value),
        HouseRule(name: &'static str, value: Value),
        TakesOver(user: UserId, conflict: Name, from: Vec<UserId>, had_none: bool),
        Barred(user: UserId, is: bool),
        Reset(user: UserId),
        Away(user: UserId, until: Value, cover: Option<UserId>),
        Back(user: UserId),
        BlankSheet(name: Name, owner: UserId),
        Extended(by: String),
        Overdue(names: Value),
        NearlyDue(acts: bool, names: Value),
        Undone(rolls: Value, waits: bool),
        PlayerErased(played: Vec<Name>),
        LastGmErased,
        GmErased(gms: Remark),
        Set(name: &'static str, value: Value, scope: String, here: Option<Remark>, idle_in: Option<GameId>),
        Unset(name: &'static str, scope: String, here: Remark),
        InForce(value: Value, scope: Option<String>),
        APeriod(or_off: bool),
        AZone,
        ARole,
        WhichCharacter,
        WhichAttack,
        Odds(label: Option<Authored>),
    }
}

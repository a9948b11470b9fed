//! What a table has to say of itself, beside what the rules do.

use crate::ids::UserId;
use crate::rules::model::fact::{Fact, Remark, Value, worded};
use crate::rules::model::spec::{GameId, Term};
use crate::text::{Authored, Name};

worded! {
    "table": pub enum News {
        Gms { gms: Vec<UserId>, left_by_others: Value },
        HouseRule { name: &'static str, value: Value },
        TakesOver { user: UserId, conflict: Name, from: Vec<UserId>, had_none: bool },
        Barred { user: UserId, is: bool },
        Reset(user: UserId),
        Away { user: UserId, until: Value, cover: Option<UserId>, gm: Option<UserId> },
        Back(user: UserId),
        BlankSheet { name: Name, owner: UserId },
        Extended(by: String),
        Unhealed { track: Term, amount: Value },
        Overdue(names: Value),
        NearlyDue { acts: bool, names: Value },
        Undone { rolls: Value, waits: bool, has_turns: bool },
        PlayerErased(played: Vec<Name>),
        LastGmErased,
        GmErased(gms: Remark),
        Set {
            name: &'static str,
            value: Value,
            scope: String,
            here: Option<Remark>,
            idle_in: Option<GameId>,
        },
        Unset { name: &'static str, scope: String, here: Remark },
        InForce { value: Value, scope: Option<String> },
        APeriod { or_off: bool },
        APeriodOrADay,
        AZone,
        ARole,
        WhichCharacter,
        WhichAttack,
        Odds(label: Option<Authored>),
        CampaignOpens { name: Name, game: GameId, gms: Remark, again: bool },
        CampaignEnds { name: Name, has_open: bool },
        Linked { name: Name, is: bool },
        ThreadLinked { name: Name, gms: Remark },
        JoinsTheParty { name: Name, player: UserId },
        AsksForTheParty { name: Name, player: UserId },
        TurnedAway(name: Name),
        LeavesTheParty(name: Name),
        Offers { name: Name, to: UserId },
        TakesUp { name: Name, to: UserId, from: UserId },
        Recounted { holder: Option<Name>, name: Name, from: Option<i64>, to: Value },
        Recounts { lines: Value, reason: Option<Authored> },
        WrittenBy { name: Name, author: UserId },
        PassedOn { fighters: Vec<Name>, table: Value, reason: Option<Authored> },
        PartlyPassedOn,
        Meanwhile,
        UndoneInPrivate,
        InTheWay { obstacles: Value, step: Value, leaves_something: bool },
        PostIsNoStep(speaker: Name),
        IsNoStep(line: Value),
        HasHealed(name: Name),
        SheetHasChanged(name: Name),
        TrackHasChanged { holder: Option<Name>, name: Name, now: Value },
        ATrackHasChanged,
        LeftAsItIs { sheets: bool, tracks: bool },
        NowStands(lines: Value),
    }
}

impl News {
    /// Whether a fact is only a reminder, which is stale by the time that anyone reads it back.
    pub fn is_a_reminder(fact: &Fact) -> bool {
        let reminders = [
            Self::Meanwhile,
            Self::Overdue(false.into()),
            Self::NearlyDue { acts: false, names: false.into() },
        ];
        let Fact::Notice(Remark(key, _)) = fact else { return false };
        reminders.into_iter().map(Remark::from).any(|Remark(reminder, _)| reminder == *key)
    }
}

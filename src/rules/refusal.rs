//! Every way in which the rules say no. Each names its cause and says what would work.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::roster::{MOST_ACTORS, MOST_EVER, MOST_TEAMS};
use super::{Avatar, Question, System, Term};
use crate::dice::DiceError;
use crate::ids::RollNumber;
use crate::text::{Minus, Miss, Name, TextError, Typed};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    /// Not a mistake: the player is asked, and the command is tried again with the answer.
    #[error("{}", .0.prompt)]
    Missing(Question),
    #[error(transparent)]
    Dice(#[from] DiceError),
    #[error(transparent)]
    Text(#[from] TextError),
    #[error(transparent)]
    Miss(#[from] Miss),

    #[error(
        "I can't read the statistics from “{0}”. Give each a name and a whole number, with any minus sign touching it: `B2 A-1` or `brawn 2, agility -1`."
    )]
    Stats(Typed),
    #[error("{0} is given twice, with different values. Give it once.")]
    StatTwice(Term),
    #[error("{what} must be from {} to {}.", Minus(*low), Minus(*high))]
    OutOfRange { what: String, low: i64, high: i64 },
    #[error(
        "An avatar is the `https://` address of a picture, of up to {} characters, or `none`.",
        Avatar::MOST
    )]
    Avatar,
    #[error(
        "A statistic comes from a sheet. Make one with `/character create`, or choose one with `as`."
    )]
    NoSheet,
    #[error("`against` takes a whole number, such as `12`, and “{0}” is not one.")]
    Against(Typed),

    #[error("There is no conflict here. Open one with `/conflict start`.")]
    NoConflict,
    #[error(
        "**{0}** is still on here. Its GM can `/conflict end` it, or you can start yours in a thread."
    )]
    ConflictOn(Name),
    #[error("{0} has no conflict of that kind. Leave `kind` out to get its usual one.")]
    NoSuchKind(System),
    #[error("The conflict has not begun. The GM begins it with `/conflict begin`.")]
    NotBegun,
    #[error("The conflict has already begun. `/conflict status` shows where it stands.")]
    AlreadyBegun,
    #[error(
        "A conflict needs two teams that are not allies. Bring characters in with `/conflict join` and `/conflict add`."
    )]
    NoOpponents,
    #[error("A conflict can hold at most {MOST_ACTORS} characters. `/conflict remove` makes room.")]
    TooManyActors,
    #[error("A conflict can hold at most {MOST_TEAMS} teams. Choose one that is already in it.")]
    TooManyTeams,
    #[error(
        "A conflict can see at most {MOST_EVER} characters or teams come and go. Start a new one."
    )]
    TooManyEver,
    #[error(
        "{0} is already in this conflict. To change team, `/conflict remove` them and join again."
    )]
    AlreadyIn(Name),
    #[error(
        "This conflict already has a character called {0}. Use another name; `/character edit` can rename one."
    )]
    NameTaken(Name),
    #[error(
        "{name} is a {theirs} character, and this conflict is {ours}. Make one for it with `/character create`."
    )]
    OtherGame { name: Name, theirs: System, ours: System },
    #[error("Name two different teams.")]
    SameTeam,
    #[error("Those teams are not allies, so there is no alliance to end.")]
    NotAllied,
    #[error("Round {0} is already being played. Choose that round or a later one.")]
    RoundPassed(u32),

    #[error("It is not {name}'s turn: {up} is up. `/conflict status` shows who is waited on.")]
    NotTheirTurn { name: Name, up: Name },
    #[error("{0} is Out of Action and cannot act until brought back.")]
    OutOfAction(Name),
    #[error("{0} came in after this turn's declarations, and acts from the next one.")]
    TooLate(Name),
    #[error("{0} has already rolled this turn. The GM can take that back with `/gm undo`.")]
    AlreadyRolled(Name),
    #[error("{0} has already declared exactly that, and it stands.")]
    AlreadyDeclared(Name),
    #[error("{0} has already declared, and that stands. `/declare` changes it.")]
    NothingToDeclare(Name),
    #[error("{what} takes no `{option}`. Leave it out.")]
    Unwanted { what: Term, option: &'static str },
    #[error("{verb} cannot target {name}, who {why}. Choose someone else.")]
    BadTarget { name: Name, verb: Term, why: &'static str },
    #[error("{0} takes one target.")]
    OneTarget(Term),
    #[error("There is nobody whom {0} can target now. Choose another action.")]
    NoTargets(Term),
    #[error("{0} has no attack to defend against.")]
    NoAttack(Name),

    #[error(
        "{0} is not waiting on the GM. To modify a roll that they have yet to make, give `mods`."
    )]
    NothingToPermit(Name),
    #[error(
        "{0} has no roll coming. `/gm effect` modifies a later one, and `/gm outcome` corrects one that is made."
    )]
    NothingToModify(Name),
    #[error("`mods` go on an action or defence that you permit. Leave them out here.")]
    ModsOnRuling,
    #[error("No effects are waiting. An attack's wait until it is defended or waived.")]
    NothingWaiting,
    #[error(
        "Roll {0} is not one of this turn's actions or defences. For an earlier turn, use `/gm adjust` or `/gm undo`."
    )]
    NoSuchRoll(RollNumber),
    #[error("Say what changes: an `outcome`, some `mods`, or `reroll`.")]
    NoCorrection,
    #[error("That would leave {name}'s {track} as it is.")]
    Unmoved { name: Name, track: Term },
    #[error(
        "Modifiers can go on `next action`, `actions`, `defences` or `all rolls`, but not on “{0}”."
    )]
    EffectOn(Typed),
    #[error("A character can carry at most {0} effects. Take one off with `remove`.")]
    TooManyEffects(usize),
}

impl Refusal {
    pub fn out_of_range(what: impl Display, range: &RangeInclusive<i32>) -> Self {
        let (low, high) = ((*range.start()).into(), (*range.end()).into());
        Self::OutOfRange { what: what.to_string(), low, high }
    }
}

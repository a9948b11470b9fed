//! Every way in which the rules say no. Each names its cause and says what would work.

use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::dice::DiceError;
use crate::ids::RollNumber;
use crate::rules::model::{
    Avatar, GameId, MOST_ACTORS, MOST_EVER, MOST_TEAMS, ModeId, Question, Square, Term, Verb,
};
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
    #[error("I can't read “{0}” as part of a weapon. Write one like `{1}`.")]
    Gear(Typed, &'static str),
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

    #[error("There is no conflict here. Open one with `/conflict start`.")]
    NoConflict,
    #[error(
        "**{0}** is still on here. Its GM can `/conflict end` it, or you can start yours in a thread."
    )]
    ConflictOn(Name),
    #[error("The bot has no rules for {1} in {0}. `/help` lists what it has.")]
    Unsupported(GameId, &'static str),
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
    #[error("You already have {0} characters waiting to join. The GM must answer those first.")]
    TooManyRequests(usize),
    #[error(
        "This conflict already has a character called {0}. Use a name that looks different; `/character edit` can rename one."
    )]
    NameTaken(Name),
    #[error(
        "{name} is a {theirs} character, and this is {ours}. Make one for it with `/character create`."
    )]
    OtherGame { name: Name, theirs: GameId, ours: GameId },
    #[error("Only a Social Conflict has Standing. Use `rounds`, `eliminate` or `eliminations`.")]
    NoStanding,
    #[error("Name two different teams.")]
    SameTeam,
    #[error("Those teams are not allies, so there is no alliance to end.")]
    NotAllied,
    #[error("Round {0} is already being played. Choose that round or a later one.")]
    RoundPassed(u32),

    #[error(
        "It is not {name}'s turn, but that of {up}. `/conflict status` shows who is waited on."
    )]
    NotTheirTurn { name: Name, up: String },
    #[error("{0} is Out of Action and cannot act until brought back.")]
    OutOfAction(Name),
    #[error("{0} came in after this turn's declarations, and acts from the next one.")]
    TooLate(Name),
    #[error("{0} has already acted this turn. The GM can take that back with `/gm undo`.")]
    AlreadyRolled(Name),
    #[error("{name} cannot declare {verb}: {why}.")]
    Barred { name: Name, verb: Verb, why: String },
    #[error("{verb} would take {cost}, and this turn has {left} left.")]
    TooCostly { verb: Verb, cost: String, left: String },
    #[error("{0}'s actions are locked. `/declare` with `replace:True` asks the GM for a change.")]
    Locked(Name),
    #[error("{0}'s action has been interrupted, and stands until that is answered.")]
    Interrupted(Name),
    #[error("A character takes at most {0} actions in one turn, free ones too. `/done` ends it.")]
    TooManyActions(usize),
    #[error("{0} cannot be held for a trigger. Leave `when` out.")]
    CannotBeHeld(Verb),
    #[error(
        "They are already waiting for {0}, so nobody would ever act. Wait for someone else, or act now."
    )]
    WaitsInACircle(Name),
    #[error(
        "{0} is holding no action. One is held with `/declare` and `when`, from the lock until their next turn."
    )]
    NothingHeld(Name),
    #[error("{0}'s action has no target. Name one with `target`.")]
    TriggerNeedsTarget(Name),
    /// A game's own reason why an action cannot be done as it was declared.
    #[error("{0}")]
    Impossible(String),
    #[error("There is no map here. The GM lays one out with `/map create`.")]
    NoMap,
    #[error(
        "“{0}” is not a square. A square is a column and a row, such as `C4`; a rectangle is two corners, such as `B2:D5`."
    )]
    Square(Typed),
    #[error("{square} is off the map, which runs from A1 to {corner}.")]
    OffMap { square: Square, corner: Square },
    #[error("{name} is in the way at {square}. Choose another square.")]
    Occupied { square: Square, name: Name },
    #[error("{0} is not on the map. The GM can put them there with `/map place`.")]
    Unplaced(Name),
    #[error(
        "I can't tell where “{0}” is. Give a square such as `C4`, or `toward` or `away from` a character."
    )]
    Destination(Typed),
    #[error("Someone is at {0}, or has declared a move to it. Choose another square.")]
    Taken(Square),
    #[error("There is no way to {0}: walls, gaps or opponents block it.")]
    NoWay(Square),
    #[error("On a map, say where: a square, or `toward` or `away from` someone.")]
    WhereOnTheMap,
    #[error("There is no map here, so move `toward` or `away from` a character.")]
    WhereWithoutAMap,
    #[error("That would leave them at {0}: they are there already, or the way is blocked.")]
    NoProgress(Square),
    #[error(
        "The way to {end} costs {cost} squares, and this move allows {allowance}. Choose a nearer square."
    )]
    TooFar { end: Square, cost: i32, allowance: i32 },
    #[error("{name} is {steps} squares away, and this reaches {reach}. Get closer first.")]
    OutOfReach { name: Name, steps: i32, reach: i32 },
    #[error("A wall stands between {from} and {name} at {to}. Move first.")]
    OutOfSight { name: Name, from: Square, to: Square },
    #[error("`via` takes at most {0} squares.")]
    TooManyStops(usize),
    #[error("A {0} has nothing to escalate to. `/conflict end` ends it.")]
    CannotEscalate(ModeId),
    #[error("Say how much {0} is worth, as in `{0} a1` or `{0} d1`.")]
    ReasonNeedsMods(Term),
    #[error("A new ability needs its `text`: what it does.")]
    NoAbilityText,
    #[error("The sheet or the game already uses the name {0} for something else. Choose another.")]
    ItemNameTaken(Name),
    #[error("A sheet holds at most {0} weapons, and as many abilities. `remove` makes room.")]
    TooManyItems(usize),
    #[error("At most {0} calls for rolls can be open here. `/gm next` settles them.")]
    TooManyCalls(usize),
    #[error("{0} has yet to answer the last one. The GM can settle it with `/gm next`.")]
    StillOpposing(Name),
    #[error("{0} has already helped with that roll, and the help stands until it is made.")]
    AlreadyAssisted(Name),
    #[error("That takes two different characters.")]
    Themselves,
    #[error(
        "{0} is in the conflict, where there is no assisting on the side. Declare an action that helps, or ask the GM for `/gm effect`."
    )]
    AssistInConflict(Name),
    #[error("That names nobody. Give characters' names, with commas.")]
    NobodyCalled,
    #[error("There is nothing that rest can heal.")]
    Unharmed,
    #[error("{0} has already declared exactly that, and it stands.")]
    AlreadyDeclared(Name),
    #[error("{0} has already declared, and that stands. `/declare` changes it.")]
    NothingToDeclare(Name),
    #[error("{what} takes no `{option}`. Leave it out.")]
    Unwanted { what: Term, option: &'static str },
    #[error("{verb} cannot target {name}, who {why}. Choose someone else.")]
    BadTarget { name: Name, verb: Verb, why: &'static str },
    #[error("{0} takes one target.")]
    OneTarget(Verb),
    #[error("There is nobody whom {0} can target now. Choose another action.")]
    NoTargets(Verb),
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
    #[error("A character can have at most {0} such orders. `/orders clear` makes room.")]
    TooManyOrders(usize),
    #[error(
        "I can't read “{0}” as a condition. Give a track and a bound, such as `Decorum at most 1`, or for a defence, a kind of attack."
    )]
    Requirement(Typed),
    #[error("The conflict is already paused. `/conflict resume` starts the clock again.")]
    AlreadyPaused,
    #[error("The conflict is not paused.")]
    NotPaused,
    #[error("A character can carry at most {0} effects. Take one off with `remove`.")]
    TooManyEffects(usize),
}

impl Refusal {
    pub fn out_of_range(what: impl Display, range: &RangeInclusive<i32>) -> Self {
        let (low, high) = ((*range.start()).into(), (*range.end()).into());
        Self::OutOfRange { what: what.to_string(), low, high }
    }
}

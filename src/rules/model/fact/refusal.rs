//! Every way in which the rules say no. The words are in `report/wording/refusal.toml`.

use std::ops::RangeInclusive;

use super::{Remark, Value, worded};
use crate::dice::DiceError;
use crate::ids::RollNumber;
use crate::rules::model::action::{Question, Verb};
use crate::rules::model::map::Square;
use crate::rules::model::spec::{GameId, ModeId, Term};
use crate::text::{Name, PickError, TextError, Typed};

/// The rules' own result: unless it says otherwise, nothing or a [`Refusal`].
pub type Result<T = (), E = Refusal> = std::result::Result<T, E>;

worded! {
    /// Why the rules will not carry out a command. A refused command changes nothing.
    #[derive(derive_more::From)]
    "refusal": pub enum Refusal {
        // From elsewhere.
        /// Not a mistake: the player is asked, and the command is tried again with the answer.
        Missing(question: Question),
        #[from] Dice(dice: DiceError),
        #[from] Text(text: TextError),
        #[from] Miss(miss: PickError),
        /// One of a game's own.
        ByTheGame(why: Remark),

        // What a game lacks.
        NoSuchGame(game: GameId),
        Unsupported { game: GameId, is_assisting: bool },
        NoGear(game: GameId),
        NoStances,
        NoHarmHere,
        NoTurnsHere,
        NoDamageInThisGame,
        ChoiceIsGone,
        NoRoundsHere,
        NoKindsOfRest,
        RestKindAndAmount,

        // Sheets.
        NoSheet,
        Stats { typed: Typed, first: Option<Term>, second: Option<Term> },
        StatTwice(term: Term),
        OutOfRange { what: Term, low: i32, high: i32 },
        Gear { typed: Typed, example: &'static str },
        Avatar(most: usize),
        NoAbilityText,
        ItemNameTaken(name: Name),
        TooManyItems(most: usize),
        TooManySaved(most: usize),
        RollNameTaken(name: Name),
        NoDiceToSave,

        // A conflict as a whole.
        NoConflict,
        ConflictOn(name: Name),
        NotBegun,
        AlreadyBegun,
        NoOpponents,
        CannotEscalate(mode: ModeId),
        AlreadyPaused,
        NotPaused,

        // Who is in it, and on which side.
        AlreadyIn(name: Name),
        NameTaken(name: Name),
        OtherGame { name: Name, theirs: GameId, ours: GameId },
        TooManyActors(most: usize),
        TooManyTeams(most: usize),
        TooManyEver(most: usize),
        TooManyRequests(most: usize),
        SameTeam,
        NotAllied,

        // Its goal.
        NoStanding,
        RoundPassed(round: u32),
        ScorerNeedsATarget,

        // When a character may act.
        NotTheirTurn { name: Name, up: Value },
        OutOfAction(name: Name),
        TooLate(name: Name),
        AlreadyRolled(name: Name),
        Locked(name: Name),
        Interrupted(name: Name),
        AlreadyDeclared(name: Name),
        NothingToDeclare(name: Name),
        NoLastTurn,
        NoAttack(name: Name),

        // What they may do.
        Barred { name: Name, verb: Verb, why: Remark },
        TooCostly { verb: Verb, cost: Box<Value>, left: Box<Value>, counts_the_wait: bool },
        TooManyActions(most: usize),
        Unwanted { what: Term, option: &'static str },
        BadTarget { name: Name, verb: Verb, why: Remark },
        TooManyTargets { verb: Verb, most: usize },
        NoTargets(verb: Verb),

        // Holding an action, and waiting.
        CannotBeHeld(verb: Verb),
        WaitsInACircle(name: Name),
        NothingHeld(name: Name),
        TriggerNeedsTarget(name: Name),

        // The map.
        NoMap,
        MapSize { low: i32, high: i32 },
        Square(typed: Typed),
        OffMap { square: Square, corner: Square },
        Occupied { square: Square, name: Name },
        Unplaced(name: Name),
        NoRangeToSet,

        // Moving, and reaching a target.
        Destination(typed: Typed),
        WhereOnTheMap,
        WhereWithoutAMap,
        TooManyStops(most: usize),
        Taken(square: Square),
        NoWay(square: Square),
        NoProgress(square: Square),
        TooFar { end: Square, cost: i32, allowance: i32 },
        OutOfReach { name: Name, steps: i32, reach: i32 },
        OutOfSight { name: Name, from: Square, to: Square },

        // Dice and modifiers.
        InDice { dice: Value, why: Remark },
        Inline { typed: Typed, why: Remark },
        TooManyDice(most: usize),
        Mods { typed: Typed, advice: Remark },
        NoMods,
        ReasonNeedsMods(term: Term),
        OnlyOwnRoll(reason: Value),
        RankOrMods { name: Term, mods: Value },

        // Rolls outside the turns.
        NobodyCalled,
        TooManyCalls(most: usize),
        StillOpposing(name: Name),
        Themselves,
        AlreadyAssisted(name: Name),
        AssistInConflict { name: Name, is_an_action: bool },
        Untrained { gift: Term, name: Name, skill: Term },

        // The GM's rulings and corrections.
        NothingToPermit(name: Name),
        NothingToModify(name: Name),
        ModsOnRuling,
        NothingWaiting,
        NoSuchRoll(roll: RollNumber),
        NoOutcome(roll: RollNumber),
        NoCorrection,

        // The GM's changes to a character.
        Unmoved { name: Name, track: Term },
        NoChange(name: Name),
        Unharmed,
        EffectOn(typed: Typed),
        TooManyEffects(most: usize),
        TimelessEffect(effect: Value),
        DoesNotLast,

        // The GM's changes to the turn order.
        OnePlaceAtATime,
        PositionOrInitiative { is_rolled: bool },
        TurnInHand(who: Value),

        // Standing orders.
        TooManyOrders(most: usize),
        Requirement(typed: Typed),
        NotOrderable(verb: Verb),
        ImprovisedOrder,

        // Odds.
        OddsOfTheDeclared,
        NoOdds(verb: Verb),
        NoDefence(verb: Verb),
        OddsNeedMore,
        OddsNeed { is_the_target: bool, choices: Value },

        // Scenes.
        NoScene,
        SceneOn(name: Name),
        EndTheConflictFirst(name: Name),
        CastUnchanged,
    }
}

impl Refusal {
    /// A refusal in a game's own words.
    pub fn because(why: impl Into<Remark>) -> Self {
        Self::ByTheGame(why.into())
    }

    pub fn out_of_range(what: &Term, range: &RangeInclusive<i32>) -> Self {
        Self::OutOfRange { what: what.clone(), low: *range.start(), high: *range.end() }
    }
}

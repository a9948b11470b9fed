//! Every way in which the rules say no.

use std::ops::RangeInclusive;

use crate::dice::DiceError;
use crate::ids::RollNumber;
use crate::rules::model::*;
use crate::text::{Miss, Name, TextError, Typed};

worded! {
    #[derive(derive_more::From)]
    "refusal": pub enum Refusal {
        /// Not a mistake: the player is asked, and the command is tried again with the answer.
        Missing(question: Question),
        #[from] Dice(dice: DiceError),
        #[from] Text(text: TextError),
        #[from] Miss(miss: Miss),
        Stats(typed: Typed, first: Option<Term>, second: Option<Term>),
        StatTwice(term: Term),
        Gear(typed: Typed, example: &'static str),
        OutOfRange(what: Term, low: i32, high: i32),
        Avatar(most: usize),
        NoSheet,
        NoConflict,
        ConflictOn(name: Name),
        Unsupported(game: GameId, is_assisting: bool),
        NotBegun,
        AlreadyBegun,
        NoOpponents,
        TooManyActors(most: usize),
        TooManyTeams(most: usize),
        TooManyEver(most: usize),
        AlreadyIn(name: Name),
        TooManyRequests(most: usize),
        NameTaken(name: Name),
        OtherGame(name: Name, theirs: GameId, ours: GameId),
        NoStanding,
        SameTeam,
        NotAllied,
        RoundPassed(round: u32),
        NotTheirTurn(name: Name, up: Value),
        OutOfAction(name: Name),
        TooLate(name: Name),
        AlreadyRolled(name: Name),
        Barred(name: Name, verb: Verb, why: Remark),
        TooCostly(verb: Verb, cost: Box<Value>, left: Box<Value>, counts_the_wait: bool),
        Locked(name: Name),
        Interrupted(name: Name),
        TooManyActions(most: usize),
        CannotBeHeld(verb: Verb),
        WaitsInACircle(name: Name),
        NothingHeld(name: Name),
        TriggerNeedsTarget(name: Name),
        /// One of a game's own.
        ByTheGame(why: Remark),
        NoMap,
        Square(typed: Typed),
        OffMap(square: Square, corner: Square),
        Occupied(square: Square, name: Name),
        Unplaced(name: Name),
        Destination(typed: Typed),
        Taken(square: Square),
        NoWay(square: Square),
        WhereOnTheMap,
        WhereWithoutAMap,
        NoProgress(square: Square),
        TooFar(end: Square, cost: i32, allowance: i32),
        OutOfReach(name: Name, steps: i32, reach: i32),
        OutOfSight(name: Name, from: Square, to: Square),
        TooManyStops(most: usize),
        CannotEscalate(mode: ModeId),
        ReasonNeedsMods(term: Term),
        NoAbilityText,
        ItemNameTaken(name: Name),
        TooManyItems(most: usize),
        TooManyCalls(most: usize),
        StillOpposing(name: Name),
        AlreadyAssisted(name: Name),
        Themselves,
        AssistInConflict(name: Name, is_an_action: bool),
        NobodyCalled,
        Unharmed,
        AlreadyDeclared(name: Name),
        NothingToDeclare(name: Name),
        Unwanted(what: Term, option: &'static str),
        BadTarget(name: Name, verb: Verb, why: Remark),
        TooManyTargets(verb: Verb, most: usize),
        NoTargets(verb: Verb),
        NoAttack(name: Name),
        NothingToPermit(name: Name),
        NothingToModify(name: Name),
        ModsOnRuling,
        NothingWaiting,
        NoSuchRoll(roll: RollNumber),
        NoOutcome(roll: RollNumber),
        NoCorrection,
        Unmoved(name: Name, track: Term),
        EffectOn(typed: Typed),
        TooManyOrders(most: usize),
        Requirement(typed: Typed),
        AlreadyPaused,
        NotPaused,
        TooManyEffects(most: usize),
        InDice(dice: Value, why: Remark),
        MapSize(low: i32, high: i32),
        NoRangeToSet,
        TimelessEffect(effect: Value),
        OnlyOwnRoll(reason: Value),
        Untrained(gift: Term, name: Name, skill: Term),
        NotOrderable(verb: Verb),
        OddsOfTheDeclared,
        NoOdds(verb: Verb),
        NoDefence(verb: Verb),
        OddsNeedMore,
        OddsNeed(is_the_target: bool, choices: Value),
        NoSuchGame(game: GameId),
        NoGear(game: GameId),
        NoMods,
        NoChange(name: Name),
        ScorerNeedsATarget,
        NoHarmHere,
        Mods(typed: Typed, advice: Remark),
        Inline(typed: Typed, why: Remark),
        TooManySaved(most: usize),
        RollNameTaken(name: Name),
        NoDiceToSave,
    }
}

impl Refusal {
    pub fn because(why: impl Into<Remark>) -> Self {
        Self::ByTheGame(why.into())
    }

    pub fn out_of_range(what: &Term, range: &RangeInclusive<i32>) -> Self {
        Self::OutOfRange(what.clone(), *range.start(), *range.end())
    }
}

pub type Result<T = (), E = Refusal> = std::result::Result<T, E>;

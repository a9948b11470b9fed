//! What the engine tells a table in a line or two. The words are in `report/wording/notice.toml`.

use super::{Phrase, Refusal, Remark, Value, worded};
use crate::ids::{RollNumber, UserId};
use crate::rules::model::action::Verb;
use crate::rules::model::character::Effect;
use crate::rules::model::spec::{GameId, ModeId, Term};
use crate::text::{Authored, Name, Typed};

worded! {
    /// Something that happened, as a whole sentence.
    "notice": pub enum Notice {
        // A conflict as a whole.
        Open { conflict: Name, game: GameId, mode: ModeId, stakes: Value },
        Goal(stakes: Value),
        Begins { conflict: Name, surprise: Value, order: Value },
        ComesToBlows(conflict: Name),
        BeginsWithNoTurns(conflict: Name),
        Over { conflict: Name, verdict: Value },
        IsNotOver(conflict: Name),
        Paused,
        Idle,
        Resumed,

        // Who is in it, and on which side.
        Joins {
            names: Value,
            player: Option<UserId>,
            team: Remark,
            score: Value,
            is_out: bool,
            is_a_copy: bool,
        },
        AsksToJoin { name: Name, team: Remark, changes: Value },
        Leaves(name: Name),
        StillInTheGoal,
        StillCounts,
        NoLongerCounts(name: Name),
        Allies(teams: Value),
        AllianceOver(team: Name),

        // Sheets, and copies of them.
        Brought(name: Name),
        NeverBrought(name: Name),
        OnlyTheirsToBring { owner: UserId, name: Name },
        AsksForASheet { name: Name, changes: Value },
        NewSheet { name: Name, changes: Value },

        // Hidden NPCs.
        /// Only in the logs of format 2.
        AddsTheUnseen(names: Value),
        IsSeen { alias: Name, name: Name },
        ComesIntoSight(name: Name),

        // The map, and range without one.
        NewMap { replaces: bool, width: i32, height: i32 },
        Painted { count: usize, terrain: Phrase, squares: Typed },
        PaintedOver(names: Value),
        Placed { name: Name, square: Value, terrain: Value },
        StepsAside { name: Name, square: Value },
        SetsTheRange { these: Value, those: Value, band: Value },

        // The turn order.
        RollsForOrder { roll: RollNumber, name: Name, why: Remark, throw: Value },
        Postponed { name: Name, effect: Effect, after: Name },
        Reorders { name: Name, order: Value },
        ActsAgain(name: Name),
        MissesTheRound(name: Name),

        // Declared actions, and what stops them.
        Locked,
        HandedBack { name: Name, verb: Verb, why: Value },
        LostTargets { name: Name, lost: Value, are_all: bool },
        Stopped { name: Name, verb: Verb, why: Phrase },
        CannotGoOn { name: Name, why: Value },
        LeftOut { name: Name, why: Value },
        Waited { name: Name, ally: Name, changes: Value },

        // Actions and defences that are chosen ahead of time.
        Files { name: Name, replaces: bool },
        TakesBackFiled(name: Name),
        ClosesTheFiled(name: Name),
        FiledFails { name: Name, verb: Verb, why: Value },
        AnswersAhead { name: Name, attacker: Name },
        AnswerFails { name: Name, why: Value },

        // Held actions.
        Interrupts { name: Name, other: Name },
        Fired { name: Name, was_held: bool },
        ChainIsCut,
        Chooses {
            name: Name,
            choice: Term,
            is_automatic: bool,
            old_roll: Option<RollNumber>,
            old_throw: Value,
            new_throw: Value,
        },
        MayChoose { name: Name, choices: Value, roll: RollNumber, action: Value },
        OutcomeIsNow { name: Name, verb: Verb, outcome: Term },
        RollsWith { roll: RollNumber, name: Name, leader: Name, throw: Value },
        EffectEnds { names: Value, effect: Effect, earlier_source: Option<Term> },
        StaysHeld { name: Name, why: Value },
        HeldIsLost { name: Name, verb: Verb },

        // Abilities.
        GoesOff { name: Name, ability: Term, by_hand: bool },
        LeavesToTheGm { name: Name, ability: Term, parts: Value },
        RollsAnAmount { roll: RollNumber, name: Name, ability: Term, throw: Value },

        // Acting for the absent.
        FollowsAnOrder(name: Name),
        NoFallback(name: Name),
        StandsIn { player: Option<UserId>, is_late: bool, name: Option<Name> },
        TurnCalled,
        MovesPlayOn,
        CallsSettled,

        // The GM's rulings.
        Rules { permits: bool, name: Name, what: Phrase, mods: Option<Value> },
        NoLongerPossible(why: Refusal),
        Grants { name: Name, what: Phrase, mods: Value },
        LiftsTheChangedPlan(name: Name),
        HasRuledOn { name: Name, what: Value, stands: bool },

        // The GM's corrections of a roll.
        Corrects { roll: RollNumber, outcome: Value, reroll: Option<RollNumber> },
        TakenBack { name: Name, verb: Verb },
        NoLongerStand { rolls: Value, has_turns: bool },
        NowStands(changes: Value),

        // The GM's changes to a character.
        Adjusts { name: Name, changes: Value, reason: Option<Authored> },
        Gives { name: Name, effect: Effect, is_a_note: bool },
        Takes { effect: Effect, name: Name },
        Applies { words: Authored, changes: Value },
        Damages { names: Value, amount: i32, kind: Option<Term>, absorb: Value },
        Rests { name: Name, changes: Value },
        RestsFor { name: Name, kind: Term, changes: Option<Value> },
        Heals { name: Name, left: Value },
        LandsNow,
        Landed(changes: Value),
        NothingLands,

        // Rolls outside the turns.
        Calls {
            what: Term,
            who: Value,
            stat: Term,
            against: Value,
            mods: Value,
            world: Value,
            what_for: Option<Authored>,
        },
        CallsOutright {
            what: Term,
            who: Value,
            stat: Term,
            mods: Value,
            what_for: Option<Authored>,
        },
        GroupRolled { what: Term, stat: Term, outcome: Term, how: Remark, each: Value },
        AllRolled { stat: Term, each: Value },
        Helps { name: Name, ally: Name, skill: Term, roll: Term, gift: Term },
        DoesNotOppose { name: Name, other: Name, verdict: Phrase },
        MayQuarrel,
        NoLongerRolls(why: Value),

        // Scenes.
        SceneOpens { name: Name, cast: Value },
        EntersTheScene { names: Value, enters: bool },
        SceneEnds(name: Name),
        GoesOnWithout { player: UserId, is_late: bool, name: Name },
        BeatCalled { begins: bool },

        // Limits on what one command does.
        Stalled(turns: usize),
        OutOfDice(most: usize),
        InlineRollsLeftOut(most: usize),
        TooMuchAtOnce(most: usize),

        // In place of an entry that cannot be shown.
        OnlyForTheGm,
        RollsInSecret { roll: RollNumber, user: UserId },
        Erased(roll: Option<RollNumber>),
        Damaged,
    }
}

impl Notice {
    /// That of [`Self::Chooses`].
    pub(super) const KEY_OF_A_CHOICE: &str = "notice.Chooses";
}

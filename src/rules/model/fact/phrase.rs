//! The parts that notices, summaries and menus are made of. Any game may use them. The words are in
//! `report/wording/phrase.toml`.

use super::{Remark, ToldAction, Value, worded};
use crate::dice::Mods;
use crate::ids::{RollNumber, UserId};
use crate::rules::model::action::Verb;
use crate::rules::model::character::Effect;
use crate::rules::model::map::Square;
use crate::rules::model::roll::{Grade, Throw};
use crate::rules::model::spec::Term;
use crate::text::{Authored, Name, Typed};

worded! {
    /// Some words to go inside a sentence, or a short line.
    "phrase": pub enum Phrase {
        // Marking up a value, and joining several.
        Bold(value: Value),
        Quoted(text: Term),
        Code(text: Term),
        Bracketed(values: Value),
        Commas(values: Value),
        Sentences(values: Value),
        Dotted(values: Value),
        Lines(values: Value),
        Plus(values: Value),
        OneOf(choices: Value),
        Joined { first: Value, second: Value },
        Pair { name: Term, value: Value },
        Labelled { name: Value, value: Value },
        /// Sums, which a brief channel leaves to the details.
        Working(lines: Value),

        // Amounts.
        Gauge { track: Term, value: i32, most: i32 },
        Count { segments: Value, value: i64, max: Option<i64> },
        Times { value: Value, count: usize },
        Actions(count: u8),
        Points(count: u8),
        WholeNumber { low: i32, high: i32 },

        // Modifiers and sums.
        Statistic { source: Term, value: i32 },
        Mods { mods: Term, source: Term },
        Die { sides: Option<u32>, source: Term },
        Sum { dice: Value, statistics: Value, flat: Value },
        Total { whose: Term, total: Option<i64> },
        Rolls(total: i64),
        Roll(number: RollNumber),
        AdvantageCapped(cap: i32),

        // What follows an action's verb.
        Numbers { mods: Value, absorb: Option<u8>, stat: Option<Term>, against: Option<i64> },
        Aimed(aim: Term),
        Planned(plan: Value),
        Choosing(choices: Value),
        HelpedBy(names: Value),
        Toward(name: Name),
        AwayFrom(name: Name),
        FromTo { from: Square, to: Square },
        HeldFor(words: Authored),
        HeldUntil { who: Option<Name>, cue: Term, at_them: bool },
        HeldInSecret,

        // Actions for a later turn.
        NextTurn(action: ToldAction),
        LeavesToFile(left: Value),
        Routine { steps: Value, repeats: bool, ends: bool },
        StepAt { action: Value, target: Value },

        // Why an action cannot be done, or cannot have a target.
        CannotAct,
        OutOfReach(name: Name),
        AllDeclared,
        OnlyInAConflict,
        Unaffordable { cost: Value, left: Value },
        IsNoOpponent,
        IsOutOfAction,
        IsNotOpenToIt,
        IsHidden,

        // Questions for a player.
        WhichAction,
        WhichAbility,
        WhichAim { is_described: bool },
        WhichTarget { many: bool },
        WithWhat,
        WhichChoices,
        AsUsual,
        HowMuchSpent,
        WhatDifficulty,
        WhatPrice,
        HowMuchAbsorbed,
        WhereTo,
        WhatTrigger,
        WhatToHold,

        // How an attack went.
        Hits { is_critical: bool, is_answered: bool },
        Misses(defence: Option<Verb>),
        Graded { verdict: Value, outcome: Term },
        AnsweredWith { outcome: Term, aim: Option<Term> },
        NothingComesOfIt,
        LeftToTheGm(what: Value),
        Reminder(words: Value),
        HowItWent { name: Name, verb: Verb, outcome: Option<Term>, total: Value, against: Value },
        ChoiceWithNote { choice: Term, note: Value },
        OutweighedBy(best_total: i64),
        NoneOfTheDamage(amount: i32),
        PartOfTheDamage { through: i32, damage: Value },
        AmountOfDamage { amount: i32, kind: Term },
        Save { name: Value, total: Option<i64>, number: Value },

        // What the GM rules on.
        AnAction,
        ADefence,
        ARequestToJoin,
        ANewSheet,
        AChangeOfAction,
        TheirRoll,

        // A sheet, and changes to it.
        Statistics,
        Items,
        Item { name: Term, description: Value },
        SavedRolls,
        Unhealed,
        Effects,
        KnownToTheGm,
        NowCalled(name: Name),
        NewAvatar { replaces: bool },
        OtherGear,
        OtherRolls,
        Without(name: Term),
        Shift { name: Term, from: Option<i32>, to: i32 },

        // The title of a summary.
        Title { conflict: Name, stage: Value },
        Gathering,
        Round(round: u32),
        SurpriseRound,
        TurnOf { round: Remark, who: Value },
        TurnEnds(turn: Value),
        Over,
        TheGm,

        // What a turn has done to a character.
        Changed { name: Name, changes: Value },
        Moved { from: Square, to: Square },
        Regrouped,
        InAction { is: bool },
        NoLonger(effect: Effect),
        UsesAreBack(name: Term),
        LosesTheTurn { name: Name, effects: Value },
        CameToNothing { name: Name, verb: Verb },

        // How characters and teams stand.
        Standing { name: Name, token: Option<Term>, square: Value, score: Value, notes: Value },
        Glance { name: Name, token: Option<Term>, square: Value, notes: Value },
        Score { name: Name, score: Value, is_out: bool },
        Hurt,
        Unhurt,
        AnObject,
        HasLeft { name: Name, score: Value },
        Team { name: Name, near: Option<Term> },
        Side { team: Name, score: Value },
        AlliedWith(teams: Value),

        // The turn order.
        Order,
        TurnOrder,
        Sequence(slots: Value),
        PlaceInOrder { place: u32, name: Name, total: Value, is_up: bool },
        AnyOrder,
        Underway,

        // The map.
        Map { width: i32, height: i32, tokens: Value },
        Token { name: Name, square: Square, mark: Option<Term> },
        OpenGround,
        DifficultGround,
        Wall,
        Gap,

        // Ranges without a map.
        Ranges,
        Together(names: Value),
        Group { leader: Name, has_others: bool },
        Apart { group: Remark, ranges: Value, rest: Option<Term> },
        RangeTo { band: Term, group: Remark },
        AllAt(band: Term),

        // The goal.
        Goal,
        LastSideWins { rounds: Option<u32>, others: Value },
        UntilTheGmEndsIt,
        PuttingOutWins(whom: Value),
        Opponents(count: u32),
        Protect { name: Name, rounds: Option<u32> },

        // The verdict, and the reason for it.
        Victory(teams: Value),
        Draw,
        NoWinner,
        IsOut(name: Name),
        AreOut(names: Value),
        AllAreOut,
        NoOpponentLeft,
        NobodyLeft,
        MostInAction(rounds: u32),
        WasKeptSafe { name: Name, rounds: u32 },
        QualifiedTogether,
        EndedByTheGm,
        BrokeDown,

        // What a saved encounter holds.
        Kept { npcs: usize, width: Option<i32>, height: Option<i32>, is_cut: bool },

        // Rolls outside the turns.
        Roller { name: Option<Name>, user: UserId, labels: Value },
        Called(name: Name),
        World(throw: Throw),
        OwnNumber(against: i64),
        Passing { passed: usize, all: usize },
        Assists { name: Name, ally: Name },
        AssistGives { ally: Name, mods: Option<Mods> },
        Contests { name: Name, contest: Term, other: Name },
        Opposes { name: Name, other: Name },
        Attempt { name: Name, grade: Grade },

        // Odds.
        ARoll(roll: Term),
        TheGmsRoll,
        With { what: Value, modifiers: Value },
        DiceAnd { dice: Typed, stat: Option<Typed> },
        Against(what: Value),
        Outcomes,
        Does { name: Name, what: Value, total: Option<i64> },
        Answers(name: Name),
        CannotAnswer(name: Name),
        Whose { name: Name, what: Value },
        ForABlankSheet(name: Name),
    }
}

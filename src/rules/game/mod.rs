//! What a game must provide.

mod context;
mod effect_text;
mod gear_text;
mod initiative;
mod route;

pub use context::*;
pub use gear_text::*;
pub use initiative::*;
pub use route::*;

use std::collections::BTreeMap;

use crate::dice::{Dice, DiceError, Mods, Notation};
use crate::rules::model::{
    Ability, Action, Actor, ActorId, AnySetting, Chances, Change, Condition, Conflict,
    DeclaredAction, Effect, Exchange, Facing, Grade, Impact, Implied, Legal, ModeId, Modifier,
    Opening, Phrase, Refusal, Remark, Section, Settings, Sheet, StatSpec, Stats, TeamId, Term,
    Throw, TurnOrder, Value, Verdict, Weapon,
};
use crate::text::Typed;

pub trait Game: Sync {
    fn name(&self) -> &'static str;
    /// The game's page of the manual, which `/help` serves by its headings.
    fn manual(&self) -> &'static str;
    fn stats(&self) -> &'static [StatSpec];

    /// A modifier in the game's own words.
    fn spell_modifier(&self, modifier: &Modifier) -> Value {
        modifier.into()
    }

    /// Changes what `typed` names, and leaves the rest.
    fn read_stats(&self, typed: &Typed, stats: &mut Stats) -> Result<(), Refusal> {
        stats.0.extend(Stats::parse(typed, self.stats())?.0);
        Ok(())
    }

    /// How to write one of a sheet's numbers so that `read_stats` reads it back.
    fn spell_stat(&self, name: &Term) -> String {
        name.as_str().to_owned()
    }

    /// A sheet's skills, in a game where they take any name and anyone may attempt any.
    fn skills(&self, _: &Stats) -> Option<Vec<Term>> {
        None
    }

    /// Lines for what a sheet holds beyond the game's fixed numbers.
    fn describe_stats(&self, _: &Stats) -> Vec<Value> {
        Vec::new()
    }

    fn settings(&self) -> Vec<&'static dyn AnySetting>;
    /// The kinds of conflict that the game has. The first is the default.
    fn conflicts(&self) -> &'static [&'static dyn Mode];

    fn words(&self) -> Words;

    /// Makes the game's own roll.
    fn throw(&self, modifiers: &[Modifier], settings: &Settings, dice: &mut dyn Dice) -> Throw;
    /// Every way in which `throw` can fall.
    fn chances(
        &self,
        modifiers: &[Modifier],
        facing: Facing,
        settings: &Settings,
    ) -> Result<Chances, DiceError>;

    /// Judges a total against a number, or against the game's usual one.
    fn grade(&self, total: i64, against: Option<i64>, settings: &Settings) -> Grade;
    /// What the dice themselves change about a total's grade.
    fn criticals(&self, _: &Throw, grade: Grade) -> Grade {
        grade
    }

    /// Judges a total that the other side saw, and chose not to oppose.
    fn grade_waived(&self, total: i64, settings: &Settings) -> Grade;
    /// What the world's own roll adds, in a game where a plain roll faces one and not a number.
    fn world(&self, _against: Option<i64>, _: &Settings) -> Option<Vec<Modifier>> {
        None
    }

    fn challenge(
        &self,
        against: Option<i64>,
        settings: &Settings,
        dice: &mut dyn Dice,
    ) -> Option<Throw> {
        let world = self.throw(&self.world(against, settings)?, settings, dice);
        Some(Throw { is_hidden: self.hides_gm_rolls(settings), ..world })
    }
    /// What a roll outside the turns gets from adding a statistic, and from how its roller is doing.
    fn statistic(&self, sheet: &Sheet, condition: &Condition, name: &Term) -> Vec<Modifier> {
        vec![Modifier::statistic(name.clone(), sheet.stat(name) + condition.shift(name))]
    }

    /// What each side of an opposed roll outside the turns starts with.
    fn contest_modifiers(&self, _: &Condition, _is_active: bool) -> Vec<Modifier> {
        Vec::new()
    }
    /// Settles an opposed roll.
    fn contest(
        &self,
        active: &Throw,
        reactive: &Throw,
        settings: &Settings,
        _: &mut dyn Dice,
    ) -> Grade {
        Grade::between(
            active,
            reactive,
            self.grade(active.total, Some(reactive.total), settings).outcome,
        )
    }
    /// What is left to the GM after an opposed roll.
    fn contest_remark(&self, _outcome: &Term) -> Option<Remark> {
        None
    }
    fn hides_gm_rolls(&self, _: &Settings) -> bool {
        false
    }
    /// Holds typed dice to the game's limits, and says so if that changed them.
    fn restrict(&self, _: &mut Notation, _: &Settings) -> Option<Value> {
        None
    }
    fn outcomes(&self) -> Vec<Term>;

    /// The game's own words for things that are done or suffered, each of which `manual` explains.
    fn glossary(&self) -> Vec<Term>;
    /// The reasons that a player can give for a modifier, each with its usual size if it has one.
    fn reasons(&self) -> Vec<(Term, Option<Mods>)> {
        Vec::new()
    }
    /// Whether those reasons mean anything for typed dice, and not only for the game's own roll.
    fn reasons_suit_any_dice(&self) -> bool {
        true
    }

    fn is_failure(&self, outcome: &Term) -> bool;
    /// What a helper's outcome gives the roll that they assist, in a game that has a rule for it.
    fn assistance(&self, _outcome: &Term) -> Option<Mods> {
        None
    }
    /// What a helper gives an ally's next roll of one skill, in a game where helping takes no roll.
    fn sure_help(
        &self,
        _helper: &Sheet,
        _ally: &Sheet,
        _: &Term,
    ) -> Option<Result<Modifier, Refusal>> {
        None
    }

    /// The outcome of a Group Action, and how it comes about.
    fn group_outcome(&self, outcomes: &[&Term]) -> (Term, Remark);

    /// The rules for what a sheet carries, if the bot has them for this game.
    fn kit(&self) -> Option<&'static dyn Kit> {
        None
    }
}

/// What a game calls its rolls.
pub struct Words {
    pub roll: &'static str,
    pub contest: &'static str,
    pub answer: &'static str,
    pub group: &'static str,
}

/// A game's weapons, abilities and lasting harm.
pub trait Kit: Sync {
    fn weapon(&self, typed: &Typed) -> Result<Weapon, Refusal>;
    fn describe_weapon(&self, weapon: &Weapon) -> Value;
    /// Says which parts the bot applies and which are for the GM, or why it cannot be kept.
    fn describe_ability(&self, ability: &Ability) -> Result<Value, Refusal>;
    /// Words that a weapon or ability cannot be called.
    fn reserved_names(&self) -> Vec<Term>;
    /// The tracks that stay on a sheet between conflicts.
    fn harms(&self) -> Vec<Term>;

    /// Takes lasting harm off a sheet: so much of it, or all.
    fn rest(&self, sheet: &mut Sheet, amount: Option<u32>);
}

/// What the rules may look at.
#[derive(Clone, Copy)]
pub struct Situation<'a> {
    pub conflict: &'a Conflict,
    pub settings: &'a Settings,
}

impl<'a> Situation<'a> {
    pub fn actor(self, id: ActorId) -> &'a Actor {
        &self.conflict.cast[id]
    }
}

/// The part of an action whose impacts are wanted.
#[derive(Clone, Copy)]
pub enum Part<'a> {
    /// What takes effect as soon as it is done.
    AtOnce,
    /// What waits for the end of the turn, whatever the targets do.
    Waiting,
    /// What passes between the doer and one target, given the answer so far.
    Exchange(&'a Exchange),
}

/// How turns are taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// A team declares, and then everyone rolls.
    Teams,
    /// A character's actions are performed as they are declared, and an attack is rolled once it
    /// is answered.
    Individual,
}

/// One kind of conflict in one game. The engine runs the turns and asks these questions.
pub trait Mode: Sync {
    fn kind(&self) -> ModeId;
    fn pace(&self) -> Pace;

    /// The numbers that the GM can adjust.
    fn tracks(&self) -> Vec<Term>;
    /// The named effects that the GM can give.
    fn effects(&self, conflict: &Conflict) -> Vec<Effect>;
    /// What it does to someone to be given an effect.
    fn giving(&self, _: &Actor, effect: Effect) -> Vec<Change> {
        vec![Change::Gain(effect)]
    }

    /// The effects that a character has by being in this condition, and where they are.
    fn implied(&self, _: &Conflict, _: ActorId, _: &Condition) -> Vec<Implied> {
        Vec::new()
    }

    /// What the map marks on a character's token, if anything.
    fn mark(&self, _: &Conflict, _: ActorId) -> Option<Term> {
        None
    }

    fn starting_condition(&self, sheet: &Sheet, settings: &Settings) -> Condition;
    fn in_action(&self, actor: &Actor) -> bool;
    fn turn_order(
        &self,
        conflict: &Conflict,
        opening: &Opening,
        cx: &mut Context<'_>,
    ) -> Result<TurnOrder, Refusal>;
    /// What a Breakdown in Communication turns this into.
    fn escalates_to(&self) -> Option<ModeId> {
        None
    }
    /// What stays on the sheet afterwards, in a kind of conflict that leaves anything.
    fn harm(&self, _: &Actor) -> Option<BTreeMap<Term, i32>> {
        None
    }
    /// The range bands by which distance is kept without a map, nearest first.
    fn bands(&self) -> Vec<Term> {
        Vec::new()
    }
    fn actions_a_turn(&self) -> u8;

    /// So much of a turn, in the game's own unit.
    fn measure(&self, cost: u8) -> Value {
        Phrase::Actions(cost).into()
    }

    /// How many of this turn's actions a character's condition has cost them.
    fn actions_lost(&self, _: &Condition) -> u8 {
        0
    }

    /// The effect that is used up to move a character's turn one place back, if they have one.
    fn postponement<'a>(&self, _: &'a Condition) -> Option<&'a Effect> {
        None
    }

    /// The actions that get a button when a turn starts.
    fn buttons(&self) -> Vec<Term>;
    fn actions(&self, now: Situation<'_>, actor: ActorId) -> Vec<Legal>;
    /// Checks an action against the ground, the gear and the distances, and fills in its plan.
    fn plan(&self, now: Situation<'_>, actor: ActorId, action: &mut Action) -> Result<(), Refusal>;
    /// Why an action that has been set out on can no longer be finished, if it cannot.
    fn obstacle(&self, _: Situation<'_>, _: &DeclaredAction) -> Option<Phrase> {
        None
    }
    /// Whether `other` is within the range of an action that `actor` holds.
    fn in_range(&self, _: Situation<'_>, _actor: ActorId, _: &Action, _other: ActorId) -> bool {
        false
    }
    /// What the GM can have a character do out of turn, when they hold no action.
    fn opportunity(
        &self,
        _: Situation<'_>,
        _actor: ActorId,
        _target: Option<ActorId>,
    ) -> Option<Action> {
        None
    }

    /// What a standing order can tell attacks apart by: their verbs, their aims, and all that
    /// `kinds_of` can say.
    fn kinds_of_attack(&self) -> Vec<Term>;

    fn kinds_of(&self, _: Situation<'_>, _: &DeclaredAction) -> Vec<Term> {
        Vec::new()
    }

    /// None, for a target who cannot defend.
    fn defences(
        &self,
        now: Situation<'_>,
        declared: &DeclaredAction,
        target: ActorId,
    ) -> Vec<Legal>;
    /// Fills in a chosen defence's plan. One that `was_held` uses up the target's held action.
    fn plan_defence(
        &self,
        _: Situation<'_>,
        _: &DeclaredAction,
        _target: ActorId,
        _: &mut Action,
    ) -> Result<(), Refusal> {
        Ok(())
    }

    /// The defence of a target who has nothing left to choose, and so is not asked.
    fn foregone_defence(
        &self,
        _: Situation<'_>,
        _: &DeclaredAction,
        _target: ActorId,
    ) -> Option<Action> {
        None
    }

    /// The best ordinary defence, for a target who does not choose.
    fn default_defence(
        &self,
        now: Situation<'_>,
        declared: &DeclaredAction,
        target: ActorId,
    ) -> Action;
    /// Something for the GM to notice about a declaration.
    fn remark(&self, _: Situation<'_>, _: ActorId, _: &Action) -> Option<Remark> {
        None
    }

    /// The modifiers of an action, or of a defence against `attack`.
    fn modifiers(
        &self,
        now: Situation<'_>,
        actor: ActorId,
        action: &Action,
        attack: Option<&DeclaredAction>,
    ) -> Vec<Modifier>;
    /// How an action went or, once a target has answered, how that `exchange` went.
    fn grade(
        &self,
        now: Situation<'_>,
        declared: &DeclaredAction,
        exchange: Option<&Exchange>,
        dice: &mut dyn Dice,
    ) -> Option<Grade>;
    fn impacts(&self, now: Situation<'_>, declared: &DeclaredAction, part: Part<'_>)
    -> Vec<Impact>;
    /// Whether what an action does to others lands without waiting for the end of the turn.
    fn lands_at_once(&self, settings: &Settings) -> bool;
    /// Applies changes to the tracks that arrive together. Their order must not matter.
    fn land(&self, actor: &mut Actor, changes: &[&Change]);
    /// What follows, at the end of the turn, from a character going Out of Action.
    fn fall(&self, _: &Conflict, _fallen: ActorId) -> Option<(Value, Vec<Impact>)> {
        None
    }

    fn verdict(&self, conflict: &Conflict, round_is_over: bool) -> Option<Verdict> {
        conflict.last_side_standing(round_is_over)
    }
    /// How to win, in a sentence or two.
    fn stakes(&self, conflict: &Conflict) -> Value {
        conflict.stakes_of_a_fight()
    }
    fn team_score(&self, _: &Conflict, _: TeamId) -> Option<Value> {
        None
    }
    fn score(&self, actor: &Actor) -> Value;
    /// Anything else that the scoreboard should say.
    fn panel(&self, _: &Conflict) -> Option<Section> {
        None
    }
}

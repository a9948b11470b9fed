//! What a game must provide, and what it is given to work with.

mod context;
mod gear_text;
mod initiative;
mod invocation;
pub mod prelude;
mod questions;
mod registry;
mod route;
mod sheets;
mod situation;
mod victory;

use prelude::*;

pub use context::*;
pub use gear_text::*;
pub use initiative::*;
pub use invocation::*;
pub use questions::*;
pub use registry::*;
pub use route::*;
pub use sheets::*;
pub use situation::*;
pub use victory::*;

/// A game's sheets and rolls.
pub trait Game: Send + Sync {
    fn spec(&self) -> &Spec;
    /// Its kinds of conflict. The first is the default.
    fn modes(&self) -> Vec<&dyn Mode>;

    /// Changes what `typed` names, and leaves the rest.
    fn read_stats(&self, typed: &Typed, stats: &mut Stats) -> Result {
        stats.0.extend(Stats::parse(typed, &self.spec().stats)?.0);
        Ok(())
    }
    /// What a sheet can add to a roll beyond the game's fixed statistics.
    fn skills(&self, _: &Stats) -> Vec<Term> {
        Vec::new()
    }
    fn read_weapon(&self, _: &Typed) -> Result<Weapon> {
        Err(Refusal::NoGear(self.spec().id.clone()))
    }
    /// For an ability: which parts the bot applies and which are the GM's, or why it cannot be kept.
    fn describe(&self, _: SheetPart) -> Result<Value> {
        Err(Refusal::NoGear(self.spec().id.clone()))
    }
    /// Whether the game has no way to play this part of a passive ability by itself.
    fn leaves_to_the_gm(&self, _: &Reading, _: &Clause) -> bool {
        false
    }
    /// Takes lasting harm off a sheet: so much of it, or all.
    fn rest(&self, harm: &mut BTreeMap<Term, i32>, amount: Option<u32>) {
        harm.values_mut()
            .for_each(|it| *it = it.saturating_sub_unsigned(amount.unwrap_or(u32::MAX)));
        harm.retain(|_, left| *left > 0);
    }

    /// What a roll gets from one thing about it, and from how its roller is doing.
    fn modifiers(
        &self,
        sheet: &Sheet,
        condition: &Condition,
        from: Aspect,
        _: &Settings,
    ) -> Vec<Modifier> {
        let Aspect::Statistic(name) = from else { return Vec::new() };
        vec![self.spec().added(sheet, condition, name)]
    }
    /// Makes the game's own roll.
    fn throw(&self, modifiers: &[Modifier], settings: &Settings, dice: &mut dyn Dice) -> Throw;
    /// Every way in which `throw` can fall.
    fn chances(&self, of: &[Modifier], facing: Facing, settings: &Settings) -> Result<Chances>;
    fn grade(&self, throw: &Throw, vs: Against, settings: &Settings, dice: &mut dyn Dice) -> Grade;
    /// The outcome of a group's rolls, and how it comes about. Half must succeed, unless a game says.
    fn group(&self, outcomes: &[&Term]) -> (Term, Remark) {
        let passed = outcomes.iter().filter(|it| !self.spec().is_failure(it)).count();
        let outcome = &self.spec().words.verdicts[usize::from(2 * passed < outcomes.len())];
        (outcome.clone(), Phrase::Passing { passed, all: outcomes.len() }.into())
    }
}

/// One kind of conflict in one game. The engine runs the turns, and asks these questions.
pub trait Mode: Send + Sync {
    fn spec(&self) -> &ModeSpec;

    /// How a character is as they come in.
    fn enter(&self, sheet: &Sheet, settings: &Settings) -> Condition;
    /// Whether their tracks leave them In Action.
    fn holds_up(&self, actor: &Actor) -> bool;
    /// How much more they can take, for telling who is the weakest.
    fn vigour(&self, actor: &Actor) -> i32 {
        self.spec().tracks.first().and_then(|it| actor.condition.tracks.get(it)).map_or(0, |it| *it)
    }

    /// What stays on the sheet afterwards, in a kind of conflict that leaves anything.
    fn harm(&self, _: &Actor) -> Option<BTreeMap<Term, i32>> {
        None
    }
    /// What some changes come to as they reach a character: through armour, or onto a track.
    fn receive(&self, _: &Situation, _: ActorId, changes: Vec<Change>) -> Vec<Change> {
        changes
    }
    /// The effects that a character has by being in this condition, and where they are.
    fn implied(&self, _: &Situation, _: ActorId, _: &Condition) -> Vec<Implied> {
        Vec::new()
    }
    /// How much of this turn a character's condition has cost them.
    fn actions_lost(&self, _: &Condition) -> u8 {
        0
    }
    fn order(&self, now: &Situation, opening: &Opening, cx: &mut Context) -> Result<TurnOrder>;

    /// What a character can do on their turn, or about `attack`. With none, they cannot defend.
    fn legal(&self, now: &Situation, id: ActorId, attack: Attack) -> Vec<Legal>;
    /// Checks an action or a defence against the ground and the gear, and fills in its plan.
    fn plan(&self, _: &Situation, _: ActorId, _: &mut Action, _: Attack) -> Result {
        Ok(())
    }
    /// How a character's action reaches `other`, where they both now stand.
    fn range(&self, _: &Situation, _: ActorId, _: &Action, _other: ActorId) -> Distance {
        Distance::Within
    }

    /// What a character does out of their turn, without being asked.
    fn reflex(&self, _: &Situation, _: ActorId, _: Prompt) -> Option<Action> {
        None
    }
    /// Which of the `kinds_of_attack` an attack is, besides its verb and its aim.
    fn kinds_of(&self, _: &Situation, _: &DeclaredAction) -> Vec<Term> {
        Vec::new()
    }

    fn modifiers(&self, now: &Situation, id: ActorId, it: &Action, vs: Attack) -> Vec<Modifier>;
    /// How an action went or, once a target has answered, how that exchange went.
    fn grade(&self, now: &Situation, judged: Judged, dice: &mut dyn Dice) -> Option<Grade>;
    fn impacts(&self, now: &Situation, declared: &DeclaredAction, part: Part) -> Vec<Impact>;
    /// Applies changes to the tracks that arrive together. Their order must not matter.
    fn land(&self, actor: &mut Actor, changes: &[&Change]);
    /// What there is to say of something that befalls a character, and what follows from it.
    fn react(&self, _: &Situation, _: ActorId, _: Happening) -> Option<Sequel> {
        None
    }

    /// What befalls a character as their turn ends.
    fn upkeep(&self, _: &Situation, _: ActorId, _: &mut Context) -> Vec<Impact> {
        Vec::new()
    }

    /// A character's numbers, or a team's.
    fn score(&self, now: &Situation, of: Slot) -> Option<Value>;
    fn verdict(&self, now: &Situation, round_is_over: bool) -> Option<Verdict> {
        last_side_standing(now, round_is_over)
    }
    /// How to win.
    fn stakes(&self, now: &Situation) -> Value {
        Phrase::LastSideWins { rounds: now.goal.rounds_to_lead(), others: elimination_stakes(now) }
            .into()
    }
}

impl dyn Mode + '_ {
    pub fn default_defence(&self, now: &Situation, id: ActorId, attack: &DeclaredAction) -> Action {
        self.reflex(now, id, Prompt::Unanswered(attack)).unwrap_or(Action::plain(Verb::WAIVE))
    }

    /// All that the table is told of someone whose numbers are hidden.
    pub fn is_hurt(&self, actor: &Actor) -> bool {
        let condition = Condition { tracks: actor.start.clone(), ..Condition::default() };
        self.vigour(actor) < self.vigour(&Actor { condition, ..actor.clone() })
    }

    /// By their tracks, and by the GM's word.
    pub fn in_action(&self, actor: &Actor) -> bool {
        self.holds_up(actor)
            && !actor.condition.has(Shared::OutOfAction)
            && !actor.condition.has(Shared::Dead)
    }
}

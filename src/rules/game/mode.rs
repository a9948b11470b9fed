//! The questions that the engine asks a game while it runs a conflict.

use std::collections::BTreeMap;

use super::{Context, Situation, elimination_stakes, last_side_standing};
use crate::dice::Dice;
use crate::rules::model::ability::SharedStatus;
use crate::rules::model::action::{Action, LegalAction, Offer, Verb};
use crate::rules::model::character::{
    Actor, ActorId, Change, Condition, Impact, ImpliedEffect, Period, RestLength, Sheet, TeamId,
};
use crate::rules::model::fact::{Phrase, Remark, Result, Value};
use crate::rules::model::map::Place;
use crate::rules::model::roll::{Grade, Roll, RollRequest};
use crate::rules::model::spec::{ModeSpec, Settings, Term};
use crate::rules::model::state::{DeclaredAction, Exchange, Opening, TurnOrder, Verdict};

/// One kind of conflict in one game. The engine runs the turns, and asks these questions.
pub trait Mode: Send + Sync {
    fn spec(&self) -> &ModeSpec;

    // Characters.

    /// How a character is as they come in.
    fn enter(&self, sheet: &Sheet, settings: &Settings) -> Condition;

    /// Whether their tracks leave them In Action.
    fn holds_up(&self, actor: &Actor) -> bool;

    /// How much more they can take, for telling who is the weakest.
    fn vigour(&self, actor: &Actor) -> i32 {
        let Some(first_track) = self.spec().tracks.first() else { return 0 };
        actor.condition.tracks.get(first_track).copied().unwrap_or(0)
    }

    /// What stays on the sheet afterwards, in a kind of conflict that leaves anything.
    fn harm(&self, _: &Actor) -> Option<BTreeMap<Term, i32>> {
        None
    }

    /// Whether its rules say what damage does to this character.
    fn takes_damage(&self, _: &Actor) -> bool {
        true
    }

    /// The effects that a character has by being in this condition, and where they are.
    fn implied(&self, _: &Situation, _: ActorId, _: &Condition) -> Vec<ImpliedEffect> {
        Vec::new()
    }

    /// A character's numbers, as a summary shows them.
    fn score(&self, actor: &Actor) -> Value;

    /// A team's numbers, where teams have any.
    fn team_score(&self, _: &Situation, _: TeamId) -> Option<Value> {
        None
    }

    // Turns.

    fn order(
        &self,
        situation: &Situation,
        opening: &Opening,
        context: &mut Context,
    ) -> Result<TurnOrder>;

    /// A character's roll for their place in the order, with any statistic that the GM has named.
    fn initiative_request(
        &self,
        situation: &Situation,
        id: ActorId,
        statistic: Option<&Term>,
    ) -> RollRequest {
        let statistic = statistic.or(self.spec().initiative_stat.as_ref());
        situation.rules.request(
            &situation.cast[id].sheet,
            &situation.whole_condition(id),
            statistic,
        )
    }

    /// How much of this turn a character's condition has cost them.
    fn actions_lost(&self, _: &Condition) -> u8 {
        0
    }

    /// What befalls a character as their turn ends.
    fn upkeep(&self, _: &Situation, _: ActorId, _: &mut Context) -> Vec<Impact> {
        Vec::new()
    }

    // Actions.

    /// What a character can do on their turn.
    fn legal_actions(&self, situation: &Situation, id: ActorId) -> Vec<LegalAction>;

    /// Checks an action against the ground and the gear, and fills in its plan.
    fn plan_action(&self, _: &Situation, _: ActorId, _: &mut Action) -> Result {
        Ok(())
    }

    /// How a character's action reaches `other`, where they both now stand.
    fn range(&self, _: &Situation, _: ActorId, _: &Action, _other: ActorId) -> Distance {
        Distance::Within
    }

    /// A word of warning for an action that has just been declared, and can still be changed.
    fn remark_on_declaration(&self, _: &Situation, _: ActorId, _: &Action) -> Option<Remark> {
        None
    }

    /// What a character who holds no action does when the GM has them act out of turn.
    fn opportunity_action(
        &self,
        _: &Situation,
        _: ActorId,
        _target: Option<ActorId>,
    ) -> Option<Action> {
        None
    }

    /// An action's roll, with what the game's rules give it. The engine adds effects and `mods`.
    fn action_request(&self, situation: &Situation, id: ActorId, action: &Action) -> RollRequest;

    /// How an action that has been rolled went. `None` if that is settled for each target apart.
    fn grade_action(
        &self,
        situation: &Situation,
        declared: &DeclaredAction,
        dice: &mut dyn Dice,
    ) -> Option<Grade>;

    /// The changes by which a character pays one cost of an ability, after its `earlier` ones. The
    /// engine refuses any that would take a track below 0.
    fn payment(
        &self,
        _: &Actor,
        track: &Term,
        amount: i32,
        _earlier: &[Change],
    ) -> Result<Vec<Change>, Remark> {
        Ok(vec![Change::Move(track.clone(), -amount)])
    }

    /// What takes effect as soon as an action is done.
    fn impacts_at_once(&self, _: &Situation, _: &DeclaredAction) -> Vec<Impact> {
        Vec::new()
    }

    /// What an action does whatever its targets answer, and may wait for the end of the turn.
    fn impacts_waiting(&self, _: &Situation, _: &DeclaredAction) -> Vec<Impact> {
        Vec::new()
    }

    // Defences.

    /// Which of the `kinds_of_attack` an attack is, besides its verb and its aim.
    fn kinds_of(&self, _: &Situation, _attack: &DeclaredAction) -> Vec<Term> {
        Vec::new()
    }

    /// The ways in which a target can answer an attack. With none, they are not asked.
    fn legal_defences(
        &self,
        _: &Situation,
        _: ActorId,
        _attack: &DeclaredAction,
    ) -> Vec<LegalAction> {
        Vec::new()
    }

    /// Checks a defence against its attack and the gear, and fills in its plan.
    fn plan_defence(
        &self,
        _: &Situation,
        _: ActorId,
        _defence: &mut Action,
        _attack: &DeclaredAction,
    ) -> Result {
        Ok(())
    }

    /// A defence about which there is nothing left to choose. One that `was_held` uses that up.
    fn forced_defence(
        &self,
        _: &Situation,
        _: ActorId,
        _attack: &DeclaredAction,
    ) -> Option<Action> {
        None
    }

    /// The best ordinary defence, for a target who does not choose.
    fn default_defence(&self, _: &Situation, _: ActorId, _attack: &DeclaredAction) -> Action {
        Action::plain(Verb::WAIVE)
    }

    /// What happens as a defence is made, before any roll.
    fn impacts_before_defence(&self, _: ActorId, _defence: &Action) -> Vec<Impact> {
        Vec::new()
    }

    /// A defence's roll, with what the game's rules give it.
    fn defence_request(
        &self,
        _: &Situation,
        _: ActorId,
        _defence: &Action,
        _attack: &DeclaredAction,
    ) -> RollRequest {
        RollRequest::default()
    }

    /// How an attack went against one target, once they have answered or cannot.
    fn grade_exchange(
        &self,
        _: &Situation,
        _attack: &DeclaredAction,
        _: &Exchange,
        _: &mut dyn Dice,
    ) -> Option<Grade> {
        None
    }

    /// What passes between an attacker and one target, given the answer so far.
    fn impacts_of_exchange(
        &self,
        _: &Situation,
        _attack: &DeclaredAction,
        _: &Exchange,
    ) -> Vec<Impact> {
        Vec::new()
    }

    // Consequences.

    /// What any roll of the game's own does to its roller, in the turns or beside them.
    fn impacts_of_roll(&self, _roller: ActorId, _: &Roll) -> Vec<Impact> {
        Vec::new()
    }

    /// What some changes come to as they reach a character: through armour, or onto a track.
    fn receive(&self, _: &Situation, _: ActorId, changes: Vec<Change>) -> Vec<Change> {
        changes
    }

    /// Applies changes to the tracks that arrive together. Their order must not matter.
    fn land(&self, actor: &mut Actor, changes: &[&Change]);

    /// What follows from a character's going Out of Action in the turn that is ending.
    fn price_of_a_fall(&self, _: &Situation, _fallen: ActorId) -> Option<PriceOfAFall> {
        None
    }

    // What happens by itself, and what can be chosen after a roll.

    /// What a character does because of something that has just happened. It is asked only in a
    /// mode that `has_triggers`. An action that cannot be planned is left undone.
    fn set_off_by(&self, _: &Situation, _: ActorId, _: Occurrence) -> Vec<Action> {
        Vec::new()
    }

    /// The changes that fill up whichever of a character's tracks this period refills.
    fn refills(&self, _: &Actor, _: Period) -> Vec<Change> {
        Vec::new()
    }

    /// What either side can still choose, now that the dice for an action or an exchange are down.
    fn offers(&self, _: &Situation, _: &DeclaredAction, _: Option<&Exchange>) -> Vec<Offer> {
        Vec::new()
    }

    /// Every offer that a character might get, which a standing order can therefore name.
    fn possible_offers(&self, _: &Actor) -> Vec<Term> {
        Vec::new()
    }

    /// Whether a turn whose actions are spent should wait for more, such as a bonus action.
    fn has_something_left(&self, _: &Situation, _: ActorId) -> bool {
        false
    }

    /// Whoever an action reaches though its maker could not see them. They become its targets only
    /// as it is done, so that nobody finds them by asking.
    fn unseen_targets(&self, _: &Situation, _: ActorId, _: &Action) -> Vec<ActorId> {
        Vec::new()
    }

    /// Which of an action's would-be helpers should lead it, if it is done together.
    fn best_leader(&self, _: &Situation, _group: &[ActorId], _: &Verb) -> Option<ActorId> {
        None
    }

    // Winning.

    fn verdict(&self, situation: &Situation, round_is_over: bool) -> Option<Verdict> {
        last_side_standing(situation, round_is_over)
    }

    /// How to win.
    fn stakes(&self, situation: &Situation) -> Value {
        let rounds = situation.goal.rounds_to_lead();
        Phrase::LastSideWins { rounds, others: elimination_stakes(situation) }.into()
    }
}

/// Something that happens to a character, and may set off an action of theirs.
#[derive(Clone, Copy)]
pub enum Occurrence<'a> {
    TurnStarts,
    TurnEnds,
    Rest(RestLength),
    /// Something has landed on them.
    Changed {
        before: &'a Condition,
    },
    /// An opponent is about to move.
    FoeMoves {
        foe: ActorId,
        to: Place,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Distance {
    Within,
    /// Past its range, and still possible.
    Stretched,
    Beyond,
}

/// What a character's fall costs, beyond their own place in the conflict.
pub struct PriceOfAFall {
    /// For the turn's summary.
    pub remark: Remark,
    pub impacts: Vec<Impact>,
}

impl dyn Mode + '_ {
    /// All that the table is told of someone whose numbers are hidden.
    pub fn is_hurt(&self, actor: &Actor) -> bool {
        let condition = Condition { tracks: actor.starting_tracks.clone(), ..Condition::default() };
        let as_they_started = Actor { condition, ..actor.clone() };
        self.vigour(actor) < self.vigour(&as_they_started)
    }

    /// By their tracks, and by the GM's word.
    pub fn in_action(&self, actor: &Actor) -> bool {
        self.holds_up(actor)
            && !actor.condition.has_plain_status(SharedStatus::OutOfAction)
            && !actor.condition.has_plain_status(SharedStatus::Dead)
    }
}

//! Rolls outside the turns: on the side, opposed, assisted, or called for by the GM.

pub mod assist;
pub mod free_roll;
pub mod opposed;
pub mod summons;

use super::turn::onward::unattended;
use super::turn::perform::{aftermath, spend};
use super::view::landings::expected_landings;
use crate::rules::game::prelude::*;

const MOST_CALLS: usize = 20;
pub const MOST_REMEMBERED: usize = 60;

/// A Skill Roll that is described before it is made.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Attempt {
    pub by: Party,
    pub other: Party,
    pub input: ActionInput,
}

/// A character who is to roll outside the turns, as they are doing in this table's conflict.
pub struct Roller<'a> {
    pub rules: Rules<'a>,
    pub sheet: &'a Sheet,
    pub condition: Condition,
    seat: Option<ActorId>,
    is_hidden: bool,
    opposition: Option<Opposition>,
}

impl<'a> Roller<'a> {
    pub fn new(state: &State, house: House<'a>, sheet: &'a Sheet) -> Result<Self> {
        let now = state.conflict().ok().map(|it| house.situation(it)).transpose()?;
        let seat = now.as_ref().and_then(|now| now.playing(sheet));
        let condition = now.zip(seat).map(|(now, id)| now.whole_condition(id));
        let condition = condition.unwrap_or_else(|| Condition {
            effects: sheet.effects.clone(),
            ..Condition::default()
        });
        let is_hidden = rolls_out_of_sight(state, house, sheet);
        let rules = house.rules(&sheet.system)?;
        Ok(Self { rules, sheet, condition, seat, is_hidden, opposition: None })
    }

    pub fn facing(self, other: Option<&Sheet>, is_active: bool, state: &State) -> Self {
        let other = other.and_then(|it| state.conflict().ok()?.playing(it));
        Self { opposition: Some(Opposition { is_active, opponent: other }), ..self }
    }

    /// All that adding a statistic brings to a roll.
    pub fn statistic(&self, name: Option<&Term>) -> Vec<Modifier> {
        let added = |it| self.rules.statistic_modifiers(self.sheet, &self.condition, it);
        name.map(added).unwrap_or_default()
    }

    /// The game's own roll, with all that the game and their effects give it.
    pub fn request(&self, stat: Option<&Term>) -> RollRequest {
        let mut request = self.rules.request(self.sheet, &self.condition, stat);
        if let Some(opposition) = self.opposition {
            request
                .modifiers
                .extend(self.rules.game.opposed_modifiers(&self.condition, opposition));
        }
        let defends = self.opposition.is_some_and(|opposition| !opposition.is_active);
        let rolls = if defends { Rolls::Defences } else { Rolls::Actions };
        let is_the_next_action = self.rules.spec.every_roll_is_an_action || self.seat.is_none();
        let from_effects = self.condition.modifiers(&request.modifiers, rolls, is_the_next_action);
        request.modifiers.extend(from_effects);
        request
    }

    /// Takes the help that waits for them. What needs no roll to give is no use in a fight.
    pub fn take_help(&self, state: &mut State, stat: Option<&Term>) -> Vec<Modifier> {
        let is_fighting = self.seat.is_some() && state.conflict().is_ok_and(Conflict::is_underway);
        let help = state.take_help(self.sheet, stat);
        if is_fighting && self.rules.spec.trained_help.is_some() { Vec::new() } else { help }
    }

    /// What follows from any roll in a conflict follows from this one too.
    pub fn bear(&self, state: &mut State, roll: &Roll, cx: &mut Context) -> Result {
        let (Some(id), Ok(conflict)) = (self.seat, state.conflict()) else {
            let mut to = self.sheet.clone();
            to.effects.retain(|it| it.until != Until::NextAction);
            cx.traces
                .edits
                .extend((to != *self.sheet).then(|| Edit { from: self.sheet.clone(), to }));
            return Ok(());
        };
        let now = cx.house.situation(conflict)?;
        let impacts = aftermath(&now, id, Some(roll).filter(|_| now.is_underway()));
        let spends = self.rules.spec.every_roll_is_an_action && !self.condition.spent().is_empty();
        if impacts.is_empty() && !spends {
            return Ok(());
        }
        unattended(state, cx, |now, cx| {
            if spends {
                spend(now, id, cx);
            }
            let landed = expected_landings(now, &impacts);
            if !landed.is_empty() {
                cx.say(Fact::Landed(landed));
            }
            now.impose(impacts, cx);
            Ok(())
        })
    }

    pub fn best_statistic(&self) -> Option<Term> {
        let stats = self.rules.means(self.sheet, &self.condition).into_iter().map(|it| it.name);
        stats.max_by_key(|stat| Modifier::statistics(&self.statistic(Some(stat))))
    }

    /// A described roll with any of their statistics.
    pub fn any_statistic(&self, verb: &Term) -> Legal {
        let legal = Legal::rolled(verb.clone(), self.rules.means(self.sheet, &self.condition));
        Legal { takes_any_skill: self.rules.spec.takes_any_skill, needs_description: true, ..legal }
    }

    /// It uses up any help that was waiting for it.
    pub fn roll(
        &self,
        state: &mut State,
        stat: Option<&Term>,
        given: &[Modifier],
        cx: &mut Context,
    ) -> Roll {
        let mut request = self.request(stat);
        request.modifiers.extend_from_slice(given);
        request.modifiers.extend(self.take_help(state, stat));
        let occasion = Occasion::aside(Some(self.sheet.id), Purpose::Called);
        cx.roll(self.rules, occasion, &[], request, self.is_hidden)
    }

    pub fn tell(&self, told: SideRoll, roll: &Roll, grade: Option<&Grade>, cx: &mut Context) {
        let (number, throws) =
            (roll.number, vec![(roll.throw.clone().for_the_log(), grade.cloned())]);
        let fact = Fact::Rolled(Box::new(SideRoll { number, throws, ..told }));
        cx.say_roll(self.sheet, fact, Some(roll), grade);
    }
}

impl Attempt {
    pub fn roller<'a>(&'a self, state: &State, house: House<'a>) -> Result<Roller<'a>> {
        if self.by.sheet.is(&self.other.sheet) {
            return Err(Refusal::Themselves);
        }
        let roller = Roller::new(state, house, &self.by.sheet)?;
        roller.rules.require(&self.other.sheet).map(|()| roller)
    }
}

/// Whether only the GM may know the numbers of a character's roll outside the turns.
pub fn rolls_out_of_sight(state: &State, house: House, sheet: &Sheet) -> bool {
    let Ok(now) = state.conflict().and_then(|conflict| house.situation(conflict)) else {
        return house.hides(sheet);
    };
    house.hides(sheet) || now.playing(sheet).is_some_and(|id| now.is_concealed(id))
}

pub fn require_room(state: &State) -> Result {
    if state.calls.len() < MOST_CALLS { Ok(()) } else { Err(Refusal::TooManyCalls(MOST_CALLS)) }
}

/// Leaves a new GM the matters between players, and nothing that would show the last GM's NPCs
/// or numbers.
pub fn hand_over(state: &mut State, to: UserId, house: House) {
    let is_open = |party: &Party| !party.sheet.npc || party.sheet.owner == to;
    (state.conflict, state.scene) = (None, None);
    state.quarrels.retain(|quarrel| quarrel.parties.iter().all(is_open));
    state.calls.retain(|call| match &call.kind {
        CallKind::Opposed { by, .. } if !is_open(by) => false,
        _ => call
            .asked
            .iter()
            .all(|it| is_open(&it.party) && !house.hides_gm_rolls(&it.party.sheet.system)),
    });
}

/// The world's roll, in a game where it makes one.
pub fn world_line(world: Option<Throw>) -> Value {
    world.map(|world| Value::secret_if(world.is_hidden, Phrase::World(world))).into()
}

/// Keeps the newest `most`.
pub fn remember<T>(list: &mut Vec<T>, item: T, most: usize) {
    list.push(item);
    list.drain(..list.len().saturating_sub(most));
}

pub fn headed(heading: Phrase, after: Option<Phrase>) -> SideRoll {
    let after = Vec::from_iter(after.map(Value::from));
    SideRoll { heading: heading.into(), after, ..SideRoll::default() }
}

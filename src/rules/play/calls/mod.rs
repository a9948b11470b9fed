//! Rolls outside the turns: on the side, opposed, assisted, or called for by the GM.

pub mod assist;
pub mod free_roll;
pub mod opposed;
pub mod summons;

use crate::rules::game::prelude::*;

const MOST_CALLS: usize = 20;
pub const MOST_REMEMBERED: usize = 60;

/// A Skill Roll that is described before it is made.
#[derive(Clone, Debug)]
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
}

impl<'a> Roller<'a> {
    pub fn new(state: &State, house: House<'a>, sheet: &'a Sheet) -> Result<Self> {
        let here = state.conflict().ok().and_then(|it| Some((it, it.playing(sheet)?)));
        let condition = here.map(|(it, id)| house.situation(it).map(|now| now.whole_condition(id)));
        let condition = condition.transpose()?.unwrap_or_default();
        Ok(Self { rules: house.rules(&sheet.system)?, sheet, condition })
    }

    /// All that adding a statistic brings to a roll.
    pub fn statistic(&self, name: Option<&Term>) -> Vec<Modifier> {
        let added =
            |it| self.rules.game.modifiers(self.sheet, &self.condition, Aspect::Statistic(it));
        name.map(added).unwrap_or_default()
    }

    pub fn side(&self, is_active: bool) -> Vec<Modifier> {
        self.rules.game.modifiers(self.sheet, &self.condition, Aspect::Side { is_active })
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
        let modifiers = [&self.statistic(stat), given, &state.take_help(self.sheet, stat)].concat();
        let occasion = Occasion::aside(Some(self.sheet.id), Purpose::Called);
        cx.roll(self.rules, occasion, &[], modifiers, cx.house.hides(self.sheet))
    }

    pub fn tell(&self, told: SideRoll, roll: &Roll, grade: Option<&Grade>, cx: &mut Context) {
        let (number, throws) = (roll.number, vec![(roll.throw.clone(), grade.cloned())]);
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

pub fn require_room(state: &State) -> Result {
    if state.calls.len() < MOST_CALLS { Ok(()) } else { Err(Refusal::TooManyCalls(MOST_CALLS)) }
}

/// Leaves a new GM the matters between players, and nothing that would show the last GM's NPCs
/// or numbers.
pub fn hand_over(state: &mut State, to: UserId, house: House) {
    let is_open = |party: &Party| !party.sheet.npc || party.sheet.owner == to;
    state.conflict = None;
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

pub fn headed(heading: Phrase, words: Option<Authored>, after: Option<Phrase>) -> SideRoll {
    let after = Vec::from_iter(after.map(Value::from));
    SideRoll { heading: heading.into(), words, after, ..SideRoll::default() }
}

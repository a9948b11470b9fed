//! A character who is to roll outside the turns.

use crate::rules::game::{Context, Opposition, Rules, TableGames};
use crate::rules::model::action::LegalAction;
use crate::rules::model::character::{ActorId, AffectedRolls, Condition, Sheet, SheetEdit, Until};
use crate::rules::model::fact::{Fact, Phrase, Result, SideRoll, Value};
use crate::rules::model::roll::{Grade, Modifier, Occasion, Roll, RollPurpose, RollRequest};
use crate::rules::model::spec::Term;
use crate::rules::model::state::{Conflict, State};
use crate::rules::play::turn::action_rolls::spend_modifiers;
use crate::rules::play::turn::consequences::aftermath;
use crate::rules::play::turn::play_loop::change_and_play_on;
use crate::rules::play::view::landings::expected_landings;

/// A character who is to roll outside the turns, as they are doing in this table's conflict.
pub struct Roller<'a> {
    pub rules: Rules<'a>,
    pub sheet: &'a Sheet,
    pub condition: Condition,
    /// Who they are in the table's conflict, if they are in it.
    pub(super) actor: Option<ActorId>,
    is_hidden: bool,
    opposition: Option<Opposition>,
}

impl<'a> Roller<'a> {
    pub fn new(state: &State, table_games: TableGames<'a>, sheet: &'a Sheet) -> Result<Self> {
        let mut condition = Condition { effects: sheet.effects.clone(), ..Condition::default() };
        let mut actor = None;
        if let Ok(conflict) = state.ongoing_conflict() {
            let situation = table_games.situation(conflict)?;
            actor = situation.present_seat_of(sheet);
            if let Some(id) = actor {
                condition = situation.whole_condition(id);
            }
        }

        let is_hidden = rolls_out_of_sight(state, table_games, sheet);
        let rules = table_games.rules(&sheet.system)?;
        Ok(Self { rules, sheet, condition, actor, is_hidden, opposition: None })
    }

    /// As the one who begins an Opposed Action.
    pub fn acting_against(self, opponent: &Sheet, state: &State) -> Self {
        let opposition = Opposition { is_active: true, opponent: actor_playing(opponent, state) };
        Self { opposition: Some(opposition), ..self }
    }

    /// As the one who answers an Opposed Action.
    pub fn answering(self, opponent: &Sheet, state: &State) -> Self {
        let opposition = Opposition { is_active: false, opponent: actor_playing(opponent, state) };
        Self { opposition: Some(opposition), ..self }
    }

    /// What one of their statistics adds to a roll.
    pub fn value_of(&self, statistic: &Term) -> i32 {
        let modifiers = self.rules.statistic_modifiers(self.sheet, &self.condition, statistic);
        Modifier::sum_of_statistics(&modifiers)
    }

    pub fn best_statistic(&self) -> Option<Term> {
        let all_means = self.rules.means(self.sheet, &self.condition);
        all_means.into_iter().map(|means| means.name).max_by_key(|name| self.value_of(name))
    }

    /// A described roll with any of their statistics.
    pub fn legal_roll(&self, verb: &Term) -> LegalAction {
        let legal =
            LegalAction::rolled(verb.clone(), self.rules.means(self.sheet, &self.condition));
        LegalAction {
            takes_any_skill: self.rules.spec.takes_any_skill,
            needs_description: true,
            ..legal
        }
    }

    /// The game's own roll, with all that the game and their effects give it.
    pub fn request(&self, statistic: Option<&Term>) -> RollRequest {
        let mut request = self.rules.request(self.sheet, &self.condition, statistic);
        let mut kind_of_roll = AffectedRolls::Actions;
        if let Some(opposition) = self.opposition {
            let for_opposing = self.rules.game.opposed_modifiers(&self.condition, opposition);
            request.modifiers.extend(for_opposing);
            if !opposition.is_active {
                kind_of_roll = AffectedRolls::Defences;
            }
        }

        let is_their_next_action = self.rules.spec.every_roll_is_an_action || self.actor.is_none();
        let from_effects =
            self.condition.modifiers(&request.modifiers, kind_of_roll, is_their_next_action);
        request.modifiers.extend(from_effects);
        request
    }

    /// Takes the help that waits for them. Help that needs no roll to give is no use in a fight.
    pub fn take_help(&self, state: &mut State, statistic: Option<&Term>) -> Vec<Modifier> {
        let is_fighting =
            self.actor.is_some() && state.ongoing_conflict().is_ok_and(Conflict::is_underway);
        let help = state.take_help(self.sheet, statistic);
        if is_fighting && self.rules.spec.trained_help.is_some() { Vec::new() } else { help }
    }

    /// Makes the game's own roll, which uses up any help that was waiting for it.
    pub fn roll(
        &self,
        state: &mut State,
        statistic: Option<&Term>,
        further_modifiers: &[Modifier],
        context: &mut Context,
    ) -> Roll {
        let mut request = self.request(statistic);
        request.modifiers.extend_from_slice(further_modifiers);
        request.modifiers.extend(self.take_help(state, statistic));

        let occasion = Occasion::outside_the_turns(Some(self.sheet.id), RollPurpose::Called);
        context.roll(self.rules, occasion, &[], request, self.is_hidden)
    }

    /// Logs a roll of theirs, with a heading above it and perhaps a line below.
    pub fn log_roll(
        &self,
        heading: Phrase,
        roll: &Roll,
        grade: Option<&Grade>,
        last_line: Option<Phrase>,
        context: &mut Context,
    ) {
        let side_roll = SideRoll {
            number: roll.number,
            heading: heading.into(),
            throws: vec![(roll.throw.clone().for_the_log(), grade.cloned())],
            after: last_line.into_iter().map(Value::from).collect(),
            ..SideRoll::default()
        };
        context.say_roll(self.sheet, Fact::Rolled(Box::new(side_roll)), Some(roll), grade);
    }

    /// What follows from any roll in a conflict follows from this one too.
    pub fn apply_aftermath(&self, state: &mut State, roll: &Roll, context: &mut Context) -> Result {
        let (Some(id), Ok(conflict)) = (self.actor, state.ongoing_conflict()) else {
            self.use_up_effects_on_the_sheet(context);
            return Ok(());
        };

        let situation = context.table_games.situation(conflict)?;
        let roll_in_play = if situation.is_underway() { Some(roll) } else { None };
        let impacts = aftermath(&situation, id, roll_in_play);
        let uses_up_effects = self.rules.spec.every_roll_is_an_action
            && !self.condition.changes_to_spend().is_empty();
        if impacts.is_empty() && !uses_up_effects {
            return Ok(());
        }

        change_and_play_on(state, context, |situation, context| {
            if uses_up_effects {
                spend_modifiers(situation, id, context);
            }
            let landings = expected_landings(situation, &impacts);
            if !landings.is_empty() {
                context.say(Fact::Landed(landings));
            }
            situation.impose(impacts, context);
            Ok(())
        })
    }

    /// Outside a conflict, any roll is their next action.
    fn use_up_effects_on_the_sheet(&self, context: &mut Context) {
        let mut after = self.sheet.clone();
        after.effects.retain(|effect| effect.until != Until::NextAction);
        if after != *self.sheet {
            context.traces.edits.push(SheetEdit { from: self.sheet.clone(), to: after });
        }
    }
}

/// Whether only the GM may know the numbers of a character's roll outside the turns.
pub fn rolls_out_of_sight(state: &State, table_games: TableGames, sheet: &Sheet) -> bool {
    if table_games.hides(sheet) {
        return true;
    }
    let Ok(situation) =
        state.ongoing_conflict().and_then(|conflict| table_games.situation(conflict))
    else {
        return false;
    };
    situation.present_seat_of(sheet).is_some_and(|id| situation.has_secret_place(id))
}

/// Who a character is in the table's conflict, if there is one and they are in it.
pub fn actor_playing(sheet: &Sheet, state: &State) -> Option<ActorId> {
    state.ongoing_conflict().ok()?.present_seat_of(sheet)
}

//! A roll outside the turns, in a game whose rolls have choices and consequences of their own.
//!
//! For as long as it is settled it stands among the turn's actions, so that the game and the offers
//! treat it as they do any other. With no conflict, it has one that is made for the one command.

use super::roller::Roller;
use crate::rules::game::{Context, Situation};
use crate::rules::model::action::{Action, ActionNature, Verb};
use crate::rules::model::character::ActorId;
use crate::rules::model::fact::{Fact, Notice, Refusal, Result};
use crate::rules::model::roll::Roll;
use crate::rules::model::spec::Term;
use crate::rules::model::state::{Conflict, DeclaredAction, Reaction, Stage, State};
use crate::rules::play::gm::between::between_fights;
use crate::rules::play::gm::ruling::owe_the_unread;
use crate::rules::play::turn::action_rolls::{judge_action, spend_modifiers};
use crate::rules::play::turn::consequences::aftermath;
use crate::rules::play::turn::offers::{RollInHand, take_offers};
use crate::rules::play::turn::play_loop::change_and_play_on;
use crate::rules::play::view::changes::changes_since;
use crate::rules::play::view::landings::expected_landings;

/// A roll that has been thrown, and not yet told.
pub struct Check {
    pub roll: Roll,
    pub statistic: Term,
    pub against: Option<i64>,
}

impl Roller<'_> {
    /// Whether their rolls outside the turns are to be settled as checks.
    pub fn makes_checks(&self, state: &State) -> bool {
        let is_gathering =
            self.actor.is_some() && state.ongoing_conflict().is_ok_and(Conflict::is_gathering);
        let is_anywhere = self.actor.is_some() || self.sheet.id.saved().is_some();
        self.rules.spec.has_checks && is_anywhere && !is_gathering
    }

    /// Takes the offers that follow the roll, has `tell` log it as they leave it, and then lands what
    /// follows from it.
    pub fn settle_check(
        &self,
        state: &mut State,
        check: Check,
        context: &mut Context,
        tell: impl FnOnce(&Roll, &mut Context),
    ) -> Result {
        if let Some(id) = self.actor {
            return change_and_play_on(state, context, |situation, context| {
                settle(situation, id, check, context, tell);
                Ok(())
            });
        }

        let settled =
            between_fights(std::slice::from_ref(self.sheet), context, |situation, context| {
                settle(situation, ActorId::default(), check, context, tell);
                spend_modifiers(situation, ActorId::default(), context);
                Ok(())
            });
        // The roll stands, though it may leave nothing on their sheet.
        settled
            .or_else(|refusal| if refusal == Refusal::DoesNotLast { Ok(()) } else { Err(refusal) })
    }
}

fn settle(
    situation: &mut Situation,
    id: ActorId,
    check: Check,
    context: &mut Context,
    tell: impl FnOnce(&Roll, &mut Context),
) {
    let Check { roll, statistic, against } = check;
    // In a conflict, the replay for a late choice tells what it has changed.
    let is_told_by_a_replay = !roll.chosen.is_empty() && !situation.is_between_fights();
    let action = Action {
        stat: Some(statistic),
        against,
        cost: 0,
        nature: ActionNature::Rolled,
        ..Action::plain(Verb::CHECK)
    };
    let index = situation.turn.actions.len();
    situation.turn.actions.push(DeclaredAction {
        stage: Stage::Done,
        reaction: Some(Reaction::AtWill),
        roll: Some(roll),
        ..DeclaredAction::new(context.issue_ticket(), id, action)
    });
    let before = situation.cast.clone();
    take_offers(situation, RollInHand { action: index, exchange: None }, context);

    let declared = situation.turn.actions.remove(index);
    let Some(roll) = &declared.roll else { return };
    tell(roll, context);
    let paid_for_choices = changes_since(situation, &before);
    if !paid_for_choices.is_empty() && !is_told_by_a_replay {
        context.say(Notice::NowStands(paid_for_choices.into()));
    }

    let mut impacts =
        judge_action(situation, &declared, context).map(|grade| grade.impacts).unwrap_or_default();
    impacts.extend(aftermath(situation, id, Some(roll)));
    if impacts.is_empty() {
        return;
    }
    let landings = expected_landings(situation, &impacts);
    if !landings.is_empty() {
        context.say(Fact::Landed(landings));
    }
    owe_the_unread(situation, id, &impacts, context);
    situation.impose(impacts, context);
}

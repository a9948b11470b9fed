//! The choices that an input leaves open: each takes its default, or else is asked for.
//!
//! A question is returned as `Refusal::Missing`, one at a time. A `guided` input was begun from a
//! button, so it is asked about choices for which a typed command would take the default.

use super::choices::choices_for;
use crate::rules::game::{Invocation, Situation};
use crate::rules::model::action::{
    Action, ActionInput, ActionNature, ActionOption, Choice, LegalAction, OptionUse, Question,
    Spend, Targets, Verb, WhenToAsk,
};
use crate::rules::model::character::ActorId;
use crate::rules::model::fact::{Phrase, Refusal, Result};

const NO_CHOICE: &str = "None";
const NO_TARGET: &str = "Nobody";
/// Where the action itself sets no limit. More can be typed.
const MOST_SPENT_BY_MENU: u8 = 12;

/// Completes an action, or returns the next question about it. Words are asked for last.
pub fn settle_open_choices(
    situation: &Situation,
    actor: ActorId,
    legal: &LegalAction,
    input: &ActionInput,
    action: &mut Action,
) -> Result {
    let choices = OpenChoices { situation, actor, legal, input };
    choices.settle_aim(action)?;

    // Whom an ability is for depends on which it is, so an ability is chosen before its targets.
    let abilities = &situation.cast[actor].sheet.abilities;
    if legal.with_choices.first().is_some_and(|means| abilities.contains_key(&means.name)) {
        choices.settle_means(action)?;
    }
    let so_far = action.clone();
    let targeted_ability =
        if legal.targets.is_some() { Invocation::of(situation, actor, &so_far) } else { None };
    choices.settle_targets(action, targeted_ability)?;
    choices.settle_means(action)?;

    choices.offer_its_choices()?;
    choices.require_amounts(action, targeted_ability)?;
    choices.ask_how_much(action)?;
    choices.ask_the_difficulty(action)?;
    choices.require_heading(action)?;
    choices.require_name(action)?;
    choices.require_description(action)
}

/// What it takes to settle one action's choices.
struct OpenChoices<'a> {
    situation: &'a Situation<'a>,
    actor: ActorId,
    legal: &'a LegalAction,
    input: &'a ActionInput,
}

impl OpenChoices<'_> {
    fn question(&self, field: ActionOption, prompt: Phrase) -> Refusal {
        Question::one_of(field, prompt, choices_for(self.legal, field, self.actor, self.situation))
    }

    fn settle_aim(&self, action: &mut Action) -> Result {
        if action.aim.is_some() {
            return Ok(());
        }
        if self.input.guided && self.legal.aims.len() > 1 {
            let prompt = Phrase::WhichAim { is_described: self.legal.needs_description };
            return Err(self.question(ActionOption::Aim, prompt));
        }
        action.aim = self.legal.aims.first().cloned();
        Ok(())
    }

    fn settle_means(&self, action: &mut Action) -> Result {
        let LegalAction { with_choices: means, when_to_ask_with: asks_with, .. } = self.legal;
        if action.with.is_some() || *asks_with == WhenToAsk::Never {
            return Ok(());
        }
        if means.len() > 1 && (self.input.guided || *asks_with == WhenToAsk::Always) {
            return Err(self.question(ActionOption::With, Phrase::WithWhat));
        }
        action.with = means.first().map(|means| means.name.clone());
        Ok(())
    }

    fn settle_targets(&self, action: &mut Action, ability: Option<Invocation>) -> Result {
        let Self { situation, actor, legal, input } = *self;
        let Some(possible) = &legal.targets else { return Ok(()) };
        let is_only_for_opponents = legal.nature != ActionNature::Rolled
            && ability.is_some_and(|ability| ability.reading.is_only_for_opponents());
        // What is held against an opponent may go to whoever sets it off.
        let can_wait = action.trigger.is_some()
            && (legal.nature.is_rolled_against_a_target() || is_only_for_opponents);
        let is_aimed_at_a_square = legal.has_an_area && action.heading.is_some();
        let is_improvised_at_nobody = legal.verb == Verb::IMPROVISE && ability.is_none();
        if !action.targets.is_empty() || can_wait || is_aimed_at_a_square || is_improvised_at_nobody
        {
            return Ok(());
        }

        let is_an_opponent_in_action = |id| {
            !situation.cast.are_allies(actor, id) && situation.mode.in_action(&situation.cast[id])
        };
        let could_be_meant = |id: ActorId| !is_only_for_opponents || is_an_opponent_in_action(id);
        let candidates: Vec<ActorId> =
            possible.allowed().filter(|&id| could_be_meant(id)).collect();
        let must_be_asked =
            input.guided || ability.is_some_and(|ability| ability.reading.has_no_obvious_target());
        let target = match (&candidates[..], possible.default) {
            ([], _) => return Err(Refusal::NoTargets(legal.verb.clone())),
            (&[only], _) => only,
            (_, Some(default)) if could_be_meant(default) && !must_be_asked => default,
            _ => return Err(self.which_target(&candidates, possible)),
        };
        action.targets.push(target);
        Ok(())
    }

    fn which_target(&self, candidates: &[ActorId], possible: &Targets) -> Refusal {
        let identities = self.situation.cast.identities(candidates);
        let mut choices = choices_for(self.legal, ActionOption::Target, self.actor, self.situation);
        choices.retain(|choice| choice.who.is_some_and(|who| identities.contains(&who)));
        if self.legal.can_be_for_nobody {
            self.put_nobody_first(&mut choices);
        }
        let many = possible.allows_several;
        let prompt = Phrase::WhichTarget { many }.into();
        Refusal::Missing(Question { field: ActionOption::Target, prompt, choices, many })
    }

    /// In place of the actor. An answer goes by its name, so that must be no character's.
    fn put_nobody_first(&self, targets: &mut Vec<Choice>) {
        if targets.iter().any(|target| target.name.as_str() == NO_TARGET) {
            return;
        }
        let who = Some(self.situation.cast[self.actor].sheet.id);
        targets.retain(|target| target.who != who);
        targets.insert(0, Choice { who, ..Choice::plain(NO_TARGET) });
    }

    /// All of them are one question, which has an answer for wanting none.
    fn offer_its_choices(&self) -> Result {
        let Self { legal, input, .. } = *self;
        if !input.guided || legal.choices.is_empty() || !input.choices.is_empty() {
            return Ok(());
        }
        let mut choices = vec![Choice::noted(NO_CHOICE, Phrase::AsUsual)];
        choices.extend(choices_for(legal, ActionOption::Choices, self.actor, self.situation));
        let prompt = Phrase::WhichChoices.into();
        Err(Refusal::Missing(Question {
            field: ActionOption::Choices,
            prompt,
            choices,
            many: true,
        }))
    }

    /// How much is spent, what the GM has priced it at, and how much damage is absorbed.
    fn require_amounts(&self, action: &Action, ability: Option<Invocation>) -> Result {
        let Self { legal, input, .. } = *self;
        if action.spend.is_none() {
            if legal.spend == Spend::Optional
                && let Some(Spend::X(most)) = ability.map(Invocation::spend)
            {
                let amounts = (1..=most).map(|amount| Choice::plain(&amount.to_string()));
                return Err(Question::one_of(
                    ActionOption::Spend,
                    Phrase::HowMuchSpent,
                    amounts.collect(),
                ));
            }
            if matches!(legal.spend, Spend::X(_)) {
                return Err(self.question(ActionOption::Spend, Phrase::HowMuchSpent));
            }
        }
        if legal.is_priced_by_the_gm && input.cost.is_none() {
            return Err(self.question(ActionOption::Cost, Phrase::WhatPrice));
        }
        if input.guided && action.absorb.is_none() && legal.absorb.is_some_and(|most| most > 0) {
            return Err(self.question(ActionOption::Absorb, Phrase::HowMuchAbsorbed));
        }
        Ok(())
    }

    /// Only the amounts that would be taken as they are, and only if there are several.
    fn ask_how_much(&self, action: &mut Action) -> Result {
        let Self { situation, actor, legal, input } = *self;
        if !input.guided || !legal.varies_with_spend || action.spend.is_some() {
            return Ok(());
        }
        let will_do = |&amount: &u8| {
            let mut tried = Action { spend: Some(amount), ..action.clone() };
            situation.mode.plan_action(situation, actor, &mut tried).is_ok()
                && tried.spend == Some(amount)
        };
        let amounts: Vec<u8> = (0..=MOST_SPENT_BY_MENU).filter(will_do).collect();
        if amounts.len() <= 1 {
            action.spend = amounts.first().copied();
            return Ok(());
        }
        let choices = amounts.iter().map(|amount| Choice::plain(&amount.to_string()));
        Err(Question::one_of(ActionOption::Spend, Phrase::HowMuchSpent, choices.collect()))
    }

    /// A foe's own roll is the difficulty of what is done to them.
    fn ask_the_difficulty(&self, action: &Action) -> Result {
        let Self { situation, actor, legal, input } = *self;
        let has_a_foe = action.targets.iter().any(|&id| !situation.cast.are_allies(actor, id));
        let lacks_one = legal.hardest_difficulty.is_some() && action.against.is_none();
        if input.guided && lacks_one && !has_a_foe {
            return Err(self.question(ActionOption::Against, Phrase::WhatDifficulty));
        }
        Ok(())
    }

    fn require_name(&self, action: &Action) -> Result {
        let Self { legal, input, .. } = *self;
        let is_asked = legal.needs_a_name || (legal.takes_a_name && input.guided);
        if is_asked && action.aim.is_none() {
            return Err(Question::one_of(ActionOption::Name, legal.verb.clone(), Vec::new()));
        }
        Ok(())
    }

    fn require_heading(&self, action: &Action) -> Result {
        let Self { legal, input, .. } = *self;
        let is_a_rolled_move = legal.heading == OptionUse::Optional
            && legal.nature == ActionNature::Rolled
            && !legal.has_an_area;
        let is_needed = legal.heading == OptionUse::Required
            || input.via.is_some()
            || (input.guided && is_a_rolled_move);
        if action.heading.is_some() || !is_needed {
            return Ok(());
        }
        if self.situation.map.is_some() {
            // There are too many squares for a menu, so the answer is typed.
            return Err(Question::one_of(ActionOption::To, Phrase::WhereTo, Vec::new()));
        }
        Err(self.question(ActionOption::To, Phrase::WhereTo))
    }

    fn require_description(&self, action: &Action) -> Result {
        let is_excused = self.input.is_unattended || self.input.is_described;
        if self.legal.needs_description && action.description.is_none() && !is_excused {
            return Err(Question::one_of(
                ActionOption::Description,
                self.legal.verb.clone(),
                Vec::new(),
            ));
        }
        Ok(())
    }
}

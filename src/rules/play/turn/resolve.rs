//! Reading an input against a legal action: what was typed is checked, and the rest is asked for.

use crate::rules::model::{
    Action, ActionInput, ActorId, Asks, Cast, Conflict, Field, GameId, Heading, Legal, Modifier,
    Nature, Need, Phrase, Question, Refusal, Spend, Term, Trigger, Value,
};
use crate::text::{Authored, Typed, pick_word};

impl Legal {
    /// Checks all that was given before it asks for anything missing, and asks for words last.
    pub fn resolve(
        &self,
        input: &ActionInput,
        actor: ActorId,
        conflict: &Conflict,
    ) -> Result<Action, Refusal> {
        let cast = &conflict.cast;
        // For a move, a target can only mean toward them.
        let is_a_move =
            self.targets.is_none() && self.heading != Need::Unwanted && input.to.is_none();
        let unwanted = [
            ("aim", input.aim.is_some() && self.aims.is_empty()),
            ("with", input.with.is_some() && self.means.is_empty()),
            ("target", input.target.is_some() && self.targets.is_none() && !is_a_move),
            ("mods", input.mods.is_some() && !self.nature.is_rolled()),
            ("to", input.to.is_some() && self.heading == Need::Unwanted),
            ("via", input.via.is_some() && self.heading == Need::Unwanted),
            ("spend", input.spend.is_some() && self.spend == Spend::Unwanted),
            ("cost", input.cost.is_some() && !self.is_priced_by_the_gm),
            ("absorb", input.absorb.is_some_and(|most| most > 0) && self.absorb.is_none()),
        ];
        if let Some((option, _)) = unwanted.into_iter().find(|(_, unwanted)| *unwanted) {
            return Err(Refusal::Unwanted(self.verb.term(), option));
        }
        if input.when.is_some() && !self.can_be_held {
            return Err(Refusal::CannotBeHeld(self.verb.clone()));
        }
        let aim = input.aim.as_ref().map(|aim| pick_word("aim", aim, &self.aims, |a| a.as_str()));
        let to = input.to.as_ref().or(input.target.as_ref().filter(|_| is_a_move));
        let mut action = Action {
            nature: self.nature,
            cost: input
                .spend
                .filter(|_| self.spend == Spend::Actions)
                .or(input.cost)
                .unwrap_or(self.cost),
            spend: input.spend.filter(|_| self.spend != Spend::Actions),
            absorb: input.absorb,
            aim: aim.transpose()?.cloned(),
            targets: self.given_targets(input, cast)?,
            with: input.with.as_ref().map(|with| self.find_means(with)).transpose()?,
            stated: Modifier::stated(input.mods.as_ref(), conflict.rules.system)?,
            description: Authored::checked(input.description.as_ref())?,
            heading: to
                .map(|to| Heading::parse(to, input.via.as_ref(), cast))
                .transpose()?
                .or(input.heading.clone()),
            trigger: input
                .when
                .as_ref()
                .map(|when| Trigger::parse(when, cast))
                .transpose()?
                .or(input.trigger.clone()),
            ..Action::plain(self.verb.clone())
        };
        self.complete(&mut action, input, actor, conflict)?;
        Ok(action)
    }

    fn complete(
        &self,
        action: &mut Action,
        input: &ActionInput,
        actor: ActorId,
        conflict: &Conflict,
    ) -> Result<(), Refusal> {
        let ask = |field, prompt: Value, many| {
            // On a map there are too many squares for a menu, so the answer is typed.
            let is_typed = field == Field::To && conflict.map.is_some();
            let choices = if is_typed { Vec::new() } else { self.choices(field, actor, conflict) };
            Err(Refusal::Missing(Question { field, prompt, choices, many }))
        };
        let guided = input.guided;
        if action.aim.is_none() {
            if guided && self.aims.len() > 1 {
                return ask(Field::Aim, Phrase::WhichAim(self.needs_description).into(), false);
            }
            action.aim = self.aims.first().cloned();
        }
        // A held attack may go to whoever sets it off.
        let can_wait = action.trigger.is_some() && self.nature.is_an_attack();
        if let Some(targets) =
            self.targets.as_ref().filter(|_| action.targets.is_empty() && !can_wait)
        {
            match (&targets.allowed().collect::<Vec<_>>()[..], targets.default) {
                ([], _) => return Err(Refusal::NoTargets(self.verb.clone())),
                (&[only], _) => action.targets.push(only),
                (_, Some(default)) if !guided => action.targets.push(default),
                _ => {
                    return ask(
                        Field::Target,
                        Phrase::WhichTarget(targets.many).into(),
                        targets.many,
                    );
                }
            }
        }
        if action.with.is_none() && self.asks_with != Asks::Never {
            if self.means.len() > 1 && (guided || self.asks_with == Asks::Always) {
                return ask(Field::With, Phrase::WithWhat.into(), false);
            }
            action.with = self.means.first().map(|means| means.name.clone());
        }
        if action.spend.is_none() && matches!(self.spend, Spend::X(_)) {
            return ask(Field::Spend, Phrase::HowMuchSpent.into(), false);
        }
        if self.is_priced_by_the_gm && input.cost.is_none() {
            return ask(Field::Cost, Phrase::WhatPrice.into(), false);
        }
        if guided && action.absorb.is_none() && self.absorb.is_some_and(|most| most > 0) {
            return ask(Field::Absorb, Phrase::HowMuchAbsorbed.into(), false);
        }
        let is_a_gamble = guided && self.heading == Need::Optional && self.nature == Nature::Rolled;
        if action.heading.is_none()
            && (self.heading == Need::Required || is_a_gamble || input.via.is_some())
        {
            return ask(Field::To, Phrase::WhereTo.into(), false);
        }
        if self.needs_description && action.description.is_none() && !input.unattended {
            return ask(Field::Description, self.verb.clone().into(), false);
        }
        Ok(())
    }

    fn given_targets(&self, input: &ActionInput, cast: &Cast) -> Result<Vec<ActorId>, Refusal> {
        let Some(targets) = &self.targets else { return Ok(Vec::new()) };
        let ids = input.targets(&self.verb, cast)?;
        ids.iter().try_for_each(|&id| targets.check(id, &self.verb, cast))?;
        if ids.len() > 1 && !targets.many {
            return Err(Refusal::OneTarget(self.verb.clone()));
        }
        Ok(ids)
    }

    pub fn find_means(&self, typed: &Typed) -> Result<Term, Refusal> {
        let means = self.means.iter().map(|means| (&means.name, means.short));
        Term::find_or_coin("statistic, weapon or ability", typed, means, self.takes_any_skill)
    }

    /// Resolves an input that can name no target, aim or place.
    pub fn resolve_alone(&self, input: &ActionInput, system: GameId) -> Result<Action, Refusal> {
        if input.aim.is_some() {
            return Err(Refusal::Unwanted(self.verb.term(), "aim"));
        }
        let action = Action {
            nature: self.nature,
            stated: Modifier::stated(input.mods.as_ref(), system)?,
            with: input
                .with
                .as_ref()
                .filter(|_| !self.means.is_empty())
                .map(|with| self.find_means(with))
                .transpose()?,
            description: Authored::checked(input.description.as_ref())?,
            ..Action::plain(self.verb.clone())
        };
        if action.with.is_none() && !self.means.is_empty() {
            return Err(Question::one_of(Field::With, Phrase::WithWhat, self.means_choices()));
        }
        if action.description.is_none() && self.needs_description {
            return Err(Question::one_of(Field::Description, self.verb.as_str(), Vec::new()));
        }
        Ok(action)
    }
}

//! The odds of an action in a conflict, and of the defence against it.

use crate::dice::{Dice, Mods};
use crate::ids::{RollNumber, Ticket};
use crate::rules::model::{
    Action, ActionInput, ActorId, Answer, Audience, Chances, Conflict, DeclaredAction, Exchange,
    ExchangeAt, Facing, Modifier, Nature, Odds, Phrase, Refusal, Roll, Settings, Stage, Tally,
    Throw, What, with,
};
use crate::rules::play::orders::absence::complete;
use crate::text::Typed;

fn roll_of(throw: &Throw) -> Roll {
    Roll {
        number: RollNumber(0),
        faces: Vec::new(),
        modifiers: Vec::new(),
        throw: throw.clone(),
        ruled: None,
    }
}

impl Conflict {
    /// For a character who owes a defence, `input` is that defence. For anyone else it is an action,
    /// or else the one that they have declared. `None` means that there is neither.
    pub fn odds(
        &self,
        id: ActorId,
        input: &ActionInput,
        defence: Option<&Typed>,
        audience: Audience,
        settings: &Settings,
    ) -> Result<Option<Odds>, Refusal> {
        let mut known = self.known_to(audience, settings);
        let mut answer = ActionInput { action: defence.cloned(), ..ActionInput::default() };
        let attack =
            self.attacks_on(id).first().and_then(|(ticket, _)| self.owed_exchange(*ticket));
        let is_an_action = input.target.is_some()
            || (input.action.is_some()
                && !matches!(known.supposing(id, input, settings), Err(Refusal::Miss(_))));
        let (at, target) = match attack.filter(|_| !is_an_action) {
            Some(at) => {
                answer =
                    ActionInput { action: input.action.clone().or(answer.action), ..input.clone() };
                (at.action, Some(id))
            }
            None if input.action.is_some() => {
                known = known.supposing(id, input, settings)?;
                (known.turn.actions.len() - 1, None)
            }
            None => {
                let is_pending = |declared: &DeclaredAction| {
                    declared.actor == id && declared.action.rolls() && declared.is_open()
                };
                let Some(at) = self.turn.actions.iter().position(is_pending) else {
                    return self.filed_roll(id).map_or(Ok(None), |filed| {
                        let (with, mods) = (
                            input.with.clone().or(filed.with.clone()),
                            input.mods.clone().or(filed.mods.clone()),
                        );
                        self.odds(
                            id,
                            &ActionInput { with, mods, ..filed.clone() },
                            defence,
                            audience,
                            settings,
                        )
                    });
                };
                if input.with.is_some() || input.mods.is_some() {
                    return Err(Refusal::OddsOfTheDeclared);
                }
                let open =
                    self.turn.actions[at].exchanges.iter().find(|exchange| exchange.is_open());
                (
                    at,
                    input
                        .target
                        .as_ref()
                        .map(|typed| self.cast.find(typed))
                        .transpose()?
                        .or(open.map(|exchange| exchange.target)),
                )
            }
        };
        known.odds_of_action(at, target, answer, audience, settings).map(Some)
    }

    /// The conflict with an action declared last: now if the character still can, or else next turn.
    fn supposing(
        &self,
        id: ActorId,
        input: &ActionInput,
        settings: &Settings,
    ) -> Result<Self, Refusal> {
        let read = |trial: Self| {
            trial
                .read(id, &ActionInput { unattended: true, ..input.clone() }, settings)
                .map(|action| (trial, action))
        };
        let (mut trial, action) = match self.is_declaring(id) {
            true => read(self.foreseen(id, self.starts_over(false)).into_owned())?,
            // After what they have filed if there is room, and else in its place.
            false => read(self.on_their_turn(id, self.starts_over(false)))
                .or_else(|_| read(self.on_their_turn(id, true)))?,
        };
        if !action.rolls() {
            return Err(Refusal::NoOdds(action.verb));
        }
        trial.turn.actions.push(DeclaredAction::new(
            Ticket::default(),
            id,
            action,
            Stage::Declared,
        ));
        Ok(trial)
    }

    fn odds_of_action(
        mut self,
        at: usize,
        target: Option<ActorId>,
        answer: ActionInput,
        audience: Audience,
        settings: &Settings,
    ) -> Result<Odds, Refusal> {
        let (mut declared, system) = (self.turn.actions[at].clone(), self.rules.system);
        let target = target
            .or(declared.action.targets.first().copied())
            .filter(|_| declared.action.nature.is_an_attack());
        let facing =
            if declared.action.nature == Nature::Contested { Facing::Roll } else { Facing::Number };
        let (name, headline) =
            (self.cast[declared.actor].name().clone(), declared.action.told(&self.cast));
        let (line, ours) = match (&declared.roll, declared.stage) {
            (Some(roll), _) => (
                Phrase::Does(name.clone(), headline.into(), Some(roll.throw.total)),
                Chances::certain(&roll.throw),
            ),
            (None, stage) => {
                let is_frozen = matches!(stage, Stage::Due(_) | Stage::Done);
                let own = (!is_frozen)
                    .then(|| self.modifiers(declared.actor, &declared.action, None, settings));
                let modifiers = [own.unwrap_or_default(), declared.modifiers.clone()].concat();
                (
                    Phrase::Does(name.clone(), with(system, headline, &modifiers), None),
                    system.chances(&modifiers, facing, settings)?,
                )
            }
        };
        if answer.action.is_some() && (facing != Facing::Roll || target.is_none()) {
            return Err(Refusal::NoDefence(declared.action.verb));
        }
        let mut odds = Odds { lines: vec![line.into()], tallies: Vec::new() };
        let heading = Phrase::Whose(name, declared.action.verb.clone().into());
        let own = match declared.action.nature {
            Nature::Rolled => system.odds_against(&ours, None, settings)?,
            _ => ours.judged(None, system, |throw, _, dice| {
                declared.roll = Some(roll_of(throw));
                self.rules.grade(self.situation(settings), &declared, None, dice)
            }),
        };
        odds.tallies.push(Tally::Outcomes(heading.clone(), own));

        if let Some(target) = target.filter(|_| facing == Facing::Roll) {
            let (mut exchange, said, theirs) =
                self.supposed_answer(at, target, answer, settings)?;
            odds.lines.push(said.into());
            let mut is_the_defenders = false;
            let bars = ours.judged(theirs.as_ref(), system, |ours, theirs, dice: &mut dyn Dice| {
                (declared.roll, exchange.roll) = (Some(roll_of(ours)), theirs.map(roll_of));
                let grade =
                    self.rules.grade(self.situation(settings), &declared, Some(&exchange), dice)?;
                is_the_defenders = grade.opposed.is_none();
                Some(grade)
            });
            let heading = if is_the_defenders {
                Phrase::Whose(self.cast[target].name().clone(), Phrase::ADefence.into())
            } else {
                heading
            };
            odds.tallies.push(Tally::Outcomes(heading, bars));
        }

        let unseen = target
            .into_iter()
            .chain(self.turn.actions[at].roll.is_none().then_some(declared.actor));
        odds.lines.extend(unseen.filter_map(|id| audience.caveat(&self.cast[id].sheet)));
        Ok(odds)
    }

    /// How a target would answer, a few words for it, and the chances of their roll if they make one.
    fn supposed_answer(
        &mut self,
        declared: usize,
        target: ActorId,
        input: ActionInput,
        settings: &Settings,
    ) -> Result<(Exchange, Phrase, Option<Chances>), Refusal> {
        let granted = self.turn.actions[declared]
            .exchanges
            .iter()
            .find(|exchange| exchange.target == target)
            .map_or(Mods::NONE, |exchange| exchange.granted);
        let mut exchange =
            Exchange { target, answer: Answer::Unable, granted, roll: None, grade: None };
        self.turn.actions[declared].exchanges = vec![exchange.clone()];
        let (at, attack) =
            (ExchangeAt { action: declared, exchange: 0 }, &self.turn.actions[declared]);
        if !self.can_defend(attack, target, settings) {
            return Ok((exchange, Phrase::CannotAnswer(self.cast[target].name().clone()), None));
        }
        let usual = self.rules.default_defence(self.situation(settings), attack, target);
        let read = |input: &ActionInput| {
            self.read_defence(at, &ActionInput { unattended: true, ..input.clone() }, settings)
        };
        let completed = |input: ActionInput| complete(input, &read).map(|(_, action)| action);
        // Where there is one way to defend, people name its statistic.
        let the_usual_way = ActionInput {
            action: Some(usual.verb.as_str().into()),
            with: input
                .action
                .clone()
                .or(input.with.clone())
                .or(usual.with.map(|with| with.as_str().into())),
            ..input.clone()
        };
        let named = input.action.is_some().then(|| completed(input.clone())).flatten();
        let action: Action =
            named.or_else(|| completed(the_usual_way)).map_or_else(|| read(&input), Ok)?;
        let modifiers =
            action.rolls().then(|| self.defence_modifiers(attack, &exchange, &action, settings));
        let said =
            with(self.rules.system, action.verb.clone(), modifiers.as_deref().unwrap_or_default());
        let said = Phrase::Does(self.cast[target].name().clone(), said, None);
        let chances = modifiers
            .map(|it: Vec<Modifier>| self.rules.system.chances(&it, Facing::Roll, settings));
        exchange.answer = Answer::Given(action);
        Ok((exchange, said, chances.transpose()?))
    }
}

impl Conflict {
    /// A copy to reckon odds from, with no number in it that the audience may not know.
    pub fn known_to(&self, audience: Audience, settings: &Settings) -> Self {
        let mut known = self.clone();
        known.forget_the_ledger();
        for (id, actor) in
            self.cast.everyone_ever().filter(|(_, actor)| !audience.sees(&actor.sheet))
        {
            known.cast[id].sheet = audience.assume(&actor.sheet);
            if actor.sheet.rolls_in_secret(settings) {
                known.cast[id]
                    .condition
                    .effects
                    .retain(|effect| matches!(effect.what, What::Named(_)));
            }
            for declared in known.turn.actions.iter_mut().filter(|declared| declared.actor == id) {
                declared.roll.take_if(|roll| roll.throw.is_hidden);
                (declared.action.plan, declared.action.stated, declared.modifiers) =
                    Default::default();
                declared.stage =
                    if declared.roll.is_some() { declared.stage } else { Stage::Declared };
            }
        }
        known
    }
}

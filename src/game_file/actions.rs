//! What a character can do in a file game.

use super::book::{ActionRule, Aim, Book, Consequence, Entry};
use super::formula::{Formula, Test};
use super::rolls::{self, Lowest, Rolled};
use super::said;
use super::scope::{Body, MOST_DICE, Scope, Worked};
use super::sheets::UNARMED;
use crate::rules::game::prelude::*;
use crate::text::Minus;

pub const MOVE: Term = Term::fixed("Move");
/// An open game's action, for whatever the file does not name.
pub const ANYTHING: Term = Term::fixed("Act");
const NO_ROLL: Term = Term::fixed("no roll");

impl ActionRule {
    fn has_dice(&self) -> bool {
        self.then.iter().flat_map(|it| &it.1).any(|it| it.amount().is_some_and(|it| it.has_dice))
    }

    /// Its weapon is then `with`, and its statistic is `aim`.
    fn has_both(&self) -> bool {
        self.has_a_weapon && self.stats.len() > 1
    }

    fn nature(&self) -> Nature {
        match (self.roll, self.aim) {
            (Some(_), Aim::Enemy) if !self.defences.is_empty() => Nature::Contested,
            (Some(_), Aim::Enemy) => Nature::Aimed,
            (None, _) if !self.has_dice() => Nature::Unrolled,
            _ => Nature::Rolled,
        }
    }
}

pub fn refusal(what: &Verb, why: &DiceError) -> Refusal {
    Refusal::because(said(format!("{what} cannot be worked out by this game's file. {why}")))
}

impl Book {
    pub fn stat_of(&self, rule: &ActionRule, action: &Action) -> Option<Term> {
        let names = rule.stats.iter().map(|&it| self.name_of(it));
        let chosen = [&action.with, &action.aim]
            .into_iter()
            .flatten()
            .find(|it| names.clone().any(|name| name == *it));
        action.stat.as_ref().or(chosen).or(names.clone().next()).cloned()
    }

    /// As an action or a defence is declared. `other` is its target, or the attacker.
    pub fn scope_of<'a>(
        &'a self,
        now: &'a Situation,
        id: ActorId,
        action: &Action,
        other: Option<ActorId>,
    ) -> Scope<'a> {
        let (actor, own) = (&now.cast[id], Body::of(&now.cast[id]));
        let weapon = match &action.with {
            Some(name) if *name == UNARMED => None,
            name => name.as_ref().and_then(|it| actor.sheet.weapons.get(it)).or(own.weapon),
        };
        let stat = self
            .action(&action.verb, false)
            .and_then(|(_, rule)| self.find(self.stat_of(rule, action)?.as_str()));
        let stat = stat.map_or(("stat", 0), |it| {
            (self.name_of(it).as_str(), self.value(it, own).unwrap_or(0))
        });
        Scope {
            stat,
            target: other.map(|it| Body::of(&now.cast[it])).unwrap_or_default(),
            ..self.scope(Body { weapon, ..own })
        }
    }

    pub fn legal(&self, now: &Situation, id: ActorId, rule: &ActionRule) -> Legal {
        let (sheet, own) = (&now.cast[id].sheet, Body::of(&now.cast[id]));
        let weapons = sheet
            .weapons
            .keys()
            .cloned()
            .chain([UNARMED])
            .filter(|_| rule.has_a_weapon)
            .map(|it| Means::new(it, Value::default()));
        let stat = |&it: &Entry| Means {
            short: if let Entry::Stat(at) = it { self.stats[at].short.clone() } else { None },
            ..Means::new(self.name_of(it).clone(), Value::Signed(self.value(it, own).unwrap_or(0)))
        };
        Legal {
            nature: rule.nature(),
            means: weapons.chain(rule.stats.iter().map(stat)).collect(),
            aims: rule
                .stats
                .iter()
                .filter(|_| rule.has_both())
                .map(|&it| self.name_of(it).clone())
                .collect(),
            asks_with: if sheet
                .weapons
                .len()
                .max(usize::from(!rule.has_a_weapon) * rule.stats.len())
                > 1
            {
                Asks::FromAButton
            } else {
                Asks::Never
            },
            cost: rule.cost,
            bar: self.bar(now, id, rule).unwrap_or_else(|why| Some(said(why))),
            can_be_held: rule.cost > 0,
            ..Legal::plain(rule.name.clone())
        }
    }

    fn bar(&self, now: &Situation, id: ActorId, rule: &ActionRule) -> Worked<Option<Remark>> {
        let scope = self.scope(Body::of(&now.cast[id]));
        if rule.cost == 0 && times_this_turn(now, id, &rule.name) > 0 {
            return Ok(Some(said("what costs no action can be done once a turn")));
        }
        if let Some(test) = &rule.test
            && !self.asks_of_the_target(test)
            && !scope.holds(Some(test))?
        {
            return Ok(Some(said(format!("it needs {}", Typed::from(&test.text)))));
        }
        for (track, cost) in &rule.pay {
            let ((least, most), has) =
                (self.bounds(*track, scope.own)?, self.value(Entry::Track(*track), scope.own)?);
            let (name, cost) = (&self.tracks[*track].name, scope.number(cost)?);
            if !(least..=most).contains(&has.saturating_sub(cost)) {
                return Ok(Some(said(format!(
                    "it costs {} {name}, and they have {}",
                    Minus(cost),
                    Minus(has)
                ))));
            }
        }
        Ok(None)
    }

    fn asks_of_the_target(&self, test: &Test) -> bool {
        test.names.iter().any(|&it| self.quantity(it).is_the_targets())
    }

    pub fn on_their_turn(&self, now: &Situation, id: ActorId) -> Vec<Legal> {
        let (enemies, mut all) = (now.opponents(id), Vec::new());
        let allies = || {
            Targets::one(now, |it| (!now.cast.allies(id, it)).then(|| said("They are no ally.")))
                .usually(id)
        };
        for rule in &self.actions {
            let targets = match rule.aim {
                Aim::Enemy => Some(enemies.clone()),
                Aim::Ally => Some(allies()),
                Aim::Own | Aim::Nobody => None,
            };
            all.push(Legal {
                targets: targets.map(|it| it.several_if(rule.most_targets.is_some())),
                ..self.legal(now, id, rule)
            });
        }
        if self.turns.pace.is_some() && self.action(&MOVE.into(), false).is_none() {
            let moves = times_this_turn(now, id, &MOVE);
            let most = self.turns.most_moves.or((self.turns.move_cost == 0).then_some(1));
            let bar = most
                .filter(|&most| moves >= most.into())
                .map(|_| said("they have moved as far as a turn allows"));
            all.push(Legal {
                heading: Need::Required,
                cost: self.turns.move_cost,
                bar,
                ..Legal::plain(MOVE)
            });
        }
        if self.is_open && self.action(&ANYTHING.into(), false).is_none() {
            let sheet = &now.cast[id].sheet;
            let names = [NO_ROLL]
                .into_iter()
                .chain(sheet.rolls.0.keys().chain(sheet.stats.0.keys()).cloned());
            all.push(Legal {
                means: names.map(|it| Means::new(it, Value::default())).collect(),
                targets: Some(now.anyone(id).several_if(true)),
                asks_with: Asks::FromAButton,
                takes_any_skill: true,
                takes_any_name: true,
                may_roll: true,
                ..Legal::plain(ANYTHING)
            });
        }
        all.push(Legal::plain(Verb::PASS));
        all
    }

    pub fn reach(&self, now: &Situation, id: ActorId, action: &Action, other: ActorId) -> Result {
        let range = self
            .action(&action.verb, false)
            .and_then(|it| it.1.range.as_ref())
            .filter(|_| other != id);
        let range =
            range.map(|it| self.scope_of(now, id, action, Some(other)).number(it)).transpose();
        let range = range.map_err(|why| refusal(&action.verb, &why))?;
        range.map_or(Ok(()), |it| now.require_reach(id, other, it.clamp(0, 999) as i32))
    }

    /// It works everything out once, so that what cannot be is refused before a die falls.
    pub fn plan(&self, now: &Situation, id: ActorId, action: &mut Action) -> Result {
        let (verb, own) = (action.verb.clone(), self.scope(Body::of(&now.cast[id])));
        let refuse = |why| refusal(&verb, &why);
        let Some((_, rule)) = self.action(&verb, false) else {
            if let Some((heading, pace)) = action.heading.as_ref().zip(self.turns.pace.as_ref()) {
                let squares = own.number(pace).map_err(refuse)?.clamp(0, 999) as i32;
                (action.plan.sure, action.plan.told) =
                    plain_move(now, id, heading, Gait::Wading, squares)?;
                action.plan.cues = vec![Cue::Moves];
            } else if verb == ANYTHING.into() {
                action.targets.retain(|it| *it != id);
                action.with.take_if(|it| *it == NO_ROLL);
                action.nature =
                    if action.with.is_some() { Nature::Rolled } else { Nature::Unrolled };
                self.modifiers(now, id, action, None)?;
            }
            return Ok(());
        };
        if rule.aim == Aim::Enemy {
            action.plan.cues = vec![Cue::Attacks];
        }
        if rule.has_both() {
            action.aim = self.stat_of(rule, action);
        }
        if rule.has_a_weapon
            && action.with.as_ref().is_none_or(|it| self.find(it.as_str()).is_some())
        {
            action.with = now.cast[id].sheet.weapons.keys().next().cloned();
        }
        let scope = self.scope_of(now, id, action, None);
        let most =
            rule.most_targets.as_ref().map_or(Ok(1), |it| scope.number(it)).map_err(refuse)?;
        require_at_most(most.clamp(1, MOST_ACTORS as i64) as usize, &verb, &action.targets)?;
        action.targets.iter().try_for_each(|&it| self.reach(now, id, action, it))?;
        let paid = rule.pay.iter().map(|(track, cost)| {
            Ok(Change::Move(self.tracks[*track].name.clone(), -narrow(own.number(cost)?)))
        });
        action.plan.sure = paid.collect::<Worked<_>>().map_err(refuse)?;

        let throw = rolls::throw(self, &self.modifiers(now, id, action, None)?, &mut Lowest);
        if let Some(fault) = throw.fault.filter(|_| action.nature.is_rolled()) {
            return Err(Refusal::because(fault));
        }
        let roll = rule.roll.map(|at| &self.rolls[at]);
        for other in targets_of(rule, id, action) {
            let scope = self.scope_of(now, id, action, other);
            if let Some(test) = rule.test.as_ref().filter(|it| self.asks_of_the_target(it))
                && !scope.holds(Some(test)).map_err(refuse)?
            {
                let why = said(format!("it needs {}", Typed::from(&test.text)));
                return Err(Refusal::Barred { name: now.name_of(id), verb, why });
            }
            let settled = roll
                .into_iter()
                .flat_map(|it| it.names_in_the_dice().chain(it.names_in_the_outcomes()));
            settled.into_iter().try_for_each(|it| scope.get(it).map(drop)).map_err(refuse)?;
            let mut numbers = rule
                .against
                .iter()
                .chain(&rule.save)
                .chain(roll.and_then(|it| it.against.as_ref()));
            numbers.try_for_each(|it| scope.number(it).map(drop)).map_err(refuse)?;
            let is_settled =
                |it: &&Formula| it.names.iter().all(|&it| !self.quantity(it).follows_the_roll());
            for (_, changes) in &rule.then {
                let certain = changes.iter().filter(|it| it.test.is_none());
                let mut left = MOST_DICE;
                for amount in certain.filter_map(Consequence::amount).filter(is_settled) {
                    scope.roll(amount, &mut Lowest, &mut left).map_err(refuse)?;
                }
                // Without a roll, the amounts are thrown once for all of its targets.
                if roll.is_some() && MOST_DICE - left > dice_for_each_target(action) {
                    return Err(Refusal::TooManyDice(MOST_DICE_AT_ONCE));
                }
            }
        }
        Ok(())
    }

    pub fn modifiers(
        &self,
        now: &Situation,
        id: ActorId,
        action: &Action,
        vs: Option<&DeclaredAction>,
    ) -> Result<Vec<Modifier>> {
        let other = vs.map(|it| it.actor).or(action.targets.first().copied());
        let scope = self.scope_of(now, id, action, other.or(Some(id)));
        Ok(match (self.action(&action.verb, vs.is_some()), &action.with) {
            (Some((at, rule)), _) => {
                let is_an_attack = vs.is_none() && rule.aim == Aim::Enemy;
                let mut all = rule
                    .roll
                    .map_or(Rolled::Amounts(at), Rolled::Named)
                    .modifiers(scope, self.stat_of(rule, action).as_ref());
                all.extend(
                    self.mods_against(scope.target)
                        .filter(|_| is_an_attack && rule.roll.is_some() && rule.save.is_none()),
                );
                // A roll that is saved against is an amount, on which no effect bears.
                all.retain(|it| rule.save.is_none() || !matches!(it.amount, Amount::Mods(_)));
                all
            }
            (None, Some(stat))
                if self.find(stat.as_str()).is_some()
                    || now.cast[id].sheet.stats.get(stat).is_some() =>
            {
                Rolled::Named(0).modifiers(scope, Some(stat))
            }
            (None, Some(dice)) => rolls::typed_modifiers(scope, dice)?,
            (None, None) => Vec::new(),
        })
    }

    fn mods_against<'a>(&'a self, target: Body<'a>) -> impl Iterator<Item = Modifier> {
        target
            .condition
            .into_iter()
            .flat_map(|it| self.effects_on(it))
            .filter_map(|it| Modifier::any(it.name.clone(), it.mods_against))
    }
}

/// What is only declared counts too, since in a team's turn nothing is done until all have declared.
fn times_this_turn(now: &Situation, id: ActorId, name: &Term) -> usize {
    let verb = Verb::from(name.clone());
    now.turn.actions_of(id).filter(|declared| declared.action.verb == verb).count()
}

/// Whom each round of an action's changes calls `target`.
pub fn targets_of(rule: &ActionRule, id: ActorId, action: &Action) -> Vec<Option<ActorId>> {
    match rule.aim {
        Aim::Own => vec![Some(id)],
        Aim::Nobody => vec![None],
        Aim::Enemy | Aim::Ally => action.targets.iter().copied().map(Some).collect(),
    }
}

/// Its targets share the dice of one command.
pub fn dice_for_each_target(action: &Action) -> usize {
    MOST_DICE_AT_ONCE / action.targets.len().max(1)
}

/// More than any track holds.
pub fn narrow(number: i64) -> i32 {
    number.clamp(-99_999, 99_999) as i32
}

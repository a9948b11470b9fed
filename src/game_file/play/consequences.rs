//! What comes of an action or an effect: a file's changes, as impacts for the ledger.

use super::said::Said;
use super::scope::{MOST_DICE_IN_A_LIST, Scope};
use super::subject::{Subject, to_track_size};
use crate::game_file::ruleset::{
    ActionRule, Aim, Assignment, Consequence, ConsequenceKind, EffectRule, Ruleset,
};
use crate::rules::game::prelude::*;

/// What one list of changes has come to. All of them see the numbers as they were before it.
#[derive(Default)]
pub struct Consequences {
    pub impacts: Vec<Impact>,
    /// A line for each amount whose dice were thrown here.
    pub workings: Vec<Value>,
}

/// Whom a list of changes calls `self` and `target`.
#[derive(Clone, Copy)]
pub struct Parties {
    pub own: ActorId,
    pub target: ActorId,
}

/// Where the amounts with dice come from.
pub enum Amounts<'a> {
    ToThrow {
        dice: &'a mut dyn Dice,
        dice_left: usize,
    },
    /// They were the action's own roll. There is a total for each, unless that had a fault.
    Thrown {
        totals: &'a [i64],
        fault: Option<&'a Remark>,
    },
}

impl<'a> Amounts<'a> {
    pub fn to_throw(dice: &'a mut dyn Dice, most_dice: usize) -> Self {
        Self::ToThrow { dice, dice_left: most_dice.min(MOST_DICE_IN_A_LIST) }
    }
}

impl Consequences {
    /// A change that cannot be worked out is left to the GM.
    pub fn of(
        listed: &[Consequence],
        situation: &Situation,
        scope: Scope,
        parties: Parties,
        amounts: Amounts,
    ) -> Self {
        let mut list = ListInHand {
            situation,
            scope,
            parties,
            amounts,
            dice_amounts_so_far: 0,
            workings: Vec::new(),
        };
        let mut impacts = Vec::new();
        for consequence in listed {
            let on = if consequence.whom == Whom::Target { parties.target } else { parties.own };
            let changes = list.changes(consequence, on).unwrap_or_else(|why| {
                vec![Change::Unread(
                    Said::ChangeFails { change: consequence.text.clone(), why }.into(),
                )]
            });
            impacts.extend(Impact::all_on(on, changes));
            if consequence.amount().is_some_and(Formula::has_dice) {
                list.dice_amounts_so_far += 1;
            }
        }
        Self { impacts, workings: list.workings }
    }
}

/// One list of changes, while it is being worked out.
struct ListInHand<'a, 'dice> {
    situation: &'a Situation<'a>,
    scope: Scope<'a>,
    parties: Parties,
    amounts: Amounts<'dice>,
    dice_amounts_so_far: usize,
    workings: Vec<Value>,
}

impl ListInHand<'_, '_> {
    /// It fails with the reason.
    fn changes(&mut self, consequence: &Consequence, on: ActorId) -> Result<Vec<Change>, Value> {
        if !self.scope.meets(&consequence.when)? {
            return Ok(Vec::new());
        }
        let condition = &self.situation.cast[on].condition;
        let losing =
            |effect: &Term| condition.changes_to_lose_if(|what| what.name() == Some(effect));
        Ok(match &consequence.kind {
            ConsequenceKind::Track { track, assignment, amount } => {
                let amount = to_track_size(self.amount(track, amount)?);
                track_change(track, *assignment, amount, condition).into_iter().collect()
            }
            // Effects do not stack, so the new one takes the place of any old.
            ConsequenceKind::Gets { effect, rounds } => {
                let until = rounds.map_or(Until::Removed, |rounds| self.end_of(effect, rounds, on));
                let mut changes = losing(effect);
                changes.push(Change::Gain(Effect::status(effect.clone(), until)));
                changes
            }
            ConsequenceKind::Loses(effect) => losing(effect),
            ConsequenceKind::Ruling(words) => {
                let words = words.as_str().trim_end_matches('.');
                vec![Change::Unread(Phrase::Quoted(words.into()).into())]
            }
        })
    }

    fn amount(&mut self, track: &Term, amount: &Formula) -> Result<i64, Value> {
        if !amount.has_dice() {
            return Ok(self.scope.number_from(amount)?);
        }
        let thrown = match &mut self.amounts {
            Amounts::ToThrow { dice, dice_left } => {
                self.scope.throw_amount(amount, *dice, dice_left)?
            }
            Amounts::Thrown { totals, fault } => {
                let total = totals.get(self.dice_amounts_so_far);
                return total.copied().ok_or_else(|| fault.cloned().into());
            }
        };
        if let Some(working) = thrown.working {
            let Parties { own, target } = self.parties;
            let is_secret =
                self.situation.has_secret_numbers(own) || self.situation.has_secret_numbers(target);
            let line = Said::Amount { track: track.clone(), working, amount: thrown.total };
            self.workings.push(Value::secret_if(is_secret, line));
        }
        Ok(thrown.total)
    }

    /// An effect that costs a turn, or that lands late, must still be there when its bearer acts.
    fn end_of(&self, effect: &Term, rounds: u32, bearer: ActorId) -> Until {
        let ruleset = self.scope.own.ruleset;
        let skips_the_turn = ruleset.effect(effect).is_some_and(|effect| effect.skips_the_turn);
        let may_have_acted = bearer != self.parties.own && self.situation.spec().is_in_any_order;
        if ruleset.turns.timing == Timing::Immediate && !skips_the_turn && !may_have_acted {
            self.situation.until_rounds_from_now(rounds)
        } else {
            self.situation.until_rounds_from_end_of_turn(rounds)
        }
    }
}

/// `None` if it changes nothing. Damage that armour more than stops does not heal.
fn track_change(
    track: &Term,
    assignment: Assignment,
    amount: i32,
    condition: &Condition,
) -> Option<Change> {
    let track = track.clone();
    match assignment {
        Assignment::Add if amount > 0 => Some(Change::Move(track, amount)),
        Assignment::Subtract if amount > 0 => Some(Change::Move(track, -amount)),
        Assignment::Set if condition.tracks.get(&track) != Some(&amount) => {
            Some(Change::Set { track, to: amount })
        }
        _ => None,
    }
}

/// All that an action does, apart from what its targets' answers decide.
pub fn of_action(
    ruleset: &Ruleset,
    situation: &Situation,
    declared: &DeclaredAction,
) -> Vec<Impact> {
    let DeclaredAction { actor, action, roll, grade, .. } = declared;
    let Some(rule) = ruleset.action(&action.verb).filter(|rule| rule.roll.is_none()) else {
        return grade.as_ref().map(|grade| grade.impacts.clone()).unwrap_or_default();
    };
    let Some(sequel) = rule.then.first() else { return Vec::new() };
    let throw = roll.as_ref().map(|roll| &roll.throw);

    let mut impacts = Vec::new();
    for (index, target) in targets_of(rule, *actor, action).into_iter().enumerate() {
        let scope = Scope {
            settled: throw.map(|throw| &throw.values),
            ..Scope::of_action(ruleset, &situation.cast, *actor, action, target)
        };
        let parties = Parties { own: *actor, target: target.unwrap_or(*actor) };
        let amounts = Amounts::Thrown {
            totals: throw.and_then(|throw| throw.amounts.get(index)).map_or(&[], Vec::as_slice),
            fault: throw.and_then(|throw| throw.fault.as_ref()),
        };
        impacts.extend(
            Consequences::of(&sequel.consequences, situation, scope, parties, amounts).impacts,
        );
    }
    impacts
}

/// What a character's effects do to them as their turn ends.
pub fn of_effects(
    ruleset: &Ruleset,
    situation: &Situation,
    id: ActorId,
    context: &mut Context,
) -> Vec<Impact> {
    let subject = Subject::of(ruleset, &situation.cast[id]);
    let parties = Parties { own: id, target: id };
    let mut impacts = Vec::new();
    for effect in subject.effects().filter(|effect| !effect.each_turn.is_empty()) {
        let most_dice = context.dice_left();
        let consequences = context.throw(situation.occasion(id, RollPurpose::TieBreak), |dice| {
            let amounts = Amounts::to_throw(dice, most_dice);
            Consequences::of(&effect.each_turn, situation, Scope::new(subject), parties, amounts)
        });
        context.say_of(&situation.cast[id].sheet, told(effect, &consequences, situation, id));
        impacts.extend(consequences.impacts);
    }
    impacts
}

/// Its dice, or if it has none, how it moves the tracks.
fn told(
    effect: &EffectRule,
    consequences: &Consequences,
    situation: &Situation,
    id: ActorId,
) -> Fact {
    let mut lines = consequences.workings.clone();
    if lines.is_empty() {
        let mut moves = Vec::new();
        for Impact(_, change) in &consequences.impacts {
            if let Change::Move(track, by) = change.as_a_move(&situation.cast[id].condition) {
                moves.push(Phrase::Pair { name: track, value: Value::signed(by) });
            }
        }
        lines.push(situation.secret_of(id, Value::commas(moves)));
    }
    let heading = Said::EffectOn { effect: effect.name.clone(), name: situation.name_of(id) };
    Fact::aside(Phrase::Labelled {
        name: heading.into(),
        value: Phrase::Lines(lines.into()).into(),
    })
}

/// Whom an action's changes call `target`, each time that they are gone through.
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

//! What waits for the GM's word: a petition, a proposed defence, or a proposed action.
//!
//! Each is a debt of the GM's, and is answered by its ticket.

use crate::dice::Mods;
use crate::ids::{Identity, Ticket};
use crate::rules::game::{Context, Situation};
use crate::rules::model::action::Action;
use crate::rules::model::character::{ActorId, Impact, Sheet};
use crate::rules::model::fact::{DeclarationKind, Named, Notice, Phrase, Refusal, Result, Value};
use crate::rules::model::roll::{Modifier, Origin};
use crate::rules::model::spec::Spec;
use crate::rules::model::state::{
    Answer, Conflict, Debt, DeclaredAction, ExchangeIndex, Owed, Petition, PetitionKind,
    RulingSubject, Stage,
};
use crate::rules::play::cast::membership::admit;
use crate::rules::play::cast::sheets::replace_sheet;
use crate::rules::play::turn::declarations::{CHANGED_PLAN, add_to_the_turn, changed_plan};
use crate::rules::play::turn::defences::{attacks_on, give_answer, owed_exchange};
use crate::rules::play::turn::waits::check_waiting;
use crate::rules::play::turn::withdrawals::hand_back;
use crate::rules::play::view::story::{tell_declared, turn_stamper};
use crate::text::{Name, Typed, pick};

/// Whether the GM permits something, and with what modifiers.
#[derive(Clone, Copy)]
pub struct Decision {
    pub is_permitted: bool,
    pub mods: Option<Mods>,
}

impl Decision {
    /// Tells the decision on a character's `what`, with the mods that their roll gets from it.
    fn notice(self, name: Name, what: Phrase, mods: Mods, spec: &Spec) -> Notice {
        let mods = mods.if_any().map(|mods| spec.spell_mods(mods));
        Notice::Rules { permits: self.is_permitted, name, what, mods }
    }
}

/// Answers all that a character waits on the GM for, or else adds `mods` to their next roll.
pub fn permit(
    situation: &mut Situation,
    character: &Typed,
    mods: Option<&Typed>,
    refuse: bool,
    context: &mut Context,
) -> Result {
    let mods = mods.map(|typed| Modifier::parse_net(typed, situation.rules.spec)).transpose()?;
    let Named(identity, name) = find_actor_or_petitioner(situation, character)?;
    if refuse && mods.is_some() {
        return Err(Refusal::ModsOnRuling);
    }

    let mut rulings = rulings_owed(situation);
    rulings.retain(|ruling| ruling.who == identity);
    if mods.is_some() {
        // A ruling on what came of an action has no roll left to modify.
        rulings.retain(|ruling| ruling.owed != Owed::Ruling(RulingSubject::Result));
    }
    if rulings.is_empty() {
        return match mods {
            Some(mods) => grant_mods(situation, identity, name, mods, context),
            None => Err(Refusal::NothingToPermit(name)),
        };
    }

    if !rulings.iter().all(|ruling| can_wait(situation, ruling)) {
        // A new sheet never rides in on an action's approval.
        rulings.retain(|ruling| !can_wait(situation, ruling));
    } else if mods.is_some() {
        return Err(Refusal::ModsOnRuling);
    }
    for ruling in rulings {
        give_ruling(situation, ruling.ticket, Decision { is_permitted: !refuse, mods }, context)?;
    }
    Ok(())
}

fn rulings_owed(situation: &Situation) -> Vec<Debt> {
    let mut debts = situation.debts();
    debts.retain(|debt| debt.owed.is_a_ruling());
    debts
}

/// Someone who asks to join is not yet in the cast.
fn find_actor_or_petitioner(situation: &Situation, character: &Typed) -> Result<Named> {
    let mut candidates: Vec<Named> =
        situation.cast.present().map(|(_, actor)| actor.named()).collect();
    for ruling in rulings_owed(situation) {
        if candidates.iter().all(|Named(_, name)| *name != ruling.name) {
            candidates.push(Named(ruling.who, ruling.name));
        }
    }
    Ok(pick("character", character, candidates, |Named(_, name)| name.as_str())?)
}

/// Whether a ruling is on a petition that the turn can go on without.
fn can_wait(situation: &Situation, ruling: &Debt) -> bool {
    let mut petitions = situation.petitions.iter();
    petitions.any(|petition| petition.ticket == ruling.ticket && !petition.holds_the_turn())
}

/// Adds to a character's next roll. The GM's own mods take the place of the usual cost of a change
/// of plan, so mods that come to nothing only lift that.
fn grant_mods(
    situation: &mut Situation,
    identity: Identity,
    name: Name,
    mods: Mods,
    context: &mut Context,
) -> Result {
    let Some(id) = situation.cast.id_of(identity) else {
        return Err(Refusal::NothingToModify(name));
    };
    let has_lifted_a_cost = lift_the_cost_of_a_changed_plan(situation, id);

    if !mods.is_none() {
        let Some(what) = modify_next_roll(situation, id, mods) else {
            return Err(Refusal::NothingToModify(name));
        };
        context.say(Notice::Grants { name, what, mods: situation.rules.spec.spell_mods(mods) });
    } else if has_lifted_a_cost {
        context.say(Notice::LiftsTheChangedPlan(name));
    } else {
        return Err(Refusal::NoMods);
    }
    Ok(())
}

/// Says whether there was such a cost, on an action to come or on one that has yet to be rolled.
fn lift_the_cost_of_a_changed_plan(situation: &mut Situation, id: ActorId) -> bool {
    let mut had_a_cost = false;
    for undeclared in &mut situation.turn.undeclared {
        if undeclared.actor == id {
            had_a_cost |= undeclared.changed_plan;
            undeclared.changed_plan = false;
        }
    }
    for declared in &mut situation.turn.actions {
        if declared.actor == id && declared.roll.is_none() {
            had_a_cost |= declared.modifiers.iter().any(is_the_cost_of_a_changed_plan);
            declared.modifiers.retain(|modifier| !is_the_cost_of_a_changed_plan(modifier));
        }
    }
    had_a_cost
}

/// A declared action's own modifiers are that cost, and what the GM has added.
fn is_the_cost_of_a_changed_plan(modifier: &Modifier) -> bool {
    modifier.origin != Origin::Ruling
}

/// Says which roll that is: a defence that they owe, or else an action. `None` if neither.
fn modify_next_roll(situation: &mut Situation, id: ActorId, mods: Mods) -> Option<Phrase> {
    if let Some(&(ticket, _)) = attacks_on(situation, id).first()
        && let Some(exchange_at) = owed_exchange(situation, ticket)
    {
        let exchange = situation.turn.exchange_mut(exchange_at);
        exchange.granted = exchange.granted + mods;
        return Some(Phrase::ADefence);
    }

    let unrolled = situation.turn.actions.iter_mut().find(|declared| {
        declared.actor == id && declared.action.rolls() && declared.roll.is_none()
    })?;
    unrolled.modifiers.extend(Modifier::ruling(mods));
    Some(Phrase::AnAction)
}

/// Answers whatever waits under `ticket`. If nothing does, nothing happens.
pub fn give_ruling(
    situation: &mut Situation,
    ticket: Ticket,
    decision: Decision,
    context: &mut Context,
) -> Result {
    if let Some(index) = situation.petitions.iter().position(|petition| petition.ticket == ticket) {
        let petition = situation.petitions.remove(index);
        rule_on_a_petition(situation, petition, decision, context)?;
    } else if let Some((exchange_at, defence)) = proposed_defence(situation, ticket) {
        rule_on_a_defence(situation, exchange_at, defence, decision, context);
    } else if let Some(index) = situation.turn.position(|declared| declared.ticket == ticket) {
        rule_on_an_action(situation, index, decision, context);
    }
    Ok(())
}

/// A ruling's default answer: the matter stands as proposed, if it still can.
pub fn let_stand(situation: &mut Situation, ticket: Ticket, context: &mut Context) {
    let decision = Decision { is_permitted: true, mods: None };
    if let Err(refusal) = give_ruling(situation, ticket, decision, context) {
        context.say(Notice::NoLongerPossible(refusal));
    }
}

fn rule_on_a_petition(
    situation: &mut Situation,
    Petition { name, kind: plea, .. }: Petition,
    decision: Decision,
    context: &mut Context,
) -> Result {
    let spec = situation.rules.spec;
    let cost_of_a_change = decision.mods.unwrap_or(CHANGED_PLAN);
    context.say(match &plea {
        PetitionKind::Join(_) => decision.notice(name, Phrase::ARequestToJoin, Mods::NONE, spec),
        PetitionKind::Edit { .. } => decision.notice(name, Phrase::ANewSheet, Mods::NONE, spec),
        PetitionKind::Change { action, .. } if decision.is_permitted && action.rolls() => {
            decision.notice(name, Phrase::AChangeOfAction, cost_of_a_change, spec)
        }
        PetitionKind::Change { .. } => {
            decision.notice(name, Phrase::AChangeOfAction, Mods::NONE, spec)
        }
        PetitionKind::Unread { words: what, .. } => {
            Notice::HasRuledOn { name, what: what.clone(), stands: decision.is_permitted }
        }
    });
    if !decision.is_permitted {
        return Ok(());
    }

    match plea {
        PetitionKind::Join(entrant) => admit(situation, &[*entrant], context),
        PetitionKind::Edit { actor: id, sheet } => replace_sheet(situation, id, *sheet, context),
        PetitionKind::Change { actor: id, action } => {
            change_action(situation, id, *action, cost_of_a_change, context)
        }
        PetitionKind::Unread { .. } => Ok(()),
    }
}

/// Puts `action` in the place of a character's locked ones.
fn change_action(
    situation: &mut Situation,
    id: ActorId,
    action: Action,
    cost: Mods,
    context: &mut Context,
) -> Result {
    check_waiting(situation, id, &action)?;
    let ticket = context.issue_ticket();
    if situation.settings.is_brief() {
        let in_their_turn = turn_stamper(situation, id, ticket);
        tell_declared(situation, id, DeclarationKind::Changes, &action, in_their_turn, context);
    }

    let mut declared = DeclaredAction::new(ticket, id, action);
    declared.modifiers.extend(changed_plan(cost));
    add_to_the_turn(situation, declared, true, context);
    Ok(())
}

fn proposed_defence(situation: &Situation, ticket: Ticket) -> Option<(ExchangeIndex, Action)> {
    for (exchange_at, _, exchange) in situation.turn.exchanges() {
        if let Answer::Proposed { ticket: proposal, defence } = &exchange.answer
            && *proposal == ticket
        {
            return Some((exchange_at, defence.clone()));
        }
    }
    None
}

/// A target whose defence is refused owes another.
fn rule_on_a_defence(
    situation: &mut Situation,
    exchange_at: ExchangeIndex,
    defence: Action,
    decision: Decision,
    context: &mut Context,
) {
    let granted = decision.mods.unwrap_or_default();
    let name = situation.name_of(situation.turn.exchange(exchange_at).target);
    context.say(decision.notice(name, Phrase::ADefence, granted, situation.rules.spec));

    let exchange = situation.turn.exchange_mut(exchange_at);
    exchange.granted = exchange.granted + granted;
    exchange.answer = Answer::Owed(context.issue_ticket());
    if decision.is_permitted {
        give_answer(situation, exchange_at, defence, context);
    }
}

/// An action that is refused is handed back, to be declared again.
fn rule_on_an_action(
    situation: &mut Situation,
    action_index: usize,
    decision: Decision,
    context: &mut Context,
) {
    let granted = decision.mods.unwrap_or_default();
    let declared = &mut situation.turn.actions[action_index];
    let actor = declared.actor;
    let was_a_changed_plan = declared.modifiers.iter().any(is_the_cost_of_a_changed_plan);
    declared.stage = Stage::Declared;
    declared.modifiers.extend(Modifier::ruling(granted));

    let name = situation.name_of(actor);
    context.say(decision.notice(name, Phrase::AnAction, granted, situation.rules.spec));
    if !decision.is_permitted {
        hand_back(situation, actor, was_a_changed_plan, context);
    }
}

pub fn lodge_petition(
    situation: &mut Situation,
    sheet: &Sheet,
    plea: PetitionKind,
    context: &mut Context,
) {
    let ticket = context.issue_ticket();
    situation.lodge(Petition { ticket, who: sheet.id, name: sheet.name.clone(), kind: plea });
}

/// The GM owes a ruling on whatever in these impacts the bot could not apply. It holds nobody up.
pub fn owe_the_unread(
    situation: &mut Situation,
    actor: ActorId,
    impacts: &[Impact],
    context: &mut Context,
) {
    let mut unread: Vec<Value> =
        impacts.iter().filter_map(|Impact(_, change)| change.unread()).cloned().collect();
    unread.dedup();
    if !unread.is_empty() {
        let sheet = situation.cast[actor].sheet.clone();
        lodge_petition(
            situation,
            &sheet,
            PetitionKind::Unread { actor, words: unread.into() },
            context,
        );
    }
}

/// The new sheet that a character has asked for, if that request is waiting.
pub fn requested_sheet(conflict: &Conflict, id: ActorId) -> Option<&Sheet> {
    conflict.petitions.iter().find_map(|petition| match &petition.kind {
        PetitionKind::Edit { actor, sheet } if *actor == id => Some(&**sheet),
        _ => None,
    })
}

/// Drops a character's request to change their action.
pub fn drop_request_to_change(situation: &mut Situation, id: ActorId) {
    situation.petitions.retain(|petition| !petition.changes_action_of(id));
}

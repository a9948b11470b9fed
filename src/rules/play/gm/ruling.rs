//! What waits for the GM's word.

use crate::rules::game::prelude::*;
use crate::rules::play::cast::join::admit;
use crate::rules::play::cast::sheets::replace_sheet;
use crate::rules::play::turn::declare::{CHANGED_PLAN, changed_plan, file_action};
use crate::rules::play::turn::defend::{attacks_on, give_answer, owed_exchange};
use crate::rules::play::turn::hand_back::hand_back;
use crate::rules::play::turn::waiting::check_waiting;
use crate::rules::play::view::story::{in_turn, tell_declared};

/// Whether the GM permits something, and with what modifiers.
type Decision = (bool, Option<Mods>);

pub fn lodge_petition(now: &mut Situation, whose: &Sheet, plea: Plea, cx: &mut Context) {
    now.lodge(Petition { ticket: cx.ticket(), who: whose.id, name: whose.name.clone(), plea });
}

pub fn requested_sheet(now: &Conflict, id: ActorId) -> Option<&Sheet> {
    now.petitions.iter().find_map(|petition| match &petition.plea {
        Plea::Edit(actor, sheet) if *actor == id => Some(&**sheet),
        _ => None,
    })
}

pub fn drop_change_of(now: &mut Situation, id: ActorId) {
    now.petitions.retain(|petition| !petition.changes_action_of(id));
}

/// Answers all that a character waits on the GM for, or else adds `mods` to their next roll.
pub fn permit(
    now: &mut Situation,
    character: &Typed,
    mods: Option<&Typed>,
    refuse: bool,
    cx: &mut Context,
) -> Result {
    let mods = mods.map(|typed| Modifier::granted(typed, now.rules.spec)).transpose()?;
    let rulings: Vec<_> = now.debts().into_iter().filter(|d| d.owed.is_a_ruling()).collect();
    let mut named: Vec<_> = now.cast.present().map(|(_, it)| (it.sheet.id, it.name())).collect();
    for ruling in &rulings {
        if named.iter().all(|(_, name)| **name != ruling.name) {
            named.push((ruling.who, &ruling.name));
        }
    }
    let (who, name) = pick("character", character, named, |(_, name)| name.as_str())?;
    let name = name.clone();
    let is_meant =
        |it: &&Debt| it.who == who && (mods.is_none() || it.owed != Owed::Ruling(Matter::Result));
    let mut theirs: Vec<_> = rulings.iter().filter(is_meant).collect();
    let is_paperwork =
        |ticket| now.petitions.iter().any(|p| p.ticket == ticket && !p.holds_the_turn());
    // A new sheet never rides in on an action's approval.
    if !theirs.iter().all(|ruling| is_paperwork(ruling.ticket)) {
        theirs.retain(|ruling| !is_paperwork(ruling.ticket));
    }
    match mods {
        Some(_) if refuse => Err(Refusal::ModsOnRuling),
        Some(mods) if theirs.is_empty() => {
            let id = now.cast.seat_of(who).ok_or(Refusal::NothingToModify(name.clone()))?;
            let was_lifted = lift_the_changed_plan(now, id);
            match mods.if_any().map(|mods| modify_next_roll(now, id, mods)) {
                Some(Some(what)) => {
                    cx.say(Notice::Grants { name, what, mods: now.rules.spec.spell_mods(mods) })
                }
                Some(None) => return Err(Refusal::NothingToModify(name)),
                None if was_lifted => cx.say(Notice::LiftsTheChangedPlan(name)),
                None => return Err(Refusal::NoMods),
            }
            Ok(())
        }
        Some(_) if theirs.iter().all(|r| is_paperwork(r.ticket)) => Err(Refusal::ModsOnRuling),
        None if theirs.is_empty() => Err(Refusal::NothingToPermit(name)),
        _ => theirs.iter().try_for_each(|it| give_ruling(now, it.ticket, (!refuse, mods), cx)),
    }
}

pub fn give_ruling(
    now: &mut Situation,
    ticket: Ticket,
    word: Decision,
    cx: &mut Context,
) -> Result {
    let (permitted, mods) = word;
    let spec = now.rules.spec;
    let say = |name: &Name, what, mods: Mods| Notice::Rules {
        permits: permitted,
        name: name.clone(),
        what,
        mods: mods.if_any().map(|mods| spec.spell_mods(mods)),
    };
    let granted = mods.unwrap_or_default();

    if let Some(at) = now.petitions.iter().position(|petition| petition.ticket == ticket) {
        let Petition { name, plea, .. } = now.petitions.remove(at);
        let cost = mods.unwrap_or(CHANGED_PLAN);
        cx.say(match &plea {
            Plea::Join(_) => say(&name, Phrase::ARequestToJoin, Mods::NONE),
            Plea::Edit(..) => say(&name, Phrase::ANewSheet, Mods::NONE),
            Plea::Change(_, it) if permitted && it.rolls() => {
                say(&name, Phrase::AChangeOfAction, cost)
            }
            Plea::Change(..) => say(&name, Phrase::AChangeOfAction, Mods::NONE),
            Plea::Unread(_, what) => {
                Notice::HasRuledOn { name, what: what.clone(), stands: permitted }
            }
        });
        match plea {
            _ if !permitted => {}
            Plea::Unread(..) => {}
            Plea::Join(entrant) => admit(now, &[*entrant], cx)?,
            Plea::Edit(id, sheet) => replace_sheet(now, id, *sheet, cx)?,
            Plea::Change(id, action) => {
                check_waiting(now, id, &action)?;
                let ticket = cx.ticket();
                if now.settings.is_brief() {
                    tell_declared(now, id, Manner::Changes, &action, in_turn(now, id, ticket), cx);
                }
                let mut declared = DeclaredAction::new(ticket, id, *action);
                declared.modifiers.extend(changed_plan(cost));
                file_action(now, declared, true, cx);
            }
        }
    } else if let Some((at, action)) = proposed_defence(now, ticket) {
        let name = now.cast[now.turn.exchange(at).target].name();
        cx.say(say(name, Phrase::ADefence, granted));
        let exchange = now.turn.exchange_mut(at);
        (exchange.granted, exchange.answer) =
            (exchange.granted + granted, Answer::Owed(cx.ticket()));
        if permitted {
            give_answer(now, at, action, cx);
        }
    } else if let Some(declared) =
        now.turn.actions.iter_mut().find(|declared| declared.ticket == ticket)
    {
        let actor = declared.actor;
        let had_changed = declared.modifiers.iter().any(|m| m.origin != Origin::Ruling);
        declared.stage = Stage::Declared;
        declared.modifiers.extend(Modifier::ruling(granted));
        cx.say(say(now.cast[actor].name(), Phrase::AnAction, granted));
        if !permitted {
            hand_back(now, actor, had_changed, cx);
        }
    }
    Ok(())
}

/// A ruling's default answer: it stands as proposed, if it still can.
pub fn let_stand(now: &mut Situation, ticket: Ticket, cx: &mut Context) {
    if let Err(refusal) = give_ruling(now, ticket, (true, None), cx) {
        cx.say(Notice::NoLongerPossible(refusal));
    }
}

fn proposed_defence(now: &Situation, ticket: Ticket) -> Option<(ExchangeAt, Action)> {
    now.turn.exchanges().find_map(|(at, _, exchange)| match &exchange.answer {
        Answer::Proposed(proposed, action) if *proposed == ticket => Some((at, action.clone())),
        _ => None,
    })
}

/// Says which roll that is.
fn modify_next_roll(now: &mut Situation, id: ActorId, mods: Mods) -> Option<Phrase> {
    if let Some(at) = attacks_on(now, id).first().and_then(|it| owed_exchange(now, it.0)) {
        let exchange = now.turn.exchange_mut(at);
        exchange.granted = exchange.granted + mods;
        return Some(Phrase::ADefence);
    }
    let at = now.turn.position(|it| it.actor == id && it.action.rolls() && it.roll.is_none())?;
    now.turn.actions[at].modifiers.extend(Modifier::ruling(mods));
    Some(Phrase::AnAction)
}

/// The GM's own modifiers take the place of the usual cost. Says whether there was one.
fn lift_the_changed_plan(now: &mut Situation, id: ActorId) -> bool {
    let Turn { undeclared, actions, .. } = &mut now.turn;
    let coming = undeclared.iter_mut().filter(|it| it.actor == id);
    let coming = coming.map(|it| usize::from(std::mem::take(&mut it.changed_plan)));
    let unrolled = actions.iter_mut().filter(|it| it.actor == id && it.roll.is_none());
    let lifted =
        unrolled.map(|it| it.modifiers.extract_if(.., |it| it.origin != Origin::Ruling).count());
    coming.chain(lifted).sum::<usize>() > 0
}

/// Whatever in these the bot could not apply is owed by the GM, and holds nobody up.
pub fn owe_the_unread(now: &mut Situation, user: ActorId, impacts: &[Impact], cx: &mut Context) {
    let mut unread = Vec::from_iter(impacts.iter().filter_map(|it| it.1.unread().cloned()));
    unread.dedup();
    if !unread.is_empty() {
        lodge_petition(now, &now.cast[user].sheet.clone(), Plea::Unread(user, unread.into()), cx);
    }
}

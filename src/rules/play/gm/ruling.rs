//! What waits for the GM's word.

use crate::dice::Mods;
use crate::ids::{Identity, Ticket};
use crate::rules::game::Context;
use crate::rules::model::{
    Action, ActorId, Answer, Conflict, ExchangeAt, Modifier, Notice, Origin, Petition, Phrase,
    Plea, Refusal, Sheet, Stage,
};
use crate::rules::play::turn::declare::{CHANGED_PLAN, changed_plan};
use crate::text::{Name, Typed, pick};

impl Conflict {
    pub fn petition(&mut self, whose: &Sheet, plea: Plea, cx: &mut Context<'_>) {
        self.lodge(Petition { ticket: cx.ticket(), who: whose.id, name: whose.name.clone(), plea });
    }

    pub fn lodge(&mut self, petition: Petition) {
        self.petitions.retain(|earlier| !petition.plea.supersedes(&earlier.plea));
        self.petitions.push(petition);
    }

    pub fn asks_to_change(&self, id: ActorId) -> bool {
        self.petitions.iter().any(|petition| petition.changes_action_of(id))
    }

    pub fn requested_sheet(&self, id: ActorId) -> Option<&Sheet> {
        self.petitions.iter().find_map(|petition| match &petition.plea {
            Plea::Edit(actor, sheet) if *actor == id => Some(&**sheet),
            _ => None,
        })
    }

    pub fn drop_change_of(&mut self, id: ActorId) {
        self.petitions.retain(|petition| !petition.changes_action_of(id));
    }

    /// Answers all that a character waits on the GM for, or else adds `mods` to their next roll.
    pub fn permit(
        &mut self,
        character: &Typed,
        mods: Option<&Typed>,
        refuse: bool,
        cx: &mut Context<'_>,
    ) -> Result<(), Refusal> {
        let mods = mods.map(|typed| Modifier::granted(typed, self.rules.system)).transpose()?;
        let rulings: Vec<_> = self.debts().into_iter().filter(|d| d.owed.is_a_ruling()).collect();
        let mut named: Vec<_> =
            self.cast.present().map(|(_, it)| (it.sheet.id, it.name())).collect();
        for ruling in &rulings {
            if named.iter().all(|(_, name)| **name != ruling.name) {
                named.push((ruling.who, &ruling.name));
            }
        }
        let (who, name) = pick("character", character, named, |(_, name)| name.as_str())?;
        let name = name.clone();
        let mut theirs: Vec<_> = rulings.iter().filter(|ruling| ruling.who == who).collect();
        let is_paperwork =
            |ticket| self.petitions.iter().any(|p| p.ticket == ticket && !p.holds_the_turn());
        // A new sheet never rides in on an action's approval.
        if !theirs.iter().all(|ruling| is_paperwork(ruling.ticket)) {
            theirs.retain(|ruling| !is_paperwork(ruling.ticket));
        }
        match mods {
            Some(_) if refuse => Err(Refusal::ModsOnRuling),
            Some(mods) if theirs.is_empty() => self.modify_next_roll(who, &name, mods, cx),
            Some(_) if theirs.iter().all(|r| is_paperwork(r.ticket)) => Err(Refusal::ModsOnRuling),
            None if theirs.is_empty() => Err(Refusal::NothingToPermit(name)),
            _ => theirs.iter().try_for_each(|ruling| self.rule(ruling.ticket, !refuse, mods, cx)),
        }
    }

    pub fn rule(
        &mut self,
        ticket: Ticket,
        permitted: bool,
        mods: Option<Mods>,
        cx: &mut Context<'_>,
    ) -> Result<(), Refusal> {
        let say = |name: &Name, what, mods: Mods| {
            Notice::Rules(permitted, name.clone(), what, mods.if_any())
        };
        let granted = mods.unwrap_or_default();

        if let Some(at) = self.petitions.iter().position(|petition| petition.ticket == ticket) {
            let Petition { name, plea, .. } = self.petitions.remove(at);
            let cost = mods.unwrap_or(CHANGED_PLAN);
            cx.say(match &plea {
                Plea::Join(_) => say(&name, Phrase::ARequestToJoin, Mods::NONE),
                Plea::Edit(..) => say(&name, Phrase::ANewSheet, Mods::NONE),
                Plea::Change(_, it) if permitted && it.rolls() => {
                    say(&name, Phrase::AChangeOfAction, cost)
                }
                Plea::Change(..) => say(&name, Phrase::AChangeOfAction, Mods::NONE),
            });
            match plea {
                _ if !permitted => {}
                Plea::Join(entrant) => self.admit(&[*entrant], cx)?,
                Plea::Edit(id, sheet) => self.replace_sheet(id, *sheet, cx)?,
                Plea::Change(id, action) => {
                    self.check_waiting(id, &action)?;
                    self.file(id, *action, true, Stage::Declared, changed_plan(cost), cx);
                }
            }
        } else if let Some((at, action)) = self.proposed_defence(ticket) {
            let name = self.cast[self.turn.exchange(at).target].name();
            cx.say(say(name, Phrase::ADefence, granted));
            let exchange = self.turn.exchange_mut(at);
            (exchange.granted, exchange.answer) =
                (exchange.granted + granted, Answer::Owed(cx.ticket()));
            if permitted {
                self.answer(at, action, cx);
            }
        } else if let Some(declared) =
            self.turn.actions.iter_mut().find(|declared| declared.ticket == ticket)
        {
            let (actor, had_changed) =
                (declared.actor, declared.modifiers.iter().any(|m| m.origin != Origin::Ruling));
            cx.say(say(self.cast[actor].name(), Phrase::AnAction, granted));
            declared.stage = Stage::Declared;
            declared.modifiers.extend(Modifier::ruling(granted));
            if !permitted {
                self.hand_back(actor, had_changed, cx);
            }
        }
        Ok(())
    }

    /// A ruling's default answer: it stands as proposed, if it still can.
    pub fn let_stand(&mut self, ticket: Ticket, cx: &mut Context<'_>) {
        if let Err(refusal) = self.rule(ticket, true, None, cx) {
            cx.say(Notice::NoLongerPossible(refusal));
        }
    }

    fn proposed_defence(&self, ticket: Ticket) -> Option<(ExchangeAt, Action)> {
        self.turn.exchanges().find_map(|(at, _, exchange)| match &exchange.answer {
            Answer::Proposed(proposed, action) if *proposed == ticket => Some((at, action.clone())),
            _ => None,
        })
    }

    fn modify_next_roll(
        &mut self,
        who: Identity,
        name: &Name,
        mods: Mods,
        cx: &mut Context<'_>,
    ) -> Result<(), Refusal> {
        let id = self.cast.seat_of(who).ok_or_else(|| Refusal::NothingToModify(name.clone()))?;
        let oldest = self.attacks_on(id).first().map(|(ticket, _)| Answer::Owed(*ticket));
        let exchange = self.turn.exchanges().find(|(_, _, c)| Some(&c.answer) == oldest.as_ref());
        let what = if let Some((at, ..)) = exchange {
            let exchange = self.turn.exchange_mut(at);
            exchange.granted = exchange.granted + mods;
            Phrase::ADefence
        } else {
            let mut actions = self.turn.actions.iter_mut();
            let declared = actions.find(|d| d.actor == id && d.action.rolls() && d.roll.is_none());
            let declared = declared.ok_or_else(|| Refusal::NothingToModify(name.clone()))?;
            declared.modifiers.extend(Modifier::ruling(mods));
            Phrase::AnAction
        };
        cx.say(Notice::Grants(name.clone(), what, mods));
        Ok(())
    }
}

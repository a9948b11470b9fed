//! Declaring an action, changing it, locking it, and having it handed back.

use super::Conflict;
use super::ruling::Plea;
use crate::dice::Mods;
use crate::rules::action::Action;
use crate::rules::condition::{Change, Impact, Until};
use crate::rules::ledger::Cause;
use crate::rules::roll::Modifier;
use crate::rules::settings::APPROVE_ACTIONS;
use crate::rules::turn::{Deed, Stage, Undeclared};
use crate::rules::{ActorId, Context, Legal, Refusal, Settings, Term, Wish};
use crate::text::listed;

/// What a change to a locked action costs, unless the GM says otherwise.
pub(super) const CHANGED_PLAN: Mods = Mods::advantage(-1);

pub(super) fn changed_plan(mods: Mods) -> Option<Modifier> {
    Modifier::any(Term::fixed("changed plan"), mods)
}

impl Conflict {
    /// What a character could declare now, or why they cannot.
    pub fn actions(&self, id: ActorId, settings: &Settings) -> Result<Vec<Legal>, Refusal> {
        self.require_underway()?;
        let name = self.roster[id].name().clone();
        if let Some(slot) = self.slot().filter(|slot| !slot.holds(id, &self.roster)) {
            return Err(Refusal::NotTheirTurn { name, up: slot.name(&self.roster).clone() });
        }
        if self.turn.deeds_of(id).any(|deed| deed.roll.is_some()) {
            return Err(Refusal::AlreadyRolled(name));
        }
        if !self.is_able(id) {
            return Err(Refusal::OutOfAction(name));
        }
        if !self.turn.awaits(id) && self.turn.deeds_of(id).next().is_none() {
            return Err(Refusal::TooLate(name));
        }
        Ok(self.rules.actions(self.scene(settings), id))
    }

    pub fn declare(
        &mut self,
        id: ActorId,
        wish: &Wish,
        by_gm: bool,
        cx: &mut Context<'_>,
    ) -> Result<(), Refusal> {
        let legal = self.actions(id, cx.settings)?;
        let action = Legal::find(&legal, wish.action.as_ref())?.resolve(wish, &self.roster)?;
        let (sheet, said) = (&self.roster[id].sheet, action.in_full(&self.roster));
        let name = sheet.name.clone();
        if self.turn.deeds_of(id).any(|deed| deed.action == action) {
            return Err(Refusal::AlreadyDeclared(name));
        }
        let undeclared = self.turn.undeclared.iter().find(|undeclared| undeclared.actor == id);
        if self.turn.locked && undeclared.is_none() && !by_gm {
            cx.say_of(sheet, format!("**{name}** asks to change their locked action to {said}"));
            return self.petition(name, Plea::Change(id, action), cx);
        }
        cx.say_of(
            sheet,
            match undeclared {
                Some(_) if action.verb == Action::PASS => {
                    format!("**{name}** passes.{}", action.quote())
                }
                Some(_) => format!("**{name}** declares {said}"),
                None => format!("**{name}** changes their action to {said}"),
            },
        );
        if let Some(remark) = self.rules.remark(self.scene(cx.settings), id, &action) {
            cx.say(remark);
        }
        let has_changed = undeclared.map_or(self.turn.locked, |undeclared| undeclared.changed_plan);
        let needs_approval =
            !by_gm && action.verb != Action::PASS && cx.settings.is_on(&APPROVE_ACTIONS);
        let stage = if needs_approval { Stage::Proposed } else { Stage::Declared };
        self.file(id, action, stage, changed_plan(CHANGED_PLAN).filter(|_| has_changed), cx);
        Ok(())
    }

    /// Declares nothing more this turn.
    pub fn done(&mut self, id: ActorId, cx: &mut Context<'_>) -> Result<(), Refusal> {
        self.actions(id, cx.settings)?;
        let sheet = &self.roster[id].sheet;
        if !self.turn.awaits(id) {
            return Err(Refusal::NothingToDeclare(sheet.name.clone()));
        }
        cx.say_of(sheet, format!("**{}** passes.", sheet.name));
        self.file(id, Action::plain(Action::PASS), Stage::Declared, None, cx);
        Ok(())
    }

    /// Puts an action in place of whatever the character had declared.
    pub(super) fn file(
        &mut self,
        actor: ActorId,
        action: Action,
        stage: Stage,
        modifier: Option<Modifier>,
        cx: &mut Context<'_>,
    ) {
        // Declaring again does not shed what the GM has added.
        let given = self.turn.deeds_of(actor).flat_map(|deed| &deed.modifiers);
        let given = given.filter(|modifier| modifier.source == Modifier::GM).cloned();
        let modifiers = given.chain(modifier).collect();
        self.withdraw(|deed| deed.actor == actor);
        self.drop_change_of(actor);
        self.turn.undeclared.retain(|undeclared| undeclared.actor != actor);
        let ticket = cx.ticket();
        let (roll, grade, clashes) = (None, None, Vec::new());
        self.turn.deeds.push(Deed {
            ticket,
            actor,
            action,
            stage,
            modifiers,
            roll,
            grade,
            clashes,
        });
    }

    /// Takes back unrolled deeds, and with them the modifiers that they had used up.
    pub(super) fn withdraw(&mut self, which: impl Fn(&Deed) -> bool) {
        for deed in self.turn.deeds.extract_if(.., |deed| deed.roll.is_none() && which(deed)) {
            self.ledger.post(Cause::Spent(deed.ticket), Vec::new());
        }
        self.replay();
    }

    pub(super) fn hand_back(&mut self, actor: ActorId, changed_plan: bool, cx: &mut Context<'_>) {
        self.withdraw(|deed| deed.actor == actor && deed.stage != Stage::Done);
        self.drop_change_of(actor);
        self.turn.undeclared.push(Undeclared { ticket: cx.ticket(), actor, changed_plan });
    }

    /// Drops targets who are gone, and hands back an action that has none left.
    pub(super) fn hand_back_the_impossible(&mut self, cx: &mut Context<'_>) {
        let pending = self.turn.deeds.iter().filter(|deed| deed.stage != Stage::Done);
        let lost = pending.map(|deed| (deed.ticket, self.lost_targets(deed, cx.settings)));
        for (ticket, lost) in lost.filter(|(_, lost)| !lost.is_empty()).collect::<Vec<_>>() {
            let Some(deed) = self.turn.deeds.iter_mut().find(|d| d.ticket == ticket) else {
                continue;
            };
            deed.action.targets.retain(|target| !lost.contains(target));
            let (id, none_left) = (deed.actor, deed.action.targets.is_empty());
            let (sheet, lost) = (&self.roster[id].sheet, listed(self.roster.names(&lost)));
            let said = format!("**{}** can no longer target {lost}", sheet.name);
            if none_left {
                cx.say_of(sheet, format!("{said}, so the action is handed back to declare again."));
                self.hand_back(id, self.turn.locked, cx);
            } else {
                cx.say_of(sheet, format!("{said}. The action goes on against the rest."));
            }
        }
    }

    fn lost_targets(&self, deed: &Deed, settings: &Settings) -> Vec<ActorId> {
        let mut lost = deed.action.targets.clone();
        if !lost.is_empty() {
            let legal = self.rules.actions(self.scene(settings), deed.actor);
            let targets =
                legal.iter().filter(|l| l.verb == deed.action.verb).flat_map(|l| &l.targets);
            let allowed: Vec<ActorId> = targets.flat_map(|targets| targets.allowed()).collect();
            lost.retain(|target| !allowed.contains(target));
        }
        lost
    }

    /// Once the last declaration is in, freezes each action's modifiers and calls for its roll.
    pub(super) fn lock(&mut self, cx: &mut Context<'_>) {
        if !self.turn.locked && self.turn.undeclared.is_empty() {
            self.turn.locked = true;
            if self.turn.deeds.iter().any(|deed| deed.action.rolls()) {
                cx.say("Declarations are locked.");
            }
        }
        if !self.turn.locked {
            return;
        }
        for at in 0..self.turn.deeds.len() {
            let deed = &self.turn.deeds[at];
            if deed.stage != Stage::Declared {
                continue;
            }
            if deed.action.rolls() {
                self.freeze(at, cx);
            } else {
                self.turn.deeds[at].stage = Stage::Done;
            }
        }
    }

    fn freeze(&mut self, at: usize, cx: &mut Context<'_>) {
        let Deed { ticket, actor, ref action, .. } = self.turn.deeds[at];
        let mut modifiers = self.rules.modifiers(self.scene(cx.settings), actor, action, None);
        modifiers.extend(Modifier::any(Modifier::STATED, action.mods));
        let deed = &mut self.turn.deeds[at];
        deed.modifiers.splice(..0, modifiers);
        deed.stage = Stage::Due(cx.ticket());

        let effects = self.roster[actor].condition.effects.iter();
        let spent = effects.filter(|effect| effect.until == Until::NextAction);
        let spent = spent.map(|effect| Impact(actor, Change::Lose(effect.clone())));
        self.ledger.post(Cause::Spent(ticket), spent.collect());
        self.land(|cause| cause == Cause::Spent(ticket));
    }
}

//! Rolling a locked action, and entering what follows from it in the ledger.

use std::collections::BTreeSet;

use super::waiting::Timing;
use crate::dice::Mods;
use crate::ids::Ticket;
use crate::rules::game::{Context, Occasion, Part, Purpose};
use crate::rules::model::{
    ActorId, Answer, Cause, Change, Conflict, DeclaredAction, Exchange, Grade, Impact, Modifier,
    Nature, Roll, Settings, Shown, Stage, Throw, describe, veil,
};

impl Conflict {
    /// Makes the roll that a debt calls for: a locked action's, or the default defence.
    pub fn roll_owed(&mut self, ticket: Ticket, cx: &mut Context<'_>) {
        let clash = self.turn.clashes().find(|(_, _, clash)| clash.answer == Answer::Owed(ticket));
        if let Some((at, deed, clash)) = clash {
            let defence =
                self.rules.default_defence(self.situation(cx.settings), deed, clash.target);
            self.answer(at, defence, cx);
        } else if let Some(at) = self.turn.deeds.iter().position(|d| d.stage == Stage::Due(ticket))
        {
            let actor = self.turn.deeds[at].actor;
            self.perform(at, cx);
            // A Climb or a Leap arrives only with its roll.
            if self.turn.deeds[at].branch().is_some() {
                self.fire_triggers(at, Timing::After, cx);
            }
            self.advance(cx);
            // A second action has nothing left to choose, so it costs no second visit.
            if let Some(Stage::Due(next)) = self.next_deed(actor).map(|deed| deed.stage) {
                self.roll_owed(next, cx);
            }
        }
        self.advance(cx);
    }

    pub fn perform(&mut self, at: usize, cx: &mut Context<'_>) {
        let awaits_answer = self.is_individual();
        let deed = &mut self.turn.deeds[at];
        deed.stage = Stage::Done;
        if deed.action.nature == Nature::Contested {
            let clash = |&target| {
                let answer = Answer::Owed(cx.ticket());
                Exchange { target, answer, granted: Mods::NONE, roll: None, grade: None }
            };
            deed.clashes = deed.action.targets.iter().map(clash).collect();
        }
        if !awaits_answer || deed.clashes.is_empty() {
            self.roll_deed(at, cx);
        } else if deed.reaction.is_some() || !cx.is_new(deed.ticket) {
            self.report_deed(at, "", cx);
        }
    }

    pub fn roll_deed(&mut self, at: usize, cx: &mut Context<'_>) {
        let deed = &mut self.turn.deeds[at];
        let (actor, modifiers) = (deed.actor, std::mem::take(&mut deed.modifiers));
        self.turn.deeds[at].roll = Some(self.throw(actor, Purpose::Action, modifiers, cx));
        self.grade_deed(at, cx);
        self.post(at, cx.settings);
        self.report_deed(at, "", cx);
    }

    pub fn throw(
        &self,
        actor: ActorId,
        purpose: Purpose,
        modifiers: Vec<Modifier>,
        cx: &mut Context<'_>,
    ) -> Roll {
        let (settings, roller) = (cx.settings, self.roster[actor].name().clone());
        let occasion = Occasion { moment: self.turn.moment, roller, purpose };
        let open = self.turn.clashes().filter(|(_, _, c)| c.target == actor && c.is_open());
        let owed: Vec<_> = open.map(|(_, deed, _)| self.defence_against(deed)).collect();
        let (throw, faces) =
            cx.throw(occasion, &owed, |dice| self.rules.system.throw(&modifiers, settings, dice));
        let throw =
            Throw { is_hidden: self.roster[actor].sheet.rolls_in_secret(settings), ..throw };
        Roll { number: cx.roll_number(), faces, modifiers, throw, ruled: None }
    }

    /// Tells one character's attacks apart in a way that outlasts an undo, as tickets do not.
    pub fn defence_against(&self, attack: &DeclaredAction) -> Purpose {
        let name = self.roster[attack.actor].name();
        let theirs = self
            .turn
            .deeds
            .iter()
            .filter(|deed| deed.actor == attack.actor && !deed.clashes.is_empty());
        match theirs.take_while(|deed| deed.ticket != attack.ticket).count() {
            0 => Purpose::Defence(name.clone()),
            earlier => Purpose::Defence(name.numbered(earlier + 1)),
        }
    }

    /// Judges a deed or a clash, with the dice that settled it before if it needed any.
    pub fn judge(
        &self,
        deed: &DeclaredAction,
        clash: Option<&Exchange>,
        cx: &mut Context<'_>,
    ) -> Option<Grade> {
        let earlier = clash
            .map_or(&deed.grade, |clash| &clash.grade)
            .iter()
            .flat_map(|grade| grade.faces.clone())
            .collect();
        let (now, roller) = (self.situation(cx.settings), self.roster[deed.actor].name().clone());
        let occasion = Occasion { moment: self.turn.moment, roller, purpose: Purpose::TieBreak };
        let (grade, faces) =
            cx.throw_again(occasion, earlier, |dice| self.rules.grade(now, deed, clash, dice));
        grade.map(|grade| Grade { faces, ..grade })
    }

    pub fn grade_deed(&mut self, at: usize, cx: &mut Context<'_>) {
        let deed = &self.turn.deeds[at];
        let grade = self.judge(deed, None, cx);
        self.turn.deeds[at].grade = overruled(grade, deed.roll.as_ref());
    }

    /// Enters all that follows from a deed as it now stands, and lands what need not wait.
    pub fn post(&mut self, at: usize, settings: &Settings) {
        self.post_parts(at, None, settings);
    }

    /// With `only`, the deed's other targets are left as they were posted.
    pub fn post_parts(&mut self, at: usize, only: Option<usize>, settings: &Settings) {
        let deed = &self.turn.deeds[at];
        let ticket = deed.ticket;
        let own = [(Cause::AtOnce(ticket), Part::AtOnce), (Cause::Waiting(ticket), Part::Waiting)];
        let clashes =
            deed.clashes.iter().enumerate().filter(|(at, _)| only.is_none_or(|it| it == *at));
        let clashes = clashes.map(|(_, c)| (Cause::Clash(ticket, c.target), Part::Exchange(c)));
        let parts = own.into_iter().chain(clashes);
        let lines = parts
            .map(|(cause, part)| (cause, self.rules.impacts(self.situation(settings), deed, part)));
        for (cause, impacts) in lines.collect::<Vec<_>>() {
            self.ledger.post(cause, impacts);
        }
        if self.rules.lands_at_once(settings) {
            self.land_the_settled();
        } else {
            let is_prompt = self.is_prompt(Cause::AtOnce(ticket));
            let open = if is_prompt { self.open_clashes() } else { Vec::new() };
            let is_due =
                |cause: Cause| is_prompt && cause.deed() == Some(ticket) && !open.contains(&cause);
            self.land(|cause| cause == Cause::AtOnce(ticket) || is_due(cause));
        }
    }

    /// Lands everything but attacks that are still to be answered. Says whether there was any.
    pub fn land_the_settled(&mut self) -> bool {
        let open = self.open_clashes();
        !self.land(|cause| !open.contains(&cause)).is_empty()
    }

    fn open_clashes(&self) -> Vec<Cause> {
        let open = self.turn.clashes().filter(|(_, _, clash)| clash.is_open());
        open.map(|(_, deed, clash)| Cause::Clash(deed.ticket, clash.target)).collect()
    }

    pub fn report_deed(&self, at: usize, note: &str, cx: &mut Context<'_>) {
        let deed = &self.turn.deeds[at];
        let sheet = &self.roster[deed.actor].sheet;
        let is_open = deed.clashes.iter().any(Exchange::is_open);
        let follows =
            self.consequences(is_open, |cause| cause.deed() == Some(deed.ticket), cx.settings);
        let (name, headline) = (&sheet.name, deed.action.headline(&self.roster));
        let Some(roll) = &deed.roll else {
            return cx.say_of(sheet, format!("**{name}** · {headline}{follows}"));
        };
        let (number, shown) = (roll.number, Shown(&roll.throw, deed.grade.as_ref()));
        let told = deed.branch().map(|branch| format!("\n{}", branch.told)).unwrap_or_default();
        let text = format!("Roll {number}{note} · **{name}** · {headline}\n{shown}{told}{follows}");
        cx.say_roll(sheet, text, roll, deed.grade.as_ref());
    }

    /// A line for what has landed and a line for what waits, each led by a line break.
    pub fn consequences(
        &self,
        is_open: bool,
        wanted: impl Fn(Cause) -> bool,
        settings: &Settings,
    ) -> String {
        let later = if is_open { "Before defences" } else { "At the end of the turn" };
        let lines = [(true, "At once"), (false, later)].map(|(landed, when)| {
            match describe(&self.ledger.impacts(landed, &wanted), &self.roster, settings) {
                nothing if nothing.is_empty() => nothing,
                changes => format!("\n{when} → {changes}"),
            }
        });
        lines.concat() + &self.scores_after(&self.ledger.impacts(true, &wanted), settings)
    }

    /// Where blows land as they are struck, a line for how each has left its target.
    fn scores_after(&self, impacts: &[&Impact], settings: &Settings) -> String {
        let moves_a_track =
            |impact: &&&Impact| matches!(impact.1, Change::Move(..) | Change::Damage(_));
        let touched: BTreeSet<ActorId> =
            impacts.iter().filter(moves_a_track).map(|impact| impact.0).collect();
        let lines = touched.into_iter().filter(|_| self.is_individual()).map(|id| {
            let actor = &self.roster[id];
            let (name, out) = (actor.name(), !self.rules.in_action(actor));
            let score = format!(
                "\n{name}: {}{}",
                self.rules.score(actor),
                if out { " · Out of Action" } else { "" }
            );
            veil(
                actor.sheet.rolls_in_secret(settings),
                score,
                if out { format!("\n{name} is Out of Action.") } else { String::new() },
            )
        });
        lines.collect()
    }
}

/// The grade, with the GM's outcome in place of the dice's if there is one.
pub fn overruled(grade: Option<Grade>, roll: Option<&Roll>) -> Option<Grade> {
    let ruled = roll.and_then(|roll| roll.ruled.clone());
    grade.map(|grade| Grade { outcome: ruled.unwrap_or(grade.outcome), ..grade })
}

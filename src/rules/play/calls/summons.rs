//! The GM's calls for single rolls and Group Actions.

use super::{MOST_REMEMBERED, tell, world_line};
use crate::ids::Ticket;
use crate::rules::game::{Context, Occasion, Purpose};
use crate::rules::model::{
    Asked, Call, CallKind, Grade, MOST_ACTORS, Modifier, Moment, Notice, Party, Phrase, Refusal,
    State, Term, Throw, Value,
};
use crate::text::Typed;

/// `/gm call`
pub struct Summons {
    pub who: Vec<Party>,
    pub stat: Typed,
    pub mods: Option<Typed>,
    pub against: Option<i64>,
    pub group: bool,
}

impl State {
    pub fn call(&self, summons: Summons, cx: &mut Context<'_>) -> Result<Self, Refusal> {
        let Summons { who, stat, mods, against, group } = summons;
        let system = who.first().ok_or(Refusal::NobodyCalled)?.sheet.system;
        if let Some(Party { sheet, .. }) = who.iter().find(|party| party.sheet.system != system) {
            return Err(Refusal::OtherGame(sheet.name.clone(), sheet.system, system));
        }
        if who.len() > MOST_REMEMBERED {
            return Err(Refusal::TooManyActors(MOST_ACTORS));
        }
        let stat = system.find_rolled(
            &Vec::from_iter(who.iter().map(|party| &party.sheet)),
            &stat,
            true,
        )?;
        let modifiers = Modifier::stated(mods.as_ref(), system)?;
        let mut state = self.with_room()?;
        let what = if group { system.words().group } else { system.words().roll };

        // One roll for the world faces them all.
        let (settings, roller) = (cx.settings, None);
        let occasion = Occasion { moment: Moment::default(), roller, purpose: Purpose::Order };
        let (world, _) = cx.throw(occasion, &[], |dice| system.challenge(against, settings, dice));
        let Grade { against: target, is_hidden, .. } =
            system.judge(&Throw::default(), against, world.as_ref(), settings);
        let (shown, names) =
            (Value::secret_if(is_hidden, target), Value::all(who.iter().map(|it| &it.sheet.name)));
        cx.say(Notice::Calls(
            Term::fixed(what),
            names,
            stat.clone(),
            shown,
            Value::all(&modifiers),
            world_line(world.clone()),
        ));
        let asked = who
            .into_iter()
            .map(|party| Asked { ticket: cx.ticket(), party, outcome: None })
            .collect();
        state.calls.push(Call {
            kind: CallKind::Called { stat, modifiers, against: target, group, world },
            asked,
        });
        Ok(state)
    }

    /// Makes a called roll, or opposes with the character's best statistic.
    pub fn answer_call(&mut self, ticket: Ticket, cx: &mut Context<'_>) {
        let Some((at, Party { sheet, .. })) = self.find_asked(ticket) else { return };
        let CallKind::Called { stat, modifiers, against, group, world } =
            self.calls[at].kind.clone()
        else {
            return self.oppose_by_default(at, &sheet, cx);
        };
        let roll = self.skill_roll(&sheet, Some(&stat), &modifiers, cx);
        let grade = sheet.system.judge(&roll.throw, Some(against), world.as_ref(), cx.settings);
        tell(&sheet, Phrase::Called(sheet.name.clone()), None, (&roll, Some(&grade)), None, cx);
        let asked = &mut self.calls[at].asked;
        asked
            .iter_mut()
            .filter(|asked| asked.ticket == ticket)
            .for_each(|asked| asked.outcome = Some(grade.outcome.clone()));
        let Some(outcomes) =
            asked.iter().map(|asked| asked.outcome.as_ref()).collect::<Option<Vec<_>>>()
        else {
            return;
        };
        let each = asked.iter().zip(&outcomes).map(|(asked, outcome)| {
            Phrase::Labelled(asked.party.sheet.name.clone().into(), (*outcome).into())
        });
        let each = Value::all(each);
        if group {
            let (outcome, how) = sheet.system.group_outcome(&outcomes);
            let group = sheet.system.words().group;
            cx.say(Notice::GroupRolled(Term::fixed(group), stat, outcome, how, each));
        } else if outcomes.len() > 1 {
            cx.say(Notice::AllRolled(stat, each));
        }
        self.calls.remove(at);
    }
}

//! The GM's calls for single rolls and Group Actions.

use super::opposed::answer_opposed;
use super::{Roller, headed, require_room, world_line};
use crate::rules::game::prelude::*;

/// `/gm call`
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Summons {
    pub stat: Typed,
    pub mods: Option<Typed>,
    pub against: Option<i64>,
    pub group: bool,
    /// What the roll is for.
    pub description: Option<Authored>,
}

pub fn call(state: &mut State, who: Vec<Party>, summons: Summons, cx: &mut Context) -> Result {
    let Summons { stat, mods, against, group, description } = summons;
    let description = Authored::checked(description.as_ref())?;
    let sheets = Vec::from_iter(who.iter().map(|party| &party.sheet));
    let rules = cx.house.rules(&sheets.first().ok_or(Refusal::NobodyCalled)?.system)?;
    sheets.iter().try_for_each(|sheet| rules.require(sheet))?;
    if who.len() > MOST_ACTORS {
        return Err(Refusal::TooManyActors(MOST_ACTORS));
    }
    let stat = rules.find_rolled(&sheets, &stat, true)?;
    let modifiers = Modifier::stated(mods.as_ref(), rules.spec)?;
    require_room(state)?;

    // One roll for the world faces them all.
    let world = cx.throw(Occasion::aside(None, Purpose::Order), |dice| {
        rules.throw_for_the_world(against, dice)
    });
    let against = world.as_ref().map(|world| world.total).or(rules.difficulty(against));
    let shown = Value::secret_if(world.as_ref().is_some_and(|world| world.is_hidden), against);
    let what = if group { &rules.spec.words.group } else { &rules.spec.words.roll }.clone();
    let names = Value::all(sheets.iter().map(|sheet| &sheet.name));
    let (mods, theirs) = (Value::all(&modifiers), world_line(world.clone()));
    cx.say(match against.is_none() {
        true => Notice::CallsOutright {
            what,
            who: names,
            stat: stat.clone(),
            mods,
            what_for: description,
        },
        false => Notice::Calls {
            what,
            who: names,
            stat: stat.clone(),
            against: shown,
            mods,
            world: theirs,
            what_for: description,
        },
    });
    let asked = who.into_iter().map(|party| Asked::new(cx.ticket(), party)).collect();
    state
        .calls
        .push(Call { kind: CallKind::Called { stat, modifiers, against, group, world }, asked });
    Ok(())
}

/// Makes a called roll, or opposes with the character's best statistic.
pub fn answer_call(state: &mut State, ticket: Ticket, cx: &mut Context) -> Result {
    let Some((at, Party { sheet, .. })) = state.find_asked(ticket) else { return Ok(()) };
    let CallKind::Called { stat, mut modifiers, against, group, world } =
        state.calls[at].kind.clone()
    else {
        return answer_opposed(state, ticket, None, cx);
    };
    let roller = Roller::new(state, cx.house, &sheet)?;
    let theirs = state.calls[at].asked.iter().filter(|it| it.ticket == ticket);
    modifiers.extend(theirs.filter_map(|it| Modifier::ruling(it.granted)));
    let roll = roller.roll(state, Some(&stat), &modifiers, cx);
    let grade = roller.rules.judge(&roll.throw, against, world.as_ref()).overruled(&roll.ruled);
    roller.tell(headed(Phrase::Called(sheet.name.clone()), None), &roll, Some(&grade), cx);

    let asked = &mut state.calls[at].asked;
    asked
        .iter_mut()
        .filter(|it| it.ticket == ticket)
        .for_each(|it| it.outcome = Some(grade.outcome.clone()));
    let Some(outcomes) = Option::<Vec<_>>::from_iter(asked.iter().map(|it| it.outcome.as_ref()))
    else {
        return roller.bear(state, &roll, cx);
    };
    let each = Value::all(asked.iter().map(|it| Phrase::Labelled {
        name: it.party.sheet.name.clone().into(),
        value: it.outcome.clone().into(),
    }));
    if group {
        let GroupGrade { outcome, how } = roller.rules.game.grade_group(&outcomes);
        let what = roller.rules.spec.words.group.clone();
        cx.say(Notice::GroupRolled { what, stat, outcome, how, each });
    } else if outcomes.len() > 1 {
        cx.say(Notice::AllRolled { stat, each });
    }
    state.calls.remove(at);
    roller.bear(state, &roll, cx)
}

/// Adds `mods` to a roll that a character owes outside the turns, and says whether they owe one.
pub fn modify_call(state: &mut State, who: &Typed, mods: &Typed, cx: &mut Context) -> Result<bool> {
    let cast = state.conflict().map(|it| &it.cast).ok();
    let seated = cast.and_then(|cast| Some(cast[cast.find(who).ok()?].sheet.id));
    let mut owing = Vec::from_iter(state.calls.iter_mut().flat_map(|call| &mut call.asked));
    owing.retain(|it| it.outcome.is_none() && seated.is_none_or(|id| id == it.party.sheet.id));
    let names = std::collections::BTreeSet::from_iter(
        owing.iter().map(|it| it.party.sheet.name.as_str().to_owned()),
    );
    let name = pick("character", who, names, String::as_str).ok();
    let Some(asked) =
        owing.into_iter().find(|it| Some(it.party.sheet.name.as_str()) == name.as_deref())
    else {
        return Ok(false);
    };
    let rules = cx.house.rules(&asked.party.sheet.system)?;
    let mods = Modifier::granted(mods, rules.spec)?.if_any().ok_or(Refusal::NoMods)?;
    asked.granted = asked.granted + mods;
    cx.say(Notice::Grants {
        name: asked.party.sheet.name.clone(),
        what: Phrase::TheirRoll,
        mods: rules.spec.spell_mods(mods),
    });
    Ok(true)
}

/// Makes the called rolls that are overdue, and those of people who are away.
pub fn lapse_calls(state: &mut State, overdue: &[Ticket], cx: &mut Context) -> Result {
    let is_paused = state.conflict().is_ok_and(|conflict| conflict.paused().is_some());
    for debt in Vec::from_iter(state.calls.iter().flat_map(Call::debts).filter(|_| !is_paused)) {
        let is_overdue = overdue.contains(&debt.ticket);
        if is_overdue || cx.absent.contains(&debt.by) {
            cx.say(debt.stood_in_for(is_overdue));
            answer_call(state, debt.ticket, cx)?;
        }
    }
    Ok(())
}

//! Joining, leaving and alliances.

use super::map::place_newcomers;
use super::sheets::bring;
use crate::rules::game::prelude::*;
use crate::rules::play::turn::order::join_the_order;
use crate::rules::play::turn::sight::conceal;
use crate::text::closest;

pub fn admit(now: &mut Situation, entrants: &[Entrant], cx: &mut Context) -> Result {
    let before = now.clone();
    let seats = entrants.iter().map(|entrant| bring_in(now, entrant, cx));
    let ids = seats.collect::<Result<Vec<_>, _>>()?;
    for (&id, entrant) in ids.iter().zip(entrants) {
        if !entrant.is_a_copy {
            bring(now, id, cx);
        }
        let name = now.name_of(id);
        now.petitions.retain(|petition| !same(petition.name.as_str(), name.as_str()));
    }
    place_newcomers(now, cx);
    let Some(&first) = ids.first() else { return Ok(()) };
    let actor = &now.cast[first];
    let names = Value::all(ids.iter().map(|&id| Phrase::Bold(now.cast[id].true_name().into())));
    let team = introduce(&before, &now.cast[actor.team].name);
    let score = now.secret_of(first, now.score(first));
    let is_out = !now.mode.in_action(actor);
    let joins = Notice::Joins {
        names,
        player: actor.player,
        team,
        score,
        is_out,
        is_a_copy: actor.is_a_copy(),
    };
    cx.say_of(&actor.sheet, joins);
    ids.into_iter()
        .filter(|_| before.is_underway())
        .for_each(|id| catch_up(now, id, before.cast.ids().all(|it| it != id), cx));
    Ok(())
}

pub fn bring_in(now: &mut Situation, entrant: &Entrant, cx: &mut Context) -> Result<ActorId> {
    let id = take_seat(now, entrant, cx.ticket())?;
    if entrant.is_unseen && now.cast[id].unseen.is_none() {
        conceal(now, id, cx);
    }
    // One who comes back, still unseen, must not be named as they join.
    now.cast[id].lurks = now.cast[id].unseen.is_some();
    Ok(id)
}

/// Gives a latecomer a place in the order and, if they are new, their team's distances.
fn catch_up(now: &mut Situation, id: ActorId, is_new: bool, cx: &mut Context) {
    let mate = now.cast.members(now.cast[id].team).map(|it| it.0).find(|&it| it != id);
    if let Some(mate) = mate.filter(|_| is_new && !now.spec().bands.is_empty()) {
        let gaps = now
            .cast
            .ids()
            .filter(|&it| it != id)
            .map(|it| Change::Gap(it, now.bands_apart(mate, it) - now.bands_apart(id, it)));
        let gaps = Impact::all(id, gaps.filter(|it| !matches!(it, Change::Gap(_, 0))));
        now.impose(gaps, cx);
    }
    if !now.cast[id].is_an_object && !now.order.iter().any(|slot| slot.holds(id, &now.cast)) {
        join_the_order(now, id, cx);
    }
}

/// A slip in a team's name makes another team, so a near miss is pointed out.
pub fn introduce(now: &Situation, team: &Name) -> Remark {
    let near = closest(
        team.as_str(),
        now.cast
            .teams()
            .filter(|&it| !now.cast.lurks(Slot::Team(it)))
            .map(|it| now.cast[it].name.as_str()),
    );
    Phrase::Team {
        name: team.clone(),
        near: near.filter(|near| *near != team.as_str()).map(Term::from),
    }
    .into()
}

pub fn take_seat(now: &mut Situation, entrant: &Entrant, ticket: Ticket) -> Result<ActorId> {
    let Entrant { mut sheet, player, .. } = entrant.clone();
    now.rules.require(&sheet)?;
    let known = now.known(&sheet);
    if known.is_some_and(|id| now.cast[id].present) && sheet.id.saved().is_some() {
        return Err(Refusal::AlreadyIn(sheet.name));
    }
    if let Some(other) = now.cast.named(&sheet.name) {
        return Err(Refusal::NameTaken(now.name_of(other)));
    }
    if now.cast.present().count() >= MOST_ACTORS {
        return Err(Refusal::TooManyActors(MOST_ACTORS));
    }
    let old_team = known.map(|id| now.cast[now.cast[id].team].name.clone());
    let team = entrant.team.as_ref().or(old_team.as_ref()).unwrap_or(&entrant.usual_team);
    let team = now.cast.team(team)?;
    if sheet.id == Identity::NEW {
        sheet.id = known.map_or(Identity::Local(ticket), |id| now.cast[id].sheet.id);
    }
    let Some(id) = known else {
        let (condition, is_an_object) = (now.entering(&sheet), entrant.is_an_object);
        let copied_with = entrant.is_a_copy.then(|| sheet.harm.clone());
        return now.cast.push(Actor {
            copied_with,
            is_an_object,
            ..Actor::new(sheet, player, team, condition)
        });
    };
    let actor = &mut now.cast[id];
    (actor.player, actor.team, actor.present, actor.still_counts) = (player, team, true, false);
    actor.is_an_object |= entrant.is_an_object;
    if entrant.is_a_copy && actor.sheet.id != sheet.id {
        actor.copied_with = Some(actor.sheet.harm.clone());
    }
    // An NPC called back by name alone is the same as before.
    if sheet.id.saved().is_some() || !sheet.stats.0.is_empty() {
        now.change_sheet(id, sheet);
    }
    Ok(id)
}

/// Names for `count` copies, numbered on from any that are here or have been.
pub fn copy_names(now: &Conflict, name: &Name, count: usize) -> Vec<Name> {
    let is_free = |name: &Name| {
        !now.cast.everyone_ever().any(|(_, a)| {
            [a.name(), a.true_name()].iter().any(|it| same(it.as_str(), name.as_str()))
        }) && now.cast.named(name).is_none()
    };
    let free = (1..).map(|number| name.numbered(number)).filter(is_free);
    free.take(count.min(MOST_ACTORS + 1)).collect()
}

/// What has been rolled against a leaver still lands.
pub fn remove_actor(now: &mut Situation, id: ActorId, by_gm: bool, cx: &mut Context) -> Result {
    // Nobody raises a team's score by walking out.
    now.cast[id].still_counts = !by_gm && now.is_underway() && now.spec().is_scored;
    if !std::mem::take(&mut now.cast[id].present) {
        cx.say(Notice::NoLongerCounts(now.name_of(id)));
        return Ok(());
    }
    let who = now.cast[id].sheet.id;
    now.petitions.retain(|petition| petition.who != who);
    let sheet = &now.cast[id].sheet;
    cx.say_of(sheet, Notice::Leaves(sheet.name.clone()));
    if now.cast[id].still_counts {
        cx.say(Notice::StillCounts);
    }
    if now.goal.names(id) {
        cx.say(Notice::StillInTheGoal);
    }
    if now.turn.actions.iter().any(|declared| declared.roll.is_some()) {
        now.turn.leavers.push(id);
    }
    Ok(())
}

pub fn ally_teams(now: &mut Situation, teams: [&Typed; 2], end: bool, cx: &mut Context) -> Result {
    let (team, with) = (now.cast.find_team(teams[0])?, now.cast.find_team(teams[1])?);
    if team == with {
        return Err(Refusal::SameTeam);
    }
    if !end {
        now.cast.ally(team, with);
        let side = now.cast.teams().filter(|&other| now.cast.allied(other, team));
        cx.say(Notice::Allies(Value::all(side.map(|team| &now.cast[team].name))));
    } else if now.cast.allied(team, with) {
        now.cast.break_away(team);
        cx.say(Notice::AllianceOver(now.cast[team].name.clone()));
    } else {
        return Err(Refusal::NotAllied);
    }
    Ok(())
}

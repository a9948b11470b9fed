//! Joining, leaving and alliances.

use super::map::place_newcomers;
use super::sheets::bring;
use crate::rules::game::prelude::*;
use crate::text::closest;

pub fn admit(now: &mut Situation, entrants: &[Entrant], cx: &mut Context) -> Result {
    let before = now.clone();
    let seats = entrants.iter().map(|entrant| take_seat(now, entrant, cx.ticket()));
    let ids = seats.collect::<Result<Vec<_>, _>>()?;
    for (&id, entrant) in ids.iter().zip(entrants) {
        if !entrant.is_a_copy {
            bring(now, id, cx);
        }
        let name = now.name_of(id);
        now.petitions.retain(|petition| !same(petition.name.as_str(), name.as_str()));
        if now.is_underway() && !now.order.iter().any(|slot| slot.holds(id, &now.cast)) {
            let slot =
                if now.is_individual() { Slot::Actor(id) } else { Slot::Team(now.cast[id].team) };
            now.order.push(slot);
        }
    }
    place_newcomers(now, cx);
    let Some(&first) = ids.first() else { return Ok(()) };
    let actor = &now.cast[first];
    let names = Value::all(now.cast.names(&ids).into_iter().map(|name| Phrase::Bold(name.into())));
    let team = introduce(&before, &now.cast[actor.team].name);
    let score = now.secret_of(first, now.score(first));
    let is_out = !now.mode.in_action(actor);
    let joins = Notice::Joins(names, actor.player, team, score, is_out, actor.is_a_copy());
    cx.say_of(&actor.sheet, joins);
    Ok(())
}

/// A slip in a team's name makes another team, so a near miss is pointed out.
pub fn introduce(now: &Situation, team: &Name) -> Remark {
    let near = closest(team.as_str(), now.cast.teams().map(|it| now.cast[it].name.as_str()));
    Phrase::Team(team.clone(), near.filter(|near| *near != team.as_str()).map(Term::from)).into()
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
        let condition = now.mode.enter(&sheet, now.settings);
        let (start, (past, met, is_an_object, unseen)) =
            (condition.tracks.clone(), Default::default());
        let copied_with = entrant.is_a_copy.then(|| sheet.harm.clone());
        let actor = Actor {
            sheet,
            player,
            team,
            present: true,
            start,
            condition,
            past,
            met,
            is_an_object,
            unseen,
            copied_with,
        };
        return now.cast.push(actor);
    };
    let actor = &mut now.cast[id];
    (actor.player, actor.team, actor.present) = (player, team, true);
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
        !now.cast.everyone_ever().any(|(_, a)| same(a.name().as_str(), name.as_str()))
            && now.cast.named(name).is_none()
    };
    let free = (1..).map(|number| name.numbered(number)).filter(is_free);
    free.take(count.min(MOST_ACTORS + 1)).collect()
}

/// What has been rolled against a leaver still lands.
pub fn remove_actor(now: &mut Situation, id: ActorId, cx: &mut Context) -> Result {
    now.cast[id].present = false;
    let who = now.cast[id].sheet.id;
    now.petitions.retain(|petition| petition.who != who);
    let sheet = &now.cast[id].sheet;
    cx.say_of(sheet, Notice::Leaves(sheet.name.clone()));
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

//! Who is in a conflict and on whose side: joining, leaving and alliances.

use super::map::place_newcomers;
use super::secret_names::keep_secret_names_apart;
use super::sheets::tie_to_saved_sheet;
use crate::ids::{Identity, Ticket};
use crate::rules::game::{Context, Situation};
use crate::rules::model::character::{
    Actor, ActorId, Cast, Change, Impact, MOST_ACTORS, Sheet, TeamId,
};
use crate::rules::model::fact::{Notice, Phrase, Refusal, Remark, Result, Value};
use crate::rules::model::spec::Term;
use crate::rules::model::state::{Conflict, Entrant, Slot};
use crate::rules::play::turn::reordering::join_the_order;
use crate::rules::play::turn::sight::conceal;
use crate::text::{Name, Typed, closest, same_name};

/// Lets some characters in together, and says so in one notice.
pub fn admit(situation: &mut Situation, entrants: &[Entrant], context: &mut Context) -> Result {
    let cast_before = situation.cast.clone();
    let mut ids = Vec::new();
    for entrant in entrants {
        ids.push(seat_and_conceal(situation, entrant, context)?);
    }
    for (&id, entrant) in ids.iter().zip(entrants) {
        if !entrant.is_a_copy {
            tie_to_saved_sheet(situation, id, context);
        }
        // Whatever was asked under that name is now moot.
        let name = situation.name_of(id);
        situation.petitions.retain(|petition| !same_name(petition.name.as_str(), name.as_str()));
    }
    place_newcomers(situation, context);
    announce_arrivals(situation, &ids, &cast_before, context);

    if situation.is_underway() {
        for id in ids {
            let is_new = !cast_before.ids().any(|earlier| earlier == id);
            if is_new {
                stand_with_their_team(situation, id, context);
            }
            let has_a_slot = situation.order.iter().any(|slot| slot.holds(id, &situation.cast));
            if !has_a_slot && !situation.cast[id].is_an_object && situation.has_turns() {
                join_the_order(situation, id, context);
            }
        }
    }
    Ok(())
}

/// Those who come in together are alike, so the first stands for all but their names.
fn announce_arrivals(
    situation: &Situation,
    ids: &[ActorId],
    cast_before: &Cast,
    context: &mut Context,
) {
    let Some(&first) = ids.first() else { return };
    let actor = &situation.cast[first];
    let names = ids.iter().map(|&id| Phrase::Bold(situation.cast[id].true_name().into()));
    let notice = Notice::Joins {
        names: Value::list(names),
        player: actor.player,
        team: introduce_team(cast_before, &situation.cast[actor.team].name),
        score: situation.secret_of(first, situation.score(first)),
        is_out: !situation.mode.in_action(actor),
        is_a_copy: actor.is_a_copy(),
    };
    context.say_of(&actor.sheet, notice);
}

/// A slip in a team's name makes another team, so a near miss is pointed out.
pub fn introduce_team(cast: &Cast, team: &Name) -> Remark {
    let known_teams = cast.teams().filter(|&known| !cast.has_only_lurkers(Slot::Team(known)));
    let nearest = closest(team.as_str(), known_teams.map(|known| cast[known].name.as_str()));
    let near_miss = nearest.filter(|nearest| *nearest != team.as_str());
    Phrase::Team { name: team.clone(), near: near_miss.map(Term::from) }.into()
}

/// In a game with range bands, puts a newcomer as far from everyone as a teammate is.
fn stand_with_their_team(situation: &mut Situation, id: ActorId, context: &mut Context) {
    if situation.spec().range_bands.is_empty() {
        return;
    }
    let team = situation.cast[id].team;
    let Some((mate, _)) = situation.cast.members(team).find(|&(member, _)| member != id) else {
        return;
    };

    let mut changes = Vec::new();
    for other in situation.cast.ids().filter(|&other| other != id) {
        let difference = situation.bands_apart(mate, other) - situation.bands_apart(id, other);
        if difference != 0 {
            changes.push(Change::Gap(other, difference));
        }
    }
    situation.impose(Impact::all_on(id, changes), context);
}

/// Seats an entrant, and hides them if they come in unseen.
pub fn seat_and_conceal(
    situation: &mut Situation,
    entrant: &Entrant,
    context: &mut Context,
) -> Result<ActorId> {
    let id = take_seat(situation, entrant, context.issue_ticket())?;
    if entrant.is_unseen && situation.cast[id].true_identity.is_none() {
        conceal(situation, id, context);
    }
    // One who comes back, still unseen, must not be named as they join.
    situation.cast[id].lurks = situation.cast[id].true_identity.is_some();
    keep_secret_names_apart(&mut situation.cast);
    Ok(id)
}

/// Gives an entrant a new seat, or the one that they once had. `ticket` becomes the identity of a
/// new character who was made on the spot.
pub fn take_seat(situation: &mut Situation, entrant: &Entrant, ticket: Ticket) -> Result<ActorId> {
    let old_seat = situation.seat_ever_of(&entrant.sheet);
    require_room_for(situation, &entrant.sheet, old_seat)?;

    let team_name = match (&entrant.team, old_seat) {
        (Some(named), _) => named.clone(),
        (None, Some(id)) => situation.cast[situation.cast[id].team].name.clone(),
        (None, None) => entrant.usual_team.clone(),
    };
    let team = situation.cast.find_or_add_team(&team_name)?;
    if let Some(id) = old_seat {
        return_to_seat(situation, id, entrant, team);
        return Ok(id);
    }

    let mut sheet = entrant.sheet.clone();
    if sheet.id == Identity::NEW {
        sheet.id = Identity::Local(ticket);
    }
    let condition = situation.entering(&sheet);
    let mut actor = Actor::new(sheet, entrant.player, team, condition);
    actor.is_an_object = entrant.is_an_object;
    if entrant.is_a_copy {
        actor.harm_when_copied = Some(actor.sheet.harm.clone());
    }
    situation.cast.push(actor)
}

fn require_room_for(situation: &Situation, sheet: &Sheet, old_seat: Option<ActorId>) -> Result {
    situation.rules.require_same_game(sheet)?;
    let is_present = old_seat.is_some_and(|id| situation.cast[id].present);
    if is_present && sheet.id.saved().is_some() {
        return Err(Refusal::AlreadyIn(sheet.name.clone()));
    }
    if let Some(namesake) = situation.cast.find_lookalike(&sheet.name) {
        return Err(Refusal::NameTaken(situation.name_of(namesake)));
    }
    if situation.cast.present().count() >= MOST_ACTORS {
        return Err(Refusal::TooManyActors(MOST_ACTORS));
    }
    Ok(())
}

/// Someone who comes back is in the condition in which they left.
fn return_to_seat(conflict: &mut Conflict, id: ActorId, entrant: &Entrant, team: TeamId) {
    let actor = &mut conflict.cast[id];
    actor.player = entrant.player;
    actor.team = team;
    actor.present = true;
    actor.still_counts = false;
    actor.is_an_object |= entrant.is_an_object;

    let mut sheet = entrant.sheet.clone();
    if sheet.id == Identity::NEW {
        sheet.id = actor.sheet.id;
    }
    if entrant.is_a_copy && actor.sheet.id != sheet.id {
        actor.harm_when_copied = Some(actor.sheet.harm.clone());
    }
    // An NPC who is called back by name alone is the same as before.
    let is_only_a_name = sheet.id.saved().is_none() && sheet.stats.0.is_empty();
    if !is_only_a_name {
        conflict.change_sheet(id, sheet);
    }
}

/// Names for `count` copies, with the lowest numbers that nobody here has or has had.
pub fn copy_names(conflict: &Conflict, name: &Name, count: usize) -> Vec<Name> {
    let free =
        (1..).map(|number| name.numbered(number)).filter(|name| is_free(&conflict.cast, name));
    // One more than there is room for is enough to be refused.
    free.take(count.min(MOST_ACTORS + 1)).collect()
}

fn is_free(cast: &Cast, name: &Name) -> bool {
    let is_the_same = |other: &Name| same_name(other.as_str(), name.as_str());
    let was_used = cast
        .everyone_ever()
        .any(|(_, actor)| is_the_same(actor.name()) || is_the_same(actor.true_name()));
    !was_used && cast.find_lookalike(name).is_none()
}

/// Takes a character out. What has been rolled against them still lands. For one who has left
/// already, it is the GM's way to take them off their team's score.
pub fn remove_actor(
    situation: &mut Situation,
    id: ActorId,
    by_gm: bool,
    context: &mut Context,
) -> Result {
    // Nobody raises a team's score by walking out.
    let still_counts = !by_gm && situation.is_underway() && situation.spec().is_scored;
    situation.cast[id].still_counts = still_counts;
    if !situation.cast[id].present {
        context.say(Notice::NoLongerCounts(situation.name_of(id)));
        return Ok(());
    }

    situation.cast[id].present = false;
    let identity = situation.cast[id].sheet.id;
    situation.petitions.retain(|petition| petition.who != identity);
    if situation.turn.actions.iter().any(|declared| declared.roll.is_some()) {
        situation.turn.leavers.push(id);
    }

    context.say_of(&situation.cast[id].sheet, Notice::Leaves(situation.name_of(id)));
    if still_counts {
        context.say(Notice::StillCounts);
    }
    if situation.goal.names(id) {
        context.say(Notice::StillInTheGoal);
    }
    Ok(())
}

/// Puts the first team on the side of the second or, with `end`, takes it off that side.
pub fn ally_teams(
    situation: &mut Situation,
    [team, other_team]: [&Typed; 2],
    end: bool,
    context: &mut Context,
) -> Result {
    let cast = &mut situation.cast;
    let team = cast.find_team(team)?;
    let other_team = cast.find_team(other_team)?;
    if team == other_team {
        return Err(Refusal::SameTeam);
    }

    if end {
        if !cast.teams_are_allied(team, other_team) {
            return Err(Refusal::NotAllied);
        }
        cast.break_away(team);
        context.say(Notice::AllianceOver(cast[team].name.clone()));
    } else {
        cast.make_allies(team, other_team);
        let side = cast.teams().filter(|&ally| cast.teams_are_allied(ally, team));
        context.say(Notice::Allies(Value::list(side.map(|ally| &cast[ally].name))));
    }
    Ok(())
}

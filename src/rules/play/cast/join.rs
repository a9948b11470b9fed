//! Joining, leaving and alliances.

use crate::ids::{Identity, Ticket};
use crate::rules::game::Context;
use crate::rules::model::{
    Actor, ActorId, Conflict, Entrant, MOST_ACTORS, Notice, Phrase, Refusal, Remark, Settings,
    Sheet, Slot, Term, Value,
};
use crate::text::{Name, Typed, closest, pick_many, same};

const EVERYONE: [&str; 2] = ["everyone", "all"];

impl Conflict {
    pub fn admit(&mut self, entrants: &[Entrant], cx: &mut Context<'_>) -> Result<(), Refusal> {
        let before = self.clone();
        let seats = entrants.iter().map(|entrant| self.seat(entrant, cx.ticket(), cx.settings));
        let ids = seats.collect::<Result<Vec<_>, _>>()?;
        for (&id, entrant) in ids.iter().zip(entrants) {
            if !entrant.is_a_copy {
                self.bring(id, cx);
            }
            let name = self.cast[id].name();
            self.petitions.retain(|petition| !same(petition.name.as_str(), name.as_str()));
            if self.is_underway() && !self.order.iter().any(|slot| slot.holds(id, &self.cast)) {
                self.order.push(if self.is_individual() {
                    Slot::Actor(id)
                } else {
                    Slot::Team(self.cast[id].team)
                });
            }
        }
        self.place_newcomers(cx);
        let Some(&first) = ids.first() else { return Ok(()) };
        let actor = &self.cast[first];
        let names =
            Value::all(self.cast.names(&ids).into_iter().map(|name| Phrase::Bold(name.into())));
        let team = before.introduce(&self.cast[actor.team].name);
        let score =
            Value::secret_if(actor.sheet.rolls_in_secret(cx.settings), self.rules.score(actor));
        let is_out = !self.rules.in_action(actor);
        cx.say_of(
            &actor.sheet,
            Notice::Joins(names, actor.player, team, score, is_out, actor.is_a_copy()),
        );
        Ok(())
    }

    /// A slip in a team's name makes another team, so a near miss is pointed out.
    pub fn introduce(&self, team: &Name) -> Remark {
        let near = closest(team.as_str(), self.cast.teams().map(|it| self.cast[it].name.as_str()));
        Phrase::Team(team.clone(), near.filter(|near| *near != team.as_str()).map(Term::from))
            .into()
    }

    pub fn seat(
        &mut self,
        entrant: &Entrant,
        ticket: Ticket,
        settings: &Settings,
    ) -> Result<ActorId, Refusal> {
        let Entrant { mut sheet, player, .. } = entrant.clone();
        if sheet.system != self.rules.system {
            let (name, theirs, ours) = (sheet.name, sheet.system, self.rules.system);
            return Err(Refusal::OtherGame(name, theirs, ours));
        }
        let known = self.known(&sheet);
        if known.is_some_and(|id| self.cast[id].present) && sheet.id.saved().is_some() {
            return Err(Refusal::AlreadyIn(sheet.name));
        }
        if let Some(other) = self.cast.named(&sheet.name) {
            return Err(Refusal::NameTaken(self.cast[other].name().clone()));
        }
        if self.cast.present().count() >= MOST_ACTORS {
            return Err(Refusal::TooManyActors(MOST_ACTORS));
        }
        let old_team = known.map(|id| self.cast[self.cast[id].team].name.clone());
        let team = entrant.team.as_ref().or(old_team.as_ref()).unwrap_or(&entrant.usual_team);
        let team = self.cast.team(team)?;
        if sheet.id == Identity::NEW {
            sheet.id = known.map_or(Identity::Local(ticket), |id| self.cast[id].sheet.id);
        }
        let Some(id) = known else {
            let condition = self.rules.starting_condition(&sheet, settings);
            let (start, past) = (condition.tracks.clone(), Vec::new());
            let copied_with = entrant.is_a_copy.then(|| sheet.harm.clone());
            let actor =
                Actor { sheet, player, team, present: true, start, condition, past, copied_with };
            return self.cast.push(actor);
        };
        let actor = &mut self.cast[id];
        (actor.player, actor.team, actor.present) = (player, team, true);
        if entrant.is_a_copy && actor.sheet.id != sheet.id {
            actor.copied_with = Some(actor.sheet.harm.clone());
        }
        // An NPC called back by name alone is the same as before.
        if sheet.id.saved().is_some() || !sheet.stats.0.is_empty() {
            let sheet = Sheet { harm: actor.sheet.harm.clone(), ..sheet };
            self.ledger.keep_sheet(id, std::mem::replace(&mut actor.sheet, sheet));
        }
        Ok(id)
    }

    /// The seat that this character has, or once had.
    pub fn known(&self, sheet: &Sheet) -> Option<ActorId> {
        let is_them = |old: &Sheet| match (old.id, sheet.id) {
            // A character deleted and made again is still the same character.
            (Identity::Saved(_), Identity::Saved(_)) => old.owner == sheet.owner,
            (Identity::Local(_), id) => id == Identity::NEW,
            _ => false,
        };
        let mut namesakes = self
            .cast
            .everyone_ever()
            .filter(|(_, it)| is_them(&it.sheet) && same(it.name().as_str(), sheet.name.as_str()));
        self.cast.seat_of(sheet.id).or_else(|| namesakes.next().map(|(id, _)| id))
    }

    /// The character in the conflict who plays from this saved sheet.
    pub fn playing(&self, sheet: &Sheet) -> Option<ActorId> {
        self.known(sheet).filter(|&id| self.cast[id].present)
    }

    pub fn is_a_group(&self, name: &str) -> bool {
        let teams = self.cast.teams().map(|team| self.cast[team].name.as_str());
        teams.chain(EVERYONE).any(|group| same(group, name))
    }

    /// The characters that a list names: by their own names, by their teams', or as `everyone`.
    pub fn find_characters(&self, typed: &Typed) -> Result<Vec<ActorId>, Refusal> {
        let cast = &self.cast;
        let actors =
            cast.present().map(|(id, actor)| (Some(Slot::Actor(id)), actor.name().as_str()));
        let teams = cast.teams().map(|team| (Some(Slot::Team(team)), cast[team].name.as_str()));
        let groups = teams.chain(EVERYONE.map(|word| (None, word)));
        let is_free = |(_, name): &(_, &str)| {
            !cast.present().any(|(_, actor)| same(actor.name().as_str(), name))
        };
        let actors: Vec<_> = actors.collect();
        // A group's name must not make the start of a character's ambiguous.
        let named = pick_many("character", typed, &actors).or_else(|_| {
            pick_many(
                "character or team",
                typed,
                &[actors.clone(), groups.filter(is_free).collect()].concat(),
            )
        })?;
        let is_named =
            |id: &ActorId| named.iter().any(|slot| slot.is_none_or(|slot| slot.holds(*id, cast)));
        let ids: Vec<ActorId> = cast.present().map(|(id, _)| id).filter(is_named).collect();
        if ids.is_empty() { Err(Refusal::NobodyCalled) } else { Ok(ids) }
    }

    /// Names for `count` copies, numbered on from any that are here or have been.
    pub fn copy_names(&self, name: &Name, count: usize) -> Vec<Name> {
        let is_free = |name: &Name| {
            !self.cast.everyone_ever().any(|(_, a)| same(a.name().as_str(), name.as_str()))
                && self.cast.named(name).is_none()
        };
        (1..)
            .map(|number| name.numbered(number))
            .filter(is_free)
            .take(count.min(MOST_ACTORS + 1))
            .collect()
    }

    /// What has been rolled against a leaver still lands.
    pub fn remove(&mut self, id: ActorId, cx: &mut Context<'_>) {
        self.cast[id].present = false;
        let sheet = &self.cast[id].sheet;
        self.petitions.retain(|petition| petition.who != sheet.id);
        cx.say_of(sheet, Notice::Leaves(sheet.name.clone()));
        if self.goal.names(id) {
            cx.say(Notice::StillInTheGoal);
        }
        if self.turn.actions.iter().any(|declared| declared.roll.is_some()) {
            self.turn.leavers.push(id);
        }
    }

    pub fn ally(
        &mut self,
        team: &Typed,
        with: &Typed,
        end: bool,
        cx: &mut Context<'_>,
    ) -> Result<(), Refusal> {
        let (team, with) = (self.cast.find_team(team)?, self.cast.find_team(with)?);
        if team == with {
            return Err(Refusal::SameTeam);
        }
        if !end {
            self.cast.ally(team, with);
            let side = self.cast.teams().filter(|&other| self.cast.allied(other, team));
            cx.say(Notice::Allies(Value::all(side.map(|team| &self.cast[team].name))));
        } else if self.cast.allied(team, with) {
            self.cast.break_away(team);
            cx.say(Notice::AllianceOver(self.cast[team].name.clone()));
        } else {
            return Err(Refusal::NotAllied);
        }
        Ok(())
    }
}

//! `/track`

use super::acting_sheet::usual_saved_sheet;
use super::party::{means_the_party, party_sheets};
use super::track_room::{drop_the_deleted, require_room_for};
use crate::table::open::campaign::campaign_here;
use crate::table::prelude::*;
use crate::text::pick_many;

#[derive(Clone, Debug)]
pub enum TrackRequest {
    Show { holders: Option<Typed> },
    Change { name: Typed, holders: Option<Typed>, change: TrackChange, reason: Option<Authored> },
}

#[derive(Clone, Debug)]
pub enum TrackChange {
    /// A `max` of 0 takes it away.
    Set {
        value: Option<i64>,
        max: Option<i64>,
        secret: Option<bool>,
    },
    By(i64),
    Give {
        to: Typed,
        amount: i64,
    },
    Remove,
}

/// A party member, or else the table itself.
type Holder = Option<(CharacterId, Name)>;

/// The tracks that the caller may see, and who can hold one.
struct Tally {
    visible: Vec<Counter>,
    party: Vec<Sheet>,
    is_gm: bool,
    audience: Audience,
    ticket: Ticket,
    /// Of a track that is made secret now.
    keepers: Keepers,
}

fn called(holder: &Holder) -> String {
    holder.as_ref().map_or("The table".to_owned(), |it| it.1.to_string())
}

fn holder(sheet: &Sheet) -> Holder {
    Some((sheet.id.saved()?, sheet.name.clone()))
}

impl Tally {
    fn of(table: &mut OpenTable<'_>) -> Result<Self> {
        let (id, is_gm) = (campaign_here(table)?.id, table.is_gm());
        let mut visible = table.tx.tracks(id)?;
        let gm = Audience::GmOf(table.caller.user, table.record.tenure);
        let audience = if is_gm { gm } else { Audience::Table };
        visible.retain(|it| it.is_known_to(audience));
        // Of two with one name a GM means the secret one, so that no secret is told by mistake.
        visible.sort_by_key(|it| !it.is_secret);
        Ok(Self {
            visible,
            party: party_sheets(table)?,
            is_gm,
            audience,
            ticket: table.record.counters.ticket(),
            keepers: table.record.keepers(),
        })
    }

    fn named(&self, typed: &Typed) -> Result<Vec<Holder>> {
        let names = Vec::from_iter(self.party.iter().map(|it| it.name.as_str()).enumerate());
        let is_a_name = names.iter().any(|it| same(it.1, typed.as_str()));
        match () {
            () if !is_a_name
                && ["table", "the table"].iter().any(|it| same(it, typed.as_str())) =>
            {
                Ok(vec![None])
            }
            () if self.party.is_empty() => Err(Denial::NoParty.into()),
            () if !is_a_name && means_the_party(typed) => {
                Ok(self.party.iter().map(holder).collect())
            }
            () => Ok(pick_many("party member", typed, &names)?
                .into_iter()
                .map(|at| holder(&self.party[at]))
                .collect()),
        }
    }

    fn name_of(&self, holder: Option<CharacterId>) -> Option<Name> {
        let sheet = self.party.iter().find(|sheet| sheet.id.saved() == holder)?;
        Some(sheet.name.clone())
    }

    fn held_by(&self, holder: &Holder) -> impl Iterator<Item = &Counter> {
        let who = holder.as_ref().map(|it| it.0);
        self.visible.iter().filter(move |it| it.holder == who)
    }

    fn find(&self, name: &Name, holder: &Holder) -> Option<Counter> {
        self.held_by(holder).find(|it| same(it.name.as_str(), name.as_str())).cloned()
    }

    /// The whole name of a track that somebody has.
    fn name(&self, typed: &Typed) -> Result<Name> {
        let mut names = Vec::from_iter(self.visible.iter().map(|it| &it.name));
        names.sort_by_key(|it| fold(it.as_str()));
        names.dedup_by(|a, b| same(a.as_str(), b.as_str()));
        Ok(pick("track", typed, names, |it| it.as_str())?.clone())
    }

    /// Someone who has none of a thing that others count starts at 0, with the same limit.
    fn find_or_start(&self, name: &Name, holder: &Holder) -> Result<(Option<Counter>, Counter)> {
        let own = self.find(name, holder);
        let like = self.visible.iter().find(|it| same(it.name.as_str(), name.as_str()));
        let started = like.map(|it| Counter {
            holder: holder.as_ref().map(|it| it.0),
            value: 0,
            ..it.clone()
        });
        let counter = own.clone().or(started).ok_or_else(|| Denial::NoSuchTrack {
            holder: Markdown(called(holder)),
            typed: name.as_str().into(),
        })?;
        Ok((own, counter))
    }

    fn require(&self, name: &Name, holder: &Holder) -> Result<Counter> {
        self.find(name, holder).ok_or_else(|| {
            Denial::NoSuchTrack { holder: Markdown(called(holder)), typed: name.as_str().into() }
                .into()
        })
    }

    fn recounts(
        &self,
        name: &Name,
        holder: Holder,
        change: &TrackChange,
    ) -> Result<Vec<(Holder, Recount)>> {
        let (from, to) = match *change {
            TrackChange::Set { secret: Some(true), .. } if !self.is_gm => {
                return Err(Denial::NotYourTrack.into());
            }
            TrackChange::Set { value, max, secret } => {
                let old = self.find(name, &holder);
                let blank = Counter {
                    name: name.clone(),
                    holder: holder.as_ref().map(|it| it.0),
                    value: 0,
                    max: None,
                    is_secret: false,
                    keepers: Keepers::default(),
                    set_by: self.ticket,
                };
                let mut new = old.clone().unwrap_or(blank);
                new.max = max.or(new.max).filter(|&it| it > 0);
                if let Some(is_secret) = secret
                    && is_secret != new.is_secret
                {
                    new.is_secret = is_secret;
                    new.keepers = if is_secret { self.keepers.clone() } else { Keepers::default() };
                }
                let mut new = new.at(value.unwrap_or(new.value));
                if old.as_ref().is_none_or(|old| old.value != new.value) {
                    new.set_by = self.ticket;
                }
                if let Some(max) = new.max.filter(|_| value.is_some_and(|it| it != new.value)) {
                    return Err(Denial::PastItsMax(max).into());
                }
                // Revealed or hidden, it takes the place of any other of that name.
                let namesake =
                    self.held_by(&holder).find(|it| it.is(&new) && Some(*it) != old.as_ref());
                let gone = namesake.map(|it| Recount { from: Some(it.clone()), to: None });
                return Ok(gone
                    .into_iter()
                    .chain([Recount { from: old, to: Some(new) }])
                    .map(|it| (holder.clone(), it))
                    .collect());
            }
            TrackChange::By(by) => {
                // The table has no share in what each of the party counts.
                let (old, start) = if holder.is_some() {
                    self.find_or_start(name, &holder)?
                } else {
                    self.require(name, &holder).map(|it| (Some(it.clone()), it))?
                };
                if !self.is_gm && by < 0 && start.value + by < 0 {
                    return Err(Denial::NotEnough {
                        holder: Markdown(called(&holder)),
                        track: name.clone(),
                        has: start.value,
                    }
                    .into());
                }
                (old, Some(start.at(start.value + by)))
            }
            TrackChange::Give { ref to, amount } => {
                let [heir] = self.named(to)?.try_into().map_err(|_| Denial::OneAtATime)?;
                let (own, (had, theirs)) =
                    (self.require(name, &holder)?, self.find_or_start(name, &heir)?);
                let (left, given) = (own.at(own.value - amount), theirs.at(theirs.value + amount));
                return match () {
                    () if heir == holder => Err(Refusal::Themselves.into()),
                    () if own.value < amount => Err(Denial::NotEnough {
                        holder: Markdown(called(&holder)),
                        track: name.clone(),
                        has: own.value,
                    }
                    .into()),
                    () if given.value - theirs.value < amount => Err(Denial::NoRoom {
                        holder: Markdown(called(&heir)),
                        track: name.clone(),
                        room: given.value - theirs.value,
                    }
                    .into()),
                    () => Ok(vec![
                        (holder, Recount { from: Some(own), to: Some(left) }),
                        (heir, Recount { from: had, to: Some(given) }),
                    ]),
                };
            }
            TrackChange::Remove => (Some(self.require(name, &holder)?), None),
        };
        Ok(vec![(holder, Recount { from, to })])
    }
}

pub fn track_command(table: &mut OpenTable<'_>, request: TrackRequest) -> Result<Reply> {
    let (name, holders, change, reason) = match request {
        TrackRequest::Change { name, holders, change, reason } => {
            (name, holders, change, Authored::checked(reason.as_ref())?)
        }
        TrackRequest::Show { holders } => {
            let mut lines = track_lines(table, holders.as_ref())?;
            lines.extend(lines.is_empty().then(|| "None yet. `/track set` makes one.".to_owned()));
            return Ok(Reply::Private(Post::titled("Tracks", lines)));
        }
    };
    let tally = Tally::of(table)?;
    if table.is_an_onlooker() {
        return Err(Denial::Onlooker.into());
    }
    let holders = match &holders {
        Some(typed) => tally.named(typed)?,
        None if tally.is_gm => vec![None],
        None => {
            vec![Some(
                usual_saved_sheet(table)?
                    .and_then(|it| holder(&it))
                    .ok_or(Denial::NotInTheParty)?,
            )]
        }
    };
    let name = if matches!(change, TrackChange::Set { .. }) {
        Name::new(&name)?
    } else {
        tally.name(&name)?
    };
    let (mut changed, gives) = (Vec::new(), matches!(change, TrackChange::Give { .. }));
    if gives && holders.len() > 1 {
        return Err(Denial::OneAtATime.into());
    }
    for holder in holders {
        let player = holder.as_ref().and_then(|it| table.campaign.as_ref()?.player_of(it.0));
        if !tally.is_gm && !player.is_some_and(|it| table.sits(Seat::Player(it))) {
            return Err(holder
                .map_or(Denial::NotYourTrack, |it| Denial::NotYourMember(it.1))
                .into());
        }
        changed.extend(tally.recounts(&name, holder, &change)?);
    }
    changed.retain(|(_, it)| it.from != it.to);
    if changed.is_empty() {
        return Err(Denial::TrackUnchanged.into());
    }
    let recounts = Vec::from_iter(changed.iter().map(|(_, recount)| recount.clone()));
    let all = recount(table, &recounts)?;
    for made in recounts.iter().filter(|it| it.from.is_none()).filter_map(|it| it.to.as_ref()) {
        require_room_for(table, made, &all)?;
    }
    tell(table, changed, reason)
}

/// The first track that has moved too far, since these changes, for them to be taken back.
pub fn track_in_the_way(table: &mut OpenTable<'_>, recounts: &[Recount]) -> Result<Option<News>> {
    if recounts.is_empty() {
        return Ok(None);
    }
    let mut all = table.tx.tracks(campaign_here(table)?.id)?;
    let Some(stuck) = recounts.iter().rev().find(|&it| !it.clone().reversed().apply(&mut all))
    else {
        return Ok(None);
    };
    let tally = Tally::of(table)?;
    let was = stuck.to.as_ref().or(stuck.from.as_ref());
    let Some(was) = was.filter(|was| was.is_known_to(tally.audience)) else {
        return Ok(Some(News::ATrackHasChanged));
    };
    let now = tally.visible.iter().find(|now| now.is(was)).map(Counter::shown);
    Ok(Some(News::TrackHasChanged {
        holder: tally.name_of(was.holder),
        name: was.name.clone(),
        now: now.into(),
    }))
}

/// Returns a line for each public track that other threads have moved meanwhile.
pub fn take_back(table: &mut OpenTable<'_>, recounts: Vec<Recount>) -> Result<Value> {
    let recounts = Vec::from_iter(recounts.into_iter().rev().map(Recount::reversed));
    if recounts.is_empty() {
        return Ok(Value::default());
    }
    recount(table, &recounts)?;
    let tally = Tally::of(table)?;
    let is_a_surprise = |now: &&Counter| {
        !now.is_secret
            && recounts.iter().flat_map(|it| &it.to).any(|it| it.is(now) && it.value != now.value)
    };
    let line = |it: &Counter| News::Recounted {
        holder: tally.name_of(it.holder),
        name: it.name.clone(),
        from: None,
        to: it.shown().into(),
    };
    Ok(Value::all(tally.visible.iter().filter(is_a_surprise).map(line)))
}

/// Changes the campaign's tracks, and returns them all.
fn recount(table: &mut OpenTable<'_>, recounts: &[Recount]) -> Result<Vec<Counter>> {
    let id = campaign_here(table)?.id;
    let mut all = table.tx.tracks(id)?;
    for recount in recounts {
        recount.apply(&mut all);
    }
    drop_the_deleted(table, &mut all)?;
    table.tx.save_tracks(id, &all)?;
    Ok(all)
}

/// Logs the changes, as a step that the GM can undo.
fn tell(
    table: &mut OpenTable<'_>,
    changed: Vec<(Holder, Recount)>,
    reason: Option<Authored>,
) -> Result<Reply> {
    let mut ran = table.run(Command::Mark)?;
    for is_secret in [false, true] {
        let line = |(holder, Recount { from, to }): &(Holder, Recount)| {
            let counter = to.as_ref().or(from.as_ref()).filter(|it| it.is_secret == is_secret)?;
            // What a secret one stood at stays a secret when it is shown.
            let was = from.as_ref().filter(|it| {
                it.is_secret == is_secret && to.as_ref().is_some_and(|to| to.value != it.value)
            });
            Some(News::Recounted {
                holder: holder.clone().map(|it| it.1),
                name: counter.name.clone(),
                from: was.map(|it| it.value),
                to: to.as_ref().map(Counter::shown).into(),
            })
        };
        let lines = Value::all(changed.iter().filter_map(line));
        if !lines.is_nothing() {
            let news = Remark::from(News::Recounts { lines, reason: reason.clone() });
            table.say(if is_secret { Fact::Private(news) } else { Fact::Notice(news) });
        }
    }
    (ran.entries.end, ran.recounts) =
        (table.next_entry(), changed.into_iter().map(|it| it.1).collect());
    table.take_step(ran)?;
    table.known_debts = None;
    Ok(PUBLIC)
}

/// A line for each holder who has any that the caller may see.
pub fn track_lines(table: &mut OpenTable<'_>, holders: Option<&Typed>) -> Result<Vec<String>> {
    let tally = Tally::of(table)?;
    let everyone = || Ok([None].into_iter().chain(tally.party.iter().map(holder)).collect());
    let line = |holder: Holder| {
        let each = tally.held_by(&holder).map(|it| {
            format!(
                "{} {}{}",
                it.name,
                markdown(it.shown()),
                if it.is_secret { " (secret)" } else { "" }
            )
        });
        Some(format!("**{}**: {}", called(&holder), each.reduce(|a, b| a + " · " + &b)?))
    };
    Ok(holders.map_or_else(everyone, |it| tally.named(it))?.into_iter().filter_map(line).collect())
}

pub fn track_names(table: &mut OpenTable<'_>) -> Result<Vec<Name>> {
    Ok(Tally::of(table)?.visible.into_iter().map(|it| it.name).collect())
}

//! Which post tells each of a command's entries: a new one, or the message of a turn under way.

use serde::{Deserialize, Serialize};

use super::during;
use crate::report::picture;
use crate::store::Stamp;
use crate::table::output::pages::fits_in_a_message;
use crate::table::output::prompt;
use crate::table::output::retelling::{NumberedEntry, entries_of, told};
use crate::table::prelude::*;

/// Each has an embed for their prose and one for their lines, and a message holds ten.
const MOST_NPCS_IN_A_MESSAGE: usize = 5;

/// The message of one character's turn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Card {
    pub of: TurnOf,
    post: PostNumber,
    /// They have written for the turn, apart from any one action.
    pub has_prose: bool,
}

/// Lets more be told in the message of a turn that is over.
pub fn reopen_card(table: &mut OpenTable, turn: TurnOf, post: PostNumber) {
    if table.record.cards.iter().all(|card| card.of != turn) {
        table.record.cards.push(Card { of: turn, post, has_prose: false });
    }
}

/// What a command has said.
#[derive(Default)]
pub struct NewPosts {
    /// The new ones, numbered on from the table's last.
    pub posts: Vec<Post>,
    /// The last is part of the story, so a prompt must go elsewhere.
    pub ends_in_story: bool,
    /// The first is the command's own doing, and can be its reply.
    pub starts_with_the_reply: bool,
    /// The entries of which the sender gets a receipt, since their reply does not show them.
    pub receipted: Vec<NumberedEntry>,
}

/// A post that the command is writing or adding to.
struct PendingPost {
    number: PostNumber,
    entries: Vec<NumberedEntry>,
    /// A summary, or what goes beside the entries.
    rest: Post,
}

impl PendingPost {
    fn is_story(&self) -> bool {
        let is_aloud = |it: &Speech| !it.is_secret;
        self.entries
            .iter()
            .any(|it| it.entry.action.is_some() || it.entry.speech().is_some_and(is_aloud))
    }
}

struct PostPlacer<'t, 'a> {
    table: &'t mut OpenTable<'a>,
    is_brief: bool,
    sheaves: Vec<PendingPost>,
    last: PostNumber,
    /// The one that was last added to.
    current: Option<usize>,
    /// Asides that wait for a post to go with.
    loose: Vec<NumberedEntry>,
    /// What no post may hold.
    private: Vec<NumberedEntry>,
}

/// Logs the command's entries, each with the post that tells it.
pub fn tell(table: &mut OpenTable<'_>) -> Result<NewPosts> {
    let Caller { channel, user, .. } = *table.caller;
    let scene = table.scene.or(table.record.state.scene().ok().map(|it| it.ticket));
    let during = table.during.or(during(&table.record.state)).or(scene.map(|it| (it, 0)));
    let stamp =
        Stamp { channel, during, campaign: table.record.campaign, user, at: table.now.wall };
    if let Ok(conflict) = table.record.state.latest() {
        Lurkers::of(conflict).hide_in(&mut table.events);
    }
    let (logged, posted, events) =
        (table.record.last_entry, table.record.last_post, std::mem::take(&mut table.events));
    let (is_brief, mut events) = (table.settings.is_brief(), events.into_iter());
    let mut teller = PostPlacer {
        table,
        is_brief,
        sheaves: Vec::new(),
        last: posted,
        current: None,
        loose: Vec::new(),
        private: Vec::new(),
    };
    let mut first = None;
    while let Some(event) = events.next() {
        teller.take(event, events.as_slice())?;
        first = first.or(teller.current);
    }
    let PostPlacer { sheaves, loose, private, .. } = teller;
    let starts_with_the_reply = first.is_some_and(|at| sheaves[at].number > posted);
    let reply = first
        .map(|at| &sheaves[at])
        .filter(|it| {
            starts_with_the_reply && it.entries.first().is_some_and(|it| it.entry.action.is_some())
        })
        .map(|it| it.number);
    let mut telling = NewPosts { starts_with_the_reply, ..NewPosts::default() };
    let told_in =
        sheaves.iter().flat_map(|it| it.entries.iter().map(|entry| (entry, Some(it.number))));
    let mut new = Vec::from_iter(
        told_in
            .chain(loose.iter().chain(&private).map(|it| (it, None)))
            .filter(|it| it.0.number > logged),
    );
    // A campaign's log has them in the order that they are written.
    new.sort_by_key(|it| it.0.number);
    for (placed, post) in new {
        let during = stamp
            .during
            .map(|(conflict, round)| (conflict, placed.entry.passing.round.unwrap_or(round)));
        table.tx.log(Stamp { during, ..stamp }, placed.number, post, &placed.entry)?;
        table.retold.extend(post.filter(|&post| post <= posted && placed.entry.shows_in_brief()));
        // A turn's message shows no dice, so its sender gets those too.
        let is_the_replys = reply.is_some()
            && post == reply
            && placed.entry.action.is_some()
            && placed.entry.number().is_some();
        let is_elsewhere = post.is_none_or(|post| post <= posted);
        let is_private = !Audience::Table.knows_of(&placed.entry);
        let is_wanted = is_the_replys || (is_elsewhere && !starts_with_the_reply) || is_private;
        if is_wanted && Audience::Player(user).knows_of(&placed.entry) {
            telling.receipted.push(placed.clone());
        }
    }

    if table.has_stepped {
        table.record.last_stepped = table.record.last_entry;
    }
    table.tx.bundle_if_due(channel, logged, table.record.last_entry)?;

    for sheaf in sheaves.into_iter().filter(|it| it.number > posted) {
        telling.ends_in_story = is_brief && sheaf.is_story();
        let PendingPost { number, entries, rest } = sheaf;
        let mut post = if entries.is_empty() {
            rest.clone()
        } else {
            Post { map: rest.map, ..told(number, &entries) }
        };
        post.buttons.extend(rest.buttons.into_iter().filter(|_| !entries.is_empty()));
        telling.posts.push(post);
    }
    Ok(telling)
}

impl PostPlacer<'_, '_> {
    fn take(&mut self, event: Event, later: &[Event]) -> Result {
        match event {
            Event::Summary(summary) => {
                self.current = Some(self.open(Post::summary(summary, Audience::Table)))
            }
            Event::Map(map) => {
                self.newest().into_iter().for_each(|it| it.rest.map = Some(picture(map.clone())))
            }
            Event::Quarrel(ticket, modes) => self
                .newest()
                .into_iter()
                .for_each(|it| prompt::offer_conflict(&mut it.rest, ticket, &modes)),
            Event::Entry(mut entry) => {
                let record = &mut self.table.record;
                entry.entrust(record.keepers(), || record.counters.ticket());
                record.last_entry.0 += 1;
                let number = record.last_entry;
                // A turn that is only a pass needs no message to itself.
                let has_a_card = record.cards.iter().any(|it| Some(it.of) == entry.passing.turn);
                if !self.is_brief || (entry.is_a_pass() && !has_a_card) {
                    entry.spell_out();
                }
                let placed = NumberedEntry { number, entry, validity: Validity::Stands };
                if !Audience::Table.knows_of(&placed.entry) {
                    self.private.push(placed);
                    return Ok(());
                }
                let at = self.place_for(&placed.entry, later)?;
                self.loose.push(placed);
                if let Some(at) = at {
                    self.sheaves[at].entries.append(&mut self.loose);
                    self.current = Some(at);
                }
            }
        }
        Ok(())
    }

    fn open(&mut self, rest: Post) -> usize {
        self.last.0 += 1;
        self.sheaves.push(PendingPost { number: self.last, entries: Vec::new(), rest });
        self.sheaves.len() - 1
    }

    fn newest(&mut self) -> Option<&mut PendingPost> {
        self.sheaves.iter_mut().rfind(|it| it.number == self.last)
    }

    /// The newest post, if it is this command's own, no summary, and `suits`; or else a new one.
    fn newest_if(&mut self, suits: impl Fn(&PendingPost) -> bool) -> usize {
        let is_open = |it: &PendingPost| {
            it.number == self.last
                && it.number > self.table.record.last_post
                && it.rest.title.is_none()
        };
        self.sheaves
            .iter()
            .position(|it| is_open(it) && suits(it))
            .unwrap_or_else(|| self.open(Post::default()))
    }

    fn place_for(&mut self, entry: &Entry, later: &[Event]) -> Result<Option<usize>> {
        let current = self.current.filter(|&at| self.sheaves[at].rest.title.is_none());
        let has_rolls = matches!(later.first(), Some(Event::Entry(next)) if next.is_inline());
        Ok(match (entry.passing.turn, entry.speech()) {
            _ if entry.is_inline() && current.is_some() => current,
            (Some(turn), _) => self.card_for(turn, entry, later)?,
            (None, _) if entry.is_an_aside() => current,
            (None, Some(speech)) => match speech.voice {
                Voice::Posted(_) if !has_rolls => None,
                // Whoever takes their own words back has them in the receipt.
                Voice::Unused
                    if speech.words.by == self.table.caller.user && self.sheaves.is_empty() =>
                {
                    None
                }
                Voice::Unused => Some(self.newest_if(|it| !it.is_story())),
                _ => Some(self.newest_if(|it| {
                    !it.is_story() && it.entries.iter().all(|it| it.entry.speech().is_none())
                })),
            },
            // What leads into a turn goes with that one, and not with the one before.
            (None, None) => {
                let next = super::entries(later).next().and_then(|it| it.passing.turn);
                let goes_on = |it: &PendingPost| {
                    next.is_none() || it.entries.iter().any(|it| it.entry.passing.turn == next)
                };
                Some(self.newest_if(|it| !it.is_story() || goes_on(it)))
            }
        })
    }

    fn card_for(&mut self, turn: TurnOf, entry: &Entry, later: &[Event]) -> Result<Option<usize>> {
        let cards = &self.table.record.cards;
        let own = cards.iter().find(|it| it.of == turn).map(|it| it.post);
        if own.is_none() && !entry.shows_in_brief() {
            return Ok(None);
        }
        let sharers = cards.iter().filter(|it| it.of.is_the_gms && it.post == self.last).count();
        let shared = (turn.is_the_gms && (1..MOST_NPCS_IN_A_MESSAGE).contains(&sharers))
            .then_some(self.last);
        let known = self.sheaves.iter().position(|it| {
            Some(it.number) == own
                && it.entries.iter().any(|it| it.entry.passing.turn == Some(turn))
        });
        let joined = match (known, own.or(shared)) {
            (Some(at), _) => Some(at),
            // Without the right to post, the bot has none to edit.
            (None, Some(post)) if self.table.caller.bot_lacks.is_empty() => {
                self.with_room(post, turn, entry, later)?
            }
            _ => None,
        };
        let at = joined.unwrap_or_else(|| self.newest_if(|it| !it.is_story()));
        let (post, cards) = (self.sheaves[at].number, &mut self.table.record.cards);
        let stands_alone = super::entries(later).all(|it| it.action != entry.action);
        let speaks = stands_alone && entry.speech().is_some_and(|it| it.who.0 == turn.who);
        let has_prose = speaks || cards.iter().any(|it| it.of == turn && it.has_prose);
        // A turn's first message closes those of the turns before.
        let stays_open =
            |card: &Card| own.is_some() || card.of.turn == turn.turn || card.post == post;
        cards.retain(|card| card.of != turn && stays_open(card));
        cards.push(Card { of: turn, post, has_prose });
        Ok(Some(at))
    }

    /// The post, if all that this command has for the turn fits in its one message.
    fn with_room(
        &mut self,
        post: PostNumber,
        turn: TurnOf,
        entry: &Entry,
        later: &[Event],
    ) -> Result<Option<usize>> {
        let at = match self.sheaves.iter().position(|it| it.number == post) {
            Some(at) => at,
            None => {
                let entries = entries_of(&mut self.table.tx, self.table.caller.channel, post)?;
                self.sheaves.push(PendingPost { number: post, entries, rest: Post::default() });
                self.sheaves.len() - 1
            }
        };
        let coming =
            super::entries(later).filter(|it| it.passing.turn == Some(turn) || it.is_inline());
        let earlier = self.sheaves[at].entries.iter().map(|it| (&it.entry, it.validity));
        let all = earlier.chain([entry].into_iter().chain(coming).map(|it| (it, Validity::Stands)));
        Ok(fits_in_a_message(&Post::telling(report::story(all, Audience::Table))).then_some(at))
    }
}

//! Which post tells each of a command's events: a new one, the message of a turn under way, or
//! none.

use super::card::Card;
use super::shown_offers::{
    calls_for, has_room_for_offers, note_as_shown, notice_of, offers_to_show,
};
use super::{OpenTable, entries};
use crate::ids::{LogNumber, PostNumber};
use crate::report;
use crate::report::picture;
use crate::rules::model::action::OpenOffer;
use crate::rules::model::fact::{Audience, CharacterTurn, Entry, Event, Speech, Validity, Voice};
use crate::table::error::Result;
use crate::table::output::pages::fits_in_a_message;
use crate::table::output::post::Post;
use crate::table::output::prompt::offer_conflict;
use crate::table::output::retelling::{NumberedEntry, entries_of, post_from_entries};

/// Each has an embed for their prose and one for their lines, and a message holds ten.
const MOST_NPCS_IN_A_MESSAGE: usize = 5;

/// A command's entries, sorted into posts.
pub struct Layout {
    /// The new posts, and the earlier ones that the command has looked at or added to.
    posts: Vec<PendingPost>,
    /// The place in `posts` of the first that the command added to.
    first_used: Option<usize>,
    /// The entries that no post tells.
    unposted: Vec<NumberedEntry>,
    /// The table's last post before the command.
    last_old_post: PostNumber,
}

/// A post that the command is writing or adding to.
pub struct PendingPost {
    pub number: PostNumber,
    entries: Vec<NumberedEntry>,
    /// A summary, or the map and buttons that go with the entries.
    extras: Post,
}

/// Takes the table's events, numbers the entries among them, and finds each a post.
pub fn lay_out(table: &mut OpenTable<'_>) -> Result<Layout> {
    let mut events = std::mem::take(&mut table.events).into_iter();
    let mut placer = PostPlacer {
        newest: table.record.last_post,
        table,
        posts: Vec::new(),
        current: None,
        waiting: Vec::new(),
        private: Vec::new(),
    };

    let mut first_used = None;
    while let Some(event) = events.next() {
        placer.place(event, events.as_slice())?;
        first_used = first_used.or(placer.current);
    }

    placer.place_open_offers();

    let PostPlacer { table, posts, waiting, private, .. } = placer;
    let unposted = waiting.into_iter().chain(private).collect();
    Ok(Layout { posts, first_used, unposted, last_old_post: table.record.last_post })
}

impl Layout {
    pub fn is_new(&self, post: PostNumber) -> bool {
        post > self.last_old_post
    }

    /// The post that can go as the command's reply: the first that it added to, if that is new.
    pub fn reply(&self) -> Option<&PendingPost> {
        let first = self.posts.get(self.first_used?)?;
        if self.is_new(first.number) { Some(first) } else { None }
    }

    /// The entries after `last`, each with its post. They are in the order of their numbers, since
    /// a campaign's log has entries in the order that they are written.
    pub fn entries_after(&self, last: LogNumber) -> Vec<(&NumberedEntry, Option<PostNumber>)> {
        let mut entries = Vec::new();
        for post in &self.posts {
            entries.extend(post.entries.iter().map(|entry| (entry, Some(post.number))));
        }
        entries.extend(self.unposted.iter().map(|entry| (entry, None)));

        entries.retain(|(entry, _)| entry.number > last);
        entries.sort_by_key(|(entry, _)| entry.number);
        entries
    }

    pub fn into_new_posts(self) -> impl Iterator<Item = PendingPost> {
        self.posts.into_iter().filter(move |post| post.number > self.last_old_post)
    }
}

impl PendingPost {
    pub fn into_post(self) -> Post {
        if self.entries.is_empty() {
            return self.extras;
        }
        let mut post = post_from_entries(self.number, &self.entries);
        post.map = self.extras.map;
        post.calls = self.extras.calls;
        post.buttons.extend(self.extras.buttons);
        post
    }

    /// Whether it tells an action, or something that was said aloud.
    pub fn is_story(&self) -> bool {
        self.has_an_entry(|entry| {
            entry.action.is_some() || entry.speech().is_some_and(|speech| !speech.is_secret)
        })
    }

    pub fn opens_with_an_action(&self) -> bool {
        self.entries.first().is_some_and(|first| first.entry.action.is_some())
    }

    fn is_a_summary(&self) -> bool {
        self.extras.title.is_some()
    }

    fn has_speech(&self) -> bool {
        self.has_an_entry(|entry| entry.speech().is_some())
    }

    fn tells_of(&self, turn: CharacterTurn) -> bool {
        self.has_an_entry(|entry| entry.posting.turn == Some(turn))
    }

    fn has_an_entry(&self, is_wanted: impl Fn(&Entry) -> bool) -> bool {
        self.entries.iter().any(|numbered| is_wanted(&numbered.entry))
    }
}

/// Builds a [`Layout`], one event at a time. Its methods name a post by its place in `posts`, and
/// `later` is always the command's events after the one in hand.
struct PostPlacer<'t, 'a> {
    table: &'t mut OpenTable<'a>,
    posts: Vec<PendingPost>,
    /// The number of the table's newest post, counting the command's own.
    newest: PostNumber,
    /// The post that was last added to.
    current: Option<usize>,
    /// Entries that need no post of their own, and go with the next entry that has one.
    waiting: Vec<NumberedEntry>,
    /// Entries of which the table may not know.
    private: Vec<NumberedEntry>,
}

impl PostPlacer<'_, '_> {
    fn place(&mut self, event: Event, later: &[Event]) -> Result {
        match event {
            Event::Entry(entry) => self.place_entry(entry, later)?,
            Event::Summary(summary) => {
                self.current = Some(self.start_post(Post::summary(summary, Audience::Table)));
            }
            Event::Map(map) => {
                if let Some(newest) = self.place_of(self.newest) {
                    self.posts[newest].extras.map = Some(picture(map));
                }
            }
            Event::Quarrel { opposed_action: ticket, modes } => {
                if let Some(newest) = self.place_of(self.newest) {
                    offer_conflict(&mut self.posts[newest].extras, ticket, &modes);
                }
            }
        }
        Ok(())
    }

    /// Buttons for the sender's own choices go with what they have just done. Any others get a post
    /// that says what they are for.
    fn place_open_offers(&mut self) {
        let mut latest_notice = None;
        for offers in offers_to_show(self.table) {
            let Some(first) = offers.first() else { continue };
            let is_the_senders = self.table.answers_for_seat(first.seat);
            let with_their_roll =
                self.new_post_for_the_buttons_of(first).filter(|_| is_the_senders);
            let place = with_their_roll.unwrap_or_else(|| {
                let place = latest_notice
                    .filter(|&place: &usize| {
                        has_room_for_offers(&self.table.record, self.posts[place].number, &offers)
                    })
                    .unwrap_or_else(|| self.start_post(Post::default()));
                self.announce_offers(place, &offers);
                latest_notice = Some(place);
                place
            });
            if let Some(first) = self.posts[place].entries.first_mut() {
                first.entry.has_offer_buttons = true;
            }
            note_as_shown(&mut self.table.record, self.posts[place].number, &offers);
        }
    }

    /// The one that tells the roll, or else the choice that has changed it.
    fn new_post_for_the_buttons_of(&self, offer: &OpenOffer) -> Option<usize> {
        let is_about_it = |entry: &Entry| {
            entry.roll_number() == Some(offer.roll) || (entry.is_a_choice() && !entry.is_an_aside())
        };
        self.posts.iter().position(|post| {
            post.number > self.table.record.last_post && post.has_an_entry(is_about_it)
        })
    }

    fn announce_offers(&mut self, place: usize, offers: &[OpenOffer]) {
        let told = self.posts.iter().flat_map(|post| &post.entries);
        let standing = told.filter(|numbered| numbered.validity == Validity::Stands);
        let Some(notice) = notice_of(offers, standing.map(|numbered| &numbered.entry)) else {
            return;
        };
        self.posts[place].extras.calls.extend(calls_for(self.table, offers));
        self.posts[place].entries.push(prepare_for_the_log(self.table, Entry::new(notice)));
    }

    fn place_entry(&mut self, entry: Entry, later: &[Event]) -> Result {
        let numbered = prepare_for_the_log(self.table, entry);
        if !Audience::Table.knows_of(&numbered.entry) {
            self.private.push(numbered);
            return Ok(());
        }

        let place = self.post_for(&numbered.entry, later)?;
        self.waiting.push(numbered);
        if let Some(place) = place {
            self.posts[place].entries.append(&mut self.waiting);
            self.current = Some(place);
        }
        Ok(())
    }

    /// `None` if the entry is to wait for another's post.
    fn post_for(&mut self, entry: &Entry, later: &[Event]) -> Result<Option<usize>> {
        let current = self.current.filter(|&place| !self.posts[place].is_a_summary());
        if entry.is_inline() && current.is_some() {
            return Ok(current);
        }
        if let Some(turn) = entry.posting.turn {
            return match entry.posting.earlier_post {
                Some(number) => self.post_for_a_new_result(number, turn, entry, later).map(Some),
                None => self.post_for_a_turn(turn, entry, later),
            };
        }
        if entry.is_an_aside() {
            return Ok(current);
        }
        match entry.speech() {
            Some(speech) => Ok(self.post_for_speech(speech, later)),
            None => Ok(Some(self.post_for_a_notice(later))),
        }
    }

    fn post_for_speech(&mut self, speech: &Speech, later: &[Event]) -> Option<usize> {
        let has_rolls = matches!(later.first(), Some(Event::Entry(next)) if next.is_inline());
        let is_the_senders = speech.words.by == self.table.caller.user;
        match speech.voice {
            // The words are in the channel already, as their author's own message.
            Voice::Posted(_) if !has_rolls => None,
            // Whoever takes their own words back has them in the receipt.
            Voice::Unused if is_the_senders && self.posts.is_empty() => None,
            Voice::Unused => Some(self.newest_or_new(|post| !post.is_story())),
            _ => Some(self.newest_or_new(|post| !post.is_story() && !post.has_speech())),
        }
    }

    /// The post that has the old result, if that can still be edited.
    fn post_for_a_new_result(
        &mut self,
        number: PostNumber,
        turn: CharacterTurn,
        entry: &Entry,
        later: &[Event],
    ) -> Result<usize> {
        if self.table.caller.bot_lacks.is_empty() {
            let place = self.load_post(number)?;
            if has_room(&self.posts[place], turn, entry, later) {
                return Ok(place);
            }
        }
        Ok(self.newest_or_new(|_| true))
    }

    /// What leads into a turn goes with that turn, and not with the one before.
    fn post_for_a_notice(&mut self, later: &[Event]) -> usize {
        let next = entries(later).next().filter(|next| !next.is_set_off);
        match next.and_then(|next| next.posting.turn) {
            Some(next_turn) => {
                self.newest_or_new(|post| !post.is_story() || post.tells_of(next_turn))
            }
            None => self.newest_or_new(|_| true),
        }
    }

    /// The post of the turn's card, which is made or moved as need be.
    fn post_for_a_turn(
        &mut self,
        turn: CharacterTurn,
        entry: &Entry,
        later: &[Event],
    ) -> Result<Option<usize>> {
        if self.table.record.card_of(turn).is_none() && !entry.shows_in_brief() {
            return Ok(None);
        }
        let place = match self.post_to_join(turn, entry, later)? {
            Some(place) => place,
            None if turn.action_apart.is_some() => {
                self.post_for_an_action_apart(turn, entry, later)?
            }
            None => self.newest_or_new(|post| !post.is_story()),
        };

        let is_apart_from_any_action = entries(later).all(|other| other.action != entry.action);
        let is_their_speech = entry.speech().is_some_and(|speech| speech.who.0 == turn.who);
        let has_prose = is_their_speech && is_apart_from_any_action;
        self.table.record.keep_card(Card { of: turn, post: self.posts[place].number, has_prose });
        Ok(Some(place))
    }

    /// Nothing comes between such an action and its cause, or the words that were written for it.
    fn post_for_an_action_apart(
        &mut self,
        turn: CharacterTurn,
        entry: &Entry,
        later: &[Event],
    ) -> Result<usize> {
        let their_turn = CharacterTurn { action_apart: None, ..turn };
        let follows_their_words = !entry.is_set_off
            && self.table.caller.bot_lacks.is_empty()
            && self
                .table
                .record
                .card_of(their_turn)
                .is_some_and(|card| card.has_prose && card.post == self.newest);
        if follows_their_words {
            let place = self.load_post(self.newest)?;
            if has_room(&self.posts[place], turn, entry, later) {
                return Ok(place);
            }
        }

        let is_of_the_same_player = |other: &Entry| {
            other
                .posting
                .turn
                .is_some_and(|other| other.who == turn.who || (other.is_the_gms && turn.is_the_gms))
        };
        Ok(self.newest_or_new(|post| {
            let can_share = entry.is_set_off || post.has_an_entry(is_of_the_same_player);
            !post.is_story() || (can_share && has_room(post, turn, entry, later))
        }))
    }

    /// The post that the turn already has or can share, if the turn can go on in it.
    fn post_to_join(
        &mut self,
        turn: CharacterTurn,
        entry: &Entry,
        later: &[Event],
    ) -> Result<Option<usize>> {
        let own_post = self.table.record.card_of(turn).map(|card| card.post);
        if let Some(place) = own_post.and_then(|number| self.place_of(number))
            && self.posts[place].tells_of(turn)
        {
            return Ok(Some(place));
        }

        // Without the right to post, the bot has no message to edit.
        if !self.table.caller.bot_lacks.is_empty() {
            return Ok(None);
        }
        let Some(number) = own_post.or(self.post_of_other_npcs(turn)) else { return Ok(None) };
        let place = self.load_post(number)?;
        if has_room(&self.posts[place], turn, entry, later) { Ok(Some(place)) } else { Ok(None) }
    }

    /// For one of the GM's characters: the newest post, if it is the card of a few others.
    fn post_of_other_npcs(&self, turn: CharacterTurn) -> Option<PostNumber> {
        let cards = &self.table.record.cards;
        let npcs =
            cards.iter().filter(|card| card.of.is_the_gms && card.post == self.newest).count();
        let can_share = turn.is_the_gms
            && turn.action_apart.is_none()
            && (1..MOST_NPCS_IN_A_MESSAGE).contains(&npcs);
        if can_share { Some(self.newest) } else { None }
    }

    /// The newest post, if it is this command's own, is no summary, and `suits`. Otherwise a new
    /// one.
    fn newest_or_new(&mut self, suits: impl Fn(&PendingPost) -> bool) -> usize {
        if self.newest > self.table.record.last_post
            && let Some(place) = self.place_of(self.newest)
            && !self.posts[place].is_a_summary()
            && suits(&self.posts[place])
        {
            return place;
        }
        self.start_post(Post::default())
    }

    fn start_post(&mut self, extras: Post) -> usize {
        self.newest.0 += 1;
        self.posts.push(PendingPost { number: self.newest, entries: Vec::new(), extras });
        self.posts.len() - 1
    }

    /// Reads an earlier post's entries from the log, unless they are at hand.
    fn load_post(&mut self, number: PostNumber) -> Result<usize> {
        if let Some(place) = self.place_of(number) {
            return Ok(place);
        }
        let entries = entries_of(&mut self.table.tx, self.table.caller.channel, number)?;
        self.posts.push(PendingPost { number, entries, extras: Post::default() });
        Ok(self.posts.len() - 1)
    }

    fn place_of(&self, number: PostNumber) -> Option<usize> {
        self.posts.iter().position(|post| post.number == number)
    }
}

/// Gives an entry its number, and its secrets to the present GMs.
fn prepare_for_the_log(table: &mut OpenTable, mut entry: Entry) -> NumberedEntry {
    let record = &mut table.record;
    entry.set_keepers(record.keepers(), || record.counters.issue_ticket());
    record.last_entry.0 += 1;

    // A turn that is only a pass needs no message to itself.
    let is_only_a_pass = entry.is_a_pass() && !record.has_a_card_for(&entry);
    if !table.settings.is_brief() || is_only_a_pass {
        entry.tell_in_full();
    }
    NumberedEntry { number: record.last_entry, entry, validity: Validity::Stands }
}

/// Whether a post is still one message with `entry`, and all else that the command has for the
/// turn.
fn has_room(post: &PendingPost, turn: CharacterTurn, entry: &Entry, later: &[Event]) -> bool {
    let mut told: Vec<(&Entry, Validity)> =
        post.entries.iter().map(|earlier| (&earlier.entry, earlier.validity)).collect();
    told.push((entry, Validity::Stands));
    for coming in entries(later) {
        if coming.posting.turn == Some(turn) || coming.is_inline() {
            told.push((coming, Validity::Stands));
        }
    }
    fits_in_a_message(&Post::telling(report::story(told, Audience::Table)))
}

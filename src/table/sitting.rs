//! One command's time at a table: what it loads, what it gathers, and how that is committed.

use std::ops::Range;
use std::sync::Arc;

use jiff::Timestamp;

use super::denial::Outcome;
use super::record::Record;
use super::settings::Layers;
use super::undo::Step;
use super::{Button, Caller, Menu, Modal, Post, Press, Request, prompt};
use crate::dice::Dice;
use crate::ids::{InteractionId, LogNumber, RollNumber, Ticket};
use crate::rules::{
    Audience, Conflict, Context, Debt, Edit, Entry, Event, Refusal, Settings, State, Stepped,
    Summary, Thrown,
};
use crate::store::{Owing, Stamp, StoreError, Tx};

pub struct Sitting<'a> {
    pub tx: Tx<'a>,
    pub caller: &'a Caller,
    pub record: Record,
    pub layers: Layers,
    pub settings: Settings,
    dice: &'a mut dyn Dice,
    events: Vec<Event>,
    /// The conflict and round in which the command arrived.
    during: Option<(Ticket, u32)>,
    /// Set when the last post should say what is next. Debts not in it are new, and ping.
    pub known_debts: Option<Vec<Debt>>,
}

pub enum Reply {
    /// What the command said to the table is the reply.
    Public {
        aside: Option<Post>,
    },
    Private(Post),
    Menu(Menu),
    Modal(Modal),
}

pub const PUBLIC: Reply = Reply::Public { aside: None };

impl<'a> Sitting<'a> {
    pub async fn open(
        mut tx: Tx<'a>,
        caller: &'a Caller,
        dice: &'a mut dyn Dice,
    ) -> Result<Self, StoreError> {
        let record: Record = tx.table(caller.channel).await?.unwrap_or_default();
        let layers = Layers::load(&mut tx, caller).await?;
        let (settings, during) = (layers.in_force(), during(&record.state));
        Ok(Self {
            tx,
            caller,
            record,
            layers,
            settings,
            dice,
            events: Vec::new(),
            during,
            known_debts: None,
        })
    }

    pub async fn decide(&mut self, request: Request) -> Outcome<Reply> {
        match request {
            Request::Roll { roll, against, assist, character } => {
                self.roll(roll, against, assist, character).await
            }
            Request::Map(request) => self.map_command(request).await,
            Request::Act(form) => self.act(form).await,
            Request::Done { character } => self.done(character).await,
            Request::Standing => Ok(self.show(self.record.state.scoreboard(&self.settings)?)),
            Request::Help { topic } => self.help(topic),
            Request::Press(press) => self.press(press).await,
            Request::Conflict(request) => self.conflict_command(request).await,
            Request::Gm(request) => self.gm_command(request).await,
            Request::Character(request) => self.character_command(request).await,
            Request::Settings(request) => self.settings_command(request).await,
        }
    }

    pub fn conflict(&self) -> Result<&Conflict, Refusal> {
        self.record.state.conflict()
    }

    pub fn debts(&self) -> Vec<Debt> {
        self.record.state.debts()
    }

    pub fn say(&mut self, text: String) -> Reply {
        self.events.push(Event::Entry(Entry::new(text)));
        PUBLIC
    }

    /// Posts a summary, with what is next.
    pub fn show(&mut self, summary: Summary) -> Reply {
        self.events.push(Event::Summary(summary));
        self.known_debts = self.known_debts.take().or(Some(self.debts()));
        PUBLIC
    }

    /// Lets the rules speak and roll. If they refuse, they have said and counted nothing.
    pub fn with_rules<T>(
        &mut self,
        run: impl FnOnce(&State, &mut Context<'_>) -> Result<T, Refusal>,
    ) -> Result<(T, Traces), Refusal> {
        let mut counters = self.record.counters.clone();
        let mut cx = Context::new(&self.settings, &mut counters, self.dice);
        let result = run(&self.record.state, &mut cx)?;
        let Context { events, thrown, edits, .. } = cx;
        let rolls = counters.rolls_since(&self.record.counters);
        self.record.counters = counters;
        let first = self.next_entry();
        let entries: Vec<Entry> = entries(&events).cloned().collect();
        self.events.extend(events);
        Ok((result, Traces { entries, numbers: first..self.next_entry(), rolls, thrown, edits }))
    }

    /// Plays one step of the conflict, which `/gm undo` can take back.
    pub async fn play(
        &mut self,
        command: impl FnOnce(&mut Conflict, &mut Context<'_>) -> Result<(), Refusal>,
    ) -> Outcome<Reply> {
        self.advance(|state, cx| state.step(cx, command)).await
    }

    pub async fn advance(
        &mut self,
        step: impl FnOnce(&State, &mut Context<'_>) -> Result<Stepped, Refusal>,
    ) -> Outcome<Reply> {
        let (stepped, traces) = self.with_rules(step)?;
        self.take_step(stepped, traces).await
    }

    pub async fn take_step(
        &mut self,
        Stepped { state, last_turn }: Stepped,
        traces: Traces,
    ) -> Outcome<Reply> {
        self.known_debts = Some(self.debts());
        let before = std::mem::replace(&mut self.record.state, state);
        let edits = self.save_edits(&traces.edits).await?;
        self.remember(&Step::new(before, last_turn, edits, traces)).await?;
        Ok(PUBLIC)
    }

    fn next_entry(&self) -> LogNumber {
        LogNumber(self.record.last_entry.0 + entries(&self.events).count() as u64 + 1)
    }

    pub async fn commit(
        mut self,
        cause: InteractionId,
        at: Timestamp,
    ) -> Result<Vec<Owing<Arc<Post>>>, StoreError> {
        let Caller { server, channel, user, .. } = *self.caller;
        let stamp = Stamp { channel, during: self.during.or(during(&self.record.state)), user, at };
        let mut posts: Vec<Post> = Vec::new();
        for event in std::mem::take(&mut self.events) {
            match event {
                Event::Summary(summary) => posts.push(Post::summary(summary, Audience::Table)),
                Event::Map(map) => {
                    posts.last_mut().into_iter().for_each(|post| post.map = Some(map.clone()))
                }
                Event::Quarrel(ticket, system) => {
                    posts
                        .last_mut()
                        .into_iter()
                        .for_each(|post| prompt::offer_conflict(post, ticket, system));
                }
                Event::Entry(mut entry) => {
                    entry.entrust(&self.record.gms);
                    self.record.last_entry.0 += 1;
                    self.tx.log(stamp, self.record.last_entry, &entry).await?;
                    tell(&mut posts, &entry, self.record.last_entry);
                }
            }
        }
        if let (Some(known), Some(last)) = (&self.known_debts, posts.last_mut()) {
            prompt::add_to(last, &self.record.state);
            last.pings = prompt::pings(&self.record.state, known, &self.record.gms);
            // Whoever sent the command is reading its reply. A summary comes separately.
            if last.title.is_none() {
                last.pings.retain(|pinged| *pinged != user);
            }
        }
        let mut owed = Vec::new();
        for post in posts {
            self.record.last_post.0 += 1;
            let owing =
                Owing { channel, number: self.record.last_post, cause, post: Arc::new(post) };
            self.tx.owe(&owing).await?;
            owed.push(owing);
        }
        self.tx.save_table(server, channel, &self.record).await?;
        self.tx.commit().await?;
        Ok(owed)
    }
}

/// What one run of the rules left behind, besides its result.
pub struct Traces {
    pub entries: Vec<Entry>,
    pub numbers: Range<LogNumber>,
    pub rolls: Vec<RollNumber>,
    pub thrown: Vec<Thrown>,
    pub edits: Vec<Edit>,
}

fn during(state: &State) -> Option<(Ticket, u32)> {
    state.conflict().ok().map(|conflict| (conflict.ticket, conflict.round()))
}

fn entries(events: &[Event]) -> impl Iterator<Item = &Entry> {
    events.iter().filter_map(|event| match event {
        Event::Entry(entry) => Some(entry),
        _ => None,
    })
}

/// Adds an entry to the post that is being told, or starts one after a summary.
fn tell(posts: &mut Vec<Post>, entry: &Entry, number: LogNumber) {
    let open = posts.pop_if(|post| post.title.is_none());
    let mut post = open.unwrap_or_else(|| Post { avatar: entry.avatar.clone(), ..Post::default() });
    let text = Audience::Table.read(entry);
    // An entry of several lines stands apart from the next.
    if post.lines.last().is_some_and(|last| last.contains('\n') || text.contains('\n')) {
        post.lines.push(String::new());
    }
    post.lines.push(text.to_owned());
    if entry.is_secret() {
        match post.buttons.iter_mut().find(|button| matches!(button.press, Press::Reveal(..))) {
            Some(Button { press: Press::Reveal(_, last), .. }) => *last = number,
            _ => post.buttons.push(Button::other("Reveal", Press::Reveal(number, number))),
        }
    }
    posts.push(post);
}

//! Who is asking, and for what.

use crate::files::{Format, Import, Row};
use crate::rules::play::{Correction, Ruling, Summons};
use crate::store::{Address, Author, Visit};
use crate::table::commands::rolls::difficulty;
use crate::table::prelude::*;

/// In bytes as they are stored: one table, and one user's sheets and encounters on one server.
pub const LARGEST_TABLE: usize = 1_000_000;
pub const MOST_KEPT: usize = 4_000_000;

#[derive(Clone, Debug, Default)]
pub struct Caller {
    pub user: UserId,
    pub roles: Vec<RoleId>,
    pub manages_server: bool,
    /// Discord does not let them post here, though it still sends their presses and forms.
    pub is_muted: bool,
    pub server: ServerId,
    pub channel: ChannelId,
    /// The channel that this thread belongs to.
    pub parent: Option<ChannelId>,
    /// The permissions that the bot needs here to post by itself, and lacks.
    pub bot_lacks: Vec<&'static str>,
    pub bot_can_attach: bool,
    pub is_in_a_private_thread: bool,
}

impl Caller {
    /// The channel or forum that a campaign would take in.
    pub fn root(&self) -> ChannelId {
        self.parent.unwrap_or(self.channel)
    }

    pub fn author(&self) -> Author {
        if self.manages_server { Author::ManageServer } else { Author::Gm(self.user) }
    }

    pub fn visit(&self) -> Visit {
        let root = self.root();
        let gate = if self.is_in_a_private_thread { self.channel } else { root };
        Visit { server: self.server, user: self.user, channel: self.channel, root, gate }
    }

    pub fn address(&self) -> Address {
        Address { server: self.server, parent: self.parent, channel: self.channel }
    }
}

/// Where a command has a `character`, that is its `as` or its `character` option. A `cover` comes
/// with whether they are a bot.
#[derive(Clone, Debug)]
pub enum Request {
    Roll(RollCommand),
    Act(Box<Form>),
    Speak(SpeechRequest),
    Campaign(CampaignRequest),
    Scene(SceneRequest),
    Track(TrackRequest),
    Recap {
        since: Option<Typed>,
    },
    Book(BookRequest),
    Done {
        character: Option<Typed>,
    },
    Standing,
    Todo,
    Privacy(PrivacyRequest),
    Odds(Box<OddsRequest>),
    Log(LogRequest),
    Orders {
        character: Option<Typed>,
        request: OrdersRequest,
    },
    Away(AwayRequest),
    Game(GameRequest),
    /// What this member holds of the server's room for games and pictures.
    Holdings(UserId),
    Help {
        topic: Option<Typed>,
    },
    Press(Press),
    Conflict(ConflictRequest),
    Gm(GmRequest),
    Ruling(Ruling),
    Map(MapRequest),
    Character(CharacterRequest),
    Settings(SettingsRequest),
}

#[derive(Clone, Debug)]
pub enum ConflictRequest {
    Start(NewConflict),
    Save { name: Typed, remove: bool },
    Join { character: Option<Typed>, team: Option<Typed> },
    Add(Addition),
    Begin(Opening),
    Status,
    Order,
    Resume,
    Remove { character: Typed },
    Escalate(Opening),
}

#[derive(Clone, Debug)]
pub enum GmRequest {
    Next,
    Outcome { roll: Typed, correction: Correction },
    RemoveEffect { character: Typed, effect: Typed },
    Call { who: Typed, summons: Summons },
    Rest { who: Typed, wounds: Option<u32> },
    Extend { by: Typed },
    Undo(Undoing),
    Share { user: UserId, roles: Vec<RoleId>, is_bot: bool, remove: bool },
    Claim,
    Reset,
    Bar { user: UserId, remove: bool },
}

/// `Propose` is an import that has been planned, with its preview.
#[derive(Clone, Debug)]
pub enum CharacterRequest {
    Create { name: Typed, system: Option<Typed>, npc: bool, with: SheetDetails },
    Show { name: Option<Typed>, owner: Option<UserId> },
    List,
    Import { rows: Vec<Row>, system: Option<Typed> },
    Propose(Vec<Import>, Box<Post>),
    Export { format: Format },
    Use { name: Typed },
    Edit { name: Typed, rename: Option<Typed>, with: SheetDetails },
    Delete { name: Typed },
    Give { name: Typed, to: UserId, is_bot: bool },
    Equip { character: Option<Typed>, name: Typed, item: Equipment, remove: bool },
}

#[derive(Clone, Debug, Default)]
pub struct SheetDetails {
    pub stats: Option<Typed>,
    pub avatar: Option<Typed>,
    /// A small JPEG.
    pub portrait: Option<Vec<u8>>,
}

#[derive(Clone, Debug)]
pub enum Equipment {
    Weapon { stats: Option<Typed> },
    Ability { text: Option<Typed>, speed: Option<Typed> },
    Roll { dice: Option<Typed> },
}

#[derive(Clone, Debug)]
pub enum MapRequest {
    Place { character: Typed, at: Typed, size: Option<i32> },
    Show,
}

#[derive(Clone, Debug)]
pub enum SettingsRequest {
    Show,
    Set { name: Typed, value: Typed, scope: Option<Scope> },
    Reset { name: Typed, scope: Option<Scope> },
}

#[derive(Clone, Debug)]
pub enum OrdersRequest {
    Autoroll(bool),
    Give { duty: Duty, input: Box<ActionInput>, requirements: Option<Typed> },
    Show,
    Clear,
}

impl Request {
    /// Whether it changes nothing, and so need not wait for other commands or hold them up.
    pub fn only_looks(&self) -> bool {
        use CharacterRequest::{Export, Import};
        matches!(
            self,
            Self::Odds(_)
                | Self::Log(_)
                | Self::Recap { .. }
                | Self::Book { .. }
                | Self::Help { .. }
                | Self::Game(
                    GameRequest::List
                        | GameRequest::Show(_)
                        | GameRequest::Export(_)
                        | GameRequest::Add(Upload::Faulty(_))
                )
                | Self::Press(Press::Log(_) | Press::Details(..) | Press::Help(_))
        ) || matches!(self, Self::Character(Export { .. } | Import { .. }))
    }

    pub fn may_open_a_conflict(&self) -> bool {
        use ConflictRequest::Start;
        matches!(
            self,
            Self::Conflict(Start(_))
                | Self::Scene(SceneRequest::Start { .. })
                | Self::Press(Press::Quarrel(..) | Press::Start(_))
        )
    }

    /// Whether it may be long work.
    pub fn is_slow(&self) -> bool {
        self.only_looks() || matches!(self, Self::Privacy(_) | Self::Press(Press::Forget))
    }

    /// How large it may leave a table's record. Sheets get half, so that there is room to play;
    /// and nothing that moves a turn on or takes something away is ever refused.
    pub fn room(&self) -> Option<usize> {
        use ConflictRequest::{Add, Begin, Join};
        match self {
            Self::Conflict(Join { .. } | Add(_) | Begin(_))
            | Self::Press(Press::Join(_) | Press::JoinAs(..) | Press::Begin(_))
            | Self::Gm(GmRequest::Call { .. })
            | Self::Character(CharacterRequest::Edit { .. } | CharacterRequest::Equip { .. }) => {
                Some(LARGEST_TABLE / 2)
            }
            Self::Act(form) if form.intent == Intent::Oppose => Some(LARGEST_TABLE / 2),
            Self::Roll(RollCommand { against: Some(other), .. }) if difficulty(other).is_none() => {
                Some(LARGEST_TABLE / 2)
            }
            Self::Act(_)
            | Self::Orders { .. }
            | Self::Press(Press::Draft(..))
            | Self::Ruling(Ruling::Effect { .. }) => Some(LARGEST_TABLE),
            _ => None,
        }
    }

    /// Whether it may add to the caller's own sheets and encounters.
    pub fn adds_to_what_is_kept(&self) -> bool {
        use CharacterRequest::{Create, Edit, Equip};
        matches!(
            self,
            Self::Character(Create { .. } | Edit { .. } | Equip { .. })
                | Self::Press(Press::Import(_) | Press::Accept(_) | Press::JoinAs(..))
                | Self::Conflict(ConflictRequest::Save { .. })
        )
    }

    /// Whether it is one of `/gm`, which steps in even before a conflict has begun.
    pub fn is_a_gms_tool(&self) -> bool {
        use Ruling::{Adjust, Damage, Effect, Permit, Range, Resolve, Trigger};
        let Self::Ruling(it) = self else {
            return matches!(self, Self::Gm(_) | Self::Press(Press::Undo(_)));
        };
        matches!(
            it,
            Adjust { .. }
                | Effect { .. }
                | Permit { .. }
                | Trigger { .. }
                | Range { .. }
                | Damage { .. }
                | Resolve
        )
    }

    /// Whether, coming from the GM of a conflict under way, it changes what the rules had settled.
    pub fn is_a_ruling(&self) -> bool {
        match self {
            Self::Gm(request) => !matches!(
                request,
                GmRequest::Call { .. } | GmRequest::Share { .. } | GmRequest::Claim
            ),
            Self::Map(request) => !matches!(request, MapRequest::Show),
            Self::Ruling(ruling) => !matches!(ruling, Ruling::Pause | Ruling::BreakDown),
            Self::Conflict(request) => matches!(request, ConflictRequest::Remove { .. }),
            Self::Character(_) | Self::Settings(_) | Self::Press(Press::Undo(_)) => true,
            _ => false,
        }
    }
}

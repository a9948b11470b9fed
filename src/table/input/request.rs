//! What a caller can ask for, and what can be told about a request before it is decided.
//!
//! A field called `character` is the command's option `as`, or its option `character`.

use super::form::{Form, Intent};
use super::press::Press;
use crate::files::{Format, Import, RosterRow};
use crate::ids::{RoleId, UserId};
use crate::rules::model::action::ActionInput;
use crate::rules::model::character::OrderKind;
use crate::rules::model::state::Opening;
use crate::rules::play::{CallRequest, Correction, Ruling};
use crate::table::commands::additions::AddRequest;
use crate::table::commands::book::BookRequest;
use crate::table::commands::campaigns::CampaignRequest;
use crate::table::commands::conflicts::StartRequest;
use crate::table::commands::games::{CheckedGameFile, GameRequest};
use crate::table::commands::log::LogRequest;
use crate::table::commands::odds::OddsRequest;
use crate::table::commands::privacy::PrivacyRequest;
use crate::table::commands::rolls::{RollCommand, difficulty};
use crate::table::commands::scenes::SceneRequest;
use crate::table::commands::settings::SettingScope;
use crate::table::commands::speech::SpeechRequest;
use crate::table::commands::tracks::TrackRequest;
use crate::table::open::undo::UndoMode;
use crate::table::output::post::Post;
use crate::table::time::away::AwayRequest;
use crate::text::Typed;

/// Of one table's record, in bytes as it is stored.
const LARGEST_TABLE: usize = 1_000_000;
/// Sheets may fill only half of a table, so that there is room to play.
const LARGEST_TABLE_FOR_SHEETS: usize = LARGEST_TABLE / 2;
/// Of one user's sheets and encounters on one server, in bytes as they are stored.
pub const MOST_BYTES_KEPT_FOR_A_USER: usize = 4_000_000;

/// A command, or the press of a button.
#[derive(Clone, Debug)]
pub enum Request {
    Roll(RollCommand),
    /// A declaration or a defence.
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
    /// The conflict's scoreboard.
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
    Start(StartRequest),
    Save { name: Typed, remove: bool },
    Join { character: Option<Typed>, team: Option<Typed> },
    Add(AddRequest),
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
    Call { who: Typed, call_request: CallRequest },
    Rest { who: Typed, wounds: Option<u32>, kind: Option<Typed> },
    Extend { by: Typed },
    Undo(UndoMode),
    Share { user: UserId, roles: Vec<RoleId>, is_bot: bool, remove: bool },
    Claim,
    Reset,
    Bar { user: UserId, remove: bool },
}

/// No user sends `Propose`. It stores what an `Import` has planned, and shows the preview.
#[derive(Clone, Debug)]
pub enum CharacterRequest {
    Create { name: Typed, system: Option<Typed>, npc: bool, with: SheetDetails },
    Show { name: Option<Typed>, owner: Option<UserId> },
    List,
    Import { rows: Vec<RosterRow>, system: Option<Typed> },
    Propose { imports: Vec<Import>, preview: Box<Post> },
    Export { format: Format },
    Use { name: Typed },
    Edit { name: Typed, rename: Option<Typed>, with: SheetDetails },
    Delete { name: Typed },
    Give { name: Typed, to: UserId, is_bot: bool },
    Equip { character: Option<Typed>, name: Typed, item: ItemToEquip, remove: bool },
}

/// What can be given for a sheet as it is made or edited.
#[derive(Clone, Debug, Default)]
pub struct SheetDetails {
    pub stats: Option<Typed>,
    /// The address of a picture.
    pub avatar: Option<Typed>,
    /// A small JPEG.
    pub portrait: Option<Vec<u8>>,
}

/// Something that a sheet keeps under a name.
#[derive(Clone, Debug)]
pub enum ItemToEquip {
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
    Set { name: Typed, value: Typed, scope: Option<SettingScope> },
    Reset { name: Typed, scope: Option<SettingScope> },
}

#[derive(Clone, Debug)]
pub enum OrdersRequest {
    Autoroll(bool),
    Give { duty: OrderKind, input: Box<ActionInput>, requirements: Option<Typed> },
    Show,
    Clear,
}

impl Request {
    /// Whether it changes nothing, and so need not wait for other commands or hold them up.
    pub fn only_looks(&self) -> bool {
        match self {
            Self::Odds(_)
            | Self::Log(_)
            | Self::Recap { .. }
            | Self::Book(_)
            | Self::Help { .. } => true,
            Self::Press(press) => {
                matches!(press, Press::Log(_) | Press::Details { .. } | Press::Help(_))
            }
            // An import only plans. What it has planned is stored by another request.
            Self::Character(request) => {
                matches!(request, CharacterRequest::Export { .. } | CharacterRequest::Import { .. })
            }
            Self::Game(GameRequest::Add(upload)) => matches!(upload, CheckedGameFile::Faulty(_)),
            Self::Game(request) => {
                matches!(request, GameRequest::List | GameRequest::Show(_) | GameRequest::Export(_))
            }
            _ => false,
        }
    }

    /// Whether it may be long work.
    pub fn is_slow(&self) -> bool {
        self.only_looks() || matches!(self, Self::Privacy(_) | Self::Press(Press::Forget))
    }

    pub fn may_open_a_conflict(&self) -> bool {
        matches!(
            self,
            Self::Conflict(ConflictRequest::Start(_))
                | Self::Scene(SceneRequest::Start { .. })
                | Self::Press(Press::Quarrel { .. } | Press::Start(_))
        )
    }

    /// How large it may leave a table's record. Whatever moves a turn on or takes something away
    /// has no limit.
    pub fn largest_record(&self) -> Option<usize> {
        if self.may_add_a_sheet_to_the_table() {
            return Some(LARGEST_TABLE_FOR_SHEETS);
        }
        match self {
            Self::Act(_)
            | Self::Orders { .. }
            | Self::Press(Press::Draft { .. })
            | Self::Ruling(Ruling::Effect { .. }) => Some(LARGEST_TABLE),
            _ => None,
        }
    }

    /// Whether it may put a sheet in the table's record, or make one larger that is there.
    fn may_add_a_sheet_to_the_table(&self) -> bool {
        use ConflictRequest::{Add, Begin, Join};
        match self {
            Self::Conflict(Join { .. } | Add(_) | Begin(_))
            | Self::Press(Press::Join(_) | Press::JoinAs { .. } | Press::Begin(_))
            | Self::Gm(GmRequest::Call { .. })
            | Self::Character(CharacterRequest::Edit { .. } | CharacterRequest::Equip { .. }) => {
                true
            }
            Self::Act(form) => form.intent == Intent::Oppose,
            // A roll against anything but a number opposes a character.
            Self::Roll(RollCommand { against: Some(against), .. }) => difficulty(against).is_none(),
            _ => false,
        }
    }

    /// Whether it may add to the caller's own sheets and encounters.
    pub fn adds_to_what_is_kept(&self) -> bool {
        use CharacterRequest::{Create, Edit, Equip};
        matches!(
            self,
            Self::Character(Create { .. } | Edit { .. } | Equip { .. })
                | Self::Press(Press::Import(_) | Press::Accept(_) | Press::JoinAs { .. })
                | Self::Conflict(ConflictRequest::Save { .. })
        )
    }

    /// Whether it is one of the `/gm` commands, which step in even before a conflict has begun.
    pub fn is_a_gms_tool(&self) -> bool {
        matches!(
            self,
            Self::Gm(_)
                | Self::Press(Press::Undo(_))
                | Self::Ruling(
                    Ruling::Adjust { .. }
                        | Ruling::Damage { .. }
                        | Ruling::Effect { .. }
                        | Ruling::Permit { .. }
                        | Ruling::Range { .. }
                        | Ruling::Resolve
                        | Ruling::Trigger { .. }
                )
        )
    }

    /// Whether, coming from the GM of a conflict under way, it changes what the rules had settled.
    pub fn is_a_ruling(&self) -> bool {
        match self {
            Self::Gm(GmRequest::Call { .. } | GmRequest::Share { .. } | GmRequest::Claim)
            | Self::Map(MapRequest::Show)
            | Self::Ruling(Ruling::Pause | Ruling::BreakDown) => false,
            Self::Gm(_)
            | Self::Map(_)
            | Self::Ruling(_)
            | Self::Character(_)
            | Self::Settings(_)
            | Self::Conflict(ConflictRequest::Remove { .. })
            | Self::Press(Press::Undo(_)) => true,
            _ => false,
        }
    }
}

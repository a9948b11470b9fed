//! Why a command stopped. The rules have their own refusals; these are the table's.

use super::game_denial::GameDenial;
use super::limit::Limit;
use crate::files::RosterError;
use crate::table::prelude::*;
use crate::text::{Miss, TextError, listed, listed_or};

pub type Result<T = (), E = Denial> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Denial {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Rules(#[from] Refusal),
    #[error(transparent)]
    Miss(#[from] Miss),
    #[error(transparent)]
    Text(#[from] TextError),
    #[error(transparent)]
    Roster(#[from] RosterError),
    #[error(transparent)]
    Limit(#[from] Limit),
    #[error(transparent)]
    Game(#[from] GameDenial),
    #[error(
        "That preview is out of date, so nothing was imported. `/character import` the file again."
    )]
    StaleImport,
    #[error("Someone is already playing {0} here. Press **Join** again for those who are left.")]
    Claimed(Typed),
    #[error("A GM can mark only a player as away. Choose a person who plays at your table.")]
    NotAPlayer,
    #[error("You have not marked {0} as away. An absence of their own is theirs to end.")]
    NotMarkedAway(UserId),
    #[error(
        "That could be one name or several. For one, put it in quotation marks: “{0}”. For several, give {1}"
    )]
    OneOrSeveral(Typed, Typed),
    #[error("Give one count for each name, of 1 or more: either after the name, or in `count`.")]
    WhichCount,
    #[error("Name those who leave, or their team. To stop altogether, use `/conflict end`.")]
    RemovesEveryone,
    #[error("That date could be {0} or {1}. Give one of those.")]
    WhichDate(String, String),
    #[error("You have no characters on this server. `/character create` makes one.")]
    NothingToExport,
    #[error(
        "You can keep at most {0} encounters on one server. `/conflict save` with `remove` makes room."
    )]
    TooManyEncounters(usize),
    #[error("{0} is a {2} of {1}. Leave `kind` and `system` out.")]
    OtherEncounter(Name, GameId, ModeId),

    #[error("Only the GM can do that, and here that is {}. Ask them.", listed_or(.0))]
    NotGm(Vec<UserId>),
    #[error(
        "Only the GM can do that, and this channel has none. `/conflict start` or `/gm claim` makes you its GM."
    )]
    NoGm,
    #[error("A GM here must have the role {0}. Someone with Manage Server can give it.")]
    NeedsRole(RoleId),
    #[error(
        "A conflict, a scene or a campaign is running here. Taking it over needs Manage Server; or its GM can `/gm share` it with you."
    )]
    Takeover,
    #[error("{0} is already a GM here. `remove:True` takes them off.")]
    AlreadyGm(UserId),
    #[error("{0} is not a GM here. Leave `remove` out to make them one.")]
    NotAGm(UserId),
    #[error("A channel keeps at least one GM. `/gm share` it with someone else first.")]
    LastGm,
    #[error("A channel can have at most {0} GMs. `/gm share` with `remove` makes room.")]
    TooManyGms(usize),
    #[error(
        "The GM has barred you from this table, so you can do nothing here that others would see. Ask them to lift it."
    )]
    Barred,
    #[error(
        "Discord does not let you send messages here, so I can post nothing for you. **Details** and **Status** still work."
    )]
    Muted,
    #[error("{0} is already barred here. `remove:True` lifts that.")]
    AlreadyBarred(UserId),
    #[error("{0} is not barred here. Leave `remove` out to bar them.")]
    NotBarred(UserId),
    #[error("{0} is a GM here. `/gm share` with `remove` takes them off first.")]
    BarsAGm(UserId),
    #[error("A table can bar at most {0} members. A moderator can keep more out of the channel.")]
    TooManyBarred(usize),
    #[error(
        "While something is being played here, only those in it can oppose or assist anyone, or change a track. `/conflict join` or `/campaign join` asks to take part."
    )]
    Onlooker,
    #[error(
        "This table's own posts are waiting to go out. Try again in a moment, or in another channel."
    )]
    Crowded,
    #[error("A bot cannot be a GM. Choose a person.")]
    BotGm,
    #[error("I could not post the turn summaries here. Give me {} in this channel, then start again.", listed(.0))]
    BotLacks(Vec<&'static str>),

    #[error("A command with a secret in it is posted apart from its reply, and I cannot post here. Give me {} in this channel.", listed(.0))]
    CannotPost(Vec<&'static str>),
    #[error("I could not post the map here. Give me Attach Files in this channel, then try again.")]
    CannotAttach,
    #[error(
        "“{0}” is neither a whole number nor a character at this table. Where there is a GM, one plain name with no sheet is theirs to play."
    )]
    NoOpposer(Typed),
    #[error(
        "To oppose or assist someone takes one open roll of the game's own. Give `stat` and either a character in `against` or one in `assist`, without `dice` or `secret`."
    )]
    NotASkillRoll,

    #[error("Several characters have that name. Type the one that you mean: {}.", listed_or(.0))]
    Namesakes(Vec<String>),
    #[error(
        "{0}'s sheet is not yours to change until their player has played them at your table, and in this conflict if they are in it. Ask them to join or act."
    )]
    NotEntrusted(Name),
    #[error("{0} For someone who does not play here, give `owner` too.")]
    NotHere(Miss),
    #[error("{0} has no active character on this server. Give `name` too.")]
    NoneOfTheirs(UserId),
    #[error("{0} is not your character. Leave `as` out to act as your own.")]
    NotYours(Name),
    #[error("Only {0}'s player or the GM can take them out of the conflict. Ask one of them.")]
    NotYoursToRemove(Name),
    #[error("You have no character in this conflict. `/conflict join` brings yours in.")]
    NotPlaying,
    #[error(
        "You have no active character. Make one with `/character create`, or choose one with `/character use`."
    )]
    NoCharacter,
    #[error(
        "You already have a character called {0} on this server. Rename one of them, or `/character edit` the one that you have."
    )]
    Duplicate(Typed),
    #[error("You can keep at most {0} characters on one server. `/character delete` makes room.")]
    TooManyCharacters(usize),
    #[error("{0} is in this channel's conflict. `/conflict remove` them first.")]
    InConflict(Name),
    #[error("That changes nothing. The sheet is already like that, as `/character show` shows.")]
    NoEdit,

    #[error(
        "That is out of date, so nothing was changed. `/conflict status` has buttons for what is owed now."
    )]
    Stale,
    #[error(
        "You owe nothing that this button is for. {0} `/help` has buttons for what you can do now."
    )]
    NotOwed(String),
    #[error(
        "Declare first, with `/declare`; the roll follows from that. For a roll on the side, give `dice` or `stat`."
    )]
    DeclareFirst,
    #[error("It is not time to roll yet. {0} For a roll on the side, give `dice` or `stat`.")]
    NotYet(String),
    #[error(
        "The roll that you owe was fixed when it was declared, so send `/roll` with no options. For a roll on the side, give `dice` or `stat`."
    )]
    Frozen,
    #[error(
        "{0} is a player's character, and only an NPC can be an object or unseen. `/gm effect` gives anyone Hidden."
    )]
    NotAnNpc(Name),
    #[error("You owe no roll here. For a roll on the side, give `dice` or `stat`.")]
    NoRollOwed,
    #[error("You have no attack or opposed roll to answer here. `/todo` lists what you owe.")]
    NothingToAnswer,
    #[error(
        "There is nothing left to choose from this turn. **Start over** changes what is declared."
    )]
    NothingToChoose,
    #[error("Nothing is owed here now. `/say` posts in character at any time.")]
    NothingOwed,
    #[error(
        "Only the GM can speak as the Narrator, or as someone who has no sheet. `/gm claim` makes you the GM of a quiet channel."
    )]
    NotTheNarrator,
    #[error(
        "Someone else here is called {0}. Use another character, or rename yours with `/character edit`."
    )]
    SpeaksAsAnother(Name),
    #[error(
        "That file is no picture that I can read, so nothing was changed. A portrait is a PNG, JPEG, WebP or GIF."
    )]
    NoPicture,
    #[error("A character has one picture. Give `portrait` or `avatar`, and not both.")]
    TwoPictures,
    #[error(
        "There is no campaign here. A GM makes one with `/campaign create`, or brings this channel into one with `/campaign link`."
    )]
    NoCampaign,
    #[error(
        "This channel is already part of **{0}**. Its GM can `/campaign end` it; or use another channel."
    )]
    CampaignOn(Name),
    #[error(
        "Another GM is running **{0}** in this channel. Wait until it ends, or ask someone with Manage Server."
    )]
    AnothersChannel(Name),
    #[error(
        "This channel is run by {}, so only they or Manage Server can make it part of a campaign. If they have finished with it, `/gm claim` it first.",
        listed(.0)
    )]
    AnothersQuietChannel(Vec<UserId>),
    #[error(
        "This thread is run by {}, and is no part of the campaign around it. They or Manage Server can bring it in with `/campaign link`.",
        listed(.0)
    )]
    KeptApart(Vec<UserId>),
    #[error("The GMs of **{0}** would take this thread over. End what is being played here first.")]
    EndBeforeLinking(Name),
    #[error(
        "You already run a campaign called {0} on this server. Choose another name, or `/campaign link` this channel to it."
    )]
    CampaignNameTaken(Name),
    #[error("A campaign can have at most {0} channels. `/campaign link` with `remove` makes room.")]
    TooManyLinks(usize),
    #[error(
        "This channel is not one that was linked to **{0}**. `/campaign end` closes the whole campaign."
    )]
    NotLinked(Name),
    #[error("A party can have at most {0} members. `/campaign leave` makes room.")]
    PartyFull(usize),
    #[error(
        "{0} is already in the party, or waits for the GM's word. `/campaign show` lists the party."
    )]
    AlreadyInTheParty(Name),
    #[error(
        "{0} is an NPC, and a party is made of players' characters. `/say` with `as` gives an NPC a voice."
    )]
    NpcInTheParty(Name),
    #[error("You have no character in this party. `/campaign join` brings yours in.")]
    NotInTheParty,
    #[error("The party has nobody in it yet. Players come in with `/campaign join`.")]
    NoParty,
    #[error("You have several characters in this party. Say which: {}.", listed_or(.0))]
    WhichOfYours(Vec<Name>),
    #[error("The party of **{1}** already has {0}. Choose a name that tells the two apart.")]
    NameInTheParty(Typed, Name),
    #[error("{0} is in the party of **{1}**. `/campaign leave` there first.")]
    InTheParty(Name, Name),
    #[error("Only {0}'s player or the GM can do that. Ask one of them.")]
    NotYourMember(Name),
    #[error("Choose another person than the one who plays {0} now.")]
    BadHeir(Name),
    #[error("Outside a campaign, say whom the scene is for with `who`.")]
    SceneForWhom,
    #[error(
        "This thread is private, so say whom the scene is for with `who`. Their players are pinged, which brings them in."
    )]
    PrivateSceneForWhom,
    #[error("{0} has no player, and so no post to make. The GM speaks for NPCs with `/say`.")]
    NoPlayer(Name),
    #[error(
        "The story is for the campaign's GMs and players. `/log` has what was played in this channel."
    )]
    NotTheirStory,
    #[error("There is no story to tell yet. `/say` or `/scene start` begins one.")]
    NoStory,
    #[error("A campaign can have at most {0} tracks. `/track remove` makes room.")]
    TooManyTracks(usize),
    #[error(
        "A player can give one character {0} tracks, and all of theirs {1}, counting those who have left the party. `/track remove` makes room, or the GM can make it for you."
    )]
    TooManyOwnTracks(usize, usize),
    #[error(
        "Only the GM can change the table's own tracks or keep a secret one. Name your character in `for`."
    )]
    NotYourTrack,
    #[error("{0} has no track called {1}. Say whose with `for`, or make it with `/track set`.")]
    NoSuchTrack(String, Typed),
    #[error("{0} has only {2} in {1}. Give that much or less.")]
    NotEnough(String, Name, i64),
    #[error("{0} has room for only {2} more in {1}. Give that much or less.")]
    NoRoom(String, Name, i64),
    #[error("With a `max` of {0}, the value must be from 0 to {0}.")]
    PastItsMax(i64),
    #[error("Name one character. `/gm damage` takes several.")]
    OneAtATime,
    #[error("That would leave the track as it is. `/track show` has its value.")]
    TrackUnchanged,
    #[error("There is no GM here to whisper to. Name characters in `to`.")]
    NoGmToHear,
    #[error(
        "The GM has a character called {0}, and so has a player. Whisper to “GM” for the GM's{1}."
    )]
    HearerInDoubt(Name, String),
    #[error(
        "That is not your message. Use it on one that you wrote, or that a proxy bot posted under your character's name."
    )]
    NotYourMessage,
    #[error("That message has no text to use. Choose one with words in it, or use `/say`.")]
    NoText,
    #[error(
        "There are no words of yours in that message. **Edit post** works on what you wrote with `/say`, **Write** or `description`."
    )]
    NothingToMend,
    #[error(
        "That message is not in my log: the host has restored an earlier backup, or I have posted it again further down. `/say` posts your words anew."
    )]
    LostPost,
    #[error(
        "Mending a post cannot add, drop or change its inline rolls. {0} For another roll, make a new post."
    )]
    RollsAreFixed(String),
    #[error(
        "With those words the post would no longer fit in one message. Put the rest in a new post with `/say`."
    )]
    TooLongToMend,
    #[error(
        "Only the GM can see a hidden roll, and only the roller and the GM a secret one. Ask them what it showed."
    )]
    Secret,
    #[error(
        "Those words are for their author, those whom they name, and the GM. Ask their author to whisper to you too."
    )]
    NotForThem,
    #[error(
        "A roll goes by its number, such as `12`, and “{0}” is not one. The suggestions list the latest."
    )]
    RollNumber(Typed),
    #[error(
        "There is nothing to undo. Undo reaches back {0} steps or to the start of the last round, within the latest conflict. `/gm adjust` changes any number."
    )]
    NothingToUndo(u32),
    /// With the first entry of the step.
    #[error("{}", markdown(why.clone()))]
    InTheWay { why: Remark, step: LogNumber },
    #[error(
        "{0} has been healed since that roll, outside its conflict, so I cannot tell what a different result would have left. Nothing was changed. `/gm adjust` moves any number."
    )]
    HealedSince(Name),
    #[error("That roll is a secret from before you took over, so it is not yours to correct.")]
    EarlierGmsSecret,

    #[error("`{name}` cannot be “{typed}”. It takes {}.", markdown(expected.clone()))]
    BadValue { name: &'static str, typed: Typed, expected: Remark },
    #[error(
        "Ask about a roll, with `dice`, `stat` and `against`, or about an action, with `action`, `target` and `with`, but not both."
    )]
    OddsOfBoth,
    #[error("Say which `action` you mean. You have no roll coming.")]
    OddsOfNothing,
    #[error("Only a character has a `defence`. Name one in `against`, or leave it out.")]
    NobodyDefends,
    #[error("There is no NPC here to give orders to. `/conflict add` one first.")]
    NoNpcs,
    #[error("You play several characters here. Say whose orders with `as`.")]
    WhoseOrders,
    #[error("No deadline is running here. The setting `deadline` gives the table one.")]
    NoDeadline,
    #[error("Only another person can cover for you. Choose one, or leave `cover` out.")]
    BadCover,
    #[error("You are not marked as away. Leave `back` out to say that you will be.")]
    NotAway,
    #[error("`back` ends your absence, so it takes no `for` or `cover`.")]
    AwayAndBack,
    #[error("{0}'s orders are for their player and the GM. Leave `as` out to see your own.")]
    NotYourOrders(Name),
    #[error("Resetting a table needs Manage Server. A GM can `/conflict end` or `/gm undo`.")]
    NotTheirsToReset,
    #[error("This table has been played at since, so nothing was reset. `/gm reset` asks again.")]
    StaleReset,
    #[error(
        "Changing that needs Manage Server. Ask a moderator, or leave `scope` out to change only this channel."
    )]
    NeedsManageServer,
    #[error(
        "Changing a channel's settings needs its GM, or Manage Server. Where no conflict, scene or campaign is running, `/gm claim` makes you the GM."
    )]
    NotTheirSettings,
    #[error("This is not a thread. Leave `scope` out to mean this channel.")]
    NotAThread,
}

impl Denial {
    /// What would work instead.
    pub fn buttons(&self) -> Vec<Button> {
        match self {
            Self::InTheWay { step, .. } => vec![Button::main("Undo anyway", Press::Undo(*step))],
            _ => Vec::new(),
        }
    }
}

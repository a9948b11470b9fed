//! What a command says in reply, where that is no fact of play: its sentences, titles, headings,
//! and the labels of its buttons and forms.

use super::Markdown;
use crate::ids::{ChannelId, UserId};
use crate::report::{markdown, plain};
use crate::rules::model::fact::{Remark, Value, worded};
use crate::rules::model::spec::{GameId, Term};
use crate::text::{Name, Typed};

worded! {
    "reply": pub enum ReplyText {
        // `/campaign show`
        CampaignOverview { game: GameId, channels: Vec<ChannelId>, gms: Remark },
        PartyHeading,
        PartyMember { name: Name, player: UserId, condition: Vec<Value> },
        EmptyParty,
        BeingPlayedHeading,
        BeingPlayedIn { name: Name, channel: ChannelId },

        // `/campaign export`
        StoryFile { part: Option<usize>, parts: usize, secrets: Markdown },
        StoryGoesOn(place: i64),

        // Joining the party, and `/character give`
        JoinThePartyButton,
        PermitButton(name: Name),
        RefuseButton(name: Name),
        AcceptButton,
        OfferedToAnother { name: Name, player: UserId },

        // Joining with no character
        WhoWillYouPlayTitle,
        ReadyMadeCharacter { name: Name, about: Option<Typed>, stats: Typed, weapon: Option<Name> },
        NoActiveCharacter { game: GameId, is_for_a_conflict: bool },
        MakeMyOwnButton,
        NewCharacterFormTitle(game: GameId),
        NewCharacterFormLabel,
        StartsWithAWeapon(weapon: Term),

        // `/character`
        SheetIntroduction { game: GameId, is_npc: bool, owner: UserId, note: Option<Remark> },
        CharacterSaved,
        NpcSaved,
        EditSaved,
        EditSavedButNotHere,
        CharacterDeleted,
        NowActive(name: Typed),
        CharactersTitle,
        CharacterListed { name: Typed, is_npc: bool, is_active: bool },
        NoCharactersYet,

        // `/character import` and `/character export`
        ImportPreviewTitle,
        PreviewInTheFile,
        ImportSkips(parts: Markdown),
        AnothersPortrait(name: Name),
        ImportTotals { created: usize, changed: usize, unchanged: usize },
        ImportButton,
        NothingToImport(skipped: Option<Remark>),
        Imported { created: usize, changed: usize, made_active: Option<Name> },
        RosterExported(count: usize),
        RosterTooLargeToImport(count: usize),
        LeftOutOfTheRoster(names: Vec<Name>),

        // `/conflict`
        NewNpcOrAPlayers(name: Typed),
        NewNpcOrAnEntry { name: Typed, entry: Term },
        NewNpcOrATypo { name: Typed, saved: Typed },
        TurnOrderTitle,
        EncounterSaved { name: Name, replaces_one: bool, contents: Remark },
        EncounterDeleted(name: Typed),

        // `/declare`, `/roll` and `/odds`
        FiledAction { whose: Option<Name>, action: Remark },
        SameAgainFormLabel,
        RolledOnTheSide,
        ChanceOf { outcome: Markdown, chance: Markdown },

        // Details
        DetailsTitle,
        EarlierDetailsInTheLog,
        DetailsInTheFile,

        // `/game`
        GameAddedTitle(game: GameId),
        GameIsNew,
        GameReplaced,
        GameWaitsTitle(game: GameId),
        LostNumbers(names: Vec<Term>),
        LostTracks(names: Vec<Term>),
        LostWeaponFields(names: Vec<Term>),
        LostEntries(names: Vec<Term>),
        LostEffects(names: Vec<Term>),
        HowToKeepWhatIsLost,
        AddAnywayButton,
        GameOddsHeading,
        FaultyGameTitle(count: usize),
        GamesTitle,
        BundledGamesHeading,
        ServersGamesHeading,
        GameListed { game: GameId, adder: Option<UserId> },
        NoGamesYet,
        GameExported(game: GameId),
        GameIsInUse { game: GameId, uses: Markdown, consequences: Remark },
        WhatRemovingAGameDoes,
        RemoveAnywayButton,
        GameRemoved(game: GameId),

        // The items in a list of what uses a game
        UsedByConflicts(count: u32),
        UsedByCharacters(count: u32),
        UsedByEncounters(count: u32),
        UsedBySettings(places: Vec<Value>),
        ThisServer,
        MorePlaces(count: usize),

        // `/gm reset`
        WhatAResetClears,
        ResetButton,
        HoldsPictures { user: UserId, kilobytes: i64 },
        HoldsAGame { user: UserId, game: GameId, uses: Markdown },
        HoldsAnUnusedGame { user: UserId, game: GameId },
        HoldsNothing(user: UserId),
        DeletePicturesButton,
        RemoveGamesButton,
        PicturesCleared(user: UserId),
        GamesCleared(user: UserId),

        // `/help` in a conflict
        GuideTitle,
        ConflictGathers { name: Name, game: GameId },
        ConflictUnderWay { name: Name, awaited: Markdown },
        TipJoin,
        TipRequestWaits,
        TipAddAndBegin,
        TipYouAreIn,
        TipYouAreAwaited,
        TipYouOweNothing,
        TipOrdersAndAway,
        TipNextAndUndo,
        TipSayAndRollOnTheSide,
        JoinButton,
        BeginButton,

        // `/help` outside a conflict
        SceneIsOn { name: Name, awaited: Markdown },
        PartOfACampaign { name: Name, game: GameId },
        NothingIsOn(game: GameId),
        TipTryAFight,
        TipStart,
        TipStartingReplacesTheGm,
        TipCreateACampaign,
        TipJoinTheParty,
        TipRecap,
        TipCreateACharacter(stats: Option<Typed>),
        TipSayAndRoll,
        StartEncounterButton(encounter: Name),

        // `/help topic`, and the menu of topics
        GameRulesButton(game: GameId),
        UsingTheBotButton,
        PickATopic,
        MoreTopicsButton,
        AlsoInHeading,
        SettingHere { setting: Markdown, value: Markdown },
        SettingHereInBrackets { setting: Markdown, value: Markdown },

        // `/log`
        LogTitle { subject: Value, round: Option<u32>, character: Option<Typed> },
        WholeLogTitle,
        LogEntry {
            seconds: i64,
            round: Option<u32>,
            marks: Vec<Markdown>,
            link: Option<Markdown>,
            text: Markdown,
        },
        NothingInTheLog,
        OlderButton,
        NewestButton,

        // `/orders`, and the offers of one
        OrdersTitle(whose: Typed),
        OwnOrdersHeading(npc: Name),
        NoOrders,
        OrdersOfACopy,
        OrdersWithNoDeadline,
        AutorollButton,
        KeepDefenceButton,
        KeepFallbackButton,

        // `/privacy`
        YourDataTitle,
        DataKept { servers: usize, characters: usize, channels: usize },
        PrivacyCommands,
        ExportIsWhole,
        ExportIsPartial,
        ExportTooLarge,
        WhatErasureDeletes,
        DeleteMyDataButton,
        DataErased,
        ErasureFailed,

        // `/recap`
        RecapTitle,
        UnreadTitle,
        EarlierPosts { are_more: bool, posts: usize },
        InChannelHeading(channel: ChannelId),
        Dateline { seconds: i64, link: Option<Markdown> },
        NothingHasHappened,

        // `/say`, `/whisper`, and mending a post
        AsWhom,
        ProseFormLabel,
        AdoptedAgain,
        OrWhisperByNumber { name: Typed, number: i64 },
        WhichPart,
        PartButton { speaker: Name, opening: String },
        MendingFormLabel,
        Mended,
        RollsToKeep(rolls: Vec<String>),
        NoRollsToKeep,

        // `/settings`
        SettingsTitle,
        SettingListed { name: Markdown, value: Remark, about: Markdown },

        // `/todo`
        TodoTitle,
        OwedAtATable {
            playing: Option<Name>,
            is_paused: bool,
            channel: ChannelId,
            link: Option<Markdown>,
            debts: Markdown,
            deadline: Option<Markdown>,
        },
        AwaitedOutOfSight(channel: ChannelId),
        DamagedTable(channel: ChannelId),
        NothingToDo,

        // `/track`
        TracksTitle,
        TracksOf { holder: Markdown, tracks: Vec<Remark> },
        TrackListed { name: Name, value: Remark, is_secret: bool },
        TheTable,
        NoTracksYet,

        // Beside a suggestion
        WaitingNote,
        OpenOfferNote(name: Name),
    }
}

impl ReplyText {
    /// For where Discord shows no Markdown, as on a button or a form.
    pub fn plain(self) -> String {
        plain(&self.into())
    }
}

/// For a denial that quotes one of these.
impl From<ReplyText> for Markdown {
    fn from(text: ReplyText) -> Self {
        Self(markdown(text))
    }
}

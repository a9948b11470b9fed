//! The words that frame a table's posts: prompts, boards, buttons, pages and books.

use super::Markdown;
use crate::ids::{ChannelId, RollNumber, UserId};
use crate::report::plain;
use crate::rules::model::fact::{Value, worded};
use crate::rules::model::spec::Term;
use crate::text::{Name, Typed};

worded! {
    "post": pub enum PostText {
        // What is next
        NextHeading(turn: Value),
        WaitingToBegin,
        OfferButton { name: Option<Name>, choice: Term, roll: Option<RollNumber> },
        StillOpen,
        HasAChoice { name: Name, choices: Vec<Term> },
        ChangedByAChoice,
        AnyoneCanAct,
        WaitingOnTheGm,
        WaitingOn(clauses: Vec<PostText>),
        ToDeclare(declarers: Vec<PostText>),
        Declarer { name: Name, left: Option<Value> },
        ToRoll(names: Vec<Name>),
        ToDefend { names: Vec<Name>, attackers: Vec<Name> },
        ToPost(names: Vec<Name>),
        GmToPost,
        ToOppose(names: Vec<Name>),
        GmToRule(matters: Vec<PostText>),
        Matter { name: Name, matter: String },
        GmToEndTheTurn(holders: Vec<Name>),
        Deadline { names: Vec<Name>, time: Markdown },
        Paused,

        // Buttons
        JoinButton,
        BeginButton,
        SameAgainButton,
        OtherActionButton,
        StartOverButton,
        FireButton(holder: Name),
        EndTurnButton,
        RollButton(name: Option<Name>),
        RollForNpcsButton,
        DefendButton,
        WaiveButton,
        PermitButton(matter: Value),
        RefuseButton(matter: Value),
        PermitAllButton,
        EscalateButton,
        WriteButton,
        StatusButton,
        DetailsButton,
        MoreButton,
        ReadButton,
        RevealButton,
        UndoAnywayButton,

        // Menus and forms
        MenuPrompt { who: Option<Typed>, question: Markdown, ticked: Vec<Typed> },
        PreviousPageButton,
        NextPageButton,
        ContinueButton,
        FormTitle { who: Option<Typed>, question: String },
        DestinationLabel,
        NameOfWhatIsMadeLabel,
        DescriptionLabel,

        // For a command's sender alone
        Done,
        WordsAreIn,
        RestIsUnderDetails,
        ButtonsAreYours,
        OffersAnOrder,
        WordsToUseAgain,
        Namesake { label: Typed, owner: UserId },
        NothingDoneThere { channel: ChannelId, reason: Markdown },
        AsForTheOthers(reason: Markdown),
        OnlyGmIsAway,

        // Posts that are too long, or cannot be sent
        PanelContinued(heading: Markdown),
        TooMuchToPost,
        PostWasBlocked,
        PostsAreHeldUp(advice: Markdown),

        // Boards
        LastSummary(link: Markdown),
        SceneCast(names: Vec<Name>),
        SceneIsOver,
        SceneGoesOnAfter(conflict: Name),

        // The log, and its files
        UndoneMark,
        CorrectedMark,
        SupersededMark,
        RulingMark,
        SecretMark,
        PublicEdition,
        EditionWithSecrets,
        TranscriptOpening(title: Markdown),
        TranscriptRound(round: u32),
        BookPart(number: usize),
        BookContents,
        ChapterTitle { name: Option<Typed>, is_continued: bool },
        CountOfRolls(count: usize),
    }
}

impl PostText {
    /// The words for a place that shows no Markdown, such as a button.
    pub fn plain(self) -> String {
        plain(&self.into())
    }
}

//! `/help` with no topic: what this person can do here now, and a short way into the manual.

use serde::{Deserialize, Serialize};

use super::help::{Contents, contents, show_help};
use super::party;
use super::ready_made::{example_stats, ready_made_of};
use crate::report::markdown;
use crate::report::messages::Markdown;
use crate::report::messages::reply::ReplyText;
use crate::rules::model::spec::{GameId, ReadyMadeEncounter};
use crate::rules::model::state::{Conflict, Debt};
use crate::table::error::Result;
use crate::table::input::press::Press;
use crate::table::open::{OpenTable, Reply};
use crate::table::output::controls::Button;
use crate::table::output::post::Post;
use crate::table::output::prompt;
use crate::text::Typed;

/// With **More topics**, they make two rows of buttons.
const TOPICS_IN_A_MENU: usize = 9;
/// Sections of the manual.
const FIRST_TOPICS: [&str; 3] = ["Quick start", "Taking a turn", "Dice"];

/// Where a button of the help leads.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum HelpPage {
    Topic(Typed),
    /// The topics after so many. The game's own come first.
    Menu(usize),
}

pub fn show_first_page(table: &OpenTable) -> Result<Reply> {
    let rules = table.rules()?;
    let game = &rules.spec.id;
    let mut guidance = match table.conflict() {
        Ok(conflict) => in_a_conflict(table, conflict),
        Err(_) => outside_a_conflict(table, game),
    };

    let first_shared_topic = contents(rules.game).of_the_game.len();
    guidance.buttons.extend(FIRST_TOPICS.map(topic_button));
    guidance.buttons.extend([
        Button::other(ReplyText::GameRulesButton(game.clone()).plain(), menu_from(0)),
        Button::other(ReplyText::UsingTheBotButton.plain(), menu_from(first_shared_topic)),
    ]);

    let Guidance { lines, buttons } = guidance;
    Ok(Reply::Private(Post { buttons, ..Post::titled(markdown(ReplyText::GuideTitle), lines) }))
}

pub fn show_page(table: &OpenTable, page: HelpPage) -> Result<Reply> {
    match page {
        HelpPage::Topic(name) => show_help(table, name),
        HelpPage::Menu(skipped) => show_menu(table, skipped),
    }
}

fn show_menu(table: &OpenTable, skipped: usize) -> Result<Reply> {
    let Contents { of_the_game, shared } = contents(table.rules()?.game);
    let topics: Vec<String> = of_the_game.into_iter().chain(shared).skip(skipped).collect();

    let mut buttons: Vec<Button> =
        topics.iter().take(TOPICS_IN_A_MENU).map(|topic| topic_button(topic)).collect();
    if topics.len() > TOPICS_IN_A_MENU {
        let next_menu = menu_from(skipped + TOPICS_IN_A_MENU);
        buttons.push(Button::main(ReplyText::MoreTopicsButton.plain(), next_menu));
    }
    Ok(Reply::Private(Post { buttons, ..Post::plain(markdown(ReplyText::PickATopic)) }))
}

fn topic_button(name: &str) -> Button {
    Button::other(name, Press::Help(HelpPage::Topic(name.into())))
}

fn menu_from(skipped: usize) -> Press {
    Press::Help(HelpPage::Menu(skipped))
}

/// A line on what is being played, a list of tips, and the buttons that the tips speak of.
struct Guidance {
    lines: Vec<String>,
    buttons: Vec<Button>,
}

impl Guidance {
    fn opening_with(first_line: ReplyText) -> Self {
        Self { lines: vec![markdown(first_line)], buttons: Vec::new() }
    }

    fn tip(&mut self, tip: ReplyText) {
        self.lines.push(format!("- {}", markdown(tip)));
    }
}

fn buttons_for_debts(table: &OpenTable, own_debts: &[Debt]) -> Vec<Button> {
    let mut post = Post::default();
    if !own_debts.is_empty() {
        prompt::add_for_the_sender(&mut post, table, own_debts);
    }
    post.buttons
}

fn in_a_conflict(table: &OpenTable, conflict: &Conflict) -> Guidance {
    let is_gm = table.is_gm();
    let is_gathering = conflict.is_gathering();
    let is_a_player = !is_gm && !table.own_actors().is_empty();
    let is_asking = conflict.petitions.iter().any(|asked| asked.is_from(table.caller.user, &[]));
    let own_debts = table.own_debts();

    let name = conflict.name.clone();
    let mut guidance = Guidance::opening_with(if is_gathering {
        ReplyText::ConflictGathers { name, game: conflict.game_id.clone() }
    } else {
        ReplyText::ConflictUnderWay { name, awaited: Markdown(prompt::what_is_awaited(table)) }
    });
    guidance.buttons = buttons_for_debts(table, &own_debts);

    if is_asking {
        guidance.tip(ReplyText::TipRequestWaits);
    } else if !is_gm && !is_a_player {
        guidance.tip(ReplyText::TipJoin);
        guidance
            .buttons
            .push(Button::main(ReplyText::JoinButton.plain(), Press::Join(conflict.ticket)));
    }
    if is_gathering && is_gm {
        guidance.tip(ReplyText::TipAddAndBegin);
        guidance
            .buttons
            .push(Button::main(ReplyText::BeginButton.plain(), Press::Begin(conflict.ticket)));
    }
    if is_gathering && is_a_player {
        guidance.tip(ReplyText::TipYouAreIn);
    }
    if !own_debts.is_empty() {
        guidance.tip(ReplyText::TipYouAreAwaited);
    } else if !is_gathering && is_a_player {
        guidance.tip(ReplyText::TipYouOweNothing);
    }
    if is_a_player {
        guidance.tip(ReplyText::TipOrdersAndAway);
    }
    if !is_gathering && is_gm {
        guidance.tip(ReplyText::TipNextAndUndo);
    }
    guidance.tip(ReplyText::TipSayAndRollOnTheSide);
    guidance
}

fn outside_a_conflict(table: &OpenTable, game: &GameId) -> Guidance {
    let is_in_a_scene = table.record.state.ongoing_scene().is_ok();
    let is_an_onlooker = table.is_an_onlooker();
    let own_debts = table.own_debts();

    let mut guidance = Guidance::opening_with(what_is_on(table, game));
    guidance.buttons = buttons_for_debts(table, &own_debts);
    if !own_debts.is_empty() {
        guidance.tip(ReplyText::TipYouAreAwaited);
    } else if is_in_a_scene && !is_an_onlooker {
        guidance.buttons.push(prompt::write_button());
    }

    if !is_in_a_scene && table.campaign.is_none() {
        add_ways_to_start(&mut guidance, table, game);
    } else {
        if table.is_gm() {
            guidance.tip(ReplyText::TipStart);
        }
        if table.campaign.is_some() && is_an_onlooker {
            guidance.tip(ReplyText::TipJoinTheParty);
            guidance.buttons.push(party::join_button());
        }
        guidance.tip(ReplyText::TipRecap);
    }

    guidance.tip(ReplyText::TipCreateACharacter(example_stats(table).ok()));
    guidance.tip(ReplyText::TipSayAndRoll);
    guidance
}

fn what_is_on(table: &OpenTable, game: &GameId) -> ReplyText {
    if let Ok(scene) = table.record.state.ongoing_scene() {
        let awaited = Markdown(prompt::what_is_awaited(table));
        return ReplyText::SceneIsOn { name: scene.name.clone(), awaited };
    }
    match &table.campaign {
        Some(campaign) => {
            ReplyText::PartOfACampaign { name: campaign.name.clone(), game: game.clone() }
        }
        None => ReplyText::NothingIsOn(game.clone()),
    }
}

/// For a channel with no scene and no campaign.
fn add_ways_to_start(guidance: &mut Guidance, table: &OpenTable, game: &GameId) {
    let has_another_gm = !table.is_gm() && !table.record.gms.is_empty();
    if has_another_gm {
        guidance.tip(ReplyText::TipStartingReplacesTheGm);
    } else {
        if let Ok(game) = table.games.get(game)
            && let Some(ReadyMadeEncounter { name: encounter, .. }) =
                ready_made_of(game.spec()).encounters.first()
        {
            guidance.tip(ReplyText::TipTryAFight);
            let label = ReplyText::StartEncounterButton(encounter.clone()).plain();
            guidance.buttons.push(Button::main(label, Press::Start(encounter.as_str().into())));
        }
        guidance.tip(ReplyText::TipStart);
    }
    guidance.tip(ReplyText::TipCreateACampaign);
}

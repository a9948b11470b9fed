//! `/help` with no topic: what this person can do here now, and a short way into the manual.

use serde::{Deserialize, Serialize};

use super::help::{contents, show_help};
use super::party;
use super::ready_made::{StarterSet, example_stats};
use crate::table::output::prompt;
use crate::table::prelude::*;

/// With **More topics**, two rows.
const MENU: usize = 9;
const AWAITED: &str = "It waits for you. The first buttons below do what you owe.";
const FIRST_TOPICS: [&str; 3] = ["Quick start", "Taking a turn", "Dice"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum HelpPage {
    Topic(Typed),
    /// The topics after so many. The game's own come first.
    Menu(usize),
}

fn topic_button(name: &str) -> Button {
    Button::other(name, Press::Help(HelpPage::Topic(name.into())))
}

pub fn show_page(table: &OpenTable, page: HelpPage) -> Result<Reply> {
    let from = match page {
        HelpPage::Topic(name) => return show_help(table, name),
        HelpPage::Menu(from) => from,
    };
    let mut topics = contents(table.rules()?.game).concat().into_iter().skip(from);
    let mut buttons = Vec::from_iter(topics.by_ref().take(MENU).map(|topic| topic_button(&topic)));
    buttons.extend(
        topics
            .next()
            .map(|_| Button::main("More topics", Press::Help(HelpPage::Menu(from + MENU)))),
    );
    let any_word = "Press a topic, or give `/help topic:` any word of the rules.";
    Ok(Reply::Private(Post { buttons, ..Post::plain(any_word) }))
}

pub fn show_first_page(table: &OpenTable) -> Result<Reply> {
    let game = &table.rules()?.spec.id;
    let (lines, mut buttons) = match table.conflict() {
        Ok(conflict) => in_a_conflict(table, conflict),
        Err(_) => outside_a_conflict(table, game),
    };
    buttons.extend(FIRST_TOPICS.map(topic_button));
    buttons
        .push(Button::other(format!("{} rules", game.0.as_str()), Press::Help(HelpPage::Menu(0))));
    buttons.push(Button::other(
        "Using the bot",
        Press::Help(HelpPage::Menu(contents(table.rules()?.game)[0].len())),
    ));
    Ok(Reply::Private(Post { buttons, ..Post::titled("What you can do here", lines) }))
}

type Advice = (Vec<String>, Vec<Button>);

fn items<const N: usize>(first: String, all: [(bool, &str); N]) -> Vec<String> {
    [first]
        .into_iter()
        .chain(all.iter().filter(|it| it.0).map(|it| format!("- {}", it.1)))
        .collect()
}

fn in_a_conflict(table: &OpenTable, conflict: &Conflict) -> Advice {
    let (is_gm, is_gathering) = (table.is_gm(), conflict.is_gathering());
    let (is_in, own) = (!table.own_actors().is_empty(), table.own_debts());
    let is_asking = conflict.petitions.iter().any(|it| it.is_from(table.caller.user, &[]));
    let may_join = !is_in && !is_gm && !is_asking;
    let first = match is_gathering {
        true => format!("**{}** is gathering, in {}.", conflict.name, conflict.game_id),
        false => format!("**{}** is under way. {}", conflict.name, prompt::what_is_awaited(table)),
    };
    let lines = items(
        first,
        [
            (may_join, "Press **Join** to take part. You need no character yet."),
            (is_asking, "Your request to join is waiting for the GM."),
            (
                is_gathering && is_gm,
                "`/conflict add` brings in NPCs. Press **Begin** once the players have joined.",
            ),
            (
                is_gathering && is_in && !is_gm,
                "You are in. You will be pinged when it is your turn.",
            ),
            (!own.is_empty(), AWAITED),
            (
                !is_gathering && !is_gm && is_in && own.is_empty(),
                "You owe nothing now. `/declare` files an action for your next turn, and `/recap` tells what you missed.",
            ),
            (
                is_in && !is_gm,
                "`/orders` lets me act for you, and `/away` says that you will be gone.",
            ),
            (
                !is_gathering && is_gm,
                "`/gm next` stops waiting for whoever is late, and `/gm undo` takes back a step.",
            ),
            (true, "`/say` posts in character, and `/roll dice:2d6` rolls on the side."),
        ],
    );
    let mut post = Post::default();
    if !own.is_empty() {
        prompt::add_for_the_sender(&mut post, table, &own);
    }
    post.buttons.extend(may_join.then(|| Button::main("Join", Press::Join(conflict.ticket))));
    post.buttons.extend(
        (is_gathering && is_gm).then(|| Button::main("Begin", Press::Begin(conflict.ticket))),
    );
    (lines, post.buttons)
}

fn outside_a_conflict(table: &OpenTable, game: &GameId) -> Advice {
    let (scene, campaign) = (table.record.state.scene().ok(), table.campaign.as_ref());
    let first = match (scene, campaign) {
        (Some(it), _) => {
            format!("The scene **{}** is on. {}", it.name, prompt::what_is_awaited(table))
        }
        (_, Some(it)) => format!("This is part of the campaign **{}**, in {game}.", it.name),
        _ => format!(
            "Nothing is being played here. This channel's game is {game}, and `/game list` has the others."
        ),
    };
    let stats = example_stats(table).ok().filter(|it| !it.as_str().is_empty());
    let stats = stats.map(|it| format!(", with `stats` such as {it}")).unwrap_or_default();
    let is_free = scene.is_none() && campaign.is_none();
    let is_anothers = !table.is_gm() && !table.record.gms.is_empty();
    let kit = StarterSet::of(game).filter(|_| is_free && !is_anothers);
    let (own, is_an_onlooker) = (table.own_debts(), table.is_an_onlooker());
    let (may_join, is_awaited) = (campaign.is_some() && is_an_onlooker, !own.is_empty());
    let lines = items(
        first,
        [
            (is_awaited, AWAITED),
            (
                kit.is_some(),
                "To try a fight as its GM, press the first button. Players then press **Join**.",
            ),
            (
                (is_free && !is_anothers) || table.is_gm(),
                "`/conflict start` opens a conflict of your own, and `/scene start` a scene.",
            ),
            (
                is_free && is_anothers,
                "This channel has a GM. `/conflict start` or `/scene start` would put you in their place.",
            ),
            (is_free, "`/campaign create` keeps a party and its story between them."),
            (may_join, "Press **Join the party** to take part. You need no character yet."),
            (!is_free, "`/recap` tells what has happened since your last post."),
            (true, &format!("`/character create` makes a character{stats}.")),
            (true, "`/say` posts in character, and `/roll dice:2d6` rolls."),
        ],
    );
    let start = kit
        .map(|it| it.encounter.as_str())
        .map(|it| Button::main(format!("Start {it}"), Press::Start(it.into())));
    let mut post = Post::default();
    if is_awaited {
        prompt::add_for_the_sender(&mut post, table, &own);
    }
    let write = scene.filter(|_| !is_awaited && !is_an_onlooker).map(|_| prompt::write_button());
    post.buttons.extend(start.into_iter().chain(write).chain(may_join.then(party::join_button)));
    (lines, post.buttons)
}

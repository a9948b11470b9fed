//! A file game's page of `/help`, and the odds that its check shows.

use super::FileGame;
use super::actions::ANYTHING;
use super::book::{ActionRule, Aim, Book, Consequence, Order, RollRule};
use super::rolls::Rolled;
use super::scope::{Body, Scope};
use crate::rules::game::prelude::*;
use crate::text::{listed, listed_or, plural};

/// The file's words stay on one line, and stay text.
fn text(words: &str) -> String {
    Typed::from(Vec::from_iter(words.split_whitespace()).join(" ")).to_string()
}

fn sentence(words: Option<&Typed>) -> String {
    words.map(|it| format!(" {}", text(it.as_str()))).unwrap_or_default()
}

fn section(title: &str, items: impl IntoIterator<Item = String>) -> String {
    let items = String::from_iter(items.into_iter().map(|it| format!("- {it}\n")));
    if items.is_empty() { items } else { format!("\n## {title}\n\n{items}") }
}

pub fn manual(book: &Book) -> String {
    let name = &book.name;
    let example = book.stats.first().map_or(String::new(), |it| {
        format!(" and `stats` such as {} {}", it.name, it.default.unwrap_or(0))
    });
    let first = book
        .actions
        .first()
        .map(|it| &it.name)
        .or(book.is_open.then_some(&ANYTHING))
        .map(|it| format!(", such as **{it}**"));
    let order = match book.turns.order {
        Order::Teams => "Each team declares together, and then rolls.",
        Order::Rolled => "Characters go one by one, in a rolled order.",
        Order::Free => "Everyone acts once a round, in any order.",
    };
    let stats = book.stats.iter().map(|it| {
        let range = (it.range != super::book::TRACK)
            .then(|| format!(", from {} to {}", it.range.start(), it.range.end()));
        format!(
            "**{}**: usually {}{}.",
            it.name,
            it.default.unwrap_or(0),
            range.unwrap_or_default()
        )
    });
    let derived = book.derived.iter().map(|(name, it)| format!("**{name}**: {}.", text(&it.text)));
    let tracks = book.tracks.iter().map(|it| {
        let out = it
            .out
            .as_ref()
            .map(|it| format!(" Out of Action when {}.", text(&it.text)))
            .unwrap_or_default();
        format!(
            "**{}**: starts at {}, unless the sheet says.{out}{}",
            it.name,
            text(&it.start.text),
            if it.is_lasting { " It lasts between conflicts." } else { "" }
        )
    });
    let weapon = (!book.fields.is_empty()).then(|| {
        format!(
            "`/character weapon` takes these, shown as they are unarmed: {}.",
            listed(book.fields.iter().map(|it| format!("{} {}", it.0, it.1)))
        )
    });
    let effects = book.effects.iter().map(|it| {
        let parts = [
            it.mods.if_any().map(|it| format!("{it} on their rolls")),
            it.mods_against.if_any().map(|it| format!("{it} on attacks at them")),
            it.skips_the_turn.then(|| "no turn".to_owned()),
            (!it.each_turn.is_empty()).then(|| format!("each turn {}", changes(&it.each_turn))),
        ];
        let shifts = it.stats.iter().map(|(at, by)| format!("{} {by:+}", book.stats[*at].name));
        let does = parts
            .into_iter()
            .flatten()
            .chain(shifts)
            .reduce(|a, b| a + "; " + &b)
            .map(|it| format!(" {it}."));
        format!("**{}**:{}{}", it.name, sentence(it.about.as_ref()), does.unwrap_or_default())
    });
    let open = book.is_open.then(|| format!("**{ANYTHING}**: `/declare` takes any other action in your own words, with any dice in `with`."));
    let pace = book.turns.pace.as_ref().map(|it| {
        format!(
            "**Move**: up to {} squares, for {}.",
            text(&it.text),
            measure(book, book.turns.move_cost)
        )
    });
    [
        format!(
            "# {name}\n\n## Quick start\n\n**{name}**.{}\n\n1. A player makes a character with `/character create`{example}.\n2. The GM opens a conflict with `/conflict start`, and adds NPCs with `/conflict add`.\n3. Players press **Join**, and the GM presses **Begin**.\n4. On your turn, `/declare` an action{}. A turn has {}. {order}\n\n{}\n",
            sentence(book.about.as_ref()),
            first.unwrap_or_default(),
            measure(book, book.turns.actions),
            sentence(book.credit.as_ref()).trim_start()
        ),
        section("Statistics", stats.chain(derived).chain(tracks).chain(weapon)),
        section("Rolls", book.rolls.iter().map(roll)),
        section("Actions", book.actions.iter().map(|it| action(book, it)).chain(pace).chain(open)),
        section("Defences", book.defences.iter().map(|it| format!("**{}**:{}{}", it.name, sentence(it.about.as_ref()), rolled_with(book, it)))),
        section("Effects", effects),
    ]
    .concat()
}

fn changes(all: &[Consequence]) -> String {
    Vec::from_iter(all.iter().map(|it| text(it.text.as_str()))).join("; ")
}

fn roll(it: &RollRule) -> String {
    let when = |test: &Option<super::formula::Test>| {
        test.as_ref().map(|it| format!(" if {}", text(&it.text))).unwrap_or_default()
    };
    let dice = Vec::from_iter(it.dice.iter().map(|(test, dice)| text(&dice.text) + &when(test)))
        .join(", or else ");
    let against =
        it.against.as_ref().map(|it| format!(" against {}", text(&it.text))).unwrap_or_default();
    let outcomes =
        Vec::from_iter(it.outcomes.iter().map(|it| format!("{}{}", it.name, when(&it.test))))
            .join("; ");
    let under = if it.is_under { ", and low is good" } else { "" };
    format!("**{}**: {dice}{against}{under}. {outcomes}.", it.name)
}

fn rolled_with(book: &Book, it: &ActionRule) -> String {
    let stats = Some(listed_or(it.stats.iter().map(|&it| book.name_of(it))))
        .filter(|it| !it.is_empty())
        .map(|it| format!(" with {it}"));
    it.roll
        .map(|at| format!(" Rolls {}{}.", book.rolls[at].name, stats.unwrap_or_default()))
        .unwrap_or_default()
}

fn action(book: &Book, it: &ActionRule) -> String {
    let whom = match it.aim {
        Aim::Enemy => ", at an enemy",
        Aim::Ally => ", for an ally",
        Aim::Own | Aim::Nobody => "",
    };
    let parts = [
        it.test.as_ref().map(|it| format!(" Needs {}.", text(&it.text))),
        (!it.pay.is_empty()).then(|| {
            format!(
                " Pays {}.",
                listed(it.pay.iter().map(|(at, cost)| format!(
                    "{} {}",
                    text(&cost.text),
                    book.tracks[*at].name
                )))
            )
        }),
        it.range.as_ref().map(|it| format!(" Range {}.", text(&it.text))),
        (!it.defences.is_empty()).then(|| {
            format!(
                " Answered by {}.",
                listed_or(it.defences.iter().map(|&at| &book.defences[at].name))
            )
        }),
    ];
    let then = it.then.iter().map(|(outcome, all)| {
        format!(
            " {}: {}.",
            outcome.as_ref().map_or("Then".to_owned(), Term::to_string),
            changes(all)
        )
    });
    let rest = String::from_iter(parts.into_iter().flatten().chain(then));
    format!(
        "**{}** ({}{whom}):{}{}{rest}",
        it.name,
        measure(book, it.cost),
        sentence(it.about.as_ref()),
        rolled_with(book, it)
    )
}

impl FileGame {
    /// The chance of each outcome of one roll, for a blank sheet and this much in `stat`.
    pub(super) fn odds(&self, roll: usize, stat: i32) -> Result<Vec<(Outcome, f64)>> {
        let (book, scope) = (&self.book, self.book.scope(Body::default()));
        let modifiers = [
            Rolled::Named(roll).modifiers(scope, None),
            vec![Modifier::statistic(Term::default(), stat)],
        ]
        .concat();
        Ok(super::chances::chances(book, &modifiers)?.judged(None, &self.spec, |throw, _, _| {
            let scope = scope.after(throw);
            let against = book.rolls[roll].against.as_ref().and_then(|it| scope.number(it).ok());
            Some(Scope { against: against.unwrap_or(0), ..scope }.grade())
        }))
    }
}

/// A line of Markdown for each of the first `most` rolls.
pub fn odds_of_each_roll(game: &FileGame, most: usize) -> Vec<String> {
    let line = |(at, it): (usize, &RollRule)| {
        let has_a_stat = it
            .names_in_the_dice()
            .chain(it.names_in_the_outcomes())
            .any(|it| game.book.quantity(it) == super::book::Quantity::Stat);
        let each = |&stat: &i32| {
            let odds = game.odds(at, stat).map(|all| {
                Vec::from_iter(
                    all.iter().map(|(it, chance)| format!("{} {:.1}%", it.name, 100.0 * chance)),
                )
                .join(" · ")
            });
            let with =
                if has_a_stat { format!(", with a statistic of {stat}") } else { String::new() };
            format!("{}{with}: {}", it.name, odds.unwrap_or_else(|why| why.to_string()))
        };
        let usual =
            game.book.stats.iter().find(|it| it.rolled).and_then(|it| it.default).unwrap_or(0);
        Vec::from_iter([usual, usual + 2][..if has_a_stat { 2 } else { 1 }].iter().map(each))
    };
    game.book.rolls.iter().enumerate().take(most).flat_map(line).collect()
}

fn measure(book: &Book, cost: u8) -> String {
    plural(cost.into(), if book.turns.counts_points { "action point" } else { "action" })
}

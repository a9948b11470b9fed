//! A tour of every command, button and form, in every game, with the properties asked at each stop.
//! `tour.txt` has the stops.

use std::collections::BTreeSet;

use serde_json::Value;
use strum::VariantNames;

use super::games::{ALL, CELLAR, Game, OUTSIDERS, SECRETS, in_every_game};
use super::properties::{LineResult, mark_of};
use super::tester::{REFUSAL, Tester};
use crate::discord::decode_custom_id;
use crate::practice::stand_in::{list, text};
use crate::table::{DraftStep, Press, Writing};

/// More than any action asks.
const MOST_TAPS: usize = 12;

in_every_game!(the_properties_hold_on_the_tour);

fn the_properties_hold_on_the_tour(game: Game) {
    let mut tester = Tour::take(game, true);
    for user in ["eve", "cy", "bo", "admin"] {
        assert_eq!(tester.secrets_known_to(user), [""; 0], "{}{user}", tester.script);
    }
    assert_eq!(tester.secrets_known_to("gm"), SECRETS, "the search must be able to find each one");
    tester.erase("ann", &["gm", "bo"]);
    tester.erase("gm", &["bo"]);
}

#[test]
fn the_tour_leaves_out_no_command_button_or_form() {
    let mut missing = all_that_can_be_sent(&Tester::new());
    for game in ALL {
        let mut tester = Tour::take(game, false);
        tester.erase("ann", &[]);
        missing = &missing - &all_that_was_accepted(&tester);
        if missing.is_empty() {
            break;
        }
    }
    assert_eq!(missing, BTreeSet::new(), "add these to tour.txt");
}

struct Tour {
    tester: Tester,
    asks_the_properties: bool,
    /// The lines that led to the menu or form that is open, to send again after an undo.
    lead_up: Vec<String>,
}

impl Tour {
    fn take(game: Game, asks_the_properties: bool) -> Tester {
        let mut tour = Self { tester: game.campaign(), asks_the_properties, lead_up: Vec::new() };
        let stops = std::fs::read_to_string("src/practice/tests/tour.txt").unwrap();
        for stop in stops.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            tour.visit(&stop.replace("{kind}", game.kind).replace("{stats}", game.stats));
        }
        tour.tester
    }

    fn visit(&mut self, stop: &str) {
        let is_open_to_all = stop.starts_with('*');
        let stop = stop.trim_start_matches('*');
        let (user, act) = stop.split_once(' ').unwrap_or((stop, ""));
        if ["in", "dice", "clock", "restart"].contains(&user) {
            self.tester.play(stop);
        } else if act == "taps" {
            self.tap_through_what_is_owed(user);
        } else {
            let act = self.with_suggestions(user, &act.replace("{words}", &mark_of(user)));
            self.send(user, &act, is_open_to_all);
        }
    }

    fn with_suggestions(&self, user: &str, act: &str) -> String {
        let Some((before, after)) = act.split_once(":?") else { return act.to_owned() };
        let offered = self.tester.suggestions(user, &format!("{before}:"));
        let first = offered.first().map_or("Nothing", String::as_str);
        self.with_suggestions(user, &format!("{before}:{first}{after}"))
    }

    /// Returns what it showed, if it was accepted.
    fn send(&mut self, user: &str, act: &str, is_open_to_all: bool) -> Option<String> {
        let line = format!("{user} {act}");
        let mut outcome;
        if self.asks_the_properties {
            if !is_open_to_all && self.tester.session.channel != CELLAR {
                let act = act.replace(&mark_of(user), "Meddles.");
                self.tester
                    .send_as_an_outsider(&OUTSIDERS.map(|outsider| format!("{outsider} {act}")));
            }
            outcome = self.tester.send_and_undo(&line);
            if outcome == LineResult::Undone {
                for earlier in &self.lead_up {
                    self.tester.attempt(earlier);
                }
                outcome = self.tester.send_watched(&line);
            }
        } else {
            outcome = self.tester.attempt(&line).map_or(LineResult::Unsent, LineResult::Accepted);
        }
        let LineResult::Accepted(shown) = outcome else {
            self.lead_up.clear();
            return None;
        };
        match is_a_question(&shown) {
            true => self.lead_up.push(line),
            false => self.lead_up.clear(),
        }
        Some(shown)
    }

    /// Presses the first thing that is offered, until nothing more is asked.
    fn tap_through_what_is_owed(&mut self, user: &str) {
        if !self.tester.play(&format!("{user} /help")).contains("It waits for you") {
            return;
        }
        for _ in 0..MOST_TAPS {
            let act = match (self.tester.submission(user), self.first_label_for(user)) {
                (Some(_), _) => format!("submit Does so. {}", mark_of(user)),
                (None, Some(label)) => format!("press {label}"),
                (None, None) => break,
            };
            if !self.send(user, &act, false).is_some_and(|shown| is_a_question(&shown)) {
                break;
            }
        }
    }

    fn first_label_for(&self, user: &str) -> Option<String> {
        let world = self.tester.session.stand_in.world();
        let own = world.messages.iter().filter(|it| it.only_for.as_deref() == Some(user));
        let newest = own.max_by_key(|message| message.written)?;
        let control = newest.controls().next()?;
        Some(text(&list(&control["options"]).first().unwrap_or(control)["label"]).to_owned())
    }
}

/// Whether it is a menu or a form.
fn is_a_question(shown: &str) -> bool {
    shown.replace("‹local time›", "").contains('‹') || shown.contains("form “")
}

fn all_that_can_be_sent(tester: &Tester) -> BTreeSet<String> {
    let mut all = BTreeSet::from_iter(tester.slash_commands().into_iter().map(|(path, _)| path));
    let world = tester.session.stand_in.world();
    let on_a_message = world.commands.iter().filter(|command| command["type"] == 3);
    all.extend(on_a_message.map(|command| format!("/{}", text(&command["name"]))));
    all.extend(Press::VARIANTS.iter().map(|kind| kind.to_string()));
    all.extend(Writing::VARIANTS.iter().map(|kind| format!("Write {kind}")));
    all.extend(DraftStep::VARIANTS.iter().map(|kind| format!("Draft {kind}")));
    all
}

fn all_that_was_accepted(tester: &Tester) -> BTreeSet<String> {
    let world = tester.session.stand_in.world();
    let mut accepted = BTreeSet::new();
    for exchange in world.exchanges.values().filter(|exchange| exchange.payload["type"] != 4) {
        let Some(response) = &exchange.response else { continue };
        // To open a form is not yet to send it.
        let opens_a_form = response["type"] == 9;
        let is_refused = response["data"]["embeds"][0]["color"] == REFUSAL;
        let data = &exchange.payload["data"];
        match decode_custom_id(text(&data["custom_id"])) {
            _ if is_refused => {}
            None => drop(accepted.insert(path_of(data))),
            Some(Press::Write(writing, _)) if !opens_a_form || writing == Writing::Turn => {
                accepted.extend(["Write".to_owned(), format!("Write {}", <&str>::from(writing))]);
            }
            Some(Press::Write(..)) => {}
            Some(Press::Draft(_, step)) => {
                accepted.extend(["Draft".to_owned(), format!("Draft {}", <&str>::from(step))]);
            }
            Some(press) => drop(accepted.insert(<&str>::from(press).to_owned())),
        }
    }
    accepted
}

fn path_of(command: &Value) -> String {
    let first = &command["options"][0];
    match first["type"] == 1 {
        true => format!("/{} {}", text(&command["name"]), text(&first["name"])),
        false => format!("/{}", text(&command["name"])),
    }
}

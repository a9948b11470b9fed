//! A tour of every command, button and form, in every game, with the properties asked at each stop.
//! `tour.txt` has the stops.

use std::collections::BTreeSet;

use serde_json::Value;
use strum::VariantNames;

use super::games::{OUTSIDERS, PRIVATE_THREAD, SAMPLE_GAMES, SECRETS, SampleGame, in_every_game};
use super::properties::{LineResult, mark_of};
use super::tester::{Tester, has_a_menu_or_form};
use crate::discord::decode_custom_id;
use crate::practice::screen::is_a_refusal;
use crate::practice::stand_in::kinds::{command, option};
use crate::practice::stand_in::text;
use crate::table::{DraftStep, Press, Writing};

/// More than any action asks.
const MOST_TAPS: usize = 12;

in_every_game!(the_properties_hold_on_the_tour);

fn the_properties_hold_on_the_tour(game: SampleGame) {
    let mut tester = Tour::take(game, Checks::Properties);
    for user in ["eve", "cy", "bo", "admin"] {
        tester.assert_knows_no_secret(user);
    }
    assert_eq!(tester.secrets_known_to("gm"), SECRETS, "the search must be able to find each one");
    tester.erase("ann", &["gm", "bo"]);
    tester.erase("gm", &["bo"]);
}

#[test]
fn the_tour_leaves_out_no_command_button_or_form() {
    let mut missing = all_that_can_be_sent(&Tester::new());
    for game in SAMPLE_GAMES {
        let mut tester = Tour::take(game, Checks::None);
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
    checks: Checks,
    /// The lines that led to the menu or form that is open, to send again after an undo.
    lead_up: Vec<String>,
}

/// What is checked at each stop.
#[derive(Clone, Copy)]
enum Checks {
    None,
    Properties,
}

/// Who may do what a stop does.
#[derive(Clone, Copy, PartialEq)]
enum OpenTo {
    Anyone,
    Insiders,
}

impl Tour {
    fn take(game: SampleGame, checks: Checks) -> Tester {
        let mut tour = Self { tester: game.campaign(), checks, lead_up: Vec::new() };
        let stops = std::fs::read_to_string("src/practice/tests/tour.txt").unwrap();
        for stop in stops.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            tour.visit(&stop.replace("{kind}", game.kind).replace("{stats}", game.stats));
        }
        tour.tester
    }

    fn visit(&mut self, stop: &str) {
        let open_to = if stop.starts_with('*') { OpenTo::Anyone } else { OpenTo::Insiders };
        let stop = stop.trim_start_matches('*');
        match stop.split_once(' ') {
            None | Some(("in" | "dice" | "clock" | "restart", _)) => {
                self.tester.play(stop);
            }
            Some((user, "taps")) => self.tap_through_what_is_owed(user),
            Some((user, action)) => {
                let action =
                    self.with_suggestions(user, &action.replace("{words}", &mark_of(user)));
                self.send(user, &action, open_to);
            }
        }
    }

    /// Puts the first suggestion in the place of each `:?`.
    fn with_suggestions(&self, user: &str, action: &str) -> String {
        let Some((before, after)) = action.split_once(":?") else { return action.to_owned() };
        let suggestions = self.tester.suggestions(user, &format!("{before}:"));
        let first = suggestions.first().map_or("Nothing", String::as_str);
        self.with_suggestions(user, &format!("{before}:{first}{after}"))
    }

    fn send(&mut self, user: &str, action: &str, open_to: OpenTo) {
        let line = format!("{user} {action}");
        let shown = match self.checks {
            Checks::None => self.tester.attempt(&line).map(|shown| shown.text),
            Checks::Properties => {
                // The outsiders cannot get into the private thread.
                if open_to == OpenTo::Insiders && self.tester.session.channel != PRIVATE_THREAD {
                    let action = action.replace(&mark_of(user), "Meddles.");
                    let lines = OUTSIDERS.map(|outsider| format!("{outsider} {action}"));
                    self.tester.send_as_an_outsider(&lines);
                }
                self.send_undo_and_send_again(&line)
            }
        };
        if shown.is_some_and(|shown| has_a_menu_or_form(&shown)) {
            self.lead_up.push(line);
        } else {
            self.lead_up.clear();
        }
    }

    /// Returns what the line showed, if it was accepted.
    fn send_undo_and_send_again(&mut self, line: &str) -> Option<String> {
        let mut result = self.tester.send_and_undo(line);
        if result == LineResult::Undone {
            for earlier in &self.lead_up {
                self.tester.attempt(earlier);
            }
            result = self.tester.send_checking_refusal(line);
        }
        match result {
            LineResult::Accepted(shown) => Some(shown),
            LineResult::Unsent | LineResult::Refused | LineResult::Undone => None,
        }
    }

    /// Presses the first thing that is offered, until nothing more is asked.
    fn tap_through_what_is_owed(&mut self, user: &str) {
        if !self.tester.play(&format!("{user} /help")).contains("It waits for you") {
            return;
        }
        for _ in 0..MOST_TAPS {
            let action = if self.tester.submission(user).is_some() {
                format!("submit Does so. {}", mark_of(user))
            } else if let Some(label) = self.tester.first_label_for(user) {
                format!("press {label}")
            } else {
                break;
            };
            self.send(user, &action, OpenTo::Insiders);
            if self.lead_up.is_empty() {
                break;
            }
        }
    }
}

/// A name for each command and for each kind of button and form.
fn all_that_can_be_sent(tester: &Tester) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    names.extend(tester.slash_commands().into_iter().map(|command| command.path));
    for registered in &tester.session.stand_in.world().commands {
        if registered["type"] == command::ON_A_MESSAGE {
            names.insert(path_of(registered));
        }
    }
    names.extend(Press::VARIANTS.iter().map(|kind| kind.to_string()));
    names.extend(Writing::VARIANTS.iter().map(|kind| format!("Write {kind}")));
    names.extend(DraftStep::VARIANTS.iter().map(|kind| format!("Draft {kind}")));
    names
}

/// Those of the same names that have been sent, and not refused.
fn all_that_was_accepted(tester: &Tester) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for interaction in tester.session.stand_in.world().interactions.values() {
        let Some(response) = &interaction.response else { continue };
        if interaction.is_a_keystroke() || is_a_refusal(&response["data"]) {
            continue;
        }
        let data = &interaction.payload["data"];
        let Some(press) = decode_custom_id(text(&data["custom_id"])) else {
            names.insert(path_of(data));
            continue;
        };

        let opens_a_form = interaction.form().is_some();
        match press {
            // To open a form is not yet to send it.
            Press::Write { writing, .. } if opens_a_form && writing != Writing::Turn => {}
            Press::Write { writing, .. } => {
                names.extend(["Write".to_owned(), format!("Write {}", <&str>::from(writing))]);
            }
            Press::Draft { step, .. } => {
                names.extend(["Draft".to_owned(), format!("Draft {}", <&str>::from(step))]);
            }
            _ => {
                names.insert(<&str>::from(press).to_owned());
            }
        }
    }
    names
}

fn path_of(command: &Value) -> String {
    let name = text(&command["name"]);
    let first_option = &command["options"][0];
    if first_option["type"] == option::SUBCOMMAND {
        format!("/{name} {}", text(&first_option["name"]))
    } else {
        format!("/{name}")
    }
}

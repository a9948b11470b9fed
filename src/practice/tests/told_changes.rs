//! Whatever changes between two summaries, in any game, is told in the channel as it landed.

use std::collections::{BTreeMap, BTreeSet};

use rand::RngExt;
use serde_json::Value;

use super::games::{FIGHT_THREAD, SampleGame, count_summaries, in_every_game};
use super::random_user::{RandomUser, runs};
use super::tester::Tester;
use crate::practice::stand_in::{list, text};

const MOVES: usize = 120;
/// L-Con counts these on tracks, and tells them as effects.
const MARKS: [&str; 5] = ["Incapacitated", "Wounded", "Poisoned", "Burned", "Dead"];

in_every_game!(every_change_is_told);

fn weight_in_a_fight(command: &str) -> u32 {
    match command {
        "/declare" => 20,
        "/roll" | "/defend" => 8,
        "/done" | "/gm adjust" | "/gm damage" | "/gm effect" | "/gm rest" => 1,
        _ => 0,
    }
}

fn every_change_is_told(game: SampleGame) {
    for run in 0..runs() {
        let mut random_user = RandomUser::new(run);
        let mut tester = game.campaign();
        tester.attempt("gm /settings set name:gm-rolls value:open");
        tester.play(&format!("{}\ngm /conflict begin", random_user.dice()));
        let mut last = Checkpoint::take(&tester);
        let mut checked = 0;
        for move_number in 0..MOVES {
            make_a_move(&mut tester, &mut random_user, move_number);
            let next = Checkpoint::take(&tester);
            // Of several summaries at once, what stood between them is not known.
            if next.summaries() == last.summaries() + 1 {
                for words in last.changes_until(&next) {
                    let is_told = next.times_told(&words) > last.times_told(&words);
                    assert!(is_told, "{}“{words}” was not told", tester.script);
                    checked += 1;
                }
            }
            if next.summaries() > last.summaries() {
                last = next;
            }
        }
        assert!(checked > 1, "{}the play was too shallow to prove much", tester.script);
    }
}

/// Some moves are fixed, so that in every game someone is hurt and healed, and the turns go by.
fn make_a_move(tester: &mut Tester, random_user: &mut RandomUser, move_number: usize) {
    let user = random_user.one_of(&["gm", "gm", "ann", "bo"]);
    let line = match move_number % 12 {
        0 if move_number.is_multiple_of(36) => {
            "gm /gm effect character:Dwarf effect:Hidden rounds:2".to_owned()
        }
        3 => "gm /gm damage who:Dwarf amount:1".to_owned(),
        9 => "gm /gm rest who:Dwarf".to_owned(),
        5 | 11 => "gm /gm next".to_owned(),
        8 => format!("{user} /declare action:Attack target:nearest"),
        _ if random_user.random.random_bool(0.5) => {
            random_user.recent_press(tester, user).unwrap_or_default()
        }
        _ => random_user.command(tester, user, weight_in_a_fight),
    };
    tester.attempt(&line);
    if let Some(form) = tester.submission(user) {
        tester.attempt(&form);
    }
}

/// What the channel holds at some moment, and how everyone is doing by its last summary.
struct Checkpoint {
    channel: String,
    /// Everyone's, as the last summary left them.
    conditions: Vec<Value>,
}

impl Checkpoint {
    fn take(tester: &Tester) -> Self {
        let stored = tester.undoable(FIGHT_THREAD);
        let conflict = &stored["state"]["conflict"];
        let mut conditions = Vec::new();
        for (id, actor) in list(&conflict["cast"]["actors"]).iter().enumerate() {
            let id = id.to_string();
            let oldest_first = [
                &conflict["unsummed"][&id],
                &conflict["ledger"]["before"][&id],
                &actor["condition"],
            ];
            let oldest = oldest_first.into_iter().find(|condition| !condition.is_null());
            conditions.push(oldest.cloned().unwrap_or_default());
        }
        Self { channel: tester.posted_in(FIGHT_THREAD), conditions }
    }

    fn times_told(&self, words: &str) -> usize {
        self.channel.matches(words).count()
    }

    fn summaries(&self) -> usize {
        count_summaries(&self.channel)
    }

    /// Each change, in the words that must have been posted.
    fn changes_until(&self, later: &Self) -> Vec<String> {
        let mut changes = Vec::new();
        for (before, after) in self.conditions.iter().zip(&later.conditions) {
            changes.extend(track_changes(before, after));
            changes.extend(effect_changes(before, after));
        }
        changes
    }
}

fn track_changes(before: &Value, after: &Value) -> Vec<String> {
    let old_values = tracks(before);
    let mut changes = Vec::new();
    for (track, value) in tracks(after) {
        if old_values.get(&track) == Some(&value) {
            continue;
        }
        if MARKS.contains(&track.as_str()) {
            changes.push(track);
        } else {
            changes.push(format!("{track} {} → {value}", old_values[&track]));
        }
    }
    changes
}

fn effect_changes(before: &Value, after: &Value) -> Vec<String> {
    let old_effects = effects(before);
    let new_effects = effects(after);
    let gained = new_effects.difference(&old_effects).cloned();
    let lost = old_effects.difference(&new_effects).map(|effect| format!("no longer {effect}"));
    gained.chain(lost).collect()
}

fn tracks(condition: &Value) -> BTreeMap<String, i64> {
    serde_json::from_value(condition["tracks"].clone()).unwrap_or_default()
}

/// The effects that have names. Out of Action has words of its own.
fn effects(condition: &Value) -> BTreeSet<String> {
    let name = |effect: &Value| {
        text(&effect["what"]["Named"]).to_owned() + text(&effect["what"]["Valued"][0])
    };
    let names = list(&condition["effects"]).iter().map(name);
    names.filter(|name| !name.is_empty() && name != "Out of Action").collect()
}

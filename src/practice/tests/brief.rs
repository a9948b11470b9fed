//! Whatever changes between two summaries, in any game, is told in the channel as it landed.

use std::collections::{BTreeMap, BTreeSet};

use rand::RngExt;
use serde_json::Value;

use super::games::{Game, KEEP, in_every_game};
use super::monkey::{Monkey, bouts};
use super::tester::Tester;
use crate::practice::stand_in::{list, text};

const MOVES: usize = 120;
/// L-Con counts these on tracks, and tells them as effects.
const MARKS: [&str; 5] = ["Incapacitated", "Wounded", "Poisoned", "Burned", "Dead"];

in_every_game!(every_change_is_told);

fn as_a_fight_goes(command: &str) -> u32 {
    match command {
        "/declare" => 20,
        "/roll" | "/defend" => 8,
        "/done" | "/gm adjust" | "/gm damage" | "/gm effect" | "/gm rest" => 1,
        _ => 0,
    }
}

fn every_change_is_told(game: Game) {
    for bout in 0..bouts() {
        let mut monkey = Monkey::new(bout, "");
        let mut tester = game.campaign();
        tester.attempt("gm /settings set name:gm-rolls value:open");
        tester.play(&format!("{}\ngm /conflict begin", monkey.dice()));
        let mut last = Checkpoint::of(&tester);
        let mut checked = 0;
        for count in 0..MOVES {
            make_a_move(&mut tester, &mut monkey, count);
            let next = Checkpoint::of(&tester);
            // Of several summaries at once, what stood between them is not known.
            if next.summaries() == last.summaries() + 1 {
                for words in last.changes_by(&next) {
                    let is_told =
                        next.channel.matches(&words).count() > last.channel.matches(&words).count();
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

fn make_a_move(tester: &mut Tester, monkey: &mut Monkey, count: usize) {
    let user = monkey.one_of("gm|gm|ann|bo");
    let line = match count % 12 {
        0 if count.is_multiple_of(36) => {
            "gm /gm effect character:Dwarf effect:Hidden rounds:2".to_owned()
        }
        3 => "gm /gm damage who:Dwarf amount:1".to_owned(),
        9 => "gm /gm rest who:Dwarf".to_owned(),
        5 | 11 => "gm /gm next".to_owned(),
        8 => format!("{user} /declare action:Attack target:nearest"),
        _ if monkey.random.random_bool(0.5) => {
            monkey.recent_press(tester, &user).unwrap_or_default()
        }
        _ => monkey.command(tester, &user, as_a_fight_goes),
    };
    tester.attempt(&line);
    if let Some(form) = tester.submission(&user) {
        tester.attempt(&form);
    }
}

struct Checkpoint {
    channel: String,
    /// Everyone's, as the last summary left them.
    conditions: Vec<Value>,
}

impl Checkpoint {
    fn of(tester: &Tester) -> Self {
        let stored = tester.undoable(KEEP);
        let conflict = &stored["state"]["conflict"];
        let mut conditions = Vec::new();
        for (id, actor) in list(&conflict["cast"]["actors"]).iter().enumerate() {
            let id = id.to_string();
            let oldest_first = [
                &conflict["unsummed"][&id],
                &conflict["ledger"]["before"][&id],
                &actor["condition"],
            ];
            conditions.push(
                oldest_first.into_iter().find(|it| !it.is_null()).cloned().unwrap_or_default(),
            );
        }
        Self { channel: tester.posted_in(KEEP), conditions }
    }

    fn summaries(&self) -> usize {
        self.channel.matches("turn ends").count()
    }

    /// In the words that must have been posted.
    fn changes_by(&self, later: &Self) -> Vec<String> {
        let mut changes = Vec::new();
        for (was, is) in self.conditions.iter().zip(&later.conditions) {
            let (old, new) = (tracks(was), tracks(is));
            for (track, to) in new.iter().filter(|(track, to)| old.get(*track) != Some(to)) {
                match MARKS.contains(&track.as_str()) {
                    true => changes.push(track.clone()),
                    false => changes.push(format!("{track} {} → {to}", old[track])),
                }
            }
            let (old, new) = (effects(was), effects(is));
            changes.extend(new.difference(&old).cloned());
            changes.extend(old.difference(&new).map(|effect| format!("no longer {effect}")));
        }
        changes
    }
}

fn tracks(condition: &Value) -> BTreeMap<String, i64> {
    serde_json::from_value(condition["tracks"].clone()).unwrap_or_default()
}

/// Those that have names. Out of Action has words of its own.
fn effects(condition: &Value) -> BTreeSet<String> {
    let name = |effect: &Value| {
        text(&effect["what"]["Named"]).to_owned() + text(&effect["what"]["Valued"][0])
    };
    let names = list(&condition["effects"]).iter().map(name);
    names.filter(|name| !name.is_empty() && name != "Out of Action").collect()
}

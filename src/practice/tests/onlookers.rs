//! Whatever a member who is neither player nor GM sends, a table stays as it was and keeps its secrets.

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection};

use super::{Monkey, bouts};
use crate::practice::stand_in::{id_of, list, text};

const TABLE: &str = "games/keep";
const PLACES: [&str; 4] = [TABLE, TABLE, "games", "idle"];
const NAMES: &str = "Elf|Elf|Elf #1|Duke|Duke #2|Count|Orc|everyone";
/// In the NPCs' sheets, the orders, a filed action, a secret roll, a whisper and inline rolls.
const MARKERS: [&str; 10] =
    ["Osprey", "515151", "626262", "87", "89", "91", "Nightingale", "Heron", "Plover", "424242"];
const MOVES: usize = 150;

/// In a secret track, its reason, a whisper, a private thread and an NPC's sheet.
const OF_A_CAMPAIGN: [&str; 6] = ["Merlin", "737373", "Falcon", "Harrier", "Buzzard", "93"];

fn as_a_meddler_does(command: &str) -> u32 {
    match command {
        "/log" | "/conflict add" | "/character show" | "/roll" => 8,
        "/conflict start" | "/conflict begin" | "/conflict join" | "/gm adjust" | "/gm rest"
        | "/gm call" | "/gm next" | "/settings set" | "/orders show" | "/odds" | "/defend" => 4,
        _ if ["/track", "/campaign", "/scene", "/recap"]
            .iter()
            .any(|it| command.starts_with(it)) =>
        {
            4
        }
        _ => 1,
    }
}

fn without_requests_to_join(value: &mut Value) {
    match value {
        Value::Array(items) => {
            items.retain(|item| item["plea"].get("Join").is_none());
            items.iter_mut().for_each(without_requests_to_join);
        }
        Value::Object(parts) => {
            parts.values_mut().for_each(without_requests_to_join);
            // An empty list is not stored.
            parts.retain(|key, left| key != "petitions" || *left != json!([]));
        }
        _ => {}
    }
}

impl Monkey {
    /// The table's state (and so its debts), timers and undo steps, and the sheets and orders of others.
    fn stored(&self) -> Value {
        let query = sqlx::query_scalar(
            "SELECT json_array(
                json((SELECT json_remove(record, '$.counters', '$.last_entry', '$.last_post', '$.last_prompt',
                    '$.last_summary', '$.wait.users') FROM tables WHERE channel = ?1)),
                (SELECT play_alarm FROM waits WHERE channel = ?1),
                
                (SELECT json_group_array(json_array(sheet, orders)) FROM characters
                    LEFT JOIN orders ON character = id WHERE owner != ?2),
                (SELECT json_array(is_over, json_remove(campaign, '$.asking'), tracks) FROM campaigns WHERE id = 1 AND campaign ->> 'name' = 'Keep'))",
        );
        let options =
            SqliteConnectOptions::new().filename(self.session.folder.path().join("practice.db"));
        let (stored, steps): (String, Vec<Vec<u8>>) = self.session.runtime.block_on(async {
            let mut database = options.connect().await.unwrap();
            let query = query.bind(id_of(TABLE) as i64).bind(id_of("eve") as i64);
            let stored = query.fetch_one(&mut database).await.unwrap();
            let query = sqlx::query_scalar("SELECT packed FROM undo WHERE channel = ? ORDER BY id");
            let steps = query.bind(id_of(TABLE) as i64).fetch_all(&mut database).await.unwrap();
            database.close().await.unwrap();
            (stored, steps)
        });
        let steps = steps.iter().map(|it| zstd::decode_all(&it[..]).unwrap());
        let mut stored = Value::from_iter(
            steps
                .chain([stored.into_bytes()])
                .map(|it| serde_json::from_slice::<Value>(&it).unwrap()),
        );
        without_requests_to_join(&mut stored);
        stored
    }

    /// Every message, option, file, form and suggestion that a user could read.
    fn sent_to(&self, user: &str) -> String {
        let world = self.session.stand_in.world();
        let seen =
            world.messages.iter().filter(|it| it.only_for.as_ref().is_none_or(|only| only == user));
        let messages = seen.map(|message| {
            let texts = message.files.iter().filter(|(name, _)| !name.ends_with(".png"));
            let files = Vec::from_iter(texts.map(|(_, bytes)| String::from_utf8_lossy(bytes)));
            let labels =
                Vec::from_iter(message.controls().map(|it| [&it["label"], &it["options"]]));
            format!("{} {}", message.text(), json!([message.options, labels, files]))
        });
        let own = world.exchanges.values().filter(|exchange| exchange.user == user);
        let others = own
            .filter_map(|it| it.response.as_ref())
            .map(|it| json!([it["data"]["choices"], it["data"]["title"]]).to_string());
        messages.chain(others).collect()
    }

    /// Any button or menu that Eve can see here, however old.
    fn any_press(&mut self) -> Option<String> {
        let (world, seat) = (self.session.stand_in.world(), self.session.seat("eve"));
        let seen = world.messages.iter().filter(|message| seat.sees(message));
        let control =
            *Vec::from_iter(seen.flat_map(|it| it.controls())).choose(&mut self.random)?;
        let entry = list(&control["options"]).choose(&mut self.random).unwrap_or(control);
        Some(format!("eve press {}", text(&entry["label"])))
    }

    fn play_all(&mut self, lines: &str) {
        lines.lines().for_each(|line| drop(self.play(line.trim())));
    }
}

/// A number counts where it stands alone, and is no percentage, time or part of an id.
fn markers_in(text: &str) -> Vec<&'static str> {
    let words = Vec::from_iter(text.split(|c: char| !(c.is_alphanumeric() || ".%#".contains(c))));
    MARKERS
        .into_iter()
        .chain(OF_A_CAMPAIGN)
        .filter(|marker| words.iter().any(|it| it.trim_end_matches('.') == *marker))
        .collect()
}

fn meddle(game: &str, kind: &str, stat: &str, action: &str) {
    for bout in 0..bouts() {
        // Only L-Con hides what an NPC rolls.
        let (mut monkey, hidden) =
            (Monkey::new(bout, NAMES), if game == "L-Con" { "d6 + Dexterity + 89" } else { "d6" });
        monkey.play_all(&format!(
            "dice 2 3 1 4 ...
            ann /character create name:Elf system:{game}
            bo /character create name:Duke system:{game} stats:{stat} 87 npc:True
            bo /character create name:Count system:{game} stats:{stat} 89 npc:True
            eve /character create name:Orc system:{game}
            eve /character create name:Spy system:{game}
            in idle
            bo /conflict start system:{game} kind:{kind}
            bo /conflict add name:Count
            bo /orders defence description:Heron
            ann /conflict join
            bo /conflict end
            in {TABLE}
            bo /conflict start system:{game} kind:{kind}
            bo /settings set name:deadline value:1 day
            bo /conflict add name:Duke
            bo /conflict add name:Orc stats:{stat} 91
            ann /conflict join
            bo /conflict begin first:Players
            ann /orders fallback {action} description:Nightingale
            bo /orders fallback {action} description:Heron
            bo /declare as:Duke {action} description:Plover
            ann /roll dice:424242 secret:True
            ann /whisper to:GM text:Osprey [[515151]]
            bo press Read
            bo /whisper to:Elf as:Duke text:Hush [[626262]]
            ann press Read
            bo /say as:Duke text:It stirs [[{hidden}]].
            bo /character show name:Duke
            bo /character show name:Count
            bo /character show name:Orc
            bo /log"
        ));
        let owners = monkey.sent_to("bo") + &monkey.sent_to("ann");
        assert_eq!(markers_in(&owners), MARKERS, "the search must be able to find each one");

        monkey.meddle();
    }
}

impl Monkey {
    fn meddle(&mut self) {
        for erases in [false, true] {
            self.play_all(&format!("in {TABLE}\nbo /gm effect character:Elf effect:Wet {erases}"));
            let (before, settings) = (self.stored(), self.play("bo /settings show"));
            for _ in 0..MOVES / 2 {
                let place = PLACES.choose(&mut self.random).unwrap();
                self.play(&format!("in {place}"));
                let line = match self.random.random_ratio(1, 4) {
                    true => self.any_press().unwrap_or_default(),
                    false => self.command("eve", as_a_meddler_does),
                };
                self.play_all(&format!("{line}\neve submit Does so."));
            }
            self.play(&format!("in {TABLE}"));
            for label in ["Details", "Read", "Reveal"] {
                (0..6).for_each(|further_up| {
                    drop(self.play(&format!("eve press {label} ^{further_up}")))
                });
            }
            if erases {
                self.play_all("eve /privacy delete\neve press Delete my data");
            }
            self.play(&format!("in {TABLE}"));
            let after = (self.stored(), self.play("bo /settings show"));
            assert_eq!(after, (before, settings), "{}", self.script);
        }
        assert_eq!(markers_in(&self.sent_to("eve")), [""; 0], "{}", self.script);
    }
}

#[test]
fn in_a_campaigns_scene() {
    for bout in 0..bouts() {
        let mut monkey = Monkey::new(bout, "Elf|Elf|each|party|Duke|Gold|Gold|Keep|Orc");
        monkey.play_all(&format!(
            "in games
            bo /campaign create name:Keep
            bo /settings set name:deadline value:1 day
            ann /character create name:Elf
            ann /campaign join
            cy /character create name:Imp
            cy /campaign join
            bo /settings set name:approve-joins value:on
            bo /character create name:Duke stats:Brawn 93 npc:True
            eve /character create name:Orc
            bo /track set name:Gold value:5 for:each
            bo /track set name:Merlin value:737373 secret:True reason:Falcon
            in games/!cellar
            mention
            bo /whisper to:Elf text:Buzzard
            ann press Read
            in {TABLE}
            bo /scene start name:Gate
            ann /whisper to:GM text:Harrier
            bo press Read"
        ));
        let owners = monkey.sent_to("bo") + &monkey.sent_to("ann");
        assert_eq!(markers_in(&owners), OF_A_CAMPAIGN, "the search must be able to find each one");
        monkey.meddle();

        // One of the party reads the whole log, and still none of the others' secrets.
        let reads = "cy /campaign export secrets:True\ncy /recap since:1 week\ncy /log file:HTML secrets:True\ncy /log file:JSON secrets:True\ncy /campaign show\ncy /privacy export";
        monkey.play_all(reads);
        for _ in 0..MOVES / 3 {
            let line = monkey.command("cy", as_a_meddler_does);
            monkey.play(&line);
        }
        assert_eq!(markers_in(&monkey.sent_to("cy")), [""; 0], "{}", monkey.script);
    }
}

#[test]
fn in_a_social_conflict() {
    meddle("Crossroads SF", "Social", "Brawn", "action:Manoeuvre with:Social");
}

#[test]
fn in_crossroads_sf_combat() {
    meddle("Crossroads SF", "Combat", "Brawn", "action:Brace");
}

#[test]
fn in_l_con() {
    meddle("L-Con", "Combat", "Dexterity", "action:Attack");
}

#[test]
fn in_yzyrra() {
    meddle("Yzyrra", "Combat", "Stealth", "action:Attack");
}

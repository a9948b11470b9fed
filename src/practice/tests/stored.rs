//! What is in a tester's database, read as another program would.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use sqlx::sqlite::{SqliteConnectOptions, SqliteConnection};
use sqlx::{AssertSqlSafe, ConnectOptions, Connection};

use super::tester::Tester;
use crate::practice::stand_in::id_of;

/// The bot writes to these in its own time, whatever has been sent.
const CHORES: [&str; 6] = ["heartbeat", "interactions", "boards", "deliveries", "edits", "outbox"];

/// What a record counts up or keeps for one user, whoever sends anything.
const BOOKKEEPING: &str =
    "'$.counters', '$.last_entry', '$.last_post', '$.last_prompt', '$.last_summary',
    '$.last_gift', '$.wait.users', '$.inherited', '$.parent'";

impl Tester {
    fn ask<T>(&self, questions: impl AsyncFnOnce(&mut SqliteConnection) -> sqlx::Result<T>) -> T {
        let file = self.session.folder.path().join("practice.db");
        self.session.runtime.block_on(async {
            let mut database = SqliteConnectOptions::new().filename(file).connect().await.unwrap();
            let answer = questions(&mut database).await.unwrap();
            database.close().await.unwrap();
            answer
        })
    }

    fn json(&self, query: String) -> Value {
        let text: String = self.ask(async |database| {
            sqlx::query_scalar(AssertSqlSafe(query)).fetch_one(database).await
        });
        serde_json::from_str(&text).unwrap()
    }

    /// Every row of every table, one added later included, but for the bot's own chores.
    pub fn everything(&self) -> BTreeMap<String, String> {
        self.ask(async |database| {
            let columns = "SELECT s.name, group_concat('quote(\"' || c.name || '\")', ' || ')
                FROM sqlite_schema AS s, pragma_table_info(s.name) AS c WHERE s.type = 'table' GROUP BY s.name";
            let tables: Vec<(String, String)> = sqlx::query_as(columns).fetch_all(&mut *database).await?;
            let mut everything = BTreeMap::new();
            for (table, row) in tables.into_iter().filter(|(table, _)| !CHORES.contains(&&**table)) {
                // Any command moves the tickets on to the time of day, a press of **More** too.
                let row = row.replace("\"record\"", "json_remove(record, '$.counters.tickets')");
                let query = format!("SELECT coalesce(group_concat({row}, char(10)), '') FROM {table}");
                let rows = sqlx::query_scalar(AssertSqlSafe(query)).fetch_one(&mut *database).await?;
                everything.insert(table, rows);
            }
            Ok(everything)
        })
    }

    /// All that an undo puts back: a table's state, the saved sheets by id, and the tracks.
    pub fn undoable(&self, table: &str) -> Value {
        let mut undoable = self.json(format!(
            "SELECT json_object(
                'state', json((SELECT record -> 'state' FROM tables WHERE channel = {})),
                'sheets', json((SELECT json_group_object(id, json_remove(sheet, '$.id')) FROM characters)),
                'tracks', json((SELECT json_group_array(json(tracks)) FROM campaigns)))",
            id_of(table)
        ));
        without_requests_to_join(&mut undoable);
        undoable
    }

    /// The ids of a table's undo steps, oldest first.
    pub fn steps(&self, table: &str) -> Vec<i64> {
        let query = sqlx::query_scalar("SELECT id FROM undo WHERE channel = ? ORDER BY id");
        self.ask(async |database| query.bind(id_of(table) as i64).fetch_all(database).await)
    }

    /// All at these tables that is not an outsider's to change: the game, its timers, undo steps
    /// and settings, other people's sheets and orders, and the first campaign.
    pub fn out_of_reach(&self, tables: &[&str], outsiders: &[&str]) -> Value {
        let ids = |names: &[&str]| {
            Vec::from_iter(names.iter().map(|it| id_of(it).to_string())).join(", ")
        };
        let (tables, outsiders) = (ids(tables), ids(outsiders));
        let mut stored = self.json(format!(
            "SELECT json_object(
                'records', json((SELECT json_group_array(json_remove(record, {BOOKKEEPING})) FROM tables WHERE channel IN ({tables}))),
                'alarms', (SELECT json_group_array(play_alarm) FROM waits WHERE channel IN ({tables})),
                'steps', (SELECT json_group_array(id) FROM undo WHERE channel IN ({tables})),
                'settings', (SELECT json_group_array(name || value) FROM settings WHERE channel IN (0, {tables})),
                'sheets', (SELECT json_group_array(json_array(sheet, orders)) FROM characters
                    LEFT JOIN orders ON character = id WHERE owner NOT IN ({outsiders})),
                'campaign', (SELECT json_array(is_over, json_remove(campaign, '$.asking'),
                        (SELECT json_group_array(json(value)) FROM json_each(tracks) WHERE value ->> 'holder' IS NULL
                            OR value ->> 'holder' IN (SELECT id FROM characters WHERE owner NOT IN ({outsiders}))))
                    FROM campaigns WHERE id = 1 AND campaign ->> 'home' IN ({tables})))"
        ));
        without_requests_to_join(&mut stored);
        stored
    }

    /// The text of every log, bundled or not.
    pub fn logs(&self) -> String {
        self.ask(async |database| {
            let rows = sqlx::query_scalar("SELECT entry FROM log").fetch_all(&mut *database);
            let rows: Vec<String> = rows.await?;
            Ok(rows.concat() + &unpacked(database, "SELECT packed FROM bundles").await?)
        })
    }

    /// The database's files as they are on the disk, and all that is compressed in them.
    pub fn bytes(&self) -> String {
        let mut bytes = self.ask(async |database| {
            unpacked(database, "SELECT packed FROM bundles UNION ALL SELECT packed FROM undo").await
        });
        for file in ["practice.db", "practice.db-wal"] {
            let file = std::fs::read(self.session.folder.path().join(file)).unwrap_or_default();
            bytes += &String::from_utf8_lossy(&file);
        }
        bytes
    }
}

async fn unpacked(database: &mut SqliteConnection, query: &'static str) -> sqlx::Result<String> {
    let packed: Vec<Vec<u8>> = sqlx::query_scalar(query).fetch_all(database).await?;
    let texts = packed.iter().map(|bytes| String::from_utf8(zstd::decode_all(&bytes[..]).unwrap()));
    Ok(texts.map(Result::unwrap).collect())
}

/// Anyone may ask to join, and a request outlasts an undo.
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

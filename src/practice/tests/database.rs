//! What is in a tester's database, read as another program would.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use sqlx::sqlite::{SqliteConnectOptions, SqliteConnection};
use sqlx::{AssertSqlSafe, ConnectOptions, Connection};

use super::tester::Tester;
use crate::practice::stand_in::id_of;

/// The bot writes to these in its own time, whatever has been sent.
const CHORE_TABLES: [&str; 7] =
    ["bundled_games", "heartbeat", "interactions", "boards", "deliveries", "edits", "outbox"];

/// What a record counts up or keeps for one user, whoever sends anything.
const BOOKKEEPING: &str =
    "'$.counters', '$.last_entry', '$.last_post', '$.last_prompt', '$.last_summary',
    '$.last_gift', '$.wait.users', '$.inherited', '$.parent'";

impl Tester {
    fn read_database<T>(
        &self,
        queries: impl AsyncFnOnce(&mut SqliteConnection) -> sqlx::Result<T>,
    ) -> T {
        let file = self.session.folder.path().join("practice.db");
        self.session.runtime.block_on(async {
            let mut database = SqliteConnectOptions::new().filename(file).connect().await.unwrap();
            let answer = queries(&mut database).await.unwrap();
            database.close().await.unwrap();
            answer
        })
    }

    fn query_json(&self, query: String) -> Value {
        let text: String = self.read_database(async |database| {
            sqlx::query_scalar(AssertSqlSafe(query)).fetch_one(database).await
        });
        serde_json::from_str(&text).unwrap()
    }

    /// The rows of every table as text, one added later included, apart from the bot's own chores.
    pub fn rows_by_table(&self) -> BTreeMap<String, String> {
        // Each table's name, and an expression that joins all the columns of one of its rows.
        const ROW_EXPRESSIONS: &str = "
            SELECT s.name, group_concat('quote(\"' || c.name || '\")', ' || ')
            FROM sqlite_schema AS s, pragma_table_info(s.name) AS c
            WHERE s.type = 'table' GROUP BY s.name";

        self.read_database(async |database| {
            let tables: Vec<(String, String)> =
                sqlx::query_as(ROW_EXPRESSIONS).fetch_all(&mut *database).await?;
            let mut rows_by_table = BTreeMap::new();
            for (table, row) in tables {
                if CHORE_TABLES.contains(&table.as_str()) {
                    continue;
                }
                // Any command moves the tickets on to the time of day, a press of **More** too.
                let row = row.replace("\"record\"", "json_remove(record, '$.counters.tickets')");
                let sql =
                    format!("SELECT coalesce(group_concat({row}, char(10)), '') FROM {table}");
                let rows = sqlx::query_scalar(AssertSqlSafe(sql)).fetch_one(&mut *database).await?;
                rows_by_table.insert(table, rows);
            }
            Ok(rows_by_table)
        })
    }

    /// All that an undo puts back: a table's state, the saved sheets by id, and the tracks.
    pub fn undoable(&self, table: &str) -> Value {
        let mut undoable = self.query_json(format!(
            "SELECT json_object(
                'state', json((SELECT record -> 'state' FROM tables WHERE channel = {})),
                'sheets', json((SELECT json_group_object(id, json_remove(sheet, '$.id')) FROM characters)),
                'tracks', json((SELECT json_group_array(json(tracks)) FROM campaigns)))",
            id_of(table)
        ));
        remove_requests_to_join(&mut undoable);
        undoable
    }

    /// The ids of a table's undo steps, oldest first.
    pub fn undo_steps(&self, table: &str) -> Vec<i64> {
        let query = sqlx::query_scalar("SELECT id FROM undo WHERE channel = ? ORDER BY id");
        self.read_database(async |database| {
            query.bind(id_of(table) as i64).fetch_all(database).await
        })
    }

    /// All at these tables that is not an outsider's to change: the game, its timers, undo steps
    /// and settings, other people's sheets and orders, and the first campaign.
    pub fn out_of_reach(&self, tables: &[&str], outsiders: &[&str]) -> Value {
        let tables = id_list(tables);
        let outsiders = id_list(outsiders);
        let mut stored = self.query_json(format!(
            "SELECT json_object(
                'records', json((SELECT json_group_array(json_remove(record, {BOOKKEEPING})) FROM tables WHERE channel IN ({tables}))),
                'alarms', (SELECT json_group_array(play_alarm) FROM waits WHERE play_alarm IS NOT NULL AND channel IN ({tables})),
                'steps', (SELECT json_group_array(id) FROM undo WHERE channel IN ({tables})),
                'settings', (SELECT json_group_array(name || value) FROM settings WHERE channel IN (0, {tables})),
                'sheets', (SELECT json_group_array(json_array(sheet, orders)) FROM characters
                    LEFT JOIN orders ON character = id WHERE owner NOT IN ({outsiders})),
                'campaign', (SELECT json_array(is_over, json_remove(campaign, '$.asking'),
                        (SELECT json_group_array(json(value)) FROM json_each(tracks) WHERE value ->> 'holder' IS NULL
                            OR value ->> 'holder' IN (SELECT id FROM characters WHERE owner NOT IN ({outsiders}))))
                    FROM campaigns WHERE id = 1 AND campaign ->> 'home' IN ({tables})))"
        ));
        remove_requests_to_join(&mut stored);
        stored
    }

    /// The text of every log, bundled or not.
    pub fn logs(&self) -> String {
        self.read_database(async |database| {
            let rows = sqlx::query_scalar("SELECT entry FROM log").fetch_all(&mut *database);
            let rows: Vec<String> = rows.await?;
            Ok(rows.concat() + &unpacked(database, "SELECT packed FROM bundles").await?)
        })
    }

    /// The database's files as they are on the disk, and all that is compressed in them.
    pub fn files_as_text(&self) -> String {
        let mut bytes = self.read_database(async |database| {
            unpacked(database, "SELECT packed FROM bundles UNION ALL SELECT packed FROM undo").await
        });
        for file in ["practice.db", "practice.db-wal"] {
            let file = std::fs::read(self.session.folder.path().join(file)).unwrap_or_default();
            bytes += &String::from_utf8_lossy(&file);
        }
        bytes
    }
}

/// The ids of these names, for an `IN (…)`.
fn id_list(names: &[&str]) -> String {
    let ids: Vec<String> = names.iter().map(|name| id_of(name).to_string()).collect();
    ids.join(", ")
}

/// The text of all the compressed values that the query selects.
async fn unpacked(database: &mut SqliteConnection, query: &'static str) -> sqlx::Result<String> {
    let values: Vec<Vec<u8>> = sqlx::query_scalar(query).fetch_all(database).await?;
    let mut text = String::new();
    for packed in values {
        let bytes = zstd::decode_all(packed.as_slice()).unwrap();
        text += &String::from_utf8(bytes).unwrap();
    }
    Ok(text)
}

/// Anyone may ask to join, and a request outlasts an undo.
fn remove_requests_to_join(value: &mut Value) {
    match value {
        Value::Array(items) => {
            items.retain(|item| item["plea"].get("Join").is_none());
            items.iter_mut().for_each(remove_requests_to_join);
        }
        Value::Object(parts) => {
            parts.values_mut().for_each(remove_requests_to_join);
            // An empty list is not stored.
            parts.retain(|key, part| key != "petitions" || *part != json!([]));
        }
        _ => {}
    }
}

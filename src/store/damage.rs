//! Finding the rows that cannot be read, for `crossroads check`.

use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::{AssertSqlSafe, FromRow, query};

use super::json::{decode, encode};
use super::packing::unpack;
use super::upgrade::upgraded;
use super::{FORMAT, Result, Tx};
use crate::ids::UserId;
use crate::rules::model::character::{Orders, Sheet};
use crate::rules::model::fact::Entry;
use crate::rules::model::state::{Campaign, CampaignTrack, Encounter};

/// The type of a stored value, as far as the store needs it: for reading the value and writing it
/// again.
#[derive(Clone, Copy)]
pub struct Readable(fn(&[u8]) -> Option<String>);

impl Readable {
    const TEXT: Self = Self(|bytes| str::from_utf8(bytes).ok().map(str::to_owned));

    pub const fn json<T: Serialize + DeserializeOwned>() -> Self {
        Self(|json| encode(&decode::<T>(FORMAT, json).ok()?).ok())
    }

    /// `None` if it cannot be read.
    pub(super) fn written_again(self, bytes: &[u8]) -> Option<String> {
        self.0(bytes)
    }
}

/// The types of those stored values that belong to the layer above the store.
pub struct StoredTypes {
    pub record: Readable,
    pub step: Readable,
    pub post: Readable,
    pub import: Readable,
}

/// A column whose values may be unreadable.
pub(super) struct CheckedColumn {
    /// The SQL table.
    pub table: &'static str,
    /// The columns that tell its rows apart.
    pub key: &'static [&'static str],
    pub name: &'static str,
    pub readable: Readable,
}

const fn column(
    table: &'static str,
    key: &'static [&'static str],
    name: &'static str,
    readable: Readable,
) -> CheckedColumn {
    CheckedColumn { table, key, name, readable }
}

impl StoredTypes {
    /// Every column of JSON that has `format` beside it.
    pub(super) fn columns(&self) -> [CheckedColumn; 10] {
        [
            column("tables", &["channel"], "record", self.record),
            column("undo", &["channel", "id"], "step", self.step),
            column("outbox", &["channel", "number"], "post", self.post),
            column("imports", &["server", "owner"], "plan", self.import),
            column("log", &["channel", "number"], "entry", Readable::json::<Entry>()),
            column("characters", &["id"], "sheet", Readable::json::<Sheet>()),
            column("campaigns", &["id"], "campaign", Readable::json::<Campaign>()),
            column("campaigns", &["id"], "tracks", Readable::json::<Vec<CampaignTrack>>()),
            column("orders", &["character"], "orders", Readable::json::<Orders>()),
            column("encounters", &["rowid"], "encounter", Readable::json::<Encounter>()),
        ]
    }
}

/// The values that are the same in every format.
const COLUMNS_WITHOUT_A_FORMAT: [CheckedColumn; 5] = [
    column("waits", &["channel"], "users", Readable::json::<Vec<UserId>>()),
    column("characters", &["id"], "name", Readable::TEXT),
    column("encounters", &["rowid"], "name", Readable::TEXT),
    column("conflicts", &["channel", "ticket"], "name || system", Readable::TEXT),
    column("settings", &["server", "channel"], "name || value", Readable::TEXT),
];

/// One value of a column that is being checked.
#[derive(FromRow)]
struct CheckedValue {
    /// Its row's key in words, such as `channel 1, number 2`.
    label: String,
    format: i64,
    bytes: Vec<u8>,
    /// For an undo step that has been compressed.
    packed: Option<Vec<u8>>,
}

impl CheckedValue {
    /// A value in an older format is sound if the upgrade would make it readable.
    fn is_sound(&self, column: &CheckedColumn) -> bool {
        let bytes = match &self.packed {
            Some(packed) => &unpack(packed).unwrap_or_default(),
            None => &self.bytes,
        };
        match self.format {
            FORMAT => column.readable.written_again(bytes).is_some(),
            older @ 1..FORMAT => upgraded(column, older, bytes, &Default::default()).is_some(),
            _ => false,
        }
    }
}

impl Tx<'_> {
    /// Names each value that cannot be read. The database may have an older schema, with fewer SQL
    /// tables.
    pub(super) fn damaged_rows(&mut self, types: &StoredTypes) -> Result<Vec<String>> {
        let schema = self.names_in_schema()?;
        let exists = |table: &str| schema.iter().any(|name| name == table);
        // The migration that added bundles also gave undo steps their `packed` column.
        let has_packing = exists("bundles");

        let mut damaged = Vec::new();
        for column in types.columns() {
            if exists(column.table) {
                let packed = if has_packing && column.table == "undo" { "packed" } else { "NULL" };
                damaged.extend(self.damaged_values(&column, "format", packed)?);
            }
        }
        for column in COLUMNS_WITHOUT_A_FORMAT {
            if exists(column.table) {
                damaged.extend(self.damaged_values(&column, &FORMAT.to_string(), "NULL")?);
            }
        }
        if has_packing {
            damaged.extend(self.damaged_bundles()?);
        }
        Ok(damaged)
    }

    /// `format_sql` and `packed_sql` are the expressions that give those fields of a
    /// [`CheckedValue`].
    fn damaged_values(
        &mut self,
        column: &CheckedColumn,
        format_sql: &str,
        packed_sql: &str,
    ) -> Result<Vec<String>> {
        let CheckedColumn { table, key, name, .. } = column;
        let key_parts: Vec<String> =
            key.iter().map(|part| format!("'{part} ' || {part}")).collect();
        let label_sql = key_parts.join(" || ', ' || ");
        let sql = format!(
            "SELECT {label_sql} AS label, {format_sql} AS format, {name} AS bytes, {packed_sql} AS packed
             FROM {table}"
        );

        let mut damaged = Vec::new();
        for value in self.stream::<CheckedValue>(query(AssertSqlSafe(sql)))? {
            let value = value?;
            if !value.is_sound(column) {
                damaged.push(format!("{table} ({}): {name}", value.label));
            }
        }
        Ok(damaged)
    }
}

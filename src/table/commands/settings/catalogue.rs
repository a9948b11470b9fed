//! Which settings there are: those that all games share, each game's own, and the table's.

use std::collections::BTreeSet;
use std::fmt::{self, Display};

use crate::ids::RoleId;
use crate::report::messages::news::News;
use crate::rules::game::Games;
use crate::rules::model::fact::Remark;
use crate::rules::model::spec::{
    APPROVE_ACTIONS, APPROVE_JOINS, AUTO_END_TURN, AnySetting, DETAIL, Setting, SettingValue, Spec,
};
use crate::table::error::Result;
use crate::table::open::OpenTable;
use crate::table::time::deadline_settings::{AT_DEADLINE, DEADLINE, SKIP_WEEKENDS};
use crate::text::{Typed, fold, pick_word};

/// The shared settings, then those of `only_game` or of every game, and then the table's own.
/// Of several with one name, only the first is given.
pub fn all_settings<'a>(
    games: &'a Games,
    only_game: Option<&Spec>,
) -> impl Iterator<Item = &'a dyn AnySetting> + use<'a> {
    const OF_THE_TABLE: [&dyn AnySetting; 4] = [&DEADLINE, &AT_DEADLINE, &SKIP_WEEKENDS, &GM_ROLE];

    let mut settings: Vec<&dyn AnySetting> =
        vec![games, &DETAIL, &AUTO_END_TURN, &APPROVE_ACTIONS, &APPROVE_JOINS];
    for spec in games.all().map(|game| game.spec()) {
        if only_game.is_none_or(|only| only.id == spec.id) {
            settings.extend(spec.settings.iter().map(|setting| &**setting));
        }
    }
    settings.extend(OF_THE_TABLE);

    let mut names = BTreeSet::new();
    settings.into_iter().filter(move |setting| names.insert(setting.name()))
}

/// Games can share a setting and differ in its default, so this table's game comes first.
pub fn find_setting<'a>(
    table: &OpenTable,
    games: &'a Games,
    typed: &Typed,
) -> Result<&'a dyn AnySetting> {
    let found = pick_word("setting", typed, all_settings(games, None), |setting| setting.name())?;
    let spec = games.get(&table.game(None)?)?.spec();
    let of_this_game =
        all_settings(games, Some(spec)).find(|setting| setting.name() == found.name());
    Ok(of_this_game.unwrap_or(found))
}

pub const GM_ROLE: Setting<GmRole> = Setting { name: "gm-role", default: GmRole(None) };

/// The role that a member needs to be a GM. With `None`, anyone may be one.
#[derive(Clone, Copy, Debug)]
pub struct GmRole(pub Option<RoleId>);

impl SettingValue for GmRole {
    fn read(typed: &Typed) -> Option<Self> {
        let text = fold(typed.as_str());
        if ["none", "off", "anyone", "everyone", "@everyone"].contains(&text.as_str()) {
            return Some(Self(None));
        }
        let id = text.trim_start_matches("<@&").trim_end_matches('>').parse().ok()?;
        Some(Self(Some(RoleId(id))))
    }

    fn expected() -> Remark {
        News::ARole.into()
    }
}

impl Display for GmRole {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(role) => role.fmt(f),
            None => f.write_str("none"),
        }
    }
}

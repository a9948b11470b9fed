//! Forwarding part of a GM's command to a fight at another table.
//!
//! A character who is fighting in another thread has their harm in that fight. So what a GM does to
//! them is sent on, and played there as a step of that table's, in the same transaction.

use std::sync::Arc;

use super::commit::commit;
use super::meter::Meter;
use super::record::Record;
use super::{OpenTable, Reply};
use crate::dice::Dice;
use crate::ids::{ChannelId, InteractionId};
use crate::report::markdown;
use crate::report::messages::Markdown;
use crate::report::messages::news::News;
use crate::report::messages::post::PostText;
use crate::rules::game::Situation;
use crate::rules::model::character::Sheet;
use crate::rules::model::fact::Fact;
use crate::rules::play::Command;
use crate::rules::play::cast::sheets::seat_at_risk;
use crate::store::{OwedPost, Tx};
use crate::table::Tables;
use crate::table::commands::decide;
use crate::table::error::{Result, TableError};
use crate::table::input::caller::Caller;
use crate::table::input::request::Request;
use crate::table::output::post::Post;
use crate::text::{Authored, Name, Typed};

/// A command that the GM is taken to send at another table, once theirs is done here.
pub struct ForwardedCommand {
    pub channel: ChannelId,
    parent: Option<ChannelId>,
    request: Request,
}

/// Some characters who are fighting at another of the campaign's tables, by their names there.
pub struct OtherFight {
    channel: ChannelId,
    parent: Option<ChannelId>,
    fighters: Vec<Name>,
}

/// Forwards a request to each other fight that any of `sheets` are in, and returns the sheets that
/// are in none. `request_for` is given their names in that fight. The `reason` stays at this table.
pub fn forward_to_other_fights(
    table: &mut OpenTable<'_>,
    sheets: Vec<Sheet>,
    reason: Option<&Authored>,
    request_for: impl Fn(Typed) -> Request,
) -> Result<Vec<Sheet>> {
    let (left_here, fights) = part_from_other_fights(table, sheets)?;
    for OtherFight { channel, parent, fighters } in fights {
        let request = request_for(as_a_list_of_names(&fighters));
        table.forwarded.push(ForwardedCommand { channel, parent, request });
        let news = News::PassedOn { fighters, table: channel.into(), reason: reason.cloned() };
        table.say(Fact::Private(news.into()));
    }
    Ok(left_here)
}

/// The sheets that are in no other fight, and the fights that the rest are in.
pub fn part_from_other_fights(
    table: &mut OpenTable<'_>,
    mut sheets: Vec<Sheet>,
) -> Result<(Vec<Sheet>, Vec<OtherFight>)> {
    let mut fights = Vec::new();
    for channel in other_open_tables(table) {
        let Ok(Some(record)) = table.tx.table::<Record>(channel) else { continue };
        let Ok(conflict) = record.state.ongoing_conflict() else { continue };
        if !conflict.is_underway() {
            continue;
        }

        let fighters = take_fighters(&mut sheets, &table.table_games().situation(conflict)?);
        if !fighters.is_empty() {
            fights.push(OtherFight { channel, parent: record.parent, fighters });
        }
    }
    Ok((sheets, fights))
}

/// The campaign's other tables at which a conflict or a scene is open.
fn other_open_tables(table: &OpenTable) -> Vec<ChannelId> {
    let Some(campaign) = &table.campaign else { return Vec::new() };
    let channels = campaign.open.iter().map(|&(channel, _)| channel);
    channels.filter(|&channel| channel != table.caller.channel).collect()
}

/// Takes out the sheets of those who have their harm in this fight, and returns their names in it.
fn take_fighters(sheets: &mut Vec<Sheet>, fight: &Situation) -> Vec<Name> {
    let mut fighters = Vec::new();
    for sheet in std::mem::take(sheets) {
        match seat_at_risk(fight, &sheet) {
            Some(id) => fighters.push(fight.cast[id].name().clone()),
            None => sheets.push(sheet),
        }
    }
    fighters
}

/// Whole names, as a command's option `who` takes them.
pub fn as_a_list_of_names<'a>(names: impl IntoIterator<Item = &'a Name>) -> Typed {
    let names: Vec<&str> = names.into_iter().map(Name::as_str).collect();
    names.join(", ").into()
}

/// Plays what is left for this table. If some of the command was forwarded, that part stands even
/// though the rules refuse this one.
pub fn play_the_rest(table: &mut OpenTable<'_>, command: Command) -> Result<Reply> {
    match table.play(command) {
        Err(TableError::Rules(refusal)) if !table.forwarded.is_empty() => {
            let note = markdown(PostText::AsForTheOthers(Markdown(refusal.to_string())));
            Ok(Reply::Public { aside: Some(Post::plain(note)) })
        }
        played => played,
    }
}

/// Decides a forwarded command in a part of `tx`, and returns the posts that its table now owes.
/// The sender is not counted as having been there.
pub fn play_forwarded(
    tx: &mut Tx<'_>,
    tables: &Tables,
    command: ForwardedCommand,
    sender: &Caller,
    cause: InteractionId,
    dice: &mut dyn Dice,
) -> Result<Vec<OwedPost<Arc<Post>>>> {
    let ForwardedCommand { channel, parent, request } = command;
    let caller = Caller { channel, parent, bot_lacks: Vec::new(), ..sender.clone() };
    let mut table = OpenTable::open(&tables.library, tx.part()?, &caller, tables.now(), dice)?;

    let meter = Meter::for_a_command(&mut table, &request)?;
    decide(&mut table, request)?;

    let is_secret = false;
    let committed = commit(table, Some(meter), cause, is_secret, &tables.earliest_alarm)?;
    Ok(committed.owed)
}

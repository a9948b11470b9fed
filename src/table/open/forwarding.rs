//! A character who is fighting in another thread has their harm in that fight, so what a GM does
//! to them is passed on, and played there as a step of that table's.

use super::commit::commit;
use super::meter::Meter;
use crate::dice::Dice;
use crate::rules::play::cast::sheets::hurt_here;
use crate::table::commands::decide;
use crate::table::prelude::*;

/// A command that the GM is taken to send at another table, once theirs is done here.
pub struct ForwardedCommand {
    pub channel: ChannelId,
    pub parent: Option<ChannelId>,
    pub request: Request,
}

/// Makes an errand of `request` for each other fight that any of these are in, and returns the
/// rest. `request` is given their names in that fight. The `reason` stays at this table.
pub fn pass_on(
    table: &mut OpenTable<'_>,
    mut sheets: Vec<Sheet>,
    reason: Option<&Authored>,
    request: impl Fn(Typed) -> Request,
) -> Result<Vec<Sheet>> {
    let open = table.campaign.as_ref().map(|campaign| campaign.open.clone()).unwrap_or_default();
    for (channel, _) in open {
        if channel == table.caller.channel {
            continue;
        }
        let Ok(Some(record)) = table.tx.table::<Record>(channel) else { continue };
        let Ok(conflict) = record.state.conflict() else { continue };
        if !conflict.is_underway() {
            continue;
        }
        let there = table.house().situation(conflict)?;
        let mut fighters = Vec::new();
        sheets.retain(|sheet| {
            let fighter = hurt_here(&there, sheet);
            fighters.extend(fighter.map(|id| there.cast[id].name().clone()));
            fighter.is_none()
        });
        if fighters.is_empty() {
            continue;
        }
        let request = request(all_of(&fighters));
        table.errands.push(ForwardedCommand { channel, parent: record.parent, request });
        let passed_on = News::PassedOn {
            fighters,
            table: Value::Finished(channel.to_string()),
            reason: reason.cloned(),
        };
        table.say(Fact::Private(passed_on.into()));
    }
    Ok(sheets)
}

/// Whole names, as a command's `who` takes them.
pub fn all_of<'a>(names: impl IntoIterator<Item = &'a Name>) -> Typed {
    Vec::from_iter(names.into_iter().map(Name::as_str)).join(", ").into()
}

/// Plays what is left for this table. If some of the command was passed on, that part stands
/// though this one has nothing to do.
pub fn play_the_rest(table: &mut OpenTable<'_>, command: Command) -> Result<Reply> {
    match table.play(command) {
        Err(TableError::Rules(why)) if !table.errands.is_empty() => {
            Ok(Reply::Public { aside: Some(Post::plain(format!("As for the others: {why}"))) })
        }
        played => played,
    }
}

impl Tables {
    /// Returns the posts that the other table now owes. The GM is not counted as having been there.
    pub fn run_errand(
        &self,
        tx: &mut Tx<'_>,
        errand: ForwardedCommand,
        sender: &Caller,
        cause: InteractionId,
        dice: &mut dyn Dice,
    ) -> Result<Vec<Owing<Arc<Post>>>> {
        let ForwardedCommand { channel, parent, request } = errand;
        let caller = Caller { channel, parent, bot_lacks: Vec::new(), ..sender.clone() };
        let mut table = OpenTable::open(&self.library, tx.part()?, &caller, self.now(), dice)?;
        let meter = Meter::for_a_command(&mut table, &request)?;
        decide(&mut table, request)?;
        Ok(commit(table, Some(meter), cause, false, &self.earliest_alarm)?.owed)
    }
}

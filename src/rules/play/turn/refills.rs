//! The tracks that fill up again as a turn or a round starts.

use crate::rules::game::Situation;
use crate::rules::model::character::{ActorId, Change, Period};

/// Like an effect's running out, it happens between two turns' ledgers, and is not told.
pub fn refill(situation: &mut Situation, id: ActorId, period: Period) {
    let changes = situation.mode.refills(&situation.cast[id], period);
    if !changes.is_empty() {
        let changes: Vec<&Change> = changes.iter().collect();
        situation.mode.land(&mut situation.cast[id], &changes);
    }
}

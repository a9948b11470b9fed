//! How many tracks there is room for. Those who have left keep theirs for when they come back, in
//! their own player's share and not in the campaign's.

use crate::table::commands::characters::own_characters;
use crate::table::open::campaign::campaign_here;
use crate::table::prelude::*;

const MOST_IN_PLAY: usize = 200;
/// That a player can give to one character, and to all of theirs.
const MOST_OF_A_CHARACTER: usize = 20;
const MOST_OF_A_PLAYER: usize = 60;

/// `all` has the new track among them.
pub fn require_room_for(table: &mut OpenTable<'_>, new: &Counter, all: &[Counter]) -> Result {
    let campaign = campaign_here(table)?;
    let is_in_play = |track: &&Counter| {
        let is_held_here = track.holder.is_none_or(|holder| campaign.player_of(holder).is_some());
        is_held_here && (!track.is_secret || track.keepers.tenure == campaign.tenure)
    };
    if all.iter().filter(is_in_play).count() > MOST_IN_PLAY {
        return Err(Denial::TooManyTracks(MOST_IN_PLAY).into());
    }
    if table.is_gm() {
        return Ok(());
    }
    let open_tracks_of = |holder: Option<CharacterId>| {
        all.iter().filter(|track| track.holder == holder && !track.is_secret).count()
    };
    let own = own_characters(table)?;
    let of_the_player: usize = own.iter().map(|listed| open_tracks_of(Some(listed.id))).sum();
    if open_tracks_of(new.holder) > MOST_OF_A_CHARACTER || of_the_player > MOST_OF_A_PLAYER {
        return Err(Denial::TooManyOwnTracks {
            for_one: MOST_OF_A_CHARACTER,
            for_all: MOST_OF_A_PLAYER,
        }
        .into());
    }
    Ok(())
}

/// Nobody can come back for the tracks of a character who has been deleted.
pub fn drop_the_deleted(table: &mut OpenTable<'_>, all: &mut Vec<Counter>) -> Result {
    let holders = Vec::from_iter(all.iter().filter_map(|track| track.holder));
    let kept = table.tx.characters_kept(&holders)?;
    all.retain(|track| track.holder.is_none_or(|holder| kept.contains(&holder)));
    Ok(())
}

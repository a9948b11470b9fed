//! How many tracks there is room for. Those who have left keep theirs for when they come back, in
//! their own player's share and not in the campaign's.

use crate::ids::CharacterId;
use crate::report::messages::denial::Denial;
use crate::rules::model::state::{Campaign, CampaignTrack};
use crate::table::commands::characters::own_characters;
use crate::table::error::Result;
use crate::table::open::OpenTable;
use crate::table::open::campaign::campaign_here;

const MOST_IN_PLAY: usize = 200;
/// That a player can give to one character.
const MOST_OF_A_CHARACTER: usize = 20;
/// That a player can give to all of their characters together.
const MOST_OF_A_PLAYER: usize = 60;

/// `tracks` are all of the campaign's, with the new one among them.
pub fn require_room_for(
    table: &mut OpenTable<'_>,
    new: &CampaignTrack,
    tracks: &[CampaignTrack],
) -> Result {
    let campaign = campaign_here(table)?;
    if tracks.iter().filter(|track| is_in_play(track, campaign)).count() > MOST_IN_PLAY {
        return Err(Denial::TooManyTracks(MOST_IN_PLAY).into());
    }
    if table.is_gm() {
        return Ok(());
    }

    let count_open = |holder: Option<CharacterId>| {
        tracks.iter().filter(|track| track.holder == holder && !track.is_secret).count()
    };
    let of_the_character = count_open(new.holder);
    let of_the_player: usize =
        own_characters(table)?.iter().map(|listed| count_open(Some(listed.id))).sum();
    if of_the_character > MOST_OF_A_CHARACTER || of_the_player > MOST_OF_A_PLAYER {
        let denial =
            Denial::TooManyOwnTracks { for_one: MOST_OF_A_CHARACTER, for_all: MOST_OF_A_PLAYER };
        return Err(denial.into());
    }
    Ok(())
}

/// A former member's track is not in play, and nor is an earlier GM's secret.
fn is_in_play(track: &CampaignTrack, campaign: &Campaign) -> bool {
    let is_held_here = track.holder.is_none_or(|holder| campaign.player_of(holder).is_some());
    is_held_here && (!track.is_secret || track.keepers.tenure == campaign.tenure)
}

/// Nobody can come back for the tracks of a character who has been deleted.
pub fn drop_those_of_the_deleted(
    table: &mut OpenTable<'_>,
    tracks: &mut Vec<CampaignTrack>,
) -> Result {
    let holders: Vec<CharacterId> = tracks.iter().filter_map(|track| track.holder).collect();
    let still_saved = table.tx.characters_kept(&holders)?;
    tracks.retain(|track| track.holder.is_none_or(|holder| still_saved.contains(&holder)));
    Ok(())
}

//! The faults that show only once a whole file has been read.

mod lookups;

pub use self::lookups::lookups;
use super::fault::{Fault, FileProblem, quoted};
use super::ruleset::{Assignment, ConsequenceKind, Ruleset, TrackRule};
use crate::game_file::ruleset::{Feature, Purse};
use crate::ids::UserId;
use crate::rules::game::{Game, ready_made_npc, ready_made_sheet};
use crate::rules::model::spec::ReadyMade;

/// With the size of a file, this bounds the memory that a server's games take.
const MOST_FORMULAS: usize = 30_000;

pub fn size(ruleset: &Ruleset) -> Result<(), FileProblem> {
    let found = ruleset.count_formulas();
    if found > MOST_FORMULAS {
        return Err(FileProblem::TooManyExpressions { most: MOST_FORMULAS, found });
    }
    Ok(())
}

/// Each ready-made character and NPC must be one that the commands would accept.
pub fn ready_made_sheets(game: &dyn Game) -> Vec<Fault> {
    const MOST_FAULTS: usize = 10;
    let ReadyMade { characters, encounters } = &game.spec().ready_made;
    let owner = UserId::default();
    let of_players =
        characters.iter().map(|character| (character, ready_made_sheet(game, character, owner)));
    let npcs = encounters.iter().flat_map(|encounter| &encounter.npcs);
    let of_npcs = npcs.map(|npc| (&npc.character, ready_made_npc(game, npc, owner)));

    let faults = of_players.chain(of_npcs).filter_map(|(character, sheet)| {
        let name = quoted(character.name.as_str());
        Some(Fault::at(
            character.line,
            FileProblem::CharacterFails { name, why: sheet.err()?.into() },
        ))
    });
    faults.take(MOST_FAULTS).collect()
}

/// A track that is added to must have room to rise.
pub fn tracks_can_rise(ruleset: &Ruleset) -> Vec<Fault> {
    let mut faults = Vec::new();
    for track in &ruleset.tracks {
        let least = track.min.as_ref().map_or("0", |min| &min.text);
        let is_fixed = track.max.is_none() && track.start.text == least;
        if is_fixed && is_added_to(track, ruleset) && !is_paid_from(track, ruleset) {
            faults
                .push(Fault::at(track.line, FileProblem::CannotRise(quoted(track.name.as_str()))));
        }
    }
    faults
}

fn is_added_to(rule: &TrackRule, ruleset: &Ruleset) -> bool {
    ruleset.consequences().any(|consequence| {
        matches!(&consequence.kind, ConsequenceKind::Assigns { purse: Purse::Track(track), assignment: Assignment::Add, .. } if *track == rule.name)
    })
}

/// Then it is meant to start higher, on the sheets that have any of it.
fn is_paid_from(rule: &TrackRule, ruleset: &Ruleset) -> bool {
    let mut payments =
        ruleset.features().flat_map(Feature::deeds).flat_map(|deed| &deed.terms.payments);
    payments.any(|payment| *payment.purse.name() == rule.name)
        || ruleset.features().any(|feature| {
            feature.sets.contains_key(&rule.name) || feature.adds.contains_key(&rule.name)
        })
}

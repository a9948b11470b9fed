//! A file's tracks, effects and kinds of damage, as words for abilities.

use super::purses::usual_end;
use crate::game_file::ruleset::{Feature, Refill, Ruleset, TrackRule, TriggerRule};
use crate::rules::model::ability::{
    Lasts, Lexicon, OpposedAbilities, Status, StatusForm, StatusNature,
};
use crate::rules::model::character::Until;
use crate::rules::model::formula::Quantity;
use crate::rules::model::spec::Term;

pub fn of(ruleset: &Ruleset) -> Lexicon {
    let name_of = |track: &TrackRule| track.name.clone();
    // `heal 3` is for the first track that can take a character out.
    let mut vital_first: Vec<&TrackRule> = ruleset.tracks.iter().collect();
    vital_first.sort_by_key(|track| track.out.is_none());

    let rows = ruleset.rows.iter().map(|row| &row.name);
    let valued_effects = ruleset.catalogue.effects().filter(|effect| effect.is_valued());
    let kinds = &ruleset.damage.kinds;
    Lexicon {
        statuses: ruleset.catalogue.effects().map(|effect| status(ruleset, effect)).collect(),
        // A game with no kinds of damage has one with no name.
        damage: if kinds.is_empty() { vec![Term::default()] } else { kinds.clone() },
        healed: vital_first.into_iter().map(name_of).collect(),
        spent: ruleset.tracks.iter().map(name_of).collect(),
        also_spent: rows.chain(valued_effects.map(|effect| &effect.name)).cloned().collect(),
        burdens: ruleset
            .tracks
            .iter()
            .filter(|track| is_a_burden(ruleset, track))
            .map(name_of)
            .collect(),
        takes_any_track: ruleset.is_open,
        abilities_say_their_pace: true,
        opposed_abilities: OpposedAbilities::Never,
        ..Lexicon::default()
    }
}

fn status(ruleset: &Ruleset, effect: &Feature) -> Status {
    let lasts = match usual_end(ruleset, &effect.name) {
        Until::Removed => Lasts::AsGiven,
        until => Lasts::Until(until),
    };
    Status {
        name: effect.name.clone(),
        nature: if effect.skips_the_turn { StatusNature::Harmful } else { StatusNature::Unknown },
        lasts,
        form: if effect.is_valued() { StatusForm::Valued } else { StatusForm::Plain },
    }
}

/// Whether it starts empty, and the file makes it bad to fill. Coins start empty too.
fn is_a_burden(ruleset: &Ruleset, track: &TrackRule) -> bool {
    if track.start.text != "0" || track.max.is_none() {
        return false;
    }
    let is_a_slot =
        ruleset.rows.iter().flat_map(|row| &row.slots).any(|slot| slot.track == track.name);
    let is_earned = track.refill == Refill::Never;
    track.out.is_some() || is_a_slot || (sets_off_a_trigger(ruleset, track) && !is_earned)
}

fn sets_off_a_trigger(ruleset: &Ruleset, track: &TrackRule) -> bool {
    let is_the_track = |quantity: &Quantity| matches!(quantity, Quantity::Number { name, .. } if *name == track.name);
    ruleset.common.actions.iter().any(|rule| match &rule.trigger {
        Some(TriggerRule::Becomes(condition)) => {
            condition.requirement.quantities().iter().any(is_the_track)
        }
        _ => false,
    })
}

//! The words for what falls on a character: moves of tracks, blows, and effects gained or lost.

use super::action::name_of;
use super::writer::{ValueWriter, markdown};
use crate::rules::model::ability::AbilityPhrase;
use crate::rules::model::character::{Change, Damage};
use crate::rules::model::fact::{Landing, Phrase};
use crate::rules::model::spec::Term;
use crate::text::{counted, signed};

/// `Elf: Decorum −1, Standing +1; Noble: d1 on next action`
pub fn landings_in_full(landings: &[Landing]) -> String {
    let mut characters = Vec::new();
    for landing in landings {
        let mut changes = ValueWriter::Markdown.changes(landing);
        if changes.is_empty() && landing.is_out {
            changes.push(markdown(Phrase::InAction { is: false }));
        }
        characters.push(format!("{}: {}", name_of(&landing.on), changes.join(", ")));
    }
    characters.join("; ")
}

impl ValueWriter {
    /// A phrase for each change, or for each run of blows that are told as one.
    pub fn changes(self, landing: &Landing) -> Vec<String> {
        let mut phrases = Vec::new();
        for run in landing.changes.chunk_by(|change, next| self.tells_as_one(change, next)) {
            phrases.push(match run {
                [Change::Harm { track, piercing }, ..] => self.harm(run.len(), track, *piercing),
                [Change::Damage(first), _, ..] => self.damage(&added_up(first, run), landing),
                [only, ..] => self.change(only, landing),
                [] => continue,
            });
        }
        counted(phrases)
    }

    /// Damage of one kind is added up, unless the reader is to see how each blow was worked out.
    fn tells_as_one(self, change: &Change, next: &Change) -> bool {
        match (change, next) {
            (Change::Harm { .. }, _) => change == next,
            (Change::Damage(blow), Change::Damage(next_blow)) => {
                self == Self::Story && blow.kind == next_blow.kind
            }
            _ => false,
        }
    }

    fn change(self, change: &Change, landing: &Landing) -> String {
        match change {
            Change::Move(track, 0) => format!("{track} unchanged"),
            Change::Move(track, ..0) if landing.is_hidden => format!("loses {track}"),
            Change::Move(track, _) if landing.is_hidden => format!("gains {track}"),
            Change::Move(track, by) | Change::Heal(track, by) => format!("{track} {}", signed(*by)),
            Change::Set { track, .. } => format!("{track} changes"),
            Change::Restore(track, by) => format!("up to {by} {track} restored"),
            Change::Gain(effect) => self.effect(effect),
            Change::Lose(effect) => self.remark(&Phrase::NoLonger(effect.clone()).into()),
            Change::Harm { track, piercing } => self.harm(1, track, *piercing),
            Change::Damage(damage) => self.damage(damage, landing),
            Change::Cure(name) => format!("no longer {name}"),
            Change::Unread(what) => markdown(AbilityPhrase::GmRulesOn(what.clone())),
            Change::Reminder(words) => markdown(Phrase::Reminder(words.clone())),
            Change::SetOff(action) => action.verb.to_string(),
            Change::ToThrow { amount, .. } => amount.formula.phrase.to_string(),
            Change::Place(Some(place)) => format!("at {}", place.square),
            Change::Place(None) | Change::Gap(..) => "moves".to_owned(),
        }
    }

    /// `2 Minor damage`. It names no wound, since the blow has yet to land and armour may take it.
    fn harm(self, count: usize, track: &Term, piercing: i32) -> String {
        let blow = format!("{count} {} damage", track.as_str().trim_end_matches(" wounds"));
        if piercing == 0 {
            blow
        } else if self == Self::Story {
            format!("{blow}, piercing {piercing}")
        } else {
            format!("{blow} at p{piercing}")
        }
    }

    /// `3 Slash damage (5, less block 2)`
    fn damage(self, damage: &Damage, landing: &Landing) -> String {
        let amount = &damage.amount;
        let kind_of_damage = format!("{} damage", damage.kind);
        let kind_of_damage = kind_of_damage.trim_start();
        let through = amount_through(damage);
        let result = if through == 0 {
            "no damage".to_owned()
        } else if !landing.is_hidden {
            format!("{through} {kind_of_damage}")
        } else if through < *amount {
            // What got through would give their armour away.
            format!("part of {amount} {kind_of_damage}")
        } else {
            format!("{amount} {kind_of_damage}")
        };

        let steps = steps_of(damage);
        if landing.is_hidden || self == Self::Story || steps.is_empty() {
            return result;
        }
        format!("{result} ({})", steps.join(", "))
    }
}

fn amount_through(damage: &Damage) -> i32 {
    damage.through.unwrap_or(damage.amount)
}

/// One blow that stands for a run of them, of which `first` is the first.
fn added_up(first: &Damage, run: &[Change]) -> Damage {
    let blows: Vec<&Damage> = run.iter().filter_map(Change::damage).collect();
    Damage {
        amount: blows.iter().map(|blow| blow.amount).sum(),
        through: Some(blows.iter().map(|blow| amount_through(blow)).sum()),
        ..first.clone()
    }
}

/// How the damage that was dealt became the damage that got through.
fn steps_of(damage: &Damage) -> Vec<String> {
    let Damage { amount, armour, blocked, is_halved, absorb, .. } = *damage;
    let through = amount_through(damage);

    let mut steps = Vec::new();
    if let Some(cause) = &damage.worsened_by {
        steps.push(format!("{amount} and 1 more for {cause}"));
    } else if through != amount {
        steps.push(amount.to_string());
    }
    if armour > 0 {
        steps.push(format!("less armour {armour}"));
    }
    if blocked > 0 {
        steps.push(format!("less block {blocked}"));
    }
    if is_halved {
        steps.push("halved".to_owned());
    }
    if through > 0 && absorb >= Damage::ALL {
        steps.push("absorbing all they can".to_owned());
    } else if through > 0 && absorb > 0 {
        steps.push(format!("absorbing up to {absorb}"));
    }
    steps
}

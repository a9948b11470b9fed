//! The words for what falls on a character: moves of tracks, blows, and effects gained or lost.

use super::action::name_of;
use super::writer::{ValueWriter, markdown};
use crate::rules::model::ability::AbilityPhrase;
use crate::rules::model::character::{Change, Damage, Effect};
use crate::rules::model::fact::{Landing, Phrase};
use crate::rules::model::spec::Term;
use crate::text::{counted, signed};

/// `Elf: Decorum −1, Standing +1; Noble: d1 on next action`
pub fn landings_in_full(landings: &[Landing]) -> String {
    let mut parts = Vec::new();
    for landing in landings {
        let mut changes = ValueWriter::Markdown.changes(landing);
        if changes.is_empty() && landing.is_out {
            changes.push(markdown(Phrase::InAction { is: false }));
        }
        if !changes.is_empty() {
            parts.push(format!("{}: {}", name_of(&landing.on), changes.join(", ")));
        }
    }
    parts.extend(reminders_in(landings));
    parts.join("; ")
}

/// What the table is to bear in mind, each once. It is said of nobody.
pub fn reminders_in<'a>(landings: impl IntoIterator<Item = &'a Landing>) -> Vec<String> {
    let mut reminders = Vec::new();
    for change in landings.into_iter().flat_map(|landing| &landing.changes) {
        if let Change::Reminder(words) = change {
            let reminder = markdown(Phrase::Reminder(words.clone()));
            if !reminders.contains(&reminder) {
                reminders.push(reminder);
            }
        }
    }
    reminders
}

impl ValueWriter {
    /// What a character has chosen, and then a phrase for each change, or for each run of blows that
    /// are told as one. Reminders are left out.
    pub fn changes(self, landing: &Landing) -> Vec<String> {
        let mut phrases = choices_to_name(landing);
        let mut notes = notes_on_what_was_done(landing);
        let is_explained = !notes.is_empty();
        let first_move = landing.changes.iter().find(|change| is_a_move(change, landing));

        for run in landing.changes.chunk_by(|change, next| self.tells_as_one(change, next)) {
            let mut phrase = match run {
                [Change::Damage(first), ..] if first.is_a_note && is_explained => continue,
                [Change::Lose(lost)] if has_only_shifted(lost, landing) => continue,
                [Change::Reminder(_)] | [] => continue,
                [Change::Harm { track, piercing }, ..] => self.harm(run.len(), track, *piercing),
                [Change::Damage(first), _, ..] => self.damage(&added_up(first, run), landing),
                [only, ..] => self.change(only, landing),
            };
            if run.first() == first_move && !notes.is_empty() {
                phrase += &format!(" ({})", std::mem::take(&mut notes).join(", "));
            }
            phrases.push(phrase);
        }
        if landing.is_back {
            phrases.push(markdown(Phrase::InAction { is: true }));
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
            Change::Gain(effect) => match shift_to(effect, landing) {
                Some(shift) => self.remark(&shift.into()),
                None => self.effect(effect),
            },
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
        if damage.is_a_note && !landing.is_hidden {
            return note_by_itself(damage);
        }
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

/// A choice whose uses are counted is named by that count.
fn choices_to_name(landing: &Landing) -> Vec<String> {
    let is_counted = |choice: &Term| {
        let mut changes = landing.changes.iter();
        changes
            .any(|change| matches!(change, Change::Gain(effect) if effect.counts_uses_of(choice)))
    };
    landing.chosen.iter().filter(|choice| !is_counted(choice)).map(Term::to_string).collect()
}

/// `Hold 3 → 2`, if the effect that is gained is one that is lost, with another value.
fn shift_to(gained: &Effect, landing: &Landing) -> Option<Phrase> {
    landing.changes.iter().find_map(|change| match change {
        Change::Lose(lost) => gained.shift_from(lost),
        _ => None,
    })
}

fn has_only_shifted(lost: &Effect, landing: &Landing) -> bool {
    let mut changes = landing.changes.iter();
    changes
        .any(|change| matches!(change, Change::Gain(gained) if gained.shift_from(lost).is_some()))
}

/// Whether it moves a track, or an effect's value.
fn is_a_move(change: &Change, landing: &Landing) -> bool {
    match change {
        Change::Move(..) => true,
        Change::Gain(effect) => shift_to(effect, landing).is_some(),
        _ => false,
    }
}

/// The `6 damage` of `HP −3 (6 damage)`. None, unless the blows have moved something to go with.
fn notes_on_what_was_done(landing: &Landing) -> Vec<String> {
    let mut notes: Vec<&Damage> = landing.changes.iter().filter_map(Change::damage).collect();
    notes.retain(|blow| blow.is_a_note);
    let has_got_through = notes.iter().any(|blow| amount_through(blow) > 0);
    if !has_got_through || !landing.changes.iter().any(|change| is_a_move(change, landing)) {
        return Vec::new();
    }
    notes.into_iter().map(|blow| markdown(as_dealt(blow))).collect()
}

/// `3 of 6 fire damage`
fn note_by_itself(blow: &Damage) -> String {
    let damage = as_dealt(blow).into();
    match amount_through(blow) {
        0 => markdown(Phrase::NoneOfTheDamage(blow.amount)),
        through if through < blow.amount => markdown(Phrase::PartOfTheDamage { through, damage }),
        through => markdown(Phrase::AmountOfDamage { amount: through, kind: blow.kind.clone() }),
    }
}

fn as_dealt(blow: &Damage) -> Phrase {
    Phrase::AmountOfDamage { amount: blow.amount, kind: blow.kind.clone() }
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

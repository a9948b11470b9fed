//! An ability's text, taken apart. A phrase that cannot be read costs only itself.
//!
//! ```text
//! text   = [ condition { "," condition } ":" ] effect { ";" effect }
//! effect = phrase { ( "," | "and" ) phrase }
//! phrase = what it does | how long | on whom | how it is aimed | a cost or a condition
//! ```

use super::clauses::{Reader, coined, leading_mods};
use super::words::{Words, named, status};
use crate::dice::Mods;
use crate::rules::model::*;
use crate::text::Typed;

const PAYS: [&str; 5] = ["spend", "spends", "pay", "cost", "costs"];
const PROVISOS: [&str; 8] =
    ["if", "while", "when", "whenever", "only", "must", "after", "requires"];

/// What stands between some joints, which match in any case.
fn split(text: &str, joints: &[&str]) -> Vec<Typed> {
    let (lower, mut pieces, mut from) = (text.to_ascii_lowercase(), Vec::new(), 0);
    for (at, _) in text.char_indices() {
        if let Some(joint) =
            joints.iter().find(|joint| at >= from && lower[at..].starts_with(**joint))
        {
            pieces.push(Typed::from(&text[from..at]));
            from = at + joint.len();
        }
    }
    pieces.push(text[from..].into());
    pieces.retain(|it| !it.as_str().trim_matches('.').is_empty());
    pieces
}

impl Reading {
    /// It never fails: what it cannot read is the GM's.
    pub fn of(text: &str, spec: &Spec, skills: &[Term]) -> Self {
        let (reader, mut reading) = (Reader { spec, skills }, Self::default());
        let (conditions, effects) = text.split_once([':', '：']).unwrap_or(("", text));
        for condition in split(conditions, &[",", ";", " and ", " & "]) {
            reading.read_condition(condition, &reader);
        }
        split(effects, &[";", "\n", ". "])
            .into_iter()
            .for_each(|it| reading.read_effect(it, &reader));
        if reading.clauses.is_empty() {
            return Self {
                clauses: vec![unread(text.into(), None)],
                costs: reading.costs,
                ..Self::default()
            };
        }
        reading
    }

    fn read_condition(&mut self, phrase: Typed, Reader { spec, .. }: &Reader) {
        let (whole, lexicon) = (Words::of(phrase.as_str(), spec), &spec.lexicon);
        let mut words = whole.all();
        words.retain(|it| !PROVISOS.contains(it) && !PAYS.contains(it));
        let costs = words.chunks(2).map(|pair| {
            Some((Magnitude::positive(pair[0])?, named(&pair[1..], &lexicon.spent, spec)?))
        });
        if let Some(costs) = Option::<Vec<_>>::from_iter(costs)
            .filter(|it| !it.is_empty() && whole.whom != Some(Whom::Target))
        {
            return self.costs.extend(costs);
        }
        let whom = whole.whom.unwrap_or(Whom::User);
        let has = |words, is| {
            Some(Requirement::Status { whom, name: status(words, spec)?.name, is_borne: is })
        };
        let bound = || {
            let track =
                |typed: &Typed| {
                    let words = Words::of(typed.as_str(), spec);
                    let words =
                        Vec::from_iter(words.all().into_iter().filter(|it| {
                            !PROVISOS.contains(it) && !["falls", "drops"].contains(it)
                        }));
                    named(&words, lexicon.healed.iter().chain(&lexicon.spent), spec)
                        .ok_or(Refusal::NoAbilityText)
                };
            Requirement::bound(&whole.text, track).ok().filter(|_| whom == Whom::User)
        };
        let read = match &words[..] {
            _ if whom == Whom::Team => None,
            ["successful" | "win" | "wins" | "winning" | "won", defence @ ..] => {
                named(defence, &lexicon.defences, spec).map(Requirement::Wins)
            }
            ["not" | "unless", rest @ ..] => has(rest, false),
            words => has(words, true).or_else(bound),
        };
        self.prerequisites.push(read.unwrap_or(Requirement::Unread(phrase)));
    }

    fn read_effect(&mut self, effect: Typed, reader: &Reader) {
        let (first, mut rounds, mut whom) = (self.clauses.len(), None, None);
        let is_led_by_a_cost =
            PAYS.iter().any(|it| effect.as_str().to_ascii_lowercase().starts_with(it));
        let joints = [",", " and ", " & ", " then ", if is_led_by_a_cost { " to " } else { "," }];
        let phrases = split(
            &effect.as_str().replace(" with ", ", with ").replace(" using ", ", using "),
            &joints,
        );
        let count = phrases.len();
        for phrase in phrases {
            let whole = Words::of(phrase.as_str(), reader.spec);
            let all = whole.all();
            let timed = match &all[..] {
                [head @ .., count, "round" | "rounds"] => {
                    Magnitude::positive(count).map(|it| (head, it))
                }
                _ => None,
            };
            let words = timed.map_or(&all[..], |(head, _)| head);
            let is_a_condition = words
                .first()
                .is_some_and(|it| PAYS.contains(it) || PROVISOS.contains(it) || *it == "unless");
            let is_a_further_cost = is_led_by_a_cost
                && self.clauses.len() == first
                && words.len() == 2
                && named(&words[1..], &reader.spec.lexicon.spent, reader.spec).is_some();
            if is_a_condition || is_a_further_cost {
                self.read_condition(phrase, reader);
                continue;
            }
            if words.is_empty() || self.read_aim(&whole, words, first, reader) {
                (rounds, whom) = (
                    timed.map(|it| (it.1, phrase)).or(rounds),
                    whole.whom.filter(|_| words.is_empty()).or(whom),
                );
                continue;
            }
            let follows_healing =
                self.clauses[first..].last().is_some_and(|it| matches!(it.deed, Deed::Heal(..)));
            let healed = reader.amounts_healed(words).filter(|_| {
                follows_healing && !whole.text.contains("dmg") && !whole.text.contains("damage")
            });
            let deeds = healed.unwrap_or_else(|| reader.deeds(&phrase, &whole, words));
            if deeds.is_empty() {
                self.clauses.push(unread(phrase, whole.whom));
                continue;
            }
            rounds = timed.map(|it| (it.1, phrase)).or(rounds);
            for deed in deeds {
                let clause = Clause { deed, rounds: timed.map(|it| it.1), whom: whole.whom };
                let is_gained = ["gain ", "take "].iter().any(|it| whole.text.starts_with(it))
                    && clause.harms();
                self.clauses.push(Clause {
                    whom: clause.whom.or(is_gained.then_some(Whom::User)),
                    ..clause
                });
            }
        }
        let own = &mut self.clauses[first..];
        if own.len() == count && own.iter().all(Clause::is_unread) {
            let whom = own.iter().find_map(|it| it.whom);
            self.clauses.splice(first.., [unread(effect, whom)]);
            return;
        }
        for clause in own.iter_mut() {
            clause.rounds = clause
                .rounds
                .or(rounds.as_ref().map(|it| it.0))
                .filter(|_| clause.deed.can_be_timed());
            clause.whom = clause.whom.or(whom);
        }
        // Damage that goes on for some rounds is more than the bot can play.
        let is_idle = own.iter().all(|it| it.rounds.is_none());
        self.clauses.extend(rounds.filter(|_| is_idle).map(|(_, phrase)| unread(phrase, None)));
    }

    /// Reads a phrase about how the ability is aimed or rolled, and says whether it was one.
    fn read_aim(&mut self, whole: &Words, words: &[&str], first: usize, reader: &Reader) -> bool {
        let (spec, has_with) = (reader.spec, ["with", "using", "uses"].contains(&words[0]));
        let is_a_blow =
            |it: &Clause| matches!(it.deed, Deed::Deal(..) | Deed::Extra(_) | Deed::Block(_));
        let is_rolled = |it: &Clause| {
            is_a_blow(it)
                || (spec.lexicon.opposed_abilities == OpposedAbilities::AllAgainstOpponents
                    && it.is_hostile())
        };
        let words = Vec::from_iter(
            words[usize::from(has_with)..]
                .iter()
                .copied()
                .filter(|it| !["up", "within", "from", "at"].contains(it)),
        );
        let number = |word: &str| word.parse::<u8>().ok().filter(|it| *it > 0);
        let is_its_own = |mods: &Mods| {
            has_with
                || (whole.whom.is_none()
                    && mods.advantage >= 0
                    && self.clauses[first..].iter().any(is_rolled))
        };
        let own_mods =
            leading_mods(&words).filter(|(mods, rest)| rest.is_empty() && is_its_own(mods));
        match words[..] {
            ["range", n]
            | ["range", n, "m" | "metres" | "squares"]
            | [n, "m" | "metre" | "metres" | "squares"]
            | [n, "m" | "metre" | "metres", "range" | "away"]
                if number(n).is_some() =>
            {
                self.range = number(n).map(i32::from);
            }
            ["targets", n] | [n, "targets" | "enemies" | "opponents"] if number(n).is_some() => {
                self.targets = number(n).map(usize::from)
            }
            ["1"] if whole.whom == Some(Whom::Target) => self.targets = Some(1),
            ["resisted" | "opposed"] => self.is_resisted = true,
            ["ignores" | "ignore" | "ignoring", "armour"] => self.mods.piercing = Damage::ALL,
            _ if own_mods.is_some() => {
                self.mods = self.mods + own_mods.map(|it| it.0).unwrap_or_default()
            }
            _ => match (named(&words, &spec.lexicon.reaches, spec), reader.statistic(&words)) {
                (Some(reach), _) => self.reach = Some(reach),
                (_, Some(stat)) => self.stat = Some(stat),
                _ if has_with
                    && spec.takes_any_skill
                    && words.len() == 1
                    && coined(words[0]).is_some() =>
                {
                    self.stat = coined(words[0])
                }
                _ => return false,
            },
        }
        true
    }
}

impl Deed {
    pub fn can_be_timed(&self) -> bool {
        match self {
            Self::Give(status, ..) => status.lasts != Lasts::Counted,
            Self::Shift(..) | Self::Mods(..) | Self::NextBlow(_) => true,
            _ => false,
        }
    }
}

fn unread(text: Typed, whom: Option<Whom>) -> Clause {
    Clause { deed: Deed::Unread(text), rounds: None, whom }
}

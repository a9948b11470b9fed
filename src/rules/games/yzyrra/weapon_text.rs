//! What can be typed of a weapon, a spell or a piece of armour.

use super::said::Said;
use super::sheet_text::PUNCTUATION;
use super::statistic::{Entry, Statistic};
use super::weapon::{DOUBLES, ELEMENT, Gear, Number, Reach, Speed};
use crate::rules::game::lexeme::{Lexeme, capitalised_name};
use crate::rules::game::prelude::*;
use crate::rules::game::weapon_text::{
    DiceField, ExclusiveGroup, LabelField, NamedNumberField, NumberField, WeaponForm, WordField,
};

const EXAMPLE: &str = "1d8+1, melee, MC 17, Fast, Doubles: Stun";
const THE_DOUBLES_EFFECT: &str = "The Doubles effect";

/// Reads `1d8+1, melee, MC 17, Fast, Doubles: Stun`, `2d6, Fire spell` or `Fire affinity +2`.
pub fn parse(typed: &Typed) -> Result<Weapon> {
    let mut weapon =
        weapon_form().read(typed.as_str()).map_err(|error| error.with_example(EXAMPLE))?;
    weapon.words = without_repeats(weapon.words);
    check_as_a_whole(&weapon)?;
    Ok(weapon)
}

fn weapon_form() -> WeaponForm {
    WeaponForm {
        words: words(),
        numbers: numbers(),
        named_numbers: vec![NamedNumberField {
            last_word: "affinity",
            key: |element| Entry::Affinity.key(element),
            range: STATISTIC,
        }],
        dice: Some(DiceField {
            count: StatSpec::count(Number::Dice.term(), None, 1..=20),
            sides: StatSpec::count(Number::Sides.term(), None, 1..=100),
            bonus: StatSpec::count(Number::Bonus.term(), None, STATISTIC),
        }),
        labels: labels(),
        exclusive_groups: vec![
            ExclusiveGroup { what: "The kind of attack", members: Reach::terms() },
            ExclusiveGroup { what: "The speed", members: Speed::terms() },
        ],
        punctuation: PUNCTUATION,
        respellings: &[("- ", "-"), ("+ ", "+"), ("+d", "+1d")],
        padding: &[
            "damage", "dmg", "armour", "armor", "speed", "squares", "minimum", "of", "attack",
            "grants", "and", "weapon",
        ],
        ignored_words: &["effect"],
        ..WeaponForm::default()
    }
}

fn words() -> Vec<WordField> {
    let mut words = vec![
        WordField::new(Reach::Melee.term()),
        WordField::new(Reach::Ranged.term()),
        WordField { synonyms: &["magic", "spell"], ..WordField::new(Reach::Magical.term()) },
    ];
    words.extend(Speed::terms().into_iter().map(WordField::new));
    words
}

fn numbers() -> Vec<NumberField> {
    let field = |name: Term, spellings: &'static [&'static str], range| NumberField {
        spec: StatSpec::count(name, None, range),
        spellings,
    };
    vec![
        field(Number::Critical.term(), &["mc", "critical", "crit"], 3..=20),
        field(Number::Accuracy.term(), &["accuracy", "acc"], STATISTIC),
        field(Number::Range.term(), &["range"], 1..=99),
        field(Number::Targets.term(), &["targets"], 1..=60),
        field(Statistic::Defense.term(), &["defense", "defence", "def"], STATISTIC),
        field(Statistic::Resistance.term(), &["resistance", "res"], STATISTIC),
    ]
}

fn labels() -> Vec<LabelField> {
    vec![
        LabelField {
            what: "The element",
            prefix: ELEMENT,
            heading: "element",
            marked_by: Some(Reach::Magical.term()),
            read_name_alone: None,
        },
        LabelField {
            what: THE_DOUBLES_EFFECT,
            prefix: DOUBLES,
            heading: "doubles",
            marked_by: None,
            read_name_alone: Some(doubles_effect),
        },
    ]
}

fn doubles_effect(name: &[Lexeme]) -> Result<Option<Term>> {
    if name.iter().any(|word| word.is("and")) {
        return Err(Refusal::StatTwice(Term::fixed(THE_DOUBLES_EFFECT)));
    }
    Ok(match name {
        [word] if word.is_any_of(&["none", "nothing"]) => None,
        [word] if word.is_any_of(&["stun", "stuns", "stunned"]) => Some(Term::fixed("Stun")),
        _ => Some(capitalised_name(name)?),
    })
}

/// `magical, Fire spell` says twice that it is magical.
fn without_repeats(words: Vec<Term>) -> Vec<Term> {
    let mut kept = Vec::new();
    for word in words {
        if !kept.contains(&word) {
            kept.push(word);
        }
    }
    kept
}

/// Only armour can do without damage, and a weapon has an element exactly if it is magical.
fn check_as_a_whole(weapon: &Weapon) -> Result {
    let gear = Gear::from(weapon);

    let armour_properties = gear.affinities.len() + gear.guards.len();
    let all_properties = weapon.stats.0.len() + weapon.words.len();
    let is_only_armour = armour_properties > 0 && armour_properties >= all_properties;
    if gear.damage.is_none() && !is_only_armour {
        return Err(Refusal::because(Said::NoDamage(Term::fixed(EXAMPLE))));
    }

    match (gear.reach, gear.element) {
        (Reach::Magical, None) => Err(Refusal::because(Said::NoElement)),
        (Reach::Melee | Reach::Ranged, Some(_)) => Err(Refusal::because(Said::NotMagical)),
        _ => Ok(()),
    }
}

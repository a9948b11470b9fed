//! What can be typed of a weapon, a spell or a piece of armour.

use super::entry::EntryKind;
use super::equipment::{
    CombatType, DOUBLES_PREFIX, ELEMENT_PREFIX, Equipment, EquipmentNumber, WeaponSpeed,
};
use super::said::Said;
use super::sheet_text::PUNCTUATION;
use super::statistic::YzyrraStatistic;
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
    // `magical, Fire spell` says twice that it is magical.
    remove_repeats(&mut weapon.words);
    check_as_a_whole(&weapon)?;
    Ok(weapon)
}

fn weapon_form() -> WeaponForm {
    WeaponForm {
        words: words(),
        numbers: numbers(),
        named_numbers: vec![NamedNumberField {
            last_word: "affinity",
            key: |element| EntryKind::Affinity.key(element),
            range: STATISTIC_RANGE,
        }],
        dice: Some(DiceField {
            count: StatSpec::count(EquipmentNumber::Dice.term(), None, 1..=20),
            sides: StatSpec::count(EquipmentNumber::Sides.term(), None, 1..=100),
            bonus: StatSpec::count(EquipmentNumber::Bonus.term(), None, STATISTIC_RANGE),
        }),
        labels: labels(),
        exclusive_groups: vec![
            ExclusiveGroup { what: "The kind of attack", members: CombatType::terms() },
            ExclusiveGroup { what: "The speed", members: WeaponSpeed::terms() },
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
        WordField::new(CombatType::Melee.term()),
        WordField::new(CombatType::Ranged.term()),
        WordField { synonyms: &["magic", "spell"], ..WordField::new(CombatType::Magical.term()) },
    ];
    words.extend(WeaponSpeed::terms().into_iter().map(WordField::new));
    words
}

fn numbers() -> Vec<NumberField> {
    let field = |name: Term, spellings: &'static [&'static str], range| NumberField {
        spec: StatSpec::count(name, None, range),
        spellings,
    };
    vec![
        field(EquipmentNumber::MinimumCritical.term(), &["mc", "critical", "crit"], 3..=20),
        field(EquipmentNumber::Accuracy.term(), &["accuracy", "acc"], STATISTIC_RANGE),
        field(EquipmentNumber::Range.term(), &["range"], 1..=99),
        field(EquipmentNumber::Targets.term(), &["targets"], 1..=60),
        field(YzyrraStatistic::Defense.term(), &["defense", "defence", "def"], STATISTIC_RANGE),
        field(YzyrraStatistic::Resistance.term(), &["resistance", "res"], STATISTIC_RANGE),
    ]
}

fn labels() -> Vec<LabelField> {
    vec![
        LabelField {
            what: "The element",
            prefix: ELEMENT_PREFIX,
            heading: "element",
            marked_by: Some(CombatType::Magical.term()),
            read_name_alone: None,
        },
        LabelField {
            what: THE_DOUBLES_EFFECT,
            prefix: DOUBLES_PREFIX,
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

/// Only armour can do without damage, and a weapon has an element exactly if it is magical.
fn check_as_a_whole(weapon: &Weapon) -> Result {
    let equipment = Equipment::from(weapon);

    let armour_properties = equipment.affinities.len() + equipment.guards.len();
    let all_properties = weapon.stats.0.len() + weapon.words.len();
    let is_only_armour = armour_properties > 0 && armour_properties >= all_properties;
    if equipment.damage.is_none() && !is_only_armour {
        return Err(Refusal::because(Said::NoDamage(Term::fixed(EXAMPLE))));
    }

    match (equipment.combat_type, equipment.element) {
        (CombatType::Magical, None) => Err(Refusal::because(Said::NoElement)),
        (CombatType::Melee | CombatType::Ranged, Some(_)) => {
            Err(Refusal::because(Said::NotMagical))
        }
        _ => Ok(()),
    }
}

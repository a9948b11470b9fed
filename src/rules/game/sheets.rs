//! Changing a sheet and telling what is on it, by its game's rules.

use super::prelude::*;
use crate::text::Prose;

/// Of weapons, and of abilities.
const MOST_ITEMS: usize = 20;

/// Adds a weapon, or replaces the one of that name.
pub fn set_weapon(game: &dyn Game, sheet: &mut Sheet, name: &Name, text: Option<&Typed>) -> Result {
    let weapon = game.read_weapon(text.unwrap_or(&Typed::default()))?;
    check_item_name(game, name, &sheet.abilities)?;
    put(&mut sheet.weapons, name, weapon)
}

/// Adds an ability, or changes what is given of the one of that name.
pub fn set_ability(
    game: &dyn Game,
    sheet: &mut Sheet,
    name: &Name,
    text: Option<&Typed>,
    speed: Option<Typed>,
) -> Result {
    let old = sheet.abilities.iter().find(|(key, _)| same(key.as_str(), name.as_str()));
    let old = old.map(|(_, old)| old.clone());
    let text = Prose::optional(text)?
        .or(old.as_ref().map(|old| old.text.clone()))
        .ok_or(Refusal::NoAbilityText)?;
    let ability = Ability::new(text, speed.or(old.and_then(|old| old.speed)));
    game.describe_ability(&ability)?;
    check_item_name(game, name, &sheet.weapons)?;
    put(&mut sheet.abilities, name, ability)
}

fn check_item_name<T>(game: &dyn Game, name: &Name, others: &BTreeMap<Term, T>) -> Result {
    let mut taken = others.keys().chain(&game.spec().reserved);
    match taken.any(|other| same(other.as_str(), name.as_str())) {
        true => Err(Refusal::ItemNameTaken(name.clone())),
        false => Ok(()),
    }
}

/// Each weapon and ability, by name, as its game describes it.
fn items<'a>(game: &dyn Game, sheet: &'a Sheet) -> BTreeMap<&'a Term, Value> {
    let mut items = BTreeMap::new();
    for (name, weapon) in &sheet.weapons {
        items.insert(name, game.describe_weapon(weapon));
    }
    for (name, ability) in &sheet.abilities {
        items.insert(name, game.describe_ability(ability).unwrap_or_else(Value::from));
    }
    items
}

/// What the table may know of the differences between this sheet and `new`.
pub fn sheet_changes(game: &dyn Game, sheet: &Sheet, new: &Sheet) -> Value {
    let (had, has, mut changes) = (items(game, sheet), items(game, new), Vec::new());
    changes.extend((sheet.name != new.name).then(|| Phrase::NowCalled(new.name.clone())));
    changes.extend(
        (sheet.avatar != new.avatar)
            .then(|| Phrase::NewAvatar { replaces: sheet.avatar.is_some() }),
    );
    changes.extend((sheet.rolls != new.rolls).then_some(Phrase::OtherRolls));
    if !Audience::Table.sees(sheet) {
        changes.extend((sheet.stats != new.stats || had != has).then_some(Phrase::OtherGear));
        return changes.into();
    }
    let lost = had.keys().copied().filter(|name| !has.contains_key(name));
    let lost = lost.chain(sheet.stats.0.keys().filter(|name| new.stats.get(name).is_none()));
    changes.extend(lost.cloned().map(Phrase::Without));
    let gained = has.iter().filter(|(name, told)| had.get(*name) != Some(told));
    changes.extend(
        gained.map(|(&name, told)| Phrase::Item { name: name.clone(), description: told.clone() }),
    );
    let moved =
        new.stats.0.iter().filter(|(name, now)| game.spec().stated(sheet, name) != Some(**now));
    changes.extend(moved.map(|(name, now)| Phrase::Shift {
        name: name.clone(),
        from: game.spec().stated(sheet, name),
        to: *now,
    }));
    changes.into()
}

pub fn sheet_card(game: &dyn Game, sheet: &Sheet, audience: Audience) -> Vec<Section> {
    if !audience.sees(sheet) {
        return vec![Section::wide(Phrase::Statistics, [Phrase::KnownToTheGm])];
    }
    let group = |rolled: bool| {
        let specs = game.spec().stats.iter().filter(|spec| spec.rolled == rolled);
        let shown = specs.filter_map(|spec| {
            let value = sheet.stats.get(&spec.name).or(spec.default)?;
            let value = if rolled { Value::signed(value) } else { value.into() };
            Some(Phrase::Pair { name: spec.name.clone(), value })
        });
        Phrase::Dotted(Value::all(shown)).into()
    };
    let lines = [group(true), group(false), game.describe_stats(&sheet.stats)];
    let items = items(game, sheet).into_iter().map(|(name, told)| Phrase::Labelled {
        name: Phrase::Bold(name.into()).into(),
        value: told,
    });
    vec![
        Section::wide(Phrase::Statistics, lines),
        Section::wide(Phrase::Items, items),
        Section::wide(
            Phrase::SavedRolls,
            sheet.rolls.0.iter().map(|(name, dice)| Phrase::Labelled {
                name: Phrase::Bold(name.into()).into(),
                value: dice.into(),
            }),
        ),
        Section::wide(Phrase::Unhealed, sheet.unhealed()),
        Section::wide(Phrase::Effects, sheet.effects.iter().cloned()),
    ]
}

fn put<T>(items: &mut BTreeMap<Term, T>, name: &Name, item: T) -> Result {
    items.retain(|other, _| !same(other.as_str(), name.as_str()));
    if items.len() >= MOST_ITEMS {
        return Err(Refusal::TooManyItems(MOST_ITEMS));
    }
    items.insert(Term::named(name), item);
    Ok(())
}

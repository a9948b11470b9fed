//! A weapon as it is typed.

use super::said::Said;
use super::sheet_text::AFFINITY;
use super::statistic::Entry;
use super::weapon::{DOUBLES, ELEMENT, GUARDS, Gear, Number, Reach, Speed};
use super::words;
use super::words::Token;
use crate::rules::game::prelude::*;
use crate::text::plain_sign;

const PADDING: &[&str] = &["damage", "dmg", "armour", "armor", "speed", "squares", "minimum"];
const JOINERS: &[&str] = &["of", "attack", "grants", "and", "weapon"];
const EXAMPLE: &str = "1d8+1, melee, MC 17, Fast, Doubles: Stun";

/// Reads `1d8+1, melee, MC 17, Fast, Doubles: Stun`, `2d6, Fire spell` or `Fire affinity +2`.
pub fn parse(typed: &Typed) -> Result<Weapon> {
    let mut weapon = Weapon::default();
    let text: String = typed.as_str().chars().map(plain_sign).collect();
    for (part, tokens) in
        words::parts(&text.replace("- ", "-").replace("+ ", "+").replace("+d", "+1d").into())
    {
        let unreadable = || Refusal::Gear { typed: part.clone(), example: EXAMPLE };
        let mut tokens = tokens.ok_or_else(unreadable)?;
        tokens.retain(|token| !token.is(&["effect"]));
        // After its own word and comma, an effect can have any name.
        if let [lead, name @ ..] = &tokens[..]
            && lead.is(&["doubles"])
            && !name.is_empty()
            && name.iter().all(|word| word.word().is_some())
            && name[1..].iter().all(|word| keyword(word).is_none())
        {
            doubles(name, &mut weapon)?;
            continue;
        }
        tokens.retain(|token| !token.is(PADDING) && !token.is(JOINERS));
        let mut rest = &tokens[..];
        while !rest.is_empty() {
            rest = &rest[take(rest, &mut weapon)?.ok_or_else(unreadable)?..];
        }
    }
    let gear = Gear::from(&weapon);
    let worn = gear.affinities.len() + gear.guards.len();
    let fault = match (&gear.damage, gear.reach, &gear.element) {
        (None, ..) if worn == 0 || worn < weapon.stats.0.len() + weapon.words.len() => {
            Said::NoDamage(Term::fixed(EXAMPLE))
        }
        (_, Reach::Magical, None) => Said::NoElement,
        (_, Reach::Melee | Reach::Ranged, Some(_)) => Said::NotMagical,
        _ => return Ok(weapon),
    };
    Err(Refusal::because(fault))
}

fn keyword(token: &Token) -> Option<Term> {
    let word = fold(token.word()?)
        .replace("magical", "magic")
        .replace("magic", "magical")
        .replace("spell", "magical");
    [Reach::terms(), Speed::terms()].concat().into_iter().find(|term| same(term.as_str(), &word))
}

fn guard(token: &Token) -> Option<Term> {
    let names: [&[&str]; 2] = [&["defense", "defence", "def"], &["resistance", "res"]];
    GUARDS.into_iter().zip(names).find(|(_, words)| token.is(words)).map(|(guard, _)| guard.term())
}

fn named_number(token: &Token) -> Option<Number> {
    let names: [(&[&str], _); 4] = [
        (&["mc", "critical", "crit"], Number::Critical),
        (&["accuracy", "acc"], Number::Accuracy),
        (&["range"], Number::Range),
        (&["targets"], Number::Targets),
    ];
    names.into_iter().find(|(words, _)| token.is(words)).map(|(_, number)| number)
}

/// Reads one thing from the front, and returns how many tokens that took.
fn take(tokens: &[Token], weapon: &mut Weapon) -> Result<Option<usize>> {
    let is_own = |token: &&Token| {
        token.word().is_some()
            && keyword(token).is_none()
            && named_number(token).is_none()
            && guard(token).is_none()
            && !token.is(&["d", "doubles", "element", "affinity"])
    };
    let run = |from: usize| tokens.iter().skip(from).take_while(is_own);
    let (own, at) = (run(0).count(), |at: usize| tokens.get(at));
    let number_at = |place| at(place).and_then(Token::number);
    let Some(first) = at(0) else { return Ok(None) };
    let die = usize::from(first.number().is_some());
    if let Some((_, Token::Number(sides))) =
        at(die).filter(|token| token.is(&["d"])).zip(at(die + 1))
    {
        let is_named = at(die + 3)
            .is_some_and(|it| named_number(it).is_some() || guard(it).is_some())
            && number_at(die + 4).is_none();
        let is_more_dice = at(die + 3).is_some_and(|it| it.is(&["d"]));
        let bonus =
            at(die + 2).filter(|it| matches!(it, Token::Signed(_)) && !is_named && !is_more_dice);
        let (count, bonus) = (first.number().unwrap_or(1), bonus.and_then(Token::number));
        if weapon.stats.get(&Number::Dice.term()).is_some() && matches!(first, Token::Signed(_)) {
            let key = Term::from(["d", &sides.to_string()].concat());
            set(&mut Weapon::default(), Number::Sides, *sides)?;
            let count = count.saturating_add(weapon.stats.0.remove(&key).unwrap_or(0));
            weapon.stats.put(&key, count, &[StatSpec::count(key.clone(), None, 1..=20)])?;
        } else {
            set(weapon, Number::Dice, count)?;
            set(weapon, Number::Sides, *sides)?;
        }
        let earlier = weapon.stats.0.remove(&Number::Bonus.term()).unwrap_or(0);
        set(weapon, Number::Bonus, bonus.unwrap_or(0).saturating_add(earlier))?;
        return Ok(Some(die + 2 + bonus.iter().len()));
    }
    if let Some((name, value)) =
        named_number(first).zip(number_at(1)).or(at(1).and_then(named_number).zip(first.number()))
    {
        return set(weapon, name, value).map(|()| Some(2));
    }
    if let Some((guard, by)) =
        guard(first).zip(number_at(1)).or(at(1).and_then(guard).zip(first.number()))
    {
        return weapon
            .stats
            .put(&guard, by, &[StatSpec::count(guard.clone(), None, STATISTIC)])
            .map(|()| Some(2));
    }
    if let Some(by) =
        number_at(own + 1).filter(|_| own > 0 && at(own).is_some_and(|token| token.is(AFFINITY)))
    {
        return add_affinity(weapon, &words::name(run(0))?, by).map(|()| Some(own + 2));
    }
    if let Some(by) = first.number()
        && let count @ 1.. = run(1).count()
        && at(count + 1).is_some_and(|token| token.is(AFFINITY))
    {
        return add_affinity(weapon, &words::name(run(1))?, by).map(|()| Some(count + 2));
    }
    let is_magical = |token: &Token| keyword(token).is_some_and(|word| word.is(Reach::Magical));
    let lead = match () {
        () if first.is(&["doubles"]) => Some(DOUBLES),
        () if first.is(&["element"]) || is_magical(first) => Some(ELEMENT),
        () => None,
    };
    if let Some(word) = keyword(first) {
        add_word(weapon, word)?;
    }
    let (lead, from) = match lead {
        Some(lead) if run(1).next().is_some() => (lead, 1),
        _ if own > 0 && at(own).is_some_and(is_magical) => (ELEMENT, 0),
        _ => return Ok(keyword(first).map(|_| 1)),
    };
    add_word(weapon, [lead, words::name(run(from))?.as_str()].concat().into())?;
    Ok(Some(from + run(from).count()))
}

fn doubles(name: &[Token], weapon: &mut Weapon) -> Result {
    match name {
        [only] if only.is(&["none", "nothing"]) => Ok(()),
        [only] if only.is(&["stun", "stuns", "stunned"]) => {
            add_word(weapon, [DOUBLES, "Stun"].concat().into())
        }
        _ if name.iter().any(|word| word.is(&["and"])) => {
            Err(Refusal::StatTwice(Term::fixed("The Doubles effect")))
        }
        _ => add_word(weapon, [DOUBLES, words::name(name)?.as_str()].concat().into()),
    }
}

fn add_affinity(weapon: &mut Weapon, element: &Term, by: i32) -> Result {
    let key = Entry::Affinity.key(element);
    weapon.stats.put(&key, by, &[StatSpec::count(key.clone(), None, STATISTIC)])
}

fn set(weapon: &mut Weapon, name: Number, value: i32) -> Result {
    let range = match name {
        Number::Dice => 1..=20,
        Number::Sides => 1..=100,
        Number::Critical => 3..=20,
        Number::Range => 1..=99,
        Number::Targets => 1..=60,
        Number::Bonus | Number::Accuracy => STATISTIC,
    };
    weapon.stats.put(&name.term(), value, &[StatSpec::count(name.term(), None, range)])
}

fn add_word(weapon: &mut Weapon, word: Term) -> Result {
    let kind = |word: &Term| match (word.read::<Reach>(), word.read::<Speed>()) {
        (Some(_), _) => "The kind of attack",
        (_, Some(_)) => "The speed",
        _ if word.as_str().starts_with(ELEMENT) => "The element",
        _ => "The Doubles effect",
    };
    match weapon.words.iter().find(|other| kind(other) == kind(&word)) {
        Some(other) if *other != word => return Err(Refusal::StatTwice(Term::fixed(kind(&word)))),
        Some(_) => {}
        None => weapon.words.push(word),
    }
    Ok(())
}

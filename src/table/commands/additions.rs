//! `/conflict add`

use crate::rules::play::cast::join::copy_names;
use crate::table::input::finding::{Nearness, candidates_in_private, owned_by, sheet_of};
use crate::table::prelude::*;
use crate::text::{closest, pieces};

#[derive(Clone, Debug, Default)]
pub struct Addition {
    pub name: Typed,
    pub team: Option<Typed>,
    pub stats: Option<Typed>,
    pub count: Option<u32>,
    pub owner: Option<UserId>,
    pub is_an_object: bool,
    pub is_unseen: bool,
}

pub fn add_to_conflict(table: &mut OpenTable<'_>, request: Addition) -> Result<Reply> {
    table.conflict()?;
    table.require_gm()?;
    let is_one = request.owner.is_some() || saved_as(table, &request.name, false)?.is_some();
    let names = if is_one { vec![(request.name.clone(), None)] } else { read_list(&request.name)? };
    let (mut entrants, mut asides) = (Vec::new(), None);
    for (name, count) in names {
        let total = entrants.len() + count.or(request.count).unwrap_or(1) as usize;
        if count.zip(request.count).is_some_and(|(a, b)| a != b) || count == Some(0) {
            return Err(Denial::WhichCount.into());
        } else if total > MOST_ACTORS {
            return Err(Refusal::TooManyActors(MOST_ACTORS).into());
        }
        let (more, aside) = entrants_for(
            table,
            Addition { name, count: count.or(request.count), ..request.clone() },
        )?;
        entrants.extend(more);
        asides = Post::joined(asides, aside);
    }
    table.play(Move::Admit(entrants))?;
    Ok(Reply::Public { aside: asides })
}

fn entrants_for(
    table: &mut OpenTable<'_>,
    request: Addition,
) -> Result<(Vec<Entrant>, Option<Post>)> {
    let Addition { name, team, stats, count, owner, is_an_object, is_unseen } = request;
    let system = table.conflict()?.game_id.clone();
    let (user, count) = (table.caller.user, count.unwrap_or(1));
    let saved = match owner {
        Some(owner) => Some(owned_by(table, owner, &name)?),
        None => saved_as(table, &name, stats.is_some())?,
    };
    let aside = match saved.is_none() && stats.is_none() {
        true => second_thought(table, &name)?,
        false => None,
    };
    let mut sheet = match saved {
        Some(sheet) => sheet,
        None => Sheet::new(user, Name::new(&name)?, system, true),
    };
    let game = table.games.get(&sheet.system)?;
    stats.iter().try_for_each(|it| game.read_stats(it, &mut sheet.stats))?;
    if stats.is_some() || count > 1 {
        // A copy is a new creature, with none of the first one's wounds.
        sheet = Sheet {
            id: Identity::NEW,
            owner: user,
            npc: true,
            ..sheet.faring_as(&Sheet::default())
        };
    }
    if (is_an_object || is_unseen) && !sheet.npc {
        return Err(Denial::NotAnNpc(sheet.name).into());
    }
    let names = match count {
        1 => vec![sheet.name.clone()],
        _ => copy_names(table.conflict()?, &sheet.name, count as usize),
    };
    let player = (sheet.owner != user).then_some(sheet.owner);
    let is_a_copy = player.is_some() && !table.is_in_the_party(&sheet);
    let team = team.as_ref().map(Name::new).transpose()?;
    let entrant = |name| {
        let sheet = Sheet { name, ..sheet.clone() };
        let usual_team = Name::fixed(Entrant::OPPONENTS);
        Entrant {
            sheet,
            player,
            team: team.clone(),
            usual_team,
            is_a_copy,
            is_an_object,
            is_unseen,
        }
    };
    Ok((names.into_iter().map(entrant).collect(), aside))
}

/// Only a whole name means a saved character, since any other makes an NPC.
fn saved_as(table: &mut OpenTable<'_>, name: &Typed, own: bool) -> Result<Option<Sheet>> {
    let mut near = candidates_in_private(table, name, Nearness::Own..=Nearness::Regular)?;
    near.0.retain(|it| it.goes_by(name) && (!own || it.nearness == Nearness::Own));
    match near.0.is_empty() {
        true => Ok(None),
        false => sheet_of(table, near.one(name)?.known).map(Some),
    }
}

/// What a GM who has just made an NPC may have meant instead.
fn second_thought(table: &mut OpenTable<'_>, name: &Typed) -> Result<Option<Post>> {
    let known = candidates_in_private(table, name, Nearness::Own..=Nearness::Visitor)?.0;
    let near = known.iter().filter(|it| it.nearness < Nearness::Visitor);
    let meant = match closest(name.as_str(), near.map(|it| it.label.as_str())) {
        _ if known.iter().any(|it| it.goes_by(name)) => {
            "a player's character, `/gm undo` and give `owner` too".to_owned()
        }
        Some(slip) => {
            format!("the saved {}, `/gm undo` and give that whole name", Typed::from(slip))
        }
        None => return Ok(None),
    };
    Ok(Some(Post::plain(format!("{name} is a new NPC. If you meant {meant}."))))
}

/// `Orc x3` or `3x Orc`
fn counted(text: &str) -> Option<(&str, u32)> {
    let marks = ['x', 'X', '×', '*'];
    let after = || {
        let text = text.trim_end_matches(')');
        let (name, count) =
            text.split_at(text.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        let name = name.trim_end().strip_suffix(marks)?.strip_suffix([' ', '('])?;
        Some((name.trim(), count.parse().ok()?))
    };
    let before = || {
        let (count, name) = text.split_once(marks)?;
        Some((name.strip_prefix(' ')?.trim(), count.trim().parse().ok()?))
    };
    after().or_else(before).filter(|it| !it.0.is_empty())
}

/// The names that were typed, each with any count. Semicolons always part them, and quotation marks make one.
fn read_list(typed: &Typed) -> Result<Vec<(Typed, Option<u32>)>> {
    const EPITHETS: [&str; 10] =
        ["the", "of", "son", "daughter", "jr", "jr.", "sr", "sr.", "esq", "esq."];
    let text = typed.as_str();
    let quoted = text.strip_prefix(['"', '“']).and_then(|it| it.strip_suffix(['"', '”']));
    if let Some(name) = quoted.filter(|it| !it.contains(['"', '“', '”'])) {
        return Ok(vec![(name.into(), None)]);
    }
    let parts = Vec::from_iter(
        if text.contains(';') {
            Vec::from_iter(text.split(';').map(str::trim))
        } else {
            pieces(text).collect()
        }
        .into_iter()
        .filter(|it| !it.is_empty()),
    );
    let has_an_epithet = parts
        .iter()
        .skip(1)
        .any(|it| EPITHETS.iter().any(|word| same(word, it.split(' ').next().unwrap_or_default())));
    let leading = |it: &str| {
        it.split_once(' ')
            .filter(|_| counted(it).is_none())
            .and_then(|(count, name)| Some((name.to_owned(), count.parse::<u8>().ok()?)))
    };
    let is_clear = match parts[..] {
        _ if text.contains(';') => true,
        _ if parts.iter().any(|it| leading(it).is_some()) => false,
        [_, _] if has_an_epithet && text.contains(',') => {
            let (name, count) = counted(text).unzip();
            return Ok(vec![(name.unwrap_or(text).into(), count)]);
        }
        [a, b] => {
            counted(a).is_some()
                || (text.contains(',') && !b.contains(' ')
                    || counted(b).is_some_and(|it| !it.0.contains(' ')))
        }
        _ => !has_an_epithet,
    };
    if !is_clear {
        let spelt = parts.iter().map(|it| {
            leading(it).map_or((*it).to_owned(), |(name, count)| format!("{name} x{count}"))
        });
        return Err(Denial::OneOrSeveral {
            as_one: typed.clone(),
            as_several: Vec::from_iter(spelt).join("; ").into(),
        }
        .into());
    }
    let each = parts.into_iter().map(|it| {
        counted(it).map_or((it.into(), None), |(name, count)| (name.into(), Some(count)))
    });
    Ok(Some(Vec::from_iter(each))
        .filter(|it| !it.is_empty())
        .unwrap_or(vec![(typed.clone(), None)]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<String> {
        let each = read_list(&text.into())?
            .into_iter()
            .map(|(name, count)| format!("{}:{}", name.as_str(), count.unwrap_or(1)));
        Ok(Vec::from_iter(each).join(" "))
    }

    #[test]
    fn a_list_is_several_and_what_could_be_one_name_is_asked_about() {
        for (typed, meant) in [
            ("Ape, Bat and Cat", "Ape:1 Bat:1 Cat:1"),
            ("Ape, Bat", "Ape:1 Bat:1"),
            ("Orc x3, 2× Wolf", "Orc:3 Wolf:2"),
            ("Orc (x3)", "Orc:3"),
            ("Ash, the Bold", "Ash, the Bold:1"),
            ("Lynx 3", "Lynx 3:1"),
            ("Box3", "Box3:1"),
            ("“Salt and Pepper”", "Salt and Pepper:1"),
        ] {
            assert_eq!(read(typed).unwrap(), meant);
        }
        for (typed, as_several) in [
            ("Salt and Pepper", "Salt:1 Pepper:1"),
            ("Vex, Queen of Ash", "Vex:1 Queen of Ash:1"),
            ("3 Orcs", "Orcs:3"),
        ] {
            let Err(TableError::Denied(Denial::OneOrSeveral { as_one: one, as_several: several })) =
                read(typed)
            else {
                panic!("{typed}")
            };
            assert_eq!(read(several.as_str()).unwrap(), as_several);
            assert_eq!(read(&format!("\"{}\"", one.as_str())).unwrap(), format!("{typed}:1"));
        }
    }
}

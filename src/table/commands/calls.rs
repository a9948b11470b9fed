//! Opposed Actions, Assists, `/gm call` and `/gm rest`: finding characters outside any cast.

use super::acting_sheet::{sheet_to_roll_as, usual_sheet};
use super::conflicts::open_conflict;
use super::party::{means_the_party, party_sheets};
use crate::rules::play::cast::sheets::hurt_here;
use crate::rules::play::prose::check_prose;
use crate::rules::play::{Attempt, Summons};
use crate::table::input::finding::{Known, Nearness, candidates_for, sheet_of};
use crate::table::open::access::{Touch, bring_the_called};
use crate::table::open::errands::{pass_on, play_the_rest};
use crate::table::prelude::*;
use crate::text::{closest, pieces};

fn party_of(table: &OpenTable, sheet: Sheet) -> Party {
    let here = table
        .conflict()
        .ok()
        .and_then(|conflict| Some(conflict.cast[conflict.playing(&sheet)?].player));
    let is_the_gms = sheet.npc && table.record.gms.contains(&sheet.owner);
    Party { player: here.unwrap_or((!is_the_gms).then_some(sheet.owner)), sheet }
}

fn party_known(table: &mut OpenTable<'_>, known: Known) -> Result<Party> {
    let sheet = sheet_of(table, known)?;
    Ok(party_of(table, sheet))
}

pub fn parties_named(table: &mut OpenTable<'_>, typed: &Typed) -> Result<Vec<Party>> {
    parties_within(table, typed, Nearness::Visitor)
}

pub fn parties_within(
    table: &mut OpenTable<'_>,
    typed: &Typed,
    furthest: Nearness,
) -> Result<Vec<Party>> {
    if table.conflict().is_err() && means_the_party(typed) && table.campaign.is_some() {
        let sheets = party_sheets(table)?;
        return Ok(sheets.into_iter().map(|it| party_of(table, it)).collect());
    }
    let mut candidates = candidates_for(table, typed, furthest)?;
    // Nobody outside the conflict can take a word that means a group in it.
    if let Ok(conflict) = table.conflict() {
        let groups: Vec<String> =
            pieces(typed.as_str()).filter(|it| conflict.cast.is_a_group(it)).map(fold).collect();
        let is_clear =
            |label: &Typed| !groups.iter().any(|it| fold(label.as_str()).starts_with(it));
        candidates.0.retain(|it| it.nearness == Nearness::InTheConflict || is_clear(&it.label));
    }
    let named = match (candidates.several(typed), table.conflict()) {
        (Err(TableError::Miss(miss)), Ok(conflict)) if !miss.is_ambiguous() => {
            let ids = conflict.cast.find_characters(typed).map_err(|_| miss)?;
            ids.into_iter().map(Known::Here).collect()
        }
        (named, _) => named?,
    };
    let mut parties = Vec::new();
    for known in named {
        parties.push(party_known(table, known)?);
    }
    Ok(parties)
}

/// A GM's saved NPC answers only to their whole name, and as a blank sheet until their owner
/// has brought them here.
fn gms_npc(table: &mut OpenTable<'_>, typed: &Typed) -> Result<Option<Party>> {
    for gm in table.record.gms.clone() {
        let theirs = table.tx.characters_of(table.caller.server, gm)?;
        if let Some(npc) = theirs.iter().find(|it| it.npc && same(it.name.as_str(), typed.as_str()))
        {
            let sheet = sheet_of(table, Known::Saved(npc.id))?;
            let sheet = match table.may(Touch::Change, &sheet) {
                true => sheet,
                false => Sheet::new(gm, sheet.name, sheet.system, true),
            };
            return Ok(Some(Party { sheet, player: None }));
        }
    }
    Ok(None)
}

/// Any other name is a bystander for the GM.
pub fn find_opposer(table: &mut OpenTable<'_>, typed: &Typed) -> Result<Party> {
    let furthest = if table.conflict().is_ok() { Nearness::Regular } else { Nearness::Visitor };
    let candidates = candidates_for(table, typed, furthest)?;
    let found = candidates.one(typed);
    let is_near = found.as_ref().is_ok_and(|it| it.nearness <= Nearness::Own && it.goes_by(typed));
    if !is_near && let Some(npc) = gms_npc(table, typed)? {
        return Ok(npc);
    }
    let labels = candidates.0.iter().map(|it| it.label.as_str());
    let is_a_slip =
        table.record.voice(typed).is_none() && closest(typed.as_str(), labels).is_some();
    let is_a_name = !typed.as_str().contains(|c: char| c.is_ascii_digit() || ",@".contains(c));
    match (found, table.record.gms.first()) {
        (Ok(found), _) => match party_known(table, found.known)? {
            // Whoever is GM here could read its statistics from the roll.
            Party { sheet, player: Some(_) } if table.house().hides(&sheet) => {
                Err(Denial::NoOpposer(typed.clone()).into())
            }
            party => Ok(party),
        },
        (Err(TableError::Miss(miss)), gm) if !miss.is_ambiguous() && !is_a_slip => {
            let &gm = gm.filter(|_| is_a_name).ok_or(Denial::NoOpposer(typed.clone()))?;
            let sheet = Sheet::new(gm, Name::new(typed)?, table.game(None)?, true);
            Ok(Party { sheet, player: None })
        }
        (Err(denial), _) => Err(denial),
    }
}

/// An Opposed Action or an Assist.
pub fn oppose_or_assist(table: &mut OpenTable<'_>, form: &mut Form) -> Result<Reply> {
    if table.is_an_onlooker() {
        return Err(Denial::Onlooker.into());
    }
    let sheet = match &form.character {
        Some(typed) => sheet_to_roll_as(table, typed)?,
        None => usual_sheet(table)?.ok_or(Denial::NoCharacter)?,
    };
    check_prose(form.input.description.as_ref(), &sheet, table.house())?;
    form.character = Some(sheet.name.as_str().into());
    let (by, typed) = (party_of(table, sheet), form.against.clone().unwrap_or_default());
    if form.intent == Intent::Oppose {
        let other = find_opposer(table, &typed)?;
        let Sheet { id, name, owner, .. } = other.sheet.clone();
        let is_blank = id == Identity::NEW && gms_npc(table, &typed)?.is_some_and(|it| it == other);
        let attempt = Attempt { by, other, input: form.input.clone() };
        let reply = table.play(Command::Oppose(Box::new(attempt)))?;
        if is_blank {
            table.say(News::BlankSheet { name, owner });
        }
        return Ok(reply);
    }
    let ally = candidates_for(table, &typed, Nearness::Visitor)?.one(&typed)?.known;
    let attempt = Attempt { by, other: party_known(table, ally)?, input: form.input.clone() };
    table.play(Command::Assist(Box::new(attempt)))
}

/// The Opposed Action that a defence means, if it does not mean an attack.
pub fn opposition_meant(table: &OpenTable, form: &Form) -> Result<Option<Debt>> {
    let mut open = table.debts();
    open.retain(|debt| {
        debt.owed.is_an_answer() && form.within.is_none_or(|span| span.holds(debt.ticket))
    });
    match &form.character {
        None => open.retain(|debt| table.sits(debt.by)),
        Some(typed) => {
            let mut names: Vec<Name> = open.iter().map(|debt| debt.name.clone()).collect();
            names.sort_by(|a, b| a.as_str().cmp(b.as_str()));
            names.dedup();
            let named = pick("character", typed, names, |name| name.as_str()).ok();
            open.retain(|debt| {
                Some(&debt.name) == named.as_ref() && (table.is_gm() || table.sits(debt.by))
            });
        }
    }
    if open.iter().any(|debt| debt.owed != Owed::Opposition) {
        return Ok(None);
    }
    if open.iter().any(|debt| debt.who != open[0].who) {
        let names = open.iter().map(|debt| Choice::plain(debt.name.as_str())).collect();
        return Err(Question::one_of(Field::Character, News::WhichCharacter, names).into());
    }
    Ok(open.into_iter().next())
}

pub fn answer_opposition(table: &mut OpenTable<'_>, debt: Debt, form: &mut Form) -> Result<Reply> {
    (form.character, form.within) = (Some(debt.name.as_str().into()), Some(Span::one(debt.ticket)));
    let Record { state, regulars, counters, .. } = &table.record;
    let (state, regulars, counters) = (state.clone(), regulars.clone(), counters.clone());
    bring_the_called(table, |ticket| ticket == debt.ticket)?;
    if let Some((_, party)) = table.record.state.find_asked(debt.ticket) {
        check_prose(form.input.description.as_ref(), &party.sheet, table.house())?;
    }
    let answered = table.play(Command::AnswerOpposed(debt.ticket, Box::new(form.input.clone())));
    // Only a roll brings a sheet to the table. A waiver does not, nor a menu that is still open.
    if table.record.counters.rolls_since(&counters).is_empty() {
        table.record.regulars = regulars;
    }
    answered.inspect_err(|_| table.record.state = state)
}

pub fn call_for(table: &mut OpenTable<'_>, who: &Typed, summons: Summons) -> Result<Reply> {
    table.require_gm()?;
    let who = parties_named(table, who)?;
    table.play(Command::Call(who, summons))
}

pub fn let_rest(table: &mut OpenTable<'_>, who: &Typed, by: Option<u32>) -> Result<Reply> {
    table.require_gm()?;
    let (mut fighters, mut others) = (Vec::new(), Vec::new());
    for Party { sheet, .. } in parties_named(table, who)? {
        let is_hurt_here = table.situation().is_ok_and(|now| hurt_here(&now, &sheet).is_some());
        if !is_hurt_here && !table.may(Touch::Change, &sheet) {
            return Err(Denial::NotEntrusted(sheet.name).into());
        }
        // A conflict with no harm of its own holds a copy that may be behind the saved sheet.
        let saved = match sheet.id.saved() {
            Some(id) => table.tx.character(id)?,
            None => None,
        };
        let group = if is_hurt_here { &mut fighters } else { &mut others };
        group.push(saved.unwrap_or(sheet));
    }
    let others =
        pass_on(table, others, None, |who| Request::Gm(GmRequest::Rest { who, wounds: by }))?;
    let sheets = [fighters, others].concat();
    if sheets.is_empty() && !table.errands.is_empty() {
        return Ok(PUBLIC);
    }
    play_the_rest(table, Command::Rest(sheets, by))
}

/// Turns a failed Opposed Action into a conflict. Where there is no GM, the presser becomes it.
pub fn take_up_quarrel(table: &mut OpenTable<'_>, it: Ticket, kind: ModeId) -> Result<Reply> {
    if !table.record.state.has_quarrel(it) {
        return Err(Denial::Stale.into());
    }
    if !table.record.gms.is_empty() {
        table.require_gm()?;
    }
    bring_the_called(table, |called| called == it)?;
    open_conflict(table, Command::Quarrel(it, kind, table.caller.user))
}

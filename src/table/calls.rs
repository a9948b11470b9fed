//! Opposed Actions, Assists, `/gm call` and `/gm rest`: finding characters outside any cast.

use super::access::Touch;
use super::denial::{Denial, Result};
use super::finding::{Known, Nearness};
use super::news::News;
use super::record::Record;
use super::sitting::{OpenTable, Reply};
use super::{Form, Intent, Span};
use crate::ids::{Identity, Ticket};
use crate::rules::model::{Choice, Debt, Field, ModeId, Owed, Party, Question, Sheet};
use crate::rules::play::cast::sheets::keeps_harm_of;
use crate::rules::play::{Attempt, Command, Summons};
use crate::text::{Name, Typed, closest, fold, pick, pieces, same};

impl OpenTable<'_> {
    fn party_of(&self, sheet: Sheet) -> Party {
        let here = self
            .conflict()
            .ok()
            .and_then(|conflict| Some(conflict.cast[conflict.playing(&sheet)?].player));
        let is_the_gms = sheet.npc && self.record.gms.contains(&sheet.owner);
        Party { player: here.unwrap_or((!is_the_gms).then_some(sheet.owner)), sheet }
    }

    async fn party(&mut self, known: Known) -> Result<Party> {
        let sheet = self.sheet_of(known).await?;
        Ok(self.party_of(sheet))
    }

    async fn parties(&mut self, typed: &Typed) -> Result<Vec<Party>> {
        let mut candidates = self.anyone(typed).await?;
        // Nobody outside the conflict can take a word that means a group in it.
        if let Ok(conflict) = self.conflict() {
            let groups: Vec<String> =
                pieces(typed.as_str()).filter(|it| conflict.is_a_group(it)).map(fold).collect();
            let is_clear =
                |label: &Typed| !groups.iter().any(|it| fold(label.as_str()).starts_with(it));
            candidates.0.retain(|it| it.nearness == Nearness::InTheConflict || is_clear(&it.label));
        }
        let named = match (candidates.several(typed), self.conflict()) {
            (Err(Denial::Miss(miss)), Ok(conflict)) if !miss.is_ambiguous() => conflict
                .find_characters(typed)
                .map_err(|_| miss)?
                .into_iter()
                .map(Known::Here)
                .collect(),
            (named, _) => named?,
        };
        let mut parties = Vec::new();
        for known in named {
            parties.push(self.party(known).await?);
        }
        Ok(parties)
    }

    /// A GM's saved NPC answers only to their whole name, and as a blank sheet until their owner
    /// has brought them here.
    async fn gms_npc(&mut self, typed: &Typed) -> Result<Option<Party>> {
        for gm in self.record.gms.clone() {
            let theirs = self.tx.characters_of(self.caller.server, gm).await?;
            if let Some(npc) =
                theirs.iter().find(|it| it.npc && same(it.name.as_str(), typed.as_str()))
            {
                let sheet = self.sheet_of(Known::Saved(npc.id)).await?;
                let sheet = match self.may(Touch::Change, &sheet) {
                    true => sheet,
                    false => Sheet::new(gm, sheet.name, sheet.system, true),
                };
                return Ok(Some(Party { sheet, player: None }));
            }
        }
        Ok(None)
    }

    /// Any other name is a bystander for the GM.
    pub async fn opposer(&mut self, typed: &Typed) -> Result<Party> {
        let furthest = if self.conflict().is_ok() { Nearness::Regular } else { Nearness::Stranger };
        let candidates = self.candidates(typed, Nearness::InTheConflict..=furthest).await?;
        let found = candidates.one(typed);
        let is_near =
            found.as_ref().is_ok_and(|it| it.nearness < Nearness::Regular && it.goes_by(typed));
        if !is_near && let Some(npc) = self.gms_npc(typed).await? {
            return Ok(npc);
        }
        let labels = candidates.0.iter().map(|it| it.label.as_str());
        let is_a_slip = closest(typed.as_str(), labels).is_some();
        let is_a_name = !typed.as_str().contains(|c: char| c.is_ascii_digit() || ",@".contains(c));
        match (found, self.record.gms.first()) {
            (Ok(found), _) => match self.party(found.known).await? {
                // Whoever is GM here could read its statistics from the roll.
                Party { sheet, player: Some(_) } if self.house().hides(&sheet) => {
                    Err(Denial::NoOpposer(typed.clone()))
                }
                party => Ok(party),
            },
            (Err(Denial::Miss(miss)), gm) if !miss.is_ambiguous() && !is_a_slip => {
                let &gm = gm.filter(|_| is_a_name).ok_or(Denial::NoOpposer(typed.clone()))?;
                let sheet = Sheet::new(gm, Name::new(typed)?, self.game(None)?, true);
                Ok(Party { sheet, player: None })
            }
            (Err(denial), _) => Err(denial),
        }
    }

    /// An Opposed Action or an Assist.
    pub async fn involve(&mut self, form: &mut Form) -> Result<Reply> {
        if self.is_an_onlooker() {
            return Err(Denial::Onlooker);
        }
        let sheet = match &form.character {
            Some(typed) => self.sheet_to_roll_as(typed).await?,
            None => self.usual_sheet().await?.ok_or(Denial::NoCharacter)?,
        };
        form.character = Some(sheet.name.as_str().into());
        let (by, typed) = (self.party_of(sheet), form.against.clone().unwrap_or_default());
        if form.intent == Intent::Oppose {
            let other = self.opposer(&typed).await?;
            let Sheet { id, name, owner, .. } = other.sheet.clone();
            let is_blank =
                id == Identity::NEW && self.gms_npc(&typed).await?.is_some_and(|it| it == other);
            let attempt = Attempt { by, other, input: form.input.clone() };
            let reply = self.play(Command::Oppose(Box::new(attempt))).await?;
            if is_blank {
                self.say(News::BlankSheet(name, owner));
            }
            return Ok(reply);
        }
        let ally = self.anyone(&typed).await?.one(&typed)?.known;
        let attempt = Attempt { by, other: self.party(ally).await?, input: form.input.clone() };
        self.play(Command::Assist(Box::new(attempt))).await
    }

    /// The Opposed Action that a defence means, if it does not mean an attack.
    pub fn opposition(&self, form: &Form) -> Result<Option<Debt>> {
        let mut open = self.debts();
        open.retain(|debt| {
            debt.owed.is_an_answer() && form.within.is_none_or(|span| span.holds(debt.ticket))
        });
        match &form.character {
            None => open.retain(|debt| self.sits(debt.by)),
            Some(typed) => {
                let mut names: Vec<Name> = open.iter().map(|debt| debt.name.clone()).collect();
                names.sort_by(|a, b| a.as_str().cmp(b.as_str()));
                names.dedup();
                let named = pick("character", typed, names, |name| name.as_str()).ok();
                open.retain(|debt| {
                    Some(&debt.name) == named.as_ref() && (self.is_gm() || self.sits(debt.by))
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

    pub async fn answer_opposition(&mut self, debt: Debt, form: &mut Form) -> Result<Reply> {
        (form.character, form.within) =
            (Some(debt.name.as_str().into()), Some(Span::one(debt.ticket)));
        let Record { state, regulars, counters, .. } = &self.record;
        let (state, regulars, counters) = (state.clone(), regulars.clone(), counters.clone());
        self.bring_the_called(|ticket| ticket == debt.ticket).await?;
        let answered =
            self.play(Command::AnswerOpposed(debt.ticket, Box::new(form.input.clone()))).await;
        // Only a roll brings a sheet to the table. A waiver does not, nor a menu that is still open.
        if self.record.counters.rolls_since(&counters).is_empty() {
            self.record.regulars = regulars;
        }
        answered.inspect_err(|_| self.record.state = state)
    }

    pub async fn call_for(&mut self, who: &Typed, summons: Summons) -> Result<Reply> {
        self.require_gm()?;
        let who = self.parties(who).await?;
        self.play(Command::Call(who, summons)).await
    }

    pub async fn let_rest(&mut self, who: &Typed, wounds: Option<u32>) -> Result<Reply> {
        self.require_gm()?;
        let mut sheets = Vec::new();
        for Party { sheet, .. } in self.parties(who).await? {
            let is_hurt_here = self.situation().is_ok_and(|now| keeps_harm_of(&now, &sheet));
            if !is_hurt_here && !self.may(Touch::Change, &sheet) {
                return Err(Denial::NotEntrusted(sheet.name));
            }
            // A conflict with no wounds of its own holds a copy that may be behind the saved sheet.
            let saved = match sheet.id.saved() {
                Some(id) => self.tx.character(id).await?,
                None => None,
            };
            sheets.push(saved.unwrap_or(sheet));
        }
        self.play(Command::Rest(sheets, wounds)).await
    }

    /// Turns a failed Opposed Action into a conflict. Where there is no GM, the presser becomes it.
    pub async fn take_up_quarrel(&mut self, ticket: Ticket, kind: ModeId) -> Result<Reply> {
        if !self.record.state.has_quarrel(ticket) {
            return Err(Denial::Stale);
        }
        if !self.record.gms.is_empty() {
            self.require_gm()?;
        }
        self.bring_the_called(|called| called == ticket).await?;
        self.open_conflict(Command::Quarrel(ticket, kind, self.caller.user)).await
    }
}

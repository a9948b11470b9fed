//! `/gm`, and who the GMs are.

use super::GmRequest;
use super::denial::{Denial, Result};
use super::news::News;
use super::record::Record;
use super::settings::{GM_ROLE, GmRole};
use super::sitting::{OpenTable, PUBLIC, Reply};
use crate::ids::{RoleId, UserId};
use crate::report::label;
use crate::rules::model::Value;
use crate::rules::play::Command;
use crate::rules::play::gm::overrule::removable;
use crate::text::{Typed, pick_word};

const MOST_GMS: usize = 10;
const MOST_BARRED: usize = 100;

impl OpenTable<'_> {
    pub async fn gm_command(&mut self, request: GmRequest) -> Result<Reply> {
        match request {
            GmRequest::Claim => self.claim().await,
            GmRequest::Share { user, roles, is_bot, remove } => {
                self.share(user, &roles, is_bot, remove)
            }
            GmRequest::Bar { user, remove } => self.bar(user, remove).await,
            // It must work without a record, so it never comes to a sitting.
            GmRequest::Reset => Err(Denial::Stale),
            GmRequest::Undo => self.undo().await,
            GmRequest::Extend { by } => self.extend(&by),
            GmRequest::Outcome { roll, correction } => self.correct_roll(&roll, correction).await,
            GmRequest::Next => {
                self.require_gm()?;
                let owed = self.debts();
                self.bring_the_called(|ticket| owed.iter().any(|debt| debt.ticket == ticket))
                    .await?;
                self.play(Command::Settle).await
            }
            GmRequest::Call { who, summons } => self.call_for(&who, summons).await,
            GmRequest::Rest { who, wounds } => self.let_rest(&who, wounds).await,
            GmRequest::RemoveEffect { character, effect } => {
                let now = self.situation()?;
                self.require_gm()?;
                let id = now.cast.find(&character)?;
                let mut held = Vec::from_iter(
                    removable(&now, id).into_iter().map(|it| (label(&it.effect), it)),
                );
                held.sort_by(|a, b| a.0.cmp(&b.0));
                held.dedup_by(|a, b| a.0 == b.0);
                let typed = Typed::from(effect.as_str().trim_end_matches('…'));
                let (_, effect) = pick_word("effect of theirs", &typed, held, |(label, _)| label)?;
                self.play(Command::RemoveEffect(id, effect)).await
            }
        }
    }

    pub async fn play_as_gm(&mut self, command: Command) -> Result<Reply> {
        self.conflict()?;
        self.require_gm()?;
        self.play(command).await
    }

    pub fn require_gm_role(&self) -> Result<()> {
        if self.caller.manages_server { Ok(()) } else { self.check_gm_role(&self.caller.roles) }
    }

    fn check_gm_role(&self, roles: &[RoleId]) -> Result<()> {
        match self.settings.get(&GM_ROLE) {
            // Everyone has the role whose id is the server's, though no member lists it.
            GmRole(Some(role)) if !roles.contains(&role) && role.0 != self.caller.server.0 => {
                Err(Denial::NeedsRole(role))
            }
            _ => Ok(()),
        }
    }

    pub fn gm_line(&self) -> News {
        News::Gms(self.record.gms.clone(), Value::default())
    }

    async fn claim(&mut self) -> Result<Reply> {
        let user = self.caller.user;
        if self.is_gm() {
            return Err(Denial::AlreadyGm(user));
        }
        self.require_gm_role()?;
        if self.conflict().is_err() {
            self.take_the_table().await?;
            return Ok(self.say(self.gm_line()));
        }
        let before = std::mem::replace(&mut self.record.gms, vec![user]);
        let conflict = self.conflict()?;
        let had_none = before.is_empty();
        if !had_none && !self.caller.manages_server {
            return Err(Denial::Takeover);
        }
        let notice = News::TakesOver(user, conflict.name.clone(), before, had_none);
        self.known_debts = Some(self.debts());
        Ok(self.say(notice))
    }

    /// Making someone a GM overrides a bar.
    pub fn bars(&self, user: UserId) -> bool {
        let Record { barred, gms, .. } = &self.record;
        !barred.is_empty() && barred.contains(&user.fingerprint()) && !gms.contains(&user)
    }

    async fn bar(&mut self, user: UserId, remove: bool) -> Result<Reply> {
        if !self.caller.manages_server {
            self.require_gm()?;
        }
        let (barred, mark) = (&mut self.record.barred, user.fingerprint());
        match (remove, barred.contains(&mark)) {
            (true, false) => return Err(Denial::NotBarred(user)),
            (true, true) => {
                barred.retain(|it| *it != mark);
                return Ok(self.say(News::Barred(user, false)));
            }
            (false, true) => return Err(Denial::AlreadyBarred(user)),
            (false, false) if self.record.gms.contains(&user) => return Err(Denial::BarsAGm(user)),
            (false, false) if barred.len() >= MOST_BARRED => {
                return Err(Denial::TooManyBarred(MOST_BARRED));
            }
            (false, false) => barred.push(mark),
        }
        self.say(News::Barred(user, true));
        self.record.state.drop_requests_of(user);
        let ran = self.run(Command::TurnOut(user))?;
        // Undo takes back a character's leaving. It has no part in the bar itself.
        if ran.entries.is_empty() {
            self.record.state = ran.state;
            return Ok(PUBLIC);
        }
        self.take_step(ran).await
    }

    fn share(
        &mut self,
        user: UserId,
        roles: &[RoleId],
        is_bot: bool,
        remove: bool,
    ) -> Result<Reply> {
        self.require_gm()?;
        match (remove, self.record.gms.contains(&user), self.record.gms.len()) {
            (true, false, _) => return Err(Denial::NotAGm(user)),
            (true, true, 1) => return Err(Denial::LastGm),
            (true, true, _) => self.record.gms.retain(|gm| *gm != user),
            (false, true, _) => return Err(Denial::AlreadyGm(user)),
            (false, false, _) if is_bot => return Err(Denial::BotGm),
            (false, false, MOST_GMS..) => return Err(Denial::TooManyGms(MOST_GMS)),
            (false, false, _) => {
                self.check_gm_role(roles)?;
                self.record.gms.push(user);
            }
        }
        Ok(self.say(self.gm_line()))
    }
}

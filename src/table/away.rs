//! `/away`

use super::denial::{Denial, Result};
use super::news::News;
use super::period::Period;
use super::sitting::{OpenTable, Reply};
use super::{Caller, Post};
use crate::clock::for_each_reader;
use crate::ids::UserId;
use crate::rules::model::{Seat, Value};
use crate::store::Away;
use crate::text::Typed;

impl OpenTable<'_> {
    /// Who plays for a user now: they themselves, their cover, or nobody.
    pub fn answers_for(&self, user: UserId) -> Option<UserId> {
        let absence = |user| self.away.iter().find(|away| away.user == user);
        absence(user).map_or(Some(user), |away| {
            away.cover.filter(|&cover| absence(cover).is_none() && !self.bars(cover))
        })
    }

    /// A cover plays characters, and does not become a GM.
    pub fn absent(&self) -> Vec<Seat> {
        let gms = &self.record.gms;
        let no_gm_is_here =
            !gms.is_empty() && gms.iter().all(|&gm| self.answers_for(gm) != Some(gm));
        let players = self.away.iter().filter(|away| self.answers_for(away.user).is_none());
        players
            .map(|away| Seat::Player(away.user))
            .chain(no_gm_is_here.then_some(Seat::Gm))
            .collect()
    }

    /// The caller, and those whom they cover for.
    pub fn played_for(&self) -> Vec<UserId> {
        let covered = self.away.iter().filter(|away| away.cover == Some(self.caller.user));
        covered.map(|away| away.user).chain([self.caller.user]).collect()
    }

    pub async fn go_away(
        &mut self,
        period: Option<Typed>,
        cover: Option<(UserId, bool)>,
        back: bool,
    ) -> Result<Reply> {
        let Caller { server, user, .. } = *self.caller;
        if back {
            if period.is_some() || cover.is_some() {
                return Err(Denial::AwayAndBack);
            }
            if self.away.iter().all(|away| away.user != user) {
                return Err(Denial::NotAway);
            }
            self.tx.come_back(server, user).await?;
            return Ok(self.say(News::Back(user)));
        }
        if cover.is_some_and(|(cover, is_bot)| is_bot || cover == user) {
            return Err(Denial::BadCover);
        }
        let read = |typed: Typed| {
            Period::read(&typed).ok_or(Denial::BadValue {
                name: "for",
                typed,
                expected: News::APeriod(false).into(),
            })
        };
        let until = period
            .map(read)
            .transpose()?
            .map(|period| self.now.on_the_wall(self.now.play + period.0));
        let away = Away { user, until, cover: cover.map(|(cover, _)| cover) };
        self.tx.go_away(server, away).await?;
        self.away = self.tx.away(server, self.now.wall).await?;
        for channel in self.tx.waiting_for(server, &self.played_for()).await? {
            self.tx.set_alarm(channel, self.now.play).await?;
        }
        self.wakes_others = true;
        self.say(News::Away(
            user,
            until.map(|at| Value::Finished(for_each_reader(at))).into(),
            away.cover,
        ));
        if away.cover.is_some() {
            self.known_debts = Some(
                self.debts().into_iter().filter(|debt| debt.by != Seat::Player(user)).collect(),
            );
        }
        let warning = "Where you are the only GM, I play your NPCs by their orders, or pass for them. `/conflict pause` there stops that, and `/gm share` adds a GM.";
        Ok(Reply::Public { aside: self.is_gm().then(|| Post::plain(warning)) })
    }
}

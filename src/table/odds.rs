//! `/odds`

use super::denial::Outcome;
use super::post::{Attachment, Post};
use super::rolls::difficulty;
use super::sitting::{Reply, Sitting};
use crate::rules::{Audience, FreeRoll, Odds, Opponent, Panel, Refusal, Wish};
use crate::text::{Escaped, Prose, Typed};

#[derive(Clone, Debug, Default)]
pub struct OddsRequest {
    pub roll: FreeRoll,
    pub against: Option<Typed>,
    pub character: Option<Typed>,
    /// The action, its target and what it is done with.
    pub wish: Wish,
    pub defence: Option<Typed>,
}

impl Sitting<'_> {
    pub async fn odds(&mut self, request: OddsRequest) -> Outcome<Reply> {
        let label = Prose::optional(request.roll.label.as_ref())?;
        let Odds { lines, charts } = match self.odds_in_the_conflict(&request)? {
            Some(odds) => odds,
            None => self.odds_on_the_side(request).await?,
        };
        let panels = charts.iter().map(|chart| {
            let lines =
                chart.bars.iter().map(|bar| format!("{}: **{}**", bar.label, chart.percent(bar)));
            Panel::wide(Escaped(&chart.heading).to_string(), lines.collect())
        });
        Ok(Reply::Private(Post {
            title: Some(
                label.map_or("Odds".to_owned(), |label| format!("Odds · {}", label.brief())),
            ),
            lines,
            panels: panels.collect(),
            attachment: (!charts.is_empty()).then_some(Attachment::Charts(charts)),
            ..Post::default()
        }))
    }

    fn odds_in_the_conflict(
        &self,
        OddsRequest { roll, against, character, wish, defence }: &OddsRequest,
    ) -> Outcome<Option<Odds>> {
        let is_an_action = *wish != Wish::default() || (defence.is_some() && against.is_none());
        match (is_an_action, roll.dice.is_some() || roll.stat.is_some() || against.is_some()) {
            (true, true) => return Err(Refusal::Impossible("Ask about a roll, with `dice`, `stat` and `against`, or about an action, with `action`, `target` and `with`, but not both.".to_owned()).into()),
            (false, true) => return Ok(None),
            _ => {}
        }
        let owing = self
            .debts()
            .into_iter()
            .filter(|debt| debt.is_pressing && self.sits(debt.by))
            .find_map(|debt| debt.owed.actor());
        let could = owing.map_or_else(|| self.own_actors(), |id| vec![id]);
        let id = match self.one_of(character.as_ref(), could) {
            Err(_) if !is_an_action => return Ok(None),
            id => id?,
        };
        let (conflict, wish) = (self.conflict()?, Wish { mods: roll.mods.clone(), ..wish.clone() });
        let audience = if self.is_gm() { Audience::Gm } else { Audience::Player(self.caller.user) };
        match conflict.odds(id, &wish, defence.as_ref(), audience, &self.settings) {
            Ok(None) if is_an_action => Err(Refusal::Impossible(
                "Say which `action` you mean. You have no roll coming.".to_owned(),
            )
            .into()),
            Err(Refusal::Missing(question)) => Err(question.as_a_refusal().into()),
            odds => Ok(odds?),
        }
    }

    async fn odds_on_the_side(
        &mut self,
        OddsRequest { mut roll, against, character, defence, .. }: OddsRequest,
    ) -> Outcome<Odds> {
        roll.against = against.as_ref().and_then(difficulty);
        let is_a_character = against
            .as_ref()
            .is_some_and(|typed| roll.against.is_none() && Opponent::dice(typed).is_none());
        if defence.is_some() && !is_a_character {
            return Err(Refusal::Impossible(
                "Only a character has a `defence`. Name one in `against`, or leave it out."
                    .to_owned(),
            )
            .into());
        }
        let opponent = match against.filter(|_| roll.against.is_none()) {
            None => None,
            Some(typed) => Some(match Opponent::dice(&typed) {
                Some(dice) => dice,
                None => {
                    let sheet = self.opposer(&typed).await?.sheet;
                    let audience = self.audience_for(&sheet);
                    Opponent::Character(Box::new(sheet), defence, audience)
                }
            }),
        };
        let sheet = self.sheet_for(&roll, character.as_ref()).await?;
        let roller = (self.caller.user, self.system(), sheet.as_ref());
        Ok(self.record.state.odds_of(&roll, opponent, roller, &self.settings)?)
    }
}

//! What a campaign's tables share. No undo restores it.

use serde::{Deserialize, Serialize};

use crate::ids::{CampaignId, ChannelId, CharacterId, Fingerprint, UserId};
use crate::rules::model::*;
use crate::text::Name;

#[apply(stored!)]
#[derive(Default)]
#[serde(default)]
pub struct Campaign {
    #[serde(skip)]
    pub id: CampaignId,
    pub name: Name,
    /// The channel or forum where it was made, which holds its settings.
    pub home: ChannelId,
    pub gms: Vec<UserId>,
    pub tenure: Tenure,
    pub barred: Vec<Fingerprint>,
    pub party: Vec<Member>,
    /// Those who wait for the GM's permission to join.
    pub asking: Vec<Member>,
    /// Each party member who is being handed over, with the player who has yet to accept.
    pub offered: Vec<Member>,
    /// Those who have left, and whose sheets its GMs may no longer change.
    pub former: Vec<CharacterId>,
    /// The names that its GMs have spoken under, at any of its tables. They are never listed.
    pub voices: Vec<Name>,
    /// What is being played, and where.
    pub open: Vec<(ChannelId, Name)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub who: CharacterId,
    pub player: UserId,
}

impl Campaign {
    pub const MOST_MEMBERS: usize = 50;
    pub const MOST_CHANNELS: usize = 25;
    const MOST_FORMER: usize = 300;

    pub fn player_of(&self, who: CharacterId) -> Option<UserId> {
        self.party.iter().find(|it| it.who == who).map(|it| it.player)
    }

    pub fn played_by(&self, user: UserId) -> impl DoubleEndedIterator<Item = CharacterId> {
        self.party.iter().filter(move |it| it.player == user).map(|it| it.who)
    }

    /// Whether they are one of its GMs or its players.
    pub fn has(&self, user: UserId) -> bool {
        self.gms.contains(&user) || self.played_by(user).next().is_some()
    }

    pub fn admit(&mut self, member: Member) {
        self.asking.retain(|it| it.who != member.who);
        self.former.retain(|it| *it != member.who);
        self.party.push(member);
    }

    /// Takes the characters that `leaves` picks out of the party, and out of all that is pending.
    pub fn part_with(&mut self, leaves: impl Fn(&Member) -> bool) {
        let gone = Vec::from_iter(self.party.extract_if(.., |it| leaves(it)).map(|it| it.who));
        self.asking.retain(|it| !leaves(it));
        self.offered.retain(|it| !leaves(it) && !gone.contains(&it.who));
        self.former.extend(gone);
        self.former.drain(..self.former.len().saturating_sub(Self::MOST_FORMER));
    }

    pub fn substitute(&mut self, substitution: Substitution) {
        self.offered.retain(|offer| offer.who != substitution.old);
        let members = self.party.iter_mut().chain(&mut self.asking).map(|member| &mut member.who);
        members.chain(&mut self.former).for_each(|who| substitution.in_id(who));
    }

    pub fn forget(&mut self, user: UserId) {
        self.part_with(|it| it.player == user);
        self.gms.retain(|gm| *gm != user);
    }
}

impl State {
    /// Has each party member played by whoever now owns them, and takes those who have left out of the scene.
    /// Says whether that changed anything.
    pub fn follow_the_party(&mut self, campaign: &Campaign) -> bool {
        let mut has_changed = false;
        if let Some(scene) = &mut self.scene {
            let before = Vec::from_iter(scene.cast.iter().map(|it| it.user));
            scene.cast.retain(|it| !campaign.former.contains(&it.who));
            scene
                .cast
                .iter_mut()
                .for_each(|it| it.user = campaign.player_of(it.who).unwrap_or(it.user));
            has_changed = !scene.is_over && !scene.cast.iter().map(|it| it.user).eq(before);
        }
        for (_, party) in self.called() {
            if let Some(player) = party
                .sheet
                .id
                .saved()
                .and_then(|it| campaign.player_of(it))
                .filter(|&it| it != party.sheet.owner)
            {
                (party.sheet.owner, party.player, has_changed) = (player, Some(player), true);
            }
        }
        let Some(Conflict { cast, .. }) = &mut self.conflict else { return has_changed };
        for id in cast.ids() {
            let player = cast[id].sheet.id.saved().and_then(|it| campaign.player_of(it));
            if let Some(player) = player.filter(|&it| it != cast[id].sheet.owner) {
                (cast[id].sheet.owner, cast[id].player, has_changed) = (player, Some(player), true);
            }
        }
        has_changed
    }
}

//! What a campaign's tables share. No undo restores it.

use serde::{Deserialize, Serialize};

use super::{Scene, State, Substitution};
use crate::ids::{CampaignId, ChannelId, CharacterId, Fingerprint, UserId};
use crate::rules::model::character::Sheet;
use crate::rules::model::fact::Tenure;
use crate::rules::model::{apply, stored};
use crate::text::Name;

/// Several channels and threads that have the same GMs and the same party.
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
    /// The users whom its GMs have shut out.
    pub barred: Vec<Fingerprint>,
    pub party: Vec<PartyMember>,
    /// Those who wait for the GM's permission to join.
    pub asking: Vec<PartyMember>,
    /// Each party member who is being handed over, with the player who has yet to accept.
    pub offered: Vec<PartyMember>,
    /// Those who have left, and whose sheets its GMs may no longer change. The latest are last.
    pub former: Vec<CharacterId>,
    /// The names that its GMs have spoken under, at any of its tables. They are never listed.
    pub voices: Vec<Name>,
    /// Each table where a scene or a conflict is being played, with the name of that.
    pub open: Vec<(ChannelId, Name)>,
}

/// A character in a campaign's party, and who plays them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PartyMember {
    pub who: CharacterId,
    pub player: UserId,
}

impl Campaign {
    pub const MOST_MEMBERS: usize = 50;
    pub const MOST_CHANNELS: usize = 25;
    const MOST_FORMER: usize = 300;

    pub fn player_of(&self, who: CharacterId) -> Option<UserId> {
        self.party.iter().find(|member| member.who == who).map(|member| member.player)
    }

    pub fn played_by(&self, user: UserId) -> impl DoubleEndedIterator<Item = CharacterId> {
        self.party.iter().filter(move |member| member.player == user).map(|member| member.who)
    }

    /// Whether a user is one of its GMs or its players.
    pub fn has(&self, user: UserId) -> bool {
        self.gms.contains(&user) || self.party.iter().any(|member| member.player == user)
    }

    pub fn admit(&mut self, member: PartyMember) {
        self.asking.retain(|asker| asker.who != member.who);
        self.former.retain(|&former| former != member.who);
        self.party.push(member);
    }

    /// Takes the characters who are leaving out of the party, and out of all that is pending.
    pub fn part_with(&mut self, is_leaving: impl Fn(&PartyMember) -> bool) {
        let leavers = self.party.extract_if(.., |member| is_leaving(member));
        let leavers: Vec<_> = leavers.map(|member| member.who).collect();
        self.asking.retain(|asker| !is_leaving(asker));
        self.offered.retain(|offer| !is_leaving(offer) && !leavers.contains(&offer.who));

        self.former.extend(leavers);
        let excess = self.former.len().saturating_sub(Self::MOST_FORMER);
        self.former.drain(..excess);
    }

    /// Puts one saved sheet in the place of another. An offer of the old one lapses.
    pub fn substitute(&mut self, substitution: Substitution) {
        self.offered.retain(|offer| offer.who != substitution.old);
        for member in self.party.iter_mut().chain(&mut self.asking) {
            substitution.in_id(&mut member.who);
        }
        for former in &mut self.former {
            substitution.in_id(former);
        }
    }

    /// Takes out a user whose data is being erased.
    pub fn forget(&mut self, user: UserId) {
        self.part_with(|member| member.player == user);
        self.gms.retain(|&gm| gm != user);
    }

    /// Who plays this sheet's character now, if that is no longer its owner.
    fn new_player_of(&self, sheet: &Sheet) -> Option<UserId> {
        self.player_of(sheet.id.saved()?).filter(|&player| player != sheet.owner)
    }
}

impl State {
    /// Has each party member played by whoever now owns them, and takes those who have left the
    /// party out of the scene. Says whether that changed anything that is being played.
    pub fn sync_with_party(&mut self, campaign: &Campaign) -> bool {
        let mut has_changed = false;
        if let Some(scene) = &mut self.scene {
            has_changed = scene.follow_the_party(campaign) && !scene.is_over;
        }

        for (_, party) in self.called_participants_mut() {
            if let Some(player) = campaign.new_player_of(&party.sheet) {
                party.sheet.owner = player;
                party.player = Some(player);
                has_changed = true;
            }
        }

        let Some(conflict) = &mut self.conflict else { return has_changed };
        for id in conflict.cast.ids() {
            let actor = &mut conflict.cast[id];
            if let Some(player) = campaign.new_player_of(&actor.sheet) {
                actor.sheet.owner = player;
                actor.player = Some(player);
                has_changed = true;
            }
        }
        has_changed
    }
}

impl Scene {
    /// Says whether that changed anything.
    fn follow_the_party(&mut self, campaign: &Campaign) -> bool {
        let cast_before = self.cast.clone();
        self.cast.retain(|player| !campaign.former.contains(&player.who));
        for player in &mut self.cast {
            if let Some(user) = campaign.player_of(player.who) {
                player.user = user;
            }
        }
        self.cast != cast_before
    }
}

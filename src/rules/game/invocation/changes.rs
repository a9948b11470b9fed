//! What each clause of an ability changes, for how long, and on whom that falls.

use super::Invocation;
use crate::dice::Mods;
use crate::rules::model::ability::{
    Clause, ClauseKind, Coverage, Lasts, SharedStatus, UnsaidModifiers, Whom,
};
use crate::rules::model::action::Plan;
use crate::rules::model::character::{
    AffectedRolls, Change, Damage, Effect, EffectKind, Impact, Until,
};
use crate::rules::model::spec::{Pace, Term, Vocabulary};

impl Invocation<'_> {
    /// Adds each clause's change to a plan, for whoever it falls on. A clause that names nobody is
    /// for the targets, except that an opposed ability keeps what is helpful for its user.
    pub fn share_out(self, plan: &mut Plan, is_opposed: bool) {
        let cast = &self.situation.cast;
        for clause in &self.reading.clauses {
            let Some(change) = self.change(clause) else { continue };
            let whom = match clause.whom {
                _ if clause.is_unread() => Whom::Target,
                Some(whom) => whom,
                None if is_opposed && !clause.harms() => Whom::User,
                None => Whom::Target,
            };
            match whom {
                Whom::Target => plan.for_targets.push(change),
                Whom::User => plan.for_own_side.push(Impact(self.user, change)),
                Whom::Team => {
                    for (id, member) in cast.members(cast[self.user].team) {
                        if !member.is_an_object {
                            plan.for_own_side.push(Impact(id, change.clone()));
                        }
                    }
                }
            }
        }
    }

    /// What a clause does to whoever it falls on. `None` for an ability's extra damage or block,
    /// which its game works into the attack or the defence.
    pub fn change(self, clause: &Clause) -> Option<Change> {
        let change = match &clause.kind {
            ClauseKind::Deal(amount, kind) => Change::Damage(Damage {
                amount: amount.at(self.x).max(0),
                kind: kind.clone(),
                piercing: self.reading.mods.piercing,
                ..Damage::default()
            }),
            ClauseKind::ExtraDamage(_) | ClauseKind::Block(_) if !self.is_the_gms => return None,
            ClauseKind::ExtraDamage(amount) | ClauseKind::DamageOnNextAttack(amount) => {
                let what = EffectKind::Valued(SharedStatus::ExtraDamage.term(), amount.at(self.x));
                self.gain(clause, what, Until::Removed)
            }
            ClauseKind::Heal(amount, track) if self.is_a_burden(track) => {
                Change::Heal(track.clone(), -amount.at(self.x))
            }
            ClauseKind::Heal(amount, track) => Change::Heal(track.clone(), amount.at(self.x)),
            ClauseKind::Give { status, strength, opponent } => {
                let name = status.name.clone();
                let what = match (opponent, strength) {
                    (Some(opponent), _) => match self.situation.cast.find(opponent) {
                        Ok(id) => EffectKind::Against {
                            status: name,
                            opponent: id,
                            opponent_name: self.situation.name_of(id),
                        },
                        Err(_) => return Some(self.left_to_the_gm(clause)),
                    },
                    (None, Some(strength)) => EffectKind::Valued(name, strength.at(self.x)),
                    (None, None) => EffectKind::Named(name),
                };
                self.gain(clause, what, self.end_of_a_status(status.lasts))
            }
            ClauseKind::Cure(status) => Change::Cure(status.clone()),
            ClauseKind::Shift(amount, statistic) => {
                let what = EffectKind::Stat(statistic.clone(), amount.at(self.x));
                self.gain(clause, what, self.usual_end())
            }
            ClauseKind::Mods(mods, coverage) => self.gain_mods(clause, *mods, coverage),
            ClauseKind::Block(_) | ClauseKind::Unread(_) => self.left_to_the_gm(clause),
        };
        Some(self.with_its_formula(clause, change))
    }

    fn is_a_burden(self, track: &Term) -> bool {
        self.situation.rules.spec.lexicon.burdens.contains(track)
    }

    pub fn left_to_the_gm(self, clause: &Clause) -> Change {
        Change::Unread(self.situation.secret_of(self.user, clause.told(self.situation.rules.spec)))
    }

    fn gain_mods(self, clause: &Clause, mods: Mods, coverage: &Coverage) -> Change {
        let usually_last_a_round = !self.is_the_gms
            && self.situation.rules.spec.lexicon.unsaid_modifiers == UnsaidModifiers::ForARound;
        let what = match coverage {
            Coverage::Statistic(statistic) => EffectKind::ModsWith(mods, statistic.clone()),
            Coverage::Rolls(rolls) => EffectKind::Mods(mods, *rolls),
            Coverage::Unsaid if clause.rounds.is_some() || usually_last_a_round => {
                EffectKind::Mods(mods, AffectedRolls::All)
            }
            Coverage::Unsaid | Coverage::NextAction => {
                return self.gain(
                    clause,
                    EffectKind::Mods(mods, AffectedRolls::Actions),
                    Until::NextAction,
                );
            }
        };
        self.gain(clause, what, self.usual_end())
    }

    /// Gives an effect for the clause's own rounds, if it states any.
    fn gain(self, clause: &Clause, what: EffectKind, end_if_unsaid: Until) -> Change {
        let until = match clause.rounds {
            Some(rounds) => self.end_after(rounds.at(self.x).unsigned_abs()),
            None => end_if_unsaid,
        };
        let effect = Effect::new(what, self.name.clone(), until);
        Change::Gain(effect.spelled_for(self.situation.rules.spec))
    }

    fn end_of_a_status(self, lasts: Lasts) -> Until {
        match lasts {
            Lasts::AsGiven => self.usual_end(),
            Lasts::ARound => self.end_after(1),
            // Where the bearer's turn is next, the status would otherwise end as it landed.
            Lasts::Until(Until::NextTurn) if !self.is_the_gms => self.end_after(1),
            Lasts::Until(until) => until,
            Lasts::Counted => Until::Removed,
        }
    }

    fn usual_end(self) -> Until {
        if self.is_the_gms { Until::Removed } else { self.end_after(1) }
    }

    /// In a team's turn, an ability's rounds are counted from the end of that turn.
    fn end_after(self, rounds: u32) -> Until {
        let has_no_rounds = self.situation.spec().pace == Pace::NoTurns;
        if has_no_rounds {
            Until::Removed
        } else if self.is_the_gms || self.situation.is_individual() {
            self.situation.until_rounds_from_now(rounds)
        } else {
            self.situation.until_rounds_from_end_of_turn(rounds)
        }
    }
}

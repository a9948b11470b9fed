//! The three actions of a Social Conflict: their aims, their targets and their rolls.

use super::{SocialStatus, repetition};
use crate::rules::game::prelude::*;
use crate::rules::games::sf::said::Said;
use crate::rules::games::sf::statistic::{self, Statistic};
use crate::rules::games::sf::{SPEC, ability, skill_roll};

vocabulary! {
    pub enum SocialAction { Offensive, Manoeuvre, Defensive }
}

vocabulary! {
    /// What an action is meant to do. An ability on the sheet can be an aim too.
    pub enum SocialAim {
        /// Takes 1 off whatever the Offensive Action would do.
        Recover = "recover",
        RaiseStanding = "raise my Standing",
        LowerStanding = "lower their Standing",
        LowerDecorum = "lower their Decorum",
        AdvantageOnNextAction = "Advantage on next action",
        AdvantageOnDefences = "Advantage on defences",
        RestoreDecorum = "restore Decorum",
        Withdraw = "withdraw",
    }
}

impl SocialAction {
    /// The first is the default.
    pub fn aims(self) -> Vec<Term> {
        let aims: &[SocialAim] = match self {
            Self::Offensive => {
                &[SocialAim::RaiseStanding, SocialAim::LowerStanding, SocialAim::LowerDecorum]
            }
            Self::Manoeuvre => &[
                SocialAim::AdvantageOnNextAction,
                SocialAim::AdvantageOnDefences,
                SocialAim::RestoreDecorum,
                SocialAim::Withdraw,
            ],
            Self::Defensive => &[
                SocialAim::Recover,
                SocialAim::RaiseStanding,
                SocialAim::LowerStanding,
                SocialAim::LowerDecorum,
            ],
        };
        aims.iter().map(|aim| aim.term()).collect()
    }

    fn kind_of_roll(self) -> AffectedRolls {
        match self {
            Self::Offensive | Self::Manoeuvre => AffectedRolls::Actions,
            Self::Defensive => AffectedRolls::Defences,
        }
    }
}

impl SocialAim {
    /// `None` if the action's aim is an ability.
    pub fn of(action: &Action) -> Option<Self> {
        action.aim.as_ref()?.read()
    }
}

pub fn legal_actions(situation: &Situation, id: ActorId) -> Vec<LegalAction> {
    let offensive = legal(situation, id, SocialAction::Offensive);
    let manoeuvre = legal(situation, id, SocialAction::Manoeuvre);
    let mut actions = vec![
        offensive.against(ActionNature::Contested, offensive_targets(situation, id)),
        manoeuvre.against(ActionNature::Rolled, manoeuvre_targets(situation, id)),
    ];
    situation.offer_to_improvise(id, LegalAction::plain(Verb::IMPROVISE), &mut actions);
    actions.push(LegalAction::plain(Verb::PASS));
    actions
}

pub fn legal_defences(situation: &Situation, id: ActorId) -> Vec<LegalAction> {
    vec![legal(situation, id, SocialAction::Defensive), LegalAction::plain(Verb::WAIVE)]
}

fn legal(situation: &Situation, id: ActorId, verb: SocialAction) -> LegalAction {
    let mut aims = verb.aims();
    if verb != SocialAction::Defensive {
        aims.extend(ability::usable(&situation.cast[id].sheet).map(|(name, _)| name.clone()));
    }

    let an_ability_has_x = Invocation::all(situation, id).any(|ability| ability.reading.has_x());
    LegalAction {
        aims,
        spend: if an_ability_has_x { Spend::Optional } else { Spend::Unwanted },
        needs_description: true,
        ..LegalAction::rolled(verb.term(), statistics_to_roll(situation, id, verb))
    }
}

/// Every statistic, with its value and any warning of Repetition.
fn statistics_to_roll(situation: &Situation, id: ActorId, verb: SocialAction) -> Vec<WithChoice> {
    let mut means = Vec::new();
    for &statistic in Statistic::VARIANTS {
        let mut note = Value::signed(SPEC.current_stat(&situation.cast[id], statistic));
        if repetition::repeats(situation, id, &statistic.term(), verb.kind_of_roll()) {
            note = Said::WouldRepeat(note).into();
        }
        means.push(statistic::as_means(statistic, note));
    }
    means
}

/// Any number of the opponents who have not withdrawn. No ally is a target, even by name.
fn offensive_targets(situation: &Situation, id: ActorId) -> Targets {
    let mut targets = Targets { allows_several: true, ..situation.opponents(id) };
    for (candidate, access) in &mut targets.candidates {
        if *access == Targetability::OnlyByName {
            *access = Targetability::Barred(Phrase::IsNoOpponent.into());
        } else if situation.cast[*candidate].condition.has_plain_status(SocialStatus::Withdrawn) {
            *access = Targetability::Barred(Said::HasWithdrawn.into());
        }
    }
    targets
}

/// One ally, and usually the character themselves.
fn manoeuvre_targets(situation: &Situation, id: ActorId) -> Targets {
    let allies = Targets::unless_barred(situation, |other| {
        if situation.cast.are_allies(id, other) { None } else { Some(Said::IsNoAlly.into()) }
    });
    allies.with_default(id)
}

/// Only an action that is improvised, or whose aim is an ability, has anything to work out before its roll.
pub fn plan(situation: &Situation, id: ActorId, action: &mut Action) -> Result {
    if action.improvised.is_some()
        && let Some(ability) = Invocation::of(situation, id, &action.clone())
    {
        return ability.plan_without_a_roll(action);
    }
    let abilities = &situation.cast[id].sheet.abilities;
    if let Some(ability) = action.aim.as_ref().and_then(|aim| abilities.get_key_value(aim)) {
        action.plan = Plan::default();
        let notes = Invocation::new(situation, id, ability).with_x(action.spend).plan(action)?;
        action.plan.told = Phrase::Bracketed(notes.into()).into();
    }

    if action.verb.is(SocialAction::Offensive) {
        action.plan.cues = vec![Cue::Attacks];
    }
    Ok(())
}

/// Warns of Repetition while the action can still change, and points out what the GM may want
/// to rule on.
pub fn warnings(situation: &Situation, id: ActorId, action: &Action) -> Option<Remark> {
    let mut warnings = repetition::warnings(situation, id, action);
    if action.with.as_ref().is_some_and(|statistic| statistic.is(Statistic::Power)) {
        warnings.push(Said::UsesMagic);
    }

    if warnings.is_empty() {
        return None;
    }
    Some(Phrase::Sentences(warnings.into()).into())
}

/// The statistic that an action or a defence adds, and any Disadvantage for Repetition.
pub fn modifiers(
    situation: &Situation,
    id: ActorId,
    action: &Action,
    kind_of_roll: AffectedRolls,
) -> Vec<Modifier> {
    let Some(statistic) = &action.with else { return Vec::new() };

    let mut modifiers = vec![statistic::modifier(&situation.cast[id], statistic)];
    if repetition::repeats(situation, id, statistic, kind_of_roll) {
        modifiers.push(skill_roll::disadvantage(1, "Repetition"));
    }
    modifiers
}

/// Recovers, with the statistic that gives the highest total on average.
pub fn best_defence(situation: &Situation, id: ActorId) -> Action {
    let recovery_with = |statistic: Option<Statistic>| Action {
        aim: Some(SocialAim::Recover.term()),
        ..Action::rolled(SocialAction::Defensive.term(), statistic.map(Statistic::term))
    };

    let best = Statistic::VARIANTS.iter().copied().max_by_key(|&statistic| {
        let modifiers =
            modifiers(situation, id, &recovery_with(Some(statistic)), AffectedRolls::Defences);
        // Among equals, Willpower is the natural way to keep one's composure.
        (skill_roll::average_worth(&modifiers), statistic == Statistic::Willpower)
    });
    recovery_with(best)
}

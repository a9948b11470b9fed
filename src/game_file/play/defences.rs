//! How a character can answer an attack in a file game, and which way is the best.

use super::legal::{nature_of_a_defence, with_its_choices};
use super::scope::Scope;
use super::subject::Subject;
use super::terms::price;
use crate::game_file::ruleset::{ActionRule, Ruleset};
use crate::rules::game::Situation;
use crate::rules::model::action::{Action, LegalAction, Verb};
use crate::rules::model::character::ActorId;
use crate::rules::model::spec::Term;
use crate::rules::model::state::DeclaredAction;

pub fn legal(
    ruleset: &Ruleset,
    situation: &Situation,
    id: ActorId,
    attack: &DeclaredAction,
) -> Vec<LegalAction> {
    let scope = Scope::of(ruleset, situation, id);
    let mut legal = Vec::new();
    // A standing order asks with no attack in mind, and can name any.
    if attack.action.verb == Verb::PASS {
        legal.extend(scope.own.defences().into_iter().map(|rule| with_its_choices(rule, &scope)));
    } else {
        let ways = ways_to_defend(ruleset, situation, id, attack);
        for rule in scope.own.defences() {
            let is_a_way = |with: &Term| {
                ways.iter()
                    .any(|(way, _)| way.verb.term() == rule.name && way.with.as_ref() == Some(with))
            };
            if ways.iter().any(|(way, _)| way.verb.term() == rule.name) {
                let mut defence = with_its_choices(rule, &scope);
                defence
                    .with_choices
                    .retain(|with| is_a_way(&with.name) || !rule.stats.contains(&with.name));
                // Where the attack decides which statistics will do, the file's first may not be the best.
                let depends_on_the_attack = rule.usual.is_some() || rule.terms.needs.is_some();
                let usual =
                    best_defence(ruleset, situation, id, attack).filter(|_| depends_on_the_attack);
                let usual_means = usual.and_then(|usual| usual.with);
                defence.with_choices.sort_by_key(|with| Some(&with.name) != usual_means.as_ref());
                legal.push(defence);
            }
        }
    }
    legal.push(LegalAction::plain(Verb::WAIVE));
    legal
}

/// Each defence that can be made against this attack, once for each statistic that it can use.
fn ways_to_defend<'a>(
    ruleset: &'a Ruleset,
    situation: &'a Situation,
    id: ActorId,
    attack: &DeclaredAction,
) -> Vec<(Action, &'a ActionRule)> {
    let attack_rule = Subject::of(ruleset, &situation.cast[attack.actor]).rule_of(&attack.action);
    let theirs = Subject::of(ruleset, &situation.cast[id]).defences();
    let mut ways = Vec::new();
    for name in attack_rule.iter().flat_map(|rule| &rule.defences) {
        let Some(&rule) = theirs.iter().find(|rule| rule.name == *name) else { continue };
        let means: Vec<Option<Term>> = if rule.stats.is_empty() {
            vec![None]
        } else {
            rule.stats.iter().cloned().map(Some).collect()
        };
        for with in means {
            let way = Action {
                nature: nature_of_a_defence(rule),
                source: rule.source.clone(),
                ..Action::rolled(name.clone(), with)
            };
            if price(name, &rule.terms, &Scope::of_defence(ruleset, situation, id, &way, attack))
                .is_ok()
            {
                ways.push((way, rule));
            }
        }
    }
    ways
}

/// Of those that are rolled and cost nothing, a usual one before any other, then the one with the
/// highest statistic, and the first of equals.
pub fn best_defence(
    ruleset: &Ruleset,
    situation: &Situation,
    id: ActorId,
    attack: &DeclaredAction,
) -> Option<Action> {
    let subject = Subject::of(ruleset, &situation.cast[id]);
    let is_free = |rule: &ActionRule| {
        rule.roll.is_some() && rule.terms.payments.is_empty() && rule.terms.uses.is_none()
    };
    let worth =
        |way: &Action| way.with.as_ref().and_then(|stat| subject.number(stat).ok()).unwrap_or(0);
    let ways = ways_to_defend(ruleset, situation, id, attack).into_iter();
    let is_usual = |way: &Action, rule: &ActionRule| {
        Scope::of_defence(ruleset, situation, id, way, attack).meets(&rule.usual) == Ok(true)
    };
    let free_ways = ways.filter(|(_, rule)| is_free(rule));
    free_ways.rev().max_by_key(|(way, rule)| (is_usual(way, rule), worth(way))).map(|(way, _)| way)
}

/// The best, where all of them are automatic, so that there is nothing to ask.
pub fn automatic_defence(
    ruleset: &Ruleset,
    situation: &Situation,
    id: ActorId,
    attack: &DeclaredAction,
) -> Option<Action> {
    let theirs = Subject::of(ruleset, &situation.cast[id]).defences();
    if !theirs.iter().any(|rule| rule.is_automatic) {
        return None;
    }
    let all_are =
        ways_to_defend(ruleset, situation, id, attack).iter().all(|(_, rule)| rule.is_automatic);
    if all_are { best_defence(ruleset, situation, id, attack) } else { None }
}

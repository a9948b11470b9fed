//! Suggestions for an option that is being typed.

use std::collections::HashSet;

use super::denial::{Denial, Result};
use super::finding::MOST_FOUND;
use super::orders::ALL_NPCS;
use super::sitting::OpenTable;
use super::{Caller, Form, Intent, Tables, help, log, settings};
use crate::dice::Random;
use crate::ids::UserId;
use crate::report::{self, label};
use crate::rules::game::Situation;
use crate::rules::model::{
    ActionInput, ActorId, AnySetting, Choice, Duty, Entrant, Field, Legal, Refusal, Scorer, Spec,
    Term, Verb,
};
use crate::rules::play::calls::opposed::oppositions;
use crate::rules::play::gm::overrule::removable;
use crate::rules::play::orders::ordering::orderable;
use crate::rules::play::turn::choices::choices_for;
use crate::rules::play::turn::declare::legal_actions;
use crate::rules::play::turn::defend::{attacks_on, legal_defences};
use crate::store::{Listed, StoreError};
use crate::text::{Typed, fold};

/// What kind of thing an option takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    OwnCharacter,
    Editable,
    /// Anyone whom the caller may act or roll as.
    Acting,
    /// Anyone whom the caller may name.
    Visible,
    /// The saved characters whom `/conflict add` knows.
    Addable,
    Present,
    /// A list of characters, which may name teams.
    Several,
    Weapon,
    Ability,
    Mods,
    Stance(Field),
    Band,
    Team,
    TeamToJoin,
    Scorer,
    Statistic,
    Part(Intent, Field),
    Track,
    Effect,
    Petitioner,
    /// Whose standing orders.
    Holder,
    Order(Duty, Field),
    Requirement(Duty),
    Roll,
    Outcome,
    System,
    Setting,
    SettingValue,
    Topic,
    Encounter,
    PastConflict,
    /// A defence that is owed, or an action.
    AnyAction,
    Answer,
}

/// The options of the same command that are already filled in.
#[derive(Clone, Debug, Default)]
pub struct Filled {
    pub character: Option<Typed>,
    pub action: Option<Typed>,
    pub against: Option<Typed>,
    pub name: Option<Typed>,
    pub owner: Option<UserId>,
}

impl Tables {
    /// The best fits first. Where nothing could be done, there are none.
    pub async fn suggest(
        &self,
        caller: &Caller,
        wanted: Wanted,
        typed: &Typed,
        filled: Filled,
    ) -> Result<Vec<Choice>, StoreError> {
        let mut dice = Random;
        let mut table =
            OpenTable::open(&self.games, self.store.read().await?, caller, self.now(), &mut dice)
                .await?;
        let choices = match table.choices(wanted, typed, filled).await {
            Err(Denial::Store(error)) => return Err(error),
            other => other.unwrap_or_default(),
        };
        Ok(narrow(
            choices,
            typed,
            matches!(
                wanted,
                Wanted::Part(_, Field::Target)
                    | Wanted::Order(_, Field::With | Field::Target)
                    | Wanted::Several
                    | Wanted::Mods
            ),
        ))
    }
}

/// In a list, what is before the last comma stays and the rest is completed.
fn narrow(choices: Vec<Choice>, typed: &Typed, is_list: bool) -> Vec<Choice> {
    let (done, last) =
        typed.as_str().rsplit_once(',').filter(|_| is_list).unwrap_or(("", typed.as_str()));
    let (mut seen, last): (HashSet<String>, _) = (done.split(',').map(fold).collect(), fold(last));
    let mut fits = Vec::new();
    for choice in choices {
        let name = fold(choice.name.as_str());
        let at = name
            .find(&last)
            .or(fold(&report::plain(&choice.note)).contains(&last).then_some(usize::MAX));
        if let Some(at) = at.filter(|_| !seen.contains(&name)) {
            let whole = if done.is_empty() {
                choice.name
            } else {
                format!("{done}, {}", choice.name.as_str()).into()
            };
            // Discord cuts a suggestion off there, so the rest of a long list has to be typed.
            if is_list && whole.as_str().encode_utf16().count() > 100 {
                continue;
            }
            fits.push(((name != last, at > 0), Choice { name: whole, ..choice }));
            seen.insert(name);
        }
    }
    fits.sort_by_key(|(rank, _)| *rank);
    fits.into_iter().map(|(_, choice)| choice).collect()
}

fn plain<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> Vec<Choice> {
    names.into_iter().map(|name| Choice::plain(name.as_ref())).collect()
}

fn saved(characters: Vec<Listed>) -> Vec<Choice> {
    plain(characters.iter().map(|listed| listed.name.as_str()))
}

fn rolled(spec: &Spec) -> impl Iterator<Item = Term> {
    spec.stats.iter().filter(|it| it.rolled).map(|it| it.name.clone())
}

fn terms(terms: Vec<Term>) -> Vec<Choice> {
    plain(terms.iter().map(Term::as_str))
}

impl OpenTable<'_> {
    async fn choices(
        &mut self,
        wanted: Wanted,
        typed: &Typed,
        filled: Filled,
    ) -> Result<Vec<Choice>> {
        if let (Wanted::Visible | Wanted::Addable, Some(owner)) = (wanted, filled.owner) {
            return Ok(saved(self.characters_of(owner).await?));
        }
        Ok(match wanted {
            Wanted::Addable => {
                saved([self.own_characters().await?, self.regulars().await?].concat())
            }
            Wanted::OwnCharacter => saved(self.own_characters().await?),
            Wanted::Editable => {
                [saved(self.own_characters().await?), self.actors(&self.own_actors())].concat()
            }
            Wanted::Acting => {
                let others = if self.is_gm() { self.everyone() } else { Vec::new() };
                [self.actors(&self.own_actors()), others, saved(self.own_characters().await?)]
                    .concat()
            }
            Wanted::Visible => [self.visible(typed.as_str()).await?, self.everyone()].concat(),
            Wanted::Several => [
                self.everyone(),
                self.teams().unwrap_or_default(),
                self.visible(typed.as_str().rsplit(',').next().unwrap_or_default()).await?,
            ]
            .concat(),
            Wanted::Weapon => {
                terms(self.equippable(filled.character).await?.weapons.into_keys().collect())
            }
            Wanted::Ability => {
                terms(self.equippable(filled.character).await?.abilities.into_keys().collect())
            }
            Wanted::Mods => {
                plain(self.rules()?.spec.reasons.iter().flat_map(|(reason, usual)| match usual {
                    Some(_) => vec![reason.as_str().to_owned()],
                    None => ["a1", "d1"].map(|mods| format!("{} {mods}", reason.as_str())).into(),
                }))
            }
            Wanted::Stance(field) => self.parts(
                Intent::Declare,
                field,
                Filled { action: Some(Verb::STANCE.as_str().into()), ..filled },
            )?,
            Wanted::Holder => match self.is_gm() {
                true => [plain([ALL_NPCS]), self.everyone()].concat(),
                false => self.actors(&self.own_actors()),
            },
            Wanted::Order(duty, field) => {
                let (conflict, (_, id)) =
                    (self.situation()?, self.holder(filled.character.as_ref())?);
                let mut legal = orderable(&conflict, id, duty);
                legal.iter_mut().for_each(|legal| legal.bar = None);
                narrowed(&legal, field, filled.action.as_ref(), id, &conflict)
            }
            Wanted::Requirement(duty) => {
                let rules = self.situation()?.spec();
                let kinds = if duty == Duty::Fallback {
                    Vec::new()
                } else {
                    terms(rules.kinds_of_attack.clone())
                };
                [
                    kinds,
                    plain(rules.tracks.iter().map(|track| format!("{} at most 1", track.as_str()))),
                ]
                .concat()
            }
            Wanted::Band => terms(self.situation()?.spec().bands.clone()),
            Wanted::Present => self.everyone(),
            Wanted::Team => self.teams()?,
            Wanted::TeamToJoin => {
                [self.teams()?, plain([Entrant::PLAYERS, Entrant::OPPONENTS])].concat()
            }
            Wanted::Scorer => {
                plain(Scorer::all(&self.conflict()?.cast).into_iter().map(|(_, name)| name))
            }
            Wanted::Statistic => {
                let sheet = match &filled.character {
                    Some(typed) => self.sheet_to_roll_as(typed).await.ok(),
                    None => self.usual_sheet().await?,
                };
                let rules = self.rules()?;
                let skills = sheet
                    .iter()
                    .filter(|it| it.system == rules.spec.id)
                    .flat_map(|it| rules.game.skills(&it.stats));
                terms(rolled(rules.spec).chain(skills).collect())
            }
            Wanted::Part(intent, field) => {
                // Nothing is stored from here, so this only shows a GM their own NPCs' statistics.
                self.bring_the_called(|_| intent == Intent::Defend).await?;
                self.parts(intent, field, filled)?
            }
            Wanted::Track => terms(self.situation()?.spec().tracks.clone()),
            Wanted::Effect => {
                let conflict = self.situation()?;
                let id = filled.character.and_then(|typed| conflict.cast.find(&typed).ok());
                let held = id
                    .iter()
                    .flat_map(|&id| removable(&conflict, id))
                    .map(|held| label(&held.effect));
                let usual = ["a1", "d1"].into_iter().flat_map(|mods| {
                    ["next action", "defences", "all rolls"]
                        .map(|rolls| format!("{mods} on {rolls}"))
                });
                plain(held.chain(usual).chain(conflict.mode.effects(&conflict).iter().map(label)))
            }
            Wanted::Petitioner => {
                let rulings = self.debts().into_iter().filter(|debt| debt.owed.is_a_ruling());
                let waiting = rulings.map(|d| Choice::noted(d.name.as_str(), "waiting"));
                waiting.chain(self.everyone()).collect()
            }
            Wanted::Roll => {
                self.require_gm()?;
                self.correctable_rolls().await?.into_iter().map(|(_, choice)| choice).collect()
            }
            Wanted::Outcome => plain(self.rules()?.spec.outcomes.iter().map(|it| it.name.as_str())),
            Wanted::System => plain(self.games.choices()),
            Wanted::Setting => plain(
                settings::all(self.games, Some(self.rules()?.spec)).map(|setting| setting.name()),
            ),
            Wanted::SettingValue => {
                plain(settings::find(self.games, &filled.name.unwrap_or_default())?.choices())
            }
            Wanted::Topic => plain(help::names(self.rules()?.spec)),
            Wanted::Encounter => plain(self.encounter_names().await?),
            Wanted::PastConflict => log::choices(&self.tx.conflicts(self.caller.channel).await?),
            Wanted::AnyAction => [Intent::Defend, Intent::Declare]
                .map(|intent| self.parts(intent, Field::Action, filled.clone()).unwrap_or_default())
                .concat(),
            Wanted::Answer => {
                let ways = self.situation().ok().and_then(|it| {
                    Some(orderable(&it, it.cast.present().next()?.0, Duty::Defence))
                });
                let ways = ways.into_iter().flatten().map(|legal| legal.verb.term());
                terms(ways.chain(rolled(self.rules()?.spec)).collect())
            }
        })
    }

    /// The caller's own, this table's regulars, and the server's first few whose names start so.
    async fn visible(&mut self, start: &str) -> Result<Vec<Choice>> {
        let others = self.tx.characters_starting(self.caller.server, start, MOST_FOUND).await?;
        Ok(saved([self.own_characters().await?, self.regulars().await?, others].concat()))
    }

    fn actors(&self, ids: &[ActorId]) -> Vec<Choice> {
        self.conflict()
            .map_or(Vec::new(), |c| plain(c.cast.names(ids).iter().map(|name| name.as_str())))
    }

    fn everyone(&self) -> Vec<Choice> {
        self.conflict()
            .map_or(Vec::new(), |c| plain(c.cast.present().map(|(_, a)| a.name().as_str())))
    }

    fn teams(&self) -> Result<Vec<Choice>> {
        let cast = &self.conflict()?.cast;
        Ok(plain(cast.teams().map(|team| cast[team].name.as_str())))
    }

    fn parts(&self, intent: Intent, field: Field, filled: Filled) -> Result<Vec<Choice>> {
        let form = Form {
            character: filled.character.clone(),
            against: filled.against,
            ..Form::new(intent, ActionInput::default())
        };
        if intent == Intent::Defend
            && let Ok(Some(debt)) = self.opposition(&form)
        {
            let ways = oppositions(&self.record.state, self.house(), debt.ticket)?;
            return Ok(match field {
                Field::Action => ways.iter().map(Legal::choice).collect(),
                Field::With => ways.iter().flat_map(Legal::means_choices).collect(),
                _ => Vec::new(),
            });
        }
        let conflict = self.situation()?;
        let who = |typed| match intent {
            Intent::Declare => self.declarer(typed),
            _ => self.defender(typed, None),
        };
        let id = match who(filled.character.as_ref()) {
            // `as` is often filled in last, so go by the first who could act.
            Err(Denial::Rules(Refusal::Missing(asked))) => {
                who(asked.choices.first().map(|c| &c.name))?
            }
            other => other?,
        };
        let legal = match (intent, field) {
            (_, Field::Attack) => {
                return Ok(attacks_on(&conflict, id).into_iter().map(|(_, c)| c).collect());
            }
            (Intent::Declare, _) => legal_actions(&conflict, id, !conflict.is_declaring(id))?,
            _ => legal_defences(&conflict, self.attack(id, &form)?),
        };
        Ok(narrowed(&legal, field, filled.action.as_ref(), id, &conflict))
    }
}

/// A field's choices for the action that is filled in, or else for them all.
fn narrowed(
    legal: &[Legal],
    field: Field,
    action: Option<&Typed>,
    id: ActorId,
    conflict: &Situation,
) -> Vec<Choice> {
    let chosen = Legal::find(legal, action).ok().filter(|_| field != Field::Action);
    chosen
        .map_or(legal, std::slice::from_ref)
        .iter()
        .flat_map(|legal| choices_for(legal, field, id, conflict))
        .collect()
}

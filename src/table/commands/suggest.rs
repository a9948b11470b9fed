//! Suggestions for an option that is being typed.

use std::collections::HashSet;

use strum::VariantArray;

use super::acting_sheet::{sheet_to_roll_as, usual_sheet};
use super::calls::opposition_meant;
use super::campaigns::own_campaigns;
use super::characters::{own_characters, sheet_to_equip};
use super::encounters::{encounter_names, startable_encounters};
use super::hearers::GM;
use super::orders::holder_meant;
use super::party::party_sheets;
use super::play::attack_meant;
use super::scenes::entrusted_sheets;
use super::speaker::NARRATOR;
use super::tracks::track_names;
use crate::dice::Notation;

use crate::report::label;
use crate::rules::play::FreeRoll;
use crate::rules::play::calls::opposed::oppositions;
use crate::rules::play::gm::between::interlude;
use crate::rules::play::gm::overrule::removable;
use crate::rules::play::orders::ordering::orderable;
use crate::rules::play::turn::choices::choices_for;
use crate::rules::play::turn::declare::legal_actions;
use crate::rules::play::turn::defend::{attacks_on, legal_defences};
use crate::table::commands::{help, log, settings};
use crate::table::input::finding::{characters_of, players_here, regulars_here};
use crate::table::open::access::bring_the_called;
use crate::table::open::acting::{declarer, defender};
use crate::table::open::correction::correctable_rolls;
use crate::table::prelude::*;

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
    /// Those, or a group of them.
    Group,
    /// A list of characters, which may name teams.
    Several,
    Weapon,
    Ability,
    SavedRoll,
    Campaign,
    Counter,
    /// A list of party members, or each of them.
    Members,
    /// Whoever the caller may act as, and for a GM the Narrator.
    Speaker,
    /// A list of characters, or the GM.
    Hearers,
    Mods,
    Dice,
    /// Whoever the caller may act as, alone or in a group.
    Actors,
    Stance(Field),
    Band,
    DamageType,
    /// Of the character whom the GM has named.
    TheirAbility,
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
    /// The ready-made ones too.
    EncounterToStart,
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
        self: &Arc<Self>,
        caller: &Caller,
        wanted: Wanted,
        typed: &Typed,
        filled: Filled,
    ) -> Stored<Vec<Choice>> {
        let text = typed.clone();
        let choices = move |table: &mut OpenTable| choices_wanted(table, wanted, &text, filled);
        let choices = match self.look_at(caller, choices).await? {
            Err(TableError::Store(error)) => return Err(error),
            other => other.unwrap_or_default(),
        };
        use Wanted::{Mods, Order, Part, Several};
        let is_list = matches!(
            wanted,
            Part(_, Field::Target)
                | Order(_, Field::With | Field::Target)
                | Several
                | Mods
                | Wanted::Hearers
                | Wanted::Members
                | Wanted::Actors
        );
        Ok(narrow(choices, typed, is_list))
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
    spec.rolled().map(|it| it.name.clone())
}

fn terms(terms: Vec<Term>) -> Vec<Choice> {
    plain(terms.iter().map(Term::as_str))
}

fn choices_wanted(
    table: &mut OpenTable<'_>,
    wanted: Wanted,
    typed: &Typed,
    filled: Filled,
) -> Result<Vec<Choice>> {
    if let (Wanted::Visible | Wanted::Addable, Some(owner)) = (wanted, filled.owner) {
        return Ok(saved(characters_of(table, owner)?));
    }
    Ok(match wanted {
        Wanted::Addable => saved([own_characters(table)?, regulars_here(table)?].concat()),
        Wanted::OwnCharacter => saved(own_characters(table)?),
        Wanted::Editable => {
            [saved(own_characters(table)?), actor_choices(table, &table.own_actors())].concat()
        }
        Wanted::Dice => dice_choices(table, typed, filled.character)?,
        Wanted::Actors if table.is_gm() && table.conflict().is_ok() => [
            actor_choices(table, &table.own_actors()),
            plain([ALL_NPCS]),
            team_choices(table)?,
            cast_choices(table),
        ]
        .concat(),
        Wanted::Acting | Wanted::Actors | Wanted::Speaker => {
            let narrator =
                plain((matches!(wanted, Wanted::Speaker) && table.is_gm()).then_some(NARRATOR));
            let others = if table.is_gm() { cast_choices(table) } else { Vec::new() };
            [
                narrator,
                actor_choices(table, &table.own_actors()),
                others,
                saved(own_characters(table)?),
            ]
            .concat()
        }
        Wanted::Visible => [visible_choices(table)?, cast_choices(table)].concat(),
        Wanted::Several | Wanted::Hearers => [
            plain(matches!(wanted, Wanted::Hearers).then_some(GM)),
            cast_choices(table),
            team_choices(table).unwrap_or_default(),
            plain((wanted == Wanted::Several && table.conflict().is_ok()).then_some(ALL_NPCS)),
            visible_choices(table)?,
        ]
        .concat(),
        Wanted::Weapon => {
            terms(sheet_to_equip(table, filled.character)?.weapons.into_keys().collect())
        }
        Wanted::Ability => {
            terms(sheet_to_equip(table, filled.character)?.abilities.into_keys().collect())
        }
        Wanted::SavedRoll => {
            terms(sheet_to_equip(table, filled.character)?.rolls.0.into_keys().collect())
        }
        Wanted::Campaign => {
            let own = own_campaigns(table)?;
            plain(table.campaign_around.iter().chain(&own).map(|it| it.name.as_str()))
        }
        Wanted::Counter => plain(track_names(table)?.iter().map(Name::as_str)),
        Wanted::Members => {
            plain(party_sheets(table)?.iter().map(|it| it.name.as_str()).chain(["each"]))
        }
        Wanted::Present | Wanted::Group if table.conflict().is_err() => {
            saved(regulars_here(table)?)
        }
        Wanted::Track if table.conflict().is_err() => {
            terms(table.rules()?.mode(Some(ModeId::Combat))?.spec().tracks.clone())
        }
        Wanted::Mods => {
            plain(table.rules()?.spec.reasons.iter().flat_map(|(reason, usual)| match usual {
                Some(_) => vec![reason.as_str().to_owned()],
                None => ["a1", "d1"].map(|mods| format!("{} {mods}", reason.as_str())).into(),
            }))
        }
        Wanted::Stance(field) => {
            let action = Some(Verb::STANCE.as_str().into());
            parts(table, Intent::Declare, field, Filled { action, ..filled })?
        }
        Wanted::Holder => match table.is_gm() {
            true => [plain([ALL_NPCS]), cast_choices(table)].concat(),
            false => actor_choices(table, &table.own_actors()),
        },
        Wanted::Order(duty, field) => {
            let conflict = table.situation()?;
            let (_, id) = holder_meant(table, filled.character.as_ref())?;
            let mut legal = orderable(&conflict, id, duty);
            legal.iter_mut().for_each(|legal| legal.bar = None);
            narrowed(&legal, field, filled.action.as_ref(), id, &conflict)
        }
        Wanted::Requirement(duty) => {
            let rules = table.situation()?.spec();
            let kinds = rules.kinds_of_attack.iter().filter(|_| duty != Duty::Fallback);
            let tracks = rules.tracks.iter().map(|track| format!("{} at most 1", track.as_str()));
            [plain(kinds.map(Term::as_str)), plain(tracks)].concat()
        }
        Wanted::DamageType => terms(table.rules()?.spec.lexicon.damage.clone()),
        Wanted::TheirAbility => {
            table.require_gm()?;
            let cast = &table.conflict()?.cast;
            terms(
                cast[cast.find(&filled.character.unwrap_or_default())?]
                    .sheet
                    .abilities
                    .keys()
                    .cloned()
                    .collect(),
            )
        }
        Wanted::Band => terms(
            table.rules()?.game.modes().iter().flat_map(|it| it.spec().bands.clone()).collect(),
        ),
        Wanted::Present => cast_choices(table),
        Wanted::Group => [cast_choices(table), team_choices(table)?, plain([ALL_NPCS])].concat(),
        Wanted::Team => team_choices(table)?,
        Wanted::TeamToJoin => {
            [team_choices(table)?, plain([Entrant::PLAYERS, Entrant::OPPONENTS])].concat()
        }
        Wanted::Scorer => {
            plain(Scorer::all(&table.conflict()?.cast).into_iter().map(|(_, name)| name))
        }
        Wanted::Statistic => {
            let sheet = match &filled.character {
                Some(typed) => sheet_to_roll_as(table, typed).ok(),
                None => usual_sheet(table)?,
            };
            let rules = table.rules()?;
            let skills = sheet
                .iter()
                .filter(|it| it.system == rules.spec.id)
                .flat_map(|it| rules.game.skills(&it.stats));
            terms(rolled(rules.spec).chain(skills).collect())
        }
        Wanted::Part(intent, field) => {
            // Nothing is stored from here, so this only shows a GM their own NPCs' statistics.
            bring_the_called(table, |_| intent == Intent::Defend)?;
            parts(table, intent, field, filled)?
        }
        Wanted::Track => terms(table.situation()?.spec().tracks.clone()),
        Wanted::Effect => {
            let sheets = match (&filled.character, table.conflict().is_err() && table.is_gm()) {
                (Some(typed), true) => entrusted_sheets(table, typed)?,
                _ => Vec::new(),
            };
            let conflict = table.situation().or_else(|_| interlude(&sheets, table.house()))?;
            let id = filled.character.and_then(|typed| conflict.cast.find(&typed).ok());
            let held =
                id.iter().flat_map(|&id| removable(&conflict, id)).map(|held| label(&held.effect));
            let usual = ["a1", "d1"].into_iter().flat_map(|mods| {
                ["next action", "defences", "all rolls"].map(|rolls| format!("{mods} on {rolls}"))
            });
            plain(held.chain(usual).chain(conflict.rules.spec.lexicon.statuses().map(|it| {
                match it.form {
                    StatusForm::Valued => format!("{} 1", it.name.as_str()),
                    _ => it.name.as_str().to_owned(),
                }
            })))
        }
        Wanted::Petitioner => {
            let rulings = table.debts().into_iter().filter(|debt| debt.owed.is_a_ruling());
            let waiting = rulings.map(|d| Choice::noted(d.name.as_str(), "waiting"));
            waiting.chain(cast_choices(table)).collect()
        }
        Wanted::Roll => {
            table.require_gm()?;
            correctable_rolls(table)?
        }
        Wanted::Outcome => plain(table.rules()?.spec.outcomes.iter().map(|it| it.name.as_str())),
        Wanted::System => plain(table.games.choices()),
        Wanted::Setting => plain(
            settings::all_settings(&table.games, Some(table.rules()?.spec))
                .map(|setting| setting.name()),
        ),
        Wanted::SettingValue => plain(
            settings::find_setting(table, &table.games, &filled.name.unwrap_or_default())?
                .choices(),
        ),
        Wanted::Topic => plain(help::topic_names(table.rules()?.game)),
        Wanted::Encounter => plain(encounter_names(table)?),
        Wanted::EncounterToStart => plain(startable_encounters(table)?),
        Wanted::PastConflict => log::conflict_choices(&table.tx.conflicts(table.caller.channel)?),
        Wanted::AnyAction => [Intent::Defend, Intent::Declare]
            .map(|intent| parts(table, intent, Field::Action, filled.clone()).unwrap_or_default())
            .concat(),
        Wanted::Answer => {
            let ways = table
                .situation()
                .ok()
                .and_then(|it| Some(orderable(&it, it.cast.present().next()?.0, Duty::Defence)));
            let ways = ways.into_iter().flatten().map(|legal| legal.verb.term());
            terms(ways.chain(rolled(table.rules()?.spec)).collect())
        }
    })
}

fn visible_choices(table: &mut OpenTable<'_>) -> Result<Vec<Choice>> {
    Ok(saved([own_characters(table)?, players_here(table)?].concat()))
}

fn actor_choices(table: &OpenTable, ids: &[ActorId]) -> Vec<Choice> {
    table
        .conflict()
        .map_or(Vec::new(), |c| plain(c.cast.names(ids).iter().map(|name| name.as_str())))
}

fn cast_choices(table: &OpenTable) -> Vec<Choice> {
    table
        .conflict()
        .map_or(Vec::new(), |c| plain(c.cast.in_sight().map(|(_, a)| a.name().as_str())))
}

fn team_choices(table: &OpenTable) -> Result<Vec<Choice>> {
    let cast = &table.conflict()?.cast;
    Ok(plain(cast.teams_in_sight().map(|team| cast[team].name.as_str())))
}

fn parts(table: &OpenTable, intent: Intent, field: Field, filled: Filled) -> Result<Vec<Choice>> {
    let (character, against) = (filled.character.clone(), filled.against);
    let form = Form { character, against, ..Form::new(intent, ActionInput::default()) };
    if intent == Intent::Defend
        && let Ok(Some(debt)) = opposition_meant(table, &form)
    {
        let ways = oppositions(&table.record.state, table.house(), debt.ticket)?;
        return Ok(match field {
            Field::Action => ways.iter().map(Legal::choice).collect(),
            Field::With => ways.iter().flat_map(Legal::means_choices).collect(),
            _ => Vec::new(),
        });
    }
    let conflict = table.situation()?;
    let who = |typed| match intent {
        Intent::Declare => declarer(table, typed),
        _ => defender(table, typed, None),
    };
    let group = super::turns::group_named(table, filled.character.as_ref())?;
    let first = group.and_then(|all| {
        Some(Typed::from(
            conflict.cast[*all.iter().find(|&&id| conflict.is_able(id))?].name().as_str(),
        ))
    });
    let id = match who(first.as_ref().or(filled.character.as_ref())) {
        // `as` is often filled in last, so go by the first who could act.
        Err(TableError::Rules(Refusal::Missing(asked))) => {
            who(asked.choices.first().map(|c| &c.name))?
        }
        other => other?,
    };
    let legal = match (intent, field) {
        (_, Field::Attack) => {
            return Ok(attacks_on(&conflict, id).into_iter().map(|(_, c)| c).collect());
        }
        (Intent::Declare, _) => legal_actions(&conflict, id, !conflict.is_declaring(id))?,
        _ => legal_defences(&conflict, attack_meant(table, id, &form)?),
    };
    let named = narrowed(&legal, field, filled.action.as_ref(), id, &conflict);
    let picks = Pick::VARIANTS.iter().filter(|_| field == Field::Target && named.len() > 1);
    let picks = plain(picks.map(|it| it.word()));
    Ok([named, picks].concat())
}

/// What has been typed, with how it is read or what is wrong, and the saved rolls.
fn dice_choices(
    table: &mut OpenTable<'_>,
    typed: &Typed,
    who: Option<Typed>,
) -> Result<Vec<Choice>> {
    let roll = FreeRoll { dice: Some(typed.clone()), ..FreeRoll::default() };
    let by = super::rolls::thrower_of(table, &roll, who.as_ref())?;
    let note = match roll.ready(&mut table.record.state.clone(), &by, table.house()) {
        Ok(read) => Value::from(Typed::from(
            read.notation.as_ref().map(Notation::in_words).unwrap_or_default(),
        )),
        Err(why) => why.into(),
    };
    // Discord would cut a longer one short, and send that.
    let fits = (1..=100).contains(&typed.as_str().encode_utf16().count());
    let saved = by
        .sheet
        .iter()
        .flat_map(|it| &it.rolls.0)
        .map(|(name, dice)| Choice::noted(name.as_str(), dice));
    Ok(fits.then(|| Choice::noted(typed.as_str(), note)).into_iter().chain(saved).collect())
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
    let legal = chosen.map_or(legal, std::slice::from_ref);
    legal.iter().flat_map(|legal| choices_for(legal, field, id, conflict)).collect()
}

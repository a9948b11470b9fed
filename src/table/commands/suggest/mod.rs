//! Suggestions for an option that is being typed.
//!
//! All the choices for its kind of option are gathered on a reader, where nothing can be stored,
//! and then narrowed to those that fit the text so far.

mod actions;
mod characters;
mod entries;
mod narrowing;
mod vocabulary;

use std::sync::Arc;

use self::narrowing::{narrow, narrow_the_last_of_a_list};
use super::campaigns::own_campaigns;
use super::encounters::{encounter_names, startable_encounters};
use super::help::topic_choices;
use super::log::conflict_choices;
use super::settings::{all_settings, find_setting};
use super::tracks::track_names;
use crate::ids::UserId;
use crate::rules::model::action::{ActionOption, Choice};
use crate::rules::model::character::OrderKind;
use crate::rules::model::spec::{AnySetting, Term};
use crate::table::error::{Result, TableError};
use crate::table::input::caller::Caller;
use crate::table::input::form::Intent;
use crate::table::open::OpenTable;
use crate::table::open::access::bring_the_called;
use crate::table::open::correction::correctable_rolls;
use crate::table::{Stored, Tables};
use crate::text::{Name, Typed};

/// What kind of thing an option takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OptionKind {
    // Characters
    /// One of the caller's saved characters.
    OwnCharacter,
    /// The same, or one whom the caller plays in the conflict.
    Editable,
    /// Anyone whom the caller may act or roll as.
    Acting,
    /// Whoever the caller may act as, alone or in a group.
    Actors,
    /// Whoever the caller may act as, and for a GM the Narrator.
    Speaker,
    /// Anyone whom the caller may name.
    Visible,
    /// The saved characters whom `/conflict add` knows, and the game's own creatures.
    Addable,
    /// Someone in the conflict or, with none, a regular of this table.
    Present,
    /// The same, or a group of them.
    Group,
    /// A list of characters, which may name teams.
    Several,
    /// A list of characters, or the GM.
    Hearers,
    /// A list of party members, or each of them.
    Members,
    /// Someone for the GM to rule on.
    Petitioner,
    /// Whose standing orders.
    Holder,
    Team,
    TeamToJoin,
    /// A side that can win the conflict.
    Scorer,

    // What is on a sheet
    Weapon,
    Ability,
    SavedRoll,
    /// An ability of the character whom the GM has named.
    TheirAbility,
    Statistic,

    // Actions and orders
    /// One part of an action or a defence, such as its target.
    Part(Intent, ActionOption),
    Stance(ActionOption),
    /// A defence that is owed, or an action.
    AnyAction,
    /// How an opponent might defend.
    Answer,
    Order(OrderKind, ActionOption),
    /// The `if` of a standing order.
    Requirement(OrderKind),

    // A game's words
    Dice,
    Mods,
    /// A band of range.
    Band,
    DamageType,
    /// A number that a conflict keeps for each character.
    Track,
    Effect,
    Outcome,
    KindOfRest,

    // What the table or the server keeps
    /// A roll that the GM can still correct.
    Roll,
    Campaign,
    /// One of a campaign's tracks.
    Counter,
    System,
    Setting,
    SettingValue,
    Topic,
    /// One of the caller's own.
    Encounter,
    /// The ready-made ones too.
    EncounterToStart,
    PastConflict,
}

impl OptionKind {
    fn is_a_list(self) -> bool {
        matches!(
            self,
            Self::Part(_, ActionOption::Target | ActionOption::Aim)
                | Self::Order(_, ActionOption::With | ActionOption::Target | ActionOption::Aim)
                | Self::Several
                | Self::Mods
                | Self::Hearers
                | Self::Members
                | Self::Actors
        )
    }
}

/// The options of the same command that are already filled in.
#[derive(Clone, Debug, Default)]
pub struct FilledOptions {
    pub character: Option<Typed>,
    pub action: Option<Typed>,
    pub against: Option<Typed>,
    pub name: Option<Typed>,
    pub owner: Option<UserId>,
    pub is_a_removal: bool,
}

impl Tables {
    /// The best fits first. Where the command would be refused, there are none.
    pub async fn suggest(
        self: &Arc<Self>,
        caller: &Caller,
        wanted: OptionKind,
        typed: &Typed,
        filled: FilledOptions,
    ) -> Stored<Vec<Choice>> {
        let text = typed.clone();
        let gather = move |table: &mut OpenTable| all_choices(table, wanted, &text, filled);
        let choices = match self.look_at(caller, gather).await? {
            Ok(choices) => choices,
            Err(TableError::Store(error)) => return Err(error),
            Err(_refusal) => Vec::new(),
        };

        if wanted.is_a_list() {
            Ok(narrow_the_last_of_a_list(choices, typed))
        } else {
            Ok(narrow(choices, typed))
        }
    }
}

fn all_choices(
    table: &mut OpenTable<'_>,
    wanted: OptionKind,
    typed: &Typed,
    filled: FilledOptions,
) -> Result<Vec<Choice>> {
    let character = filled.character.as_ref();
    match wanted {
        OptionKind::OwnCharacter => characters::own_saved(table),
        OptionKind::Editable => characters::editable(table),
        OptionKind::Acting => characters::to_act_as(table),
        OptionKind::Actors => characters::to_act_as_or_groups(table),
        OptionKind::Speaker => characters::speakers(table),
        OptionKind::Visible => characters::visible(table, filled.owner),
        OptionKind::Addable => characters::addable(table, filled.owner),
        OptionKind::Present => characters::present(table),
        OptionKind::Group => characters::present_or_groups(table),
        OptionKind::Several => characters::to_call_on(table),
        OptionKind::Hearers => characters::hearers(table),
        OptionKind::Members => characters::party_members(table),
        OptionKind::Petitioner => Ok(characters::to_rule_on(table)),
        OptionKind::Holder => Ok(characters::holders_of_orders(table)),
        OptionKind::Team => characters::teams(table),
        OptionKind::TeamToJoin => characters::teams_to_join(table),
        OptionKind::Scorer => characters::scorers(table),

        OptionKind::Weapon => entries::weapons(table, filled),
        OptionKind::Ability => entries::abilities(table, filled),
        OptionKind::SavedRoll => vocabulary::saved_rolls(table, filled.character),
        OptionKind::TheirAbility => vocabulary::abilities_for_the_gm(table, filled.character),
        OptionKind::Statistic => vocabulary::statistics(table, character),

        OptionKind::Part(Intent::Declare, field) => {
            actions::for_declaring(table, field_being_typed(field, typed), &filled)
        }
        OptionKind::Part(intent, field) => {
            // Nothing is stored from here, so this only shows a GM their own NPCs' statistics.
            bring_the_called(table, |_ticket| intent == Intent::Defend)?;
            actions::for_field(table, intent, field_being_typed(field, typed), &filled)
        }
        OptionKind::Stance(field) => actions::for_stance(table, field, filled),
        OptionKind::AnyAction => Ok(actions::defences_and_actions(table, &filled)),
        OptionKind::Answer => actions::opponents_answers(table),
        OptionKind::Order(duty, field) => {
            actions::for_order(table, duty, field_being_typed(field, typed), &filled)
        }
        OptionKind::Requirement(duty) => actions::requirements(table, duty),

        OptionKind::Dice => vocabulary::dice(table, typed, character),
        OptionKind::Mods => vocabulary::modifiers(table),
        OptionKind::Band => vocabulary::bands(table),
        OptionKind::DamageType => Ok(term_choices(&table.rules()?.spec.lexicon.damage)),
        OptionKind::Track => vocabulary::tracks(table),
        OptionKind::Effect => vocabulary::effects(table, character),
        OptionKind::KindOfRest => Ok(term_choices(&table.rules()?.spec.rests)),
        OptionKind::Outcome => vocabulary::outcomes(table),

        OptionKind::Roll => {
            table.require_gm()?;
            correctable_rolls(table)
        }
        OptionKind::Campaign => campaigns_to_link(table),
        OptionKind::Counter => Ok(choices(track_names(table)?.iter().map(Name::as_str))),
        OptionKind::System => Ok(choices(table.games.choices())),
        OptionKind::Setting => setting_names(table),
        OptionKind::SettingValue => setting_values(table, &filled.name.unwrap_or_default()),
        OptionKind::Topic => Ok(topic_choices(table.rules()?.game)),
        OptionKind::Encounter => Ok(choices(encounter_names(table)?)),
        OptionKind::EncounterToStart => Ok(choices(startable_encounters(table)?)),
        OptionKind::PastConflict => {
            Ok(conflict_choices(&table.tx.conflicts(table.caller.channel)?))
        }
    }
}

/// Only an action's choices can be listed in `aim`.
fn field_being_typed(field: ActionOption, typed: &Typed) -> ActionOption {
    if field == ActionOption::Aim && typed.as_str().contains(',') {
        return ActionOption::Choices;
    }
    field
}

fn campaigns_to_link(table: &mut OpenTable<'_>) -> Result<Vec<Choice>> {
    let own = own_campaigns(table)?;
    let campaigns = table.campaign_around.iter().chain(&own);
    Ok(choices(campaigns.map(|campaign| campaign.name.as_str())))
}

fn setting_names(table: &OpenTable) -> Result<Vec<Choice>> {
    let settings = all_settings(&table.games, Some(table.rules()?.spec));
    Ok(choices(settings.map(|setting| setting.name())))
}

fn setting_values(table: &OpenTable, name: &Typed) -> Result<Vec<Choice>> {
    Ok(choices(find_setting(table, &table.games, name)?.choices()))
}

/// A choice for each name, with no note beside it.
fn choices<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> Vec<Choice> {
    names.into_iter().map(|name| Choice::plain(name.as_ref())).collect()
}

fn term_choices<'a>(terms: impl IntoIterator<Item = &'a Term>) -> Vec<Choice> {
    choices(terms.into_iter().map(Term::as_str))
}

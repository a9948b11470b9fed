//! Suggestions for an option, as a user types it.

use serenity::all::{CreateAutocompleteResponse, ResolvedOption, ResolvedValue, Unresolved};

use super::{CommandContext, user_id, without_note};
use crate::discord::caller::caller_of;
use crate::discord::flood_limit::WorkKind;
use crate::discord::render;
use crate::ids::UserId;
use crate::rules::model::action::ActionOption;
use crate::rules::model::character::OrderKind;
use crate::table::{FilledOptions, Intent, OptionKind};
use crate::text::Typed;

/// Defines a function for each kind of suggestion, which options name in `#[autocomplete = "…"]`.
macro_rules! completers {
    ($($name:ident => $wanted:expr),+ $(,)?) => {$(
        pub async fn $name(context: CommandContext<'_>, typed: &str) -> CreateAutocompleteResponse {
            suggest(context, $wanted, typed).await
        }
    )+};
}

completers! {
    own_character => OptionKind::OwnCharacter,
    editable_character => OptionKind::Editable,
    acting_character => OptionKind::Acting,
    visible_character => OptionKind::Visible,
    addable_character => OptionKind::Addable,
    present_character => OptionKind::Present,
    several_characters => OptionKind::Several,
    weapon => OptionKind::Weapon,
    ability => OptionKind::Ability,
    saved_roll => OptionKind::SavedRoll,
    campaign => OptionKind::Campaign,
    campaign_track => OptionKind::Counter,
    members => OptionKind::Members,
    speaker => OptionKind::Speaker,
    hearers => OptionKind::Hearers,
    mods => OptionKind::Mods,
    dice => OptionKind::Dice,
    actors => OptionKind::Actors,
    group => OptionKind::Group,
    band => OptionKind::Band,
    damage_type => OptionKind::DamageType,
    their_ability => OptionKind::TheirAbility,
    stance => OptionKind::Stance(ActionOption::Aim),
    stance_with => OptionKind::Stance(ActionOption::With),
    destination => OptionKind::Part(Intent::Declare, ActionOption::To),
    trigger => OptionKind::Part(Intent::Declare, ActionOption::When),
    team => OptionKind::Team,
    team_to_join => OptionKind::TeamToJoin,
    scorer => OptionKind::Scorer,
    statistic => OptionKind::Statistic,
    action => OptionKind::Part(Intent::Declare, ActionOption::Action),
    target => OptionKind::Part(Intent::Declare, ActionOption::Target),
    with => OptionKind::Part(Intent::Declare, ActionOption::With),
    aim => OptionKind::Part(Intent::Declare, ActionOption::Aim),
    defence => OptionKind::Part(Intent::Defend, ActionOption::Action),
    attack => OptionKind::Part(Intent::Defend, ActionOption::Attack),
    defence_with => OptionKind::Part(Intent::Defend, ActionOption::With),
    defence_aim => OptionKind::Part(Intent::Defend, ActionOption::Aim),
    order_holder => OptionKind::Holder,
    ordered_defence => OptionKind::Order(OrderKind::Defence, ActionOption::Action),
    ordered_defence_with => OptionKind::Order(OrderKind::Defence, ActionOption::With),
    ordered_defence_aim => OptionKind::Order(OrderKind::Defence, ActionOption::Aim),
    defence_if => OptionKind::Requirement(OrderKind::Defence),
    fallback => OptionKind::Order(OrderKind::Fallback, ActionOption::Action),
    fallback_target => OptionKind::Order(OrderKind::Fallback, ActionOption::Target),
    fallback_with => OptionKind::Order(OrderKind::Fallback, ActionOption::With),
    fallback_aim => OptionKind::Order(OrderKind::Fallback, ActionOption::Aim),
    fallback_if => OptionKind::Requirement(OrderKind::Fallback),
    track => OptionKind::Track,
    effect => OptionKind::Effect,
    petitioner => OptionKind::Petitioner,
    roll => OptionKind::Roll,
    outcome => OptionKind::Outcome,
    kind_of_rest => OptionKind::KindOfRest,
    system => OptionKind::System,
    setting => OptionKind::Setting,
    setting_value => OptionKind::SettingValue,
    topic => OptionKind::Topic,
    encounter => OptionKind::Encounter,
    encounter_to_start => OptionKind::EncounterToStart,
    past_conflict => OptionKind::PastConflict,
    any_action => OptionKind::AnyAction,
    opposing_answer => OptionKind::Answer,
}

async fn suggest(
    context: CommandContext<'_>,
    wanted: OptionKind,
    typed: &str,
) -> CreateAutocompleteResponse {
    let response = CreateAutocompleteResponse::new();
    let services = context.data();
    let CommandContext::Application(command) = context else { return response };
    let Some(caller) = caller_of!(command.interaction) else { return response };
    let Some(place) = services.flood_limiter.join_queue(caller.user, WorkKind::Keystroke) else {
        return response;
    };
    let _permit = place.wait().await;

    let filled = filled_options(command.args);
    match services.tables.suggest(&caller, wanted, &without_note(typed), filled).await {
        Ok(choices) => response.set_choices(render::suggestions(&choices)),
        Err(error) => {
            tracing::warn!(%error, "no suggestions");
            response
        }
    }
}

/// The options that the user has filled in already, as far as they bear on suggestions.
fn filled_options(options: &[ResolvedOption<'_>]) -> FilledOptions {
    FilledOptions {
        character: text_option(options, "as").or_else(|| text_option(options, "character")),
        action: text_option(options, "action"),
        against: text_option(options, "against"),
        name: text_option(options, "name"),
        owner: user_option(options, "owner"),
        is_a_removal: is_set(options, "remove"),
    }
}

fn text_option(options: &[ResolvedOption<'_>], name: &str) -> Option<Typed> {
    match options.iter().find(|option| option.name == name)?.value {
        ResolvedValue::String(text) => Some(without_note(text)),
        _ => None,
    }
}

fn is_set(options: &[ResolvedOption<'_>], name: &str) -> bool {
    let is_true = |option: &ResolvedOption| matches!(option.value, ResolvedValue::Boolean(true));
    options.iter().any(|option| option.name == name && is_true(option))
}

fn user_option(options: &[ResolvedOption<'_>], name: &str) -> Option<UserId> {
    match options.iter().find(|option| option.name == name)?.value {
        ResolvedValue::User(user, _) => Some(user_id(user)),
        ResolvedValue::Unresolved(Unresolved::User(id)) => Some(UserId(id.get())),
        _ => None,
    }
}

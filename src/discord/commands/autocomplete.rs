//! Suggestions for an option, as a user types it.

use serenity::all::{CreateAutocompleteResponse, ResolvedOption, ResolvedValue, Unresolved};

use super::{CommandContext, user_id, without_note};
use crate::discord::caller::caller_of;
use crate::discord::flood_limit::WorkKind;
use crate::discord::render;
use crate::ids::UserId;
use crate::rules::model::action::Field;
use crate::rules::model::character::Duty;
use crate::table::{FilledOptions, Intent, Wanted};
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
    own_character => Wanted::OwnCharacter,
    editable_character => Wanted::Editable,
    acting_character => Wanted::Acting,
    visible_character => Wanted::Visible,
    addable_character => Wanted::Addable,
    present_character => Wanted::Present,
    several_characters => Wanted::Several,
    weapon => Wanted::Weapon,
    ability => Wanted::Ability,
    saved_roll => Wanted::SavedRoll,
    campaign => Wanted::Campaign,
    campaign_track => Wanted::Counter,
    members => Wanted::Members,
    speaker => Wanted::Speaker,
    hearers => Wanted::Hearers,
    mods => Wanted::Mods,
    dice => Wanted::Dice,
    actors => Wanted::Actors,
    group => Wanted::Group,
    band => Wanted::Band,
    damage_type => Wanted::DamageType,
    their_ability => Wanted::TheirAbility,
    stance => Wanted::Stance(Field::Aim),
    stance_with => Wanted::Stance(Field::With),
    destination => Wanted::Part(Intent::Declare, Field::To),
    trigger => Wanted::Part(Intent::Declare, Field::When),
    team => Wanted::Team,
    team_to_join => Wanted::TeamToJoin,
    scorer => Wanted::Scorer,
    statistic => Wanted::Statistic,
    action => Wanted::Part(Intent::Declare, Field::Action),
    target => Wanted::Part(Intent::Declare, Field::Target),
    with => Wanted::Part(Intent::Declare, Field::With),
    aim => Wanted::Part(Intent::Declare, Field::Aim),
    defence => Wanted::Part(Intent::Defend, Field::Action),
    attack => Wanted::Part(Intent::Defend, Field::Attack),
    defence_with => Wanted::Part(Intent::Defend, Field::With),
    defence_aim => Wanted::Part(Intent::Defend, Field::Aim),
    order_holder => Wanted::Holder,
    ordered_defence => Wanted::Order(Duty::Defence, Field::Action),
    ordered_defence_with => Wanted::Order(Duty::Defence, Field::With),
    ordered_defence_aim => Wanted::Order(Duty::Defence, Field::Aim),
    defence_if => Wanted::Requirement(Duty::Defence),
    fallback => Wanted::Order(Duty::Fallback, Field::Action),
    fallback_target => Wanted::Order(Duty::Fallback, Field::Target),
    fallback_with => Wanted::Order(Duty::Fallback, Field::With),
    fallback_aim => Wanted::Order(Duty::Fallback, Field::Aim),
    fallback_if => Wanted::Requirement(Duty::Fallback),
    track => Wanted::Track,
    effect => Wanted::Effect,
    petitioner => Wanted::Petitioner,
    roll => Wanted::Roll,
    outcome => Wanted::Outcome,
    system => Wanted::System,
    setting => Wanted::Setting,
    setting_value => Wanted::SettingValue,
    topic => Wanted::Topic,
    encounter => Wanted::Encounter,
    encounter_to_start => Wanted::EncounterToStart,
    past_conflict => Wanted::PastConflict,
    any_action => Wanted::AnyAction,
    opposing_answer => Wanted::Answer,
}

async fn suggest(
    context: CommandContext<'_>,
    wanted: Wanted,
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
    }
}

fn text_option(options: &[ResolvedOption<'_>], name: &str) -> Option<Typed> {
    match options.iter().find(|option| option.name == name)?.value {
        ResolvedValue::String(text) => Some(without_note(text)),
        _ => None,
    }
}

fn user_option(options: &[ResolvedOption<'_>], name: &str) -> Option<UserId> {
    match options.iter().find(|option| option.name == name)?.value {
        ResolvedValue::User(user, _) => Some(user_id(user)),
        ResolvedValue::Unresolved(Unresolved::User(id)) => Some(UserId(id.get())),
        _ => None,
    }
}

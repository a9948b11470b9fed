//! Autocomplete.

use serenity::all::{CreateAutocompleteResponse, ResolvedValue, Unresolved};

use super::without_note;
use crate::discord::caller::caller_of;
use crate::discord::flood_limit::WorkKind;
use crate::discord::{CommandContext, render};
use crate::ids::UserId;
use crate::rules::model::{Duty, Field};
use crate::table::{Filled, Intent, Wanted};

/// poise wants a function for each option.
macro_rules! completers {
    ($($name:ident => $wanted:expr),+ $(,)?) => {$(
        pub async fn $name(context: CommandContext<'_>, typed: &str) -> CreateAutocompleteResponse {
            suggest(context, $wanted, typed).await
        }
    )+};
}

completers! {
    own => Wanted::OwnCharacter,
    editable => Wanted::Editable,
    acting => Wanted::Acting,
    visible => Wanted::Visible,
    addable => Wanted::Addable,
    present => Wanted::Present,
    several => Wanted::Several,
    weapon => Wanted::Weapon,
    ability => Wanted::Ability,
    saved_roll => Wanted::SavedRoll,
    campaign => Wanted::Campaign,
    counter => Wanted::Counter,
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
    to => Wanted::Part(Intent::Declare, Field::To),
    when => Wanted::Part(Intent::Declare, Field::When),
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
    holder => Wanted::Holder,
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
    answer => Wanted::Answer,
}

async fn suggest(
    context: CommandContext<'_>,
    wanted: Wanted,
    typed: &str,
) -> CreateAutocompleteResponse {
    let none = CreateAutocompleteResponse::new();
    let CommandContext::Application(command) = context else { return none };
    let Some(caller) = caller_of!(command.interaction) else { return none };
    let Some(turn) = context.data().flood_limiter.queue(caller.user, WorkKind::Keystroke) else {
        return none;
    };
    let _turn = turn.await;
    let option = |name| {
        command.args.iter().find_map(|option| match option.value {
            ResolvedValue::String(text) if option.name == name => Some(without_note(text)),
            _ => None,
        })
    };
    let character = option("as").or_else(|| option("character"));
    let filled = Filled {
        character,
        action: option("action"),
        against: option("against"),
        name: option("name"),
        owner: command.args.iter().filter(|it| it.name == "owner").find_map(|it| match it.value {
            ResolvedValue::User(user, _) => Some(UserId(user.id.get())),
            ResolvedValue::Unresolved(Unresolved::User(user)) => Some(UserId(user.get())),
            _ => None,
        }),
    };
    let choices =
        context.data().tables.suggest(&caller, wanted, &without_note(typed), filled).await;
    let choices =
        choices.inspect_err(|error| tracing::warn!(%error, "no suggestions")).unwrap_or_default();
    none.set_choices(render::suggestions(choices))
}

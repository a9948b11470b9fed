//! Buttons, menus and modals.

use serenity::all::{ActionRowComponent, ComponentInteractionDataKind, FullEvent, Interaction};

use super::caller::caller_of;
use super::responder::{InteractionSource, Responder};
use super::{Never, Services, custom_id};
use crate::table::{DraftStep, HelpPage, Newcomer, Press, Request};

pub async fn on_event(
    framework: poise::FrameworkContext<'_, Services, Never>,
    event: &FullEvent,
) -> Result<(), Never> {
    let FullEvent::InteractionCreate { interaction } = event else { return Ok(()) };
    let (caller, press) = match interaction {
        Interaction::Component(component) => {
            let mut press = custom_id::decode(&component.data.custom_id);
            if let Some(Press::Draft(_, DraftStep::Pick(places))) = &mut press
                && let ComponentInteractionDataKind::StringSelect { values } = &component.data.kind
            {
                places.extend(values.iter().filter_map(|value| value.parse::<usize>().ok()));
            }
            (caller_of!(component), press)
        }
        Interaction::Modal(modal) => {
            let mut press = custom_id::decode(&modal.data.custom_id);
            let inputs = modal.data.components.iter().flat_map(|row| &row.components);
            let typed = inputs.filter_map(|it| match it {
                ActionRowComponent::InputText(input) => {
                    Some(input.value.as_deref().unwrap_or_default().into())
                }
                _ => None,
            });
            let fields = match &mut press {
                Some(Press::Draft(_, DraftStep::Describe(words)) | Press::Write(_, words)) => {
                    vec![words]
                }
                Some(Press::JoinAs(_, Newcomer::Own { name, stats })) => vec![name, stats],
                _ => Vec::new(),
            };
            fields.into_iter().zip(typed).for_each(|(field, typed)| *field = typed);
            (caller_of!(modal), press)
        }
        _ => return Ok(()),
    };
    let source = match (interaction, &press) {
        (Interaction::Component(_), Some(Press::Draft(..))) => InteractionSource::Menu,
        (_, Some(Press::Log(_) | Press::Help(HelpPage::Menu(_)))) => InteractionSource::Page,
        (Interaction::Modal(_), _) => InteractionSource::Form,
        _ => InteractionSource::Other,
    };
    let line = Responder {
        http: &framework.serenity_context.http,
        id: interaction.id(),
        token: interaction.token(),
        source,
    };
    match press {
        // With no words, it would be taken for the button that opens the form.
        Some(Press::Write(_, words))
            if source == InteractionSource::Form && words.as_str().is_empty() =>
        {
            line.refuse("That form was blank, so nothing has been posted or changed.").await
        }
        Some(press) => line.serve_now(framework.user_data, caller, Request::Press(press)).await,
        None => {
            line.refuse(
                "I don't know that button. `/conflict status` has buttons for what is owed now.",
            )
            .await
        }
    }
    Ok(())
}

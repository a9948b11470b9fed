//! Turning the use of a button, a menu or a modal into a [`Press`], and serving it.

use std::convert::Infallible;

use serenity::all::{
    ActionRowComponent, ComponentInteraction, ComponentInteractionDataKind, FullEvent, Interaction,
    ModalInteraction,
};

use super::caller::caller_of;
use super::responder::{InteractionSource, Responder};
use super::{Services, custom_id, wording};
use crate::table::{DraftStep, HelpPage, Newcomer, Press, Request};
use crate::text::Typed;

pub async fn on_event(
    framework: poise::FrameworkContext<'_, Services, Infallible>,
    event: &FullEvent,
) -> Result<(), Infallible> {
    let FullEvent::InteractionCreate { interaction } = event else { return Ok(()) };
    let (caller, press) = match interaction {
        Interaction::Component(component) => (caller_of!(component), read_component(component)),
        Interaction::Modal(modal) => (caller_of!(modal), read_modal(modal)),
        _ => return Ok(()),
    };
    let source = source_of(interaction, press.as_ref());
    let responder = Responder {
        http: &framework.serenity_context.http,
        id: interaction.id(),
        token: interaction.token(),
        source,
    };

    match press {
        None => responder.refuse(wording::UNKNOWN_BUTTON).await,
        // With no words, a form would be taken for the button that opens it.
        Some(Press::Write { words, .. })
            if source == InteractionSource::Form && words.as_str().is_empty() =>
        {
            responder.refuse(wording::BLANK_FORM).await;
        }
        Some(press) => responder.serve(framework.user_data, caller, Request::Press(press)).await,
    }
    Ok(())
}

/// The press of a button, or of a menu with whatever was picked from it.
fn read_component(component: &ComponentInteraction) -> Option<Press> {
    let mut press = custom_id::decode(&component.data.custom_id)?;
    if let Press::Draft { step: DraftStep::Pick(picked), .. } = &mut press
        && let ComponentInteractionDataKind::StringSelect { values } = &component.data.kind
    {
        picked.extend(values.iter().filter_map(|value| value.parse::<usize>().ok()));
    }
    Some(press)
}

/// The press of a modal, with whatever was typed in it.
fn read_modal(modal: &ModalInteraction) -> Option<Press> {
    let mut press = custom_id::decode(&modal.data.custom_id)?;
    let fields = match &mut press {
        Press::Draft { step: DraftStep::Describe(words), .. } | Press::Write { words, .. } => {
            vec![words]
        }
        Press::JoinAs { newcomer: Newcomer::Own { name, stats }, .. } => vec![name, stats],
        _ => Vec::new(),
    };
    for (field, text) in fields.into_iter().zip(typed_texts(modal)) {
        *field = text;
    }
    Some(press)
}

/// What each of a modal's text inputs holds, in order.
fn typed_texts(modal: &ModalInteraction) -> Vec<Typed> {
    let mut texts = Vec::new();
    for component in modal.data.components.iter().flat_map(|row| &row.components) {
        if let ActionRowComponent::InputText(input) = component {
            texts.push(input.value.as_deref().unwrap_or_default().into());
        }
    }
    texts
}

fn source_of(interaction: &Interaction, press: Option<&Press>) -> InteractionSource {
    match (interaction, press) {
        (Interaction::Component(_), Some(Press::Draft { .. })) => InteractionSource::Menu,
        (_, Some(Press::Log(_) | Press::Help(HelpPage::Menu(_)))) => InteractionSource::Page,
        (Interaction::Modal(_), _) => InteractionSource::Form,
        _ => InteractionSource::Other,
    }
}

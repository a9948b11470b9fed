//! Buttons, menus, modals and suggestions, cut to Discord's limits.

use std::collections::HashSet;

use serenity::all::{
    AutocompleteChoice, ButtonStyle, CreateActionRow, CreateButton, CreateEmbed, CreateInputText,
    CreateModal, CreateSelectMenu, CreateSelectMenuKind, CreateSelectMenuOption, InputTextStyle,
};

use super::message::{OutgoingEmbed, OutgoingMessage};
use super::{clip, colour_of};
use crate::discord::{custom_id, wording};
use crate::report;
use crate::rules::model::action::Choice;
use crate::table::{Button, DraftStep, Menu, Modal, Press, Style, Tone};
use crate::text::Authored;

/// Separates a suggestion's name from its note. No name can hold an em space.
pub const NOTE_SEPARATOR: &str = "\u{2003}· ";

const MOST_ROWS: usize = 5;
const BUTTONS_IN_A_ROW: usize = 5;
const MOST_SUGGESTIONS: usize = 25;
const LONGEST_BUTTON_LABEL: usize = 80;
const LONGEST_CHOICE: usize = 100;
const LONGEST_MODAL_TITLE: usize = 45;
const LONGEST_PROMPT: usize = 4096;

pub(super) fn button_rows(buttons: &[Button]) -> Vec<CreateActionRow> {
    let mut seen_ids = HashSet::new();
    let mut distinct = Vec::new();
    for Button { label, style, press } in buttons {
        let id = custom_id::encode(press);
        let style = match style {
            Style::Main => ButtonStyle::Primary,
            Style::Other => ButtonStyle::Secondary,
        };
        // Discord refuses an id that comes twice, as one may where two posts are joined.
        if seen_ids.insert(id.clone()) {
            let label = clip(label, LONGEST_BUTTON_LABEL);
            distinct.push(CreateButton::new(id).label(label).style(style));
        }
    }

    let rows = distinct.chunks(BUTTONS_IN_A_ROW).take(MOST_ROWS);
    rows.map(|row| CreateActionRow::Buttons(row.to_vec())).collect()
}

pub fn menu(menu: &Menu) -> OutgoingMessage {
    let mut rows = vec![CreateActionRow::SelectMenu(select_menu(menu))];
    rows.extend(button_rows(&menu.buttons));
    rows.truncate(MOST_ROWS);

    let prompt = clip(&menu.prompt, LONGEST_PROMPT);
    let body = CreateEmbed::new().colour(colour_of(Tone::Plain)).description(prompt);
    let embeds = vec![OutgoingEmbed { body, thumbnail: None }];
    OutgoingMessage { embeds, rows, ..OutgoingMessage::default() }
}

fn select_menu(menu: &Menu) -> CreateSelectMenu {
    let id =
        custom_id::encode(&Press::Draft { ticket: menu.draft, step: DraftStep::Pick(Vec::new()) });
    let options = menu.choices.iter().map(|(place, choice)| menu_option(*place, choice)).collect();
    let most_picks = if menu.many { u8::try_from(menu.choices.len()).unwrap_or(1) } else { 1 };
    CreateSelectMenu::new(id, CreateSelectMenuKind::String { options }).max_values(most_picks)
}

/// Picking the option sends back `place`, which is the choice's place in the whole list.
fn menu_option(place: usize, choice: &Choice) -> CreateSelectMenuOption {
    let label = clip(choice.name.as_str(), LONGEST_CHOICE);
    let option = CreateSelectMenuOption::new(label, place.to_string());
    let note = report::plain(&choice.note);
    if note.is_empty() { option } else { option.description(clip(&note, LONGEST_CHOICE)) }
}

/// Its fields are read back by their order, and not by their ids.
pub fn modal(modal: &Modal) -> CreateModal {
    let mut rows = Vec::new();
    if modal.asks_for_a_name() {
        let name = CreateInputText::new(InputTextStyle::Short, wording::NAME_FIELD, "name");
        rows.push(CreateActionRow::InputText(name));
    }

    let mut text = CreateInputText::new(InputTextStyle::Paragraph, modal.label, "description")
        .max_length(u16::try_from(Authored::MOST_PROSE).unwrap_or(u16::MAX))
        .required(!modal.asks_for_a_name());
    if let Some(value) = &modal.value {
        text = text.value(value.as_str());
    }
    rows.push(CreateActionRow::InputText(text));

    let title = clip(&modal.title, LONGEST_MODAL_TITLE);
    CreateModal::new(custom_id::encode(&modal.press), title).components(rows)
}

pub fn suggestions(choices: &[Choice]) -> Vec<AutocompleteChoice> {
    choices.iter().take(MOST_SUGGESTIONS).map(suggestion).collect()
}

fn suggestion(choice: &Choice) -> AutocompleteChoice {
    let name = choice.name.as_str();
    let note = report::plain(&choice.note);
    let label =
        if note.is_empty() { name.to_owned() } else { format!("{name}{NOTE_SEPARATOR}{note}") };
    AutocompleteChoice::new(clip(&label, LONGEST_CHOICE), clip(name, LONGEST_CHOICE))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_button_that_comes_twice_is_shown_once() {
        let status = Button::other("Status", Press::Status);
        let rows = serde_json::to_value(button_rows(&[status.clone(), status])).unwrap();
        assert_eq!(rows[0]["components"].as_array().unwrap().len(), 1);
    }
}

//! Buttons, menus and forms.

use super::super::kinds::component::{BUTTON, MENU, ROW, TEXT_BOX};
use super::json_field::{JsonField, refuse_repeats};

const LINK_STYLE: i64 = 5;

/// The rows under a message.
pub fn check_rows(rows: &JsonField<'_>) {
    let mut ids = Vec::new();
    for row in rows.items(0..=5) {
        row.get("type").required().integer(ROW..=ROW);
        let controls = row.get("components").required().items(1..=5);
        for control in &controls {
            ids.push(control.get("custom_id"));
            control.get("disabled").boolean();
            match control.get("type").required().integer(BUTTON..=MENU) {
                Some(BUTTON) => check_button(control),
                Some(MENU) if controls.len() > 1 => control.refuse("is a menu that shares its row"),
                Some(MENU) => check_menu(control),
                _ => {}
            }
        }
    }
    refuse_repeats(ids);
}

fn check_button(button: &JsonField<'_>) {
    let label = button.get("label");
    if !button.get("emoji").object() {
        label.required();
    }
    label.text(1..=80);
    if button.get("style").required().integer(1..=LINK_STYLE) == Some(LINK_STYLE) {
        button.get("url").required().link(512);
        button.get("custom_id").forbidden("on a link");
    } else {
        button.get("custom_id").required().text(1..=100);
        button.get("url").forbidden("on a button that is no link");
    }
}

fn check_menu(menu: &JsonField<'_>) {
    menu.get("custom_id").required().text(1..=100);
    menu.get("placeholder").text(0..=150);
    let options = menu.get("options").required().items(1..=25);
    let mut chosen = 0;
    for option in &options {
        option.get("label").required().text(1..=100);
        option.get("value").required().text(1..=100);
        option.get("description").text(0..=100);
        if option.get("default").boolean() == Some(true) {
            chosen += 1;
        }
    }
    refuse_repeats(options.iter().map(|option| option.get("value")));
    let most = menu.get("max_values").integer(1..=options.len() as i64).unwrap_or(1);
    menu.get("min_values").integer(0..=most);
    if chosen > most {
        menu.refuse("has more defaults than can be picked");
    }
}

pub fn check_modal(modal: &JsonField<'_>) {
    modal.get("custom_id").required().text(1..=100);
    modal.get("title").required().text(1..=45);
    let mut ids = Vec::new();
    for row in modal.get("components").required().items(1..=5) {
        row.get("type").required().integer(ROW..=ROW);
        for input in row.get("components").required().items(1..=1) {
            check_text_box(&input);
            ids.push(input.get("custom_id"));
        }
    }
    refuse_repeats(ids);
}

fn check_text_box(input: &JsonField<'_>) {
    input.get("type").required().integer(TEXT_BOX..=TEXT_BOX);
    input.get("style").required().integer(1..=2);
    input.get("custom_id").required().text(1..=100);
    input.get("label").required().text(1..=45);
    input.get("placeholder").text(0..=100);
    input.get("required").boolean();
    let most = input.get("max_length").integer(1..=4000).unwrap_or(4000);
    let least = input.get("min_length").integer(0..=most).unwrap_or(0);
    input.get("value").text(least as usize..=most as usize);
}

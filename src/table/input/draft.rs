//! Drafts: forms that are being completed through menus.
//!
//! A command that leaves a choice open is no error. The rules give a question, the table keeps the
//! form as a draft and shows a menu, and the command is tried again with the answer. Drafts are
//! part of the table's record, so they outlast a restart.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::form::{Form, Intent};
use super::press::{Press, require_still};
use crate::ids::{Ticket, UserId};
use crate::report::messages::Markdown;
use crate::report::messages::denial::Denial;
use crate::report::messages::post::PostText;
use crate::report::{markdown, plain};
use crate::rules::model::action::{ActionOption, Question};
use crate::rules::model::state::Conflict;
use crate::table::commands::play::act;
use crate::table::error::Result;
use crate::table::open::{OpenTable, Reply};
use crate::table::output::controls::{Button, Menu, Modal};
use crate::text::Typed;

/// As many as Discord shows in one menu.
const CHOICES_ON_A_PAGE: usize = 25;
/// The oldest makes way, and can be begun again from its button.
const MOST_DRAFTS: usize = 20;

static DESTINATION_LABEL: LazyLock<String> = LazyLock::new(|| PostText::DestinationLabel.plain());
static NAME_LABEL: LazyLock<String> = LazyLock::new(|| PostText::NameOfWhatIsMadeLabel.plain());
static DESCRIPTION_LABEL: LazyLock<String> = LazyLock::new(|| PostText::DescriptionLabel.plain());

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    ticket: Ticket,
    pub user: UserId,
    /// The turn in which the question was asked.
    turn: Ticket,
    form: Form,
    question: Question,
    /// What has been ticked so far, when the choices fill more than one page.
    ticked: Vec<Typed>,
    /// Counted from 0.
    page: usize,
}

/// What a user does with a draft's menu or modal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(strum::VariantNames, strum::IntoStaticStr))]
pub enum DraftStep {
    /// Places in the whole list of choices.
    Pick(Vec<usize>),
    Page(usize),
    /// Answers with what has been ticked.
    Continue,
    Describe(Typed),
}

/// Keeps a form as the caller's draft, and asks them the question.
pub fn ask(table: &mut OpenTable, form: Form, question: Question) -> Result<Reply> {
    let can_be_typed =
        matches!(question.field, ActionOption::Description | ActionOption::Name | ActionOption::To);
    if question.choices.is_empty() && !can_be_typed {
        return Err(Denial::NothingToChoose.into());
    }
    let draft = Draft {
        ticket: table.record.counters.issue_ticket(),
        user: table.caller.user,
        turn: table.conflict().map(Conflict::turn_ticket).unwrap_or_default(),
        form,
        question,
        ticked: Vec::new(),
        page: 0,
    };
    Ok(keep_and_show(table, draft))
}

/// Takes one step in a draft. If that answers its question, the form is tried again.
pub fn continue_draft(table: &mut OpenTable<'_>, ticket: Ticket, step: DraftStep) -> Result<Reply> {
    let place = place_of_own_draft(table, ticket).ok_or(Denial::Stale)?;
    let mut draft = table.record.drafts.remove(place);
    let is_between_fights = draft.turn == Ticket::default() && table.conflict().is_err();
    if draft.form.intent == Intent::Declare && !is_between_fights {
        require_still(table, |conflict| conflict.turn_ticket() == draft.turn)?;
    }

    match step {
        DraftStep::Page(page) => {
            draft.page = page.min(draft.last_page());
            return Ok(keep_and_show(table, draft));
        }
        DraftStep::Pick(places) => {
            draft.tick(&places);
            // There may be more to tick on another page.
            if draft.question.many && draft.last_page() > 0 {
                return Ok(keep_and_show(table, draft));
            }
        }
        DraftStep::Describe(words) => draft.ticked = vec![words],
        DraftStep::Continue => {}
    }

    draft.form.fill_in(&draft.question, &draft.ticked, draft.user);
    act(table, draft.form)
}

/// The prose that this step would give a draft, or else the prose that the draft has.
pub fn prose_in(table: &OpenTable, ticket: Ticket, step: &DraftStep) -> Option<Typed> {
    let draft = place_of_own_draft(table, ticket).map(|place| &table.record.drafts[place]);
    let asks_for_no_prose =
        draft.is_some_and(|draft| draft.question.field != ActionOption::Description);
    match step {
        DraftStep::Describe(words) if !asks_for_no_prose => Some(words.clone()),
        _ => Some(draft?.form.input.description.clone()?.text),
    }
}

fn place_of_own_draft(table: &OpenTable, ticket: Ticket) -> Option<usize> {
    let is_meant = |draft: &Draft| draft.ticket == ticket && draft.user == table.caller.user;
    table.record.drafts.iter().position(is_meant)
}

/// The draft takes the place of any other of its user's.
fn keep_and_show(table: &mut OpenTable, draft: Draft) -> Reply {
    let reply = draft.reply();
    let drafts = &mut table.record.drafts;
    drafts.retain(|other| other.user != draft.user);
    let surplus = drafts.len().saturating_sub(MOST_DRAFTS);
    drafts.drain(..surplus);
    drafts.push(draft);
    reply
}

impl Draft {
    fn reply(&self) -> Reply {
        match self.question.field {
            ActionOption::Description => Reply::Modal(self.modal(&DESCRIPTION_LABEL)),
            ActionOption::Name => Reply::Modal(self.modal(&NAME_LABEL)),
            ActionOption::To if self.question.choices.is_empty() => {
                Reply::Modal(self.modal(&DESTINATION_LABEL))
            }
            _ => Reply::Menu(self.menu()),
        }
    }

    fn modal(&self, label: &'static str) -> Modal {
        let who = self.form.character.clone();
        let title = PostText::FormTitle { who, question: plain(&self.question.prompt) }.plain();
        let press = self.press(DraftStep::Describe(Typed::default()));
        Modal { press, title, label, value: None }
    }

    fn menu(&self) -> Menu {
        let prompt = markdown(PostText::MenuPrompt {
            who: self.form.character.clone(),
            question: Markdown(markdown(self.question.prompt.clone())),
            ticked: self.ticked.clone(),
        });
        let numbered = self.question.choices.iter().cloned().enumerate();
        let choices =
            numbered.skip(self.page * CHOICES_ON_A_PAGE).take(CHOICES_ON_A_PAGE).collect();
        Menu {
            draft: self.ticket,
            prompt,
            choices,
            many: self.question.many,
            buttons: self.buttons(),
        }
    }

    fn buttons(&self) -> Vec<Button> {
        let mut buttons = Vec::new();
        if self.page > 0 {
            let press = self.press(DraftStep::Page(self.page - 1));
            buttons.push(Button::other(PostText::PreviousPageButton.plain(), press));
        }
        if self.page < self.last_page() {
            let press = self.press(DraftStep::Page(self.page + 1));
            buttons.push(Button::other(PostText::NextPageButton.plain(), press));
        }
        if !self.ticked.is_empty() {
            let press = self.press(DraftStep::Continue);
            buttons.push(Button::main(PostText::ContinueButton.plain(), press));
        }
        buttons
    }

    fn press(&self, step: DraftStep) -> Press {
        Press::Draft { ticket: self.ticket, step }
    }

    fn last_page(&self) -> usize {
        self.question.choices.len().saturating_sub(1) / CHOICES_ON_A_PAGE
    }

    /// The picks take the place of whatever was ticked on this page before.
    fn tick(&mut self, picked_places: &[usize]) {
        let mut ticked = Vec::new();
        for (place, choice) in self.question.choices.iter().enumerate() {
            let is_on_another_page = place / CHOICES_ON_A_PAGE != self.page;
            let stays_ticked = is_on_another_page && self.ticked.contains(&choice.name);
            if stays_ticked || picked_places.contains(&place) {
                ticked.push(choice.name.clone());
            }
        }
        self.ticked = ticked;
    }
}

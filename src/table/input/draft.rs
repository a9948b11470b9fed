//! A declaration or defence half made through menus. It is stored, so it outlasts a restart.

use serde::{Deserialize, Serialize};

use super::press::require_still;
use crate::report::plain;
use crate::table::commands::play::act;

use crate::table::prelude::*;
use crate::text::listed;

const PAGE: usize = 25;
/// The oldest makes way, and can be begun again from its button.
const MOST_DRAFTS: usize = 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Form {
    pub intent: Intent,
    pub character: Option<Typed>,
    /// Who `character` meant, once that is known.
    pub who: Option<Identity>,
    pub against: Option<Typed>,
    /// The attacks that a defence may answer, when a button began it.
    pub within: Option<Span>,
    pub input: ActionInput,
    /// How often to declare it. 0 is as often as the turn allows.
    #[serde(default)]
    pub times: Option<u8>,
    #[serde(default)]
    pub ends_the_turn: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Intent {
    Declare,
    Defend,
    /// Against the character in `against`.
    Oppose,
    /// Of the character in `against`.
    Assist,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    ticket: Ticket,
    pub user: UserId,
    turn: Ticket,
    form: Form,
    question: Question,
    /// What has been ticked so far, when the choices fill more than one page.
    ticked: Vec<Typed>,
    page: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(strum::VariantNames, strum::IntoStaticStr))]
pub enum DraftStep {
    /// Places in the whole list of choices.
    Pick(Vec<usize>),
    Page(usize),
    Continue,
    Describe(Typed),
}

#[derive(Debug)]
pub struct Menu {
    pub draft: Ticket,
    pub prompt: String,
    /// Each with its place in the whole list.
    pub choices: Vec<(usize, Choice)>,
    pub many: bool,
    pub buttons: Vec<Button>,
}

#[derive(Debug)]
pub struct Modal {
    /// What it sends, but for its words.
    pub press: Press,
    /// Raw text.
    pub title: String,
    pub label: &'static str,
    /// What it holds as it opens.
    pub value: Option<Typed>,
}

impl Modal {
    /// In a short field before the long one.
    pub fn asks_for_a_name(&self) -> bool {
        matches!(self.press, Press::JoinAs(..))
    }

    /// For a button that opens it.
    pub fn opener(&self) -> Press {
        match self.press {
            Press::Draft(draft, _) => Press::Draft(draft, DraftStep::Continue),
            ref press => press.clone(),
        }
    }
}

impl Form {
    pub fn new(intent: Intent, input: ActionInput) -> Self {
        Self {
            intent,
            character: None,
            who: None,
            against: None,
            within: None,
            input,
            times: None,
            ends_the_turn: false,
        }
    }

    fn answer(&mut self, to: &Question, mut names: Vec<Typed>, by: UserId) {
        let Question { field, choices, .. } = to;
        let picked = choices.iter().filter(|choice| names.contains(&choice.name));
        let number = names.last().and_then(|typed| typed.as_str().parse().ok());
        let blank = match field {
            Field::Spend => return self.input.spend = number,
            Field::Absorb => return self.input.absorb = number,
            Field::Cost => return self.input.cost = number,
            Field::Target => return self.input.targets = picked.filter_map(|it| it.who).collect(),
            Field::Character => &mut self.character,
            Field::Attack => &mut self.against,
            Field::Action => &mut self.input.action,
            Field::Aim => &mut self.input.aim,
            Field::With => &mut self.input.with,
            Field::To => &mut self.input.to,
            Field::When => return self.input.when = names.pop().map(|text| Authored { by, text }),
            Field::Description => {
                return self.input.description = names.pop().map(|text| Authored { by, text });
            }
        };
        *blank = names.pop();
    }
}

impl Draft {
    fn is_paged(&self) -> bool {
        self.question.choices.len() > PAGE
    }

    fn reply(&self) -> Reply {
        let Question { field, prompt, choices, many } = &self.question;
        let (draft, who, prompt) = (self.ticket, self.form.character.as_ref(), plain(prompt));
        if *field == Field::Description || (*field == Field::To && choices.is_empty()) {
            let label = if *field == Field::To {
                "A square, or toward or away from someone"
            } else {
                "What do you do, and to what end?"
            };
            let title = format!("{} · {prompt}", who.map_or("", Typed::as_str));
            return Reply::Modal(Modal {
                press: Press::Draft(draft, DraftStep::Describe(Typed::default())),
                title,
                label,
                value: None,
            });
        }
        let mut prompt = who.map_or(prompt.clone(), |who| format!("**{who}** · {prompt}"));
        let page = |label, page| Button::other(label, Press::Draft(draft, DraftStep::Page(page)));
        let mut buttons =
            Vec::from_iter(self.page.checked_sub(1).map(|before| page("Previous", before)));
        if (self.page + 1) * PAGE < choices.len() {
            buttons.push(page("More", self.page + 1));
        }
        if !self.ticked.is_empty() {
            prompt += &format!("\nSo far: {}.", listed(&self.ticked));
            buttons.push(Button::main("Continue", Press::Draft(draft, DraftStep::Continue)));
        }
        let choices =
            choices.iter().cloned().enumerate().skip(self.page * PAGE).take(PAGE).collect();
        Reply::Menu(Menu { draft, prompt, choices, many: *many, buttons })
    }

    /// The picks take the place of whatever was ticked on this page before.
    fn tick(&mut self, places: &[usize]) {
        let choices = self.question.choices.iter().enumerate();
        let ticked = choices.filter(|(at, choice)| {
            places.contains(at) || (at / PAGE != self.page && self.ticked.contains(&choice.name))
        });
        self.ticked = ticked.map(|(_, choice)| choice.name.clone()).collect();
    }
}

pub fn ask(table: &mut OpenTable, form: Form, question: Question) -> Result<Reply> {
    if question.choices.is_empty() && !matches!(question.field, Field::Description | Field::To) {
        return Err(Denial::NothingToChoose.into());
    }
    let user = table.caller.user;
    let turn = table.conflict().map(Conflict::turn_ticket).unwrap_or_default();
    let ticket = table.record.counters.ticket();
    Ok(keep_draft(table, Draft { ticket, user, turn, form, question, ticked: Vec::new(), page: 0 }))
}

fn keep_draft(table: &mut OpenTable, draft: Draft) -> Reply {
    let reply = draft.reply();
    table.record.drafts.retain(|other| other.user != draft.user);
    table.record.drafts.drain(..table.record.drafts.len().saturating_sub(MOST_DRAFTS));
    table.record.drafts.push(draft);
    reply
}

fn draft_at(table: &OpenTable, ticket: Ticket) -> Option<usize> {
    table.record.drafts.iter().position(|d| d.ticket == ticket && d.user == table.caller.user)
}

pub fn continue_draft(table: &mut OpenTable<'_>, of: Ticket, to: DraftStep) -> Result<Reply> {
    let mut draft = table.record.drafts.remove(draft_at(table, of).ok_or(Denial::Stale)?);
    if draft.form.intent == Intent::Declare {
        require_still(table, |conflict| conflict.turn_ticket() == draft.turn)?;
    }
    match to {
        DraftStep::Page(page) => {
            draft.page = page.min(draft.question.choices.len().saturating_sub(1) / PAGE);
            return Ok(keep_draft(table, draft));
        }
        DraftStep::Pick(places) => {
            draft.tick(&places);
            if draft.question.many && draft.is_paged() {
                return Ok(keep_draft(table, draft));
            }
        }
        DraftStep::Describe(words) => draft.ticked = vec![words],
        DraftStep::Continue => {}
    }
    draft.form.answer(&draft.question, draft.ticked, draft.user);
    act(table, draft.form)
}

/// The prose in a draft, or that this step would give it.
pub fn prose_in(table: &OpenTable, ticket: Ticket, step: &DraftStep) -> Option<Typed> {
    match (draft_at(table, ticket).map(|at| &table.record.drafts[at]), step) {
        (draft, DraftStep::Describe(words))
            if draft.is_none_or(|it| it.question.field != Field::To) =>
        {
            Some(words.clone())
        }
        (draft, _) => draft?.form.input.description.as_ref().map(|words| words.text.clone()),
    }
}

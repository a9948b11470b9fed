//! A fact in words: briefly, as a summary's story has it, or with all its arithmetic.

use std::borrow::Cow;

use super::action::{action_in_full, gist, headline, name_of};
use super::performance::{
    action_briefly, action_with_dice, answer_briefly, answer_with_dice, landings_after,
};
use super::throw::throw_in_full;
use super::value::{prefixed, quoted_prose};
use super::writer::{ValueWriter, markdown};
use crate::rules::model::fact::{
    DeclarationKind, Fact, Notice, Phrase, Remark, Seen, SideRoll, Speech, ToldAction, Value, Voice,
};
use crate::rules::model::spec::Detail;
use crate::text::{Name, as_spoilers, listed, quoted};

/// An undone notice can be a line for each of several characters.
const MOST_LINES_OF_AN_UNDONE_NOTICE: usize = 8;

pub fn fact(seen: Seen<Cow<'_, Fact>>, detail: Detail) -> String {
    fact_in_words(&seen.into_inner(), detail)
}

/// For a fact whose secrets have been taken out already.
pub(super) fn fact_in_words(fact: &Fact, detail: Detail) -> String {
    match fact {
        Fact::Spoken(speech) => speech_in_words(speech),
        Fact::Declared { who, kind: manner, action } => {
            declaration(name_of(who), manner, action, detail)
        }
        Fact::Acted(performance) => match detail {
            Detail::Brief => action_briefly(performance),
            Detail::Full => action_with_dice(performance),
        },
        Fact::Answered { defence: performance, attacker, attack_verb: attack } => match detail {
            Detail::Brief => answer_briefly(performance),
            Detail::Full => answer_with_dice(performance, name_of(attacker), attack),
        },
        Fact::Rolled(roll) => side_roll(roll, detail),
        Fact::Landed(landings) => landings_after("↳ ", landings),
        Fact::TurnEnded { title, story, effects } => abridged_turn(title, story, effects),
        Fact::Undone { first_fact, remark: ending } => undone_step(first_fact, ending),
        Fact::Notice(remark) | Fact::Aside(remark) => ValueWriter::Markdown.remark(remark),
        Fact::Private(_) => String::new(),
        Fact::Text { for_the_table, .. } => for_the_table.clone(),
    }
}

fn speech_in_words(speech: &Speech) -> String {
    let introduction = introduction(speech);
    if speech.is_secret {
        return introduction;
    }

    let text = speech.words.text.as_str();
    if speech.voice == Voice::Unused && !text.is_empty() {
        // Its inline rolls were never made, so they stay as they were typed.
        return introduction + &quoted(text);
    }

    let prose = quoted_prose(&speech.words);
    match &speech.first_words {
        Some(first_words) => {
            let before_mending = quoted_prose(first_words);
            format!("{introduction}{prose}\nWhen the dice fell, it read:{before_mending}")
        }
        None => introduction + &prose,
    }
}

/// Who speaks, and how.
pub(super) fn introduction(speech: &Speech) -> String {
    let name = name_of(&speech.who);
    let author = speech.words.by;
    match &speech.voice {
        Voice::Aloud => format!("**{name}** ({author})"),
        Voice::Posted(link) => format!("**{name}** ({author}), in [a post of their own]({link})"),
        Voice::Whispered { names: hearers, .. } => {
            format!("**{name}** whispers to {}.", listed(hearers))
        }
        Voice::Unused => {
            format!("What {author} wrote for **{name}** was not used, and is kept for them.")
        }
    }
}

fn declaration(
    name: &Name,
    manner: &DeclarationKind,
    action: &ToldAction,
    detail: Detail,
) -> String {
    let gist = if detail == Detail::Brief { gist(action) } else { String::new() };
    let what = match detail {
        Detail::Brief => headline(action) + &gist,
        Detail::Full => action_in_full(action),
    };
    match manner {
        DeclarationKind::Declares => format!("**{name}** declares {what}"),
        DeclarationKind::Changes => format!("**{name}** changes their action to {what}"),
        DeclarationKind::AsksToChange => {
            format!("**{name}** asks to change their locked action to {what}")
        }
        DeclarationKind::Withdraws => {
            format!("**{name}** does not go on with {}.", headline(action))
        }
        DeclarationKind::Passes => format!("**{name}** passes.{gist}"),
        DeclarationKind::PassesTheRest => format!("**{name}** declares nothing more.{gist}"),
        DeclarationKind::ProposesToAnswer(attacker) => {
            format!("**{name}** proposes to answer {}: {what}", name_of(attacker))
        }
    }
}

fn side_roll(roll: &SideRoll, detail: Detail) -> String {
    if let Some(user) = roll.secret_of {
        return markdown(Notice::RollsInSecret { roll: roll.number, user });
    }

    let heading = ValueWriter::Markdown.remark(&roll.heading);
    let mut text = match detail {
        Detail::Brief => heading + &prefixed(": ", &totals_and_outcomes(roll)),
        Detail::Full => {
            let mut lines = throws_in_full(roll);
            lines.extend(ValueWriter::Markdown.lines(&roll.after));
            format!("{heading}\n{}", lines.join("\n"))
        }
    };
    if roll.is_a_spoiler {
        text = as_spoilers(&text);
    }
    format!("Roll {} · {text}", roll.number)
}

pub(super) fn throws_in_full(roll: &SideRoll) -> Vec<String> {
    roll.throws.iter().map(|(throw, grade)| throw_in_full(throw, grade.as_ref())).collect()
}

fn totals_and_outcomes(roll: &SideRoll) -> Value {
    let mut results = Vec::new();
    for (throw, grade) in &roll.throws {
        let total = if throw.is_hidden { None } else { Some(throw.total) };
        let outcome = match grade {
            Some(grade) if grade.opposed.is_none() => Some(&grade.outcome),
            _ => None,
        };
        results.push(Phrase::Commas(Value::List(vec![total.into(), outcome.into()])));
    }
    Value::list(results)
}

/// One of many turns that passed at once.
fn abridged_turn(title: &Remark, story: &[Fact], effects: &[Value]) -> String {
    let mut lines = vec![format!("**{}**", ValueWriter::Markdown.remark(title))];
    lines.extend(story.iter().map(|fact| fact_in_words(fact, Detail::Brief)));
    lines.extend(ValueWriter::Markdown.lines(effects));
    lines.join("\n")
}

/// Quotes enough of the step's first fact to know it by, and none of anyone's prose.
fn undone_step(first_fact: &Fact, ending: &Remark) -> String {
    let most_lines = match first_fact {
        Fact::Notice(_) => MOST_LINES_OF_AN_UNDONE_NOTICE,
        _ => 1,
    };
    let whole_fact = fact_in_words(first_fact, Detail::Full);
    let opening_lines: Vec<&str> = whole_fact
        .lines()
        .take_while(|line| !line.is_empty() && !line.starts_with('>'))
        .take(most_lines)
        .collect();

    let quotation = opening_lines.join("\n> ");
    let ending = ValueWriter::Markdown.remark(ending);
    format!(
        "The GM takes back the last step, and all that followed from it:\n> {quotation}{ending}"
    )
}

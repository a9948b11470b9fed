//! A fact in words: briefly, as a turn's story has it, or with all its arithmetic.

use std::borrow::Cow;

use super::value::{headline, in_full, landings, led, opposed, quote, shown};
use super::writer::ValueWriter::Markdown;
use super::writer::markdown;
use crate::rules::model::{
    Detail, Fact, Grade, Landing, Manner, Named, Notice, Performance, Phrase, Progress, Seen,
    SideRoll, Speech, Told, Value, Verb, Voice,
};
use crate::text::{Name, behind_bars, listed, quoted};

pub fn fact(seen: Seen<Cow<'_, Fact>>, detail: Detail) -> String {
    told(&seen.into_inner(), detail)
}

pub(super) fn told(fact: &Fact, detail: Detail) -> String {
    match (fact, detail) {
        (Fact::Spoken(speech), _) => spoken(speech),
        (Fact::Declared(who, manner, action), _) => declared(&who.1, manner, action, detail),
        (Fact::Acted(it), Detail::Brief) => {
            acted(it) + &led("\n↳ ", &it.branch) + &landed("\n↳ ", &it.landed)
        }
        (Fact::Answered(it, ..), Detail::Brief) => answered(it) + &landed("\n↳ ", &it.landed),
        (Fact::Acted(it), Detail::Full) => acted_in_full(it),
        (Fact::Answered(it, attacker, verb), Detail::Full) => {
            answered_in_full(it, &attacker.1, verb)
        }
        (Fact::Rolled(roll), _) => rolled(roll, detail),
        (Fact::Landed(all), _) => landed("↳ ", all),
        (Fact::TurnEnded(title, story, effects), _) => {
            let lines =
                story.iter().map(|it| told(it, Detail::Brief)).chain(Markdown.lines(effects));
            lines.fold(format!("**{}**", Markdown.remark(title)), |text, line| text + "\n" + &line)
        }
        (Fact::Undone(first, rest), _) => {
            // A notice can be a line for each of several characters. Any other fact is known by its first.
            let (most, whole) =
                (if matches!(**first, Fact::Notice(_)) { 8 } else { 1 }, told(first, Detail::Full));
            let lines = whole.lines().take_while(|it| !it.is_empty() && !it.starts_with('>'));
            let (first, rest) =
                (Vec::from_iter(lines.take(most)).join("\n> "), Markdown.remark(rest));
            format!(
                "The GM takes back the last step, and all that followed from it:\n> {first}{rest}"
            )
        }
        (Fact::Notice(remark) | Fact::Aside(remark), _) => Markdown.remark(remark),
        (Fact::Private(_), _) => String::new(),
        (Fact::Text(text, ..), _) => text.clone(),
    }
}

fn spoken(speech: &Speech) -> String {
    let text = speech.words.text.as_str();
    preamble(speech)
        + &match speech.voice {
            _ if speech.is_secret => String::new(),
            Voice::Unused if !text.is_empty() => quoted(text),
            _ if speech.first_words.is_some() => format!(
                "{}\nWhen the dice fell, it read:{}",
                quote(Some(&speech.words)),
                quote(speech.first_words.as_ref())
            ),
            _ => quote(Some(&speech.words)),
        }
}

/// Who speaks, and how.
pub(super) fn preamble(Speech { who: Named(_, name), words, voice, .. }: &Speech) -> String {
    match voice {
        Voice::Aloud => format!("**{name}** ({})", words.by),
        Voice::Posted(link) => {
            format!("**{name}** ({}), in [a post of their own]({link})", words.by)
        }
        Voice::Whispered(to, _) => format!("**{name}** whispers to {}.", listed(to)),
        Voice::Unused => {
            format!("What {} wrote for **{name}** was not used, and is kept for them.", words.by)
        }
    }
}

fn declared(name: &Name, manner: &Manner, action: &Told, detail: Detail) -> String {
    let (said, quote) = match detail {
        Detail::Brief => (headline(action) + &gist(action), gist(action)),
        Detail::Full => (in_full(action), String::new()),
    };
    match manner {
        Manner::Declares => format!("**{name}** declares {said}"),
        Manner::Changes => format!("**{name}** changes their action to {said}"),
        Manner::AsksToChange => format!("**{name}** asks to change their locked action to {said}"),
        Manner::Withdraws => format!("**{name}** does not go on with {}.", headline(action)),
        Manner::Passes => format!("**{name}** passes.{quote}"),
        Manner::PassesTheRest => format!("**{name}** declares nothing more.{quote}"),
        Manner::ProposesToAnswer(other) => {
            format!("**{name}** proposes to answer {}: {said}", other.1)
        }
    }
}

fn acted(it: &Performance) -> String {
    let (name, line) = (&it.who.1, in_a_line(it));
    match (it.action.as_ref().filter(|action| action.verb == Verb::PASS), it.progress) {
        (Some(pass), _) => format!("**{name}** passes{}", gist(pass)),
        (_, Progress::Held) => format!("**{name}**, with a held action: {line}"),
        (_, Progress::OutOfTurn) => format!("**{name}**, out of turn: {line}"),
        (_, Progress::Done | Progress::Unanswered | Progress::AimedAt) => {
            format!("**{name}**: {line}")
        }
        (_, Progress::Proposed) => format!("**{name}** has proposed {line}"),
        (_, Progress::Declared | Progress::Owed) => format!("**{name}** has declared {line}"),
    }
}

fn answered(it: &Performance) -> String {
    let name = &it.who.1;
    match (it.progress, &it.action) {
        (Progress::Owed, _) => format!("↳ **{name}** has yet to answer"),
        (Progress::Declared, _) => format!("↳ **{name}** has an answer ready"),
        (Progress::AimedAt, _) => {
            format!("↳ **{name}**{}", led(": ", &it.grade.as_ref().map(|it| &it.outcome).into()))
        }
        (Progress::Proposed, _) => format!("↳ **{name}** has proposed {}", in_a_line(it)),
        (_, Some(_)) if it.roll.is_some() => format!("↳ **{name}**: {}", in_a_line(it)),
        (_, Some(waiver)) => {
            format!("↳ **{name}** makes no defence{}{}", outcome(it), gist(waiver))
        }
        (_, None) => format!("↳ **{name}** cannot answer{}", outcome(it)),
    }
}

/// `Defensive (recover) · Willpower 15, Success · “Keeps calm.”`
fn in_a_line(it: &Performance) -> String {
    let Some(action) = &it.action else { return String::new() };
    let total = it.roll.as_ref().filter(|roll| !roll.throw.is_hidden).map(|roll| roll.throw.total);
    let means = Phrase::Sentences(Value::List(vec![action.with.clone().into(), total.into()]));
    let is_ruled = it.roll.as_ref().is_some_and(|roll| roll.ruled.is_some());
    let ruling = if is_ruled { " by the GM's ruling" } else { "" };
    headline(action) + &led(" · ", &means.into()) + &outcome(it) + ruling + &gist(action)
}

fn outcome(it: &Performance) -> String {
    match &it.grade {
        Some(Grade { opposed: Some(_), outcome, .. }) => {
            format!(", so the action's outcome is {outcome}")
        }
        Some(Grade { outcome, .. }) => format!(", {outcome}"),
        None => String::new(),
    }
}

fn gist(action: &Told) -> String {
    action.words.iter().map(|it| format!(" · “{}”", Markdown.words(it, "opening"))).collect()
}

fn acted_in_full(it: &Performance) -> String {
    let head =
        format!("**{}** · {}", it.who.1, it.action.as_ref().map(headline).unwrap_or_default());
    with_dice(it, head) + &led("\n", &it.branch) + &follows(it)
}

fn answered_in_full(it: &Performance, attacker: &Name, attack: &Verb) -> String {
    let name = &it.who.1;

    let head = match (&it.action, &it.roll) {
        (Some(action), Some(_)) => {
            format!("**{name}** answers {attacker} · {}", headline(action))
        }
        (Some(_), None) => format!("**{name}** waives defence against {attacker}."),
        (None, _) if it.progress == Progress::AimedAt => format!("Against **{name}**:"),
        (None, _) => format!("**{name}** cannot answer {attacker}."),
    };
    let verdict = it.grade.as_ref().filter(|grade| grade.opposed.is_some());
    let verdict = verdict.map(|grade| format!("\n{attacker}'s {attack}: {}", opposed(grade)));
    with_dice(it, head) + &verdict.unwrap_or_default() + &follows(it)
}

fn with_dice(it: &Performance, head: String) -> String {
    let Some(roll) = &it.roll else { return head };

    format!("Roll {} · {head}\n{}", roll.number, shown(&roll.throw, it.grade.as_ref()))
}

fn follows(it: &Performance) -> String {
    let later = match it.progress {
        Progress::Unanswered => "\nBefore defences → ",
        _ => "\nAt the end of the turn → ",
    };
    let after = String::from_iter(it.after.iter().map(|line| led("\n", line)));
    landed("\nAt once → ", &it.landed) + &landed(later, &it.waiting) + &after
}

fn landed(lead: &str, all: &[Landing]) -> String {
    if all.is_empty() { String::new() } else { format!("{lead}{}", landings(all)) }
}

fn rolled(roll: &SideRoll, detail: Detail) -> String {
    let SideRoll { number, heading, throws, after, secret_of, .. } = roll;
    if let Some(user) = *secret_of {
        return markdown(Notice::RollsInSecret { roll: *number, user });
    }
    let veiled = |text: String| if roll.is_a_spoiler { behind_bars(&text) } else { text };
    let head = Markdown.remark(heading);
    if detail == Detail::Brief {
        let results = throws.iter().map(|(throw, grade)| {
            let outcome = grade.as_ref().filter(|it| it.opposed.is_none()).map(|it| &it.outcome);
            let total = (!throw.is_hidden).then_some(throw.total);
            Phrase::Commas(Value::List(vec![total.into(), outcome.into()]))
        });
        let result = head + &led(": ", &Value::all(results));
        return format!("Roll {number} · {}", veiled(result));
    }
    let lines = throws.iter().map(|(throw, grade)| shown(throw, grade.as_ref()));
    let lines = lines.chain(Markdown.lines(after));
    let result = format!("{head}\n{}", Vec::from_iter(lines).join("\n"));
    format!("Roll {number} · {}", veiled(result))
}

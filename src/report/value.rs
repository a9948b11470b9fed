//! The words for each kind of value: actions, dice, effects and changes.

use super::wording::stopped_by;
use super::writer::{ValueWriter, markdown};
use crate::dice::Mods;
use crate::rules::model::{
    Change, Damage, Effect, Gloss, Grade, Landing, Nature, Phrase, Term, Throw, Told, Until, Value,
    Verb, What,
};
use crate::text::{
    Authored, Escaped, Minus, counted, excerpt, listed, opening, quoted, signed, with_results,
};

/// Of words that have already been posted whole.
const BRIEF: usize = 160;

impl ValueWriter {
    pub fn value(self, value: &Value, form: &str) -> String {
        match (value, form) {
            (_, "clause") => self.value(value, "").trim_end_matches('.').to_owned(),
            (Value::Remark(remark), _) => self.remark(remark),
            (Value::List(values), _) => self.list(values, form),
            (Value::Secret(both), _) => self.value(&both[1], form),
            (Value::Flag(_), _) => String::new(),
            (Value::Number(number), "") => Minus(*number).to_string(),
            (Value::Number(count), noun) => {
                format!("{count} {noun}{}", if *count == 1 { "" } else { "s" })
            }
            (Value::Signed(number), _) => signed(*number),
            (Value::Word(word), _) => self.text(word.as_str(), form),
            (Value::Words(words), _) => self.words(words, form),
            (Value::User(user), _) => user.to_string(),
            (Value::Dice(working), _) => working.to_string(),
            (Value::Effect(it), "label") if self == Self::Story => {
                self.text(&label_with(it, spelled), "")
            }
            (Value::Effect(it), "label") => self.text(&label(it), ""),
            (Value::Effect(it), _) => effect(it, self),
            (Value::Action(action), "full") => in_full(action),
            (Value::Action(action), _) => headline(action),
            (Value::Throw(throw), _) => shown(throw, None),
            (Value::Grade(grade), _) => opposed(grade),
            (Value::Finished(text), _) => text.clone(),
        }
    }

    fn text(self, text: &str, form: &str) -> String {
        match (self, form) {
            (Self::Plain, _) => text.to_owned(),
            (_, "quote") => quoted(text),
            (_, "prose") => quoted(&with_results(text, &[])),
            (_, "opening") => Escaped(&opening(text, BRIEF)).to_string(),
            (_, "stopped") => stopped_by(text).unwrap_or("misses").to_owned(),
            (_, "brief") => Escaped(&excerpt(text, BRIEF)).to_string(),
            _ => Escaped(text).to_string(),
        }
    }

    pub fn words(self, words: &Authored, form: &str) -> String {
        self.text(Some(words.text.as_str()).filter(|it| !it.is_empty()).unwrap_or("(erased)"), form)
    }
}

/// A value, with `lead` before it if it says anything.
pub fn led(lead: &str, value: &Value) -> String {
    let text = ValueWriter::Markdown.value(value, "");
    if text.is_empty() { text } else { format!("{lead}{text}") }
}

pub fn quote(words: Option<&Authored>) -> String {
    words.map(|words| ValueWriter::Markdown.words(words, "prose")).unwrap_or_default()
}

/// `Offensive against Elf and Dwarf (lower their Decorum)`
pub fn headline(Told { verb, targets, nature, course, with, .. }: &Told) -> String {
    let toward = match nature {
        _ if nature.is_an_attack() || *nature == Nature::Guarding => "against",
        // An ability may help or harm.
        Nature::Unrolled if with.is_some() || matches!(verb, Verb::Ability(_)) => "on",
        _ => "for",
    };
    let names = listed(targets.iter().map(|target| &target.1));
    let targets = if names.is_empty() { names } else { format!(" {toward} {names}") };
    format!("{verb}{targets}{}", ValueWriter::Markdown.lines(course).concat())
}

/// The headline with the statistic, the stated mods and the whole description.
pub fn in_full(action: &Told) -> String {
    let with = led(", with ", &action.with.clone().into());
    format!(
        "{}{with}{}{}",
        headline(action),
        led("", &action.numbers),
        quote(action.words.as_ref())
    )
}

/// `3d6 (5, 4, 2) + Knowledge (2) = **13** against 10: **Success**`
pub fn shown(throw: &Throw, grade: Option<&Grade>) -> String {
    let grade = grade.filter(|grade| grade.opposed.is_none());
    let verdict =
        grade.map(|Grade { against, outcome, is_hidden, is_absolute, .. }| match is_hidden {
            _ if *is_absolute => format!(": **{outcome}**"),
            true => format!(" against a hidden number: **{outcome}**"),
            false => format!(" against {}: **{outcome}**", Minus(*against)),
        });
    let verdict = verdict.unwrap_or_default();
    let how = grade.map(|it| led("\n", shown_how(it))).unwrap_or_default();
    if throw.is_hidden {
        return format!("A hidden roll{verdict}{how}");
    }
    let (working, sources) = (led("", &throw.working), led("\nModifiers: ", &throw.sources));
    format!("{working} = **{}**{verdict}{sources}{how}", Minus(throw.total))
}

/// An outcome that belongs to the other side's roll: `13 against 9, **Success**`
pub fn opposed(
    grade @ Grade { against, outcome, opposed, waived, is_hidden, .. }: &Grade,
) -> String {
    let how = led(". ", shown_how(grade));
    let Some(total) = opposed.filter(|_| !is_hidden && !grade.is_absolute) else {
        return format!("**{outcome}**{how}");
    };
    let against =
        if *waived { "unopposed".to_owned() } else { format!("against {}", Minus(*against)) };
    format!("{} {against}, **{outcome}**{how}", Minus(total))
}

/// Raw text that names an effect, for picking it from a list.
pub fn label(effect: &Effect) -> String {
    label_with(effect, |mods| mods.to_string())
}

/// `write` is for modifiers that their game writes in letters.
fn label_with(effect: &Effect, write: fn(Mods) -> String) -> String {
    let words = |mods: &Mods| {
        effect.spelling.as_ref().map_or_else(|| write(*mods), |words| words.as_str().to_owned())
    };
    match &effect.what {
        What::Mods(mods, _) if effect.until == Until::NextAction => {
            format!("{} on next action", words(mods))
        }
        What::Mods(mods, rolls) => format!("{} on {rolls}", words(mods)),
        What::ModsWith(mods, stat) => format!("{} on {}", words(mods), stat.as_str()),
        What::Stat(stat, by) => format!("{} {}", stat.as_str(), signed(*by)),
        What::Named(name) => name.as_str().to_owned(),
        What::Valued(name, value) => format!("{} {value}", name.as_str()),
        What::Against(name, _, whom) => format!("{} against {}", name.as_str(), whom.as_str()),
        What::Progress { task, item, done, needed } => {
            let item = item.as_ref().map(|item| format!("{} ", item.as_str()));
            format!("{}{} {done}/{needed}", item.unwrap_or_default(), task.as_str())
        }
        What::Note(note) => ValueWriter::Plain.words(note, ""),
    }
}

/// `Advantage 1 and +2`
fn spelled(mods: Mods) -> String {
    let kind = if mods.advantage < 0 { "Disadvantage" } else { "Advantage" };
    let rest = Mods { advantage: 0, bonus: 0, ..mods };
    let parts = [
        (mods.advantage != 0).then(|| format!("{kind} {}", mods.advantage.abs())),
        (mods.bonus != 0).then(|| signed(mods.bonus)),
        rest.if_any().map(|it| it.to_string()),
    ];
    listed(parts.into_iter().flatten())
}

fn effect(effect: &Effect, writer: ValueWriter) -> String {
    let name =
        if writer == ValueWriter::Story { label_with(effect, spelled) } else { label(effect) };
    let name = Escaped(&name).to_string();
    let name = if matches!(effect.what, What::Note(_)) { format!("“{name}”") } else { name };
    match effect.until {
        Until::NextTurn => name + " until their next turn",
        Until::Moment(moment) => format!("{name} until round {}", moment.round),
        Until::NextAction | Until::EndOfNextTurn | Until::EndOfTurn | Until::Removed => name,
    }
}

/// `Elf: Decorum −1, Standing +1; Noble: d1 on next action`
pub fn landings(all: &[Landing]) -> String {
    let each = all.iter().map(|landing @ Landing { on, is_out, .. }| {
        let mut changes = changes(landing, ValueWriter::Markdown);
        if changes.is_empty() && *is_out {
            changes.push(markdown(Phrase::InAction { is: false }));
        }
        format!("{}: {}", on.1, changes.join(", "))
    });
    each.collect::<Vec<_>>().join("; ")
}

/// Blows of one kind are added up, unless the reader is to see how each was worked out.
pub(super) fn changes(landing: &Landing, writer: ValueWriter) -> Vec<String> {
    let are_alike = |a: &Change, b: &Change| match (a, b) {
        (Change::Harm { .. }, _) => a == b,
        (Change::Damage(a), Change::Damage(b)) => a.kind == b.kind && writer == ValueWriter::Story,
        _ => false,
    };
    let each = landing.changes.chunk_by(are_alike).map(|run| match &run[0] {
        Change::Harm { track, piercing } => harm(run.len(), track, *piercing, writer),
        Change::Damage(first) if run.len() > 1 => {
            let parts = || run.iter().filter_map(Change::damage);
            let amount = parts().map(|part| part.amount).sum();
            let through = Some(parts().map(|part| part.through.unwrap_or(part.amount)).sum());
            change(
                &Change::Damage(Damage { amount, through, ..first.clone() }),
                landing.is_hidden,
                writer,
            )
        }
        other => change(other, landing.is_hidden, writer),
    });
    counted(each)
}

/// It names the blow and no wound, since it has yet to land and armour may take it.
fn harm(count: usize, track: &Term, piercing: i32, writer: ValueWriter) -> String {
    let blow = format!("{count} {} damage", track.as_str().trim_end_matches(" wounds"));
    match (piercing, writer) {
        (0, _) => blow,
        (_, ValueWriter::Story) => format!("{blow}, piercing {piercing}"),
        _ => format!("{blow} at p{piercing}"),
    }
}

fn change(change: &Change, is_hidden: bool, writer: ValueWriter) -> String {
    match change {
        Change::Move(track, 0) => format!("{track} unchanged"),
        Change::Move(track, by) if is_hidden => {
            format!("{} {track}", if *by < 0 { "loses" } else { "gains" })
        }
        Change::Move(track, by) => format!("{track} {}", signed(*by)),
        Change::Set { track, .. } => format!("{track} changes"),
        Change::Restore(track, by) => format!("up to {by} {track} restored"),
        Change::Gain(it) => effect(it, writer),
        Change::Lose(it) => writer.remark(&Phrase::NoLonger(it.clone()).into()),
        Change::Harm { track, piercing } => harm(1, track, *piercing, writer),
        Change::Damage(it) if matches!(writer, ValueWriter::Story) && !is_hidden => damage(
            &Damage {
                amount: it.through.unwrap_or(it.amount),
                armour: 0,
                blocked: 0,
                is_halved: false,
                absorb: 0,
                worsened_by: None,
                ..it.clone()
            },
            false,
        ),
        Change::Damage(it) => damage(it, is_hidden),
        Change::Heal(track, by) => format!("{track} {}", signed(*by)),
        Change::Cure(name) => format!("no longer {name}"),
        Change::Unread(what) => markdown(Gloss::GmRulesOn(what.clone())),
        Change::Place(Some(place)) => format!("at {}", place.square),
        Change::Place(None) | Change::Gap(..) => "moves".to_owned(),
    }
}

/// `3 Slash damage (5, less block 2)`
fn damage(it: &Damage, is_hidden: bool) -> String {
    let Damage { amount, ref kind, armour, blocked, is_halved, absorb, through, .. } = *it;
    let through = through.unwrap_or(amount);
    if is_hidden {
        return match through {
            0 => "no damage".to_owned(),
            _ if through < amount => format!("part of {amount} {kind} damage"),
            _ => format!("{amount} {kind} damage"),
        };
    }
    let first = match &it.worsened_by {
        Some(cause) => Some(format!("{amount} and 1 more for {cause}")),
        None => (through != amount).then(|| amount.to_string()),
    };
    let steps = [
        first,
        (armour > 0).then(|| format!("less armour {armour}")),
        (blocked > 0).then(|| format!("less block {blocked}")),
        is_halved.then(|| "halved".to_owned()),
        (through > 0 && (1..Damage::ALL).contains(&absorb))
            .then(|| format!("absorbing up to {absorb}")),
        (through > 0 && absorb >= Damage::ALL).then(|| "absorbing all they can".to_owned()),
    ];
    let steps = Vec::from_iter(steps.into_iter().flatten());
    let steps = if steps.is_empty() { String::new() } else { format!(" ({})", steps.join(", ")) };
    if through == 0 {
        format!("no damage{steps}")
    } else {
        format!("{through} {kind} damage{steps}")
    }
}
/// Of a hidden grade, only what is marked as having a public side.
fn shown_how(grade: &Grade) -> &Value {
    if grade.is_hidden && !matches!(grade.how, Value::Secret(_)) {
        &Value::Flag(false)
    } else {
        &grade.how
    }
}

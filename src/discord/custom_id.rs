//! A [`Press`] as a component's `custom_id`: `format:kind[:number[:argument]]`.
//!
//! The format is 1. The number may be empty, and the argument may hold more colons.
//!
//! Buttons outlive releases, so a kind, once posted, keeps its meaning for good.

use std::str::FromStr;

use crate::ids::{CharacterId, GameVersion, LogNumber, PostNumber, Ticket, UserId};
use crate::rules::model::character::ActorId;
use crate::rules::model::spec::ModeId;
use crate::table::{DraftStep, HelpPage, Holding, LogFilter, Newcomer, Press, TicketSpan, Writing};
use crate::text::Typed;

const FORMAT_PREFIX: &str = "1:";

/// What a user picks in a menu or types in a modal is no part of the id.
pub fn encode(press: &Press) -> String {
    let id = match press {
        Press::Status => "status".to_owned(),
        Press::Admit { character, is_admitted: true } => format!("admit:{}", character.0),
        Press::Admit { character, is_admitted: false } => format!("turn-away:{}", character.0),
        Press::Accept(character) => format!("accept:{}", character.0),
        Press::More => "more".to_owned(),
        Press::Details { first, last } => format!("details:{}:{}", first.0, last.0),
        Press::Write { writing: Writing::Turn, .. } => "write".to_owned(),
        Press::Write { writing: Writing::TurnOf(name), .. } => format!("write::{}", name.as_str()),
        Press::Write { writing: Writing::As(name), .. } => format!("say::{}", name.as_str()),
        Press::Write { writing: Writing::Mending(entry), .. } => format!("mend:{}", entry.0),
        Press::Write { writing: Writing::Again(turn), .. } => format!("again:{}", turn.0),
        Press::Forget => "forget".to_owned(),
        Press::Reveal { first, last, seal: None } => format!("reveal:{}:{}", first.0, last.0),
        Press::Reveal { first, last, seal: Some(seal) } => {
            format!("reveal:{}:{}:{}", first.0, last.0, seal.0)
        }
        Press::Reset(entry) => format!("reset:{}", entry.0),
        Press::Clear(Holding::Game(version)) => format!("remove-game:{}", version.0),
        Press::Clear(Holding::GamesOf(user)) => format!("clear-games:{}", user.0),
        Press::Clear(Holding::PicturesOf(user)) => format!("clear-pictures:{}", user.0),
        Press::AddGame(version) => format!("add-game:{}", version.0),
        Press::Undo(entry) => format!("undo:{}", entry.0),
        Press::Import(import) => format!("import:{}", import.0),
        Press::Log(filter) => encode_log_filter(filter),
        Press::Join(conflict) => format!("join:{}", conflict.0),
        Press::JoinAs { conflict, newcomer } => encode_join_as(*conflict, newcomer),
        Press::JoinTheParty => "join-party".to_owned(),
        Press::Start(name) => format!("start::{}", name.as_str()),
        Press::Help(HelpPage::Topic(name)) => format!("help::{}", name.as_str()),
        Press::Help(HelpPage::Menu(first_topic)) => format!("topics:{first_topic}"),
        Press::Begin(conflict) => format!("begin:{}", conflict.0),
        Press::Declare { turn, action: verb } => format!("declare:{}:{}", turn.0, verb.as_str()),
        Press::StartOver(turn) => format!("start-over:{}", turn.0),
        Press::Escalate(conflict) => format!("escalate:{}", conflict.0),
        Press::Quarrel { opposed_action: opposed, mode: ModeId::Social } => {
            format!("to-social:{}", opposed.0)
        }
        Press::Quarrel { opposed_action: opposed, mode: ModeId::Combat } => {
            format!("to-combat:{}", opposed.0)
        }
        Press::EndTurn(turn) => format!("end-turn:{}", turn.0),
        Press::Fire { turn, holder } => format!("fire:{}:{}", turn.0, holder.number()),
        Press::Roll(debts) => encode_span("roll", debts),
        Press::RollNpcs(debts) => encode_span("roll-npcs", debts),
        Press::Defend(debts) => encode_span("defend", debts),
        Press::Waive(debts) => encode_span("waive", debts),
        Press::Permit(debts) => encode_span("permit", debts),
        Press::Refuse(debt) => format!("refuse:{}", debt.0),
        Press::Choose(offer) => format!("choose:{}", offer.0),
        Press::Adopt(offer) => format!("adopt:{}", offer.0),
        Press::Draft { ticket: draft, step: DraftStep::Pick(_) } => format!("pick:{}", draft.0),
        Press::Draft { ticket: draft, step: DraftStep::Page(page) } => {
            format!("page:{}:{page}", draft.0)
        }
        Press::Draft { ticket: draft, step: DraftStep::Continue } => {
            format!("continue:{}", draft.0)
        }
        Press::Draft { ticket: draft, step: DraftStep::Describe(_) } => {
            format!("describe:{}", draft.0)
        }
    };
    format!("{FORMAT_PREFIX}{id}")
}

fn encode_span(kind: &str, TicketSpan(first, last): &TicketSpan) -> String {
    format!("{kind}:{}:{}", first.0, last.0)
}

fn encode_log_filter(filter: &LogFilter) -> String {
    let before = number_or_nothing(filter.before.map(|entry| entry.0));
    let conflict = number_or_nothing(filter.conflict.map(|conflict| conflict.0));
    let round = number_or_nothing(filter.round.map(u64::from));
    let character = filter.character.as_ref().map_or("", Typed::as_str);
    format!("log:{before}:{conflict}:{round}:{character}")
}

fn encode_join_as(conflict: Option<Ticket>, newcomer: &Newcomer) -> String {
    let conflict = number_or_nothing(conflict.map(|conflict| conflict.0));
    match newcomer {
        Newcomer::ReadyMade(name) => format!("join-as:{conflict}:{}", name.as_str()),
        Newcomer::Own { .. } => format!("join-as:{conflict}"),
    }
}

fn number_or_nothing(number: Option<u64>) -> String {
    number.map(|number| number.to_string()).unwrap_or_default()
}

/// What a menu or modal holds arrives beside its id, and is left empty here.
pub fn decode(id: &str) -> Option<Press> {
    let mut parts = id.strip_prefix(FORMAT_PREFIX)?.splitn(3, ':');
    let kind = parts.next()?;
    let number: Option<u64> = parse(parts.next());
    let argument = parts.next();

    let ticket = number.map(Ticket);
    let span = || Some(TicketSpan(ticket?, Ticket(parse(argument)?)));
    let write = |writing| Press::Write { writing, words: Typed::default() };
    let press = match kind {
        "status" => Press::Status,
        "admit" => Press::Admit { character: CharacterId(number?), is_admitted: true },
        "turn-away" => Press::Admit { character: CharacterId(number?), is_admitted: false },
        "accept" => Press::Accept(CharacterId(number?)),
        "more" => Press::More,
        "details" => {
            Press::Details { first: PostNumber(number?), last: PostNumber(parse(argument)?) }
        }
        "write" => match argument {
            Some(name) => write(Writing::TurnOf(name.into())),
            None => write(Writing::Turn),
        },
        "say" => write(Writing::As(argument?.into())),
        "mend" => write(Writing::Mending(LogNumber(number?))),
        "again" => write(Writing::Again(ticket?)),
        "forget" => Press::Forget,
        "reveal" => decode_reveal(LogNumber(number?), argument?)?,
        "reset" => Press::Reset(LogNumber(number?)),
        "remove-game" => Press::Clear(Holding::Game(GameVersion(number?))),
        "clear-games" => Press::Clear(Holding::GamesOf(UserId(number?))),
        "clear-pictures" => Press::Clear(Holding::PicturesOf(UserId(number?))),
        "add-game" => Press::AddGame(GameVersion(number?)),
        "undo" => Press::Undo(LogNumber(number?)),
        "import" => Press::Import(ticket?),
        "log" => Press::Log(decode_log_filter(number.map(LogNumber), argument?)?),
        "join" => Press::Join(ticket?),
        "join-as" => match argument {
            Some(name) => {
                Press::JoinAs { conflict: ticket, newcomer: Newcomer::ReadyMade(name.into()) }
            }
            None => Press::JoinAs { conflict: ticket, newcomer: Newcomer::form() },
        },
        "join-party" => Press::JoinTheParty,
        "start" => Press::Start(argument?.into()),
        "help" => Press::Help(HelpPage::Topic(argument?.into())),
        "topics" => Press::Help(HelpPage::Menu(number?.try_into().ok()?)),
        "begin" => Press::Begin(ticket?),
        "declare" => Press::Declare { turn: ticket?, action: argument?.into() },
        "start-over" => Press::StartOver(ticket?),
        "escalate" => Press::Escalate(ticket?),
        "to-social" => Press::Quarrel { opposed_action: ticket?, mode: ModeId::Social },
        "to-combat" => Press::Quarrel { opposed_action: ticket?, mode: ModeId::Combat },
        "end-turn" => Press::EndTurn(ticket?),
        "fire" => Press::Fire { turn: ticket?, holder: ActorId::nth(parse(argument)?) },
        "roll" => Press::Roll(span()?),
        "roll-npcs" => Press::RollNpcs(span()?),
        "defend" => Press::Defend(span()?),
        "waive" => Press::Waive(span()?),
        "permit" => Press::Permit(span()?),
        "refuse" => Press::Refuse(ticket?),
        "choose" => Press::Choose(ticket?),
        "adopt" => Press::Adopt(ticket?),
        "pick" => Press::Draft { ticket: ticket?, step: DraftStep::Pick(Vec::new()) },
        "page" => Press::Draft { ticket: ticket?, step: DraftStep::Page(parse(argument)?) },
        "continue" => Press::Draft { ticket: ticket?, step: DraftStep::Continue },
        "describe" => Press::Draft { ticket: ticket?, step: DraftStep::Describe(Typed::default()) },
        _ => return None,
    };
    Some(press)
}

/// The argument is `last[:seal]`.
fn decode_reveal(first: LogNumber, argument: &str) -> Option<Press> {
    let mut parts = argument.split(':');
    let last = LogNumber(parse(parts.next())?);
    let seal = parse(parts.next()).map(Ticket);
    Some(Press::Reveal { first, last, seal })
}

/// The argument is `conflict:round:character`, of which any may be empty.
fn decode_log_filter(before: Option<LogNumber>, argument: &str) -> Option<LogFilter> {
    let mut parts = argument.splitn(3, ':');
    let conflict = parts.next()?.parse().ok().map(Ticket);
    let round = parts.next()?.parse().ok();
    let character = match parts.next()? {
        "" => None,
        name => Some(Typed::from(name)),
    };
    Some(LogFilter { before, conflict, round, character, ..LogFilter::default() })
}

fn parse<T: FromStr>(part: Option<&str>) -> Option<T> {
    part?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn posted_ids_keep_their_meaning() {
        let ticket = Ticket(7);
        let span = TicketSpan(Ticket(7), Ticket(9));
        for (id, press) in [
            ("1:status", Press::Status),
            ("1:more", Press::More),
            ("1:admit:7", Press::Admit { character: CharacterId(7), is_admitted: true }),
            ("1:turn-away:7", Press::Admit { character: CharacterId(7), is_admitted: false }),
            ("1:accept:7", Press::Accept(CharacterId(7))),
            ("1:details:7:9", Press::Details { first: PostNumber(7), last: PostNumber(9) }),
            ("1:write", Press::Write { writing: Writing::Turn, words: Typed::default() }),
            (
                "1:write::A:b",
                Press::Write { writing: Writing::TurnOf("A:b".into()), words: Typed::default() },
            ),
            (
                "1:say::A:b",
                Press::Write { writing: Writing::As("A:b".into()), words: Typed::default() },
            ),
            (
                "1:mend:7",
                Press::Write { writing: Writing::Mending(LogNumber(7)), words: Typed::default() },
            ),
            (
                "1:again:7",
                Press::Write { writing: Writing::Again(ticket), words: Typed::default() },
            ),
            ("1:forget", Press::Forget),
            ("1:import:7", Press::Import(ticket)),
            (
                "1:log:9:7::A:b",
                Press::Log(LogFilter {
                    before: Some(LogNumber(9)),
                    conflict: Some(ticket),
                    character: Some("A:b".into()),
                    ..LogFilter::default()
                }),
            ),
            ("1:reveal:7:9", Press::Reveal { first: LogNumber(7), last: LogNumber(9), seal: None }),
            (
                "1:reveal:7:9:7",
                Press::Reveal { first: LogNumber(7), last: LogNumber(9), seal: Some(ticket) },
            ),
            ("1:reset:7", Press::Reset(LogNumber(7))),
            ("1:remove-game:7", Press::Clear(Holding::Game(GameVersion(7)))),
            ("1:clear-games:7", Press::Clear(Holding::GamesOf(UserId(7)))),
            ("1:clear-pictures:7", Press::Clear(Holding::PicturesOf(UserId(7)))),
            ("1:add-game:7", Press::AddGame(GameVersion(7))),
            ("1:undo:7", Press::Undo(LogNumber(7))),
            ("1:join:7", Press::Join(ticket)),
            (
                "1:join-as:7:Odo",
                Press::JoinAs {
                    conflict: Some(ticket),
                    newcomer: Newcomer::ReadyMade("Odo".into()),
                },
            ),
            (
                "1:join-as::Odo",
                Press::JoinAs { conflict: None, newcomer: Newcomer::ReadyMade("Odo".into()) },
            ),
            ("1:join-party", Press::JoinTheParty),
            (
                "1:join-as:7",
                Press::JoinAs {
                    conflict: Some(ticket),
                    newcomer: Newcomer::Own { name: "".into(), stats: "".into() },
                },
            ),
            ("1:start::Ford", Press::Start("Ford".into())),
            ("1:help::Dice", Press::Help(HelpPage::Topic("Dice".into()))),
            ("1:topics:9", Press::Help(HelpPage::Menu(9))),
            ("1:begin:7", Press::Begin(ticket)),
            ("1:declare:7:Pass", Press::Declare { turn: ticket, action: "Pass".into() }),
            ("1:declare:7:", Press::Declare { turn: ticket, action: Typed::default() }),
            ("1:start-over:7", Press::StartOver(ticket)),
            ("1:escalate:7", Press::Escalate(ticket)),
            ("1:to-social:7", Press::Quarrel { opposed_action: ticket, mode: ModeId::Social }),
            ("1:to-combat:7", Press::Quarrel { opposed_action: ticket, mode: ModeId::Combat }),
            ("1:end-turn:7", Press::EndTurn(ticket)),
            ("1:fire:7:2", Press::Fire { turn: ticket, holder: ActorId::nth(2) }),
            ("1:roll:7:9", Press::Roll(span)),
            ("1:roll-npcs:7:9", Press::RollNpcs(span)),
            ("1:defend:7:9", Press::Defend(span)),
            ("1:waive:7:9", Press::Waive(span)),
            ("1:permit:7:9", Press::Permit(span)),
            ("1:refuse:7", Press::Refuse(ticket)),
            ("1:choose:7", Press::Choose(ticket)),
            ("1:adopt:7", Press::Adopt(ticket)),
            ("1:pick:7", Press::Draft { ticket, step: DraftStep::Pick(Vec::new()) }),
            ("1:page:7:2", Press::Draft { ticket, step: DraftStep::Page(2) }),
            ("1:continue:7", Press::Draft { ticket, step: DraftStep::Continue }),
            ("1:describe:7", Press::Draft { ticket, step: DraftStep::Describe(Typed::default()) }),
        ] {
            assert_eq!(encode(&press), id);
            assert_eq!(decode(id), Some(press));
        }
    }

    #[test]
    fn other_ids_mean_nothing() {
        for id in ["", "1:", "2:status", "1:roll:7", "1:join:x", "1:dance:1"] {
            assert_eq!(decode(id), None, "{id}");
        }
    }
}

//! A [`Press`] as a component's `custom_id`: `format:kind[:number[:argument]]`.
//!
//! Buttons outlive releases, so a kind, once posted, keeps its meaning for good.

use crate::ids::{CharacterId, GameVersion, LogNumber, PostNumber, Ticket, UserId};
use crate::rules::model::ActorId;
use crate::rules::model::ModeId;
use crate::table::{DraftStep, HelpPage, Holding, LogFilter, Newcomer, Press, Span, Writing};
use crate::text::Typed;

pub fn encode(press: &Press) -> String {
    let span = |kind, Span(first, last): &Span| format!("1:{kind}:{}:{}", first.0, last.0);
    let one = |kind, ticket: &Ticket| format!("1:{kind}:{}", ticket.0);
    match press {
        Press::Status => "1:status".to_owned(),
        Press::Admit(who, true) => format!("1:admit:{}", who.0),
        Press::Admit(who, false) => format!("1:turn-away:{}", who.0),
        Press::Accept(who) => format!("1:accept:{}", who.0),
        Press::More => "1:more".to_owned(),
        Press::Details(first, last) => format!("1:details:{}:{}", first.0, last.0),
        Press::Write(Writing::Turn, _) => "1:write".to_owned(),
        Press::Write(Writing::TurnOf(name), _) => format!("1:write::{}", name.as_str()),
        Press::Write(Writing::As(name), _) => format!("1:say::{}", name.as_str()),
        Press::Write(Writing::Mending(entry), _) => format!("1:mend:{}", entry.0),
        Press::Write(Writing::Again(turn), _) => one("again", turn),
        Press::Forget => "1:forget".to_owned(),
        Press::Reveal(first, last, seal) => {
            let seal = seal.map(|seal| format!(":{}", seal.0)).unwrap_or_default();
            format!("1:reveal:{}:{}{seal}", first.0, last.0)
        }
        Press::Reset(entry) => format!("1:reset:{}", entry.0),
        Press::Clear(Holding::Game(version)) => format!("1:remove-game:{}", version.0),
        Press::Clear(Holding::GamesOf(user)) => format!("1:clear-games:{}", user.0),
        Press::Clear(Holding::PicturesOf(user)) => format!("1:clear-pictures:{}", user.0),
        Press::Undo(entry) => format!("1:undo:{}", entry.0),
        Press::Import(ticket) => one("import", ticket),
        Press::Log(LogFilter { before, conflict, round, character, .. }) => {
            let [before, conflict, round] =
                [before.map(|it| it.0), conflict.map(|it| it.0), round.map(u64::from)]
                    .map(|number| number.map(|it| it.to_string()).unwrap_or_default());
            format!(
                "1:log:{before}:{conflict}:{round}:{}",
                character.as_ref().map_or("", Typed::as_str)
            )
        }
        Press::Join(conflict) => one("join", conflict),
        Press::JoinAs(conflict, newcomer) => {
            let conflict = conflict.map(|it| it.0.to_string()).unwrap_or_default();
            match newcomer {
                Newcomer::ReadyMade(name) => format!("1:join-as:{conflict}:{}", name.as_str()),
                Newcomer::Own { .. } => format!("1:join-as:{conflict}"),
            }
        }
        Press::JoinTheParty => "1:join-party".to_owned(),
        Press::Start(name) => format!("1:start::{}", name.as_str()),
        Press::Help(HelpPage::Topic(name)) => format!("1:help::{}", name.as_str()),
        Press::Help(HelpPage::Menu(from)) => format!("1:topics:{from}"),
        Press::Begin(conflict) => one("begin", conflict),
        Press::Declare(turn, verb) => format!("1:declare:{}:{}", turn.0, verb.as_str()),
        Press::StartOver(turn) => one("start-over", turn),
        Press::Escalate(conflict) => one("escalate", conflict),
        Press::Quarrel(opposed, ModeId::Social) => one("to-social", opposed),
        Press::Quarrel(opposed, ModeId::Combat) => one("to-combat", opposed),
        Press::EndTurn(turn) => one("end-turn", turn),
        Press::Fire(turn, holder) => format!("1:fire:{}:{}", turn.0, holder.number()),
        Press::Roll(debts) => span("roll", debts),
        Press::RollNpcs(debts) => span("roll-npcs", debts),
        Press::Defend(debts) => span("defend", debts),
        Press::Waive(debts) => span("waive", debts),
        Press::Permit(debts) => span("permit", debts),
        Press::Refuse(debt) => one("refuse", debt),
        Press::Adopt(offer) => one("adopt", offer),
        Press::Draft(draft, DraftStep::Pick(_)) => one("pick", draft),
        Press::Draft(draft, DraftStep::Page(page)) => format!("1:page:{}:{page}", draft.0),
        Press::Draft(draft, DraftStep::Continue) => one("continue", draft),
        Press::Draft(draft, DraftStep::Describe(_)) => one("describe", draft),
    }
}

/// What a menu or modal holds arrives beside its id, and is left empty here.
pub fn decode(id: &str) -> Option<Press> {
    let mut parts = id.strip_prefix("1:")?.splitn(3, ':');
    let kind = parts.next()?;
    let ticket = parts.next().and_then(|number| number.parse().ok()).map(Ticket);
    let argument = parts.next();
    let span = || Some(Span(ticket?, Ticket(argument?.parse().ok()?)));
    Some(match kind {
        "status" => Press::Status,
        "admit" | "turn-away" => Press::Admit(CharacterId(ticket?.0), kind == "admit"),
        "accept" => Press::Accept(CharacterId(ticket?.0)),
        "more" => Press::More,
        "details" => Press::Details(PostNumber(ticket?.0), PostNumber(argument?.parse().ok()?)),
        "write" => Press::Write(
            argument.map(Typed::from).map_or(Writing::Turn, Writing::TurnOf),
            Typed::default(),
        ),
        "say" => Press::Write(Writing::As(argument?.into()), Typed::default()),
        "mend" => Press::Write(Writing::Mending(LogNumber(ticket?.0)), Typed::default()),
        "again" => Press::Write(Writing::Again(ticket?), Typed::default()),
        "forget" => Press::Forget,
        "reveal" => {
            let mut numbers = argument?.split(':').map_while(|number| number.parse().ok());
            Press::Reveal(
                LogNumber(ticket?.0),
                LogNumber(numbers.next()?),
                numbers.next().map(Ticket),
            )
        }
        "reset" => Press::Reset(LogNumber(ticket?.0)),
        "remove-game" => Press::Clear(Holding::Game(GameVersion(ticket?.0))),
        "clear-games" => Press::Clear(Holding::GamesOf(UserId(ticket?.0))),
        "clear-pictures" => Press::Clear(Holding::PicturesOf(UserId(ticket?.0))),
        "undo" => Press::Undo(LogNumber(ticket?.0)),
        "import" => Press::Import(ticket?),
        "log" => {
            let mut parts = argument?.splitn(3, ':');
            Press::Log(LogFilter {
                before: ticket.map(|it| LogNumber(it.0)),
                conflict: parts.next()?.parse().ok().map(Ticket),
                round: parts.next()?.parse().ok(),
                character: Some(parts.next()?).filter(|name| !name.is_empty()).map(Typed::from),
                ..LogFilter::default()
            })
        }
        "join" => Press::Join(ticket?),
        "join-as" => Press::JoinAs(
            ticket,
            argument.map_or(Newcomer::form(), |name| Newcomer::ReadyMade(name.into())),
        ),
        "join-party" => Press::JoinTheParty,
        "start" => Press::Start(argument?.into()),
        "help" => Press::Help(HelpPage::Topic(argument?.into())),
        "topics" => Press::Help(HelpPage::Menu(ticket?.0.try_into().ok()?)),
        "begin" => Press::Begin(ticket?),
        "declare" => Press::Declare(ticket?, argument?.into()),
        "start-over" => Press::StartOver(ticket?),
        "escalate" => Press::Escalate(ticket?),
        "to-social" => Press::Quarrel(ticket?, ModeId::Social),
        "to-combat" => Press::Quarrel(ticket?, ModeId::Combat),
        "end-turn" => Press::EndTurn(ticket?),
        "fire" => Press::Fire(ticket?, ActorId::nth(argument?.parse().ok()?)),
        "roll" => Press::Roll(span()?),
        "roll-npcs" => Press::RollNpcs(span()?),
        "defend" => Press::Defend(span()?),
        "waive" => Press::Waive(span()?),
        "permit" => Press::Permit(span()?),
        "refuse" => Press::Refuse(ticket?),
        "adopt" => Press::Adopt(ticket?),
        "pick" => Press::Draft(ticket?, DraftStep::Pick(Vec::new())),
        "page" => Press::Draft(ticket?, DraftStep::Page(argument?.parse().ok()?)),
        "continue" => Press::Draft(ticket?, DraftStep::Continue),
        "describe" => Press::Draft(ticket?, DraftStep::Describe(Typed::default())),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn posted_ids_keep_their_meaning() {
        let (ticket, span) = (Ticket(7), Span(Ticket(7), Ticket(9)));
        for (id, press) in [
            ("1:status", Press::Status),
            ("1:more", Press::More),
            ("1:admit:7", Press::Admit(CharacterId(7), true)),
            ("1:turn-away:7", Press::Admit(CharacterId(7), false)),
            ("1:accept:7", Press::Accept(CharacterId(7))),
            ("1:details:7:9", Press::Details(PostNumber(7), PostNumber(9))),
            ("1:write", Press::Write(Writing::Turn, Typed::default())),
            ("1:write::A:b", Press::Write(Writing::TurnOf("A:b".into()), Typed::default())),
            ("1:say::A:b", Press::Write(Writing::As("A:b".into()), Typed::default())),
            ("1:mend:7", Press::Write(Writing::Mending(LogNumber(7)), Typed::default())),
            ("1:again:7", Press::Write(Writing::Again(ticket), Typed::default())),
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
            ("1:reveal:7:9", Press::Reveal(LogNumber(7), LogNumber(9), None)),
            ("1:reveal:7:9:7", Press::Reveal(LogNumber(7), LogNumber(9), Some(ticket))),
            ("1:reset:7", Press::Reset(LogNumber(7))),
            ("1:remove-game:7", Press::Clear(Holding::Game(GameVersion(7)))),
            ("1:clear-games:7", Press::Clear(Holding::GamesOf(UserId(7)))),
            ("1:clear-pictures:7", Press::Clear(Holding::PicturesOf(UserId(7)))),
            ("1:undo:7", Press::Undo(LogNumber(7))),
            ("1:join:7", Press::Join(ticket)),
            ("1:join-as:7:Odo", Press::JoinAs(Some(ticket), Newcomer::ReadyMade("Odo".into()))),
            ("1:join-as::Odo", Press::JoinAs(None, Newcomer::ReadyMade("Odo".into()))),
            ("1:join-party", Press::JoinTheParty),
            (
                "1:join-as:7",
                Press::JoinAs(Some(ticket), Newcomer::Own { name: "".into(), stats: "".into() }),
            ),
            ("1:start::Ford", Press::Start("Ford".into())),
            ("1:help::Dice", Press::Help(HelpPage::Topic("Dice".into()))),
            ("1:topics:9", Press::Help(HelpPage::Menu(9))),
            ("1:begin:7", Press::Begin(ticket)),
            ("1:declare:7:Pass", Press::Declare(ticket, "Pass".into())),
            ("1:declare:7:", Press::Declare(ticket, Typed::default())),
            ("1:start-over:7", Press::StartOver(ticket)),
            ("1:escalate:7", Press::Escalate(ticket)),
            ("1:to-social:7", Press::Quarrel(ticket, ModeId::Social)),
            ("1:to-combat:7", Press::Quarrel(ticket, ModeId::Combat)),
            ("1:end-turn:7", Press::EndTurn(ticket)),
            ("1:fire:7:2", Press::Fire(ticket, ActorId::nth(2))),
            ("1:roll:7:9", Press::Roll(span)),
            ("1:roll-npcs:7:9", Press::RollNpcs(span)),
            ("1:defend:7:9", Press::Defend(span)),
            ("1:waive:7:9", Press::Waive(span)),
            ("1:permit:7:9", Press::Permit(span)),
            ("1:refuse:7", Press::Refuse(ticket)),
            ("1:pick:7", Press::Draft(ticket, DraftStep::Pick(Vec::new()))),
            ("1:page:7:2", Press::Draft(ticket, DraftStep::Page(2))),
            ("1:continue:7", Press::Draft(ticket, DraftStep::Continue)),
            ("1:describe:7", Press::Draft(ticket, DraftStep::Describe(Typed::default()))),
        ] {
            assert_eq!((encode(&press).as_str(), decode(id)), (id, Some(press)));
        }
    }

    #[test]
    fn other_ids_mean_nothing() {
        for id in ["", "1:", "2:status", "1:roll:7", "1:join:x", "1:dance:1"] {
            assert_eq!(decode(id), None, "{id}");
        }
    }
}

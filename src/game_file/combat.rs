//! A file game's one kind of conflict.

use super::actions::{dice_for_each_target, narrow, targets_of};
use super::book::{Entry, Order, TRACK};
use super::rolls::{Lowest, is_a_success};
use super::scope::{Body, Scope};
use super::sheets::{gained, lasting};
use super::{FileGame, said};
use crate::rules::game::prelude::*;

impl FileGame {
    /// The track that takes a character out, and whether it does so by rising.
    fn vital(&self, of: Body) -> Option<(usize, bool)> {
        let tracks = &self.book.tracks;
        let at =
            tracks.iter().position(|it| it.out.is_some()).or((!tracks.is_empty()).then_some(0))?;
        let (least, most) = self.book.bounds(at, of).ok()?;
        Some((at, self.book.start(at, of) == Ok(least) && most > least))
    }

    /// An action's outcome for one target, and all that follows from it.
    fn judge(
        &self,
        now: &Situation,
        (declared, answer): (&DeclaredAction, Option<&Exchange>),
        target: Option<ActorId>,
        dice: &mut dyn Dice,
    ) -> Option<Grade> {
        let (book, DeclaredAction { actor, action, .. }, roll) =
            (&self.book, declared, declared.roll.as_ref()?);
        let scope = book.scope_of(now, *actor, action, target).after(&roll.throw);
        let rule = book.action(&action.verb, false).map(|it| it.1);
        let own = super::rolls::Rolled::of(&roll.throw.given).rule(book)?;
        let number = |it: Option<&_>| it.and_then(|it| scope.number(it).ok());
        let measure = rule.and_then(|it| it.against.as_ref()).or(own.against.as_ref());
        let (save, theirs) = (
            number(rule.and_then(|it| it.save.as_ref())),
            answer.and_then(|it| Some((it, it.roll.as_ref()?))),
        );
        let defence = theirs.and_then(|(exchange, it)| {
            let scope = book
                .scope_of(now, exchange.target, exchange.defence()?, Some(*actor))
                .after(&it.throw);
            Some(Scope { against: save.unwrap_or(roll.throw.total), ..scope }.grade())
        });
        let against =
            theirs.map(|it| it.1.throw.total).or(action.against).or(number(measure)).unwrap_or(0);
        let answered = theirs.zip(defence.as_ref()).map(|((_, roll), grade)| {
            (roll.throw.total, is_a_success(book, &roll.throw, &grade.outcome))
        });
        let scope = Scope { against, defence: answered.unwrap_or_default(), ..scope };
        let rulings = roll.ruled.iter().chain(theirs.iter().flat_map(|it| &it.1.ruled));
        let mut grade = scope.grade().overruled(rulings);
        // What it is set against may be a number of either's.
        let whose = measure
            .into_iter()
            .flat_map(|it| &it.names)
            .map(|&it| if book.quantity(it).is_the_targets() { target } else { Some(*actor) });
        grade.is_hidden = whose.chain(theirs.map(|_| target)).flatten().any(|it| now.is_hidden(it));
        grade.opposed = answer.map(|_| roll.throw.total);
        grade.is_absolute |= save.is_some();
        let saved = save.zip(defence).map(|(number, it)| {
            now.secret_of(*actor, said(format!("Their roll against {number}: {}", it.outcome)))
        });
        // The odds ask only for the outcome.
        let then = rule.filter(|_| roll.number != RollNumber::default());
        let (impacts, lines) = then
            .map(|it| {
                book.consequences(
                    now,
                    it.after(own, &grade.outcome),
                    scope,
                    [*actor, target.unwrap_or(*actor)],
                    dice,
                    dice_for_each_target(action),
                )
            })
            .unwrap_or_default();
        let working = Vec::from_iter(saved.into_iter().chain(lines));
        let working = (!working.is_empty()).then(|| Phrase::Working(working.into()).into());
        let lines = Vec::from_iter(
            Some(grade.how).filter(|it| !it.is_nothing()).into_iter().chain(working),
        );
        let how =
            if lines.is_empty() { Value::default() } else { Phrase::Lines(lines.into()).into() };
        Some(Grade { how, impacts, ..grade })
    }
}

impl Mode for FileGame {
    fn spec(&self) -> &ModeSpec {
        &self.mode
    }

    fn enter(&self, sheet: &Sheet, _: &Settings) -> Condition {
        let (book, body) = (&self.book, Body { sheet: Some(sheet), ..Body::default() });
        let track = |at| {
            let (least, most) = book.bounds(at, body).unwrap_or_default();
            (
                book.tracks[at].name.clone(),
                narrow(book.value(Entry::Track(at), body).unwrap_or(0).clamp(least, most)),
            )
        };
        let own = book
            .own_numbers(&sheet.stats)
            .map(|(name, it)| (name.clone(), narrow(i64::from(it) + lasting(sheet, name))));
        Condition {
            tracks: (0..book.tracks.len()).map(track).chain(own).collect(),
            ..Condition::default()
        }
    }

    fn holds_up(&self, actor: &Actor) -> bool {
        let scope = self.book.scope(Body::of(actor));
        self.book.tracks.iter().flat_map(|it| &it.out).all(|it| scope.holds(Some(it)) != Ok(true))
    }

    fn vigour(&self, actor: &Actor) -> i32 {
        let body = Body::of(actor);
        let left = self.vital(body).and_then(|(at, rises)| {
            let value = self.book.value(Entry::Track(at), body).ok()?;
            Some(if rises { self.book.bounds(at, body).ok()?.1 - value } else { value })
        });
        narrow(left.unwrap_or(0))
    }

    fn harm(&self, actor: &Actor) -> Option<BTreeMap<Term, i32>> {
        let lasting = self.book.tracks.iter().enumerate().filter(|it| it.1.is_lasting);
        let starts = lasting.filter_map(|(at, it)| {
            Some((&it.name, narrow(self.book.start(at, Body::of(actor)).ok()?)))
        });
        let moved = starts
            .chain(self.book.own_numbers(&actor.sheet.stats))
            .filter_map(|(name, start)| Some((name, actor.condition.tracks.get(name)? - start)));
        Some(
            moved
                .filter(|it| it.1 != 0)
                .map(|(name, by)| (if by > 0 { gained(name) } else { name.clone() }, by.abs()))
                .collect(),
        )
    }

    fn receive(&self, now: &Situation, id: ActorId, changes: Vec<Change>) -> Vec<Change> {
        let received = |change| match change {
            Change::Damage(it) => match self.vital(Body::of(&now.cast[id])) {
                Some((at, rises)) => Change::Move(
                    self.book.tracks[at].name.clone(),
                    if rises { it.amount } else { -it.amount },
                ),
                None => Change::Unread(Value::Finished(format!(
                    "{} damage, in a game with no track for it",
                    it.amount
                ))),
            },
            other => other,
        };
        changes.into_iter().map(received).collect()
    }

    fn actions_lost(&self, condition: &Condition) -> u8 {
        if self.book.effects_on(condition).any(|it| it.skips_the_turn) { u8::MAX } else { 0 }
    }

    fn order(&self, now: &Situation, opening: &Opening, cx: &mut Context) -> Result<TurnOrder> {
        if opening.surprised.is_some() {
            return Err(Refusal::because(said(
                "This game has no Surprise Round. Give those who are surprised an effect, or have them pass.",
            )));
        }
        now.cast.present().try_for_each(|(_, it)| self.book.check_sheet(Body::of(it)))?;
        let first = opening.first.as_ref().map(|it| now.cast.find_team(it)).transpose()?;
        let mut rounds = match self.book.turns.order {
            Order::Rolled => return initiative(now, opening, cx),
            Order::Teams => Vec::from_iter(now.cast.teams().map(|it| (it, Slot::Team(it)))),
            Order::Free => now
                .cast
                .present()
                .filter(|it| !it.1.is_an_object)
                .map(|(id, it)| (it.team, Slot::Actor(id)))
                .collect(),
        };
        // Unless the GM says, the players go first.
        rounds.sort_by_key(|&(team, _)| {
            (Some(team) != first, now.cast.members(team).all(|it| it.1.seat() == Seat::Gm))
        });
        Ok(TurnOrder {
            rounds: rounds.into_iter().map(|it| it.1).collect(),
            ..TurnOrder::default()
        })
    }

    fn legal_actions(&self, now: &Situation, id: ActorId) -> Vec<Legal> {
        self.book.on_their_turn(now, id)
    }

    fn legal_defences(&self, now: &Situation, id: ActorId, attack: &DeclaredAction) -> Vec<Legal> {
        // A standing order asks with no attack in mind.
        let listed = self.book.action(&attack.action.verb, false).map(|it| &it.1.defences);
        let defences = self
            .book
            .defences
            .iter()
            .enumerate()
            .filter(|(at, _)| listed.is_none_or(|it| it.contains(at)));
        let each = defences.map(|(_, it)| Legal {
            nature: Nature::Rolled,
            cost: 1,
            bar: None,
            can_be_held: false,
            ..self.book.legal(now, id, it)
        });
        each.chain([Legal::plain(Verb::WAIVE)]).collect()
    }

    fn plan_action(&self, now: &Situation, id: ActorId, action: &mut Action) -> Result {
        self.book.plan(now, id, action)
    }

    fn range(&self, now: &Situation, id: ActorId, action: &Action, other: ActorId) -> Distance {
        if self.book.reach(now, id, action, other).is_ok() {
            Distance::Within
        } else {
            Distance::Beyond
        }
    }

    /// Whichever defence has the highest statistic.
    fn default_defence(&self, now: &Situation, id: ActorId, attack: &DeclaredAction) -> Action {
        let (book, own) = (&self.book, Body::of(&now.cast[id]));
        let listed = book
            .action(&attack.action.verb, false)
            .into_iter()
            .flat_map(|it| &it.1.defences)
            .map(|&at| &book.defences[at]);
        let ways = listed.flat_map(|it| {
            it.stats
                .iter()
                .map(Some)
                .chain(it.stats.is_empty().then_some(None))
                .map(move |stat| (it, stat))
        });
        let best = ways.min_by_key(|(_, stat)| {
            std::cmp::Reverse(stat.and_then(|&it| book.value(it, own).ok()).unwrap_or(0))
        });
        best.map_or(Action::plain(Verb::WAIVE), |(it, stat)| {
            Action::rolled(it.name.clone(), stat.map(|&it| book.name_of(it).clone()))
        })
    }

    fn action_modifiers(&self, now: &Situation, id: ActorId, action: &Action) -> Vec<Modifier> {
        self.book.modifiers(now, id, action, None).unwrap_or_default()
    }

    fn defence_modifiers(
        &self,
        now: &Situation,
        id: ActorId,
        defence: &Action,
        attack: &DeclaredAction,
    ) -> Vec<Modifier> {
        self.book.modifiers(now, id, defence, Some(attack)).unwrap_or_default()
    }

    fn grade_exchange(
        &self,
        situation: &Situation,
        attack: &DeclaredAction,
        exchange: &Exchange,
        dice: &mut dyn Dice,
    ) -> Option<Grade> {
        self.judge(situation, (attack, Some(exchange)), Some(exchange.target), dice)
    }

    fn grade_action(
        &self,
        now: &Situation,
        declared: &DeclaredAction,
        dice: &mut dyn Dice,
    ) -> Option<Grade> {
        let judged = (declared, None);
        if declared.action.nature == Nature::Contested || !declared.exchanges.is_empty() {
            return None;
        }
        let rule = self.book.action(&declared.action.verb, false);
        let targets =
            rule.map_or(vec![None], |it| targets_of(it.1, declared.actor, &declared.action));
        // A roll for several allies is told as it goes for the first.
        targets.into_iter().filter_map(|it| self.judge(now, judged, it, dice)).reduce(
            |mut first, other| {
                first.impacts.extend(other.impacts);
                Grade { how: Phrase::Lines(Value::all([first.how, other.how])).into(), ..first }
            },
        )
    }

    fn impacts_of_exchange(
        &self,
        _: &Situation,
        _: &DeclaredAction,
        exchange: &Exchange,
    ) -> Vec<Impact> {
        exchange.grade.iter().flat_map(|grade| grade.impacts.clone()).collect()
    }

    fn impacts_waiting(&self, now: &Situation, declared: &DeclaredAction) -> Vec<Impact> {
        let (DeclaredAction { actor, action, roll, grade, .. }, book) = (declared, &self.book);
        let rolled =
            |grade: &Option<Grade>| grade.iter().flat_map(|it| it.impacts.clone()).collect();
        match book.action(&action.verb, false) {
            Some((_, rule)) if rule.roll.is_none() => {
                let each = |target: Option<ActorId>| {
                    let scope = book.scope_of(now, *actor, action, target);
                    let scope =
                        Scope { given: roll.as_ref().map_or(&[], |it| &it.throw.given), ..scope };
                    let then = rule.then.first().map_or(&[][..], |it| &it.1);
                    book.consequences(
                        now,
                        then,
                        scope,
                        [*actor, target.unwrap_or(*actor)],
                        &mut Lowest,
                        dice_for_each_target(action),
                    )
                    .0
                };
                targets_of(rule, *actor, action).into_iter().flat_map(each).collect()
            }
            _ => rolled(grade),
        }
    }

    fn land(&self, actor: &mut Actor, changes: &[&Change]) {
        let mut moved = BTreeMap::<&Term, i32>::new();
        for change in changes {
            if let Change::Move(name, by) = change {
                moved.insert(name, moved.get(name).unwrap_or(&0).saturating_add(*by));
            }
        }
        for (name, by) in moved {
            let at = self.book.tracks.iter().position(|it| it.name == *name);
            let (least, most) = at
                .and_then(|at| self.book.bounds(at, Body::of(actor)).ok())
                .map_or(TRACK.into_inner(), |(a, b)| (narrow(a), narrow(b)));
            actor
                .condition
                .tracks
                .entry(name.clone())
                .and_modify(|it| *it = it.saturating_add(by).clamp(least, most));
        }
    }

    fn upkeep(&self, now: &Situation, id: ActorId, cx: &mut Context) -> Vec<Impact> {
        let (actor, mut all) = (&now.cast[id], Vec::new());
        for effect in self.book.effects_on(&actor.condition).filter(|it| !it.each_turn.is_empty()) {
            let scope = self.book.scope(Body::of(actor));
            let most_dice = cx.dice_left();
            let (impacts, lines) = cx.throw(now.occasion(id, Purpose::TieBreak), |dice| {
                self.book.consequences(now, &effect.each_turn, scope, [id, id], dice, most_dice)
            });
            let moves = impacts.iter().filter(|_| lines.is_empty()).filter_map(|it| match &it.1 {
                Change::Move(track, by) => {
                    Some(Phrase::Pair { name: track.clone(), value: Value::signed(*by) })
                }
                _ => None,
            });
            let moves = now.secret_of(id, Value::commas(moves));
            let dice = Phrase::Lines(Value::all(lines.into_iter().chain([moves])));
            cx.say_of(
                &actor.sheet,
                Fact::aside(Phrase::Labelled {
                    name: said(format!("{} on **{}**", effect.name, actor.name())).into(),
                    value: dice.into(),
                }),
            );
            all.extend(impacts);
        }
        all
    }

    fn score(&self, actor: &Actor) -> Value {
        let gauge = |(at, it): (usize, &super::book::Track)| {
            let (value, (least, most)) = (
                *actor.condition.tracks.get(&it.name)?,
                self.book.bounds(at, Body::of(actor)).ok()?,
            );
            (least < most && (most, value) != (0, 0)).then(|| Phrase::Gauge {
                track: it.name.clone(),
                value,
                most: narrow(most),
            })
        };
        let own = self.book.own_numbers(&actor.sheet.stats).filter_map(|(name, _)| {
            Some(Phrase::Pair {
                name: name.clone(),
                value: (*actor.condition.tracks.get(name)?).into(),
            })
        });
        Value::commas(self.book.tracks.iter().enumerate().filter_map(gauge).chain(own))
    }
}

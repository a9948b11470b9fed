//! A whole game, made at run time. `docs/adding-a-game.md` walks through it.

use super::{GM, PLAYERS, TestTable};
use crate::dice::{DicePool, LoadedDice};
use crate::rules::game::prelude::*;
use crate::rules::games::bundled;
use crate::table::{ConflictRequest, Form, GmRequest, Intent, Request, UndoMode};

vocabulary! { enum Word { Aim, Warmth, Throw, Hit, Miss } }

/// Roll 1d6 + Aim. On a 4 or more, the target loses a point of Warmth.
struct Snowballs {
    spec: Spec,
    fight: Fight,
}

struct Fight(ModeSpec);

impl Snowballs {
    fn new(name: &str) -> Self {
        let spec = Spec {
            stats: vec![StatSpec::rolled(Word::Aim.term(), None)],
            outcomes: vec![Outcome::new(Word::Hit, false), Outcome::new(Word::Miss, true)],
            difficulty: Difficulty::Number(FixedOrSetting::Fixed(NumberInRange(4))),
            ..Spec::new(name)
        };
        let fight = ModeSpec::new(ModeId::Combat, Pace::Individual, 1, vec![Word::Warmth.term()]);
        let buttons = vec![Word::Throw.term()];
        let initiative = Some(Word::Aim.term());
        Self { spec, fight: Fight(ModeSpec { buttons, initiative_stat: initiative, ..fight }) }
    }
}

impl Game for Snowballs {
    fn spec(&self) -> &Spec {
        &self.spec
    }

    fn modes(&self) -> Vec<&dyn Mode> {
        vec![&self.fight]
    }

    fn throw(&self, request: &RollRequest, _: &Settings, dice: &mut dyn Dice) -> Throw {
        let die = DicePool::plain(1, 6, 0, dice);
        Throw::add_up(die.working(), die.total(), &request.modifiers)
    }

    fn chances(&self, request: &RollRequest, _: RolledAgainst, _: &Settings) -> Result<Chances> {
        let die = Spread::plain(1, 6, 0)?;
        let aim = Modifier::sum_of_statistics(&request.modifiers);
        Ok(Chances::of_totals(die.adjusted(aim.into(), Modifier::flat(&request.modifiers))))
    }

    fn grade_against_number(&self, throw: &Throw, number: i64, _: &Settings) -> Grade {
        Grade::new(number, outcome(throw, number))
    }

    fn grade_against_throw(
        &self,
        throw: &Throw,
        answer: &Throw,
        _: &Settings,
        _: &mut dyn Dice,
    ) -> Grade {
        Grade::between(throw, answer, outcome(throw, answer.total))
    }

    fn grade_unopposed(&self, throw: &Throw, _: &Settings) -> Grade {
        Grade::waived(throw.total, Word::Hit.term())
    }
}

fn outcome(throw: &Throw, needed: i64) -> Term {
    if throw.total >= needed { Word::Hit.term() } else { Word::Miss.term() }
}

impl Mode for Fight {
    fn spec(&self) -> &ModeSpec {
        &self.0
    }

    fn enter(&self, _: &Sheet, _: &Settings) -> Condition {
        Condition { tracks: [(Word::Warmth.term(), 2)].into(), ..Condition::default() }
    }

    fn holds_up(&self, actor: &Actor) -> bool {
        actor.condition.track(Word::Warmth) > 0
    }

    fn order(
        &self,
        situation: &Situation,
        opening: &Opening,
        context: &mut Context,
    ) -> Result<TurnOrder> {
        initiative(situation, opening, context)
    }

    fn legal_actions(&self, situation: &Situation, id: ActorId) -> Vec<LegalAction> {
        let throw = LegalAction::plain(Word::Throw.term())
            .against(ActionNature::Aimed, situation.opponents(id));
        vec![throw, LegalAction::plain(Verb::PASS)]
    }

    fn action_request(&self, situation: &Situation, id: ActorId, _: &Action) -> RollRequest {
        let Actor { sheet, condition, .. } = &situation.cast[id];
        RollRequest::usual(vec![situation.rules.spec.stat_modifier(
            sheet,
            condition,
            &Word::Aim.term(),
        )])
    }

    fn grade_action(
        &self,
        situation: &Situation,
        declared: &DeclaredAction,
        _: &mut dyn Dice,
    ) -> Option<Grade> {
        Some(situation.rules.judge(&declared.roll.as_ref()?.throw, None, None))
    }

    fn impacts_at_once(&self, _: &Situation, declared: &DeclaredAction) -> Vec<Impact> {
        let hits = declared.grade.as_ref().is_some_and(|grade| grade.outcome.is(Word::Hit));
        if !hits {
            return Vec::new();
        }
        let chill = |&target| Impact(target, Change::Move(Word::Warmth.term(), -1));
        declared.action.targets.iter().map(chill).collect()
    }

    fn land(&self, actor: &mut Actor, changes: &[&Change]) {
        for (track, value) in &mut actor.condition.tracks {
            *value = (*value + Change::net_move(changes.iter().copied(), track)).max(0);
        }
    }

    fn score(&self, actor: &Actor) -> Value {
        let value = actor.condition.track(Word::Warmth);
        Phrase::Gauge { track: Word::Warmth.term(), value, most: 2 }.into()
    }
}

#[tokio::test]
async fn a_game_made_at_run_time_is_played_to_victory() {
    // Two dice for the order, and then one for each throw.
    let dice = LoadedDice([5, 2, 3, 3, 6].into());
    let mut table = TestTable::new(bundled().with(Snowballs::new("Snowballs")), dice).await;
    table.start("snowballs", ModeId::Combat).await;
    table.join(PLAYERS[0], "Gerda", Some("Aim 1")).await;
    table.add_npc("Yeti").await;
    table.play(GM, Request::Conflict(ConflictRequest::Begin(Opening::default()))).await;

    let input = ActionInput { action: Some("throw".into()), ..ActionInput::default() };
    let throw = || Request::Act(Form::new(Intent::Declare, input.clone()).into());
    let said = table.play(PLAYERS[0], throw()).await;
    assert!(said.contains("1d6 (3) + Aim (1) = **4** against 4: **Hit**"), "{said}");
    assert!(said.contains("Throw at Yeti: hits · Warmth −1"), "{said}");
    assert!(table.play(GM, throw()).await.contains("**Miss**"));

    // The GM's tools need nothing from the game.
    table.play(GM, Request::Gm(GmRequest::Undo(UndoMode::OnlyIfUnobstructed))).await;
    assert!(table.play(GM, throw()).await.contains("1d6 (3)"));

    let said = table.play(PLAYERS[0], throw()).await;
    assert!(said.contains("Victory for Players"), "{said}");
    assert!(table.state().await.latest_conflict().unwrap().is_over());
}

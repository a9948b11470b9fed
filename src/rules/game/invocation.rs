//! Using an ability: whether it can be used, what it costs, and what each clause changes.

use crate::rules::game::prelude::*;

/// One use of an ability, or one effect that the GM gives.
#[derive(Clone, Copy)]
pub struct Invocation<'a> {
    pub now: &'a Situation<'a>,
    pub user: ActorId,
    pub name: &'a Term,
    pub reading: &'a Reading,
    pub x: i32,
    /// What the GM gives lasts until it is taken off.
    pub is_the_gms: bool,
}

impl<'a> Invocation<'a> {
    pub fn new(
        now: &'a Situation,
        user: ActorId,
        (name, ability): (&'a Term, &'a Ability),
    ) -> Self {
        Self { now, user, name, reading: ability.reading(now.rules.spec), x: 1, is_the_gms: false }
    }

    pub fn all(now: &'a Situation, user: ActorId) -> impl Iterator<Item = Self> {
        now.cast[user].sheet.abilities.iter().map(move |it| Self::new(now, user, it))
    }

    pub fn of(now: &'a Situation, user: ActorId, action: &Action) -> Option<Self> {
        Some(Self::new(now, user, action.ability(&now.cast[user].sheet)?).with_x(action.spend))
    }

    pub fn with_x(self, x: Option<u8>) -> Self {
        Self { x: x.map_or(1, i32::from), ..self }
    }

    /// Those that do not hold, or are not known to.
    pub fn unmet(self, target: Option<ActorId>) -> Vec<&'a Requirement> {
        if self.reading.prerequisites.is_empty() {
            return Vec::new();
        }
        let (user, target) =
            (self.now.whole_condition(self.user), target.map(|it| self.now.whole_condition(it)));
        self.reading
            .prerequisites
            .iter()
            .filter(|it| !Conditions::new(self.now.rules.spec, &user, target.as_ref()).meet(it))
            .collect()
    }

    /// Why it cannot be used, on top of what is `spent`. What only the GM can judge is no bar.
    pub fn bar(self, target: Option<ActorId>, spent: &[Change]) -> Option<Remark> {
        let is_seen = |it: &&Requirement| match it {
            Requirement::Status { whom: Whom::Target, .. } => target.is_some(),
            Requirement::Wins(_) | Requirement::Unread(_) => false,
            _ => true,
        };
        let unmet = self.unmet(target).into_iter().find(is_seen).map(|it| Gloss::Needs(it.told()));
        let unpaid = || {
            (!self.can_pay(spent))
                .then(|| Gloss::CannotPay { price: self.price(), score: self.now.score(self.user) })
        };
        unmet.or_else(unpaid).map(Remark::from)
    }

    /// Nobody pays a price that would put them out, and so stop what it pays for.
    pub fn can_pay(self, spent: &[Change]) -> bool {
        let (actor, payment) = (&self.now.cast[self.user], self.payment());
        let left = |track: &Term| {
            Some(
                actor.condition.tracks.get(track)?
                    + Change::moved(spent.iter().chain(&payment), track),
            )
        };
        let survives = || {
            let mut after = actor.clone();
            self.now.mode.land(&mut after, &Vec::from_iter(spent.iter().chain(&payment)));
            self.now.mode.holds_up(&after) || !self.now.mode.holds_up(actor)
        };
        self.reading
            .costs
            .iter()
            .all(|(_, track)| left(track).is_some_and(|left| left > 0 || (left == 0 && survives())))
    }

    pub fn most_x(self) -> u8 {
        (1..=99).take_while(|&x| self.with_x(Some(x)).can_pay(&[])).last().unwrap_or(0)
    }

    pub fn spend(self) -> Spend {
        if self.reading.has_x() { Spend::X(self.most_x()) } else { Spend::Optional }
    }

    pub fn payment(self) -> Vec<Change> {
        self.reading
            .costs
            .iter()
            .map(|(by, track)| Change::Move(track.clone(), -by.at(self.x).max(0)))
            .collect()
    }

    pub fn price(self) -> Value {
        Value::all(
            self.reading.costs.iter().map(|(by, track)| Gloss::Amount {
                amount: by.at(self.x).into(),
                of: track.clone(),
            }),
        )
    }

    /// What a clause does to whoever it falls on. What belongs to a blow or a block is the game's.
    pub fn change(self, clause: &Clause) -> Option<Change> {
        let (now, size) = (self.now, |it: &Magnitude| it.at(self.x));
        let lasting = |rounds| {
            if self.is_the_gms || now.is_individual() {
                now.after(rounds)
            } else {
                now.after_turn(rounds)
            }
        };
        let timed = clause.rounds.map(|it| lasting(size(&it).unsigned_abs()));
        let as_given = if self.is_the_gms { Until::Removed } else { lasting(1) };
        let gain = |what, usually| {
            let effect = Effect::new(what, self.name.clone(), timed.unwrap_or(usually));
            Change::Gain(effect.spelled_for(now.rules.spec))
        };
        Some(match &clause.deed {
            Deed::Deal(amount, kind) => {
                let (amount, piercing) = (size(amount).max(0), self.reading.mods.piercing);
                Change::Damage(Damage { amount, kind: kind.clone(), piercing, ..Damage::default() })
            }
            Deed::Extra(_) | Deed::Block(_) if !self.is_the_gms => return None,
            Deed::Extra(amount) | Deed::NextBlow(amount) => {
                gain(What::Valued(Shared::ExtraDamage.term(), size(amount)), Until::Removed)
            }
            Deed::Heal(amount, track) => Change::Heal(track.clone(), size(amount)),
            Deed::Give(Status { name, lasts, .. }, value, against) => {
                let what = match (value, against.as_ref().map(|it| now.cast.find(it))) {
                    (_, Some(Err(_))) => return Some(self.left_to_the_gm(clause)),
                    (_, Some(Ok(other))) => What::Against(name.clone(), other, now.name_of(other)),
                    (Some(value), _) => What::Valued(name.clone(), size(value)),
                    (None, None) => What::Named(name.clone()),
                };
                gain(
                    what,
                    match *lasts {
                        Lasts::AsGiven => as_given,
                        // It would otherwise end as it landed, where the bearer's turn is next.
                        Lasts::Until(Until::NextTurn) if !self.is_the_gms => lasting(1),
                        Lasts::ARound => lasting(1),
                        Lasts::Until(until) => until,
                        Lasts::Counted => Until::Removed,
                    },
                )
            }
            Deed::Cure(status) => Change::Cure(status.clone()),
            Deed::Shift(by, stat) => gain(What::Stat(stat.clone(), size(by)), as_given),
            Deed::Mods(mods, Coverage::Statistic(stat)) => {
                gain(What::ModsWith(*mods, stat.clone()), as_given)
            }
            Deed::Mods(mods, Coverage::Rolls(rolls)) => gain(What::Mods(*mods, *rolls), as_given),
            Deed::Mods(mods, Coverage::Unsaid)
                if timed.is_some()
                    || (now.rules.spec.lexicon.unsaid_modifiers == UnsaidModifiers::ForARound
                        && !self.is_the_gms) =>
            {
                gain(What::Mods(*mods, Rolls::All), as_given)
            }
            Deed::Mods(mods, _) => gain(What::Mods(*mods, Rolls::Actions), Until::NextAction),
            Deed::Block(_) | Deed::Unread(_) => self.left_to_the_gm(clause),
        })
    }

    pub fn left_to_the_gm(self, clause: &Clause) -> Change {
        Change::Unread(self.now.secret_of(self.user, clause.told(self.now.rules.spec)))
    }

    /// Where it is `opposed`, what helps goes to its user, and the rest to its targets.
    pub fn share_out(self, plan: &mut Plan, is_opposed: bool) {
        let cast = &self.now.cast;
        for (clause, change) in
            self.reading.clauses.iter().filter_map(|it| Some((it, self.change(it)?)))
        {
            let is_kept = is_opposed && !clause.harms() && !clause.is_unread();
            match clause.whom.filter(|_| !clause.is_unread()) {
                Some(Whom::Team) => plan.also.extend(
                    cast.members(cast[self.user].team)
                        .filter(|it| !it.1.is_an_object)
                        .map(|(mate, _)| Impact(mate, change.clone())),
                ),
                Some(Whom::User) => plan.also.push(Impact(self.user, change)),
                None if is_kept => plan.also.push(Impact(self.user, change)),
                Some(Whom::Target) | None => plan.bestows.push(change),
            }
        }
    }

    /// Whether its targets answer it.
    pub fn is_opposed(self, targets: &[ActorId]) -> bool {
        let Self { now, reading, user, .. } = self;
        let is_aimed = targets.iter().any(|&it| !now.cast.allies(user, it));
        let is_for_others = !targets.contains(&user);
        (reading.is_resisted && is_for_others)
            || (now.rules.spec.lexicon.opposed_abilities == OpposedAbilities::AllAgainstOpponents
                && (is_aimed || reading.is_hostile()))
    }

    /// Checks it, and adds to an action's plan what it costs and does. Returns a few words on that.
    pub fn plan(self, action: &mut Action) -> Result<Vec<Value>> {
        let Self { now, user, reading, .. } = self;
        let Action { targets, plan, verb, .. } = action;
        let each = Vec::from_iter(
            targets.iter().copied().map(Some).chain(targets.is_empty().then_some(None)),
        );
        if let Some(why) = each.iter().find_map(|&target| self.bar(target, &plan.sure)) {
            return Err(Refusal::Barred {
                name: now.name_of(user),
                verb: Verb::Ability(self.name.clone()),
                why,
            });
        }
        require_at_most(reading.targets.unwrap_or(MOST_ACTORS), verb, targets)?;
        for (&other, range) in
            targets.iter().filter(|it| **it != user).zip(reading.range.iter().cycle())
        {
            now.require_reach(
                user,
                other,
                (range / now.spec().metres_a_square.unwrap_or(1)).max(1),
            )?;
        }
        plan.sure.extend(self.payment());
        plan.modifiers
            .extend(Modifier::any(self.name.clone(), Mods { piercing: 0, ..reading.mods }));
        let is_a_contest = reading.is_hostile() || reading.clauses.iter().any(Clause::is_unread);
        self.share_out(plan, is_a_contest && self.is_opposed(targets));
        let is_unseen =
            |it: &&Requirement| matches!(it, Requirement::Unread(_) | Requirement::Wins(_));
        let unseen =
            Value::all(self.unmet(None).into_iter().filter(is_unseen).map(Requirement::told));
        plan.needs_a_ruling = !unseen.is_nothing();
        let is_open = !now.is_hidden(user);
        let price = (!reading.costs.is_empty() && is_open).then(|| Gloss::For(self.price()));
        let proviso = plan
            .needs_a_ruling
            .then(|| Gloss::GmAllows(if is_open { unseen } else { Value::default() }));
        Ok(price.into_iter().chain(proviso).map(Value::from).collect())
    }
}

pub fn require_at_most(most: usize, verb: &Verb, targets: &[ActorId]) -> Result {
    if targets.len() > most {
        Err(Refusal::TooManyTargets { verb: verb.clone(), most })
    } else {
        Ok(())
    }
}

/// What uses up the extra damage that waits for a character's next attack.
pub fn use_extra_damage(condition: &Condition) -> Vec<Change> {
    condition.shed(|what| what.name().is_some_and(|name| name.is(Shared::ExtraDamage)))
}

impl Plan {
    /// How much of it this attack has used.
    pub fn extra_damage(&self) -> i32 {
        let used = self.sure.iter().map(|change| match change {
            Change::Lose(Effect { what: What::Valued(name, extra), .. })
                if name.is(Shared::ExtraDamage) =>
            {
                *extra
            }
            _ => 0,
        });
        used.sum()
    }
}

impl Situation<'_> {
    /// What some changes come to for the character whom they reach.
    pub fn deliver(&self, on: ActorId, changes: impl IntoIterator<Item = Change>) -> Vec<Impact> {
        let Actor { condition, .. } = &self.cast[on];
        let playable = changes.into_iter().map(|change| match change {
            Change::Heal(track, by) if !condition.tracks.contains_key(&track) => Change::Unread(
                Gloss::Heals { amount: by.abs().into(), track, is_lost: by < 0 }.into(),
            ),
            Change::Damage(it) if self.mode.harm(&self.cast[on]).is_none() => {
                Change::Unread(Gloss::Deals { amount: it.amount.into(), kind: it.kind }.into())
            }
            other => other,
        });
        let received =
            self.mode.receive(self, on, playable.collect()).into_iter().flat_map(|change| {
                match change {
                    Change::Heal(track, by) => vec![Change::Move(track, by)],
                    Change::Cure(name) => {
                        let mut implied = self.mode.implied(self, on, condition).into_iter();
                        let lifted = implied
                            .find(|it| it.effect.what.name() == Some(&name))
                            .map(|it| it.lifted_by);
                        [
                            condition.shed(|what| what.name() == Some(&name)),
                            lifted.unwrap_or_default(),
                        ]
                        .concat()
                    }
                    other => vec![other],
                }
            });
        Impact::all(on, received)
    }

    /// What an action that has worked gives besides, once however many its targets.
    pub fn deliver_the_rest(&self, plan: &Plan) -> Vec<Impact> {
        plan.also
            .iter()
            .flat_map(|Impact(on, change)| self.deliver(*on, [change.clone()]))
            .collect()
    }

    /// All that a plan gives, where nobody opposes it.
    pub fn deliver_all(&self, plan: &Plan, targets: &[ActorId]) -> Vec<Impact> {
        let given = targets.iter().flat_map(|&on| self.deliver(on, plan.bestows.clone()));
        given.chain(self.deliver_the_rest(plan)).collect()
    }

    /// The same, for one target who has failed to resist.
    pub fn deliver_on_a_win(&self, declared: &DeclaredAction, exchange: &Exchange) -> Vec<Impact> {
        let given = self.deliver(exchange.target, declared.action.plan.bestows.clone());
        [given, self.spoils(declared, exchange)].concat()
    }

    /// The user's own share comes with their first win.
    pub fn spoils(&self, declared: &DeclaredAction, exchange: &Exchange) -> Vec<Impact> {
        let is_won = |it: &Exchange| {
            it.grade.as_ref().is_some_and(|it| !self.rules.spec.is_failure(&it.outcome))
        };
        let is_first =
            !declared.exchanges.iter().any(|it| it.target != exchange.target && is_won(it));
        if is_first { self.deliver_the_rest(&declared.action.plan) } else { Vec::new() }
    }
}

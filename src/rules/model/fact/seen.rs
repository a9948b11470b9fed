//! What each audience may see. Secrets are taken out here and nowhere else.

use std::borrow::Cow;

use crate::ids::UserId;
use crate::rules::model::*;
use crate::text::Typed;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Audience {
    Table,
    Player(UserId),
    /// A GM who is looking at what is in play now.
    Gm,
    /// A GM who is looking back, perhaps to before their own line of GMs began.
    GmOf(UserId, Tenure),
}

/// With one audience's secrets gone. Only an [`Audience`] can make one.
#[derive(Debug)]
pub struct Seen<T>(T);

impl<T> Seen<T> {
    pub fn into_inner(self) -> T {
        self.0
    }
}

impl Audience {
    pub fn entry(self, entry: &Entry) -> Seen<Cow<'_, Fact>> {
        if !self.knows_of(entry) {
            return Seen(Cow::Owned(Notice::OnlyForTheGm.into()));
        }
        let mut fact = Cow::Borrowed(&entry.fact);
        if entry.is_secret() {
            let sight = if self.sees_all_of(entry) { Self::Gm } else { self };
            Filter { sight: Some(sight), found: false }.fact(fact.to_mut());
        }
        Seen(fact)
    }

    pub fn summary(self, mut summary: Summary) -> Seen<Summary> {
        if self != Self::Gm {
            std::mem::take(&mut summary.lurkers).hide_in_summary(&mut summary);
        }
        let mut filter = Filter { sight: Some(self), found: false };
        summary.story.iter_mut().for_each(|fact| filter.fact(fact));
        summary.waiting.iter_mut().for_each(|landing| filter.landing(landing));
        summary.sections.iter_mut().for_each(|section| filter.value(&mut section.heading));
        let lines = summary.sections.iter_mut().map(|section| &mut section.lines);
        lines.chain(&mut summary.effects).for_each(|lines| filter.values(lines));
        Seen(summary)
    }

    /// Whether nothing of an entry is kept from this audience.
    pub fn sees_all_of(self, entry: &Entry) -> bool {
        entry.secret.as_ref().is_none_or(|secret| self.is_among(&secret.readers, secret.tenure))
    }

    /// Whether this audience may know a secret that these GMs keep.
    pub fn shares_with(self, keepers: &Keepers) -> bool {
        self.is_among(&keepers.gms, keepers.tenure)
    }

    fn is_among(self, gms: &[UserId], their_tenure: Tenure) -> bool {
        match self {
            Self::Table => false,
            Self::Player(user) => gms.contains(&user),
            Self::GmOf(user, tenure) => tenure == their_tenure || gms.contains(&user),
            Self::Gm => true,
        }
    }

    /// The one person, where it matters who that is.
    fn user(self) -> Option<UserId> {
        match self {
            Self::Player(user) | Self::GmOf(user, _) => Some(user),
            Self::Table | Self::Gm => None,
        }
    }

    /// Whether this audience may know that there is such an entry.
    pub fn knows_of(self, entry: &Entry) -> bool {
        let is_private = entry.is_private || matches!(entry.fact, Fact::Private(_));
        !is_private || self.sees_all_of(entry)
    }

    /// Whether this audience may read more of an entry than the table does.
    pub fn is_in_on(self, entry: &Entry) -> bool {
        entry.is_secret() && (self.sees_all_of(entry) || self.confided_in(&entry.fact))
    }

    /// Whether it is their own secret, or was whispered to them.
    fn confided_in(self, fact: &Fact) -> bool {
        let Some(user) = self.user() else { return false };
        match fact {
            Fact::Spoken(it) => it.words.by == user || it.hearers().contains(&user),
            Fact::Rolled(it) => it.secret_of == Some(user) || it.hearers.contains(&user),
            Fact::Text(.., roller) => roller.as_ref().is_some_and(|(it, _)| *it == user),
            _ => false,
        }
    }

    /// A roll's dice and totals, for those who may know them all.
    pub fn roll_of(self, entry: &Entry) -> Option<&Rolled> {
        entry.roll.as_ref().filter(|_| self.sees_all_of(entry))
    }

    /// An NPC's sheet is for its owner, and for the GM of a conflict that it is in.
    pub fn sees(self, sheet: &Sheet) -> bool {
        !sheet.npc || self == Self::Gm || self.user() == Some(sheet.owner)
    }

    /// The sheet, or an ordinary one in place of a sheet that is not theirs to see.
    pub fn assume(self, sheet: &Sheet) -> Sheet {
        let blank = Sheet::new(sheet.owner, sheet.name.clone(), sheet.system.clone(), true);
        if self.sees(sheet) { sheet.clone() } else { Sheet { id: sheet.id, ..blank } }
    }

    pub fn caveat(self, sheet: &Sheet) -> Option<Value> {
        (!self.sees(sheet)).then(|| Phrase::ForABlankSheet(sheet.name.clone()).into())
    }
}

pub(super) fn has_a_secret(fact: &mut Fact) -> bool {
    let mut filter = Filter { sight: None, found: false };
    filter.fact(fact);
    filter.found
}

/// Lifts each mark of secrecy for the GM. For anyone else it leaves the mark, and empties what
/// is behind it. `report` shows nothing that is still marked, so a field missed here leaks nothing.
struct Filter {
    /// `None` only looks.
    sight: Option<Audience>,
    found: bool,
}

impl Filter {
    /// Whether what this marks must go.
    fn withholds(&mut self, is_hidden: &mut bool) -> bool {
        self.found |= *is_hidden;
        *is_hidden &= self.sight != Some(Audience::Gm);
        *is_hidden && self.sight.is_some()
    }

    fn fact(&mut self, fact: &mut Fact) {
        let is_confided = self.sight.is_some_and(|it| it.confided_in(fact));
        match fact {
            Fact::Spoken(it) => {
                it.is_secret &= !is_confided;
                if self.withholds(&mut it.is_secret) {
                    it.words.text = Typed::default();
                }
            }
            Fact::Declared(.., action) => self.action(action),
            Fact::Acted(it) | Fact::Answered(it, ..) => {
                it.action.iter_mut().for_each(|action| self.action(action));
                it.roll.iter_mut().for_each(|roll| self.throw(&mut roll.throw));
                it.grade.iter_mut().for_each(|grade| self.grade(grade));
                it.landed.iter_mut().chain(&mut it.waiting).for_each(|it| self.landing(it));
                self.values(&mut it.after);
            }
            Fact::Rolled(roll) => {
                let roller = roll.secret_of.filter(|_| !is_confided);
                if let Some(user) = roller.filter(|_| self.withholds(&mut true)) {
                    return *fact = Notice::RollsInSecret { roll: roll.number, user }.into();
                }
                roll.secret_of.take_if(|_| self.sight.is_some());
                for (throw, grade) in &mut roll.throws {
                    self.throw(throw);
                    grade.iter_mut().for_each(|grade| self.grade(grade));
                }
                self.values(&mut roll.after);
            }
            Fact::Landed(landings) => landings.iter_mut().for_each(|it| self.landing(it)),
            Fact::TurnEnded(_, story, effects) => {
                story.iter_mut().for_each(|fact| self.fact(fact));
                self.values(effects);
            }
            Fact::Private(remark) => match self.withholds(&mut true) {
                true => *fact = Notice::OnlyForTheGm.into(),
                false if self.sight.is_some() => *fact = Fact::Notice(remark.clone()),
                false => {}
            },
            // It holds only what the table saw.
            Fact::Undone(..) => {}
            Fact::Notice(Remark(_, values)) | Fact::Aside(Remark(_, values)) => self.values(values),
            Fact::Text(open, whole, roller) => {
                self.found |= whole.is_some();
                let Some(sight) = self.sight else { return };
                let own = roller.take().filter(|(user, _)| sight.user() == Some(*user));
                let shown =
                    whole.take().filter(|_| sight == Audience::Gm).or(own.map(|(_, text)| text));
                shown.into_iter().for_each(|text| *open = text);
            }
        }
    }

    fn action(&mut self, action: &mut Told) {
        self.value(&mut action.numbers);
        self.values(&mut action.course);
    }

    fn values(&mut self, values: &mut [Value]) {
        values.iter_mut().for_each(|value| self.value(value));
    }

    fn value(&mut self, value: &mut Value) {
        match value {
            Value::Secret(inner) if self.withholds(&mut true) => {
                inner[0] = Value::default();
                self.value(&mut inner[1]);
            }
            Value::Secret(inner) if self.sight.is_some() => {
                *value = std::mem::take(&mut inner[0]);
                self.value(value);
            }
            Value::Remark(Remark(_, values)) | Value::List(values) => self.values(values),
            Value::Action(action) => self.action(action),
            Value::Throw(throw) => self.throw(throw),
            Value::Grade(grade) => self.grade(grade),
            _ => {}
        }
    }

    fn throw(&mut self, throw: &mut Throw) {
        if self.withholds(&mut throw.is_hidden) {
            *throw = Throw { is_hidden: true, ..Throw::default() };
        }
    }

    fn grade(&mut self, grade: &mut Grade) {
        if self.withholds(&mut grade.is_hidden) {
            let opposed = grade.opposed.map(|_| 0);
            // It keeps what its game has said may be shown.
            let how = if let Value::Secret(both) = &grade.how {
                both[1].clone()
            } else {
                Value::default()
            };
            let how = Value::Secret(Box::new([Value::default(), how]));
            *grade =
                Grade { opposed, how, is_hidden: true, ..Grade::new(0, grade.outcome.clone()) };
        }
        self.value(&mut grade.how);
    }

    fn landing(&mut self, Landing { changes, is_hidden, .. }: &mut Landing) {
        for change in changes.iter_mut() {
            if let Change::Unread(what) = change {
                self.value(what);
            }
        }
        if !self.withholds(is_hidden) {
            return;
        }
        for change in changes {
            match change {
                Change::Move(_, by) => *by = by.signum(),
                Change::Damage(it) => {
                    // All of it, part of it, or none.
                    it.through = it
                        .through
                        .map(|left| if left >= it.amount { it.amount } else { left.min(1) });
                    (it.armour, it.blocked, it.absorb) = (0, 0, 0);
                }
                _ => {}
            }
        }
    }
}

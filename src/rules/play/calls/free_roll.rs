//! `/roll` when nothing is owed: any dice, or the game's own roll.

use std::cell::RefCell;

use super::{Roller, rolls_out_of_sight, world_line};
use crate::dice::{Notation, Working};
use crate::rules::game::prelude::*;

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct FreeRoll {
    pub dice: Option<Typed>,
    pub stat: Option<Typed>,
    pub mods: Option<Typed>,
    pub against: Option<i64>,
    pub label: Option<Authored>,
    pub secret: bool,
    /// It stands in prose, which was whispered to these if it is secret.
    pub inline: Option<Vec<UserId>>,
}

/// Who makes a free roll.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Thrower {
    pub user: UserId,
    /// The table's.
    pub game: GameId,
    pub sheet: Option<Sheet>,
    /// Their rolls are no steps of play, and so use up no help.
    pub is_an_onlooker: bool,
    pub is_a_gm: bool,
}

/// A roll that has been read, and not yet thrown.
pub struct Readied<'a> {
    pub rules: Rules<'a>,
    /// The character whose roll it is, if it is the game's own.
    pub roller: Option<Roller<'a>>,
    /// For typed dice, its modifiers are already part of the notation.
    pub request: RollRequest,
    /// `None` for the game's own roll.
    pub notation: Option<Notation>,
    /// The dice that `mods` adds to the game's own roll.
    pub more_dice: Option<Notation>,
    pub notes: Vec<Value>,
    /// The saved rolls that it names.
    pub saved: Vec<Term>,
}

impl Readied<'_> {
    /// How many dice were typed for it. A roll with none counts as one, since it is logged too.
    pub fn typed_dice(&self) -> usize {
        let typed = self.notation.iter().chain(&self.more_dice);
        typed.map(Notation::usual_dice).sum::<usize>().max(1)
    }
}

impl FreeRoll {
    /// Whether the roll can draw on a sheet, which most typed dice do not.
    pub fn may_need_a_sheet(&self) -> bool {
        self.stat.is_some()
            || self.dice.as_ref().is_none_or(|d| Notation::plain(d.as_str()).is_err())
    }

    fn is_a_skill_roll(&self) -> bool {
        self.dice.is_none() || self.stat.is_some()
    }

    fn showing(&self) -> Showing {
        match &self.inline {
            _ if self.secret => Showing::Unseen,
            Some(_) => Showing::Inline,
            None => Showing::Plain,
        }
    }

    pub fn is_graded(&self) -> bool {
        self.against.is_some() || self.is_a_skill_roll()
    }

    /// It takes from `state` any help that was waiting for it.
    pub fn ready<'a>(
        &self,
        state: &mut State,
        by: &'a Thrower,
        house: House<'a>,
    ) -> Result<Readied<'a>> {
        let roller = by.sheet.as_ref().map(|sheet| Roller::new(state, house, sheet)).transpose()?;
        let table = house.rules(&by.game)?;
        let find = |typed: &Typed, untrained| {
            let rules = roller.as_ref().map_or(table, |it| it.rules);
            let name = rules.find_rolled(by.sheet.as_ref().as_slice(), typed, untrained)?;
            Result::<_>::Ok((roller.as_ref().ok_or(Refusal::NoSheet)?.statistic(Some(&name)), name))
        };
        let (added, stat) = self.stat.as_ref().map(|typed| find(typed, true)).transpose()?.unzip();
        let rules = roller.as_ref().filter(|_| stat.is_some()).map_or(table, |it| it.rules);
        let (mods, more_dice) = self.mods.as_ref().map(Mods::take_dice).transpose()?.unzip();
        let more_dice = more_dice.filter(|it| !it.is_empty());
        let mut stated = Modifier::stated(mods.as_ref(), rules.spec)?;
        let helped = roller.as_ref().filter(|_| self.is_a_skill_roll() && !by.is_an_onlooker);
        stated.extend(helped.into_iter().flat_map(|it| it.take_help(state, stat.as_ref())));
        let added = added.unwrap_or_default();
        let Some(typed) = &self.dice else {
            let roller = roller.filter(|it| it.rules.spec.id == rules.spec.id);
            let mut request =
                roller.as_ref().map(|it| it.request(stat.as_ref())).unwrap_or_default();
            request.modifiers.extend(stated);
            request.against = self.against;
            return Ok(Readied {
                rules,
                roller,
                request,
                notation: None,
                more_dice: more_dice.map(|it| Notation::plain(&it)).transpose()?,
                notes: Vec::new(),
                saved: Vec::new(),
            });
        };

        let (typed, saved) = &by
            .sheet
            .as_ref()
            .map_or((typed.clone(), Vec::new()), |it| it.rolls.written_out(typed));
        let unknown = RefCell::new(None);
        let parsed = Notation::parse(typed, &|typed| match find(typed, false) {
            Ok((added, name)) => Ok((name.as_str().into(), Modifier::statistics(&added).into())),
            Err(why) => {
                unknown.replace(Some(why));
                Err(String::new())
            }
        });
        let mut notation = parsed.map_err(|error| match (&error, unknown.take()) {
            (DiceError::Unreadable { advice, .. }, Some(why)) if advice.is_empty() => {
                Refusal::InDice { dice: error.into(), why: why.into() }
            }
            _ => error.into(),
        })?;
        if let Some(reason) =
            stated.iter().find(|it| it.origin != Origin::Stated && rules.spec.renames_advantage)
        {
            return Err(Refusal::OnlyOwnRoll(
                rules.spec.spell_mods(Modifier::net(std::slice::from_ref(reason))),
            ));
        }
        notation.modify(Modifier::net(&stated))?;
        more_dice.iter().try_for_each(|it| notation.add_dice(it))?;
        stat.into_iter()
            .for_each(|it| notation.add(it.as_str().into(), Modifier::statistics(&added).into()));
        let cap = rules.spec.advantage_cap.as_ref().map(|cap| rules.settings.get(cap).0);
        let capped = cap.filter(|&cap| notation.cap_advantage(cap)).map(Phrase::AdvantageCapped);
        let doubts = notation.doubts.iter().map(|it| Value::Finished(it.to_string()));
        let mut notes = Vec::from_iter(capped.map(Value::from).into_iter().chain(doubts));
        let like = rules
            .spec
            .typed_like_its_own
            .iter()
            .filter(|(dice, _)| fold(typed.as_str()).starts_with(dice.as_str()));
        notes.extend(like.map(|(_, difference)| difference.clone().into()));
        Ok(Readied {
            rules,
            roller: None,
            request: RollRequest { against: self.against, ..RollRequest::usual(stated) },
            notation: Some(notation),
            more_dice: None,
            notes,
            saved: saved.clone(),
        })
    }
}

pub fn roll_freely(state: &mut State, roll: &FreeRoll, by: &Thrower, cx: &mut Context) -> Result {
    let label = Authored::checked(roll.label.as_ref())?;
    let Readied { rules, roller, mut request, mut notation, more_dice, notes: mut after, saved } =
        roll.ready(state, by, cx.house)?;
    let is_hidden =
        by.sheet.as_ref().is_some_and(|sheet| rolls_out_of_sight(state, cx.house, sheet));
    let throw = |dice: &mut dyn Dice, Amendment { mods, ruled }: &Amendment| {
        request.modifiers.extend(Modifier::ruling(*mods));
        let plain = Throw { sources: Value::commas(&request.modifiers), ..Throw::default() };
        let typed =
            |working: Working, total| Throw { working: working.into(), total, ..plain.clone() };
        let throws = match &mut notation {
            None => {
                let mut own = rules.game.throw(&request, rules.settings, dice);
                if let Some(why) = own.fault {
                    return Err(Refusal::because(why));
                }
                for more in
                    more_dice.iter().map(|it| it.roll(dice)).next().transpose()?.unwrap_or_default()
                {
                    own.working = Phrase::Sum {
                        dice: own.working,
                        statistics: more.working().into(),
                        flat: Value::default(),
                    }
                    .into();
                    own.total += more.total;
                }
                vec![own]
            }
            Some(notation) => {
                notation.modify(*mods)?;
                notation.roll(dice)?.iter().map(|it| typed(it.working(), it.total)).collect()
            }
        };
        let world =
            roll.is_graded().then(|| rules.throw_for_the_world(request.against, dice)).flatten();
        // The second roll of `d20; 2d6` is damage, as a rule, and has no outcome.
        let graded =
            if roll.is_graded() { notation.as_ref().map_or(1, Notation::repeats) } else { 0 };
        let judged = throws.into_iter().enumerate().map(|(at, throw)| {
            let throw = Throw { is_hidden, ..throw };
            let grade = (at < graded).then(|| rules.judge(&throw, request.against, world.as_ref()));
            (throw.for_the_log(), grade.map(|it| it.overruled(ruled)))
        });
        Result::<_>::Ok((Vec::from_iter(judged), world, ruled.clone()))
    };
    let occasion = match by.sheet.as_ref().filter(|_| roll.is_a_skill_roll() && !by.is_an_onlooker)
    {
        Some(sheet) => Occasion::aside(Some(sheet.id), Purpose::Called),
        None => Occasion::aside(None, Purpose::Loose(by.user.fingerprint())),
    };
    let occasion = Occasion { showing: roll.showing(), ..occasion };
    let (made, number, faces) = cx.throw_numbered(occasion, &[], throw);
    let (throws, world, ruled) = made?;
    if ruled.is_some() && !roll.is_graded() {
        return Err(Refusal::NoOutcome(number));
    }
    let comment = notation.and_then(|it| it.label).map(|text| Authored { by: by.user, text });
    let name = by.sheet.as_ref().map(|sheet| sheet.name.clone());
    let labels =
        saved.into_iter().map(Value::from).chain(label.into_iter().chain(comment).map(Value::from));
    let heading = Phrase::Roller { name, user: by.user, labels: Value::all(labels) }.into();
    // The table could not otherwise tell this from a roll against the GM's own number.
    after.extend(
        roll.against
            .filter(|_| world.is_some() && !by.is_a_gm)
            .map(|it| Phrase::OwnNumber(it).into()),
    );
    after.extend(Some(world_line(world)).filter(|line| !line.is_nothing()));
    let secret_of = roll.secret.then_some(by.user);
    let (is_inline, hearers) = (roll.inline.is_some(), roll.inline.clone().unwrap_or_default());
    let told = SideRoll {
        number,
        heading,
        throws: throws.clone(),
        after,
        secret_of,
        is_inline,
        is_a_spoiler: false,
        hearers,
    };
    let each = throws.iter().map(|(throw, grade)| (throw, grade.as_ref()));
    let entry = Entry::new(Fact::Rolled(Box::new(told))).rolled(number, &faces, each);
    cx.log(by.sheet.iter().filter(|_| !roll.secret).fold(entry, Entry::about));
    let own = roller.filter(|_| !by.is_an_onlooker).zip(throws.into_iter().next());
    own.map_or(Ok(()), |(roller, (throw, _))| {
        roller.bear(state, &Roll { number, faces, modifiers: request.modifiers, throw, ruled }, cx)
    })
}

/// Saves dice on a sheet, in place of any of that name.
pub fn save_roll(sheet: &mut Sheet, name: &Name, dice: Option<Typed>, house: House) -> Result {
    let (typed, rules) = (Typed::from(name.as_str()), house.rules(&sheet.system)?);
    let is_a_statistic =
        rules.find_rolled(&[sheet], &typed, false).is_ok_and(|it| same(it.as_str(), name.as_str()))
            || rules.spec.rolled().any(|it| it.is_called(name.as_str()));
    if is_a_statistic || !SavedRolls::can_be_called(name) {
        return Err(Refusal::RollNameTaken(name.clone()));
    }
    // Written out now, so that no saved roll ever leads to another.
    let (dice, _) = sheet.rolls.written_out(&dice.ok_or(Refusal::NoDiceToSave)?);
    let bare = Some(Sheet { rolls: SavedRolls::default(), ..sheet.clone() });
    let by = Thrower {
        user: sheet.owner,
        game: sheet.system.clone(),
        sheet: bare,
        is_an_onlooker: true,
        is_a_gm: false,
    };
    FreeRoll { dice: Some(dice.clone()), ..FreeRoll::default() }.ready(
        &mut State::default(),
        &by,
        house,
    )?;
    sheet.rolls.0.retain(|other, _| !same(other.as_str(), name.as_str()));
    if sheet.rolls.0.len() >= SavedRolls::MOST {
        return Err(Refusal::TooManySaved(SavedRolls::MOST));
    }
    sheet.rolls.0.insert(Term::named(name), dice);
    Ok(())
}

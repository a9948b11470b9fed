//! What each audience may see. Secrets are removed here and nowhere else.

use crate::ids::UserId;
use crate::rules::model::{
    Conflict, Entry, Panel, Refusal, Rolled, Settings, Sheet, Stage, State, Summary, What, unveil,
};
use crate::text::{Minus, signed};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    Table,
    Player(UserId),
    Gm,
}

impl Audience {
    /// What this audience may read of an entry beyond what the table does.
    pub fn secret_of(self, entry: &Entry) -> Option<&str> {
        let secret = entry.secret.as_ref()?;
        match (self, &secret.roller) {
            (Self::Gm, _) => Some(&secret.text),
            (Self::Player(user), _) if secret.readers.contains(&user) => Some(&secret.text),
            (Self::Player(user), Some((roller, text))) if user == *roller => Some(text),
            _ => None,
        }
    }

    /// Whether nothing of an entry is kept from this audience.
    pub fn sees_all_of(self, entry: &Entry) -> bool {
        entry.secret.as_ref().is_none_or(|secret| {
            self == Self::Gm || secret.readers.iter().any(|&user| self == Self::Player(user))
        })
    }

    /// A roll's dice and totals, for those who may know them all.
    pub fn roll_of(self, entry: &Entry) -> Option<&Rolled> {
        entry.roll.as_ref().filter(|_| self.sees_all_of(entry))
    }

    pub fn read(self, entry: &Entry) -> &str {
        self.secret_of(entry).unwrap_or(&entry.text)
    }

    /// A line that holds nothing but secrets is left out.
    pub fn summary(self, mut summary: Summary) -> Summary {
        let panels = summary.panels.iter_mut().map(|panel| &mut panel.lines);
        for lines in panels.chain([&mut summary.story]) {
            lines.iter_mut().for_each(|line| *line = unveil(line, self == Self::Gm));
            lines.retain(|line| !line.is_empty());
        }
        summary
    }

    /// An NPC's sheet is for its owner, and for the GM of a conflict that it is in.
    pub fn sees(self, sheet: &Sheet) -> bool {
        !sheet.npc || self == Self::Gm || self == Self::Player(sheet.owner)
    }

    /// The sheet, or an ordinary one in place of a sheet that is not theirs to see.
    pub fn assume(self, sheet: &Sheet) -> Sheet {
        let ordinary = || Sheet {
            id: sheet.id,
            ..Sheet::new(sheet.owner, sheet.name.clone(), sheet.system, true)
        };
        if self.sees(sheet) { sheet.clone() } else { ordinary() }
    }

    pub fn caveat(self, sheet: &Sheet) -> Option<String> {
        (!self.sees(sheet)).then(|| {
            format!("Only the GM knows {}'s sheet, so these odds are for a blank one.", sheet.name)
        })
    }

    pub fn sheet(self, sheet: &Sheet) -> Vec<Panel> {
        if !self.sees(sheet) {
            return vec![Panel::wide("Statistics", vec!["Known only to the GM.".to_owned()])];
        }
        let group = |rolled: bool| {
            let specs = sheet.system.stats().iter().filter(|spec| spec.rolled == rolled);
            let shown = specs.filter_map(|spec| {
                let value = sheet.stats.get(&spec.name).or(spec.default)?;
                let value = if rolled { signed(value) } else { Minus(value.into()).to_string() };
                Some(format!("{} {value}", spec.name))
            });
            shown.collect::<Vec<_>>().join(" · ")
        };
        let lines = [group(true), group(false)]
            .into_iter()
            .chain(sheet.system.describe_stats(&sheet.stats))
            .filter(|line| !line.is_empty());
        let items = sheet.items().into_iter().map(|(name, told)| format!("**{name}**: {told}"));
        let harm = sheet.harm.iter().map(|(track, amount)| format!("{track}: {amount}"));
        let panels = [
            ("Statistics", lines.collect()),
            ("Weapons and abilities", items.collect()),
            ("Unhealed", harm.collect()),
        ];
        panels.into_iter().map(|(heading, lines)| Panel::wide(heading, lines)).collect()
    }
}

impl State {
    /// The latest conflict as it stands, with this turn so far.
    pub fn status(&self, settings: &Settings) -> Result<Summary, Refusal> {
        Ok(self.conflict.as_ref().ok_or(Refusal::NoConflict)?.status(settings))
    }

    pub fn scoreboard(&self, settings: &Settings) -> Result<Summary, Refusal> {
        Ok(self.conflict.as_ref().ok_or(Refusal::NoConflict)?.scoreboard(settings))
    }
}

impl Conflict {
    /// A copy to reckon odds from, with no number in it that the audience may not know.
    pub fn known_to(&self, audience: Audience, settings: &Settings) -> Self {
        let mut known = self.clone();
        known.forget_the_ledger();
        for (id, actor) in
            self.cast.everyone_ever().filter(|(_, actor)| !audience.sees(&actor.sheet))
        {
            known.cast[id].sheet = audience.assume(&actor.sheet);
            if actor.sheet.rolls_in_secret(settings) {
                known.cast[id]
                    .condition
                    .effects
                    .retain(|effect| matches!(effect.what, What::Named(_)));
            }
            for declared in known.turn.actions.iter_mut().filter(|declared| declared.actor == id) {
                declared.roll.take_if(|roll| roll.throw.is_hidden);
                (declared.action.plan, declared.action.stated, declared.modifiers) =
                    Default::default();
                declared.stage =
                    if declared.roll.is_some() { declared.stage } else { Stage::Declared };
            }
        }
        known
    }
}

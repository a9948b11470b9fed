//! Syntax tree → what it will do, in a few words.

use super::notation::{Die, End, Expr, Group, Notation, Step};
use crate::text::Minus;

impl Notation {
    /// Raw text.
    pub fn in_words(&self) -> String {
        let one = |it: &Self| {
            let times =
                if it.repeats > 1 { format!("{} rolls of ", it.repeats) } else { String::new() };
            let flat = Some(it.mods.bonus)
                .filter(|&it| it != 0)
                .map(|it| format!(" {} {}", if it > 0 { '+' } else { '−' }, it.unsigned_abs()));
            format!("{times}{}{}", it.tell(&it.expr), flat.unwrap_or_default())
        };
        let label = self.label.as_ref().map(|it| format!(", labelled “{}”", it.as_str()));
        Vec::from_iter(self.each().map(one)).join("; then ") + &label.unwrap_or_default()
    }

    fn tell(&self, expr: &Expr) -> String {
        match expr {
            Expr::Number(value) => value.to_string(),
            Expr::Statistic { name, value } => format!("{} ({})", name.as_str(), Minus(*value)),
            Expr::Dice(index) => self.tell_group(&self.groups[*index]),
            Expr::Negative(inner) => format!("−{}", self.tell(inner)),
            Expr::Brackets(inner) => format!("({})", self.tell(inner)),
            Expr::Binary(left, operator, right) => {
                format!("{}{operator}{}", self.tell(left), self.tell(right))
            }
            Expr::Pick(end, values) => {
                format!(
                    "the {} of {}",
                    end.word(),
                    Vec::from_iter(values.iter().map(|it| self.tell(it))).join(" and ")
                )
            }
            Expr::Mix(index) => {
                let mix = &self.mixes[*index];
                let groups = self.groups[mix.groups.clone()].iter().map(|it| self.tell_group(it));
                noted(Vec::from_iter(groups).join(" with "), mix.keeps.iter().map(Step::in_words))
            }
        }
    }

    fn tell_group(&self, group: &Group) -> String {
        let count = group.counted_by.as_ref().map_or(group.count.to_string(), |it| self.tell(it));
        let sides =
            if let Die::Sided(sides) = group.die { sides.to_string() } else { "F".to_owned() };
        let worst = if group.advantage > 0 { End::Lowest } else { End::Highest };
        let advantage = (group.advantage != 0).then(|| {
            format!("roll {} more and drop the {}", group.advantage.unsigned_abs(), worst.word())
        });
        let counts = group.successes.map(|test| format!("count those {test}"));
        noted(
            format!("{count}d{sides}"),
            advantage.into_iter().chain(group.steps.iter().map(Step::in_words)).chain(counts),
        )
    }
}

fn noted(dice: String, notes: impl Iterator<Item = String>) -> String {
    notes.reduce(|a, b| a + ", " + &b).map_or(dice.clone(), |notes| format!("{dice} ({notes})"))
}

impl Step {
    fn in_words(&self) -> String {
        match self {
            Self::Keep(end, count) => format!("keep the {} {count}", end.word()),
            Self::Drop(end, count) => format!("drop the {} {count}", end.word()),
            Self::Explode => "exploding".to_owned(),
            Self::Compound => "compounding".to_owned(),
            Self::RerollOnce(test) => format!("reroll {test} once"),
            Self::Reroll(test) => format!("reroll while {test}"),
            Self::Limit(End::Lowest, face) => format!("each at least {face}"),
            Self::Limit(End::Highest, face) => format!("each at most {face}"),
        }
    }
}

impl End {
    fn word(self) -> &'static str {
        if self == Self::Highest { "highest" } else { "lowest" }
    }
}

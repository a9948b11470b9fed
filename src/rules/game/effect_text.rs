//! Effects as a GM or an ability's text words them.

use super::prelude::*;

impl Effect {
    /// Reads modifiers (`a1`, `d1 on defences`), one of the `named` effects, or changes to
    /// statistics (`Social -1`). Anything else gives none.
    pub fn read(
        typed: &Typed,
        source: &Term,
        timed: Option<Until>,
        spec: &Spec,
        named: Vec<Self>,
    ) -> Result<Vec<Self>> {
        let effect =
            |what, usually| Self { what, source: source.clone(), until: timed.unwrap_or(usually) };
        let text = fold(typed.as_str()).replace("defense", "defence");
        let (mods, rolls) = text.split_once(" on ").unwrap_or((&text, ""));
        if let Some(mods) = Mods::parse(&mods.into()).ok().filter(|mods| !mods.is_none()) {
            let (rolls, usually) = match rolls.trim_end_matches('s') {
                "" if timed.is_some() => (Rolls::All, Until::Removed),
                "" | "next action" => (Rolls::Actions, Until::NextAction),
                "action" => (Rolls::Actions, Until::Removed),
                "defence" => (Rolls::Defences, Until::Removed),
                "all roll" | "roll" | "all" => (Rolls::All, Until::Removed),
                _ => return Err(Refusal::EffectOn(rolls.into())),
            };
            return Ok(vec![effect(What::Mods(mods, rolls), usually)]);
        }
        if let Some(named) = named.into_iter().find(|named| named.is_called(&text)) {
            return Ok(vec![effect(named.what, named.until)]);
        }
        let shiftable: Vec<_> =
            spec.stats.iter().filter(|spec| spec.shifts).map(|spec| spec.as_a_shift()).collect();
        let Stats(shifts) = Stats::parse(typed, &shiftable).unwrap_or_default();
        Ok(shifts
            .into_iter()
            .map(|(stat, by)| effect(What::Stat(stat, by), Until::Removed))
            .collect())
    }

    fn is_called(&self, text: &str) -> bool {
        match &self.what {
            What::Named(name) => same(name.as_str(), text),
            What::Valued(name, value) => same(&[name.as_str(), &value.to_string()].join(" "), text),
            _ => false,
        }
    }
}

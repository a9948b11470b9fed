//! What the engine can ask a game about.

use super::prelude::*;

#[derive(Clone, Copy)]
pub enum SheetPart<'a> {
    /// Whatever is there beyond the game's fixed numbers.
    Stats(&'a Stats),
    Weapon(&'a Weapon),
    Ability(&'a Ability),
}

/// Something about a roll that brings modifiers.
#[derive(Clone, Copy)]
pub enum Aspect<'a> {
    Statistic(&'a Term),
    /// It is one side of an opposed roll outside the turns.
    Side {
        is_active: bool,
        other: Option<ActorId>,
    },
}

#[derive(Clone, Copy)]
pub enum Against<'a> {
    Number(i64),
    Roll(&'a Throw),
    /// The other side saw the throw, and chose not to oppose it.
    Waived,
}

/// An action or, once a target has answered it, that exchange.
pub type Judged<'a> = (&'a DeclaredAction, Option<&'a Exchange>);

/// What there is to say of something, and what follows from it.
pub type Sequel = (Option<Remark>, Vec<Impact>);

/// The attack that is being answered, if one is.
pub type Attack<'a> = Option<&'a DeclaredAction>;

#[derive(Clone, Copy, PartialEq)]
pub enum Distance {
    Within,
    /// Past its range, and still possible.
    Stretched,
    Beyond,
}

#[derive(Clone, Copy)]
pub enum Prompt<'a> {
    /// A defence about which there is nothing left to choose. One that `was_held` uses that up.
    Attack(&'a DeclaredAction),
    /// The best ordinary defence, for a target who does not choose.
    Unanswered(&'a DeclaredAction),
    /// The GM has them act, perhaps against someone, and they hold no action.
    Opportunity(Option<ActorId>),
}

/// The part of an action whose impacts are wanted.
#[derive(Clone, Copy)]
pub enum Part<'a> {
    /// What takes effect as soon as it is done.
    AtOnce,
    /// What waits for the end of the turn, whatever the targets do.
    Waiting,
    /// What passes between the doer and one target, given the answer so far.
    Exchange(&'a Exchange),
}

#[derive(Clone, Copy)]
pub enum Happening<'a> {
    Declared(&'a Action),
    /// Any roll of the game's own, in the turns or beside them.
    Rolled(&'a Roll),
    /// They went Out of Action in the turn that is ending.
    Fell,
}

//! Whether anyone is still playing, and pausing when nobody is.

use crate::rules::game::{Context, Situation};
use crate::rules::model::fact::{Notice, Refusal, Result};
use crate::rules::model::state::{Attendance, Conflict, Moment, Pause};

pub fn pause(situation: &mut Situation, context: &mut Context) -> Result {
    if situation.paused() == Some(Pause::ByTheGm) {
        return Err(Refusal::AlreadyPaused);
    }
    situation.attendance.pause = Some(Pause::ByTheGm);
    context.say(Notice::Paused);
    Ok(())
}

pub fn resume(situation: &mut Situation, context: &mut Context) -> Result {
    if situation.paused().is_none() {
        return Err(Refusal::NotPaused);
    }
    situation.attendance.pause = None;
    context.say(Notice::Resumed);
    Ok(())
}

/// It ends a pause for idleness, but not the GM's.
pub fn note_a_human_act(conflict: &mut Conflict) {
    let attendance = &mut conflict.attendance;
    attendance.last_act = conflict.turn.moment;
    attendance.is_unattended = false;
    if attendance.pause == Some(Pause::Idle) {
        attendance.pause = None;
    }
}

/// As a turn starts, pauses if the bot has stood in for people and none has acted for over a round.
pub fn pause_if_idle(conflict: &mut Conflict, context: &mut Context) {
    let Attendance { last_act, is_unattended, pause } = conflict.attendance;
    let a_round_later = Moment { round: last_act.round + 1, ..last_act };
    if is_unattended && pause.is_none() && conflict.turn.moment > a_round_later {
        conflict.attendance.pause = Some(Pause::Idle);
        context.say(Notice::Idle);
    }
}

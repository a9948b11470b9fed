//! Whether anyone is still playing, and pausing when nobody is.

use crate::rules::game::prelude::*;

pub fn pause(now: &mut Situation, cx: &mut Context) -> Result {
    if now.attendance.pause.replace(Pause::ByTheGm) == Some(Pause::ByTheGm) {
        return Err(Refusal::AlreadyPaused);
    }
    cx.say(Notice::Paused);
    Ok(())
}

pub fn resume(now: &mut Situation, cx: &mut Context) -> Result {
    now.attendance.pause.take().ok_or(Refusal::NotPaused)?;
    cx.say(Notice::Resumed);
    Ok(())
}

pub fn note_a_human_act(now: &mut Situation) {
    let pause = now.paused().filter(|pause| *pause != Pause::Idle);
    now.attendance = Attendance { last_act: now.turn.moment, is_unattended: false, pause };
}

/// Called as a turn starts.
pub fn pause_if_idle(now: &mut Situation, cx: &mut Context) {
    let Attendance { last_act, is_unattended, pause } = now.attendance;
    if is_unattended
        && pause.is_none()
        && now.turn.moment > (Moment { round: last_act.round + 1, ..last_act })
    {
        now.attendance.pause = Some(Pause::Idle);
        cx.say(Notice::Idle);
    }
}

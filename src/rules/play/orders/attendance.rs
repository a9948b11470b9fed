//! Whether anyone is still playing, and pausing when nobody is.

use crate::rules::game::Context;
use crate::rules::model::{Attendance, Conflict, Moment, Notice, Pause, Refusal};

impl Conflict {
    pub fn paused(&self) -> Option<Pause> {
        self.attendance.pause
    }

    pub fn pause(&mut self, cx: &mut Context<'_>) -> Result<(), Refusal> {
        if self.attendance.pause.replace(Pause::ByTheGm) == Some(Pause::ByTheGm) {
            return Err(Refusal::AlreadyPaused);
        }
        cx.say(Notice::Paused);
        Ok(())
    }

    pub fn resume(&mut self, cx: &mut Context<'_>) -> Result<(), Refusal> {
        self.attendance.pause.take().ok_or(Refusal::NotPaused)?;
        cx.say(Notice::Resumed);
        Ok(())
    }

    pub fn note_a_human_act(&mut self) {
        let pause = self.paused().filter(|pause| *pause != Pause::Idle);
        self.attendance = Attendance { last_act: self.turn.moment, is_unattended: false, pause };
    }

    pub fn note_an_absence(&mut self) {
        self.attendance.is_unattended = true;
    }

    /// Called as a turn starts.
    pub fn pause_if_idle(&mut self, cx: &mut Context<'_>) {
        let Attendance { last_act, is_unattended, pause } = self.attendance;
        if is_unattended
            && pause.is_none()
            && self.turn.moment > (Moment { round: last_act.round + 1, ..last_act })
        {
            self.attendance.pause = Some(Pause::Idle);
            cx.say(Notice::Idle);
        }
    }
}

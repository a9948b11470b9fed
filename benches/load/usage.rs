//! What Linux says that a process has used.

use std::fs;
use std::time::Duration;

#[derive(Clone, Copy)]
pub struct Usage {
    pub process_id: u32,
}

impl Usage {
    /// User and system time of all its threads, to the kernel's hundredth of a second.
    pub fn processor_time(self) -> Duration {
        let stat = fs::read_to_string(format!("/proc/{}/stat", self.process_id)).unwrap();
        let (_, after_the_name) = stat.rsplit_once(") ").unwrap();
        let fields: Vec<&str> = after_the_name.split(' ').collect();
        let user_ticks: u64 = fields[11].parse().unwrap();
        let system_ticks: u64 = fields[12].parse().unwrap();
        Duration::from_millis(10 * (user_ticks + system_ticks))
    }

    /// The same to the nanosecond, which an idle process needs, but only of the threads that still run.
    pub fn fine_processor_time(self) -> Duration {
        let mut total = Duration::ZERO;
        for thread in fs::read_dir(format!("/proc/{}/task", self.process_id)).unwrap().flatten() {
            let Ok(stat) = fs::read_to_string(thread.path().join("schedstat")) else { continue };
            let (nanoseconds, _) = stat.split_once(' ').unwrap();
            total += Duration::from_nanos(nanoseconds.parse().unwrap());
        }
        total
    }

    pub fn resident_mb(self) -> f64 {
        self.memory_mb("VmRSS:")
    }

    pub fn peak_mb(self) -> f64 {
        self.memory_mb("VmHWM:")
    }

    fn memory_mb(self, key: &str) -> f64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process_id)).unwrap();
        let (_, after_the_key) = status.split_once(key).unwrap();
        let kib: f64 = after_the_key.split_whitespace().next().unwrap().parse().unwrap();
        kib * 1024.0 / 1e6
    }
}

//! Holds an interrupt back while a temporary file exists, so that none is left behind.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex};

use signal_hook::{consts, flag, low_level};

#[cfg(unix)]
const SIGNALS: [i32; 3] = [consts::SIGINT, consts::SIGTERM, consts::SIGHUP];
#[cfg(not(unix))]
const SIGNALS: [i32; 2] = [consts::SIGINT, consts::SIGTERM];

struct State {
    /// How many threads hold interrupts back.
    holders: Mutex<usize>,
    /// Whether none does, so that a signal ends the process at once.
    is_free: Arc<AtomicBool>,
    /// The signal that is waiting, or zero.
    caught: Arc<AtomicUsize>,
}

static STATE: LazyLock<State> = LazyLock::new(|| {
    let state = State { holders: Mutex::new(0), is_free: Arc::new(true.into()), caught: Arc::default() };
    let ignored = ignored_signals().unwrap_or(0);
    for signal in SIGNALS.into_iter().filter(|signal| ignored >> (signal - 1) & 1 == 0) {
        // Without the handlers an output is still whole or absent, so a failure here can pass.
        let _ = flag::register_usize(signal, Arc::clone(&state.caught), signal as usize);
        let _ = flag::register_conditional_default(signal, Arc::clone(&state.is_free));
    }
    // With any handler, a write past the limit on file sizes fails like one to a full disk.
    #[cfg(unix)]
    let _ = flag::register(consts::SIGXFSZ, Arc::default());
    state
});

/// A bit for each signal that this process was told to ignore, as by `nohup`. Only Linux says so in a file.
fn ignored_signals() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    u64::from_str_radix(status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?.trim(), 16).ok()
}

/// Runs `work`. A signal that comes meanwhile ends the process when all such work has ended.
pub fn held_back<T>(work: impl FnOnce() -> T) -> T {
    while !change_holders(true) {
        std::thread::park();
    }
    let result = work();
    change_holders(false);
    result
}

/// Returns false, and starts no new work, once a signal is waiting.
fn change_holders(add: bool) -> bool {
    let Ok(mut holders) = STATE.holders.lock() else { return true };
    let may_go_on = STATE.caught.load(Ordering::SeqCst) == 0;
    *holders = if add { *holders + usize::from(may_go_on) } else { *holders - 1 };
    STATE.is_free.store(*holders == 0, Ordering::SeqCst);
    let signal = STATE.caught.load(Ordering::SeqCst);
    if *holders == 0 && signal != 0 {
        let _ = low_level::emulate_default_handler(signal as i32);
    }
    may_go_on
}

//! Works through many items on all cores, with a progress bar if stderr is a terminal.

use std::hint::black_box;
use std::io::{IsTerminal, stderr};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::report::to_stderr;

/// How many items are finished before their results are handed on and let go.
const CHUNK: usize = 512;
/// The most items that a thread takes for itself, so that a few large ones do not queue behind each other.
const ITEMS_AT_ONCE: usize = 4;
/// glibc reserves 64 MiB of addresses for each thread. Where it cannot, every allocation takes a page.
const ROOM_FOR_THREADS: usize = 256 << 20;
const BAR_WIDTH: usize = 40;
/// In a long run, the bar is drawn again after this many items.
const BAR_STEP: usize = 16;

/// A thread for each core, or this thread alone where a limit on memory or processes forbids more.
pub static THREADS: LazyLock<ThreadPool> = LazyLock::new(|| {
    let has_room = black_box(&mut Vec::<u8>::new()).try_reserve_exact(ROOM_FOR_THREADS).is_ok();
    let pool = has_room.then(|| ThreadPoolBuilder::new().build().ok()).flatten();
    pool.or_else(|| ThreadPoolBuilder::new().num_threads(1).use_current_thread().build().ok())
        .expect("this thread is in no other pool")
});

/// The result of `work` for each item, in order. The bar is gone whenever one is handed out.
pub fn in_parallel<I: Sync, T: Send>(items: &[I], work: impl Fn(&I) -> T + Sync) -> impl Iterator<Item = T> {
    let (has_bar, total, finished) = (stderr().is_terminal(), items.len(), AtomicUsize::new(0));
    items.chunks(CHUNK).flat_map(move |chunk| {
        let draw = |_: &T| {
            let count = finished.fetch_add(1, Ordering::Relaxed) + 1;
            if has_bar && (count % BAR_STEP == 1 || total < CHUNK) {
                to_stderr(&format!(
                    "\r[{:BAR_WIDTH$}] {count}/{total}",
                    "#".repeat(count * BAR_WIDTH / total)
                ));
            }
        };
        let results: Vec<_> = THREADS
            .install(|| chunk.par_iter().with_max_len(ITEMS_AT_ONCE).map(&work).inspect(draw).collect());
        if has_bar {
            to_stderr(&format!("\r{:1$}\r", "", BAR_WIDTH + format!("[] {total}/{total}").len()));
        }
        results
    })
}

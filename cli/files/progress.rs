//! Works through many items on all cores, with a progress bar if stderr is a terminal.

use std::io::{IsTerminal, stderr};
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use crate::report::to_stderr;

/// How many items are finished before their results are handed on and let go.
const CHUNK: usize = 512;
const BAR_WIDTH: usize = 40;

/// The result of `work` for each item, in order. The bar is gone whenever one is handed out.
pub fn in_parallel<I: Sync, T: Send>(items: &[I], work: impl Fn(&I) -> T + Sync) -> impl Iterator<Item = T> {
    let (has_bar, total, finished) = (stderr().is_terminal(), items.len(), AtomicUsize::new(0));
    items.chunks(CHUNK).flat_map(move |chunk| {
        let draw = |_: &T| {
            let count = finished.fetch_add(1, Ordering::Relaxed) + 1;
            if has_bar && (count % 16 == 1 || total < CHUNK) {
                to_stderr(&format!(
                    "\r[{:BAR_WIDTH$}] {count}/{total}",
                    "#".repeat(count * BAR_WIDTH / total)
                ));
            }
        };
        let results: Vec<_> = chunk.par_iter().with_max_len(4).map(&work).inspect(draw).collect();
        if has_bar {
            to_stderr(&format!("\r{:1$}\r", "", BAR_WIDTH + format!("[] {total}/{total}").len()));
        }
        results
    })
}

//! Doing two things at once.

/// A thread costs as much as hashing about a quarter of this many bytes.
const WORTH_A_THREAD: usize = 128 << 10;

/// Runs both jobs, each of which goes through about `size` bytes.
pub(crate) fn side_by_side<A: Send, B>(
    size: usize,
    first: impl Fn() -> A + Sync,
    second: impl FnOnce() -> B,
) -> (A, B) {
    if size < WORTH_A_THREAD {
        return (first(), second());
    }
    std::thread::scope(|scope| {
        let (thread, second) = (std::thread::Builder::new().spawn_scoped(scope, &first), second());
        // A limit on memory or processes can keep a thread from starting.
        let first = thread.map_or_else(|_| Ok(first()), |thread| thread.join());
        (first.unwrap_or_else(|panic| std::panic::resume_unwind(panic)), second)
    })
}

//! Doing two things at once.

/// A thread costs as much as hashing about a quarter of this many bytes.
const WORTH_A_THREAD: usize = 128 << 10;

/// Runs both jobs, each of which goes through about `size` bytes.
pub(crate) fn side_by_side<A: Send, B>(
    size: usize,
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B,
) -> (A, B) {
    if size < WORTH_A_THREAD {
        return (first(), second());
    }
    std::thread::scope(|scope| {
        let (first, second) = (scope.spawn(first), second());
        (first.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), second)
    })
}

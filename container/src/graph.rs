//! Carrying values along the edges of a graph whose nodes are numbered from zero.

/// Joins `seeds` into `values`, and carries each change along `edges`, which are sorted.
///
/// The time is linear in the edges, times the number of steps by which `join` can raise a value.
pub(crate) fn propagate<T: Copy + PartialEq>(
    mut values: Vec<T>,
    edges: &[(usize, usize)],
    seeds: impl Iterator<Item = (usize, T)>,
    join: impl Fn(T, T) -> T,
) -> Vec<T> {
    let mut pending: Vec<_> = seeds.collect();
    pending.reverse();
    while let Some((node, arriving)) = pending.pop() {
        let value = join(values[node], arriving);
        if std::mem::replace(&mut values[node], value) != value {
            let leaving = &edges[edges.partition_point(|(from, _)| *from < node)..];
            pending.extend(leaving.iter().take_while(|(from, _)| *from == node).map(|(_, to)| (*to, value)));
        }
    }
    values
}

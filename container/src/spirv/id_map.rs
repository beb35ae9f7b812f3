//! A table by id.

use std::collections::HashMap;

use super::Id;

/// A value for each id, the default until it is set. Small ids index a vector. The rest go to a
/// hash map, so that a huge id in a tiny module allocates nothing.
#[derive(Clone, Debug)]
pub struct IdMap<T> {
    dense: Vec<T>,
    dense_limit: usize,
    sparse: HashMap<Id, T>,
}

impl<T: Copy + Default> IdMap<T> {
    /// An empty table for a module of about `words` words.
    pub fn new(words: usize) -> Self {
        Self { dense: Vec::new(), dense_limit: words + 4096, sparse: HashMap::new() }
    }

    /// The value for `id`.
    #[inline]
    pub fn get(&self, id: Id) -> T {
        match self.dense.get(id as usize) {
            Some(value) => *value,
            None if self.sparse.is_empty() => T::default(),
            None => self.sparse.get(&id).copied().unwrap_or_default(),
        }
    }

    /// The value for `id`, to change.
    #[inline]
    pub fn get_mut(&mut self, id: Id) -> &mut T {
        let index = id as usize;
        if index >= self.dense.len() {
            return self.make_room(id);
        }
        &mut self.dense[index]
    }

    #[cold]
    fn make_room(&mut self, id: Id) -> &mut T {
        let index = id as usize;
        if index >= self.dense_limit {
            return self.sparse.entry(id).or_default();
        }
        self.dense.resize((index + 256).min(self.dense_limit), T::default());
        &mut self.dense[index]
    }
}

//! Typed 32-bit handles, and the tables that they index.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

/// A typed index. An `Option` of one is still 32 bits.
pub trait Handle: Copy + Eq {
    /// The handle of the item at `index`.
    fn new(index: usize) -> Self;
    /// The position in its table.
    fn index(self) -> usize;
}

macro_rules! handle {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(std::num::NonZeroU32);

        impl $name {
            /// The handle of the item at `index`.
            #[inline]
            pub const fn new(index: usize) -> Self {
                Self(std::num::NonZeroU32::MIN.saturating_add(index as u32))
            }

            /// The position in its table.
            #[inline]
            pub const fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }

        impl $crate::Handle for $name {
            #[inline]
            fn new(index: usize) -> Self {
                Self::new(index)
            }

            #[inline]
            fn index(self) -> usize {
                self.index()
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{}({})", stringify!($name), self.index())
            }
        }
    };
}
pub(crate) use handle;

/// A vector indexed by a handle: an arena, or a side table of one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table<H, T> {
    items: Vec<T>,
    handle: PhantomData<H>,
}

impl<H, T> Default for Table<H, T> {
    fn default() -> Self {
        Self::from_iter([])
    }
}

impl<H, T> FromIterator<T> for Table<H, T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self { items: items.into_iter().collect(), handle: PhantomData }
    }
}

impl<H: Handle, T> Table<H, T> {
    /// A side table of `len` copies of `value`.
    pub fn filled(len: usize, value: T) -> Self
    where
        T: Clone,
    {
        Self { items: vec![value; len], handle: PhantomData }
    }

    /// Appends an item.
    #[inline]
    pub fn push(&mut self, item: T) -> H {
        self.items.push(item);
        H::new(self.items.len() - 1)
    }

    /// Makes room for `additional` more items.
    pub fn reserve(&mut self, additional: usize) {
        self.items.reserve(additional);
    }

    /// The number of items.
    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// Whether there are no items.
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// The item, unless the handle is newer than the table.
    #[inline]
    pub fn get(&self, handle: H) -> Option<&T> {
        self.items.get(handle.index())
    }

    /// The item, after growing the table with defaults to reach it.
    #[inline]
    pub fn entry(&mut self, handle: H) -> &mut T
    where
        T: Default,
    {
        if handle.index() >= self.items.len() {
            self.items.resize_with(handle.index() + 1, T::default);
        }
        &mut self[handle]
    }

    /// Every item with its handle.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (H, &T)> {
        self.items.iter().enumerate().map(|(index, item)| (H::new(index), item))
    }

    /// Every item, to change.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.items.iter_mut()
    }
}

impl<H: Handle, T> Index<H> for Table<H, T> {
    type Output = T;

    #[inline]
    fn index(&self, handle: H) -> &T {
        &self.items[handle.index()]
    }
}

impl<H: Handle, T> IndexMut<H> for Table<H, T> {
    #[inline]
    fn index_mut(&mut self, handle: H) -> &mut T {
        &mut self.items[handle.index()]
    }
}

/// A list of items for each handle, all in one allocation.
#[derive(Clone, Debug)]
pub struct Groups<H, T> {
    starts: Vec<u32>,
    items: Vec<T>,
    handle: PhantomData<H>,
}

impl<H: Handle, T: Copy> Groups<H, T> {
    /// Groups `pairs` by their handles, which are below `len`, and keeps their order.
    pub fn new(len: usize, pairs: &[(H, T)]) -> Self {
        // Counted two places up, so that filling leaves each start where it belongs.
        let mut starts = vec![0u32; len + 2];
        for (handle, _) in pairs {
            starts[handle.index() + 2] += 1;
        }
        for index in 1..starts.len() {
            starts[index] += starts[index - 1];
        }
        let mut items: Vec<T> = pairs.iter().map(|&(_, item)| item).collect();
        for &(handle, item) in pairs {
            let next = &mut starts[handle.index() + 1];
            items[*next as usize] = item;
            *next += 1;
        }
        Self { starts, items, handle: PhantomData }
    }

    /// The items of a handle; none for one that is newer than these groups.
    #[inline]
    pub fn of(&self, handle: H) -> &[T] {
        match self.starts.get(handle.index()..handle.index() + 2) {
            Some(&[start, end]) => &self.items[start as usize..end as usize],
            _ => &[],
        }
    }
}

//! Sets up the allocator.

/// A job builds and frees several large models in turn. glibc returns each to the kernel, and pays
/// for its pages again, until it has once freed a block of that size. This one is never touched.
pub fn keep_freed_memory() {
    const LARGEST_THAT_COUNTS: usize = 31 << 20;
    let mut block = Vec::<u8>::new();
    _ = block.try_reserve_exact(LARGEST_THAT_COUNTS);
    std::hint::black_box(block);
}

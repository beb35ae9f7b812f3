//! Cutting a local into slots, so that each access covers whole slots.

use shaderbox_ir::{DataLayout, Module, TypeId};

use crate::limits::MAX_SPLIT_MEMBERS;

/// A range of a local's bytes that holds one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Slot {
    pub(super) start: u64,
    pub(super) end: u64,
    pub(super) ty: TypeId,
}

/// The slots for these accesses, each an offset and a type, in order of their offsets. `None` if
/// the accesses see a pointer or handle as something else, or have too many members.
pub(super) fn cut(
    module: &mut Module,
    layout: &DataLayout,
    mut accesses: Vec<(u64, TypeId)>,
) -> Option<Vec<Slot>> {
    accesses.sort_unstable();
    accesses.dedup();
    let mut pieces = Vec::new();
    for (offset, ty) in accesses {
        let mut budget = MAX_SPLIT_MEMBERS;
        add_pieces(module, layout, offset, ty, &mut pieces, &mut budget)?;
    }
    let mut slots = Vec::new();
    for group in overlapping(&mut pieces) {
        if let [only] = *group {
            slots.push(only);
            continue;
        }
        let mut scalars = Vec::new();
        group.iter().try_for_each(|&piece| add_scalars(module, piece, &mut scalars))?;
        overlapping(&mut scalars).for_each(|group| cut_scalars(module, group, &mut slots));
    }
    Some(slots)
}

/// Adds what `ty` holds that is not a struct or array, within a budget of members.
fn add_pieces(
    module: &Module,
    layout: &DataLayout,
    start: u64,
    ty: TypeId,
    pieces: &mut Vec<Slot>,
    budget: &mut u64,
) -> Option<()> {
    *budget = budget.checked_sub(1)?;
    if !module[ty].is_aggregate() {
        let end = start.checked_add(layout.store_size_of(module, ty))?;
        pieces.extend((start < end).then_some(Slot { start, end, ty }));
        return Some(());
    }
    (0..module[ty].member_count()?).try_for_each(|index| {
        let start = start.checked_add(layout.offset_of(module, ty, index))?;
        add_pieces(module, layout, start, module[ty].member(index)?, pieces, budget)
    })
}

/// Adds the lanes of a piece, if they are numbers of whole bytes.
fn add_scalars(module: &Module, piece: Slot, scalars: &mut Vec<Slot>) -> Option<()> {
    let ty = module.scalar_type(piece.ty);
    let size = u64::from(module[ty].bits().filter(|bits| bits % 8 == 0)? / 8);
    scalars.extend((piece.start..piece.end).step_by(size as usize).map(|start| Slot {
        start,
        end: start + size,
        ty,
    }));
    Some(())
}

/// The distinct pieces, in groups that share bytes.
fn overlapping(pieces: &mut Vec<Slot>) -> impl Iterator<Item = &[Slot]> {
    pieces.sort_unstable();
    pieces.dedup();
    let mut end = 0;
    pieces.chunk_by(move |previous, next| {
        end = previous.end.max(end);
        next.start < end
    })
}

/// Cuts at every start and end. A part that no access has by itself is an integer.
fn cut_scalars(module: &mut Module, group: &[Slot], slots: &mut Vec<Slot>) {
    let mut cuts: Vec<_> = group.iter().flat_map(|piece| [piece.start, piece.end]).collect();
    cuts.sort_unstable();
    cuts.dedup();
    for (&start, &end) in cuts.iter().zip(&cuts[1..]) {
        let exact = group.binary_search_by_key(&(start, end), |piece| (piece.start, piece.end));
        let ty = exact.map_or_else(|_| module.int_type((end - start) as u32 * 8), |at| group[at].ty);
        slots.push(Slot { start, end, ty });
    }
}

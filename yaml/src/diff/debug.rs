//! Takes the debug data out of both sides, for `--ignore debug`.

use rustc_hash::{FxHashMap, FxHashSet};
use shaderbox_container::dx::Frame;
use shaderbox_container::edit;
use shaderbox_container::spirv::{self, Decoder, Id, Instruction, NumberType, Op};

use super::{Diff, Ignore, Options};
use crate::align::hash;

/// Both sides without their debug data, unless one cannot be stripped. What goes is counted in `diff`.
pub(super) fn stripped(sides: [&[u8]; 2], options: &mut Options, diff: &mut Diff) -> Option<[Vec<u8>; 2]> {
    let [old, new] = sides.map(|shader| edit::strip(shader).ok().map(|stripped| stripped.value.bytes));
    let mut stripped = [old?, new?];
    diff.count_ignored(Ignore::Debug, stripped_differences(sides, &stripped));
    // Debug instructions use up ids and are the first to need some constants, which shifts the rest.
    if lost_ids(sides[0], &stripped[0]) != lost_ids(sides[1], &stripped[1]) {
        options.ignore.push(Ignore::Ids);
        stripped = stripped.map(|shader| with_sorted_constants(&shader).unwrap_or(shader));
    }
    Some(stripped)
}

/// In how many parts or instructions the two differ, among those that stripping took or changed.
fn stripped_differences(originals: [&[u8]; 2], stripped: &[Vec<u8>; 2]) -> usize {
    let mut balance = FxHashMap::<u64, isize>::default();
    for (shader, sign) in [(originals[0], 1), (&stripped[0], -1), (originals[1], -1), (&stripped[1], 1)] {
        let mut add = |piece: u64| *balance.entry(piece).or_default() += sign;
        if let Ok(frame) = Frame::parse(shader) {
            frame.parts().iter().for_each(|part| add(hash((part.name, part.data))));
        } else if let Ok(module) = spirv::Module::parse(shader) {
            module.instructions().for_each(|instruction| add(hash(instruction.words())));
        }
    }
    let total = |sign: isize| balance.values().map(|count| (count * sign).max(0)).sum::<isize>() as usize;
    total(1).max(total(-1)).max(usize::from(stripped[0] == stripped[1]))
}

/// The ids that only the original of a SPIR-V module defines.
fn lost_ids(original: &[u8], stripped: &[u8]) -> FxHashSet<Id> {
    let ids = |shader| -> FxHashSet<Id> {
        let module = spirv::Module::parse(shader);
        module.iter().flat_map(spirv::Module::instructions).filter_map(Instruction::result).collect()
    };
    &ids(original) - &ids(stripped)
}

/// A module to compare and not to run: its scalar constants stand before the functions, by value.
fn with_sorted_constants(shader: &[u8]) -> Option<Vec<u8>> {
    let module = spirv::Module::parse(shader).ok()?;
    let decoder = Decoder::new(&module);
    let (mut constants, mut others): (Vec<_>, Vec<_>) =
        module.instructions().partition(|instruction| instruction.op() == Op::Constant);
    constants.sort_by_key(|constant| {
        let number = constant.result_type().and_then(|ty| decoder.number_type(ty));
        (constant.operands().get(2..), matches!(number, Some(NumberType::Unsigned(_))))
    });
    let functions = others.iter().take_while(|instruction| instruction.op() != Op::Function).count();
    others.splice(functions..functions, constants);
    let words = others.iter().flat_map(|instruction| instruction.words()).copied().collect();
    Some(spirv::Module { words, tail: module.tail.clone(), ..module }.to_bytes())
}

//! Mending clang 22's addresses of the members of a struct in a constant buffer.
//!
//! It takes a member's number from the struct's ordinary type, and applies it to the type with a
//! constant buffer's padding. So `struct { float a; float4 b; }` has `b` read from the gap after `a`.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use shaderbox_ir::{Body, Module, Op, TypeId};

use super::{Address, Emitter, Field, ROW, Root, Shape, Sum, is_unoptimised};
use crate::context::Context;
use crate::limits::MAX_MEMBERS_TRIED;
use crate::{Error, Result};

/// Moves each load to the member that clang meant, and fails if that could be either of two.
pub(super) fn mend(cx: &Context, module: &mut Module) -> Result<()> {
    if !cx.is_from_clang_22 {
        return Ok(());
    }
    let is_optimised = !module.bodies().any(|(function, _)| is_unoptimised(module, function));
    module.edit_bodies(|module, body| mend_loads(cx, module, body, is_optimised))
}

fn mend_loads(cx: &Context, module: &mut Module, body: &mut Body, is_optimised: bool) -> Result<()> {
    let mut records = FxHashMap::default();
    for load in body.inst_ids() {
        let (Op::Load(_), &[pointer]) = (body[load].op, &body[load].operands[..]) else { continue };
        let address = Address::of(cx, module, body, pointer);
        let (Root::Constants { .. }, Some(content)) = (address.root, address.root_type(module, body)) else {
            continue;
        };
        let size = cx.layout.store_size_of(module, body[load].ty) as i64;
        let mut search = Search {
            cx,
            module,
            records: &mut records,
            size,
            is_optimised,
            shifts: Vec::new(),
            is_shared: false,
            tries: 0,
        };
        if !search.record(content).holds_misnumbered {
            continue;
        }
        search.within(content, address.offset, 0, true);
        match search.shifts[..] {
            [shift] if search.tries <= MAX_MEMBERS_TRIED && !search.is_shared => {
                body[load].operands[0] = Emitter::before(cx, module, body, load).displace(pointer, shift);
            }
            _ => {
                let message = "clang 22 miscounts the members of a struct in a constant buffer, and which \
                               one this reads cannot be told; put the members in the cbuffer itself";
                return Err(Error::unsupported(body[load].line, message));
            }
        }
    }
    Ok(())
}

/// A type as clang lays it out anywhere but in a constant buffer.
#[derive(Default)]
struct Record {
    /// Its size by the source's rules, which give a three-lane vector the room of four.
    room: u64,
    /// Its size and alignment by LLVM's.
    size: u64,
    align: u64,
    /// The offset at which clang looks for each field, unless that is past the last.
    starts: Vec<Option<u64>>,
    /// Whether clang looks for some field where it is not.
    is_misnumbered: bool,
    /// Whether that is so of a struct further within.
    holds_misnumbered: bool,
}

struct Search<'a> {
    cx: &'a Context,
    module: &'a Module,
    records: &'a mut FxHashMap<TypeId, Rc<Record>>,
    /// The bytes that are loaded.
    size: i64,
    is_optimised: bool,
    /// How far from the address each member lies that it may stand for.
    shifts: Vec<i64>,
    /// Whether the optimiser may have used this one load for two members.
    is_shared: bool,
    tries: usize,
}

impl Search<'_> {
    fn record(&mut self, ty: TypeId) -> Rc<Record> {
        if let Some(known) = self.records.get(&ty) {
            return Rc::clone(known);
        }
        let (layout, module) = (&self.cx.layout, self.module);
        let (size, align) = (layout.size_of(module, ty), layout.align_of(module, ty));
        let record = match *self.cx.shape(module, ty) {
            Shape::Sequence { len: 3, stride, .. } if module[ty].lanes().is_some() => {
                Record { room: 4 * stride, size, align, ..Record::default() }
            }
            Shape::Sequence { element, len, .. } if module[ty].is_aggregate() => {
                let element = self.record(element);
                let [room, size] = [element.room, element.size].map(|one| one.saturating_mul(len));
                let holds_misnumbered = element.is_misnumbered || element.holds_misnumbered;
                Record { room, size, align: element.align, holds_misnumbered, ..Record::default() }
            }
            Shape::Struct(ref fields) => {
                let members: Vec<_> = fields.iter().map(|field| self.record(field.ty)).collect();
                let mut record = self.lay_out(ty, &members);
                record.is_misnumbered = fields.iter().map(|it| Some(it.offset)).ne(record.starts.clone());
                record
            }
            _ => Record { room: size, size, align, ..Record::default() },
        };
        Rc::clone(self.records.entry(ty).or_insert(Rc::new(record)))
    }

    /// Members follow each other without gaps. A filler takes a number wherever LLVM's own
    /// alignment does not make up for a member that is smaller than its room.
    fn lay_out(&self, ty: TypeId, members: &[Rc<Record>]) -> Record {
        let mut offsets = vec![0u64];
        members.iter().for_each(|it| offsets.push(offsets[offsets.len() - 1].saturating_add(it.room)));
        let (room, widest) = (offsets[members.len()], members.iter().map(|it| it.align).fold(1, u64::max));
        let is_packed = !room.is_multiple_of(widest)
            || members.iter().zip(&offsets).any(|(member, offset)| !offset.is_multiple_of(member.align));
        let (mut end, mut fillers) = (0u64, 0);
        let start = |((member, &offset), number): ((&Rc<Record>, &u64), u64)| {
            let align = if is_packed { 1 } else { member.align.max(1) };
            fillers += u64::from(end.checked_next_multiple_of(align) != Some(offset));
            end = offset.saturating_add(member.size);
            self.module[ty].member(number + fillers)?;
            Some(self.cx.layout.offset_of(self.module, ty, number + fillers))
        };
        Record {
            room,
            size: room,
            align: if is_packed { 1 } else { widest },
            starts: members.iter().zip(&offsets).zip(0..).map(start).collect(),
            is_misnumbered: false,
            holds_misnumbered: members.iter().any(|it| it.is_misnumbered || it.holds_misnumbered),
        }
    }

    /// Whether a load at `offset` reaches where clang looks for two fields. For one whose number is
    /// past the last, the optimiser looks at the start of the struct.
    fn covers_two(&self, fields: &[Field], record: &Record, offset: i64) -> bool {
        let is_covered = |(field, start): &(&Field, &Option<u64>)| {
            let [start, size] =
                [start.unwrap_or(0), self.cx.layout.store_size_of(self.module, field.ty)].map(i128::from);
            start < i128::from(offset) + i128::from(self.size) && i128::from(offset) < start + size
        };
        record.is_misnumbered && fields.iter().zip(&record.starts).filter(is_covered).count() > 1
    }

    /// Finds the members of a `ty` that clang would look for at `offset`. Those of the buffer
    /// itself are variables of their own, and so rightly placed.
    fn within(&mut self, ty: TypeId, mut offset: Sum, shift: i64, is_buffer: bool) {
        self.tries += 1;
        let size = self.cx.layout.size_of(self.module, ty).min(i32::MAX as u64) as i64;
        if self.tries > MAX_MEMBERS_TRIED {
            return;
        }
        match *self.cx.shape(self.module, ty) {
            Shape::Struct(ref fields) => {
                let record = self.record(ty);
                self.tries += fields.len();
                self.is_shared |=
                    self.is_optimised && !is_buffer && self.covers_two(fields, &record, offset.constant);
                for (field, &start) in fields.iter().zip(&record.starts) {
                    let Some(start) = (if is_buffer { Some(field.offset) } else { start }) else { continue };
                    let (rest, moved) =
                        (offset.plus((start as i64).wrapping_neg()), field.offset.wrapping_sub(start) as i32);
                    // A miscounted member may reach past the end of its struct, but not far.
                    let reach = self.cx.layout.size_of(self.module, field.ty).saturating_mul(2);
                    if (rest.constant as u64) < reach {
                        self.within(field.ty, rest, shift + i64::from(moved), false);
                    }
                }
            }
            Shape::Sequence { element, len, stride: stride @ 1..=0x7FFF_FFFF }
                if self.module[element].member_count().is_some() =>
            {
                let (stride, at) = (stride as i64, offset.constant / stride as i64);
                offset.terms.retain(|term| term.stride % stride != 0);
                for at in [at, at - 1].into_iter().filter(|&at| (at as u64) < len) {
                    let rest = Sum { constant: offset.constant - at * stride, terms: offset.terms.clone() };
                    self.within(element, rest, shift, false);
                }
            }
            ref shape => {
                let step = if let Shape::Sequence { stride, .. } = *shape { stride } else { 0 };
                let is_in_gap = step >= ROW && !(offset.constant as u64).is_multiple_of(step);
                let fits = offset.moves_by(step) && !is_in_gap && offset.constant + self.size <= size;
                if fits && !self.shifts.contains(&shift) {
                    self.shifts.push(shift);
                }
            }
        }
    }
}

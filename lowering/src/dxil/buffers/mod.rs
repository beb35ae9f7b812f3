//! Reading and writing buffers: what all kinds share, and structured and byte-address ones.

mod atomics;
mod constants;
mod offsets;
mod texels;

use std::ops::Range;

use shaderbox_container::dx::ResourceKind;
use shaderbox_container::dxil::{Op as DxOp, Version};
use shaderbox_ir::{BinaryOp, Op, TypeId, Value};
use smallvec::{SmallVec, smallvec};

pub(super) use self::atomics::atomic_code;
use self::offsets::offset_on_device;
use super::bindings::fits_a_texel;
use super::handles::Bound;
use super::op_lower::Lowering;
use crate::Result;
use crate::hlsl::{Address, Intrinsic, Lanes, Pieces, Root, Sum, content_type};

const TYPED: &[ResourceKind] = &[ResourceKind::TypedBuffer];
const RAW: &[ResourceKind] = &[ResourceKind::StructuredBuffer, ResourceKind::RawBuffer];
const VIEWS: &[ResourceKind] =
    &[ResourceKind::TypedBuffer, ResourceKind::StructuredBuffer, ResourceKind::RawBuffer];

/// The values that one operation moves; a load's status follows them.
const WIDTH: usize = 4;

/// A place in a buffer.
#[derive(Clone, Copy)]
struct Place<'a> {
    buffer: Bound<'a>,
    /// The element, or the byte in a byte-address buffer.
    index: Value,
    /// Bytes further on.
    offset: Value,
}

/// Lanes of an access that are neighbours in the buffer too.
struct Run {
    lanes: Range<u32>,
    /// Where the first lies in the element.
    offset: Sum,
}

impl<'a> Lowering<'a> {
    /// A place in a buffer of one of `kinds`. An undefined offset is none.
    fn place(
        &mut self,
        handle: Value,
        kinds: &[ResourceKind],
        index: Value,
        offset: Value,
    ) -> Result<Place<'a>> {
        let offset = if self.e.module.is_undefined(offset) { self.e.i32(0) } else { offset };
        Ok(Place { buffer: self.bound(handle, kinds)?, index, offset })
    }

    /// Lowers an intrinsic that takes a handle; gives `None` for the others.
    pub fn buffer_intrinsic(&mut self, intrinsic: Intrinsic, args: &[Value]) -> Result<Option<Value>> {
        let zero = self.e.i32(0);
        Ok(Some(match (intrinsic, args) {
            (Intrinsic::LoadTyped, &[handle, index]) => {
                let place = self.place(handle, TYPED, index, zero)?;
                self.load_with_status(place)?
            }
            (Intrinsic::LoadRaw, &[handle, index, offset]) => {
                let place = self.place(handle, RAW, index, offset)?;
                self.load_with_status(place)?
            }
            (Intrinsic::StoreTyped, &[handle, index, value]) => {
                let place = self.place(handle, TYPED, index, zero)?;
                self.store(place, value)?
            }
            (Intrinsic::StoreRaw, &[handle, index, offset, value]) => {
                let place = self.place(handle, RAW, index, offset)?;
                self.store(place, value)?
            }
            (Intrinsic::LoadRow, &[handle, row]) => self.load_row(handle, row)?,
            (Intrinsic::UpdateCounter, &[handle, step]) => {
                let buffer = self.bound(handle, &[ResourceKind::StructuredBuffer])?;
                self.writable(buffer)?;
                self.main_op(DxOp::BufferUpdateCounter, None, &[buffer.handle, step])?
            }
            (Intrinsic::Dimensions, &[handle]) => {
                let (buffer, level) = (self.bound(handle, VIEWS)?, self.e.undef(TypeId::I32));
                let dimensions = self.main_op(DxOp::GetDimensions, None, &[buffer.handle, level])?;
                self.e.extract(dimensions, 0)
            }
            _ => return Ok(None),
        }))
    }

    /// Lowers a load, store or atomic operation; gives `None` if it is not in a buffer.
    pub fn access(&mut self, pointer: Value, ty: TypeId) -> Result<Option<Value>> {
        let address = Address::of(self.e.cx, self.e.module, self.e.body, pointer);
        let (Root::Element { handle, .. } | Root::Constants { handle }) = address.root else {
            return Ok(None);
        };
        if self.e.lane_bits(ty) < 16 {
            return Err(self.unsupported("a buffer holds only numbers of 16, 32 or 64 bits; widen the value"));
        }
        let content = content_type(self.e.module, self.e.type_of(handle)).unwrap_or(TypeId::I8);
        let Root::Element { index, .. } = address.root else {
            return self.access_constants(handle, content, &address, ty).map(Some);
        };
        let zero = self.e.i32(0);
        let start = self.place(handle, VIEWS, index, zero)?;
        match start.buffer.resource.kind {
            ResourceKind::TypedBuffer => self.access_texel(start, content, &address.offset, ty).map(Some),
            _ => self.access_element(start, content, &address, ty).map(Some),
        }
    }

    /// An access within the element of a structured buffer, or to a byte-address buffer.
    fn access_element(
        &mut self,
        start: Place,
        content: TypeId,
        address: &Address,
        ty: TypeId,
    ) -> Result<Value> {
        let (op, stored) = (self.e.body[self.inst].op, self.current(self.e.body[self.inst].operands[0]));
        let (lane, mut pieces) = (self.e.module.scalar_type(ty), Pieces::new());
        for Run { lanes, offset } in self.runs(content, address, ty)? {
            let place = Place { offset: offset.emit(&mut self.e, 1), ..start };
            match op {
                Op::Load(_) => {
                    let shift = i64::from(lanes.start) * self.e.store_size(lane);
                    let (loaded, _) = self.load(place, lane, lanes.len() as u32)?;
                    pieces.extend(loaded.into_iter().map(|(at, piece)| (at + shift, piece)));
                }
                Op::Store(_) => {
                    let lanes: Lanes = lanes.map(|lane| self.e.lane(stored, lane)).collect();
                    self.store_lanes(place, &lanes)?;
                }
                _ => return self.atomic(place),
            }
        }
        Ok(if matches!(op, Op::Load(_)) { self.e.assemble(&pieces, ty) } else { stored })
    }

    fn runs(&mut self, content: TypeId, address: &Address, ty: TypeId) -> Result<SmallVec<[Run; 1]>> {
        if !self.e.module[content].is_aggregate() {
            return Ok(smallvec![Run { lanes: 0..self.e.lane_count(ty), offset: address.offset.clone() }]);
        }
        let mut runs = SmallVec::<[Run; 1]>::new();
        for ((at, lane), number) in self.e.pieces_of(ty).into_iter().zip(0..) {
            let offset = offset_on_device(&mut self.e, content, &address.plus(at), lane)?;
            let size = self.e.store_size(lane);
            match runs.last_mut() {
                Some(run) if run.offset.plus(run.lanes.len() as i64 * size) == offset => run.lanes.end += 1,
                _ => runs.push(Run { lanes: number..number + 1, offset }),
            }
        }
        Ok(runs)
    }

    /// The scalars in which `count` of `lane` move: words, where the operation has no 64-bit
    /// overload, or a byte address may be no multiple of 8.
    fn units(&self, place: Place, lane: TypeId, count: u32) -> Result<Pieces<TypeId>> {
        let is_typed = place.buffer.resource.kind == ResourceKind::TypedBuffer;
        if is_typed && !fits_a_texel(self.e.module, lane, count) {
            return Err(
                self.unsupported("a typed buffer moves up to four numbers in 16 bytes; use a structured one")
            );
        }
        let is_loose = match (place.buffer.resource.kind, self.e.body[self.inst].op) {
            (ResourceKind::RawBuffer, Op::Load(access) | Op::Store(access)) => (1..8).contains(&access.align),
            _ => false,
        };
        let needs_words = is_typed || is_loose || self.model.version < Version::new(6, 3);
        let (unit, count) = if self.e.lane_bits(lane) == 64 && needs_words {
            (TypeId::I32, 2 * count)
        } else {
            (lane, count)
        };
        Ok(self.e.in_a_row(unit, count))
    }

    /// The handle and the two coordinates of the place `bytes` after `place`.
    fn coordinates(&mut self, place: Place, bytes: i64) -> Lanes {
        let (offset, unused) = (self.e.plus(place.offset, bytes), self.e.undef(TypeId::I32));
        Lanes::from_slice(&match place.buffer.resource.kind {
            ResourceKind::StructuredBuffer => [place.buffer.handle, place.index, offset],
            _ => [place.buffer.handle, self.e.sum(place.index, offset), unused],
        })
    }

    /// Shader model 6.2 gave structured and byte-address buffers operations of their own.
    fn uses_raw_operations(&self, place: Place) -> bool {
        place.buffer.resource.kind != ResourceKind::TypedBuffer && self.model.version >= Version::new(6, 2)
    }

    /// Loads `count` of `lane`. Gives them, and the calls whose status says if they were mapped.
    fn load(&mut self, place: Place, lane: TypeId, count: u32) -> Result<(Pieces<Value>, Lanes)> {
        let (mut pieces, mut calls) = (Pieces::new(), Lanes::new());
        for chunk in self.units(place, lane, count)?.chunks(WIDTH) {
            let (start, unit) = chunk[0];
            let mut args = self.coordinates(place, start);
            let op = if self.uses_raw_operations(place) { DxOp::RawBufferLoad } else { DxOp::BufferLoad };
            if op == DxOp::RawBufferLoad {
                let alignment = self.e.store_size(unit) as u32;
                args.extend([self.e.int(TypeId::I8, (1 << chunk.len()) - 1), self.e.i32(alignment)]);
            }
            let call = self.main_op(op, Some(unit), &args)?;
            pieces.extend(chunk.iter().zip(0..).map(|(&(at, _), lane)| (at, self.e.extract(call, lane))));
            calls.push(call);
        }
        Ok((pieces, calls))
    }

    /// For an intrinsic that gives the value, or that and whether it was mapped.
    fn load_with_status(&mut self, place: Place) -> Result<Value> {
        let result = self.e.body[self.inst].ty;
        let ty = self.e.module.type_at(result, &[0]).unwrap_or(result);
        let (pieces, calls) = self.load(place, self.e.module.scalar_type(ty), self.e.lane_count(ty))?;
        let value = self.e.assemble(&pieces, ty);
        if ty == result {
            return Ok(value);
        }
        let mut all_mapped = None;
        for call in calls {
            let status = self.e.extract(call, WIDTH as u32);
            let is_mapped = self.op(DxOp::CheckAccessFullyMapped, Some(TypeId::I32), &[status])?;
            all_mapped =
                Some(all_mapped.map_or(is_mapped, |all| self.e.binary(BinaryOp::And, all, is_mapped)));
        }
        Ok(self.e.compose(result, &[value, all_mapped.unwrap_or(value)]))
    }

    fn store(&mut self, place: Place, value: Value) -> Result<Value> {
        let value = self.current(value);
        let lanes = self.e.lanes(value);
        self.store_lanes(place, &lanes)
    }

    /// Gives the last call.
    fn store_lanes(&mut self, place: Place, lanes: &[Value]) -> Result<Value> {
        self.writable(place.buffer)?;
        let (lane, count) = (self.e.type_of(lanes[0]), lanes.len() as u32);
        let pieces: Pieces<_> =
            (0..).step_by(self.e.store_size(lane) as usize).zip(lanes.iter().copied()).collect();
        let mut call = lanes[0];
        for chunk in self.units(place, lane, count)?.chunks(WIDTH) {
            let (start, unit) = chunk[0];
            let mut values: Lanes = chunk.iter().map(|&unit| self.e.recut(&pieces, unit)).collect();
            // The validator wants all four values of a typed store, whatever the format.
            if place.buffer.resource.kind == ResourceKind::TypedBuffer {
                values.resize(WIDTH, values[0]);
            }
            let mask = self.e.int(TypeId::I8, (1 << values.len()) - 1);
            values.resize(WIDTH, self.e.undef(unit));
            let mut args = self.coordinates(place, start);
            args.extend(values.into_iter().chain([mask]));
            let op = if self.uses_raw_operations(place) { DxOp::RawBufferStore } else { DxOp::BufferStore };
            if op == DxOp::RawBufferStore {
                let alignment = self.e.store_size(unit) as u32;
                args.push(self.e.i32(alignment));
            }
            call = self.op(op, Some(unit), &args)?;
        }
        Ok(call)
    }
}

//! Reading and writing typed, structured, byte-address and constant buffers.

use shaderbox_container::dx::ResourceKind;
use shaderbox_container::dxil::{Op as DxOp, Version};
use shaderbox_ir::{AtomicOp, BinaryOp, CastOp, Op, Predicate, TypeId, Value};

use super::op_lower::Lowering;
use super::packed;
use super::resources::{Bound, fits_a_texel};
use crate::Result;
use crate::hlsl::{Address, Intrinsic, Lanes, Piece, ROW, Root, Sum, content_type};

const TYPED: &[ResourceKind] = &[ResourceKind::TypedBuffer];
const RAW: &[ResourceKind] = &[ResourceKind::StructuredBuffer, ResourceKind::RawBuffer];
const VIEWS: &[ResourceKind] =
    &[ResourceKind::TypedBuffer, ResourceKind::StructuredBuffer, ResourceKind::RawBuffer];
const CONSTANTS: &[ResourceKind] = &[ResourceKind::CBuffer];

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

/// What a load gave, and the call whose status says if that was mapped.
type Loaded = (Vec<Piece<Value>>, Lanes);

impl Lowering<'_> {
    /// Lowers an intrinsic that takes a handle; gives `None` for the others.
    pub fn buffer_intrinsic(&mut self, intrinsic: Intrinsic, args: &[Value]) -> Result<Option<Value>> {
        let (result, zero) = (self.e.body[self.inst].ty, self.e.i32(0));
        Ok(Some(match (intrinsic, args) {
            (Intrinsic::LoadTyped, &[handle, index]) => {
                self.load_with_status(Place { buffer: self.bound(handle, TYPED)?, index, offset: zero })?
            }
            (Intrinsic::LoadRaw, &[handle, index, offset]) => {
                let offset = if self.e.module.is_undefined(offset) { zero } else { offset };
                self.load_with_status(Place { buffer: self.bound(handle, RAW)?, index, offset })?
            }
            (Intrinsic::StoreTyped, &[handle, index, value]) => {
                let value = self.current(value);
                self.store(Place { buffer: self.bound(handle, TYPED)?, index, offset: zero }, value)?
            }
            (Intrinsic::StoreRaw, &[handle, index, offset, value]) => {
                let (offset, value) =
                    (if self.e.module.is_undefined(offset) { zero } else { offset }, self.current(value));
                self.store(Place { buffer: self.bound(handle, RAW)?, index, offset }, value)?
            }
            (Intrinsic::LoadRow, &[handle, row]) => {
                let (buffer, lanes) = (self.bound(handle, CONSTANTS)?, &self.e.module[result]);
                let lane = lanes.member(0).unwrap_or(TypeId::VOID);
                let bits = lanes.member_count().unwrap_or(0).saturating_mul(self.e.lane_bits(lane).into());
                if bits != ROW * 8 || lanes.children().any(|other| other != lane) {
                    return Err(self.unsupported("a row of a constant buffer is 16 bytes of one scalar type"));
                }
                let row = self.main_op(DxOp::CBufferLoadLegacy, Some(lane), &[buffer.handle, row])?;
                self.convert(row, result)
            }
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
        let (op, stored) = (self.e.body[self.inst].op, self.e.body[self.inst].operands[0]);
        let content = content_type(self.e.module, self.e.type_of(handle)).unwrap_or(TypeId::I8);
        let Root::Element { index, .. } = address.root else {
            let buffer = self.bound(handle, CONSTANTS)?;
            if !matches!(op, Op::Load(_)) {
                self.writable(buffer)?;
            }
            return self.load_constants(buffer, content, &address, ty).map(Some);
        };
        let (buffer, stored) = (self.bound(handle, VIEWS)?, self.current(stored));
        let start = Place { buffer, index, offset: self.e.i32(0) };
        let is_atomic = !matches!(op, Op::Load(_) | Op::Store(_));
        if buffer.resource.kind == ResourceKind::TypedBuffer {
            return match op {
                _ if is_atomic
                    && (address.offset.granule() != 0 || self.e.module[content].lanes().is_some()) =>
                {
                    Err(self
                        .unsupported("an atomic operation on a typed buffer needs elements of one integer"))
                }
                _ if is_atomic => self.atomic(start),
                Op::Load(_) => self.load_of_texel(start, content, &address.offset, ty),
                _ => self.store_to_texel(start, content, &address.offset, stored),
            }
            .map(Some);
        }
        let (mut pieces, mut result) = (Vec::new(), stored);
        for (first, count, offset) in self.runs(content, &address, ty)? {
            let place = Place { offset: offset.emit(&mut self.e, 1), ..start };
            let lane = self.e.module.scalar_type(ty);
            let run = if count == 1 { lane } else { self.e.module.vector_type(lane, count) };
            let shift = i64::from(first) * self.e.scalar_size(lane);
            match op {
                _ if is_atomic => return self.atomic(place).map(Some),
                Op::Load(_) => {
                    pieces.extend(self.load(place, run)?.0.into_iter().map(|(at, it)| (at + shift, it)))
                }
                _ => {
                    let lanes: Lanes = (first..first + count).map(|lane| self.e.lane(stored, lane)).collect();
                    result = self.store_lanes(place, &lanes)?;
                }
            }
        }
        Ok(Some(if matches!(op, Op::Load(_)) { self.e.assemble(&pieces, ty) } else { result }))
    }

    /// Splits the lanes of an access into runs that are neighbours in the buffer too: the first
    /// lane of each, the number of its lanes, and its offset in the element.
    fn runs(&mut self, content: TypeId, address: &Address, ty: TypeId) -> Result<Vec<(u32, u32, Sum)>> {
        if !self.e.module[content].is_aggregate() {
            return Ok(vec![(0, self.e.module[ty].lanes().unwrap_or(1), address.offset.clone())]);
        }
        let mut runs: Vec<(u32, u32, Sum)> = Vec::new();
        for ((at, lane), number) in self.e.pieces_of(ty).into_iter().zip(0..) {
            let Some(offset) = packed::offset(&mut self.e, content, &address.plus(at), lane) else {
                let message = "cannot tell which member of the buffer's element this is; \
                               copy the array to a local and index that, or compile at -O0";
                return Err(self.unsupported(message));
            };
            match runs.last_mut() {
                Some((_, count, start))
                    if start.terms == offset.terms
                        && start.constant + i64::from(*count) * self.e.scalar_size(lane)
                            == offset.constant =>
                {
                    *count += 1;
                }
                _ => runs.push((number, 1, offset)),
            }
        }
        Ok(runs)
    }

    /// The scalars in which `ty` moves: words, where the operation has no 64-bit overload, or
    /// a byte address may be no multiple of 8.
    fn units(&self, place: Place, ty: TypeId) -> Result<Vec<Piece<TypeId>>> {
        let is_typed = place.buffer.resource.kind == ResourceKind::TypedBuffer;
        if is_typed && !fits_a_texel(self.e.cx, self.e.module, ty) {
            return Err(
                self.unsupported("a typed buffer moves up to four numbers in 16 bytes; use a structured one")
            );
        }
        let is_loose = match (place.buffer.resource.kind, self.e.body[self.inst].op) {
            (ResourceKind::RawBuffer, Op::Load(access) | Op::Store(access)) => (1..8).contains(&access.align),
            _ => false,
        };
        let needs_words = is_typed || is_loose || self.model.version < Version::new(6, 3);
        Ok(match self.e.lane_bits(ty) == 64 && needs_words {
            true => (0..self.e.scalar_size(ty)).step_by(4).map(|at| (at, TypeId::I32)).collect(),
            false => self.e.pieces_of(ty),
        })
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

    fn load(&mut self, place: Place, ty: TypeId) -> Result<Loaded> {
        let (mut pieces, mut calls) = (Vec::new(), Lanes::new());
        for chunk in self.units(place, ty)?.chunks(WIDTH) {
            let (start, unit) = chunk[0];
            let mut args = self.coordinates(place, start);
            let op = if self.uses_raw_operations(place) { DxOp::RawBufferLoad } else { DxOp::BufferLoad };
            if op == DxOp::RawBufferLoad {
                let alignment = self.e.scalar_size(unit) as u32;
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
        let (pieces, calls) = self.load(place, ty)?;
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
        let lanes = self.e.lanes(value);
        self.store_lanes(place, &lanes)
    }

    /// Gives the last call.
    fn store_lanes(&mut self, place: Place, lanes: &[Value]) -> Result<Value> {
        self.writable(place.buffer)?;
        let lane = self.e.type_of(lanes[0]);
        let ty = self.e.module.vector_type(lane, lanes.len() as u32);
        let pieces: Vec<_> =
            self.e.pieces_of(ty).into_iter().map(|(at, _)| at).zip(lanes.iter().copied()).collect();
        let mut call = lanes[0];
        for chunk in self.units(place, ty)?.chunks(WIDTH) {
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
                let alignment = self.e.scalar_size(unit) as u32;
                args.push(self.e.i32(alignment));
            }
            call = self.op(op, Some(unit), &args)?;
        }
        Ok(call)
    }

    fn texel(&mut self, place: Place, content: TypeId) -> Result<Lanes> {
        let (pieces, _) = self.load(place, content)?;
        Ok(self.e.pieces_of(content).into_iter().map(|lane| self.e.recut(&pieces, lane)).collect())
    }

    /// The number of the first lane of a texel that an access of `ty` at `offset` touches.
    fn first_lane(&mut self, content: TypeId, offset: &Sum, ty: TypeId) -> Result<Value> {
        let bits = self.e.lane_bits(content);
        if bits != self.e.lane_bits(ty) {
            return Err(
                self.unsupported("this access does not match the lanes of its typed buffer's element")
            );
        }
        Ok(offset.emit(&mut self.e, u64::from(bits) / 8))
    }

    fn load_of_texel(&mut self, place: Place, content: TypeId, offset: &Sum, ty: TypeId) -> Result<Value> {
        let (first, texel) = (self.first_lane(content, offset, ty)?, self.texel(place, content)?);
        let lanes = self.e.pieces_of(ty).into_iter().zip(0..).map(|((_, lane), number)| {
            let number = self.e.plus(first, number);
            let value = self.e.choose(number, &texel);
            self.e.cast(CastOp::Bitcast, value, lane)
        });
        let lanes: Lanes = lanes.collect();
        Ok(self.e.join(ty, &lanes))
    }

    /// A texel is written whole, so a store to some of its lanes reads the others first.
    fn store_to_texel(&mut self, place: Place, content: TypeId, offset: &Sum, value: Value) -> Result<Value> {
        let (ty, lane) = (self.e.type_of(value), self.e.module.scalar_type(content));
        let first = self.first_lane(content, offset, ty)?;
        let lanes: Lanes =
            self.e.lanes(value).into_iter().map(|it| self.e.cast(CastOp::Bitcast, it, lane)).collect();
        if self.e.scalar_size(ty) == self.e.scalar_size(content) {
            return self.store_lanes(place, &lanes);
        }
        let mut texel = self.texel(place, content)?;
        for (new, step) in lanes.into_iter().zip(0..) {
            let number = self.e.plus(first, step);
            for (old, at) in texel.iter_mut().zip(0..) {
                *old = match self.e.module.int_value(number) {
                    Some(number) => {
                        if number == at {
                            new
                        } else {
                            *old
                        }
                    }
                    None => {
                        let is_here = self.e.cmp_int(Predicate::Eq, number, at);
                        self.e.select(is_here, new, *old)
                    }
                };
            }
        }
        self.store_lanes(place, &texel)
    }

    fn load_constants(
        &mut self,
        buffer: Bound,
        content: TypeId,
        address: &Address,
        ty: TypeId,
    ) -> Result<Value> {
        let (mut lanes, mut last_row) = (Lanes::new(), None);
        for (at, lane) in self.e.pieces_of(ty) {
            let offset = self.known.rows.offset(self.e.cx, self.e.module, content, address.plus(at));
            let offset = offset.map_err(|fault| self.unsupported(fault))?;
            let size = self.e.scalar_size(lane) as u64;
            let fixed_row = offset.moves_by(ROW).then(|| offset.constant.div_euclid(ROW as i64));
            let row = match last_row.filter(|&(last, _)| fixed_row.is_some() && last == fixed_row) {
                Some((_, row)) => row,
                None => {
                    let number = offset.emit(&mut self.e, ROW);
                    self.main_op(DxOp::CBufferLoadLegacy, Some(lane), &[buffer.handle, number])?
                }
            };
            last_row = Some((fixed_row, row));
            lanes.push(if fixed_row.is_some() {
                self.e.extract(row, (offset.constant.rem_euclid(ROW as i64) as u64 / size) as u32)
            } else {
                let choices: Lanes = (0..ROW / size).map(|lane| self.e.extract(row, lane as u32)).collect();
                let number = offset.emit(&mut self.e, size);
                let number = self.e.binary_int(BinaryOp::And, number, ROW / size - 1);
                self.e.choose(number, &choices)
            });
        }
        Ok(self.e.join(ty, &lanes))
    }

    fn atomic(&mut self, place: Place) -> Result<Value> {
        self.writable(place.buffer)?;
        let inst = &self.e.body[self.inst];
        let (op, result, operands) = (inst.op, inst.ty, Lanes::from_slice(&inst.operands[1..]));
        let mut values: Lanes = operands.into_iter().map(|value| self.e.bits(value)).collect();
        let (ty, mut args) = (self.e.type_of(values[0]), self.coordinates(place, 0));
        args.push(self.e.undef(TypeId::I32));
        let Op::AtomicRmw(operator, _) = op else {
            args.extend_from_slice(&values);
            let old = self.main_op(DxOp::AtomicCompareExchange, Some(ty), &args)?;
            let was_exchanged = self.e.cmp(Predicate::Eq, old, values[0]);
            return Ok(self.e.compose(result, &[old, was_exchanged]));
        };
        let code = atomic_code(operator).ok_or_else(|| {
            self.unsupported(format!("DXIL has no atomic {}; write a loop of cmpxchg", operator.keyword()))
        })?;
        if operator == AtomicOp::Sub {
            let zero = self.e.int(ty, 0);
            values[0] = self.e.binary(BinaryOp::Sub, zero, values[0]);
        }
        args.insert(1, self.e.i32(code));
        args.push(values[0]);
        let old = self.main_op(DxOp::AtomicBinOp, Some(ty), &args)?;
        Ok(self.e.cast(CastOp::Bitcast, old, result))
    }
}

/// `AtomicBinOp`'s number for an operator.
pub(super) fn atomic_code(operator: AtomicOp) -> Option<u32> {
    use AtomicOp::*;
    Some(match operator {
        Add | Sub => 0,
        And => 1,
        Or => 2,
        Xor => 3,
        Min => 4,
        Max => 5,
        UMin => 6,
        UMax => 7,
        Xchg => 8,
        Nand | FAdd | FSub | FMax | FMin => return None,
    })
}

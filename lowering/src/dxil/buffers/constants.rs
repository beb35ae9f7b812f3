//! Reading constant buffers, a row of 16 bytes at a time.

use shaderbox_container::dx::ResourceKind;
use shaderbox_container::dxil::Op as DxOp;
use shaderbox_ir::{BinaryOp, Op, TypeId, Value};

use super::{Lowering, offset_on_device};
use crate::Result;
use crate::hlsl::{Address, Lanes, ROW};
use crate::passes::pick;

const CONSTANTS: &[ResourceKind] = &[ResourceKind::CBuffer];

impl Lowering<'_> {
    /// Lowers the intrinsic that gives a row as a struct.
    pub(super) fn load_row(&mut self, handle: Value, row: Value) -> Result<Value> {
        let result = self.e.body[self.inst].ty;
        let (buffer, lanes) = (self.bound(handle, CONSTANTS)?, &self.e.module[result]);
        let lane = lanes.member(0).unwrap_or(TypeId::VOID);
        let bits = lanes.member_count().unwrap_or(0).saturating_mul(self.e.lane_bits(lane).into());
        if bits != ROW * 8 || lanes.children().any(|other| other != lane) {
            return Err(self.unsupported("a row of a constant buffer is 16 bytes of one scalar type"));
        }
        let row = self.main_op(DxOp::CBufferLoadLegacy, Some(lane), &[buffer.handle, row])?;
        Ok(self.convert(row, result))
    }

    /// Lowers the access to a `ty` at `address`, in a buffer that holds a `content`.
    pub(super) fn access_constants(
        &mut self,
        handle: Value,
        content: TypeId,
        address: &Address,
        ty: TypeId,
    ) -> Result<Value> {
        let buffer = self.bound(handle, CONSTANTS)?;
        if !matches!(self.e.body[self.inst].op, Op::Load(_)) {
            self.writable(buffer)?;
        }
        let (mut lanes, mut last_row) = (Lanes::new(), None);
        for (at, lane) in self.e.pieces_of(ty) {
            let offset = match self.e.cx.is_from_clang_22 {
                true => offset_on_device(&mut self.e, content, &address.plus(at), lane)?,
                false => address.offset.plus(at),
            };
            let size = self.e.store_size(lane) as u64;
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
                pick(&mut self.e, &choices, number)
            });
        }
        Ok(self.e.join(ty, &lanes))
    }
}

//! Making each variable one array of scalars.
//!
//! The array's cells have the type that the variable is accessed as. If that varies they are
//! integers small enough for every access, so any type punning comes out right.

use rustc_hash::FxHashMap;
use shaderbox_ir::{Body, ConstId, ConstantKind, GlobalId, InstId, Module, Op, Replacements, TypeId, Value};

use super::sum::gcd;
use super::{Address, Emitter, Piece, Root, accessed, is_flattened, remove_dead_pointers};
use crate::context::Context;
use crate::limits::MAX_OBJECT_BYTES;
use crate::{Error, Result};

/// A variable: a local comes with its function.
type Key = (Option<GlobalId>, Value);

/// How a variable is accessed.
#[derive(Clone, Copy)]
struct Usage {
    /// The type of every lane, if there is just one.
    lane: Option<TypeId>,
    /// A divisor of every size and offset.
    unit: u64,
    size: u64,
}

/// What a variable becomes.
#[derive(Clone, Copy)]
struct Cells {
    /// The type of the bytes that a cell stands for.
    meaning: TypeId,
    /// The cell's type, which is wider if the target has no such small one.
    cell: TypeId,
    /// The bytes of the original that a cell stands for.
    unit: u64,
    len: u64,
    /// The cell, or an array of them.
    whole: TypeId,
}

pub(super) fn flatten(cx: &Context, module: &mut Module) -> Result<()> {
    let mut usages: Vec<(Key, Usage)> = Vec::new();
    let mut numbers = FxHashMap::default();
    let mut accesses = Vec::new();
    for (function, body) in module.bodies() {
        let mut found = Vec::new();
        for inst in body.all_insts() {
            let Some((variable, address, usage)) = usage_by(cx, module, body, inst)? else { continue };
            let key = (variable.as_inst().and(Some(function)), variable);
            let number = *numbers.entry(key).or_insert(usages.len());
            if number == usages.len() {
                usages.push((key, usage));
            }
            let all = &mut usages[number].1;
            (all.lane, all.unit) = (all.lane.filter(|_| all.lane == usage.lane), gcd(all.unit, usage.unit));
            found.push((inst, variable, address, number));
        }
        accesses.push((function, found));
    }
    let cells: Vec<Cells> = usages.into_iter().map(|(key, usage)| retype(cx, module, key, usage)).collect();
    for (function, found) in accesses.into_iter().filter(|(_, found)| !found.is_empty()) {
        let rewritten = module.edit_body(function, |module, body| {
            let mut replacements = Replacements::default();
            for (inst, variable, address, number) in found {
                let e = &mut Emitter::before(cx, module, body, inst);
                cells[number].rewrite(e, inst, variable, &address, &mut replacements)?;
            }
            replacements.apply(body);
            remove_dead_pointers(cx, module, body);
            Ok::<_, Error>(())
        });
        rewritten.transpose()?;
    }
    Ok(())
}

fn usage_by(
    cx: &Context,
    module: &Module,
    body: &Body,
    inst: InstId,
) -> Result<Option<(Value, Address, Usage)>> {
    let Some((pointer, ty)) = accessed(module, body, &body[inst]) else { return Ok(None) };
    let (address, lane) = (Address::of(cx, module, body, pointer), module.scalar_type(ty));
    let (Root::Object(variable), Some(content)) = (address.root, address.root_type(module, body)) else {
        return Ok(None);
    };
    if !is_flattened(module, body, variable) || module[lane].bits().is_none() {
        return Ok(None);
    }
    let count = body.definition(variable).map_or(Some(1), |alloca| module.int_value(alloca.operands[0]));
    let size = count.map_or(u64::MAX, |count| cx.layout.size_of(module, content).saturating_mul(count));
    if size > MAX_OBJECT_BYTES {
        let message =
            format!("this variable is not of a fixed size up to {MAX_OBJECT_BYTES} bytes; use a buffer");
        return Err(Error::limit(body[inst].line, message));
    }
    if module[ty].lanes().is_some()
        && cx.layout.size_of(module, lane) * 8 != u64::from(module[lane].bits().unwrap_or(0))
    {
        let message = "a vector of such narrow lanes cannot be kept in memory; widen them to i32 first";
        return Err(Error::unsupported(body[inst].line, message));
    }
    // An offset that is computed in bytes says nothing, and is taken to be aligned.
    let mut offset = address.offset.clone();
    offset.terms.retain(|term| term.stride.abs() > 1);
    let unit = gcd(offset.granule(), cx.layout.size_of(module, lane));
    Ok(Some((variable, address, Usage { lane: Some(lane), unit, size })))
}

fn retype(cx: &Context, module: &mut Module, (function, variable): Key, usage: Usage) -> Cells {
    let Usage { lane, unit, size } = usage;
    let lane = lane.filter(|&lane| cx.layout.size_of(module, lane) == unit);
    let meaning = lane.unwrap_or_else(|| module.int_type(unit as u32 * 8));
    let cell = match meaning {
        _ if module[meaning].is_float() => meaning,
        _ if unit == 8 => TypeId::I64,
        TypeId::I16 if cx.has_16_bit_types => meaning,
        _ => TypeId::I32,
    };
    let len = size.div_ceil(unit).max(1);
    let whole = if len == 1 { cell } else { module.array_type(cell, len) };
    let cells = Cells { meaning, cell, unit, len, whole };
    let align = cx.layout.size_of(module, cell) as u32;
    if let Some((function, alloca)) = function.zip(variable.as_inst()) {
        module.edit_body(function, |module, body| {
            body[alloca].op = Op::Alloca { ty: whole, align };
            body[alloca].operands[0] = module.const_i32(1).into();
            body.move_to(alloca, body.start(body.entry()));
        });
    } else if let Some(global) = module.global_value(variable) {
        let initializer = module[global].initializer().map(|old| cells.initializer(cx, module, old));
        (module[global].ty, module[global].align) = (whole, align);
        module[global].as_variable_mut().into_iter().for_each(|variable| variable.initializer = initializer);
    }
    cells
}

impl Cells {
    fn initializer(&self, cx: &Context, module: &mut Module, old: ConstId) -> ConstId {
        if module[old].is_zero() || module[old].is_undefined() {
            return module.constant(
                self.whole,
                if module[old].is_zero() { ConstantKind::Zero } else { ConstantKind::Undef },
            );
        }
        let mut bytes = vec![0; (self.len * self.unit) as usize];
        write_constant(cx, module, old, &mut bytes);
        let kind = if module[self.cell].is_float() { ConstantKind::Float } else { ConstantKind::Int };
        let bits = |bytes: &[u8]| bytes.iter().rev().fold(0, |high, &byte| high << 8 | u64::from(byte));
        let cells: Vec<_> =
            bytes.chunks(self.unit as usize).map(|it| module.constant(self.cell, kind(bits(it)))).collect();
        if self.len == 1 { cells[0] } else { module.const_aggregate(self.whole, &cells) }
    }

    fn rewrite(
        &self,
        e: &mut Emitter,
        inst: InstId,
        variable: Value,
        address: &Address,
        replacements: &mut Replacements,
    ) -> Result<()> {
        let Some((pointer, ty)) = accessed(e.module, e.body, &e.body[inst]) else { return Ok(()) };
        let align = e.cx.layout.size_of(e.module, self.cell) as u32;
        let first = address.offset.emit(e, self.unit);
        let count = (e.store_size(ty) as u64).div_ceil(self.unit) as i64;
        let cells =
            (0..count).filter_map(|at| Some((at * self.unit as i64, self.pointer(e, variable, first, at)?)));
        let cells: Vec<Piece<Value>> = cells.collect();
        match (e.body[inst].op, &cells[..]) {
            (Op::Load(_), _) => {
                let load = |&(at, pointer): &Piece<Value>| {
                    let cell = e.load(self.cell, pointer, align);
                    (at, e.resize(cell, self.meaning, false))
                };
                let pieces: Vec<_> = cells.iter().map(load).collect();
                let value = e.assemble(&pieces, ty);
                e.replace(inst, value, replacements);
            }
            (Op::Store(_), _) => {
                let value = e.body[inst].operands[0];
                let pieces = e.split(value);
                for (at, pointer) in cells {
                    let value = e.recut(&pieces, (at, self.meaning));
                    let value = e.resize(value, self.cell, false);
                    e.store(value, pointer, align);
                }
                e.body.remove(inst);
            }
            (_, &[(_, cell)]) if ty == self.cell => e.body[inst].replace_operand(pointer, cell),
            _ => {
                let message = "an atomic operation must stay within its variable, and be of the type that \
                               the variable is accessed as; keep atomic integers in a variable of their own";
                return Err(Error::unsupported(e.line, message));
            }
        }
        Ok(())
    }

    /// The pointer to cell `first + step`, unless that surely lies outside the variable.
    fn pointer(&self, e: &mut Emitter, variable: Value, first: Value, step: i64) -> Option<Value> {
        let (index, zero) = (e.plus(first, step), e.i32(0));
        if e.module.int_value(index).is_some_and(|index| index >= self.len) {
            return None;
        }
        Some(if self.len == 1 { variable } else { e.gep(self.whole, variable, &[zero, index]) })
    }
}

/// Lays a constant out at the start of `bytes`, which are zero.
fn write_constant(cx: &Context, module: &Module, constant: ConstId, bytes: &mut [u8]) {
    let ty = module[constant].ty;
    match &module[constant].kind {
        ConstantKind::Int(bits) | ConstantKind::Float(bits) => {
            let size = cx.layout.store_size_of(module, ty) as usize;
            bytes.iter_mut().take(size).zip(bits.to_le_bytes()).for_each(|(byte, value)| *byte = value);
        }
        ConstantKind::Aggregate(members) if cx.layout.size_of(module, ty) > 0 => {
            for (&member, index) in members.iter().zip(0..) {
                let offset = cx.layout.offset_of(module, ty, index) as usize;
                write_constant(cx, module, member, bytes.get_mut(offset..).unwrap_or_default());
            }
        }
        _ => {}
    }
}

//! Working with the lanes of a vector as separate values.

use shaderbox_ir::{Builder, Module, Predicate, Symbol, Value};

/// What a lane or member of the value `whole` is called: `whole.i2`.
pub fn part_name(module: &mut Module, whole: Option<Symbol>, index: usize) -> Option<Symbol> {
    let text = [&module[whole?], format!(".i{index}").as_bytes()].concat();
    Some(module.intern(text))
}

/// The lane that `index` names; `undef` if it is known to name none.
pub fn pick(builder: &mut Builder<'_>, lanes: &[Value], index: Value) -> Value {
    let ty = builder.type_of(lanes[0]);
    match builder.module.int_value(index) {
        Some(index) => lanes.get(index as usize).copied().unwrap_or_else(|| builder.undef(ty)),
        None if builder.module.is_undefined(index) => builder.undef(ty),
        None => lanes[1..]
            .iter()
            .zip(1..)
            .fold(lanes[0], |other, (&this, lane)| select_if(builder, index, lane, this, other)),
    }
}

/// `this` if `index` is `lane`, else `other`.
pub fn select_if(builder: &mut Builder<'_>, index: Value, lane: u64, this: Value, other: Value) -> Value {
    let wanted = builder.int(builder.type_of(index), lane);
    if builder.module.int_value(wanted) != Some(lane) {
        return other;
    }
    if builder.module.int_value(index).is_some() {
        return if index == wanted { this } else { other };
    }
    let is_wanted = builder.cmp(Predicate::Eq, index, wanted);
    builder.select(is_wanted, this, other)
}

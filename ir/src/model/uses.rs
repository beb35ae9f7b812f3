//! Finding and replacing the uses of instructions, a whole body at a time.

use super::{Body, Groups, InstId, Table, Value};

/// Who uses each instruction, as the body was when this was made.
#[derive(Clone, Debug)]
pub struct Uses(Groups<InstId, InstId>);

impl Uses {
    /// Finds all uses, in time linear in the body.
    pub fn new(body: &Body) -> Self {
        let mut uses = Vec::with_capacity(body.inst_count() * 2);
        for user in body.all_insts() {
            uses.extend(body[user].operands.iter().filter_map(|value| Some((value.as_inst()?, user))));
        }
        Self(Groups::new(body.inst_count(), &uses))
    }

    /// The users of `inst` in order, once for each operand; none for a newer instruction.
    pub fn of(&self, inst: InstId) -> &[InstId] {
        self.0.of(inst)
    }
}

/// Values that are to take the place of instructions. A pass gathers them as it goes, and
/// applies them in one walk.
#[derive(Clone, Debug, Default)]
pub struct Replacements(Table<InstId, Option<Value>>);

impl Replacements {
    /// Notes that uses of `old` are to become `new`, which may itself be replaced later.
    pub fn insert(&mut self, old: InstId, new: impl Into<Value>) {
        let new = self.resolve(new.into());
        if new != Value::Inst(old) {
            *self.0.entry(old) = Some(new);
        }
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn step(&self, value: Value) -> Option<Value> {
        *self.0.get(value.as_inst()?)?
    }

    /// What `value` is to become in the end.
    #[inline]
    pub fn resolve(&mut self, mut value: Value) -> Value {
        while let (Value::Inst(inst), Some(next)) = (value, self.step(value)) {
            // Halving the path keeps long chains cheap.
            value = self.step(next).unwrap_or(next);
            self.0[inst] = Some(value);
        }
        value
    }

    /// Brings the operands of one instruction up to date.
    pub fn update(&mut self, body: &mut Body, inst: InstId) {
        for operand in &mut body[inst].operands {
            *operand = self.resolve(*operand);
        }
    }

    /// Replaces all uses, and removes the replaced instructions.
    pub fn apply(mut self, body: &mut Body) {
        if self.is_empty() {
            return;
        }
        for (inst, _) in self.0.iter().filter(|(_, new)| new.is_some()) {
            body.remove(inst);
        }
        body.map_operands(|value| self.resolve(value));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{BinaryOp, Builder, Module, Position, TypeId};

    #[test]
    fn uses_are_found_and_replaced_through_chains() {
        let (mut module, mut body) = (Module::default(), Body::new(&[TypeId::I32]));
        let block = body.add_block(None);
        let mut builder = Builder::new(&mut module, &mut body, Position::End(block));
        let a = builder.binary(BinaryOp::Add, Value::Param(0), Value::Param(0));
        let b = builder.binary(BinaryOp::Mul, a, a);
        let c = builder.binary(BinaryOp::Sub, b, a);
        let [a, b, c] = [a, b, c].map(|value| value.as_inst().unwrap());

        let uses = Uses::new(&body);
        assert_eq!([uses.of(a), uses.of(b), uses.of(c)], [&[b, b, c][..], &[c], &[]]);

        let mut replacements = Replacements::default();
        replacements.insert(b, a);
        replacements.insert(a, Value::Param(0));
        replacements.apply(&mut body);
        assert_eq!(body.inst_ids(), [c]);
        assert_eq!(body[c].operands[..], [Value::Param(0); 2]);
    }
}

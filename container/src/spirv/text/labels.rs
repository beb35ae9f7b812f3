//! Readable labels for ids, from OpName or else from what an id is.

use std::fmt::Write;

use super::number;
use crate::limits::SPIRV_LABEL_LENGTH;
use crate::spirv::grammar::Class;
use crate::spirv::{
    BuiltIn, Decoder, Decoration, Id, IdMap, Instruction, Module, NumberType, Op, StorageClass,
};

#[derive(Clone, Copy, Debug, Default)]
struct Label {
    /// Where `%7_label` starts in `Labels::text`.
    start: u32,
    /// The length of `%7_`, and of the whole. Zero for an id without a label.
    prefix: u8,
    length: u8,
    /// A label on an id that nothing defines would not assemble.
    defined: bool,
}

/// The labels of a module's ids. They need not be unique, since the numbers are.
#[derive(Clone, Debug)]
pub struct Labels {
    text: String,
    labels: IdMap<Label>,
}

impl Labels {
    /// Labels the named ids, entry points, built-ins, imports, types and scalar constants.
    pub fn new(module: &Module<'_>) -> Self {
        let size = module.words.len();
        let mut labels = Self { text: String::new(), labels: IdMap::new(size) };
        let mut types = Decoder::empty(size);
        let mut scratch = String::new();
        for instruction in module.instructions() {
            let (op, result) = (instruction.op(), instruction.result());
            scratch.clear();
            match (op, instruction.operands()) {
                (Op::Name, &[id, ..]) => labels.set(id, &instruction.string(1).unwrap_or_default()),
                (Op::ExtInstImport, &[id, ..]) => labels.set(id, &instruction.string(1).unwrap_or_default()),
                (Op::EntryPoint, &[_, id, ..]) => labels.set(id, &instruction.string(2).unwrap_or_default()),
                (Op::Decorate, &[id, decoration, value]) if Decoration(decoration) == Decoration::BuiltIn => {
                    labels.suggest(id, BuiltIn(value).name().unwrap_or_default());
                }
                _ if matches!(op.class(), Class::Type | Class::Constant) => {
                    if op.class() == Class::Type {
                        types.learn(instruction);
                    }
                    if let (Some(id), Ok(())) = (result, labels.describe(&types, instruction, &mut scratch)) {
                        labels.suggest(id, &scratch);
                    }
                }
                _ => {}
            }
            if let Some(id) = result {
                labels.labels.get_mut(id).defined = true;
            }
        }
        labels
    }

    pub(super) fn none() -> Self {
        Self { text: String::new(), labels: IdMap::new(0) }
    }

    /// The label of `id`, such as `float`; empty if it has none.
    pub fn get(&self, id: Id) -> &str {
        let Label { start, prefix, length, .. } = self.labels.get(id);
        &self.text[start as usize..][prefix.into()..length.into()]
    }

    /// Appends `%7_label`, or `%7`.
    #[inline]
    pub fn print(&self, id: Id, out: &mut String) {
        match self.labels.get(id) {
            Label { start, length: length @ 1.., defined: true, .. } => {
                out.push_str(&self.text[start as usize..][..length.into()]);
            }
            _ => Self::print_number(id, out),
        }
    }

    #[inline]
    pub(super) fn print_number(id: Id, out: &mut String) {
        out.push('%');
        out.push_str(itoa::Buffer::new().format(id));
    }

    fn suggest(&mut self, id: Id, name: &str) {
        if self.labels.get(id).length == 0 {
            self.set(id, name.as_bytes());
        }
    }

    /// Keeps the letters and digits of `name`, with one `_` for each run of anything else.
    fn set(&mut self, id: Id, name: &[u8]) {
        let mut runs =
            name.split(|byte| !byte.is_ascii_alphanumeric()).filter(|run| !run.is_empty()).peekable();
        let (Some(_), Ok(start)) = (runs.peek(), u32::try_from(self.text.len())) else { return };
        Self::print_number(id, &mut self.text);
        let prefix = self.text.len() + 1 - start as usize;
        let end = self.text.len() + 1 + SPIRV_LABEL_LENGTH;
        for run in runs {
            let Some(room) = (end - self.text.len()).checked_sub(1) else { break };
            self.text.push('_');
            self.text.push_str(str::from_utf8(&run[..run.len().min(room)]).unwrap_or_default());
        }
        let label = self.labels.get_mut(id);
        *label =
            Label { start, prefix: prefix as u8, length: (self.text.len() - start as usize) as u8, ..*label };
    }

    /// What a type or a constant is, in the manner of spirv-dis's names.
    fn describe(&self, types: &Decoder, instruction: Instruction<'_>, out: &mut String) -> std::fmt::Result {
        let of = |id| self.get(id);
        match (instruction.op(), instruction.operands()) {
            (Op::TypeInt, &[_, bits, signed]) => {
                out.push_str(if signed == 0 { "u" } else { "" });
                match bits {
                    8 => out.write_str("char"),
                    16 => out.write_str("short"),
                    32 => out.write_str("int"),
                    64 => out.write_str("long"),
                    _ => write!(out, "int{bits}"),
                }
            }
            (Op::TypeFloat, [_, 16]) => out.write_str("half"),
            (Op::TypeFloat, [_, 32]) => out.write_str("float"),
            (Op::TypeFloat, [_, 64]) => out.write_str("double"),
            (Op::TypeFloat, [_, bits, ..]) => write!(out, "fp{bits}"),
            (Op::TypeVector, &[_, element, count]) => write!(out, "v{count}{}", of(element)),
            (Op::TypeMatrix, &[_, column, count]) => write!(out, "mat{count}{}", of(column)),
            (Op::TypeArray, &[_, element, _]) => write!(out, "arr_{}", of(element)),
            (Op::TypeRuntimeArray, &[_, element]) => write!(out, "runtimearr_{}", of(element)),
            (Op::TypePointer, &[_, class, pointee]) => {
                write!(out, "ptr_{}_{}", StorageClass(class).name().unwrap_or_default(), of(pointee))
            }
            (Op::TypeFunction, _) => out.write_str("fn"),
            (Op::ConstantTrue, _) => out.write_str("true"),
            (Op::ConstantFalse, _) => out.write_str("false"),
            (Op::ConstantNull, _) => out.write_str("null"),
            (Op::Constant, [ty, _, words @ ..]) => {
                let number = types.number_type(*ty).filter(|number| number.words() == words.len());
                describe_constant(of(*ty), number.ok_or(std::fmt::Error)?, words, out);
                Ok(())
            }
            (op, _) => {
                out.push_str(op.name().and_then(|name| name.strip_prefix("OpType")).unwrap_or_default());
                out.get_mut(..1).map(str::make_ascii_lowercase).ok_or(std::fmt::Error)
            }
        }
    }
}

fn describe_constant(type_label: &str, ty: NumberType, words: &[u32], out: &mut String) {
    out.extend([type_label, "_"]);
    number::print(ty, words, out);
    if out.contains('-') {
        *out = out.replace('-', "n");
    }
}

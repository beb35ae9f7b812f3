//! Makes a shader with ten times the code of another.

use shaderbox_container::dx::Container;
use shaderbox_container::spirv::{Decoder, Instruction, Module, Op};

const COPIES: u32 = 10;

/// Each program gets copies of its functions.
pub fn dxil(bytes: &[u8]) -> Vec<u8> {
    let mut container = Container::from_bytes(bytes).unwrap();
    for text in container.parts.iter_mut().filter_map(|part| part.program.as_mut()?.ir.as_mut()) {
        let functions =
            text.split("\ndefine ").skip(1).map(|rest| rest.split_inclusive("\n}\n").next().unwrap());
        let copies = functions.flat_map(|function| {
            let name_start = if function.starts_with("void @\"") { "@\"" } else { "@" };
            (1..COPIES).map(move |copy| {
                format!("\ndefine {}", function.replacen(name_start, &format!("{name_start}copy{copy}."), 1))
            })
        });
        *text += &copies.collect::<String>();
    }
    container.to_bytes().unwrap()
}

/// Everything that has an id gets copies with ids of their own, in the same section.
pub fn spirv(bytes: &[u8]) -> Vec<u8> {
    let module = Module::parse(bytes).unwrap();
    let (decoder, instructions) = (Decoder::new(&module), Vec::from_iter(module.instructions()));
    let (globals, functions) =
        instructions.split_at(instructions.iter().position(|it| it.op() == Op::Function).unwrap());
    let mut words = Vec::new();
    let mut add = |instruction: Instruction<'_>, copy: u32| {
        let operands = decoder.operands(instruction).unwrap();
        let ids: Vec<_> = operands.iter().filter(|operand| operand.id().is_some()).collect();
        if copy == 0 || !ids.is_empty() || instruction.position() >= functions[0].position() {
            let start = words.len() + 1;
            words.extend_from_slice(instruction.words());
            ids.iter().for_each(|id| words[start + id.index] += copy * module.bound);
        }
    };
    globals.iter().for_each(|&instruction| (0..COPIES).for_each(|copy| add(instruction, copy)));
    (0..COPIES).for_each(|copy| functions.iter().for_each(|&instruction| add(instruction, copy)));
    Module { words: words.into(), bound: module.bound * COPIES, ..module.clone() }.to_bytes()
}

//! The trees of whole shaders. Code is most of one, and is moved into its tree: serde could only copy it.

use std::mem::take;

use shaderbox_container::dx::{Container, Program};
use shaderbox_container::spirv;
use shaderbox_container::value::Mark;

use super::{Node, Value};
use crate::Result;

/// Code, and the mark of the field that it came from.
type Code = (Mark, Value);

pub(crate) fn of_module(mut module: spirv::Document) -> Result<Node> {
    let code = (Mark::Assembly, Value::Text(take(&mut module.instructions)));
    let mut root = Node::of(&module)?;
    put_back(code, &mut root);
    Ok(root)
}

pub(crate) fn of_container(mut container: Container) -> Result<Node> {
    let codes = Vec::from_iter(container.parts.iter_mut().map(|part| take_code(part.program.as_mut()?)));
    let mut root = Node::of(&container)?;
    if let Some(Node { value: Value::List(parts), .. }) = root.marked_mut(Mark::Named) {
        let programs = parts.iter_mut().map(|part| part.marked_mut(Mark::Inline));
        let pairs = codes.into_iter().zip(programs).filter_map(|(code, program)| code.zip(program));
        pairs.for_each(|(code, program)| put_back(code, program));
    }
    Ok(root)
}

fn take_code(program: &mut Program) -> Option<Code> {
    match (&mut program.ir, &mut program.dxil) {
        (Some(text), _) => Some((Mark::Ir, Value::Text(take(text)))),
        (_, bytes) => Some((Mark::Flow, Value::Bytes(take(bytes.as_mut()?)))),
    }
}

fn put_back((mark, value): Code, mapping: &mut Node) {
    if let Some(field) = mapping.marked_mut(mark) {
        field.value = value;
    }
}

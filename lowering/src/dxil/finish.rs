//! The turn to LLVM 3.7: typed pointers, DXIL's metadata, and nothing else.

use shaderbox_container::dx::{FourCc, Part};
use shaderbox_container::dxil::{self, Derived, Metadata, Resource, ShaderFlags, Version, WaveSize};
use shaderbox_ir::{
    self as ir, Access, Attachment, AttrListId, Body, Call, Dialect, Global, GlobalId, GlobalKind, Inst,
    InstId, Linkage, MdId, Module, Node, Op, Table, TypeId, UnnamedAddr,
};

use super::{bindings, root_signature, rules, shader_model};
use crate::context::{Context, module_flag};
use crate::hlsl::{self, BranchHint, EntryPoint, GROUP_SHARED, LoopHint};
use crate::{Error, Result};

/// With and without 16-bit types.
const NATIVE_LAYOUT: &str = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64";
const LEGACY_LAYOUT: &str = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64";

/// Direct3D's limit for a thread group.
const MAX_GROUP_SHARED_BYTES: u64 = 32 * 1024;

/// What the code turned out to hold.
#[derive(Default)]
struct Survey {
    is_used: Table<GlobalId, bool>,
    /// The first line with a 16-bit value.
    short_value: Option<u32>,
}

/// Converts the module, writes its metadata, and leaves the parts that follow in [`Context::parts`].
pub(super) fn finish(cx: &Context, module: &mut Module) -> Result<()> {
    let model = shader_model(cx);
    let entry = rules::sole_entry(module, model).map_err(|error| cx.refuse_binary(error)).ok();
    let root = entry.map(|entry| root_signature::read(module, entry.function)).transpose()?.flatten();
    let mut flags = options(module, entry);
    let validator_version = rules::validator_version(cx, module)?;

    (module.dialect, module.opaque_pointers) = (Dialect::Dxil, false);
    let mut survey = Survey::default();
    module.edit_bodies(|module, body| {
        body.inst_ids().into_iter().for_each(|inst| convert(cx, module, body, inst, &mut survey));
        body.make_names_unique(module);
        Ok::<_, Error>(())
    })?;
    module.retain_globals(|module, id| module[id].body().is_some() || survey.is_used.get(id) == Some(&true));
    convert_globals(cx, module);

    let has_shorts =
        model.version >= Version::new(6, 2) && (cx.has_16_bit_types || survey.short_value.is_some());
    if let Some(line) = survey.short_value.filter(|_| !has_shorts) {
        let message =
            format!("16-bit types need shader model 6.2, and the target is {model}; raise the target");
        cx.refuse_binary(Error::unsupported(line, message));
    }
    flags.set(ShaderFlags::UseNativeLowPrecision, has_shorts);
    module.data_layout = Some(module.intern(if has_shorts { NATIVE_LAYOUT } else { LEGACY_LAYOUT }));
    (module.triple, module.source_filename) = (Some(module.intern("dxil-ms-dx")), None);

    let metadata = Metadata {
        dxil_version: model.dxil_version(),
        validator_version,
        shader_model: model,
        resources: Resource::read_all(module)?,
        entry_points: vec![record(module, entry, flags)],
        ..Metadata::default()
    };
    let ident = module.find_symbol("llvm.ident");
    module.named_metadata.retain(|named| Some(named.name) == ident);
    metadata.write(module);

    let derived = Derived::of(module)?;
    derived.flags.store(module)?;
    bindings::check_indices(cx, module, &derived.resources);
    rules::check_uses(cx, module, &derived.resources);
    entry.into_iter().for_each(|entry| rules::check_quads(cx, module, entry));
    let mut parts = derived.parts();
    if let Some((root, entry)) = root.zip(entry) {
        root_signature::check(cx, &root, &metadata.resources, module[entry.function].line);
        parts.push(Part { root_signature: Some(root), ..Part::named(FourCc::RTS0) });
    }
    cx.parts.replace(parts);
    Ok(())
}

/// The shader flags that record how the front end was run.
fn options(module: &Module, entry: Option<EntryPoint>) -> ShaderFlags {
    let mut flags = ShaderFlags::default();
    flags.set(
        ShaderFlags::DisableOptimizations,
        entry.is_some_and(|it| hlsl::is_unoptimised(module, it.function)),
    );
    flags.set(ShaderFlags::AllResourcesBound, module_flag(module, "dx.allresourcesbound"));
    flags.set(ShaderFlags::ResMayNotAlias, !module_flag(module, "dx.resmayalias"));
    flags
}

fn record(module: &Module, entry: Option<EntryPoint>, flags: ShaderFlags) -> dxil::EntryPoint {
    let wave_size = entry.and_then(|entry| entry.wave_size);
    dxil::EntryPoint {
        function: entry.map(|entry| entry.function),
        name: entry.map_or(&[][..], |entry| module.name_of(entry.function)).into(),
        threads: entry.map(|entry| entry.threads),
        wave_size: wave_size.map(|[minimum, maximum, preferred]| WaveSize { minimum, maximum, preferred }),
        flags,
        ..dxil::EntryPoint::default()
    }
}

fn convert(cx: &Context, module: &mut Module, body: &mut Body, id: InstId, survey: &mut Survey) {
    if let Err(error) = rules::check_pointers(cx, module, body, &body[id]) {
        cx.refuse_binary(error);
    }
    let inst = &mut body[id];
    for operand in &mut inst.operands {
        if let Some(global) = module.global_value(*operand) {
            *survey.is_used.entry(global) = true;
            *operand = module.address_of(global).into();
        }
    }
    if matches!(inst.ty, TypeId::HALF | TypeId::I16) {
        survey.short_value.get_or_insert(inst.line);
    }
    let space = module[inst.ty].address_space().unwrap_or(0);
    match &mut inst.op {
        Op::Alloca { ty, .. } => inst.ty = module.pointer_type(*ty, space),
        Op::Gep(array) => inst.ty = module.pointer_type(module[*array].member(0).unwrap_or(*array), space),
        Op::AtomicRmw(_, access) | Op::CmpXchg(access, _) => {
            *access = Access { align: 0, atomic: access.atomic.map(|it| ir::Atomic { scope: None, ..it }) };
        }
        Op::Call(call) => {
            *survey.is_used.entry(call.callee) = true;
            *call = Call::to(call.callee);
        }
        _ => {}
    }
    inst.location = None;
    if !inst.attachments.is_empty() {
        let kept = if inst.op.is_terminator() { hints(module, inst) } else { Vec::new() };
        inst.attachments = kept.into_iter().collect();
    }
}

/// `[branch]`, `[flatten]`, `[loop]` and `[unroll(N)]`, in DXIL's spelling.
fn hints(module: &mut Module, branch: &Inst) -> Vec<Attachment> {
    const BRANCH_HINTS: &str = "dx.controlflow.hints";
    let mut hints = Vec::new();
    if let Some(hint) = BranchHint::of(module, branch) {
        let number = module.const_i32(hint as u32);
        let fields = [module.md_string(BRANCH_HINTS), module.md_value(number)];
        hints.push(self_naming_node(module, BRANCH_HINTS, &fields));
    }
    if let Some((LoopHint::Never | LoopHint::Exactly, property)) = LoopHint::of(module, branch) {
        hints.push(self_naming_node(module, "llvm.loop", &[property]));
    }
    hints
}

/// A node that starts with itself, and so equals no other.
fn self_naming_node(module: &mut Module, kind: &str, rest: &[MdId]) -> Attachment {
    let node = module.add_metadata(ir::Metadata::Node(Node::default()));
    let operands = [node].iter().chain(rest).copied().map(Some).collect();
    module[node] = ir::Metadata::Node(Node { distinct: true, operands, ..Node::default() });
    Attachment { kind: module.intern(kind), node }
}

fn convert_globals(cx: &Context, module: &mut Module) {
    let mut shared_bytes = 0;
    for id in module.globals().to_vec() {
        let is_op = dxil::is_op_function(module, id);
        if module[id].address_space == GROUP_SHARED {
            hlsl::check_group_shared(module, id).unwrap_or_else(|error| cx.refuse_binary(error));
            shared_bytes = cx.layout.size_of(module, module[id].ty).saturating_add(shared_bytes);
            if shared_bytes > MAX_GROUP_SHARED_BYTES {
                let message =
                    format!("group-shared variables take over {MAX_GROUP_SHARED_BYTES} bytes; use a buffer");
                cx.refuse_binary(Error::invalid(module[id].line, message));
            }
        }
        let old = &mut module[id];
        let kind = std::mem::replace(&mut old.kind, GlobalKind::Function(Default::default()));
        let mut new = Global {
            address_space: old.address_space,
            line: old.line,
            ..Global::new(old.name, old.ty, kind)
        };
        match &mut new.kind {
            // What group-shared memory starts with is undefined, whatever clang says.
            GlobalKind::Variable(variable) if new.address_space == GROUP_SHARED => {
                (*variable, new.align) = (ir::Variable::default(), old.align);
            }
            GlobalKind::Variable(variable) => {
                let ir::Variable { initializer, constant, .. } = *variable;
                *variable = ir::Variable { initializer, constant, ..ir::Variable::default() };
                (new.align, new.unnamed_addr) = (old.align, constant.then_some(UnnamedAddr::Global));
                new.linkage = if initializer.is_some() { Linkage::Internal } else { Linkage::External };
            }
            GlobalKind::Function(function) if !is_op => {
                (function.attrs, function.convention) = (AttrListId::EMPTY, 0)
            }
            _ => {}
        }
        *old = new;
    }
}

//! The graph along which handles, and pointers into resources, travel.
//!
//! Its nodes are a module's globals and instructions. Bindings spread forward along it and
//! accesses gather backward, each in linear time however many handles meet in a phi.

use std::ops::Range;

use shaderbox_ir::{Body, ConstId, ConstantKind, GlobalId, Inst, Module, Op, Table, Type, TypeId, Value};

use super::callee::{Maker, Role};
use super::{Access, Site, Use};
use crate::dxil::ops::struct_name;
use crate::graph::propagate;
use crate::limits::TYPE_WALK;

/// Which of some numbered sources reach a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Label {
    None,
    One(u32),
    Several(u32, u32),
}

impl Label {
    pub fn one(self) -> Option<usize> {
        match self {
            Self::One(source) => Some(source as usize),
            _ => None,
        }
    }

    fn joined(self, other: Self) -> Self {
        match (self, other) {
            (Self::One(first), Self::One(second)) if first != second => Self::Several(first, second),
            (Self::None, _) | (Self::One(_), Self::Several(..)) => other,
            _ => self,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Flow {
    /// The nodes of each function's instructions. Those of the globals come first.
    spans: Table<GlobalId, Range<usize>>,
    node_count: usize,
    /// From and to, in order.
    edges: Vec<(usize, usize)>,
}

impl Flow {
    pub fn site_node(&self, site: Site) -> usize {
        self.spans[site.function].start + site.inst.index()
    }

    /// The node of a site, unless that is newer than the graph.
    pub fn known_node(&self, site: Site) -> Option<usize> {
        self.spans.get(site.function)?.clone().nth(site.inst.index())
    }

    /// The node of the global that a constant address lies in.
    pub fn constant_node(module: &Module, address: ConstId) -> Option<usize> {
        let mut bases = std::iter::successors(Some(address), |base| match &module[*base].kind {
            ConstantKind::Expr(expression) => expression.operands.first().copied(),
            _ => None,
        })
        .take(TYPE_WALK);
        bases.find_map(|base| module.global_value(base)).map(GlobalId::index)
    }

    /// For each node, the sources that reach it. A source is a node and its number.
    pub fn spread_labels(&self, sources: impl Iterator<Item = (usize, usize)>) -> Vec<Label> {
        let seeds = sources.map(|(node, number)| (node, Label::One(number as u32)));
        propagate(vec![Label::None; self.node_count], &self.edges, seeds, Label::joined)
    }

    /// For each node, the accesses made through it or through what it reaches.
    pub fn gather_accesses(&self, accesses: &[(usize, Access)]) -> Vec<Access> {
        let mut backward: Vec<_> = self.edges.iter().map(|&(from, to)| (to, from)).collect();
        backward.sort_unstable();
        propagate(vec![Access::default(); self.node_count], &backward, accesses.iter().copied(), |a, b| a | b)
    }
}

/// What one pass over a module's instructions finds.
pub(super) struct Scan {
    pub flow: Flow,
    pub makers: Vec<(Site, Maker)>,
    pub uses: Vec<Use>,
    pub accesses: Vec<(usize, Access)>,
}

pub(super) fn scan(module: &Module) -> Scan {
    let mut spans = Table::filled(module.global_count(), 0..0);
    let mut node_count = module.global_count();
    for (function, body) in module.bodies() {
        spans[function] = node_count..node_count + body.inst_count();
        node_count += body.inst_count();
    }
    let flow = Flow { spans, node_count, edges: cbuffer_edges(module) };
    let mut scan = Scan { flow, makers: Vec::new(), uses: Vec::new(), accesses: Vec::new() };
    let roles = (0..module.global_count()).map(|id| Role::of_function(module, GlobalId::new(id))).collect();
    let handle_types = (0..module.type_count()).map(|id| is_handle(module, TypeId::new(id))).collect();
    for (function, body) in module.bodies() {
        for inst in body.all_insts() {
            let site = Site { function, inst };
            Visit { module, body, site, roles: &roles, handle_types: &handle_types, scan: &mut scan }.run();
        }
    }
    scan.flow.edges.sort_unstable();
    scan
}

/// Clang makes each member of a constant buffer a global, and lists them after the buffer's.
fn cbuffer_edges(module: &Module) -> Vec<(usize, usize)> {
    let mut edges = Vec::new();
    for list in module.named_nodes("hlsl.cbs") {
        let node = |field: &Option<_>| Flow::constant_node(module, module.md_as_const((*field)?)?);
        if let [buffer, members @ ..] = module[*list].operands()
            && let Some(buffer) = node(buffer)
        {
            edges.extend(members.iter().filter_map(node).map(|member| (buffer, member)));
        }
    }
    edges
}

fn is_handle(module: &Module, ty: TypeId) -> bool {
    matches!(module[ty], Type::Target(_)) || struct_name(module, ty) == Some(b"dx.types.Handle")
}

/// The look at one instruction.
struct Visit<'a> {
    module: &'a Module,
    body: &'a Body,
    site: Site,
    roles: &'a Table<GlobalId, Role>,
    handle_types: &'a Table<TypeId, bool>,
    scan: &'a mut Scan,
}

impl Visit<'_> {
    fn run(&mut self) {
        let inst = &self.body[self.site.inst];
        let result = Value::from(self.site.inst);
        match (inst.op, &inst.operands[..]) {
            (Op::Call(call), _) => self.call(inst, self.roles[call.callee]),
            (Op::Phi | Op::Select | Op::Freeze, operands) if self.may_carry(inst.ty) => {
                let skipped = usize::from(inst.op == Op::Select);
                operands.iter().skip(skipped).for_each(|operand| self.edge(*operand, result));
            }
            (Op::Gep(_) | Op::Cast(_), &[base, ..]) if self.may_carry(inst.ty) => self.edge(base, result),
            // A library loads its resources, as structs, from globals.
            (Op::Load(_), &[pointer]) if self.is_typed_pointer(pointer) && self.may_carry(inst.ty) => {
                self.edge(pointer, result)
            }
            (Op::Load(_), &[pointer]) if self.handle_types[inst.ty] => self.edge(pointer, result),
            (Op::Load(_), &[pointer]) if !self.is_typed_pointer(pointer) => {
                self.access(pointer, Access::Read)
            }
            (Op::Store(_), &[value, pointer]) if self.is_handle(value) => self.edge(value, pointer),
            (Op::Store(_), &[_, pointer]) if !self.is_typed_pointer(pointer) => {
                self.access(pointer, Access::Written)
            }
            (Op::AtomicRmw(..) | Op::CmpXchg(..), &[pointer, value, ..]) => {
                self.access(pointer, Access::atomic(self.body.type_of(self.module, value)));
            }
            _ => {}
        }
    }

    fn call(&mut self, call: &Inst, role: Role) {
        let result = Value::from(self.site.inst);
        match (role, call.args()) {
            (Role::Operation, _) => self.call(call, Role::of_operation(self.module, call)),
            (Role::Makes(maker), args) => {
                self.scan.makers.push((self.site, maker));
                if let (Maker::BySymbol, &[_, resource]) = (maker, args) {
                    self.edge(resource, result);
                }
            }
            (Role::Passes(index), args) if index < args.len() => self.edge(args[index], result),
            (Role::Points, &[handle, ..]) => {
                self.scan.uses.push(Use { site: self.site, handle });
                self.edge(handle, result);
            }
            (Role::Copies, &[target, source, ..]) => {
                self.access(target, Access::Written);
                self.access(source, Access::Read);
            }
            (Role::Accesses(mut access, rest), args) => {
                for &handle in args {
                    if self.is_handle(handle) {
                        self.scan.uses.push(Use { site: self.site, handle });
                        self.access(handle, std::mem::replace(&mut access, rest));
                    }
                }
            }
            _ => {}
        }
    }

    fn may_carry(&self, ty: TypeId) -> bool {
        matches!(self.module[ty], Type::Target(_) | Type::Struct(_) | Type::Pointer { .. })
    }

    fn is_handle(&self, value: Value) -> bool {
        self.handle_types[self.body.type_of(self.module, value)]
    }

    /// Only DXIL has typed pointers, and there none points into a resource.
    fn is_typed_pointer(&self, value: Value) -> bool {
        self.module[self.body.type_of(self.module, value)].pointee().is_some()
    }

    fn node(&self, value: Value) -> Option<usize> {
        match value {
            Value::Inst(inst) => Some(self.scan.flow.site_node(Site { inst, ..self.site })),
            Value::Const(constant) => Flow::constant_node(self.module, constant),
            _ => None,
        }
    }

    fn edge(&mut self, from: Value, to: Value) {
        let edge = self.node(from).zip(self.node(to));
        self.scan.flow.edges.extend(edge);
    }

    fn access(&mut self, value: Value, access: Access) {
        let node = self.node(value);
        self.scan.accesses.extend(node.map(|node| (node, access)));
    }
}

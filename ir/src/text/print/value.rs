//! Types, constants and attributes.

use std::io::Write;

use super::{Printer, is_printable};
use crate::text::float::widen;
use crate::text::names::CONVENTIONS;
use crate::{
    AttrKind, AttrSetId, Attribute, ConstExpr, ConstId, ConstantKind, Flags, GlobalId, Op, StructName,
    StructType, Type, TypeId, sign_extend,
};

impl Printer<'_> {
    #[inline(always)]
    pub(super) fn ty(&mut self, ty: TypeId) {
        match ty {
            TypeId::I32 => self.put("i32"),
            TypeId::FLOAT => self.put("float"),
            _ => self.other_type(ty),
        }
    }

    fn other_type(&mut self, ty: TypeId) {
        self.once(|printer| printer.type_spans.entry(ty), |printer| printer.spell_type(ty));
    }

    fn spell_type(&mut self, id: TypeId) {
        match &self.module[id] {
            Type::Void => self.put("void"),
            Type::Label => self.put("label"),
            Type::Metadata => self.put("metadata"),
            Type::Token => self.put("token"),
            Type::Float(bits) => self.put(if *bits == 16 { "half" } else { "double" }),
            Type::Int(bits) => {
                self.put("i");
                self.number(*bits);
            }
            Type::Pointer { pointee, space } => {
                match *pointee {
                    Some(pointee) => self.ty(pointee),
                    None => self.put("ptr"),
                }
                self.unless_zero(" addrspace(", *space, ")");
                self.put(if pointee.is_some() { "*" } else { "" });
            }
            Type::Array(element, len) => self.sequence_type("[", *len, *element, "]"),
            Type::Vector(element, lanes) => self.sequence_type("<", (*lanes).into(), *element, ">"),
            Type::Struct(body) => match body.name {
                StructName::Literal => self.struct_body(body),
                StructName::Named(name) => self.name("%", name),
                StructName::Numbered => {
                    let number = self.struct_slots.number(id);
                    self.put("%");
                    self.number(number);
                }
            },
            Type::Function(signature) => {
                self.ty(signature.result);
                self.put(" (");
                self.list(signature.params.iter().copied(), Self::ty);
                self.end_params(signature);
            }
            Type::Target(target) => {
                self.put("target(");
                self.quoted(&self.module[target.name]);
                for &ty in &target.types {
                    self.put(", ");
                    self.ty(ty);
                }
                for &int in &target.ints {
                    self.put(", ");
                    self.number(int);
                }
                self.put(")");
            }
        }
    }

    pub(super) fn end_params(&mut self, signature: &crate::FunctionType) {
        self.put(match (signature.variadic, signature.params.is_empty()) {
            (false, _) => ")",
            (true, true) => "...)",
            (true, false) => ", ...)",
        });
    }

    fn sequence_type(&mut self, open: &str, len: u64, element: TypeId, close: &str) {
        self.put(open);
        self.number(len);
        self.put(" x ");
        self.ty(element);
        self.put(close);
    }

    pub(super) fn struct_body(&mut self, body: &StructType) {
        if body.opaque {
            return self.put("opaque");
        }
        self.braced(body.packed, &body.fields, Self::ty);
    }

    fn braced<T: Copy>(&mut self, packed: bool, items: &[T], print: impl FnMut(&mut Self, T)) {
        let gap = if items.is_empty() { "" } else { " " };
        self.put(if packed { "<{" } else { "{" });
        self.put(gap);
        self.list(items.iter().copied(), print);
        self.put(gap);
        self.put(if packed { "}>" } else { "}" });
    }

    pub(super) fn global_name(&mut self, id: GlobalId) {
        let print = |printer: &mut Self| match printer.module[id].name {
            Some(name) => printer.name("@", name),
            None => {
                let number = printer.global_slots.number(id);
                printer.put("@");
                printer.number(number);
            }
        };
        self.once(|printer| printer.global_spans.entry(id), print);
    }

    pub(super) fn typed_constant(&mut self, id: ConstId) {
        self.ty(self.module[id].ty);
        self.put(" ");
        self.constant(id);
    }

    #[inline]
    pub(super) fn constant(&mut self, id: ConstId) {
        self.once(|printer| printer.constant_spans.entry(id), |printer| printer.spell_constant(id));
    }

    fn spell_constant(&mut self, id: ConstId) {
        let constant = &self.module[id];
        match (&constant.kind, &self.module[constant.ty]) {
            (ConstantKind::Int(value), Type::Int(1)) => self.put(if *value == 0 { "false" } else { "true" }),
            (ConstantKind::Int(value), Type::Int(bits @ ..=64)) => self.number(sign_extend(*value, *bits)),
            (ConstantKind::Int(value), _) => self.number(*value),
            (ConstantKind::Float(bits), _) => self.float(constant.ty, *bits),
            (ConstantKind::Zero, Type::Pointer { .. }) => self.put("null"),
            (ConstantKind::Zero, Type::Token) => self.put("none"),
            (ConstantKind::Zero, _) => self.put("zeroinitializer"),
            (ConstantKind::Undef, _) => self.put("undef"),
            (ConstantKind::Poison, _) => self.put("poison"),
            (ConstantKind::Global(global), _) => self.global_name(*global),
            (ConstantKind::Aggregate(members), ty) => self.aggregate(ty, members),
            (ConstantKind::Expr(expr), _) => self.expression(constant.ty, expr),
        }
    }

    /// In decimal if six digits after the point give the value back, else as its bits.
    fn float(&mut self, ty: TypeId, bits: u64) {
        let double = if ty == TypeId::FLOAT { widen(bits as u32) } else { bits };
        let decimal = format!("{:.6e}", f64::from_bits(double));
        let is_exact = decimal.parse().map(f64::to_bits) == Ok(double);
        let parts = decimal
            .split_once('e')
            .and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?)));
        // Writing to a vector cannot fail.
        let _ = match parts {
            _ if ty == TypeId::HALF => write!(self.out, "0xH{bits:04X}"),
            Some((digits, exponent)) if is_exact => write!(self.out, "{digits}e{exponent:+03}"),
            _ => write!(self.out, "0x{double:X}"),
        };
    }

    fn aggregate(&mut self, ty: &Type, members: &[ConstId]) {
        let module = self.module;
        let bytes = || {
            members.iter().map(|&member| Some(module.int_value(member)? as u8)).collect::<Option<Vec<_>>>()
        };
        let is_splat =
            || members.iter().all(|&member| member == members[0] && module[member].operands().is_empty());
        let (open, shown, close) = match ty {
            Type::Struct(body) => return self.braced(body.packed, members, Self::typed_constant),
            Type::Array(TypeId::I8, _) if let Some(bytes) = bytes() => {
                self.put("c");
                return self.quoted(&bytes);
            }
            Type::Array(..) => ("[", members, "]"),
            _ if self.is_modern() && is_splat() => ("splat (", &members[..1], ")"),
            _ => ("<", members, ">"),
        };
        self.put(open);
        self.list(shown.iter().copied(), Self::typed_constant);
        self.put(close);
    }

    fn expression(&mut self, ty: TypeId, expr: &ConstExpr) {
        self.operator(expr.op, expr.flags);
        self.put(" (");
        if let Op::Gep(source) = expr.op {
            self.ty(source);
            self.put(", ");
        }
        self.list(expr.operands.iter().copied(), Self::typed_constant);
        if let Op::Cast(_) = expr.op {
            self.put(" to ");
            self.ty(ty);
        }
        self.put(")");
    }

    /// The words that start an operation, up to its first operand or type.
    pub(super) fn operator(&mut self, op: Op, mut flags: Flags) {
        self.put(op.keyword());
        if matches!(op, Op::Load(access) | Op::Store(access) if access.atomic.is_some()) {
            self.put(" atomic");
        }
        if flags == Flags::FAST {
            self.put(" fast");
            flags = Flags::NONE;
        }
        for &(flag, word) in Flags::KEYWORDS {
            if flags.is_empty() {
                break;
            }
            if flags.contains(flag) {
                self.put(" ");
                self.put(word);
                flags = flags.without(flag);
            }
        }
        let detail = match op {
            Op::Cmp(predicate) => predicate.keyword(),
            Op::AtomicRmw(op, _) => op.keyword(),
            _ => return,
        };
        self.put(" ");
        self.put(detail);
    }

    /// A space and the calling convention, unless that is C's.
    pub(super) fn convention(&mut self, convention: u16) {
        match CONVENTIONS.name(convention.into()) {
            Some(name) if convention != 0 => {
                self.put(" ");
                self.put(name);
            }
            _ => self.unless_zero(" cc", convention.into(), ""),
        }
    }

    /// Each attribute after a space.
    #[inline]
    pub(super) fn attributes(&mut self, set: AttrSetId, in_group: bool) {
        for &attribute in &self.module[set] {
            self.attribute(attribute, in_group);
        }
    }

    /// A space and an attribute.
    pub(super) fn attribute(&mut self, attribute: Attribute, in_group: bool) {
        let module = self.module;
        if self.is_full() {
            return;
        }
        self.put(" ");
        self.put(attribute.kind().map_or("", AttrKind::keyword));
        match attribute {
            Attribute::Flag(_) => {}
            Attribute::Int(kind, value) => {
                let (open, close) = match kind {
                    _ if in_group => ("=", ""),
                    AttrKind::Align => (" ", ""),
                    _ => ("(", ")"),
                };
                self.put(open);
                self.number(value);
                self.put(close);
            }
            Attribute::Type(_, ty) => {
                self.put("(");
                self.ty(ty);
                self.put(")");
            }
            Attribute::Modern(word, arguments) => {
                self.escaped(&module[word], is_printable);
                if let Some(arguments) = arguments {
                    self.put("(");
                    self.escaped(&module[arguments], is_printable);
                    self.put(")");
                }
            }
            Attribute::String(key, value) => {
                self.quoted(&module[key]);
                if !module.bytes(value).is_empty() {
                    self.put("=");
                    self.quoted(module.bytes(value));
                }
            }
        }
    }

    /// A space and `#N`, unless the set is empty.
    pub(super) fn group_reference(&mut self, set: AttrSetId) {
        if set != AttrSetId::EMPTY {
            let number = self.group_slots.number(set);
            self.put(" #");
            self.number(number);
        }
    }
}

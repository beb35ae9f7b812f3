//! Constants.

use super::Parser;
use crate::limits::MAX_SPLAT_LANES;
use crate::text::float::narrow;
use crate::{ConstId, ConstantKind, Error, Op, Operands, Result, Type, TypeId, Value};

impl Parser<'_> {
    pub(super) fn typed_constant(&mut self) -> Result<ConstId> {
        let ty = self.ty()?;
        self.constant(ty)
    }

    #[inline(always)]
    pub(super) fn constant(&mut self, ty: TypeId) -> Result<ConstId> {
        if ty == TypeId::I32
            && let Some(value) = self.scanner.few_digits()
        {
            return Ok(self.module.const_i32(value));
        }
        self.other_constant(ty)
    }

    fn other_constant(&mut self, ty: TypeId) -> Result<ConstId> {
        let start = self.scanner.at;
        let kind = match (self.scanner.peek(), &self.module[ty]) {
            (b'0'..=b'9' | b'-', &Type::Int(bits)) => ConstantKind::Int(self.integer(bits)?),
            (b'0'..=b'9' | b'-' | b'+', Type::Float(_)) => {
                let word = Some(self.scanner.float_word());
                return self.remembering(
                    |parser| &mut parser.known_constants,
                    word,
                    |word| (ty, word),
                    |parser| parser.float(ty),
                );
            }
            (b'@', Type::Pointer { .. }) => ConstantKind::Global(self.global_reference()?),
            (b'[', Type::Array(..)) | (b'<', Type::Vector(..)) | (b'{' | b'<', Type::Struct(_)) => {
                return self.nested(|parser| parser.aggregate(ty));
            }
            (b'c', &Type::Array(TypeId::I8, _)) if self.scanner.byte(1) == b'"' => {
                self.scanner.skip_sigil();
                let bytes = self.scanner.string()?;
                let members: Vec<_> =
                    bytes.iter().map(|&byte| self.module.const_int(TypeId::I8, byte.into())).collect();
                return self.complete_aggregate(start, ty, &members);
            }
            (_, shape) => match self.scanner.keyword(|word| simple_constant(word, shape)) {
                Some(kind) => kind,
                None => {
                    let parse = |parser: &mut Self| parser.nested(|parser| parser.computed_constant(ty));
                    return self.remembering(
                        |parser| &mut parser.known_constants,
                        self.scanner.text_through(b')'),
                        |text| (ty, text),
                        parse,
                    );
                }
            },
        };
        Ok(self.module.constant(ty, kind))
    }

    /// A number that fits `bits` bits as signed or as unsigned.
    #[inline]
    fn integer(&mut self, bits: u32) -> Result<u64> {
        let start = self.scanner.at;
        let value: i128 = self.scanner.number()?;
        let lowest = if bits > 64 { 0 } else { -1 << (bits - 1) };
        if (lowest..1 << bits.min(64)).contains(&value) {
            return Ok(value as u64);
        }
        let room =
            if bits > 64 { "the 64 bits that a constant can hold".into() } else { format!("`i{bits}`") };
        Err(self.scanner.error_at(start, format!("{value} does not fit {room}")))
    }

    /// A decimal is rounded to its type; bits must be exact.
    fn float(&mut self, ty: TypeId) -> Result<ConstId> {
        let word = self.scanner.float_word();
        let hex = |digits| u64::from_str_radix(digits, 16).ok();
        let bits = match (word.strip_prefix("0x"), ty) {
            (Some(digits), TypeId::HALF) => match digits.strip_prefix('H') {
                Some(digits) => hex(digits).filter(|&bits| bits <= 0xFFFF),
                None => hex(digits).map(f64::from_bits).and_then(|value| {
                    let half = half::f16::from_f64(value);
                    (half.to_f64() == value).then(|| half.to_bits().into())
                }),
            },
            (Some(digits), TypeId::FLOAT) => hex(digits).and_then(narrow).map(u64::from),
            (Some(digits), _) => hex(digits),
            (None, TypeId::HALF) => {
                word.parse().ok().map(|value| half::f16::from_f64(value).to_bits().into())
            }
            (None, TypeId::FLOAT) => word.parse::<f32>().ok().map(|value| value.to_bits().into()),
            (None, _) => word.parse().ok().map(f64::to_bits),
        };
        let Some(bits) = bits else {
            let ty = self.module.type_text(ty);
            let wanted =
                format!("a `{ty}`: a decimal, or in hex the bits of a `double` with exactly such a value");
            return Err(self.scanner.expected(&wanted));
        };
        self.scanner.advance(word.len());
        Ok(self.module.constant(ty, ConstantKind::Float(bits)))
    }

    fn aggregate(&mut self, ty: TypeId) -> Result<ConstId> {
        let start = self.scanner.at;
        let (packed, open, close) = match &self.module[ty] {
            Type::Struct(body) => (body.packed, b'{', b'}'),
            Type::Array(..) => (false, b'[', b']'),
            _ => (false, b'<', b'>'),
        };
        if packed {
            self.scanner.expect(b'<')?;
        }
        self.scanner.expect(open)?;
        let mut index = 0;
        let members = self.gather(close, |parser| {
            index += 1;
            parser.member(ty, index - 1)
        })?;
        if packed {
            self.scanner.expect(b'>')?;
        }
        self.complete_aggregate(start, ty, &members)
    }

    fn member(&mut self, aggregate: TypeId, index: u64) -> Result<ConstId> {
        let start = self.scanner.at;
        let member = self.typed_constant()?;
        match (self.module[member].ty, self.module[aggregate].member(index)) {
            (found, Some(expected)) if found != expected => Err(self.wrong_type(start, found, expected)),
            _ => Ok(member),
        }
    }

    fn complete_aggregate(&mut self, start: usize, ty: TypeId, members: &[ConstId]) -> Result<ConstId> {
        let count = self.module[ty].member_count().unwrap_or(0);
        if count != members.len() as u64 {
            let message =
                format!("`{}` has {count} members, not {}", self.module.type_text(ty), members.len());
            return Err(self.scanner.error_at(start, message));
        }
        Ok(self.module.const_aggregate(ty, members))
    }

    /// A splat or a constant expression.
    fn computed_constant(&mut self, ty: TypeId) -> Result<ConstId> {
        let start = self.scanner.at;
        if let Some(lanes) = self.module[ty].lanes().filter(|_| self.scanner.eat_word("splat")) {
            self.splat_lanes += lanes as usize;
            if self.splat_lanes > MAX_SPLAT_LANES {
                return Err(self
                    .scanner
                    .error_at(start, format!("the splats have over {MAX_SPLAT_LANES} lanes in all")));
            }
            let lane = self.in_brackets(|parser| parser.member(ty, 0))?;
            return Ok(self.module.const_aggregate(ty, &vec![lane; lanes as usize]));
        }
        let Some((mut op, flags)) = self.operator()? else {
            return Err(self.scanner.expected(&format!("a value of type `{}`", self.module.type_text(ty))));
        };
        self.scanner.expect(b'(')?;
        if let Op::Gep(source) = &mut op {
            *source = self.ty()?;
            self.scanner.expect(b',')?;
        }
        let mut operands = vec![self.typed_constant()?];
        while self.scanner.eat(b',') {
            operands.push(self.typed_constant()?);
        }
        let values: Operands = operands.iter().copied().map(Value::Const).collect();
        let found = self.result_type(start, op, &values)?;
        self.scanner.expect(b')')?;
        if found != ty {
            return Err(self.wrong_type(start, found, ty));
        }
        Ok(self.module.const_expr(ty, op, flags, &operands))
    }

    #[cold]
    pub(super) fn wrong_type(&self, offset: usize, found: TypeId, expected: TypeId) -> Error {
        let [found, expected] = [found, expected].map(|ty| self.module.type_text(ty));
        self.scanner.error_at(offset, format!("this has type `{found}`, where `{expected}` is needed"))
    }
}

fn simple_constant(word: &str, ty: &Type) -> Option<ConstantKind> {
    Some(match (word, ty) {
        ("undef", _) => ConstantKind::Undef,
        ("poison", _) => ConstantKind::Poison,
        ("true", Type::Int(1)) => ConstantKind::Int(1),
        ("false", Type::Int(1)) | ("null", Type::Pointer { .. }) | ("none", Type::Token) => {
            ConstantKind::Zero
        }
        ("zeroinitializer", _) => ConstantKind::Zero,
        _ => return None,
    })
}

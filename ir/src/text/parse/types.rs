//! Types.

use super::{Name, Parser};
use crate::limits::{MAX_ADDRESS_SPACE, MAX_INTEGER_BITS, MAX_NESTING, MAX_VECTOR_LANES};
use crate::{FunctionType, Result, StructName, StructType, TargetType, Type, TypeId};

/// Room for the parameters of nearly every DXIL operation.
const USUAL_PARAMETERS: usize = 12;

fn struct_name(name: Name) -> StructName {
    name.symbol().map_or(StructName::Numbered, StructName::Named)
}

impl Parser<'_> {
    /// `%name = type { ... }`
    pub(super) fn struct_definition(&mut self) -> Result<()> {
        let start = self.scanner.at;
        let key = self.name()?;
        let name = struct_name(key);
        let ty = self
            .structs
            .define(key, || self.module.declare_struct(name))
            .ok_or_else(|| self.defined_twice(start))?;
        self.scanner.expect(b'=')?;
        self.scanner.expect_word("type")?;
        if !self.scanner.eat_word("opaque") {
            let packed = self.scanner.eat(b'<');
            let body = self.struct_body(name, packed)?;
            self.module.define_struct(ty, body);
        }
        Ok(())
    }

    /// `{ ... }`, and the `>` that ends a packed struct.
    fn struct_body(&mut self, name: StructName, packed: bool) -> Result<StructType> {
        self.scanner.expect(b'{')?;
        let fields = self.gather(b'}', Self::ty)?;
        if packed {
            self.scanner.expect(b'>')?;
        }
        Ok(StructType { name, fields, packed, opaque: false })
    }

    #[inline(always)]
    pub(super) fn ty(&mut self) -> Result<TypeId> {
        let ty = match self.scanner.peek() {
            b'f' if self.scanner.eat_word("float") => TypeId::FLOAT,
            b'i' if self.scanner.eat_word("i32") => TypeId::I32,
            b'p' if self.scanner.eat_word("ptr") => self.opaque_pointer()?,
            _ => self.other_type()?,
        };
        if matches!(self.scanner.peek(), b'*' | b'(' | b'a') { self.type_suffixes(ty) } else { Ok(ty) }
    }

    fn other_type(&mut self) -> Result<TypeId> {
        let text = match self.scanner.peek() {
            b'[' => self.scanner.text_through(b']'),
            b'<' => self.scanner.text_through(b'>'),
            b't' if self.scanner.at_word("target") => self.scanner.text_through(b')'),
            b'%' => Some(self.scanner.sigil_word()),
            _ => None,
        };
        self.remembering(
            |parser| &mut parser.known_types,
            text,
            |text| text,
            |parser| parser.nested(Self::plain_type),
        )
    }

    fn plain_type(&mut self) -> Result<TypeId> {
        let start = self.scanner.at;
        let ty = match self.scanner.peek() {
            b'%' => {
                let name = self.name()?;
                return Ok(self
                    .structs
                    .mention(name, start, || self.module.declare_struct(struct_name(name))));
            }
            b'{' => Type::Struct(self.struct_body(StructName::Literal, false)?),
            b'[' => {
                self.scanner.advance(1);
                let (len, element) = self.sequence_type(b']')?;
                Type::Array(element, len)
            }
            b'<' => {
                self.scanner.advance(1);
                self.vector_or_packed_struct(start)?
            }
            _ => return self.word_type(),
        };
        Ok(self.module.intern_type(ty))
    }

    fn vector_or_packed_struct(&mut self, start: usize) -> Result<Type> {
        if self.scanner.peek() == b'{' {
            return self.struct_body(StructName::Literal, true).map(Type::Struct);
        }
        let (lanes, element) = self.sequence_type(b'>')?;
        match u32::try_from(lanes) {
            Ok(lanes @ 1..=MAX_VECTOR_LANES) => Ok(Type::Vector(element, lanes)),
            _ => Err(self.scanner.error_at(start, format!("a vector has 1 to {MAX_VECTOR_LANES} lanes"))),
        }
    }

    /// `N x T` and `close`.
    fn sequence_type(&mut self, close: u8) -> Result<(u64, TypeId)> {
        let len = self.scanner.number()?;
        self.scanner.expect_word("x")?;
        let element = self.ty()?;
        self.scanner.expect(close)?;
        Ok((len, element))
    }

    /// What follows `ptr`.
    fn opaque_pointer(&mut self) -> Result<TypeId> {
        let space = self.address_space()?;
        Ok(space.map_or(TypeId::PTR, |space| self.module.intern_type(Type::Pointer { pointee: None, space })))
    }

    fn word_type(&mut self) -> Result<TypeId> {
        if self.scanner.eat_word("target") {
            return self.in_brackets(Self::target_type);
        }
        self.scanner.expect_keyword("a type", |word| {
            Some(match word {
                "i1" => TypeId::I1,
                "i8" => TypeId::I8,
                "void" => TypeId::VOID,
                "label" => TypeId::LABEL,
                "metadata" => TypeId::METADATA,
                "token" => TypeId::TOKEN,
                "half" => TypeId::HALF,
                "double" => TypeId::DOUBLE,
                _ => {
                    let bits = word.strip_prefix('i')?.parse().ok();
                    self.module.int_type(bits.filter(|bits| (1..=MAX_INTEGER_BITS).contains(bits))?)
                }
            })
        })
    }

    fn target_type(&mut self) -> Result<TypeId> {
        let mut target = TargetType { name: self.string()?, types: Vec::new(), ints: Vec::new() };
        while self.scanner.eat(b',') {
            match self.scanner.peek().is_ascii_digit() || !target.ints.is_empty() {
                true => target.ints.push(self.scanner.number()?),
                false => target.types.push(self.ty()?),
            }
        }
        Ok(self.module.intern_type(Type::Target(target)))
    }

    /// What makes a pointer or function type of `ty`.
    fn type_suffixes(&mut self, mut ty: TypeId) -> Result<TypeId> {
        for _ in 0..MAX_NESTING {
            let space = self.address_space()?;
            ty = if space.is_some() || self.scanner.peek() == b'*' {
                self.scanner.expect(b'*')?;
                self.module.pointer_type(ty, space.unwrap_or(0))
            } else if self.scanner.peek() == b'(' {
                self.nested(|parser| parser.function_type(ty, |parser| parser.ty()))?
            } else {
                return Ok(ty);
            };
        }
        Err(self.scanner.error(format!("this nests over {MAX_NESTING} deep")))
    }

    /// A list of parameters in brackets, each of which `param` reads.
    pub(super) fn function_type(
        &mut self,
        result: TypeId,
        mut param: impl FnMut(&mut Self) -> Result<TypeId>,
    ) -> Result<TypeId> {
        let mut signature =
            FunctionType { result, params: Vec::with_capacity(USUAL_PARAMETERS), variadic: false };
        self.scanner.expect(b'(')?;
        self.list(b')', |parser| {
            signature.variadic = parser.scanner.eat_word("...");
            match signature.variadic {
                true if parser.scanner.peek() != b')' => Err(parser.scanner.expected("`)`")),
                true => Ok(()),
                false => param(parser).map(|ty| signature.params.push(ty)),
            }
        })?;
        Ok(self.module.intern_type(Type::Function(signature)))
    }

    /// `addrspace(N)`, if that comes next.
    pub(super) fn address_space(&mut self) -> Result<Option<u32>> {
        let start = self.scanner.at;
        if !self.scanner.eat_word("addrspace") {
            return Ok(None);
        }
        match self.in_brackets(|parser| parser.scanner.number())? {
            space @ ..=MAX_ADDRESS_SPACE => Ok(Some(space)),
            _ => {
                Err(self.scanner.error_at(start, format!("an address space is at most {MAX_ADDRESS_SPACE}")))
            }
        }
    }
}

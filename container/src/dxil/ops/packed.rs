//! Packs the table at compile time into arrays that hold no pointer, so that a process has
//! nothing to build or relocate for it when it starts.

use super::table::CLASSES;
use super::{Attribute, Op, Overload, Property, ValueType};

/// A class as the table writes it. Exists only during compilation.
pub(super) struct ClassSource {
    pub name: &'static str,
    pub parameters: &'static [(&'static str, ValueType)],
    pub result: ValueType,
    pub ops: &'static [OpSource],
}

/// An operation as the table writes it. Exists only during compilation.
pub(super) struct OpSource {
    pub op: Op,
    pub name: &'static str,
    pub overloads: &'static [Overload],
    pub stages: &'static [u16],
    pub since: &'static [u8],
    pub attribute: &'static [Attribute],
    pub properties: &'static [Property],
}

/// Defines [`Op`] and the constant `CLASSES` from one listing.
macro_rules! operations {
    ($(
        $class:ident($($parameter:ident: $type:ident),*) -> $result:ident
        $(
            $code:literal $name:ident $(<$($overload:ident),+>)? $(in $($stage:ident)|+)?
            $(since $minor:literal)? $([$attribute:ident])? $({$($property:ident),+})?;
        )+
    )+) => {
        /// A DXIL operation, under DXIL's own name. Its value is its opcode.
        #[allow(non_camel_case_types)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Op {
            $($(
                #[doc = concat!("Opcode ", $code, ", of `dx.op.", stringify!($class), "`.")]
                $name = $code,
            )+)+
        }

        pub(super) const CLASSES: &[ClassSource] = &[$(ClassSource {
            name: stringify!($class),
            parameters: &[$((stringify!($parameter), ValueType::$type)),*],
            result: ValueType::$result,
            ops: &[$(OpSource {
                op: Op::$name,
                name: stringify!($name),
                overloads: &[$($(Overload::$overload),+)?],
                stages: &[$($($stage)|+)?],
                since: &[$($minor)?],
                attribute: &[$(Attribute::$attribute)?],
                properties: &[$($(Property::$property),+)?],
            }),+],
        }),+];
    };
}
pub(super) use operations;

/// A range of one of the flat arrays.
#[derive(Clone, Copy)]
pub(super) struct Span {
    start: u16,
    end: u16,
}

impl Span {
    pub fn text(self) -> &'static str {
        &TEXT[self.start.into()..self.end.into()]
    }

    pub fn types(self) -> &'static [ValueType] {
        &TYPES[self.start.into()..self.end.into()]
    }
}

/// What the table says of one operation.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub op: Op,
    /// `Name(parameter,parameter)`, as a listing's comment has it.
    pub summary: Span,
    pub name: Span,
    pub class: Span,
    pub parameters: Span,
    pub result: ValueType,
    /// A bit for each [`Overload`].
    pub overloads: u16,
    /// A bit for each shader kind.
    pub stages: u16,
    pub since: u8,
    pub attribute: Option<Attribute>,
    /// A bit for each [`Property`].
    pub properties: u8,
}

/// The rows, by opcode.
pub(super) static ROWS: [Option<Row>; OPCODES] = PACKED.rows;
static TYPES: [ValueType; SIZES.1] = PACKED.types.items;
static TEXT: &str = match str::from_utf8(&PACKED.text.items) {
    Ok(text) => text,
    Err(_) => panic!("names are identifiers"),
};

const OPCODES: usize = Op::FDot as usize + 1;
/// A first run, with room to spare, finds the exact sizes for the second.
const SIZES: (usize, usize) = {
    let trial = Packed::<{ u16::MAX as usize }, { u16::MAX as usize }>::new();
    (trial.text.len as usize, trial.types.len as usize)
};
const PACKED: Packed<{ SIZES.0 }, { SIZES.1 }> = Packed::new();

/// A `for` loop, which constant functions do not have.
macro_rules! each {
    ($item:pat in $slice:expr => $body:block) => {{
        let mut rest: &[_] = $slice;
        while let [$item, tail @ ..] = rest {
            $body
            rest = tail;
        }
    }};
}

struct Buffer<T, const N: usize> {
    items: [T; N],
    len: u16,
}

impl<T: Copy, const N: usize> Buffer<T, N> {
    const fn new(filler: T) -> Self {
        Self { items: [filler; N], len: 0 }
    }

    const fn extend(&mut self, items: &[T]) -> Span {
        let start = self.len;
        each!(item in items => {
            self.items[self.len as usize] = *item;
            self.len += 1;
        });
        self.since(start)
    }

    const fn since(&self, start: u16) -> Span {
        Span { start, end: self.len }
    }
}

struct Packed<const TEXT: usize, const TYPES: usize> {
    text: Buffer<u8, TEXT>,
    types: Buffer<ValueType, TYPES>,
    rows: [Option<Row>; OPCODES],
}

impl<const TEXT: usize, const TYPES: usize> Packed<TEXT, TYPES> {
    const fn new() -> Self {
        let mut packed =
            Self { text: Buffer::new(0), types: Buffer::new(ValueType::Void), rows: [None; OPCODES] };
        each!(class in CLASSES => { packed.add_class(class); });
        packed
    }

    const fn add_class(&mut self, source: &ClassSource) {
        let class = self.text.extend(source.name.as_bytes());
        let first_type = self.types.len;
        each!((_, value_type) in source.parameters => { self.types.extend(&[*value_type]); });
        each!(op in source.ops => {
            let name = self.text.extend(op.name.as_bytes());
            self.add_parameter_names(source);
            let (mut overloads, mut properties) = (0, 0);
            each!(overload in op.overloads => { overloads |= 1 << *overload as u8; });
            each!(property in op.properties => { properties |= 1 << *property as u8; });
            self.rows[op.op as usize] = Some(Row {
                op: op.op,
                summary: self.text.since(name.start),
                name,
                class,
                parameters: self.types.since(first_type),
                result: source.result,
                overloads,
                stages: if let [stages] = op.stages { *stages } else { u16::MAX },
                since: if let [minor] = op.since { *minor } else { 0 },
                attribute: op.attribute.first().copied(),
                properties,
            });
        });
    }

    const fn add_parameter_names(&mut self, class: &ClassSource) {
        self.text.extend(b"(");
        let start = self.text.len;
        each!((name, _) in class.parameters => {
            if self.text.len > start {
                self.text.extend(b",");
            }
            self.text.extend(name.as_bytes());
        });
        self.text.extend(b")");
    }
}

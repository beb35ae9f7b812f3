//! Reads a module, and notes how its file was laid out.
//!
//! Where LLVM would refuse a file, so does this reader: it is also the proof that hints have done
//! no harm.

mod attributes;
mod constants;
mod fields;
mod function;
mod globals;
mod instruction;
mod metadata;
mod symbols;
mod types;

use rustc_hash::FxHashMap;

use self::fields::{Fields, entry};
use super::Encoding;
use super::codes::{MAGIC, block};
use crate::bitstream::{BLOCK_INFO, Entry, Operand, Reader, Record};
use crate::{
    AttrListId, AttrSetId, Comdat, ConstId, Dialect, Error, GlobalId, MdId, Module, Place, Result, Symbol,
    TypeId, Value, verify,
};

/// A result whose fault is at the reader's position.
type Step<T = ()> = Result<T, &'static str>;

/// The abbreviation of a pointer type shows how wide the file makes the id of a type.
const POINTER: u64 = super::codes::ty::POINTER as u64;

const UNKNOWN_RECORD: &str = "this kind of record is not part of DXIL";
const UNKNOWN_BLOCK: &str = "this kind of block is not part of DXIL, or is out of place";

/// A file's tables in the file's order, and the hints that are plain from reading it.
#[derive(Default)]
pub(super) struct Layout {
    pub types: Vec<TypeId>,
    pub type_width: Option<u8>,
    pub attributes: Vec<AttrListId>,
    pub constants: Vec<ConstId>,
    pub metadata: Vec<MdId>,
    pub function_constants: Vec<Vec<ConstId>>,
    pub encoding: Encoding,
}

pub(super) fn decode(bytes: &[u8]) -> Result<(Module, Layout)> {
    if !bytes.starts_with(&MAGIC) {
        return Err(Error::new(Place::Bit(0), "bitcode starts with `BC`, 0xC0, 0xDE, and this does not"));
    }
    let mut decoder = Decoder {
        stream: Reader::new(bytes),
        module: Module::new(Dialect::Dxil),
        layout: Layout::default(),
        values: Vec::new(),
        groups: FxHashMap::default(),
        sections: Vec::new(),
        comdats: Vec::new(),
        initializers: Vec::new(),
        definitions: Vec::new(),
        kinds: FxHashMap::default(),
        wrapped: Vec::new(),
        text: Vec::new(),
    };
    match decoder.file() {
        Ok(()) => verify(&decoder.module).map(|()| (decoder.module, decoder.layout)),
        Err(cause) => {
            Err(Error::new(Place::Bit(decoder.stream.position().min(bytes.len() as u64 * 8)), cause))
        }
    }
}

struct Decoder<'a> {
    stream: Reader<'a>,
    module: Module,
    layout: Layout,
    /// The module's values by id, then those of the function being read.
    values: Vec<Value>,
    /// Each attribute group's slot and set, by its id.
    groups: FxHashMap<u64, (u64, AttrSetId)>,
    sections: Vec<Symbol>,
    comdats: Vec<Comdat>,
    /// Globals with the id of their initializer or target, which comes later in the file.
    initializers: Vec<(GlobalId, u64)>,
    /// The functions that have a body, in the order of their blocks.
    definitions: Vec<GlobalId>,
    /// Each metadata kind's rank among attachments and its name, by its id.
    kinds: FxHashMap<u64, (usize, Symbol)>,
    /// The function's values that continue the table of metadata, by their type and id.
    wrapped: Vec<(TypeId, u32)>,
    /// Room to turn fields into bytes.
    text: Vec<u8>,
}

/// What comes next in a block, abbreviations aside.
enum Next {
    Block(u32),
    Record,
    End,
}

impl Decoder<'_> {
    #[inline]
    fn next(&mut self, record: &mut Record) -> Step<Next> {
        loop {
            match self.stream.read(record).map_err(|error| error.cause)? {
                Entry::Record => return Ok(Next::Record),
                Entry::Enter { block, .. } => return Ok(Next::Block(block)),
                Entry::End => return Ok(Next::End),
                Entry::Define(abbreviation) => {
                    if let [Operand::Literal(POINTER), Operand::Fixed(width), Operand::Literal(0)] =
                        *abbreviation.operands()
                    {
                        self.layout.type_width.get_or_insert(width);
                    }
                }
            }
        }
    }

    /// Reads to the end of a block that holds only records.
    fn records(&mut self, mut each: impl FnMut(&mut Self, u32, &mut Fields) -> Step) -> Step {
        let mut record = Record::default();
        loop {
            match self.next(&mut record)? {
                Next::Record => each(self, record.code, &mut Fields(&record.fields))?,
                Next::Block(_) => return Err(UNKNOWN_BLOCK),
                Next::End => return Ok(()),
            }
        }
    }

    fn file(&mut self) -> Step {
        let mut record = Record::default();
        if !matches!(self.next(&mut record)?, Next::Block(block::MODULE)) {
            return Err("this is not LLVM 3.7 bitcode, which starts with its module");
        }
        loop {
            match self.next(&mut record)? {
                Next::Record => self.module_record(record.code, &mut Fields(&record.fields))?,
                Next::Block(id) => self.module_block(id)?,
                Next::End => break,
            }
        }
        if self.layout.function_constants.len() < self.definitions.len() {
            return Err("a function's body is missing");
        }
        self.initialize_globals()
    }

    fn module_block(&mut self, id: u32) -> Step {
        match id {
            BLOCK_INFO => self.records(|_, _, _| Ok(())),
            block::ATTRIBUTE_GROUPS => self.records(Self::attribute_group),
            block::ATTRIBUTE_LISTS => self.records(Self::attribute_list),
            block::TYPES if self.layout.types.is_empty() => self.types(),
            block::CONSTANTS => {
                let constants = self.constants()?;
                self.layout.constants.extend(constants);
                Ok(())
            }
            block::METADATA => self.metadata(false),
            block::SYMBOLS => self.module_symbols(),
            block::USE_LISTS => {
                self.layout.encoding.module.uses = self.use_lists(0)?;
                Ok(())
            }
            block::FUNCTION => self.function(),
            _ => Err(UNKNOWN_BLOCK),
        }
    }

    fn intern(&mut self, fields: &[u64]) -> Symbol {
        // Some writers sign-extend their characters; LLVM cuts them short again.
        self.text.clear();
        self.text.extend(fields.iter().map(|&field| field as u8));
        self.module.intern(&self.text)
    }

    #[inline]
    fn ty(&self, fields: &mut Fields) -> Step<TypeId> {
        entry(&self.layout.types, fields.take()?).ok_or("a type's id is not in the table of types")
    }

    fn constant_by_id(&self, id: u64) -> Step<ConstId> {
        entry(&self.values, id).and_then(Value::as_const).ok_or("a value's id is not that of a constant")
    }
}

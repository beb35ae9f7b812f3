//! Reads text of either dialect in one pass. What is used before it is defined gets its handle
//! at once, and its content later.

mod attribute;
mod constant;
mod global;
mod instruction;
mod link;
mod locals;
mod metadata;
mod scanner;
mod types;

use std::hash::Hash;

use rustc_hash::FxHashMap;

use self::locals::Locals;
use self::scanner::Scanner;
use crate::limits::{MAX_NESTING, MAX_TEXT_BYTES};
use crate::{
    Attribute, ComdatKind, ConstId, Dialect, Error, GlobalId, MdId, Module, Place, Result, Symbol, TypeId,
    verify,
};

/// Reads and [verifies](verify) a module.
///
/// [`Dialect::Dxil`] refuses what LLVM 3.7 does not have. [`Dialect::Modern`] reads both
/// dialects as today's LLVM does: every pointer is opaque, and an intrinsic needs no declaration.
/// It drops debug info.
///
/// So that text can be edited, the numbers of unnamed values need not be in sequence, and DXC's
/// comment `; <label>:7` counts as a label.
pub fn parse(text: &str, dialect: Dialect) -> Result<Module> {
    if text.len() > MAX_TEXT_BYTES {
        return Err(Error::new(Place::Module, format!("the IR's text is over {} MiB", MAX_TEXT_BYTES >> 20)));
    }
    let mut parser = Parser::new(text, dialect, true);
    match parser.run() {
        Ok(()) => Ok(parser.module),
        // Text that was renumbered for LLVM may have kept its old comments.
        Err(error) if parser.label_comments_differ => {
            let mut parser = Parser::new(text, dialect, false);
            parser.run().map(|()| parser.module).map_err(|_| error)
        }
        Err(error) => Err(error),
    }
}

/// Reads what the printer made of a verified DXIL module, which needs no second check.
pub(crate) fn parse_printed(text: &str) -> Result<Module> {
    let mut parser = Parser::new(text, Dialect::Dxil, true);
    parser.read().map(|()| parser.module)
}

/// What follows a sigil.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Name {
    Number(u32),
    Word(Symbol),
}

impl Name {
    fn symbol(self) -> Option<Symbol> {
        match self {
            Self::Word(symbol) => Some(symbol),
            Self::Number(_) => None,
        }
    }
}

/// The items of one kind that text has mentioned.
struct Scope<K, T>(FxHashMap<K, Mention<T>>);

struct Mention<T> {
    item: T,
    /// Where it was first used, for as long as it is not defined.
    awaited_at: Option<usize>,
}

impl<K, T> Default for Scope<K, T> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<K: Hash + Eq, T: Copy> Scope<K, T> {
    /// The item that a use at `offset` means.
    #[inline]
    fn mention(&mut self, key: K, offset: usize, create: impl FnOnce() -> T) -> T {
        self.0.entry(key).or_insert_with(|| Mention { item: create(), awaited_at: Some(offset) }).item
    }

    /// The item that a definition is to fill; `None` if it is the second.
    #[inline]
    fn define(&mut self, key: K, create: impl FnOnce() -> T) -> Option<T> {
        let mention = self.0.entry(key).or_insert_with(|| Mention { item: create(), awaited_at: Some(0) });
        mention.awaited_at.take().map(|_| mention.item)
    }

    /// The offset of the first use of something that was never defined.
    fn first_undefined(&self) -> Option<usize> {
        self.0.values().filter_map(|mention| mention.awaited_at).min()
    }
}

struct Parser<'a> {
    scanner: Scanner<'a>,
    module: Module,
    depth: usize,
    splat_lanes: usize,
    structs: Scope<Name, TypeId>,
    globals: Scope<Name, GlobalId>,
    defined_globals: Vec<GlobalId>,
    nodes: Scope<u32, MdId>,
    named_metadata: FxHashMap<Symbol, usize>,
    group_names: Scope<Symbol, ()>,
    groups: FxHashMap<Symbol, Vec<Attribute>>,
    comdats: FxHashMap<Symbol, ComdatKind>,
    locals: Locals,
    /// What is costly to read and comes many times, by its text.
    known_constants: FxHashMap<(TypeId, &'a str), ConstId>,
    known_types: FxHashMap<&'a str, TypeId>,
    reads_label_comments: bool,
    label_comments_differ: bool,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, dialect: Dialect, reads_label_comments: bool) -> Self {
        Self {
            scanner: Scanner::new(text),
            module: Module::new(dialect),
            depth: 0,
            splat_lanes: 0,
            structs: Scope::default(),
            globals: Scope::default(),
            defined_globals: Vec::new(),
            nodes: Scope::default(),
            named_metadata: FxHashMap::default(),
            group_names: Scope::default(),
            groups: FxHashMap::default(),
            comdats: FxHashMap::default(),
            locals: Locals::default(),
            known_constants: FxHashMap::default(),
            known_types: FxHashMap::default(),
            reads_label_comments,
            label_comments_differ: false,
        }
    }

    fn read(&mut self) -> Result<()> {
        while !self.scanner.is_done() {
            self.top_level()?;
        }
        self.link()
    }

    fn run(&mut self) -> Result<()> {
        self.read()?;
        verify(&self.module).map_err(|error| self.scanner.refine(error))
    }

    fn top_level(&mut self) -> Result<()> {
        match self.scanner.peek() {
            b'%' => self.struct_definition(),
            b'@' => self.variable_or_alias(),
            b'$' => self.comdat_definition(),
            b'!' => self.metadata_definition(),
            _ if self.scanner.eat_word("define") => self.function(true),
            _ if self.scanner.eat_word("declare") => self.function(false),
            _ if self.scanner.eat_word("attributes") => self.attribute_group(),
            _ if self.scanner.eat_word("source_filename") => {
                self.setting(|module| &mut module.source_filename)
            }
            _ if self.scanner.eat_word("target") => match self.scanner.eat_word("datalayout") {
                true => self.setting(|module| &mut module.data_layout),
                false => self
                    .scanner
                    .expect_word("triple")
                    .and_then(|()| self.setting(|module| &mut module.triple)),
            },
            _ => Err(self.scanner.expected("LLVM IR: a function, global, type, attribute group or metadata")),
        }
    }

    fn setting(&mut self, field: fn(&mut Module) -> &mut Option<Symbol>) -> Result<()> {
        self.scanner.expect(b'=')?;
        *field(&mut self.module) = Some(self.string()?);
        Ok(())
    }

    fn is_modern(&self) -> bool {
        self.module.dialect == Dialect::Modern
    }

    fn string(&mut self) -> Result<Symbol> {
        Ok(self.module.intern(self.scanner.string()?))
    }

    /// A sigil and the name after it.
    #[inline(always)]
    fn name(&mut self) -> Result<Name> {
        self.scanner.skip_sigil();
        self.bare_name()
    }

    #[inline(always)]
    fn bare_name(&mut self) -> Result<Name> {
        if self.scanner.peek().is_ascii_digit() {
            self.scanner.number().map(Name::Number)
        } else {
            self.word_name()
        }
    }

    fn word_name(&mut self) -> Result<Name> {
        match self.scanner.peek() {
            b'"' if self.scanner.byte(1) != b'"' => self.string().map(Name::Word),
            _ => {
                let word = self
                    .scanner
                    .expect_keyword("a name", |word| Some(word).filter(|word| !word.is_empty()))?;
                Ok(Name::Word(self.module.intern(word)))
            }
        }
    }

    fn defined_twice(&self, offset: usize) -> Error {
        self.scanner.error_at(offset, format!("`{}` is defined twice", self.scanner.token_at(offset)))
    }

    fn require_defined(&self, first_undefined: Option<usize>) -> Result<()> {
        first_undefined.map_or(Ok(()), |offset| {
            Err(self
                .scanner
                .error_at(offset, format!("`{}` is used but never defined", self.scanner.token_at(offset))))
        })
    }

    /// Runs a parse that may come back here, within the limit on nesting.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_NESTING {
            return Err(self.scanner.error(format!("this nests over {MAX_NESTING} deep")));
        }
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    /// Runs `parse`, unless it has read `text`, which comes next, under the same `key` before.
    ///
    /// `text` is a guess at what `parse` will read, and is remembered only if it was right.
    #[inline(always)]
    fn remembering<K: Hash + Eq, T: Copy>(
        &mut self,
        known: fn(&mut Self) -> &mut FxHashMap<K, T>,
        text: Option<&'a str>,
        key: impl Fn(&'a str) -> K,
        parse: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let Some(text) = text else { return parse(self) };
        if let Some(&item) = known(self).get(&key(text)) {
            self.scanner.advance(text.len());
            return Ok(item);
        }
        let end = self.scanner.at + text.len();
        let item = parse(self)?;
        if self.scanner.previous_end() == end {
            known(self).insert(key(text), item);
        }
        Ok(item)
    }

    /// Items with commas between, and then `close`.
    #[inline]
    fn list(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        if self.scanner.eat(close) {
            return Ok(());
        }
        item(self)?;
        while self.scanner.eat(b',') {
            item(self)?;
        }
        match self.scanner.eat(close) {
            true => Ok(()),
            false => Err(self.scanner.expected(&format!("`,` or `{}`", char::from(close)))),
        }
    }

    /// [`Self::list`], gathered.
    fn gather<T>(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        self.list(close, |parser| item(parser).map(|item| items.push(item)))?;
        Ok(items)
    }

    /// `(`, something and `)`.
    fn in_brackets<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.scanner.expect(b'(')?;
        let inside = parse(self)?;
        self.scanner.expect(b')')?;
        Ok(inside)
    }
}

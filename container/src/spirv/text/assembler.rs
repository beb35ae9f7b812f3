//! Text to words.

use super::ids::{Ids, Role};
use super::lexer::{Kind, Lexer, Token, error_at};
use super::number::{self, Refusal};
use super::string::unescape;
use crate::limits::DEFAULT_OUTPUT_SIZE;
use crate::spirv::grammar::{Entry, Expect, Form, Group, Pattern, Slot};
use crate::spirv::operands::follow;
use crate::spirv::words::first_word;
use crate::spirv::{Decoder, Instructions, Module, NumberType, Op, OperandKind, Version, push_string};
use crate::value::unknown_name;
use crate::{Error, Result};

/// Assembles instructions into a module whose bound follows from its ids. The version is that of
/// spirv-dis's `; Version:` comment, or else the newest. An error has its line and column.
pub fn assemble(text: &str) -> Result<Module<'static>> {
    assemble_within(text, None, DEFAULT_OUTPUT_SIZE).map(|(module, _)| module)
}

/// Assembles at most `max_size` bytes. With the module comes a warning if an id reaches `bound`.
pub(in crate::spirv) fn assemble_within(
    text: &str,
    bound: Option<u32>,
    max_size: usize,
) -> Result<(Module<'static>, Option<Error>)> {
    let mut assembler = Assembler::new(text, text.len() / 6)?;
    while assembler.token.kind != Kind::End {
        assembler.instruction()?;
        if assembler.words.len() > max_size / 4 {
            return Err(Error::limit(format!("the module passes {max_size} bytes; raise --max-size")));
        }
    }
    assembler.ids.check_defined()?;
    let (highest, at) = assembler.ids.highest;
    let warning = bound.filter(|&bound| highest >= bound && highest > 0).map(|bound| {
        error_at(
            text,
            at,
            format!("id {highest} is not below the Bound, {bound}; remove Bound to compute it"),
        )
    });
    let module = Module {
        version: commented_version(text).unwrap_or(Version::NEWEST).word(),
        bound: bound.unwrap_or(assembler.ids.bound()),
        words: assembler.words.into(),
        ..Module::default()
    };
    Ok((module, warning))
}

/// The bound that follows from `text`, if that assembles to just `words`. They are not held twice.
pub(in crate::spirv) fn bound_if_exact(text: &str, mut words: &[u32]) -> Option<u32> {
    let mut assembler = Assembler::new(text, 0).ok()?;
    while assembler.token.kind != Kind::End {
        assembler.instruction().ok()?;
        words = words.strip_prefix(assembler.words.as_slice())?;
        assembler.words.clear();
    }
    (words.is_empty() && assembler.ids.check_defined().is_ok()).then(|| assembler.ids.bound())
}

fn commented_version(text: &str) -> Option<Version> {
    let mut comments = text.lines().map_while(|line| line.trim().strip_prefix(';'));
    let (major, minor) = comments.find_map(|line| line.trim().strip_prefix("Version: "))?.split_once('.')?;
    Some(Version::new(major.parse().ok()?, minor.parse().ok()?))
}

struct Assembler<'a> {
    lexer: Lexer<'a>,
    /// The first token that has not been assembled.
    token: Token<'a>,
    ids: Ids<'a>,
    decoder: Decoder,
    pattern: Pattern,
    words: Vec<u32>,
}

impl<'a> Assembler<'a> {
    fn new(text: &'a str, expected_words: usize) -> Result<Self> {
        let mut lexer = Lexer::new(text);
        Ok(Self {
            token: lexer.next()?,
            lexer,
            ids: Ids::new(text),
            decoder: Decoder::empty(text.len() / 4),
            pattern: Pattern::default(),
            words: Vec::with_capacity(expected_words),
        })
    }

    #[inline]
    fn advance(&mut self) -> Result<Token<'a>> {
        let next = self.lexer.next()?;
        Ok(std::mem::replace(&mut self.token, next))
    }

    #[cold]
    fn error(&self, token: Token<'_>, message: impl Into<String>) -> Error {
        error_at(self.lexer.source, token.at, message)
    }

    fn instruction(&mut self) -> Result<()> {
        let start = self.words.len();
        let result = if self.token.kind == Kind::Definition { Some(self.advance()?) } else { None };
        let first = self.token;
        match (first.kind, result) {
            (Kind::Opcode, _) if first.text != "OpUnknown" => self.known_instruction(result)?,
            (Kind::Opcode | Kind::Immediate, Some(result)) => {
                return Err(self.error(result, "raw words have no `=`; put the result among them"));
            }
            (Kind::Opcode, None) => self.unknown_instruction()?,
            (Kind::Immediate, None) => self.raw_words()?,
            (Kind::Word, _) if first.text.starts_with(char::is_alphabetic) => {
                return Err(self.unknown(Op::GROUP, first, first.text));
            }
            _ => {
                return Err(self.error(first, format!("expected an instruction, found {}", first.describe())));
            }
        }
        if let Some(instruction) = Instructions::new(&self.words[start..]).next() {
            self.decoder.learn(instruction);
        }
        Ok(())
    }

    /// Whether the next token belongs to another instruction.
    #[inline]
    fn at_boundary(&self) -> bool {
        match self.token.kind {
            Kind::Opcode | Kind::Definition | Kind::End => true,
            Kind::Immediate => self.pattern.required().is_none() && self.lexer.starts_line(self.token),
            _ => false,
        }
    }

    fn known_instruction(&mut self, result: Option<Token<'a>>) -> Result<()> {
        let opcode = self.advance()?;
        let name = opcode.text;
        let entry = Op::GROUP.by_name(name).ok_or_else(|| self.unknown(Op::GROUP, opcode, name))?;
        match (result, entry.result_index()) {
            (Some(result), None) => return Err(self.error(result, format!("{name} has no result to name"))),
            (None, Some(_)) => {
                return Err(self.error(opcode, format!("{name} needs a result: `%name = {name}`")));
            }
            _ => {}
        }
        let start = self.words.len();
        self.words.push(0);
        self.operands(entry, opcode, result)?;
        self.words[start] = first_word(Op(entry.value() as u16), self.words.len() - start)
            .map_err(|error| self.error(opcode, error.message()))?;
        Ok(())
    }

    /// As in spirv-as, the first `!N` ends all checks: what follows it is taken as it comes.
    fn operands(&mut self, entry: &Entry, opcode: Token<'a>, mut result: Option<Token<'a>>) -> Result<()> {
        let start = self.words.len();
        self.pattern.reset(entry.slots());
        let mut checked = true;
        loop {
            if let Some(token) = result.take_if(|_| self.pattern.required() == Some(Expect::Result)) {
                self.pattern.next();
                self.words.push(self.ids.resolve(token, Role::Definition)?);
            }
            if self.at_boundary() {
                break;
            }
            let token = self.advance()?;
            let kind = self.pattern.next().map(|expect| self.decoder.resolve(expect, &self.words[start..]));
            checked &= token.kind != Kind::Immediate;
            match kind {
                Some(kind) if checked => self.operand(kind, token)?,
                Some(OperandKind::Named(group)) if token.kind == Kind::Word => self.named(group, token)?,
                None if checked => return Err(self.surplus(opcode, token)),
                _ => self.raw_operand(token, Role::Use)?,
            }
        }
        match self.pattern.required() {
            Some(expect) if checked => {
                let wanted = describe(self.decoder.resolve(expect, &self.words[start..]));
                Err(self.error(opcode, format!("{} needs another operand: {wanted}", opcode.text)))
            }
            _ => Ok(()),
        }
    }

    #[cold]
    fn surplus(&self, opcode: Token<'_>, token: Token<'_>) -> Error {
        if token.kind == Kind::Word && self.lexer.starts_line(token) {
            return self.unknown(Op::GROUP, token, token.text);
        }
        let (name, found) = (opcode.text, token.describe());
        self.error(token, format!("{name} has no place for {found}; to force a word in, write `!N`"))
    }

    #[inline]
    fn operand(&mut self, kind: OperandKind, token: Token<'a>) -> Result<()> {
        match (kind, token.kind) {
            (OperandKind::Id | OperandKind::ResultType, Kind::Id) | (OperandKind::String, Kind::String) => {
                self.raw_operand(token, Role::Use)
            }
            (OperandKind::Number(ty), Kind::Word) => number::parse(ty, token.text, &mut self.words)
                .map_err(|refusal| self.bad_number(ty, token, refusal)),
            (OperandKind::Named(group), Kind::Word) => self.named(group, token),
            _ => Err(self.error(token, format!("expected {}, found {}", describe(kind), token.describe()))),
        }
    }

    #[cold]
    fn bad_number(&self, ty: NumberType, token: Token<'_>, refusal: Refusal) -> Error {
        let (wanted, found) = (describe(OperandKind::Number(ty)), token.describe());
        let way_out = match ty {
            NumberType::Float { .. } => {
                "; write a decimal, a hex float such as 0x1.8p+1, or its bits as `!0x...`"
            }
            _ => "",
        };
        let fault = if refusal == Refusal::Range { "does not fit in" } else { "is not" };
        self.error(token, format!("{found} {fault} {wanted}{way_out}"))
    }

    fn named(&mut self, group: Group, token: Token<'a>) -> Result<()> {
        let value_of = |name: &str| {
            let entry = match group.form() {
                Form::Opcodes => group.by_name(&format!("Op{name}")),
                _ => group.by_name(name),
            };
            (entry.map(Entry::value).or_else(|| number::parse_word(name).ok()))
                .ok_or_else(|| self.unknown(group, token, name))
        };
        let value = match group.form() {
            Form::Mask => {
                token.text.split('|').try_fold(0, |mask, name| value_of(name).map(|bit| mask | bit))?
            }
            _ => value_of(token.text)?,
        };
        if !follow(&mut self.pattern, group, value) {
            self.pattern.reset(&[Slot::Many(Expect::Id)]);
        }
        self.words.push(value);
        Ok(())
    }

    #[cold]
    fn unknown(&self, group: Group, token: Token<'_>, name: &str) -> Error {
        let what = match group.form() {
            Form::Opcodes => "opcode".into(),
            Form::Set => format!("{} instruction", group.name().trim_end_matches('.')),
            Form::Values | Form::Mask => group.name().into(),
        };
        self.error(token, unknown_name(&what, name, group.entries().iter().map(Entry::name)))
    }

    /// An operand that is read by its own form alone.
    #[inline]
    fn raw_operand(&mut self, token: Token<'a>, role: Role) -> Result<()> {
        match token.kind {
            Kind::Id => self.words.push(self.ids.resolve(token, role)?),
            Kind::String => {
                let bad_escape =
                    |at| error_at(self.lexer.source, token.at + 1 + at, "`\\x` needs two hex digits");
                push_string(&mut self.words, &unescape(token.text).map_err(bad_escape)?);
            }
            _ => match number::parse_word(token.text) {
                Ok(word) => self.words.push(word),
                Err(Refusal::Syntax)
                    if token.kind == Kind::Word
                        && number::parse(NumberType::F32, token.text, &mut self.words).is_ok() => {}
                Err(refusal) => return Err(self.bad_number(NumberType::U32, token, refusal)),
            },
        }
        Ok(())
    }

    /// `OpUnknown(opcode, count) operands`.
    fn unknown_instruction(&mut self) -> Result<()> {
        let opcode = self.token;
        let field = |text: &str| u16::try_from(number::parse_word(text.trim()).ok()?).ok();
        let fields = self.lexer.bracketed().and_then(|inside| inside.split_once(','));
        let Some((Some(op), Some(count))) = fields.map(|(op, count)| (field(op), field(count))) else {
            return Err(self.error(opcode, "expected `OpUnknown(opcode, word count)`, each below 65536"));
        };
        self.advance()?;
        let start = self.words.len();
        let first = u32::from(count) << 16 | u32::from(op);
        self.words.push(first);
        self.raw_operands()?;
        let found = self.words.len() - start;
        if found != usize::from(count) {
            let way_out = format!("to store a wrong count, start the line with `!{first:#010x}`");
            return Err(self.error(opcode, format!("the word count is {found}, not {count}; {way_out}")));
        }
        Ok(())
    }

    /// A line that starts with `!N`: words as they are, with no count of their own.
    fn raw_words(&mut self) -> Result<()> {
        let first = self.advance()?;
        self.raw_operand(first, Role::Raw)?;
        self.raw_operands()
    }

    fn raw_operands(&mut self) -> Result<()> {
        self.pattern.reset(&[]);
        while !self.at_boundary() {
            let token = self.advance()?;
            self.raw_operand(token, Role::Raw)?;
        }
        Ok(())
    }
}

fn describe(kind: OperandKind) -> String {
    match kind {
        OperandKind::ResultType => "the id of a type".into(),
        OperandKind::Result | OperandKind::Id => "an id".into(),
        OperandKind::Number(NumberType::Unsigned(bits)) => format!("an unsigned {bits}-bit integer"),
        OperandKind::Number(NumberType::Signed(bits)) => format!("a signed {bits}-bit integer"),
        OperandKind::Number(float) => format!("a float of {} bits", float.bits()),
        OperandKind::String => "a string in quotes".into(),
        OperandKind::Named(group) => format!("a name from {}", group.name()),
        OperandKind::Unknown => "`!N` words (no earlier instruction gives this literal a number type)".into(),
    }
}

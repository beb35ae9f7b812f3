//! Gives the ids of assembly text their numbers: `%7` and `%7_label` are 7, and a free name such
//! as `%main` gets the lowest number that the text does not pin.

use rustc_hash::FxHashMap;

use super::lexer::{Kind, Lexer, Token, error_at};
use super::number::parse_word;
use crate::spirv::{Id, IdMap};
use crate::value::unknown_name;
use crate::{Error, Result};

/// How an id occurs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Use,
    Definition,
    /// Among raw words, where it may be either.
    Raw,
}

/// The first mention of a free name or a labelled number.
struct Name<'a> {
    token: Token<'a>,
    id: Id,
}

#[derive(Clone, Copy, Default)]
struct State {
    /// One more than the id's position in `Ids::names`; zero if it has no name.
    name: u32,
    defined: bool,
    defined_bare: bool,
    reserved: bool,
}

pub(super) struct Ids<'a> {
    source: &'a str,
    states: IdMap<State>,
    names: Vec<Name<'a>>,
    free: FxHashMap<&'a str, Id>,
    last_free: Id,
    /// The highest id so far, and where it first occurs.
    pub highest: (Id, usize),
}

/// The number that an id's name pins, which may be out of range, and whether a label follows.
#[inline]
fn pin(name: &str) -> Option<(u64, bool)> {
    let mut number = 0u64;
    for (at, byte) in name.bytes().enumerate() {
        match byte {
            b'0'..=b'9' => number = (number * 10 + u64::from(byte - b'0')).min(1 << 32),
            b'_' if at > 0 => return Some((number, true)),
            _ => return None,
        }
    }
    (!name.is_empty()).then_some((number, false))
}

impl<'a> Ids<'a> {
    pub fn new(source: &'a str) -> Self {
        let states = IdMap::new(source.len() / 4);
        Self { source, states, names: Vec::new(), free: FxHashMap::default(), last_free: 0, highest: (0, 0) }
    }

    #[inline]
    pub fn resolve(&mut self, token: Token<'a>, role: Role) -> Result<Id> {
        let id = match pin(token.text) {
            Some((number, labelled)) => {
                let id = Id::try_from(number).map_err(|_| self.error(token, "does not fit in 32 bits"))?;
                if labelled || role == Role::Definition {
                    self.check_label(id, token, labelled, role)?;
                }
                id
            }
            None => self.resolve_free(token, role)?,
        };
        if role != Role::Use {
            self.states.get_mut(id).defined = true;
        }
        if id > self.highest.0 {
            self.highest = (id, token.at);
        }
        Ok(id)
    }

    /// A bare number may refer to a labelled id. Two definitions must agree in their spelling,
    /// since a dump's do and a clash between two authors' numbers does not.
    #[inline]
    fn check_label(&mut self, id: Id, token: Token<'a>, labelled: bool, role: Role) -> Result<()> {
        let state = self.states.get_mut(id);
        let first = self.names.get((state.name as usize).wrapping_sub(1)).map(|name| name.token);
        match first {
            Some(first) if labelled && first.text != token.text => {
                return Err(self.clash(token, first.text, id));
            }
            Some(first) if !labelled && state.defined && !state.defined_bare => {
                return Err(self.clash(token, first.text, id));
            }
            _ if labelled && role == Role::Definition && state.defined_bare => {
                return Err(self.clash(token, &id.to_string(), id));
            }
            None if labelled => {
                self.names.push(Name { token, id });
                state.name = self.names.len() as u32;
            }
            _ => state.defined_bare |= !labelled,
        }
        Ok(())
    }

    #[cold]
    fn clash(&self, token: Token<'_>, other: &str, id: Id) -> Error {
        let other = Token { text: other, ..token }.describe();
        self.error(token, &format!("and {other} are both id {id}; use one label, or a name with no number"))
    }

    fn resolve_free(&mut self, token: Token<'a>, role: Role) -> Result<Id> {
        if let Some(&id) = self.free.get(token.text) {
            if role == Role::Definition && self.states.get(id).defined {
                return Err(self.error(token, "is defined twice"));
            }
            return Ok(id);
        }
        if token.text.is_empty() {
            return Err(self.error(token, "needs a number or a name of letters, digits and `_`"));
        }
        if self.free.is_empty() {
            self.reserve_pinned()?;
        }
        let unreserved = (self.last_free..Id::MAX).map(|id| id + 1).find(|&id| !self.states.get(id).reserved);
        let id = unreserved.ok_or_else(|| self.error(token, "finds no number free"))?;
        self.last_free = id;
        self.free.insert(token.text, id);
        self.names.push(Name { token, id });
        Ok(id)
    }

    /// Finds the numbers that free names must keep clear of: pinned ids, and the words of
    /// OpUnknown, any of which may be an id. A dump has no free names, and so is read only once.
    fn reserve_pinned(&mut self) -> Result<()> {
        let (mut lexer, mut raw) = (Lexer::new(self.source), false);
        loop {
            let token = lexer.next()?;
            let number = match token.kind {
                Kind::End => return Ok(()),
                Kind::Opcode => {
                    raw = token.text == "OpUnknown";
                    None
                }
                Kind::Id | Kind::Definition => pin(token.text).and_then(|(number, _)| number.try_into().ok()),
                Kind::Word | Kind::Immediate if raw => parse_word(token.text).ok(),
                _ => None,
            };
            if let Some(id) = number {
                self.states.get_mut(id).reserved = true;
            }
        }
    }

    /// One more than the highest id.
    pub fn bound(&self) -> u32 {
        self.highest.0.saturating_add(1)
    }

    /// Every name must have a definition. A bare number need not: that is how one is left out
    /// on purpose.
    pub fn check_defined(&self) -> Result<()> {
        let is_defined = |name: &&Name<'_>| self.states.get(name.id).defined;
        let Some(&Name { token, id }) = self.names.iter().find(|name| !is_defined(name)) else {
            return Ok(());
        };
        let way_out = if pin(token.text).is_some() {
            format!("; write `%{id}` to leave it so")
        } else {
            let defined = self.names.iter().filter(is_defined).map(|name| name.token.text);
            let advice = unknown_name("id", token.text, defined.filter(|name| name.len() < 256));
            advice.find("; did you mean").map_or("", |at| &advice[at..]).replacen('`', "`%", 1)
        };
        Err(self.error(token, &format!("is used but never defined{way_out}")))
    }

    #[cold]
    fn error(&self, token: Token<'_>, fault: &str) -> Error {
        error_at(self.source, token.at, format!("{} {fault}", token.describe()))
    }
}

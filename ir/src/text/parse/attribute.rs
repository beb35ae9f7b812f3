//! Attributes and calling conventions.

use super::Parser;
use crate::limits::MAX_ATTRIBUTES;
use crate::text::names::{CONVENTIONS, MODERN_ATTRIBUTES};
use crate::{AttrKind, AttrSetId, Attribute, Result, Symbol};

/// Until its group is read, `#N` is held as a modern attribute with this word.
pub(super) const GROUP_MARK: &str = "#";

impl Parser<'_> {
    /// `#N = { ... }`
    pub(super) fn attribute_group(&mut self) -> Result<()> {
        let start = self.scanner.at;
        let name = self.group_name()?;
        self.group_names.define(name, || ()).ok_or_else(|| self.defined_twice(start))?;
        self.scanner.expect(b'=')?;
        self.scanner.expect(b'{')?;
        let mut attributes = Vec::new();
        while !self.scanner.eat(b'}') {
            if attributes.len() == MAX_ATTRIBUTES {
                return Err(self.scanner.error(format!("a group has at most {MAX_ATTRIBUTES} attributes")));
            }
            let what =
                if self.is_modern() { "an attribute or `}`" } else { "an attribute of LLVM 3.7, or `}`" };
            attributes.push(self.attribute(true)?.ok_or_else(|| self.scanner.expected(what))?);
        }
        self.groups.insert(name, attributes);
        Ok(())
    }

    fn group_name(&mut self) -> Result<Symbol> {
        self.scanner.expect(b'#')?;
        let number: u32 = self.scanner.number()?;
        Ok(self.module.intern(itoa::Buffer::new().format(number)))
    }

    /// The attributes of a parameter or result.
    #[inline]
    pub(super) fn value_attributes(&mut self) -> Result<AttrSetId> {
        if !matches!(self.scanner.peek(), b'a'..=b'z' | b'"') {
            return Ok(AttrSetId::EMPTY);
        }
        let mut attributes = Vec::new();
        while let Some(attribute) = self.attribute(false)? {
            attributes.push(attribute);
        }
        Ok(self.attribute_set(attributes))
    }

    /// The attributes and groups of a function or call.
    pub(super) fn function_attributes(&mut self) -> Result<AttrSetId> {
        let mut attributes = Vec::new();
        loop {
            let start = self.scanner.at;
            if self.scanner.peek() == b'#' && self.scanner.byte(1).is_ascii_digit() {
                let name = self.group_name()?;
                self.group_names.mention(name, start, || ());
                attributes.push(Attribute::Modern(self.module.intern(GROUP_MARK), Some(name)));
            } else if self.scanner.word() != "align"
                && let Some(attribute) = self.attribute(false)?
            {
                attributes.push(attribute);
            } else {
                return Ok(self.attribute_set(attributes));
            }
        }
    }

    fn attribute_set(&mut self, attributes: Vec<Attribute>) -> AttrSetId {
        if attributes.is_empty() { AttrSetId::EMPTY } else { self.module.attr_set(attributes) }
    }

    fn attribute(&mut self, in_group: bool) -> Result<Option<Attribute>> {
        if self.scanner.peek() == b'"' {
            let key = self.string()?;
            let value = self.scanner.eat(b'=').then(|| self.string()).transpose()?;
            return Ok(Some(Attribute::String(key, value.filter(|&value| !self.module[value].is_empty()))));
        }
        let word = self.scanner.word();
        let kind = AttrKind::from_keyword(word);
        let is_modern =
            || self.is_modern() && (in_group && !word.is_empty() || MODERN_ATTRIBUTES.contains(&word));
        if kind.is_none() && !is_modern() {
            return Ok(None);
        }
        self.scanner.advance(word.len());
        let has_brackets = self.scanner.peek() == b'(';
        Ok(Some(match kind {
            Some(kind) if kind.takes_int() => Attribute::Int(kind, self.attribute_number(kind)?),
            Some(kind) if !has_brackets => Attribute::Flag(kind),
            Some(kind @ (AttrKind::ByVal | AttrKind::SRet | AttrKind::InAlloca)) => {
                Attribute::Type(kind, self.in_brackets(Self::ty)?)
            }
            _ => {
                let arguments = has_brackets.then(|| self.scanner.bracketed()).transpose()?;
                Attribute::Modern(self.module.intern(word), arguments.map(|text| self.module.intern(text)))
            }
        }))
    }

    /// `(4)`, `=4` or `4`.
    fn attribute_number(&mut self, kind: AttrKind) -> Result<u64> {
        let number = |parser: &mut Self| match kind {
            AttrKind::Align | AttrKind::AlignStack => parser.alignment().map(u64::from),
            _ => parser.scanner.number(),
        };
        if self.scanner.peek() == b'(' {
            return self.in_brackets(number);
        }
        self.scanner.eat(b'=');
        number(self)
    }

    /// The calling convention; C's if none is stated.
    pub(super) fn convention(&mut self) -> Result<u16> {
        if !matches!(self.scanner.peek(), b'c' | b'f' | b's') {
            return Ok(0);
        }
        if self.scanner.eat_word("cc") {
            return self.scanner.number();
        }
        let read = |word: &str| {
            CONVENTIONS.number(word).map(|it| it as u16).or_else(|| word.strip_prefix("cc")?.parse().ok())
        };
        Ok(self.scanner.keyword(read).unwrap_or(0))
    }
}

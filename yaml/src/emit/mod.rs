//! A [`Node`] as YAML text, laid out as LLVM's tools lay it out.

mod numbers;
mod out;
mod strings;

use std::fmt::Write;
use std::io;

use shaderbox_container::value::Mark;

use self::out::Out;
pub(crate) use self::strings::fits_block;
use crate::read::macros;
use crate::tree::{Node, Value};

/// How wide a key is padded, and the column past which a list on one line wraps.
const KEY_WIDTH: usize = 16;
const WRAP_COLUMN: usize = 70;
const INDENT: usize = 2;
const SEPARATOR: &str = ", ";

/// Whose text to print.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    /// Ours, which leaves out what is computed or usual.
    #[default]
    Shaderbox,
    /// obj2yaml's, character for character.
    Llvm,
}

/// A document that is ready to print. A large one goes out piece by piece, and is never held whole.
#[derive(Clone, Debug)]
pub struct Dump {
    pub(crate) tag: &'static str,
    pub(crate) root: Node,
    pub(crate) dialect: Dialect,
}

impl Dump {
    /// Writes the text.
    pub fn write_to(&self, sink: &mut dyn io::Write) -> io::Result<()> {
        self.print(Out::to(sink)).finish()
    }

    /// The whole text.
    pub fn text(&self) -> String {
        std::mem::take(&mut self.print(Out::default()))
    }

    fn print<'a>(&self, mut out: Out<'a>) -> Out<'a> {
        if self.dialect == Dialect::Shaderbox && holds_macro(&self.root) {
            out.extend([macros::OFF, "\n"]);
        }
        out.extend(["--- ", self.tag]);
        let mut emitter = Emitter { out, dialect: self.dialect };
        emitter.value(&self.root, Style::default(), 0, Lead::Key(0));
        if self.dialect == Dialect::Llvm {
            emitter.out.push_str("...\n");
        }
        emitter.out
    }
}

fn holds_macro(node: &Node) -> bool {
    match &node.value {
        Value::Text(text) => macros::may_occur_in(text),
        Value::List(items) => items.iter().any(holds_macro),
        _ => node.entries().any(|(key, node)| holds_macro(node) || key.contains('[')),
    }
}

/// Prints `node` on one line, as the diff shows a value.
pub(crate) fn inline(node: &Node) -> String {
    let mut emitter = Emitter { out: Out::default(), dialect: Dialect::Shaderbox };
    emitter.flow(node, Style { wrap: false, ..Style::default() });
    std::mem::take(&mut emitter.out)
}

/// What a value takes over from those around it.
#[derive(Clone, Copy)]
struct Style {
    hex: bool,
    padded: bool,
    wrap: bool,
}

impl Default for Style {
    fn default() -> Self {
        Self { hex: false, padded: false, wrap: true }
    }
}

impl Style {
    fn with(self, node: &Node) -> Self {
        let padded = self.padded || node.has(Mark::PaddedHex);
        Self { hex: self.hex || padded || node.has(Mark::Hex), padded, ..self }
    }
}

/// What stands on the line before a value.
#[derive(Clone, Copy, PartialEq)]
enum Lead {
    /// A key of this length, and its colon.
    Key(usize),
    /// A dash.
    Dash,
}

struct Emitter<'a> {
    out: Out<'a>,
    dialect: Dialect,
}

impl Emitter<'_> {
    fn shows(&self, node: &Node) -> bool {
        let left_out =
            self.dialect == Dialect::Shaderbox && (node.has(Mark::Usual) || node.has(Mark::Computed));
        !(left_out || node.has(Mark::Hidden))
    }

    fn spaces(&mut self, count: usize) {
        self.out.extend(std::iter::repeat_n(' ', count));
    }

    fn column(&self) -> usize {
        self.out.len() - self.out.rfind('\n').map_or(0, |newline| newline + 1)
    }

    /// Prints a value and ends its last line. Lines of its own start at `indent`.
    fn value(&mut self, node: &Node, style: Style, indent: usize, lead: Lead) {
        let style = style.with(node);
        let flow = node.has(Mark::Flow);
        let is_number = |item: &Node| matches!(item.value, Value::Integer(..) | Value::Float(_));
        match &node.value {
            Value::Map(entries) if !flow && entries.iter().any(|(_, node)| self.shows(node)) => {
                let mut on_dash_line = lead == Lead::Dash;
                self.out.push(if on_dash_line { ' ' } else { '\n' });
                for (key, node) in entries {
                    if self.shows(node) {
                        self.entry(key, node, style, indent, std::mem::take(&mut on_dash_line));
                    }
                }
            }
            Value::List(items) if !flow && !items.iter().all(is_number) => {
                self.out.push('\n');
                for item in items {
                    self.spaces(indent);
                    self.out.push('-');
                    self.value(item, style, indent + INDENT, Lead::Dash);
                    self.out.spill();
                }
            }
            Value::Bytes(bytes) if !flow && !bytes.is_empty() => {
                numbers::hex_block(&mut self.out, bytes, indent)
            }
            Value::Text(text) if self.dialect == Dialect::Shaderbox && text.contains('\n') => {
                strings::lines(&mut self.out, text, indent);
            }
            _ => {
                self.spaces(match lead {
                    Lead::Key(length @ 1..KEY_WIDTH) => KEY_WIDTH - length,
                    _ => 1,
                });
                match &node.value {
                    Value::Text(text) => strings::scalar(&mut self.out, text, false),
                    _ => self.flow(node, style),
                }
                self.out.push('\n');
            }
        }
    }

    fn entry(&mut self, key: &str, node: &Node, style: Style, indent: usize, on_dash_line: bool) {
        if !on_dash_line {
            self.spaces(indent);
        }
        if let Some(comment) = node.comment {
            self.out.push_str(comment);
            self.out.push('\n');
            self.spaces(indent);
        }
        strings::scalar(&mut self.out, key, false);
        self.out.push(':');
        self.value(node, style, indent + INDENT, Lead::Key(key.len()));
    }

    /// Prints a value in flow style.
    fn flow(&mut self, node: &Node, style: Style) {
        let style = style.with(node);
        let llvm = self.dialect == Dialect::Llvm;
        let out = &mut self.out;
        match &node.value {
            Value::Absent => out.push_str("null"),
            Value::Bool(value) => out.push_str(if *value { "true" } else { "false" }),
            Value::Integer(value, size) if style.hex && *value >= 0 => {
                let digits = if style.padded { 2 * usize::from(*size) } else { 0 };
                let _ = write!(out, "0x{value:0digits$X}");
            }
            Value::Integer(value, _) => out.push_str(itoa::Buffer::new().format(*value)),
            Value::Float(bits) => numbers::float(out, f32::from_bits(*bits), self.dialect),
            Value::Name(_, number) if llvm && node.has(Mark::LlvmNumber) => {
                out.push_str(itoa::Buffer::new().format(*number))
            }
            Value::Name(name, _) => out.push_str(name),
            Value::Text(text) => strings::scalar(out, text, true),
            Value::Bytes(bytes) if node.has(Mark::Flow) => {
                out.expect(bytes.len() * 9);
                self.list(bytes, style, |emitter, bytes, room| {
                    numbers::hex_items(&mut emitter.out, bytes, room)
                });
            }
            Value::Bytes(bytes) => {
                let _ = write!(out, "'{bytes:?}'");
            }
            Value::List(items) if items.is_empty() && !(llvm && node.has(Mark::Flow)) => out.push_str("[]"),
            Value::List(items) => self.list(items, style, |emitter, items, _| {
                emitter.flow(&items[0], Style { wrap: false, ..style });
                1
            }),
            Value::Map(entries) => {
                let mut separator = "{ ";
                for (key, node) in entries {
                    if self.shows(node) {
                        self.out.push_str(std::mem::replace(&mut separator, ", "));
                        strings::scalar(&mut self.out, key, true);
                        self.out.push_str(": ");
                        self.flow(node, style);
                    }
                }
                self.out.push_str(if separator == ", " { " }" } else { "{}" });
            }
        }
    }

    /// `print` prints at least the first of the items that it is given, starts no other past the
    /// room that it is given, and says how many it printed.
    fn list<T>(&mut self, items: &[T], style: Style, print: impl Fn(&mut Self, &[T], usize) -> usize) {
        let column = if style.wrap { self.column() } else { 0 };
        let mut line_start = self.out.len() - column;
        // obj2yaml leaves a space at the end of each wrapped line.
        let line_end = if self.dialect == Dialect::Llvm { ", \n" } else { ",\n" };
        let wrap = format!("{line_end}{:1$}", "", column + INDENT);
        self.out.push_str("[ ");
        let mut done = 0;
        while done < items.len() {
            if done > 0 && style.wrap && self.out.len() - line_start + SEPARATOR.len() > WRAP_COLUMN {
                self.out.spill();
                line_start = self.out.len() + line_end.len();
                self.out.push_str(&wrap);
            } else if done > 0 {
                self.out.push_str(SEPARATOR);
            }
            let room = WRAP_COLUMN.saturating_sub(self.out.len() - line_start);
            done += print(self, &items[done..], room);
        }
        self.out.push_str(" ]");
    }
}

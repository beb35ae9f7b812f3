//! Metadata: strings, constants, and nodes that may form cycles.

use smallvec::SmallVec;

use super::debug_info::DebugKind;
use super::handle::handle;
use super::{ConstId, Module, Symbol};

handle! {
    /// A piece of metadata. `module[id]` gives the [`Metadata`].
    MdId
}

/// A piece of metadata.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Metadata {
    /// `!"text"`
    String(Symbol),
    /// `i32 1`
    Value(ConstId),
    /// `!{...}` or `!DIFile(...)`
    Node(Node),
}

/// What a node is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum NodeKind {
    /// `!{...}`
    #[default]
    Tuple,
    /// `!DIExpression(...)`, whose elements are the node's numbers.
    Expression,
    /// A debug-info node with named fields.
    Debug(DebugKind),
}

/// A metadata node.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Node {
    /// What it is.
    pub kind: NodeKind,
    /// Whether it differs from other nodes with the same content.
    pub distinct: bool,
    /// What it refers to, in the order in which LLVM walks them; `None` is `null`.
    pub operands: SmallVec<[Option<MdId>; 6]>,
    /// The numeric fields of a debug-info node; signed ones in two's complement.
    pub numbers: SmallVec<[u64; 2]>,
}

/// `!kind !node` on an instruction or a global.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Attachment {
    /// The kind's name, without the `!`.
    pub kind: Symbol,
    /// The node.
    pub node: MdId,
}

/// The attachments of an instruction or a global. Most have none, and this takes the room of one pointer.
pub type Attachments = thin_vec::ThinVec<Attachment>;

/// `!name = !{...}`
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedMetadata {
    /// The name, without the `!`.
    pub name: Symbol,
    /// The nodes.
    pub nodes: Vec<MdId>,
}

impl Metadata {
    /// The node, if it is one.
    pub fn as_node(&self) -> Option<&Node> {
        match self {
            Self::Node(node) => Some(node),
            _ => None,
        }
    }

    /// The operands of a node; none for a string or a constant.
    pub fn operands(&self) -> &[Option<MdId>] {
        self.as_node().map_or(&[], |node| &node.operands)
    }
}

impl Module {
    /// Adds metadata, or finds an equal piece that was added this way. A distinct node is always new.
    #[inline]
    pub fn intern_metadata(&mut self, metadata: Metadata) -> MdId {
        // Strings and constants are interned already, and take the even and the odd keys.
        match &metadata {
            Metadata::String(text) => self.metadata.intern_by_key(2 * text.index(), metadata),
            Metadata::Value(constant) => self.metadata.intern_by_key(2 * constant.index() + 1, metadata),
            Metadata::Node(node) if node.distinct => self.add_metadata(metadata),
            Metadata::Node(_) => self.metadata.intern(metadata),
        }
    }

    /// Adds metadata with an identity of its own. To make a cycle, add an empty node and then
    /// assign to `module[id]`.
    pub fn add_metadata(&mut self, metadata: Metadata) -> MdId {
        self.metadata.items.push(metadata)
    }

    /// `!"text"`
    pub fn md_string(&mut self, text: impl AsRef<[u8]>) -> MdId {
        let text = self.intern(text);
        self.intern_metadata(Metadata::String(text))
    }

    /// A constant as metadata.
    pub fn md_value(&mut self, constant: ConstId) -> MdId {
        self.intern_metadata(Metadata::Value(constant))
    }

    /// `i32 value`
    pub fn md_i32(&mut self, value: u32) -> MdId {
        let constant = self.const_i32(value);
        self.md_value(constant)
    }

    /// `!{operands}`, from handles or optional handles.
    pub fn md_tuple(&mut self, operands: impl IntoIterator<Item: Into<Option<MdId>>>) -> MdId {
        let operands = operands.into_iter().map(Into::into).collect();
        self.intern_metadata(Metadata::Node(Node { operands, ..Node::default() }))
    }

    /// The bytes of a metadata string.
    pub fn md_as_string(&self, id: MdId) -> Option<&[u8]> {
        match self[id] {
            Metadata::String(text) => Some(&self[text]),
            _ => None,
        }
    }

    /// The constant that a piece of metadata holds.
    pub fn md_as_const(&self, id: MdId) -> Option<ConstId> {
        match self[id] {
            Metadata::Value(constant) => Some(constant),
            _ => None,
        }
    }

    /// The integer that a piece of metadata holds, zero-extended.
    pub fn md_as_int(&self, id: MdId) -> Option<u64> {
        self.int_value(self.md_as_const(id)?)
    }

    /// The nodes of `!name`; none if it is absent.
    pub fn named_nodes(&self, name: &str) -> &[MdId] {
        let mut all = self.named_metadata.iter();
        all.find(|named| self[named.name] == *name.as_bytes()).map_or(&[], |named| &named.nodes)
    }

    /// Sets `!name`, in its place if it exists, else last.
    pub fn set_named_nodes(&mut self, name: &str, nodes: Vec<MdId>) {
        let name = self.intern(name);
        match self.named_metadata.iter_mut().find(|named| named.name == name) {
            Some(named) => named.nodes = nodes,
            None => self.named_metadata.push(NamedMetadata { name, nodes }),
        }
    }

    /// The node attached as `!kind`.
    pub fn attached(&self, attachments: &[Attachment], kind: &str) -> Option<MdId> {
        let found = attachments.iter().find(|it| self[it.kind] == *kind.as_bytes());
        found.map(|attachment| attachment.node)
    }

    /// Visits `root` and, where `enter` says so, the operands of what it visits, in their order.
    #[inline]
    pub(crate) fn walk_metadata(&self, root: MdId, mut enter: impl FnMut(MdId) -> bool) {
        if !enter(root) {
            return;
        }
        let (mut rest, mut outer) = (self[root].operands().iter(), Vec::new());
        loop {
            match rest.next() {
                Some(&Some(id)) if enter(id) && !self[id].operands().is_empty() => {
                    outer.push(std::mem::replace(&mut rest, self[id].operands().iter()));
                }
                Some(_) => {}
                None if let Some(resumed) = outer.pop() => rest = resumed,
                None => return,
            }
        }
    }

    /// The number of pieces of metadata; every [`MdId`] is below it.
    pub fn metadata_count(&self) -> usize {
        self.metadata.items.len()
    }
}

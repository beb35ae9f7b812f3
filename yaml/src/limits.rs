//! Every limit of this crate. Each lies far above what real documents need.

/// The largest input, binary or text, in bytes.
pub const INPUT_SIZE: usize = 1 << 30;

/// How deep `[` and `{` may nest. The YAML library takes time by the square of the depth.
pub const FLOW_NESTING: usize = 64;

/// How many directives, such as `%TAG`, a document may have. The library takes time by their square.
pub const DIRECTIVES: usize = 1024;

/// How many bytes of values aliases may add to a document, beyond as many as it has itself.
pub const ALIAS_EXPANSION: usize = 4 << 20;

/// How many warnings get a line and column, each of which costs a pass over the document.
pub const LOCATED_WARNINGS: usize = 8;

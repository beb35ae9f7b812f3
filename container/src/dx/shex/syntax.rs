//! The syntax of declarations, as lists of pieces that the printer and the parser both follow.

use super::operand::Role;
use Piece::*;

/// A run of bits in a token.
#[derive(Clone, Copy)]
pub(super) struct Field {
    shift: u32,
    width: u32,
}

impl Field {
    pub const fn new(shift: u32, width: u32) -> Self {
        Self { shift, width }
    }

    /// The largest value that fits.
    pub const fn max(self) -> u32 {
        (1 << self.width) - 1
    }

    pub const fn get(self, token: u32) -> u32 {
        token >> self.shift & self.max()
    }

    /// Reads the field and clears it, so that bits which nothing claims show in the end.
    pub const fn take(self, token: &mut u32) -> u32 {
        let value = self.get(*token);
        *token &= !self.put(self.max());
        value
    }

    pub const fn put(self, value: u32) -> u32 {
        (value & self.max()) << self.shift
    }
}

/// The text for each value of a field or word, by position.
pub(super) type Names = &'static [&'static str];

/// Stands in [`Names`] for a value that has none.
pub(super) const UNNAMED: &str = "?";

/// One step of a declaration's text. Operands and plain words are each consumed in order.
#[derive(Clone, Copy)]
pub(super) enum Piece {
    /// Punctuation. Its spaces are optional on input.
    Text(&'static str),
    /// Control bits, by name.
    Choice(Field, Names),
    /// Control bits that have one value, whose name is read but not printed.
    Implied(Field, u32, &'static str),
    /// Control bits, as a number.
    Count(Field),
    /// Control bits, each with a name, joined by `|`.
    Flags(Field, Names),
    /// `(4)` after a multisampled dimension.
    SampleCount,
    /// A register.
    Operand(Role),
    /// A word, as a number.
    Number,
    /// A word, by name.
    Name(Names),
    /// A word, as `l(1.000000)`.
    FloatLiteral,
    /// A word of four return types.
    ReturnTypes,
    /// Pieces that only a binding with a range has (shader model 5.1).
    Ranged(&'static [Piece]),
    /// A count, then that many words, as `{fb0, fb1}` with the given prefix.
    List(&'static str),
    /// `[array length][functions] = {ft0, ft1}`.
    InterfaceTables,
}

pub(super) const DIMENSION: Field = Field::new(11, 5);
pub(super) const SAMPLE_COUNT: Field = Field::new(16, 7);
pub(super) const PRECISE: Field = Field::new(19, 4);

/// Whether the controls of a resource's declaration give a multisampled dimension.
pub(super) fn is_multisampled(controls: u32) -> bool {
    matches!(DIMENSION.get(controls), 4 | 9)
}

#[rustfmt::skip]
pub(super) const DIMENSIONS: Names = &[
    "unknown", "buffer", "texture1d", "texture2d", "texture2dms", "texture3d", "texturecube", "texture1darray",
    "texture2darray", "texture2dmsarray", "texturecubearray", "raw_buffer", "structured_buffer",
];

/// The dimensions of typed resources. `dcl_resource_raw_buffer` would read as another opcode.
const TYPED_DIMENSIONS: Names = DIMENSIONS.split_at(11).0;

#[rustfmt::skip]
pub(super) const RETURN_TYPES: Names = &[
    UNNAMED, "unorm", "snorm", "sint", "uint", "float", "mixed", "double", "<continued>", "<unused>",
];

#[rustfmt::skip]
const SYSTEM_VALUES: Names = &[
    "undefined", "position", "clip_distance", "cull_distance", "rendertarget_array_index", "viewport_array_index",
    "vertex_id", "primitive_id", "instance_id", "is_front_face", "sampleIndex",
    "finalQuadUeq0EdgeTessFactor", "finalQuadVeq0EdgeTessFactor", "finalQuadUeq1EdgeTessFactor",
    "finalQuadVeq1EdgeTessFactor", "finalQuadUInsideTessFactor", "finalQuadVInsideTessFactor",
    "finalTriUeq0EdgeTessFactor", "finalTriVeq0EdgeTessFactor", "finalTriWeq0EdgeTessFactor",
    "finalTriInsideTessFactor", "finalLineDetailTessFactor", "finalLineDensityTessFactor",
    "barycentrics", "shadingRate", "cullPrimitive",
];

#[rustfmt::skip]
const INTERPOLATION: Piece = Choice(Field::new(11, 4), &[
    "undefined", "constant", "linear", "linear centroid", "linear noperspective", "linear noperspective centroid",
    "linear sample", "linear noperspective sample",
]);

#[rustfmt::skip]
const PRIMITIVES: Names = &[
    "undefined", "point", "line", "triangle", UNNAMED, UNNAMED, "lineadj", "triangleadj",
    "patch1", "patch2", "patch3", "patch4", "patch5", "patch6", "patch7", "patch8", "patch9", "patch10", "patch11",
    "patch12", "patch13", "patch14", "patch15", "patch16", "patch17", "patch18", "patch19", "patch20", "patch21",
    "patch22", "patch23", "patch24", "patch25", "patch26", "patch27", "patch28", "patch29", "patch30", "patch31",
    "patch32",
];

#[rustfmt::skip]
const TOPOLOGIES: Names = &[
    "undefined", "pointlist", "linelist", "linestrip", "trianglelist", "trianglestrip", UNNAMED, UNNAMED, UNNAMED,
    UNNAMED, "linelistadj", "linestripadj", "trianglelistadj", "trianglestripadj",
];

#[rustfmt::skip]
const GLOBAL_FLAG_NAMES: Names = &[
    "refactoringAllowed", "enableDoublePrecisionFloatOps", "forceEarlyDepthStencil", "enableRawAndStructuredBuffers",
    "skipOptimization", "enableMinimumPrecision", "enable11_1DoubleExtensions", "enable11_1ShaderExtensions",
    "allResourcesBound",
];

const GAP: Piece = Text(" ");
const COMMA: Piece = Text(", ");
const DECLARED: Piece = Operand(Role::Declared);
const BINDING: Piece = Operand(Role::Binding);
const SPACE: Piece = Ranged(&[Text(", space="), Number]);
const COHERENT: Piece = Choice(Field::new(16, 1), &["", "_glc"]);
const ORDERED: Piece = Choice(Field::new(17, 1), &["", "_rov"]);
const COUNTER: Piece = Choice(Field::new(23, 1), &["", "_opc"]);

macro_rules! syntaxes {
    ($($name:ident: $($piece:expr),*;)*) => { $(pub(super) const $name: &[Piece] = &[$($piece),*];)* };
}

syntaxes! {
    NUMBER: GAP, Number;
    REGISTER: GAP, DECLARED;
    GLOBAL_FLAGS: Flags(Field::new(11, 9), GLOBAL_FLAG_NAMES);
    INDEXABLE_TEMP: Text(" x"), Number, Text("["), Number, Text("], "), Number;
    INDEX_RANGE: GAP, DECLARED, GAP, Number;
    THREAD_GROUP: GAP, Number, COMMA, Number, COMMA, Number;

    SYSTEM_VALUE: GAP, DECLARED, COMMA, Name(SYSTEM_VALUES);
    PIXEL_INPUT: GAP, INTERPOLATION, GAP, DECLARED;
    PIXEL_SYSTEM_VALUE: GAP, INTERPOLATION, GAP, DECLARED, COMMA, Name(SYSTEM_VALUES);
    // Always `constant`, which only later versions of FXC spell out.
    PIXEL_GENERATED_VALUE: GAP, Implied(Field::new(11, 4), 1, "constant"), DECLARED, COMMA, Name(SYSTEM_VALUES);

    CONSTANT_BUFFER: GAP, BINDING, Ranged(&[Text("["), Number, Text("]")]), COMMA,
        Choice(Field::new(11, 1), &["immediateIndexed", "dynamicIndexed"]), SPACE;
    SAMPLER: GAP, BINDING, COMMA, Choice(Field::new(11, 4), &["mode_default", "mode_comparison", "mode_mono"]), SPACE;
    RESOURCE: Text("_"), Choice(DIMENSION, TYPED_DIMENSIONS), SampleCount, GAP, ReturnTypes, GAP, BINDING, SPACE;
    RAW_RESOURCE: GAP, BINDING, SPACE;
    STRUCTURED_RESOURCE: GAP, BINDING, COMMA, Number, SPACE;
    TYPED_UAV: Text("_"), Choice(DIMENSION, TYPED_DIMENSIONS), COHERENT, ORDERED, GAP, ReturnTypes, GAP, BINDING, SPACE;
    RAW_UAV: COHERENT, ORDERED, GAP, BINDING, SPACE;
    STRUCTURED_UAV: COHERENT, ORDERED, COUNTER, GAP, BINDING, COMMA, Number, SPACE;
    RAW_SHARED_MEMORY: GAP, DECLARED, COMMA, Number;
    STRUCTURED_SHARED_MEMORY: GAP, DECLARED, COMMA, Number, COMMA, Number;

    INPUT_PRIMITIVE: GAP, Choice(Field::new(11, 6), PRIMITIVES);
    OUTPUT_TOPOLOGY: GAP, Choice(Field::new(11, 6), TOPOLOGIES);
    CONTROL_POINT_COUNT: GAP, Count(Field::new(11, 6));
    DOMAIN: Text(" domain_"), Choice(Field::new(11, 2), &["undefined", "isoline", "tri", "quad"]);
    PARTITIONING: Text(" partitioning_"),
        Choice(Field::new(11, 3), &["undefined", "integer", "pow2", "fractional_odd", "fractional_even"]);
    OUTPUT_PRIMITIVE: Text(" output_"),
        Choice(Field::new(11, 3), &["undefined", "point", "line", "triangle_cw", "triangle_ccw"]);
    MAX_TESS_FACTOR: GAP, FloatLiteral;

    FUNCTION_BODY: Text(" fb"), Number;
    FUNCTION_TABLE: Text(" ft"), Number, Text(" = "), List("fb");
    INTERFACE: Choice(Field::new(11, 1), &["", "_dynamicindexed"]), Text(" fp"), Number, InterfaceTables;
    INTERFACE_CALL: GAP, Operand(Role::Interface), Text("["), Number, Text("]");

    SYNC: Choice(Field::new(14, 1), &["", "_uglobal"]), Choice(Field::new(13, 1), &["", "_ugroup"]),
        Choice(Field::new(12, 1), &["", "_g"]), Choice(Field::new(11, 1), &["", "_t"]);
}

//! Random IR that clang would seldom write: any graph of blocks, a local that is read and written
//! as many types, integers of every width, and vectors. Its results are all defined.

use super::rng::Rng;

const LOCAL_BYTES: usize = 32;

/// Integer lanes: their number, where 0 stands for a scalar, and their width.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Shape(usize, usize);

const I1: Shape = Shape(0, 1);
const I32: Shape = Shape(0, 32);
const I64: Shape = Shape(0, 64);

impl std::fmt::Display for Shape {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self(0, bits) => write!(f, "i{bits}"),
            Self(lanes, bits) => write!(f, "<{lanes} x i{bits}>"),
        }
    }
}

/// `define i64 @f{seed}(i64 %x)`
pub fn function(seed: u64) -> String {
    let mut writer = Writer { rng: Rng(seed), text: String::new(), values: 0 };
    writer.line(format!("define i64 @f{seed}(i64 %x) {{\nentry:\n%local = alloca [{LOCAL_BYTES} x i8], align 8\n%fuel = alloca i32"));
    writer.line("store i32 60, ptr %fuel");
    for offset in (0..LOCAL_BYTES).step_by(8) {
        let start = writer.rng.bits() as i64;
        let value = writer.emit(format!("mul i64 %x, {start}"));
        writer.store(&format!("i64 {value}"), offset);
    }
    let blocks = 1 + writer.rng.below(9);
    writer.branch(blocks);
    (0..blocks).for_each(|block| writer.block(block, blocks));
    writer.line("done:");
    let sum = (0..LOCAL_BYTES).step_by(8).fold("0".to_owned(), |sum, offset| {
        let (scaled, word) = (writer.emit(format!("mul i64 {sum}, 1000003")), writer.load("i64", offset));
        writer.emit(format!("add i64 {scaled}, {word}"))
    });
    writer.line(format!("ret i64 {sum}\n}}"));
    writer.text
}

struct Writer {
    rng: Rng,
    text: String,
    values: usize,
}

impl Writer {
    fn line(&mut self, line: impl AsRef<str>) {
        self.text.extend([line.as_ref(), "\n"]);
    }

    fn emit(&mut self, instruction: String) -> String {
        self.values += 1;
        self.line(format!("%v{} = {instruction}", self.values));
        format!("%v{}", self.values)
    }

    fn load(&mut self, ty: &str, offset: usize) -> String {
        let pointer = self.emit(format!("getelementptr i8, ptr %local, i32 {offset}"));
        self.emit(format!("load {ty}, ptr {pointer}, align 1"))
    }

    fn store(&mut self, typed_value: &str, offset: usize) {
        let pointer =
            self.emit(format!("getelementptr [{LOCAL_BYTES} x i8], ptr %local, i32 0, i32 {offset}"));
        self.line(format!("store {typed_value}, ptr {pointer}, align 1"));
    }

    fn offset(&mut self, bytes: usize) -> usize {
        let offset = self.rng.below(LOCAL_BYTES - bytes + 1);
        if self.rng.one_in(6) { offset } else { offset / 4 * 4 }
    }

    fn block(&mut self, block: usize, blocks: usize) {
        self.line(format!("b{block}:"));
        for _ in 0..1 + self.rng.below(2) {
            let shape = self.rng.pick(&[
                I32,
                I32,
                I64,
                Shape(0, 8),
                Shape(0, 16),
                Shape(2, 32),
                Shape(3, 32),
                Shape(4, 8),
            ]);
            let (value, offset) = (self.value(shape, 3), self.offset(shape.0.max(1) * shape.1 / 8));
            let old = self.load(&shape.to_string(), offset);
            let mixed = self.emit(format!("add {shape} {old}, {value}"));
            self.store(&format!("{shape} {mixed}"), offset);
        }
        if self.rng.one_in(3) {
            let ty = self.rng.pick(&["{ i32, [2 x i16] }", "double", "<2 x float>", "[2 x <2 x i16>]"]);
            let ([from, other, to], which) = ([(); 3].map(|()| self.offset(8)), self.value(I1, 1));
            let (first, second) = (self.load(ty, from), self.load(ty, other));
            let picked = self.emit(format!("select i1 {which}, {ty} {first}, {ty} {second}"));
            self.store(&format!("{ty} {picked}"), to);
        }
        let fuel = self.emit("load i32, ptr %fuel".into());
        let (left, is_empty) =
            (self.emit(format!("sub i32 {fuel}, 1")), self.emit(format!("icmp eq i32 {fuel}, 0")));
        self.line(format!(
            "store i32 {left}, ptr %fuel\nbr i1 {is_empty}, label %done, label %on{block}\non{block}:"
        ));
        self.branch(blocks);
    }

    fn branch(&mut self, blocks: usize) {
        let [a, b, c, d] = [(); 4].map(|()| format!("label %b{}", self.rng.below(blocks)));
        let branch = match self.rng.below(5) {
            0 => format!("br {a}"),
            1 => format!("switch i2 {}, {a} [ i2 0, {b} i2 -1, {c} i2 -2, {d} ]", self.value(Shape(0, 2), 2)),
            _ => format!("br i1 {}, {a}, {b}", self.value(I1, 2)),
        };
        self.line(branch);
    }

    fn constant(&mut self, shape: Shape, mut lane: impl FnMut(&mut Rng) -> u64) -> String {
        let mut scalar = || (lane(&mut self.rng) & u64::MAX >> (64 - shape.1)).to_string();
        match shape {
            Shape(0, _) => scalar(),
            Shape(lanes, bits) => format!(
                "<{}>",
                (0..lanes).map(|_| format!("i{bits} {}", scalar())).collect::<Vec<_>>().join(", ")
            ),
        }
    }

    fn width(&mut self) -> usize {
        if self.rng.one_in(2) { self.rng.pick(&[8, 16, 32, 64]) } else { 2 + self.rng.below(63) }
    }

    fn resized(&mut self, value: String, from: Shape, to: Shape) -> String {
        let op = if to.1 < from.1 { "trunc" } else { self.rng.pick(&["zext", "sext"]) };
        if from == to { value } else { self.emit(format!("{op} {from} {value} to {to}")) }
    }

    fn value(&mut self, shape: Shape, depth: usize) -> String {
        match (depth, self.rng.below(8)) {
            (0, 0) => self.constant(shape, |rng| rng.pick(&[0, 1, u64::MAX])),
            (0, 1 | 2) => self.constant(shape, Rng::bits),
            (0, _) => {
                let stored =
                    Shape(shape.0, if shape.0 > 4 { 8 } else { self.rng.pick(&[8, 16, 32, 32, 64]) });
                let offset = self.offset(stored.0.max(1) * stored.1 / 8);
                let value = self.load(&stored.to_string(), offset);
                self.resized(value, stored, shape)
            }
            (_, 0..3) if shape.1 == 1 => self.comparison(shape, depth - 1),
            (_, 0..3) => self.binary(shape, depth - 1),
            (_, 3) => {
                let source = Shape(shape.0, self.width());
                let value = self.value(source, depth - 1);
                self.resized(value, source, shape)
            }
            (_, 4) => {
                let condition = Shape(self.rng.pick(&[0, shape.0]), 1);
                let [test, first, second] = [condition, shape, shape].map(|it| self.value(it, depth - 1));
                self.emit(format!("select {condition} {test}, {shape} {first}, {shape} {second}"))
            }
            (_, 5) => self.bitcast(shape, depth - 1),
            (_, 6) if shape.0 == 0 && self.rng.one_in(2) => self.through_wide(shape, depth - 1),
            _ => self.lane_access(shape, depth - 1),
        }
    }

    /// Some bits of arithmetic on 65 to 128 bits.
    fn through_wide(&mut self, shape: Shape, depth: usize) -> String {
        let wide = Shape(0, 65 + self.rng.below(64));
        let [mut left, right] = [I64; 2].map(|narrow| {
            let value = self.value(narrow, depth);
            self.resized(value, narrow, wide)
        });
        for _ in 0..3 {
            let (count, test) =
                (self.rng.below(wide.1), self.rng.pick(&["eq", "ne", "ult", "uge", "slt", "sgt"]));
            left = match self.rng.pick(&["add", "sub", "mul", "mul", "xor", "shl", "lshr", "ashr", "select"])
            {
                "select" => {
                    let holds = self.emit(format!("icmp {test} {wide} {left}, {right}"));
                    self.emit(format!("select i1 {holds}, {wide} {left}, {wide} 5"))
                }
                op @ ("shl" | "lshr" | "ashr") => self.emit(format!("{op} {wide} {left}, {count}")),
                op => self.emit(format!("{op} {wide} {left}, {right}")),
            };
        }
        let count = self.rng.below(wide.1 - shape.1 + 1);
        let moved = self.emit(format!("lshr {wide} {left}, {count}"));
        self.resized(moved, wide, shape)
    }

    fn comparison(&mut self, shape: Shape, depth: usize) -> String {
        let source = Shape(shape.0, self.width());
        let [left, right] = [source; 2].map(|it| self.value(it, depth));
        if self.rng.one_in(4) {
            let float =
                source.to_string().replace(&format!("i{}", source.1), self.rng.pick(&["float", "double"]));
            let [left, right] = [left, right].map(|it| {
                let op = self.rng.pick(&["sitofp", "uitofp"]);
                self.emit(format!("{op} {source} {it} to {float}"))
            });
            let (op, test) = (
                self.rng.pick(&["fadd", "fsub", "fmul", "fdiv"]),
                self.rng.pick(&["olt", "oge", "one", "ueq", "ugt", "ule", "ord"]),
            );
            let left = self.emit(format!("{op} {float} {left}, {right}"));
            return self.emit(format!("fcmp {test} {float} {left}, {right}"));
        }
        let test = self.rng.pick(&["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"]);
        self.emit(format!("icmp {test} {source} {left}, {right}"))
    }

    fn binary(&mut self, shape: Shape, depth: usize) -> String {
        let op = self.rng.pick(&[
            "add", "sub", "mul", "and", "or", "xor", "shl", "lshr", "ashr", "udiv", "urem", "sdiv", "srem",
        ]);
        let [left, mut right] = [shape; 2].map(|it| self.value(it, depth));
        // Keeps a shift below the width, and a divisor positive.
        let guards: &[(&str, u64)] = match op {
            "shl" | "lshr" | "ashr" => &[("urem", shape.1 as u64)],
            "udiv" | "urem" | "sdiv" | "srem" => &[("lshr", (shape.1 as u64).div_ceil(2)), ("or", 1)],
            _ => &[],
        };
        for &(guard, operand) in guards {
            let operand = self.constant(shape, |_| operand);
            right = self.emit(format!("{guard} {shape} {right}, {operand}"));
        }
        self.emit(format!("{op} {shape} {left}, {right}"))
    }

    fn bitcast(&mut self, shape: Shape, depth: usize) -> String {
        let total = shape.0.max(1) * shape.1;
        let ways = (1..=16).filter(|&lanes| total.is_multiple_of(lanes) && total / lanes <= 64);
        let ways: Vec<_> =
            ways.map(|lanes| Shape(if lanes == 1 { 0 } else { lanes }, total / lanes)).collect();
        // LLVM folds a constant wrongly unless one lane width is a multiple of the other.
        let nests = |way: &&Shape| way.1.is_multiple_of(shape.1) || shape.1.is_multiple_of(way.1);
        let source = *self.rng.pick(&ways.iter().filter(nests).collect::<Vec<_>>());
        let value = self.value(source, depth);
        self.emit(format!("bitcast {source} {value} to {shape}"))
    }

    fn index(&mut self, lanes: usize) -> String {
        let any = self.value(I32, 0);
        self.emit(format!("urem i32 {any}, {lanes}"))
    }

    fn lane_access(&mut self, shape: Shape, depth: usize) -> String {
        let (source, lane) = (Shape(1 + self.rng.below(5), shape.1), Shape(0, shape.1));
        let instruction = if shape == lane {
            format!("extractelement {source} {}, i32 {}", self.value(source, depth), self.index(source.0))
        } else if self.rng.one_in(2) {
            let [vector, element] = [shape, lane].map(|it| self.value(it, depth));
            format!("insertelement {shape} {vector}, {lane} {element}, i32 {}", self.index(shape.0))
        } else {
            let ([left, right], mask) = ([source; 2].map(|it| self.value(it, depth)), Shape(shape.0, 32));
            let picks = self.constant(mask, |rng| rng.below(2 * source.0) as u64);
            format!("shufflevector {source} {left}, {source} {right}, {mask} {picks}")
        };
        self.emit(instruction)
    }
}

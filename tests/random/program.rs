//! Random programs of nested loops, switches and early exits.

use super::rng::Rng;

/// The parameters of each function, which are its variables too, and the length of its array.
pub const VARIABLES: usize = 4;
/// The number of threads, and the length of both buffers.
pub const THREADS: usize = 16;

pub struct Program {
    /// The entry point calls the last; each may call those before it.
    pub functions: Vec<Vec<Statement>>,
    pub input: [u32; THREADS],
}

pub enum Statement {
    Assign(usize, Expr),
    /// To the local array, at an index.
    Store(Expr, Expr),
    /// Adds to a variable the sum of an expression over the active lanes.
    WaveSum(usize, Expr),
    If(Condition, Vec<Statement>, Vec<Statement>),
    /// Runs up to four times, as the expression says anew each time, and mixes the count into `a`.
    Loop(LoopKind, Expr, Vec<Statement>),
    /// On the selector's low three bits. A case falls through unless it ends in an exit.
    Switch(Expr, Vec<(Option<u32>, Vec<Statement>)>),
    Break,
    Continue,
    Return(Expr),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LoopKind {
    For,
    While,
    DoWhile,
}

pub enum Expr {
    Constant(u32),
    Variable(usize),
    Local(Box<Expr>),
    Input(Box<Expr>),
    Binary(&'static Operator, Box<[Expr; 2]>),
    Select(Box<Condition>, Box<[Expr; 2]>),
    Call(usize, Box<[Expr; VARIABLES]>),
}

pub enum Condition {
    /// Whether the remainder by the first number is below the second.
    Remainder(Expr, u32, u32),
    SignedLess(Expr, Expr),
    And(Box<[Condition; 2]>),
    Or(Box<[Condition; 2]>),
}

/// An operator's HLSL, with `L` and `R` for its operands, and its meaning.
pub struct Operator(pub &'static str, pub fn(u32, u32) -> u32);

/// The masked ones tempt the optimiser into narrow integers.
static OPERATORS: [Operator; 14] = [
    Operator("(L + R)", u32::wrapping_add),
    Operator("(L - R)", u32::wrapping_sub),
    Operator("(L * R)", u32::wrapping_mul),
    Operator("(L ^ R)", |l, r| l ^ r),
    Operator("(L | R)", |l, r| l | r),
    Operator("(L >> (R & 7))", |l, r| l >> (r & 7)),
    Operator("(L << (R & 7))", |l, r| l << (r & 7)),
    Operator("(uint)((int)L >> (int)(R & 7))", |l, r| (l as i32 >> (r & 7)) as u32),
    Operator("(L / ((R & 15) + 1))", |l, r| l / ((r & 15) + 1)),
    Operator("((L & 255) % ((R & 15) + 1))", |l, r| (l & 255) % ((r & 15) + 1)),
    Operator("((L & 65535) / ((R & 255) | 1))", |l, r| (l & 65535) / (r & 255 | 1)),
    Operator("(uint)((int)(L << 24) / (int)((R & 7) + 2))", |l, r| {
        ((l << 24) as i32 / ((r & 7) + 2) as i32) as u32
    }),
    Operator("smaller(L, R)", u32::min),
    Operator("swizzled(L, R)", |l, r| [r, l, l ^ r][(l % 3) as usize].wrapping_mul(3)),
];

/// What may appear at a place in the program.
#[derive(Clone, Copy)]
struct Scope {
    depth: usize,
    callable: usize,
    can_break: bool,
    can_continue: bool,
    has_waves: bool,
}

impl Program {
    pub fn generate(seed: u64, has_waves: bool) -> Self {
        let rng = &mut Rng(seed);
        let helpers = rng.below(3);
        let function = |index| {
            let is_last = index == helpers;
            let depth = if is_last { 4 + rng.below(2) } else { 2 };
            let scope = Scope {
                depth,
                callable: index,
                can_break: false,
                can_continue: false,
                has_waves: has_waves && is_last,
            };
            let mut code = block(rng, scope);
            code.push(repeat(rng, Scope { depth: depth - 1, ..scope }));
            code
        };
        Self {
            functions: (0..=helpers).map(function).collect(),
            input: std::array::from_fn(|_| rng.bits() as u32),
        }
    }
}

fn block(rng: &mut Rng, scope: Scope) -> Vec<Statement> {
    (0..1 + rng.below(3)).map(|_| statement(rng, scope)).collect()
}

fn statement(rng: &mut Rng, scope: Scope) -> Statement {
    let inner = Scope { depth: scope.depth.saturating_sub(1), ..scope };
    match rng.below(if scope.depth == 0 { 7 } else { 14 }) {
        0 | 1 if scope.has_waves => Statement::WaveSum(rng.below(VARIABLES), expr(rng, 1, 0)),
        0..3 => Statement::Assign(rng.below(VARIABLES), expr(rng, 2, scope.callable)),
        3 => Statement::Store(expr(rng, 0, 0), expr(rng, 2, 0)),
        4..7 => {
            let mut code = if scope.depth > 0 && rng.one_in(3) { block(rng, inner) } else { Vec::new() };
            code.push(exit(rng, scope));
            Statement::If(Condition::And(Box::new([condition(rng, 0), condition(rng, 1)])), code, Vec::new())
        }
        7..10 => {
            let otherwise = if rng.one_in(3) { Vec::new() } else { block(rng, inner) };
            Statement::If(condition(rng, 1), block(rng, inner), otherwise)
        }
        10..13 => repeat(rng, inner),
        _ => switch(rng, inner),
    }
}

fn exit(rng: &mut Rng, scope: Scope) -> Statement {
    match rng.below(5) {
        0 | 1 if scope.can_break => Statement::Break,
        2 | 3 if scope.can_continue => Statement::Continue,
        _ => Statement::Return(expr(rng, 1, 0)),
    }
}

fn repeat(rng: &mut Rng, scope: Scope) -> Statement {
    let kind = rng.pick(&[LoopKind::For, LoopKind::For, LoopKind::While, LoopKind::DoWhile]);
    Statement::Loop(kind, expr(rng, 1, 0), block(rng, Scope { can_break: true, can_continue: true, ..scope }))
}

fn switch(rng: &mut Rng, scope: Scope) -> Statement {
    // Which lanes meet in a case that several values lead to is the driver's choice.
    let scope = Scope { depth: scope.depth.min(2), can_break: true, has_waves: false, ..scope };
    let mut labels: Vec<_> = (0..8).map(Some).chain([None; 1]).collect();
    let count = 2 + rng.below(4);
    let case = |index| {
        let label = labels.swap_remove(rng.below(labels.len()));
        let code = match rng.below(6) {
            0 if index + 1 < count => Vec::new(),
            1 => block(rng, scope),
            2 => block(rng, scope).into_iter().chain([exit(rng, scope)]).collect(),
            3 => vec![Statement::Assign(1, Expr::Constant(rng.below(200) as u32)), Statement::Break],
            _ => block(rng, scope).into_iter().chain([Statement::Break]).collect(),
        };
        (label, code)
    };
    let cases = (0..count).map(case).collect();
    Statement::Switch(expr(rng, 1, 0), cases)
}

fn expr(rng: &mut Rng, depth: usize, callable: usize) -> Expr {
    let variable = |rng: &mut Rng| Expr::Variable(rng.below(VARIABLES));
    let pair = |rng: &mut Rng| Box::new([expr(rng, depth - 1, callable), expr(rng, depth - 1, callable)]);
    match (depth, rng.below(8)) {
        (0, 0) => Expr::Constant(rng.below(100) as u32),
        (0, 1) => Expr::Local(Box::new(variable(rng))),
        (0, 2 | 3) => Expr::Input(Box::new(variable(rng))),
        (0, _) => variable(rng),
        (2, 0) if callable > 0 => {
            Expr::Call(rng.below(callable), Box::new(std::array::from_fn(|_| expr(rng, 0, 0))))
        }
        (2, 1) => Expr::Select(Box::new(condition(rng, 0)), pair(rng)),
        (_, 2..5) => Expr::Binary(&OPERATORS[rng.below(4)], pair(rng)),
        _ => Expr::Binary(&OPERATORS[rng.below(OPERATORS.len())], pair(rng)),
    }
}

fn condition(rng: &mut Rng, depth: usize) -> Condition {
    match rng.below(if depth == 0 { 4 } else { 7 }) {
        0 => Condition::SignedLess(expr(rng, 1, 0), expr(rng, 0, 0)),
        1..5 => {
            let divisor = 2 + rng.below(5);
            Condition::Remainder(expr(rng, 1, 0), divisor as u32, 1 + rng.below(divisor / 2) as u32)
        }
        5 => Condition::And(Box::new([condition(rng, 0), condition(rng, 0)])),
        _ => Condition::Or(Box::new([condition(rng, 0), condition(rng, 0)])),
    }
}

//! A program as HLSL.

use super::program::{Condition, Expr, LoopKind, Program, Statement, THREADS, VARIABLES};

const NAMES: [&str; VARIABLES] = ["a", "b", "c", "d"];

const HEADER: &str = "\
StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u1);
uint smaller(uint l, uint r) { return l < r ? l : r; }
uint swizzled(uint l, uint r) { uint3 v = uint3(l, r, l ^ r).yxz * 3; return v[l % 3]; }
";

pub fn source(program: &Program) -> String {
    let mut text = HEADER.to_owned();
    for (index, code) in program.functions.iter().enumerate() {
        text += &format!(
            "uint f{index}(uint a, uint b, uint c, uint d) {{\n  uint t[4] = {{d, c, b, a}};\n{}  \
             return a + b * 3 + c * 5 + d * 7 + (t[0] ^ t[1] ^ t[2] ^ t[3]);\n}}\n",
            block(code, 1)
        );
    }
    let last = program.functions.len() - 1;
    text + &format!(
        "[numthreads({THREADS}, 1, 1)]\n\
         void main(uint i : SV_GroupIndex) {{ Out[i] = f{last}(In[i], In[(i + 5) & 15], i, In[i ^ 15]); }}\n"
    )
}

fn block(code: &[Statement], depth: usize) -> String {
    code.iter().map(|it| format!("{}{}\n", "  ".repeat(depth), statement(it, depth))).collect()
}

fn statement(statement: &Statement, depth: usize) -> String {
    let indent = "  ".repeat(depth);
    let braced = |first: &str, code| format!("{{{first}\n{}{indent}}}", block(code, depth + 1));
    match statement {
        Statement::Assign(variable, value) => format!("{} = {};", NAMES[*variable], expr(value)),
        Statement::Store(index, value) => format!("t[{} & 3] = {};", expr(index), expr(value)),
        Statement::WaveSum(variable, value) => {
            format!("{} += WaveActiveSum({});", NAMES[*variable], expr(value))
        }
        Statement::If(test, code, otherwise) if otherwise.is_empty() => {
            format!("if ({}) {}", condition(test), braced("", code))
        }
        Statement::If(test, code, otherwise) => {
            format!("if ({}) {} else {}", condition(test), braced("", code), braced("", otherwise))
        }
        Statement::Loop(kind, bound, code) => {
            let (i, bound) = (format!("i{depth}"), format!("({} & 3)", expr(bound)));
            match kind {
                LoopKind::For => format!(
                    "for (uint {i} = 0; {i} <= {bound}; {i}++) {}",
                    braced(&format!(" a ^= {i};"), code)
                ),
                LoopKind::While => format!(
                    "{{ uint {i} = 0; while ({i} <= {bound}) {} }}",
                    braced(&format!(" a ^= {i}++;"), code)
                ),
                LoopKind::DoWhile => {
                    format!(
                        "{{ uint {i} = 0; do {} while (++{i} <= {bound}); }}",
                        braced(&format!(" a ^= {i};"), code)
                    )
                }
            }
        }
        Statement::Switch(selector, cases) => {
            let case = |(label, code): &(Option<u32>, Vec<Statement>)| {
                let label = label.map_or("default".into(), |value| format!("case {value}"));
                format!("{indent}{label}:\n{}", block(code, depth + 1))
            };
            format!(
                "switch ({} & 7) {{\n{}{indent}}}",
                expr(selector),
                cases.iter().map(case).collect::<String>()
            )
        }
        Statement::Break => "break;".into(),
        Statement::Continue => "continue;".into(),
        Statement::Return(value) => format!("return {};", expr(value)),
    }
}

fn expr(value: &Expr) -> String {
    match value {
        Expr::Constant(value) => format!("{value}u"),
        Expr::Variable(variable) => NAMES[*variable].into(),
        Expr::Local(index) => format!("t[{} & 3]", expr(index)),
        Expr::Input(index) => format!("In[{} & 15]", expr(index)),
        Expr::Binary(operator, pair) => {
            operator.0.replace('L', &expr(&pair[0])).replace('R', &expr(&pair[1]))
        }
        Expr::Select(test, pair) => {
            format!("({} ? {} : {})", condition(test), expr(&pair[0]), expr(&pair[1]))
        }
        Expr::Call(function, args) => format!("f{function}({})", args.each_ref().map(expr).join(", ")),
    }
}

fn condition(test: &Condition) -> String {
    match test {
        Condition::Remainder(value, divisor, bound) => format!("{} % {divisor} < {bound}", expr(value)),
        Condition::SignedLess(left, right) => format!("(int){} < (int){}", expr(left), expr(right)),
        Condition::And(pair) => format!("({} && {})", condition(&pair[0]), condition(&pair[1])),
        Condition::Or(pair) => format!("({} || {})", condition(&pair[0]), condition(&pair[1])),
    }
}

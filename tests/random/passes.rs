//! The shared passes on random IR, with LLVM's interpreter as the judge.

use std::ops::Range;

use shaderbox_ir::{Body, Cfg, Dialect, Dominators, Module, Op, Type, parse, print, verify};
use shaderbox_lowering::passes::*;

use super::{interpret, ir, seeds};
use crate::support::stdout_of;

pub const ARGUMENTS: [u32; 3] = [1, 77, 123_456_789];

/// A program that prints each function's result for a few arguments.
pub fn program(seeds: Range<u64>) -> String {
    let call = |seed, argument: u32| {
        format!(
            "%r{seed}.{argument} = call i64 @f{seed}(i64 {argument})\n\
             call i32 (ptr, ...) @printf(ptr @format, i64 {seed}, i64 %r{seed}.{argument})\n"
        )
    };
    let calls: String =
        seeds.clone().flat_map(|seed| ARGUMENTS.map(|argument| call(seed, argument))).collect();
    let functions: String = seeds.map(ir::function).collect();
    format!(
        "@format = constant [16 x i8] c\"seed %lld %llx\\0A\\00\"\ndeclare i32 @printf(ptr, ...)\n\
         {functions}define i32 @main() {{\n{calls}ret i32 0\n}}\n"
    )
}

/// What LLVM prints when it runs `text`. Its code for odd vectors is faulty, so it splits them first.
pub fn run(text: &str) -> String {
    interpret(&stdout_of("opt", &["-passes=scalarizer"], text.as_bytes()))
}

type Pass<'a> = &'a dyn Fn(&mut Module, &mut Body);

/// The program after the passes, each of which must leave it well formed.
fn transformed(text: &str, keeps_vectors: bool) -> Module {
    let keep = |module: &Module, ty| keeps_vectors && matches!(module[ty], Type::Vector(_, 2..=4));
    let passes: [Pass; 7] = [
        &promote,
        &|module, body| make_reducible(module, body).unwrap(),
        &|module, body| _ = scalarize(module, body, keep),
        &|module, body| remove_dead_code(module, body, |_, _| false),
        &|module, body| {
            if !keeps_vectors {
                widen_integers(module, body, false).unwrap();
            }
        },
        &simplify,
        &|_, body| merge_blocks(body),
    ];
    let mut module = parse(text, Dialect::Modern).unwrap();
    let functions: Vec<_> = module.bodies().map(|(id, _)| id).collect();
    for pass in passes {
        for &function in &functions {
            module.edit_body(function, |module, body| {
                pass(module, body);
                body.make_names_unique(module);
            });
        }
        verify(&module).unwrap();
    }
    module
}

#[test]
fn random_ir_comes_out_scalar_and_reducible() {
    let module = transformed(&program(0..20), false);
    for (_, body) in module.bodies() {
        for inst in body.all_insts().map(|inst| &body[inst]) {
            assert!(
                matches!(module[inst.ty], Type::Void | Type::Int(1 | 32 | 64) | Type::Float(_)),
                "{inst:?}"
            );
            assert!(!matches!(inst.op, Op::Store(_)), "{inst:?}");
        }
        let cfg = Cfg::new(body);
        let dominators = Dominators::new(&cfg);
        for &from in body.blocks() {
            let is_natural = |to| cfg.rank(to) > cfg.rank(from) || dominators.dominates(to, from);
            assert!(body.successors(from).all(is_natural));
        }
    }
}

#[test]
#[ignore = "needs opt and lli"]
fn random_ir_computes_the_same_after_the_passes() {
    let text = program(seeds(40));
    let expected = run(&text);
    assert_eq!(expected.lines().count(), 3 * seeds(40).count());
    for keeps_vectors in [false, true] {
        let found = run(&print(&transformed(&text, keeps_vectors)).unwrap());
        assert_eq!(found.lines().count(), expected.lines().count());
        found.lines().zip(expected.lines()).for_each(|(found, expected)| assert_eq!(found, expected));
    }
}

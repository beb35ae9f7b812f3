//! Each pass on small functions. That random code computes the same afterwards is checked with
//! LLVM's interpreter, among the workspace's tests.

use shaderbox_ir::{Body, Cfg, Dialect, Dominators, Module, parse, print, verify};

use super::*;
use crate::{ErrorKind, Result};

/// The code of the first function after `pass` and removing what is dead, without comments.
fn try_pass(
    text: &str,
    pass: impl FnOnce(&mut Module, shaderbox_ir::GlobalId) -> Result<()>,
) -> Result<String> {
    let mut module = parse(text, Dialect::Modern).unwrap();
    let function = module.bodies().next().unwrap().0;
    pass(&mut module, function)?;
    verify(&module).unwrap();
    module.edit_body(function, |module, body| {
        remove_dead_code(module, body, |_, _| false);
        body.make_names_unique(module);
    });
    let text = print(&module).unwrap();
    let code =
        text.lines().skip_while(|line| !line.starts_with("define")).skip(1).take_while(|&line| line != "}");
    Ok(lines(code.map(|line| line.split(';').next().unwrap_or(line))))
}

fn lines<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    lines.map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

#[track_caller]
fn check(pass: impl FnOnce(&mut Module, &mut Body), text: &str, expected: &str) {
    let found = try_pass(text, |module, function| module.edit_body(function, pass).map_or(Ok(()), Ok));
    assert_eq!(found.unwrap(), lines(expected.lines()));
}

#[test]
fn inlining_copies_byval_arguments_and_passes_the_token_on() {
    let text = r#"
        define i32 @main(ptr %p) {
          %token = call token @llvm.experimental.convergence.entry()
          %r = call i32 @outer(ptr %p) [ "convergencectrl"(token %token) ]
          ret i32 %r
        }
        define i32 @outer(ptr byval(i32) %copy) {
          %own = call token @llvm.experimental.convergence.entry()
          store i32 1, ptr %copy
          %sum = call i32 @llvm.wave(ptr %copy) [ "convergencectrl"(token %own) ]
          %same = call i32 @inner(i32 %sum)
          ret i32 %same
        }
        define i32 @inner(i32 %x) { ret i32 %x }"#;
    let expected = r#"
        %1 = alloca i32
        %token = call token @llvm.experimental.convergence.entry()
        %2 = load i32, ptr %p
        store i32 %2, ptr %1
        store i32 1, ptr %1
        %sum = call i32 @llvm.wave(ptr %1) [ "convergencectrl"(token %token) ]
        ret i32 %sum"#;
    let found = try_pass(text, |module, main| {
        inline(module, main).map(|()| _ = module.edit_body(main, |_, body| merge_blocks(body)))
    });
    assert_eq!(found.unwrap(), lines(expected.lines()));
}

#[test]
fn recursion_and_exponential_inlining_are_errors() {
    let calls = |name: usize, callee: usize| {
        format!(
            "define void @f{name}() {{\n  call void @f{callee}()\n  call void @f{callee}()\n  ret void\n}}\n"
        )
    };
    let error = try_pass(&(calls(0, 1) + &calls(1, 0)), inline).unwrap_err();
    assert_eq!(
        error.to_string(),
        "line 7, column 1: `@f0` is recursive, but a shader has no call stack; use a loop"
    );
    let doubling: String = (0..80).map(|index| calls(index, index + 1)).collect();
    let error = try_pass(&(doubling + "declare void @f80()"), inline).unwrap_err();
    assert!(error.message().contains("has over 4000000 instructions"), "{error}");
    assert_eq!(error.kind(), ErrorKind::Limit);
}

#[test]
fn a_handle_in_a_struct_behind_a_stored_pointer_is_promoted() {
    let text = r#"
        define target("h") @f(target("h") %handle, i1 %again) {
        entry:
          %object = alloca { i32, target("h") }
          %this = alloca ptr
          br label %loop
        loop:
          store ptr %object, ptr %this
          br label %use
        use:
          %self = load ptr, ptr %this
          %field = getelementptr { i32, target("h") }, ptr %self, i32 0, i32 1
          store target("h") %handle, ptr %field
          br i1 %again, label %loop, label %done
        done:
          %byte = getelementptr i8, ptr %object, i32 8
          %result = load target("h"), ptr %byte
          ret target("h") %result
        }"#;
    let expected =
        "entry:\nbr label %loop\nloop:\nbr label %use\nuse:\nbr i1 %again, label %loop, label %done
        done:\nret target(\"h\") %handle";
    check(promote, text, expected);
}

#[test]
fn an_array_of_handles_is_promoted_despite_its_constructor_loop() {
    let text = r#"
        define target("h") @f(target("h") %handle) {
        entry:
          %array = alloca [2 x target("h")]
          %end = getelementptr target("h"), ptr %array, i32 2
          br label %loop
        loop:
          %element = phi ptr [ %array, %entry ], [ %next, %loop ]
          store target("h") poison, ptr %element
          %next = getelementptr target("h"), ptr %element, i32 1
          %is_last = icmp eq ptr %next, %end
          br i1 %is_last, label %done, label %loop
        done:
          store target("h") %handle, ptr %array
          %result = load target("h"), ptr %array
          ret target("h") %result
        }"#;
    check(promote, text, "entry:\nbr label %loop\nloop:\nbr label %done\ndone:\nret target(\"h\") %handle");
    let filling = text.replace("poison", "%handle");
    let kept = try_pass(&filling, |module, f| module.edit_body(f, promote).map_or(Ok(()), Ok)).unwrap();
    assert!(kept.contains("%handle, ptr %element"), "{kept}");
}

#[test]
fn a_local_can_be_read_as_another_type() {
    let text = "
        define i64 @f() {
          %local = alloca <2 x float>
          store <2 x float> <float 1.0, float 2.0>, ptr %local
          store i8 7, ptr %local
          %all = load i64, ptr %local
          ret i64 %all
        }";
    check(promote, text, &format!("ret i64 {}", 0x4000_0000_3F80_0007u64));
}

#[test]
fn a_local_with_a_computed_index_stays() {
    let code = "
        %local = alloca [2 x i32]
        store i32 1, ptr %local
        %element = getelementptr i32, ptr %local, i32 %index
        %value = load i32, ptr %element
        ret i32 %value";
    check(promote, &format!("define i32 @f(i32 %index) {{{code}}}"), code);
}

#[test]
fn constants_decide_branches_and_phis() {
    let text = "
        define i32 @f(i32 %x) {
        entry:
          %low = icmp slt i8 -1, 0
          br i1 %low, label %pick, label %join
        pick:
          %quotient = sdiv i32 -9, 2
          switch i32 %quotient, label %never [ i32 -4, label %join  i32 0, label %join ]
        never:
          br label %join
        join:
          %offset = phi i32 [ 1, %entry ], [ 0, %pick ], [ 0, %pick ], [ 2, %never ]
          %sum = add i32 %offset, %x
          %undefined = udiv i32 1, %offset
          %result = xor i32 %sum, %undefined
          ret i32 %result
        }";
    let expected = "%undefined = udiv i32 1, 0\n%result = xor i32 %x, %undefined\nret i32 %result";
    let pass = |module: &mut Module, body: &mut Body| {
        simplify(module, body);
        merge_blocks(body);
    };
    check(pass, text, &format!("entry:\n{expected}"));
}

#[test]
fn dead_cycles_and_locals_that_are_only_written_go() {
    let text = "
        define void @f(i1 %again) {
        entry:
          %local = alloca [4 x i32]
          br label %loop
        loop:
          %count = phi i32 [ 0, %entry ], [ %next, %loop ]
          %next = add i32 %count, 1
          %element = getelementptr i32, ptr %local, i32 %count
          store i32 %next, ptr %element
          br i1 %again, label %loop, label %done
        done:
          ret void
        }";
    check(
        |_, _| {},
        text,
        "entry:\nbr label %loop\nloop:\nbr i1 %again, label %loop, label %done\ndone:\nret void",
    );
}

#[test]
fn only_refused_vectors_are_split() {
    let text = "
        define <2 x float> @f(<5 x float> %wide) {
          %twice = fadd fast <5 x float> %wide, %wide
          %pair = shufflevector <5 x float> %twice, <5 x float> splat (float 1.0), <2 x i32> <i32 4, i32 5>
          %square = fmul <2 x float> %pair, %pair
          ret <2 x float> %square
        }";
    let expected = "
        %1 = extractelement <5 x float> %wide, i32 4
        %twice.i4 = fadd fast float %1, %1
        %2 = insertelement <2 x float> undef, float %twice.i4, i32 0
        %3 = insertelement <2 x float> %2, float 1.000000e+00, i32 1
        %square = fmul <2 x float> %3, %3
        ret <2 x float> %square";
    check(
        |module, body| _ = scalarize(module, body, |module, ty| module[ty].lanes() <= Some(4)),
        text,
        expected,
    );
}

#[test]
fn an_odd_integer_keeps_its_sign_and_wraps() {
    let text = "
        define i1 @f(i32 %x) {
          %small = trunc i32 %x to i4
          %next = add i4 %small, -1
          %negative = icmp slt i4 %next, -2
          ret i1 %negative
        }";
    let expected = "
        %small = and i32 %x, 15
        %1 = add i32 %small, 15
        %next = and i32 %1, 15
        %2 = shl i32 %next, 28
        %3 = ashr i32 %2, 28
        %negative = icmp slt i32 %3, -2
        ret i1 %negative";
    check(|module, body| widen_integers(module, body, false).unwrap(), text, expected);
}

#[test]
fn an_odd_integer_in_memory_is_an_error() {
    let widen = |module: &mut Module, function| {
        module.edit_body(function, |module, body| widen_integers(module, body, false)).unwrap()
    };
    let error =
        try_pass("define void @f(ptr %p) {\n  store i16 1, ptr %p\n  ret void\n}", widen).unwrap_err();
    assert_eq!(
        error.to_string(),
        "line 2, column 1: the target has no `i16` for this `store`; enable 16-bit types, which sets the \
         module flag \"dx.nativelowprec\""
    );
}

const TWO_ENTRIES: &str = "
    define void @f(i1 %c) {
    entry:
      br i1 %c, label %second, label %first
    first:
      br label %second
    second:
      call void @llvm.wave()
      br i1 %c, label %first, label %done
    done:
      ret void
    }";

#[test]
fn a_second_entry_is_reached_within_the_first_iteration() {
    let expected = "
        entry:
          br i1 %c, label %cycle.edge.2, label %cycle.edge
        first:
          br label %second
        second:
          call void @llvm.wave()
          br i1 %c, label %cycle.edge.1, label %done
        done:
          ret void
        cycle:
          %0 = phi i1 [ false, %cycle.edge ], [ false, %cycle.edge.1 ], [ true, %cycle.edge.2 ]
          br i1 %0, label %second, label %first
        cycle.edge:
          br label %cycle
        cycle.edge.1:
          br label %cycle
        cycle.edge.2:
          br label %cycle";
    check(|module, body| make_reducible(module, body).unwrap(), TWO_ENTRIES, expected);
}

#[test]
fn loops_are_found_with_their_nesting() {
    let block = shaderbox_ir::BlockId::new;
    let edges =
        [(0, 1), (1, 2), (2, 3), (3, 2), (3, 4), (4, 1), (3, 5)].map(|(from, to)| (block(from), block(to)));
    let cfg = Cfg::from_edges(6, block(0), edges.to_vec());
    let loops = Loops::new(&cfg, &Dominators::new(&cfg));
    let found: Vec<_> = (0..6)
        .map(block)
        .map(|it| (loops.around(it).map(|header| header.index()), loops.depth(it)))
        .collect();
    assert_eq!(found, [(None, 0), (None, 1), (Some(1), 2), (Some(2), 2), (Some(1), 1), (None, 0)]);
}

; Nothing is left that LLVM 3.7 lacks or the validator forbids.
; RUN: shaderbox lower %s --emit ir | sed -n '/^@/p; /^define/,/^}/p'

target triple = "dxil-pc-shadermodel6.0-compute"

@table = internal constant [2 x <2 x float>] [<2 x float> <float 1.0, float 2.0>, <2 x float> <float 3.0, float 4.0>]

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="2,1,1" {
entry:
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %small = trunc i32 %id to i2
  switch i2 %small, label %never [ i2 0, label %a
                                   i2 1, label %b ]
never:
  unreachable
a:
  %x = phi float [ 0.0, %entry ], [ %negated, %b ]
  %row = getelementptr <2 x float>, ptr @table, i32 %id
  %pair = load <2 x float>, ptr %row
  %lane = extractelement <2 x float> %pair, i32 1
  %sum = fadd reassoc nnan float %x, %lane
  br label %b
b:
  %y = phi float [ poison, %entry ], [ %sum, %a ]
  %frozen = freeze float %y
  %negated = fneg float %frozen
  %more = fcmp olt float %negated, 9.0
  br i1 %more, label %a, label %done
done:
  %quotient = udiv i32 %id, 0
  %out = call target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  call void @llvm.dx.resource.store.typedbuffer(target("dx.TypedBuffer", float, 1, 0, 0) %out, i32 %quotient, float %negated)
  ret void
}

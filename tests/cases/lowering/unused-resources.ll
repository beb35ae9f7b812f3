; At -O0 unused resources keep their rows, but take no register from one that is used, as in DXC.
; RUN: shaderbox lower %s --emit resources | grep -E 'Name|Lower Bound'
; In other code every handle counts.
; RUN: sed 's/ noinline optnone//' %s | shaderbox lower --emit resources | grep -E 'Name|Lower Bound'

target triple = "dxil-pc-shadermodel6.6-compute"

@Idle = private constant [5 x i8] c"Idle\00"
@AtZero = private constant [7 x i8] c"AtZero\00"
@AtFive = private constant [7 x i8] c"AtFive\00"
@Used = private constant [5 x i8] c"Used\00"

define void @main() noinline optnone "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %idle = call target("dx.TypedBuffer", i32, 1, 0, 0) @llvm.dx.resource.handlefromimplicitbinding(i32 0, i32 0, i32 1, i32 0, ptr @Idle)
  %u0 = call target("dx.TypedBuffer", i32, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @AtZero)
  %u5 = call target("dx.TypedBuffer", i32, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 5, i32 1, i32 0, ptr @AtFive)
  %used = call target("dx.TypedBuffer", i32, 1, 0, 0) @llvm.dx.resource.handlefromimplicitbinding(i32 1, i32 0, i32 1, i32 0, ptr @Used)
  call void @llvm.dx.resource.store.typedbuffer(target("dx.TypedBuffer", i32, 1, 0, 0) %used, i32 0, i32 1)
  ret void
}

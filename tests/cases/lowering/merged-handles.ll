; A phi or select of elements of one array becomes one handle on a phi or select of indices.
; RUN: shaderbox lower %s --emit ir | grep -E 'phi|select|call.*createHandle'
; Of two resources it is an error that names both.
; RUN: sed 's/(i32 0, i32 0, i32 4, i32 3, ptr @Many)/(i32 0, i32 7, i32 1, i32 0, ptr @Other)/' %s | shaderbox lower -o %t

target triple = "dxil-pc-shadermodel6.6-compute"

@Many = private constant [5 x i8] c"Many\00"
@Other = private constant [6 x i8] c"Other\00"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,1,1" {
entry:
  %id = call i32 @llvm.dx.group.id(i32 0)
  %odd = trunc i32 %id to i1
  %far = icmp ugt i32 %id, 9
  %a = call target("dx.TypedBuffer", i32, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 4, i32 1, ptr @Many)
  %b = call target("dx.TypedBuffer", i32, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 4, i32 2, ptr @Many)
  %either = select i1 %odd, target("dx.TypedBuffer", i32, 1, 0, 0) %a, target("dx.TypedBuffer", i32, 1, 0, 0) %b
  br i1 %far, label %other, label %join
other:
  %c = call target("dx.TypedBuffer", i32, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 4, i32 3, ptr @Many)
  br label %join
join:
  %chosen = phi target("dx.TypedBuffer", i32, 1, 0, 0) [ %either, %entry ], [ %c, %other ]
  call void @llvm.dx.resource.store.typedbuffer(target("dx.TypedBuffer", i32, 1, 0, 0) %chosen, i32 0, i32 1)
  ret void
}

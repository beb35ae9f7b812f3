; What cannot be lowered is an error with its line and the way out, and leaves no file.
; RUN: with() { sed "s/^  ; HERE/  $1/" %s | shaderbox lower -o %t; }; with '%x = call float @llvm.tgamma.f32(float %f)'; with 'call void @outside()'; with 'call void @main()'
; RUN: with() { sed "s/^  ; HERE/  $1/" %s | shaderbox lower -o %t; }; with '%x = call double @llvm.sin.f64(double 1.0)'; with 'call void @llvm.dx.discard(i1 true)'; with '%x = call i32 @llvm.dx.thread.id(i32 3)'
; RUN: with() { sed "s/^  ; HERE/  $1/" %s | shaderbox lower -o %t; }; with '%x = load i32, ptr inttoptr (i32 4 to ptr)  store i32 %x, ptr %p'; with 'br label %loop loop: br label %loop after:'
; RUN: sed 's/^  ; HERE/  %x = call i32 @llvm.dx.dot4add.i8packed(i32 1, i32 2, i32 3)/' %s | shaderbox lower -o %t --triple dxil-pc-shadermodel6.3-compute
; RUN: sed 's/llvm.sin.f32/llvm.dx.ddx.fine.f32/' %s | shaderbox lower -o %t
; RUN: sed 's/float, 1, 0, 0/float, 1, 1, 0/g' %s | shaderbox lower -o %t
; RUN: sed 's/float, 1, 0, 0/float, 0, 0, 0/g' %s | shaderbox lower -o %t
; RUN: sed 's/="compute"/="pixel"/' %s | shaderbox lower -o %t
; RUN: sed 's/"3,1,1"/"33,32,1"/' %s | shaderbox lower -o %t
; RUN: (sed 's/^  ; HERE/  %x = atomicrmw add ptr addrspace(3) @seven, i32 1 monotonic/' %s; echo '@seven = addrspace(3) global i32 7') | shaderbox lower -o %t
; RUN: test ! -e %t

target triple = "dxil-pc-shadermodel6.6-compute"

declare void @outside()

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="3,1,1" {
  %buffer = call target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %p = call ptr @llvm.dx.resource.getpointer(target("dx.TypedBuffer", float, 1, 0, 0) %buffer, i32 0)
  %f = load float, ptr %p
  ; HERE
  %g = call float @llvm.sin.f32(float %f)
  store float %g, ptr %p
  ret void
}

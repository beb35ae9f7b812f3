; A 64-bit number at a byte address that may be no multiple of 8 moves as two words.
; RUN: shaderbox lower %s --emit ir | grep -o 'call.*rawBuffer[^(]*'

target triple = "dxil-pc-shadermodel6.6-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %bytes = call target("dx.RawBuffer", i8, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %at20 = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i8, 1, 0) %bytes, i32 20)
  %at32 = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i8, 1, 0) %bytes, i32 32)
  %loose = load i64, ptr %at20, align 4
  %aligned = load i64, ptr %at32, align 8
  store i64 %aligned, ptr %at20, align 4
  store i64 %loose, ptr %at32, align 8
  ret void
}

; The bytes of an empty member may be copied. Bytes that are computed with are a bit-field, which lies elsewhere in HLSL.
; RUN: shaderbox lower %s -o %t
; RUN: sed 's/store i8 %byte/store i8 %masked/' %s | shaderbox lower -o %t
target triple = "dxil-pc-shadermodel6.6-compute"

%Record = type <{ i8, i32 }>

define void @main() #0 {
  %records = call target("dx.RawBuffer", %Record, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %from = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", %Record, 1, 0) %records, i32 0)
  %to = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", %Record, 1, 0) %records, i32 1)
  %byte = load i8, ptr %from
  %masked = and i8 %byte, 15
  store i8 %byte, ptr %to
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" }

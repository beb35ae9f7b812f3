; The entry point's root signature becomes RTS0, and must bind every resource.
; RUN: shaderbox lower %s --emit yaml | sed -n '/RTS0/,/HASH/p'
; RUN: sed 's/(i32 0, i32 3,/(i32 0, i32 6,/' %s | shaderbox lower -o %t
; Flags that contradict each other.
; RUN: sed 's/i32 7, i32 1, i32 4}/i32 7, i32 1, i32 6}/' %s | shaderbox lower -o %t

target triple = "dxil-pc-shadermodel6.6-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %buffer = call target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 3, i32 1, i32 0, ptr null)
  ret void
}

!dx.rootsignatures = !{!0}
!0 = !{ptr @main, !1, i32 2}
!1 = !{!2, !3, !5}
!2 = !{!"RootConstants", i32 0, i32 1, i32 0, i32 4}
!3 = !{!"DescriptorTable", i32 0, !4}
!4 = !{!"UAV", i32 4, i32 2, i32 0, i32 -1, i32 2}
!5 = !{!"RootSRV", i32 0, i32 7, i32 1, i32 4}

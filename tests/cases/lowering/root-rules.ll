; A root signature that Microsoft's validator would reject is an error. This one is right.
; RUN: shaderbox lower %s -o %t
; Two stages may have the same registers, but one stage may not have them twice.
; RUN: with() { sed "$1" %s | shaderbox lower -o %t 2>&1 | head -1; }; with 's/"RootSRV", i32 1/"RootSRV", i32 0/'; with 's/"RootSRV", i32 1/"RootSRV", i32 5/'; with 's/!{!2, !3, !6}/!{!2, !3, !6, !6}/'
; RUN: with() { sed "s/\"CBV\".*}/$1}/" %s | shaderbox lower -o %t 2>&1 | head -1; }; with '"CBV", i32 0, i32 0, i32 0, i32 -1, i32 0'; with '"Sampler", i32 1, i32 1, i32 0, i32 -1, i32 0'; with '"CBV", i32 3, i32 -2, i32 0, i32 -1, i32 0'; with '"CBV", i32 3, i32 0, i32 0, i32 -2, i32 0'; with '"CBV", i32 1, i32 0, i32 -16, i32 -1, i32 0'; with '"CBV", i32 1, i32 0, i32 0, i32 -1, i32 9'
; RUN: with() { sed "$1" %s | shaderbox lower -o %t 2>&1 | head -1; }; with 's/"SRV", i32 4/"SRV", i32 -1/'; with 's/"SRV"/"Sampler"/'; with 's/, !4, !5}/}/'
; RUN: with() { sed "/^!6/$1" %s | shaderbox lower -o %t 2>&1 | head -1; }; with 's/i32 149/i32 2/'; with 's/i32 3/i32 6/'; with 's/i32 4/i32 0/'; with 's/0.5/16.0/'; with 's/i32 16/i32 17/'; with 's/8.0/0x7FF8000000000000/'

target triple = "dxil-pc-shadermodel6.6-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  ret void
}

!dx.rootsignatures = !{!0}
!0 = !{ptr @main, !1, i32 2}
!1 = !{!2, !3, !6}
!2 = !{!"RootSRV", i32 1, i32 3, i32 0, i32 4}
!3 = !{!"DescriptorTable", i32 5, !4, !5}
!4 = !{!"SRV", i32 4, i32 2, i32 0, i32 -1, i32 2}
!5 = !{!"CBV", i32 1, i32 0, i32 0, i32 -1, i32 0}
!6 = !{!"StaticSampler", i32 149, i32 3, i32 1, i32 1, float 0.5, i32 16, i32 4, i32 2, float 0.0, float 8.0, i32 0, i32 0, i32 0, i32 0}

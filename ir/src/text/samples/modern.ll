source_filename = "a.hlsl"
target triple = "spirv-unknown-vulkan1.3-compute"

%S = type { <3 x float>, target("spirv.Padding", 4) }

$copy = comdat any

@buffer = internal global target("spirv.VulkanBuffer", [0 x %S], 12, 1) poison, align 8
@push = external hidden local_unnamed_addr addrspace(13) externally_initialized global %S

; Function Attrs: convergent mustprogress memory(argmem: readwrite)
define linkonce_odr hidden spir_func noundef <2 x float> @copy(ptr noundef byval(%S) align 4 %from, i32 range(i32 0, 8) %0) #0 comdat {
entry:
  %1 = tail call token @llvm.experimental.convergence.entry()
  %2 = getelementptr inbounds nuw i8, ptr %from, i64 4
  %3 = load <2 x float>, ptr addrspace(13) getelementptr inbounds nuw (i8, ptr addrspace(13) @push, i64 4), align 4
  %4 = fneg reassoc nnan <2 x float> %3
  %5 = freeze i32 %0
  %6 = or disjoint i32 %5, 1
  %7 = zext nneg i32 %6 to i33
  %8 = atomicrmw add ptr %2, i32 1 syncscope("workgroup") monotonic, align 4
  br label %9

9:                                                ; preds = %entry
  %10 = call fast spir_func nofpclass(nan inf) <2 x float> @wave(<2 x float> splat (float 1.000000e+00)) #1 [ "convergencectrl"(token %1) ]
  %11 = shufflevector <2 x float> %10, <2 x float> %4, <2 x i32> <i32 3, i32 poison>
  ret <2 x float> %11
}

declare token @llvm.experimental.convergence.entry()

declare spir_func <2 x float> @wave(<2 x float>)

attributes #0 = { convergent mustprogress memory(argmem: readwrite) "hlsl.shader"="compute" }
attributes #1 = { convergent }

; A cycle with two entries becomes one loop, and no block is copied.
; RUN: shaderbox lower %s | dxc2yaml | grep -E 'Label|Branch|Merge|OpGroup|Return'
target triple = "spirv-unknown-vulkan1.3-compute"

@result = addrspace(3) global i32 undef

define void @main() #0 {
entry:
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %is_low = icmp ult i32 %id, 4
  br i1 %is_low, label %up, label %down

up:
  %a = phi i32 [ %id, %entry ], [ %halved, %down ]
  %sum = call i32 @llvm.spv.wave.reduce.usum.i32(i32 %a)
  br label %down

down:
  %b = phi i32 [ %id, %entry ], [ %sum, %up ]
  %halved = lshr i32 %b, 4
  %is_done = icmp eq i32 %halved, 0
  br i1 %is_done, label %done, label %up

done:
  store i32 %b, ptr addrspace(3) @result
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" }

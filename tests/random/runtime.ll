; The DXIL operations that a random shader calls, for lli. The test adds the shader, with its entry
; point renamed to @shader, and @input. A handle is the address of its buffer.

%dx.types.Handle = type { ptr }
%dx.types.ResBind = type { i32, i32, i32, i8 }
%dx.types.ResourceProperties = type { i32, i32 }
%dx.types.ResRet.i32 = type { i32, i32, i32, i32, i32 }

@output = global [16 x i32] zeroinitializer
@thread = global i32 0
@format = constant [4 x i8] c"%u\0A\00"

declare i32 @printf(ptr, ...)

define i32 @main() {
entry:
  br label %run

run:
  %index = phi i32 [ 0, %entry ], [ %next, %run ]
  store i32 %index, ptr @thread
  call void @shader()
  %element = getelementptr i32, ptr @output, i32 %index
  %result = load i32, ptr %element
  call i32 (ptr, ...) @printf(ptr @format, i32 %result)
  %next = add i32 %index, 1
  %is_last = icmp eq i32 %next, 16
  br i1 %is_last, label %done, label %run

done:
  ret i32 0
}

define i32 @dx.op.flattenedThreadIdInGroup.i32(i32) {
  %index = load i32, ptr @thread
  ret i32 %index
}

define %dx.types.Handle @dx.op.createHandleFromBinding(i32, %dx.types.ResBind, i32 %register, i1) {
  %is_input = icmp eq i32 %register, 0
  %buffer = select i1 %is_input, ptr @input, ptr @output
  %handle = insertvalue %dx.types.Handle undef, ptr %buffer, 0
  ret %dx.types.Handle %handle
}

define %dx.types.Handle @dx.op.annotateHandle(i32, %dx.types.Handle %handle, %dx.types.ResourceProperties) {
  ret %dx.types.Handle %handle
}

define ptr @address(%dx.types.Handle %handle, i32 %index, i32 %offset) {
  %buffer = extractvalue %dx.types.Handle %handle, 0
  %element = getelementptr i32, ptr %buffer, i32 %index
  %field = getelementptr i8, ptr %element, i32 %offset
  ret ptr %field
}

define %dx.types.ResRet.i32 @dx.op.rawBufferLoad.i32(i32, %dx.types.Handle %handle, i32 %index, i32 %offset, i8, i32) {
  %field = call ptr @address(%dx.types.Handle %handle, i32 %index, i32 %offset)
  %value = load i32, ptr %field
  %result = insertvalue %dx.types.ResRet.i32 undef, i32 %value, 0
  ret %dx.types.ResRet.i32 %result
}

define void @dx.op.rawBufferStore.i32(i32, %dx.types.Handle %handle, i32 %index, i32 %offset, i32 %value, i32, i32, i32, i8, i32) {
  %field = call ptr @address(%dx.types.Handle %handle, i32 %index, i32 %offset)
  store i32 %value, ptr %field
  ret void
}

; IMax, IMin, UMax and UMin are 37 to 40.
define i32 @dx.op.binary.i32(i32 %opcode, i32 %left, i32 %right) {
  %is_signed = icmp ult i32 %opcode, 39
  %is_max = trunc i32 %opcode to i1
  %signed_less = icmp slt i32 %left, %right
  %unsigned_less = icmp ult i32 %left, %right
  %is_less = select i1 %is_signed, i1 %signed_less, i1 %unsigned_less
  %takes_left = xor i1 %is_less, %is_max
  %result = select i1 %takes_left, i32 %left, i32 %right
  ret i32 %result
}

; The module of counted.caifprof, which has no counts for @other.
target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "riscv64-unknown-linux-gnu"

define void @kernel(ptr %out, i64 %count) {
entry:
  br label %loop
loop:
  %index = phi i64 [0, %entry], [%next, %loop]
  %place = getelementptr inbounds i64, ptr %out, i64 %index
  store i64 %index, ptr %place, align 8
  %next = add nuw i64 %index, 1
  %done = icmp eq i64 %next, %count
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @other() {
  ret void
}

; The input of the four analysis examples. The loads of p[0] and p[1] can pair, since `own` is
; nobody else's memory. Those of q[0] and q[1] cannot, since `any` may be either.
target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "riscv64-unknown-linux-gnu"

define i64 @sample(ptr %p0, ptr %q0, ptr noalias %own, ptr %any) {
  %a = load i64, ptr %p0
  store i64 %a, ptr %own
  %p1 = getelementptr i64, ptr %p0, i64 1
  %b = load i64, ptr %p1

  %c = load i64, ptr %q0
  store i64 %b, ptr %any
  %q1 = getelementptr i64, ptr %q0, i64 1
  %d = load i64, ptr %q1

  %sum = add i64 %c, %d
  ret i64 %sum
}

// An alloca in a loop. A trip may take over the memory of the one before only if nothing can tell.

!descriptor = !llvm.struct<(ptr, i64)>

// The number in the last address shows that the loop has made only one allocation.
// RUN: pleat run %s --entry many_trips --compile never | FileCheck %s --check-prefix=MANY
// RUN: pleat run %s --entry many_trips --compile always | FileCheck %s --check-prefix=MANY
// MANY: (4498500 : i64, 2 : i64)
llvm.func @many_trips() -> !llvm.struct<(i64, i64)> {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  %trips = llvm.mlir.constant(3000 : i64) : i64
  llvm.br ^head(%zero, %zero : i64, i64)
^head(%i: i64, %sum: i64):
  %more = llvm.icmp "slt" %i, %trips : i64
  llvm.cond_br %more, ^body, ^end
^use:
  %unpacked = llvm.extractvalue %packed[0] : !descriptor
  %loaded = llvm.load %unpacked : !llvm.ptr -> i64
  %next_sum = llvm.add %sum, %loaded : i64
  %next = llvm.add %i, %one : i64
  llvm.br ^head(%next, %next_sum : i64, i64)
^body:
  %room = llvm.alloca %one x !llvm.array<4 x i64> : (i64) -> !llvm.ptr
  %second = llvm.getelementptr %room[1] : (!llvm.ptr) -> !llvm.ptr, i64
  llvm.store %i, %second : i64, !llvm.ptr
  %blank = llvm.mlir.poison : !descriptor
  %packed = llvm.insertvalue %second, %blank[0] : !descriptor
  llvm.br ^use
^end:
  %last = llvm.alloca %one x i64 : (i64) -> !llvm.ptr
  %address = llvm.ptrtoint %last : !llvm.ptr to i64
  %offset_bits = llvm.mlir.constant(36 : i64) : i64
  %allocations = llvm.lshr %address, %offset_bits : i64
  %none = llvm.mlir.poison : !llvm.struct<(i64, i64)>
  %half = llvm.insertvalue %sum, %none[0] : !llvm.struct<(i64, i64)>
  %both = llvm.insertvalue %allocations, %half[1] : !llvm.struct<(i64, i64)>
  llvm.return %both : !llvm.struct<(i64, i64)>
}

// RUN: exits 3 pleat run %s --entry stale_contents --compile never | FileCheck %s --check-prefix=STALE
// RUN: exits 3 pleat run %s --entry stale_contents --compile always | FileCheck %s --check-prefix=STALE
// STALE: 'llvm.cond_br' op branches on undef
llvm.func @stale_contents() {
  %one = llvm.mlir.constant(1 : i64) : i64
  %true = llvm.mlir.constant(true) : i1
  %false = llvm.mlir.constant(false) : i1
  llvm.br ^head(%true : i1)
^head(%is_first: i1):
  %room = llvm.alloca %one x i1 : (i64) -> !llvm.ptr
  llvm.cond_br %is_first, ^write, ^read
^write:
  llvm.store %true, %room : i1, !llvm.ptr
  llvm.br ^head(%false : i1)
^read:
  %flag = llvm.load %room : !llvm.ptr -> i1
  llvm.cond_br %flag, ^end, ^end
^end:
  llvm.return
}

// The second trip reads what the first one stored, through a block argument and through memory.
// RUN: pleat run %s --entry earlier_trip | FileCheck %s --check-prefix=EARLIER
// EARLIER: 14 : i64
llvm.func @earlier_trip() -> i64 {
  %one = llvm.mlir.constant(1 : i64) : i64
  %seven = llvm.mlir.constant(7 : i64) : i64
  %true = llvm.mlir.constant(true) : i1
  %false = llvm.mlir.constant(false) : i1
  %cell = llvm.alloca %one x !llvm.ptr : (i64) -> !llvm.ptr
  llvm.br ^head(%true, %cell : i1, !llvm.ptr)
^head(%is_first: i1, %passed: !llvm.ptr):
  %first = llvm.alloca %one x i64 : (i64) -> !llvm.ptr
  %second = llvm.alloca %one x i64 : (i64) -> !llvm.ptr
  llvm.cond_br %is_first, ^write, ^read
^write:
  llvm.store %seven, %first : i64, !llvm.ptr
  llvm.store %seven, %second : i64, !llvm.ptr
  llvm.store %second, %cell : !llvm.ptr, !llvm.ptr
  llvm.br ^head(%false, %first : i1, !llvm.ptr)
^read:
  %stored = llvm.load %cell : !llvm.ptr -> !llvm.ptr
  %a = llvm.load %passed : !llvm.ptr -> i64
  %b = llvm.load %stored : !llvm.ptr -> i64
  %sum = llvm.add %a, %b : i64
  llvm.return %sum : i64
}

// A call does not take over the memory of its caller.
// RUN: pleat run %s --entry recursive --arg 4 | FileCheck %s --check-prefix=RECURSIVE
// RECURSIVE: 10 : i64
llvm.func @recursive(%n: i64) -> i64 {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  %is_zero = llvm.icmp "eq" %n, %zero : i64
  llvm.cond_br %is_zero, ^end(%zero : i64), ^deeper
^deeper:
  %room = llvm.alloca %one x i64 : (i64) -> !llvm.ptr
  llvm.store %n, %room : i64, !llvm.ptr
  %less = llvm.sub %n, %one : i64
  %rest = llvm.call @recursive(%less) : (i64) -> i64
  %own = llvm.load %room : !llvm.ptr -> i64
  %sum = llvm.add %own, %rest : i64
  llvm.br ^end(%sum : i64)
^end(%result: i64):
  llvm.return %result : i64
}

!tile = !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
!unranked = !llvm.struct<(i64, ptr)>

llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @memrefCopy(i64, !llvm.ptr, !llvm.ptr)
llvm.func @printI64(i64)
llvm.func @printComma()

llvm.func @tile(%memory: !llvm.ptr, %offset: i64, %size: i64, %stride: i64) -> !tile {
  %0 = llvm.mlir.poison : !tile
  %1 = llvm.insertvalue %memory, %0[0] : !tile
  %2 = llvm.insertvalue %memory, %1[1] : !tile
  %3 = llvm.insertvalue %offset, %2[2] : !tile
  %4 = llvm.insertvalue %size, %3[3, 0] : !tile
  %5 = llvm.insertvalue %stride, %4[4, 0] : !tile
  llvm.return %5 : !tile
}

// Eight words that count from `first`, and a ninth that is never written.
llvm.func @counting(%first: i64) -> !llvm.ptr {
  %c0 = llvm.mlir.constant(0 : i64) : i64
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %c8 = llvm.mlir.constant(8 : i64) : i64
  %size = llvm.mlir.constant(72 : i64) : i64
  %memory = llvm.call @malloc(%size) : (i64) -> !llvm.ptr
  llvm.br ^write(%c0 : i64)
^write(%i: i64):
  %to = llvm.getelementptr %memory[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  %number = llvm.add %first, %i : i64
  llvm.store %number, %to : i64, !llvm.ptr
  %next = llvm.add %i, %c1 : i64
  %more = llvm.icmp "slt" %next, %c8 : i64
  llvm.cond_br %more, ^write(%next : i64), ^end
^end:
  llvm.return %memory : !llvm.ptr
}

llvm.func @print_words(%memory: !llvm.ptr) {
  %c0 = llvm.mlir.constant(0 : i64) : i64
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %c8 = llvm.mlir.constant(8 : i64) : i64
  llvm.br ^read(%c0 : i64)
^read(%i: i64):
  %from = llvm.getelementptr %memory[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  %number = llvm.load %from : !llvm.ptr -> i64
  llvm.call @printI64(%number) : (i64) -> ()
  llvm.call @printComma() : () -> ()
  %next = llvm.add %i, %c1 : i64
  %more = llvm.icmp "slt" %next, %c8 : i64
  llvm.cond_br %more, ^read(%next : i64), ^end
^end:
  llvm.return
}

// Copies three words 300 times, as lowering does, and gives the number of the next allocation.
llvm.func @copies(%is_apart: i1, %from: i64, %stride: i64, %to: i64) -> i64 {
  %c0 = llvm.mlir.constant(0 : i64) : i64
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %c3 = llvm.mlir.constant(3 : i64) : i64
  %c8 = llvm.mlir.constant(8 : i64) : i64
  %c10 = llvm.mlir.constant(10 : i64) : i64
  %trips = llvm.mlir.constant(300 : i64) : i64
  %low = llvm.call @counting(%c0) : (i64) -> !llvm.ptr
  %high = llvm.call @counting(%c10) : (i64) -> !llvm.ptr
  %memory = llvm.select %is_apart, %high, %low : i1, !llvm.ptr
  %source = llvm.call @tile(%memory, %from, %c3, %stride) : (!llvm.ptr, i64, i64, i64) -> !tile
  %target = llvm.call @tile(%low, %to, %c3, %c1) : (!llvm.ptr, i64, i64, i64) -> !tile
  llvm.br ^copy(%c0 : i64)
^copy(%i: i64):
  %height = llvm.intr.stacksave : !llvm.ptr
  %blank = llvm.mlir.poison : !unranked
  %ranked = llvm.insertvalue %c1, %blank[0] : !unranked
  %source_place = llvm.alloca %c1 x !tile : (i64) -> !llvm.ptr
  llvm.store %source, %source_place : !tile, !llvm.ptr
  %any_source = llvm.insertvalue %source_place, %ranked[1] : !unranked
  %target_place = llvm.alloca %c1 x !tile : (i64) -> !llvm.ptr
  llvm.store %target, %target_place : !tile, !llvm.ptr
  %any_target = llvm.insertvalue %target_place, %ranked[1] : !unranked
  %first = llvm.alloca %c1 x !unranked : (i64) -> !llvm.ptr
  llvm.store %any_source, %first : !unranked, !llvm.ptr
  %second = llvm.alloca %c1 x !unranked : (i64) -> !llvm.ptr
  llvm.store %any_target, %second : !unranked, !llvm.ptr
  llvm.call @memrefCopy(%c8, %first, %second) : (i64, !llvm.ptr, !llvm.ptr) -> ()
  llvm.intr.stackrestore %height : !llvm.ptr
  %next = llvm.add %i, %c1 : i64
  %more = llvm.icmp "slt" %next, %trips : i64
  llvm.cond_br %more, ^copy(%next : i64), ^end
^end:
  llvm.call @print_words(%low) : (!llvm.ptr) -> ()
  %last = llvm.call @malloc(%c1) : (i64) -> !llvm.ptr
  %address = llvm.ptrtoint %last : !llvm.ptr to i64
  %offset_bits = llvm.mlir.constant(36 : i64) : i64
  %number = llvm.lshr %address, %offset_bits : i64
  llvm.return %number : i64
}

// An alloca of a short scope is read, in it and after it.
llvm.func @read_back(%number: i64) -> i64 {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %height = llvm.intr.stacksave : !llvm.ptr
  %place = llvm.alloca %c1 x i64 : (i64) -> !llvm.ptr
  llvm.store %number, %place : i64, !llvm.ptr
  %inside = llvm.load %place : !llvm.ptr -> i64
  llvm.intr.stackrestore %height : !llvm.ptr
  llvm.call @printI64(%inside) : (i64) -> ()
  llvm.call @printComma() : () -> ()
  %after = llvm.load %place : !llvm.ptr -> i64
  llvm.return %after : i64
}

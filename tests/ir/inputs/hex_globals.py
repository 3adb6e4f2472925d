"""Prints globals whose hexadecimal text is long enough to stay undecoded, and reads of them."""

import struct

COUNT = 40_000
DIGITS = struct.pack(f"<{COUNT}i", *range(COUNT)).hex().upper()
TENSOR = f"tensor<{COUNT}xi32>"
BUFFER = f"memref<{COUNT}xi32>"
ARRAY = f"!llvm.array<{COUNT} x i32>"

print(f"""memref.global constant @ramp : {BUFFER} = dense<"0x{DIGITS}">
memref.global constant @lower : {BUFFER} = dense<"0x{DIGITS.lower()}">
memref.global constant @same : {BUFFER} = dense<"0x{"07000000" * COUNT}">
ml_program.global private @weights(dense<"0x{DIGITS}"> : {TENSOR}) : {TENSOR}
llvm.mlir.global internal constant @table(dense<"0x{DIGITS}"> : {TENSOR}) : {ARRAY}
func.func @main() -> (i32, i32, i32) {{
  %i = arith.constant 31000 : index
  %ramp = memref.get_global @ramp : {BUFFER}
  %a = memref.load %ramp[%i] : {BUFFER}
  %weights = ml_program.global_load_const @weights : {TENSOR}
  %b = tensor.extract %weights[%i] : {TENSOR}
  %table = llvm.mlir.addressof @table : !llvm.ptr
  %place = llvm.getelementptr %table[32000] : (!llvm.ptr) -> !llvm.ptr, i32
  %c = llvm.load %place : !llvm.ptr -> i32
  return %a, %b, %c : i32, i32, i32
}}""")

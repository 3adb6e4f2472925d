"""Prints a nest of loops, as deep as the argument says, that carries one small number."""

import sys

depth = int(sys.argv[1])
print("""func.func @nest(%n: index, %x: index) -> index {
%zero = arith.constant 0 : index
%one = arith.constant 1 : index
%seven = arith.constant 7 : index
%v0 = arith.andi %x, %seven : index""")
for level in range(depth):
    print(f"%r{level} = scf.for %i{level} = %zero to %n step %one",
          f"iter_args(%v{level + 1} = %v{level}) -> index {{")
print(f"%r{depth} = arith.xori %v{depth}, %one : index")
for level in range(depth, 0, -1):
    print(f"scf.yield %r{level} : index\n}}")
print("return %r0 : index\n}")

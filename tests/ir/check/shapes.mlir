// A specialisation is compared on the shapes that it takes.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: pleat fold %s --arg 'shape(8, 3)' -o special.mlir
// RUN: pleat check %s special.mlir | FileCheck %s
// RUN: pleat check special.mlir %s | FileCheck %s --check-prefix=WIDER
// RUN: sed 's/addi/subi/' special.mlir > wrong.mlir && exits 3 pleat check %s wrong.mlir
// RUN: exits 4 pleat check %s special.mlir --arg 'shape(7, 3)' | FileCheck %s --check-prefix=OTHER
// RUN: sed 's/8x3/8x4/g' special.mlir > unlike.mlir
// RUN: exits 3 pleat check %s unlike.mlir | FileCheck %s --check-prefix=UNLIKE

// CHECK:  @main: proved by the solver; only where %x is a tensor<8x3xi32>, as the second version requires
// WIDER:  @main: proved by the solver{{$}}
// OTHER:  @main: not compared: {{.*}} (the second version takes other shapes)
// UNLIKE: @main: differs in its type
func.func @main(%x: tensor<?x3xi32>) -> tensor<?x3xi32> {
  %y = arith.addi %x, %x : tensor<?x3xi32>
  return %y : tensor<?x3xi32>
}

// RUN: pleat run %s --arg '[[1, 1], [2, 2]]' | FileCheck %s --check-prefix=SAME
// RUN: exits 3 pleat run %s --arg '[[1, 1], [2, 3]]' | FileCheck %s --check-prefix=DIFFERENT
// SAME: dense<{{\[}}[1], [2]]>
// DIFFERENT: says that result #0 is replicated along "y", but devices 1 and 0 give different values

sdy.mesh @mesh = <["x"=2, "y"=2], device_ids=[3, 2, 1, 0]>

func.func @main(%x: tensor<2x2xi32>) -> tensor<2x1xi32> {
  %r = sdy.manual_computation(%x) in_shardings=[<@mesh, [{"x"}, {"y"}]>]
      out_shardings=[<@mesh, [{"x"}, {}]>] manual_axes={"x", "y"} (%part: tensor<1x1xi32>) {
    sdy.return %part : tensor<1x1xi32>
  } : (tensor<2x2xi32>) -> tensor<2x1xi32>
  return %r : tensor<2x1xi32>
}

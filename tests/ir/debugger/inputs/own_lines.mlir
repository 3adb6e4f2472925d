func.func @main(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  %sum = arith.addf %a, %b : tensor<?xf32> loc(#sum)
  return %sum : tensor<?xf32>
}
#sum = loc(callsite("/dev/zero":1:1 at callsite("absent.py":7:1 at "attention.toy":99:1)))

// RUN: pleat fold %s | FileCheck %s
// RUN: pleat analyze %s | grep -v '^ *//' | FileCheck %s --check-prefix=FACT

// CHECK-LABEL: @assertion
// CHECK-NOT: cf.assert
// CHECK-NOT: scf.if
// CHECK: return
func.func @assertion(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %next = arith.addi %i, %c1 : index
    // FACT: %fits = true
    %fits = arith.cmpi ule, %next, %n : index
    cf.assert %fits, "past the end"
    %beyond = arith.cmpi sge, %i, %n : index
    scf.if %beyond {
      // FACT: "other.use"(%i){{.*}}// unreachable
      "other.use"(%i) : (index) -> ()
    }
  }
  return
}

// CHECK-LABEL: @wraps
// CHECK: %[[P:.*]] = arith.cmpi
// CHECK: return %[[P]], %true, %true
func.func @wraps(%x: i8) -> (i1, i1, i1) {
  %c1 = arith.constant 1 : i8
  %a = arith.addi %x, %c1 : i8
  %p = arith.cmpi sgt, %a, %x : i8
  %b = arith.addi %x, %c1 overflow<nsw> : i8
  %q = arith.cmpi sgt, %b, %x : i8
  %r = arith.cmpi ne, %a, %x : i8
  return %p, %q, %r : i1, i1, i1
}

// CHECK-LABEL: @full_tiles
// CHECK-NOT: min
// CHECK: "other.use"(%c16{{.*}}, %c16{{.*}}, %{{.*}})
// CHECK-NOT: create_mask
// CHECK: affine.for %{{.*}} to affine_map<(d0) -> (d0 + 16)>(%i)
// CHECK-NOT: affine.if
// CHECK: return
func.func @full_tiles(%n: index) {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %rest = arith.remsi %n, %c16 : index
  %whole = arith.cmpi eq, %rest, %c0 : index
  cf.assert %whole, "a partial tile"
  affine.for %i = 0 to %n step 16 {
    // FACT: %size = 16
    %size = affine.min affine_map<(i)[n] -> (n - i, 16)>(%i)[%n]
    %left = arith.subi %n, %i : index
    %count = arith.minsi %c16, %left : index
    %mask = vector.create_mask %left : vector<16xi1>
    "other.use"(%size, %count, %mask) : (index, index, vector<16xi1>) -> ()
    affine.for %j = affine_map<(i) -> (i)>(%i) to min affine_map<(i)[n] -> (i + 16, n)>(%i)[%n] {
      affine.if affine_set<(j)[n] : (n - j - 1 >= 0)>(%j)[%n] {
        "other.use"(%j) : (index) -> ()
      }
    }
  }
  return
}

// CHECK-LABEL: @peeled
// CHECK: "other.use"(%c8{{.*}}, %i)
func.func @peeled(%lo: index, %n: index) {
  %c8 = arith.constant 8 : index
  %end = affine.apply affine_map<()[lo, n] -> (n - (n - lo) mod 8)>()[%lo, %n]
  scf.for %i = %lo to %end step %c8 {
    %size = affine.min affine_map<(i)[n] -> (n - i, 8)>(%i)[%n]
    // FACT: %first = %i
    %first = arith.minsi %i, %end : index
    "other.use"(%size, %first) : (index, index) -> ()
  }
  return
}

// CHECK-LABEL: @sums
// CHECK: return %false
func.func @sums(%m: memref<100x100xi8>, %n: i32) -> (i1, i32) {
  %zero = arith.constant 0 : i32
  // FACT: %total in [0, 2550000]
  %total = affine.for %i = 0 to 100 iter_args(%outer = %zero) -> i32 {
    %row = affine.for %j = 0 to 100 iter_args(%inner = %outer) -> i32 {
      %byte = affine.load %m[%i, %j] : memref<100x100xi8>
      %wide = arith.extui %byte : i8 to i32
      %next = arith.addi %inner, %wide : i32
      affine.yield %next : i32
    }
    affine.yield %row : i32
  }
  %negative = arith.cmpi slt, %total, %zero : i32
  %one = arith.constant 1 : i32
  %three = arith.constant 3 : i32
  %trips = arith.andi %n, %three : i32
  cf.br ^head(%zero, %zero : i32, i32)
// FACT: %debt in [-9, 0]
^head(%k: i32, %debt: i32):
  %more = arith.cmpi slt, %k, %trips : i32
  cf.cond_br %more, ^body, ^done
^body:
  %k1 = arith.addi %k, %one : i32
  %debt1 = arith.subi %debt, %three : i32
  cf.br ^head(%k1, %debt1 : i32, i32)
^done:
  return %negative, %debt : i1, i32
}

// A counter that nothing tests may be poison, and so does not limit the trips.
// CHECK-LABEL: @untested_counter
// CHECK: arith.cmpi
func.func @untested_counter() -> i1 {
  %z8 = arith.constant 0 : i8
  %z32 = arith.constant 0 : i32
  %o8 = arith.constant 1 : i8
  %o32 = arith.constant 1 : i32
  %limit = arith.constant 200 : i32
  cf.br ^head(%z8, %z32 : i8, i32)
^head(%k: i8, %sum: i32):
  %k1 = arith.addi %k, %o8 overflow<nsw> : i8
  %sum1 = arith.addi %sum, %o32 : i32
  %more = "other.more"() : () -> i1
  cf.cond_br %more, ^head(%k1, %sum1 : i8, i32), ^done
^done:
  %large = arith.cmpi sgt, %sum, %limit : i32
  return %large : i1
}

// RUN: pleat analyze --json %s | %python -m json.tool > /dev/null
// RUN: pleat analyze --json %s | FileCheck %s
// RUN: echo | pleat analyze --json | %python -m json.tool > /dev/null

func.func @"a\22b\FF"(%x: i64, %f: f32) {
  // CHECK: {"function": "a\"b�", "name": "%f", "line": [[@LINE-1]], "type": "f32", "reachable": true, "constant": null, "forwards": null},
  %c = arith.constant -2 : i8
  // CHECK: "name": "%c", {{.*}} "constant": "-2 : i8", "forwards": null, "smin": "-2", "smax": "-2", "umin": "254", "umax": "254", "known_zero": "1", "known_one": "254", "multiple_of": "2"}
  %wide = arith.extui %x : i64 to i128
  // CHECK: "name": "%wide", {{.*}} "smin": "0", "smax": "18446744073709551615",
  %same = arith.andi %x, %x : i64
  // CHECK: "name": "%same", {{.*}} "forwards": "%x",
  %p:2, %q = "my.op"() : () -> (f32, f32, f32)
  // CHECK: "name": "%p#0"
  // CHECK: "name": "%p#1"
  // CHECK: "name": "%q"
  return
^orphan:
  %never = arith.addi %x, %x : i64
  // CHECK: "name": "%never", {{.*}} "reachable": false,
  // CHECK: "blocks": [
  // CHECK-NEXT: "name": null, {{.*}} "op": "func.func", "reachable": true},
  // CHECK-NEXT: "name": "^orphan", "line": [[@LINE-5]], "op": "func.func", "reachable": false}
  return
}

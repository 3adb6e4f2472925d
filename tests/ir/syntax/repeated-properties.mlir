// Properties that agree as far as their first closing brace are not the same.
// RUN: pleat fmt %s | FileCheck %s

// CHECK: <{a = {b = 1 : i8}, c = 2 : i8}>
// CHECK: <{a = {b = 1 : i8}, c = 3 : i8}>
// CHECK: <{a = "}>", c = 2 : i8}>
// CHECK: <{a = "}>", c = 3 : i8}>
// CHECK: "other.first"() <{a = -4 : i8}> : () -> ()
// CHECK: "other.second"() <{a = -4 : i8}> {d} : () -> ()
"other.op"() <{a = {b = 1 : i8}, c = 2 : i8}> : () -> ()
"other.op"() <{a = {b = 1 : i8}, c = 3 : i8}> : () -> ()
"other.op"() <{a = "}>", c = 2 : i8}> : () -> ()
"other.op"() <{a = "}>", c = 3 : i8}> : () -> ()
"other.first"() <{a = -4 : i8}> : () -> ()
"other.second"() <{a = -4 : i8} > {d} : () -> ()

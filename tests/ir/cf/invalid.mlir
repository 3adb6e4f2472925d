// RUN: exits 1 pleat fmt %s | FileCheck %s

func.func @switch_on_a_vector(%flag: vector<2xi8>) {
  // CHECK: [[@LINE+1]]:3: error: 'cf.switch' op
  cf.switch %flag : vector<2xi8>, [default: ^end, -63: ^end]
^end:
  return
}

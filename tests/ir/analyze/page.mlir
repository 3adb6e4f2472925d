// RUN: pleat analyze --html %s | FileCheck %s --implicit-check-not='{{<}}img'
// </main><script>alert(1)</script> & more
// CHECK: <p id="L2" data-line="2"><i>// &lt;/main>&lt;script>alert(1)&lt;/script> &amp; more</i>
func.func @"</svg><b>"(%x: i32, %odd: !my.type<"<img src=x onerror=alert(1)>">) -> i32 {
  %c7 = arith.constant 7 : i32
  // CHECK: data-line="[[@LINE+2]]"> <b id="v[[LOW:[0-9]+]]" class="partly" tabindex="0"
  // CHECK-SAME: data-facts="%low : i32&#10;in [0, 7]&#10;signed 0 to 7&#10;unsigned 0 to 7">
  %low = arith.andi %x, %c7 : i32
  // CHECK: data-line="[[@LINE+1]]">{{.*}} sgt, <a href="#v[[LOW]]" tabindex="-1">%low</a>
  %far = arith.cmpi sgt, %low, %c7 : i32
  scf.if %far {
    // CHECK: data-line="[[@LINE+1]]" class="dead">
    %never = "my.op"() : () -> i32
  }
  // CHECK: data-line="[[@LINE-1]]"> }</p>
  return %low : i32
}
// CHECK: {{^}}<figure><figcaption><a href="#L4">@&lt;/svg>&lt;b></a>
// CHECK: class="node dead">

// RUN: pleat run %s | FileCheck %s
// RUN: pleat fold %s | pleat run | FileCheck %s
// RUN: pleat fmt --generic %s | pleat run | FileCheck %s
// RUN: pleat check %s %s
module attributes {gpu.container_module} {
  gpu.module @kernels {
    memref.global "private" @scratch : memref<4xi32, 3> = uninitialized

    // A barrier in a loop, in a function that the kernel calls.
    func.func @halve(%part: memref<8xi32, 3>) {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c3 = arith.constant 3 : index
      %c4 = arith.constant 4 : index
      %me = gpu.thread_id x
      scf.for %round = %c0 to %c3 step %c1 {
        gpu.barrier
        %half = arith.shrui %c4, %round : index
        %works = arith.cmpi ult, %me, %half : index
        scf.if %works {
          %other = arith.addi %me, %half : index
          %a = memref.load %part[%me] : memref<8xi32, 3>
          %b = memref.load %part[%other] : memref<8xi32, 3>
          %sum = arith.addi %a, %b : i32
          memref.store %sum, %part[%me] : memref<8xi32, 3>
        }
      }
      return
    }

    gpu.func @sum(%data: memref<?xi32>, %total: memref<i32>) workgroup(%part : memref<8xi32, 3>)
        private(%own : memref<i32, 5>) kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
      %c0 = arith.constant 0 : index
      %me = gpu.thread_id x
      %at = gpu.global_id x
      %mine = memref.load %data[%at] : memref<?xi32>
      memref.store %mine, %own[] : memref<i32, 5>
      gpu.barrier
      %kept = memref.load %own[] : memref<i32, 5>
      memref.store %kept, %part[%me] : memref<8xi32, 3>
      func.call @halve(%part) : (memref<8xi32, 3>) -> ()
      %leads = arith.cmpi eq, %me, %c0 : index
      scf.if %leads {
        %sum = memref.load %part[%c0] : memref<8xi32, 3>
        %block = gpu.block_id x
        gpu.printf "block %ld: %4d|%-3x|%%\n", %block, %sum, %sum : index, i32, i32
        %old = memref.atomic_rmw addi %sum, %total[] : (i32, memref<i32>) -> i32
      }
      gpu.return
    }

    // Each block has a global in workgroup memory to itself.
    gpu.func @stage() kernel {
      %scratch = memref.get_global @scratch : memref<4xi32, 3>
      %me = gpu.thread_id x
      %block = gpu.block_id x
      %value = arith.index_cast %block : index to i32
      memref.store %value, %scratch[%me] : memref<4xi32, 3>
      gpu.return
    }
  }

  func.func @main() {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c4 = arith.constant 4 : index
    %c8 = arith.constant 8 : index
    %c16 = arith.constant 16 : index
    %zero = arith.constant 0 : i32
    %host = memref.alloc(%c16) : memref<?xi32>
    scf.for %i = %c0 to %c16 step %c1 {
      %value = arith.index_cast %i : index to i32
      memref.store %value, %host[%i] : memref<?xi32>
    }
    %t0 = gpu.wait async
    %data, %t1 = gpu.alloc async [%t0] (%c16) : memref<?xi32>
    %total = gpu.alloc host_shared () : memref<i32>
    %t2 = gpu.memcpy async [%t1] %data, %host : memref<?xi32>, memref<?xi32>
    %t3 = gpu.memset async [%t2] %total, %zero : memref<i32>, i32
    // CHECK: block 0: 28|1c |%
    // CHECK: block 1: 92|5c |%
    %t4 = gpu.launch_func async [%t3] @kernels::@sum blocks in (%c2, %c1, %c1)
        threads in (%c8, %c1, %c1) args(%data : memref<?xi32>, %total : memref<i32>)
    %t5 = gpu.dealloc async [%t4] %data : memref<?xi32>
    gpu.wait [%t5]
    %sum = memref.load %total[] : memref<i32>
    // CHECK: 120
    vector.print %sum : i32

    gpu.launch_func @kernels::@stage blocks in (%c2, %c1, %c1) threads in (%c4, %c1, %c1)
    gpu.launch_func @kernels::@stage blocks in (%c0, %c1, %c1) threads in (%c4, %c1, %c1)

    // CHECK:      cluster 0 of 2, block 0, thread 0 0: 1.50
    // CHECK-NEXT: cluster 0 of 2, block 0, thread 0 1: 1.50
    // CHECK-NEXT: cluster 0 of 2, block 1, thread 0 0: 1.50
    // CHECK:      cluster 1 of 2, block 3, thread 0 1: 1.50
    %bytes = arith.constant 4 : i32
    gpu.launch clusters(%cx, %cy, %cz) in (%sx = %c2, %sy = %c1, %sz = %c1)
        blocks(%bx, %by, %bz) in (%gx = %c4, %gy = %c1, %gz = %c1)
        threads(%tx, %ty, %tz) in (%nx = %c1, %ny = %c2, %nz = %c1)
        dynamic_shared_memory_size %bytes {
      %raw = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
      %cell = memref.view %raw[%c0][] : memref<?xi8, #gpu.address_space<workgroup>>
          to memref<f32, #gpu.address_space<workgroup>>
      %writes = arith.cmpi eq, %ty, %c1 : index
      cf.cond_br %writes, ^write, ^read
    ^write:
      %value = arith.constant 1.5 : f32
      memref.store %value, %cell[] : memref<f32, #gpu.address_space<workgroup>>
      cf.br ^read
    ^read:
      gpu.barrier
      %read = memref.load %cell[] : memref<f32, #gpu.address_space<workgroup>>
      %clusters = gpu.cluster_dim x
      gpu.printf "cluster %d of %d, block %d, thread %d %d: %.2f\n", %cx, %clusters, %bx, %tx, %ty,
          %read : index, index, index, index, index, f32
      gpu.terminator
    }
    return
  }
}

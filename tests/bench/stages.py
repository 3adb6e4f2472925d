"""Programs as a pipeline leaves them: one linalg op, after mlir-opt has tiled, vectorised or
lowered it. Each prints a checksum of whole numbers, so the order of its sums does not matter.
"""

from dataclasses import dataclass

Shape = tuple[int, ...]

BUFFERS = ["-one-shot-bufferize", "-canonicalize"]
LOOPS = [*BUFFERS, "-convert-linalg-to-loops"]
TO_LLVM = """-one-shot-bufferize -convert-linalg-to-loops -lower-vector-mask
-lower-vector-multi-reduction -convert-vector-to-scf -expand-strided-metadata -lower-affine
-convert-scf-to-cf -convert-vector-to-llvm -convert-to-llvm -reconcile-unrealized-casts""".split()

HANDLE = "!transform.any_op"


def tensor(shape: Shape) -> str:
    return f"tensor<{'x'.join(map(str, shape))}xf32>"


def filled(number: int, shape: Shape) -> str:
    """The ops that make `%tNUMBER`, with a pattern of small whole numbers."""
    axes = range(len(shape))
    dimensions = ", ".join(f"d{axis}" for axis in axes)
    pattern = " + ".join(f"d{axis} * {number + 2 * axis + 1}" for axis in axes)
    indices = "\n".join(f"%i{axis} = linalg.index {axis} : index" for axis in axes)
    iterators = ", ".join('"parallel"' for _ in axes)
    return f"""
%empty{number} = tensor.empty() : {tensor(shape)}
%t{number} = linalg.generic {{indexing_maps = [affine_map<({dimensions}) -> ({dimensions})>],
    iterator_types = [{iterators}]}} outs(%empty{number} : {tensor(shape)}) {{
^element(%unused: f32):
  {indices}
  %index = affine.apply affine_map<({dimensions}) -> (({pattern}) mod 7 - 3)>(
      {", ".join(f"%i{axis}" for axis in axes)})
  %integer = arith.index_cast %index : index to i32
  %float = arith.sitofp %integer : i32 to f32
  linalg.yield %float : f32
}} -> {tensor(shape)}"""


@dataclass(frozen=True)
class Kernel:
    op: str
    shapes: tuple[Shape, Shape, Shape]

    def program(self) -> str:
        left, right, result = map(tensor, self.shapes)
        return f"""func.func @main() {{
{"".join(filled(number, shape) for number, shape in enumerate(self.shapes))}
%result = {self.op} ins(%t0, %t1 : {left}, {right}) outs(%t2 : {result}) -> {result}
%zero = arith.constant dense<0> : tensor<i64>
%squares = linalg.reduce ins(%result : {result}) outs(%zero : tensor<i64>)
    dimensions = {list(range(len(self.shapes[-1])))} (%element: f32, %so_far: i64) {{
  %whole = arith.fptosi %element : f32 to i64
  %square = arith.muli %whole, %whole : i64
  %sum = arith.addi %so_far, %square : i64
  linalg.yield %sum : i64
}}
%checksum = tensor.extract %squares[] : tensor<i64>
vector.print %checksum : i64
return
}}"""


@dataclass(frozen=True)
class Stage:
    description: str
    kernel: Kernel
    passes: list[str]
    tile: Shape = ()
    is_vectorised: bool = False

    def transform(self) -> str:
        """The script that tiles the kernel."""
        vectorise = (f"transform.structured.vectorize %tiled vector_sizes {list(self.tile)} : "
                     f"{HANDLE}")
        return f"""module attributes {{transform.with_named_sequence}} {{
transform.named_sequence @__transform_main(%module: {HANDLE}) {{
  %op = transform.structured.match ops{{["{self.kernel.op}"]}} in %module : ({HANDLE}) -> {HANDLE}
  %tiled, %loops:{len(self.tile)} = transform.structured.tile_using_for %op
      tile_sizes {list(self.tile)} : ({HANDLE}) -> ({", ".join([HANDLE] * (len(self.tile) + 1))})
  {vectorise if self.is_vectorised else ""}
  transform.yield
}}
}}"""


EVEN = Kernel("linalg.matmul", ((512, 512),) * 3)
RAGGED = Kernel("linalg.matmul", ((500, 500),) * 3)
CONVOLUTION = Kernel("linalg.conv_2d_nhwc_hwcf",
                     ((2, 58, 58, 64), (3, 3, 64, 64), (2, 56, 56, 64)))
POOLING = Kernel("linalg.pooling_nhwc_max", ((8, 130, 130, 64), (3, 3), (8, 128, 128, 64)))

STAGES = {
    "whole": Stage("A 512³ matmul on tensors", EVEN, []),
    "tiles": Stage("In 4×8×4 tiles of tensors", EVEN, [], (4, 8, 4)),
    "tiles_llvm": Stage("The same in the llvm dialect", EVEN, TO_LLVM, (4, 8, 4)),
    "vectors": Stage("Vectorised, on buffers", EVEN, BUFFERS, (4, 16, 1), True),
    "vectors_in_scf": Stage("The same after `-convert-vector-to-scf`", EVEN,
                            [*BUFFERS, "-convert-vector-to-scf"], (4, 16, 1), True),
    "vectors_llvm": Stage("The same in the llvm dialect", EVEN, [*BUFFERS, *TO_LLVM], (4, 16, 1),
                          True),
    "masked": Stage("A 500³ matmul in masked vectors", RAGGED, BUFFERS, (8, 16, 1), True),
    "tiled_loops": Stage("In 32³ tiles of loops", RAGGED, LOOPS, (32, 32, 32)),
    "tiled_llvm": Stage("The same in the llvm dialect", RAGGED, TO_LLVM, (32, 32, 32)),
    "convolution_loops": Stage("A convolution as loops", CONVOLUTION, LOOPS),
    "convolution_llvm": Stage("The same in the llvm dialect", CONVOLUTION, TO_LLVM),
    "pooling_loops": Stage("Pooling 35 MB as loops", POOLING, LOOPS),
}

"""Seeded modules to fold. Each maker takes a size, where 1 is the size that the manual reports."""

from __future__ import annotations

from pathlib import Path
from random import Random
from typing import Callable, Iterator

Maker = Callable[[Random, float], Iterator[str]]

EXAMPLE = Path(__file__).resolve().parents[2] / "docs/examples/tour.mlir"
INTEGER_OPS = ["addi", "subi", "muli", "xori", "andi", "ori", "maxsi", "minui"]


def example(random: Random, size: float) -> Iterator[str]:
    """The README's example"""
    yield EXAMPLE.read_text()


def arithmetic(random: Random, name: str, type: str, length: int) -> Iterator[str]:
    """A function in which a chain of constants feeds a chain that starts at the argument."""
    yield f"func.func @{name}(%open0: {type}) -> ({type}, {type}) {{"
    yield f"  %known0 = arith.constant 1 : {type}"
    known, opened = 0, 0
    for step in range(length // 2):
        op = random.choice(INTEGER_OPS)
        yield f"  %c{step} = arith.constant {random.getrandbits(int(type[1:]) - 2)} : {type}"
        if random.random() < 0.9:
            known += 1
            yield f"  %known{known} = arith.{op} %known{known - 1}, %c{step} : {type}"
        else:
            opened += 1
            yield f"  %open{opened} = arith.xori %open{opened - 1}, %known{known} : {type}"
    yield f"  return %known{known}, %open{opened} : {type}, {type}"
    yield "}"


def many_functions(random: Random, size: float) -> Iterator[str]:
    """10,000 functions of 20 integer ops"""
    for index in range(int(10_000 * size)):
        yield from arithmetic(random, f"f{index}", random.choice(["i16", "i32", "i64"]), 20)


def one_function(random: Random, size: float) -> Iterator[str]:
    """One function of 200,000 integer ops"""
    yield from arithmetic(random, "long", "i64", int(200_000 * size))


def wide_integers(random: Random, size: float) -> Iterator[str]:
    """20,000 ops on `i1024`"""
    for index in range(int(100 * size)):
        yield from arithmetic(random, f"f{index}", "i1024", 200)


def generic_form(random: Random, size: float) -> Iterator[str]:
    """100,000 ops in generic form, each with a location"""
    for index in range(int(1_000 * size)):
        yield f'"func.func"() <{{function_type = (i32) -> i32, sym_name = "f{index}"}}> ({{'
        yield "^bb0(%x: i32):"
        last = "%x"
        for step in range(50):
            place = f'loc("layer{index}"("model.py":{random.randrange(900)}:{step}))'
            yield (f'  %c{step} = "arith.constant"() <{{value = {random.randrange(99)} : i32}}>'
                   f" : () -> i32 {place}")
            first = last if step % 10 == 0 else f"%c{step - 1}"
            yield (f'  %v{step} = "arith.{random.choice(INTEGER_OPS)}"({first}, %c{step})'
                   f" : (i32, i32) -> i32 {place}")
            last = f"%v{step}"
        yield f'  "func.return"({last}) : (i32) -> ()'
        yield "}) : () -> ()"


def shapes(random: Random, size: float) -> Iterator[str]:
    """8,000 functions that broadcast shapes and count elements"""
    for index in range(int(8_000 * size)):
        rows, columns = random.randrange(2, 500), random.randrange(2, 500)
        left, right = f"tensor<{rows}x1xf32>", f"tensor<8x1x{columns}xf32>"
        yield f"""func.func @f{index}(%a: {left}, %b: {right}) -> (index, !shape.witness) {{
  %of_a = shape.shape_of %a : {left} -> tensor<2xindex>
  %of_b = shape.shape_of %b : {right} -> tensor<3xindex>
  %fits = shape.cstr_broadcastable %of_a, %of_b : tensor<2xindex>, tensor<3xindex>
  %both = shape.broadcast %of_a, %of_b : tensor<2xindex>, tensor<3xindex> -> tensor<3xindex>
  %count = shape.num_elements %both : tensor<3xindex> -> index
  %rank = shape.rank %both : tensor<3xindex> -> index
  %sum = arith.addi %count, %rank : index
  return %sum, %fits : index, !shape.witness
}}"""


def control_flow(random: Random, size: float) -> Iterator[str]:
    """5,000 functions with branches, regions and a call"""
    for index in range(int(5_000 * size)):
        yield f"""func.func private @limit{index}() -> i32 {{
  %limit = arith.constant {random.randrange(100)} : i32
  return %limit : i32
}}
func.func @f{index}(%x: i32) -> i32 {{
  %mark = arith.constant {random.randrange(100)} : i32
  %half = arith.constant 50 : i32
  %low = arith.cmpi slt, %mark, %half : i32
  %scaled = scf.if %low -> i32 {{
    %product = arith.muli %x, %mark : i32
    scf.yield %product : i32
  }} else {{
    scf.yield %half : i32
  }}
  cf.cond_br %low, ^bounded, ^done(%scaled : i32)
^bounded:
  %limit = func.call @limit{index}() : () -> i32
  %least = arith.minsi %scaled, %limit : i32
  cf.br ^done(%least : i32)
^done(%result: i32):
  return %result : i32
}}"""


def dense_chain(type: str, ops: list[str], literal: Callable[[], str]) -> Iterator[str]:
    yield f"func.func @chain() -> {type} {{"
    yield f"  %v0 = arith.constant dense<{literal()}> : {type}"
    yield f"  %other = arith.constant dense<{literal()}> : {type}"
    for step, op in enumerate(ops):
        yield f"  %v{step + 1} = arith.{op} %v{step}, %other : {type}"
    yield f"  return %v{len(ops)} : {type}"
    yield "}"


def dense_hex(random: Random, size: float) -> Iterator[str]:
    """24 ops on tensors of a million `i32`, in hex"""
    count = int(1_000_000 * size)
    ops = random.choices(["addi", "muli", "xori"], k=24)
    return dense_chain(f"tensor<{count}xi32>", ops,
                       lambda: f'"0x{random.randbytes(4 * count).hex().upper()}"')


def dense_decimal(random: Random, size: float) -> Iterator[str]:
    """6 ops on tensors of 250,000 `f32`, in decimal"""
    count = int(250_000 * size)
    ops = random.choices(["addf", "mulf", "subf"], k=6)
    return dense_chain(f"tensor<{count}xf32>", ops,
                       lambda: f"[{', '.join(f'{random.gauss(0, 1):.6e}' for _ in range(count))}]")


def many_blocks(random: Random, size: float) -> Iterator[str]:
    """One function of 12,000 two-way branches, half of them decided"""
    count = int(12_000 * size)
    yield "func.func @f(%v0: i32, %p: i32) -> i32 {"
    yield "  %limit = arith.constant 25 : i32"
    for i in range(count):
        yield f"  %k{i} = arith.constant {random.randint(0, 50)} : i32"
        yield f"  %c{i} = arith.cmpi slt, {random.choice(['%p', '%limit'])}, %k{i} : i32"
        yield f"  cf.cond_br %c{i}, ^then{i}, ^else{i}"
        for side, op in (("then", f"addi %v{i}, %k{i}"), ("else", f"xori %v{i}, %p")):
            yield f"^{side}{i}:"
            yield f"  %{side}{i} = arith.{op} : i32"
            yield f"  cf.br ^join{i}(%{side}{i} : i32)"
        yield f"^join{i}(%v{i + 1}: i32):"
    yield f"  return %v{count} : i32"
    yield "}"


def affine_nests(random: Random, size: float) -> Iterator[str]:
    """4,000 affine loop nests whose maps compose"""
    buffer = "memref<256x256xf32>"
    for index in range(int(4_000 * size)):
        mixing = f"affine_map<(d0, d1) -> (d0 floordiv 2 + d1 mod {random.randint(2, 9)})>"
        yield f"""func.func @f{index}(%from: {buffer}, %to: {buffer}, %n: index) {{
  %shift = arith.constant {random.randint(1, 9)} : index
  affine.for %i = 0 to 128 step 4 {{
    affine.for %j = 0 to min affine_map<()[s0] -> (s0, 64)>()[%n] {{
      %k = affine.apply affine_map<(d0)[s0] -> (d0 * 2 + s0)>(%j)[%shift]
      %l = affine.apply {mixing}(%i, %k)
      %x = affine.load %from[%i, %l] : {buffer}
      affine.store %x, %to[%k + 1, %j] : {buffer}
    }}
  }}
  return
}}"""


def weights(random: Random, size: float) -> Iterator[str]:
    """200 globals of 128 KiB each, in hex, with nothing to fold"""
    for index in range(int(200 * size)):
        literal = f'dense<"0x{random.randbytes(128 << 10).hex().upper()}">'
        yield f"memref.global constant @w{index} : memref<128x256xf32> = {literal}"


def loops_of_blocks(random: Random, size: float) -> Iterator[str]:
    """One function of 2,000 nests of branches, three deep, with an unknown bound"""
    yield "func.func @f(%n: index, %out: memref<?xindex>) {"
    yield "  %zero = arith.constant 0 : index"
    yield "  %one = arith.constant 1 : index"
    for nest in range(int(2_000 * size)):
        levels = [f"_{nest}_{depth}" for depth in range(3)]
        for level in levels:
            yield f"  cf.br ^head{level}(%zero : index)"
            yield f"^head{level}(%i{level}: index):"
            yield f"  %more{level} = arith.cmpi slt, %i{level}, %n : index"
            yield f"  cf.cond_br %more{level}, ^body{level}, ^exit{level}"
            yield f"^body{level}:"
        yield f"  memref.store %i{random.choice(levels)}, %out[%i{levels[-1]}] : memref<?xindex>"
        for level in reversed(levels):
            yield f"  %next{level} = arith.addi %i{level}, %one : index"
            yield f"  cf.br ^head{level}(%next{level} : index)"
            yield f"^exit{level}:"
    yield "  return"
    yield "}"


def lowered(random: Random, size: float) -> Iterator[str]:
    """2,000 matrix products and activations, lowered to the llvm dialect"""
    for index in range(int(2_000 * size)):
        m, n, k = (random.randrange(2, 300) for _ in range(3))
        a, b, c = (f"memref<{rows}x{columns}xf32>" for rows, columns in ((m, k), (k, n), (m, n)))
        yield f"""func.func @f{index}(%a: {a}, %b: {b}, %c: {c}) {{
  linalg.matmul ins(%a, %b : {a}, {b}) outs(%c : {c})
  linalg.tanh ins(%c : {c}) outs(%c : {c})
  return
}}"""


def tiled_stencil(random: Random, name: str) -> Iterator[str]:
    """Two levels of tiles over a tensor of unknown size, with a mask for what is left over."""
    tensor, loops = "tensor<?x?xf32>", []
    outer = [random.choice([32, 48, 64, 128]) for _ in range(2)]
    inner = [random.choice([2, 4, 8]) for _ in range(2)]
    lanes, mask = (f"vector<{inner[0]}x{inner[1]}x{element}>" for element in ("f32", "i1"))
    yield f"func.func @{name}(%in0: {tensor}, %weight: {lanes}) -> {tensor} {{"
    for number in sorted({0, 1, *outer, *inner}):
        yield f"  %c{number} = arith.constant {number} : index"
    yield "  %pad = arith.constant 0.0 : f32"
    for axis in range(2):
        yield f"  %n0_{axis} = tensor.dim %in0, %c{axis} : {tensor}"
    yield f"  %out0 = tensor.empty(%n0_0, %n0_1) : {tensor}"
    for level, tiles in enumerate((outer, inner)):
        carried = f"%out{level}"
        for axis, tile in enumerate(tiles):
            at = f"{level}_{axis}"
            yield (f"  %r{at} = scf.for %i{at} = %c0 to %n{at} step %c{tile}"
                   f" iter_args(%t{at} = {carried}) -> {tensor} {{")
            yield (f"  %n{level + 1}_{axis} = affine.min"
                   f" affine_map<(i)[n] -> (n - i, {tile})>(%i{at})[%n{at}]")
            carried = f"%t{at}"
        where = f"[%i{level}_0, %i{level}_1] [%n{level + 1}_0, %n{level + 1}_1] [1, 1] : {tensor}"
        yield f"  %in{level + 1} = tensor.extract_slice %in{level}{where} to {tensor}"
        yield f"  %out{level + 1} = tensor.extract_slice {carried}{where} to {tensor}"
        loops.append((level, f"{carried}{where}"))
    yield f"""  %mask = vector.create_mask %n2_0, %n2_1 : {mask}
  %read = vector.transfer_read %in2[%c0, %c0], %pad, %mask : {tensor}, {lanes}
  %scaled = arith.mulf %read, %weight : {lanes}
  %r2_0 = vector.transfer_write %scaled, %out2[%c0, %c0], %mask : {lanes}, {tensor}"""
    for level, target in reversed(loops):
        yield f"  %put{level} = tensor.insert_slice %r{level + 1}_0 into {target} into {tensor}"
        yield f"  scf.yield %put{level} : {tensor}\n  }}\n  scf.yield %r{level}_1 : {tensor}\n  }}"
    yield f"  return %r0_0 : {tensor}\n}}"


def tiles(random: Random, size: float) -> Iterator[str]:
    """3,000 functions on tensors of unknown size, in two levels of tiles and masked vectors"""
    for index in range(int(3_000 * size)):
        yield from tiled_stencil(random, f"f{index}")


def tiles_of_blocks(random: Random, size: float) -> Iterator[str]:
    """The same with their loops lowered to blocks"""
    return tiles(random, size)


def tosa_layers(random: Random, size: float) -> Iterator[str]:
    """1,000 functions of ten TOSA convolutions, each with a bias and a clamp"""
    for index in range(int(1_000 * size)):
        side, depth = random.randrange(8, 64), random.choice([8, 16, 32])
        image = f"tensor<1x{side}x{side}x{depth}xf32>"
        kernel, bias = f"tensor<{depth}x3x3x{depth}xf32>", f"tensor<{depth}xf32>"
        yield f"func.func @f{index}(%x0: {image}, %w: {kernel}) -> {image} {{"
        yield '  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}>' \
            " : () -> tensor<1xf32>"
        for i in range(10):
            yield f"""  %b{i} = "tosa.const"() <{{values = dense<{random.random():.3f}> : {bias}}}>\
 : () -> {bias}
  %twice{i} = tosa.add %b{i}, %b{i} : ({bias}, {bias}) -> {bias}
  %y{i} = tosa.conv2d %x{i}, %w, %twice{i}, %zero, %zero {{acc_type = f32,\
 dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>}}\
 : ({image}, {kernel}, {bias}, tensor<1xf32>, tensor<1xf32>) -> {image}
  %x{i + 1} = tosa.clamp %y{i} {{min_val = 0.0 : f32, max_val = 6.0 : f32}}\
 : ({image}) -> {image}"""
        yield f"  return %x10 : {image}"
        yield "}"


def small_modules(random: Random, size: float) -> Iterator[str]:
    """6,000 modules of several dialects, as in a folder of tests that has been joined"""
    makers = [(shapes, 8_000), (control_flow, 5_000), (affine_nests, 4_000), (lowered, 2_000)]
    for _ in range(int(6_000 * size)):
        maker, usual_count = random.choice(makers)
        yield "module {"
        yield from maker(random, 1.5 / usual_count)
        yield "}"


def unknown_ops(random: Random, size: float, is_generic: bool) -> Iterator[str]:
    for index in range(int(2_000 * size)):
        yield f"func.func @f{index}(%v0: i32) -> i32 {{"
        for i in range(25):
            yield f"  %c{i} = arith.constant {random.randrange(99)} : i32"
            yield f"  %k{i} = arith.muli %c{i}, %c{i} : i32"
            yield (f'  %v{i + 1} = "dsp.mix"(%v{i}, %k{i}) {{gain = {i}}} : (i32, i32) -> i32'
                   if is_generic else f"  %v{i + 1} = dsp.mix %v{i} with %k{i} gain({i}) : i32")
        yield "  return %v25 : i32"
        yield "}"


def kept_text(random: Random, size: float) -> Iterator[str]:
    """150,000 ops, a third in an unknown syntax, which `mlir-opt` is given in generic form"""
    return unknown_ops(random, size, is_generic=False)


def kept_text_for_peer(random: Random, size: float) -> Iterator[str]:
    return unknown_ops(random, size, is_generic=True)


def bytecode_ops(random: Random, size: float) -> Iterator[str]:
    """200,000 ops in 2,000 functions"""
    for number in range(int(2000 * size)):
        yield from arithmetic(random, f"f{number}", "i32", 98)


def bytecode_weights(random: Random, size: float) -> Iterator[str]:
    """200 MB of weights, half as resources and half inline"""
    type = "tensor<1000x1000xf32>"
    count = int(25 * size)
    for number in range(count):
        yield f"func.func @layer{number}() -> {type} {{"
        yield f"  %kept = arith.constant dense_resource<w{number}> : {type}"
        yield f'  %inline = arith.constant dense<"0x{random.randbytes(4_000_000).hex()}"> : {type}'
        yield f"  %sum = arith.addf %kept, %inline : {type}"
        yield f"  return %sum : {type}\n}}"
    blobs = (f'w{number}: "0x40000000{random.randbytes(4_000_000).hex()}"'
             for number in range(count))
    yield "{-# dialect_resources: { builtin: {" + ",\n".join(blobs) + "} } #-}"


BYTECODE_MAKERS: list[Maker] = [bytecode_ops, bytecode_weights]
MAKERS: list[Maker] = [example, many_functions, one_function, many_blocks, generic_form, shapes,
                       control_flow, affine_nests, loops_of_blocks, tiles, tiles_of_blocks, lowered,
                       tosa_layers, small_modules, kept_text, wide_integers, dense_hex,
                       dense_decimal, weights]
# `mlir-opt -int-range-optimizations` crashes on the affine nests.
ANALYZED_MAKERS: list[Maker] = [many_functions, control_flow, tiles, tiles_of_blocks]
# What `mlir-opt` is given, where it cannot read the module itself.
PEER_MAKERS: dict[Maker, Maker] = {kept_text: kept_text_for_peer}
# The passes that make the module out of its maker's text.
PREPARATIONS: dict[Maker, list[str]] = {
    tiles_of_blocks: ["-lower-affine", "-convert-scf-to-cf"],
    lowered: ["-convert-linalg-to-loops", "-convert-scf-to-cf", "-convert-to-llvm",
              "-reconcile-unrealized-casts"]}

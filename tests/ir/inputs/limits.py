"""limits.py KIND: tries each limit of docs/limits.md from both sides."""

import subprocess
import sys
from pathlib import Path


def pleat(command, module):
    return subprocess.run(["pleat", *command.split()], input=module, capture_output=True, text=True,
                          timeout=300, check=False)


def nested(opening, middle, closing):
    return lambda count: opening * count + middle + closing * count


def attribute(make):
    return lambda count: f'"my.op"() {{a = {make(count)}}} : () -> ()'


def main(body, result="i64", parameters=""):
    return f"func.func @main({parameters}) -> {result} {{\n{body}\nreturn %r : {result}\n}}\n"


def aliases(sigil, first, pattern):
    """Each is made of the one before."""
    def make(count):
        rest = "".join(f"{sigil}a{i + 1} = {pattern}\n".replace("@", f"{sigil}a{i}")
                       for i in range(count))
        return f'{sigil}a0 = {first}\n{rest}"my.op"() {{a = {sigil}a{count}}} : () -> ()'
    return make


def affine_map(make):
    return attribute(lambda count: f"affine_map<(d0) -> ({make(count)})>")


def ranked(count):
    return main(f"%r = tensor.rank %t : tensor<{'1x' * count}i8>", "index",
                f"%t: tensor<{'1x' * count}i8>")


def recursion(count, step="%k = func.call @down(%m) : (i64) -> i64"):
    """That many calls are in progress at once, with that of @main."""
    return f"""func.func private @down(%n: i64) -> i64 {{
      %one = arith.constant 1 : i64
      %is_last = arith.cmpi eq, %n, %one : i64
      cf.cond_br %is_last, ^last, ^deeper
    ^deeper:
      %m = arith.subi %n, %one : i64
      {step}
      %sum = arith.addi %k, %one : i64
      return %sum : i64
    ^last:
      return %one : i64
    }}""" + main(f"%n = arith.constant {count - 1} : i64\n%r = call @down(%n) : (i64) -> i64")


def kernels(count):
    return recursion(count + 2, """%t = tensor.generate {
        %e = func.call @down(%m) : (i64) -> i64
        tensor.yield %e : i64
      } : tensor<i64>
      %k = tensor.extract %t[] : tensor<i64>""")


def sparse(count):
    return main(f"""%t = arith.constant sparse<[[0]], [1]> : tensor<{count}xi8>
      %c0 = arith.constant 0 : index
      %r = tensor.extract %t[%c0] : tensor<{count}xi8>""", "i8")


def buffer(count):
    return main(f"%m = memref.alloc() : memref<{count}xi8>\n%r = arith.constant 0 : i64")


NESTING = "deeper than the limit of 2000"
# The command, the module, a size within the limit and one past it, and the refusal.
REFUSALS = [
    ("fold", nested('"my.op"() ({', "", "}) : () -> ()"), 1990, 2001, NESTING),
    ("fmt", nested('"my.op"() ({', "", "}) : () -> ()"), 1, 100000, NESTING),
    ("fmt", attribute(nested("tuple<", "i1", ">")), 1990, 2001, NESTING),
    ("fmt", attribute(nested("[", "1", "]")), 1990, 2001, NESTING),
    ("fmt", attribute(nested("{a = ", "1", "}")), 1990, 2001, NESTING),
    ("fmt", aliases("#", "1", "[@]"), 1990, 2001, NESTING),
    ("fmt", affine_map(nested("(", "d0", ")")), 1990, 2001, NESTING),
    ("fmt", affine_map(nested("", "d0", " floordiv 3 mod 5")), 990, 1001, NESTING),
    ("fmt", lambda count: f'"my.op"() : () -> () loc({nested("fused[", "unknown", "]")(count)})',
     1990, 2001, NESTING),
    ("run", lambda count: aliases("#", "1", "[@, @]")(count) + main("%r = arith.constant 0 : i64"),
     22, 24, "the limit of 16777216 parts"),
    ("fmt", aliases("!", "i1", "tuple<@, @>"), 16, 24, "the limit of 16777216 bytes"),
    ("fold", ranked, 64, 65, "rank is above the limit of 64"),
    ("run", sparse, 2**24, 2**24 + 1, "has a value that cannot be read"),
    ("run --memory-limit 8", buffer, 2**20, 2**23, "the memory limit of 8 MiB"),
    ("run", buffer, 2**20, 2**34, "the memory limit of 16384 MiB"),
    ("run", recursion, 10**6, 10**6 + 1, "the limit of 1000000"),
    ("run", kernels, 128, 129, "128"),
]


def refusals():
    for command, make, within, past, words in REFUSALS:
        done = pleat(command, make(within))
        assert done.returncode == 0, (words, within, done.stderr[:300])
        done = pleat(command, make(past))
        assert done.returncode == 4 and words in done.stderr, (words, past, done.stderr[:300])
    assert pleat("fmt", attribute(str)("i16777215")).returncode == 0
    done = pleat("fmt", attribute(str)("i16777216"))
    assert done.returncode == 1 and "at most 16777215 bits" in done.stderr, done


def files():
    with open("long.mlir", "wb") as file:
        file.truncate(4 << 30)
    done = pleat("fmt long.mlir", "")
    Path("long.mlir").unlink()
    assert done.returncode == 4 and "longer than the limit of 4 GiB" in done.stderr, done
    for rank, status in [(64, 0), (65, 4)]:
        header = f"{{'descr': '|i1', 'fortran_order': False, 'shape': {(1,) * rank}}}\n".encode()
        Path("deep.npy").write_bytes(b"\x93NUMPY\1\0" + bytes([len(header), 0]) + header + b"\7")
        done = pleat("run --arg @deep.npy",
                     main("%r = tensor.rank %t : tensor<*xi8>", "index", "%t: tensor<*xi8>"))
        assert done.returncode == status, done


def counted_loop(count):
    return main(f"""%one = arith.constant 1 : i64
      %end = arith.constant {count} : i64
      %r = scf.for %i = %one to %end step %one iter_args(%sum = %end) -> i64 : i64 {{
        %next = arith.muli %sum, %i : i64
        %odd = arith.addi %next, %one : i64
        scf.yield %odd : i64
      }}""")


def generated(count, element="i64"):
    return f"""%t = tensor.generate {{
      ^bb0(%i: index):
        %e = arith.index_cast %i : index to {element}
        tensor.yield %e : {element}
      }} : tensor<{count}x{element}>"""


def reduced(count):
    return main(f"""%zero = arith.constant dense<0> : tensor<i64>
      %all = linalg.generic {{iterator_types = ["reduction"], indexing_maps = [
          affine_map<(i) -> (i)>, affine_map<(i) -> ()>]}}
          ins(%ones : tensor<{count}xi64>) outs(%zero : tensor<i64>) {{
        ^bb0(%one: i64, %sum: i64):
          %i = linalg.index 0 : index
          %e = arith.index_cast %i : index to i64
          %mixed = arith.muli %sum, %e : i64
          %next = arith.addi %mixed, %one : i64
          linalg.yield %next : i64
      }} -> tensor<i64>
      %r = tensor.extract %all[] : tensor<i64>""".replace(
        "%zero =", f"%ones = arith.constant dense<1> : tensor<{count}xi64>\n%zero ="))


def new_constant(count):
    return main(generated(count).replace("%t =", "%r ="), f"tensor<{count}xi64>")


def partly_known(count):
    return main(f"""%c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %known = arith.constant dense<{list(range(count))}> : tensor<{count}xi64>
      %t = tensor.insert %x into %known[%c0] : tensor<{count}xi64>
      %u = arith.muli %t, %t : tensor<{count}xi64>
      %r = tensor.extract %u[%c1] : tensor<{count}xi64>""", parameters="%x: i64")


def searched(count):
    return main(f"""%t = arith.constant dense<{list(range(count))}> : tensor<{count}xi64>
      %e = tensor.extract %t[%i] : tensor<{count}xi64>
      %top = arith.constant {count} : i64
      %r = arith.cmpi slt, %e, %top : i64""", "i1", "%i: index")


def ranged(count):
    return main(f"""%wide = arith.extui %x : i8 to i{count}
      %top = arith.constant 256 : i{count}
      %r = arith.cmpi ult, %wide, %top : i{count}""", "i1", "%x: i8")


def unknown_loops(count):
    """What the innermost loop carries never changes, but each level is solved again and again."""
    return main("%c0 = arith.constant 0 : index\n%x0 = arith.constant 1 : index\n" + "".join(
        f"%r{i} = scf.for %i{i} = %c0 to %n step %x0 iter_args(%x{i + 1} = %x{i}) -> index {{\n"
        for i in range(count)
    ) + f"%r{count} = arith.addi %x{count}, %x0 overflow<nsw> : index\n" + "".join(
        f"scf.yield %r{i + 1} : index\n}}\n" for i in reversed(range(count))
    ) + "%r = arith.cmpi sgt, %r0, %c0 : index", "i1", "%n: index")


# The module, sizes within the limit and past it, and an op that is left only past it.
FOLDING = [
    (counted_loop, 50000, 500000, "scf.for"),
    (unknown_loops, 2, 300, "arith.cmpi"),
    (reduced, 100000, 1000000, "linalg.generic"),
    (recursion, 1000, 1010, "call @down"),
    (new_constant, 8192, 8193, "tensor.generate"),
    (sparse, 2**24, 2**24 + 1, "tensor.extract"),
    (partly_known, 64, 65, "tensor.extract"),
    (searched, 1024, 1025, "arith.cmpi"),
    (ranged, 8192, 8193, "arith.cmpi"),
]


def folding():
    for make, within, past, name in FOLDING:
        for size in (within, past):
            done = pleat("fold", make(size))
            assert done.returncode == 0, (make.__name__, size, done.stderr[:300])
            assert (name in done.stdout.split("@main")[1]) == (size == past), (make.__name__, size)


globals()[sys.argv[1]]()

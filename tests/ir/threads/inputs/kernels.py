"""Prints a function for each tensor kernel, on arrays that are large enough for threads.

Their extents are no multiples of a vector's length, and their floats have every bit in use. Each
function returns a hash of the bits of its result.
"""

import math
import re

BITS = {"f64": 64, "f32": 32, "bf16": 16, "f16": 16, "i32": 32, "i8": 8}


def parse(tensor: str) -> tuple[int, str]:
    """The count and the type of its elements."""
    *extents, element = re.findall(r"\w+", tensor.replace("x", " "))[1:]
    return math.prod(map(int, extents)), element


def noise(name: str, count: int) -> str:
    words = f"tensor<{count}xi64>"
    return f"""
        {name}_places = stablehlo.iota dim = 0 : {words}
        {name}_odd = stablehlo.constant dense<{0x2545F4914F6CDD1D * ord(name[1]) % 2**63 | 1}>
            : {words}
        {name}_spread = stablehlo.multiply {name}_places, {name}_odd : {words}
        {name}_square = stablehlo.multiply {name}_spread, {name}_spread : {words}
        {name}_noise = stablehlo.xor {name}_square, {name}_spread : {words}"""


def operand(name: str, tensor: str) -> str:
    """Its floats lie between -2 and 2."""
    count, element = parse(tensor)
    words, doubles, flat = (f"tensor<{count}x{each}>" for each in ("i64", "f64", element))
    if element[0] == "i":
        converted = f"{name}_flat = stablehlo.convert {name}_noise : ({words}) -> {flat}"
    else:
        converted = f"""
            {name}_wide = stablehlo.convert {name}_noise : ({words}) -> {doubles}
            {name}_scale = stablehlo.constant dense<0x3C10000000000000> : {doubles}
            {name}_small = stablehlo.multiply {name}_wide, {name}_scale : {doubles}
            {name}_flat = stablehlo.convert {name}_small : ({doubles}) -> {flat}"""
    return f"""{noise(name, count)}
        {converted}
        {name} = stablehlo.reshape {name}_flat : ({flat}) -> {tensor}"""


def function(name: str, operands: list[str], body: str, result: str) -> None:
    """The body has the operands as %a and %b, and defines %r."""
    count, element = parse(result)
    integer = f"i{BITS[element]}"
    flat, bits, words = (f"tensor<{count}x{each}>" for each in (element, integer, "i64"))
    print(f"""func.func @{name}() -> tensor<i64> {{
        {"".join(map(operand, ["%a", "%b"], operands))}
        {body}
        {noise("%weights", count)}
        %flat = stablehlo.reshape %r : ({result}) -> {flat}
        %bits = stablehlo.bitcast_convert %flat : ({flat}) -> {bits}
        %words = stablehlo.convert %bits : ({bits}) -> {words}
        %terms = stablehlo.multiply %words, %weights_spread : {words}
        %none = stablehlo.constant dense<0> : tensor<i64>
        %hash = stablehlo.reduce(%terms init: %none) applies stablehlo.add across dimensions = [0]
            : ({words}, tensor<i64>) -> tensor<i64>
        return %hash : tensor<i64>
    }}""")


def region(element: str, body: str, result: str) -> str:
    scalar = f"tensor<{element}>"
    return f"""{{
        ^bb0(%p: {scalar}, %q: {scalar}):
        %s = {body}
        stablehlo.return %s : {result}
    }}"""


def combining(op: str, element: str) -> str:
    scalar = f"tensor<{element}>"
    return region(element, f"stablehlo.{op} %p, %q : {scalar}", scalar)


def comparing(order: str, element: str) -> str:
    scalar = f"tensor<{element}>"
    body = f"stablehlo.compare {order}, %p, %q : ({scalar}, {scalar}) -> tensor<i1>"
    return region(element, body, "tensor<i1>")


def zero(element: str) -> str:
    return f"%zero = stablehlo.constant dense<0.0> : tensor<{element}>"


def product(name: str, element: str, rows: int, terms: int, columns: int) -> None:
    a, b, r = (f"tensor<{m}x{n}x{element}>"
               for m, n in [(rows, terms), (terms, columns), (rows, columns)])
    body = f"%r = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0] : ({a}, {b}) -> {r}"
    function(f"{name}_{element}", [a, b], body, r)


def convolution(name: str, inputs: int, outputs: int, groups: int) -> None:
    a, b = f"tensor<2x45x43x{inputs}xf32>", f"tensor<3x3x{inputs // groups}x{outputs}xf32>"
    r = f"tensor<2x45x43x{outputs}xf32>"
    function(name, [a, b], f"""%r = stablehlo.convolution(%a, %b)
        dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f], window = {{pad = [[1, 1], [1, 1]]}}
        {{batch_group_count = 1, feature_group_count = {groups}}} : ({a}, {b}) -> {r}""", r)


def total(element: str, axis: int) -> None:
    extents = [301, 1031]
    a, r = f"tensor<301x1031x{element}>", f"tensor<{extents[1 - axis]}x{element}>"
    function(f"total_{axis}_{element}", [a], f"""{zero(element)}
        %r = stablehlo.reduce(%a init: %zero) applies stablehlo.add across dimensions = [{axis}]
            : ({a}, tensor<{element}>) -> {r}""", r)


def chain(element: str) -> None:
    t = f"tensor<50021x{element}>"
    function(f"chain_{element}", [t, t], f"""
        %c = stablehlo.exponential %a : {t}
        %d = stablehlo.tanh %b : {t}
        %e = stablehlo.log %c : {t}
        %f = stablehlo.multiply %d, %e : {t}
        %g = stablehlo.sine %f : {t}
        %h = stablehlo.logistic %g : {t}
        %i = stablehlo.power %h, %b : {t}
        %j = stablehlo.rsqrt %i : {t}
        %k = chlo.erf %a : {t} -> {t}
        %l = stablehlo.divide %k, %j : {t}
        %r = stablehlo.maximum %l, %d : {t}""", t)


def fourier(length: int) -> None:
    a, r = f"tensor<67x{length}xf32>", f"tensor<67x{length // 2 + 1}xf32>"
    waves = r.replace("f32", "complex<f32>")
    function(f"fourier_{length}", [a], f"""
        %c = stablehlo.fft %a, type = RFFT, length = [{length}] : ({a}) -> {waves}
        %d = stablehlo.multiply %c, %c : {waves}
        %r = stablehlo.real %d : ({waves}) -> {r}""", r)


def sort() -> None:
    t = "tensor<131x1031xf32>"
    function("sort", [t, t], f"""%keys, %r = "stablehlo.sort"(%a, %b) ({{
        ^bb0(%p: tensor<f32>, %q: tensor<f32>, %u: tensor<f32>, %v: tensor<f32>):
        %s = stablehlo.compare LT, %p, %q, TOTALORDER : (tensor<f32>, tensor<f32>) -> tensor<i1>
        stablehlo.return %s : tensor<i1>
        }}) {{dimension = 1, is_stable = true}} : ({t}, {t}) -> ({t}, {t})""", t)


def pooling() -> None:
    a, b = "tensor<5x33x33x13xf32>", "tensor<5x16x16x13xf32>"
    window = """{window_dimensions = array<i64: 1, 3, 3, 1>,
        window_strides = array<i64: 1, 2, 2, 1>}"""
    function("pool", [a], f"""{zero("f32")}
        %r = "stablehlo.reduce_window"(%a, %zero) ({combining("add", "f32")}) {window}
            : ({a}, tensor<f32>) -> {b}""", b)
    function("unpool", [a, b], f"""{zero("f32")}
        %r = "stablehlo.select_and_scatter"(%a, %b, %zero)
            ({comparing("GE", "f32")}, {combining("add", "f32")}) {window}
            : ({a}, {b}, tensor<f32>) -> {a}""", a)


def movements() -> None:
    a, r = "tensor<1031x521xf32>", "tensor<521x1031xf32>"
    function("transpose", [a], f"%r = stablehlo.transpose %a, dims = [1, 0] : ({a}) -> {r}", r)
    a, b, r = "tensor<128x131xf32>", "tensor<1031x1xi8>", "tensor<1031x131xf32>"
    function("gather", [a, b], f"""%r = "stablehlo.gather"(%a, %b) {{
        dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0],
            start_index_map = [0], index_vector_dim = 1>,
        slice_sizes = array<i64: 1, 131>}} : ({a}, {b}) -> {r}""", r)


def main() -> None:
    for element in BITS:
        product("product", element, 67, 301, 71)
    for element in ["f64", "f32"]:
        product("long_product", element, 13, 5003, 19)
        product("matrix_by_vector", element, 301, 521, 1)
        product("vector_by_matrix", element, 1, 521, 301)
        total(element, 0)
        total(element, 1)
    convolution("convolution", 7, 19, 1)
    convolution("depthwise", 35, 35, 35)
    for element in ["f32", "bf16", "f16"]:
        chain(element)
    fourier(512)
    fourier(331)
    sort()
    pooling()
    movements()


if __name__ == "__main__":
    main()

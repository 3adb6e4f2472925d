"""Prints a loop that applies StableHLO's ops to every pair of windows of some awkward numbers. Its
result is a hash of theirs."""

import sys

from meanings import operands

BINARY = "add subtract multiply divide remainder maximum minimum".split()
BITWISE = "and or xor shift_left shift_right_arithmetic shift_right_logical".split()
ON_FLOATS = "negate abs sign floor round_nearest_even sqrt exponential tanh logistic".split()
ON_BITS = "not popcnt count_leading_zeros".split()
OTHER_TYPES = "i1 i8 ui16 i32 ui64 bf16 f32 f64".split()


def reduction(op: str, axes: str, source: str, result: str) -> str:
    return (f"stablehlo.reduce(%outer init: %first) applies stablehlo.{op} across dimensions = "
            f"[{axes}] : ({source}, !one) -> {result}")


# Its result depends on the order of its terms.
PAIRED_REDUCTION = """%r, %unused = stablehlo.reduce(%outer init: %first), (%outer init: %first)
    across dimensions = [0] : (!square, !square, !one, !one) -> (!row, !row)
    reducer(%total: !one, %term: !one) (%previous: !one, %again: !one) {
        %rises = stablehlo.compare GT, %term, %previous : (!one, !one) -> tensor<i1>
        %less = stablehlo.subtract %term, %total : !one
        %chosen = stablehlo.select %rises, %less, %total : tensor<i1>, !one
        stablehlo.return %chosen, %again : !one, !one
    }"""


def scatter(combine: str, index: str) -> str:
    """An index may put the window partly or wholly outside."""
    return f"""%n = stablehlo.convert %first : (!one) -> tensor<{index}>
    %at = stablehlo.reshape %n : (tensor<{index}>) -> tensor<1x{index}>
    %p = stablehlo.slice %a [1:3] : (!row) -> !pair
    %r = "stablehlo.scatter"(%b, %at, %p) <{{scatter_dimension_numbers =
        #stablehlo.scatter<update_window_dims = [0], scatter_dims_to_operand_dims = [0]>}}> ({{
    ^update(%old: !one, %new: !one):
        {combine} : !one
    }}) : (!row, tensor<1x{index}>, !pair) -> !row"""


def bodies(is_float: bool) -> list[str]:
    """Each makes %r from the rows %a and %b. %outer holds the sum of each pair of their numbers."""
    binary = BINARY + (["power", "atan2"] if is_float else BITWISE)
    texts = [f"%r = stablehlo.{op} %a, %b : !row" for op in binary]
    texts += [f"%r = stablehlo.{op} %a : !row" for op in (ON_FLOATS if is_float else ON_BITS)]
    texts += [f"%c = stablehlo.compare {order}, %a, %b : (!row, !row) -> tensor<5xi1>\n"
              "%r = stablehlo.select %c, %a, %b : tensor<5xi1>, !row"
              for order in "EQ NE LT LE GT GE".split()]
    texts += [f"%c = stablehlo.convert %a : (!row) -> tensor<5x{other}>\n"
              f"%r = stablehlo.convert %c : (tensor<5x{other}>) -> !row" for other in OTHER_TYPES]
    texts += [f"%r = {reduction(op, axis, '!square', '!row')}"
              for op in ("add", "multiply", "maximum") for axis in "01"]
    texts += [f"%r = stablehlo.dot_general %outer, %a, contracting_dims = [{axis}] x [0] : "
              "(!square, !row) -> !row" for axis in "01"]
    return texts + [
        PAIRED_REDUCTION,
        scatter("stablehlo.return %new", "i32"),
        scatter("%both = stablehlo.add %old, %new : !one\nstablehlo.return %both", "ui8"),
        "%c = stablehlo.convert %first : (!one) -> tensor<i1>\n"
        "%r = stablehlo.select %c, %a, %b : tensor<i1>, !row",
        "%r = stablehlo.clamp %first, %a, %b : (!one, !row, !row) -> !row",
        f"%s = {reduction('add', '0, 1', '!square', '!one')}\n"
        "%r = stablehlo.broadcast_in_dim %s, dims = [] : (!one) -> !row",
        *(f"%n = stablehlo.convert %first : (!one) -> tensor<{index}>\n"
          f"%p = stablehlo.dynamic_slice %a, %n, sizes = [2] : (!row, tensor<{index}>) -> !pair\n"
          f"%r = stablehlo.dynamic_update_slice %b, %p, %n : (!row, !pair, tensor<{index}>) -> !row"
          for index in ("i8", "ui8", "i64", "ui64"))]


def function(number: int, body: str, width: int) -> str:
    """It adds %r to the hash. All NaNs count alike."""
    return f"""func.func private @f{number}(%a: !row, %b: !row, %first: !one, %outer: !square,
        %hash: !hash) -> !hash {{
    {body}
    %is_number = stablehlo.compare EQ, %r, %r : (!row, !row) -> tensor<5xi1>
    %bits = stablehlo.bitcast_convert %r : (!row) -> tensor<5xui{width}>
    %wide = stablehlo.convert %bits : (tensor<5xui{width}>) -> !hash
    %factor = stablehlo.constant dense<1000003> : !hash
    %term = stablehlo.select %is_number, %wide, %factor : tensor<5xi1>, !hash
    %scaled = stablehlo.multiply %hash, %factor : !hash
    %sum = stablehlo.add %scaled, %term : !hash
    return %sum : !hash
}}"""


def main(t: str) -> None:
    is_float = "f" in t
    width = int(t.lstrip("bfui"))
    values = operands(t.lstrip("u"))
    if t[0] == "u":
        values = [str(int(value) % (1 << width)) for value in values]
    texts = bodies(is_float)
    print(f"!one = tensor<{t}>\n!cut = tensor<1x{t}>\n!pair = tensor<2x{t}>\n!row = tensor<5x{t}>")
    print(f"!square = tensor<5x5x{t}>\n!table = tensor<{len(values)}x{t}>\n!hash = tensor<5xui64>")
    for number, body in enumerate(texts):
        print(function(number, body, width))
    calls = "\n".join(f"%h{n + 1} = func.call @f{n}(%a, %b, %first, %outer, %h{n}) : "
                      "(!row, !row, !one, !square, !hash) -> !hash" for n in range(len(texts)))
    print(f"""func.func @main() -> !hash {{
    %table = stablehlo.constant dense<[{", ".join(values)}]> : !table
    %count = stablehlo.constant dense<{len(values)}> : tensor<i32>
    %zero = stablehlo.constant dense<0> : tensor<i32>
    %one = stablehlo.constant dense<1> : tensor<i32>
    %end = stablehlo.multiply %count, %count : tensor<i32>
    %start = stablehlo.constant dense<0> : !hash
    %last:2 = stablehlo.while(%n = %zero, %h0 = %start) : tensor<i32>, !hash cond {{
        %goes_on = stablehlo.compare LT, %n, %end : (tensor<i32>, tensor<i32>) -> tensor<i1>
        stablehlo.return %goes_on : tensor<i1>
    }} do {{
        %i = stablehlo.divide %n, %count : tensor<i32>
        %j = stablehlo.remainder %n, %count : tensor<i32>
        %a = stablehlo.dynamic_slice %table, %i, sizes = [5] : (!table, tensor<i32>) -> !row
        %b = stablehlo.dynamic_slice %table, %j, sizes = [5] : (!table, tensor<i32>) -> !row
        %cut = stablehlo.dynamic_slice %table, %j, sizes = [1] : (!table, tensor<i32>) -> !cut
        %first = stablehlo.reshape %cut : (!cut) -> !one
        %down = stablehlo.broadcast_in_dim %a, dims = [0] : (!row) -> !square
        %across = stablehlo.broadcast_in_dim %b, dims = [1] : (!row) -> !square
        %outer = stablehlo.add %down, %across : !square
        {calls}
        %next = stablehlo.add %n, %one : tensor<i32>
        stablehlo.return %next, %h{len(texts)} : tensor<i32>, !hash
    }}
    return %last#1 : !hash
}}""")


if __name__ == "__main__":
    main(sys.argv[1])

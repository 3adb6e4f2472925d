"""comb.py: writes a module that applies each op of `comb` to all inputs of a few small widths, in
both forms, and asserts the values that Python's integers give."""

PREDICATES = "eq ne slt sle sgt sge ult ule ugt uge ceq cne weq wne".split()


def signed(x, w):
    return x - (x >> (w - 1) << w)


def quotient(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def compare(name, a, b, w):
    if name[0] == "s":
        a, b = signed(a, w), signed(b, w)
    return {"eq": a == b, "ne": a != b, "lt": a < b, "le": a <= b, "gt": a > b, "ge": a >= b}[
        name[-2:]]


def cases(a, b, w):
    t, sa, sb = f"i{w}", signed(a, w), signed(b, w)
    binary = {"add": a + b, "sub": a - b, "mul": a * b, "and": a & b, "or": a | b, "xor": a ^ b,
              "shl": a << b, "shru": a >> b, "shrs": sa >> b}
    if b:
        binary |= {"divu": a // b, "modu": a % b, "divs": quotient(sa, sb),
                   "mods": sa - quotient(sa, sb) * sb}
    for name, value in binary.items():
        yield f"comb.{name} bin %a, %b : {t}", value, w
    for number, name in enumerate(PREDICATES):
        value = compare(name, a, b, w)
        yield f"comb.icmp {name} %a, %b : {t}", value, 1
        yield f'"comb.icmp"(%a, %b) <{{predicate = {number}}}> : ({t}, {t}) -> i1', value, 1
    yield f"comb.add %a, %b, %b : {t}", a + 2 * b, w
    yield f"comb.xor %a : {t}", a, w
    yield f"comb.concat %a, %b, %a : {t}, {t}, {t}", (a << w | b) << w | a, 3 * w
    yield f"comb.extract %a from {w - 1} : ({t}) -> i1", a >> (w - 1), 1
    yield f"comb.replicate %a : ({t}) -> i{3 * w}", (a << w | a) << w | a, 3 * w
    yield f"comb.parity %a : {t}", bin(a).count("1"), 1
    yield f"comb.reverse %a : {t}", int(f"{a:0{w}b}"[::-1], 2), w


for w in (1, 3):
    for a in range(2**w):
        for b in range(2**w):
            print(f"func.func @case_{w}_{a}_{b}() {{")
            print(f"  %a = hw.constant {a} : i{w}\n  %b = hw.constant {b} : i{w}")
            for n, (op, value, width) in enumerate(cases(a, b, w)):
                print(f"  %r{n} = {op}\n  %e{n} = arith.constant {value % 2**width} : i{width}")
                print(f"  %ok{n} = arith.cmpi eq, %r{n}, %e{n} : i{width}")
                print(f'  cf.assert %ok{n}, "wrong"')
            print("  return\n}")

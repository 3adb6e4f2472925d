"""Prints a program that applies each scalar op to awkward operands of one type."""

import sys

INTEGER = "addi subi muli andi ori xori minsi maxsi minui maxui shli shrui shrsi".split()
DIVISIONS = "divsi divui floordivsi ceildivsi ceildivui remsi remui".split()
ORDERS = "eq ne slt sle sgt sge ult ule ugt uge".split()
FLOAT = """arith.addf arith.subf arith.mulf arith.divf arith.remf arith.maximumf arith.minimumf
arith.maxnumf arith.minnumf math.copysign math.atan2 math.powf""".split()
UNARY = "absf ceil floor round roundeven trunc sqrt rsqrt exp log sin tanh erf cbrt".split()
FLOAT_ORDERS = "oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno".split()


def integer_bodies(t: str) -> list[str]:
    safe = f"""%z = arith.constant 0 : {t}
        %m = arith.constant -1 : {t}
        %o = arith.constant 1 : {t}
        %p = arith.cmpi eq, %b, %z : {t}
        %q = arith.cmpi eq, %b, %m : {t}
        %s = arith.ori %p, %q : i1
        %d = arith.select %s, %o, %b : {t}"""
    bodies = [f"%r = arith.{op} %a, %b : {t}" for op in INTEGER]
    bodies += [f"{safe}\n%r = arith.{op} %a, %d : {t}" for op in DIVISIONS]
    bodies += [f"%r = arith.{op} %a, %b overflow<{flag}> : {t}"
               for op in ("addi", "subi", "muli", "shli") for flag in ("nsw", "nuw")]
    bodies += [f"%l, %r = arith.{op}_extended %a, %b : {t}" for op in ("mulsi", "mului")]
    bodies += [f"%r = math.{op} %a : {t}" for op in ("absi", "ctlz", "cttz", "ctpop")]
    bodies += [f"%c = arith.cmpi {order}, %a, %b : {t}\n%r = arith.select %c, %a, %b : {t}"
               for order in ORDERS]
    return bodies + [f"%f = arith.{into} %a : {t} to {f}\n%r = arith.{back} %f : {f} to {t}"
                     for into, back in (("sitofp", "fptosi"), ("uitofp", "fptoui"))
                     for f in ("f32", "f64")]


def float_bodies(t: str) -> list[str]:
    bodies = [f"%r = {op} %a, %b : {t}" for op in FLOAT]
    bodies += [f"%r = math.{op} %a : {t}" for op in UNARY]
    bodies += [f"%r = math.fma %a, %b, %a : {t}", f"%r = arith.negf %a : {t}"]
    bodies += [f"%c = arith.cmpf {order}, %a, %b : {t}\n%r = arith.select %c, %a, %b : {t}"
               for order in FLOAT_ORDERS]
    bodies += [f"%x = arith.extf %a : {t} to {wide}\n%y = arith.extf %b : {t} to {wide}\n"
               f"%q = arith.divf %x, %y : {wide}\n%r = arith.truncf %q : {wide} to {t}"
               for wide in ("f32", "f64") if t.endswith("16")]
    return bodies + [f"%i = arith.{into} %a : {t} to {i}\n%r = arith.{back} %i : {i} to {t}"
                     for into, back in (("fptosi", "sitofp"), ("fptoui", "uitofp"))
                     for i in ("i8", "i32", "i64")]


def operands(t: str) -> list[str]:
    if t[0] != "i":
        infinity = {"f16": "7C00", "bf16": "7F80", "f32": "7F800000", "f64": "7FF0000000000000"}[t]
        return ["0.0", "-0.0", "1.0", "-0.5", "2.5", "-128.5", "-129.0", "255.9", "1.0e-5",
                "60000.0", f"0x{infinity}", f"0xF{infinity[1:]}", f"0x{infinity[:-1]}1"]
    width = int(t[1:])
    least = -(1 << width - 1)
    numbers = {0, 1, 2, 3, 7, -1, -2, -7, width - 1, width, least, least + 1, -least - 1}
    return [str(n) for n in sorted(numbers) if least <= n < -least]


def main(t: str) -> None:
    values = operands(t)
    table = f"tensor<{len(values)}x{t}>"
    bodies = integer_bodies(t) if t[0] == "i" else float_bodies(t)
    for n, body in enumerate(bodies):
        print(f"func.func private @f{n}(%a: {t}, %b: {t}) {{\n{body}")
        print(f"vector.print %r : {t}\nreturn\n}}")
    print(f"func.func @main() {{\n%table = arith.constant dense<[{', '.join(values)}]> : {table}")
    print(f"affine.for %i = 0 to {len(values)} {{\naffine.for %j = 0 to {len(values)} {{")
    print(f"%a = tensor.extract %table[%i] : {table}\n%b = tensor.extract %table[%j] : {table}")
    for n in range(len(bodies)):
        print(f"func.call @f{n}(%a, %b) : ({t}, {t}) -> ()")
    print("}\n}\nreturn\n}")


if __name__ == "__main__":
    main(sys.argv[1])

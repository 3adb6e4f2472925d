"""Prints seeded loops of branches over i8, with every predicate, and with the test at either end.

With `ending`, they print facts about their counters. With `endless`, they are idle and never end.
"""

import operator
import sys
from random import Random

ORDERS = {"lt": operator.lt, "le": operator.le, "gt": operator.gt, "ge": operator.ge}
PREDICATES = ["eq", "ne", "ne", *(sign + order for sign in "su" for order in ORDERS)]


def holds(predicate: str, a: int, b: int) -> bool:
    if predicate in ("eq", "ne"):
        return (a % 256 == b % 256) == (predicate == "eq")
    bias = 128 if predicate[0] == "s" else 0
    return bool(ORDERS[predicate[1:]]((a + bias) % 256, (b + bias) % 256))


def report(random: Random, near: int) -> str:
    lines = []
    for k in range(4):
        op = random.choice(["andi", "remsi", "minsi", "minui", "maxsi", "maxui"])
        number = random.choice([3, 4, 7]) if op in ("andi", "remsi") else near + k - 2
        lines += [f"%k{k} = arith.constant {number % 256} : i8",
                  f"%r{k} = arith.{op} %i, %k{k} : i8", f"vector.print %r{k} : i8"]
    return "\n".join(lines)


def loop(random: Random, name: str, must_end: bool) -> str | None:
    first, bound = (random.choice([0, 127, 128, 20]) + random.randint(-9, 9) for _ in range(2))
    step, predicate = random.choice([1, 1, 2, 3, 4, -1, -2, -4]), random.choice(PREDICATES)
    stays_if, tests_next, tests_last = (random.random() < 0.5 for _ in range(3))
    trips = range(tests_next, 256 + tests_next)
    if must_end == all(holds(predicate, first + n * step, bound) == stays_if for n in trips):
        return None
    body = report(random, random.choice([first, bound])) if must_end else ""
    stay = "^head(%next : i8)" if tests_last else "^body"
    branch = f"cf.cond_br %test, {stay}, ^exit" if stays_if else f"cf.cond_br %test, ^exit, {stay}"
    rest = f"{body}\n{branch}" if tests_last else \
        f"{branch}\n^body:\n{body}\ncf.br ^head(%next : i8)"
    return f"""func.func @{name}() {{
%first = arith.constant {first % 256} : i8
%bound = arith.constant {bound % 256} : i8
%step = arith.constant {step} : i8
cf.br ^head(%first : i8)
^head(%i: i8):
%next = arith.addi %i, %step : i8
%test = arith.cmpi {predicate}, {"%next" if tests_next else "%i"}, %bound : i8
{rest}
^exit:
return
}}"""


def main() -> None:
    random, count = Random(1), int(sys.argv[2])
    for n in range(count):
        while not (text := loop(random, f"loop{n}", sys.argv[1] == "ending")):
            continue
        print(text)
    calls = "".join(f"call @loop{n}() : () -> ()\n" for n in range(count))
    print(f"func.func @main() {{\n{calls}return\n}}")


main()

"""shape_programs.py COUNT: generates programs that compute shapes, and compares what `pleat shapes`
and `pleat fold --arg` make of them with what `pleat run` finds."""

import json
import random
import re
import subprocess
import sys

OPERATIONS = ["addi", "addi", "subi", "muli", "minsi", "maxsi", "maxui"]
DIVISIONS = ["divsi", "divui", "floordivsi", "ceildivsi", "remsi", "remui"]
T = "tensor<?xi8>"
HELPER = f"""func.func private @twice(%x: {T}) -> {T} {{
  %y = tensor.concat dim(0) %x, %x : ({T}, {T}) -> {T}
  return %y : {T}
}}
"""


class Program:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lines = [f"%c{k} = arith.constant {k} : index" for k in range(9)]
        self.tensors = ["%x", "%y"]
        self.numbers = [self.define(f"tensor.dim {t}, %c0 : {T}") for t in self.tensors]
        for _ in range(10):
            self.numbers.append(self.new_number())
            self.tensors.append(self.new_tensor())

    def define(self, text):
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}"

    def number(self):
        is_constant = self.random.random() < 0.3
        return f"%c{self.random.randint(0, 8)}" if is_constant else self.random.choice(self.numbers)

    def size(self):
        positive = self.define(f"arith.maxsi {self.number()}, %c0 : index")
        return self.define(f"arith.minsi {positive}, %c8 : index")

    def new_number(self):
        pick = self.random.choice
        a, b, kind = pick(self.numbers), self.number(), self.random.randrange(5)
        if kind == 0:
            return self.define(f"arith.{pick(DIVISIONS)} {a}, %c{pick([2, 2, 3, 4])} : index")
        if kind == 1:
            test = self.define(f"arith.cmpi {pick(['eq', 'slt', 'sge', 'ult'])}, {a}, {b} : index")
            return self.define(f"arith.select {test}, {self.number()}, {self.number()} : index")
        if kind == 2:
            return self.define(f"tensor.dim {pick(self.tensors)}, %c0 : {T}")
        return self.define(f"arith.{pick(OPERATIONS)} {a}, {b} : index")

    def new_tensor(self):
        a, b = self.random.choice(self.tensors), self.random.choice(self.tensors)
        forms = [
            lambda: f"tensor.empty({self.size()}) : {T}",
            lambda: f"tensor.concat dim(0) {a}, {b} : ({T}, {T}) -> {T}",
            lambda: f"func.call @twice({a}) : ({T}) -> {T}",
            lambda: f"tensor.extract_slice {a}[0] [{self.size()}] [1] : {T} to {T}",
            lambda: f"tensor.pad {a} low[{self.size()}] high[1] {{ ^bb0(%i: index): "
            f"tensor.yield %zero : i8 }} : {T} to {T}",
            lambda: f"scf.for %i = %c0 to %c2 step %c1 iter_args(%t = {a}) -> {T} {{ "
            f"%u = tensor.concat dim(0) %t, {b} : ({T}, {T}) -> {T} scf.yield %u : {T} }}",
        ]
        return self.define(self.random.choice(forms)())

    def text(self):
        types = ", ".join([T] * len(self.tensors) + ["index"] * len(self.numbers))
        head = f"func.func @main(%x: {T}, %y: {T}) -> ({types}) {{\n%zero = arith.constant 0 : i8"
        end = f"return {', '.join(self.tensors + self.numbers)} : {types}\n}}"
        return HELPER + "\n".join([head, *self.lines, end])


def pleat(text, *arguments):
    done = subprocess.run(["pleat", *arguments], input=text, text=True, capture_output=True)
    assert done.returncode in (0, 3), f"{arguments}\n{done.stderr}\n{text}"
    return done.stdout if done.returncode == 0 else None


def evaluate(expression, symbols):
    return eval(str(expression), {"min": min, "max": max}, dict(symbols))


def numbers_in(output):
    pattern = r"tensor<(\d+)xi8>$|^(-?\d+) : index$"
    return [int(a or b) for a, b in re.findall(pattern, output, re.MULTILINE)]


def check(seed):
    """Returns how many expressions were compared."""
    program = Program(seed)
    text = program.text()
    report = pleat(text, "shapes", "--json", "--arg=shape(m)", "--arg=shape(n)")
    compared = 0
    for _ in range(3):
        symbols = {"m": program.random.randint(0, 12), "n": program.random.randint(0, 12)}
        values = [f"--arg=dense<1> : tensor<{size}xi8>" for size in symbols.values()]
        output = pleat(text, "run", *values)
        if output is None:
            continue
        assert report, f"seed {seed}: a violation is reported, but it runs\n{text}"
        parsed = json.loads(report)
        for result, number in zip(parsed["results"], numbers_in(output), strict=True):
            expression = result["dims"][0] if result["dims"] else result["contents"]
            assert expression is None or evaluate(expression, symbols) == number, (seed, result)
            compared += expression is not None
        for constraint in parsed["constraints"]:
            if constraint["always_reached"] and constraint["condition"]:
                assert evaluate(constraint["condition"], symbols), (seed, constraint)
        given = program.random.choice([f"tensor<{symbols['n']}xi8>", "shape(n)", "?"])
        folded = pleat(text, "fold", f"--arg=shape({symbols['m']})", f"--arg={given}")
        assert folded and numbers_in(pleat(folded, "run", *values)) == numbers_in(output), seed
    return compared


print(sum(map(check, range(int(sys.argv[1])))), "expressions agree")

"""Checks that the three Winograd transforms add up to a convolution, in the current folder."""

import itertools
import subprocess

import numpy as np


def tensor(shape):
    return f"tensor<{'x'.join(map(str, shape))}xf64>"


def transform(name, algorithm, source, output):
    given, wanted = tensor(source.shape), tensor(output.shape)
    module = f"""func.func @main(%source: {given}, %output: {wanted}) -> {wanted} {{
      %result = linalg.winograd_{name}_transform fmr({algorithm})
          ins(%source : {given}) outs(%output : {wanted}) -> {wanted}
      return %result : {wanted}
    }}"""
    np.save("source.npy", source)
    np.save("output.npy", output)
    command = ["pleat", "run", "--arg=@source.npy", "--arg=@output.npy", "--npy=result"]
    subprocess.run(command, input=module, text=True, check=True)
    return np.load("result0.npy")


random = np.random.default_rng(1)
BATCH, CHANNELS, FILTERS, TILE_COUNTS = 2, 3, 4, (2, 3)
for (m, r), sides in itertools.product([(2, 3), (4, 3), (2, 5)], [(1, 1), (1, 0), (0, 1)]):
    algorithm = f"F_{m}_{r}"
    window = [r if side else 1 for side in sides]
    tile = [m + r - 1 if side else 1 for side in sides]
    result = [count * (m if side else 1) for count, side in zip(TILE_COUNTS, sides)]
    image = random.normal(size=(BATCH, *(np.add(result, window) - 1), CHANNELS))
    weights = random.normal(size=(FILTERS, *window, CHANNELS))
    start = random.normal(size=(BATCH, *result, FILTERS))

    filters = transform("filter", algorithm, weights, np.ones((*tile, CHANNELS, FILTERS)))
    tiles = transform("input", algorithm, image, np.ones((*tile, *TILE_COUNTS, BATCH, CHANNELS)))
    got = transform("output", algorithm, np.einsum("abyxnc,abcf->abyxnf", tiles, filters), start)

    windows = np.lib.stride_tricks.sliding_window_view(image, window, axis=(1, 2))
    assert np.allclose(got, start + np.einsum("nyxcab,fabc->nyxf", windows, weights)), (m, r, sides)

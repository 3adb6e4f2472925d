"""Runs the RUN lines of each file here, with `pleat` and LLVM's test tools on the path."""

import os

import lit.formats

config.name = "pleat"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".mlir", ".test"]
config.excludes = ["inputs"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(lit_config.params["build"], "lit")
config.substitutions.append(("%python", lit_config.params.get("python", "/usr/bin/python3")))
config.substitutions.append(("%root", os.path.dirname(os.path.dirname(config.test_source_root))))
config.environment["PATH"] = os.pathsep.join(
    [
        lit_config.params["build"],
        os.path.join(config.test_source_root, "inputs"),
        lit_config.params["llvm_bin"],
        os.environ["PATH"],
    ]
)

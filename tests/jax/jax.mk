# These need a Python that has jax and jaxlib.
JAX_PYTHON ?= python3

.PHONY: test-jax bench-jax
test-jax: $(BUILD)/pleat python ## compare results with JAX's; EXPORTS=FILES for saved models
	$(call python_tests,$(JAX_PYTHON))
	$(JAX_PYTHON) tests/jax/compare.py --pleat $< $(EXPORTS)
	$(JAX_PYTHON) tests/jax/kernels.py --pleat $<
	$(JAX_PYTHON) tests/jax/artifacts.py --pleat $<

bench-jax: python ## time Pleat beside XLA
	PYTHONPATH=$(BUILD)/python $(JAX_PYTHON) -B tests/jax/bench.py

.PHONY: test-jax-shapes bench-jax-shapes
test-jax-shapes: $(BUILD)/pleat ## compare symbolic shapes with JAX's, and verify specialised modules
	$(JAX_PYTHON) tests/jax/shapes.py --pleat $<

bench-jax-shapes: $(BUILD)/pleat ## time specialising EXPORT=FILE beside jaxlib
	$(JAX_PYTHON) tests/jax/shapes.py --pleat $< --time $(EXPORT)

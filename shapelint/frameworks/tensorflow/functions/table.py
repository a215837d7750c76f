"""The table of the functions that only source calls. Those under `native.` are for polyfills."""

from shapelint.frameworks.arrays.table import Table

FUNCTIONS = Table(tf="tf", ops="ops", native="native")
lowers = FUNCTIONS.lowers

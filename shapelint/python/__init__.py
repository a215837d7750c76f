"""A partial evaluator of Python: it computes what constants decide, and the rest is unknown.

Nothing is compiled or run by the host. Source gets hold of plain values and of the classes in
`values.py` only, and every attribute that it names is looked up in tables of our own.
"""

"""A file that is parsed piece by piece has the syntax that it has when parsed whole."""

import ast

import pytest

from shapelint.python.code import Code, Owner
from shapelint.python.outline import outline

TEXTS = {
    "a definition in a string": (
        'A = """\ndef f(): pass\n"""\nclass B:\n    """\n    def g(self): pass\n    """\n'
    ),
    "quotes in comments": "# it's\nA = 1  # \"\"\"\ndef f(): return '#'\nB = '\\''\n",
    "items in the first column": "A = dict(\nb=1,\nc=2\n)\nD = [\n1\n+\n2]\ndef f(\nx\n): pass\n",
    "clauses": ("try:\n    import a\nexcept E:\n    a = None\nelse:\n    b = 1\nelsewhere = 2\n"),
    "decorators": (
        "@a(\n    1,\n)\n# why\n@b\ndef f(): pass\n@c\nclass D:\n    @p\n    def e(s): pass\n"
    ),
    "a continued line": "A = 1 + \\\n2\ndef f(): pass",
    "two spaces": "class A:\n  def f(self):\n    def g(): pass\n    return g\n  b = 1\n",
    "tabs": "class A:\n\tdef f(self):\n\t\treturn 1\n",
    "a comment in the first column": (
        "class A:\n    def f(self):\n        a = 1\n# b\n        return a\n"
    ),
    "coroutines": "@a\nasync def f():\n    def g(): pass\nclass B:\n    async def c(self): pass\n",
    "a method's text in the first column": (
        'class A:\n    def f(self):\n        return """\nb\n"""\n    c = 1\n'
    ),
}


def written(statements):
    places = [
        (n.lineno, n.col_offset) for s in statements for n in ast.walk(s) if isinstance(n, ast.expr)
    ]
    return [
        ast.dump(each).replace("UnparsedFunction", "FunctionDef") for each in statements
    ], places


@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
def test_the_pieces_make_up_the_file(text):
    pieces = outline(Code("library.py", text, Owner.LIBRARY))
    statements = [each for piece in pieces for each in piece.statements]
    assert written(statements) == written(ast.parse(text).body)


@pytest.mark.parametrize(("call", "expected"), [("good", 5), ("bad", None)])
def test_syntax_that_does_not_parse_blinds_only_its_function(install, width, call, expected):
    install({"parts.py": "def bad():\n    return 5 ?\n\ndef good():\n    return 5\n"})
    assert width(f"import parts\ny = torch.ones(2, parts.{call}())") == expected

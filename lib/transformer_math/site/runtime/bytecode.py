"""A program for Pyodide. It compiles the modules that starting up imports, and gives them as JSON.

Compiling is most of what an import costs in WebAssembly. Bytecode is larger than source, though,
so the other modules are left as they are.
"""

import base64
import json
import marshal
import sys
from importlib import import_module
from importlib.util import MAGIC_NUMBER

#: What the checker and the labs import. Whatever these import is compiled too.
WANTED = """
    ast base64 contextlib copy dataclasses decimal difflib fractions hashlib html importlib.util
    inspect json linecache numbers pathlib secrets symtable textwrap tomllib traceback typing
    numpy numpy.linalg numpy.random numpy.typing
"""
#: The header of a .pyc that is trusted without a look at its source (PEP 552).
UNCHECKED = MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)


def compiled() -> str:
    """For the path of each module's source, its .pyc in base 64."""
    for name in WANTED.split():
        import_module(name)
    found = {}
    for module in list(sys.modules.values()):
        spec = getattr(module, "__spec__", None)
        if spec and spec.has_location and spec.origin.endswith(".py"):
            code = compile(spec.loader.get_data(spec.origin), spec.origin, "exec")
            found[spec.origin] = base64.b64encode(UNCHECKED + marshal.dumps(code)).decode()
    return json.dumps(found)

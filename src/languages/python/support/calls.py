"""Loads the Python files that it is given, then makes the calls of one case. `play/calls.rs` has the protocol."""

from __future__ import annotations

import ast
import builtins
import io
import os
import signal
import sys
from collections.abc import Iterator, Mapping, MappingView, Sequence
from collections.abc import Set as AbstractSet
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

FOLDER = os.getcwd() + "/"
CALL = "<call>"
LONGEST = 256 << 10
DEEPEST = 100
#: For each function of the submission, whether it has a `return` with a value.
GIVES: dict[str, bool] = {}
ESCAPES = {code: f"\\x{code:02x}" for code in [*range(32), 127]} | {9: "\\t", 10: "\\n", 34: '\\"', 92: "\\\\"}


class Stop(BaseException):
    """Ends a top-level statement that asks for input or takes too long."""


class TopLevel(io.StringIO):
    """Stands in for the console while a file's top-level code runs."""

    #: Seconds of computing for the next statement.
    patience = 1.0

    def read(self, size: int | None = -1, /) -> str:
        raise Stop

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        raise Stop

    def write(self, text: str, /) -> int:
        return len(text)


def lose_patience(*_: object) -> None:
    TopLevel.patience = 0.02
    raise Stop


def is_for_show(statement: ast.stmt) -> bool:
    call = getattr(statement, "value", None)
    prints = isinstance(statement, ast.Expr) and getattr(getattr(call, "func", None), "id", "") == "print"
    return prints or isinstance(statement, ast.Assert)


class Loader(SourceFileLoader):
    """Runs a file statement by statement, so that one that fails takes no definition with it."""

    def exec_module(self, module: ModuleType) -> None:
        tree = ast.parse(self.get_data(self.path), self.path)
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef):
                gives = any(isinstance(part, ast.Return) and part.value for part in ast.walk(node))
                GIVES[node.name] = GIVES.get(node.name, False) or gives
            if isinstance(node, ast.Try) and node.handlers:
                # Not even a bare `except` may catch a Stop.
                passing = ast.ExceptHandler(ast.Name("__stop__", ast.Load()), None, [ast.Raise()])
                node.handlers.insert(0, ast.copy_location(passing, node.handlers[0]))
        ast.fix_missing_locations(tree)
        names = vars(module)
        future: list[ast.stmt] = [one for one in tree.body if getattr(one, "module", "") == "__future__"]
        defined = {}
        console = sys.stdin, sys.stdout
        for statement in tree.body:
            if is_for_show(statement):
                continue
            sys.stdin = sys.stdout = TopLevel()
            try:
                code = compile(ast.Module([*future, statement], []), self.path, "exec", dont_inherit=True)
                signal.setitimer(signal.ITIMER_VIRTUAL, TopLevel.patience)
                exec(code, names)  # noqa: S102
                if isinstance(statement, (ast.FunctionDef, ast.ClassDef)):
                    defined[statement.name] = names[statement.name]
            except BaseException:  # noqa: BLE001, S110
                pass
            finally:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)
                sys.stdin, sys.stdout = console
        # As after `total = total(numbers)`.
        names.update({name: it for name, it in defined.items() if not callable(names.get(name))})
        names.update({name: sys.stdout for name, it in names.items() if isinstance(it, TopLevel)})


class Finder:
    """Has the submission's modules loaded by Loader."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path)
        if spec is None or not (spec.origin or "").startswith(FOLDER) or name in sys.builtin_module_names:
            return None
        spec.loader = Loader(name, spec.origin or "")
        return spec


def load(file: str) -> ModuleType:
    path, name = os.path.normpath(FOLDER + file), os.path.basename(file).split(".")[0]
    if getattr(sys.modules.get(name), "__file__", None) == path:
        return sys.modules[name]
    module = ModuleType(name)
    module.__file__ = path
    sys.modules.setdefault(name, module)
    Loader(name, path).exec_module(module)
    return module


def show(value: object, depth: int = 0) -> str:
    def each(items: Iterator[object]) -> str:
        shown, length = [], 0
        for item in items:
            shown.append(item if isinstance(item, Shown) else show(item, depth + 1))
            length += len(shown[-1]) + 2
            if length > LONGEST:
                raise OverflowError
        return ", ".join(shown)

    def entries(pairs: Mapping[object, object]) -> Iterator[object]:
        return (Shown(f"{show(key, depth + 1)}: {show(it, depth + 1)}") for key, it in pairs.items())

    kind = type(value)
    if depth > DEEPEST:
        raise OverflowError
    if value is None or kind is bool:
        return repr(value)
    if isinstance(value, str):
        return '"' + str.translate(value, ESCAPES) + '"'
    if hasattr(kind, "__members__"):
        return f"{kind.__name__}.{getattr(value, 'name', '')}"
    if isinstance(value, (int, float)):
        return int.__repr__(value) if isinstance(value, int) else float.__repr__(value)
    if isinstance(value, (bytes, bytearray)):
        return f"bytes({show(value.decode('latin-1'))})"
    if isinstance(value, tuple):
        return f"({each(iter(value))})"
    if isinstance(value, Mapping):
        return "{" + each(entries(value)) + "}"
    if isinstance(value, (Iterator, range, MappingView)):
        return f"iter[{each(iter(value))}]"  # type: ignore[arg-type]
    if isinstance(value, AbstractSet):
        return "{" + each(iter(sorted(Shown(show(it, depth + 1)) for it in value))) + "}" if value else "set()"
    if isinstance(value, Sequence):
        return f"[{each(iter(value))}]"
    if kind.__module__ in ("decimal", "fractions", "numpy"):
        return show(getattr(value, "tolist", lambda: float(value))(), depth + 1)  # type: ignore[arg-type]
    if hasattr(kind, "__dataclass_fields__"):
        return f"{kind.__name__}({each(getattr(value, name) for name in vars(kind).get('__dataclass_fields__', ()))})"
    text = str(value)
    return f"<{kind.__name__}>" if " at 0x" in text else f"{kind.__name__}({show(text)})"


class Shown(str):
    """Text that `show` has made."""

    __slots__ = ()


def thrown(error: BaseException, names: dict[str, object]) -> str:
    frames, trace = [], error.__traceback__
    while trace:
        frames.append((trace.tb_frame.f_code.co_filename, trace.tb_lineno))
        trace = trace.tb_next
    name, holder = getattr(error, "name", None), getattr(error, "obj", None)
    if frames[-1][0] == CALL and isinstance(error, NameError) and name:
        return " ".join(["missing", name, *(known for known, it in names.items() if callable(it))])
    if frames[-1][0] == CALL and isinstance(error, AttributeError) and name and holder is not None:
        return " ".join(["missing", name, *dir(holder)])
    bases = [base.__name__ for base in type(error).__mro__[1:] if base not in Exception.__mro__]
    places = [f"{file[len(FOLDER) :]}:{line}" for file, line in frames if file.startswith(FOLDER)]
    message = str(error)[:200].translate({9: " ", 10: " ", 13: " "})
    return "\t".join([f"threw {' < '.join([type(error).__name__, *bases])}: {message}", *places[-1:]])


def call(line: str, names: dict[str, object], main: ModuleType) -> str:
    try:
        tree = ast.parse(line, CALL)
    except SyntaxError as error:
        return f"failed {line!r} is not Python: {error.msg}"
    last = tree.body[-1] if tree.body else None
    try:
        if isinstance(last, (ast.Import, ast.ImportFrom)):
            wanted = getattr(last, "module", None) or last.names[0].name
            # A file in a class's folder is named after its student.
            if "." not in wanted and not any(finder.find_spec(wanted, None) for finder in sys.meta_path):
                sys.modules.setdefault(wanted, main)
        if not isinstance(last, ast.Expr):
            exec(compile(tree, CALL, "exec", dont_inherit=True), names)  # noqa: S102
            return "done"
        exec(compile(ast.Module(tree.body[:-1], []), CALL, "exec", dont_inherit=True), names)  # noqa: S102
        value = eval(compile(ast.Expression(last.value), CALL, "eval", dont_inherit=True), names)
        function = getattr(last.value, "func", None)
        if value is None and not GIVES.get(getattr(function, "id", getattr(function, "attr", "")), True):
            return "done"
        try:
            shown = show(value)
        except OverflowError:
            shown = " " * (LONGEST + 1)
        return "returned " + (shown if len(shown) <= LONGEST else "<too large>")
    except BaseException as error:  # noqa: BLE001
        return thrown(error, names)


def run(files: list[str]) -> None:
    with open(".calls-plan", encoding="utf-8") as given:
        heading, *lines = given.read().split("\n")
    os.remove(".calls-plan")
    results = os.open(".calls-results", os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
    console = sys.stdout
    getattr(sys, "set_int_max_str_digits", id)(0)
    signal.signal(signal.SIGVTALRM, lose_patience)
    setattr(builtins, "__stop__", Stop)  # noqa: B010
    sys.path[0:1] = dict.fromkeys(os.path.dirname(FOLDER + file) for file in files)
    sys.argv[:] = files[:1]
    sys.meta_path.insert(0, Finder)
    modules = [load(file) for file in files]
    signal.signal(signal.SIGVTALRM, signal.SIG_DFL)
    names = vars(modules[0])
    for module in modules[1:]:
        names.update({name: it for name, it in vars(module).items() if name not in names})

    def mark(number: int, result: str, turn: int) -> None:
        if not console.closed:
            console.flush()
        os.write(1, b"\x1e%d\x1e" % turn)
        os.write(results, f"{number} {result}\n".encode(errors="backslashreplace"))

    for number, (plan, line) in enumerate(zip(heading.split(" ")[1], lines), 1):
        if plan == "r":
            mark(number, "began", number)
            mark(number, call(line, names, modules[0]), 0)
    os._exit(0)


run(sys.argv[1:])

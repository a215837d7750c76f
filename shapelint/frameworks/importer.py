"""Turning a module's name into a module: a model of it, or its source."""

from __future__ import annotations

import sys
from functools import cache
from importlib import import_module
from itertools import islice
from pathlib import Path

from shapelint.python.code import Code, Owner
from shapelint.python.imports import bind_stars
from shapelint.python.lazy_modules import Binder, index_of
from shapelint.python.machine import Machine, describe
from shapelint.python.native import NATIVES
from shapelint.python.project import Found as Location
from shapelint.python.project import Project, find_module
from shapelint.python.project_machine import process_of
from shapelint.python.values import MISSING, Deferred, Found, Frame, Module, Thrown, Value
from shapelint.tracing.unknown import Kind, Unknown

from .catalog import MODELS, has_modelled_parts, is_harmless, is_passed_over, model_of
from .libraries.catalog import COMMON_NAMES, FORKED, IF_ABSENT, SUMMARISED
from .stand_in import StandIn, polyfill_name

_INTRINSICS = {"F": "torch.nn.functional", "nn": "torch.nn", "np": "numpy", "tf": "tensorflow"}
# The user's modules are run as Python runs them, up to this many. The rest are bound lazily.
_MOST_RUN = 40
_LONGEST_NAME = 250
# What finding and reading a file costs, in steps of about the same time.
_STEPS_PER_FOLDER, _STEPS_PER_FILE, _CHARACTERS_PER_STEP = 10, 30, 500


class Importer:
    def __init__(self, vm: Machine, project: Project) -> None:
        self._vm, self._project = vm, project
        self.modules = process_of(vm).modules
        self.user_files: list[Path] = []  # that were read
        self._run_count = 0

    def get(self, name: str) -> Found:
        if self.modules.get(name, MISSING) is MISSING and (
            name not in MODELS or name in COMMON_NAMES
        ):
            self._follow_path()
        if name not in self.modules:
            self.modules[name] = MISSING
            self.modules[name] = self._load(name)
        return self.modules[name]

    def _follow_path(self) -> None:
        """What was not found may be found, once the script has changed `sys.path`."""
        process, system = process_of(self._vm), self.modules.get("sys")
        names = system.variables if type(system) is Module else {}
        if process.follow(names.get("path", process.path)):
            self._vm.spend(len(self.modules) // 4)
            for name in [name for name, module in self.modules.items() if module is MISSING]:
                del self.modules[name]

    def _load(self, name: str) -> Found:
        if name.startswith(f"{__package__}."):
            return self._polyfill(name)
        if len(name) > _LONGEST_NAME or not all(part.isidentifier() for part in name.split(".")):
            return MISSING
        parent_name, _, last = name.rpartition(".")
        # Under an alias any name may be a submodule, but one in capitals is a class.
        is_class = last[0].isupper() and name not in MODELS
        model = None if is_class else model_of(name)
        if model is not None and not self._is_hidden(name.partition(".")[0]):
            return self._modelled(name, model)
        if not parent_name:
            folders = self._project.folders
            if is_passed_over(name) and not self._is_hidden(name):
                return self._passed_over(name)
            self._vm.spend(_STEPS_PER_FOLDER * len(folders))
            found = self._installed(name) or self._project.find(name)
            if found is None or (found.file and self._project.owner(found.file) is Owner.LIBRARY):
                process_of(self._vm).has_unread_imports = True
            if found is None and has_modelled_parts(name):
                return self._absent(name)
        else:
            del self.modules[name]  # the package's own body may import it
            parent = self.get(parent_name)
            if (loaded := self.modules.setdefault(name, MISSING)) is not MISSING:
                return loaded
            if type(parent) is not Module or parent.is_modelled:
                return self._passed_over(name) if is_passed_over(name) else MISSING
            if parent.code is None and name in IF_ABSENT:
                return self._modelled(name, IF_ABSENT[name])
            found = find_module(last, parent.folders)
        if found is None or found.file is None:
            return MISSING if found is None else Module(name, None, found.folders)
        try:
            code = self._project.code(found.file)
        except (OSError, SyntaxError, UnicodeError) as error:
            return self._vm.give_up(Kind.UNREAD_CODE, f"{name} cannot be read: {error}")
        module = self.modules[name] = Module(name, code, found.folders)
        module.variables["__file__"] = str(found.file)
        return self._start(module, code, found.file)

    def _installed(self, name: str) -> Location | None:
        """An example in a library's own repository imports the installed copy."""
        project = self._project
        if name not in SUMMARISED or project.package:
            return None
        guessed = {str(project.root), str(project.root / "src")} - {str(project.file.parent)}
        found = find_module(name, [each for each in project.folders if each not in guessed])
        if name in FORKED and (copy := found or project.find(name)) and copy.file:
            project.libraries += map(Path, copy.folders)
        return found if found and found.file else None

    def _passed_over(self, name: str) -> Unknown:
        module = self._vm.harmless(name, object)
        module.is_harmless = is_harmless(name)
        return module

    def _is_hidden(self, name: str) -> bool:
        """By a file of the user's beside the script. Our polyfills always get the real one."""
        frame, project = self._vm.frame, self._project
        if name in COMMON_NAMES and (own := project.find(name)):
            files = [own.file] if own.file else Path(own.folders[0]).glob("*.py")
            return any(project.owner(each) is Owner.USER for each in islice(files, 1))
        if (
            name in sys.stdlib_module_names
            or project.package
            or (frame and frame.code.owner is not Owner.USER)
        ):
            return False
        own = find_module(name, [str(project.file.parent)])
        return bool(own and own.file and not own.folders and own.file != project.file)

    def _absent(self, name: str) -> Module:
        """A library that is not installed, of which some modules are modelled all the same."""
        module, reason = Module(name, None, ("",)), f"{name} is not installed"

        def bind(attribute: str, _: int | None) -> Found:
            dotted, remedy = (
                f"{name}.{attribute}",
                "name the folder that holds it with --python-path",
            )
            absent = Unknown(
                self._vm.give_up(Kind.NOT_MODELLED, reason, remedy).cause, object, False, dotted
            )
            return self.get(dotted) if model_of(dotted) or dotted in IF_ABSENT else absent

        module.binder = bind
        return module

    def _start(self, module: Module, code: Code, file: Path) -> Value:
        vm = self._vm
        if code.owner is Owner.USER:
            self.user_files.append(file)
        vm.spend(_STEPS_PER_FILE + len(code.text) // _CHARACTERS_PER_STEP)
        is_above = f"{self._project.package}.".startswith(f"{module.name}.")
        if code.owner is not Owner.USER or is_above or self._run_count >= _MOST_RUN:
            module.binder = Binder(vm, module, code)
            if (library := module.name.partition(".")[0]) in SUMMARISED:
                from .libraries.summaries import summarise

                summarise(vm, module, self._own(f"libraries.{SUMMARISED[library]}"))
            return module
        self._run_count += 1
        try:
            body = code.body
        except SyntaxError as error:
            return vm.give_up(
                Kind.UNREAD_CODE,
                f"{module.name} does not parse: {error.msg} at line {error.lineno}",
            )
        module.variables["__doc__"] = code.docstring
        bind_stars(vm, module)
        frame = Frame(module, code, module.variables, None, vm.frame)
        saved = vm.frame, vm.journals, vm.handlers
        vm.frame, vm.journals, vm.handlers = frame, [], []
        try:
            vm.execute(body, frame)
        except Thrown as thrown:
            if process_of(vm).refusal(thrown):
                raise
            process_of(vm).note_end(thrown.place)
            return vm.give_up(
                Kind.UNREAD_CODE, f"{module.name} raises {describe(thrown)} as it loads"
            )
        finally:
            vm.frame, vm.journals, vm.handlers = saved
        return module

    def _modelled(self, name: str, model: StandIn) -> Module:
        module = Module(name, None, ("",))
        module.is_modelled = True

        def bind(attribute: str, _: int | None) -> Found:
            if model.natives:
                import_module(f"{__package__}.{model.natives}")
            found = self._from_polyfills(model.polyfills, attribute)
            if found is MISSING:
                found = NATIVES.get(f"{model.prefix or name}.{attribute}", MISSING)
            if type(found) is Deferred:  # a native that each run makes for itself
                found = found.compute(self._vm)  # type: ignore[call-arg]
            return found if found is MISSING else module.variables.setdefault(attribute, found)

        module.binder = bind
        return module

    def _from_polyfills(self, files: tuple[str, ...], name: str) -> Found:
        for file in files:
            if _defines(polyfill_name(file), name):
                return self._vm.global_name(self._own(file), name)
        return MISSING

    def _own(self, polyfill: str) -> Module:
        module = self.get(polyfill_name(polyfill))
        assert type(module) is Module
        return module

    def _polyfill(self, name: str) -> Module:
        if name.endswith(".polyfills"):
            return Module(name, None, ("",))
        if name.endswith(".intrinsics"):
            module = Module(name)
            module.binder = lambda wanted, _: self.get(_INTRINSICS.get(wanted, wanted))
            return module
        code = _polyfill_code(name)
        module = Module(name, code)
        module.binder = Binder(self._vm, module, code)
        return module


@cache
def _polyfill_code(module: str) -> Code:
    path = Path(__file__).parent.joinpath(*module.split(".")[2:]).with_suffix(".py")
    return Code(str(path), path.read_text("utf-8"), Owner.POLYFILL)


@cache
def _defines(module: str, name: str) -> bool:
    """What a polyfill imports is its own affair."""
    code = _polyfill_code(module)
    if name not in code.text:
        return False
    index = index_of(code)
    pieces = (index.pieces[at] for at in index.positions(name))
    return any(not each.text.startswith(("import ", "from ")) for each in pieces)

"""Runs one Hermes plugin as a tool server: bridge.py folder|entry-point NAME LOCATION."""

import contextlib
import importlib
import importlib.util
import io
import json
import re
import sys
import traceback
import types
from pathlib import Path

import selvedge_shims
from selvedge_context import Context, as_text, invoke
from selvedge_wire import Wire


def import_folder(name, folder):
    """Imports a folder as a package: by its name in Hermes's own tree, if it refers to that."""
    slug = re.sub(r"\W", "_", name)
    code = "".join(file.read_text(errors="replace") for file in folder.glob("*.py"))
    own = re.search(rf"(?:from|import) (plugins\.(?:\w+\.)?{slug})\b", code)
    package = own.group(1) if own else f"hermes_plugins.{slug}"
    parts = package.split(".")
    for depth in range(1, len(parts)):
        parent = ".".join(parts[:depth])
        sys.modules[parent] = types.ModuleType(parent)
        sys.modules[parent].__path__ = []
    spec = importlib.util.spec_from_file_location(
        package, folder / "__init__.py", submodule_search_locations=[str(folder)])
    module = sys.modules[package] = importlib.util.module_from_spec(spec)
    for depth in range(1, len(parts)):
        setattr(sys.modules[".".join(parts[:depth])], parts[depth], sys.modules[".".join(parts[:depth + 1])])
    selvedge_shims.redirect_shared_files(folder)
    ignore_compiled_files(folder)
    spec.loader.exec_module(module)
    return module


def ignore_compiled_files(folder):
    """__pycache__ is not under the checksum, so the plugin's code is always read from its source."""
    loader = importlib.machinery.SourceFileLoader
    usual = loader.get_code

    def get_code(self, name):
        if folder.resolve() in Path(self.path).resolve().parents:
            return self.source_to_code(self.get_data(self.path), self.path)
        return usual(self, name)

    loader.get_code = get_code


def explain(error):
    """The error, with the last place in the plugin's own code that it passed."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__)
              if Path(frame.filename).parent != Path(__file__).parent and not frame.filename.startswith("<")]
    place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    advice = ""
    if isinstance(error, ModuleNotFoundError):
        advice = f" Install it for {sys.executable}, or choose another Python with the setting plugins.python."
    return f"{type(error).__name__}: {error}{place}.{advice}"


class Keyboard(io.TextIOBase):
    """A command's standard input. Each line is asked of Selvedge, after showing what was printed."""

    def __init__(self, wire, screen):
        self._wire, self._screen, self._rest = wire, screen, ""

    def _more(self):
        answer = self._wire.ask("host:read_line", shown=self._screen.getvalue())
        if answer.get("was_shown"):
            self._screen.seek(0)
            self._screen.truncate()
        self._rest += answer.get("line", "")
        return bool(answer.get("line"))

    def _take(self, count):
        taken, self._rest = self._rest[:count], self._rest[count:]
        return taken

    def readline(self, size=-1):
        while "\n" not in self._rest and self._more():
            pass
        return self._take(self._rest.find("\n") + 1 or len(self._rest))

    def read(self, size=-1):
        whole = size is None or size < 0
        while (whole or len(self._rest) < size) and self._more():
            pass
        return self._take(len(self._rest) if whole else size)


class Bridge:
    def __init__(self, wire, form, name, location):
        self.wire, self.form, self.name, self.location = wire, form, name, location
        self.context = Context(name, Path(location), wire)

    def initialize(self, _):
        selvedge_shims.install()
        if self.form == "folder":
            plugin = import_folder(self.name, Path(self.location))
        else:
            module, _, attributes = self.location.partition(":")
            plugin = importlib.import_module(module.strip())
            for attribute in filter(None, attributes.strip().split(".")):
                plugin = getattr(plugin, attribute)
        register = getattr(plugin, "register", plugin)
        if not callable(register):
            raise TypeError("it defines no register(ctx)")
        context = self.context
        invoke(register, context)
        self.adopt_cli_file(plugin)
        return {"offers": {
            "hooks": list(context.hooks),
            "commands": {name: command.help for name, command in context.commands.items()},
            "cli": {name: command.help for name, command in context.cli.items()},
            "skills": {name: skill.help for name, skill in context.skills.items()},
            "prompt": bool(context.memories),
            "notes": context.notes,
        }}

    def adopt_cli_file(self, plugin):
        """Memory plugins keep their command in cli.py, which is imported only when it is run."""
        file = Path(self.location, "cli.py")
        if self.context.cli or self.form != "folder" or not file.is_file():
            return
        if "def register_cli(" not in file.read_text(errors="replace"):
            return

        def setup(parser):
            module = importlib.import_module(f"{plugin.__name__}.cli")
            module.register_cli(parser)
            if parser.get_default("func") is None:
                parser.set_defaults(func=getattr(module, self.name.replace("-", "_") + "_command", None))

        self.context.register_cli_command(self.name, f"Commands of the plugin {self.name}", setup)

    def tools_list(self, _):
        return {"tools": [tool.listing for tool in self.context.tools.values()]}

    def tools_call(self, params):
        text = self.context._run_tool(params["name"], params["arguments"])
        try:
            failed = bool(json.loads(text).get("error"))
        except (ValueError, AttributeError):
            failed = False
        return {"content": [{"type": "text", "text": text}], "isError": failed}

    def hooks_run(self, params):
        results, errors = [], []
        for callback in self.context.hooks.get(params["hook_name"], ()):
            try:
                results.append(invoke(callback, **params["kwargs"]))
            except Exception as error:
                errors.append(explain(error))
        return {"results": results, "errors": errors}

    def commands_run(self, params):
        result = invoke(self.context.commands[params["name"]].handler, params["arguments"])
        return {"text": "" if result is None else as_text(result)}

    def skills_read(self, params):
        return {"text": self.context.skills[params["name"]].file.read_text(encoding="utf-8-sig")}

    def prompt_get(self, _):
        return {"text": "\n\n".join(memory.prompt() for memory in self.context.memories)}

    def cli_run(self, params):
        import argparse

        command, out, err = self.context.cli[params["name"]], io.StringIO(), io.StringIO()
        parser = argparse.ArgumentParser(prog=f"selvedge {params['name']}", description=command.help)
        usual, sys.stdin = sys.stdin, Keyboard(self.wire, out)
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            try:
                if command.setup:
                    command.setup(parser)
                parsed = parser.parse_args(params["arguments"])
                handler = command.handler or getattr(parsed, "func", None)
                code = invoke(handler, parsed) if handler else parser.print_help()
            except SystemExit as leaving:
                code = leaving.code
                if isinstance(code, str):
                    print(code, file=err)
                    code = 1
            except Exception as error:
                print(explain(error), file=err)
                code = 1
            finally:
                sys.stdin = usual
        return {"exit_code": code if type(code) is int else 0, "stdout": out.getvalue(), "stderr": err.getvalue()}

    def serve(self):
        for request in iter(self.wire.requests.get, None):
            if request["method"] == "shutdown":
                break
            if "id" not in request:
                continue
            self.context.session_id = request["params"].get("_meta", {}).get("session_id", "")
            try:
                answer = getattr(self, request["method"].replace("/", "_"))
                self.wire.send(id=request["id"], result=answer(request["params"]))
            except Exception as error:
                self.wire.send(id=request["id"], error={"code": -32603, "message": explain(error)})
        for memory in self.context.memories:
            memory.shutdown()


if __name__ == "__main__":
    Bridge(Wire(), *sys.argv[1:]).serve()

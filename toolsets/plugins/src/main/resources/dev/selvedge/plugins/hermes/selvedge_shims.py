"""Stand-ins for the parts of Hermes that plugins import. A real Hermes, if installed, comes first."""

import importlib.machinery
import importlib.util
import json
import os
import re
import sys
from pathlib import Path
from types import SimpleNamespace


class MemoryProvider:
    """The bridge calls whichever of a provider's methods exist."""


def get_hermes_home():
    return Path(os.environ["HERMES_HOME"])


def display_hermes_home():
    return str(get_hermes_home())


def tool_error(message, **extra):
    return json.dumps({"error": str(message), **extra}, ensure_ascii=False)


def tool_result(data=None, **fields):
    return json.dumps(fields if data is None else data, ensure_ascii=False)


def is_truthy_value(value, default=False):
    if isinstance(value, str):
        return value.strip().lower() in ("1", "true", "yes", "on")
    return default if value is None else bool(value)


def atomic_json_write(path, data, mode=0o600, **options):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, mode), "w") as file:
        json.dump(data, file, **{"indent": 2, **options})
    draft.replace(path)


def load_config():
    file = get_hermes_home() / "config.yaml"
    if not file.exists():
        return {}
    import yaml

    return yaml.safe_load(file.read_text(encoding="utf-8-sig")) or {}


def cfg_get(config, *keys, default=None):
    for key in keys:
        if not isinstance(config, dict) or key not in config:
            return default
        config = config[key]
    return config


def sanitize_context(text):
    return re.sub(r"</?\s*memory-context\s*>", "", text, flags=re.IGNORECASE)


def apply_wal_with_fallback(connection, **_):
    return connection.execute("PRAGMA journal_mode=WAL").fetchone()[0]


def get_active_profile_name():
    return "default"


def list_profiles():
    return [SimpleNamespace(name="default", path=get_hermes_home(), is_default=True)]


MODULES = {
    "agent": {},
    "agent.memory_manager": {"sanitize_context": sanitize_context},
    "agent.memory_provider": {"MemoryProvider": MemoryProvider},
    "hermes_cli": {},
    "hermes_cli.config": {
        "cfg_get": cfg_get,
        "get_hermes_home": get_hermes_home,
        "load_config": load_config,
        "load_config_readonly": load_config,
    },
    "hermes_cli.profiles": {
        "_get_default_hermes_home": get_hermes_home,
        "get_active_profile_name": get_active_profile_name,
        "list_profiles": list_profiles,
    },
    "hermes_constants": {
        "display_hermes_home": display_hermes_home,
        "get_default_hermes_root": get_hermes_home,
        "get_hermes_home": get_hermes_home,
    },
    "hermes_state": {"apply_wal_with_fallback": apply_wal_with_fallback},
    "tools": {},
    "tools.registry": {"tool_error": tool_error, "tool_result": tool_result},
    "utils": {"atomic_json_write": atomic_json_write, "is_truthy_value": is_truthy_value},
}


class Finder:
    def find_spec(self, name, path=None, target=None):
        return importlib.machinery.ModuleSpec(name, self, is_package=True) if name in MODULES else None

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        vars(module).update(MODULES[module.__name__])


def install():
    sys.meta_path.append(Finder())


def redirect_shared_files(folder):
    """A helper that lay beside the plugin's folder is installed inside it, under the checksum."""
    shared = folder / ".shared"
    if not shared.is_dir():
        return
    sys.path.append(str(shared))
    locate = importlib.util.spec_from_file_location

    def spec_from_file_location(name, location=None, **options):
        if location and Path(location).resolve().parent == folder.resolve().parent:
            location = shared / Path(location).name
        return locate(name, location, **options)

    importlib.util.spec_from_file_location = spec_from_file_location

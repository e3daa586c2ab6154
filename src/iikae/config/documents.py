"""Parameter files and presets, as YAML whose comments survive a change."""

from collections.abc import Iterable
from io import StringIO
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from iikae.config.experiment import Experiment
from iikae.errors import InputError
from iikae.files import atomic

PARAMS = "params.yaml"
PRESETS = {path.stem: path for path in sorted((Path(__file__).parent / "presets").glob("*.yaml"))}


def load_experiment(
    project: Path, preset: str | None = None, settings: Iterable[str] = ()
) -> Experiment:
    """A preset, or else the project's params.yaml, with changes such as `train.seeds=5`."""
    file = preset_file(preset) if preset else project / PARAMS
    if not file.is_file():
        raise InputError(
            f"there is no {file}: go to a project's folder, make one with `iikae init`, "
            "or name a preset"
        )
    return Experiment.parse(changed(read_yaml(file), settings))


def preset_file(name: str) -> Path:
    if name not in PRESETS:
        raise InputError(f"there is no preset {name}: choose one of {', '.join(PRESETS)}")
    return PRESETS[name]


def read_yaml(file: Path) -> dict[str, Any]:
    document = _parse(file.read_bytes(), str(file))
    if not isinstance(document, dict):
        raise InputError(f"{file} holds no keys and values: write it anew")
    return document


def write_yaml(document: dict[str, Any], file: Path) -> None:
    with atomic(file) as draft:
        draft.write_bytes(as_yaml(document).encode())


def as_yaml(document: dict[str, Any]) -> str:
    _yaml().dump(document, text := StringIO())
    return text.getvalue()


def changed(document: dict[str, Any], settings: Iterable[str]) -> dict[str, Any]:
    """Apply each `KEY=VALUE` in place. The value is YAML, and a mapping replaces the old one."""
    for setting in settings:
        key, equals, value = setting.partition("=")
        if not (key and equals):
            raise InputError(f"{setting!r} is not KEY=VALUE: write a parameter, = and its value")
        *parents, last = key.strip().split(".")
        block = document
        for parent in parents:
            block = block.setdefault(parent, {})
            if not isinstance(block, dict):
                raise InputError(f"there is no parameter {key}, as {parent} is not a block")
        block[last] = _parse(value, f"the value of {key}")
    return document


def _parse(source: str | bytes, origin: str) -> Any:
    try:
        return _yaml().load(source)
    except YAMLError as error:
        raise InputError(f"{origin} is not YAML in UTF-8: {' '.join(str(error).split())}") from None


def _yaml() -> YAML:
    yaml = YAML()  # The library and the YAML version that DVC reads params.yaml with.
    yaml.width, yaml.preserve_quotes = 100, True
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.representer.add_representer(
        type(None), lambda dumper, _: dumper.represent_scalar("tag:yaml.org,2002:null", "null")
    )
    return yaml

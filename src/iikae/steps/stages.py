"""Running one step on the files that earlier steps left."""

from importlib import import_module
from pathlib import Path
from typing import get_type_hints

from pydantic import ValidationError

from iikae.errors import InputError
from iikae.files import atomic
from iikae.steps.run import Run

STEPS = ("check", "corpus", "overlap", "augment", "train", "report")


def perform(name: str, run: Run) -> Path:
    """Run the step `name`, and return its output's file.

    A step is the function `name` in the module `name`. After `run`, its parameters are named for
    the steps whose outputs it reads.
    """
    if name not in STEPS:
        raise InputError(f"there is no step {name}: choose one of {', '.join(STEPS)}")
    step = getattr(import_module(f"iikae.steps.{name}"), name)
    inputs = {}
    for earlier, kind in get_type_hints(step).items():
        if earlier in STEPS:
            try:
                inputs[earlier] = kind.model_validate_json(output_of(earlier, run).read_bytes())
            except (FileNotFoundError, ValidationError):
                raise InputError(
                    f"the step {name} needs the output of {earlier}: run `dvc repro`, or "
                    f"`iikae step {earlier}` first"
                ) from None
    output = step(run, **inputs)
    with atomic(output_of(name, run)) as draft:
        draft.write_bytes(output.model_dump_json().encode())
    return output_of(name, run)


def output_of(name: str, run: Run) -> Path:
    return run.stages / f"{name}.json"

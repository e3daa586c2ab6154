"""Parquet files."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from iikae.corpus.cells import as_cell
from iikae.corpus.layout import Row
from iikae.corpus.sources import Source
from iikae.errors import InputError

_BATCH = 2048


def read_parquet(source: Source) -> Iterator[Row]:
    try:
        with pq.ParquetFile(source.path) as file:
            records = (row for batch in file.iter_batches(256) for row in batch.to_pylist())
            for number, record in enumerate(records, 1):
                yield Row(f"{source.name}, row {number}", record)
    except (pa.ArrowException, OSError, ValueError) as error:
        raise InputError(
            f"{source.name} is truncated or is not Parquet ({error}): export it again"
        ) from None


def write_parquet(rows: Iterable[Mapping[str, Any]], path: Path) -> None:
    """Spool batches, each with its own types, then write them under the types that fit all."""
    rows = iter(rows)
    types: dict[str, Any] = {}
    with TemporaryDirectory(dir=path.parent) as folder:
        parts: list[Path] = []
        while batch := list(islice(rows, _BATCH)):
            names = dict.fromkeys(name for row in batch for name in row)
            table = pa.table({name: _array([row.get(name) for row in batch]) for name in names})
            for field in table.schema:
                types[field.name] = _widest(types.get(field.name, pa.null()), field.type)
            parts.append(Path(folder, str(len(parts))))
            pq.write_table(table, parts[-1], compression="none")
        schema = pa.schema(types)
        with pq.ParquetWriter(path, schema) as writer:
            for part in parts:
                with pq.ParquetFile(part) as file:
                    table = file.read()
                writer.write_table(
                    pa.table([_column(table, field) for field in schema], schema=schema)
                )


def _array(values: Sequence[Any]) -> Any:
    """A column that has no one Parquet type, such as numbers mixed with words, becomes text."""
    try:
        array = pa.array(values)
    except (pa.ArrowException, OverflowError, UnicodeError):
        return _strings(values)
    return _strings(values) if "struct<>" in str(array.type) else array


def _strings(values: Sequence[Any]) -> Any:
    cells = [v if v is None else as_cell(v).encode(errors="backslashreplace") for v in values]
    return pa.array(cells, pa.string())


def _widest(first: Any, second: Any) -> Any:
    try:
        schemas = [pa.schema({"": first}), pa.schema({"": second})]
        return pa.unify_schemas(schemas, promote_options="permissive").types[0]
    except pa.ArrowException:
        return pa.string()


def _column(table: Any, field: Any) -> Any:
    if field.name not in table.column_names:
        return pa.nulls(len(table), field.type)
    column = table[field.name]
    if column.type == field.type:
        return column
    values = column.to_pylist()
    return _strings(values) if field.type == pa.string() else pa.array(values, field.type)

"""Pickling a job for a spawned worker, which knows only what it can import."""

import io
import marshal
import sys
from functools import cache
from types import CodeType, FunctionType
from typing import Any

import cloudpickle

from pointnull_sym.errors import InputError


def pickled(job: object) -> bytes:
    """Closures, and whatever the caller's script or notebook defines, go by value."""
    with io.BytesIO() as file:
        try:
            _Pickler(file).dump(job)
        except Exception as error:
            raise InputError(f"the job holds something that cannot be sent to another process: {error}") from None
        return file.getvalue()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, CodeType):  # cloudpickle would drop its file name, which an error in it must give
            return marshal.loads, (marshal.dumps(obj),)
        if isinstance(obj, FunctionType | type) and obj.__module__ in sys.modules and not _importable(obj.__module__):
            cloudpickle.register_pickle_by_value(sys.modules[obj.__module__])
        return super().reducer_override(obj)


@cache
def _importable(module: str) -> bool:
    """Not so for a file that was loaded by its path, as pytest may load a test."""
    package = module.partition(".")[0]
    return any(finder.find_spec(package, None) for finder in sys.meta_path)

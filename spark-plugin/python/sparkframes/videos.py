"""The table functions as DataFrames.

Options have the names that they have in SQL. ``None`` counts as left out, and a list stands for
its items joined by commas.
"""

from __future__ import annotations

import os
import uuid
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import TypeAlias, overload

from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql.functions import col

Path: TypeAlias = str | os.PathLike[str]
Paths: TypeAlias = Path | Iterable[Path]


def read(spark: SparkSession, *paths: Paths, **options: object) -> DataFrame:
    """A row for each frame of the videos in files, folders and globs, as ``read_video``.

    The columns are ``path``, ``frame_index``, ``time_s``, ``pts``, ``is_key``, ``frame`` and
    ``error``; ``previous_frame`` and ``scene_score`` can be selected by name. The main options
    are ``fps``, ``every``, ``frames_per_video``, ``keyframes_only``, ``indices``, ``start_s``,
    ``end_s`` and ``on_error``.
    """
    listed = _list_paths("read", spark, paths)
    return spark.read.format("video").options(**_texts(options)).load(listed)


def info(spark: SparkSession, *paths: Paths, **options: object) -> DataFrame:
    """A row for each video with its codec, size, length and rates, as ``video_info``."""
    listed = _list_paths("info", spark, paths)
    return _call(spark, "video_info", {**_texts(options), "path": listed})


def scenes(spark: SparkSession, *paths: Paths, **options: object) -> DataFrame:
    """A row for each shot, as ``video_scenes``, which takes ``threshold`` and ``min_frames``."""
    listed = _list_paths("scenes", spark, paths)
    return _call(spark, "video_scenes", {**_texts(options), "path": listed})


def frames(table: DataFrame, source: Column | str, **options: object) -> DataFrame:
    """Each row of ``table`` with each frame of its video, as ``LATERAL video_frames``.

    ``source`` is a column of paths or of videos' bytes. The options are those of :func:`read`,
    and the range and ``indices`` may be columns: ``frames(clips, "uri", start_s=clips.start)``.
    """
    columns = {name: value for name, value in options.items() if isinstance(value, Column)}
    constants = {name: value for name, value in options.items() if name not in columns}
    columns["source"] = col(source) if isinstance(source, str) else source
    helpers = {name: f"sparkframes_argument_{number}" for number, name in enumerate(columns)}
    view = _view_of(table.withColumns({helpers[name]: columns[name] for name in columns}))
    markers, values = _parameters(_texts(constants))
    arguments = [f"{_quoted(name)} => {helper}" for name, helper in helpers.items()] + markers
    query = f"SELECT * FROM {view}, LATERAL video_frames({', '.join(arguments)})"
    return table.sparkSession.sql(query, values).drop(*helpers.values())


@overload
def quality(
    spark: SparkSession, reference: Path, /, *distorted: Paths, **options: object
) -> DataFrame: ...
@overload
def quality(spark: SparkSession, /, *, pairs: Path, **options: object) -> DataFrame: ...
@overload
def quality(pairs: DataFrame, /, **options: object) -> DataFrame: ...
def quality(source: SparkSession | DataFrame, /, *paths: Paths, **options: object) -> DataFrame:
    """A row of scores for each frame of each distorted file, as ``video_quality``.

    ``quality(spark, "master.mov", "ladder/*.mp4")`` scores files against one reference.
    ``quality(spark, pairs="pairs.csv")`` takes a manifest, table or view, and ``quality(pairs)``
    a DataFrame, with the columns ``reference`` and ``distorted``; other columns pass through.

    The main options are ``metrics``, ``model``, ``align``, ``size``, ``every`` and ``on_error``.
    """
    arguments: dict[str, str | list[str]] = {**_texts(options)}
    if isinstance(source, DataFrame):
        if paths or "pairs" in arguments:
            raise TypeError("quality() takes a DataFrame of pairs or paths, not both.")
        return _call(source.sparkSession, "video_quality", {**arguments, "pairs": _view_of(source)})
    _require_session("quality", source)
    if paths:
        arguments["reference"] = _list_paths("quality", source, paths[:1])
        arguments["distorted"] = _list_paths("quality", source, paths[1:])
    return _call(source, "video_quality", arguments)


def _require_session(function: str, spark: object) -> None:
    # A Spark Connect session is no instance of SparkSession.
    if not hasattr(spark, "readStream"):
        raise TypeError(f"{function}() takes a SparkSession first, not {type(spark).__name__}.")


def _list_paths(function: str, spark: object, paths: Iterable[Paths]) -> list[str]:
    _require_session(function, spark)
    listed = [
        os.fspath(path)
        for group in paths
        for path in ([group] if isinstance(group, str | os.PathLike) else group)
    ]
    if not listed:
        raise ValueError(f"{function}() is missing a path.")
    return listed


def _texts(options: Mapping[str, object]) -> dict[str, str]:
    return {name: _text(value) for name, value in options.items() if value is not None}


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds")
    if isinstance(value, Column):
        raise TypeError(f"Only frames() takes a column as an option, such as {value}.")
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join(map(_text, value))
    return str(value)


def _call(
    spark: SparkSession, function: str, arguments: Mapping[str, str | list[str]]
) -> DataFrame:
    markers, values = _parameters(arguments)
    return spark.sql(f"SELECT * FROM {function}({', '.join(markers)})", values)


def _parameters(arguments: Mapping[str, str | list[str]]) -> tuple[list[str], dict[str, str]]:
    """Named arguments whose values travel beside the query, so that no text becomes SQL."""
    values: dict[str, str] = {}

    def marker(value: str | list[str]) -> str:
        if isinstance(value, list):
            return f"array({', '.join(map(marker, value))})"
        name = f"value{len(values)}"
        values[name] = value
        return f":{name}"

    return [f"{_quoted(name)} => {marker(value)}" for name, value in arguments.items()], values


def _quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def _view_of(table: DataFrame) -> str:
    """The view stays: Spark Connect needs it at every action, and dropping it would uncache."""
    name = f"sparkframes_{uuid.uuid4().hex}"
    table.createTempView(name)
    return name

"""Starts Spark with the plugin."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from pyspark.errors import PySparkRuntimeError
from pyspark.sql import SparkSession

from sparkframes._installation import Installation, SetupError, check_pyspark, jar_path, utf8_locale

_PLUGIN = "sparkframes.FramesPlugin"
_EXTENSIONS = "sparkframes.FramesExtensions"
_CONNECT_SETTINGS = ("spark.remote", "spark.api.mode")


def session(
    builder: SparkSession.Builder | None = None,
    *,
    master: str | None = None,
    remote: str | None = None,
    app_name: str | None = None,
    conf: Mapping[str, object] | None = None,
) -> SparkSession:
    """The running session, or a new one with the plugin and this package's jar.

    Plugins, jars and extensions that are already configured are kept. With ``remote`` or
    ``$SPARK_REMOTE`` the session is one of Spark Connect; an ``sc://`` server must have been
    started with the plugin, and this machine then needs no Java.

    :param builder: a builder whose settings to start from
    :param conf: Spark settings, such as ``{"spark.frames.device": "gpu"}``
    :raises SetupError: if Java or Spark will not do, or Spark already runs without the plugin
    """
    check_pyspark()
    named = {"spark.master": master, "spark.remote": remote, "spark.app.name": app_name}
    given = {**(builder._options if builder else {}), **(conf or {})}
    given.update((key, value) for key, value in named.items() if value is not None)
    settings = {key: _text(value) for key, value in given.items() if value is not None}

    server = settings.get("spark.remote", os.environ.get("SPARK_REMOTE", ""))
    if server.startswith("sc://"):
        advice = f"start the server with --jars spark-frames.jar --conf spark.plugins={_PLUGIN}."
        return _with_plugin(_get_or_create(settings), advice)
    spark = _running_connect_session(settings)
    if spark is None:
        _prepare_jvm(settings)
        spark = _get_or_create(settings)
    return _with_plugin(
        spark,
        "it cannot be added later, so call spark.stop() before sparkframes.session(), or start "
        f"Spark with the jar of sparkframes.jar_path() and --conf spark.plugins={_PLUGIN}.",
    )


def _text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _get_or_create(settings: dict[str, str]) -> SparkSession:
    return SparkSession.Builder().config(map=dict(settings)).getOrCreate()


def _with_plugin(spark: SparkSession, advice: str) -> SparkSession:
    if not spark.catalog.functionExists("frame_convert"):
        raise SetupError(f"Spark is running without the Spark Frames plugin; {advice}")
    return spark


def _running_connect_session(settings: dict[str, str]) -> SparkSession | None:
    """For such a session, PySpark's own getOrCreate would try to start a second server."""
    if "SPARK_CONNECT_MODE_ENABLED" not in os.environ:
        return None
    try:
        spark = SparkSession.active()
    except PySparkRuntimeError:
        return None
    for key, value in settings.items():
        if key.startswith("spark.frames.") or spark.conf.isModifiable(key):
            spark.conf.set(key, value)
    return spark


def _prepare_jvm(settings: dict[str, str]) -> None:
    """Starts the JVM unless it runs, and adds the plugin to the settings.

    Only a running JVM knows what spark-defaults.conf and spark-submit have set. PySpark has no
    public way to start one without a context.
    """
    try:
        from pyspark import SparkConf, SparkContext
    except ImportError:
        raise SetupError(
            "This PySpark is only a client; give remote='sc://...', or: pip install 'pyspark>=4,<5'"
        ) from None
    if SparkContext._active_spark_context is not None:
        return
    environment: dict[str, str | None] = {"SPARK_REMOTE": None}
    if SparkContext._gateway is None and "PYSPARK_GATEWAY_PORT" not in os.environ:
        Installation.find()
        environment.update(utf8_locale())
        if not {"SPARK_DRIVER_MEMORY", "SPARK_MEM"} & os.environ.keys():
            environment["SPARK_DRIVER_MEMORY"] = _default_heap()
        if settings.get("spark.remote", os.environ.get("SPARK_REMOTE", "")).startswith("local"):
            # A Connect server takes its workers' Python from the environment of its JVM.
            environment["PYSPARK_PYTHON"] = os.environ.get("PYSPARK_PYTHON", sys.executable)
    at_launch = [item for item in settings.items() if item[0] not in _CONNECT_SETTINGS]
    with _environment(environment):
        SparkContext._ensure_initialized(conf=SparkConf().setAll(at_launch))

    configured = {**dict(SparkConf().getAll()), **settings}
    # PySpark's own Connect server replaces the plugins, and the extensions also work alone.
    additions = {"spark.plugins": _PLUGIN, "spark.sql.extensions": _EXTENSIONS}
    if jar := _load_jar(SparkContext._jvm):
        additions["spark.jars"] = jar
    for key, addition in additions.items():
        items = [item.strip() for item in configured.get(key, "").split(",") if item.strip()]
        if os.path.basename(addition) not in map(os.path.basename, items):
            items.append(addition)
        settings[key] = ",".join(items)

    if configured.get("spark.master", "local").startswith("local"):
        # Otherwise UDFs run on the python3 in PATH, which need not have this package.
        os.environ.setdefault(
            "PYSPARK_PYTHON", configured.get("spark.pyspark.python", sys.executable)
        )


def _load_jar(jvm: Any) -> str | None:
    """Gives the driver the jar as --jars does, and returns its URI; None if it has another copy."""
    loader = jvm.java.lang.Thread.currentThread().getContextClassLoader()
    found = loader.getResource(_PLUGIN.replace(".", "/") + ".class")
    if found is None:
        uri = jar_path().as_uri()
        loader.addURL(jvm.java.net.URI(uri).toURL())
        jvm.java.lang.System.setProperty("sparkframes.python.jar", uri)
    # A session after a stopped one finds the jar loaded, and its executors still need it.
    loaded: str | None = jvm.java.lang.System.getProperty("sparkframes.python.jar")
    return loaded


def _default_heap() -> str:
    """A quarter of the memory, from 1 to 8 GiB; Spark's own 1 GiB holds few frames."""
    memory_bytes = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    return f"{min(max(memory_bytes // 4 >> 20, 1024), 8192)}m"


@contextmanager
def _environment(changes: Mapping[str, str | None]) -> Iterator[None]:
    def apply(values: Mapping[str, str | None]) -> None:
        for name, value in values.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value

    before = {name: os.environ.get(name) for name in changes}
    apply(changes)
    try:
        yield
    finally:
        apply(before)

"""session() and the command, and what they say when they cannot start."""

import os
import sys

import pyspark
import pytest

import sparkframes as sf
from sparkframes._installation import Installation
from support import PROGRAMS, answer_of, run

COMMAND = [sys.executable, "-m", "sparkframes"]


def java_home(folder, said):
    java = folder / "bin/java"
    java.parent.mkdir()
    java.write_text(f"#!/bin/sh\necho '{said}' >&2\n")
    java.chmod(0o755)
    return str(folder)


def spark_home(folder, version):
    (folder / "jars").mkdir()
    (folder / f"jars/spark-core_2.13-{version}.jar").touch()
    return str(folder)


@pytest.mark.parametrize(
    ("java", "spark", "message"),
    [
        ('java version "1.8.0_402"', "4.1.0", "does not run on Java 8.*install Java 17 or 21"),
        ('openjdk version "25" 2025-09-16', "4.0.0", "Spark 4.0 does not run on Java 25"),
        ("Unable to locate a Java Runtime.", "4.0.0", "does not start.*install Java 17 or 21"),
        ('openjdk version "17.0.2"', "3.5.1", "needs Spark 4, but .* has 3.5.1; point SPARK_HOME"),
    ],
)
def test_an_unfit_java_or_spark_is_named(tmp_path, monkeypatch, java, spark, message):
    monkeypatch.setenv("JAVA_HOME", java_home(tmp_path, java))
    monkeypatch.setenv("SPARK_HOME", spark_home(tmp_path, spark))
    with pytest.raises(sf.SetupError, match=message):
        Installation.find()


def test_an_old_pyspark_is_named(monkeypatch):
    monkeypatch.setattr(pyspark, "__version__", "3.5.1")
    with pytest.raises(sf.SetupError, match=r"needs PySpark 4, not 3\.5\.1; install"):
        sf.session()


def test_without_java_both_say_what_to_install(tmp_path):
    bare = {"PATH": str(tmp_path), "JAVA_HOME": ""}
    sentence = "There is no Java in PATH; install Java 17 or 21"
    (line,) = run([*COMMAND, "doctor"], tmp_path, bare, status=1).stderr.splitlines()
    assert line.startswith(f"spark-frames: {sentence}")
    program = [sys.executable, "-c", "import sparkframes; sparkframes.session()"]
    assert f"SetupError: {sentence}" in run(program, tmp_path, bare, status=1).stderr


def test_the_command_keeps_text_and_status_without_a_locale(tmp_path):
    cron = {"LC_ALL": "C", "SPARK_FRAMES_JAVA_OPTS": "-Xmx300m -XshowSettings:vm"}
    said = run([*COMMAND, "--größe"], tmp_path, cron, status=2).stderr
    assert "--größe" in said
    assert "Heap Size: 300.00M" in said


def test_a_running_session_is_returned_with_the_new_settings(spark):
    try:
        assert sf.session(conf={"spark.frames.decoder": "software"}) is spark
        assert spark.conf.get("spark.frames.decoder") == "software"
    finally:
        spark.conf.unset("spark.frames.decoder")


def test_a_session_without_the_plugin_is_refused_until_it_stops(tmp_path, clips):
    own_jar = tmp_path / "own.jar"
    own_jar.write_bytes(b"PK\x05\x06" + bytes(18))
    (tmp_path / "spark-defaults.conf").write_text(f"spark.jars {own_jar}\nspark.ui.enabled false\n")
    program = [sys.executable, PROGRAMS / "late_plugin.py", clips.reference]
    answer = answer_of(run(program, tmp_path, {"SPARK_CONF_DIR": str(tmp_path)}))
    assert "call spark.stop() before sparkframes.session()" in answer["refusal"]
    assert [os.path.basename(jar) for jar in answer["jars"]] == ["own.jar", "spark-frames.jar"]
    assert (answer["name"], answer["frames"]) == ("mine", 40)

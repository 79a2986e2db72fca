"""Columns that pass by a Python UDF must outlast the batch that they came in."""

import pandas as pd
import pytest
from pyspark.sql import functions as F

import sparkframes as sf


def scan(spark, clips):
    return sf.read(spark, clips.reference).select("frame_index", "path", "frame")


def functions(spark, clips):
    return scan(spark, clips).withColumn("frame", sf.frame_blur("frame", 1.5))


def union(spark, clips):
    return scan(spark, clips).union(functions(spark, clips))


def scores(spark, clips):
    scored = sf.quality(spark, clips.reference, clips.distorted, metrics="psnr")
    return scored.select("frame_index", "distorted", "psnr_y")


@pytest.fixture
def small_batches(spark):
    spark.conf.set("spark.frames.batch.bytes", "50k")
    yield
    spark.conf.unset("spark.frames.batch.bytes")


@pytest.mark.parametrize("source", [scan, functions, union, scores])
def test_other_columns_are_unchanged_beside_arrow_udfs(spark, clips, small_batches, source):
    @F.pandas_udf("long")
    def doubled(numbers: pd.Series) -> pd.Series:
        return 2 * numbers

    table = source(spark, clips)
    expected = table.withColumn("twice", 2 * F.col("frame_index")).collect()
    assert len(expected) >= 40
    assert table.withColumn("twice", doubled("frame_index")).collect() == expected

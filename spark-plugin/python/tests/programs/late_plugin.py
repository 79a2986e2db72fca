"""Asks for the plugin in a JVM that was started without it."""

import json
import sys

from pyspark.sql import SparkSession

import sparkframes as sf

plain = SparkSession.Builder().master("local[1]").getOrCreate()
refusal = ""
try:
    sf.session()
except sf.SetupError as error:
    refusal = str(error)
plain.stop()

spark = sf.session(SparkSession.Builder().master("local[1]").appName("mine"))
answer = {
    "refusal": refusal,
    "jars": spark.conf.get("spark.jars").split(","),
    "name": spark.sparkContext.appName,
    "frames": len(sf.read(spark, sys.argv[1]).select(sf.frame_mean("frame")).collect()),
}
print("ANSWER", json.dumps(answer))

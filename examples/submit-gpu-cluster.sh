#!/usr/bin/env bash
# Submits a job to a standalone cluster whose workers announce their GPUs (see docs/operations.md).
# Usage: submit-gpu-cluster.sh spark://HOST:7077 job.py [ARGUMENT...]
set -euo pipefail

master=${1:?Give the master, such as spark://host:7077}
shift
jar=${SPARK_FRAMES_JAR:-$(python3 -c 'import sparkframes; print(sparkframes.jar_path())')}

# One executor for each card, and sixteen tasks that share it.
exec spark-submit \
  --master "$master" \
  --jars "$jar" \
  --conf spark.plugins=sparkframes.FramesPlugin \
  --conf spark.frames.device=gpu \
  --conf spark.executor.cores=16 \
  --conf spark.executor.memory=16g \
  --conf spark.executor.resource.gpu.amount=1 \
  --conf spark.task.resource.gpu.amount=0.0625 \
  --conf spark.executor.extraJavaOptions=--add-modules=jdk.incubator.vector \
  "$@"

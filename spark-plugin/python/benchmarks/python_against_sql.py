"""Times the PySpark form of both main queries against the SQL form, in one warm session."""

import argparse
import time
from collections.abc import Callable

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

import sparkframes as sf

Forms = dict[str, Callable[[], DataFrame]]


def frame_functions(spark: SparkSession, video: str) -> Forms:
    query = """
        SELECT path, avg(frame_mean(frame_blur(
            frame_resize(frame_convert(frame, 'rgb24'), 224, 224), 1.5)))
        FROM read_video(:video) GROUP BY path"""

    def in_python() -> DataFrame:
        small = sf.frame_resize(sf.frame_convert("frame", "rgb24"), 224, 224)
        mean = F.avg(sf.frame_mean(sf.frame_blur(small, 1.5)))
        return sf.read(spark, video).groupBy("path").agg(mean)

    return {"SQL": lambda: spark.sql(query, {"video": video}), "PySpark": in_python}


def vmaf(spark: SparkSession, reference: str, distorted: str) -> Forms:
    query = "SELECT avg(vmaf) FROM video_quality(:reference, :distorted)"
    return {
        "SQL": lambda: spark.sql(query, {"reference": reference, "distorted": distorted}),
        "PySpark": lambda: sf.quality(spark, reference, distorted).agg(F.avg("vmaf")),
    }


def compare(name: str, forms: Forms, frames: int, rounds: int) -> None:
    """The time includes building the DataFrame, which is where the forms differ."""
    forms["SQL"]().collect()
    best = dict.fromkeys(forms, 0.0)
    for round_number in range(rounds):
        # The forms take turns to go first, since the JVM is still getting faster.
        for form in sorted(forms, reverse=round_number % 2 == 1):
            start = time.perf_counter()
            answer = forms[form]().collect()[0][-1]
            rate = frames / (time.perf_counter() - start)
            best[form] = max(best[form], rate)
            print(f"{name}, {form}: {rate:,.0f} frames/s, answer {answer:.6f}", flush=True)
    print(f"{name}: PySpark's best is {best['PySpark'] / best['SQL']:.1%} of SQL's", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference")
    parser.add_argument("distorted")
    parser.add_argument("--rounds", type=int, default=4)
    parser.add_argument("--device", default="auto")
    given = parser.parse_args()
    quiet = {"spark.ui.enabled": False, "spark.ui.showConsoleProgress": False}
    spark = sf.session(conf={**quiet, "spark.frames.device": given.device})
    frames = sf.info(spark, given.reference).collect()[0].frame_count
    compare("Frame functions", frame_functions(spark, given.reference), frames, given.rounds)
    compare("VMAF", vmaf(spark, given.reference, given.distorted), frames, given.rounds)


if __name__ == "__main__":
    main()

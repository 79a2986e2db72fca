"""Scores each night's encodes, for Airflow 3. A retry goes on where the last try ended."""

from datetime import datetime, timedelta

from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG

with DAG(
    dag_id="encode_quality",
    schedule="@daily",
    start_date=datetime(2026, 1, 1),
    catchup=False,
    max_active_runs=1,
):
    BashOperator(
        task_id="score",
        # Status 3 means that bad files were recorded in errors/, which a retry would not change.
        bash_command='spark-frames quality --pairs "$MANIFEST" --out "$OUT" || [ $? -eq 3 ]',
        env={"MANIFEST": "/data/encodes/{{ ds }}/pairs.csv", "OUT": "/data/scores"},
        append_env=True,
        retries=2,
        retry_delay=timedelta(minutes=5),
    )

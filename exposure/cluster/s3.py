"""Pointing Spark at the S3 that fsspec and delta-rs find in the environment."""

import os

# Secret keys are not passed on, because Spark prints the executors' settings in its logs.
_FOR_EXECUTORS = ("AWS_ENDPOINT_URL", "AWS_REGION", "AWS_DEFAULT_REGION", "AWS_EC2_METADATA_DISABLED", "HF_ENDPOINT")


def spark_defaults() -> dict[str, str]:
    found = {f"spark.executorEnv.{name}": os.environ[name] for name in _FOR_EXECUTORS if name in os.environ}
    s3a = {"aws.credentials.provider": "com.amazonaws.auth.DefaultAWSCredentialsProviderChain"}
    if endpoint := os.environ.get("AWS_ENDPOINT_URL"):
        s3a |= {"endpoint": endpoint, "path.style.access": "true"}
    if region := os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION"):
        s3a["endpoint.region"] = region
    return found | {f"spark.hadoop.fs.s3a.{name}": value for name, value in s3a.items()}

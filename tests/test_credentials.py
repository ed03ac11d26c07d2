import pytest

from exposure.cli import load_settings, main
from exposure.credentials import redacted
from exposure.errors import ExposureError


@pytest.mark.parametrize(
    "override",
    [
        "store=s3://key:hunter2@bucket/study",
        "corpus.path=https://127.0.0.1/a.parquet?X-Amz-Signature=hunter2",
        "items.path=https://127.0.0.1/a.csv?a=1&token=hunter2",
        "verify.model.options.hf_token=hunter2",
        "verify.model.options.headers.Authorization=hunter2",
    ],
)
def test_a_secret_in_a_setting_is_refused_and_not_repeated(override):
    with pytest.raises(ExposureError, match="environment") as refusal:
        load_settings(["verify.model=vllm", override])
    assert "hunter2" not in str(refusal.value)


def test_what_only_looks_like_a_secret_passes():
    keys = ["corpus.path=hf://datasets/me/corpus@v1/data", "model=vllm", "model.options.eos_token=x"]
    assert load_settings([*keys, "model.options.max_num_batched_tokens=9"]).model.options["eos_token"] == "x"


def test_output_is_cleaned(monkeypatch, capsys):
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "hunter2hunter2")
    assert redacted("bad key hunter2hunter2 at s3://bucket") == "bad key *** at s3://bucket"
    main(
        [
            "config",
            "spark.conf.spark.hadoop.fs.s3a.secret.key=hunter2",
            "spark.repositories=https://me:hunter2@127.0.0.1",
        ]
    )
    shown = capsys.readouterr().out
    assert "hunter2" not in shown and shown.count("***") == 2


@pytest.mark.parametrize("given", ["extra_headers.X-API-Key=hunter2", "extra_headers={Ocp-Subscription:hunter2}"])
def test_config_prints_no_header(capsys, given):
    main(["config", "model=openai", f"model.options.{given}"])
    assert "hunter2" not in (shown := capsys.readouterr().out) and "***" in shown

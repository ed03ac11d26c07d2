from exposure.cluster.logs import explain


def test_a_master_that_does_not_answer_is_named_as_the_cause(tmp_path):
    reason = "All masters are unresponsive! Giving up."
    (log := tmp_path / "spark.log").write_text(f"ERROR Backend: Application has been killed. Reason: {reason}\n")
    error = RuntimeError(": java.lang.IllegalStateException: Cannot call methods on a stopped SparkContext.")
    assert reason in explain(error, log)

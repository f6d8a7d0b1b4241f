from hdarepro.results.stored import save_result


def test_verify_fails_on_a_difference_beyond_the_tolerance(lab):
    result = lab.run()
    assert "2 of 2 jobs are within 1 " in lab.ok("verify", "results").out
    result.trials.loc[0, "accuracy"] += 2
    save_result(result, b"")
    code, out, _ = lab.call("verify", "results", "--sample", 3)
    assert (code, out.count("DIFFERS"), "5 of 6 jobs" in out) == (1, 1, True)
    lab.ok("verify", "results", "--sample", 3, "--tolerance", 2)


def test_verify_does_not_use_the_cache(lab, monkeypatch):
    lab.run(methods=["svm"])
    monkeypatch.setattr("hdarepro.methods.SVM._predict", lambda self, X: X[:, 5] > 9)
    assert lab.call("verify", "results").code == 1


def test_verify_refuses_other_data(lab):
    lab.run()
    lab.domain("field", seed=9)
    assert "field.csv is not the file that the result" in lab.refused("verify", "results")

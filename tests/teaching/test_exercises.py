import numpy as np
import pytest

from mtlbook.teaching import check
from mtlbook.teaching.cases import CASES


def stub(*arguments):
    raise NotImplementedError


def spoil(theta):
    theta[:] = 0
    return 1 / 3**0.5


@pytest.mark.parametrize(
    ("answer", "report"),
    [
        (stub, "not attempted yet"),
        (spoil, "case 2 of 5 fails.\n  call      spoil(array([1, 1]))\n  expected  0.0\n"),
        (lambda theta: theta[7], "raised    IndexError"),
        (lambda theta: None, "returned  None"),
        (lambda theta: "text", "returned  'text'"),
        (lambda theta: [1 / 3**0.5] * 2, "case 1 of 5 fails"),
    ],
)
def test_a_wrong_answer_is_reported_and_not_raised(answer, report, capsys):
    check("3.3", answer)
    assert report in capsys.readouterr().out


def boosting_by(choose):
    def final_loss(X, y, rounds, cap):
        agree, w = X * y[:, :, None], np.ones(y.shape)
        for _ in range(rounds):
            edges = np.einsum("im,imj->ij", w, agree) / w.sum(axis=1, keepdims=True)
            j = np.argmax(choose(w.sum(axis=1), edges))
            steps = np.arctanh(edges[:, [j]].clip(-np.tanh(cap), np.tanh(cap)))
            w = w * np.exp(-steps * agree[:, :, j])
        return w.sum()

    return final_loss


@pytest.mark.parametrize(
    ("exercise", "answer", "passes"),
    [
        ("1.3", lambda X, y: np.flatnonzero(abs(y @ X) > 0.9 * len(y)), False),
        ("2.5", lambda labels, mass: min((labels != f).mean(0) @ mass for f in labels), False),
        ("4.4", lambda g, cap: np.arctanh(g.clip(-0.999, 0.999)).clip(-cap, cap), False),
        ("4.5", boosting_by(lambda shares, g: shares @ g**2), True),
        ("4.5", boosting_by(lambda shares, g: shares @ abs(g)), False),
        ("4.5", boosting_by(lambda shares, g: (g**2).mean(axis=0)), False),
    ],
)
def test_plausible_slips_are_caught(exercise, answer, passes, capsys):
    check(exercise, answer)
    assert ("cases pass" in capsys.readouterr().out) == passes


@pytest.mark.parametrize("exercise", CASES)
def test_no_constant_passes(exercise, capsys):
    check(exercise, lambda *arguments: CASES[exercise][0][1])
    assert "fails" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "message"), [((3.3, stub), "quotes"), (("3.3", 1), "itself")]
)
def test_misuse(arguments, message):
    with pytest.raises(ValueError, match=message):
        check(*arguments)

"""Check a reader's answer to a coding exercise."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

import numpy as np

from mtlbook.teaching.cases import CASES


def check(exercise: str, function: Callable[..., Any]) -> None:
    """Try a function on an exercise's cases, and print the first input on which it fails.

    A wrong answer raises nothing, so the rest of the notebook still runs.

    Parameters
    ----------
    exercise
        The exercise's number as text, such as ``"4.5"``.
    function
        The reader's answer.
    """
    if exercise not in CASES:
        raise ValueError(f"No checker for {exercise!r}. Use one of {list(CASES)}, with the quotes.")
    if not callable(function):
        raise ValueError(f"Pass the function itself, without calling it; got {function!r}.")
    print(f"Exercise {exercise}: {_verdict(function, CASES[exercise])}")


def _verdict(function: Callable[..., Any], cases: list[tuple[tuple[Any, ...], Any]]) -> str:
    for number, (arguments, expected) in enumerate(cases, start=1):
        try:
            answer = function(*deepcopy(arguments))
            if _matches(answer, expected):
                continue
            outcome = f"returned  {answer!r}"
        except NotImplementedError:
            return "not attempted yet."
        except Exception as error:
            outcome = f"raised    {type(error).__name__}: {error}"
        with np.printoptions(threshold=60):
            call = f"{getattr(function, '__name__', 'f')}({', '.join(map(repr, arguments))})"
        return (
            f"case {number} of {len(cases)} fails.\n"
            f"  call      {' '.join(call.split())}\n  expected  {expected!r}\n  {outcome}"
        )
    return f"all {len(cases)} cases pass."


def _matches(answer: Any, expected: Any) -> bool:
    try:
        given = np.asarray(answer, dtype=float)
    except (TypeError, ValueError):
        return False
    return given.shape == np.shape(expected) and np.allclose(given, expected, rtol=1e-6, atol=1e-12)

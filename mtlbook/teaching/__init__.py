"""What the chapters are presented with: figures, explorers, quizzes and exercise checks."""

from mtlbook.teaching.exercises import check
from mtlbook.teaching.explorers import explore
from mtlbook.teaching.figures import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PURPLE,
    RED,
    band,
    show,
    sign_grid,
    use_style,
)
from mtlbook.teaching.quizzes import quiz
from mtlbook.teaching.source import show_source

__all__ = [
    "BLUE",
    "GREEN",
    "GREY",
    "ORANGE",
    "PURPLE",
    "RED",
    "band",
    "check",
    "explore",
    "quiz",
    "show",
    "show_source",
    "sign_grid",
    "use_style",
]

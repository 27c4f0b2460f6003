"""The code behind mtlbook, an executable book on multitask learning.

Import what you need from its module, as in ``from mtlbook.boosting import boost``.
"""

"""Ask the user a question wherever the conclusion rests on a guess.

Readers mark what they took for granted. Each module here looks at one kind of guess, and asks about it only
where the other answer would change the conclusion. Parity decides whether to ask, and never the answer.
"""

from audit.analysis.questions import (
    are_deals,
    assembled_picture,
    goal,
    guessed_goal,
    numbering,
    pairs,
    passed_over,
    second_goal,
    shape,
    solved_board,
    typed_once,
)

# In this order: the boards that one question puts in doubt are not weighed by the next.
QUESTIONS = (
    assembled_picture.ask,
    guessed_goal.ask,
    numbering.ask,
    shape.ask,
    second_goal.ask,
    pairs.ask,
    are_deals.ask,
    goal.ask,
    solved_board.ask,
    typed_once.ask,
    passed_over.ask,
    goal.ask_if_demanded,
)

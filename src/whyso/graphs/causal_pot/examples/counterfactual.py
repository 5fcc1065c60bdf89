"""A reminder affects whether a member books ahead and whether they attend, and booking ahead affects attendance. 64% of
reminded members book ahead, and 23% of the others. With a reminder, 92% of those who book attend, and 37% of those who
do not. With no reminder, 71% of those who book attend, and 33% of those who do not. By how much would reminders change
the chance of attending if everyone booked just as they would with no reminder?
"""

import pandas as pd

p_book = {1: 0.64, 0: 0.23}  # Given the reminder.
p_attend = {(1, 1): 0.92, (1, 0): 0.37, (0, 1): 0.71, (0, 0): 0.33}  # Given the reminder and booking.

# The share who are reminded is not stated, and is not needed: the table splits members by how they book unreminded.
table = pd.DataFrame(
    [(book, p_book[0] if book else 1 - p_book[0], p_attend[1, book], p_attend[0, book]) for book in (0, 1)],
    columns=["book", "share", "if_reminded", "if_not"],
)
direct_effect = round((table["share"] * (table["if_reminded"] - table["if_not"])).sum(), 10)

print("Assumed: No two of the reminder, booking and attendance have a hidden common cause.")
print("The value is the natural direct effect of a reminder on the chance of attending.")
print("Value:", direct_effect)

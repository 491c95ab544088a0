"""The guided lessons. A stop is data: it names a tab of the lab, and what to take from it."""

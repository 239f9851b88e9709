"""How often one user may ask for something."""

from collections import deque
from datetime import datetime, timedelta


class RateLimit:
    """So many for each user in any one minute."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._recent: deque[tuple[datetime, int]] = deque()

    def allows(self, user: int, now: datetime) -> bool:
        while self._recent and now - self._recent[0][0] >= timedelta(minutes=1):
            self._recent.popleft()
        if sum(asker == user for _, asker in self._recent) >= self._most:
            return False
        self._recent.append((now, user))
        return True

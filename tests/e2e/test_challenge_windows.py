"""Two people meet in a hall, each in a real window and by real input."""

import pytest

pytestmark = pytest.mark.display


def test_a_profile_leads_to_a_challenge_a_rated_match_and_a_rematch(desktop, serve):
    invite = serve(PLAYHALL_EXHIBITIONS="false").invite
    ada, bo = (
        desktop(name.lower(), "join", invite, "--name", name, "--size", "1000x700")
        for name in ("Ada", "Bo")
    )
    ada.click("person:Bo")
    ada.sees("YOU AGAINST THEM")
    for name in ("challenge", "game", "game:domination", "submit"):
        ada.click(name)
    bo.sees("World DOM-ination · Rated · 1 min a turn")
    bo.click("challenge:accept")

    starts = ada.until(lambda _, texts: [text for text in texts if text.startswith("Round 1.")])
    order = (ada, bo) if "Your turn" in starts[0] else (bo, ada)
    for number in (2, 3):
        for window in order:
            window.click("end_turn")
        bo.sees(f"Round {number}")

    bo.click("resign")
    bo.click("resign:confirm")
    for window, sign in ((ada, "+"), (bo, "−")):
        window.sees("Your rating")
        window.until(lambda _, texts, sign=sign: any(text.startswith(sign) for text in texts))
    bo.click("rematch")
    ada.sees("Bo offers a rematch")
    ada.find("rematch:decline")
    ada.click("rematch")
    for window in (ada, bo):
        window.until(lambda widgets, _: "resign" in widgets and "rematch" not in widgets)
        window.sees("Round 1")

    ada.click("player:1")
    ada.sees("1 won, 0 lost")
    ada.sees("Provisional for 9 more matches")

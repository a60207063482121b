"""A walk through every screen, with awkward names and colour-blind marks on.

`python -m tests.support.tour FOLDER [WxH[@2]]...` saves a picture of each.
"""

import math
import os
import sys
import tempfile
from contextlib import closing
from itertools import chain
from pathlib import Path
from unittest.mock import patch

import pygame

from playhall.protocol.address import Address
from playhall_client.profile import tokens
from playhall_client.session.embedded import OfflineServer
from tests.support import duels, played
from tests.support.driver import Driver
from tests.support.guests import Guests
from tests.support.processes import Served

ME = "Wolfeschlegel Мария Şü W"
OTHERS = ("山田太郎と김민준と张伟", "محمد عبد الرحمن", "WWWWWWWWWWWWWWWWWWWWWWWW", "प्रिया ศรี שרה")
CHAT = "مرحبا بالجميع، هل أنتم مستعدون للعب هذه الليلة؟ أنا جاهز (تقريبا) 🎲"


def menus(driver):
    """Walk through the offline menus, and yield each screen's name while the window shows it."""
    driver.app.context.remember(marks=True)
    yield _at(driver, "home", "Play offline")
    for button, words in (("settings", "VOLUME"), ("host", "PORT"), ("help", "The aim")):
        driver.click(button)
        yield _at(driver, button, words)
        driver.press("ESCAPE")
    driver.press("ESCAPE")
    yield _at(driver, "quit", "Quit Playhall?")
    driver.press("ESCAPE")
    driver.click("play")
    yield _at(driver, "offline-room", "Seats")
    driver.press("ESCAPE")
    driver.sees("Play offline")
    lose_offline(driver, "easy")
    driver.click("history")
    yield _at(driver, "offline-matches", "AGAINST THE BOTS")
    driver.press("ESCAPE")


def getting_in(driver, served, guests):
    """Walk from a link and from the clipboard's invite to a bug in a hosted hall."""
    invite = f"playhall://{'a-long-name.' * 5}example:7465,[2001:db8::1]:7465/ABCD?password=tea"
    driver.app.feed(pygame.Event(pygame.DROPTEXT, text=invite))
    yield _at(driver, "offer", "Join this server?")
    driver.press("ESCAPE")
    driver.app.feed(pygame.Event(pygame.DROPTEXT, text="playhall://host/no such room"))
    yield _at(driver, "bad-link", "That cannot be opened")
    driver.press("ESCAPE")
    pygame.scrap.put_text(served.invite_to("ABCD"))
    driver.click("join")
    yield _at(driver, "join-copied", "ON THE CLIPBOARD")
    driver.press("ESCAPE")
    driver.click("host")
    driver.fill("port", "0")
    driver.click("submit")
    driver.find("invite")
    driver.app.survives_bugs = True
    with patch.object(driver.app.screen, "draw", side_effect=RuntimeError("The tour's own bug")):
        driver.step()
    driver.app.survives_bugs = False
    yield _at(driver, "bug", "Your hall is still open")


def lose_offline(driver, level, times=1):
    """Resign some offline matches of World DOM-ination after one turn each, and come home."""

    async def play():
        async with OfflineServer().enter(ME) as hall:
            for _ in range(times):
                await duels.lose_to_bot(hall, level)

    done = []
    driver.app.context.fetch(play, done.append)
    driver.until(lambda: done)
    driver.app.screen.refresh()


def online(driver, served, guests):
    """Walk from joining a server to the replay of a match there, and yield each screen's name."""
    halls = [guests.arrive(served.invite, name) for name in OTHERS]
    guests.run(halls[0].create, "kale")
    guests.run(halls[1].chat, CHAT)
    driver.click("join")
    driver.fill("address", served.invite)
    driver.fill("name", ME)
    yield _at(driver, "join", "YOUR NAME")
    driver.click("submit")
    yield _at(driver, "lobby", "Exhibition")
    driver.click("quick:domination")
    yield _at(driver, "quick-play", "Looking for 1 more")
    driver.press("ESCAPE")
    driver.click("new")
    yield _at(driver, "new-room", "ROOM PASSWORD")
    driver.click("submit")
    for seats in (4, 5, 6):
        driver.click("seats:more")
        driver.until(lambda seats=seats: len(driver.table.info.seats) == seats)
    rooms = [guests.run(hall.join, driver.table.info.room) for hall in halls]
    guests.run(rooms[0].chat, "こんばんは！ 안녕하세요, 大家好")
    guests.run(rooms[1].chat, CHAT)
    yield _at(driver, "room", OTHERS[0])
    driver.click("fill")
    driver.until(lambda: driver.table.info.seats[-1].level)
    driver.click("start")
    yield _at(driver, "match", "Your turn")
    driver.click("back")
    yield _at(driver, "leaving", "Leave the match?")
    driver.press("ESCAPE")
    for room in rooms:
        guests.run(room.resign)
    driver.click("back")
    driver.click("resign")
    yield _at(driver, "result", "WINS")
    driver.point(driver.app.ui.window.centre)
    driver.wheel(-30)  # The result of six players is taller than a short window.
    driver.sees("Dice verified")
    driver.click("verdict")
    yield _at(driver, "fair-dice", "commit to a secret")
    driver.press("ESCAPE")
    driver.click("leave")
    driver.click("leaderboard")
    yield _at(driver, "leaderboard", "Hard bot")
    driver.press("ESCAPE")
    driver.click("history")
    yield _at(driver, "past-matches", ME[:6])
    driver.click("replay:0")
    driver.find("verdict")
    player = driver.app.screen.replay_player
    player.step_by(-player.step)  # Its end, which would come soon, disables "Play on from here".
    yield _at(driver, "replay", "Replay: AtWar Mini")
    driver.press("ESCAPE")
    served.stop()
    yield _at(driver, "server-stopped", "The server stopped")


def world_cup(driver):
    """Walk through an offline cup of 48 nations, from its draw to its podium."""
    driver.click("game:nations")
    driver.click("tournament")
    yield _at(driver, "cup-form", "New tournament")
    driver.click("preset")
    driver.click("preset:world-2026")
    driver.click("submit")
    driver.click("adopt")
    driver.fill("adopt:search", "Bosnia")
    driver.press("RETURN")
    yield _at(driver, "cup-break", "YOUR NEXT MATCH")
    driver.click("play")
    driver.until(lambda: driver.table)
    yield _at(driver, "cup-match", "Tables")
    driver.click("tables")
    driver.click("tab:groups")
    yield _at(driver, "cup-groups", "GROUP 1")
    driver.click("end")
    driver.until(lambda: driver.tournament.phase == "finished", seconds=240)
    for tab, words in (("bracket", "FINAL"), ("places", " wins"), ("picks", "backs")):
        driver.click(f"tab:{tab}")
        yield _at(driver, f"cup-{tab}", words)
    driver.press("ESCAPE")
    driver.sees("Play offline")


def knockout(driver, served, guests):
    """Walk through a server's knockout, from the form that creates it to its first round."""
    driver.click("join")
    driver.fill("address", served.invite)
    driver.fill("name", ME)
    driver.click("submit")
    driver.click("new_tournament")
    driver.click("game")
    driver.click("game:*night")
    yield _at(driver, "night-form", "THESE GAMES TAKE TURNS")
    driver.click("game")
    driver.click("game:domination")
    yield _at(driver, "tournament-form", "Whoever loses is out.")
    driver.click("submit")
    code = driver.until(lambda: driver.tournament).room
    others = [guests.run(guests.arrive(served.invite, name).tournament, code) for name in OTHERS]
    for other in others:
        guests.run(other.enter)
    guests.run(others[1].chat, CHAT)
    guests.run(others[0].leave)
    driver.click("add_bot")
    driver.until(lambda: len(driver.tournament.entrants) == 6)
    yield _at(driver, "entrants", OTHERS[0])
    driver.click("back")
    yield _at(driver, "leaving-tournament", "You stay entered.")
    driver.click("leave")
    yield _at(driver, "lobby-tournaments", "Return")
    _scroll_up(driver)
    driver.click(f"tournament:{code}")
    driver.click("start")
    driver.sees("The round begins in")
    guests.run(others[1].withdraw)
    driver.click("play")
    driver.until(lambda: "play" not in driver.page.widgets)
    yield _at(driver, "bye", "You are through.")


def people(driver, served, guests):
    """Walk from a transfer code through profiles and challenges, in a hall that has a past."""
    me, rival, other = (guests.arrive(served.invite, name) for name in (ME, OTHERS[1], "{0} %s ❤️"))
    guests.run(duels.duel, me, rival, (1, 1, 0, 1, 0, 0, 1, 1, 0, 1))
    guests.run(duels.duel, other, rival)
    guests.run(duels.win_cup, rival, other)
    for mover in (0, 1):
        guests.run(guests.run(duels.seat_at_turn, me, rival, mover, clock=86400)[0].leave)
    guests.run(other.create, "atwar", options={"fair_deal": True}, seed=7, clock=300)
    driver.click("join")
    driver.fill("address", served.invite)
    driver.click("redeem")
    driver.fill("transfer_code", guests.run(me.transfer_code))
    yield _at(driver, "join-with-code", "where you have played")
    tokens.remember(Address.parse(served.invite), ME, other.token)
    driver.click("submit")
    yield _at(driver, "replace-player", "Replace a player?")
    driver.click("replace")
    yield _at(driver, "own-matches", "Your move, 23 h 59 min left")
    driver.until(lambda: not driver.page.says("You are now"))
    driver.click(f"you:{ME}")
    yield _at(driver, "own-profile", "RECENT MATCHES")
    for button, words in (
        ("transfer", "It works once"),
        ("redeem", "where you have played"),
        ("delete_profile", "Bans and reports stay"),
    ):
        _scroll_up(driver)
        driver.click(button)
        yield _at(driver, button, words)
        driver.press("ESCAPE")
    driver.press("ESCAPE")
    driver.click("history")
    yield _at(driver, "paged-history", "1–6 of 12")
    driver.press("ESCAPE")
    driver.click("leaderboard")
    if driver.app.ui.narrow:
        driver.click("board")
    driver.click("board:domination")
    yield _at(driver, "ladder", "Your rank is")
    _scroll_up(driver)
    driver.click("rung:Hard bot")
    yield _at(driver, "bot-profile", "The hall’s bot")
    driver.press("ESCAPE")
    _scroll_up(driver)
    driver.click(f"rung:{rival.name}")
    yield _at(driver, "profile", "YOU AGAINST THEM")
    _scroll_up(driver)
    driver.click("report")
    yield _at(driver, "report", "REASON")
    driver.press("ESCAPE")
    driver.click("challenge")
    yield _at(driver, "challenge", "TIME FOR A TURN")
    driver.click("submit")
    driver.until(lambda: driver.table)
    yield _at(driver, "challenge-sent", "Withdraw the challenge")
    guests.run(rival.decline, driver.table.info.room)
    driver.sees("declined your challenge")
    yield _at(driver, "challenge-declined", "YOUR MATCHES")
    for hall in (rival, other):
        guests.run(hall.challenge, me.player, "domination", clock=3600, wait=False)
    driver.find("challenge:accept")
    yield _at(driver, "challenged", "1 more waiting")
    driver.click("challenge:accept")
    driver.until(lambda: driver.table and driver.table.update)
    driver.find("challenge:accept")
    yield _at(driver, "challenged-in-a-match", "challenges you")
    driver.click("resign")
    yield _at(driver, "resigning", "Resign?")
    driver.click("resign:confirm")
    driver.click("challenge:decline")
    driver.until(lambda: not driver.page.says("challenges you"))
    guests.run(rival.room(driver.table.info.room).offer_rematch)
    driver.find("rematch:decline")
    yield _at(driver, "rematch-offer", "offers a rematch")


def review(driver, served, guests):
    """Walk from the review of a match of six to watching it together, and to trying it again."""
    driver.app.context.remember(marks=True)
    halls = [guests.arrive(served.invite, name) for name in (*OTHERS, "{0} %s ❤️", ME)]
    me = halls[-1]
    guests.run(played.play_at_random, halls[::-1], "atwar", turns=12)
    driver.click("join")
    driver.fill("address", served.invite)
    driver.click("redeem")
    driver.fill("transfer_code", guests.run(me.transfer_code))
    driver.click("submit")
    driver.sees("You are now")
    driver.until(lambda: not driver.page.says("You are now"))
    driver.click("history")
    driver.click("review:0")
    driver.find("graph")
    driver.app.screen.replay_player.seek(math.inf)
    yield _at(driver, "review", "TURNING POINT")
    if driver.app.ui.narrow:
        driver.click("enlarge")
        yield _at(driver, "review-enlarged", "WAS IT ME OR THE DICE?")
        driver.click("enlarge")
    driver.click("tab:decisions")
    driver.click("decision:0:0")
    yield _at(driver, "review-decision", "Better")
    driver.click("highlights")
    driver.click("toggle")
    yield _at(driver, "highlights", "1 of ")
    driver.click("together")
    yield _at(driver, "together-form", "Open a room that plays this match")
    driver.click("submit")
    code = driver.until(lambda: driver.table).info.room
    rooms = [guests.run(hall.watch, code) for hall in halls[:-1]]
    guests.run(rooms[1].chat, CHAT)
    driver.find("graph")
    yield _at(driver, "together", "You are in control")
    if "tab:chat" in driver.page.widgets:
        driver.click("tab:chat")
        yield _at(driver, "together-chat", OTHERS[0])
    driver.click("back")
    yield _at(driver, "lobby-replay", "Watching a replay")
    _scroll_up(driver)
    driver.click(f"watch:{code}")
    driver.find("tab:summary")
    yield _at(driver, "together-guest", "is in control")
    driver.click("play_on")
    yield _at(driver, "play-on", "YOUR SEAT")
    driver.point(driver.app.ui.window.centre)
    driver.wheel(-30)
    driver.click("submit")
    yield _at(driver, "play-on-leaving", "Leave the server?")
    driver.click("leave")
    driver.find("continuation")
    driver.click("continuation")
    yield _at(driver, "continuation", "with new dice")


def _scroll_up(driver):
    """Undo the scrolling that a test of the keyboard leaves behind."""
    driver.point(driver.app.ui.window.centre)
    driver.wheel(30)


def _at(driver, name, words):
    driver.sees(words)
    driver.step(5)
    return name


def rooms(driver, served, guests):
    return chain(menus(driver), online(driver, served, guests))


def tournaments(driver, served, guests):
    return chain(world_cup(driver), knockout(driver, served, guests))


def save_pictures(folder, size, walk):
    points, _, density = size.partition("@")
    pixels = tuple(map(int, points.split("x")))
    with tempfile.TemporaryDirectory() as home, closing(Guests()) as guests:
        os.environ |= {"PLAYHALL_HOME": home, "SDL_VIDEODRIVER": "offscreen"}
        served = Served(Path(home, "data"), (), {})
        driver = Driver(pixels, painted=True, best_quality=True)
        seen = tuple(side // int(density or 1) for side in pixels)
        try:
            with patch.object(type(driver.window), "size", seen):
                for name in walk(driver, served, guests):
                    pygame.image.save(driver.picture(), folder / f"{size}-{name}.png")
        finally:
            served.stop()
            driver.close()


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    for size in sys.argv[2:] or ("420x800", "1280x720", "2560x1440@2"):
        for walk in (rooms, tournaments, people, review, getting_in):
            save_pictures(Path(sys.argv[1]), size, walk)

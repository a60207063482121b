"""A walk through every screen, with awkward names and colour-blind marks on.

`python -m tests.support.pictures` saves a picture of each.
"""

import math
import pkgutil
from itertools import chain
from unittest.mock import patch

import pygame

from playhall.protocol.address import Address
from playhall_client.profile import tokens
from playhall_client.session.embedded import OfflineServer
from tests.support import duels, game_tours, played
from tests.support.short_football import short_unwatched_matches

ME = "Wolfeschlegel Мария Şü W"
OTHERS = ("山田太郎と김민준と张伟", "محمد عبد الرحمن", "WWWWWWWWWWWWWWWWWWWWWWWW", "प्रिया ศรี שרה")
CHAT = "مرحبا بالجميع، هل أنتم مستعدون للعب هذه الليلة؟ أنا جاهز (تقريبا) 🎲"
TYPED = (ME, *OTHERS, CHAT, "{0} %s ❤️", "Ada", "Bo")
"""All that users have typed in the walks, which is therefore not translated."""


def menus(driver):
    """Walk through the offline menus, and yield each screen's name while the window shows it."""
    driver.app.context.remember(marks=True)
    yield driver.arrives("home", "Play offline")
    for button, words in (("settings", "VOLUME"), ("host", "PORT"), ("help", "The aim")):
        driver.click(button)
        yield driver.arrives(button, words)
        driver.press("ESCAPE")
    driver.press("ESCAPE")
    yield driver.arrives("quit", "Quit Playhall?")
    driver.press("ESCAPE")
    driver.click("play")
    yield driver.arrives("offline-room", "Seats")
    driver.press("ESCAPE")
    driver.sees("Play offline")
    lose_offline(driver, "easy")
    driver.click("history")
    yield driver.arrives("offline-matches", "AGAINST THE BOTS")
    driver.press("ESCAPE")


def getting_in(driver, served, guests):
    """Walk from a link and from the clipboard's invite to a bug in a hosted hall."""
    invite = f"playhall://{'a-long-name.' * 5}example:7465,[2001:db8::1]:7465/ABCD?password=tea"
    driver.app.feed(pygame.Event(pygame.DROPTEXT, text=invite))
    yield driver.arrives("offer", "Join this server?")
    driver.press("ESCAPE")
    driver.app.feed(pygame.Event(pygame.DROPTEXT, text="playhall://host/no such room"))
    yield driver.arrives("bad-link", "That cannot be opened")
    driver.press("ESCAPE")
    pygame.scrap.put_text(served.invite_to("ABCD"))
    driver.click("join")
    yield driver.arrives("join-copied", "ON THE CLIPBOARD")
    driver.press("ESCAPE")
    driver.click("host")
    driver.fill("port", "0")
    driver.click("submit")
    driver.find("invite")
    driver.app.survives_bugs = True
    with patch.object(driver.app.screen, "draw", side_effect=RuntimeError("The tour's own bug")):
        driver.step()
    driver.app.survives_bugs = False
    yield driver.arrives("bug", "Your hall is still open")


def lose_offline(driver, level, times=1):
    """Resign some offline matches of World DOM-ination after one turn each, and come home."""

    async def play():
        async with OfflineServer().enter(ME) as hall:
            for _ in range(times):
                await duels.lose_to_bot(hall, level)

    done = []
    driver.app.context.fetch(play, done.append)
    driver.receive_until(lambda: done)
    driver.app.screen.refresh()


def online(driver, served, guests):
    """Walk from joining a server to the replay of a match there, and yield each screen's name."""
    halls = [guests.arrive(served.invite, name) for name in OTHERS]
    guests.run(halls[0].create, "kale")
    guests.run(halls[1].chat, CHAT)
    driver.click("join")
    driver.fill("address", served.invite)
    driver.fill("name", ME)
    yield driver.arrives("join", "YOUR NAME")
    driver.click("submit")
    yield driver.arrives("lobby", "Exhibition")
    driver.click("quick:domination")
    yield driver.arrives("quick-play", "Looking for 1 more")
    driver.press("ESCAPE")
    driver.click("new")
    yield driver.arrives("new-room", "ROOM PASSWORD")
    driver.click("submit")
    for seats in (4, 5, 6):
        driver.click("seats:more")
        driver.until(lambda seats=seats: len(driver.table.info.seats) == seats)
    rooms = [guests.run(hall.join, driver.table.info.room) for hall in halls]
    guests.run(rooms[0].chat, "こんばんは！ 안녕하세요, 大家好")
    guests.run(rooms[1].chat, CHAT)
    yield driver.arrives("room", OTHERS[0])
    driver.click("fill")
    driver.until(lambda: driver.table.info.seats[-1].level)
    driver.click("start")
    yield driver.arrives("match", "Your turn")
    driver.click("back")
    yield driver.arrives("leaving", "Leave the match?")
    driver.press("ESCAPE")
    for room in rooms:
        guests.run(room.resign)
    driver.click("back")
    driver.click("resign")
    yield driver.arrives("result", "WINS")
    driver.point(driver.app.ui.window.centre)
    driver.wheel(-30)  # The result of six players is taller than a short window.
    driver.sees("Dice verified")
    driver.click("verdict")
    yield driver.arrives("fair-dice", "commit to a secret")
    driver.press("ESCAPE")
    driver.click("leave")
    driver.click("leaderboard")
    yield driver.arrives("leaderboard", "Hard bot")
    driver.press("ESCAPE")
    driver.click("history")
    driver.find("replay:0")
    yield driver.arrives("past-matches", ME[:6])
    driver.click("replay:0")
    driver.find("verdict")
    player = driver.app.screen.replay_player
    player.step_by(-player.step)  # Its end, which would come soon, disables "Play on from here".
    yield driver.arrives("replay", "Replay: AtWar Mini")
    driver.press("ESCAPE")
    served.stop()
    yield driver.arrives("server-stopped", "The server stopped")


def world_cup(driver):
    """Walk through an offline cup of 48 nations, from its draw to its podium."""
    driver.point(driver.app.ui.window.centre)
    driver.wheel(-30)
    driver.click("game:nations")
    _scroll_up(driver)
    driver.click("tournament")
    yield driver.arrives("cup-form", "New tournament")
    driver.click("preset")
    driver.click("preset:world-2026")
    driver.click("submit")
    driver.click("adopt")
    driver.fill("adopt:search", "Bosnia")
    driver.press("RETURN")
    yield driver.arrives("cup-break", "YOUR NEXT MATCH")
    driver.click("play")
    driver.until(lambda: driver.table)
    yield driver.arrives("cup-match", "Tables")
    driver.click("tables")
    driver.click("tab:groups")
    yield driver.arrives("cup-groups", "GROUP 1")
    driver.click("end")
    driver.receive_until(lambda: driver.tournament.phase == "finished", seconds=240)
    for tab, words in (("bracket", "FINAL"), ("places", " wins"), ("picks", "backs")):
        driver.click(f"tab:{tab}")
        yield driver.arrives(f"cup-{tab}", words)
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
    yield driver.arrives("night-form", "THESE GAMES TAKE TURNS")
    driver.click("game")
    driver.click("game:domination")
    yield driver.arrives("tournament-form", "Whoever loses is out.")
    driver.click("submit")
    code = driver.until(lambda: driver.tournament).room
    others = [guests.run(guests.arrive(served.invite, name).tournament, code) for name in OTHERS]
    for other in others:
        guests.run(other.enter)
    guests.run(others[1].chat, CHAT)
    guests.run(others[0].leave)
    driver.click("add_bot")
    driver.until(lambda: len(driver.tournament.entrants) == 6)
    yield driver.arrives("entrants", OTHERS[0])
    driver.click("back")
    yield driver.arrives("leaving-tournament", "You stay entered.")
    driver.click("leave")
    yield driver.arrives("lobby-tournaments", "Return")
    _scroll_up(driver)
    driver.click(f"tournament:{code}")
    driver.click("start")
    driver.sees("The round begins in")
    guests.run(others[1].withdraw)
    driver.click("play")
    driver.until(lambda: "play" not in driver.page.widgets)
    yield driver.arrives("bye", "You are through.")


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
    yield driver.arrives("join-with-code", "where you have played")
    tokens.remember(Address.parse(served.invite), ME, other.token)
    driver.click("submit")
    yield driver.arrives("replace-player", "Replace a player?")
    driver.click("replace")
    yield driver.arrives("own-matches", "Your move, 23 h 59 min left")
    driver.hurry_until(lambda: not driver.page.says("You are now"))
    driver.click(f"you:{ME}")
    yield driver.arrives("own-profile", "RECENT MATCHES")
    for button, words in (
        ("transfer", "It works once"),
        ("redeem", "where you have played"),
        ("delete_profile", "Bans and reports stay"),
    ):
        _scroll_up(driver)
        driver.click(button)
        yield driver.arrives(button, words)
        driver.press("ESCAPE")
    driver.press("ESCAPE")
    driver.click("history")
    yield driver.arrives("paged-history", "1–6 of 12")
    driver.press("ESCAPE")
    driver.click("leaderboard")
    if driver.app.ui.narrow:
        driver.click("board")
    driver.click("board:domination")
    yield driver.arrives("ladder", "Your rank is")
    _scroll_up(driver)
    driver.click("rung:Hard bot")
    yield driver.arrives("bot-profile", "The hall’s bot")
    driver.press("ESCAPE")
    _scroll_up(driver)
    driver.click(f"rung:{rival.name}")
    yield driver.arrives("profile", "YOU AGAINST THEM")
    _scroll_up(driver)
    driver.click("report")
    yield driver.arrives("report", "REASON")
    driver.press("ESCAPE")
    driver.click("challenge")
    yield driver.arrives("challenge", "TIME FOR A TURN")
    driver.click("submit")
    driver.until(lambda: driver.table)
    yield driver.arrives("challenge-sent", "Withdraw the challenge")
    guests.run(rival.decline, driver.table.info.room)
    driver.sees("declined your challenge")
    yield driver.arrives("challenge-declined", "YOUR MATCHES")
    for hall in (rival, other):
        guests.run(hall.challenge, me.player, "domination", clock=3600, wait=False)
    driver.find("challenge:accept")
    yield driver.arrives("challenged", "1 more waiting")
    driver.click("challenge:accept")
    driver.until(lambda: driver.table and driver.table.update)
    driver.find("challenge:accept")
    yield driver.arrives("challenged-in-a-match", "challenges you")
    driver.click("resign")
    yield driver.arrives("resigning", "Resign?")
    driver.click("resign:confirm")
    driver.click("challenge:decline")
    driver.until(lambda: not driver.page.says("challenges you"))
    driver.until(lambda: driver.table.info.phase == "finished")
    guests.run(rival.room(driver.table.info.room).offer_rematch)
    driver.find("rematch:decline")
    yield driver.arrives("rematch-offer", "offers a rematch")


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
    driver.hurry_until(lambda: not driver.page.says("You are now"))
    driver.click("history")
    driver.click("review:0")
    driver.receive_until(lambda: (job := getattr(driver.app.screen, "review", None)) and job.done)
    driver.find("graph")
    driver.app.screen.replay_player.seek(math.inf)
    yield driver.arrives("review", "TURNING POINT")
    if driver.app.ui.narrow:
        driver.click("enlarge")
        yield driver.arrives("review-enlarged", "WAS IT ME OR THE DICE?")
        driver.click("enlarge")
    driver.click("tab:decisions")
    driver.click("decision:0:0")
    yield driver.arrives("review-decision", "Better")
    driver.click("highlights")
    driver.click("toggle")
    yield driver.arrives("highlights", "1 of ")
    driver.click("together")
    yield driver.arrives("together-form", "Open a room that plays this match")
    driver.click("submit")
    code = driver.until(lambda: driver.table).info.room
    rooms = [guests.run(hall.watch, code) for hall in halls[:-1]]
    guests.run(rooms[1].chat, CHAT)
    driver.find("graph")
    yield driver.arrives("together", "You are in control")
    if "tab:chat" in driver.page.widgets:
        driver.click("tab:chat")
        yield driver.arrives("together-chat", OTHERS[0])
    driver.click("back")
    yield driver.arrives("lobby-replay", "Watching a replay")
    _scroll_up(driver)
    driver.click(f"watch:{code}")
    driver.find("tab:summary")
    yield driver.arrives("together-guest", "is in control")
    driver.click("play_on")
    yield driver.arrives("play-on", "YOUR SEAT")
    driver.point(driver.app.ui.window.centre)
    driver.wheel(-30)
    driver.click("submit")
    yield driver.arrives("play-on-leaving", "Leave the server?")
    driver.click("leave")
    driver.find("continuation")
    driver.click("continuation")
    yield driver.arrives("continuation", "with new dice")


def _scroll_up(driver):
    """Undo the scrolling that a test of the keyboard leaves behind."""
    driver.point(driver.app.ui.window.centre)
    driver.wheel(30)


def rooms(driver, served, guests):
    return chain(menus(driver), online(driver, served, guests))


def tournaments(driver, served, guests):
    with short_unwatched_matches():
        yield from world_cup(driver)
    yield from knockout(driver, served, guests)


WALKS = {
    **{walk.__name__: walk for walk in (rooms, tournaments, people, review, getting_in)},
    **{
        module.name: pkgutil.resolve_name(f"tests.support.game_tours.{module.name}:walk")
        for module in pkgutil.iter_modules(game_tours.__path__)
    },
}
"""Every walk, by name. Each takes a driver, a server and guests, and yields names of screens."""

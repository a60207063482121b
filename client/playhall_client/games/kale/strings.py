"""All of the game's text, in Turkish and in English."""

from collections.abc import Mapping
from typing import cast as as_type

from playhall.game import Data, Event
from playhall.games.kale.model import KaleEvent
from playhall_client.look import Cast, Line

LANGUAGES = {"tr": "TR", "en": "EN"}

PHRASES = {
    "label": ("TOP-DOWN / SIRA TABANLI FUTBOL", "TOP-DOWN / TURN-BASED FOOTBALL"),
    "intro": (
        "Zarı at, hamleni yap ve rakip kaleye şut çek. 5 gole ilk ulaşan takım maçı kazanır.",
        "Roll the die, make your move and shoot at the other goal. The first team to 5 goals wins.",
    ),
    "home": ("Takımın", "Your team"),
    "away": ("Rakip takım", "Opponent"),
    "left": ("Soldaki takım", "Left team"),
    "right": ("Sağdaki takım", "Right team"),
    "capped": ("Tur sınırına ulaşıldı.", "The turn limit was reached."),
    "mode": ("Oyun modu", "Mode"),
    "pitch": ("Saha rengi", "Pitch colour"),
    "classic": ("Klasik yeşil", "Classic green"),
    "night": ("Gece yeşili", "Night green"),
    "computer": ("Bilgisayara karşı", "Against the computer"),
    "easy": ("kolay", "easy"),
    "normal": ("normal", "normal"),
    "hard": ("zor", "hard"),
    "me": ("İki oyuncu, aynı ekran", "Two players, one screen"),
    "open": ("Çevrim içi rakip", "Online opponent"),
    "start": ("Maçı Başlat", "Start the match"),
    "sit": ("Maça katıl", "Take the free seat"),
    "cancel": ("Vazgeç", "Cancel"),
    "await_opponent": ("Rakip bekleniyor…", "Waiting for an opponent…"),
    "await_owner": ("Oda sahibinin başlatması bekleniyor…", "Waiting for the owner to start…"),
    "await_next": ("Yeni maç birazdan başlıyor…", "The next match starts shortly…"),
    "tournament": ("Turnuvaya dön", "Back to the tournament"),
    "await_link": ("Bağlantısı kopan oyuncu bekleniyor…", "Waiting for a player to reconnect…"),
    "searching": ("Rakip aranıyor…", "Looking for an opponent…"),
    "or_computer": ("Bekle ya da bilgisayarla oyna:", "Keep waiting, or play the computer:"),
    "invite": (
        "Oda kodu {room}. Davet bağlantısını üst çubuktaki kişiler düğmesinden kopyala.",
        "The room’s code is {room}. The people button in the top bar has an invite to copy.",
    ),
    "won": ("Galibiyet: {count}", "Wins: {count}"),
    "turn": (
        "{club} turu · Zar: {die} · Hareket {step}px · Vuruş {power}px",
        "{club}’s turn · Die: {die} · Move {step}px · Shot {power}px",
    ),
    "playing": ("{name} oynuyor", "{name} is playing"),
    "yours": ("Sıra sende", "Your turn"),
    "moves": ("{count} hamle kaldı", "Moves left: {count}"),
    "rolling": ("Top hareket ediyor", "The ball is moving"),
    "paused": ("Duraklatıldı", "Paused"),
    "goal": ("GOL!", "GOAL!"),
    "own_goal": ("Kendi kalesine", "Own goal"),
    "shoot": ("VUR", "SHOOT"),
    "pass": ("PAS", "PASS"),
    "too_far": ("Şut için topa yaklaş: halkanın içine gir.", "Get inside the ring to shoot."),
    "no_moves": ("Hamlen kalmadı. Vur ya da pas geç.", "No moves are left. Shoot or pass."),
    "space": ("Boşluk", "Space"),
    "arrows": ("Oklar", "Arrows"),
    "comma_stop": ("Virgül, nokta", "Comma, full stop"),
    "walk": ("Topa yürü: halkanın içine gir", "Walk into the ring round the ball"),
    "walk_how": (
        "{walk}: yürü · {pass_turn}: pas · Ya da gideceğin yere tıkla",
        "{walk}: walk · {pass_turn}: pass · Or click where to go",
    ),
    "aim_0": ("Sağdaki kaleye nişan al ve vur!", "Aim at the right goal and shoot!"),
    "aim_1": ("Soldaki kaleye nişan al ve vur!", "Aim at the left goal and shoot!"),
    "aim_how": (
        "{turn} ya da tıkla: nişan · {shoot}: vur · Ya da sürükle ve bırak",
        "{turn} or a click: aim · {shoot}: shoot · Or drag and let go",
    ),
    "stuck": ("Hamlen kalmadı: pas geç", "No moves are left: pass"),
    "stuck_how": ("{pass_turn} ya da PAS düğmesi", "{pass_turn}, or the PASS button"),
    "shot_away": ("Şut çekildi!", "The shot is away!"),
    "shot_away_how": ("Top durunca sıra geçer.", "The turn passes when the ball stops."),
    "scored_how": ("Golü yiyen takım başlar.", "The side that conceded kicks off."),
    "theirs": ("Sıra rakipte", "Your opponent’s turn"),
    "watching": ("Maçı izliyorsun", "You are watching"),
    "first_to": ("5 gole ilk ulaşan takım kazanır.", "The first team to 5 goals wins."),
    "absent": ("{club} oyuncusu bekleniyor", "Waiting for {club}’s player"),
    "absent_how": (
        "Bağlantısı koptu. Dönmezse yerine bilgisayar oynar.",
        "Their link is down. If they stay away, the computer plays for them.",
    ),
    "stood_in": ("Yerine bilgisayar oynuyor", "The computer has your seat"),
    "stood_in_how": ("Üst çubuktaki Take over ile geri al.", "Take over, in the top bar."),
    "resume": ("Devam etmek için P’ye bas.", "Press P to go on."),
    "await_resume": (
        "Oda sahibinin devam ettirmesi bekleniyor.",
        "Waiting for the room’s owner to resume.",
    ),
    "over_how": (
        "Sonuç ve yeni maç için üst çubuktaki Result.",
        "Result, in the top bar, leads to the next match.",
    ),
    "hint_move": (
        "İpucu: topa doğru yürü, sonra yine sor.",
        "Hint: walk to the ball, and ask again.",
    ),
    "hint_shoot": ("İpucu: nişan ayarlandı. Şimdi vur!", "Hint: your aim is set. Now shoot!"),
    "hint_pass": ("İpucu: pas geç.", "Hint: pass."),
    "over": ("MAÇ BİTTİ", "FULL TIME"),
    "wins": ("{club} kazandı!", "{club} win!"),
    "draw": ("Berabere!", "A draw!"),
    "new": ("Yeni Maç", "New match"),
    "again": ("Rövanş", "Rematch"),
    "shot": ("{club} şut çekti ({power}px)", "{club} shot ({power}px)"),
    "passed": ("{club} pas geçti", "{club} passed"),
    "resigned": ("{club} maçtan çekildi.", "{club} resigned."),
}

HELP = (
    (
        "The aim",
        "Score five goals. The game speaks Turkish; L, or its TR / EN switch, changes that.",
    ),
    (
        "A turn",
        "The die sets your stride (12 pixels a pip) and your power (58 a pip). Walk into the ring "
        "round the ball, aim and shoot (VUR), or pass the turn (PAS). A shot strays up to 5°, "
        "runs twice its power, and bounces off the walls and the keepers.",
    ),
    (
        "Keys",
        "WASD or the arrows walk, and set the aim. Q and E turn it. Space or Enter shoots, and X "
        "passes. With two at one keyboard, the right-hand team has the arrows, comma and full "
        "stop, Enter and Backspace.",
    ),
    (
        "Pointer and touch",
        "Click a spot to walk there. Outside the ring, a drag walks that way. Inside it, a "
        "click sets the aim, and a drag shoots when you let go.",
    ),
)


def phrases_for(remembered: Data) -> Mapping[str, str]:
    """Return the phrases in the language of the game's saved settings. Turkish is the default."""
    return _IN_ENGLISH if remembered.get("language") == "en" else _IN_TURKISH


def advise(action: Data, view: Data, cast: Cast) -> str:
    return phrases_for(cast.remembered)[f"hint_{action['type']}"]


def narrate(raw_event: Event, view: Data, cast: Cast) -> Line | None:
    event = as_type(KaleEvent, raw_event)
    phrases = phrases_for(cast.remembered)
    clubs = view["clubs"]
    if event["type"] == "shot":
        return Line(
            phrases["shot"].format(club=clubs[event["seat"]], power=event["power"]),
            seat=event["seat"],
        )
    if event["type"] == "passed" or event["type"] == "resigned":
        return Line(phrases[event["type"]].format(club=clubs[event["seat"]]), seat=event["seat"])
    if event["type"] == "goal":
        return Line(
            f"{phrases['goal']} {score_line(clubs, event['score'])}", "highlight", event["seat"]
        )
    if event["type"] == "ended":
        return Line(f"{phrases['over']}: {verdict(phrases, clubs, event['winner'])}", "highlight")
    return None


def score_line(clubs: list[str], score: list[int]) -> str:
    return f"{clubs[0]} {score[0]} — {score[1]} {clubs[1]}"


def verdict(phrases: Mapping[str, str], clubs: list[str], winner: int | None) -> str:
    return phrases["draw"] if winner is None else phrases["wins"].format(club=clubs[winner])


_IN_TURKISH, _IN_ENGLISH = ({key: both[n] for key, both in PHRASES.items()} for n in (0, 1))

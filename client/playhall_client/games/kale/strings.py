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
    "tactical": ("Taktik oyun", "Tactical match"),
    "tactical_note": (
        "Turda dört hamle. Oyuncular topu keser. Artan hamleler şuta güç katar ya da kaleciyi "
        "yerleştirir.",
        "Four moves a turn. Players block the ball. Spare moves add power or place your keeper.",
    ),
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
    "rematch_offer": ("Rövanş teklif et", "Offer a rematch"),
    "rematch_accept": ("Rövanşı kabul et", "Accept the rematch"),
    "rematch_decline": ("Reddet", "Decline"),
    "rematch_withdraw": ("Geri çek", "Withdraw"),
    "rematch_agreed": ("Rövanş teklif edildi", "Rematch offered"),
    "rematch_rule": (
        "Rövanş, iki oyuncu da isteyince başlar.",
        "A rematch starts when both agree.",
    ),
    "rematch_offered": ("{names} rövanş teklif ediyor.", "{names} offers a rematch."),
    "rematch_offered_by_several": ("{names} rövanş istiyor.", "{names} want a rematch."),
    "rematch_awaited": ("{names} bekleniyor.", "Waiting for {names}."),
    "rematch_declined": ("Teklifin reddedildi.", "Your offer was declined."),
    "await_answer": ("Yanıt bekleniyor…", "Waiting for an answer…"),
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
    "to_ball": ("Topa git", "To the ball"),
    "keeper": ("Kaleci", "Keeper"),
    "power": ("Güç {pips} / {most}", "Power {pips} / {most}"),
    "keeper_stuck": ("Kaleci o yöne gidemez.", "Your keeper cannot go that way."),
    "too_far": ("Şut için topa yaklaş: halkanın içine gir.", "Get inside the ring to shoot."),
    "no_moves": ("Hamlen kalmadı. Vur ya da pas geç.", "No moves are left. Shoot or pass."),
    "space": ("Boşluk", "Space"),
    "arrows": ("Oklar", "Arrows"),
    "comma_stop": ("Virgül, nokta", "Comma, full stop"),
    "walk": ("Topa yürü: halkanın içine gir", "Walk into the ring round the ball"),
    "walk_how": (
        "{to_ball}: topa git · {walk}: yürü · {pass_turn}: pas · Ya da bir yere tıkla",
        "{to_ball}: to the ball · {walk}: walk · {pass_turn}: pass · Or click a spot",
    ),
    "aim_0": ("Sağdaki kaleye nişan al ve vur!", "Aim at the right goal and shoot!"),
    "aim_1": ("Soldaki kaleye nişan al ve vur!", "Aim at the left goal and shoot!"),
    "aim_how": (
        "{turn} ya da tıkla: nişan · {shoot}: vur · Ya da sürükle ve bırak",
        "{turn} or a click: aim · {shoot}: shoot · Or drag and let go",
    ),
    "block": ("Top uzakta: şutun önünü kes", "The ball is too far: block the shot"),
    "kick_off": ("Santra: topu iyi bir yere bırak", "Kick off: place the ball well"),
    "tactical_walk_how": (
        "{to_ball}: topa git · {walk} ya da tıkla: yürü · {keeper}: kaleci · {pass_turn}: pas",
        "{to_ball}: to the ball · {walk} or a click: walk · {keeper}: keeper · {pass_turn}: pass",
    ),
    "tactical_aim_how": (
        "{turn} ya da tıkla: nişan · {power}: güç · {keeper}: kaleci · {shoot}: vur",
        "{turn} or a click: aim · {power}: power · {keeper}: keeper · {shoot}: shoot",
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
    "slow_how": ("Çıkıp daha sonra dönebilirsin.", "You can leave, and come back later."),
    "await_players": (
        "Bir oyuncunun devam ettirmesi bekleniyor.",
        "Waiting for a player to resume.",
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
    "hint_spot": (
        "İpucu: işaretli yere yürü, sonra yine sor.",
        "Hint: walk to the marked spot, and ask again.",
    ),
    "hint_kick": (
        "İpucu: nişan ve güç ayarlandı. Şimdi vur!",
        "Hint: your aim and power are set. Now shoot!",
    ),
    "hint_up": ("İpucu: kaleciyi yukarı al.", "Hint: move your keeper up."),
    "hint_down": ("İpucu: kaleciyi aşağı al.", "Hint: move your keeper down."),
    "hint_pass": ("İpucu: pas geç.", "Hint: pass."),
    "choice_at_goal": ("Kaleye şut", "Shoot at goal"),
    "choice_top_corner": ("Üst köşeye şut", "Shoot for the top corner"),
    "choice_bottom_corner": ("Alt köşeye şut", "Shoot for the bottom corner"),
    "choice_rebound": ("Sektirerek kaleye şut", "Shoot for goal on the rebound"),
    "choice_own_goal": ("Kendi kalesine şut", "Shoot into the own goal"),
    "choice_at_keeper": ("Kalecinin üstüne şut", "Shoot at the keeper"),
    "choice_at_player": ("Rakibin üstüne şut", "Shoot at the opponent"),
    "choice_back": ("Geriye vuruş", "Kick backward"),
    "choice_top": ("Üst kanada vuruş", "Kick to the top wing"),
    "choice_middle": ("Ortaya vuruş", "Kick to the middle"),
    "choice_bottom": ("Alt kanada vuruş", "Kick to the bottom wing"),
    "choice_block": ("Şutun önünü kes", "Block the shot"),
    "choice_nearer": ("Topa doğru yürü", "Walk toward the ball"),
    "choice_away": ("Toptan uzaklaş", "Walk away from the ball"),
    "choice_pass": ("Pas geç", "Pass"),
    "choice_keeper_up": ("kaleci yukarı", "keeper up"),
    "choice_keeper_down": ("kaleci aşağı", "keeper down"),
    "choice_power": ("güç {pips}", "power {pips}"),
    "over": ("MAÇ BİTTİ", "FULL TIME"),
    "wins": ("{club} kazandı!", "{club} win!"),
    "draw": ("Berabere!", "A draw!"),
    "new": ("Yeni Maç", "New match"),
    "again": ("Rövanş", "Rematch"),
    "shot": ("{club} şut çekti ({power}px)", "{club} shot ({power}px)"),
    "passed": ("{club} pas geçti", "{club} passed"),
    "resigned": ("{club} maçtan çekildi.", "{club} resigned."),
    "guide_offer": (
        "İlk kez mi oynuyorsun? İlk turunu rehberle oyna.",
        "New to this game? Play your first turn with a guide.",
    ),
    "guide_accept": ("Göster", "Guide me"),
    "guide_skip": ("Atla", "Skip"),
    "guide_waiting": (
        "Rehber, sıra sana gelince başlar.",
        "The guide begins when it is your turn.",
    ),
    "guide_done": (
        "Bir tur bu kadar. Kurallar soru işaretinde ya da F1’de.",
        "That was a whole turn. The rules are under the question mark, or F1.",
    ),
    "guide_again": ("Rehberli bir tur oyna", "Play a guided turn"),
    "lesson_walk": (
        "Zar {die} geldi: adımını ve gücünü belirler. “Topa git”e ya da {to_ball} tuşuna bas.",
        "Your roll of {die} sets your stride and power. Press “To the ball”, or {to_ball}.",
    ),
    "lesson_few_moves": (
        "Dört hamlen var, artanlar şuta güç katar. “Topa git”e ya da {to_ball} tuşuna bas.",
        "You have four moves, and spare ones add power. Press “To the ball”, or {to_ball}.",
    ),
    "lesson_block": (
        "Bu tur topa yetişemezsin. Topla kalenin arasına tıkla; hamlen artarsa PAS’a bas.",
        "The ball is too far. Click between it and your goal, and PASS if moves remain.",
    ),
    "lesson_pass": ("Hamlen kalmadı. PAS’a bas.", "No moves are left. Press PASS."),
    "lesson_aim": (
        "Nişan al: kalede, kalecinin yanına tıkla ({turn}). Şut koninin içinde sapabilir.",
        "Aim: click the goal beside the keeper ({turn}). A shot may stray within the cone.",
    ),
    "lesson_shadows": (
        "Nişan almak için tıkla ({turn}). Oyuncular topu keser: gölgelerinden kaçın.",
        "Click to aim ({turn}). Players block the ball, so keep out of their shadows.",
    ),
    "lesson_power": (
        "Top küçük halkada durur. Gücü ({power}) ya da kaleciyi ({keeper}) ayarla, sonra VUR.",
        "The ball stops at the small ring. Set power ({power}) or keeper ({keeper}), then SHOOT.",
    ),
    "lesson_kick_off": (
        "Santra kaleye yetişmez. Artan hamleler kaleciyi yerleştirir ({keeper}). Sonra VUR’a bas.",
        "A kick-off cannot score. Spare moves place your keeper ({keeper}). Then press SHOOT.",
    ),
    "lesson_keeper": (
        "Artan hamleler kaleciyi yerleştirir ({keeper}). Sonra VUR’a bas.",
        "Spare moves place your keeper ({keeper}). Then press SHOOT.",
    ),
    "lesson_shoot": (
        "Şimdi VUR’a ya da {shoot} tuşuna bas. Şutla birlikte sıra rakibe geçer.",
        "Now press SHOOT, or {shoot}. The shot ends your turn.",
    ),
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
        "C walks to the ball. WASD or the arrows walk, and set the aim. Q and E turn it. Space or "
        "Enter shoots, and X passes. With two at one keyboard, the right-hand team has M, the "
        "arrows, comma and full stop, Enter and Backspace.",
    ),
    (
        "Pointer and touch",
        "Click the ball or any spot to walk there. Outside the ring, a drag walks that way. Inside "
        "it, a click sets the aim, and a drag shoots when you let go.",
    ),
    (
        "Taktik oyun",
        "Turda en çok 120 piksellik dört hamlen var. Bir hamle oyuncunu yürütür ya da kalecini "
        "kaydırır (R, F; sağdaki takım I, K). Şutun gücü en az 3, en çok zar artı kalan hamlelerin "
        "kadardır (1, 2; sağdaki takım 9, 0). Santra hep 3’tür. Top bütün oyunculardan seker. "
        "Rakip, kesik çizginin ötesindeki topa bir turda yetişemez.",
    ),
    (
        "A tactical match",
        "A turn has four moves of up to 120 pixels. A move walks your player or shifts your keeper "
        "(R, F; I, K for the right-hand team). A shot has from 3 pips up to the die plus the moves "
        "that are left (1, 2; or 9, 0). A kick-off always has 3. The ball bounces off every "
        "player. Your opponent cannot get beyond the dashed line in one turn.",
    ),
)


def phrases_for(remembered: Data) -> Mapping[str, str]:
    """Return the phrases in the language of the game's saved settings. Turkish is the default."""
    return _IN_ENGLISH if remembered.get("language") == "en" else _IN_TURKISH


def advise(action: Data, view: Data, cast: Cast) -> str:
    advice = action.get("direction", action["type"])
    if advice == "move" and "keepers" in view:  # A tactical move need not go to the ball.
        advice = "spot"
    return phrases_for(cast.remembered)[f"hint_{advice}"]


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

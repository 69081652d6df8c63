"""Guess what a control does from its words, as a person would."""

import re
import unicodedata
from enum import Enum, auto
from math import isqrt

from audit.capture.screen import Control
from audit.puzzle.board import Size

SIDES = range(2, 11)  # of the sizes that a label is taken to name


class Purpose(Enum):
    FORBIDDEN = auto()  # it may buy, share, sign in, send or delete
    IDLE = auto()  # recognised, and does not lead to a deal
    STOP = auto()
    DEAL = auto()
    RESET = auto()
    START = auto()
    CLOSE = auto()
    SIZE = auto()
    LEVEL = auto()
    MENU = auto()
    GOAL = auto()  # shows the finished board
    CANVAS = auto()
    UNKNOWN = auto()


def _words(whole: str, parts: str) -> re.Pattern[str]:
    """`whole` match as words. `parts` match anywhere, for scripts with no spaces and for stems."""
    return re.compile(rf"\b(?:{whole})\b|{parts}")


# The first that matches decides.
VOCABULARY = {  # English: the words on other people's buttons
    Purpose.FORBIDDEN: _words(
        "buy|pay|payment|order now|shop|store|cart|check ?out|premium|pro|upgrade|unlock|coins?|gems|trial|"
        "remove ads|ads?|sponsor|tip jar|coffee|patreon|paypal|share|tweet|post|like|follow|invite|rate|"
        "facebook|twitter|instagram|whatsapp|google|apple|discord|github|(?:sign|log) ?(?:in|up|on|out)|"
        "join|account|e ?mail|submit|send|upload|download|install|delete|erase|comprar|acheter|kaufen|teilen",
        r"[$€£¥₽]|\d円|purchas|subscri|donat|regist|newsletter|購入|買う|課金|支払|有料|寄付|広告|シェア|共有|"
        "ツイート|投稿|フォロー|いいね|ログイン|ログアウト|サインイン|サインアップ|登録|会員|送信|ダウンロード|"
        "インストール|削除|купить|подел|войти|вход|регистр|购买|分享|登录|注册|구매|공유|로그인|compartir|"
        "iniciar sesi|partager|connexion|anmelden",
    ),
    Purpose.GOAL: _words("goal|target", "完成形|完成図|見本|ゴール"),
    Purpose.IDLE: _words(
        "solve|solver|solution|hint|help|how to|about|rules|instructions?|scores?|results?|records?|"
        "leaderboard|stats|undo|redo|save|load|sound|music|mute|theme|language|demo|auto|autoplay|watch|"
        "give up|quit|exit|end|back|home|credits|privacy|terms|source|daily|replay|pause",
        "ヒント|遊び方|あそびかた|説明|ルール|ランキング|記録|戻|もどる|保存|ギブアップ|あきらめ|解答|自動|デモ|"
        "一時停止|終了|законч|сохран|результат|правил",
    ),
    Purpose.DEAL: _words(
        "new|mix|deal|generate|neu|neues|nuevo|nueva|novo|nouveau|nouvelle|nuova|nowa",
        "shuffl|scrambl|random|newgame|シャッフル|まぜ|混ぜ|新し|新規|ニューゲーム|ランダム|並べ替え|ばらばら|"
        "バラバラ|перемеш|нова|mezcl|baraj|embaralh|m[ée]lang|misch|mescol|打乱|洗牌|新游戏|섞|새 게임|🔀",
    ),
    Purpose.RESET: _words(
        "reset|restart|retry|again|refresh",
        "リセット|リスタート|やり直|もう一|最初から|заново|reinici|重新|重置|↻|⟳|🔄",
    ),
    Purpose.STOP: _words("stop", "ストップ|止|とめる|стоп"),
    Purpose.START: _words(
        "play|begin|go|enter|ready|classic|numbers?|jugar|jogar|jouer|spielen|gioca|graj",
        "start|スタート|開始|はじめ|始め|プレイ|あそぶ|遊ぶ|挑戦|数字|начать|играть|старт|inici|empez|comen[zç]|"
        "commenc|começ|开始|시작|▶|►",
    ),
    Purpose.CLOSE: _words(
        "ok|okay|close|dismiss|skip|continue|next|got it|understood|accept|agree|reject|decline|no thanks|"
        "later|not now|done|apply|yes|cerrar|fermer|schlie(?:ss|ß)en",
        "^[x×✕✖╳❌]$|閉じ|とじる|スキップ|次へ|つぎへ|続け|了解|わかった|同意|決定|はい|закрыть|关闭|确定|닫기",
    ),
    Purpose.LEVEL: _words(
        r"easy|normal|medium|hard|expert|beginner|intermediate|advanced|small|large|(?:level|stage) ?\d+",
        r"かんたん|簡単|やさしい|ふつう|普通|むずかしい|難しい|初級|中級|上級|(?:レベル|ステージ) ?\d",
    ),
    Purpose.MENU: _words(
        "menu|settings?|options?|size|difficulty|mode|levels?", "メニュー|設定|サイズ|難易度|☰|⚙"
    ),
}
INVITATION = re.compile(r"\b(?:click|tap|press|touch)\b.{0,20}\bto (?:start|play|begin|continue)")


def is_forbidden(text: str) -> bool:
    return bool(VOCABULARY[Purpose.FORBIDDEN].search(_plain(text)))


def purpose_of(control: Control) -> Purpose:
    """Guess what a control does from its text, or failing that from its id and classes."""
    text, hints = _plain(control.text), _plain(control.hints)
    # Hints are code, where a `$` is no price and a `submit` may be a local handler.
    if control.kind == "barred" or is_forbidden(text) or is_forbidden(re.sub(r"\$|submit", "", hints)):
        return Purpose.FORBIDDEN
    if control.kind == "canvas":
        return Purpose.CANVAS
    if size_named(control):
        return Purpose.SIZE
    if INVITATION.search(text):
        return Purpose.START
    for said in (text, hints) if control.kind == "button" else (text,):
        for purpose, pattern in VOCABULARY.items():
            if pattern.search(said):
                return purpose
    return Purpose.UNKNOWN if control.kind == "button" else Purpose.IDLE


def size_named(control: Control) -> Size | None:
    """The size on a label such as `4×3`, `15 puzzle` or `4`. Games differ on whether rows come first."""
    text = _plain(control.text)
    if pair := re.search(r"(?<!\d)(\d\d?) ?(?:[x×✕*х]|by) ?(\d\d?)(?!\d)", text):
        rows, cols = int(pair[1]), int(pair[2])
    elif control.kind != "text" and (
        one := re.fullmatch(r"(\d\d?) ?(puzzle|tiles|pieces|パズル|ピース|マス)?", text)
    ):
        number = int(one[1])
        side = isqrt(number + 1)
        counts_tiles = side > 2 and side**2 in (number, number + 1) and (one[2] or number > SIDES[-1])
        rows = cols = side if counts_tiles else number
    else:
        return None
    return Size(rows, cols) if rows in SIDES and cols in SIDES else None


def _plain(text: str) -> str:
    """In lower case, with `newGame` and `new-game` as two words."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[-_\s]+", " ", unicodedata.normalize("NFKC", text))
    return spaced.casefold().strip()

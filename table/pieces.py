"""Keeps the table's state in step with the rolls made on it."""

from dataclasses import replace

from ..ledger import Json, Ledger, Piece, Roll
from ..rules import read_state


def follow_roll(ledger: Ledger, old: Roll | None, new: Roll) -> None:
    """Apply a roll's effect on its piece, or change or take back the effect it had."""
    had = old.piece_after if old else None
    if new.piece is None or had == new.piece_after:
        return
    piece = ledger.pieces.all().get(new.piece)
    left = new.piece_before if had is None else had
    leaves = new.piece_before if new.piece_after is None else new.piece_after
    if (piece.value if piece else None) == left and not ledger.rolls.followed_on_its_piece(new):
        if leaves is None:
            ledger.pieces.remove(new.piece)
        else:
            notice = piece.notice if piece else None
            ledger.pieces.put(Piece(name=new.piece, value=leaves, notice=notice))
    elif piece:
        # Later play was built on the old result, and only the table can say what should stand.
        notice = (
            f"Roll {new.id} changed after this had moved on. Before: {_words(new.piece, left)} "
            f"Now: {_words(new.piece, leaves)} Adjust it if that matters."
        )
        ledger.pieces.put(replace(piece, notice=notice))


def _words(name: str, value: Json | None) -> str:
    return "untouched." if value is None else read_state(name, value).describe().rstrip(".") + "."

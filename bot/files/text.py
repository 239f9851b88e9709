"""Bytes into text."""

from bot.rules.refusal import Refusal


def decode(data: bytes) -> str:
    import chardet  # 25 MB once used, so the bot leaves it to its workers

    found = chardet.detect(
        data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(data) + 1
    )
    if found["encoding"] is None:
        raise Refusal("That is not a text file that I can read. Save it as UTF-8 text or CSV.")
    return data.decode(found["encoding"], "replace")

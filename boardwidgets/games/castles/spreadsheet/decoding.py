"""Bytes as text."""

from boardwidgets.core import RuleError, brief

# Plain text such as "A+Bcd-" or "~{VP~}" looks like these, and no spreadsheet writes them.
_NEVER_MEANT = ("utf-7", "hz")


def detect_encoding(content: bytes) -> str:
    import chardet

    if tuple(map(int, chardet.__version__.split(".")[:2])) >= (7, 7):
        all_bytes = len(content) + 1
        found = chardet.detect(
            content, max_bytes=all_bytes, prefer_superset=True, exclude_encodings=_NEVER_MEANT
        )
    # Colab has an older one, which takes UTF-8 with few accents for something else.
    elif b"\0" not in content and content.decode(errors="ignore").encode() == content:
        return "utf-8-sig"
    else:
        found = chardet.detect(content, should_rename_legacy=True)
    # It names none for text that starts as a binary format does, as a title "BM 101" would.
    return (found["encoding"] or "utf-8").lower()


def decode(content: bytes, encoding: str) -> str:
    try:
        return content.decode(encoding)
    except LookupError:
        raise RuleError(f"There is no encoding {brief(encoding)}.") from None
    except ValueError as error:
        raise RuleError(
            f"This is not a table in the encoding {brief(encoding)}: {error}. "
            "Save it as 'CSV UTF-8' or .xlsx, or name its encoding, such as encoding=\"big5\"."
        ) from None

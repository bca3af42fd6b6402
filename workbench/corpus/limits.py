"""How much import takes. Each limit is far above real use; docs/importing.md lists them."""

MEGABYTE = 2**20

UPLOAD_BYTES = 1000 * MEGABYTE
UPLOAD_FILES = 500
DOCUMENT_CHARACTERS = 200_000
RECORD_BYTES = 32 * MEGABYTE
WORKBOOK_BYTES = 500 * MEGABYTE
# Real exports unpack to between 3 and 20 times their size.
UNPACKED_RATIO = 300
ALWAYS_UNPACKED_BYTES = 4 * MEGABYTE


def most_unpacked(packed_bytes: int) -> int:
    return max(ALWAYS_UNPACKED_BYTES, UNPACKED_RATIO * packed_bytes)

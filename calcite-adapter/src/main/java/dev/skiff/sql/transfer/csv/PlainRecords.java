package dev.skiff.sql.transfer.csv;

import dev.skiff.sql.function.text.Utf8;
import dev.skiff.sql.transfer.CsvMarks;

/**
 * Finds the fields of the usual records 64 bytes at a time, with a bit for each byte. It stops before a record that has a line end
 * inside quotes, a quote anywhere but around a field, an escape or a control character, or that is a comment, and leaves that to the {@link CsvScanner}.
 */
final class PlainRecords {
    private static final int STEP = Long.SIZE;
    private static final long LOW_BITS = 0x0101_0101_0101_0101L;
    private static final long HIGH_BITS = 0x8080_8080_8080_8080L;

    /** Added to seven bits, this carries into the eighth unless they are a carriage return or less. */
    private static final long PAST_LINE_ENDS = (0x80 - '\r' - 1) * LOW_BITS;

    /** A product with this has the high bit of each byte in its highest byte. */
    private static final long GATHER = 0x0002_0408_1020_4081L;

    private final long delimiters;
    private final long quoteWord;
    private final CsvMarks marks;
    private final long mostBytes;

    // The bytes of the current step that are of each kind.
    private long quoteBits;
    private long delimiterBits;
    private long controlBits;

    private int end;

    /** Records of more than so many bytes are not plain either. */
    PlainRecords(byte delimiter, CsvMarks marks, long mostBytes) {
        this.marks = marks;
        quoteWord = marks.quote() * LOW_BITS;
        delimiters = (delimiter & 0xFFL) * LOW_BITS;
        this.mostBytes = mostBytes;
    }

    /** Where the record after the last one that was found starts. */
    int end() {
        return end;
    }

    /**
     * Adds to the arrays of a {@link CsvBlock} that has so many records, as far as they have room, and returns its new number.
     *
     * @param from the start of a record
     */
    int scan(byte[] data, int from, int limit, int[] bounds, int[] firstBounds, int before) {
        int records = before;
        int used = firstBounds[records];
        int start = from;
        long wasInside = 0;
        long wasEdge = 1;
        long wasClosing = 0;
        end = from;
        int comment = marks.comment();
        boolean hasEscape = marks.hasEscape();
        for (int base = from; base < limit - STEP && used + 2 * STEP <= bounds.length; base += STEP) {
            classify(data, base);
            // From an opening quote up to its closing one, and a doubled quote closes and opens again.
            long inside = oddSoFar(quoteBits) ^ wasInside;
            long lineEnds = controlBits & ~delimiterBits;
            long separators = (delimiterBits | lineEnds) & ~inside;
            long edges = separators | quoteBits;
            long closing = quoteBits & ~inside;
            long irregular = ((hasEscape ? lineEnds | escapeBits(data, base) : lineEnds) & inside)
                    | (quoteBits & inside & ~(edges << 1 | wasEdge))
                    | ((closing << 1 | wasClosing) & ~edges);
            wasInside = inside >> (STEP - 1);
            wasEdge = edges >>> (STEP - 1);
            wasClosing = closing >>> (STEP - 1);
            for (long rest = separators & (Long.lowestOneBit(irregular) - 1); rest != 0; rest &= rest - 1) {
                int at = base + Long.numberOfTrailingZeros(rest);
                if (at < start) {
                    continue; // the line feed after a carriage return
                }
                bounds[used++] = start;
                bounds[used++] = at;
                start = at + 1;
                if ((Long.lowestOneBit(rest) & lineEnds) != 0) {
                    if ((data[at] != '\n' && data[at] != '\r') || at - end > mostBytes || data[end] == comment) {
                        return records;
                    }
                    start += data[at] == '\r' && data[start] == '\n' ? 1 : 0;
                    end = start;
                    firstBounds[++records] = used;
                    if (records == firstBounds.length - 1) {
                        return records;
                    }
                }
            }
            if (irregular != 0) {
                break;
            }
        }
        return records;
    }

    private void classify(byte[] data, int base) {
        long quotes = 0;
        long separators = 0;
        long controls = 0;
        for (int offset = 0; offset < STEP; offset += Long.BYTES) {
            long word = Utf8.word(data, base + offset);
            quotes |= below(word ^ quoteWord, ~HIGH_BITS) << offset;
            separators |= below(word ^ delimiters, ~HIGH_BITS) << offset;
            controls |= below(word, PAST_LINE_ENDS) << offset;
        }
        quoteBits = quotes;
        delimiterBits = separators;
        controlBits = controls;
    }

    private long escapeBits(byte[] data, int base) {
        long escapes = 0;
        for (int offset = 0; offset < STEP; offset += Long.BYTES) {
            escapes |= below(Utf8.word(data, base + offset) ^ (marks.escape() * LOW_BITS), ~HIGH_BITS) << offset;
        }
        return escapes;
    }

    /** A bit for each byte of the word that stays below 128 with its byte of the other added. */
    private static long below(long word, long added) {
        long highBits = ~(((word & ~HIGH_BITS) + added) | word) & HIGH_BITS;
        return (highBits * GATHER) >>> (Long.SIZE - Byte.SIZE);
    }

    /** Sets each bit up to which, itself included, an odd number are set. */
    private static long oddSoFar(long bits) {
        long odd = bits ^ bits << 1;
        odd ^= odd << 2;
        odd ^= odd << 4;
        odd ^= odd << 8;
        odd ^= odd << 16;
        return odd ^ odd << 32;
    }
}

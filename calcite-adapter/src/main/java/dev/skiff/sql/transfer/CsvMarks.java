package dev.skiff.sql.transfer;

import dev.skiff.storage.schema.TableOptions;

/**
 * The characters that have a meaning in CSV, besides the delimiter. Each is ASCII, or {@link #NONE}.
 *
 * @param escape inside quotes, makes text of a quote or of itself; a doubled quote is text whatever this is
 * @param comment begins a line that is no data
 */
public record CsvMarks(int quote, int escape, int comment) {
    /** Equals no byte and no character. */
    public static final int NONE = Integer.MIN_VALUE;

    static CsvMarks of(TableOptions values) {
        int quote = mark(values, FileOption.QUOTE, '"');
        CsvMarks marks =
                new CsvMarks(quote, mark(values, FileOption.ESCAPE, quote), mark(values, FileOption.COMMENT, NONE));
        if (marks.comment != NONE && marks.comment == quote) {
            throw FileOptions.refusal(FileOption.COMMENT, "cannot be the quote");
        }
        return marks;
    }

    /** Whether there is an escape other than the doubled quote. */
    public boolean hasEscape() {
        return escape != quote && escape != NONE;
    }

    public boolean contains(char character) {
        return character == quote || character == escape || character == comment;
    }

    private static int mark(TableOptions values, FileOption option, int fallback) {
        String text = values.asMap().get(option.key());
        if (text != null && !text.matches("\\p{Graph}?")) {
            throw values.invalid(option.key(), "one visible ASCII character, or '' for none");
        }
        return text == null ? fallback : text.chars().findFirst().orElse(NONE);
    }
}

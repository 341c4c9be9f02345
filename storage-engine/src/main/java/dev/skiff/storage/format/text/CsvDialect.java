package dev.skiff.storage.format.text;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.format.FormatOptions;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * CSV as Paimon reads it, which is not RFC 4180: a line ends even inside quotes, quotes do not tell a text from NULL, and an
 * escape character that escapes nothing is dropped.
 */
record CsvDialect(char delimiter, char quote, char escape, String lineDelimiter, String nullText, boolean hasHeader)
        implements Dialect {
    static CsvDialect of(FormatOptions options) {
        char delimiter = character(options, ",", "csv.field-delimiter", "field-delimiter", "seq");
        char quote = character(options, "\"", "csv.quote-character", "quote");
        char escape = character(options, "\\", "csv.escape-character", "escape");
        if (delimiter == quote || delimiter == escape || quote == escape) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The options 'csv.field-delimiter', 'csv.quote-character' and 'csv.escape-character' must all differ");
        }
        return new CsvDialect(
                delimiter,
                quote,
                escape,
                options.verbatim("\n", "csv.line-delimiter", "lineSep"),
                options.verbatim("", "csv.null-literal", "nullvalue"),
                options.flag("csv.include-header", options.flag("header", false)));
    }

    @Override
    public String extension() {
        return "csv";
    }

    @Override
    public void checkColumn(Field column) {
        if (!ScalarText.hasText(column.type())) {
            throw ScalarText.cannotStore("CSV", column.name(), "the type " + column.type());
        }
    }

    @Override
    public String print(RowType columns, List<@Nullable Object> row) {
        StringBuilder line = new StringBuilder();
        for (int i = 0; i < row.size(); i++) {
            String column = columns.field(i).name();
            Object value = row.get(i);
            String text = value == null ? nullText : ScalarText.print(value, column);
            if (value != null && text.equals(nullText)) {
                throw ScalarText.cannotStore(
                        "CSV", column, "'" + text + "', which is its 'csv.null-literal' and would become NULL,");
            }
            if (Lines.hasBreak(text, lineDelimiter)) {
                throw ScalarText.cannotStore("CSV", column, "a value with its 'csv.line-delimiter'");
            }
            if (i > 0) {
                line.append(delimiter);
            }
            append(text, line);
        }
        return line.toString();
    }

    @Override
    public Function<String, List<@Nullable Object>> parser(RowType stored, RowType wanted) {
        int[] positions = wanted.names().stream().mapToInt(stored::indexOf).toArray();
        return line -> {
            List<String> fields = split(line);
            if (fields.size() != stored.size()) {
                throw new Corruption("it has " + fields.size() + " fields for " + stored.size() + " columns");
            }
            List<@Nullable Object> row = new ArrayList<>(positions.length);
            for (int position : positions) {
                String text = position < 0 ? nullText : fields.get(position);
                row.add(
                        text.equals(nullText)
                                ? null
                                : ScalarText.parse(
                                        text, wanted.field(row.size()).type()));
            }
            return row;
        };
    }

    /** Paimon takes a blank line for NULLs, and passes over a byte order mark. */
    private void append(String text, StringBuilder line) {
        if (text.isEmpty()
                || !(text.isBlank()
                        || text.startsWith(Lines.BYTE_ORDER_MARK)
                        || text.chars().anyMatch(c -> c == delimiter || c == quote || c == escape))) {
            line.append(text);
            return;
        }
        line.append(quote);
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == quote || c == escape) {
                line.append(escape);
            }
            line.append(c);
        }
        line.append(quote);
    }

    private List<String> split(String line) {
        List<String> fields = new ArrayList<>();
        for (int start = 0; start <= line.length(); ) {
            boolean quoted = start < line.length() && line.charAt(start) == quote;
            int end = quoted ? closingQuote(line, start) + 1 : line.indexOf(delimiter, start);
            end = end < 0 ? line.length() : end;
            Corruption.check(end == line.length() || line.charAt(end) == delimiter, "a field goes on after its quotes");
            String raw = line.substring(start, end);
            if (quoted) {
                fields.add(unescape(raw, 1, raw.length() - 1));
            } else if (raw.indexOf(escape) < 0 || raw.equals(nullText)) {
                fields.add(raw);
            } else {
                // Before a field's first character, not even two of them stand for one.
                int first = (int) raw.chars().takeWhile(c -> c == escape).count();
                fields.add(unescape(raw, first, raw.length()));
            }
            start = end + 1;
        }
        return fields;
    }

    private int closingQuote(String line, int opening) {
        for (int at = opening + 1; at < line.length(); at++) {
            if (line.charAt(at) == quote) {
                return at;
            }
            if (line.charAt(at) == escape) {
                at++;
            }
        }
        throw new Corruption("a field's quotes are not closed");
    }

    private String unescape(String raw, int from, int to) {
        StringBuilder text = new StringBuilder(to - from);
        for (int at = from; at < to; at++) {
            if (raw.charAt(at) != escape || ++at < to) {
                text.append(raw.charAt(at));
            }
        }
        return text.toString();
    }

    private static char character(FormatOptions options, String fallback, String... keys) {
        String value = options.verbatim(fallback, keys);
        if (value.length() != 1 || value.equals("\0")) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The option '" + keys[0] + "' must be one character, not '" + value + "'");
        }
        return value.charAt(0);
    }
}

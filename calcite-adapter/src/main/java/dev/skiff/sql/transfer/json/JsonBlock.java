package dev.skiff.sql.transfer.json;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.skiff.sql.function.text.Utf8;
import dev.skiff.sql.transfer.BadRow;
import dev.skiff.sql.transfer.BadRows;
import dev.skiff.sql.transfer.FileContent;
import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.sql.transfer.convert.JsonValues;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Some of the top-level values of a JSON file, in UTF-8. The elements of a top-level array count as such. Any thread may read it. */
public final class JsonBlock {
    /** Why a block ends where it does. */
    enum End {
        CUT,
        FILE,
        /** Its first value is too long, and no more is read. */
        LIMIT
    }

    /** Is shown the values in order. */
    @FunctionalInterface
    public interface Visitor {
        /**
         * Reads the value that begins at the parser's token up to its last one. If that throws, the value is a bad row, and the
         * visitor must keep nothing of it.
         *
         * @param text gives the value as the file spells it, also later
         */
        void visit(JsonParser json, long line, Supplier<String> text) throws IOException;
    }

    /** Says that a value is JSON, but no row. */
    public static final class Refusal extends JsonProcessingException {
        private static final long serialVersionUID = 1L;

        private final @Nullable String column;

        public Refusal(@Nullable String column, String cause) {
            super(cause);
            this.column = column;
        }
    }

    private final UserFile file;
    private final FileOptions options;
    private final byte[] data;
    private final int length;
    private final long firstLine;
    private final End end;

    JsonBlock(UserFile file, FileOptions options, byte[] data, int length, long firstLine, End end) {
        this.file = file;
        this.options = options;
        this.data = data;
        this.length = length;
        this.firstLine = firstLine;
        this.end = end;
    }

    int byteCount() {
        return length;
    }

    /** After what is no JSON, it goes on with a later line. Inside an array there is no telling where to, so there it fails. */
    public void forEachValue(Visitor visitor, BadRows badRows) {
        Walk walk = new Walk(visitor, badRows);
        try {
            while (walk.from < length) {
                walk.toNextFault();
            }
        } catch (IOException e) {
            throw FileContent.failure(file, e);
        }
    }

    private String valueAt(int start) {
        return text(start, endOfValue(start));
    }

    private int endOfValue(int start) {
        try (JsonParser json = JsonValues.FACTORY.createParser(data, start, length - start)) {
            json.nextToken();
            json.skipChildren().finishToken();
            return start + (int) json.currentLocation().getByteOffset();
        } catch (IOException e) {
            return Lines.next(data, start, length);
        }
    }

    private String text(int start, int stop) {
        return new String(data, start, stop - start, StandardCharsets.UTF_8).strip();
    }

    private int indentAt(int lineStart) {
        int at = lineStart;
        while (at < length && (data[at] == ' ' || data[at] == '\t')) {
            at++;
        }
        return at - lineStart;
    }

    /** Whether the line belongs to a pretty-printed value that began above it with that indent. */
    private boolean continues(int lineStart, int valueIndent) {
        int first = lineStart + indentAt(lineStart);
        return first < length && (first - lineStart > valueIndent || data[first] == '}' || data[first] == ']');
    }

    /** One pass through the block, with a new parser after each fault. */
    private final class Walk {
        private final Visitor visitor;
        private final BadRows badRows;

        // Where the current parser began.
        private int from;
        private long line = firstLine;

        /** Jackson accepts some bytes that are not UTF-8, so it gets only those before the first. */
        private int decodable = -1;

        /** Of the value that is being read; 0 between values. */
        private long valueLine;

        /** Of that value, or else of the one before; -1 if there is none. */
        private int valueStart = -1;

        /** Of the top-level array that is open; 0 if none is. */
        private long arrayLine;

        private boolean arrayHasValues;

        Walk(Visitor visitor, BadRows badRows) {
            this.visitor = visitor;
            this.badRows = badRows;
        }

        void toNextFault() throws IOException {
            decodable = decodable < from ? Utf8.endOfValid(data, from, length) : decodable;
            try (JsonParser json = JsonValues.FACTORY.createParser(data, from, decodable - from)) {
                try {
                    values(json);
                    if (decodable < length || end == End.LIMIT) {
                        passOver(json, causeAtEnd());
                    } else {
                        from = length;
                    }
                } catch (JsonProcessingException e) {
                    passOver(json, cause(json, e));
                }
            }
        }

        private void values(JsonParser json) throws IOException {
            for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                JsonLocation place = json.currentTokenLocation();
                if (token == (arrayLine > 0 ? JsonToken.END_ARRAY : JsonToken.START_ARRAY)) {
                    arrayLine = arrayLine > 0 ? 0 : lineOf(place);
                    arrayHasValues = false;
                } else {
                    valueLine = lineOf(place);
                    arrayHasValues = true;
                    valueStart = from + (int) place.getByteOffset();
                    value(json, valueStart);
                    valueLine = 0;
                }
            }
        }

        private void value(JsonParser json, int start) throws IOException {
            try {
                visitor.visit(json, valueLine, () -> valueAt(start));
            } catch (Refusal e) {
                while (json.getParsingContext().getNestingDepth() > (arrayLine > 0 ? 1 : 0)) {
                    json.nextToken();
                }
                json.finishToken();
                String cause = e.getOriginalMessage();
                if (json.getParsingContext().inRoot() && data[start] != '{') {
                    // A word or a number begins a line of other text, which is one bad row.
                    throw e;
                }
                badRows.add(BadRow.malformed(file, valueLine, e.column, cause, valueAt(start)));
            }
        }

        private String cause(JsonParser json, JsonProcessingException fault) {
            String problem = fault.getOriginalMessage();
            if (fault instanceof Refusal) {
                return problem;
            } else if (problem.contains("code 0)")) {
                return FileContent.wrongEncoding(options.encoding());
            }
            boolean atEnd = from + json.currentLocation().getByteOffset() >= decodable;
            if (atEnd && (decodable < length || end == End.LIMIT || problem.contains("end-of-input"))) {
                return causeAtEnd();
            }
            return JsonValues.cause(fault);
        }

        private String causeAtEnd() {
            if (decodable < length && !(end == End.LIMIT && length - decodable < Integer.BYTES)) {
                return FileContent.wrongEncoding(options.encoding());
            } else if (end == End.LIMIT) {
                throw FileContent.malformed(
                        file, Math.max(line, valueLine), ": " + JsonRecords.tooLong(options.maxRecordSize()));
            }
            return end == End.FILE ? "the file ends in the middle of a JSON value" : "a JSON value is not closed";
        }

        /** Reports the lines of the value at fault, and moves past them. */
        private void passOver(JsonParser json, String cause) {
            long faultLine = lineOf(json.currentLocation());
            if (arrayLine > 0 && (arrayHasValues || faultLine > arrayLine)) {
                throw FileContent.malformed(file, faultLine, ": " + cause);
            }
            long badLine = valueLine > 0 ? valueLine : faultLine;
            for (; line < badLine; line++) {
                from = Lines.next(data, from, length);
            }
            // The line may begin with values that have been taken.
            int start = Math.max(from, valueLine > 0 || valueStart < 0 ? valueStart : endOfValue(valueStart));
            int indent = indentAt(from);
            do {
                from = Lines.next(data, from, length);
                line++;
            } while (valueLine > 0 && continues(from, indent));
            // A line that is cut off shows only in the next.
            boolean cutOff = faultLine >= line && from < length;
            badRows.add(BadRow.malformed(
                    file,
                    faultLine < line ? faultLine : badLine,
                    null,
                    cutOff ? "a JSON value is not closed" : cause,
                    text(start, from)));
            valueLine = 0;
            valueStart = -1;
            arrayLine = 0;
            if (from == length && end == End.LIMIT) {
                throw FileContent.malformed(file, badLine, ": " + JsonRecords.tooLong(options.maxRecordSize()));
            }
        }

        private long lineOf(JsonLocation place) {
            return line + place.getLineNr() - 1;
        }
    }
}

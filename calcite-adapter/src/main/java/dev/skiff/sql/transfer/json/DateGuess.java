package dev.skiff.sql.transfer.json;

import com.fasterxml.jackson.core.JsonParser;
import dev.skiff.sql.function.cast.Casts;
import dev.skiff.sql.transfer.DatePattern;
import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.Vector;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds whether the strings at one place in JSON objects are all dates or timestamps, in ISO's spelling or that of 'date-format'. */
final class DateGuess {
    private static final Pattern ISO = Pattern.compile(
            "\\d{4}-\\d\\d-\\d\\d([T ]\\d\\d:\\d\\d(?::\\d\\d(?:\\.(\\d{1,9}))?)?(Z|[-+]\\d\\d(?::?\\d\\d)?)?)?");
    private static final int MICROS = 6;
    private static final int NANOS = 9;

    private final FileOptions options;

    /** Most strings show at a glance that they are text. The others are checked together. */
    private BytesVector.@Nullable Builder unchecked;

    private boolean text;
    private boolean hasTime;
    private boolean hasNanos;
    private boolean hasOffset;
    private boolean lacksOffset;

    DateGuess(FileOptions options) {
        this.options = options;
    }

    /** Once there is text, Jackson need not decode the strings. */
    void add(JsonParser json) throws IOException {
        if (!text) {
            addCandidate(inIsoOrder(json.getText()));
        }
    }

    void finishBlock() {
        if (unchecked != null && !text) {
            check(unchecked.build());
        }
        unchecked = null;
    }

    void add(DateGuess other) {
        text |= other.text;
        hasTime |= other.hasTime;
        hasNanos |= other.hasNanos;
        hasOffset |= other.hasOffset;
        lacksOffset |= other.lacksOffset;
    }

    /** A time without an offset is no instant, and one with an offset no time on the clock. */
    DataType type() {
        if (text || (hasOffset && lacksOffset)) {
            return StringType.STRING;
        }
        return hasTime ? new TimestampType(hasNanos ? NANOS : MICROS, hasOffset) : SimpleType.DATE;
    }

    private String inIsoOrder(String spelled) {
        try {
            DatePattern pattern = options.dateFormat();
            return pattern == null ? spelled : Objects.requireNonNullElse(pattern.toIso(spelled), spelled);
        } catch (DateTimeException e) {
            return spelled;
        }
    }

    private void addCandidate(String iso) {
        text = !iso.startsWith("-", "2026".length());
        if (!text) {
            unchecked = unchecked == null ? new BytesVector.Builder(StringType.STRING, 1) : unchecked;
            unchecked.append(iso);
        }
    }

    private void check(BytesVector values) {
        if (Casts.plainly(values, SimpleType.DATE) != null) {
            lacksOffset = true;
        } else if (Casts.plainly(values, new TimestampType(MICROS, false)) != null) {
            lacksOffset = true;
            hasTime = true;
        } else {
            checkEach(values);
        }
    }

    private void checkEach(BytesVector values) {
        Matcher parts = ISO.matcher("");
        for (int row = 0; row < values.size(); row++) {
            if (!parts.reset(values.getString(row)).matches()) {
                text = true;
                return;
            }
            hasTime |= parts.start(1) >= 0;
            hasNanos |= parts.end(2) - parts.start(2) > MICROS;
            hasOffset |= parts.start(3) >= 0;
            lacksOffset |= parts.start(3) < 0;
        }
        Vector read = Casts.tryCast(values, type(), ZoneOffset.UTC);
        text = IntStream.range(0, values.size()).anyMatch(read::isNull);
    }
}

package dev.skiff.storage.format.parquet.meta;

import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.format.parquet.encoding.ByteSource;
import dev.skiff.storage.format.parquet.encoding.Conversion;
import dev.skiff.storage.format.parquet.encoding.PlainDecoders;
import dev.skiff.storage.format.parquet.encoding.StoredType;
import dev.skiff.storage.format.parquet.encoding.ValueBuffer;
import dev.skiff.storage.format.parquet.encoding.Words;
import dev.skiff.storage.predicate.ColumnBounds;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.TypeKind;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Turns the statistics of a top-level column into bounds of the type in which it is read, as far as they can be trusted. */
public record BoundsDecoder(StoredType stored, DataType type, Conversion conversion) {
    private static final char REPLACEMENT_CHARACTER = 0xFFFD;

    public ColumnBounds ofChunk(LeafChunk chunk) {
        Statistics statistics = chunk.metadata.getStatistics();
        if (statistics == null) {
            return ColumnBounds.UNKNOWN;
        }
        Long nulls =
                statistics.isSetNull_count() && statistics.getNull_count() >= 0 ? statistics.getNull_count() : null;
        ColumnBounds counts = ColumnBounds.of(null, null, nulls, chunk.endRow - chunk.firstRow);
        boolean noNan = statistics.isSetNan_count() && statistics.getNan_count() == 0;
        if (statistics.isSetMin_value() && statistics.isSetMax_value() && (chunk.hasKnownOrder || isSigned())) {
            return withValues(counts, statistics.min_value, statistics.max_value, noNan);
        }
        // The older pair of fields was always compared as signed, whatever the type.
        if (statistics.isSetMin() && statistics.isSetMax() && isSigned()) {
            return withValues(counts, statistics.min, statistics.max, noNan);
        }
        return counts;
    }

    List<ColumnBounds> ofPages(ColumnIndex index, LeafChunk chunk) {
        int count = index.getNull_pagesSize();
        Corruption.check(
                index.getMin_valuesSize() == count && index.getMax_valuesSize() == count,
                "a column index is incomplete");
        List<ColumnBounds> pages = new ArrayList<>(count);
        for (int page = 0; page < count; page++) {
            long nulls =
                    index.getNull_countsSize() == count ? index.getNull_counts().get(page) : -1;
            if (index.getNull_pages().get(page)) {
                // A writer that collected no statistics marks its pages as NULL, with a count that says otherwise.
                pages.add(nulls > 0 ? ColumnBounds.ALL_NULL : ColumnBounds.UNKNOWN);
                continue;
            }
            ColumnBounds counts = new ColumnBounds(null, null, nulls != 0, true);
            boolean noNan =
                    index.getNan_countsSize() == count && index.getNan_counts().get(page) == 0;
            pages.add(
                    chunk.hasKnownOrder || isSigned()
                            ? withValues(
                                    counts,
                                    index.getMin_values().get(page),
                                    index.getMax_values().get(page),
                                    noNan)
                            : counts);
        }
        return pages;
    }

    private boolean isSigned() {
        return !stored.isBytes() && stored.form() == StoredType.Form.ORDINARY;
    }

    private ColumnBounds withValues(ColumnBounds counts, ByteBuffer minBytes, ByteBuffer maxBytes, boolean noNan) {
        if (stored.physical() == Type.INT96 || stored.form() == StoredType.Form.UNORDERED) {
            return counts;
        }
        Object min = scalar(minBytes);
        Object max = scalar(maxBytes);
        if (isNan(min) || isNan(max)) {
            return counts;
        }
        // Writers leave NaN out of the maximum, and for us it is above every number.
        boolean hidesNan = type.kind().isApproximate() && !noNan;
        return new ColumnBounds(min, hidesNan ? null : max, counts.mayHaveNulls(), counts.mayHaveValues());
    }

    private @Nullable Object scalar(ByteBuffer encoded) {
        int length = encoded.remaining();
        byte[] bytes = new byte[length + Words.PADDING];
        encoded.get(encoded.position(), bytes, 0, length);
        boolean mayBeTruncated = stored.form() == StoredType.Form.ORDINARY
                && (type.kind() == TypeKind.STRING || type.kind() == TypeKind.BINARY);
        if (!mayBeTruncated && (length == 0 || (stored.width() > 0 && length != stored.width()))) {
            return null;
        }
        ValueBuffer value = ValueBuffer.of(stored.physical(), 1);
        if (value instanceof ValueBuffer.Binaries binaries) {
            binaries.append(bytes, 0, length);
        } else {
            PlainDecoders.of(stored, new ByteSource(bytes, 0, length)).read(value, 1);
        }
        try {
            Object scalar = conversion.apply(value, null).getObject(0);
            // A bound that was cut inside a character is not the text that it decodes to.
            return scalar instanceof String text && text.indexOf(REPLACEMENT_CHARACTER) >= 0 ? null : scalar;
        } catch (SkiffException | Corruption | ArithmeticException | DateTimeException outsideTheType) {
            return null;
        }
    }

    private static boolean isNan(@Nullable Object value) {
        return (value instanceof Double wide && wide.isNaN()) || (value instanceof Float narrow && narrow.isNaN());
    }
}

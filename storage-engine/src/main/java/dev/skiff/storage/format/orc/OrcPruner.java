package dev.skiff.storage.format.orc;

import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.format.RowRanges;
import dev.skiff.storage.predicate.ColumnBounds;
import dev.skiff.storage.predicate.Match;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.TypeKind;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.ReaderImpl;

/**
 * Rules out stripes and groups of rows by their statistics. Floating-point bounds overlook NaN, timestamps' depend on
 * the writer's zone and version, and CHAR's are padded, so of those only the counts are used.
 */
record OrcPruner(ReaderImpl file, StripeSource source, Predicate predicate) {
    List<RowRange> candidates(List<Stripe> stripes) throws IOException {
        List<RowRange> rows = new ArrayList<>();
        if (predicate.equals(Predicate.always())) {
            RowRanges.append(rows, 0, file.getNumberOfRows());
            return rows;
        }
        List<OrcProto.StripeStatistics> statistics = source.stripeStatistics();
        for (int i = 0; i < stripes.size(); i++) {
            Stripe stripe = stripes.get(i);
            Match match = statistics.size() == stripes.size()
                    ? match(statistics.get(i)::getColStats, stripe.endRow() - stripe.firstRow())
                    : Match.SOME;
            if (match == Match.SOME && stripe.groupCount() > 1) {
                addGroups(stripe, rows);
            } else if (match != Match.NONE) {
                RowRanges.append(rows, stripe.firstRow(), stripe.endRow());
            }
        }
        return rows;
    }

    NavigableMap<Long, Object> minimums(Field field, List<Stripe> stripes) throws IOException {
        NavigableMap<Long, Object> minimums = new TreeMap<>();
        TypeDescription column = OrcSchema.find(file.getSchema(), field);
        for (Stripe stripe : stripes) {
            if (column == null || stripe.groupCount() < 2) {
                continue;
            }
            OrcProto.RowIndex index = source.open(stripe, List.of(column))
                    .readRowIndex(null, null)
                    .getRowGroupIndex()[column.getId()];
            for (int group = 0; group < stripe.groupCount(); group++) {
                RowRange rows = stripe.rowsOf(group);
                Object min = bounds(index.getEntry(group).getStatistics(), column, field.type(), rows.length())
                        .min();
                if (min != null) {
                    minimums.put(rows.start(), min);
                }
            }
        }
        return minimums;
    }

    private void addGroups(Stripe stripe, List<RowRange> rows) throws IOException {
        List<TypeDescription> columns = predicate
                .leaves()
                .map(leaf -> OrcSchema.find(file.getSchema(), leaf.field()))
                .filter(column -> column != null)
                .toList();
        OrcProto.RowIndex[] indexes =
                source.open(stripe, columns).readRowIndex(null, null).getRowGroupIndex();
        for (int group = 0; group < stripe.groupCount(); group++) {
            int entry = group;
            RowRange range = stripe.rowsOf(group);
            if (match(id -> indexes[id].getEntry(entry).getStatistics(), range.length()) != Match.NONE) {
                RowRanges.append(rows, range.start(), range.end());
            }
        }
    }

    private Match match(IntFunction<OrcProto.ColumnStatistics> statistics, long rows) {
        return Match.of(predicate, field -> {
            TypeDescription column = OrcSchema.find(file.getSchema(), field);
            return column == null
                    ? ColumnBounds.ALL_NULL
                    : bounds(statistics.apply(column.getId()), column, field.type(), rows);
        });
    }

    private ColumnBounds bounds(
            OrcProto.ColumnStatistics statistics, TypeDescription stored, DataType type, long rows) {
        if (!statistics.hasNumberOfValues() || !OrcSchema.holds(stored, type)) {
            return ColumnBounds.UNKNOWN;
        }
        long nulls = rows - statistics.getNumberOfValues();
        OrcProto.IntegerStatistics integers = statistics.getIntStatistics();
        if (type.kind().isInteger() && integers.hasMinimum() && integers.hasMaximum()) {
            return type.kind() == TypeKind.BIGINT
                    ? ColumnBounds.of(integers.getMinimum(), integers.getMaximum(), nulls, rows)
                    : ColumnBounds.of((int) integers.getMinimum(), (int) integers.getMaximum(), nulls, rows);
        }
        OrcProto.DateStatistics dates = statistics.getDateStatistics();
        if (type.kind() == TypeKind.DATE && dates.hasMinimum() && dates.hasMaximum()) {
            return ColumnBounds.of(
                    LocalDate.ofEpochDay(dates.getMinimum()), LocalDate.ofEpochDay(dates.getMaximum()), nulls, rows);
        }
        // The writers before this version got the bounds of strings or decimals wrong.
        if (!file.getWriterVersion().includes(OrcFile.WriterVersion.ORC_517)) {
            return ColumnBounds.of(null, null, nulls, rows);
        }
        OrcProto.DecimalStatistics decimals = statistics.getDecimalStatistics();
        if (type instanceof DecimalType decimal && decimals.hasMinimum() && decimals.hasMaximum()) {
            BigDecimal min = new BigDecimal(decimals.getMinimum());
            BigDecimal max = new BigDecimal(decimals.getMaximum());
            return decimal.holds(min) && decimal.holds(max)
                    ? ColumnBounds.of(min, max, nulls, rows)
                    : ColumnBounds.UNKNOWN;
        }
        OrcProto.StringStatistics strings = statistics.getStringStatistics();
        boolean isText = type.kind() == TypeKind.STRING && stored.getCategory() != TypeDescription.Category.CHAR;
        return ColumnBounds.of(
                isText && strings.hasMinimum() ? strings.getMinimum() : null,
                isText && strings.hasMaximum() ? strings.getMaximum() : null,
                nulls,
                rows);
    }
}

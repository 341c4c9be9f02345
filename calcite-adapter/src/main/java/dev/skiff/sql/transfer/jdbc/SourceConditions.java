package dev.skiff.sql.transfer.jdbc;

import dev.skiff.sql.transfer.jdbc.SourceColumn.Comparisons;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.type.Timestamps;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Writes the part of a scan's condition that the source can be trusted with. Skiff still checks every row that comes, so the source may
 * keep too many, but never too few.
 */
record SourceConditions(SourceTable table) {
    /** Oracle takes no longer list, and others no much longer statement. */
    private static final int MOST_LITERALS = 1000;

    /** What every character set has, and no setting of the source takes for an escape. */
    private static final Pattern PLAIN_TEXT = Pattern.compile("[ -~&&[^\\\\]]{1,1000}");

    private static final DateTimeFormatter TIMESTAMP =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);

    /** The WHERE clause after a space, or nothing. */
    String clause(Predicate predicate) {
        Predicate trusted = Predicate.and(
                predicate.rewrite(leaf -> isTrusted(leaf) ? leaf : Predicate.always()).conjuncts().stream()
                        .filter(part -> part.leaves()
                                        .mapToInt(leaf ->
                                                Math.max(1, literals(leaf).size()))
                                        .sum()
                                <= MOST_LITERALS)
                        .toList());
        return trusted.equals(Predicate.always()) ? "" : " WHERE " + text(trusted);
    }

    private boolean isTrusted(Predicate.Leaf leaf) {
        Comparisons comparisons = table.columns().get(leaf.field().id()).comparisons();
        boolean asksForOrder = leaf instanceof Predicate.Comparison && leaf.values() == null;
        return !(leaf instanceof Predicate.StartsWith)
                && (comparisons == Comparisons.ALL || (comparisons == Comparisons.EQUALITY && !asksForOrder))
                && literals(leaf).stream().allMatch(value -> literal(value).isPresent());
    }

    private static List<Object> literals(Predicate.Leaf leaf) {
        return leaf instanceof Predicate.Comparison comparison
                ? List.of(comparison.literal())
                : leaf instanceof Predicate.In in ? in.literals() : List.of();
    }

    private String text(Predicate predicate) {
        if (predicate instanceof Predicate.And and) {
            return joined(and.parts(), " AND ");
        } else if (predicate instanceof Predicate.Or or) {
            return or.parts().isEmpty() ? "1 = 0" : "(" + joined(or.parts(), " OR ") + ")";
        }
        Predicate.Leaf leaf = (Predicate.Leaf) predicate;
        String column = table.quotedName(leaf.field().id());
        String values = literals(leaf).stream()
                .map(value -> literal(value).orElseThrow())
                .collect(Collectors.joining(", "));
        if (leaf instanceof Predicate.Comparison comparison) {
            return column + " " + comparison.operator().symbol() + " " + values;
        } else if (leaf instanceof Predicate.In) {
            return values.isEmpty() ? "1 = 0" : column + " IN (" + values + ")";
        }
        return column + (leaf instanceof Predicate.IsNull ? " IS NULL" : " IS NOT NULL");
    }

    private String joined(List<Predicate> parts, String operator) {
        return parts.stream().map(this::text).collect(Collectors.joining(operator));
    }

    private Optional<String> literal(Object value) {
        if (value instanceof String text) {
            return Optional.of("'" + text.replace("'", "''") + "'")
                    .filter(quoted -> PLAIN_TEXT.matcher(text).matches());
        } else if (value instanceof LocalDate date) {
            return Optional.of("DATE '" + date + "'").filter(text -> hasFourDigits(date.getYear()));
        } else if (value instanceof LocalDateTime || value instanceof Instant) {
            LocalDateTime time = LocalDateTime.ofInstant(Timestamps.asInstant(value), ZoneOffset.UTC);
            // MySQL's session is in UTC.
            String form = value instanceof Instant && table.product() == SourceProduct.POSTGRESQL
                    ? "TIMESTAMP WITH TIME ZONE '%s+00'"
                    : "TIMESTAMP '%s'";
            return Optional.of(form.formatted(TIMESTAMP.format(time))).filter(text -> hasFourDigits(time.getYear()));
        }
        return Optional.of(
                value instanceof BigDecimal number ? number.stripTrailingZeros().toPlainString() : value.toString());
    }

    private static boolean hasFourDigits(int year) {
        return year >= 1000 && year <= 9999;
    }
}

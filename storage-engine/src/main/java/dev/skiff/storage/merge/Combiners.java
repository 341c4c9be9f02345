package dev.skiff.storage.merge;

import dev.skiff.storage.type.Scalars;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The functions over strings, arrays and maps. Where Paimon leaves the order of elements open, it is their arrival. */
final class Combiners {
    private Combiners() {}

    /** The function listagg, which skips blank strings. */
    static final class JoinStrings extends Combiner<String> {
        private final String delimiter;
        private final Pattern separator;
        private final boolean distinct;

        JoinStrings(String delimiter, boolean distinct) {
            this.delimiter = delimiter;
            this.separator = Pattern.compile(delimiter.isEmpty() ? "\\s" : Pattern.quote(delimiter));
            this.distinct = distinct;
        }

        @Override
        @Nullable
        String add(@Nullable String older, String newer) {
            if (newer.isBlank()) {
                return older;
            }
            if (older == null || older.isBlank()) {
                return newer;
            }
            if (!distinct) {
                return older + delimiter + newer;
            }
            Set<String> seen = new HashSet<>(Arrays.asList(separator.split(older, -1)));
            StringBuilder joined = new StringBuilder(older);
            for (String part : separator.split(newer, -1)) {
                if (!part.isBlank() && seen.add(part)) {
                    joined.append(delimiter).append(part);
                }
            }
            return joined.toString();
        }
    }

    /** The function collect. */
    static final class Collect extends Combiner<List<@Nullable Object>> {
        private final boolean distinct;

        Collect(boolean distinct) {
            this.distinct = distinct;
        }

        @Override
        List<@Nullable Object> add(@Nullable List<@Nullable Object> older, List<@Nullable Object> newer) {
            Collection<@Nullable Object> all = distinct ? new LinkedHashSet<>() : new ArrayList<>();
            if (older != null) {
                all.addAll(older);
            }
            all.addAll(newer);
            return new ArrayList<>(all);
        }

        @Override
        List<@Nullable Object> addLate(@Nullable List<@Nullable Object> current, List<@Nullable Object> late) {
            return add(current, late);
        }

        @Override
        List<@Nullable Object> retract(List<@Nullable Object> current, List<@Nullable Object> retracted) {
            List<@Nullable Object> rest = new ArrayList<>(current);
            retracted.forEach(rest::remove);
            return rest;
        }
    }

    /** The function merge_map. */
    static final class MergeMaps extends Combiner<Map<Object, @Nullable Object>> {
        @Override
        Map<Object, @Nullable Object> add(
                @Nullable Map<Object, @Nullable Object> older, Map<Object, @Nullable Object> newer) {
            if (older == null) {
                return newer;
            }
            Map<Object, @Nullable Object> merged = new LinkedHashMap<>(older);
            merged.putAll(newer);
            return merged;
        }

        @Override
        Map<Object, @Nullable Object> retract(
                Map<Object, @Nullable Object> current, Map<Object, @Nullable Object> retracted) {
            Map<Object, @Nullable Object> rest = new LinkedHashMap<>(current);
            rest.keySet().removeAll(retracted.keySet());
            return rest;
        }
    }

    /** The function merge_map_with_keytime: the entry with the later time stays, and a NULL value removes its key. */
    static final class MergeMapsByTime extends Combiner<Map<Object, @Nullable List<?>>> {
        private final int timeField;

        MergeMapsByTime(int timeField) {
            this.timeField = timeField;
        }

        @Override
        Map<Object, @Nullable List<?>> add(
                @Nullable Map<Object, @Nullable List<?>> older, Map<Object, @Nullable List<?>> newer) {
            if (older == null) {
                return newer;
            }
            Map<Object, @Nullable List<?>> merged = new LinkedHashMap<>(older);
            newer.forEach((key, row) -> {
                if (row == null) {
                    merged.remove(key);
                } else if (isLater(row, merged.get(key))) {
                    merged.put(key, row);
                }
            });
            return merged;
        }

        private boolean isLater(List<?> row, @Nullable List<?> stored) {
            Object time = row.get(timeField);
            Object storedTime = stored == null ? null : stored.get(timeField);
            return time != null && (storedTime == null || Scalars.compare(time, storedTime) > 0);
        }
    }
}

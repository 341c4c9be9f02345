package dev.skiff.storage.snapshot;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A catalog that says what the user may see of a table with {@code query-auth.enabled}. The client enforces the answer. */
public interface QueryAuthority {
    /**
     * Rules in Paimon's JSON.
     *
     * @param filters conditions that must all hold in a row that is shown
     * @param masks by column, what is shown in place of its value
     */
    record Answer(List<String> filters, Map<String, String> masks) {
        /** As in Paimon, an empty text is no rule. */
        public Answer {
            filters = filters.stream().filter(filter -> !filter.isEmpty()).toList();
            masks = masks.entrySet().stream()
                    .filter(mask -> !mask.getValue().isEmpty())
                    .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
        }

        public boolean hidesNothing() {
            return filters.isEmpty() && masks.isEmpty();
        }
    }

    /** The rules for a read of these columns or, given null, of all. It throws ACCESS_DENIED if the read is forbidden. */
    Answer ask(@Nullable List<String> columns);
}

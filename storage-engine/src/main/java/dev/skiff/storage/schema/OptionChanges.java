package dev.skiff.storage.schema;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.util.Map;
import java.util.Set;

/** Which options may change once a table has files, for good or for one statement. */
final class OptionChanges {
    /** They decide where the files are and what their records mean. */
    private static final Set<String> FIXED = Set.of("type", "bucket-key", "bucket-function.type", "merge-engine");

    private OptionChanges() {}

    static void checkHints(TableOptions stored, Map<String, String> hints) {
        hints.forEach((key, value) -> {
            if (FIXED.contains(key) && !value.equals(stored.asMap().get(key))) {
                throw new SkiffException(
                        ErrorCode.INVALID_ARGUMENT, "The option '" + key + "' cannot be changed by a hint");
            }
        });
    }
}

package dev.skiff.sql.parser;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.util.Arrays;
import java.util.Locale;

/** What an INSERT does with a primary key that the table has. */
public enum OnDuplicateKey {
    /** Paimon's rule: the table's merge engine decides. */
    UPSERT,
    FAIL;

    /** The key by which an OPTIONS hint on the target chooses for one statement. */
    public static final String HINT = "on-duplicate-key";

    public static OnDuplicateKey ofHint(String value) {
        return Arrays.stream(values())
                .filter(choice -> choice.spelling().equalsIgnoreCase(value))
                .findFirst()
                .orElseThrow(() -> new SkiffException(
                        ErrorCode.INVALID_ARGUMENT,
                        "The hint '" + HINT + "' must be upsert or fail, not '" + value + "'"));
    }

    /** The value of the setting and of the hint. */
    public String spelling() {
        return name().toLowerCase(Locale.ROOT);
    }
}

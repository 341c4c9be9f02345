package dev.skiff.storage.snapshot;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The file in which one attempt to commit has stored a table's {@link Ledger}. That snapshot names it in a property, and so do
 * those of Skiff's that follow on it.
 *
 * @param mark the time of the commit, or as much later as makes it greater than the marks before it
 */
public record LedgerEdition(long mark, long snapshotId, String unique) {
    private static final String PROPERTY = "skiff.ledger";

    /** Compiled only for tables that have a ledger. */
    private static final class Name {
        static final Pattern PATTERN = Pattern.compile("ledger-(\\d{1,18})-(\\d{1,18})-(\\p{XDigit}{32})");
    }

    public static LedgerEdition fresh(long mark, long snapshotId) {
        return new LedgerEdition(mark, snapshotId, UUID.randomUUID().toString().replace("-", ""));
    }

    /** The edition that the snapshot names. One that names none may still have inherited a ledger. */
    public static Optional<LedgerEdition> of(@Nullable Snapshot snapshot) {
        String name = snapshot == null ? null : snapshot.properties().get(PROPERTY);
        return name == null
                ? Optional.empty()
                : Optional.of(named(name)
                        .orElseThrow(() -> new SkiffException(
                                ErrorCode.CORRUPT_FILE, "A snapshot's property " + PROPERTY + " is corrupt: " + name)));
    }

    static Optional<LedgerEdition> named(String fileName) {
        Matcher parts = Name.PATTERN.matcher(fileName);
        return parts.matches()
                ? Optional.of(new LedgerEdition(
                        Long.parseLong(parts.group(1)), Long.parseLong(parts.group(2)), parts.group(3)))
                : Optional.empty();
    }

    public String fileName() {
        return "ledger-" + mark + "-" + snapshotId + "-" + unique;
    }

    public Map<String, String> asProperties() {
        return Map.of(PROPERTY, fileName());
    }
}

package dev.skiff.storage.option;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.jspecify.annotations.Nullable;

/**
 * What a key that no option has may be. Every engine stores such keys unseen, so a table may hold a user's note, a slip,
 * or an option of a later Paimon, and nothing in the table says which.
 *
 * @param nearest the known key that is most like it, if one is at all
 */
public record UnknownKey(String key, Kind kind, @Nullable String nearest) {
    public enum Kind {
        /** All but the spelling of a known key. No Paimon would name an option so, and so none follows it. */
        SLIP,
        /** In a family that decides what records mean or where they go: writing without knowing it could do harm. */
        STRUCTURAL,
        /** In another of Paimon's families, which tune speed and upkeep. */
        TUNING,
        /** In a family that users also keep notes in, such as {@code source.system}. */
        DOUBTFUL,
        USERS_OWN
    }

    private static final List<String> STRUCTURAL_PREFIXES = List.of(
            "aggregation.",
            "bucket-function.",
            "chain-table.",
            "changelog-producer.",
            "data-evolution.",
            "data-file.",
            "deletion-vector",
            "dynamic-bucket.",
            "fields.",
            "first-row.",
            "merge-engine.",
            "partial-update.",
            "pk-",
            "primary-key.",
            "row-tracking.",
            "rowkind.",
            "sequence.");
    private static final Set<String> EVERYDAY_FAMILIES =
            Set.of("field.", "file.", "log.", "metadata.", "source.", "tag.");
    /** Words that start Paimon's keys, with any separator or none. */
    private static final List<String> STEMS =
            List.of("bucket", "changelog", "compaction", "incremental", "merge", "partition");

    private static final int LETTERS_PER_SLIP = 8;
    private static final int MAX_SLIPS = 3;

    public static UnknownKey of(String key) {
        String letters = letters(key);
        String nearest = null;
        int least = letters.length() / 3 + 1;
        for (Option option : KnownOptions.all()) {
            String known = option.keyLike(key);
            int distance = new LevenshteinDistance(least).apply(letters, letters(known));
            if (distance >= 0 && (nearest == null || distance < least)) {
                nearest = known;
                least = distance;
            }
        }
        boolean slip = nearest != null && least <= Math.min(MAX_SLIPS, (letters.length() + 2) / LETTERS_PER_SLIP);
        return new UnknownKey(key, slip ? Kind.SLIP : kindByFamily(key), nearest);
    }

    /** The kind that the start of a key shows, which is quick to find. It may yet be a slip. */
    public static Kind kindByFamily(String key) {
        if (isStructural(key)) {
            return Kind.STRUCTURAL;
        }
        String family = key.substring(0, key.indexOf('.') + 1);
        if (!family.isEmpty()
                && KnownOptions.all().stream().anyMatch(known -> known.key().startsWith(family))) {
            return EVERYDAY_FAMILIES.contains(family) ? Kind.DOUBTFUL : Kind.TUNING;
        }
        return STEMS.stream().anyMatch(key::startsWith) ? Kind.TUNING : Kind.USERS_OWN;
    }

    /** Whether the key starts as a {@link Kind#STRUCTURAL} one does. Every query asks this. */
    public static boolean isStructural(String key) {
        for (String prefix : STRUCTURAL_PREFIXES) {
            if (key.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    /** Words to follow a complaint about the key. None for one that may well be meant as it is. */
    public String suggestion() {
        return (nearest == null || kind == Kind.DOUBTFUL) ? "" : "; did you mean '" + nearest + "'?";
    }

    /** People mix up the separators, and so they do not count. */
    private static String letters(String key) {
        return key.toLowerCase(Locale.ROOT)
                .replace(".", "")
                .replace("-", "")
                .replace("_", "")
                .replace(" ", "");
    }
}

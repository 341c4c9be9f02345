package dev.skiff.sql.schema;

import java.util.Arrays;
import java.util.Collection;
import java.util.Locale;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the name that someone may have meant. */
public final class Spelling {
    private Spelling() {}

    /** Words to follow a complaint about an unknown name: the nearest known one, or nothing if none is near. */
    public static String suggestion(String unknown, Collection<String> known) {
        String wanted = unknown.toLowerCase(Locale.ROOT);
        String nearest = null;
        // One slip in a short name, and one more for every six letters.
        int least = wanted.length() / 6 + 2;
        for (String name : known) {
            if (Math.abs(name.length() - wanted.length()) < least) {
                int distance = distance(wanted, name.toLowerCase(Locale.ROOT));
                if (distance < least && distance < wanted.length()) {
                    least = distance;
                    nearest = name;
                }
            }
        }
        return nearest == null ? "" : "; did you mean '" + nearest + "'?";
    }

    /** Two neighbours that have changed places are one slip. */
    private static int distance(String first, String second) {
        int at = Arrays.mismatch(first.toCharArray(), second.toCharArray());
        boolean swapped = at >= 0
                && at + 1 < first.length()
                && second.startsWith("" + first.charAt(at + 1) + first.charAt(at), at);
        return swapped
                ? 1 + distance(first.substring(at + 2), second.substring(at + 2))
                : LevenshteinDistance.getDefaultInstance().apply(first, second);
    }
}

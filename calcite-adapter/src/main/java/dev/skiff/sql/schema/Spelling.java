package dev.skiff.sql.schema;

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
        int least = Math.max(2, wanted.length() / 3 + 2);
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

    private static int distance(String first, String second) {
        return LevenshteinDistance.getDefaultInstance().apply(first, second);
    }
}

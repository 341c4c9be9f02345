package dev.skiff.shell;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Connection properties as the shell takes them. No message repeats their text, which may be a secret. */
final class PropertyText {
    /** A line of Flink's CREATE CATALOG. */
    private static final Pattern AS_IN_SQL = Pattern.compile("'([^']+)'\\s*=\\s*'((?:[^']++|'')*+)'\\s*,?");

    private static final Pattern PLAIN = Pattern.compile("([\\w.-]+)\\s*=\\s*(.*)");

    private PropertyText() {}

    /** The properties of a file that has one on each line, but for blank lines and comments. A backslash is no escape. */
    static Map<String, String> read(String file, String text) throws IOException {
        Map<String, String> properties = new LinkedHashMap<>();
        List<String> lines = text.lines().map(String::strip).toList();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            if (line.isEmpty() || line.startsWith("#")) {
                continue;
            }
            String place = "line " + (i + 1) + " of " + file;
            boolean quoted = line.startsWith("'");
            Matcher pair = (quoted ? AS_IN_SQL : PLAIN).matcher(line);
            if (!pair.matches()) {
                throw new IOException(place + " is neither key=value nor 'key' = 'value'");
            }
            String value = quoted ? pair.group(2).replace("''", "'") : pair.group(2);
            if (!quoted && value.matches("['\"“‘].*['\"”’]")) {
                throw new IOException(place
                        + " has quotes that may or may not belong to the value; write key=value or 'key' = 'value'");
            }
            String earlier = properties.put(pair.group(1), value);
            if (earlier != null && !earlier.equals(value)) {
                throw new IOException(place + " gives a property a second value");
            }
        }
        return properties;
    }
}

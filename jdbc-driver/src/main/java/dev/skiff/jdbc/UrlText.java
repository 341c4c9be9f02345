package dev.skiff.jdbc;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.Secrets;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Storage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The properties in a URL, as text. No message repeats a value: after a slip, any may have a secret in it. */
final class UrlText {
    static final String URI_PROPERTY = "uri";

    /** A property that starts where none can. */
    private static final Pattern STRAY_PROPERTY = Pattern.compile("[?&;,]\\s*+([\\w.-]++)=");

    private UrlText() {}

    /** The names and values after the question mark, decoded. */
    static List<Map.Entry<String, String>> pairs(String url) {
        List<Map.Entry<String, String>> pairs = new ArrayList<>();
        String[] parts = url.split("\\?", 2);
        for (String pair : parts.length == 1 ? new String[0] : parts[1].split("&", -1)) {
            String[] nameAndValue = pair.split("=", 2);
            if (nameAndValue.length == 2) {
                String name = Storage.percentDecode(nameAndValue[0]).strip();
                checkValue(name, nameAndValue[1]);
                pairs.add(Map.entry(name, Storage.percentDecode(nameAndValue[1])));
            } else if (!pair.isEmpty()) {
                throw invalid(
                        "A property in the URL has no value; write key=value, and %26 or %3F for an & or ? that is part of a value or path");
            }
        }
        return pairs;
    }

    /** What {@link #pairs} reads. */
    static String query(Map<String, String> properties) {
        return properties.isEmpty()
                ? ""
                : properties.entrySet().stream()
                        .map(property -> property.getKey() + "="
                                + property.getValue().replace("%", "%25").replace("&", "%26"))
                        .collect(Collectors.joining("&", "?", ""));
    }

    /** For each name that comes after a secret, the name of the last secret before it. */
    static Map<String, String> afterSecrets(String url) {
        Map<String, String> after = new HashMap<>();
        String secret = null;
        for (Map.Entry<String, String> pair : pairs(url)) {
            if (secret != null) {
                after.put(pair.getKey(), secret);
            }
            secret = Secrets.isSecret(pair.getKey()) ? pair.getKey() : secret;
        }
        return after;
    }

    /** Refuses a path that has run on into the properties, and would make a folder with a secret for its name. */
    static void checkWarehouse(String warehouse) {
        straySecret(Storage.percentDecode(warehouse)).ifPresent(name -> {
            throw invalid("The property '" + name
                    + "' is part of the warehouse's name; the form is jdbc:paimon:<warehouse>?key=value&key=value");
        });
    }

    /** A catalog's address without its user and parameters; none unless what is left is plainly just hosts and a path. */
    static Optional<String> withoutCredentials(String uri) {
        String address = uri.replaceAll("://[^/?;#,]*@", "://");
        return address.contains("@")
                ? Optional.empty()
                : Optional.of(address.split("[?;#]", 2)[0]).filter(rest -> rest.matches("[\\w:/\\\\.,+~\\[\\] -]+"));
    }

    private static void checkValue(String name, String encoded) {
        if (name.equalsIgnoreCase(URI_PROPERTY)) {
            if (encoded.contains("?")) {
                throw invalid(
                        "The property uri has a ? in the URL, so its parameters cannot be told from the connection's. Write %3F for its ? and %26 for each of its &, or give it among the Properties");
            }
        } else if (!Secrets.isSecret(name)) {
            straySecret(encoded).ifPresent(stray -> {
                throw invalid("The property '" + stray + "' is part of the value of '" + name
                        + "'; in the URL an & goes between properties");
            });
        }
    }

    private static Optional<String> straySecret(String text) {
        return STRAY_PROPERTY
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .filter(Secrets::isSecret)
                .findFirst();
    }

    private static SkiffException invalid(String message) {
        return new SkiffException(ErrorCode.INVALID_ARGUMENT, message);
    }
}

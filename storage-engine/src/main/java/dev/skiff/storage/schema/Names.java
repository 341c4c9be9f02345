package dev.skiff.storage.schema;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;

/** Names keep their case and match without it. */
public final class Names {
    /** File systems allow 255, and a prefix and a temporary file's suffix must fit beside the name. */
    private static final int MAX_BYTES = 200;

    private Names() {}

    /** The candidate with exactly this name, or else the only one that has it in another case. */
    public static Optional<String> match(String name, List<String> candidates) {
        if (candidates.contains(name)) {
            return Optional.of(name);
        }
        List<String> matches =
                candidates.stream().filter(name::equalsIgnoreCase).toList();
        if (matches.size() > 1) {
            throw new SkiffException(
                    ErrorCode.INVALID_NAME,
                    "The name '" + name + "' could mean any of " + matches + ": spell it in its exact case");
        }
        return matches.stream().findFirst();
    }

    /** Whether a file could have this name at all. Nothing exists under one that could not. */
    public static boolean isFileName(String name) {
        return !name.isEmpty()
                && !name.equals(".")
                && !name.equals("..")
                && name.getBytes(StandardCharsets.UTF_8).length <= 255
                && name.chars().noneMatch(c -> c == '/' || c == '\\' || c == 0);
    }

    /** Checks the name of something new that becomes a file or folder, such as a table or a tag. */
    public static void checkNew(String kind, String name) {
        String fault = "";
        if (name.isBlank() || !name.equals(name.strip())) {
            fault = "it is blank, or starts or ends with a space";
        } else if (name.startsWith(".")) {
            fault = "it starts with a dot";
        } else if (name.chars().anyMatch(c -> c < ' ' || c == '/' || c == '\\' || c == ':')) {
            fault = "it has a slash, a backslash, a colon or a control character";
        } else if (name.getBytes(StandardCharsets.UTF_8).length > MAX_BYTES) {
            fault = "it is longer than " + MAX_BYTES + " bytes";
        }
        if (!fault.isEmpty()) {
            throw illegal(kind, name, fault);
        }
    }

    public static SkiffException illegal(String kind, String name, String reason) {
        return new SkiffException(
                ErrorCode.INVALID_NAME, "'" + name + "' cannot be the name of a " + kind + ": " + reason);
    }
}

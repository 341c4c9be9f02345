package dev.skiff.sql.function.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A way into a JSON document.
 *
 * @param steps each a key (String), an index (Integer) or the wildcard
 */
record JsonPath(List<Object> steps) {
    private static final Character WILDCARD = '*';
    private static final Pattern STEP = Pattern.compile(
            "\\G(?:(?<all>\\.\\*|\\[\\*])|\\[(?:#(?=-))?(?<index>-?\\d{1,9})]"
                    + "|\\.\"(?<quoted>[^\"]*)\"|\\['(?<single>[^']*)']|\\[\"(?<double>[^\"]*)\"]|\\.(?<bare>[^.\\[]+))");

    /** A text that does not start with a dollar sign is one key. */
    static JsonPath parse(String text) {
        String path = text.replaceFirst("^(?i:lax|strict) +(?=\\$)", "");
        if (!path.startsWith("$")) {
            return new JsonPath(List.of(path));
        }
        List<Object> steps = new ArrayList<>();
        Matcher step = STEP.matcher(path.substring(1));
        int end = 0;
        while (step.find()) {
            end = step.end();
            if (step.group("all") != null) {
                steps.add(WILDCARD);
            } else if (step.group("index") != null) {
                steps.add(Integer.valueOf(step.group("index")));
            } else {
                Stream.of("quoted", "single", "double", "bare")
                        .map(step::group)
                        .filter(Objects::nonNull)
                        .forEach(steps::add);
            }
        }
        if (end + 1 < path.length()) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "'" + text + "' is not a JSON path such as $.a.b[0]: cannot read " + path.substring(end + 1));
        }
        return new JsonPath(steps);
    }

    /** Whether it leads to one place at most. */
    boolean isDefinite() {
        return !steps.contains(WILDCARD);
    }

    /** In an array, a key that is a number is an index too. A negative one counts from the end. */
    static @Nullable Integer indexOf(Object step) {
        if (step instanceof String key) {
            return key.matches("-?\\d{1,9}") ? Integer.valueOf(key) : null;
        }
        return (Integer) step;
    }

    private static JsonNode child(JsonNode node, Object step) {
        if (!node.isArray()) {
            return step instanceof String key ? node.path(key) : MissingNode.getInstance();
        }
        Integer index = indexOf(step);
        return index == null ? MissingNode.getInstance() : node.path(index < 0 ? node.size() + index : index);
    }

    /** The missing node if there is nothing; after a wildcard, an array of all that there is. */
    JsonNode follow(JsonNode document) {
        List<JsonNode> found = List.of(document);
        for (Object step : steps) {
            List<JsonNode> next = new ArrayList<>();
            for (JsonNode node : found) {
                if (step.equals(WILDCARD)) {
                    node.forEach(next::add);
                } else {
                    next.add(child(node, step));
                }
            }
            next.removeIf(JsonNode::isMissingNode);
            found = next;
        }
        if (found.isEmpty()) {
            return MissingNode.getInstance();
        }
        return isDefinite()
                ? found.get(0)
                : JsonNodeFactory.instance.arrayNode().addAll(found);
    }
}

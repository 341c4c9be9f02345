package dev.skiff.sql.function.json;

import com.fasterxml.jackson.core.JsonPointer;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Invocation;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.type.variant.Keys;
import dev.skiff.storage.type.variant.Variant;
import dev.skiff.storage.type.variant.VariantBuilder;
import dev.skiff.storage.type.variant.VariantJson;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.FlatVector;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Follows a {@link JsonPath} into variants, without making text of them. */
public final class VariantPaths {
    private static final Set<String> FUNCTIONS = Set.of("variant_get", "json_extract", "json_extract_string");

    private final List<Step> steps = new ArrayList<>();
    private final boolean isDefinite;

    /** A path that starts with a slash is first tried as one key. */
    private final byte @Nullable [] asOneKey;

    private final VariantBuilder builder = new VariantBuilder();

    /** A step leads into an object by its key and into an array by its index. With neither, it leads to every member. */
    private static final class Step {
        private final byte @Nullable [] key;
        private final @Nullable Integer index;

        Step(Object step) {
            key = step instanceof String name ? name.getBytes(StandardCharsets.UTF_8) : null;
            index = step instanceof Character ? null : JsonPath.indexOf(step);
        }

        @Nullable
        Variant from(Variant holder) {
            if (holder.kind() != Variant.Kind.ARRAY) {
                return key == null ? null : holder.field(key);
            }
            int position = index == null ? -1 : index < 0 ? holder.size() + index : index;
            return position >= 0 && position < holder.size() ? holder.member(position) : null;
        }
    }

    /**
     * The keys of objects with which a path begins.
     *
     * @param isWholePath whether nothing follows them
     */
    public record LeadingKeys(List<String> keys, boolean isWholePath) {}

    private VariantPaths(String text) {
        boolean isPointer = text.startsWith("/");
        JsonPath path = isPointer ? pointer(text) : JsonPath.parse(text);
        path.steps().forEach(step -> steps.add(new Step(step)));
        isDefinite = path.isDefinite();
        asOneKey = isPointer ? text.getBytes(StandardCharsets.UTF_8) : null;
    }

    /** Whether the function looks at nothing of its first argument, a VARIANT, but what is at the path in its second. */
    public static boolean followsPath(BoundFunction function) {
        return FUNCTIONS.contains(function.name())
                && function.argumentTypes().get(0).kind() == TypeKind.VARIANT;
    }

    /** None for a path that cannot be read, which fails only if a row gets as far as it. */
    public static LeadingKeys leadingKeys(String path) {
        try {
            List<Object> steps = JsonPath.parse(path).steps();
            List<String> keys = steps.stream()
                    .takeWhile(
                            step -> step instanceof String && JsonPath.indexOf(step) == null && !path.startsWith("/"))
                    .map(String.class::cast)
                    .toList();
            return new LeadingKeys(keys, keys.size() == steps.size());
        } catch (SkiffException e) {
            return new LeadingKeys(List.of(), false);
        }
    }

    static FlatVector parts(Invocation call) {
        VariantBuilder copy = new VariantBuilder();
        return each(call, (part, results) -> {
            if (isContainer(part)) {
                copy.reset();
                copy.add(part);
                results.append(copy.view());
            } else {
                results.append(new Variant(Keys.NONE, part.bytes(), part.start(), part.end()));
            }
        });
    }

    /** JSON, but a string has no quotes and null is NULL. */
    static FlatVector texts(Invocation call) {
        ZoneId zone = call.zone();
        return each(call, (part, results) -> {
            if (part.kind() == Variant.Kind.NULL) {
                results.appendNull();
            } else if (part.kind() == Variant.Kind.STRING) {
                results.append(part.bytes(), part.contentStart(), part.end() - part.contentStart());
            } else {
                // A date or the like has nothing to escape.
                String json = VariantJson.text(part, zone);
                results.append(json.startsWith("\"") ? json.substring(1, json.length() - 1) : json);
            }
        });
    }

    private static FlatVector each(Invocation call, BiConsumer<Variant, BytesVector.Builder> append) {
        BytesVector.Builder results = new BytesVector.Builder(call.resultType(), call.size());
        VariantPaths path = null;
        for (int row = 0; row < call.size(); row++) {
            Variant part = null;
            if (call.isLive(row)) {
                if (path == null || !call.isConstant(1)) {
                    String text = call.bytes(1).getString(call.index(1, row));
                    path = call.remember(text, () -> new VariantPaths(text));
                }
                part = path.follow(call.bytes(0).getVariant(call.index(0, row)));
            }
            if (part == null) {
                results.appendNull();
            } else {
                append.accept(part, results);
            }
        }
        return results.build();
    }

    private static JsonPath pointer(String text) {
        List<Object> keys = new ArrayList<>();
        for (JsonPointer rest = JsonPointer.compile(text); !rest.matches(); rest = rest.tail()) {
            keys.add(rest.getMatchingProperty());
        }
        return new JsonPath(keys);
    }

    private static boolean isContainer(Variant value) {
        return value.kind() == Variant.Kind.OBJECT || value.kind() == Variant.Kind.ARRAY;
    }

    /** After a wildcard, an array of all that there is. */
    private @Nullable Variant follow(Variant value) {
        if (!isDefinite) {
            builder.reset();
            VariantBuilder.Opened all = builder.open();
            collect(value, 0);
            builder.endArray(all);
            Variant found = builder.view();
            return found.size() == 0 ? null : found;
        }
        Variant named = asOneKey == null ? null : value.field(asOneKey);
        Variant part = value;
        for (int i = 0; named == null && part != null && i < steps.size(); i++) {
            part = steps.get(i).from(part);
        }
        return named == null ? part : named;
    }

    private void collect(Variant value, int done) {
        if (done == steps.size()) {
            builder.element();
            builder.add(value);
            return;
        }
        Step step = steps.get(done);
        Variant one = step.from(value);
        if (one != null) {
            collect(one, done + 1);
        } else if (step.key == null && step.index == null && isContainer(value)) {
            for (int position = 0; position < value.size(); position++) {
                collect(value.member(position), done + 1);
            }
        }
    }
}

package dev.skiff.sql.function.json;

import dev.skiff.sql.function.core.Invocation;
import dev.skiff.sql.function.core.Shortcut;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.vector.BooleanVector;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.VectorBuilder;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The {@link Shortcut}s of the functions that look at one place of a document. */
final class JsonShortcuts {
    /** Each key of a container is compared with all before it. */
    private static final int MOST_KEYS = 64;

    private final JsonScanner scanner;
    private final BytesVector documents;
    private final int[] keyHashes = new int[MOST_KEYS];
    private byte[] compact = {};

    private JsonShortcuts(JsonScanner scanner, BytesVector documents) {
        this.scanner = scanner;
        this.documents = documents;
    }

    static Shortcut of(JsonFunction function, Invocation call) {
        List<Object> arguments = IntStream.range(1, call.argumentCount())
                .<Object>mapToObj(i -> call.constantText(i, ""))
                .toList();
        return call.rememberForShortcut(
                        arguments,
                        () -> pathOf(function, arguments)
                                .filter(JsonPath::isDefinite)
                                .map(JsonScanner::new))
                .map(scanner -> new JsonShortcuts(scanner, call.bytes(0)).choose(function))
                .orElse(Shortcut.NONE);
    }

    private static Optional<JsonPath> pathOf(JsonFunction function, List<Object> arguments) {
        if (function == JsonFunction.JSON_EXTRACT_PATH_TEXT || arguments.isEmpty()) {
            return Optional.of(new JsonPath(arguments));
        }
        try {
            return Optional.of((String) arguments.get(0))
                    .filter(path -> !path.startsWith("/"))
                    .map(JsonPath::parse);
        } catch (SkiffException e) {
            // The function reports it, if any row gets that far.
            return Optional.empty();
        }
    }

    private Shortcut choose(JsonFunction function) {
        return (row, results) -> scanner.scan(documents, row) && append(function, results);
    }

    private boolean append(JsonFunction function, VectorBuilder results) {
        byte kind = scanner.kind();
        boolean container = kind == '{' || kind == '[';
        if (results instanceof BooleanVector.Builder truths) {
            truths.append(kind != 0);
            return true;
        }
        if (kind == 0
                || (kind == 'n' && function != JsonFunction.JSON_EXTRACT)
                || (container && function == JsonFunction.JSON_VALUE)) {
            results.appendNull();
            return true;
        }
        if (!scanner.isVerbatim()) {
            return false;
        }
        BytesVector.Builder texts = (BytesVector.Builder) results;
        if (container) {
            return appendCompact(texts);
        }
        int quote = kind == '"' && function != JsonFunction.JSON_EXTRACT ? 1 : 0;
        texts.append(documents.data(), scanner.start() + quote, scanner.end() - scanner.start() - 2 * quote);
        return true;
    }

    /** Leaves out the space between tokens. False if a key may occur twice, since an object keeps only one of those. */
    private boolean appendCompact(BytesVector.Builder results) {
        byte[] data = documents.data();
        if (compact.length < scanner.end() - scanner.start()) {
            compact = new byte[2 * (scanner.end() - scanner.start())];
        }
        int length = 0;
        int keys = 0;
        int hash = 0;
        boolean inString = false;
        for (int i = scanner.start(); i < scanner.end(); i++) {
            byte next = data[i];
            if (next == '"') {
                inString = !inString;
                hash = inString ? 0 : hash;
            } else if (inString) {
                hash = 31 * hash + next;
            } else if (next == ':' && !isNewKey(hash, keys++)) {
                return false;
            }
            compact[length] = next;
            length += inString || !JsonScanner.isSpace(next) ? 1 : 0;
        }
        results.append(compact, 0, length);
        return true;
    }

    private boolean isNewKey(int hash, int before) {
        boolean isNew = before < MOST_KEYS;
        for (int i = 0; isNew && i < before; i++) {
            isNew = keyHashes[i] != hash;
        }
        keyHashes[before % MOST_KEYS] = hash;
        return isNew;
    }
}

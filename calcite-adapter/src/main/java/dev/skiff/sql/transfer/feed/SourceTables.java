package dev.skiff.sql.transfer.feed;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Keeps the changes of different source tables from reaching one table unasked. Several threads may use it. */
final class SourceTables {
    private final List<String> wanted;

    /** The source that each wanted name, or without any the empty name, has turned out to mean. */
    private final Map<String, String> found = new ConcurrentHashMap<>();

    /** A name may leave out the database and the schema. Without names, the feed must be of one table. */
    SourceTables(List<String> wanted) {
        this.wanted = wanted;
    }

    /** Whether the event is for this load. */
    boolean takes(Event event, Supplier<String> place) {
        String source = event.source();
        if (source.isEmpty() && wanted.isEmpty()) {
            return true;
        } else if (source.isEmpty()) {
            throw refusal(place, "the event does not name its table, which SOURCE_TABLE needs");
        }
        for (String name : wanted.isEmpty() ? List.of("") : wanted) {
            if (name.isEmpty() || source.equals(name) || source.endsWith("." + name)) {
                String first = found.computeIfAbsent(name, key -> source);
                if (!first.equals(source)) {
                    throw refusal(
                            place,
                            "the feed has changes of both " + first + " and " + source
                                    + "; choose with SOURCE_TABLE = '" + first + "' in the FILE_FORMAT");
                } else if (event.operation() == Event.Operation.TRUNCATE && wanted.size() > 1) {
                    throw refusal(
                            place, source + " was truncated, and its rows cannot be told from those of " + wanted);
                }
                return true;
            }
        }
        return false;
    }

    /** The wanted names, if no event has had any of them. */
    Optional<List<String>> unmatched() {
        return Optional.of(wanted).filter(names -> !names.isEmpty() && found.isEmpty());
    }

    private static SkiffException refusal(Supplier<String> place, String reason) {
        return new SkiffException(ErrorCode.UNSUPPORTED, place.get() + ": " + reason);
    }
}

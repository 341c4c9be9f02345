package dev.skiff.sql.transfer.feed;

import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a statement says of its feed, besides what it would of any JSON file.
 *
 * @param sourceTables the tables whose changes to take; without any, the feed must be of one table
 * @param checksOrder whether a file is refused whose events are all older than some that have been applied
 * @param timeUnit of Debezium's times where there is no schema
 * @param decimalsAreText whether Debezium's decimals are digits or Base64 where there is no schema
 */
public record FeedOptions(
        Tool tool,
        List<String> sourceTables,
        boolean checksOrder,
        @Nullable ChronoUnit timeUnit,
        @Nullable Boolean decimalsAreText) {
    /** The formats, by their names in SQL. */
    public enum Tool {
        DEBEZIUM_JSON,
        CANAL_JSON,
        MAXWELL_JSON
    }

    FeedDialect dialect(Consumer<String> warnings) {
        return switch (tool) {
            case DEBEZIUM_JSON -> new Debezium(new DebeziumValues(timeUnit, decimalsAreText, warnings));
            case CANAL_JSON -> new Canal();
            case MAXWELL_JSON -> new Maxwell();
        };
    }
}

package dev.skiff.storage.stream;

import dev.skiff.storage.schema.TableOptions;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a stream follows its table.
 *
 * @param resumes whether a saved position overrides the other ways to start
 * @param consumerExpiry the time after which writers forget a consumer that has not saved its position
 */
record StreamOptions(
        Duration interval,
        @Nullable String consumerId,
        boolean resumes,
        @Nullable Duration consumerExpiry) {
    private static final String INTERVAL = "continuous.discovery-interval";
    private static final Duration DEFAULT_INTERVAL = Duration.ofMillis(200);

    static StreamOptions of(TableOptions options) {
        Duration interval = options.duration(INTERVAL, DEFAULT_INTERVAL);
        if (interval.isZero()) {
            throw options.invalid(INTERVAL, "longer than 0");
        }
        String consumerId = options.string("consumer-id").orElse(null);
        if (consumerId != null && consumerId.isBlank()) {
            throw options.invalid("consumer-id", "a name");
        }
        return new StreamOptions(
                interval,
                consumerId,
                !options.flag("consumer.ignore-progress"),
                options.duration("consumer.expiration-time").orElse(null));
    }
}

package dev.skiff.storage.maintain;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.Tag;
import dev.skiff.storage.snapshot.TagStore;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The tags that Paimon's writers make, one for each period. Nothing marks them but that their names can be read as the start
 * of a period.
 */
final class AutomaticTags {
    static final String OPTION = "tag.automatic-creation";

    private final TableOptions options;
    private final boolean byWatermark;
    private final Duration period;
    private final boolean namesDays;
    private final DateTimeFormatter format;

    private AutomaticTags(TableOptions options, boolean byWatermark) {
        this.options = options;
        this.byWatermark = byWatermark;
        Optional<Duration> length = options.duration("tag.creation-period-duration");
        String unit = options.choice("tag.creation-period", List.of("daily", "hourly", "two-hours"));
        String style = options.choice(
                "tag.period-formatter", List.of("with_dashes", "without_dashes", "without_dashes_and_spaces"));
        String day = style.equals("with_dashes") || unit.equals("two-hours") ? "uuuu-MM-dd" : "uuuuMMdd";
        String hour = style.equals("without_dashes_and_spaces") && unit.equals("hourly") ? "HH" : " HH";
        namesDays = length.isEmpty() && unit.equals("daily");
        period = length.orElse(Duration.ofHours(namesDays ? 24 : unit.equals("hourly") ? 1 : 2));
        String pattern = length.isPresent() ? "uuuuMMddHHmm" : namesDays ? day : day + hour;
        format = DateTimeFormatter.ofPattern(pattern, Locale.ROOT).withResolverStyle(ResolverStyle.STRICT);
    }

    /** None unless the options ask for a tag in each period. */
    static Optional<AutomaticTags> of(TableOptions options) {
        String mode = options.choice(OPTION, List.of("none", "batch", "process-time", "watermark"));
        return mode.equals("none") || mode.equals("batch")
                ? Optional.empty()
                : Optional.of(new AutomaticTags(options, mode.equals("watermark")));
    }

    /** Refuses a second name of a period on one snapshot, with which Paimon could no longer delete its old tags. */
    void checkNew(TagStore tags, String name, Snapshot snapshot) {
        if (periodOf(name).isEmpty()) {
            return;
        }
        for (Tag tag : tags.all()) {
            if (tag.snapshot().id() == snapshot.id()
                    && !tag.name().equals(name)
                    && periodOf(tag.name()).isPresent()) {
                throw new SkiffException(
                        ErrorCode.INVALID_ARGUMENT,
                        "Snapshot " + snapshot.id() + " already has the automatic tag '" + tag.name() + "', and '"
                                + name
                                + "' would count as one too, since the table has '" + OPTION
                                + "'. Choose a name that is not a date");
            }
        }
    }

    /** Tests whether a snapshot is late enough for the next tag. Paimon will tag the first that is. */
    Predicate<Snapshot> awaited(TagStore tags) {
        Optional<Tag> newest = tags.names().stream()
                .filter(name -> periodOf(name).isPresent())
                .max(Comparator.comparing(name -> periodOf(name).orElseThrow()))
                .flatMap(tags::find);
        long taggedId = newest.map(tag -> tag.snapshot().id()).orElse(0L);
        Duration delay = options.duration("tag.creation-delay", Duration.ZERO);
        // A tag is named for the period before its snapshot's.
        LocalDateTime due = newest.flatMap(tag -> periodOf(tag.name()))
                .map(start -> start.plus(period.multipliedBy(2)).plus(delay))
                .orElse(LocalDateTime.MIN);
        return snapshot -> snapshot.id() > taggedId
                && timeOf(snapshot).filter(time -> !time.isBefore(due)).isPresent();
    }

    private Optional<LocalDateTime> timeOf(Snapshot snapshot) {
        Optional<Long> millis = byWatermark
                ? Optional.ofNullable(snapshot.watermark()).filter(mark -> mark != Long.MIN_VALUE)
                : Optional.of(snapshot.timeMillis());
        return millis.map(time -> LocalDateTime.ofInstant(Instant.ofEpochMilli(time), zone()));
    }

    private ZoneId zone() {
        String option = byWatermark ? "sink.watermark-time-zone" : "sink.process-time-zone";
        try {
            return options.string(option)
                    .map(ZoneId::of)
                    .orElse(byWatermark ? ZoneId.of("UTC") : ZoneId.systemDefault());
        } catch (DateTimeException e) {
            throw options.invalid(option, "a time zone such as 'Asia/Shanghai'");
        }
    }

    private Optional<LocalDateTime> periodOf(String name) {
        try {
            return Optional.of(
                    namesDays
                            ? LocalDate.parse(name.split(" ", 2)[0], format).atStartOfDay()
                            : LocalDateTime.parse(name, format));
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }
}

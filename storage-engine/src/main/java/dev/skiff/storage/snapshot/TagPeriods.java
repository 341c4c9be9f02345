package dev.skiff.storage.snapshot;

import dev.skiff.storage.schema.TableOptions;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The periods of a table's automatic tags. Nothing marks such a tag but that its name can be read as the start of one. */
public final class TagPeriods {
    private final Duration length;
    private final boolean namesDays;
    private final DateTimeFormatter format;

    public TagPeriods(TableOptions options) {
        Optional<Duration> given = options.duration("tag.creation-period-duration");
        String unit = options.choice("tag.creation-period", List.of("daily", "hourly", "two-hours"));
        String style = options.choice(
                "tag.period-formatter", List.of("with_dashes", "without_dashes", "without_dashes_and_spaces"));
        String day = style.equals("with_dashes") || unit.equals("two-hours") ? "uuuu-MM-dd" : "uuuuMMdd";
        String hour = style.equals("without_dashes_and_spaces") && unit.equals("hourly") ? "HH" : " HH";
        namesDays = given.isEmpty() && unit.equals("daily");
        length = given.orElse(Duration.ofHours(namesDays ? 24 : unit.equals("hourly") ? 1 : 2));
        if (length.compareTo(Duration.ofMillis(1)) < 0) {
            throw options.invalid("tag.creation-period-duration", "longer than zero");
        }
        String pattern = given.isPresent() ? "uuuuMMddHHmm" : namesDays ? day : day + hour;
        format = DateTimeFormatter.ofPattern(pattern, Locale.ROOT).withResolverStyle(ResolverStyle.STRICT);
    }

    public Duration length() {
        return length;
    }

    /** The start of the period that a tag is named for; none if it is no automatic tag. */
    public Optional<LocalDateTime> startOf(String name) {
        try {
            return Optional.of(
                    namesDays
                            ? LocalDate.parse(name.split(" ", 2)[0], format).atStartOfDay()
                            : LocalDateTime.parse(name, format));
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }

    public String nameOf(LocalDateTime start) {
        return format.format(start);
    }

    /** The start of the last period that was over at a time. Periods are counted from 1970 on the wall clock. */
    public LocalDateTime lastEndedAt(LocalDateTime time) {
        long millis = time.toInstant(ZoneOffset.UTC).toEpochMilli();
        Instant current = Instant.ofEpochMilli(millis - Math.floorMod(millis, length.toMillis()));
        return LocalDateTime.ofInstant(current, ZoneOffset.UTC).minus(length);
    }

    /** The automatic tag of the latest period that starts before a time. */
    public Optional<Tag> newestBefore(LocalDateTime time, TagStore tags) {
        return tags.names().stream()
                .filter(name -> startOf(name).filter(time::isAfter).isPresent())
                .max(Comparator.comparing(name -> startOf(name).orElseThrow()))
                .flatMap(tags::find);
    }
}
